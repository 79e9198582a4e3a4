// The machines, above the board, for runs in which their state matters: with a cache, a fault or a full driver.

import { useMemo } from "preact/hooks";
import { sum } from "../arithmetic";
import { bytes, figure, percent } from "../format";
import type { Player } from "../state/player";
import { clusterAt, memoryUsed } from "../story/cluster";
import type { BlockChange, Job } from "../story/types";

const MOST_BLOCKS = 3;
/** The driver is shown once some job fills this share of it. */
const NOTABLE = 0.1;
const GONE: Partial<Record<BlockChange["change"], string>> = { evicted: "evicted", lost: "lost" };

const sentBy = (job: Job) => sum(job.stages.flatMap(({ lanes }) => lanes.map(({ resultBytes }) => resultBytes)));

function Meter({ used, limit }: { used: number; limit: number }) {
  return (
    <span class="gauge" title={`${figure(used)} of ${figure(limit)} bytes`}>
      <span class="gauge-track">
        <span style={{ width: percent(used / limit) }} />
      </span>
      {bytes(used)} of {bytes(limit)}
    </span>
  );
}

export function ClusterStrip({ player }: { player: Player }) {
  const { story, step, complete, length } = player;
  const shown = useMemo(() => {
    const limit = story.application?.driverMemory ?? Number.POSITIVE_INFINITY;
    const cached = story.changes.some(({ type }) => type === "block");
    const broken = story.steps.some(({ focus }) => focus.type === "fault");
    return { cached, executors: cached || broken, driver: story.jobs.some(({ job }) => sentBy(job) > limit * NOTABLE) };
  }, [story, length.value]);
  if (!shown.executors && !shown.driver) return null;

  const { application, executors, blocks, history } = clusterAt(story, complete.value);
  const gone = history.filter(({ after, change }) => after === complete.value && GONE[change]);
  const job = story.jobAt(step.value)?.job;
  const focus = story.steps[player.shown.value]?.focus.type;
  const arrived = job && !player.moving.value && (focus === "collect" || focus === "fail" || focus === "whole");
  const held = arrived ? sentBy(job) : 0;
  const over = application !== undefined && held > application.driverMemory;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <ul class="machines" aria-label="Cluster" tabIndex={0}>
      {shown.executors &&
        [...executors].map(([id, state]) => {
          const own = blocks.filter(({ executor }) => executor === id);
          const listed = [...gone.filter(({ executor }) => executor === id), ...own.toReversed()];
          return (
            <li key={id} class={state} data-executor={id}>
              <strong>
                Executor {id} {state !== "added" && <em>{state}</em>}
              </strong>
              {shown.cached && application && state !== "dead" && (
                <Meter used={memoryUsed(own)} limit={application.executorMemory} />
              )}
              {shown.cached && <Blocks blocks={listed} />}
            </li>
          );
        })}
      {shown.driver && application && (
        <li class={over ? "over" : undefined} data-executor="driver">
          <strong>Driver {over && <em>over its limit</em>}</strong>
          <Meter used={held} limit={application.driverMemory} />
        </li>
      )}
    </ul>
  );
}

function Blocks({ blocks }: { blocks: BlockChange[] }) {
  return (
    <span class="blocks">
      {blocks.slice(0, MOST_BLOCKS).map(({ name, rdd, partition, change }) => (
        <span
          key={`${rdd} ${partition} ${change}`}
          class={GONE[change] ? "gone" : undefined}
          title={`Partition ${partition} of ${name}`}
        >
          {[name, `#${partition}`, GONE[change] ?? (change === "inMemory" ? "" : "on disk")].join(" ").trim()}
        </span>
      ))}
      {blocks.length > MOST_BLOCKS && `+${figure(blocks.length - MOST_BLOCKS)}`}
    </span>
  );
}
