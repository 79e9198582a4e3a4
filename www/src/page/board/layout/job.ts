// Lays out a whole job, as roomily as the view allows.

import { clamp, greatest, sum } from "../../arithmetic";
import type { BoardCell, Job } from "../../story/types";
import { arrange } from "./arrange";
import { type Box, COMFORTABLE_SCALE, right, type Size, SMALLEST_SCALE, scaleFor } from "./geometry";
import { type Links, linksInto, type Placed } from "./links";
import { type Panel, panelsOf } from "./model";
import { type PanelShape, placePanel, planPanel, type Spacing } from "./panel";

export interface SceneColumn extends Placed {
  links: Links;
}

/** The gap before a stage that reads a shuffle. */
export interface ShuffleShape extends Box {
  before: PanelShape;
  landings: { column: number; rows: number }[];
}

export interface Scene extends Size {
  scale: number;
  panels: PanelShape[];
  columns: SceneColumn[];
  shuffles: ShuffleShape[];
}

interface Fit {
  slim: boolean;
  terse?: boolean;
  bars?: boolean;
  /** The height of the job's largest cell. */
  bar: number;
}

/** From the roomiest down. */
const DENSITIES: Fit[] = [
  { slim: false, bar: 160 },
  { slim: false, bar: 100 },
  { slim: false, bar: 60 },
  { slim: true, bar: 100 },
  { slim: true, bar: 60 },
  { slim: true, bar: 40 },
];
/** In a loop, seeing every task's partial result matters more than seeing its rows. */
const BARS: Fit[] = [100, 60, 40, 20].map((bar) => ({ slim: true, bar, bars: true }));
/** A board that would be taller than this many windows shows fewer records. */
const MOST_SCREENS = 3;
const AIRY_SCALE = 0.92;
const COLUMN_GAP = { least: 26, most: 56 };
const LONE_STAGE_GAP = { least: 26, most: 96 };
const SHUFFLE_GAP = { least: 128, most: 300 };
const DRIVER_GAP = { least: 20, most: 64 };
/** Kept free beside a failed stage, for the card that says what broke. */
export const FAILURE_ROOM = 380;
/** Keeps a bar of a few dozen records from looking like a million. */
const SMALLEST_FULL_BAR = 100;

function parentsOf(panel: Panel, panels: Panel[], owners: Map<number, number>): number[] {
  const index = panels.indexOf(panel);
  const feeding = panel.columns.flatMap((column) => column.parents.flatMap((id) => owners.get(id) ?? []));
  const original = ({ stage, columns }: Panel) => (columns[0]?.echoes === undefined ? stage?.id : undefined);
  const stages = new Set(
    feeding.flatMap((parent) => (parent === index || !panels[parent] ? [] : (original(panels[parent]) ?? []))),
  );
  // Every attempt at a stage stands in the same place, whether or not its output is used.
  const parents = panels
    .slice(0, index)
    .flatMap((other, at) => (feeding.includes(at) || stages.has(original(other) ?? -1) ? [at] : []));
  // Skipped stages that nothing reads stand before those that it does.
  return index === 1 && panels[0]?.columns.length === 0 ? [0] : parents;
}

/** `inLoop` says that the job is part of a fit or a graph algorithm. */
export function layoutJob(job: Job, view: Size, inLoop = false): Scene {
  const panels = panelsOf(job);
  const columns = panels.flatMap((panel) => panel.columns);
  const owners = new Map(panels.flatMap((panel, index) => panel.columns.map(({ id }) => [id, index])));
  const parents = panels.map((panel) => parentsOf(panel, panels, owners));
  const largest = greatest(
    columns.flatMap(({ cells }) => cells.map(({ rows }) => rows)),
    SMALLEST_FULL_BAR,
  );
  const details = columns.some((column) => column.detail);

  /** `spread` runs from the tightest gaps at 0 to the widest at 1. */
  const attempt = ({ slim, bar, terse = false, bars = false }: Fit, spread: number, minHeight: number) => {
    const gap = ({ least, most }: typeof COLUMN_GAP) => Math.floor(least + (most - least) * spread);
    const spacing: Spacing = {
      slim,
      terse,
      bars,
      details,
      perRow: bar / largest,
      columnGap: gap(job.stages.length > 1 ? COLUMN_GAP : LONE_STAGE_GAP),
    };
    const plans = panels.map((panel) => planPanel(panel, spacing));
    const blocks = plans.map(({ panel, width, height }, index) => {
      const shuffled = panel.columns.some((column) => column.receives !== null);
      return {
        width,
        height,
        tall: !panel.stage && index === plans.length - 1,
        parents: parents[index] ?? [],
        gap: gap(shuffled ? SHUFFLE_GAP : DRIVER_GAP),
      };
    });
    const arranged = arrange(blocks, minHeight);
    const failed = arranged.boxes[panels.findIndex(({ index }) => index === job.failure?.stage)];
    return { spacing, plans, ...arranged, width: Math.max(arranged.width, failed ? right(failed) + FAILURE_ROOM : 0) };
  };

  const heights: number[] = [];
  const fitting = (scale: number) =>
    [...DENSITIES, ...(inLoop ? BARS : [])].find((density, index) => {
      heights[index] ??= attempt(density, 0, 0).height;
      return heights[index] * scale <= view.height;
    });
  const density = fitting(COMFORTABLE_SCALE) ??
    fitting(SMALLEST_SCALE) ?? {
      slim: true,
      bar: inLoop ? 20 : 40,
      bars: inLoop,
      terse: !fitting(1 / MOST_SCREENS),
    };
  const tight = attempt(density, 0, 0);
  // A board that barely fits shrinks a little more, so that records have room to fly.
  const airy = Math.max(view.width / attempt(density, 0.3, 0).width, AIRY_SCALE);
  const snug = scaleFor(tight, view);
  const scale = tight.width * snug <= view.width + 1 ? Math.min(snug, airy) : snug;
  const slack = view.width / scale - tight.width;
  // A board that scrolls anyway may as well give its shuffles some room.
  const spread = slack < -1 ? 0.2 : clamp(slack / (attempt(density, 1, 0).width - tight.width || 1), 0, 1);
  const { spacing, plans, boxes, width, height } = attempt(density, spread, view.height / scale);

  const anchors = new Map<number, Box>();
  const shapes = plans.flatMap((plan, index) => (boxes[index] ? placePanel(plan, boxes[index], anchors) : []));
  const placed = new Map(shapes.flatMap((panel) => panel.columns.map((shape) => [shape.column.id, { shape, panel }])));
  return {
    width,
    height,
    scale,
    panels: shapes,
    columns: [...placed.values()].map((column) => ({ ...column, links: linksInto(column, placed, spacing.perRow) })),
    shuffles: shapes.flatMap((shape, index) =>
      shuffleBefore(
        shape,
        (parents[index] ?? []).flatMap((p) => shapes[p] ?? []),
      ),
    ),
  };
}

/** An event log has no flows across a shuffle. */
const received = ({ flows, rows, cache }: BoardCell): number =>
  flows.length > 0 || cache ? sum(flows.map((flow) => flow.rows)) : rows;

function shuffleBefore(shape: PanelShape, parents: PanelShape[]): ShuffleShape[] {
  const landings = shape.panel.columns
    .filter((column) => column.receives !== null)
    .map(({ id, cells }) => ({ column: id, rows: sum(cells.map(received)) }));
  const x = greatest(parents.map(right));
  return landings.length > 0
    ? [{ x, y: shape.y, width: shape.x - x, height: shape.height, before: shape, landings }]
    : [];
}
