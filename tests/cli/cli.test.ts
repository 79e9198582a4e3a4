import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";

const CLI = path.resolve("dist/cli.js");
const CONTEXT = 'from pyspark import SparkContext\nsc = SparkContext("local[2]")\n';

let folder: string;
beforeEach(() => {
  folder = realpathSync(mkdtempSync(path.join(tmpdir(), "shuffleboard-")));
});
afterEach(() => rmSync(folder, { recursive: true }));

const read = (name: string) => readFileSync(path.join(folder, name), "utf8");

function write(name: string, text: string) {
  mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
  writeFileSync(path.join(folder, name), text);
}

const cli = (args: string[], options = {}) =>
  spawnSync(process.execPath, [CLI, ...args], { cwd: folder, encoding: "utf8", maxBuffer: 1e8, ...options });

function submit(source: string, args = ["app.py"], options = {}) {
  write("app.py", source);
  return cli(["submit", ...args], options);
}

test("only what the driver prints is on stdout", () => {
  const source = `${CONTEXT}import sys\nprint("out")\nprint("err", file=sys.stderr)\nsc.parallelize(["a\\nb"], 1).foreach(print)`;
  const { status, stdout, stderr } = submit(source);
  expect({ status, stdout }).toEqual({ status: 0, stdout: "out\n" });
  expect(stderr).toMatch(/^err\n\[executor \d\] a\n\[executor \d\] b\n$/);
});

test("a notebook's commands on files run, and a line that needs a shell changes nothing", () => {
  write("in/a.txt", "1\n2 b\n3\n");
  const source = `folder = "out"
!mkdir -p {folder}/x && cp -r in $folder && mv out/in/a.txt out/x
!echo 4 >> out/x/a.txt; ls out out/x
!cat out/*/a.txt | tail -n +2 | head -2
!wc -l in/a.txt out/x/a.txt
!rm in && echo never
!cd out && rm -rf *
!rm -rf in/$unset
def clean(folder):
    !rm -rf {folder} absent
clean("out/x")
names = !ls out in
print(names)
%timeit -n 5 print("once")`;
  const { status, stdout, stderr } = submit(source, ["--shell", "app.py"]);
  expect({ status, stdout }).toEqual({
    status: 0,
    stdout:
      "out:\nin\nx\nout/x:\na.txt\n2 b\n3\n3 in/a.txt\n4 out/x/a.txt\n7 total\n" +
      "['out:', 'in', 'in:', 'a.txt']\nonce\n",
  });
  expect(stderr).toMatch(/rm: in: .*Skipped !cd out.*Skipped !rm -rf in.*only once/s);
});

test("stdout is a real text stream", () => {
  const source =
    'import sys\nsys.stdout.reconfigure(encoding="utf-8")\nsys.__stdout__.buffer.write(b"caf\\xc3\\xa9")\nprint("!", end="")';
  expect(submit(source).stdout).toBe("café!");
});

