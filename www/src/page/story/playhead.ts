// The playhead counts steps played: at 2.5 the third step is half done, and at 3 it is complete.

import { sum } from "../arithmetic";
import type { Step } from "./types";

export const stepAt = (playhead: number): number => Math.max(Math.ceil(playhead) - 1, 0);

/** Just inside a step, since a whole number is the end of the step before. */
export const startOf = (step: number): number => step + 0.001;

/** Milliseconds at normal speed. */
const MOTION: Record<Step["focus"]["type"], number> = {
  define: 400,
  jobStart: 300,
  skip: 400,
  broadcast: 1100,
  shuffle: 1700,
  compute: 750,
  collect: 1100,
  fault: 400,
  setback: 400,
  resubmit: 400,
  evict: 300,
  fail: 300,
  whole: 300,
  round: 900,
  learnt: 300,
  evaluated: 300,
  explain: 300,
  stream: 500,
  end: 100,
};
const HOLD = 700;
const READING_PER_CHARACTER = 26;

/** After its first few rounds a loop speeds up, since their captions differ only in their figures. */
const pace = ({ focus }: Step): number => (focus.type === "round" ? Math.min(3 / focus.round, 1) : 1);

export const motionTime = (step: Step): number => MOTION[step.focus.type] * Math.max(pace(step), 0.15);

export const captionLength = ({ caption }: Step): number => sum(caption.map(({ text }) => text.length));

/** The pause after a step, long enough to finish its caption. */
export function holdTime(step: Step): number {
  return Math.max(HOLD, captionLength(step) * READING_PER_CHARACTER - motionTime(step)) * pace(step) ** 2;
}

export interface Clock {
  playhead: number;
  /** Milliseconds spent resting on a complete step. */
  rested: number;
}

/** Plays on for some milliseconds, resting after each step. */
export function play(steps: readonly Step[], clock: Clock, elapsed: number): Clock {
  const { playhead } = clock;
  const done = Number.isInteger(playhead) ? steps[playhead - 1] : undefined;
  if (done && clock.rested + elapsed < holdTime(done)) return { playhead, rested: clock.rested + elapsed };
  return { playhead: glide(steps, playhead, Math.min(Math.floor(playhead) + 1, steps.length), elapsed), rested: 0 };
}

/** Moves towards a target in either direction, at the pace of the step being crossed. */
export function glide(steps: readonly Step[], playhead: number, target: number, elapsed: number): number {
  const forward = target > playhead;
  const step = steps[forward ? Math.floor(playhead) : stepAt(playhead)];
  if (!step) return target;
  const distance = elapsed / motionTime(step);
  return forward ? Math.min(playhead + distance, target) : Math.max(playhead - distance, target);
}
