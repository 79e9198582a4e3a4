// Stories made to measure, in the shape that the engine tells them.

import type { BoardCell, BoardColumn, Chip, Entry, Focus, Job, Node, Stage } from "../../www/src/page/story/types";

export const VIEW = { width: 984, height: 630 };

export const step = (focus: Focus, line = 1): Entry => ({
  type: "step",
  caption: [{ text: focus.type, style: "plain" }],
  lines: { first: line, last: line },
  focus,
  point: { job: 0, stage: null, attempt: 0 },
});

export const print = (text: string): Entry => ({ type: "output", text, stderr: false, executor: null });

export function define(id: number, parents: number[], more: Partial<Node> = {}): Entry[] {
  const kind = parents.length > 0 ? "narrow" : "source";
  const node = { id, name: "map", parents, variable: null, detail: null, partitions: 2, preview: [] };
  const lines = { first: id + 1, last: id + 1 };
  return [{ type: "node", ...node, kind, lines, ...more }, step({ type: "define", node: id }, id + 1)];
}

/** A key, and how many records have it. */
export type Run = [key: string, rows: number];

/** Shuffles each side's partitions by key into one stage, which merges each key's records, and collects them. */
export function shuffleJob(sides: Run[][][], reducers: number, bucketOf: (key: string) => number): Job {
  let [chipIds, columnIds] = [0, 0];
  const chip = (key: string, parents: Chip[], bucket?: number): Chip => ({
    id: chipIds++,
    key,
    value: "1",
    text: `('${key}', 1)`,
    parents: parents.map(({ id }) => id),
    route: bucket === undefined ? null : { bucket, formula: `hash(${key})`, because: "" },
  });
  const cell = (lane: number, rows: number, chips: Chip[], more: Partial<BoardCell> = {}): BoardCell => ({
    lane,
    rows,
    chips: chips.slice(0, 50),
    flows: [],
    buckets: [],
    keys: [],
    cache: null,
    ...more,
  });
  const column = (role: BoardColumn["role"], parents: BoardColumn[], cells: BoardCell[]): BoardColumn => ({
    id: columnIds++,
    label: role,
    role,
    detail: null,
    lines: null,
    node: null,
    parents: parents.map(({ id }) => id),
    cells,
  });
  const stage = (id: number, partitions: number, columns: BoardColumn[], writes: number | null): Stage => ({
    id,
    attempt: 0,
    resubmitted: false,
    status: "complete",
    partitions,
    wanted: partitions,
    reducers: writes,
    lanes: Array.from({ length: partitions }, (_, partition) => ({
      partition,
      executor: 1,
      remark: null,
      attempt: 0,
      speculative: false,
      status: "success",
    })),
    columns,
  });
  const total = (runs: Run[]) => runs.reduce((rows, run) => rows + run[1], 0);
  const narrow = (from: BoardColumn, { lane, rows }: BoardCell) => ({ column: from.id, lane, bucket: null, rows });
  const everyBucket = [...Array(reducers).keys()];

  const maps = sides.map((partitions, id) => {
    const records = (runs: Run[]) =>
      runs.flatMap(([key, rows]) => Array.from({ length: Math.min(rows, 50) }, () => chip(key, [])));
    const source = column(
      "source",
      [],
      partitions.map((runs, lane) => cell(lane, total(runs), records(runs))),
    );
    const cells = source.cells.map((from) => {
      const runs = partitions[from.lane] ?? [];
      const counts = everyBucket.map((bucket) => ({
        bucket,
        rows: total(runs.filter(([key]) => bucketOf(key) === bucket)),
      }));
      const chips = from.chips.map((parent) => chip(parent.key ?? "", [parent], bucketOf(parent.key ?? "")));
      const flows = from.rows > 0 ? [narrow(source, from)] : [];
      return cell(from.lane, from.rows, chips, { flows, buckets: counts.filter(({ rows }) => rows > 0) });
    });
    return stage(id, partitions.length, [source, column("buckets", [source], cells)], reducers);
  });

  const written = maps.flatMap(({ columns }) => columns.slice(-1));
  const sent = written.flatMap(({ cells }) => cells.flatMap(({ chips }) => chips));
  const keys = [...new Set(sides.flat(2).map(([key]) => key))];
  const merged = everyBucket.map((bucket) => {
    const mine = keys.filter((key) => bucketOf(key) === bucket);
    const flows = written.flatMap(({ id, cells }) =>
      cells.flatMap(({ lane, buckets }) =>
        buckets.filter((count) => count.bucket === bucket).map((count) => ({ ...count, column: id, lane })),
      ),
    );
    const chips = mine.map((key) =>
      chip(
        key,
        sent.filter((parent) => parent.key === key),
      ),
    );
    return cell(bucket, mine.length, chips, { flows });
  });
  const merge = column("merge", written, merged);
  const results = merged.flatMap(({ chips }) => chips.map((parent) => chip(parent.key ?? "", [parent])));
  const flows = merged.filter(({ rows }) => rows > 0).map((from) => narrow(merge, from));
  return {
    id: 0,
    action: { name: "collect", lines: null, node: null },
    reason: [],
    stages: [...maps, stage(maps.length, reducers, [merge], null)],
    driver: column("fetch", [merge], [cell(0, keys.length, results, { flows })]),
    failure: null,
  };
}

/** A job with the steps that play it. */
export function played(job: Job, index = 0): Entry[] {
  const columns = job.stages.flatMap((stage) => stage.columns);
  return [
    { type: "job", ...job, id: index },
    step({ type: "jobStart", job: index }),
    ...columns.flatMap(({ id, role }) => [
      ...(role === "merge" ? [step({ type: "shuffle", job: index, column: id })] : []),
      step({ type: "compute", job: index, column: id }),
    ]),
    step({ type: "collect", job: index }),
  ];
}

const CITIES: Record<string, number> = { Chennai: 0, Bangalore: 0, Hyderabad: 2 };

export const once = (...keys: string[]): Run[] => keys.map((key) => [key, 1]);

export const chennai = (): Job =>
  shuffleJob([[once("Chennai", "Hyderabad"), once("Chennai", "Bangalore")]], 3, (key) => CITIES[key] ?? 1);