test("an uncaught error gives its traceback and exit 1", () => {
  const { status, stdout, stderr } = submit("print(1)\nspark.range(3)");
  expect({ status, stdout }).toEqual({ status: 1, stdout: "1\n" });
  expect(stderr).toMatch(/app\.py", line 2.*NameError: name 'spark' is not defined/s);
});

test("arguments, the environment, stdin and the exit code are the program's", () => {
  const source = "import os, sys\nprint(sys.argv[1:], os.environ['COURSE'], input())\nsys.exit(7)";
  const options = { input: "typed\n", env: { ...process.env, COURSE: "big data" } };
  expect(submit(source, ["app.py", "--story", "-h"], options)).toMatchObject({
    status: 7,
    stdout: "['--story', '-h'] big data typed\n",
  });
});

test("the driver, its tasks and Spark all use the host's files", () => {
  write("in/words.txt", "a b\nc\n");
  write("helper.py", "def shout(text):\n    return text.upper() + open('in/words.txt').read(1)");
  const source = `${CONTEXT}from helper import shout
sc.textFile(${JSON.stringify(`${folder}/in/words.txt`)}, 1).map(shout).saveAsTextFile("out")`;
  expect(submit(source)).toMatchObject({ status: 0, stderr: "" });
  expect(read("out/part-00000")).toBe("A Ba\nCa\n");
});

test("overwriting a folder removes the links in it, whether or not they lead anywhere", () => {
  write("kept/a.txt", "kept");
  write("out/a.txt", "old");
  for (const [name, target] of Object.entries({ b: "a.txt", c: "absent", d: "../kept" }))
    symlinkSync(target, path.join(folder, "out", name));
  const source = 'import os\nspark.range(1).write.csv("out", mode="overwrite")\nprint({*"bcd"} & {*os.listdir("out")})';
  expect(submit(source, ["--shell", "app.py"])).toMatchObject({ status: 0, stdout: "set()\n" });
  expect(read("kept/a.txt")).toBe("kept");
});

test("an unknown name is reported from under 40 subqueries, which are each analyzed once", () => {
  const { status, stderr } = submit('spark.sql("select (" * 40 + "select typo" + ")" * 40)', ["--shell", "app.py"]);
  expect(status).toBe(1);
  expect(stderr).toContain("UNRESOLVED_COLUMN");
});

test("tasks have a Python of their own", () => {
  const source = `${CONTEXT}import math\nmath.mark = 1\nprint(sc.parallelize([1]).map(lambda _: hasattr(math, "mark")).collect())`;
  expect(submit(source).stdout).toBe("[False]\n");
});

test("it writes the story and the event log", () => {
  const args = ["--shell", "--story", "story.json", "--event-log=events", "app.py"];
  expect(submit("print(sc.parallelize([1, 2]).count())", args).stdout).toBe("2\n");
  expect(JSON.parse(read("story.json")).filter(({ type }) => type === "job")).toHaveLength(1);
  expect(read("events")).toContain('"SparkListenerJobEnd"');
});

test("numpy works on the driver and in tasks", () => {
  const source = `${CONTEXT}import numpy as np
print(sc.parallelize(np.eye(2) * 3).map(np.linalg.norm).sum(), np.random.default_rng(0).integers(1))`;
  expect(submit(source)).toMatchObject({ status: 0, stdout: "6.0 0\n" });
});

test("a scenario sizes the cluster, and one that makes no sense is refused", () => {
  const source = "from pyspark import SparkContext\nprint(SparkContext().defaultParallelism)";
  write("five.json", '{"executors": 5}');
  expect(submit(source, ["--scenario", "five.json", "app.py"]).stdout).toBe("5\n");
  write("bad.json", '{"faults": 5}');
  expect(submit(source, ["--scenario", "bad.json", "app.py"])).toMatchObject({ status: 1, stdout: "" });
});

test("long output arrives whole", () => {
  expect(submit("for n in range(20_000): print('é' * 99)").stdout).toHaveLength(2_000_000);
});

test("an endless program ends when its reader goes away", async () => {
  write("app.py", "while True: print('y')");
  const child = spawn(process.execPath, [CLI, "submit", "app.py"], { cwd: folder });
  onTestFinished(() => void child.kill());
  await once(child.stdout, "data");
  child.stdout.destroy();
  expect(await once(child, "exit")).toEqual([141, null]);
});

test.each([
  [["submit"], "needs a program"],
  [["submit", "absent.py"], "There is no file absent.py"],
  [["submit", "--master", "yarn", "app.py"], "no option --master"],
  [["submit", "--story"], "argument missing"],
  [["serve", "--port", "many"], "--port takes a number"],
  [["dance"], 'no command "dance"'],
])("%j is refused", (args, message) => {
  expect(cli(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(message) });
});

test("the help says that submit is not a sandbox", () => {
  expect(cli(["submit", "--help"]).stdout).toMatch(/not a sandbox/i);
});

test("serve prints a URL that gives the page", async () => {
  const child = spawn(process.execPath, [CLI, "serve", "--host", "127.0.0.1", "--port", "0"]);
  onTestFinished(() => void child.kill());
  const [url] = String(await once(child.stdout, "data")).match(/http\S+/);
  expect(await (await fetch(url)).text()).toMatch(/<!doctype html>/i);
});

test("findspark is there to import, but only the shell knows a notebook's lines", () => {
  const found = submit(`import findspark\nfindspark.init()\n${CONTEXT}print(sc.range(3).sum())`);
  expect(found).toMatchObject({ status: 0, stdout: "3\n", stderr: expect.stringContaining("findspark.init()") });
  const pasted = "!pip install pyspark\n%time display(6 * 7)";
  expect(submit(pasted, ["--shell", "app.py"])).toMatchObject({ status: 0, stdout: "42\n" });
  expect(submit(pasted)).toMatchObject({ status: 1, stderr: expect.stringContaining("SyntaxError") });
});
