// The Table tab: what the board shows at this step, as text.

import { sum } from "../arithmetic";
import { NothingYet } from "../board/blank";
import { counted, lineLabel, stageNumber } from "../format";
import type { Session } from "../state/session";
import { findColumn, stageOf } from "../story/columns";
import type { Story } from "../story/story";
import type { BoardCell, BoardColumn, Job, Node, Stage, Step } from "../story/types";
import { count, NONE } from "./fields";
import { Part, Sheet, Status } from "./parts";
import { type Field, Table } from "./table";

const CACHE = { read: "From the cache", stored: "Now cached", dropped: "Did not fit in the cache" };

function Records({ rows, texts }: { rows: number; texts: string[] }) {
  if (texts.length === 0) return NONE;
  return (
    <ul class="records">
      {texts.map((text, index) => (
        <li key={index}>
          <code>{text}</code>
        </li>
      ))}
      {rows > texts.length && <li class="muted">and {counted(rows - texts.length, "other")}</li>}
    </ul>
  );
}

const placeOf = (stage: Stage | undefined, lane: number): string => {
  const task = stage?.lanes[lane];
  return task ? `Partition ${task.partition}, executor ${task.executor}` : "Driver";
};

function Lineage({ story, step }: { story: Story; step: number }) {
  const nodes = [...story.nodes.values()].filter(({ id }) => (story.definedAt.get(id) ?? 0) <= step).reverse();
  const name = (node: Node | undefined) => node?.variable ?? node?.name;
  const fields: Field<Node>[] = [
    { name: "Call", cell: (node) => <code>{`${node.name}(${node.detail ?? ""})`}</code>, wide: true },
    { name: "Name", cell: ({ variable }) => variable ?? NONE },
    { name: "Kind", cell: ({ kind }) => kind },
    { name: "From", cell: ({ parents }) => parents.map((id) => name(story.nodes.get(id))).join(", ") || NONE },
    { name: "Partitions", cell: ({ partitions }) => partitions ?? NONE },
    { name: "Place", cell: ({ lines }) => lineLabel(lines) },
  ];
  return (
    <Part title="The lineage so far, newest first">
      <Table label="Lineage" fields={fields} rows={nodes} tone={(node) => node === nodes[0] && "now"} />
    </Part>
  );
}

function Cells({ job, column }: { job: Job; column: BoardColumn }) {
  const stage = stageOf(job, column.id);
  const texts = ({ chips }: BoardCell) => chips.map(({ text, route }) => (route ? `${text} → ${route.bucket}` : text));
  const fields: Field<BoardCell>[] = [
    { name: "Where", cell: ({ lane }) => placeOf(stage, lane) },
    { ...count("In", ({ flows }) => sum(flows.map(({ rows }) => rows))), optional: true },
    { ...count("Out", ({ rows }) => rows), optional: column.role === "uncounted" },
    {
      name: column.role === "buckets" ? "Records, and their buckets" : "Records",
      wide: true,
      cell: (cell) => (
        <>
          {cell.cache && <p>{CACHE[cell.cache]}</p>}
          <Records rows={cell.rows} texts={texts(cell)} />
        </>
      ),
    },
  ];
  const title = `${stage ? `Stage ${stage.id}` : "Driver"}: ${column.label}`;
  return (
    <Part title={title}>
      <Table label={title} fields={fields} rows={column.cells} />
    </Part>
  );
}

