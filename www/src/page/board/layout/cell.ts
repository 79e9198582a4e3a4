// One column's records in one lane: chips, chips sorted into buckets, or a bar.

import { sum } from "../../arithmetic";
import { counted, figure } from "../../format";
import type { BoardCell, Chip } from "../../story/types";
import { CHIP, chipWidth, type Face, faceOf } from "./chip";
import type { Box } from "./geometry";
import type { Column, Row } from "./model";
import { shorten, textWidth } from "./text";

export interface Density {
  slim: boolean;
  /** So many lanes are full that each shows fewer records. */
  terse: boolean;
  /** Any cell that cannot show all its records is a bar. */
  bars: boolean;
  /** Pixels of bar for each record, the same all over a job. */
  perRow: number;
}

export interface ChipShape extends Box {
  chip: Chip;
  face: Face;
}

export interface Tag extends Box {
  kind: "more" | "empty" | "bucket" | "cache" | "count" | "sample" | "slice";
  text: string;
}

export interface CellShape extends Box {
  cell: BoardCell;
  chips: ChipShape[];
  tags: Tag[];
  bar: Box | null;
  /** Where the "?" stands until it is computed. */
  ghost: Box;
  /** Where wires end for each record: its chip, or the "+N more" that stands for it. */
  anchors: Map<number, Box>;
  /** The longest values of its column, which set the size of type. */
  peers: Chip[];
}

export interface CellPlan {
  column: Column;
  cell: BoardCell;
  row: Row;
  reducers: number;
  density: Density;
  peers: Chip[];
}

/** Up to `all` records each get a chip. Of more, only the `first` do, in the first few `buckets`. */
const USUAL = { all: 12, first: 6, buckets: 4 };
const TERSE = { all: 4, first: 3, buckets: 2 };
const MOST_CHIPS = 50;

const TAG = 22;
const LINE = 17;
/** Room inside a bucket, around its chips. Other cells start as far down, to keep wires level. */
const INSET = 4;
const CACHE_WORDS = { read: "from cache", stored: "now cached", dropped: "did not fit" };

const isBar = (cell: BoardCell, row: Row | undefined, { bars }: Density): boolean =>
  cell.rows > 0 && (cell.rows > (bars ? USUAL.all : MOST_CHIPS) || cell.chips.length === 0 || row?.kind === "folded");

const numberWidth = (column: Column, reducers: number): number =>
  column.role === "buckets" ? 12 + 8 * String(reducers - 1).length : 0;

export function longestIn(column: Column): Chip[] {
  const chips = column.cells.flatMap((cell) => cell.chips.slice(0, USUAL.all));
  return chips.sort((a, b) => b.value.length - a.value.length).slice(0, 3);
}

export function cellWidth(column: Column, rows: Row[], reducers: number, density: Density): number {
  const widths = column.cells.map((cell) =>
    isBar(cell, rows[cell.lane], density)
      ? Math.max(textWidth(counted(cell.rows, "record"), 13), 112)
      : chipWidth(cell.chips.slice(0, USUAL.all), density.slim) +
        (column.role === "buckets" ? numberWidth(column, reducers) + INSET : 0),
  );
  return Math.ceil(Math.max(CHIP.width, ...widths));
}

/** Lays a cell out from the top of `area`. Chips move down towards `level` as far as the area allows. */
export function shapeCell(plan: CellPlan, area: Box, level: (chip: Chip) => number = () => 0): CellShape {
  const { cell, column, row, density } = plan;
  const ghost = { ...area, y: area.y + INSET, height: density.slim ? CHIP.slim : CHIP.height };
  const shape: CellShape = {
    ...area,
    cell,
    chips: [],
    tags: [],
    bar: null,
    ghost,
    anchors: new Map(),
    peers: plan.peers,
  };
  let end = ghost.y + ghost.height;
  const nothing = column.role === "uncounted" ? "not counted" : "empty";
  if (cell.rows === 0) shape.tags.push({ ...ghost, kind: "empty", text: nothing });
  else if (isBar(cell, row, density)) end = Math.max(end, addBar(shape, density));
  else if (column.role === "buckets") end = addBuckets(shape, plan);
  else {
    const { all, first } = density.terse ? TERSE : USUAL;
    const shown = cell.rows <= all ? cell.rows : first;
    const limit = area.y + area.height - INSET - (cell.cache ? TAG : 0);
    end = addChips(shape, ghost, cell.chips, shown, cell.rows, { level, limit });
  }
  if (cell.cache) {
    shape.tags.push({ ...area, y: end + 3, height: TAG - 3, kind: "cache", text: CACHE_WORDS[cell.cache] });
    end += TAG;
  }
  shape.height = end + INSET - area.y;
  return shape;
}

