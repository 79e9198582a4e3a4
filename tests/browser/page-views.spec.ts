import { expect, type Page } from "@playwright/test";
import { breakSomething, button, playhead, run, seek, seekShuffle, setCluster, test } from "./page-driver";

const tab = (page: Page, name: string) =>
  page.getByRole("navigation", { name: "Views" }).getByRole("button", { name: new RegExp(`^${name}`) });
const rows = (page: Page, table: string) => page.getByRole("table", { name: table, exact: true }).locator("tbody tr");

const PAIRS = "pairs = sc.range(8000, numSlices=4).map(lambda n: (n % 10 // 9, n))\n";
const GROUP = "pairs.groupByKey(2).mapValues(len).collect()\n";
const REDUCE = "pairs.reduceByKey(max, 2).collect()\n";

test("Jobs follows the playhead down to a skewed stage, and leads back to the board", async ({ page }) => {
  await run(page, `${PAIRS}sc.setJobDescription("<b>mine</b>")\n${GROUP}${REDUCE}`);
  const shuffle = await seekShuffle(page);
  await tab(page, "Jobs").click();
  await expect(tab(page, "Jobs")).toHaveText("Jobs 1");
  await expect(rows(page, "Jobs")).toHaveText([/<b>mine<\/b>.*Running.*1\/2/]);
  await button(page, "<b>mine</b>").click();
  await seek(page, shuffle - 1);
  await expect(rows(page, "Stages")).toHaveText([/Stage 0.*Succeeded.*4\/4.*8,000 rows/, /Stage 1.*Pending.*0\/2/]);

  await playhead(page).press("End");
  await rows(page, "Stages").getByRole("button", { name: "Stage 1" }).click();
  await expect(page.locator(".alarm")).toContainText("Partition 0 reads 7,200 of 8,000 rows (90%)");
  const read = rows(page, "Summary metrics").filter({ hasText: "Shuffle Read Records" });
  await expect(read.locator("td")).toHaveText([/exact/, "800", "800", "7,200", "7,200", "7,200"]);
  await expect(rows(page, "Summary metrics").filter({ hasText: "Duration" })).toHaveText([/modelled/, /measured/]);
  await button(page, "Shuffle Read").dblclick();
  await expect(rows(page, "Tasks").first()).toContainText("800 rows");

  await button(page, "Show stage 1 on the board").click();
  await expect(page.locator(".shuffle-sign.now")).toBeVisible();
});

test("a killed executor shows in the timeline, the stages and Executors", async ({ page }) => {
  await run(page, PAIRS + REDUCE);
  const shuffle = await seekShuffle(page);
  await breakSomething(page, "Kill an executor", "1");
  await playhead(page).press("End");

  await tab(page, "Jobs").click();
  await expect(page.locator('.timeline [data-executor="1"]')).toContainText("dead");
  await expect(page.getByRole("button", { name: /Stage 1, partition 0 · executor lost/ })).toBeVisible();
  await rows(page, "Jobs").locator(".opener").click();
  await expect(rows(page, "Stages")).toHaveText([/Stage 0/, /Fetch failed/, /Stage 0 \(retry 1\).*1\/1/, /Succeeded/]);
  await tab(page, "Executors").click();
  await expect(rows(page, "Executors")).toHaveText([/Dead/, /Active/, /Active/, /Active/]);
  await seek(page, shuffle - 1);
  await expect(rows(page, "Executors").first()).toContainText("Active");
  await expect(rows(page, "Tasks by executor")).toHaveText(Array(4).fill(/2,000 rows2 rows/));
});

test("Executors gives each one's cores, and totals those that are alive", async ({ page }) => {
  await run(page, 'import pyspark\npyspark.SparkContext("local[29]").range(9).groupBy(abs).count()');
  const cores = page.getByRole("table", { name: "Executors", exact: true }).locator("td:nth-child(3)");
  await tab(page, "Executors").click();
  await expect(cores).toHaveText(["4", "4", "4", "4", "4", "3", "3", "3", "29"]);
  await tab(page, "Board").click();
  await seekShuffle(page);
  await breakSomething(page, "Kill an executor", "1");
  await playhead(page).press("End");
  await tab(page, "Executors").click();
  await expect(cores).toHaveText(["–", "4", "4", "4", "4", "3", "3", "3", "25"]);
});

