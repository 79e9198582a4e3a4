// The tabs' arithmetic, on stories that the real engine tells.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { arrange, diagramOf } from "../../www/src/page/compare/layout";
import { rowsOf, sendersOf, shufflesOf } from "../../www/src/page/compare/shuffles";
import { recipeOf, worksOf } from "../../www/src/page/compare/work";
import { bytes, duration } from "../../www/src/page/format";
import { clusterAt } from "../../www/src/page/story/cluster";
import { Story } from "../../www/src/page/story/story";
import {
  jobClock,
  jobTally,
  knownStages,
  quartiles,
  runOf,
  stageState,
  taskState,
} from "../../www/src/page/views/progress";
import { barsOf, ticksOf } from "../../www/src/page/views/tracks";
import { DEFAULT_CORES } from "../../www/src/sandbox/protocol";

function tell(source: string, scenario = {}): Story {
  const cwd = mkdtempSync(path.join(tmpdir(), "views-"));
  writeFileSync(path.join(cwd, "main.py"), source);
  writeFileSync(path.join(cwd, "scenario.json"), JSON.stringify(scenario));
  const submit = ["submit", "--shell", "--story", "story.json", "--scenario", "scenario.json", "main.py"];
  execFileSync(process.execPath, [path.resolve("dist/cli.js"), ...submit], { cwd });
  const story = new Story(JSON.parse(readFileSync(path.join(cwd, "story.json"), "utf8")));
  rmSync(cwd, { recursive: true });
  return story;
}

const END = Number.POSITIVE_INFINITY;

describe("a job that loses an executor", () => {
  let run: ReturnType<typeof runOf>;
  let story: Story;
  beforeAll(() => {
    const kill = { point: { job: 0, stage: 1, attempt: 0 }, kind: { type: "killExecutor", executor: 1 } };
    const source = "sc.parallelize([(n % 3, n) for n in range(12)], 2).groupByKey(3).mapValues(list).collect()";
    story = tell(source, { faults: [kill] });
    run = runOf(story.jobs[0]);
  });

  test("gives nothing away before the fault", () => {
    const fault = story.steps.findIndex(({ focus }) => focus.type === "fault");
    expect(knownStages(run, fault).map((stage) => stageState(stage, fault))).toEqual(["success", "pending"]);
    expect(jobTally(run, fault)).toMatchObject({ succeeded: 2, failed: 0, running: 0, readRows: 0, writeRows: 12 });
    expect(clusterAt(story, fault).executors.get(1)).toBe("added");
    expect(clusterAt(story, fault + 1).executors.get(1)).toBe("dead");
    expect(run.stages.map((stage) => stageState(stage, END))).toEqual(["success", "fetchFailed", "success", "success"]);
  });

  test("has a clock and counts that never go back", () => {
    const moments = Array.from({ length: story.steps.length * 8 }, (_, index) => index / 8);
    const series = [
      moments.map((at) => jobClock(run, at)),
      moments.map((at) => jobTally(run, at).succeeded),
      moments.map((at) => jobTally(run, at).failed),
    ];
    for (const values of series) expect(values).toEqual(values.toSorted((a, b) => a - b));
    expect(series.map((values) => values.at(-1))).toEqual([
      run.played.job.finish,
      6,
      run.tasks.filter((task) => taskState(task, END) !== "success").length,
    ]);
  });

  test("counts each shuffled row once", () => {
    expect(shufflesOf([run], END).map(({ transfers }) => rowsOf(transfers))).toEqual([12]);
  });
});

