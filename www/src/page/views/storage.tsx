// The Storage tab: what is cached, where, and what had to go.

import { HardDrive, MemoryStick } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { sum } from "../arithmetic";
import { Blank, NothingYet } from "../board/blank";
import { bytes, counted, figure } from "../format";
import type { Session } from "../state/session";
import { type BlockEvent, type Cluster, diskUsed, inMemory, isKept, memoryUsed } from "../story/cluster";
import { amount, count, rowCount } from "./fields";
import { BasisTag, BoardButton, Gauge, Part, Sheet, useCluster } from "./parts";
import { jobsBegun, jobTally } from "./progress";
import { type Field, Table } from "./table";

const MOST_BLOCKS = 24;

const CHANGES: Record<BlockEvent["change"], [short: string, long: string]> = {
  inMemory: ["in memory", "Stored in memory"],
  onDisk: ["on disk", "Stored on disk"],
  spilled: ["spilled", "Spilled to disk, to make room"],
  evicted: ["evicted", "Evicted, to make room"],
  lost: ["lost", "Lost through a fault"],
  unpersisted: ["unpersisted", "Unpersisted"],
};

const wasTaken = ({ change }: BlockEvent) => change === "evicted" || change === "lost";
/** Spark's name for it. */
const blockId = ({ rdd, partition }: BlockEvent) => `rdd_${rdd}_${partition}`;

export function Storage({ session }: { session: Session }) {
  const { story, step, complete } = session.player;
  const cluster = useCluster(session.player);
  const jobs = jobsBegun(story, step.value).filter(({ from }) => from >= cluster.since);
  const unkept = sum(jobs.map((run) => jobTally(run, complete.value).unkept));
  if (!cluster.application) return <NothingYet session={session} />;
  if (cluster.history.length === 0 && unkept === 0) {
    return (
      <Blank title="Nothing is cached">
        <code>cache()</code> and <code>persist()</code> are lazy: a partition appears here once a job has computed it.
      </Blank>
    );
  }
  const budget = cluster.application.executorMemory;
  return (
    <Sheet bases={["exact"]}>
      {unkept > 0 && (
        <p class="alarm">
          A partition did not fit in its executor’s {bytes(budget)}
          {unkept > 1 && ` (${figure(unkept)} times so far)`}. It is not kept, so a job that needs it computes it again.
        </p>
      )}
      <Rdds cluster={cluster} />
      <Part title="Blocks on each executor" aside={<BasisTag basis="exact" />}>
        <div class="stores">
          {[...cluster.executors.keys()].map((id) => (
            <Store key={id} id={id} cluster={cluster} budget={budget} now={complete.value} />
          ))}
        </div>
      </Part>
      {cluster.history.length > 0 && <History session={session} history={cluster.history} />}
    </Sheet>
  );
}

function Rdds({ cluster: { blocks, gone } }: { cluster: Cluster }) {
  const copies = Map.groupBy([...blocks, ...gone], ({ rdd }) => rdd);
  const rows = [...copies.values()].flatMap((all) => {
    const latest = all.reduce((a, b) => (b.after > a.after ? b : a));
    const kept = all.filter(isKept);
    const cached = new Set(kept.map(({ partition }) => partition)).size;
    const unpersisted =
      cached === 0 && all.some(({ change, after }) => change === "unpersisted" && after === latest.after);
    return unpersisted ? [] : { ...latest, kept, cached };
  });
  type Row = (typeof rows)[number];
  const fraction = ({ cached, partitions }: Row) => (
    <span class="done">
      <span>
        {Math.floor((cached / partitions) * 100)}% <Gauge part={cached} whole={partitions} />
      </span>
    </span>
  );
  const fields: Field<Row>[] = [
    count("ID", ({ rdd }) => rdd),
    {
      name: "RDD Name, Storage Level",
      wide: true,
      cell: ({ name, level }) => (
        <>
          <code>{name}</code>
          <small>{level}</small>
        </>
      ),
    },
    {
      ...count<Row>("Cached Partitions", (row) => row.cached, "exact"),
      cell: (row) => `${row.cached} of ${row.partitions}`,
    },
    { name: "Fraction Cached", basis: "exact", cell: fraction },
    amount("Size in Memory", "exact", ({ kept }) => memoryUsed(kept), bytes),
    amount("Size on Disk", "exact", ({ kept }) => diskUsed(kept), bytes),
  ];
  if (rows.length === 0) return null;
  return (
    <Part title="RDDs">
      <Table label="Cached RDDs" fields={fields} rows={rows.sort((a, b) => a.rdd - b.rdd)} />
    </Part>
  );
}

