// A decision tree, from its root on the left to its leaves.

import type { Tree } from "../../generated/Tree";
import type { TreeNode } from "../../generated/TreeNode";
import { clamp, greatest, sum } from "../arithmetic";
import { curve, pathOf, type Size } from "../board/layout/geometry";
import { shorten, textWidth } from "../board/layout/text";
import { counted } from "../format";
import { useSize } from "../hooks";
import { nthKey } from "../story/palette";
import { Card, Roll } from "./card";
import { classLabel, rounded } from "./scene";

const GAP = 26;
const PADDING = 10;
/** A node is as wide as its text needs, but is cut, down to the second of these, so that the tree fits its card. */
const WIDTH = { least: 64, cut: 112, most: 240 };
/** With more leaves than this, a node has one line of text. */
const FEW_LEAVES = 8;
const [TALL, FLAT] = [44, 19];

const depthOf = (id: number): number => Math.floor(Math.log2(id));

/** Each node's place down the picture, counted in leaves. */
function rowsOf(ids: Set<number>): { rows: Map<number, number>; leaves: number } {
  const rows = new Map<number, number>();
  let leaves = 0;
  const place = (id: number): number => {
    const row = ids.has(2 * id) ? (place(2 * id) + place(2 * id + 1)) / 2 : leaves++;
    rows.set(id, row);
    return row;
  };
  place(1);
  return { rows, leaves };
}

/** The width of the nodes at each depth. */
function widthsOf(nodes: TreeNode[], textOf: (node: TreeNode) => string, room: number): number[] {
  const levels = [...Map.groupBy(nodes, ({ id }) => depthOf(id))].sort(([a], [b]) => a - b);
  const wanted = levels.map(([, level]) => greatest(level.map((node) => textWidth(textOf(node), 12) + PADDING)));
  const within = (most: number) => wanted.map((width) => clamp(Math.ceil(width), WIDTH.least, most));
  let most = WIDTH.most;
  while (most > WIDTH.cut && sum(within(most)) + GAP * (levels.length - 1) > room) most -= 4;
  return within(most);
}

/** The least width in which each of these trees can be drawn. */
export function narrowest(trees: Tree[]): number {
  const widths = widthsOf(
    trees.flatMap(({ nodes }) => nodes),
    ({ test }) => test ?? "class 0",
    0,
  );
  return sum(widths) + GAP * (widths.length - 1);
}

/** Cuts the feature's name before its threshold. */
function fitted(text: string, width: number): string {
  const [, name = text, rest = ""] = /^(.*)( ≤ \S+)$/.exec(text) ?? [];
  return shorten(name, width - PADDING - textWidth(rest, 12), 12) + rest;
}

function NodeBox({ node, text, width, height }: { node: TreeNode; text: string } & Size) {
  const { classes, rows } = node;
  const [size, total] = [counted(Math.round(rows), "row"), sum(classes) || 1];
  const tall = height === TALL;
  return (
    <>
      <title>{`${text}: ${size}${classes.length > 0 ? `, by class ${classes.map(rounded).join(" / ")}` : ""}`}</title>
      <rect class="node-box" width={width} height={height} rx={5} />
      <text x={width / 2} y={tall ? 13 : 8.5}>
        {fitted(text, width)}
      </text>
      {tall && (
        <text class="node-rows" x={width / 2} y={28}>
          {size}
        </text>
      )}
      {classes.map((count, index) => (
        <rect
          key={index}
          class={`node-share ${nthKey(index)}`}
          x={6 + ((width - 12) * sum(classes.slice(0, index))) / total}
          y={height - (tall ? 7 : 2.5)}
          width={((width - 12) * count) / total}
          height={tall ? 4 : 2.5}
        />
      ))}
    </>
  );
}

interface Props {
  /** After each round so far, and after every round. */
  trees: Tree[];
  all: Tree[];
  boosted: boolean;
  /** The names of the classes. */
  classes: string[];
  /** How far the newest nodes have appeared; undefined once they are no longer new. */
  share: number | undefined;
  height: number;
}

function noteOn({ size, nodes, index, trees }: Tree, boosted: boolean): string {
  return [
    "A row that passes a test takes the upper branch.",
    boosted && index > 0 && "Its leaves are corrections to the trees before it.",
    !boosted && trees > 1 && `The forest predicts by all ${trees} trees together.`,
    size > nodes.length && `${counted(size - nodes.length, "deeper node")} cannot be shown.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function TreeCard({ trees, all, boosted, classes, share, height }: Props) {
  const [holder, room] = useSize<HTMLDivElement>();
  const [before, tree] = [trees.at(-2), trees.at(-1)];
  if (!tree) return null;
  // Nodes stand where the grown tree will have them, so that none moves.
  const grown = all.flatMap(({ index, nodes }) => (index === tree.index ? nodes : []));
  const { rows, leaves } = rowsOf(new Set(grown.map(({ id }) => id)));
  const box = leaves > FEW_LEAVES ? FLAT : TALL;
  const pitch = clamp(height / leaves, box + 2, 2 * box);
  const textOf = (node: TreeNode) => {
    const answer = node.classes.length > 0 ? classLabel(classes, node.prediction) : rounded(node.prediction);
    return node.test ?? (box === TALL ? answer : `${answer} (${Math.round(node.rows)})`);
  };
  const widths = widthsOf(grown, textOf, room.width - 4);
  const left = (depth: number) => 2 + sum(widths.slice(0, depth)) + depth * GAP;
  const width = left(widths.length) - GAP + 2;
  const at = (id: number) => ({ x: left(depthOf(id)), y: ((rows.get(id) ?? 0) + 0.5) * pitch });
  const old = new Set(before?.index === tree.index ? before.nodes.map(({ id }) => id) : []);
  const title = tree.trees > 1 ? `Tree ${tree.index + 1} of ${tree.trees}` : "The tree";
  return (
    <Card title={title} aside={`${counted(tree.size, "node")}, depth ${tree.depth}`} note={noteOn(tree, boosted)}>
      <div ref={holder} />
      <Roll label="The nodes">
        <svg class="tree" width={width} height={leaves * pitch} viewBox={`0 0 ${width} ${leaves * pitch}`}>
          <title>{title}</title>
          {tree.nodes.map((node) => {
            const own = at(node.id);
            const fresh = share !== undefined && !old.has(node.id);
            const leaf = node.test === null ? `leaf ${nthKey(node.classes.length > 0 ? node.prediction : 0)}` : "";
            return (
              <g key={node.id} class={`node ${leaf} ${fresh ? "fresh" : ""}`} opacity={fresh ? share : 1}>
                {node.id > 1 && <path d={pathOf(curve({ x: own.x - GAP, y: at(node.id >> 1).y }, own))} />}
                {node.id > 1 && (box === TALL || node.id < 4) && (
                  <text class="node-rows" x={own.x - 14} y={own.y + (node.id % 2 ? 9 : -9)}>
                    {node.id % 2 ? "no" : "yes"}
                  </text>
                )}
                <g transform={`translate(${own.x} ${own.y - box / 2})`}>
                  <NodeBox node={node} text={textOf(node)} width={widths[depthOf(node.id)] ?? 0} height={box} />
                </g>
              </g>
            );
          })}
        </svg>
      </Roll>
    </Card>
  );
}
