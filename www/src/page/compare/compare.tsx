// The Compare tab: two actions' shuffles, of this run or a pinned one, on one scale.

import { signal } from "@preact/signals";
import { FastForward, Pin, PinOff } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useMemo } from "preact/hooks";
import { clamp, sum } from "../arithmetic";
import { Blank, NothingYet } from "../board/blank";
import { figure } from "../format";
import { useSize } from "../hooks";
import type { Session } from "../state/session";
import { colourKeys, keyClass, type Palette } from "../story/palette";
import type { Story } from "../story/story";
import { rowCount } from "../views/fields";
import { useTick } from "../views/parts";
import { Card, nameOf, type Side } from "./card";
import { ShuffleDiagram, STAGE_HEAD } from "./diagram";
import { arrange, diagramOf } from "./layout";
import { rowsOf, sendersOf, shufflesOf } from "./shuffles";
import { type Work, worksOf } from "./work";
import "../styles/compare.css";

/** These outlive the tab and the run. */
const pinned = signal<{ story: Story; works: Work[] } | null>(null);
const picks = signal<({ story: WeakRef<Story>; work: number; shuffle?: number } | undefined)[]>([]);

const ENDED = Number.POSITIVE_INFINITY;
const NARROWEST_CARD = 340;
const STACKED_HEIGHT = 290;
const GAP = 14;
/** All of a card but its diagram's bars. */
const CARD_CHROME = 132 + STAGE_HEAD;

function latest(works: Work[], wanted: number): Work[] {
  const chosen = works.toSorted((a, b) => a.interest - b.interest).slice(-wanted);
  return chosen.sort((a, b) => a.from - b.from);
}

function paletteOf(sides: (Side | undefined)[]): Palette {
  const rows = new Map<string, number>();
  for (const { key, rows: count } of sides.flatMap((side) => side?.shown?.transfers ?? [])) {
    if (key !== null) rows.set(key, (rows.get(key) ?? 0) + count);
  }
  const heaviest = [...rows].sort(([, a], [, b]) => b - a).map(([key]) => key);
  return colourKeys(heaviest, sides[0]?.work.jobs[0].played.palette ?? new Map());
}

export function Compare({ session }: { session: Session }) {
  const { story, step, atEnd, length } = session.player;
  const at = useTick(session.player);
  const [ref, view] = useSize<HTMLDivElement>();
  const all = useMemo(() => worksOf(story, session.ranSource.value ?? ""), [story, length.value]);
  const own = all.filter(({ from }) => from <= step.value);
  const earlier = pinned.value && pinned.value.story !== story ? pinned.value.works : [];
  const choices = [...earlier, ...own];

  const sides = useMemo(() => {
    const usual = earlier.length > 0 ? [latest(earlier, 1)[0], latest(own, 1)[0]] : latest(own, 2);
    return [0, 1].map((index): Side | undefined => {
      const pick = picks.value[index];
      const picked = choices.find((work) => work.story === pick?.story.deref() && work.from === pick.work);
      const work = picked ?? usual[index];
      if (!work) return undefined;
      const isPinned = work.story !== story;
      const shuffles = shufflesOf(work.jobs, isPinned ? ENDED : step.value);
      const largest = shuffles.toSorted((a, b) => rowsOf(b.transfers) - rowsOf(a.transfers))[0];
      const shown = (picked && shuffles[pick?.shuffle ?? -1]) ?? largest;
      const rows = sum(shuffles.map(({ transfers }) => rowsOf(transfers)));
      return { work, isPinned, at: ENDED, shuffles, shown, rows };
    });
  }, [all, step.value, pinned.value, picks.value]).map((side) => side && (side.isPinned ? side : { ...side, at }));

  const stacked = view.width < 2 * NARROWEST_CARD + GAP;
  const width = (stacked ? view.width : (view.width - GAP) / 2) - 22;
  const [left, right] = sides;
  const { palette, diagrams, height, lines } = useMemo(() => {
    const palette = paletteOf(sides);
    const diagrams = sides.map((side) => side?.shown && diagramOf(side.shown, palette));
    const drawn = diagrams.filter((diagram) => diagram !== undefined);
    return { palette, diagrams, ...arrange(drawn, stacked ? STACKED_HEIGHT : view.height - CARD_CHROME) };
  }, [left?.shown, right?.shown, view]);

  const skip = !atEnd.value && (
    <button type="button" class="button small" onClick={() => session.player.toEnd()}>
      <FastForward size={13} fill="currentColor" />
      Skip to the end
    </button>
  );
  const nothing = choices.length === 0;
  return (
    <div class="compare" data-stacked={stacked}>
      {story.steps.length === 0 && nothing && <NothingYet session={session} />}
      {story.steps.length > 0 && nothing && (
        <Blank title="Nothing to compare yet">
          Once jobs have run, two of them stand here side by side, with the rows that each one shuffles. {skip}
        </Blank>
      )}
      {!nothing && (
        <header>
          <Verdict sides={sides} />
          <PinButton session={session} works={all} />
          <Keys palette={palette} />
        </header>
      )}
      <div class="compared" ref={ref}>
        {!nothing &&
          view.width > 0 &&
          sides.map((side, index) => {
            if (!side) return <Vacancy key={index} skip={skip} session={session} />;
            const diagram = diagrams[index];
            const progress = clamp(side.at - (side.shown?.step ?? 0), 0, 1);
            return (
              <Card key={index} side={side} choices={choices} story={story} pick={(...to) => choose(index, ...to)}>
                {diagram ? (
                  <ShuffleDiagram
                    diagram={diagram}
                    palette={palette}
                    width={width}
                    height={height}
                    progress={progress}
                    brief={lines < 3}
                  />
                ) : (
                  <p class="vacancy">
                    {side.at < side.work.to
                      ? "No row has crossed a shuffle yet."
                      : "Every row stayed in its partition."}
                  </p>
                )}
              </Card>
            );
          })}
      </div>
    </div>
  );
}