function Moves({ job, column }: { job: Job; column: BoardColumn }) {
  const moves = column.cells.flatMap(({ lane, flows }) =>
    flows.filter(({ bucket }) => bucket !== null).map((flow) => ({ ...flow, to: lane })),
  );
  if (moves.length === 0) return <Cells job={job} column={column} />;
  const sent = ({ column, lane, bucket }: (typeof moves)[number]) =>
    findColumn(job, column)
      ?.cells.find((cell) => cell.lane === lane)
      ?.chips.flatMap(({ text, route }) => ((route?.bucket ?? 0) === bucket ? [text] : [])) ?? [];
  const fields: Field<(typeof moves)[number]>[] = [
    { name: "From stage", cell: (move) => stageOf(job, move.column)?.id },
    { name: "From", cell: (move) => placeOf(stageOf(job, move.column), move.lane) },
    { name: "To", cell: ({ to }) => placeOf(stageOf(job, column.id), to) },
    count("Moved", ({ rows }) => rows),
    { name: "Records", wide: true, cell: (move) => <Records rows={move.rows} texts={sent(move)} /> },
  ];
  const title = `The shuffle into stage ${stageOf(job, column.id)?.id}`;
  return (
    <Part title={title}>
      <Table label={title} fields={fields} rows={moves} />
    </Part>
  );
}

function Stages({ job }: { job: Job }) {
  const fields: Field<Stage>[] = [
    { name: "Stage", cell: stageNumber },
    count("Partitions", ({ partitions }) => partitions),
    { name: "Operators", wide: true, cell: ({ columns }) => columns.map(({ label }) => label).join(" → ") || NONE },
    { name: "Runs", cell: ({ status }) => (status === "skipped" ? <Status state="skipped" /> : "Yes") },
  ];
  return (
    <Part title={`The stages of job ${job.id}`}>
      <Table label="Stages" fields={fields} rows={job.stages.filter(({ resubmitted }) => !resubmitted)} />
    </Part>
  );
}

/** The tasks that a fault, a retry or an error is about. */
function Trouble({ job, focus }: { job: Job; focus: Step["focus"] }) {
  const again = focus.type === "resubmit" ? [...(job.stages[focus.stage]?.lanes.keys() ?? [])] : [];
  const tasks = [
    ...(focus.type === "fault" ? focus.lost : focus.type === "setback" ? focus.lanes : []),
    ...(focus.type === "fail" && job.failure ? [job.failure] : []),
    ...again.map((lane) => ({ stage: "stage" in focus ? focus.stage : 0, lane })),
  ];
  if (tasks.length === 0) return <Stages job={job} />;
  const { summary, record } = (focus.type === "fail" && job.failure) || {};
  const fields: Field<(typeof tasks)[number]>[] = [
    { name: "Stage", cell: ({ stage }) => job.stages[stage]?.id },
    { name: "Where", cell: ({ stage, lane }) => placeOf(job.stages[stage], lane) },
    {
      name: "What happens",
      wide: true,
      cell: ({ stage, lane }) => {
        if (focus.type === "setback") return <Status state={job.stages[stage]?.lanes[lane]?.status ?? "failed"} />;
        if (summary) return record ? `${summary}, at the record ${record}` : summary;
        return focus.type === "fault" ? "Its shuffle output is lost" : "It runs again";
      },
    },
  ];
  return (
    <Part title="The tasks concerned">
      <Table label="Tasks" fields={fields} rows={tasks} />
    </Part>
  );
}

function Contents({ story, step, focus }: { story: Story; step: number; focus: Step["focus"] }) {
  const job = story.jobAt(step)?.job;
  if (!job) return <Lineage story={story} step={step} />;
  const column = "column" in focus ? findColumn(job, focus.column) : focus.type === "collect" && job.driver;
  if (!column) return <Trouble job={job} focus={focus} />;
  return focus.type === "shuffle" ? <Moves job={job} column={column} /> : <Cells job={job} column={column} />;
}

export function StepTable({ session }: { session: Session }) {
  const { story, shown } = session.player;
  const focus = story.steps[shown.value]?.focus;
  if (!focus || (story.nodes.size === 0 && story.jobs.length === 0)) return <NothingYet session={session} />;
  return (
    <Sheet>
      <Contents key={shown.value} story={story} step={shown.value} focus={focus} />
    </Sheet>
  );
}
