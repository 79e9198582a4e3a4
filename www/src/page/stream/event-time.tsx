// Rows by the time that they hold, among the windows and the watermark.

import type { EventDot } from "../../generated/EventDot";
import type { EventTime as Axis } from "../../generated/EventTime";
import type { WindowView } from "../../generated/WindowView";
import { clamp } from "../arithmetic";
import { percent } from "../format";
import { useSize } from "../hooks";
import { keyClass, type Palette } from "../story/palette";
import { FATES } from "./log";

/** In pixels: the room that a flag on the axis takes, that a tick's label takes, and that a letter of a dot's takes. */
const FLAG = 112;
const TICK = 50;
const LETTER = 6;

/** Whether so many dots would hide the labels of their neighbours that all are better drawn as thin marks. */
function isDense(dots: EventDot[], width: number): boolean {
  const covered = dots.filter(({ at, lane, label }, index) =>
    dots.some(
      (other, nth) =>
        nth > index && other.lane === lane && Math.abs(other.at - at) * width < (label.length + 1) * LETTER,
    ),
  );
  return covered.length > Math.max(dots.length / 3, 5);
}

function Window({ window: { from, to, label, closed, tier, lane } }: { window: WindowView }) {
  const width = percent(Math.min(to, 1) - Math.max(from, 0));
  const state = closed ? "closed" : "open";
  return (
    <div
      class={lane === null ? "time-window" : "time-session"}
      data-closed={closed}
      title={`${label}, ${state}`}
      style={{ left: percent(from), width, "--tier": tier, "--lane": lane ?? 0 }}
    >
      {lane === null && (
        <span>
          <strong>{label}</strong> {state}
        </span>
      )}
    </div>
  );
}

export function EventTime({ axis, palette }: { axis: Axis; palette: Palette }) {
  const { lanes, ticks, windows, watermark, dots, note } = axis;
  const tiers = windows.some(({ lane }) => lane === null) ? axis.tiers : 0;
  const late = dots.findLast(({ fate }) => fate === "late");
  const closed = windows.filter((window) => window.closed).length;
  const summary = `${windows.length - closed} open windows and ${closed} closed. Watermark: ${watermark?.label ?? "none"}.`;
  const [ref, { width }] = useSize<HTMLDivElement>();
  /** The middle of a flag, which stays within the axis. */
  const middle = ({ at }: { at: number }) => clamp(at * width, FLAG / 2 - 8, width - FLAG / 2);
  const flagged = late && !(watermark && Math.abs(middle(late) - middle(watermark)) < FLAG) ? late : undefined;
  const flags = [watermark, flagged].flatMap((flag) => (flag ? middle(flag) : []));
  const isClear = (at: number) => flags.every((flag) => Math.abs(flag - at * width) > (FLAG + TICK) / 2);
  const dense = isDense(dots, width);
  return (
    <section class="stream-panel event-time" aria-label="Event time">
      <header>
        <h2>Event time</h2>
        <p title={note}>{note}</p>
      </header>
      <div class="time-grid" role="img" aria-label={summary} style={{ "--tiers": tiers, "--lanes": lanes.length || 1 }}>
        <div class="time-lanes">
          {lanes.map((lane) => (
            <span key={lane} class={`keyed ${keyClass(palette, lane)}`} title={lane}>
              {lane}
            </span>
          ))}
        </div>
        <div class="time-plot" data-sliding={tiers > 1} ref={ref}>
          {ticks.length === 0 && <p class="stream-empty">No row has come yet.</p>}
          {windows.map((window, index) => (
            <Window key={index} window={window} />
          ))}
          {watermark && <div class="time-watermark" style={{ left: percent(watermark.at) }} />}
          {dots.map(({ at, lane, label, time, fate }, index) => (
            <span
              key={index}
              class={`time-dot ${keyClass(palette, lanes[lane] ?? null)}`}
              data-fate={fate}
              title={`${lanes[lane]} at ${time}, ${FATES[fate]}`}
              style={{ left: percent(at), "--lane": lane }}
            >
              {fate === "late" ? "✕" : !dense && label}
            </span>
          ))}
          <div class="time-axis">
            {ticks
              .filter(({ at }) => isClear(at))
              .map(({ at, label }) => (
                <span key={at} style={{ left: percent(at), "--at": at % 1 ? 0.5 : at }}>
                  {label}
                </span>
              ))}
            {flagged && (
              <b class="late" style={{ left: `${middle(flagged)}px` }}>
                {flagged.at < 0 && "◂ "}late: dropped
              </b>
            )}
            {watermark && (
              <b style={{ left: `${middle(watermark)}px` }}>
                {watermark.at < 0 && "◂ "}Watermark {watermark.label}
              </b>
            )}
          </div>
        </div>
      </div>
    </section>
  );
}
