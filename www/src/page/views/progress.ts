// Lays a job's tasks along the playhead, so that every figure can be told as it stood at any moment.
//
// The modelled clock runs evenly through the steps that compute a stage, and stands still in all others.

import { append, clamp, greatest } from "../arithmetic";
import { mix } from "../board/layout/geometry";
import type { PlayedJob, Story } from "../story/story";
import type { Lane, Stage, TaskStatus, Volume } from "../story/types";

/** It has begun once the playhead is past `from`, and is over when it reaches `to`. */
export interface Stretch {
  from: number;
  to: number;
}

export interface Task extends Stretch {
  lane: Lane;
  stage: Stage;
  /** Rows that it read from anywhere but a shuffle. */
  input: number;
  /** Partitions that it should have cached, but which did not fit. */
  unkept: number;
  measured: number | undefined;
}

export interface StageRun extends Stretch {
  stage: Stage;
  /** Where the clock starts to run. */
  moves: number;
  launch: number;
  finish: number;
  tasks: Task[];
}

export interface JobRun extends Stretch {
  played: PlayedJob;
  stages: StageRun[];
  tasks: Task[];
}

export type StageState = "pending" | "running" | Exclude<Stage["status"], "complete"> | "success";
export type State = StageState | TaskStatus;

const PREAMBLE = ["resubmit", "fault", "setback"];
const WORK = ["shuffle", "compute", "fail"];

function stageRun(played: PlayedJob, stage: Stage, position: number, steps: number[]): StageRun {
  const focusAt = (step: number) => played.steps[step - played.firstStep]?.focus;
  const last = played.firstStep + played.steps.length - 1;
  const from = steps[0] ?? last;
  const to = (steps.at(-1) ?? (stage.status === "skipped" ? last - 1 : last)) + 1;
  const moves = steps.find((step) => WORK.includes(focusAt(step)?.type ?? "")) ?? (steps.length > 0 ? to : from);
  // A skipped stage's lanes are tasks of an earlier job.
  const lanes = stage.status === "skipped" ? [] : stage.lanes;
  const finish = greatest(lanes.map((lane) => lane.finish));
  const launch = lanes.reduce((least, lane) => Math.min(least, lane.launch), finish);
  const place = (time: number) => (time >= finish ? to : mix(moves, to, (time - launch) / (finish - launch)));

  const tasks = lanes.map((lane, index) => ({
    lane,
    stage,
    from: lane.launch === launch && lane.attempt === 0 ? from : place(lane.launch),
    to: lane.status === "failed" ? to : place(lane.finish),
    input: 0,
    unkept: 0,
    measured: played.measured?.[position]?.[index],
  }));
  for (const step of steps) {
    const focus = focusAt(step);
    for (const { lane } of focus?.type === "setback" ? focus.lanes : []) {
      const task = tasks[lane];
      // A straggler runs on until its copy wins.
      if (task && task.lane.status !== "killed") Object.assign(task, { from: Math.min(task.from, step), to: step + 1 });
    }
  }
  for (const { parents, cells } of stage.columns) {
    for (const { lane, rows, cache } of cells) {
      const task = tasks[lane];
      if (task && (parents.length === 0 || cache === "read")) task.input += rows;
      if (task && cache === "dropped") task.unkept++;
    }
  }
  return { stage, from, to, moves, launch, finish, tasks };
}

const runs = new WeakMap<PlayedJob, JobRun>();

export function runOf(played: PlayedJob): JobRun {
  const known = runs.get(played);
  if (known) return known;
  const steps = new Map<string, number[]>();
  played.steps.forEach(({ focus, point }, index) => {
    const own = [...PREAMBLE, ...WORK].includes(focus.type) ? `${point.stage} ${point.attempt}` : focus.type;
    append(steps, own, played.firstStep + index);
  });
  const stages = played.job.stages.map((stage, position) => {
    const own = stage.status === "skipped" ? "skip" : `${stage.id} ${stage.attempt}`;
    return stageRun(played, stage, position, steps.get(own) ?? []);
  });
  const [from, tasks] = [played.firstStep, stages.flatMap((stage) => stage.tasks)];
  const run = { played, from, to: from + played.steps.length, stages, tasks };
  runs.set(played, run);
  return run;
}

