// The four charts of a table, as Plot's options.

import { barY, binX, dot, groupX, line, type PlotOptions, rectY, ruleY } from "@observablehq/plot";
import { greatest } from "../arithmetic";
import { shorten, textWidth } from "../board/layout/text";
import { counted, figure } from "../format";
import { SERIES, seriesScale, tick } from "./chart";
import { type Choice, NONE } from "./choice";
import { amountOf, scaleOf, type Table } from "./table";

/** More labels than this cannot be read along an axis. */
const MOST_LABELS = 40;
const [LABEL_WIDTH, LABEL_SIZE] = [110, 12];
/** The name of every series that has no colour of its own. */
const OTHERS = "(others)";

interface Datum {
  x: string | number | Date;
  y: number;
  series: string;
}

export interface Drawing {
  title: string;
  /** What it leaves out. */
  remarks: string[];
  /** Some mark stands for several rows' values. */
  reduces: boolean;
  options: (width: number) => PlotOptions;
}

const short = (label: string) => shorten(label, LABEL_WIDTH, LABEL_SIZE);

function dataOf(table: Table, { x, y, colour }: Choice, labelled: boolean): Datum[] {
  const scale = scaleOf(table, x);
  const names = [...new Set(table.rows.map((row) => row[colour] ?? "NULL"))];
  const named = new Set(names.length > SERIES.length ? names.slice(0, SERIES.length - 1) : names);
  return table.rows.flatMap((row) => {
    const [along, amount] = [labelled ? 0 : amountOf(row[x], scale), y === NONE ? 1 : amountOf(row[y], "number")];
    const series = row[colour] ?? "NULL";
    const place = labelled ? (row[x] ?? "NULL") : scale === "time" ? new Date(along) : along;
    return Number.isNaN(along + amount) ? [] : { x: place, y: amount, series: named.has(series) ? series : OTHERS };
  });
}

/** The labels keep the order of the rows, so the query's own `orderBy` decides it. */
function labelAxis(labels: string[], width: number) {
  const longest = greatest(labels.map((label) => textWidth(short(label), LABEL_SIZE))) + 6;
  const room = (width - 80) / labels.length;
  const turned = longest > room;
  const ticks = labels.filter((_, index) => index % Math.ceil(20 / room) === 0);
  const axis = { domain: labels, ticks, tickFormat: short, tickRotate: turned ? -40 : 0 };
  return {
    axis,
    margins: turned ? { marginBottom: 44 + longest * 0.64, marginLeft: Math.max(52, longest * 0.7) } : {},
  };
}

export function draw(table: Table, choice: Choice): Drawing {
  const { kind, reducer } = choice;
  const nameOf = (column: number) => table.columns[column]?.name ?? "rows";
  const scale = scaleOf(table, choice.x);
  const labelled = kind === "Bar" || scale === "text";
  const all = dataOf(table, choice, labelled);
  const labels = labelled ? [...new Set(table.rows.map((row) => row[choice.x] ?? "NULL"))] : [];
  // Rows that repeat a number or a date are raw data, whose order means nothing.
  if (labels.length < table.rows.length && scale !== "text")
    labels.sort((a, b) => amountOf(a, scale) - amountOf(b, scale));
  const shown = labels.slice(0, MOST_LABELS);
  const data = labelled ? all.filter(({ x }) => shown.includes(String(x))) : all;

  const places = new Set(data.map(({ x, series }) => `${x.valueOf()}\n${series}`)).size;
  const reduces = places < data.length && choice.y !== NONE && kind !== "Scatter";
  const [xName, yName] = [nameOf(choice.x), `${reduces ? `${reducer} of ` : ""}${nameOf(choice.y)}`];
  const series = [...new Set(data.map((datum) => datum.series))];
  // Numbers go in order, so that a label has the colour of its class. Other names keep the order of the rows.
  series.sort((a, b) => +(a === OTHERS) - +(b === OTHERS) || +a - +b || 0);
  // By number, since Plot would paint a series named "red" red.
  const colour = (datum: Datum) => series.indexOf(datum.series);
  const outputs = { y: choice.y === NONE ? "sum" : reducer } as const;
  // Only sums can be stacked.
  const sideBySide = kind === "Bar" && series.length > 1 && reduces && reducer !== "sum";
  const marks = () => {
    if (kind === "Scatter") return [dot(data, { x: "x", y: "y", fill: colour, fillOpacity: 0.7, r: 3 })];
    if (kind === "Histogram")
      return [rectY(data, binX({ y: "count" }, { x: "x", fill: colour } as object)), ruleY([0])];
    if (kind === "Bar") {
      const place = sideBySide ? { fx: "x", x: "series" } : { x: "x" };
      return [barY(data, groupX(outputs, { ...place, y: "y", fill: colour })), ruleY([0])];
    }
    const placeOf = ({ x }: Datum) => (labelled ? shown.indexOf(String(x)) : Number(x));
    const ordered = data.toSorted((a, b) => placeOf(a) - placeOf(b));
    const marker = places <= 100 ? "circle" : undefined;
    return [line(ordered, groupX(outputs, { x: "x", y: "y", stroke: colour, marker }))];
  };
  return {
    title: kind === "Histogram" ? `Distribution of ${xName}` : `${yName} by ${xName}`,
    remarks: [
      table.more && `Drawn from only the first ${counted(table.rows.length, "row")}. Aggregate first to cover all.`,
      all.length < table.rows.length && `Without ${counted(table.rows.length - all.length, "row")} that lack a value.`,
      shown.length < labels.length && `The first ${shown.length} of ${figure(labels.length)} values of ${xName}.`,
    ].filter((remark) => remark !== false),
    reduces,
    options: (width) => {
      const inset = kind === "Scatter" ? 6 : 0;
      const ruled = { ticks: width / 90, inset, tickFormat: scale === "number" ? tick : undefined };
      const { axis, margins } = labelled ? labelAxis(shown, width) : { axis: ruled, margins: {} };
      const along = {
        ...axis,
        label: xName,
        ...(labelled && !sideBySide && { type: kind === "Bar" ? "band" : "point" }),
      };
      return {
        ...margins,
        ...(sideBySide ? { fx: { ...along, axis: "bottom" }, x: { axis: null, type: "band" } } : { x: along }),
        y: { label: yName, grid: true, nice: true, inset, tickFormat: tick },
        color: { ...seriesScale([...series.keys()]), tickFormat: (index: number) => short(series[index] ?? "") },
        marks: marks(),
      } as PlotOptions;
    },
  };
}
