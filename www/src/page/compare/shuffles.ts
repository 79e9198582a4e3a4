// The rows that crossed each shuffle of some jobs: from which task, to which, and with what key.

import { sum } from "../arithmetic";
import type { BoardCell, Stage } from "../story/types";
import type { JobRun } from "../views/progress";

/** One task, on either side of a shuffle. */
export interface End {
  partition: number;
  stage: Stage;
  executor: number;
  /** What it sent or received. */
  rows: number;
  /** What a sender had before it combined equal keys; 0 if it combined none. */
  before: number;
  skewed: boolean;
}

export interface Transfer {
  from: End;
  to: End;
  /** Null for rows whose keys the trace did not count. */
  key: string | null;
  rows: number;
}

export interface Shuffle {
  /** The step in which its rows begin to cross. */
  step: number;
  /** The operator that reads it. */
  label: string;
  /** By partition. */
  receivers: Map<number, End>;
  transfers: Transfer[];
}

export const rowsOf = (transfers: Transfer[]): number => sum(transfers.map(({ rows }) => rows));

export const sendersOf = ({ transfers }: Shuffle): End[] =>
  [...new Set(transfers.map(({ from }) => from))].sort((a, b) => a.stage.id - b.stage.id || a.partition - b.partition);

/** A bucket's exact rows by key, as far as they are known. */
function keysIn({ chips, rows, keys }: BoardCell, bucket: number): [key: string, rows: number][] {
  if (chips.length < rows) return keys.filter((one) => one.bucket === bucket).map((one) => [one.key, one.rows]);
  const counts = new Map<string, number>();
  for (const { key, route } of chips) {
    if (key !== null && (route?.bucket ?? 0) === bucket) counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return [...counts];
}

/** Each map task's output. A later job lists the same task again, in a skipped stage. */
type Outputs = Map<number, { cell: BoardCell; sender: End }>;

function remember(stage: Stage, outputs: Outputs): void {
  const combined = stage.columns.findLast(({ role }) => role === "combine")?.cells ?? [];
  const before = new Map(combined.map(({ lane, flows }) => [lane, sum(flows.map(({ rows }) => rows))]));
  for (const cell of stage.columns.at(-1)?.cells ?? []) {
    const lane = stage.lanes[cell.lane];
    if (!lane || outputs.has(lane.task)) continue;
    const { partition, executor } = lane;
    const sender = { partition, executor, stage, rows: 0, before: before.get(cell.lane) ?? 0, skewed: false };
    outputs.set(lane.task, { cell, sender });
  }
}

/** Those whose rows have begun to cross by a step. One that several jobs or attempts read in parts is put together. */
export function shufflesOf(jobs: JobRun[], step: number): Shuffle[] {
  const outputs: Outputs = new Map();
  const senders = new Map<Shuffle, Map<number, End>>();
  /** A key's colour would mislead in these, since some of its rows would be grey. */
  const uncounted = new Set<Shuffle>();
  /** By the first task that wrote to them. */
  const earlier = new Map<number | undefined, Shuffle>();
  for (const { played, stages, to } of jobs) {
    const writers = new Map<number | undefined, Stage>();
    const own = new Map<number, { shuffle: Shuffle; first: number | undefined }>();
    const crossings = new Map(played.steps.map(({ focus }, at) => [focus.type === "shuffle" && focus.column, at]));
    for (const { stage } of stages) {
      const readers = stage.columns.filter(({ parents }) => parents.some((parent) => writers.has(parent)));
      const [reader] = readers;
      const crosses = played.firstStep + (crossings.get(reader?.id ?? -1) ?? to - 1 - played.firstStep);
      if (reader && crosses <= step) {
        const first = reader.parents.map((parent) => writers.get(parent)).find(Boolean)?.lanes[0]?.task;
        const fresh: Shuffle = { step: crosses, label: reader.label, receivers: new Map(), transfers: [] };
        const shuffle = own.get(stage.id)?.shuffle ?? earlier.get(first) ?? fresh;
        const known = senders.get(shuffle) ?? new Map<number, End>();
        own.set(stage.id, { shuffle, first });
        senders.set(shuffle, known);
        const arrived = receive(shuffle, stage);
        for (const cell of readers.flatMap(({ cells }) => cells)) {
          for (const { column, lane, bucket, rows } of cell.flows) {
            const task = writers.get(column)?.lanes[lane]?.task ?? -1;
            const [output, receiver] = [outputs.get(task), arrived.get(cell.lane)];
            if (!output || !receiver) continue;
            const sender = known.get(task) ?? { ...output.sender };
            known.set(task, sender);
            if (output.cell.chips.length < output.cell.rows && output.cell.keys.length === 0) uncounted.add(shuffle);
            carry(shuffle, sender, receiver, rows, keysIn(output.cell, bucket ?? 0));
          }
        }
      }
      if (stage.reducers === null) continue;
      writers.set(stage.columns.at(-1)?.id, stage);
      remember(stage, outputs);
    }
    for (const { shuffle, first } of own.values()) earlier.set(first, shuffle);
  }
  for (const shuffle of uncounted) for (const transfer of shuffle.transfers) transfer.key = null;
  return [...senders.keys()].filter(({ transfers }) => transfers.length > 0);
}

/** Adds the stage's partitions that the shuffle has not reached before, and gives them by lane. */
function receive({ receivers }: Shuffle, stage: Stage): Map<number, End> {
  const arrived = new Map<number, End>();
  stage.lanes.forEach(({ partition, executor, status }, lane) => {
    if (status !== "success" || receivers.has(partition)) return;
    const end = { partition, stage, executor, rows: 0, before: 0, skewed: stage.skewed === lane };
    arrived.set(lane, end);
    receivers.set(partition, end);
  });
  return arrived;
}

function carry({ transfers }: Shuffle, from: End, to: End, rows: number, keys: [string, number][]): void {
  const rest = rows - sum(keys.map(([, count]) => count));
  for (const [key, count] of keys) transfers.push({ from, to, key, rows: count });
  if (rest > 0) transfers.push({ from, to, key: null, rows: rest });
  from.rows += rows;
  to.rows += rows;
}
