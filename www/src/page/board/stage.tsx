// A stage's box, lanes and headings; the driver is drawn the same way.

import { clamp } from "../arithmetic";
import { counted, figure } from "../format";
import type { PanelLook } from "./incidents";
import { right } from "./layout/geometry";
import type { PanelShape } from "./layout/panel";
import { shorten, textWidth } from "./layout/text";
import { Centred, Heading, Rect } from "./shapes";
import type { Camera } from "./viewport";

export type StageState = "waiting" | "running" | "done" | "skipped" | "failed" | "abandoned";

interface Props {
  shape: PanelShape;
  state: StageState;
  camera: Camera;
}

/** How far a stage's titles move right, to stay in sight while it scrolls under them. */
const slide = ({ shape, camera }: Props): number =>
  clamp(camera.left.value + 12 - shape.x, 0, Math.max(shape.width - 230, 0));

export function StageBox(props: Props & { look: PanelLook }) {
  const { shape, state, look } = props;
  const { stage } = shape.panel;
  return (
    <g class={`stage ${state} ${stage ? "" : "driver"}`} data-stage={shape.panel.title}>
      <Rect class="stage-box" box={shape} radius={16} />
      {shape.columns.length === 0 && state === "skipped" && (
        <Centred box={shape} class="quiet">
          not needed
        </Centred>
      )}
      {stage &&
        shape.rows.map(({ row, ...box }, index) => {
          if (look.rows[index]?.hidden) return null;
          const trouble = look.rows[index]?.trouble;
          const bare =
            !shape.columns.some(({ cells }) => cells.some(({ cell }) => cell.lane === index)) && row.kind === "task";
          const hidden = row.kind === "empty" && (state === "waiting" || state === "abandoned");
          const note = hidden ? "" : [row.note, trouble && !bare ? trouble : row.remark].filter(Boolean).join(" · ");
          const y = box.y + (row.kind === "empty" ? box.height / 2 : 15);
          return (
            <g key={box.y} class={`lane lane-${row.kind} ${trouble ? "failed" : ""}`}>
              <title>{`${row.title}: ${note}`}</title>
              <Rect box={box} radius={10} />
              <text x={box.x + 11 + slide(props)} y={y}>
                <tspan class="lane-title">{row.title}</tspan>
                <tspan class="small" dx="8">
                  {shorten(note, box.width - 24 - textWidth(row.title, 13), 13)}
                </tspan>
              </text>
              {bare && (
                <text class="small" x={box.x + 11 + slide(props)} y={y + 21}>
                  {trouble ?? (row.task?.status === "success" ? "" : "starting…")}
                </text>
              )}
            </g>
          );
        })}
    </g>
  );
}

function statusOf({ panel }: PanelShape, state: StageState): string {
  if (!panel.stage) return "";
  if (panel.columns[0]?.echoes !== undefined) return "read again";
  const { partitions, wanted } = panel.stage;
  if (state === "skipped") return "skipped";
  if (state === "failed") return panel.stage.status === "fetchFailed" ? "fetch failed" : "failed";
  if (state === "abandoned") return "never ran";
  if (panel.stage.status === "skipped" || panel.stage.status === "neverRan") return counted(partitions, "partition");
  const tasks = wanted < partitions ? `${figure(wanted)} of ${counted(partitions, "task")}` : counted(wanted, "task");
  return state === "done" ? `✓ ${tasks}` : tasks;
}

/** It stays in sight while a tall stage scrolls under it. */
export function StageHead(props: Props & { now: number | "stage" | null }) {
  const { shape, state, now, camera } = props;
  const drop = clamp(camera.top.value - shape.y, 0, Math.max(shape.height - shape.headHeight - 60, 0));
  const [title, label] = shape.slim ? [20, 47] : [23, 54];
  return (
    <g class={`stage ${state}`} transform={`translate(0 ${shape.y + drop})`}>
      {drop > 0 && (
        <Rect
          class="head-cover"
          box={{ x: shape.x + 1, y: -1, width: shape.width - 2, height: shape.headHeight }}
          radius={0}
        />
      )}
      {now === "stage" && (
        <Rect
          class="now-pill"
          box={{
            x: shape.x + 8 + slide(props),
            y: title - 14,
            width: textWidth(shape.panel.title, 18) + 20,
            height: 28,
          }}
          radius={14}
        />
      )}
      <text class={`stage-title ${now === "stage" ? "now" : ""}`} x={shape.x + 18 + slide(props)} y={title}>
        {shape.panel.title}
      </text>
      <text class="small stage-status" x={right(shape) - 16} y={title + 1} text-anchor="end">
        {statusOf(shape, state)}
      </text>
      {shape.columns
        .filter(({ x, width }) => camera.near(x, width))
        .map(({ column, x, label: text, where, detail }) => (
          <g key={column.id} data-heading={column.label}>
            <title>{[column.label, column.detail].filter(Boolean).join(": ")}</title>
            <Heading x={x} y={label} text={text} now={now === column.id} />
            <text class="small" x={x} y={label + 21}>
              {where}
            </text>
            <text class="small mono" x={x} y={label + 38}>
              {detail}
            </text>
          </g>
        ))}
    </g>
  );
}
