// Reshapes a job for drawing: shuffled records get a column to land in, and surplus lanes are folded together.

import { append, sum } from "../../arithmetic";
import { counted, numbered, stageName } from "../../format";
import type { BoardCell, BoardColumn, Chip, Flow, Job, Lane, Stage } from "../../story/types";

export interface Column extends BoardColumn {
  /** Set where records land after a shuffle: the column that its Shuffle step names. */
  receives: number | null;
  /** Set on a repeated drawing of a stage's buckets: the column that it repeats. */
  echoes?: number;
}

/** All that one cell sends another. Adaptive execution has a task read many buckets. */
export interface MergedFlow extends Flow {
  buckets?: Flow["bucket"][];
}

/** One task, or a run of them folded together. Cells and flows of a [`Panel`] count rows in place of lanes. */
export interface Row {
  kind: "task" | "empty" | "folded";
  title: string;
  note: string;
  remark: string | null;
  lanes: number[];
  /** Set when it is a single task. */
  task: Lane | null;
}

/** A stage, a run of skipped stages, or the driver. */
export interface Panel {
  title: string;
  stage: Stage | null;
  /** The position of its stage in the job. */
  index: number | null;
  rows: Row[];
  columns: Column[];
}

/** Up to this many lanes all stay, even when empty. */
const FEW_LANES = 5;
/** Past this many busy lanes, only the first ones, the fullest and those in trouble stay. */
const MANY_LANES = 12;
const KEPT_LANES = 6;
/** Past this many runs of empty lanes, they all fold into one. */
const FEW_GAPS = 3;

export function panelsOf(job: Job): Panel[] {
  const columns = new Map(job.stages.flatMap((stage) => stage.columns.map((column) => [column.id, column])));
  const unread = job.stages.filter((stage) => stage.status === "skipped" && stage.columns.length === 0);
  const ids = { next: -1 };
  const panels: Panel[] = job.stages
    .filter((stage) => !unread.includes(stage))
    .map((stage) => ({
      title: stageName(stage),
      stage,
      index: job.stages.indexOf(stage),
      rows: rowsOf(stage),
      columns: withSenders(
        stage.columns.flatMap((column) => withLanding(column, stage, columns, ids)),
        job,
      ),
    }))
    .flatMap((panel) => (panel.stage.sender ? [driverPanel(panel.stage.sender), panel] : [panel]));
  if (unread[0]) {
    const title = unread.length === 1 ? stageName(unread[0]) : counted(unread.length, "stage");
    panels.unshift({ title, stage: unread[0], index: job.stages.indexOf(unread[0]), rows: [], columns: [] });
  }
  if (job.driver) panels.push(driverPanel(job.driver));
  return withEchoes(foldCells(panels), ids);
}

function driverPanel(column: BoardColumn): Panel {
  const rows: Row[] = [{ kind: "task", title: "Driver", note: "", remark: null, lanes: [0], task: null }];
  return { title: "Driver", stage: null, index: null, rows, columns: [{ ...column, receives: null }] };
}

/** A shuffle that several stages read is drawn again beside each later one, so that no wire runs across a stage. */
function withEchoes(panels: Panel[], ids: { next: number }): Panel[] {
  const writers = new Map(panels.map((panel) => [panel.columns.at(-1)?.id, panel]));
  // Attempts at one stage stand one above another, so they can share what they read.
  const readers = new Map<number, number | undefined>();
  return panels.flatMap((panel) => {
    const echoes: Panel[] = [];
    const renamed = new Map<number, number>();
    for (const parent of new Set(panel.columns.flatMap(({ parents }) => parents))) {
      const writer = writers.get(parent);
      const buckets = writer?.columns.at(-1);
      if (writer && buckets && readers.has(parent) && readers.get(parent) !== panel.stage?.id) {
        const echo = {
          ...buckets,
          id: ids.next--,
          echoes: parent,
          parents: [],
          cells: buckets.cells.map((cell) => ({ ...cell, flows: [] })),
        };
        renamed.set(parent, echo.id);
        echoes.push({ ...writer, columns: [echo] });
      }
      if (!readers.has(parent)) readers.set(parent, panel.stage?.id);
    }
    const rename = (id: number) => renamed.get(id) ?? id;
    const columns = panel.columns.map((column) => ({
      ...column,
      parents: column.parents.map(rename),
      cells: column.cells.map((cell) => ({
        ...cell,
        flows: cell.flows.map((flow) => ({ ...flow, column: rename(flow.column) })),
      })),
    }));
    return [...echoes, { ...panel, columns }];
  });
}

