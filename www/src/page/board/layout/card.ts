// Where an explanation stands: beside what it explains, over as little else as possible.

import { clamp, sum } from "../../arithmetic";
import { type Box, bottom, centre, right, type Size } from "./geometry";

export interface CardPlace extends Box {
  /** Set when it touches its anchor. */
  arrow: "up" | "down" | null;
}

const GAP = 10;
const EDGE = 6;
/** Standing apart is worth it only to uncover a quarter of a chip or more. */
const DETACHED_COST = 1000;

const overlap = (a: Box, b: Box): number =>
  Math.max(Math.min(right(a), right(b)) - Math.max(a.x, b.x), 0) *
  Math.max(Math.min(bottom(a), bottom(b)) - Math.max(a.y, b.y), 0);

/** `group` is the stack of records that holds the anchor. */
export function placeCard(card: Size, anchor: Box, group: Box, window: Box, obstacles: Box[]): CardPlace {
  const middle = centre(anchor).x;
  const [over, under] = [anchor.y - GAP - card.height, bottom(anchor) + GAP];
  const places = [over, under, bottom(group) + GAP].flatMap((top) =>
    [middle - card.width / 2, middle - card.width + 24, middle - 24].map((left): CardPlace => {
      const x = clamp(left, window.x + EDGE, right(window) - card.width - EDGE);
      const y = clamp(top, window.y + EDGE, bottom(window) - card.height - EDGE);
      const reaches = middle > x + 12 && middle < x + card.width - 12;
      return { ...card, x, y, arrow: reaches && y === over ? "down" : reaches && y === under ? "up" : null };
    }),
  );
  const cost = (place: CardPlace) =>
    sum(obstacles.map((box) => overlap(place, box))) + 100 * overlap(place, anchor) + (place.arrow ? 0 : DETACHED_COST);
  return places.reduce((best, place) => (cost(place) < cost(best) ? place : best));
}
