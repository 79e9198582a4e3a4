// How a loop's objective has gone, and where a linear model's coefficients stand.

import * as Plot from "@observablehq/plot";
import type { Model } from "../../generated/Model";
import { greatest } from "../arithmetic";
import { mix } from "../board/layout/geometry";
import { Chart, tick } from "../chart/chart";
import type { PlayedLoop, Round } from "../story/learning";
import { Card, Roll } from "./card";
import { picturesOf, rounded } from "./scene";

export const measured = (rounds: Round[]): [number, number][] =>
  rounds.flatMap(({ round, objective }) => (typeof objective === "number" ? [[round, objective]] : []));

interface Props {
  loop: PlayedLoop;
  rounds: Round[];
  share: number;
  height: number;
}

export function ObjectiveCard({ loop, rounds, share, height }: Props) {
  const [all, sofar] = [measured(loop.rounds), measured(rounds)];
  const [before, last] = [sofar.at(-2), sofar.at(-1)];
  const tip = last ? [last.map((value, index) => mix(before?.[index] ?? value, value, share))] : [];
  const line = [...sofar.slice(0, -1), ...tip];
  const values = all.map(([, value]) => value);
  const [least, most] = [
    -greatest(
      values.map((value) => -value),
      -Infinity,
    ),
    greatest(values, -Infinity),
  ];
  const [first, final] = [all[0]?.[0] ?? 0, all.at(-1)?.[0] ?? 1];
  // The axes are those of the whole loop, so that only the curve moves.
  const options = (width: number): Plot.PlotOptions => ({
    marginTop: 12,
    x: {
      label: loop.noun.toLowerCase(),
      domain: [first, final],
      ticks: Math.min(final - first, width / 70),
      tickFormat: "d",
      labelAnchor: "center",
      labelArrow: false,
      inset: 8,
    },
    y: {
      label: null,
      // From zero, unless that would flatten the curve.
      domain: [least < most && least > most / 2 ? least : Math.min(least, 0), most || 1],
      nice: true,
      ticks: 4,
      grid: true,
      tickFormat: tick,
    },
    marks: [
      Plot.line(line, { stroke: "var(--ink)", strokeWidth: 2 }),
      Plot.dot(all.length <= 40 ? line : [], { r: 2.5, fill: "var(--ink)" }),
      Plot.dot(tip, { r: 6, fill: "var(--now)", stroke: "var(--on-now)", strokeWidth: 2 }),
    ],
  });
  const title = `The ${loop.objective}`;
  return (
    <Card title={title} aside={last && <b>{rounded(last[1])}</b>}>
      <Chart label={`${title}, by ${loop.noun.toLowerCase()}`} options={options} height={height} />
    </Card>
  );
}

export function CoefficientsCard({ loop, rounds, share, height }: Props) {
  const weights = (model: Model | undefined) => model?.coefficients.slice(0, -1).map(([, value]) => value) ?? [];
  const models = picturesOf(rounds, "model");
  const [before, now] = [weights(models.at(-2)), models.at(-1)?.coefficients ?? []];
  const widest = greatest(picturesOf(loop.rounds, "model").flatMap(weights).map(Math.abs)) || 1;
  const features = loop.data?.type === "points" ? loop.data.features : 0;
  const bar = (value: number) => ({
    marginLeft: `${50 + Math.min(value / widest, 0) * 50}%`,
    width: `${Math.abs(value / widest) * 50}%`,
  });
  return (
    <Card title="Coefficients" aside={features >= now.length && `the first ${now.length - 1} of ${features}`}>
      <Roll label="The coefficients" height={height}>
        <table class="coefficients">
          <tbody>
            {now.map(([name, value], index) => (
              <tr key={index}>
                <th scope="row">{name}</th>
                <td>{rounded(value)}</td>
                <td class="weight">
                  {index < now.length - 1 && <span style={bar(mix(before[index] ?? value, value, share))} />}
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Roll>
    </Card>
  );
}
