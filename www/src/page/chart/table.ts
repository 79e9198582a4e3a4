// What `display(df)` shows. It comes from the program or from an opened notebook, so it is checked before it is drawn.

import { z } from "zod";

const table = z.object({
  /** Which of its cell's tables it is. */
  nth: z.number(),
  columns: z.array(z.object({ name: z.string(), type: z.string() })),
  /** Each cell as `show()` prints it. */
  rows: z.array(z.array(z.string().nullable())),
  /** The DataFrame has more rows than these. */
  more: z.boolean(),
});

export type Table = z.infer<typeof table>;
export type Row = Table["rows"][number];
export type Scale = "number" | "time" | "text";

export function readTable(json: string): Table | undefined {
  try {
    return table.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}

export function scaleOf({ columns }: Table, column: number): Scale {
  const type = columns[column]?.type ?? "";
  if (/^((tiny|small|big)?int$|float|double|decimal)/.test(type)) return "number";
  return /^(date|timestamp)/.test(type) ? "time" : "text";
}

/** A number, or a time in milliseconds as its clock reads. NaN if it has no place on an axis. */
export function amountOf(cell: string | null | undefined, scale: Scale): number {
  if (typeof cell !== "string") return Number.NaN;
  const amount = scale === "time" ? Date.parse(cell.includes(" ") ? `${cell.replace(" ", "T")}Z` : cell) : Number(cell);
  return Number.isFinite(amount) ? amount : Number.NaN;
}

/** As Spark sorts: nulls are the smallest, and NaN is the largest. */
export function sorted(table: Table, column: number, descending: boolean): Row[] {
  const numeric = scaleOf(table, column) === "number";
  const compare = (a?: string | null, b?: string | null) => {
    if (typeof a !== "string" || typeof b !== "string") return Number(b === null) - Number(a === null);
    if (!numeric) return Number(a > b) - Number(a < b);
    return Number(a === "NaN") - Number(b === "NaN") || Number(a) - Number(b) || 0;
  };
  return table.rows.toSorted((a, b) => compare(a[column], b[column]) * (descending ? -1 : 1));
}