/** A column that merges what a shuffle delivers is preceded by one that holds the delivery as it came. */
function withLanding(
  column: BoardColumn,
  stage: Stage,
  all: Map<number, BoardColumn>,
  ids: { next: number },
): Column[] {
  const remote = column.parents.filter((parent) => !stage.columns.some(({ id }) => id === parent));
  if (remote.length === 0 || remote[0] === stage.sender?.id) return [{ ...column, receives: null }];
  if (column.role === "fetch") return [{ ...column, receives: column.id }];

  const id = ids.next--;
  const sent = new Map<string, Chip[]>();
  for (const parent of remote) {
    for (const cell of all.get(parent)?.cells ?? []) {
      for (const chip of cell.chips) append(sent, `${parent}:${cell.lane}:${chip.route?.bucket}`, chip);
    }
  }
  const landed: BoardCell[] = [];
  const cells = column.cells.map((cell) => {
    if (cell.cache === "read") return cell;
    const flows = cell.flows.filter((flow) => remote.includes(flow.column));
    const rows = sum(flows.map((flow) => flow.rows));
    const copies = flows
      .flatMap((flow) => sent.get(`${flow.column}:${flow.lane}:${flow.bucket}`) ?? [])
      .map((chip) => ({ ...chip, id: ids.next--, parents: [chip.id], route: null }));
    const copyOf = new Map(copies.map((copy) => [copy.parents[0], copy.id]));
    landed.push({ lane: cell.lane, rows, chips: copies, flows, buckets: [], keys: [], cache: null });
    const local = cell.flows.filter((flow) => !remote.includes(flow.column));
    return {
      ...cell,
      chips: cell.chips.map((chip) => ({ ...chip, parents: chip.parents.map((old) => copyOf.get(old) ?? old) })),
      flows: rows > 0 ? [...local, { column: id, lane: cell.lane, bucket: null, rows }] : local,
    };
  });
  const parents = [...column.parents.filter((parent) => !remote.includes(parent)), id];
  return [
    {
      ...column,
      id,
      label: "Received",
      role: "fetch",
      detail: null,
      parents: remote,
      cells: landed,
      receives: column.id,
    },
    { ...column, parents, cells, receives: null },
  ];
}

/** Where several shuffles land in one stage, as the sides of a join do, each says where it comes from. */
function withSenders(columns: Column[], job: Job): Column[] {
  if (columns.filter(({ receives }) => receives !== null).length < 2) return columns;
  return columns.map((column) => {
    const sender = job.stages.find((stage) => stage.columns.some(({ id }) => id === column.parents[0]));
    return column.receives !== null && sender ? { ...column, detail: `from stage ${sender.id}` } : column;
  });
}