function choose(side: number, work: Work, shuffle?: number): void {
  const pick = { story: new WeakRef(work.story), work: work.from, shuffle };
  picks.value = [0, 1].map((index) => (index === side ? pick : picks.value[index]));
}

function Verdict({ sides }: { sides: (Side | undefined)[] }) {
  const [less, more] = sides
    .filter((side) => side && side.at >= side.work.to)
    .sort((a, b) => (a?.rows ?? 0) - (b?.rows ?? 0));
  if (!less || !more) return <p class="verdict muted">Two jobs, side by side, on one scale.</p>;
  if (less.rows === more.rows) {
    return (
      <p class="verdict">
        Both shuffle <strong>{less.rows === 0 ? "nothing" : rowCount(less.rows)}</strong>.
      </p>
    );
  }
  const combines = ({ shuffles }: Side) => shuffles.flatMap(sendersOf).some(({ before, rows }) => before > rows);
  const ratio = more.rows / less.rows;
  const fewer = ratio >= 2 ? `${figure(Number(ratio.toFixed(ratio < 10 ? 1 : 0)))}×` : figure(more.rows - less.rows);
  return (
    <p class="verdict">
      {nameOf(less)} {less.work.jobs.length > 1 ? "shuffle" : "shuffles"}{" "}
      <strong>{less.rows === 0 ? "nothing" : `${fewer} fewer ${fewer === "1" ? "row" : "rows"}`}</strong>
      {combines(less) && !combines(more) ? ": equal keys are combined in each partition first." : "."}
    </p>
  );
}

function PinButton({ session, works }: { session: Session; works: Work[] }) {
  const { player, running } = session;
  const { story } = player;
  const set = (run: typeof pinned.value) => {
    pinned.value = run;
    picks.value = [];
    if (run) player.toEnd();
  };
  return (
    <span class="pins">
      {pinned.value && (
        <button type="button" class="button small" onClick={() => set(null)}>
          <PinOff size={14} />
          Unpin
        </button>
      )}
      {pinned.value?.story !== story && (
        <button
          type="button"
          class="button small"
          disabled={running.value || works.length === 0}
          title="Keep this run’s jobs, to compare them with the next run’s"
          onClick={() => set({ story, works })}
        >
          <Pin size={14} />
          Pin this run
        </button>
      )}
    </span>
  );
}

function Keys({ palette }: { palette: Palette }) {
  return (
    <p class="keys">
      {[...palette.keys()].map((key) => (
        <span key={key} class={keyClass(palette, key)} title={key}>
          {key}
        </span>
      ))}
      <small>Width is rows, on one scale; at least a hairline.</small>
    </p>
  );
}

function Vacancy({ session, skip }: { session: Session; skip: ComponentChildren }) {
  const { running, player } = session;
  const advice =
    pinned.value?.story === player.story
      ? "This run is pinned. Change the code and run it: the new job appears here."
      : "Add a second action to the program. Or pin this run, change the code and run it again.";
  return (
    <p class="vacancy">
      {skip || running.value ? "The next job appears here when the playhead gets there." : advice}
      {skip}
    </p>
  );
}
