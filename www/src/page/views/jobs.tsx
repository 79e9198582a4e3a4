// The Jobs tab: all jobs, then one job's stages, then one stage's tasks.

import { signal } from "@preact/signals";
import { ChevronRight } from "lucide-preact";
import { sum } from "../arithmetic";
import { Blank, NothingYet } from "../board/blank";
import { call, counted, figure, stageName } from "../format";
import { Sentence } from "../frame/caption";
import type { Session } from "../state/session";
import { EventTimeline } from "./event-timeline";
import { actionTitle, amount, Done, modelledTime, NONE, traffic } from "./fields";
import { ALL_BASES, BoardButton, Part, Sheet, Status, useCluster, useTick } from "./parts";
import {
  begun,
  type JobRun,
  jobClock,
  jobState,
  jobsBegun,
  jobTally,
  knownStages,
  type StageRun,
  stageClock,
  stageState,
  type Tally,
  tallyOf,
} from "./progress";
import { StagePage, stageWork } from "./stage";
import { type Field, Table } from "./table";

/** Outlives the tab, so that a look at the board comes back to the same page. */
const opened = signal<{ source: string | null; job: number; stage?: string } | undefined>(undefined);

/** It stays open through faults and further runs of the same code. */
function open({ player, ranSource }: Session, run?: JobRun, stage?: StageRun): void {
  const source = ranSource.value;
  opened.value = run && { source, job: player.story.jobs.indexOf(run.played), stage: stage && stageName(stage.stage) };
}

/** Opens the page of a stage that has run, or with no `id`, the list of jobs. */
export function showStage(session: Session, id: number | undefined): void {
  const { story } = session.player;
  const runs = jobsBegun(story, story.steps.length - 1);
  const ran = ({ stage }: StageRun) => stage.id === id && stage.status !== "skipped";
  const run = runs.find(({ stages }) => stages.some(ran));
  open(session, run, run?.stages.find(ran));
}

const TIMELINE_JOBS = 12;

export function Jobs({ session }: { session: Session }) {
  const { story, step } = session.player;
  const at = useTick(session.player);
  const jobs = jobsBegun(story, step.value);
  if (jobs.length === 0 && story.nodes.size === 0) return <NothingYet session={session} />;
  if (jobs.length === 0) {
    return (
      <Blank title="No jobs yet">
        Transformations only build a recipe. A job starts when an action, such as <code>collect()</code>, asks for a
        result.
      </Blank>
    );
  }
  const run = opened.value?.source === session.ranSource.value ? jobs[opened.value.job] : undefined;
  const stage = run && knownStages(run, at).findLast((known) => stageName(known.stage) === opened.value?.stage);
  if (!run) {
    return (
      <Sheet key="all" bases={["exact", "modelled"]}>
        <AllJobs session={session} jobs={jobs} at={at} />
      </Sheet>
    );
  }
  const crumb = (name: string, to?: JobRun) => (
    <>
      <button type="button" class="link" onClick={() => open(session, to)}>
        {name}
      </button>
      <ChevronRight size={16} />
    </>
  );
  const jobName = `Job ${run.played.job.id}`;
  const name = stage ? stageName(stage.stage) : jobName;
  return (
    <Sheet key={name} bases={stage ? ALL_BASES : ["exact", "modelled"]}>
      <header class="sheet-head">
        {crumb("All jobs")}
        {stage && crumb(jobName, run)}
        <h2>{name}</h2>
        <Status state={stage ? stageState(stage, at) : jobState(run, at)} />
        <BoardButton session={session} step={(stage ?? run).from} what={name.toLowerCase()} />
      </header>
      {stage ? <StagePage session={session} run={stage} at={at} /> : <JobPage session={session} run={run} at={at} />}
    </Sheet>
  );
}

/** An attempt replaces the one before it. */
function stageCounts(run: JobRun, at: number) {
  const latest = new Map(knownStages(run, at).map((stage) => [stage.stage.id, stage]));
  const states = [...latest.values()].map((stage) => stageState(stage, at));
  const skipped = run.stages.some((stage) => stageState(stage, at) === "skipped") ? run.played.job.skipped : undefined;
  const done = states.filter((state) => state === "success").length;
  return { done, wanted: states.filter((state) => state !== "skipped").length, skipped };
}

/** A task that could not fetch its input is wanted again by the next attempt, and counts there. */
function tasksWanted(run: JobRun, at: number): number {
  const stages = knownStages(run, at).filter((stage) => stageState(stage, at) !== "skipped");
  const replaced = ({ stage }: StageRun) =>
    stage.status === "fetchFailed" &&
    stages.some((other) => other.stage.id === stage.id && other.stage.attempt > stage.attempt);
  return sum(stages.map((stage) => (replaced(stage) ? tallyOf(stage.tasks, at).succeeded : stage.stage.wanted)));
}

