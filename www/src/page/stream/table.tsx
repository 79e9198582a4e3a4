// The state or the sink: a card for each window or batch, or else one list with the newest on top.

import type { ComponentChildren } from "preact";
import type { RowGroup } from "../../generated/RowGroup";
import type { RowView } from "../../generated/RowView";
import type { TableView } from "../../generated/TableView";
import { greatest, sum } from "../arithmetic";
import { textWidth } from "../board/layout/text";
import { counted, figure } from "../format";
import { useSize } from "../hooks";
import { keyClass, type Palette } from "../story/palette";

/** Between cards. */
const GAP = 14;
/** What a card needs for a cell beside its text, and for a bar. */
const PADDING = 8;
const BAR = 20;

interface Props {
  table: TableView;
  palette: Palette;
}

export const measureOf = ({ measure }: TableView, { cells }: RowView): number => Number(cells[measure ?? -1]);

/** Without a fraction's long tail, or a timestamp's date. The cell's title has all of it. */
function brief(cell: string): string {
  if (/^-?\d+\.\d{5,}$/.test(cell) && Math.abs(Number(cell)) >= 0.1) return String(Number(Number(cell).toFixed(3)));
  return cell.replace(/^\d{4}-\d\d-\d\d (?!00:00:00$)(?=\d\d:\d\d:\d\d(\.\d+)?$)/, "");
}

/** So wide that a whole number of cards fill the room. */
function cardWidth({ groups, columns }: TableView, room: number): number {
  const widest = (texts: string[]) => greatest(texts.map((text) => textWidth(text, 13))) + PADDING;
  const rows = groups.flatMap(({ rows }) => rows);
  const cells = sum(columns.map((_, index) => widest(rows.map(({ cells }) => brief(cells[index] ?? "")))));
  const least = Math.max(cells + BAR, widest(groups.map(({ title, note }) => `${title} ${note || "count"}`)));
  return (room + GAP) / Math.max(Math.floor((room + GAP) / (least + GAP)), 1) - GAP;
}

function Rows({ table, groups, palette }: Props & { groups: RowGroup[] }) {
  const { columns, measure, listed } = table;
  const paired = columns.length <= 2;
  const most = greatest(table.groups.flatMap(({ rows }) => rows.map((row) => measureOf(table, row) || 0)));
  const longest = greatest(
    table.groups.flatMap(({ rows }) => rows.map(({ cells }) => brief(cells[measure ?? -1] ?? "").length)),
  );
  const titled = groups.some(({ title }) => title);
  const headless = titled && paired && !listed;
  const [first] = groups;
  return (
    <table style={{ "--figure": `${longest + 1}ch` }}>
      {!listed && titled && (
        <caption>
          <strong>{first?.title}</strong> <span>{first?.note || (headless && columns.at(-1))}</span>
        </caption>
      )}
      <thead class={headless ? "unseen" : undefined}>
        <tr>
          {listed && titled && <th>when</th>}
          {columns.map((name, index) => (
            <th key={index} class={index === measure ? "measure" : undefined}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {groups.flatMap(({ title, rows }) =>
          rows.map((row, nth) => (
            <tr key={`${title} ${nth}`} class={keyClass(palette, row.key)} data-fresh={row.fresh}>
              {listed && titled && <td class="muted">{title}</td>}
              {row.cells.map((cell, index) => (
                <td key={index} title={cell} class={index === measure ? "measure" : cell === row.key ? "keyed" : ""}>
                  {index === measure && paired && (row.key !== null || listed) && (
                    <i style={{ "--share": Math.max(measureOf(table, row) / most || 0, 0) }} />
                  )}
                  {brief(cell)}
                </td>
              ))}
            </tr>
          )),
        )}
      </tbody>
    </table>
  );
}

function Groups({ table, palette }: Props) {
  const [ref, { width }] = useSize<HTMLDivElement>();
  const newest = table.groups.toReversed();
  const style = { "--gap": `${GAP}px`, "--card": `${cardWidth(table, width)}px` };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div class="stream-rows" tabIndex={0} ref={ref} style={style}>
      {table.listed ? (
        <Rows table={table} groups={newest} palette={palette} />
      ) : (
        newest.map((group) => <Rows key={group.title} table={table} groups={[group]} palette={palette} />)
      )}
    </div>
  );
}

/** `children` take the place of the rows. */
export function Table({
  table,
  palette,
  tools,
  children,
}: Props & { tools?: ComponentChildren; children?: ComponentChildren }) {
  const { title, note, total } = table;
  const shown = sum(table.groups.map(({ rows }) => rows.length));
  return (
    <section class="stream-panel stream-table" aria-label={title}>
      <header>
        <h2>{title}</h2>
        <p title={note}>{note}</p>
        {total > 0 && <span>{`${shown < total ? `${figure(shown)} of ` : ""}${counted(total, "row")}`}</span>}
        {tools}
      </header>
      {shown === 0 && <p class="stream-empty">{table.empty}</p>}
      {shown > 0 && (children || <Groups table={table} palette={palette} />)}
    </section>
  );
}
