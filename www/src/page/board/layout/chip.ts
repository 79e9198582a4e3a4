// How a record's text is set on a chip.

import { clamp, greatest } from "../../arithmetic";
import type { Size } from "./geometry";
import { shorten, textWidth } from "./text";

export const CHIP = { width: 96, height: 48, slim: 26, padding: 7 };
const WIDEST = { full: 150, slim: 190 };

interface Words {
  key: string | null;
  value: string;
}

export interface Face extends Words {
  valueSize: number;
  /** Key and value share one line. */
  slim: boolean;
}

function naturalWidth({ key, value }: Words, slim: boolean): number {
  const [upper, lower] = [textWidth(key ?? "", 13), textWidth(value, 13)];
  return 2 * CHIP.padding + (slim && key !== null ? upper + CHIP.padding + lower : Math.max(upper, lower));
}

export const chipWidth = (records: Words[], slim: boolean): number =>
  Math.ceil(
    clamp(greatest(records.map((record) => naturalWidth(record, slim))), CHIP.width, slim ? WIDEST.slim : WIDEST.full),
  );

/** A value is set as large as it and its `peers` all allow, so that a column looks even. */
export function faceOf({ key, value }: Words, { width, height }: Size, peers: Words[] = []): Face {
  const slim = height < CHIP.height;
  const room = width - 2 * CHIP.padding;
  if (slim && key !== null) {
    const shortKey = shorten(key, Math.max(room * 0.55, room - CHIP.padding - textWidth(value, 13)), 13);
    return {
      key: shortKey,
      value: shorten(value, room - CHIP.padding - textWidth(shortKey, 13), 13),
      valueSize: 13,
      slim,
    };
  }
  const widest = greatest(
    peers.map((peer) => textWidth(peer.value, 1)),
    textWidth(value, 1),
  );
  const valueSize = (slim ? [14] : [18, 15]).find((size) => widest * size <= room) ?? 13;
  return { key: key === null ? null : shorten(key, room, 13), value: shorten(value, room, valueSize), valueSize, slim };
}
