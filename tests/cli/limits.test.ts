// Work that is too large, and input that is damaged, get an answer or a refusal.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI, printed, story } from "./stories.ts";

test("a range or a join that could never finish can be looked into, and is refused past that", () => {
  const entries = story(`big, many = spark.range(10**12), spark.range(10**6)
pairs = many.crossJoin(many.toDF("other"))
for data in big, sc.range(10**12), pairs:
    try:
        print(len(data.take(3)))
        data.count()
    except Exception as error:
        print(str(error).partition("Shuffleboard does not support ")[2].splitlines()[0])`);
  const range = "3\ngoing through a range of more than 10 billion numbers; this one has 1000000000000.\n";
  expect(printed(entries)).toContain(`${range}${range}3\na join that pairs more than a billion rows in one task.`);
});

test("stack makes at most 100,000 rows", () => {
  const entries = story(`for height in 100_000, 100_001, 2**31 - 1:
    try:
        print(spark.sql(f"SELECT stack({height}, 1)").count())
    except Exception as error:
        print(error)`);
  const refusal = "Shuffleboard does not support stack of more than 100000 rows.\n";
  expect(printed(entries)).toBe(`100000\n${refusal}${refusal}`);
});

test("no damaged input stops a parser", () => {
  const cwd = mkdtempSync(path.join(tmpdir(), "shuffleboard-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const command = [CLI, "submit", path.resolve("tests/fuzz/parsers.py"), "0", "200"];
  const report = Object.entries(JSON.parse(execFileSync(process.execPath, command, { cwd, encoding: "utf8" })));
  expect(report.length).toBeGreaterThan(10);
  for (const [parser, { taken, refused = 0 }] of report) {
    expect([parser, taken > 0, taken + refused]).toEqual([parser, true, 200]);
  }
});