describe("comparing", () => {
  const source = `pairs = sc.range(8000, numSlices=4).map(lambda n: (n % 10 // 9, n))
pairs.groupByKey(2).mapValues(len).collect()
pairs.reduceByKey(lambda a, b: a + b, 2).collect()
pairs.map(lambda p: (p[1] % 3 * 7, 1)).reduceByKey(max, 40).take(5)
pairs.join(sc.parallelize([(0, "x")], 1), 2).count()
sc.range(600, numSlices=600).count()`;
  let works: ReturnType<typeof worksOf>;
  const shuffleOf = (index: number) => shufflesOf(works[index].jobs, END)[0];
  beforeAll(() => {
    works = worksOf(tell(source), source);
  });

  test("rows are exact, by key and by partition", () => {
    const { transfers, receivers } = shuffleOf(0);
    expect(rowsOf(transfers.filter(({ key }) => key === "1"))).toBe(800);
    expect([...receivers.values()].map(({ rows, skewed }) => [rows, skewed])).toEqual([
      [7200, true],
      [800, false],
    ]);
    expect(sendersOf(shuffleOf(1)).map(({ before, rows }) => [before, rows])).toEqual(Array(4).fill([2000, 2]));
    expect(shufflesOf(works[0].jobs, shuffleOf(0).step - 1)).toEqual([]);
  });

  test("the jobs of one take are one piece of work, with one shuffle", () => {
    expect(works[2].jobs.length).toBeGreaterThan(1);
    const shuffles = shufflesOf(works[2].jobs, END);
    expect(shuffles.map(({ transfers, receivers }) => [rowsOf(transfers), receivers.size])).toEqual([[12, 40]]);
    expect(rowsOf(shuffleOf(3).transfers)).toBe(8001);
  });

  test("a heading is the calls around the shuffle", () => {
    const heading = (index: number) =>
      recipeOf(works[index]).calls.map(({ name, detail }) => `${name}(${detail ?? ""})`);
    expect(recipeOf(works[0]).start).toBe("pairs");
    expect([heading(0), heading(1)]).toEqual([["groupByKey()", "mapValues(len)"], ["reduceByKey(…)"]]);
  });

  test.each([120, 300, 700])("all diagrams share a scale, and nothing overlaps in %i pixels", (room) => {
    const diagrams = [0, 1, 2, 3].map((index) => diagramOf(shuffleOf(index), new Map([["0", 1]])));
    const { scale, height } = arrange(diagrams, room);
    expect(scale).toBeGreaterThan(0);
    diagrams.forEach(({ senders, receivers, ribbons }, index) => {
      expect(rowsOf(ribbons)).toBe(rowsOf(shuffleOf(index).transfers));
      for (const { rows, width } of ribbons) expect(width).toBeCloseTo(Math.max(rows * scale, 1));
      for (const slots of [senders, receivers]) {
        const edges = slots.flatMap((slot) => [
          Math.min(slot.y, slot.labelY),
          Math.max(slot.y + slot.height, slot.labelY + slot.needs),
        ]);
        expect([0, ...edges, height]).toEqual([0, ...edges, height].sort((a, b) => a - b));
      }
    });
  });

  test("the timeline joins tasks that are too thin to see, and loses none", () => {
    const [{ tasks, played }] = works[4].jobs;
    const axis = { start: played.job.start, end: played.job.finish, width: 500 };
    const bars = [...barsOf(tasks, axis, END, axis.end).values()].flat();
    expect(bars.map((bar) => bar.tasks.length)).toEqual([150, 150, 150, 150]);
    expect(ticksOf({ start: 7, end: 10_007, width: 500 }, 80)).toEqual([0, 2000, 4000, 6000, 8000, 10_000]);
  });
});

test("a new SparkContext starts with no blocks", () => {
  const story = tell(`import pyspark
sc.parallelize(range(4), 2).cache().count()
sc.stop()
pyspark.SparkContext("local[2]").parallelize([1]).count()`);
  expect(clusterAt(story, runOf(story.jobs[0]).to - 1).blocks.map(({ partition }) => partition)).toEqual([0, 1]);
  expect(clusterAt(story, 1).blocks).toEqual([]);
  expect(clusterAt(story, END)).toMatchObject({ blocks: [], application: { master: "local[2]" } });
});

test("the page and the engine agree on local[*]", () => {
  expect(tell("sc.range(1).count()").application).toMatchObject({ master: "local[*]", cores: DEFAULT_CORES });
});

test("the last executor's replacement has its cores", () => {
  const kill = (executor: number) => ({
    point: { job: 0, stage: 0, attempt: 0 },
    kind: { type: "killExecutor", executor },
  });
  const source = 'import pyspark\npyspark.SparkContext("local[9]").range(9).count()';
  const story = tell(source, { faults: [8, 7, 6, 5, 4, 3, 2, 1].map(kill) });
  expect([...clusterAt(story, END).cores]).toEqual([[9, 2]]);
});

test("a stage that fails or never runs wants only the partitions that its job asked for", () => {
  const { jobs } = tell(`bad = sc.range(4, numSlices=4).map(lambda n: (1 / n, n))
for rdd in bad, bad.groupByKey(3):
    try: rdd.first()
    except Exception: pass`);
  expect(jobs.map(({ job }) => job.stages.map(({ status, wanted }) => `${status} ${wanted}`))).toEqual([
    ["failed 1"],
    ["failed 4", "neverRan 1"],
  ]);
});

test("figures", () => {
  expect(quartiles([9, 1, 5, 3, 7])).toEqual([1, 3, 5, 7, 9]);
  expect([0, 1023, 1536, 2 ** 28].map(bytes)).toEqual(["0 B", "1,023 B", "1.5 KiB", "256 MiB"]);
  expect([0, 1.25, 40, 1500].map(duration)).toEqual(["0 ms", "1.3 ms", "40 ms", "1.5 s"]);
});