function Store({ id, cluster, budget, now }: { id: number; cluster: Cluster; budget: number; now: number }) {
  const own = (blocks: BlockEvent[]) => blocks.filter(({ executor }) => executor === id);
  const [kept, taken] = [own(cluster.blocks), own(cluster.gone).filter(wasTaken)];
  const dead = cluster.executors.get(id) === "dead";
  const shelf = (heading: ComponentChildren, blocks: BlockEvent[]) => (
    <>
      {heading}
      <ul>
        {blocks.slice(0, MOST_BLOCKS).map((block) => (
          <li
            key={blockId(block)}
            data-tone={wasTaken(block) ? "lost" : block.after === now ? "now" : undefined}
            title={`${blockId(block)}: partition ${block.partition} of ${block.name}, ${rowCount(block.rows)}`}
          >
            <code>{block.name}</code>
            <b>#{block.partition}</b>
            <small>{wasTaken(block) ? CHANGES[block.change][0] : bytes(block.bytes)}</small>
          </li>
        ))}
        {blocks.length > MOST_BLOCKS && <li class="others">+{figure(blocks.length - MOST_BLOCKS)} more</li>}
      </ul>
    </>
  );
  const memory = (
    <>
      <p>
        <MemoryStick size={14} /> Memory <span>{`${bytes(memoryUsed(kept))} of ${bytes(budget)}`}</span>
      </p>
      <Gauge part={memoryUsed(kept)} whole={budget} />
    </>
  );
  const disk = (
    <p>
      <HardDrive size={14} /> Disk <span>{bytes(diskUsed(kept))}</span>
    </p>
  );
  const onDisk = kept.filter((block) => !inMemory(block));
  return (
    <section class="store" aria-label={`Executor ${id}`} data-tone={dead ? "lost" : undefined}>
      <h4>
        Executor {id} <small>{dead ? "dead" : counted(kept.length, "block")}</small>
      </h4>
      {!dead && shelf(memory, kept.filter(inMemory))}
      {onDisk.length > 0 && shelf(disk, onDisk)}
      {taken.length > 0 && shelf(<p>Gone</p>, taken)}
    </section>
  );
}

function History({ session, history }: { session: Session; history: BlockEvent[] }) {
  const fields: Field<BlockEvent>[] = [
    { name: "Block Name", cell: (block) => <code>{blockId(block)}</code> },
    {
      name: "Holds",
      wide: true,
      cell: ({ partition, name }) => (
        <>
          partition {partition} of <code>{name}</code>
        </>
      ),
    },
    {
      name: "Change",
      cell: (block) => <span class={wasTaken(block) ? "warning" : ""}>{CHANGES[block.change][1]}</span>,
    },
    count("Executor", ({ executor }) => executor),
    count("Rows", ({ rows }) => rows, "exact"),
    amount("Size", "exact", (block) => block.bytes, bytes),
    { name: "Go to", cell: (block) => <BoardButton session={session} step={block.after - 1} what={blockId(block)} /> },
  ];
  return (
    <Part title="Block updates" aside={<small>latest first</small>}>
      <Table label="Block updates" fields={fields} rows={history.toReversed()} />
    </Part>
  );
}