function AllJobs({ session, jobs, at }: { session: Session; jobs: JobRun[]; at: number }) {
  const { since } = useCluster(session.player);
  // Each SparkContext has a clock of its own.
  const recent = jobs.slice(-TIMELINE_JOBS).filter(({ from }) => from >= since);
  const [first, last] = [recent[0], recent.at(-1)];
  const fields: Field<JobRun>[] = [
    { name: "Job Id", value: ({ from }) => from, cell: ({ played }) => played.job.id },
    {
      name: "Description",
      wide: true,
      cell: (run) => (
        <>
          <button type="button" class="opener" onClick={() => open(session, run)}>
            {actionTitle(run.played.job.action)}
          </button>
          <small>
            <Sentence spans={run.played.job.reason} palette={run.played.palette} />
          </small>
        </>
      ),
    },
    { name: "Status", cell: (run) => <Status state={jobState(run, at)} /> },
    amount("Duration", "modelled", (run) => jobClock(run, at) - run.played.job.start, modelledTime),
    {
      name: "Stages",
      basis: "exact",
      cell: (run) => {
        const { done, wanted, skipped } = stageCounts(run, at);
        return (
          <>
            {figure(done)}/{figure(wanted)}
            {!!skipped?.stages && <small>{figure(skipped.stages)} skipped</small>}
          </>
        );
      },
    },
    {
      name: "Tasks",
      basis: "exact",
      cell: (run) => (
        <Done tally={jobTally(run, at)} wanted={tasksWanted(run, at)} skipped={stageCounts(run, at).skipped?.tasks} />
      ),
    },
    {
      name: "Go to",
      cell: (run) => <BoardButton session={session} step={run.from} what={`job ${run.played.job.id}`} />,
    },
  ];
  return (
    <>
      {first && last && (
        <EventTimeline
          session={session}
          at={at}
          clock={{ start: first.played.job.start, now: jobClock(last, at), end: last.played.job.finish }}
          bands={recent.map((run) => ({
            label: `Job ${run.played.job.id} · ${call(run.played.job.action)}`,
            start: run.played.job.start,
            end: run.played.job.finish,
            open: () => open(session, run),
          }))}
          tasks={recent.flatMap((run) => run.tasks)}
          remark={recent.length < jobs.length ? `the last ${counted(recent.length, "job")}` : undefined}
        />
      )}
      <Part title={`Spark Jobs (${figure(jobs.length)})`}>
        <Table label="Jobs" fields={fields} rows={jobs.toReversed()} />
      </Part>
    </>
  );
}

function JobPage({ session, run, at }: { session: Session; run: JobRun; at: number }) {
  const { job, palette } = run.played;
  const rows = knownStages(run, at)
    .sort((a, b) => Number(isSkipped(a.stage)) - Number(isSkipped(b.stage)))
    .map((stage) => ({ stage, tally: tallyOf(stage.tasks, at) }));
  const undrawn = (stageCounts(run, at).skipped?.stages ?? 0) - job.stages.filter(isSkipped).length;
  const fields: Field<{ stage: StageRun; tally: Tally }>[] = [
    {
      name: "Description",
      wide: true,
      cell: ({ stage }) => (
        <>
          <button type="button" class="opener" onClick={() => open(session, run, stage)}>
            {stageName(stage.stage)}
          </button>
          <small>{stageWork(stage, at)}</small>
        </>
      ),
    },
    { name: "Status", cell: ({ stage }) => <Status state={stageState(stage, at)} /> },
    amount("Duration", "modelled", ({ stage }) => stageClock(stage, at) - stage.launch, modelledTime),
    {
      name: "Tasks",
      basis: "exact",
      cell: ({ stage, tally }) =>
        stageState(stage, at) === "skipped" ? NONE : <Done tally={tally} wanted={stage.stage.wanted} />,
    },
    ...traffic(),
  ];
  return (
    <>
      <p class="sheet-lead">
        <strong>{actionTitle(run.played.job.action)}.</strong> <Sentence spans={job.reason} palette={palette} />
      </p>
      {job.failure && at >= run.to && <p class="alarm">{job.failure.summary}</p>}
      <Part
        title="Stages"
        aside={undrawn > 0 && <small>{figure(undrawn)} earlier skipped stages are not listed</small>}
      >
        <Table label="Stages" fields={fields} rows={rows} />
      </Part>
      <EventTimeline
        session={session}
        at={Math.min(at, run.to)}
        clock={{ start: job.start, now: jobClock(run, at), end: job.finish }}
        bands={begun(run.stages, at)
          .filter(({ tasks }) => tasks.length > 0)
          .map((stage) => ({
            label: stageName(stage.stage),
            start: stage.launch,
            end: stage.finish,
            open: () => open(session, run, stage),
          }))}
        tasks={run.tasks}
      />
    </>
  );
}

const isSkipped = ({ status }: StageRun["stage"]) => status === "skipped";
