// The scrubber's segments: runs of steps, as fine as its width allows.

import { clamp } from "../arithmetic";
import { call, numbered } from "../format";
import { stageOf } from "./columns";
import type { Story } from "./story";
import type { Job, Step } from "./types";

/** Covers the playhead from `from` to `to`. */
export interface Segment {
  label: string;
  from: number;
  to: number;
  /** Set on a run of a loop's rounds. */
  folded?: boolean;
}

export interface Timeline {
  /** Jobs, and the definitions between them. */
  chapters: Segment[];
  /** Stages and shuffles, or whole runs of jobs when those would be too thin to see. */
  parts: Segment[];
  /** Where a playhead stands along the track, and the reverse. They differ only past a fold. */
  placeOf(playhead: number): number;
  playheadAt(place: number): number;
}

const THINNEST = 14;
/** A run of rounds is at most as wide as this many steps. */
const FOLD = 10;

/** The runs of steps that each end a round of one loop. */
function foldsOf({ steps, learning }: Story): Segment[] {
  const folds: (Segment & { of: number; first: number })[] = [];
  steps.forEach(({ focus }, index) => {
    if (focus.type !== "round") return;
    const { of, round } = focus;
    const last = folds.at(-1);
    const run = last?.to === index && last.of === of ? folds.pop() : undefined;
    const first = run?.first || round;
    const noun = learning.loops.get(of)?.noun ?? "Round";
    const label = round === 0 ? "Start" : numbered(noun, first, round);
    folds.push({ label, from: run?.from ?? index, to: index + 1, folded: true, of, first });
  });
  return folds;
}

function scaleOf(folds: Segment[]): Pick<Timeline, "placeOf" | "playheadAt"> {
  const long = folds.filter(({ from, to }) => to - from > FOLD);
  const saved = (playhead: number) =>
    long.reduce((all, { from, to }) => all + clamp((playhead - from) / (to - from), 0, 1) * (to - from - FOLD), 0);
  return {
    placeOf: (playhead) => playhead - saved(playhead),
    playheadAt: (place) =>
      long.reduce((at, { from, to }) => at + clamp((at - from) / FOLD, 0, 1) * (to - from - FOLD), place),
  };
}

function extend(segments: Segment[], label: string, step: number, fresh: boolean): void {
  const last = segments.at(-1);
  if (last && last.label === label && !fresh) last.to = step + 1;
  else segments.push({ label, from: step, to: step + 1 });
}

function partLabel({ focus }: Step, job: Job | undefined): string | undefined {
  switch (focus.type) {
    case "define":
      return "Define";
    case "skip":
      return "Skip";
    case "shuffle":
      return "Shuffle";
    case "collect":
      return "Driver";
    case "fault":
    case "setback":
      return "Fault";
    case "resubmit":
      return `Stage ${job?.stages[focus.stage]?.id}`;
    case "evaluated":
      return "Score";
    case "fail":
      return "Failed";
    case "stream":
      return focus.phase === "crash" ? "Crash" : "Stream";
    case "whole":
      return "Job";
    case "broadcast":
    case "compute":
      return `Stage ${stageOf(job, focus.column)?.id}`;
    default:
      return undefined;
  }
}

/** `byBatch` leaves out the stages of a stream's jobs. */
export function timelineOf(story: Story, width: number, byBatch = false): Timeline {
  const chapters: Segment[] = [];
  const parts: Segment[] = [];
  const folds = foldsOf(story);
  const foldAt = new Map(folds.map((fold) => [fold.from, fold]));
  const loops = [...story.learning.loops.values()].filter(({ within }) => !within);
  story.steps.forEach((step, index) => {
    const job = story.jobAt(index)?.job;
    const loop = loops.find(({ from, to = index + 1 }) => from <= index && index < to);
    const title =
      step.batch !== undefined
        ? `Batch ${step.batch}`
        : job
          ? `Job ${job.id} · ${call(job.action)}`
          : step.jobs === 0
            ? "No job yet"
            : "";
    const starts = step.focus.type === "jobStart" || step.focus.type === "whole";
    extend(chapters, loop?.algorithm ?? title, index, loop ? loop.from === index : starts && step.batch === undefined);
    const fold = foldAt.get(index);
    if (fold) parts.push({ ...fold });
    if (step.focus.type === "round") return;
    // A job's first step belongs with what it starts, and the program's last with what it ends.
    const neighbour = starts ? (story.jobAt(index)?.steps[1] ?? step) : undefined;
    const fresh = chapters.at(-1)?.from === index;
    const before = fresh && parts.at(-1)?.folded ? undefined : parts.at(-1)?.label;
    const label = partLabel(step, job) ?? (neighbour ? (partLabel(neighbour, job) ?? "Job") : before) ?? "End";
    extend(parts, label, index, fresh);
  });
  const room = Math.max(Math.floor(width / THINNEST), 1);
  const scale = scaleOf(folds);
  const least = scale.placeOf(story.steps.length) / room;
  const thin = ({ from, to }: Segment) => scale.placeOf(to) - scale.placeOf(from) < least;
  if (byBatch) return { chapters: [], parts: coarsen(story, chapters, thin), ...scale };
  if (parts.length <= room) return { chapters, parts, ...scale };
  const wide = parts.filter((part) => part.folded && !thin(part));
  const cuts = [...new Set([...chapters, ...wide].flatMap(({ from, to }) => [from, to]))].sort((a, b) => a - b);
  const pieces = cuts.slice(1).map((to, index) => {
    const from = cuts[index] ?? 0;
    return wide.find((fold) => fold.from === from) ?? { label: "", from, to };
  });
  return { chapters, parts: coarsen(story, pieces, thin), ...scale };
}

function coarsen(story: Story, pieces: Segment[], thin: (segment: Segment) => boolean): Segment[] {
  const merged: Segment[] = [];
  for (const piece of pieces) {
    const last = merged.at(-1);
    if (last && thin(last) && thin(piece)) last.to = piece.to;
    else merged.push({ ...piece });
  }
  return merged.map((piece) => {
    if (piece.folded || story.steps[piece.to - 1]?.batch !== undefined) return piece;
    const { from, to } = piece;
    const first = story.jobAt(from) ?? story.jobs[story.steps[from]?.jobs ?? 0];
    const last = story.jobs[(story.steps[to - 1]?.jobs ?? 0) - 1];
    const ran = first && last && first.firstStep < to;
    return { from, to, label: ran ? numbered("Job", first.job.id, last.job.id) : "Define" };
  });
}

export interface Label {
  text: string;
  left: number;
  current: boolean;
}

/** The labels that fit without touching. The current one always does, and then the widest segments have first claim. */
export function placeLabels(segments: Segment[], step: number, width: number, measure: (text: string) => number) {
  const perStep = width / (segments.at(-1)?.to ?? 1);
  const holds = (segment: Segment) => segment.from <= step && step < segment.to;
  const placed: (Label & { right: number })[] = [];
  const claims = segments.toSorted((a, b) => +holds(b) - +holds(a) || b.to - b.from - (a.to - a.from));
  for (const segment of claims) {
    if (placed.some((other) => other.left <= segment.from * perStep && segment.from * perStep < other.right)) continue;
    const length = measure(segment.label);
    const left = clamp(segment.from * perStep, 0, Math.max(width - length, 0));
    const right = left + length + 6;
    if (segment.label && placed.every((other) => right <= other.left || other.right <= left)) {
      placed.push({ text: segment.label, left, right, current: holds(segment) });
    }
  }
  return placed.sort((a, b) => a.left - b.left);
}
