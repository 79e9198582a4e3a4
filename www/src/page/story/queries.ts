// The queries of a run: each one's plans, and the rows that its operators gave.

import { append } from "../arithmetic";
import type { OperatorRows, PlanStep, QueryCall, QueryNews } from "./types";

/** An operator's rows so far, as a job or the driver reported them once `after` steps were complete. */
export interface Count extends OperatorRows {
  job: number | null;
  after: number;
}

export interface Query extends QueryCall {
  id: number;
  /** The steps of the story that were complete when it was planned. */
  after: number;
  steps: PlanStep[];
  counts: Map<number, Count[]>;
  /** The positions of the jobs that ran its operators. */
  jobs: number[];
}

export class Queries {
  readonly all: Query[] = [];
  /** What each operator does, by its name. */
  readonly glossary = new Map<string, string>();

  add({ query: id, call, steps, glossary, job, counts }: QueryNews, after: number): void {
    if (call) this.all.push({ ...call, id, after, steps: [], counts: new Map(), jobs: [] });
    const query = this.all.findLast((query) => query.id === id);
    if (!query) return;
    query.steps.push(...steps);
    if (job !== null) query.jobs.push(job);
    for (const count of counts) append(query.counts, count.operator, { ...count, job, after });
    for (const [name, meaning] of Object.entries(glossary)) this.glossary.set(name, meaning ?? "");
  }
}
