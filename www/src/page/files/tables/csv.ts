// Papa Parse guesses the separator; the rest of the dialect follows from what it then finds.

import Papa from "papaparse";
import { counted } from "../../format";
import { literal, pathLiteral, type Reading, SHOWN_ROWS, variableFor } from "./reading";

const SEPARATORS: Record<string, string> = { ",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars" };
const MOST_TITLE_LINES = 8;
const LINE = /^.*(\r\n?|\n)/;

const isFigure = (text: string) => /^[-+]?[\d.,:/ TZ+-]+$/.test(text) && /\d/.test(text);

function parse(text: string) {
  const escapeChar = /[^\\]\\"[^,;\t|\r\n]/.test(text) ? "\\" : '"';
  const delimitersToGuess = Object.keys(SEPARATORS);
  const { data, meta } = Papa.parse<string[]>(text, { delimitersToGuess, escapeChar, skipEmptyLines: true });
  return { rows: data, separator: meta.delimiter, escapeChar };
}

/** Whether the first row is as wide as most, and is not a title with empty cells after it. */
function startsWithTable([first = [], ...rest]: string[][]): boolean {
  const alike = rest.filter((row) => row.length === first.length).length;
  // pandas leaves the name of its index empty.
  const filled = first.filter((cell, index) => cell.trim() || index === 0).length;
  return first.length > 1 && 2 * alike >= rest.length && 2 * filled > first.length && first.join("") !== "sep=";
}

function findTable(text: string) {
  for (let skipped = 0, rest = text; skipped <= MOST_TITLE_LINES; skipped++, rest = rest.replace(LINE, "")) {
    const found = parse(rest);
    if (startsWithTable(found.rows) && (skipped === 0 || found.rows.length > 1)) return { ...found, skipped };
  }
  return undefined;
}

/** "12,50" and "1.234,5", but between commas not "1,234", which may be a thousand. */
function hasDecimalCommas(cells: string[], separator: string): boolean {
  const telling = separator === "," ? /,(\d\d?|\d{4,})$/ : /,/;
  return cells.every((cell) => /^(-?\d[\d.]*(,\d+)?)?$/.test(cell)) && cells.some((cell) => telling.test(cell));
}

/** As Spark names them, since the offered code refers to them: see src/sql/files/infer.rs. */
function columnNames(header: string[]): string[] {
  const folded = header.map((name) => name.toLowerCase());
  const repeats = (name: string) => folded.indexOf(name) !== folded.lastIndexOf(name);
  return header.map((name, at) => (!name ? `_c${at}` : repeats(name.toLowerCase()) ? name + at : name));
}

/** `sure` is whether the name says that it is CSV. `header` overrules the guess. */
export function readCsv(path: string, text: string, encoding: string, sure: boolean, header?: boolean) {
  const table = findTable(text);
  const even = table?.rows.every((row) => row.length === table.rows[0]?.length) && table.rows.length > 2;
  if (!sure && !even) return undefined;
  const { rows, separator, escapeChar, skipped } = table ?? { ...parse(text), skipped: 0 };
  const [first = [], ...rest] = rows;
  const overFigures = (name: string, at: number) => name && !isFigure(name) && isFigure(rest[0]?.[at] ?? "");
  header ??= !first.some(isFigure) || first.some(overFigures);
  const body = header ? rest : rows;
  const names = columnNames(header ? first : first.map(() => ""));
  const commas = names.filter((_, at) =>
    hasDecimalCommas(
      body.map((row) => row[at] ?? ""),
      separator,
    ),
  );
  const holds = (pattern: RegExp) => rows.some((row) => row.some((cell) => pattern.test(cell)));
  const [breaks, foreign] = [holds(/[\r\n]/), encoding !== "UTF-8"];

  const options = [
    separator !== "," && `sep=${literal(separator)}`,
    header && "header=True",
    "inferSchema=True",
    escapeChar === '"' && holds(/["\\]/) && `escape=${literal('"')}`,
    !skipped && foreign && `encoding=${literal(encoding)}`,
    !skipped && (breaks || encoding === "UTF-16") && "multiLine=True",
  ];
  const name = variableFor(path);
  const lines = foreign
    ? `parallelize(open(${literal(path)}, encoding=${literal(encoding)}).read().splitlines()[${skipped}:])`
    : `textFile(${pathLiteral(path)}).zipWithIndex().filter(lambda line: line[1] >= ${skipped}).keys()`;
  const convert = (column: string) => {
    const source = literal(/[.`]/.test(column) ? `\`${column.replaceAll("`", "``")}\`` : column);
    return `${name} = ${name}.withColumn(${literal(column)}, F.translate(${source}, ",.", ".").cast("double"))`;
  };
  const code = [
    commas.length > 0 && "from pyspark.sql import functions as F",
    skipped > 0 && `lines = spark.sparkContext.${lines}`,
    `${name} = spark.read.csv(${[skipped ? "lines" : pathLiteral(path), ...options].filter(Boolean).join(", ")})`,
    ...commas.map(convert),
  ];
  const facts = [
    first.length > 1 ? `CSV with ${SEPARATORS[separator]}` : "CSV with one column",
    foreign && encoding,
    skipped > 0 && `${counted(skipped, "line")} above the table`,
    breaks && "line breaks in cells",
    commas.length > 0 && "decimal commas",
  ];
  const said = (parts: (string | false)[]) => parts.filter((part) => part !== false);
  const cells = body.slice(0, SHOWN_ROWS).map((row) => names.map((_, at) => row[at] || null));
  return { names, rows: cells, header, facts: said(facts), code: said(code) } satisfies Reading;
}
