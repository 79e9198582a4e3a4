// One side of a comparison.

import { ChevronDown } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { sum } from "../arithmetic";
import { bytes, counted, figure } from "../format";
import type { Story } from "../story/story";
import { modelledTime, rowCount } from "../views/fields";
import { BasisTag } from "../views/parts";
import { begun, jobClock, jobTally, total } from "../views/progress";
import { rowsOf, type Shuffle } from "./shuffles";
import { recipeOf, type Work } from "./work";

/** Of more, the list offers the first and the last. */
const MOST_CHOICES = 300;

export interface Side {
  work: Work;
  isPinned: boolean;
  /** Where the playhead stands for it. */
  at: number;
  shuffles: Shuffle[];
  shown: Shuffle | undefined;
  rows: number;
}

export const nameOf = ({ work, isPinned }: Side) => `${work.name}${isPinned ? " of the pinned run" : ""}`;

function Choice(props: { label: string; options: string[]; chosen: number; shown: string; pick(index: number): void }) {
  return (
    <label class="button small picker">
      {props.shown} <ChevronDown size={14} />
      <select aria-label={props.label} onChange={({ currentTarget }) => props.pick(currentTarget.selectedIndex)}>
        {props.options.map((option, index) => (
          <option key={index} selected={index === props.chosen}>
            {option}
          </option>
        ))}
      </select>
    </label>
  );
}

interface CardProps {
  side: Side;
  choices: Work[];
  story: Story;
  pick(work: Work, shuffle?: number): void;
  children: ComponentChildren;
}

export function Card({ side, choices, story, pick, children }: CardProps) {
  const { work, at, shuffles, shown, rows } = side;
  const { start, calls } = recipeOf(work);
  const listed = choices.filter(
    (other, index) => other === work || Math.min(index, choices.length - 1 - index) < MOST_CHOICES / 2,
  );
  const jobs = begun(work.jobs, at);
  const tally = total(jobs.map((job) => jobTally(job, at)));
  const time = sum(jobs.map((job) => jobClock(job, at) - job.played.job.start));
  const prefix = (other: Work) => (other.story === story ? "" : "Pinned · ");
  const known = rows > 0 || at >= work.to;
  return (
    <section class="contender" aria-label={nameOf(side)}>
      <header>
        <code title={work.action}>
          {start}
          {calls.map(({ id, name, detail }, index) => (
            <span key={id}>
              <wbr />
              {(start || index > 0) && "."}
              <b>{name}</b>({detail})
            </span>
          ))}
          {calls.length === 0 && work.action}
        </code>
        <Choice
          label="Job to compare"
          shown={prefix(work) + work.name}
          options={listed.map((other) => `${prefix(other)}${other.name} · ${other.action}`)}
          chosen={listed.indexOf(work)}
          pick={(index) => pick(listed[index] ?? work)}
        />
      </header>
      <p class="headline">
        <strong>{known ? figure(rows) : "?"}</strong> {rows === 1 ? "row" : "rows"} shuffled
      </p>
      <p class="footnotes">
        {work.jobs.some(({ played, to }) => played.job.failure && at >= to) && <span class="warning">failed</span>}
        <span>{counted(tally.succeeded, "task")}</span>
        {at >= work.to && rows > 0 && <span>{bytes(tally.readBytes)}</span>}
        <span>
          {modelledTime(time)} <BasisTag basis="modelled" />
        </span>
        {shown && shuffles.length > 1 && (
          <Choice
            label="Shuffle to draw"
            shown={`Shuffle ${shuffles.indexOf(shown) + 1} of ${shuffles.length}`}
            options={shuffles.map(({ label, transfers }, n) => `${n + 1} · ${label} · ${rowCount(rowsOf(transfers))}`)}
            chosen={shuffles.indexOf(shown)}
            pick={(index) => pick(work, index)}
          />
        )}
      </p>
      {children}
    </section>
  );
}
