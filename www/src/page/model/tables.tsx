// The pictures that are grids of figures: ratings, a confusion matrix, and a search's scores.

import type { ComponentChildren } from "preact";
import type { Evidence } from "../../generated/Evidence";
import type { Grid } from "../../generated/Grid";
import type { Ratings } from "../../generated/Ratings";
import { clamp, greatest, sum } from "../arithmetic";
import { mix } from "../board/layout/geometry";
import { counted } from "../format";
import type { PlayedLoop, Round } from "../story/learning";
import { Card, Roll } from "./card";
import { picturesOf, rounded, roundsBy } from "./scene";

interface Cell {
  text: ComponentChildren;
  class: string;
  /** From 0 to 1. */
  heat?: number;
}

interface MatrixProps {
  class: string;
  /** What the rows and the columns are. */
  down: string;
  across: string;
  rows: ComponentChildren[];
  columns: ComponentChildren[];
  cell(row: number, column: number): Cell;
  height: number;
}

function Matrix({ down, across, rows, columns, cell, height, class: name }: MatrixProps) {
  return (
    <Roll label={`${down} by ${across}`}>
      <table class={`matrix ${name}`} style={{ "--row": `${clamp((height - 56) / rows.length - 3, 22, 76)}px` }}>
        <thead>
          <tr>
            <th scope="col" rowSpan={2} class="down">
              {down}
            </th>
            <th scope="colgroup" colSpan={columns.length} class="across">
              {across}
            </th>
          </tr>
          <tr>
            {columns.map((title, column) => (
              <th key={column} scope="col">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((title, row) => (
            <tr key={row}>
              <th scope="row">{title}</th>
              {columns.map((_, column) => {
                const { text, heat = 0, class: kind } = cell(row, column);
                return (
                  <td key={column} class={kind} style={{ "--heat": clamp(heat || 0, 0, 1).toFixed(2) }}>
                    {text}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Roll>
  );
}

export function RatingsCard(props: { data: Ratings; rounds: Round[]; share: number; fresh: boolean; height: number }) {
  const { users, items, known, implicit, rows } = props.data;
  const pictures = picturesOf(props.rounds, "ratings");
  const [before, now] = [pictures.at(-2), pictures.at(-1)];
  const top = implicit ? 1 : greatest(known.map((rating) => rating ?? 0));
  const cell = (row: number, column: number): Cell => {
    const index = row * items.length + column;
    const [rating, goal] = [known[index] ?? null, now?.predicted[index]];
    const guess = typeof goal === "number" ? mix(before?.predicted[index] ?? goal, goal, props.share) : undefined;
    const [text, heat] = guess === undefined ? ["?", 0] : [guess.toFixed(1).replace("-0.0", "0.0"), guess / top];
    if (rating === null) return { text, heat, class: guess === undefined ? "unknown" : "guessed" };
    const both = [<b key="rating">{rounded(rating)}</b>, guess !== undefined && <small key="guess">{text}</small>];
    return { text: both, heat: implicit ? heat : rating / top, class: "given" };
  };
  const shown = known.filter((rating) => rating !== null).length;
  const meaning = implicit
    ? "Bold figures are the given counts; the rest are predicted preferences, near 1 for a liking."
    : "Bold figures are given, with the model's guess under them; the rest are its predictions.";
  const solved = props.fresh && now && props.rounds.at(-1)?.round ? (now.users ? "now-down" : "now-across") : "";
  return (
    <Card title="The ratings matrix" aside={`${shown} of ${counted(rows, "rating")}`} note={meaning}>
      <Matrix
        class={`ratings ${solved}`}
        down="user"
        across="item"
        rows={users}
        columns={items}
        cell={cell}
        height={props.height}
      />
    </Card>
  );
}

type Confusion = Extract<Evidence, { type: "confusion" }>;

export function ConfusionCard({ evidence, height }: { evidence: Confusion; height: number }) {
  const { labels, counts, omitted } = evidence;
  const most = greatest(counts);
  const cell = (row: number, column: number): Cell => {
    const count = counts[row * labels.length + column] ?? 0;
    return { text: rounded(count), heat: count / most, class: row === column ? "right" : "wrong" };
  };
  const note = `The diagonal is right; all else is a mistake.${omitted ? ` ${counted(omitted, "more label")} cannot be shown.` : ""}`;
  return (
    <Card title="The confusion matrix" aside={`${rounded(sum(counts))} in all`} note={note}>
      <Matrix
        class="confusion"
        down="true"
        across="predicted"
        rows={labels}
        columns={labels}
        cell={cell}
        height={height}
      />
    </Card>
  );
}

export function SearchCard(props: { loop: PlayedLoop; grid: Grid; step: number; height: number }) {
  const { loop, grid, step, height } = props;
  const trials = roundsBy(loop, step).flatMap(({ picture, ...round }) =>
    picture?.type === "trial" ? { ...picture, ...round } : [],
  );
  const over = (loop.to ?? Number.POSITIVE_INFINITY) <= step + 1;
  const best = over && typeof loop.ending === "object" ? loop.ending?.chose : undefined;
  const folds = Array.from({ length: grid.folds }, (_, fold) => (grid.folds > 1 ? `fold ${fold + 1}` : "held back"));
  const cell = (row: number, column: number): Cell => {
    const own = trials.filter(({ candidate, fold }) => candidate === row && (fold === column || column === grid.folds));
    if (own.length < (column === grid.folds ? grid.folds : 1)) return { text: "?", class: "unknown" };
    const text = rounded(sum(own.map(({ objective }) => objective ?? Number.NaN)) / own.length);
    const now = column < grid.folds && own.some((trial) => trial.step === step);
    return { text, heat: row === best ? 1 : 0, class: now ? "now" : column === grid.folds ? "given" : "guessed" };
  };
  const rows = grid.candidates.map((name, index) => `${name || "as it is"}${index === best ? " ✓ best" : ""}`);
  return (
    <Card
      title="Each candidate's score"
      aside={`${trials.length} of ${counted(grid.candidates.length * grid.folds, "fit")}`}
      note="Each score is measured on rows that its fit did not see. The best candidate is then fitted to all the rows."
    >
      <Matrix
        class="search"
        down="candidate"
        across={loop.objective ?? "score"}
        rows={rows}
        columns={grid.folds > 1 ? [...folds, "mean"] : folds}
        cell={cell}
        height={height}
      />
    </Card>
  );
}