/** Stacks the first `shown` of `rows` records from the box `first` down, and returns where they end. */
function addChips(
  shape: CellShape,
  first: Box,
  chips: Chip[],
  shown: number,
  rows: number,
  align?: { level: (chip: Chip) => number; limit: number },
): number {
  const gap = first.height < CHIP.height ? 4 : 6;
  const pitch = first.height + gap;
  const visible = chips.slice(0, shown);
  const hidden = rows - visible.length;
  let y = first.y;
  visible.forEach((chip, index) => {
    const below = (visible.length - index) * pitch + (hidden > 0 ? TAG : -gap);
    if (align) y = Math.max(y, Math.min(align.level(chip), align.limit - below));
    const box = { ...first, y, chip, face: faceOf(chip, first, shape.peers) };
    shape.chips.push(box);
    shape.anchors.set(chip.id, box);
    y += pitch;
  });
  if (hidden <= 0) return y - gap;
  const more: Tag = { ...first, y, height: TAG, kind: "more", text: `+${figure(hidden)} more` };
  shape.tags.push(more);
  for (const chip of chips.slice(shown)) shape.anchors.set(chip.id, more);
  return y + TAG;
}

function addBuckets(shape: CellShape, { cell, column, reducers, density }: CellPlan): number {
  const { all, first, buckets } = density.terse ? TERSE : USUAL;
  const crowded = cell.rows > all;
  const filled = crowded ? cell.buckets.slice(0, buckets) : cell.buckets;
  const quota = crowded ? Math.max(Math.floor(first / filled.length), 1) : all;
  const unused = reducers - cell.buckets.length;
  const listsEmpty = reducers <= buckets && (unused <= 1 || !density.slim);
  const listed = listsEmpty
    ? Array.from({ length: reducers }, (_, bucket) => filled.find((b) => b.bucket === bucket) ?? { bucket, rows: 0 })
    : filled;
  const indent = numberWidth(column, reducers);
  const inner = { ...shape.ghost, x: shape.x + indent, width: shape.width - indent - INSET };
  const outer = { x: shape.x, width: shape.width };
  const gap = density.slim ? 2 : 4;
  let y = shape.y;
  for (const { bucket, rows } of listed) {
    const chips = cell.chips.filter((chip) => chip.route?.bucket === bucket);
    // "+1 more" would take nearly the room of the chip that it hides.
    const shown = rows === quota + 1 ? rows : quota;
    const empty = density.slim ? 19 : 26;
    const end = rows === 0 ? y + empty : addChips(shape, { ...inner, y: y + INSET }, chips, shown, rows) + INSET;
    shape.tags.unshift({ ...outer, y, height: end - y, kind: "bucket", text: String(bucket) });
    if (rows === 0) shape.tags.push({ ...inner, y, height: empty, kind: "empty", text: "empty" });
    y = end + gap;
  }
  const rest = cell.rows - sum(filled.map((bucket) => bucket.rows));
  if (rest > 0) {
    const others = cell.chips.filter((chip) => !shape.anchors.has(chip.id));
    y = addChips(shape, { ...shape.ghost, y }, others, 0, rest) + gap;
  }
  if (!listsEmpty && unused > 0) {
    shape.tags.push({ ...outer, y, height: LINE, kind: "empty", text: `${figure(unused)} empty` });
    y += LINE + gap;
  }
  return y - gap - INSET;
}

/** The bar lists its first records, or its buckets, as far as they fit. */
function addBar(shape: CellShape, { perRow }: Density): number {
  const { cell, x, width } = shape;
  const bar = { x, width, y: shape.y + LINE + 3, height: Math.max(cell.rows * perRow, 3) };
  shape.bar = bar;
  shape.tags.push({ x, width, y: shape.y, height: LINE, kind: "count", text: counted(cell.rows, "record") });
  let y = bar.y;
  for (const { bucket, rows } of cell.buckets) {
    const height = (rows / cell.rows) * bar.height;
    const text = height >= 14 ? shorten(`${bucket}: ${figure(rows)}`, width - 10, 12, true) : "";
    if (height >= 3) shape.tags.push({ x, width, y, height, kind: "slice", text });
    y += height;
  }
  const lines = cell.buckets.length > 0 ? 0 : Math.floor((bar.height - 4) / LINE);
  cell.chips.slice(0, Math.max(lines, 0)).forEach((chip, index) => {
    const text = shorten(chip.text, width - 10, 12, true);
    shape.tags.push({ x, width, y: bar.y + 2 + index * LINE, height: LINE, kind: "sample", text });
  });
  return bar.y + bar.height;
}
