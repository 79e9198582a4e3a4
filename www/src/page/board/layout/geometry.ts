import { sum } from "../../arithmetic";

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export type Box = Point & Size;

/** Level from `from` to `bend[0]`, one cubic curve to `bend[1]`, then level to `to`. */
export interface Curve {
  from: Point;
  to: Point;
  bend: [number, number];
}

export const right = (box: Box): number => box.x + box.width;
export const bottom = (box: Box): number => box.y + box.height;
export const centre = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
export const mix = (a: number, b: number, t: number): number => a + (b - a) * t;
export const smooth = (t: number): number => t * t * (3 - 2 * t);

export function curve(from: Point, to: Point, bend: [number, number] = [from.x, to.x]): Curve {
  return { from, to, bend };
}

/** From the middle of one box's right edge to the middle of the other's left. */
export function connect(from: Box, to: Box, bend?: [number, number]): Curve {
  return curve({ x: right(from), y: centre(from).y }, { x: to.x, y: centre(to).y }, bend);
}

function bendTo([start, end]: [number, number], fromY: number, toY: number): string {
  const middle = (start + end) / 2;
  return `H${start}C${middle} ${fromY} ${middle} ${toY} ${end} ${toY}`;
}

export const pathOf = ({ from, to, bend }: Curve): string =>
  `M${from.x} ${from.y}${bendTo(bend, from.y, to.y)}H${to.x}`;

/** The band whose upper edge is `top`, with a thickness at each end. */
export function bandOf({ from, to, bend }: Curve, [start, end]: [number, number]): string {
  const back = bendTo([bend[1], bend[0]], to.y + end, from.y + start);
  return `${pathOf({ from, to, bend })}v${end}${back}H${from.x}Z`;
}

/** Points along a curve, close enough to draw as straight lines. */
export function pointsOf({ from, to, bend }: Curve): Point[] {
  const turn = Array.from({ length: 25 }, (_, index) => {
    const t = index / 24;
    // The cubic's x, with both control points midway.
    return { x: mix(bend[0], bend[1], 1.5 * t - 1.5 * t * t + t ** 3), y: mix(from.y, to.y, smooth(t)) };
  });
  return [from, ...turn, to];
}

/** The first `share` of a line, by length. */
export function partOf(points: Point[], share: number): Point[] {
  const legs = points.map((to, index) => {
    const from = points[index - 1] ?? to;
    return { from, to, length: Math.hypot(to.x - from.x, to.y - from.y) };
  });
  let left = share * sum(legs.map((leg) => leg.length));
  const part: Point[] = [];
  for (const { from, to, length } of legs) {
    if (length > left) return [...part, { x: mix(from.x, to.x, left / length), y: mix(from.y, to.y, left / length) }];
    part.push(to);
    left -= length;
  }
  return part;
}

/** Type gets too small below this, so larger boards scroll. */
export const SMALLEST_SCALE = 0.76;
export const COMFORTABLE_SCALE = 0.86;
const PHONE_WIDTH = 500;

/** Shrinks a board a little where that saves or shortens scrolling. */
export function scaleFor(content: Size, view: Size): number {
  const scrolling = view.width < PHONE_WIDTH ? 1 : COMFORTABLE_SCALE;
  const fits = [view.width / content.width, view.height / content.height];
  return Math.min(1, ...fits.map((scale) => (scale >= SMALLEST_SCALE ? scale : scrolling)));
}
