import { ArrowDown, ArrowUp } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { clamp } from "../arithmetic";
import { figure } from "../format";
import { Turns } from "../frame/turns";
import { type Basis, BasisTag } from "./parts";

export interface Field<Row> {
  name: string;
  basis?: Basis;
  cell(row: Row): ComponentChildren;
  /** Makes it a figure: set to the right, and sortable. */
  value?(row: Row): number;
  /** Left out while it is zero in every row. */
  optional?: boolean;
  /** Takes the spare width. */
  wide?: boolean;
}

interface Props<Row> {
  label: string;
  fields: Field<Row>[];
  rows: Row[];
  /** "now" for what the playhead is on, "lost" for what is gone. */
  tone?(row: Row): string | false;
  /** A row beneath the others, which no sorting moves. */
  total?: Row;
}

const PAGE = 25;

export function Table<Row>({ label, fields, rows, tone, total }: Props<Row>) {
  const [order, setOrder] = useState<{ id: string; sign: number }>();
  const [wanted, setPage] = useState(0);
  const idOf = ({ name, basis }: Field<Row>) => `${name} ${basis}`;
  const shown = fields.filter(({ optional, value }) => !optional || rows.some((row) => value?.(row)));
  const by = shown.find((field) => idOf(field) === order?.id)?.value;
  const sorted = by && order ? rows.toSorted((a, b) => order.sign * (by(a) - by(b))) : rows;
  const lastPage = Math.max(Math.ceil(rows.length / PAGE) - 1, 0);
  const page = clamp(wanted, 0, lastPage);
  const look = ({ value, wide }: Field<Row>) => (wide ? "wide" : value && "figure");
  const cells = (row: Row) =>
    shown.map((field) => (
      <td key={idOf(field)} class={look(field)}>
        {field.cell(row)}
      </td>
    ));

  const heading = (field: Field<Row>) => {
    const sign = order?.id === idOf(field) ? order.sign : 0;
    // Largest first, then smallest first, then as it was.
    const sort = () => {
      setOrder(sign > 0 ? undefined : { id: idOf(field), sign: sign === 0 ? -1 : 1 });
      setPage(0);
    };
    const direction = sign < 0 ? "descending" : "ascending";
    return (
      <th key={idOf(field)} scope="col" class={look(field)} aria-sort={sign ? direction : undefined}>
        {field.value && rows.length > 1 ? (
          <button type="button" title="Sort" onClick={sort}>
            {sign !== 0 && (sign < 0 ? <ArrowDown size={13} /> : <ArrowUp size={13} />)}
            {field.name}
          </button>
        ) : (
          field.name
        )}
        {field.basis && <BasisTag basis={field.basis} />}
      </th>
    );
  };
  return (
    <>
      {lastPage > 0 && (
        <div class="table-pages">
          {figure(page * PAGE + 1)}–{figure(Math.min((page + 1) * PAGE, rows.length))} of {figure(rows.length)}
          <Turns labels={["Previous page", "Next page"]} page={page} pages={lastPage + 1} turn={setPage} />
        </div>
      )}
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <div class="table-box" tabIndex={0}>
        <table aria-label={label}>
          <thead>
            <tr>{shown.map(heading)}</tr>
          </thead>
          <tbody>
            {sorted.slice(page * PAGE, (page + 1) * PAGE).map((row, index) => (
              <tr key={index} data-tone={tone?.(row) || undefined}>
                {cells(row)}
              </tr>
            ))}
          </tbody>
          {total && (
            <tfoot>
              <tr>{cells(total)}</tr>
            </tfoot>
          )}
        </table>
      </div>
    </>
  );
}
