// What joins a column to its parents: a wire for each record where both ends are known, and ribbons otherwise.

import { greatest, sum } from "../../arithmetic";
import type { CellShape, ChipShape } from "./cell";
import { type Box, bottom, type Curve, centre, connect, curve, right } from "./geometry";
import type { MergedFlow } from "./model";
import type { ColumnShape, PanelShape } from "./panel";

export interface Wire {
  /** The row that it ends in. */
  row: number;
  curve: Curve;
  key: string | null;
  /** The parent and child of each record that it carries; several where an end is a "+N more". */
  pairs: [number, number][];
  /** The chip that travels along it. */
  traveller: ChipShape | null;
  /** Where that chip starts and stops. */
  ends: [Box, Box];
}

export interface Ribbon {
  row: number;
  /** Its upper edge. */
  curve: Curve;
  thickness: [number, number];
  rows: number;
  wide: boolean;
  /** Null for records whose keys were not counted. */
  key: string | null;
}

export interface Links {
  /** An event log does not say how many records came this way, so the ghosts stay. */
  uncounted: boolean;
  wires: Wire[];
  ribbons: Ribbon[];
  /** Records that gave rise to none: filtered out, say, or without a match. */
  dropped: ChipShape[];
  /** What is known before the column is computed: which lanes may feed which. */
  ghosts: { curve: Curve; from: number; to: number; column: number }[];
}

export interface Placed {
  shape: ColumnShape;
  panel: PanelShape;
}

const WAIST = 14;
const MOST_GHOSTS = 100;
const DROPPING = ["filter", "flatMap", "join"];

/** A wire bends in the open: between two stages, or beside the column whose band it is not leaving. */
function bendBetween(from: Placed, to: Placed, downwards: boolean): [number, number] {
  const [start, end] = [from.shape.x + from.shape.width, to.shape.x];
  if (from.panel !== to.panel) return [start, to.panel.columns[0]?.x ?? end];
  const between = to.panel.columns.filter(({ x }) => start < x && x < end);
  const [first, last] = [between[0], between.at(-1)];
  if (!first || !last) return [start, end];
  return downwards ? [start, first.x] : [last.x + last.width, end];
}

/** The stretch of a cell's edge that ribbons share. */
function extent(cell: CellShape): Box {
  const boxes = [...cell.chips, ...cell.tags.filter((tag) => tag.kind === "more")];
  if (cell.bar || boxes.length === 0) return cell.bar ?? { ...cell.ghost, y: centre(cell.ghost).y, height: 1 };
  const y = Math.min(...boxes.map((box) => box.y));
  return { x: cell.x, width: cell.width, y, height: Math.max(...boxes.map(bottom)) - y };
}

/** One ribbon, in a strand for each key that was counted. */
function ribbons(
  flow: MergedFlow,
  source: CellShape,
  target: CellShape,
  bend: [number, number],
  perRow: number,
): Ribbon[] {
  const wide = flow.bucket !== null;
  const end = (cell: CellShape, before: number, total: number) => {
    const edge = extent(cell);
    const share = edge.height * Math.min(flow.rows / total, 1);
    // Across a shuffle, width means rows moved, whatever stands at the ends.
    const thickness = Math.max(wide ? Math.min(share, flow.rows * perRow) : share, 1);
    return { y: edge.y + (edge.height * before) / total + (share - thickness) / 2, thickness };
  };
  const rowsOf = (counts: { rows: number }[]) => sum(counts.map(({ rows }) => rows));
  const { flows } = target.cell;
  const from = end(
    source,
    rowsOf(source.cell.buckets.filter(({ bucket }) => bucket < (flow.bucket ?? 0))),
    source.cell.rows || 1,
  );
  const to = end(target, rowsOf(flows.slice(0, flows.indexOf(flow))), rowsOf(flows) || 1);
  const counted = source.cell.keys.filter(({ bucket }) => flow.buckets?.includes(bucket));
  const strands = [...counted, { key: null, rows: flow.rows - rowsOf(counted) }].filter(({ rows }) => rows > 0);
  return strands.map(({ key, rows }, index) => {
    const [above, share] = [rowsOf(strands.slice(0, index)) / flow.rows, rows / flow.rows];
    const start = { x: right(source), y: from.y + from.thickness * above };
    const path = curve(start, { x: target.x, y: to.y + to.thickness * above }, bend);
    const thickness: Ribbon["thickness"] = [Math.max(from.thickness * share, 1), Math.max(to.thickness * share, 1)];
    return { row: target.cell.lane, curve: path, thickness, rows, wide, key };
  });
}

