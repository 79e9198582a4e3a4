// The loops of a run, such as fits and searches, with their rounds; and what evaluators found.

import type { Data } from "../../generated/Data";
import type { Ending } from "../../generated/Ending";
import type { Evaluation } from "../../generated/Evaluation";
import type { LearningNews } from "../../generated/LearningNews";
import type { Loop } from "../../generated/Loop";
import type { Progress } from "../../generated/Progress";
import type { Node } from "./types";

/** `step` is the one that brings it about. */
export type Round = Progress & { round: number; step: number };
export interface Verdict extends Evaluation {
  step: number;
  /** The `transform` that made the predictions. Its detail is the model's class. */
  scorer?: Node;
  /** The fit that made that model, where this is beyond doubt. */
  loop?: PlayedLoop;
}

export interface PlayedLoop extends Loop {
  noun: string;
  within?: PlayedLoop;
  /** Its steps. A loop that is still running has no end. */
  from: number;
  to?: number;
  data?: Data;
  /** The step from which its data is known. */
  dataAt: number;
  rounds: Round[];
  ending?: Ending | null;
}

export class Learning {
  readonly loops = new Map<number, PlayedLoop>();
  readonly verdicts: Verdict[] = [];

  /** `after` steps come before the news. */
  add(news: LearningNews, after: number, nodes: ReadonlyMap<number, Node>): void {
    const step = after - 1;
    const loop = "id" in news ? this.loops.get(news.id) : undefined;
    if (news.kind === "evaluated") {
      const [scorer, fit] = [nodes.get(news.scorer ?? -1), this.loops.get(news.fit ?? -1)];
      this.verdicts.push({ ...news.evaluation, step, scorer, loop: fit });
    } else if (news.kind === "begun") {
      const within = this.loops.get(news.within ?? -1);
      this.loops.set(news.id, { ...news.about, noun: news.noun, within, from: after, dataAt: after, rounds: [] });
    } else if (!loop) return;
    else if (news.kind === "data") Object.assign(loop, { data: news.data, dataAt: step });
    else if (news.kind === "reached") loop.rounds.push({ ...news.progress, round: news.round, step });
    else Object.assign(loop, { to: after, ending: news.ending });
  }

  /** The loops that a step is in, from the outermost. */
  around(step: number): PlayedLoop[] {
    return [...this.loops.values()].filter(({ from, to = Number.POSITIVE_INFINITY }) => from <= step && step < to);
  }
}
