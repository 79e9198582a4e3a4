// Lays out lineage that has not run: chains of narrow steps share a box, and anything else starts a new one.

import { clamp, greatest, sum } from "../../arithmetic";
import { counted, figure } from "../../format";
import type { Story } from "../../story/story";
import type { Node } from "../../story/types";
import { arrange } from "./arrange";
import { CHIP, chipWidth, type Face, faceOf } from "./chip";
import { type Box, bottom, type Curve, connect, right, type Size, scaleFor } from "./geometry";
import { LANE_GAP, LANE_INSET } from "./panel";
import { shorten, textWidth } from "./text";

export interface RecipeNode extends Box {
  node: Node;
  label: string;
  variable: string;
  detail: string;
  /** One box in each lane; a source's first records stand in for its "?". */
  ghosts: (Box & { face: Face })[];
  notes: (Box & { text: string })[];
  wires: Curve[];
  /** The room between its box and its parents', and the names of any parents that are further away. */
  gap: Box | null;
  also: string;
}

export interface RecipeChain extends Box {
  first: Node;
  title: string;
  note: string;
  lanes: (Box & { title: string; note: string })[];
}

export interface Recipe extends Size {
  scale: number;
  chains: RecipeChain[];
  nodes: RecipeNode[];
  driver: Box;
}

/** Definitions are laid out this many at a time, so that boxes stand still while the lineage grows. */
const LOOKAHEAD = 12;
const MOST_NODES = 24;
const MOST_LANES = 4;
const HEAD = 84;
const LABELS = 112;
const DRIVER_WIDTH = 116;

/** The node to lay out for a Define step: the last one that the next few lines build on this step's. */
export function recipeTarget(story: Story, step: number): number | undefined {
  const line = new Set<number>();
  let target: number | undefined;
  for (let index = step; index === step || index % LOOKAHEAD !== 0; index++) {
    const focus = story.steps[index]?.focus;
    if (focus?.type !== "define") break;
    if (index === step || story.nodes.get(focus.node)?.parents.some((parent) => line.has(parent))) {
      line.add(focus.node);
      target = focus.node;
    }
  }
  return target;
}

/** A node and its nearest ancestors, parents first. */
function ancestry(nodes: ReadonlyMap<number, Node>, target: number): Node[] {
  const found = new Map<number, Node>();
  const waiting = [target];
  while (waiting.length > 0 && found.size < MOST_NODES) {
    const node = nodes.get(waiting.sort((a, b) => a - b).pop() ?? target);
    if (!node || found.has(node.id)) continue;
    found.set(node.id, node);
    waiting.push(...node.parents);
  }
  return [...found.values()].sort((a, b) => a.id - b.id);
}

function chainsOf(nodes: Node[]): [Node, ...Node[]][] {
  const chains: [Node, ...Node[]][] = [];
  for (const node of nodes) {
    const [parent, ...others] = node.parents;
    const only = nodes.filter(({ parents }) => parents.includes(parent ?? -1)).length === 1;
    const chain = chains.find((chain) => chain.at(-1)?.id === parent);
    const alike = node.partitions === null || node.partitions === chain?.[0].partitions;
    if (chain && only && alike && others.length === 0 && node.kind === "narrow") chain.push(node);
    else chains.push([node]);
  }
  return chains;
}

function laneTitles(partitions: number | null, most: number): { title: string; note: string }[] {
  if (partitions === null)
    return [
      { title: "Partitions", note: "not known yet" },
      { title: "…", note: "" },
    ];
  if (partitions === 0) return [{ title: "No partitions", note: "" }];
  return Array.from({ length: Math.min(partitions, most) }, (_, lane) =>
    lane === most - 1 && partitions > most
      ? { title: `+${figure(partitions - lane)} more`, note: "partitions" }
      : { title: `Partition ${lane}`, note: "no executor" },
  );
}

const slotWidth = (node: Node, slim: boolean): number =>
  Math.max(
    chipWidth(
      node.preview.flatMap(({ samples }) => samples),
      slim,
    ),
    Math.min(textWidth(node.name, 15) + 8, 190),
  );

/** Fills a lane of a source with as many of its records as fit. */
function preview(node: Node, lane: number, area: Box, folded: boolean): Pick<RecipeNode, "ghosts" | "notes"> {
  const part = folded ? undefined : node.preview[lane];
  const middle = (height: number) => ({ ...area, y: area.y + (area.height - height) / 2, height });
  if (!part) {
    const box = middle(Math.min(CHIP.height, area.height));
    return { ghosts: [{ ...box, face: faceOf({ key: null, value: "?" }, box) }], notes: [] };
  }
  if (part.rows === 0) return { ghosts: [], notes: [{ ...middle(18), text: "empty" }] };
  const roomy = node.preview.every(({ rows }) => rows * (CHIP.height + 4) - 4 <= area.height);
  const height = roomy ? CHIP.height : CHIP.slim;
  const all = part.rows <= part.samples.length && part.rows * (height + 4) - 4 <= area.height;
  const samples = all
    ? part.samples
    : part.samples.slice(0, Math.max(Math.floor((area.height - 16) / (height + 4)), 0));
  const { y } = middle(samples.length * (height + 4) + (all ? -4 : 16));
  const box = (index: number) => ({ ...area, y: y + index * (height + 4), height });
  const rest = samples.length > 0 ? `+${figure(part.rows - samples.length)} more` : counted(part.rows, "record");
  return {
    ghosts: samples.map((sample, index) => ({
      ...box(index),
      face: faceOf(
        sample,
        box(index),
        node.preview.flatMap((other) => other.samples),
      ),
    })),
    notes: all ? [] : [{ ...box(samples.length), height: 16, text: rest }],
  };
}

