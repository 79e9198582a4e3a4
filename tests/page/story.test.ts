import { expect, test } from "vitest";
import { glide, holdTime, motionTime, play, stepAt } from "../../www/src/page/story/playhead";
import { aroundSummary, tailOf } from "../../www/src/page/story/printed";
import { Story } from "../../www/src/page/story/story";
import { placeLabels, timelineOf } from "../../www/src/page/story/timeline";
import { chennai, define, once, played, print, shuffleJob, step } from "./stories";

test("output belongs after the step before it, however the entries arrive", () => {
  const entries = [print("a"), ...define(0, []), print("b"), print("c"), step({ type: "end" })];
  const piecemeal = new Story();
  for (const entry of entries) piecemeal.add([entry]);
  expect(piecemeal).toEqual(new Story(entries));
  expect(piecemeal.printed).toMatchObject([
    { text: "a", after: 0 },
    { text: "bc", after: 1 },
  ]);
});

test("the end leaves the last job on the board", () => {
  const story = new Story([...played(chennai()), step({ type: "end" })]);
  expect(story.jobAt(story.steps.length - 1)).toBe(story.jobs[0]);
});

test("a line with several calls is marked by the weightiest", () => {
  const lines = { first: 1, last: 1 };
  const story = new Story([...define(0, []), ...define(1, [0], { kind: "wide", lines }), ...define(2, [1], { lines })]);
  expect([...story.marks]).toEqual([[1, "wide"]]);
});

const call = (name: string, line: number) =>
  ({ type: "action", name, node: 0, lines: { first: line, last: line } }) as const;

test("a transformation that runs jobs is not marked as an action", () => {
  const sortBy = define(0, [], { name: "sortBy", kind: "wide" });
  const story = new Story([...sortBy, call("sortBy", 1), ...played(chennai()), call("count", 2)]);
  expect([...story.marks.values()]).toEqual(["wide", "action"]);
});

test("a fit is marked as an action only if it runs a job", () => {
  const story = new Story([call("fit", 1), call("fit", 2), ...played(chennai())]);
  expect([...story.marks]).toEqual([[2, "action"]]);
});

test("six keys have colours, and keep them from job to job", () => {
  const job = (keys: string) => shuffleJob([[once(...keys)]], 1, () => 0);
  const { jobs } = new Story([...played(job("abcdefg")), ...played(job("xca"), 1)]);
  expect(Object.fromEntries(jobs[0].palette)).toEqual({ a: 1, b: 2, c: 3, d: 4, e: 5, f: 6 });
  expect(Object.fromEntries(jobs[1].palette)).toEqual({ x: 2, c: 3, a: 1 });
});

test("playing rests on each complete step, and gliding back retraces it", () => {
  const { steps } = new Story(played(chennai()));
  const arrived = play(steps, { playhead: 0.5, rested: 0 }, motionTime(steps[0]));
  expect(arrived.playhead).toBe(1);
  expect(stepAt(1)).toBe(0);
  const resting = play(steps, arrived, holdTime(steps[0]) - 1);
  expect(resting.playhead).toBe(1);
  expect(stepAt(play(steps, resting, 16).playhead)).toBe(1);
  expect(glide(steps, glide(steps, 3, 4, 200), 3, 200)).toBeCloseTo(3);
});

test("the scrubber names stages and shuffles", () => {
  const story = new Story([...define(0, []), ...played(chennai()), step({ type: "end" })]);
  const { chapters, parts } = timelineOf(story, 700);
  expect(chapters.map(({ label }) => label)).toEqual(["No job yet", "Job 0 · collect()"]);
  expect(parts.map(({ label }) => label)).toEqual(["Define", "Stage 0", "Shuffle", "Stage 1", "Driver"]);
});

test("the scrubber groups hundreds of jobs, and still names the current one", () => {
  const story = new Story(Array.from({ length: 500 }, (_, index) => played(chennai(), index)).flat());
  const { chapters, parts } = timelineOf(story, 700);
  expect(parts.length).toBeLessThanOrEqual(50);
  expect([parts[0].label, parts.at(-1)?.to]).toEqual(["Jobs 0–9", story.steps.length]);
  const labels = placeLabels(chapters, story.jobs[321].firstStep, 700, () => 100);
  expect(labels.filter(({ current }) => current).map(({ text }) => text)).toEqual(["Job 321 · collect()"]);
  for (const [index, label] of labels.slice(1).entries())
    expect(label.left).toBeGreaterThanOrEqual(labels[index].left + 100);
});

test("long output keeps its last whole lines, and counts the rest", () => {
  const text = Array.from({ length: 100_000 }, (_, line) => `${line}\n`).join("");
  const { items, hiddenLines } = tailOf(new Story([print(text)]).printed);
  const shown = items.map((item) => (item.type === "output" ? item.text : "")).join("");
  expect(shown.length).toBeLessThan(50_000);
  expect(shown.startsWith(`${hiddenLines}\n`) && shown.endsWith("99999\n")).toBe(true);
});

test("a traceback's summary is shown once", () => {
  const traceback = 'Traceback:\n  File "main.py", line 1\nKeyError: 1\n';
  const frames = 'Traceback:\n  File "main.py", line 1\n';
  expect(aroundSummary({ traceback, summary: "KeyError: 1", line: 1 })).toEqual([frames, ""]);
  const syntax = `${frames}pyspark.errors.ParseException: \n[PARSE] at 'x'\n\n== SQL ==\nx\n^^^\n`;
  const summary = "ParseException: [PARSE] at 'x'";
  expect(aroundSummary({ traceback: syntax, summary, line: 1 })).toEqual([frames, "== SQL ==\nx\n^^^"]);
});