test("Storage shows blocks arriving, spilling and being evicted", async ({ page }) => {
  await setCluster(page, "Cache memory on each", "100 B");
  await run(
    page,
    `from pyspark import StorageLevel
def ten(): return sc.parallelize(range(10), 1).map(lambda x: x + 1)
a = ten().map(abs).cache()
b = ten().map(abs).persist(StorageLevel.MEMORY_AND_DISK)
c = ten().map(abs).cache()
a.count(); b.count(); c.count()`,
  );
  await tab(page, "Storage").click();
  await expect(rows(page, "Cached RDDs")).toHaveText([/a.*0 of 10%/, /b.*1 of 1100% –\d+ B/, /c.*100% \d+ B–/]);
  const executor = page.getByRole("region", { name: "Executor 1" });
  await expect(executor).toContainText("of 100 B");
  await expect(executor.getByRole("listitem")).toHaveText([/c#0\d+ B/, /b#0\d+ B/, "a#0evicted"]);
  await expect(rows(page, "Block updates").filter({ hasText: "Spilled" })).toHaveCount(1);
  await playhead(page).press("Home");
  await expect(page.locator(".blank")).toContainText("Nothing is cached");
});

test("Environment says which settings of spark-defaults.conf count", async ({ page }) => {
  await tab(page, "Environment").click();
  await button(page, "Edit spark-defaults.conf").click();
  await expect(page.getByLabel("Text of spark-defaults.conf")).toBeFocused();
  await page.keyboard.insertText("spark.master local[2]\nspark.executor.memory 4g\n");
  await button(page, "Close files").click();
  await run(page, "print(sc.defaultParallelism)");
  await expect(page.locator(".facts")).toContainText(/Spark Version4\.3\.0Python Version3\.\d+.*2 executors/);
  await expect(rows(page, "Spark properties").filter({ hasText: /master|memory/ })).toHaveText([
    "spark.executor.memory4gNo effect",
    "spark.masterlocal[2]Honoured",
  ]);
});

test("Compare draws two jobs on one scale, of one run or of two", async ({ page }) => {
  await run(page, PAIRS + GROUP + REDUCE);
  const shuffle = await seekShuffle(page);
  await tab(page, "Compare").click();
  await seek(page, shuffle - 1);
  await expect(page.locator(".headline strong")).toHaveText(["?"]);
  await button(page, "Skip to the end").click();
  await expect(page.locator(".headline strong")).toHaveText(["8,000", "8"]);
  await expect(page.locator(".verdict")).toContainText("Job 1 shuffles 1,000× fewer rows");
  await expect(page.locator(".skew")).toHaveText([/Skewed: 90%/]);
  const height = async (selector: string) => Number(await page.locator(selector).first().getAttribute("height"));
  // 1,800 rows of the one job against 2,000 of the other.
  expect((await height(".diagram rect[class^=key]")) / (await height(".diagram .uncombined"))).toBeCloseTo(0.9);

  await button(page, "Pin this run").click();
  await run(page, `${PAIRS}pairs.count()`);
  await expect(page.locator(".headline strong")).toHaveText(["8", "0"]);
  await page.getByRole("combobox", { name: "Job to compare" }).first().selectOption({ index: 0 });
  await expect(page.getByRole("region", { name: "Job 0 of the pinned run" })).toContainText("8,000");
});

test("a long loop is paged", async ({ page }) => {
  await run(page, "r = sc.parallelize([1], 1)\nfor _ in range(120): r.count()");
  await tab(page, "Jobs").click();
  await expect(rows(page, "Jobs")).toHaveCount(25);
  await button(page, "Next page").click();
  await expect(rows(page, "Jobs").first().locator("td").first()).toHaveText("94");
});
