// Where a graph's vertices and edges go. d3-force is seeded, so a graph always gets the same places.

import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from "d3-force";
import type { GraphSketch } from "../../generated/GraphSketch";
import { clamp, sum } from "../arithmetic";
import { mix, type Point, type Size } from "../board/layout/geometry";

const TICKS = 300;
/** Room for a vertex and the text under it, and for the partitions' headings. */
const MARGIN = { side: 34, top: 28, bottom: 50, heading: 20 };
/** An edge bows to its right by this share of its length, so that its reverse does not hide it. */
const BOW = 0.12;
/** Forces can leave a tangle, so a small graph gets several tries. */
const MOST_TRIES = 8;
const VERTICES_IN_ALL_TRIES = 120;

export function place(sketch: GraphSketch, size: Size, byPartition: boolean): Point[] {
  const length = clamp(Math.floor(VERTICES_IN_ALL_TRIES / sketch.vertices.length), 1, MOST_TRIES);
  const tries = Array.from({ length }, (_, nth) => settle(sketch, size, byPartition, 2.4 + 0.45 * nth));
  const tangles = tries.map((points) => tangleOf(sketch, points));
  return tries[tangles.indexOf(Math.min(...tangles))] ?? [];
}

/** How many edges cross, and more for each that runs through another vertex. */
function tangleOf({ edges }: GraphSketch, points: Point[]): number {
  const lines = edges.map((ends) => ends.map((end) => points[end]) as [Point, Point]);
  const side = ([a, b]: [Point, Point], c: Point) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const parts = (line: [Point, Point], [c, d]: [Point, Point]) => side(line, c) * side(line, d) < 0;
  const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
  const hits = ([a, b]: [Point, Point], c: Point) =>
    c !== a && c !== b && distance(a, c) + distance(c, b) < distance(a, b) * 1.05;
  const struck = sum(lines.map((line) => points.filter((point) => hits(line, point)).length));
  return (
    2 * struck +
    sum(lines.map((line, nth) => lines.slice(0, nth).filter((it) => parts(line, it) && parts(it, line)).length))
  );
}

function settle(sketch: GraphSketch, { width, height }: Size, byPartition: boolean, turn: number): Point[] {
  const lane = byPartition ? width / sketch.partitions : width;
  const [top, bottom] = [MARGIN.top + (byPartition ? MARGIN.heading : 0), height - MARGIN.bottom];
  const spacing = Math.sqrt((width * (bottom - top)) / Math.max(sketch.vertices.length, 6));
  const nodes = sketch.vertices.map(({ partition }, index) => {
    const middle = lane * ((byPartition ? partition : 0) + 0.5);
    // A spiral, so that the best-connected vertices start in the middle.
    const [radius, angle] = [12 * Math.sqrt(index + 0.5), index * turn];
    return { middle, x: middle + radius * Math.cos(angle), y: (top + bottom) / 2 + radius * Math.sin(angle) };
  });
  type Node = (typeof nodes)[number];
  const links = sketch.edges.flatMap(([source, target]) => (source === target ? [] : { source, target }));
  const simulation = forceSimulation(nodes)
    .force("links", forceLink(links).distance(spacing * 0.9))
    .force("apart", forceManyBody().strength(-(spacing ** 2) / 16))
    .force("clear", forceCollide(spacing * 0.4))
    .force("x", forceX<Node>(({ middle }) => middle).strength(byPartition ? 0.3 : (0.1 * height) / width))
    .force("y", forceY((top + bottom) / 2).strength(byPartition ? 0.04 : (0.1 * width) / height))
    .stop();
  const reach = Math.max(lane / 2 - MARGIN.side, 0);
  for (let tick = 0; tick < TICKS; tick++) {
    simulation.tick();
    // The walls come late, so that a tangle has room to undo itself.
    for (const node of byPartition || tick > TICKS / 3 ? nodes : []) {
      [node.x, node.y] = [clamp(node.x, node.middle - reach, node.middle + reach), clamp(node.y, top, bottom)];
    }
  }
  return nodes.map(({ x, y }) => ({ x, y }));
}

export interface Route {
  path: string;
  /** The point at a share of the way. */
  at: (share: number) => Point;
  /** Puts an arrowhead that points along x at the route's end. */
  head: string;
}

function towards(from: Point, to: Point, distance: number): Point {
  const share = distance / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return { x: mix(from.x, to.x, share), y: mix(from.y, to.y, share) };
}

/** From the rim of one circle to the rim of another, or round and back to the same. */
export function route(from: Point, to: Point, radii: [number, number]): Route {
  const bow = (share: number) => ({
    x: mix(from.x, to.x, share) - (to.y - from.y) * BOW * 0.7,
    y: mix(from.y, to.y, share) + (to.x - from.x) * BOW * 0.7,
  });
  const loop = (side: number) => ({ x: from.x + side * (radii[0] + 12), y: from.y - radii[0] - 26 });
  const [b, c] = from === to ? [loop(-1), loop(1)] : [bow(0.4), bow(0.6)];
  const [a, d] = [towards(from, b, radii[0]), towards(to, c, radii[1] + 2)];
  const along = (axis: "x" | "y", t: number) =>
    (1 - t) ** 3 * a[axis] + 3 * t * (1 - t) * mix(b[axis], c[axis], t) + t ** 3 * d[axis];
  return {
    path: `M${a.x},${a.y}C${b.x},${b.y} ${c.x},${c.y} ${d.x},${d.y}`,
    at: (share) => ({ x: along("x", share), y: along("y", share) }),
    head: `translate(${d.x} ${d.y}) rotate(${(Math.atan2(to.y - c.y, to.x - c.x) * 180) / Math.PI})`,
  };
}
