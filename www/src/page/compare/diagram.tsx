import { TriangleAlert } from "lucide-preact";
import { clamp, sum } from "../arithmetic";
import { bandOf, curve, pathOf } from "../board/layout/geometry";
import { textWidth } from "../board/layout/text";
import { counted, figure, numbered, pixels } from "../format";
import { ShuffleIcon } from "../icons";
import { keyClass, type Palette } from "../story/palette";
import type { Stage } from "../story/types";
import { rowCount } from "../views/fields";
import type { Diagram, Ribbon, Slot } from "./layout";

const BAR = 16;
/** From the top of a stage's box to its first bar. */
export const STAGE_HEAD = 48;

interface Props {
  diagram: Diagram;
  palette: Palette;
  width: number;
  height: number;
  /** How far the rows have crossed. */
  progress: number;
  /** Leaves out the small print beside each bar. */
  brief: boolean;
}

const stagesOf = (slots: Slot[]): Stage[] => [
  ...new Map(slots.flatMap(({ ends }) => ends.map(({ stage }) => [stage.id, stage] as const))).values(),
];

const ribbonTitle = ({ key, rows }: Ribbon) => [key, rowCount(rows)].filter((part) => part !== null).join(" · ");

export function ShuffleDiagram({
  diagram: { senders, receivers, ribbons },
  palette,
  width,
  height,
  progress,
  brief,
}: Props) {
  const [left, right] = [clamp(width * 0.3, 120, 190), width - clamp(width * 0.38, 152, 240)];
  const [start, end] = [left - 8, right + 8];
  const top = ribbons[0];
  const level = top && Math.abs(top.toY - top.fromY) < top.width - 18 && textWidth(ribbonTitle(top), 12) < right - left;
  const all = sum(receivers.map(({ rows }) => rows));
  return (
    <div class="diagram" data-brief={brief} style={pixels({ height: height + STAGE_HEAD })}>
      <Side slots={senders} sending brief={brief} style={pixels({ width: left })} all={all} />
      <p class="between" style={pixels({ left, width: right - left })}>
        <ShuffleIcon /> {right - left > 84 && "Shuffle"}
      </p>
      <Side slots={receivers} style={pixels({ left: right, right: 0 })} all={all} waiting={progress < 1} />
      <svg
        style={pixels({ top: STAGE_HEAD })}
        width={width}
        height={height}
        role="img"
        aria-label="Rows that cross the shuffle"
      >
        {senders.map((slot, index) => (
          <Bar key={index} slot={slot} x={start - BAR} end="fromY" palette={palette} />
        ))}
        <svg width={start + (end - start) * progress} height={height} aria-hidden="true">
          {ribbons.map((ribbon, index) => {
            const thin = ribbon.width < 2;
            const inset = thin ? ribbon.width / 2 : 0;
            const edge = curve({ x: start, y: ribbon.fromY + inset }, { x: end, y: ribbon.toY + inset });
            return (
              <path
                key={index}
                class={`${thin ? "hairline" : "flow"} ${keyClass(palette, ribbon.key)}`}
                d={thin ? pathOf(edge) : bandOf(edge, [ribbon.width, ribbon.width])}
                stroke-width={ribbon.width}
              >
                <title>{ribbonTitle(ribbon)}</title>
              </path>
            );
          })}
          {level && (
            <text x={(start + end) / 2} y={(top.fromY + top.toY + top.width) / 2}>
              {ribbonTitle(top)}
            </text>
          )}
        </svg>
        {progress >= 1 &&
          receivers.map((slot, index) => <Bar key={index} slot={slot} x={end} end="toY" palette={palette} />)}
      </svg>
    </div>
  );
}

