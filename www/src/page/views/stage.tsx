// One stage's page: how its work is spread over its tasks.

import { TriangleAlert } from "lucide-preact";
import { greatest } from "../arithmetic";
import { bytes, counted, duration, figure } from "../format";
import type { Session } from "../state/session";
import { EventTimeline } from "./event-timeline";
import { amount, count, modelledTime, times, traffic } from "./fields";
import { type Basis, BasisTag, Gauge, Part, Status } from "./parts";
import {
  begun,
  quartiles,
  type StageRun,
  stageClock,
  stageState,
  type Tally,
  type Task,
  tallyOf,
  taskState,
} from "./progress";
import { type Field, Table } from "./table";

const MOST_OPERATORS = 6;

export function stageWork(run: StageRun, at: number): string {
  const state = stageState(run, at);
  if (state === "skipped") return "Its result is already on the executors";
  if (state === "neverRan") return "An earlier stage failed";
  // A comma starts another branch, as before a join.
  const steps = run.stage.columns.map(({ label, parents }, index, columns) => {
    const before = columns[index - 1];
    return `${before ? (parents.includes(before.id) ? " → " : ", ") : ""}${label}`;
  });
  const left = steps.length - MOST_OPERATORS;
  if (left > 1) steps.splice(MOST_OPERATORS / 2, left, ` → ${figure(left)} more`);
  return `${run.stage.resubmitted ? "Resubmitted: " : ""}${steps.join("") || "Reads a shuffle"}`;
}

interface Row {
  task: Task;
  tally: Tally;
}

interface Metric {
  name: string;
  basis: Basis;
  format(value: number): string;
  /** The least, the quartiles and the greatest. */
  spread: number[];
  of: keyof Tally;
}

const METRICS: [name: string, basis: Basis, of: keyof Tally, format: Metric["format"]][] = [
  ["Duration", "modelled", "modelled", modelledTime],
  ["Duration", "measured", "measured", duration],
  ["Input Records", "exact", "input", figure],
  ["Shuffle Read Records", "exact", "readRows", figure],
  ["Shuffle Read Size", "exact", "readBytes", bytes],
  ["Shuffle Write Records", "exact", "writeRows", figure],
  ["Shuffle Write Size", "exact", "writeBytes", bytes],
];

const QUARTILES = ["Min", "25th percentile", "Median", "75th percentile", "Max"];

export function StagePage({ session, run, at }: { session: Session; run: StageRun; at: number }) {
  const rows = begun(run.tasks, at).map((task) => ({ task, tally: tallyOf([task], at) }));
  const lead = <p class="sheet-lead">{stageWork(run, at)}</p>;
  if (rows.length === 0) return lead;
  const completed = rows.filter(({ tally }) => tally.succeeded);
  const skewed = completed.find(({ task }) => task === run.tasks[run.stage.skewed ?? -1]);
  return (
    <>
      {lead}
      {skewed && <Skew row={skewed} all={tallyOf(run.tasks, run.to)} />}
      {completed.length > 0 && <Summary rows={completed} skewed={skewed !== undefined} />}
      <EventTimeline
        session={session}
        at={Math.min(at, run.to)}
        clock={{ start: run.launch, now: stageClock(run, at), end: run.finish }}
        bands={[]}
        tasks={run.tasks}
      />
      <Part title={`Tasks (${figure(rows.length)})`}>
        <Table label="Tasks" fields={taskFields(at)} rows={rows} tone={(row) => row === skewed && "lost"} />
      </Part>
    </>
  );
}

function Skew({ row: { task, tally }, all }: { row: Row; all: Tally }) {
  return (
    <p class="alarm">
      <TriangleAlert size={16} />
      <span>
        <strong>Skewed.</strong> Partition {task.lane.partition} reads {figure(tally.readRows)} of{" "}
        {counted(all.readRows, "row")} ({Math.floor((tally.readRows / all.readRows) * 100)}%), so the whole stage waits
        for one task.
      </span>
    </p>
  );
}

function Summary({ rows, skewed }: { rows: Row[]; skewed: boolean }) {
  const metrics = METRICS.map(([name, basis, of, format]) => {
    return { name, basis, of, format, spread: quartiles(rows.map(({ tally }) => tally[of])) };
  }).filter(({ spread }) => greatest(spread) > 0);
  const name = ({ name, basis }: Metric) => (
    <>
      {name} <BasisTag basis={basis} />
    </>
  );
  const quartile = (heading: string, index: number): Field<Metric> => ({
    name: heading,
    cell: ({ spread, format, of }) => (
      <span class={`spread ${skewed && heading === "Max" && of === "readRows" ? "warning" : ""}`}>
        {format(spread[index] ?? 0)}
        <Gauge part={spread[index] ?? 0} whole={greatest(spread)} />
      </span>
    ),
  });
  return (
    <Part title={`Summary Metrics for ${counted(rows.length, "Completed Task")}`}>
      <Table
        label="Summary metrics"
        fields={[{ name: "Metric", cell: name }, ...QUARTILES.map(quartile)]}
        rows={metrics}
      />
    </Part>
  );
}

function taskFields(at: number): Field<Row>[] {
  const partition = ({ task: { lane } }: Row) => (
    <>
      {lane.partition}
      {lane.remark && <small>{lane.remark}</small>}
    </>
  );
  const attempt = ({ task: { lane } }: Row) => (
    <>
      {lane.attempt}
      {lane.speculative && <small>speculative</small>}
    </>
  );
  const sent = ({ task, tally }: Row) => tally.succeeded * task.lane.resultBytes;
  return [
    { name: "Partition", value: ({ task }) => task.lane.partition, cell: partition },
    count("Task ID", ({ task }) => task.lane.task),
    { name: "Attempt", optional: true, value: ({ task }) => task.lane.attempt, cell: attempt },
    { name: "Status", cell: ({ task }) => <Status state={taskState(task, at)} /> },
    count("Executor", ({ task }) => task.lane.executor),
    ...times<Row>("Duration"),
    ...traffic<Row>(),
    { ...amount("Result Size", "exact", sent, bytes), optional: true },
  ];
}
