// How far a query has run at the playhead: each operator's rows so far, and where the board draws it.

import type { Count, Query } from "../story/queries";
import type { Story } from "../story/story";
import { type Branch, isExchange, isGone } from "./changes";

export interface Progress {
  /** Undefined until it has run. */
  rows?: number;
  /** It runs at some step, before or after the playhead. */
  runs: boolean;
  /** The step that first fills its column of the board. */
  step?: number;
  now: boolean;
}

function stepOf(story: Story, { job, column }: Count): number | undefined {
  const played = story.jobs[job ?? -1];
  const index = played?.steps.findLastIndex(({ focus }) => "column" in focus && focus.column === column) ?? -1;
  return played && index >= 0 ? played.firstStep + index : undefined;
}

/** The playhead is in `step`, and has `complete` steps behind it. */
export function progressOf(story: Story, query: Query, root: Branch, step: number, complete: number) {
  const all = new Map<Branch, Progress>();
  const focus = story.steps[step]?.focus;
  // An operator that the board does not draw has run once the one above it has; `above` holds those steps, by job.
  const visit = (branch: Branch, above: Map<number | null, number>, crossing: boolean) => {
    const counts = isGone(branch) ? [] : (query.counts.get(branch.operator.id) ?? []);
    const drawn = counts.map((count) => stepOf(story, count));
    const steps = counts.map(
      ({ job, after }, index) => drawn[index] ?? (job === null ? undefined : above.get(job)) ?? after - 1,
    );
    const holds = (type: string) =>
      focus?.type === type &&
      "column" in focus &&
      counts.some(({ job, column }) => job === focus.job && column === focus.column);
    const exchange = isExchange(branch.operator);
    all.set(branch, {
      rows: counts.findLast((_, index) => (steps[index] ?? 0) < complete)?.rows,
      runs: counts.length > 0,
      step: drawn.find((at) => at !== undefined),
      now: holds("compute") || (crossing && exchange),
    });
    const here = new Map([...above, ...counts.map(({ job }, index) => [job, steps[index] ?? 0] as const)]);
    const passes = crossing && !exchange && drawn.every((at) => at === undefined);
    for (const input of branch.inputs) visit(input, here, holds("shuffle") || passes);
  };
  visit(root, new Map(), false);
  return all;
}
