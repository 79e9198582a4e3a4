// Chooses and arranges the pictures of a scene, for the Model tab and for an exported page.

import "../styles/model.css";
import { type ReadonlySignal, useComputed } from "@preact/signals";
import type { ComponentChild } from "preact";
import { clamp } from "../arithmetic";
import { type Size, smooth } from "../board/layout/geometry";
import { figure } from "../format";
import { GraphCard, TrafficCard } from "../graph/picture";
import { CoefficientsCard, measured, ObjectiveCard } from "./curves";
import { PointsCard } from "./points";
import { picturesOf, type Scene, titleOf } from "./scene";
import { RatingsCard, SearchCard } from "./tables";
import { narrowest, TreeCard } from "./tree";
import { EvidenceCard, Figures } from "./verdicts";

/** Draws a card, given the height for its picture. */
type Drawing = (height: number) => ComponentChild;

/** A chart is drawn afresh for each of these in a step. */
const FRAMES = 16;
/** A card's height beyond its picture's, with a note and without. */
const [NOTED, PLAIN] = [96, 56];
const STACKED = { lead: 330, other: 210 };
const TALLEST = 380;
/** A tree that needs more of the width than this has a row to itself. A narrower one may shrink a little. */
const TREE_SHARE = 0.69;

interface Props {
  scene: Scene;
  /** How far the step has come. */
  progress: ReadonlySignal<number>;
  /** What to fill, with pictures side by side. Without it, they are stacked. */
  room?: Size;
  /** An exported page has no "now". */
  still?: boolean;
}

/** Rows of pictures, each with its most telling one first. */
function rowsOf(scene: Scene, share: number, width = 0): Drawing[][] {
  const { loop, rounds, fresh, step } = scene;
  if (!loop) return [];
  const data = loop.dataAt <= step ? loop.data : undefined;
  const models = picturesOf(rounds, "model");
  const states = picturesOf(rounds, "graph");
  const graph = states.at(-1);
  const own = { loop, rounds, share };
  const points = data?.type === "points" ? data : undefined;
  const rows: Drawing | undefined = points && ((height) => <PointsCard data={points} {...{ models, share, height }} />);
  const drawn = Boolean(points?.points.length);
  const candidates: (Drawing | false | undefined)[] = [
    drawn && rows,
    data?.type === "ratings" && ((height) => <RatingsCard {...{ data, rounds, share, fresh, height }} />),
    data?.type === "graph" &&
      ((height) => <GraphCard sketch={data} all={picturesOf(loop.rounds, "graph")} {...{ states, share, height }} />),
    graph && states.length > 1 && (() => <TrafficCard state={graph} />),
    data?.type === "grid" && ((height) => <SearchCard grid={data} {...{ loop, step, height }} />),
    loop.technique !== "search" &&
      measured(loop.rounds).length > 1 &&
      ((height) => <ObjectiveCard {...own} height={height} />),
    Boolean(models.at(-1)?.coefficients.length) && ((height) => <CoefficientsCard {...own} height={height} />),
    !drawn && rows,
  ];
  const others = candidates.filter((drawing) => !!drawing);

  const trees = models.flatMap(({ tree }) => tree ?? []);
  if (trees.length === 0) return [others];
  const all = picturesOf(loop.rounds, "model").flatMap(({ tree }) => tree ?? []);
  const boosted = loop.technique === "boosting";
  const tree: Drawing = (height) => (
    <TreeCard {...{ trees, all, boosted, height }} classes={points?.classes ?? []} share={fresh ? share : undefined} />
  );
  // One of many boosted trees says less than their sum.
  if (boosted) return [others, [tree]];
  return narrowest(all) > width * TREE_SHARE ? [[tree], others] : [[tree, ...others]];
}

function Row({ drawings: [lead, ...others], room }: { drawings: Drawing[]; room?: Size }) {
  if (!lead) return null;
  const beside = room !== undefined && others.length > 0;
  const each = beside
    ? clamp(room.height / others.length - PLAIN - 5, 120, Math.min(leadHeight(room), TALLEST))
    : STACKED.other;
  return (
    <div class={`pictures ${beside ? "beside" : ""}`}>
      {lead(leadHeight(room))}
      {others.length > 0 && <div class="pictures">{others.map((draw) => draw(each))}</div>}
    </div>
  );
}

const leadHeight = (room?: Size) => (room ? room.height - NOTED : STACKED.lead);

function stateOf({ loop, rounds, step }: Scene): string {
  if (!loop) return "";
  const round = rounds.at(-1)?.round;
  const once = loop.technique === "equations" || loop.technique === "counting";
  const reached = round ? `${loop.noun} ${figure(round)}` : round === 0 ? "The start" : "Preparing";
  if ((loop.to ?? Number.POSITIVE_INFINITY) > step + 1) return reached;
  const endings: Record<string, string> = { converged: "converged", limit: "at maxIter", null: "failed" };
  return `${round && !once ? `${reached}: ` : ""}${endings[String(loop.ending)] ?? "done"}`;
}

export function Pictures({ scene, progress, room, still }: Props) {
  const frame = useComputed(() => Math.ceil(progress.value * FRAMES) / FRAMES);
  const rows = rowsOf(scene, scene.fresh ? smooth(frame.value) : 1, room?.width);
  const evidence = new Map(scene.verdicts.flatMap((one) => (one.evidence ? [[one.evidence.type, one] as const] : [])));
  return (
    <>
      <header class="model-head">
        <h2>{titleOf(scene)}</h2>
        {scene.loop && <span class={`model-state ${scene.fresh ? "now" : ""}`}>{stateOf(scene)}</span>}
        {scene.loop?.within && <span class="model-state">A trial of {scene.loop.within.algorithm}</span>}
        <Figures verdicts={scene.verdicts} step={still ? undefined : scene.step} />
      </header>
      {evidence.size > 0 && (
        <div class="pictures even">
          {[...evidence].map(([type, verdict]) => (
            <EvidenceCard key={type} verdict={verdict} height={Math.min(leadHeight(room), TALLEST)} />
          ))}
        </div>
      )}
      {rows.map((drawings, index) => (
        <Row key={index} {...{ drawings, room }} />
      ))}
    </>
  );
}
