// A run's entries, indexed by step so that any moment can be drawn without replaying those before it.

import { append } from "../arithmetic";
import { forget, renumbered, streamStepOf } from "./forget";
import { Learning } from "./learning";
import { type Palette, paletteFor } from "./palette";
import { Queries } from "./queries";
import type { Action, Advice, Application, Crash, Entry, Forget, Job, Lines, Node, Output, Step } from "./types";

export interface Moment extends Step {
  /** The step whose picture is on the board: this one, unless it leaves the board as it was. */
  shows: number;
  /** What had run before it. */
  jobs: number;
  tasks: number;
  /** The micro-batch that it is part of, or comes after. */
  batch: number | undefined;
}

export interface PlayedJob {
  job: Job;
  palette: Palette;
  /** Its steps are consecutive. */
  firstStep: number;
  steps: Step[];
  /** What its tasks really took, in milliseconds, by stage and lane. */
  measured?: number[][];
}

/** A change to the cluster, which holds once `after` steps are complete. */
export type ClusterChange = { after: number } & Extract<Entry, { type: "application" | "executor" | "block" }>;

/** Something for the output panel, which appears once `after` steps are complete. */
export type Printed = { after: number } & (
  | ({ type: "output" } & Output)
  | { type: "note"; text: string }
  | ({ type: "crash" } & Crash)
);

export type MarkKind = Node["kind"] | "action";

const MARK_RANK: MarkKind[] = ["narrow", "source", "wide", "action"];

const isArrival = (entry: Entry | undefined) => streamStepOf(entry)?.phase === "arrive";

export class Story {
  /** As they came, for a page that is to play the story elsewhere. */
  readonly entries: Entry[] = [];
  readonly steps: Moment[] = [];
  readonly jobs: PlayedJob[] = [];
  readonly nodes = new Map<number, Node>();
  /** The calls that may run jobs. One that `transforms`, such as sortBy, is still no action. */
  readonly actions: { action: Action; step: number; transforms: boolean }[] = [];
  readonly printed: Printed[] = [];
  readonly advice: (Advice & { after: number })[] = [];
  readonly queries = new Queries();
  readonly learning = new Learning();
  readonly changes: ClusterChange[] = [];
  /** The step at which each node joins the lineage. */
  readonly definedAt = new Map<number, number>();
  /** Each line's weightiest call. */
  readonly marks = new Map<number, MarkKind>();
  /** The steps of streams, and then the program's last. */
  readonly streamSteps: number[] = [];
  /** How much of a long stream has been taken out, and the step that stands for it. */
  forgotten = { at: 0, steps: 0, jobs: 0 };
  application: Application | undefined;
  crash: Crash | undefined;
  private readonly stepsByLine = new Map<number, number[]>();
  private tasks = 0;
  private latest: Node | undefined;

  constructor(entries: Entry[] = []) {
    this.add(entries);
  }

  add(entries: Entry[]): void {
    for (const entry of entries) this.addEntry(renumbered(entry, this.forgotten.jobs));
  }

  /** The job on the board at a step. */
  jobAt(step: number): PlayedJob | undefined {
    return this.jobOf(this.steps[this.steps[step]?.shows ?? -1]);
  }

  /** The job that a step plays a part of. */
  jobOf(step: Step | undefined): PlayedJob | undefined {
    const focus = step?.focus;
    return focus && "job" in focus && focus.job !== null ? this.jobs[focus.job] : undefined;
  }

  /** The colours of the keys in a step's caption. */
  paletteAt(step: number): Palette | undefined {
    const focus = this.steps[step]?.focus;
    if (focus?.type !== "stream") return this.jobAt(step)?.palette;
    return new Map(Object.entries(focus.scenes[0]?.colours ?? {}));
  }

  /** Adds a note of the page's own, at a step that may have passed. */
  warn(text: string, after: number): void {
    this.printed.splice(this.printed.findLastIndex((item) => item.after <= after) + 1, 0, {
      type: "note",
      text,
      after,
    });
  }

  stepsOn(line: number): readonly number[] {
    return this.stepsByLine.get(line) ?? [];
  }

