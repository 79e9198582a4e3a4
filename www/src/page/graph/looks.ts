// How a vertex looks, given what it holds.

import type { GraphSketch } from "../../generated/GraphSketch";
import type { GraphState } from "../../generated/GraphState";
import { clamp, greatest } from "../arithmetic";
import { colourKeys, keyClass, nthKey } from "../story/palette";

export interface Look {
  radius: number;
  /** A key's class. */
  colour: string;
  text: string;
}

/**
 * Sizes and colours are fixed over `all` the states, so that a change on screen is a change in the data. The labels that
 * win in the end have colours, and so are seen to spread.
 */
export function looksOf(sketch: GraphSketch, all: GraphState[], largest: number): (state?: GraphState) => Look[] {
  const top = greatest(all.flatMap(({ readings }) => readings.map(({ amount }) => amount ?? 0))) || 1;
  const groups = [...Map.groupBy(all.at(-1)?.readings ?? [], ({ text }) => text)];
  const winners = groups.sort((a, b) => b[1].length - a[1].length).map(([label]) => label);
  const palette = colourKeys(winners, new Map());
  // A label is the number of a vertex, whose name says more.
  const names = new Map(sketch.vertices.map(({ number, id }) => [number, id]));
  return (state) =>
    sketch.vertices.map(({ partition }, index) => {
      const { text = "", amount = null } = state?.readings[index] ?? {};
      const radius = clamp(largest * Math.sqrt((amount ?? 0) / top), 4, largest);
      switch (sketch.holds) {
        case "label":
          return { radius: largest * 0.6, colour: keyClass(palette, text), text: names.get(text) ?? text };
        case "distance":
          return {
            radius: largest * 0.6,
            colour: nthKey(amount ?? -1),
            text: amount === null ? "" : text.slice(1, -1),
          };
        default:
          return { radius, colour: nthKey(partition), text };
      }
    });
}
