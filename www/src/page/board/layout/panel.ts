// The inside of a stage: every column has a slot across, and every branch a band down each lane that runs it.

import { greatest, sum } from "../../arithmetic";
import { lineLabel } from "../../format";
import type { Chip } from "../../story/types";
import { type CellPlan, type CellShape, cellWidth, type Density, longestIn, shapeCell } from "./cell";
import { CHIP } from "./chip";
import type { Box, Size } from "./geometry";
import type { Column, Panel, Row } from "./model";
import { shorten, textWidth } from "./text";

export interface ColumnShape {
  column: Column;
  x: number;
  width: number;
  /** Its heading, cut to fit. */
  label: string;
  where: string;
  detail: string;
  cells: CellShape[];
}

export interface PanelShape extends Box {
  panel: Panel;
  headHeight: number;
  slim: boolean;
  rows: (Box & { row: Row })[];
  columns: ColumnShape[];
}

export interface Spacing extends Density {
  columnGap: number;
  /** Headings have a line for the operator's argument. */
  details: boolean;
}

const PADDING = 18;
export const LANE_INSET = 7;
export const LANE_GAP = 6;
const BAND_GAP = 6;
const FOLDED_HEIGHT = 22;
/** Room for the words that say why a lane has no records. */
const BARE_LANE = 26;
const WIDEST_LABEL = 170;

interface Slot {
  column: Column;
  width: number;
}

interface RowPlan {
  row: Row;
  height: number;
  bands: { height: number; cells: CellPlan[] }[];
}

export interface PanelPlan extends Size {
  panel: Panel;
  spacing: Spacing;
  headHeight: number;
  slots: Slot[];
  rows: RowPlan[];
}

const laneHead = (panel: Panel, { slim }: Spacing): number => (panel.stage ? (slim ? 25 : 30) : 0);

/**
 * Gives each cell of a lane a band. A column continues in its first parent's band, unless a sibling took it. A source
 * may follow a broadcast from which no wire leaves.
 */
function bandsOf(cells: CellPlan[]): CellPlan[][] {
  const bands: CellPlan[][] = [];
  const isRead = (id: number) => cells.some(({ column }) => column.parents.includes(id));
  for (const plan of cells) {
    const { parents } = plan.column;
    const follows = (last?: Column) =>
      last && (parents.includes(last.id) || (parents.length === 0 && last.role === "broadcast" && !isRead(last.id)));
    const band = bands.find((band) => follows(band.at(-1)?.column));
    if (band) band.push(plan);
    else bands.push([plan]);
  }
  return bands;
}

export function planPanel(panel: Panel, spacing: Spacing): PanelPlan {
  const reducers = panel.stage?.reducers ?? 1;
  const slots = panel.columns.map((column) => {
    const label = Math.min(Math.ceil(textWidth(column.label, 15)) - 8, WIDEST_LABEL);
    return {
      column,
      peers: longestIn(column),
      width: Math.max(cellWidth(column, panel.rows, reducers, spacing), label),
    };
  });
  const rows = panel.rows.map((row, index): RowPlan => {
    const cells = slots.flatMap(({ column, peers }) =>
      column.cells
        .filter((cell) => cell.lane === index)
        .map((cell) => ({ column, cell, row, reducers, peers, density: spacing })),
    );
    const measure = (plan: CellPlan) => shapeCell(plan, { x: 0, y: 0, width: CHIP.width, height: 0 }).height;
    const bands = bandsOf(cells).map((band) => ({ cells: band, height: greatest(band.map(measure)) }));
    const height = laneHead(panel, spacing) + (sum(bands.map((band) => band.height + BAND_GAP)) || BARE_LANE);
    return { row, bands, height: row.kind === "empty" ? FOLDED_HEIGHT : height };
  });
  const headHeight = slots.length === 0 ? 44 : (spacing.slim ? 80 : 88) + (spacing.details ? 17 : 0);
  const inner = sum(slots.map((slot) => slot.width + spacing.columnGap)) - spacing.columnGap;
  const wordy = panel.rows.some(({ remark, task }) => remark || (task && task.status !== "success"));
  const narrowest = panel.stage
    ? Math.ceil(textWidth(panel.title, 18)) + (wordy ? 200 : panel.stage.partitions > 10 ? 152 : 124)
    : 0;
  const height = headHeight + sum(rows.map((row) => row.height + LANE_GAP)) + 1;
  return { panel, spacing, headHeight, slots, rows, width: Math.max(inner + 2 * PADDING, narrowest), height };
}

/** `anchors` holds the records placed so far, so that each new one can stay level with its parent. */
export function placePanel(plan: PanelPlan, box: Box, anchors: Map<number, Box>): PanelShape {
  const { panel, spacing, slots } = plan;
  const slack = box.width - 2 * PADDING - sum(slots.map((slot) => slot.width));
  const gap = slots.length > 1 ? slack / (slots.length - 1) : 0;
  let x = box.x + PADDING + (slots.length === 1 ? slack / 2 : 0);
  const columns = slots.map(({ column, width }, index): ColumnShape => {
    const room = width + (index < slots.length - 1 ? gap - 10 : 10);
    const label = shorten(column.label, room, 15);
    const detail = spacing.details ? shorten(column.detail ?? "", room, 12, true) : "";
    const shape = { column, x, width, label, where: lineLabel(column.lines), detail, cells: [] };
    x += width + gap;
    return shape;
  });

  const stretching = plan.rows.filter(({ row }) => row.kind !== "empty").length;
  const extra = (box.height - plan.height) / Math.max(stretching, 1);
  let y = box.y + plan.headHeight;
  const areas = new Map<CellPlan["cell"], { plan: CellPlan; y: number; height: number }>();
  const rows = plan.rows.map(({ row, bands, height }) => {
    const share = row.kind === "empty" ? 0 : extra;
    const shape = { row, x: box.x + LANE_INSET, y, width: box.width - 2 * LANE_INSET, height: height + share };
    let top = y + laneHead(panel, spacing);
    const apart = Math.min(share / bands.length, 24);
    for (const band of bands) {
      const room = band.height + (band === bands.at(-1) ? share - (bands.length - 1) * apart : apart);
      for (const cell of band.cells) areas.set(cell.cell, { plan: cell, y: top, height: room });
      top += room + BAND_GAP;
    }
    y += shape.height + LANE_GAP;
    return shape;
  });

  for (const shape of columns) {
    for (const area of shape.column.cells.flatMap((cell) => areas.get(cell) ?? [])) {
      const level = (chip: Chip) => {
        const parent = shape.column.receives === null ? anchors.get(chip.parents[0] ?? Number.NaN) : undefined;
        return parent && parent.y < area.y + area.height ? parent.y : 0;
      };
      const cell = shapeCell(area.plan, { x: shape.x, width: shape.width, y: area.y, height: area.height }, level);
      for (const [id, anchor] of cell.anchors) anchors.set(id, anchor);
      shape.cells.push(cell);
    }
  }
  return { ...box, panel, headHeight: plan.headHeight, slim: spacing.slim, rows, columns };
}
