// A shuffle as two columns of bars with ribbons between them. Every shuffle in a comparison gets the same scale.

import { append, greatest, sum } from "../arithmetic";
import type { Palette } from "../story/palette";
import { type End, rowsOf, type Shuffle, sendersOf, type Transfer } from "./shuffles";

/** One task, or all those that there is no room for. */
export interface Slot {
  ends: [End, ...End[]];
  rows: number;
  before: number;
  /** In drawing order. */
  ribbons: Ribbon[];
  /** The height that its words need. */
  needs: number;
  /** Its bar. */
  y: number;
  height: number;
  /** Where its words start. */
  labelY: number;
}

export interface Ribbon {
  from: Slot;
  to: Slot;
  /** Null for all keys that have no colour. */
  key: string | null;
  rows: number;
  width: number;
  fromY: number;
  toY: number;
}

export interface Diagram {
  senders: Slot[];
  receivers: Slot[];
  ribbons: Ribbon[];
}

const MOST_SLOTS = 5;
const LINE = 17;
const CALLOUT = 66;
const GAP = 8;
const THICKEST_ROW = 22;

function slotsOf(ends: End[]): Slot[] {
  const fullest = ends.toSorted((a, b) => b.rows - a.rows).filter(({ rows }) => rows > 0);
  const alone = new Set(ends.length <= MOST_SLOTS ? ends : fullest.slice(0, MOST_SLOTS - 1));
  const groups = [...ends.filter((end) => alone.has(end)).map((end) => [end]), ends.filter((end) => !alone.has(end))];
  return (groups.filter((group) => group.length > 0) as Slot["ends"][]).map((group) => ({
    ends: group,
    rows: sum(group.map(({ rows }) => rows)),
    before: sum(group.map(({ before }) => before)),
    ribbons: [],
    needs: 0,
    y: 0,
    height: 0,
    labelY: 0,
  }));
}

/** What to draw, with no sizes yet. */
export function diagramOf(shuffle: Shuffle, palette: Palette): Diagram {
  const senders = slotsOf(sendersOf(shuffle));
  const receivers = slotsOf([...shuffle.receivers.values()].sort((a, b) => a.partition - b.partition));
  const slots = [...senders, ...receivers];
  const places = new Map(slots.flatMap((slot, place) => slot.ends.map((end) => [end, place])));
  const colour = (key: string | null) => (key !== null && palette.get(key)) || 9;
  const bundles = new Map<number, Transfer[]>();
  for (const transfer of shuffle.transfers) {
    const [from, to] = [places.get(transfer.from) ?? 0, places.get(transfer.to) ?? 0];
    // The digits sort ribbons by where they go, then by colour, so that a key arrives in one piece.
    append(bundles, to * 100 + colour(transfer.key) * 10 + from, transfer);
  }
  const ribbons = [...bundles]
    .sort(([a], [b]) => a - b)
    .flatMap(([code, transfers]) => {
      const [from, to, key] = [slots[code % 10], slots[Math.floor(code / 100)], transfers[0]?.key ?? null];
      if (!from || !to) return [];
      const ribbon = {
        from,
        to,
        key: colour(key) === 9 ? null : key,
        rows: rowsOf(transfers),
        width: 0,
        fromY: 0,
        toY: 0,
      };
      from.ribbons.push(ribbon);
      to.ribbons.push(ribbon);
      return ribbon;
    });
  return { senders, receivers, ribbons };
}

const widthAt = (rows: number, scale: number) => Math.max(rows * scale, 1);
const ribbonsAt = ({ ribbons }: Slot, scale: number) => sum(ribbons.map(({ rows }) => widthAt(rows, scale)));
const barAt = (slot: Slot, scale: number) => Math.max(ribbonsAt(slot, scale), slot.before * scale);
const columnAt = (slots: Slot[], scale: number) =>
  sum(slots.map((slot) => Math.max(barAt(slot, scale), slot.needs) + GAP));

/** Words alone would fill this height, and leave bars no room to differ. */
const ROOM_FOR_BARS = 30;

/** Sizes the diagrams in place. Short of room, each bar gets two lines of words, not three; then the height grows. */
export function arrange(diagrams: Diagram[], room: number): { height: number; scale: number; lines: number } {
  const columns = diagrams.flatMap(({ senders, receivers }) => [senders, receivers]);
  const tallest = (scale: number) => greatest(columns.map((slots) => columnAt(slots, scale)));
  const leastWith = (lines: number) => {
    for (const slot of columns.flat()) slot.needs = lines * LINE + (slot.ends[0].skewed ? CALLOUT : 0);
    return tallest(0) + ROOM_FOR_BARS;
  };
  const lines = leastWith(3) <= room ? 3 : 2;
  const height = Math.max(room, leastWith(lines));
  let [scale, tooLarge] = [0, THICKEST_ROW];
  for (let round = 0; round < 48; round++) {
    const middle = (scale + tooLarge) / 2;
    if (tallest(middle) <= height) scale = middle;
    else tooLarge = middle;
  }
  for (const { senders, receivers, ribbons } of diagrams) {
    for (const ribbon of ribbons) ribbon.width = widthAt(ribbon.rows, scale);
    stack(senders, "fromY", scale, height);
    stack(receivers, "toY", scale, height);
  }
  return { height, scale, lines };
}

function stack(slots: Slot[], end: "fromY" | "toY", scale: number, height: number): void {
  const spare = (height - columnAt(slots, scale)) / slots.length;
  let top = spare / 2;
  for (const slot of slots) {
    slot.height = barAt(slot, scale);
    const taken = Math.max(slot.height, slot.needs);
    slot.y = top + (taken - slot.height) / 2;
    slot.labelY = top + (taken - slot.needs) / 2;
    // What is left after combining leaves from all along the bar.
    const between = (slot.height - ribbonsAt(slot, scale)) / (slot.ribbons.length || 1);
    let y = slot.y + between / 2;
    for (const ribbon of slot.ribbons) {
      ribbon[end] = y;
      y += ribbon.width + between;
    }
    top += taken + GAP + spare;
  }
}
