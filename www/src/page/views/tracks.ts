// The event timeline's geometry: each executor's tasks as bars, on as many tracks as it ran at once.

import { append } from "../arithmetic";
import { type State, type Task, taskState } from "./progress";

export interface Bar {
  track: number;
  left: number;
  right: number;
  state: State;
  /** Several, where each would be too thin to see. */
  tasks: [Task, ...Task[]];
}

export interface Axis {
  start: number;
  end: number;
  width: number;
}

const THINNEST = 5;
const MOST_TRACKS = 8;

export const xOf = ({ start, end, width }: Axis, time: number): number => ((time - start) / (end - start || 1)) * width;

/** Round times since its start, about `spacing` pixels apart. */
export function ticksOf(axis: Axis, spacing: number): number[] {
  const rough = Math.max(((axis.end - axis.start) * spacing) / axis.width, 100);
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  return Array.from({ length: Math.floor((axis.end - axis.start) / step) + 1 }, (_, index) => index * step);
}

/** By executor. `tasks` have begun; those still running reach to `now`. */
export function barsOf(tasks: Task[], axis: Axis, at: number, now: number): Map<number, Bar[]> {
  const isThin = ({ lane }: Task) => xOf(axis, lane.finish) - xOf(axis, lane.launch) < THINNEST && lane.attempt === 0;
  const bars = new Map<number, Bar[]>();
  const tracks = new Map<number, { free: number; last: Bar }[]>();
  for (const task of tasks.toSorted((a, b) => a.lane.launch - b.lane.launch || a.lane.task - b.lane.task)) {
    const { executor, launch, finish } = task.lane;
    const state = taskState(task, at);
    const own = tracks.get(executor) ?? [];
    tracks.set(executor, own);
    const vacant = own.findIndex(({ free }) => free <= launch);
    const track = vacant >= 0 ? vacant : Math.min(own.length, MOST_TRACKS - 1);
    const [left, right] = [xOf(axis, launch), xOf(axis, state === "running" ? Math.min(now, finish) : finish)];
    let last = own[track]?.last;
    const thin = state === "success" && isThin(task);
    if (
      thin &&
      last?.state === state &&
      isThin(last.tasks[0]) &&
      last.tasks[0].stage === task.stage &&
      left - last.right < 1
    ) {
      last.right = Math.max(last.right, right);
      last.tasks.push(task);
    } else {
      last = { track, left, right: Math.max(right, left), state, tasks: [task] };
      append(bars, executor, last);
    }
    own[track] = { free: finish, last };
  }
  return bars;
}
