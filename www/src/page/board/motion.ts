// Where travelling records are, part of the way through a step.

import { clamp } from "../arithmetic";
import { centre, mix, type Point, partOf, pointsOf, smooth } from "./layout/geometry";
import type { Wire } from "./layout/links";

/** `apart` records leave one after another; with `none`, a column just fades in. */
export type Travel = "together" | "apart" | "none";

/** The share of a step spent travelling. In the rest, the ghosts fill. */
const TRAVELLING = 0.8;

export const fillAt = (progress: number, travel: Travel): number =>
  travel === "none" ? progress : clamp((progress - TRAVELLING) / (1 - TRAVELLING), 0, 1);

/** How far along its way the `index`th of `count` records is. */
export function shareAt(progress: number, travel: Travel, index = 0, count = 1): number {
  const spread = travel === "apart" ? Math.min(0.07 * (count - 1), 0.35) : 0;
  const delay = (spread * index) / Math.max(count - 1, 1);
  return smooth(clamp((progress / TRAVELLING - delay) / (1 - spread), 0, 1));
}

/** The way that a record has come, from the middle of its chip. */
export function trailOf({ curve, ends }: Wire, share: number): Point[] {
  return partOf([centre(ends[0]), ...pointsOf(curve), centre(ends[1])], share);
}

/** A record that a filter turns away gets a little way, and fades. */
export function droppedAt(share: number): { shift: number; opacity: number } {
  return { shift: mix(0, 60, share), opacity: 1 - share };
}
