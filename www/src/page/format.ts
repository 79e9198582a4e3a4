import { clamp } from "./arithmetic.ts";
import type { Action, Lines, Stage } from "./story/types";

export const figure: (n: number) => string = new Intl.NumberFormat("en-US").format;

export const counted = (n: number, noun: string): string =>
  `${figure(n)} ${noun}${n === 1 ? "" : noun.endsWith("ch") ? "es" : "s"}`;

/** "Partition 3", or "Partitions 3–7". */
export const numbered = (noun: string, first: number, last: number): string =>
  first === last ? `${noun} ${first}` : `${noun}s ${first}–${last}`;

/** "a, b and c", or with "disjunction", "a, b or c". */
export const listed = (items: string[], type?: Intl.ListFormatType): string =>
  new Intl.ListFormat("en-GB", { type }).format(items);

/** The story numbers line 2 of the third cell to run as 300,002. A plain program is cell 0. */
export const CELL_LINES = 100_000;
export const placeOf = (number: number) => ({ cell: Math.floor(number / CELL_LINES), line: number % CELL_LINES });

/** "line 2", or in a notebook "[3] line 2". */
export function lineLabel(lines: Lines | null): string {
  if (!lines) return "";
  const { cell, line } = placeOf(lines.first);
  return `${cell ? `[${cell}] ` : ""}${numbered("line", line, placeOf(lines.last).line)}`;
}

/** "3", or "3 (retry 1)". */
export const stageNumber = ({ id, attempt }: Stage): string => (attempt > 0 ? `${id} (retry ${attempt})` : `${id}`);

export const stageName = (stage: Stage): string => `Stage ${stageNumber(stage)}`;

export const call = (action: Action): string => `${action.name}()`;

/** In the units of Spark's UI: "40 B", "1.5 MiB". */
export function bytes(n: number): string {
  const power = clamp(Math.floor(Math.log2(n) / 10), 0, 3);
  return `${figure(Number((n / 1024 ** power).toFixed(1)))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(1)} s`;
  return `${milliseconds.toFixed(milliseconds > 0 && milliseconds < 10 ? 1 : 0)} ms`;
}

/** For a part of the page that is fetched when it is first needed. */
export const notLoaded = (what: string): string => `${what} did not load. Check your connection, then reload.`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** Lengths for a `style`. */
export const pixels = (lengths: Record<string, number>): Record<string, string> =>
  Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]));

/** A share of a whole, for a `style`. */
export const percent = (share: number): string => `${clamp(share, 0, 1) * 100}%`;
