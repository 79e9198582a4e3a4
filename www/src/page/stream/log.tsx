// A source as a log: what the query has read, what the latest batch took, and what waits.

import type { BatchCard } from "../../generated/BatchCard";
import type { LogKind } from "../../generated/LogKind";
import type { LogView } from "../../generated/LogView";
import type { Slot } from "../../generated/Slot";
import type { Stretch } from "../../generated/Stretch";
import { clamp, greatest, sum } from "../arithmetic";
import { textWidth } from "../board/layout/text";
import { figure } from "../format";
import { useSize } from "../hooks";
import { keyClass, type Palette } from "../story/palette";

const FEED = "Nothing has arrived. Type a line, or choose a producer.";
const KINDS: Record<LogKind, { noun: string; simulated?: string; empty?: string }> = {
  kafka: { noun: "Topic", simulated: "A partitioned log in this page plays the part of a Kafka broker.", empty: FEED },
  socket: { noun: "Socket", simulated: "No port is open: the terminal here plays the part of nc.", empty: FEED },
  rate: { noun: "Rate" },
  files: { noun: "Folder", empty: "No file has been found in it yet." },
  queue: { noun: "Queue" },
};

export const FATES: Record<Slot["fate"], string> = {
  unread: "never read",
  done: "read",
  fresh: "in the latest batch",
  waiting: "waiting",
  late: "late: dropped",
  lost: "lost",
};

const GAP = 3;
/** What the names of partitions and the frame around the batch take of a row. */
const MARGINS = 56;
/** The least that the headings above the batch and the backlog need. */
const HEADING = 84;
/** A pile of this many records fills half of the room that it has. */
const HALF_PILE = 20;

function Chip({ slot, palette }: { slot: Slot; palette: Palette }) {
  const { offset, key, label, text, fate } = slot;
  const title = `Offset ${figure(offset)}, ${FATES[fate]}${key === null ? "" : `\nkey ${key}`}\n${text}`;
  return (
    <span class={`log-chip ${keyClass(palette, key)}`} data-fate={fate} title={title.trim()}>
      {label || "''"}
    </span>
  );
}

/** The last of its `room` places counts what does not fit. In a backlog, that is a pile which grows. */
function Chips({ stretch: { count, slots }, room, palette }: { stretch: Stretch; room: number; palette: Palette }) {
  const shown = slots.slice(0, count > Math.min(room, slots.length) ? room - 1 : room);
  const more = count - shown.length;
  return (
    <>
      {shown.map((slot) => (
        <Chip key={slot.offset} slot={slot} palette={palette} />
      ))}
      {more > 0 && (
        <span class="log-more" style={{ "--pile": more / (more + HALF_PILE) }}>
          +{figure(more)}
        </span>
      )}
    </>
  );
}

export function Log({ log, batch, palette }: { log: LogView; batch: BatchCard | undefined; palette: Palette }) {
  const [ref, { width }] = useSize<HTMLDivElement>();
  const { noun, simulated, empty } = KINDS[log.kind];
  const { partitions } = log;
  const slots = partitions.flatMap(({ earlier, batch, waiting }) => [...earlier, ...batch.slots, ...waiting.slots]);
  const widest = greatest(slots.map(({ label }) => textWidth(label, 13)));
  const pitch = clamp(Math.ceil(widest / 8) * 8 + 12, 44, Math.max(width / 6.5, 64)) + GAP;
  const places = Math.max(Math.floor((width - MARGINS) / pitch), 3);
  const taken = Math.min(greatest(partitions.map(({ batch }) => batch.count)), Math.ceil(places * 0.4), 8);
  const batchWidth = taken && Math.max(taken * pitch, HEADING - 12);
  const waitingWidth = Math.max(Math.round(width * 0.3), HEADING);
  const backlog = greatest(partitions.map(({ waiting }) => waiting.count));
  const fit = clamp(Math.floor(waitingWidth / pitch), 1, 8);
  // The longer the backlog, the more of its room goes to the pile.
  const waiting = backlog <= fit ? fit : backlog <= 2 * fit ? Math.min(fit, 2) : 1;
  const earlier = Math.floor((width - MARGINS - batchWidth - waitingWidth) / pitch);
  const running = batch?.status === "running";
  const committed = figure(sum(partitions.map(({ committed }) => committed)));
  return (
    <section class="stream-panel log" aria-label={`${noun} ${log.name}`}>
      <header>
        <h2>
          {noun} <span>{log.kind === "rate" ? "" : log.name}</span>
        </h2>
        {simulated && (
          <span class="stream-tag" title={simulated}>
            simulated
          </span>
        )}
        <p>
          {[log.count > partitions.length && `${partitions.length} of ${log.count} partitions`, log.legend]
            .filter(Boolean)
            .join(" · ")}
        </p>
        <span>▾ {committed} committed</span>
        {log.lost > 0 && <strong class="warning">{figure(log.lost)} lost</strong>}
      </header>
      <div
        class="log-grid"
        ref={ref}
        data-running={running}
        style={{ "--chip": `${pitch - GAP}px`, "--batch": `${batchWidth}px`, "--waiting": `${waitingWidth}px` }}
      >
        <div class="log-names">
          <span />
          {partitions.map((_, index) => (
            <span key={index} title={`Partition ${index}`}>
              {log.count > 1 && `P${index}`}
            </span>
          ))}
        </div>
        <div class="log-earlier">
          {slots.length === 0 && log.lost === 0 && <p class="stream-empty">{empty}</p>}
          <span>{earlier > 1 && partitions.some(({ earlier }) => earlier.length > 0) && "earlier"}</span>
          {partitions.map((partition, index) => (
            <div key={index}>
              {partition.earlier.slice(Math.max(partition.earlier.length - earlier, 0)).map((slot) => (
                <Chip key={slot.offset} slot={slot} palette={palette} />
              ))}
            </div>
          ))}
        </div>
        {taken > 0 && (
          <div class="log-batch">
            <span>batch {batch?.batch}</span>
            {partitions.map((partition, index) => (
              <div key={index}>
                <Chips stretch={partition.batch} room={taken} palette={palette} />
              </div>
            ))}
          </div>
        )}
        <div class="log-offsets">
          <span aria-hidden="true">▾</span>
          {partitions.map(({ committed }, index) => (
            <div key={index} title={`Committed offset ${figure(committed)}: a restart would read on from here`} />
          ))}
        </div>
        <div class="log-waiting">
          <span>backlog {figure(log.backlog)}</span>
          {partitions.map((partition, index) => (
            <div key={index}>
              <Chips stretch={partition.waiting} room={waiting} palette={palette} />
            </div>
          ))}
        </div>
      </div>
    </section>
  );
}
