import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { readArchive } from "../../www/src/page/work/archive";
import { button, choose, code, command, output, write } from "./page-driver";
import {
  addFile,
  BLANK,
  downloaded,
  expectFile,
  expectNoRun,
  exportWork,
  linkTo,
  pick,
  runToEnd,
  setExecutors,
  test,
  title,
  toast,
  visit,
} from "./work-helpers";

const STORE = JSON.parse(readFileSync("tests/formats/store-1.json", "utf8"));
const EXPORTED = readFileSync("tests/formats/work-1.shuffleboard");

test("work stored in format 1 opens, and a newer format is named and left alone", async ({ page }) => {
  await page.goto("licenses/shuffleboard.txt");
  await page.evaluate(async ({ localStorage: texts, "shuffleboard-files": files }) => {
    Object.assign(localStorage, texts, { "shuffleboard.v2.draft.x": "newer" });
    const request = indexedDB.open("shuffleboard-files", 1);
    request.onupgradeneeded = () => {
      const store = request.result.createObjectStore("files");
      for (const [path, text] of Object.entries(files)) store.put(text && new Blob([text]), path);
    };
    await new Promise((resolve) => Object.assign(request, { onsuccess: resolve }));
  }, STORE);
  await visit(page, "./");
  await expect(toast(page)).toContainText("A newer Shuffleboard has saved work");
  await button(page, "Dismiss").click();
  await expect(title(page)).toHaveText("word_count.py");
  await runToEnd(page);
  await expect(output(page)).toHaveText("uploaded long ago");
  await choose(page, "linked.py");
  await runToEnd(page);
  await expect(output(page)).toHaveText("given kept 2");
  expect(await page.evaluate(() => localStorage["shuffleboard.v2.draft.x"])).toBe("newer");
});

test("own programs are made, renamed, deleted and brought back, and outlive a reload with the cluster", async ({
  page,
}) => {
  await visit(page);
  for (const [name, source] of [
    ["program.py", "first = 1"],
    ["program-2.py", "second = 2"],
  ]) {
    await command(page, "New program");
    await expect(title(page)).toHaveText(name);
    await write(page, source);
  }
  await setExecutors(page, "3");
  await command(page, "Rename");
  const name = page.getByRole("textbox", { name: "Name" });
  await expect(name).toBeFocused();
  await name.fill("program");
  await name.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("You already have a program named program.py");
  await name.fill("<b>week 2");
  await name.press("Enter");
  await expect(button(page, "More")).toBeFocused();

  await command(page, "Delete");
  await expect(code(page)).toHaveText("first = 1");
  await button(page, "Undo").click();
  await expect(code(page)).toHaveText("second = 2");
  await page.reload();
  await expect(title(page)).toHaveText("<b>week 2.py");
  await expect(code(page)).toHaveText("second = 2");
  await page.getByRole("button", { name: /^Cluster/ }).click();
  await expect(page.getByRole("combobox", { name: "Executors" })).toHaveValue("3");
});

test("Undo brings back the cluster that a deleted program had last", async ({ page }) => {
  await visit(page, `./${linkTo({ source: "x = 1", scenario: { executors: 2 } })}`);
  await write(page, "x = 2");
  await setExecutors(page, "5");
  await command(page, "Delete");
  await button(page, "Undo").click();
  await expect(code(page)).toHaveText("x = 2");
  await page.getByRole("button", { name: /^Cluster/ }).click();
  await expect(page.getByRole("combobox", { name: "Executors" })).toHaveValue("5");
});

test("a second tab follows the first, which can keep its version when that is replaced", async ({ page, context }) => {
  const other = await visit(await context.newPage());
  await visit(page);
  await write(page, "one = 1");
  await addFile(page, "notes.txt", "mine");
  await expect(code(other)).toHaveText("one = 1");
  await expectFile(other, "notes.txt", "mine");

  await write(other, "two = 2");
  await expect(code(page)).toHaveText("two = 2");
  await button(page, "Keep my version too").click();
  await choose(other, "main-earlier.py");
  await expect(code(other)).toHaveText("one = 1");
});