export function layoutRecipe(all: ReadonlyMap<number, Node>, target: number, view: Size): Recipe {
  const groups = chainsOf(ancestry(all, target));
  const groupOf = (id: number) => groups.findIndex((group) => group.some((node) => node.id === id));
  const parentsOf = (node: Node) => [...new Set(node.parents.map(groupOf))].filter((index) => index >= 0);
  const branches = groups.filter(([first]) => parentsOf(first).length === 0).length;
  const most = branches > 1 ? 3 : MOST_LANES;
  const laneHeight = branches > 1 ? 46 : 68;
  const width = (node: Node) =>
    slotWidth(
      node,
      node.preview.some(({ rows }) => rows > 1),
    );

  const attempt = (gap: number, minHeight: number) => {
    const blocks = groups.map((group) => ({
      width: LABELS + sum(group.map((node) => width(node) + gap)) - gap + 28,
      height: HEAD + laneTitles(group[0].partitions, most).length * (laneHeight + LANE_GAP) + 1,
      parents: parentsOf(group[0]),
      gap: group[0].kind === "wide" || group[0].parents.length > 1 ? 80 + gap : gap,
    }));
    return arrange(
      [...blocks, { width: DRIVER_WIDTH, height: 0, tall: true, parents: [blocks.length - 1], gap: 20 }],
      minHeight,
    );
  };
  const tight = attempt(36, 0);
  const scale = scaleFor(tight, view);
  const spread = (view.width / scale - tight.width) / (attempt(37, 0).width - tight.width || 1);
  const gap = Math.floor(36 + clamp(spread, 0, 64));
  const { boxes, ...size } = attempt(gap, Math.min(view.height / scale, tight.height * 2.4));

  const chains: RecipeChain[] = [];
  const nodes: RecipeNode[] = [];
  for (const [index, group] of groups.entries()) {
    const box = boxes[index];
    if (!box) continue;
    const [first] = group;
    const titles = laneTitles(first.partitions, most);
    const pitch = (box.height - HEAD - 1) / titles.length;
    const lanes = titles.map((title, lane) => ({
      ...title,
      x: box.x + LANE_INSET,
      y: box.y + HEAD + lane * pitch,
      width: box.width - 2 * LANE_INSET,
      height: pitch - LANE_GAP,
    }));
    const cut = first.parents.length > 0 && parentsOf(first).length === 0;
    const note = first.partitions === null ? "no stages yet" : counted(first.partitions, "partition");
    const chain = { ...box, first, lanes, title: cut ? "… Lineage" : "Lineage", note };
    chains.push(chain);

    let x = box.x + LABELS + 10;
    for (const node of group) {
      const slot = { x, y: box.y, width: width(node), height: box.height };
      const cells = lanes.map((lane, at) =>
        preview(
          node,
          at,
          { ...slot, y: lane.y + 6, height: lane.height - 12 },
          at === most - 1 && (first.partitions ?? 0) > most,
        ),
      );
      const parents = node === first ? parentsOf(node).flatMap((parent) => chains[parent] ?? []) : [];
      const start = greatest(parents.map(right));
      // A parent further back is named, since its wires would run across everything between.
      const feeders = parents.filter((parent) => right(parent) === start);
      const far = node === first ? node.parents.filter((id) => !feeders.includes(chains[groupOf(id)] ?? chain)) : [];
      const also = far.map((id) => all.get(id)?.variable ?? all.get(id)?.name).join(", ");
      const room = slot.width + Math.min(gap - 8, node === group.at(-1) || node === first ? 28 : gap);
      nodes.push({
        ...slot,
        node,
        label: shorten(node.name, room, 15),
        variable: shorten(node.variable ?? "", room, 12, true),
        detail: shorten(node.detail ?? "", room, 12, true),
        ghosts: cells.flatMap((cell) => cell.ghosts),
        notes: cells.flatMap((cell) => cell.notes),
        wires:
          node === first
            ? crossings(node, feeders, lanes)
            : lanes.map((lane) => connect({ ...lane, x: x - gap, width: 0 }, { ...lane, x })),
        gap: feeders.length > 0 ? { ...box, x: start, width: box.x - start } : null,
        also: also && shorten(`+ ${also}`, box.x - start - 8, 12, true),
      });
      x += slot.width + gap;
    }
  }
  return { ...size, scale, chains, nodes, driver: boxes.at(-1) ?? { x: 0, y: 0, ...size } };
}

/** A wide step may read any lane of its parents. Of a narrow one, the story says only that it reads them. */
function crossings(node: Node, parents: RecipeChain[], lanes: Box[]): Curve[] {
  const [top, last] = [lanes[0], lanes.at(-1)];
  if (!top || !last) return [];
  if (node.kind === "wide")
    return parents.flatMap((parent) => parent.lanes.flatMap((from) => lanes.map((to) => connect(from, to))));
  const whole = { ...top, x: top.x - LANE_INSET, height: bottom(last) - top.y };
  return parents.map((parent) => connect({ ...parent, y: parent.y + HEAD, height: parent.height - HEAD - 7 }, whole));
}
