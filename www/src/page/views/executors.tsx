// The Executors tab: each one's state, and all that it has done so far.

import { append, sum } from "../arithmetic";
import { NothingYet } from "../board/blank";
import { bytes, figure } from "../format";
import type { Session } from "../state/session";
import { type BlockEvent, diskUsed, memoryUsed } from "../story/cluster";
import type { ExecutorState } from "../story/types";
import { amount, count, NONE, times, traffic } from "./fields";
import { ALL_BASES, Gauge, Part, Sheet, Status, useCluster, useTick } from "./parts";
import { jobsBegun, type Tally, talliesOf, total } from "./progress";
import { type Field, Table } from "./table";

interface Row {
  name: string;
  state?: ExecutorState;
  /** How many live executors it stands for. */
  alive: number;
  cores: number;
  blocks: BlockEvent[];
  tally: Tally;
}

const STATUS = {
  added: <Status state="success" word="Active" />,
  slow: <Status state="failed" word="Slow" />,
  dead: <Status state="failed" word="Dead" />,
};

export function Executors({ session }: { session: Session }) {
  const { story, step } = session.player;
  const at = useTick(session.player);
  const { application, since, executors, cores, blocks } = useCluster(session.player);
  if (!application) return <NothingYet session={session} />;

  const tallies = new Map<number, Tally[]>();
  for (const run of jobsBegun(story, step.value).filter(({ from }) => from >= since)) {
    for (const [executor, tally] of talliesOf(run, at)) append(tallies, executor, tally);
  }
  const rows = [...executors].map(([id, state]) => ({
    name: String(id),
    state,
    alive: Number(state !== "dead"),
    cores: cores.get(id) ?? 0,
    blocks: blocks.filter(({ executor }) => executor === id),
    tally: total(tallies.get(id) ?? []),
  }));
  const alive = rows.filter((row) => row.alive).length;
  const all: Row = {
    name: "Total",
    alive,
    cores: sum([...cores.values()]),
    blocks,
    tally: total(rows.map((row) => row.tally)),
  };

  const memory = (row: Row) => {
    const [used, budget] = [memoryUsed(row.blocks), row.alive * application.executorMemory];
    return (
      <span class="spread">
        {bytes(used)} / {bytes(budget)} <Gauge part={used} whole={budget} />
      </span>
    );
  };
  const id: Field<Row> = { name: "Executor ID", cell: ({ name }) => <strong>{name}</strong> };
  const resources: Field<Row>[] = [
    id,
    { name: "Status", cell: ({ state }) => (state ? STATUS[state] : `${alive} active`) },
    { name: "Cores", value: (row) => row.cores, cell: (row) => (row.alive ? figure(row.cores) : NONE) },
  ];
  // An event log does not follow cached blocks.
  const storage: Field<Row>[] = [
    count("RDD Blocks", (row) => row.blocks.length, "exact"),
    amount("Disk Used", "exact", (row) => diskUsed(row.blocks), bytes),
    { name: "Storage Memory", basis: "exact", cell: (row) => (row.alive ? memory(row) : NONE) },
  ];
  const failed = ({ tally }: Row) => <span class={tally.failed ? "warning" : ""}>{figure(tally.failed)}</span>;
  const work: Field<Row>[] = [
    { ...id, name: "ID" },
    count("Active", ({ tally }) => tally.running, "modelled"),
    { ...count<Row>("Failed", ({ tally }) => tally.failed, "exact"), cell: failed },
    { ...count<Row>("Killed", ({ tally }) => tally.killed, "exact"), optional: true },
    count("Complete", ({ tally }) => tally.succeeded, "exact"),
    ...times<Row>("Task Time"),
    ...traffic<Row>(),
  ];
  const tone = ({ state }: Row) => state === "dead" && "lost";
  return (
    <Sheet bases={ALL_BASES}>
      <Part title="Executors">
        <Table
          label="Executors"
          fields={session.program.value.logged ? resources : [...resources, ...storage]}
          rows={rows}
          total={all}
          tone={tone}
        />
      </Part>
      <Part title="Tasks by executor">
        <Table label="Tasks by executor" fields={work} rows={rows} total={all} tone={tone} />
      </Part>
    </Sheet>
  );
}
