import { readFileSync } from "node:fs";
import { gzipSync, zipSync } from "fflate";
import { decompress } from "fzstd";
import { expect, test } from "vitest";
import { initSync } from "../../www/src/generated/engine/engine.js";
import { layoutJob } from "../../www/src/page/board/layout/job";
import { findLog } from "../../www/src/page/replay/find";
import { readLog } from "../../www/src/page/replay/read";

initSync({ module: readFileSync("www/src/generated/engine/engine_bg.wasm") });

const SHOP = readFileSync("tests/event-logs/events_1_local-1.zstd");
const SHOP_TEXT = new TextDecoder().decode(decompress(SHOP));
const RIDES = readFileSync("tests/event-logs/app-2", "utf8");

const find = (files) => findLog(new Map(Object.entries(files).map(([name, content]) => [name, new Blob([content])])));
const replay = async (files) => readLog(await find(files));
const all = ({ entries }, type) => entries.filter((entry) => entry.type === type);
const counts = (stage) =>
  Object.fromEntries(stage.columns.map(({ label, cells }) => [label, cells.map(({ rows }) => rows)]));
const total = (numbers) => numbers.reduce((a, b) => a + b, 0);
const notes = (story) =>
  all(story, "note")
    .map(({ text }) => text)
    .join();

test("a PySpark log gives its jobs, its operators' counts, its failure and advice", async () => {
  const story = await replay({
    "eventlog_v2_local-1/events_1_local-1.zstd": SHOP,
    "eventlog_v2_local-1/appstatus": "",
  });
  const jobs = all(story, "job");
  expect(jobs.map(({ action }) => action.name).join()).toBe("collect,count,count,show,show,count,csv,collect");
  expect(jobs[0].action.description).toBe("collect() at shop.py:9");
  expect(jobs[1].stages.map(({ status }) => status)).toEqual(["skipped", "complete"]);
  const [filtered, , joined] = jobs[5].stages.map(counts);
  expect(filtered.Filter).toEqual([4994, 5000, 5000, 5000]);
  expect(total(joined["Shuffle read"])).toBe(19994 + 100);
  // What the program printed.
  expect(total(joined.SortMergeJoin)).toBe(18004);
  expect(jobs[7].failure.summary).toBe("ZeroDivisionError: division by zero");
  expect(all(story, "advice").map(({ kind }) => kind)).toEqual(["skew", "skew", "emptyPartitions"]);
  expect(notes(story)).not.toContain("stops before");
});

test("a Scala log from a cluster shows a lost executor, the fetch failure and the retries", async () => {
  const story = await replay({ "rides.json": RIDES });
  const [, recovery, retried] = all(story, "job");
  expect(recovery.stages.map(({ id, status, resubmitted }) => [id, status, resubmitted])).toEqual([
    [2, "skipped", false],
    [3, "fetchFailed", false],
    [2, "complete", true],
    [3, "complete", true],
  ]);
  expect(recovery.stages.map(({ wanted }) => wanted)).toEqual([4, 4, 2, 1]);
  expect(retried.stages[0].lanes.map(({ status }) => status)).toEqual(["success", "crashed", "success"]);
  // The second goes as the application ends.
  expect(all(story, "executor").map(({ state }) => state)).toEqual(["dead", "dead"]);
});

test("no ribbon claims to know which task sent what to which", async () => {
  const [job] = all(await replay({ log: RIDES }), "job");
  const { ribbons } = layoutJob(job, { width: 900, height: 600 }).columns.find(
    ({ shape }) => shape.column.role === "fetch",
  ).links;
  expect(ribbons.map(({ rows }) => rows)).toEqual([7500, 7500, 7500, 7500, 28500, 1500]);
  expect(job.stages[1].columns[0].cells.flatMap(({ flows }) => flows)).toEqual([]);
});

test("every way to store a log gives the same story", async () => {
  const lines = SHOP_TEXT.split(/(?<=\n)/);
  const rolled = Array.from({ length: 12 }, (_, part) => [
    `events_${part + 1}_local-1`,
    lines.slice(part * 20, part * 20 + 20).join(""),
  ]);
  const query = lines.findIndex((line) => line.includes("SparkListenerSQLExecutionStart"));
  const expected = await replay({ "events_1_local-1.zstd": SHOP });
  for (const files of [
    { "local-1": SHOP_TEXT },
    { "saved.txt": `\uFEFF${SHOP_TEXT.replaceAll("\n", "\r\n")}\r\n` },
    { "local-1.gz": gzipSync(Buffer.from(SHOP_TEXT)) },
    { "eventLogs-local-1.zip": zipSync({ "eventlog_v2_local-1/events_1_local-1.zstd": SHOP }) },
    { "eventlog_v2_local-1.zip": zipSync({ "events_1_local-1.zstd": SHOP }) },
    { "events_1_local-1": lines.slice(0, query).join(""), "events_2_local-1": lines.slice(query).join("") },
    Object.fromEntries(rolled.filter(([, text]) => text).reverse()),
  ])
    expect(await replay(files)).toEqual(expected);
});

test("a log that is cut anywhere shows its finished jobs, and says so", async () => {
  for (const share of [0.3, 0.55, 0.8, 0.97]) {
    for (const [name, whole] of [
      ["local-1.zstd.inprogress", SHOP],
      ["local-1", SHOP_TEXT],
    ]) {
      const story = await replay({ [name]: whole.slice(0, Math.floor(whole.length * share)) });
      expect(all(story, "job").length).toBeGreaterThan(1);
      expect(notes(story)).toContain("stops before the application does");
    }
  }
});

test("a log with lines left out or numbers changed never stops the engine", async () => {
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  for (let round = 0; round < 60; round++) {
    const [first, ...rest] = (round % 2 ? RIDES : SHOP_TEXT).split("\n");
    const changed = rest
      .filter(() => random(8))
      .map((line) => line.replace(/(?<=[:[,])\d+(?=[,}\]])/g, (old) => (random(40) ? old : random(5))));
    expect(all(await replay({ log: [first, ...changed].join("\n") }), "step").at(-1).focus.type).toBe("end");
  }
});

test("what cannot be replayed gets a message that names the cause", async () => {
  for (const [files, message] of [
    [{ "events_2_local-1.zstd": SHOP }, "Part 1 of this event log is missing"],
    [{ "events_1_local-1.zstd": SHOP, "app-2": RIDES }, "several applications"],
    [{ log: RIDES + RIDES }, "several applications"],
    [{ "app-2.lz4": "LZ4Block" }, "packed with lz4"],
    [{ "local-1.zstd": "This is only text, and no zstd at all." }, "cannot be unpacked as zstd"],
    [{ "local-1.zstd": "" }, "not a Spark event log"],
    [{ log: RIDES.replace('"Stage Infos"', '"Other"') }, "damaged: missing field `Stage Infos`"],
  ])
    await expect(replay(files)).rejects.toThrow(message);
});

test("data files are not taken for logs", async () => {
  expect(
    await find({ "clicks.json": '{"Event": "click"}', "a.csv.zst": "x", "a.csv.gz": "x", "a.snappy": "x" }),
  ).toEqual([]);
});
