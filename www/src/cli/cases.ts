// `shuffleboard cases`: a course's programs as scripts that need nothing else, so that real Spark can run them.

import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import type { Lesson, Setup } from "../course/model.ts";
import { type Launch, launchOf, trialLaunch } from "../course/trial.ts";
import { SAMPLES } from "../page/files/samples.ts";
import { DISPLAY } from "../page/submit/display.ts";
import { DEFAULT_CORES } from "../sandbox/protocol.ts";
import { UsageError } from "./arguments.js";
import { describe, openFolder } from "./check.ts";

/** The sandbox's `local[*]`, whatever machine Spark runs on. */
const MASTER = `local[${DEFAULT_CORES}]`;
const OWN_SESSION = /\.master\(|\.setMaster\(|SparkContext\(/;

function script({ name, files }: Launch, { program, settings }: Setup): string {
  const texts = Object.entries(files).flatMap(([file, bytes]) =>
    file in SAMPLES ? [] : Buffer.from(bytes).toString(),
  );
  const used = Object.entries(files).filter(
    ([file]) => !(file in SAMPLES) || texts.some((text) => text.includes(file)),
  );
  const carried = Object.fromEntries(used.map(([file, bytes]) => [file, Buffer.from(bytes).toString("base64")]));
  const session = `
from pyspark.sql import SparkSession

spark = SparkSession.builder.config(map=${JSON.stringify({ "spark.master": MASTER, ...settings })}).getOrCreate()
sc = spark.sparkContext
`;
  // Real Spark reads no spark-defaults.conf from the working folder, but it does read the JVM's properties.
  const keys = JSON.stringify(Object.keys(settings));
  const defaults = `
from pyspark import SparkContext as _Context

for _key, _value in ${JSON.stringify(settings)}.items():
    _Context.setSystemProperty(_key, _value)
`;
  const undo = `finally:
    for _key in ${keys} if "py4j.java_gateway" in _sys.modules else ():
        _Context._jvm.java.lang.System.clearProperty(_key)
`;
  const own = OWN_SESSION.test(program.text);
  const [before, after] = !own ? [session, ""] : Object.keys(settings).length ? [defaults, undo] : ["", ""];
  const display = /\bdisplay\(/.test(program.text) ? `\n${DISPLAY.join("\n")}\n` : "";
  return `# Made from ${program.file} by \`shuffleboard cases\`. It writes its files into the current folder.
import base64 as _base64, importlib as _importlib, os as _os, pathlib as _pathlib, sys as _sys

for _name, _content in ${JSON.stringify(carried)}.items():
    _pathlib.Path(_name).parent.mkdir(parents=True, exist_ok=True)
    _pathlib.Path(_name).write_bytes(_base64.b64decode(_content))
    if _name.endswith(".py"):
        _sys.modules.pop(_name[:-3], None)
_sys.path.insert(0, _os.getcwd())
_importlib.invalidate_caches()
${before}${display}
try:
    exec(compile(_pathlib.Path(${JSON.stringify(name)}).read_bytes(), ${JSON.stringify(name)}, "exec"))
    print("-- ended")
except SystemExit as _exit:
    print("-- exited with", int(bool(_exit.code)))
except Exception:
    print("-- failed")
${after}`;
}

/** By name. A program that several steps run alike is one script. */
function scriptsOf(lesson: Lesson): Map<string, string> {
  const scripts = new Map<string, string>();
  const add = (file: string, suffix: string, text: string) => {
    if ([...scripts.values()].includes(text)) return;
    const stem = path.parse(file).name + suffix;
    let name = stem;
    for (let n = 2; scripts.has(name); n++) name = `${stem}-${n}`;
    scripts.set(name, text);
  };
  for (const { setup, exercise } of lesson.steps.filter((step) => step.setup.record)) {
    if (!exercise) add(setup.program.file, "", script(launchOf(lesson, setup), setup));
    else {
      const solved = { ...setup, program: exercise.solution };
      for (const [index, hidden] of [undefined, ...exercise.hidden].entries()) {
        const launch = trialLaunch(lesson, solved, { ...exercise, questions: [], hidden });
        add(solved.program.file, index ? `-hidden-${index}` : "", script(launch, solved));
      }
    }
  }
  return scripts;
}

export async function cases(args: string[]): Promise<number> {
  const [folder, target, ...rest] = parseArgs({ args, allowPositionals: true }).positionals;
  if (folder === undefined || target === undefined || rest.length) {
    throw new UsageError("cases needs a course's folder and one to write to: shuffleboard cases my-course scripts");
  }
  const { course, problems } = await openFolder(folder);
  for (const problem of problems) console.error(describe(folder, problem));
  for (const lesson of course?.lessons ?? []) {
    mkdirSync(path.join(target, lesson.id), { recursive: true });
    // The prefix keeps a script apart from the program that it writes beside itself.
    for (const [name, text] of scriptsOf(lesson)) writeFileSync(path.join(target, lesson.id, `case_${name}.py`), text);
  }
  return problems.length ? 1 : 0;
}