test("a tab that has missed another's changes keeps them beside its own", async ({ page, context }) => {
  const asleep = await context.newPage();
  await asleep.addInitScript(() => {
    addEventListener("storage", (event) => event.stopImmediatePropagation());
    Object.defineProperty(BroadcastChannel.prototype, "onmessage", { set() {} });
  });
  await visit(asleep);
  await expectFile(asleep, "data/story.txt", /the/);
  await visit(page);
  await write(page, "one = 1");
  await addFile(page, "notes.txt", "first");
  await asleep.waitForFunction(() => localStorage["shuffleboard.v1.draft.main.py"] === "one = 1");

  await write(asleep, "two = 2");
  await expect(toast(asleep)).toContainText("kept as main-other-tab.py");
  await button(asleep, "Dismiss").click();
  await addFile(asleep, "notes.txt", "second");
  await expect(toast(asleep)).toContainText("kept as notes-2.txt");

  await visit(page);
  await expect(code(page)).toHaveText("two = 2");
  await expectFile(page, "notes.txt", "second");
  await expectFile(page, "notes-2.txt", "first");
  await choose(page, "main-other-tab.py");
  await expect(code(page)).toHaveText("one = 1");
});

test("a full store says so, loses nothing on screen, exports it all, and saves once there is room", async ({
  page,
}) => {
  await visit(page);
  await page.evaluate(() => {
    localStorage.filler = "";
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.filler += "x".repeat(size);
      } catch {}
    }
  });
  await write(page, "unsaved = 1");
  const warning = page.locator(".not-saving");
  await expect(warning).toContainText("storage is full");
  await choose(page, "Word count");
  await choose(page, "Blank program");
  await expect(code(page)).toHaveText("unsaved = 1");
  const work = readArchive(await downloaded(page, () => warning.getByRole("button").click()));
  expect(work.saved.get("draft.main.py")).toBe("unsaved = 1");

  await page.evaluate(() => localStorage.removeItem("filler"));
  await choose(page, "Word count");
  await expect(warning).toHaveCount(0);
  await visit(page, BLANK);
  await expect(code(page)).toHaveText("unsaved = 1");
});

test("an import adds to what is there, runs nothing, and an export carries it to another browser", async ({
  page,
  elsewhere,
}) => {
  await visit(page, "./#example=tax.py");
  await write(page, "kept = 1");
  await addFile(page, "notes.txt", "my notes");
  await pick(page, "Import work", "cut.shuffleboard", EXPORTED.subarray(0, 400));
  await expect(toast(page)).toContainText("Nothing was imported from cut.shuffleboard. It is damaged");
  await button(page, "Dismiss").click();
  await pick(page, "Import work", "old.shuffleboard", EXPORTED);
  await expect(toast(page)).toContainText(/2 programs, 2 files and your progress.*tax-imported.py.*notes-2.txt/);
  await pick(page, "Open a file", "old.shuffleboard", EXPORTED);
  await expect(toast(page).last()).toContainText("here already");
  await expect(code(page)).toHaveText("kept = 1");
  const exported = await exportWork(page);

  await visit(elsewhere);
  await pick(elsewhere, "Import work", "new.shuffleboard", exported);
  await button(elsewhere, "Dismiss").click();
  await expectFile(elsewhere, "notes.txt", "my notes");
  await expectFile(elsewhere, "notes-2.txt", "exported notes");
  expect(await elsewhere.evaluate(() => localStorage["shuffleboard.v1.progress.fixture"])).toBe("true");
  const programs = {
    "The 18% tax": "kept = 1",
    "tax-imported.py": 'print("my tax")',
    "homework.py": 'print("homework ✓")',
  };
  for (const [name, source] of Object.entries(programs)) {
    await choose(elsewhere, name);
    await expect(code(elsewhere)).toHaveText(source);
    await expectNoRun(elsewhere);
  }
});