function rowsOf(stage: Stage): Row[] {
  const load = stage.lanes.map(() => 0);
  // Every task has a broadcast, even one with nothing to join it to.
  const copies = stage.columns.filter(({ role }) => role === "broadcast").map(({ id }) => id);
  for (const cell of stage.columns.flatMap(({ id, cells }) => (copies.includes(id) ? [] : cells))) {
    const flows = cell.flows.filter((flow) => !copies.includes(flow.column));
    load[cell.lane] = Math.max(load[cell.lane] ?? 0, cell.rows, sum(flows.map((flow) => flow.rows)));
  }
  // An event log may count nothing of what a stage's tasks did.
  if (stage.columns.some(({ role, parents }) => role === "uncounted" && parents.length === 0)) load.fill(1);
  const busy = [...load.keys()].filter((lane) => load.length <= FEW_LANES || load[lane]);
  const fullest = busy.reduce((best, lane) => ((load[lane] ?? 0) > (load[best] ?? 0) ? lane : best), busy[0] ?? 0);
  const kept = new Set(busy.length <= MANY_LANES ? busy : [...busy.slice(0, KEPT_LANES), fullest]);
  const unusual = [...stage.lanes.entries()].filter(([, lane]) => lane.status !== "success" || lane.attempt > 0);
  for (const [lane] of unusual.slice(0, MANY_LANES)) kept.add(lane);

  const runs: number[][] = [];
  for (const lane of load.keys()) {
    if (lane === 0 || kept.has(lane) || kept.has(lane - 1)) runs.push([]);
    runs.at(-1)?.push(lane);
  }
  const rows = runs.flatMap((lanes): Row[] => {
    const [first, last] = [stage.lanes[lanes[0] ?? 0], stage.lanes[lanes.at(-1) ?? 0]];
    if (!first || !last) return [];
    const row = { title: numbered("Partition", first.partition, last.partition), remark: null, lanes, task: null };
    if (!lanes.some((lane) => kept.has(lane) || load[lane] || stage.lanes[lane]?.status !== "success"))
      return [{ ...row, kind: "empty", note: "empty" }];
    if (lanes.length > 1) return [{ ...row, kind: "folded", note: counted(lanes.length, "task") }];
    const remark = first.speculative ? "speculative copy" : first.attempt > 0 ? "retry" : first.remark;
    return [{ ...row, kind: "task", note: `executor ${first.executor}`, remark, task: first }];
  });
  const empty = rows.filter(({ kind }) => kind === "empty");
  if (empty.length <= FEW_GAPS) return rows;
  const lanes = empty.flatMap((row) => row.lanes);
  const rest: Row = {
    kind: "empty",
    title: counted(lanes.length, "other partition"),
    note: "empty",
    remark: null,
    lanes,
    task: null,
  };
  return [...rows.filter(({ kind }) => kind !== "empty"), rest];
}

function foldCells(panels: Panel[]): Panel[] {
  const rowOf = new Map<number, Map<number, number>>();
  for (const { rows, columns } of panels) {
    const lanes = new Map(rows.flatMap((row, index) => row.lanes.map((lane) => [lane, index])));
    for (const column of columns) rowOf.set(column.id, lanes);
  }
  const fold = (column: Column, rows: Row[]): Column => {
    const groups = new Map<number, BoardCell[]>();
    for (const cell of column.cells) append(groups, rowOf.get(column.id)?.get(cell.lane) ?? 0, cell);
    const shown = [...groups].filter(([row]) => rows[row]?.kind !== "empty");
    return { ...column, cells: shown.map(([row, cells]) => mergeCells(row, cells, rowOf)) };
  };
  return panels.map((panel) => ({ ...panel, columns: panel.columns.map((column) => fold(column, panel.rows)) }));
}

/** Leaves one flow from each cell, under the first bucket that it reads. */
function mergeCells(row: number, cells: BoardCell[], rowOf: Map<number, Map<number, number>>): BoardCell {
  const flows = new Map<string, MergedFlow>();
  for (const flow of cells.flatMap((cell) => cell.flows)) {
    const lane = rowOf.get(flow.column)?.get(flow.lane) ?? 0;
    const known = flows.get(`${flow.column}:${lane}`);
    if (known) {
      known.rows += flow.rows;
      known.buckets?.push(flow.bucket);
    } else flows.set(`${flow.column}:${lane}`, { ...flow, lane, buckets: [flow.bucket] });
  }
  const buckets = new Map<number, number>();
  for (const { bucket, rows } of cells.flatMap((cell) => cell.buckets)) {
    buckets.set(bucket, (buckets.get(bucket) ?? 0) + rows);
  }
  return {
    lane: row,
    rows: sum(cells.map((cell) => cell.rows)),
    chips: cells.flatMap((cell) => cell.chips),
    flows: [...flows.values()],
    buckets: [...buckets].sort(([a], [b]) => a - b).map(([bucket, rows]) => ({ bucket, rows })),
    // Folded lanes are drawn in grey.
    keys: cells.length === 1 ? cells.flatMap((cell) => cell.keys) : [],
    cache: cells.every((cell) => cell.cache === cells[0]?.cache) ? (cells[0]?.cache ?? null) : null,
  };
}
