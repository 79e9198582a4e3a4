// Writes dist/site and dist/cli.js. Each step is skipped while its inputs are unchanged.

import { mkdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import lockfile from "proper-lockfile";
import { runnerImport, build as vite } from "vite";
import { numpy, PIP_FOR_PYODIDE, PYODIDE, packages, standardLibrary } from "./bytecode.js";
import { writeLicenses } from "./licenses.js";
import { writeServiceWorker } from "./release.js";
import { installPythonPackages, installRustTools } from "./setup.js";
import { digest, Failure, publish, ROOT, removeOthers, run, STAGE, step, WASM_TARGET } from "./shell.js";

const DIST = path.join(ROOT, "dist");
const SITE = path.join(DIST, "site");
const CLI = path.join(DIST, "cli.js");
const ENGINE = path.join(ROOT, "www/src/generated/engine");
const MANIFEST = path.join(ROOT, "www/src/generated/assets.json");
const RUNTIME_SOURCES = ["runtime", "sandbox", "workers"].map((folder) => `www/src/${folder}`);
const COURSE_SOURCES = [
  "www/src/course",
  ...["story", "arithmetic.ts", "files/samples.ts", "format.ts", "plan/place.ts", "submit/display.ts"].map(
    (name) => `www/src/page/${name}`,
  ),
];
const WASM_OPT = "node_modules/binaryen/bin/wasm-opt";
/** Whole-program passes take many minutes, so they are for the published site. */
const OPTIMIZE = Boolean(process.env.OPTIMIZE);
const PROFILE = OPTIMIZE ? "optimized" : "release";
const BUNDLER = ["scripts/build.js", "package-lock.json"];

/** What the page loads for the sandbox. */
const ASSETS = {
  worker: path.join(STAGE, "worker.js"),
  engine: path.join(STAGE, "engine.wasm"),
  pythonScript: path.join(PYODIDE, "pyodide.asm.mjs"),
  python: path.join(PYODIDE, "pyodide.asm.wasm"),
  standardLibrary: path.join(STAGE, "stdlib.zip"),
  packages: path.join(STAGE, "pyspark.zip"),
  ml: path.join(STAGE, "ml.zip"),
  rareModules: path.join(STAGE, "rare.zip"),
  numpy: path.join(STAGE, "numpy.zip"),
  parquet: path.join(ROOT, `target/${WASM_TARGET}/${PROFILE}/shuffleboard_parquet.wasm`),
};

async function bindEngine() {
  const wasm = `target/${WASM_TARGET}/${PROFILE}/shuffleboard.wasm`;
  const flags = ["--target", "web", "--out-name", "engine", "--omit-default-module-path"];
  // A generic function's copies lie side by side once they are in order of name, where gzip finds what they share.
  const passes = ["--duplicate-function-elimination", "--reorder-functions-by-name", "--strip-debug"];
  await step("engine bindings", { inputs: [wasm, ...BUNDLER], outputs: [ASSETS.engine, ENGINE] }, async () => {
    await run(["wasm-bindgen", ...flags, "--out-dir", ENGINE, wasm]);
    await run([process.execPath, WASM_OPT, path.join(ENGINE, "engine_bg.wasm"), ...passes, "-o", ASSETS.engine]);
  });
}

async function compilePython() {
  const library = ASSETS.standardLibrary;
  const compiler = ["scripts/bytecode.js", path.join(PYODIDE, "package.json")];
  await step("standard library", { inputs: compiler, outputs: [library, ASSETS.rareModules] }, async () => {
    const { common, rare } = await standardLibrary();
    publish(library, common);
    publish(ASSETS.rareModules, rare);
  });
  const shipped = await installPythonPackages("requirements.txt", "shipped", PIP_FOR_PYODIDE);
  await step("numpy", { inputs: [...compiler, "requirements.txt"], outputs: [ASSETS.numpy] }, async () =>
    publish(ASSETS.numpy, await numpy(path.join(shipped, "numpy"), library)),
  );
  const folders = [
    path.join(ROOT, "www/python/pyspark"),
    path.join(ROOT, "www/python/py4j"),
    path.join(ROOT, "www/python/graphframes"),
    path.join(shipped, "cloudpickle"),
  ];
  await step("pyspark", { inputs: [...compiler, ...folders], outputs: [ASSETS.packages, ASSETS.ml] }, async () => {
    const { core, ml } = await packages(folders, library);
    publish(ASSETS.packages, core);
    publish(ASSETS.ml, ml);
  });
}

/**
 * The files that Vite makes, by name, without writing them.
 * @param {import("vite").InlineConfig} config
 */
async function bundle(config) {
  const results = [await vite({ ...config, logLevel: "error", build: { ...config.build, write: false } })].flat();
  const files = results.flatMap((result) => ("output" in result ? result.output : []));
  return files.map((file) => ({ name: file.fileName, content: file.type === "chunk" ? file.code : file.source }));
}

/**
 * One entry and all that it imports, as one script.
 * @param {string} entry
 * @param {"browser" | "node"} platform
 */
async function script(entry, platform) {
  const [file] = await bundle({
    configFile: false,
    root: ROOT,
    define: platform === "node" ? {} : { "process.env.NODE_ENV": '"production"' },
    ssr: { noExternal: true, external: ["pyodide"] },
    build: {
      target: "es2023",
      ...(platform === "node" ? { ssr: entry } : { lib: { entry, formats: ["es"] } }),
      rolldownOptions: { external: [/^node:/, "ws"], output: { codeSplitting: false } },
    },
  });
  return file?.content ?? "";
}

/** Names each asset after its content, so that no cache can mix two releases. */
async function publishAssets() {
  const inputs = [...BUNDLER, ...RUNTIME_SOURCES, path.join(ENGINE, "engine.js")];
  const frame = path.join(STAGE, "frame.js");
  await step("sandbox", { inputs, outputs: [ASSETS.worker, frame] }, async () => {
    publish(ASSETS.worker, await script("www/src/workers/main.ts", "browser"));
    publish(frame, await script("www/src/sandbox/frame.ts", "browser"));
  });
  const outputs = [MANIFEST, path.join(SITE, "runtime")];
  await step("assets", { inputs: [...Object.values(ASSETS), frame], outputs }, async () => {
    const files = Object.entries(ASSETS).map(([name, source]) => {
      const content = readFileSync(source);
      const file = `runtime/${name}-${digest(content)}${path.extname(source)}`;
      publish(path.join(SITE, file), content);
      return [name, { file, size: content.length }];
    });
    publish(MANIFEST, JSON.stringify({ files: Object.fromEntries(files), frame: readFileSync(frame, "utf8") }));
  });
}

async function buildCommandLine() {
  const inputs = [...BUNDLER, ...RUNTIME_SOURCES, "www/src/cli", ...COURSE_SOURCES, MANIFEST];
  await step("command line", { inputs, outputs: [CLI] }, async () => {
    publish(CLI, await script("www/src/cli/main.ts", "node"), 0o755);
    rmSync(path.join(DIST, "snapshots"), { recursive: true, force: true });
  });
}

/** The script and styles of an exported page, which the page holds as text. */
async function buildViewer() {
  const files = await bundle({
    configFile: false,
    root: ROOT,
    oxc: { jsx: { runtime: "automatic", importSource: "preact" } },
    build: {
      target: "es2023",
      lib: { entry: "www/src/page/export/viewer.tsx", formats: ["es"] },
      rolldownOptions: { output: { codeSplitting: false, minify: true } },
    },
  });
  for (const { name, content } of files) {
    publish(path.join(ROOT, `www/src/generated/viewer.${name.endsWith(".css") ? "css" : "js"}.txt`), content);
  }
}

async function buildPage() {
  const sources = [
    "www/index.html",
    "www/public",
    "www/examples",
    "www/lessons",
    "www/src/course",
    "www/src/page",
    ...RUNTIME_SOURCES,
  ];
  const inputs = [...BUNDLER, "vite.config.ts", ...sources, MANIFEST];
  await step("page", { inputs, outputs: [path.join(SITE, "index.html")] }, async () => {
    await buildViewer();
    const files = await bundle({ configFile: path.join(ROOT, "vite.config.ts") });
    for (const { name, content } of files) publish(path.join(SITE, name), content);
    const assets = Object.values(JSON.parse(readFileSync(MANIFEST, "utf8")).files).map(({ file }) => file);
    const kept = [...files.map(({ name }) => name), ...assets].map((name) => path.join(SITE, name));
    for (const folder of ["assets", "runtime"]) removeOthers(path.join(SITE, folder), kept);
  });
}

/**
 * Runs a program, and keeps its story in the site.
 * @param {string} story
 * @param {Pick<import("../www/src/course/trial.ts").Launch, "name" | "files">} launch
 */
async function record(story, { name, files }) {
  const folder = path.join(STAGE, "recording");
  rmSync(folder, { recursive: true, force: true });
  for (const [file, content] of Object.entries(files)) publish(path.join(folder, file), content);
  await run([process.execPath, CLI, "submit", "--shell", "--story", story, name], { capture: true, cwd: folder });
  publish(path.join(SITE, story), readFileSync(path.join(folder, story)));
}

/** The page plays these while Python loads. Running them also leaves the command line its snapshot. */
async function recordLanding() {
  const example = path.join(ROOT, "www/examples/chennai.py");
  const outputs = ["landing.json", "chennai.json"].map((story) => path.join(SITE, story));
  await step("landing stories", { inputs: [CLI, example, "www/lessons"], outputs }, async () => {
    /** @type {{ module: typeof import("./landing.ts") }} */
    const { module } = await runnerImport(path.join(ROOT, "scripts/landing.ts"), { root: ROOT, logLevel: "error" });
    await record("landing.json", await module.firstLaunch(path.join(ROOT, "www/lessons")));
    await record("chennai.json", { name: "main.py", files: { "main.py": readFileSync(example) } });
  });
}

async function writeReference() {
  const [program, output] = [path.join(ROOT, "scripts/reference.py"), path.join(SITE, "reference.json")];
  const summaries = ["core", "sql", "functions", "streaming", "dstreams", "ml", "graphs"].map((name) =>
    path.join(ROOT, `www/reference/${name}.txt`),
  );
  await step("reference", { inputs: [CLI, program, ...summaries], outputs: [output] }, async () => {
    publish(output, await run([process.execPath, CLI, "submit", program, ...summaries], { capture: true, cwd: STAGE }));
  });
}

/** It lists every file of the site, so it comes last. */
async function buildServiceWorker() {
  writeServiceWorker(SITE, String(await script("www/src/service-worker.ts", "browser")));
}

/** @param {string[]} args */
export async function main(args) {
  const { values } = parseArgs({ args, options: { "no-engine": { type: "boolean" }, only: { type: "string" } } });
  if (values.only !== undefined && values.only !== "page") throw new Failure('--only takes "page".');
  const engine = !values.only && !values["no-engine"];
  if (engine) {
    await installRustTools();
    await run(["cargo", "build", "--profile", PROFILE, "--workspace", "--target", WASM_TARGET]);
  }
  // Cargo has a lock of its own; this one keeps two builds from interleaving the rest.
  mkdirSync(STAGE, { recursive: true });
  const retries = { retries: 2400, factor: 1, minTimeout: 250 };
  const release = await lockfile.lock(STAGE, { stale: 60_000, retries });
  try {
    if (values.only) return await buildPage().then(buildServiceWorker);
    await bindEngine();
    await compilePython();
    await publishAssets();
    await buildCommandLine();
    await buildPage();
    await writeLicenses(path.join(SITE, "licenses"));
    await recordLanding();
    await writeReference();
    await buildServiceWorker();
  } finally {
    await release();
  }
}
