// What the page itself costs: its download, the board's frames and seeks, and its memory over many runs.

import { readFileSync } from "node:fs";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { chromiumOptions, SITE, serveSite } from "../browser/site.mjs";

const RUNS = 200;
const PLAY_MS = 5000;
/** A frame at 60 a second, as the browser's rounded clock gives it. */
const FRAME_MS = 17;
const BOARDS = {
  "150 records": "sc.range(150, numSlices=3).map(lambda n: (n % 7, n)).groupByKey().mapValues(sum).collect()",
  "200 partitions": "sc.range(10**5, numSlices=200).map(lambda n: (n % 999, n)).reduceByKey(max).count()",
  "30 shuffles":
    "pairs = sc.range(20).map(lambda n: (n, n))\nfor _ in range(30): pairs = pairs.sortByKey()\npairs.count()",
};
const LESSON = 'rows = sc.parallelize([("Chennai", 1), ("Pune", 2)] * 3, 3)\nprint(rows.reduceByKey(max).collect())';

const GROWING = {
  rows: [
    1e6,
    (rows) => `from pyspark.sql import SparkSession
keys = SparkSession(sc).range(${rows}).selectExpr("id", "string(xxhash64(id)) AS key").cache()
keys.groupBy("key").max("id").selectExpr("sum(\`max(id)\`)").collect()`,
  ],
  records: [2e5, (rows) => `sc.range(${rows}).map(lambda n: (str(n), n)).cache().groupByKey().count()`],
};

const percentile95 = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)];

/** Runs a program on three executors, and waits for its end. */
async function run(page, source) {
  await page.locator(".code .cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(
    `import os, pyspark\nsc = pyspark.SparkContext("local[3]")\n${source}\nprint("end", os.urandom(8).hex())`,
  );
  await runAgain(page);
}

let latestEnd = "nothing yet";

/** Without typing, since Chromium keeps what was typed over for its own Undo. */
async function runAgain(page) {
  await page.locator(".code .cm-content").press("ControlOrMeta+Enter");
  await page.getByTestId("status").getByText(/ in /).waitFor();
  await page.getByRole("slider", { name: "Playhead" }).press("End");
  const end = page
    .getByTestId("output")
    .getByText(/end \w{16}/)
    .filter({ hasNotText: latestEnd });
  [latestEnd] = /end \w{16}/.exec(await end.textContent());
}

/** In the page. A seek ends when its frame has been drawn. */
async function playAndSeek(playhead, milliseconds) {
  const frame = () => new Promise(requestAnimationFrame);
  const seek = async (to) => {
    await frame();
    const start = performance.now();
    playhead.valueAsNumber = to;
    playhead.dispatchEvent(new Event("input", { bubbles: true }));
    await frame();
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - start;
  };
  const [seeks, frames] = [[], []];
  for (let turn = 1; turn <= 40; turn++) seeks.push(await seek(((turn * 0.618) % 1) * playhead.max));
  await seek(playhead.max * 0.4);
  document.querySelector("button[aria-label=Play]").click();
  for (let last = await frame(), end = last + milliseconds; last < end; last += frames.at(-1)) {
    frames.push((await frame()) - last);
  }
  return { seeks, frames };
}

/** What the processes that hold pages, the browser's own among them, have in memory. Only Linux tells. */
async function megabytesHeld(system) {
  const { processInfo } = await system.send("SystemInfo.getProcessInfo");
  const held = ({ id }) => Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${id}/smaps_rollup`, "utf8"))[1]) * 1024;
  return processInfo.reduce((sum, each) => sum + (each.type === "renderer" ? held(each) : 0), 0) / 1e6;
}

async function megabytesAtRest(system, page) {
  // Ended workers take a moment to go.
  await page.waitForTimeout(5000);
  return megabytesHeld(system);
}

/** The most that a run holds over what was held before it. */
async function megabytesToRun(system, page, source) {
  const before = await megabytesAtRest(system, page);
  let [most, running] = [before, true];
  const ended = run(page, source).finally(() => {
    running = false;
  });
  while (running) most = Math.max(most, await megabytesHeld(system));
  await ended;
  return most - before;
}

/** Rows of a name, a figure and the most that it may be. */
export async function* measurePage() {
  const site = await serveSite();
  const browser = await chromium.launch(chromiumOptions());
  try {
    const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
    const system = await browser.newBrowserCDPSession();
    const blank = process.platform === "linux" ? await megabytesAtRest(system, page) : undefined;
    await page.goto(`${site.url}#example=main.py`);
    await run(page, LESSON);
    const files = site.requests.map((url) => url.slice(new URL(site.url).pathname.length) || "index.html");
    const gzipped = (file) => gzipSync(readFileSync(path.join(SITE, file))).length / 1e6;
    const megabytes = (pattern) => [...new Set(files)].reduce((sum, f) => sum + (pattern.test(f) ? gzipped(f) : 0), 0);
    yield ["Download before a first result, MB gzipped", megabytes(/^(?!sw\.js)/), 10];
    yield ["The engine's part of that", megabytes(/^runtime\/engine/), 3.3];

    if (blank !== undefined) {
      for (let count = 2; count <= RUNS; count++) {
        await runAgain(page);
        if ([10, 100, RUNS].includes(count))
          yield [`Memory over a blank tab after ${count} runs, MB`, (await megabytesAtRest(system, page)) - blank, 500];
      }
      for (const [name, [rows, source]] of Object.entries(GROWING)) {
        const few = await megabytesToRun(system, page, source(rows));
        const many = await megabytesToRun(system, page, source(10 * rows));
        yield [`Memory for ten times the ${name}, times as much as ${few.toFixed(0)} MB`, many / few, 10];
      }
    }
    for (const [name, source] of Object.entries(BOARDS)) {
      await run(page, source);
      // The next run's workers start meanwhile.
      await page.waitForTimeout(2000);
      const { seeks, frames } = await page.getByRole("slider", { name: "Playhead" }).evaluate(playAndSeek, PLAY_MS);
      yield [`A frame of ${name}, ms`, percentile95(frames), FRAME_MS];
      yield [`A seek in ${name}, ms`, percentile95(seeks), 50];
    }
  } finally {
    await browser.close();
    site.close();
  }
}
