// Shuffleboard in Chromium and on the command line, beside real Spark. Usage: npm run bench -- [landing] [page] [start] [sql] [NAME...]

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Failure } from "../../scripts/shell.js";
import { serveSite } from "../browser/site.mjs";
import { runInBrowser, visit } from "./browser.js";
import { timeLanding } from "./landing.js";
import { measurePage } from "./page.js";
import { linesOf } from "./process.js";
import { reportQueries, SQL_SIZES } from "./queries.js";
import { findSpark } from "./spark.js";
import { agree, geometricMean, median, printHead, printRow } from "./table.js";

const WORKLOADS = fileURLToPath(new URL("workloads.py", import.meta.url));
const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const SIDES = ["theirs", "ours", "commandLine"];
const START_ROUNDS = 3;
const LANDING = { rounds: 5, milliseconds: 1000, kilobytes: 300 };
/** How many times faster a group's workloads must be on geometric mean. */
const MEAN_TARGETS = { dataframe: 4, breadth: 4 };
const VISITS = [
  { name: "first result, first visit", target: 3 },
  { name: "first result, second visit", target: 10 },
];

/** The Chennai totals with amounts that no earlier run has seen. */
const firstProgram = (amount) => `from pyspark.sql import SparkSession
spark = SparkSession.builder.master("local[3]").getOrCreate()
rows = [("Chennai", ${amount}), ("Hyderabad", 5500), ("Chennai", 3000), ("Bangalore", 1200)]
totals = spark.createDataFrame(rows, ["city", "amount"]).groupBy("city").sum("amount")
print("Totals:", sorted(map(tuple, totals.collect())))
`;

const submit = (folder, ...args) =>
  linesOf("The command line", [process.execPath, CLI, "submit", ...args], { cwd: folder });

async function timeStart(spark, url, folder) {
  const measured = VISITS.map((row) => ({
    ...row,
    ...Object.fromEntries(SIDES.map((side) => [side, { times: [], answers: [] }])),
  }));
  const note = (side, { text, milliseconds }) => {
    side.times.push(milliseconds);
    side.answers.push(text);
  };
  for (let round = 0; round < START_ROUNDS; round++) {
    for (const [index, { ours, theirs, commandLine }] of measured.entries()) {
      const program = firstProgram(2000 + round * VISITS.length + index);
      writeFileSync(path.join(folder, "first.py"), program);
      note(theirs, (await spark(["first.py"])).at(-1));
      note(commandLine, (await submit(folder, "first.py")).at(-1));
      note(ours, await visit(url, path.join(folder, `profile-${round}`), program, "Totals:"));
    }
  }
  return measured;
}

async function timeWorkloads(spark, url, folder, names) {
  const parsed = (lines) => lines.map(({ text }) => JSON.parse(text));
  const theirs = parsed(await spark([WORKLOADS, ...names]));
  const ours = (await runInBrowser(url, readFileSync(WORKLOADS, "utf8"), names)).map((text) => JSON.parse(text));
  const commandLine = parsed(await submit(mkdtempSync(path.join(folder, "cli-")), WORKLOADS, ...names));
  return theirs.map((row, index) => ({ ...row, theirs: row, ours: ours[index], commandLine: commandLine[index] }));
}

function report(measured) {
  printHead("Workload", "Spark, ms", "Command line, ms", "Chromium, ms", "Times faster", "Target");
  const print = (name, rows, target) => {
    const [theirs, ours, commandLine] = SIDES.map((side) => geometricMean(rows.map((row) => median(row[side].times))));
    const agreed = rows.every((row) => agree(...SIDES.map((side) => row[side])));
    printRow([name, theirs, commandLine, ours, theirs / ours, String(target)], theirs / ours >= target, agreed);
  };
  for (const row of measured) print(row.name, [row], row.target);
  for (const [group, target] of Object.entries(MEAN_TARGETS)) {
    const rows = measured.filter((row) => row.group === group);
    if (rows.length > 1) print(`${group}, geometric mean`, rows, target);
  }
}

async function* measureLanding() {
  const rounds = await timeLanding(LANDING.rounds);
  const figure = (name) => median(rounds.map((round) => round[name]));
  yield ["Until the first lesson moves, at 10 Mbit/s, ms", figure("milliseconds"), LANDING.milliseconds];
  yield ["Downloaded by then, kB", figure("kilobytes"), LANDING.kilobytes];
}

async function reportLimits(title, rows) {
  printHead(title, "Figure", "At most");
  for await (const [name, figure, most] of rows) printRow([name, figure, String(most)], figure <= most);
}

const chosen = process.argv.slice(2);
const wanted = (name) => !chosen.length || chosen.includes(name);
const names = chosen.filter((name) => !["start", "landing", "page", "sql", ...SQL_SIZES].includes(name));
const sizes = SQL_SIZES.filter((name) => wanted(name) || wanted("sql"));
const folder = mkdtempSync(path.join(os.tmpdir(), "shuffleboard-bench-"));
const site = await serveSite();
try {
  console.log(`${os.availableParallelism()} cores of ${os.cpus()[0]?.model}; medians`);
  if (wanted("landing")) await reportLimits("The first lesson", measureLanding());
  if (wanted("page")) await reportLimits("The page", measurePage());
  if (wanted("start") || names.length) {
    const spark = await findSpark(folder);
    report([
      ...(wanted("start") ? await timeStart(spark, site.url, folder) : []),
      ...(!chosen.length || names.length ? await timeWorkloads(spark, site.url, folder, names) : []),
    ]);
  }
  if (sizes.length) await reportQueries(await findSpark(folder), site.url, sizes);
} catch (error) {
  console.error(error instanceof Failure ? error.message : error);
  process.exitCode = 1;
} finally {
  site.close();
  rmSync(folder, { recursive: true, force: true });
}