export const jobsBegun = (story: Story, step: number): JobRun[] =>
  story.jobs.slice(0, story.steps[step]?.jobs ?? 0).map(runOf);

export const begun = <T extends Stretch>(all: T[], at: number): T[] => all.filter(({ from }) => from < at);

/** A stage that only a fault makes necessary is not known until it is submitted. */
export const knownStages = ({ stages }: JobRun, at: number): StageRun[] =>
  stages.filter(({ stage, from }) => !stage.resubmitted || from < at);

export function jobState({ to, played }: JobRun, at: number): State {
  if (at < to) return "running";
  return played.job.failure ? "failed" : "success";
}

export function stageState({ stage: { status }, from, to }: StageRun, at: number): StageState {
  if (at >= to) return status === "complete" ? "success" : status;
  return at <= from || status === "skipped" || status === "neverRan" ? "pending" : "running";
}

export const taskState = ({ to, lane }: Task, at: number): State => (at < to ? "running" : lane.status);

/** The modelled clock, in microseconds. */
export function stageClock({ moves, to, launch, finish }: StageRun, at: number): number {
  return at >= to ? finish : mix(launch, finish, clamp((at - moves) / (to - moves || 1), 0, 1));
}

export function jobClock({ stages, to, played: { job } }: JobRun, at: number): number {
  const latest = stages.findLast(({ from, tasks }) => from < at && tasks.length > 0);
  if (at >= to) return job.finish;
  return latest ? stageClock(latest, at) : job.start;
}

const NOTHING = {
  running: 0,
  succeeded: 0,
  failed: 0,
  killed: 0,
  /** Microseconds. */
  modelled: 0,
  /** Milliseconds. */
  measured: 0,
  input: 0,
  unkept: 0,
  readRows: 0,
  readBytes: 0,
  writeRows: 0,
  writeBytes: 0,
};

export type Tally = typeof NOTHING;

const FIGURES = Object.keys(NOTHING) as (keyof Tally)[];

export const readOf = (tally: Tally): Volume => ({ rows: tally.readRows, bytes: tally.readBytes });
export const writeOf = (tally: Tally): Volume => ({ rows: tally.writeRows, bytes: tally.writeBytes });

/** A task's figures count once it has ended. */
export function tallyOf(tasks: Task[], at: number): Tally {
  const tally = { ...NOTHING };
  for (const { lane, from, to, input, unkept, measured } of tasks) {
    if (at < to) {
      tally.running += Number(from < at);
      continue;
    }
    tally[lane.status === "success" ? "succeeded" : lane.status === "killed" ? "killed" : "failed"]++;
    tally.modelled += lane.finish - lane.launch;
    tally.measured += measured ?? 0;
    tally.input += input;
    tally.unkept += unkept;
    tally.readRows += lane.shuffleRead.rows;
    tally.readBytes += lane.shuffleRead.bytes;
    tally.writeRows += lane.shuffleWrite.rows;
    tally.writeBytes += lane.shuffleWrite.bytes;
  }
  return tally;
}

export function total(tallies: Tally[]): Tally {
  const all = { ...NOTHING };
  for (const tally of tallies) for (const name of FIGURES) all[name] += tally[name];
  return all;
}

const finished = new WeakMap<JobRun, Map<number, Tally>>();

/** By executor. A finished job's are kept, since a loop may have run thousands. */
export function talliesOf(run: JobRun, at: number): Map<number, Tally> {
  const known = at >= run.to ? finished.get(run) : undefined;
  if (known) return known;
  const groups = new Map<number, Task[]>();
  for (const task of run.tasks) append(groups, task.lane.executor, task);
  const tallies = new Map([...groups].map(([executor, tasks]) => [executor, tallyOf(tasks, at)]));
  if (at >= run.to) finished.set(run, tallies);
  return tallies;
}

export const jobTally = (run: JobRun, at: number): Tally => total([...talliesOf(run, at).values()]);

/** The least, the quartiles and the greatest, each a value that occurs. */
export function quartiles(values: number[]): number[] {
  const sorted = values.toSorted((a, b) => a - b);
  return [0, 0.25, 0.5, 0.75, 1].map((q) => sorted[Math.min(Math.floor(q * sorted.length), sorted.length - 1)] ?? 0);
}
