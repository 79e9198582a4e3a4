// The board between jobs: lineage as ghosts, growing a line at a time.

import { useMemo } from "preact/hooks";
import { counted } from "../format";
import { useSize } from "../hooks";
import type { Player } from "../state/player";
import { centre, pathOf, type Size } from "./layout/geometry";
import { layoutRecipe, type RecipeChain, type RecipeNode, recipeTarget } from "./layout/recipe";
import { Centred, ChipBody, Heading, headingWidth, Rect, ShuffleSign } from "./shapes";
import { Viewport } from "./viewport";

export function RecipeBoard({ player }: { player: Player }) {
  const [ref, view] = useSize<HTMLDivElement>();
  const { jobs, tasks } = player.story.steps[player.shown.value] ?? { jobs: 0, tasks: 0 };
  const crashed = player.story.crash && player.atEnd.value;
  return (
    <>
      <div class="hero">
        <strong>{counted(jobs, "job")}</strong>
        <p>
          {jobs === 0
            ? "Spark has a recipe and has computed nothing."
            : "The recipe grows, and nothing new is computed."}
          <span>
            {counted(tasks, "task")} run {jobs === 0 ? "· 0 records read" : "so far"} ·{" "}
            {crashed ? "stopped by an error" : `waiting for ${jobs === 0 ? "an" : "the next"} action`}
          </span>
        </p>
      </div>
      <div class="canvas" ref={ref}>
        {view.width > 0 && <RecipeScene player={player} view={view} />}
      </div>
    </>
  );
}

function RecipeScene({ player, view }: { player: Player; view: Size }) {
  const { story } = player;
  const step = player.shown.value;
  const target = recipeTarget(story, step) ?? 0;
  const recipe = useMemo(() => layoutRecipe(story.nodes, target, view), [story, target, view]);
  const definedAt = (id: number) => story.definedAt.get(id) ?? 0;
  const focus = story.steps[step]?.focus;
  const newest = recipe.nodes.find(({ node }) => focus?.type === "define" && node.id === focus.node);
  const { driver } = recipe;
  return (
    <Viewport label="Lineage that has not run" view={view} drawing={recipe} focus={newest ?? null}>
      {() => (
        <>
          {recipe.chains.map(
            (chain) => definedAt(chain.first.id) <= step && <Chain key={chain.first.id} chain={chain} />,
          )}
          {recipe.nodes.map(
            (shape) =>
              definedAt(shape.node.id) <= step && (
                <Step key={shape.node.id} shape={shape} player={player} newest={shape === newest} />
              ),
          )}
          <g class="stage waiting">
            <Rect class="stage-box" box={driver} radius={16} />
            <text class="stage-title middle" x={centre(driver).x} y={driver.y + 25}>
              Driver
            </text>
            <Centred box={{ ...driver, y: driver.y - 10 }} class="quiet">
              nothing
            </Centred>
            <Centred box={{ ...driver, y: driver.y + 10 }} class="quiet">
              asked for
            </Centred>
          </g>
        </>
      )}
    </Viewport>
  );
}

function Chain({ chain }: { chain: RecipeChain }) {
  return (
    <g class="stage waiting">
      <Rect class="stage-box" box={chain} radius={16} />
      <text class="stage-title" x={chain.x + 18} y={chain.y + 25}>
        {chain.title}
      </text>
      <text class="small" x={chain.x + 18} y={chain.y + 49}>
        {chain.note}
      </text>
      {chain.lanes.map((lane) => (
        <g key={lane.y} class="lane">
          <Rect box={lane} radius={10} />
          <text class="lane-title" x={lane.x + 11} y={centre(lane).y - 9}>
            {lane.title}
          </text>
          <text class="small" x={lane.x + 11} y={centre(lane).y + 9}>
            {lane.note}
          </text>
        </g>
      ))}
    </g>
  );
}

function Step({ shape, player, newest }: { shape: RecipeNode; player: Player; newest: boolean }) {
  const { x } = centre(shape);
  const now = newest && player.step.value === player.shown.value;
  return (
    <g data-node={shape.node.name} opacity={newest ? player.progress.value : undefined}>
      <path class="ghost-wire strong" d={shape.wires.map(pathOf).join("")} />
      <path class="arrow" d={shape.wires.map(({ to }) => `M${to.x - 7} ${to.y - 5}l6 5l-6 5`).join("")} />
      {shape.gap && shape.node.kind === "wide" && <ShuffleSign gap={shape.gap} now={false} note="" />}
      {shape.gap && (
        <text class="middle mono variable" x={centre(shape.gap).x} y={shape.y + 49}>
          {shape.also}
        </text>
      )}
      <g>
        <title>{[shape.node.name, shape.node.detail].filter(Boolean).join(": ")}</title>
        <Heading x={x - headingWidth(shape.label) / 2} y={shape.y + 25} text={shape.label} now={now} />
        <text class="middle mono variable" x={x} y={shape.y + 49}>
          {shape.variable}
        </text>
        <text class="middle small mono" x={x} y={shape.y + (shape.variable ? 67 : 49)}>
          {shape.detail}
        </text>
      </g>
      {shape.ghosts.map((ghost) => (
        <g key={ghost.y} class="chip ghost unknown">
          <ChipBody box={ghost} face={ghost.face} />
        </g>
      ))}
      {shape.notes.map((note) => (
        <Centred key={note.y} box={note} class="small">
          {note.text}
        </Centred>
      ))}
    </g>
  );
}