  /** Builds the story again from what is left. It stays the same object, since that is how a run knows it. */
  private forget(order: Forget): void {
    const { steps, jobs, forgotten } = this;
    const rest = new Story(forget(this.entries, order));
    Object.assign(this, rest);
    this.forgotten = {
      at: rest.steps.findIndex(({ focus }) => focus.type === "stream" && focus.phase === "gap"),
      steps: forgotten.steps + steps.length - rest.steps.length,
      jobs: forgotten.jobs + jobs.length - rest.jobs.length,
    };
  }

  private addEntry(entry: Entry): void {
    const last = this.steps.at(-1);
    if (entry.type === "forget") {
      this.forget(entry);
      return;
    }
    if (last && entry.type === "step" && [entry, this.entries.at(-1)].every(isArrival)) {
      this.entries[this.entries.length - 1] = entry;
      this.steps[this.steps.length - 1] = { ...last, caption: entry.caption, focus: entry.focus };
      return;
    }
    const after = this.steps.length;
    this.entries.push(entry);
    switch (entry.type) {
      case "application":
        this.application = entry;
        this.changes.push({ ...entry, after });
        break;
      case "executor":
      case "block":
        this.changes.push({ ...entry, after });
        break;
      case "measured": {
        const played = this.jobs[entry.job];
        if (played) played.measured = entry.stages;
        break;
      }
      case "advice":
        this.advice.push({ ...entry, after });
        break;
      case "query":
        this.queries.add(entry, after);
        break;
      case "learning":
        this.learning.add(entry, after, this.nodes);
        break;
      case "node":
        this.latest = entry;
        this.nodes.set(entry.id, entry);
        this.definedAt.set(entry.id, after);
        this.mark(entry.lines, entry.kind);
        break;
      case "action":
        this.addAction(entry, after);
        break;
      case "job": {
        const palette = paletteFor(entry, this.jobs.at(-1)?.palette ?? new Map());
        this.jobs.push({ job: entry, palette, firstStep: after, steps: [] });
        for (const stage of entry.stages) if (stage.status !== "skipped") this.tasks += stage.lanes.length;
        const call = this.actions.at(-1);
        if (call && !call.transforms) this.mark(call.action.lines, "action");
        break;
      }
      case "step":
        this.addStep(entry);
        break;
      case "crash":
        this.crash = entry;
        this.printed.push({ ...entry, after });
        break;
      default:
        this.print({ ...entry, after });
    }
  }

  private addStep(step: Step): void {
    const index = this.steps.length;
    const { focus, lines } = step;
    const played = this.jobOf(step);
    const shows = !played && focus.type !== "define" ? (this.steps.at(-1)?.shows ?? index) : index;
    const batch = (focus.type === "stream" ? focus.batch : null) ?? this.steps.at(-1)?.batch;
    if (focus.type === "stream" || (focus.type === "end" && this.streamSteps.length > 0)) this.streamSteps.push(index);
    this.steps.push({ ...step, shows, batch, jobs: this.jobs.length, tasks: this.tasks });
    if (focus.type === "define") this.definedAt.set(focus.node, index);

    if (played?.steps.push(step) === 1) played.firstStep = index;
    for (let line = lines?.first ?? 1; line <= (lines?.last ?? 0); line++) append(this.stepsByLine, line, index);
  }

  private addAction(action: Action, step: number): void {
    const node = this.latest;
    const transforms = node?.name === action.name && node.lines?.first === action.lines?.first;
    this.actions.push({ action, step, transforms });
    // A fit may need only the schema, so its mark waits for a job. `count()` is an action even if it fails before one.
    if (!transforms && action.name !== "fit") this.mark(action.lines, "action");
  }

  private mark(lines: Lines | null, kind: MarkKind): void {
    if (!lines) return;
    const old = this.marks.get(lines.first);
    if (!old || MARK_RANK.indexOf(kind) > MARK_RANK.indexOf(old)) this.marks.set(lines.first, kind);
  }

  private print(item: Printed): void {
    const last = this.printed.at(-1);
    const continues =
      last?.type === "output" &&
      item.type === "output" &&
      !(last.table ?? item.table) &&
      last.after === item.after &&
      last.stderr === item.stderr &&
      last.executor === item.executor;
    if (continues) last.text += item.text;
    else this.printed.push(item);
  }
}