function Bar({ slot, x, end, palette }: { slot: Slot; x: number; end: "fromY" | "toY"; palette: Palette }) {
  return (
    <g shape-rendering="crispEdges">
      {slot.before > slot.rows && (
        <rect class="uncombined" x={x} y={slot.y} width={BAR} height={slot.height}>
          <title>{rowCount(slot.before)} before equal keys are combined</title>
        </rect>
      )}
      {slot.ribbons.map((ribbon, index) => (
        <rect
          key={index}
          class={keyClass(palette, ribbon.key)}
          x={x}
          y={ribbon[end]}
          width={BAR}
          height={ribbon.width}
        />
      ))}
    </g>
  );
}

function workOf({ status, columns }: Stage, sending: boolean): string {
  if (status === "skipped") return "skipped";
  const labels = columns.filter(({ role }) => role !== "buckets" && role !== "fetch").map(({ label }) => label);
  return (sending ? labels.at(-1) : [...new Set(labels)].slice(0, 2).join(", ")) ?? "";
}

function Side(props: {
  slots: Slot[];
  style: Record<string, string>;
  all: number;
  sending?: boolean;
  waiting?: boolean;
  brief?: boolean;
}) {
  const { slots, sending = false, waiting } = props;
  const stages = stagesOf(slots);
  const [first, last] = [stages[0], stages.at(-1)];
  const work = [...new Set(stages.map((stage) => workOf(stage, sending)))].join(", ");
  const title =
    stages.length === 2 ? `Stages ${first?.id}, ${last?.id}` : numbered("Stage", first?.id ?? 0, last?.id ?? 0);
  return (
    <div class={sending ? "senders" : "receivers"} style={props.style}>
      <h3 title={work}>
        {title} <small>{work}</small>
      </h3>
      {slots.map((slot, index) => (
        <div key={index} class="end" style={pixels({ top: STAGE_HEAD + slot.labelY })}>
          {sending ? (
            <Sender slot={slot} several={stages.length > 1} brief={props.brief} />
          ) : (
            <Receiver slot={slot} waiting={waiting} />
          )}
          {!waiting && slot.ends[0].skewed && (
            <p class="skew">
              <strong>
                <TriangleAlert size={14} /> Skewed: {Math.floor((slot.rows / props.all) * 100)}%
              </strong>
              The stage waits for this one task.
            </p>
          )}
        </div>
      ))}
    </div>
  );
}

const nameOf = ({ ends }: Slot) => (ends.length > 1 ? counted(ends.length, "other") : `Partition ${ends[0].partition}`);

function Sender({ slot, several, brief }: { slot: Slot; several: boolean; brief?: boolean }) {
  const { ends, rows, before } = slot;
  const where = several ? `stage ${ends[0].stage.id}` : `executor ${ends[0].executor}`;
  return (
    <>
      <strong>{nameOf(slot)}</strong>
      {before > rows ? (
        <>
          <small>{rowCount(before)}</small>
          <span title={`Combines ${rowCount(before)} into ${figure(rows)}`}>
            {brief ? `${figure(before)} →` : "sends"} {figure(rows)}
          </span>
        </>
      ) : (
        <>
          <small>{ends.length > 1 ? "together" : where}</small>
          <span>{rowCount(rows)}</span>
        </>
      )}
    </>
  );
}

function Receiver({ slot, waiting }: { slot: Slot; waiting?: boolean }) {
  const keys = [...new Set(slot.ribbons.map(({ key }) => key))];
  const named = keys.filter((key) => key !== null);
  const list = named.length === 0 ? "" : [...named, ...(named.length < keys.length ? ["others"] : [])].join(", ");
  const { ends, rows } = slot;
  // Bare numbers would read as counts.
  const caption = /^[-\d]/.test(list) ? `${keys.length > 1 ? "keys" : "key"} ${list}` : list;
  return (
    <>
      <strong>{nameOf(slot)}</strong>
      <b class={ends[0].skewed && !waiting ? "warning" : ""}>{waiting ? "?" : rows > 0 ? rowCount(rows) : "empty"}</b>
      <small title={list}>{(!waiting && caption) || (ends.length === 1 && `executor ${ends[0].executor}`)}</small>
    </>
  );
}
