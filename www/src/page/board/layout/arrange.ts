// Places boxes that feed one another from left to right, each just before its first consumer.

import { append, greatest, sum } from "../../arithmetic";
import type { Box, Size } from "./geometry";

export interface Block extends Size {
  /** Positions of earlier blocks. */
  parents: number[];
  /** The room to leave on its left. */
  gap: number;
  /** As tall as the whole board. */
  tall?: boolean;
}

export const MARGIN = { x: 18, y: 14 };
const STACK_GAP = 12;

/** Boxes of one rank are stacked, and stretched to fill `minHeight` with the margins. */
export function arrange(blocks: Block[], minHeight: number): Size & { boxes: Box[] } {
  const depths = blocks.map(() => 0);
  for (let index = blocks.length - 1; index >= 0; index--) {
    for (const parent of blocks[index]?.parents ?? []) {
      depths[parent] = Math.max(depths[parent] ?? 0, (depths[index] ?? 0) + 1);
    }
  }
  const byDepth = new Map<number, (Block & { index: number })[]>();
  for (const [index, block] of blocks.entries()) append(byDepth, depths[index] ?? 0, { ...block, index });
  const ranks = [...byDepth].sort(([a], [b]) => b - a).map(([, rank]) => rank);

  const needs = (rank: Block[]) => sum(rank.map((block) => block.height + STACK_GAP)) - STACK_GAP;
  const height = greatest(ranks.map(needs), minHeight - 2 * MARGIN.y);
  const boxes: Box[] = [];
  let x = MARGIN.x;
  for (const rank of ranks) {
    if (rank !== ranks[0]) x += greatest(rank.map((block) => block.gap));
    const width = greatest(rank.map((block) => block.width));
    const wanted = rank.some((block) => block.tall) ? height : minHeight - 2 * MARGIN.y;
    const extra = Math.max(wanted - needs(rank), 0) / rank.length;
    let y = MARGIN.y;
    for (const block of rank) {
      boxes[block.index] = { x: x + width - block.width, y, width: block.width, height: block.height + extra };
      y += block.height + extra + STACK_GAP;
    }
    x += width;
  }
  return { boxes, width: x + MARGIN.x, height: height + 2 * MARGIN.y };
}
