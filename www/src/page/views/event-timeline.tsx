import { greatest } from "../arithmetic";
import { counted, pixels } from "../format";
import { useSize } from "../hooks";
import type { Session } from "../state/session";
import { clusterAt } from "../story/cluster";
import { modelledTime } from "./fields";
import { BasisTag, Part, showOnBoard, stateTone, stateWord } from "./parts";
import { begun, type Task } from "./progress";
import { type Axis, type Bar, barsOf, ticksOf, xOf } from "./tracks";

/** A job or a stage, over its tasks. */
export interface Band {
  label: string;
  start: number;
  end: number;
  open(): void;
}

interface Props {
  session: Session;
  /** Where the playhead stands, or else where the thing shown ended. */
  at: number;
  clock: { start: number; now: number; end: number };
  bands: Band[];
  tasks: Task[];
  remark?: string;
}

const TRACK = 24;
const TICK_SPACING = 80;

/** The fullest wording that fits a width. */
const fitting = (width: number, ...texts: string[]) => texts.find((text) => text.length * 6.8 + 10 <= width);

function describe({ tasks, state }: Bar): string {
  const { lane, stage } = tasks[0];
  if (tasks.length > 1) return `${counted(tasks.length, "task")}, from stage ${stage.id}, partition ${lane.partition}`;
  const facts = [
    `Stage ${stage.id}, partition ${lane.partition}`,
    lane.speculative ? "speculative copy" : lane.attempt > 0 && `attempt ${lane.attempt}`,
    stateWord(state).toLowerCase(),
    state !== "running" && modelledTime(lane.finish - lane.launch),
  ];
  return facts.filter(Boolean).join(" · ");
}

function labelOf({ tasks, state, left, right }: Bar): string | undefined {
  const { partition, speculative, attempt } = tasks[0].lane;
  const again = speculative ? "speculative" : attempt > 0 ? "retry" : undefined;
  const news = state === "success" || state === "running" ? again : stateWord(state).toLowerCase();
  if (tasks.length > 1) return fitting(right - left, counted(tasks.length, "task"));
  if (!news) return fitting(right - left, `partition ${partition}`, `${partition}`);
  return fitting(right - left, `partition ${partition} · ${news}`, `${partition} · ${news}`, `${partition}`);
}

const kindOf = ({ state, tasks }: Bar) =>
  state === "success" && tasks[0].lane.speculative ? "speculative" : stateTone(state);

const LEGEND = {
  good: "succeeded",
  now: "running",
  lost: "failed or lost",
  speculative: "speculative",
  idle: "killed",
};

export function EventTimeline({ session, at, clock, bands, tasks, remark }: Props) {
  const [ref, { width }] = useSize<HTMLDivElement>();
  const axis: Axis = { ...clock, width: Math.max(width, 1) };
  const bars = barsOf(begun(tasks, at), axis, at, clock.now);
  const kinds = new Set([...bars.values()].flatMap((own) => own.map(kindOf)));
  const { executors } = clusterAt(session.player.story, Math.floor(at));
  const ids = [...new Set([...executors.keys(), ...bars.keys()])].sort((a, b) => a - b);
  const legend = (
    <p class="timeline-legend">
      <BasisTag basis="modelled" />
      {remark && <small>{remark}</small>}
      {Object.entries(LEGEND).map(
        ([kind, word]) =>
          kinds.has(kind) && (
            <span key={kind}>
              <i data-tone={kind} /> {word}
            </span>
          ),
      )}
    </p>
  );
  return (
    <Part title="Event Timeline" aside={legend}>
      <div class="timeline">
        <div class="timeline-grid" ref={ref}>
          {ticksOf(axis, TICK_SPACING).map((time) => (
            <span key={time} style={pixels({ left: xOf(axis, clock.start + time) })}>
              {xOf(axis, clock.start + time) < width - 36 && modelledTime(time)}
            </span>
          ))}
          {clock.now < clock.end && <b style={pixels({ left: xOf(axis, clock.now) })} />}
        </div>
        {bands.length > 0 && (
          <div class="timeline-bands">
            {bands.map(({ label, start, end, open }, index) => {
              const [left, room] = [xOf(axis, start), xOf(axis, end) - xOf(axis, start)];
              return (
                <button key={index} type="button" style={pixels({ left, width: room })} title={label} onClick={open}>
                  {fitting(room, label, label.replace(/ [·(].*/, ""), /\d+/.exec(label)?.[0] ?? "")}
                </button>
              );
            })}
          </div>
        )}
        {ids.map((id) => {
          const own = bars.get(id) ?? [];
          const state = executors.get(id);
          return (
            <div key={id} class="timeline-row" data-executor={id}>
              <span>
                Executor {id} {state !== "added" && <small class="warning">{state}</small>}
              </span>
              <div style={pixels({ height: TRACK * (greatest(own.map((bar) => bar.track)) + 1) })}>
                {own.map((bar) => (
                  <button
                    key={bar.tasks[0].lane.task}
                    type="button"
                    tabIndex={-1}
                    data-tone={kindOf(bar)}
                    style={pixels({ top: bar.track * TRACK, left: bar.left, width: bar.right - bar.left })}
                    title={describe(bar)}
                    aria-label={describe(bar)}
                    onClick={() => showOnBoard(session, Math.ceil(bar.tasks[0].to) - 1)}
                  >
                    {labelOf(bar)}
                  </button>
                ))}
              </div>
            </div>
          );
        })}
      </div>
    </Part>
  );
}
