// The executors and their cached blocks, as they stand at a step.

import { sum } from "../arithmetic";
import type { ClusterChange, Story } from "./story";
import type { Application, BlockChange, ExecutorState } from "./types";

export type BlockEvent = Extract<ClusterChange, { type: "block" }>;

export interface Cluster {
  application: Application | undefined;
  /** How many steps were complete when its SparkContext started. */
  since: number;
  /** Dead ones too, in order of their numbers. */
  executors: Map<number, ExecutorState>;
  /** Those of each live executor. */
  cores: Map<number, number>;
  /** The copies that exist. */
  blocks: BlockEvent[];
  /** The last that happened to each copy that is gone. */
  gone: BlockEvent[];
  history: BlockEvent[];
}

export const isKept = ({ change }: BlockChange): boolean => ["inMemory", "onDisk", "spilled"].includes(change);

export const inMemory = ({ change }: BlockChange): boolean => change === "inMemory";

const sizeOf = (blocks: BlockChange[]) => sum(blocks.map((block) => block.bytes));
export const memoryUsed = (kept: BlockChange[]): number => sizeOf(kept.filter(inMemory));
export const diskUsed = (kept: BlockChange[]): number => sizeOf(kept) - memoryUsed(kept);

/** Names one executor's copy of a block. */
export const copyOf = ({ rdd, partition, executor }: BlockChange) => `${rdd} ${partition} ${executor}`;

/** Once `complete` steps are. Each SparkContext starts afresh. */
export function clusterAt({ changes }: Story, complete: number): Cluster {
  const end = changes.findLastIndex(({ after }) => after <= complete) + 1;
  const start = changes.findLastIndex(({ type }, index) => index < end && type === "application");
  const first = changes[start];
  const application = first?.type === "application" ? first : undefined;
  const executors = new Map<number, ExecutorState>();
  for (let id = 1; id <= (application?.executors ?? 0); id++) executors.set(id, "added");
  const cores = new Map([...executors.keys()].map((id) => [id, application?.executorCores[id - 1] ?? 0]));
  const history: BlockEvent[] = [];
  for (const change of changes.slice(start + 1, end)) {
    if (change.type === "block") history.push(change);
    if (change.type !== "executor") continue;
    executors.set(change.executor, change.state);
    if (change.state === "dead") cores.delete(change.executor);
    else cores.set(change.executor, change.cores);
  }
  const latest = new Map(history.map((block) => [copyOf(block), block]));
  const copies = [...latest.values()].sort((a, b) => a.rdd - b.rdd || a.partition - b.partition);
  const gone = copies.filter((block) => !isKept(block));
  return { application, since: first?.after ?? 0, executors, cores, blocks: copies.filter(isKept), gone, history };
}