function wiresBetween(source: CellShape, target: CellShape, bend: [number, number]): Wire[] {
  const wires: Wire[] = [];
  for (const chip of target.cell.chips) {
    for (const parent of chip.parents) {
      const [from, to] = [source.anchors.get(parent), target.anchors.get(chip.id)];
      if (!from || !to) continue;
      const twin = wires.find(({ ends }) => ends[0] === from && ends[1] === to);
      if (twin) {
        twin.pairs.push([parent, chip.id]);
        if (twin.key !== chip.key) twin.key = null;
        continue;
      }
      const origin = source.chips.find((shape) => shape === from);
      const traveller = origin ?? target.chips.find((shape) => shape === to) ?? null;
      const key = chip.key ?? origin?.chip.key ?? null;
      wires.push({
        row: target.cell.lane,
        curve: connect(from, to, bend),
        key,
        pairs: [[parent, chip.id]],
        traveller,
        ends: [from, to],
      });
    }
  }
  return wires;
}

function ghostsBetween(from: Placed, to: Placed): Links["ghosts"] {
  const near = from.panel === to.panel;
  const pairs = from.shape.cells.flatMap((source) =>
    to.shape.cells
      .filter((target) => !near || source.cell.lane === target.cell.lane)
      .map((target) => ({
        curve: connect(source.ghost, target.ghost, bendBetween(from, to, target.y > source.y)),
        column: from.shape.column.id,
        from: source.cell.lane,
        to: target.cell.lane,
      })),
  );
  return pairs.slice(0, MOST_GHOSTS);
}

/**
 * An event log has what each task wrote and read, but not who sent what to whom. So the ribbons all pass through one
 * waist, and none joins two tasks.
 */
function throughWaist(parents: Placed[], to: Placed): Ribbon[] {
  const filled = ({ shape }: Placed) => shape.cells.filter(({ cell }) => cell.rows > 0);
  const [writers, readers] = [parents.flatMap(filled), filled(to)];
  const [start, end] = [greatest(writers.map(right)), to.shape.x];
  const [x, middle] = [(start + end) / 2, sum(readers.map((cell) => centre(extent(cell)).y)) / readers.length];
  const side = (cells: CellShape[], writes: boolean) => {
    const total = sum(cells.map(({ cell }) => cell.rows));
    let y = middle - WAIST / 2;
    return cells.map((shape): Ribbon => {
      const [{ rows, lane }, edge, thin] = [shape.cell, extent(shape), (WAIST * shape.cell.rows) / total];
      const waist = { x, y };
      y += thin;
      const common = { rows, wide: true, key: null };
      return writes
        ? {
            ...common,
            row: -1,
            curve: curve({ x: right(shape), y: edge.y }, waist, [start, x]),
            thickness: [edge.height, thin],
          }
        : { ...common, row: lane, curve: curve(waist, edge), thickness: [thin, edge.height] };
    });
  };
  return [...side(writers, true), ...side(readers, false)];
}

export function linksInto(to: Placed, columns: Map<number, Placed>, perRow: number): Links {
  const parents = to.shape.column.parents.flatMap((id) => columns.get(id) ?? []);
  const links: Links = {
    uncounted: parents.some(({ shape }) => shape.column.role === "uncounted"),
    wires: [],
    ribbons: [],
    dropped: [],
    ghosts: parents.flatMap((from) => ghostsBetween(from, to)),
  };
  const { receives, cells } = to.shape.column;
  if (
    receives !== null &&
    parents.length > 0 &&
    cells.some(({ rows, flows, cache }) => rows && !flows.length && !cache)
  )
    return { ...links, ribbons: throughWaist(parents, to) };
  for (const target of to.shape.cells) {
    const { chips, flows, rows } = target.cell;
    const traced = !target.bar && chips.every((chip) => chip.parents.length > 0);
    for (const flow of flows) {
      const from = columns.get(flow.column);
      const source = from?.shape.cells.find(({ cell }) => cell.lane === flow.lane);
      if (!from || !source) continue;
      const bend = bendBetween(from, to, target.y > source.y);
      if (!traced || source.bar) {
        links.ribbons.push(...ribbons(flow, source, target, bend, perRow));
        continue;
      }
      links.wires.push(...wiresBetween(source, target, bend));
      // A task that broke may not have got as far as a record that it has no result for.
      const broke = to.panel.panel.rows[target.cell.lane]?.task?.status === "failed";
      if (DROPPING.includes(to.shape.column.role) && chips.length === rows && !broke) {
        // A filter that was stopped early never saw the later records.
        const seen = source.chips.slice(0, flow.rows);
        links.dropped.push(...seen.filter(({ chip }) => !chips.some(({ parents }) => parents.includes(chip.id))));
      }
    }
  }
  return links;
}
