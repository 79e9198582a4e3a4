import { useEffect, useMemo, useState } from "preact/hooks";
import { sum } from "../arithmetic";
import { counted, figure } from "../format";
import { Sentence } from "../frame/caption";
import { reducedMotion, useSize } from "../hooks";
import type { Player } from "../state/player";
import type { PlayedJob } from "../story/story";
import type { Step } from "../story/types";
import { Blank } from "./blank";
import { culprit, Explanation, FailureCard, failureSpot, locate } from "./cards";
import { Buckets, Cells, type ColumnProps, Wires } from "./column";
import { incidentsAt } from "./incidents";
import { type Box, bottom, right, type Size } from "./layout/geometry";
import { layoutJob, type Scene, type SceneColumn } from "./layout/job";
import type { PanelShape } from "./layout/panel";
import type { Travel } from "./motion";
import { phaseAt, scheduleOf } from "./schedule";
import { isSame, pathOf, requested, type Selection, selectable } from "./selection";
import { ShuffleSign } from "./shapes";
import { StageBox, StageHead, type StageState } from "./stage";
import { Travellers } from "./travellers";
import { type Camera, Viewport } from "./viewport";

interface Props {
  player: Player;
  played: PlayedJob;
}

export function JobBoard(props: Props) {
  const [ref, view] = useSize<HTMLDivElement>();
  const { job, palette } = props.played;
  return (
    <>
      <p class="board-head reason">
        <strong>Job {job.id}</strong> <Sentence spans={job.reason} palette={palette} />
      </p>
      <div class="canvas" ref={ref}>
        {job.stages.length === 0 ? (
          <Blank title="No stages">There is no partition to give a task.</Blank>
        ) : (
          view.width > 0 && <JobScene {...props} view={view} />
        )}
      </div>
    </>
  );
}

/** A column with the nearest of those that feed it. */
function surroundings(scene: Scene, { shape, panel }: SceneColumn): Box {
  const parents = scene.columns.filter((other) => shape.column.parents.includes(other.shape.column.id));
  const x = parents.length > 0 ? Math.max(...parents.map((parent) => parent.shape.x)) : panel.x;
  const last = shape === panel.columns.at(-1);
  return { x, y: panel.y, width: (last ? right(panel) : shape.x + shape.width) - x, height: bottom(panel) - panel.y };
}

/** Where a step that fills no column happens. With nowhere, the window stays as it is. */
function incidentIn({ panels }: Scene, step: Step | undefined): Box | null {
  const focus = step?.focus;
  if (focus?.type === "jobStart") return { x: 0, y: 0, width: 1, height: 1 };
  const [lane] = focus?.type === "fault" ? focus.lost : focus?.type === "setback" ? focus.lanes : [];
  const struck = panels
    .find(({ panel }) => panel.index === lane?.stage)
    ?.rows.find(({ row }) => row.lanes.includes(lane?.lane ?? -1));
  const starting = panels.findLast(
    ({ panel: { stage } }) => stage?.id === step?.point.stage && stage?.attempt === step?.point.attempt,
  );
  return struck ?? starting ?? null;
}

function JobScene({ player, played, view }: Props & { view: Size }) {
  const { job, palette } = played;
  const inLoop = player.story.learning.around(played.firstStep).length > 0;
  const scene = useMemo(() => layoutJob(job, view, inLoop), [job, view, inLoop]);
  const schedule = useMemo(
    () =>
      scheduleOf(
        played,
        scene.panels.map(({ panel }) => panel),
      ),
    [scene, played.steps.length],
  );
  const [chosen, choose] = useState(requested.value);
  useEffect(() => choose(requested.value), [requested.value]);
  const selection = chosen?.played === played ? chosen.selection : null;
  const path = useMemo(() => pathOf(scene, selection?.chip ?? null), [scene, selection]);
  const select = (next: Selection | null) =>
    choose(next && !isSame(next, selection) ? { played, selection: next } : null);

  const step = player.shown.value;
  const moving = player.moving.value;
  const focus = played.steps[step - played.firstStep]?.focus;
  const over = player.step.value > step;
  const failure = focus?.type === "fail" || (focus?.type === "whole" && !moving) ? job.failure : null;
  const lookAt = incidentsAt(played, step);
  const looks = new Map(scene.panels.map((shape) => [shape, lookAt(shape.panel)]));
  const visible = (shape: PanelShape) => !looks.get(shape)?.hidden;
  const owners = useMemo(() => new Map(scene.columns.map(({ shape, panel }) => [shape.column.id, panel])), [scene]);
  const lookOf = (column: number, row: number) => {
    const owner = owners.get(column);
    const look = owner && looks.get(owner);
    return look?.hidden ? { hidden: true, lost: false, trouble: null } : look?.rows[row];
  };
  const phaseOf = (column: number) => phaseAt(schedule.get(column), step, moving);
  const active = scene.columns.filter(
    ({ shape }) => schedule.get(shape.column.id) === step && shape.column.echoes === undefined,
  );
  const current = active.at(-1);
  const flies = focus?.type === "shuffle" || focus?.type === "collect" || focus?.type === "broadcast";
  const travels = (flies || focus?.type === "compute") && !reducedMotion();
  const travelOf = (column: SceneColumn): Travel => {
    const { wires, ribbons, dropped } = column.links;
    const fed = wires.length + ribbons.length + dropped.length > 0;
    return !travels || column !== current || !fed ? "none" : flies ? "apart" : "together";
  };

  const stateOf = (shape: PanelShape): StageState => {
    const { panel } = shape;
    const phases = panel.columns.map(({ id }) => phaseOf(id));
    const status = panel.stage?.status;
    if (failure && panel.index === failure.stage) return "failed";
    if (status === "fetchFailed" && looks.get(shape)?.rows.some(({ trouble }) => trouble)) return "failed";
    if (status === "neverRan") return failure ? "abandoned" : "waiting";
    if (status === "skipped" && phases.length === 0) return focus?.type === "jobStart" ? "waiting" : "skipped";
    if (phases.every((phase) => phase === "future")) return "waiting";
    if (status === "skipped") return "skipped";
    return phases.every((phase) => phase === "done") && status !== "failed" ? "done" : "running";
  };
  const nowIn = (shape: PanelShape) => {
    if (over) return null;
    if (focus?.type === "skip") return focus.stages.includes(shape.panel.index ?? -1) ? "stage" : null;
    if (focus?.type === "resubmit") return focus.stage === shape.panel.index ? "stage" : null;
    if (focus?.type === "broadcast") return focus.column;
    return focus?.type === "compute" ? focus.column : focus?.type === "collect" ? (job.driver?.id ?? null) : null;
  };

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key === "Escape") select(null);
    const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const all = move ? selectable(scene, (column) => phaseOf(column) === "done") : [];
    if (!move || all.length === 0) return;
    event.preventDefault();
    const at = all.findIndex((one) => isSame(one, selection));
    const first = Math.max(
      all.findIndex(({ column }) => column === current?.shape.column.id),
      0,
    );
    select(all.at(at < 0 ? first : (at + move) % all.length) ?? null);
  };

  // The window follows the playhead, except just after a selection.
  const selectedAt = useMemo(() => step, [selection]);
  const broken = failure ? failureSpot(scene, failure) : undefined;
  const blamed = failure ? culprit(scene, failure) : undefined;
  const selected = selection && selectedAt === step ? locate(scene, selection)?.anchor : undefined;
  const inSight =
    selected ??
    (broken && { ...broken, x: broken.x - 300, width: broken.width + 300 }) ??
    (current && surroundings(scene, current)) ??
    incidentIn(scene, played.steps[step - played.firstStep]);

  const propsOf = (column: SceneColumn): ColumnProps => {
    const phase = phaseOf(column.shape.column.id);
    return {
      column,
      phase,
      travel: travelOf(column),
      progress: player.progress,
      palette,
      path,
      blamed,
      lookOf,
      selection,
      select,
    };
  };

  const draw = (camera: Camera) => {
    const panels = scene.panels.filter((shape) => visible(shape) && camera.near(shape.x, shape.width));
    const columns = scene.columns.filter(({ shape }) => camera.near(shape.x, shape.width)).map(propsOf);
    const layer = (Layer: typeof Cells) =>
      columns.map((props) => <Layer key={props.column.shape.column.id} {...props} />);
    return (
      <>
        {panels.map((shape) => (
          <StageBox
            key={`${shape.x} ${shape.y}`}
            camera={camera}
            shape={shape}
            state={stateOf(shape)}
            look={lookAt(shape.panel)}
          />
        ))}
        {layer(Buckets)}
        {layer(Wires)}
        {layer(Cells)}
        {scene.shuffles
          .filter(({ x, width, before }) => visible(before) && camera.near(x, width))
          .map((gap) => {
            const rows = (phase: string) =>
              sum(gap.landings.map(({ column, rows }) => (phaseOf(column) === phase ? rows : 0)));
            const now =
              !over && focus?.type === "shuffle" && gap.landings.some(({ column }) => schedule.get(column) === step);
            const done = gap.landings.some(({ column }) => phaseOf(column) === "done");
            const count = (n: number) => (n < 1000 ? counted(n, "record") : figure(n));
            const note =
              now && moving ? `${count(rows("moving"))} in flight` : done ? `${count(rows("done"))} moved` : "";
            return <ShuffleSign key={`${gap.x} ${gap.y}`} gap={gap} now={now} note={note} />;
          })}
        {panels.map((shape) => (
          <StageHead
            key={`${shape.x} ${shape.y}`}
            shape={shape}
            state={stateOf(shape)}
            now={nowIn(shape)}
            camera={camera}
          />
        ))}
      </>
    );
  };

  const overlay = ({ scale }: Camera) => (
    <>
      {current && moving && travelOf(current) !== "none" && <Travellers {...propsOf(current)} board={scene} />}
      {selection && <Explanation scene={scene} scale={scale} selection={selection} path={path} select={select} />}
      {!selection && failure && broken && <FailureCard job={job} failure={failure} spot={broken} scale={scale} />}
    </>
  );

  return (
    <Viewport
      label={`Job ${job.id}. The up and down arrows select records.`}
      view={view}
      drawing={scene}
      focus={inSight}
      overlay={overlay}
      onKeyDown={onKeyDown}
      onBackground={() => select(null)}
    >
      {draw}
    </Viewport>
  );
}
