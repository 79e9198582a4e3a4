// Runs programs for the page: see sandbox.ts for the fence, and ../sandbox for what is behind it.

import type { Entry } from "../generated/Entry.ts";
import type { CellInput, PartName, Parts } from "../sandbox/protocol.ts";
import type { Folder } from "../workers/files.ts";
import type { Settings } from "../workers/program.ts";
import { loadPart } from "./assets.ts";
import type { Pacer } from "./pacer.ts";
import { PART_TITLES, partsMentioned } from "./parts.ts";
import { crash, death, isInside, readDisplay, readEntries, readReport } from "./reports.ts";
import { type CellResult, type Ending, type News, Run, type RunResult } from "./run.ts";
import { Sandbox } from "./sandbox.ts";

export type { CellInput, CellResult, News, RunResult };

export interface Program {
  source: string;
  /** `main.py` unless given. */
  name?: string;
  /** The arguments after its name. */
  argv?: string[];
  /** Every run starts from these, whatever earlier runs wrote. */
  files?: Folder;
}

export interface RunOptions extends Partial<Settings> {
  /** Give back the working folder as the program leaves it. */
  returnFiles?: boolean;
  /** Without one, streams run at full speed, and end by themselves. */
  pacer?: Pacer;
}

export interface NotebookDriver {
  /** One at a time. Like a run, it never rejects. */
  runCell(cell: CellInput): Promise<CellResult>;
  /** False once it has been stopped, has died, or has made way for another run. */
  readonly alive: boolean;
}

export interface Progress {
  fraction: number;
  label: string;
}

const PAGE_SETTINGS: Settings = { shell: true, tracing: true, interactive: true, eventLog: false };
/** The share of the progress bar that the download fills; starting Python takes the rest. */
const DOWNLOAD_SHARE = 0.8;
/** The page keeps the whole story, so an endless program must end before the page's memory does. */
const STORY_CHARACTERS = 200_000_000;

const loadFailure = (what: string, error: unknown) =>
  new Error(
    `${what} could not be loaded (${error instanceof Error ? error.message : error}). Check the connection, and press Run to try again.`,
  );

function checkPaths(files: CellInput["changes"]): void {
  const stray = Object.keys(files).find((path) => !isInside(path));
  if (stray !== undefined) throw new Error(`"${stray}" is not a path within the program's folder.`);
}

export class Runtime {
  readonly #onProgress: (progress: Progress) => void;
  #loading?: Promise<Sandbox>;
  #sandbox?: Sandbox;
  #current?: Run;
  /** Those that this run has asked for. */
  #parts: Parts = {};
  /** Those that made a run start again. A student's next run is mostly the same program. */
  readonly #missed = new Set<PartName>();
  #runs = 0;

  constructor(onProgress: (progress: Progress) => void) {
    this.#onProgress = onProgress;
  }

  /**
   * Starts loading, as the first run does. Rejects with a message for the student if that fails; the next `run` tries
   * again.
   */
  get ready(): Promise<void> {
    return this.#load().then(() => {});
  }

  /** Stops any run in progress. It never rejects: whatever goes wrong becomes a `crash` entry. */
  run(program: Program, onEntries: (entries: Entry[]) => void, options: RunOptions = {}): Promise<RunResult> {
    const { source, name = "main.py" } = program;
    const files = { ...program.files, [name]: new TextEncoder().encode(source) };
    const onNews = (news: News[]) => onEntries(news.filter((item) => item.type !== "display"));
    return this.#begin({ ...program, name, files }, onNews, options, false).result.promise;
  }

  /** Stops any run in progress, and starts a driver that waits for cells. */
  openNotebook(program: Omit<Program, "source">, onNews: (news: News[]) => void, options: RunOptions): NotebookDriver {
    const run = this.#begin(program, onNews, options, true);
    const alive = () => this.#current === run;
    return {
      get alive() {
        return alive();
      },
      runCell: async (cell) => {
        if (!alive()) return { ...(await run.result.promise), last: true };
        const result = run.awaitCell();
        this.#send(run, partsMentioned(cell.changes, cell.source), (sandbox) => {
          checkPaths(cell.changes);
          run.cells.push(cell);
          run.started = performance.now();
          sandbox.runCell(run.id, cell, this.#parts);
          run.pacer?.cellSent();
        });
        return result;
      },
    };
  }

  stop(): void {
    if (!this.#current) return;
    this.#sandbox?.stop();
    this.#end({ status: "stopped" });
  }

  #begin(
    program: Omit<Program, "source">,
    onNews: (news: News[]) => void,
    options: RunOptions,
    notebook: boolean,
  ): Run {
    this.stop();
    const { name = "main.py", argv = [], files = {} } = program;
    const { returnFiles = false, pacer, ...settings } = options;
    const submission = {
      files,
      argv: [name, ...argv],
      settings: { ...PAGE_SETTINGS, ...settings },
      returnFiles,
      notebook,
      paced: pacer !== undefined,
    };
    const run = new Run(submission, onNews, pacer);
    this.#current = run;
    this.#parts = {};
    // To start a notebook again is to run all of its cells.
    const names = new Set([...partsMentioned(files), ...this.#missed, ...(notebook ? ["rareModules" as const] : [])]);
    this.#send(run, [...names], (sandbox) => {
      checkPaths(files);
      run.started = performance.now();
      this.#submit(run, sandbox);
    });
    return run;
  }

  /** Posts in turn, once the sandbox and some parts are there, if the run is still wanted. */
  #send(run: Run, names: PartName[], post: (sandbox: Sandbox) => void): void {
    const load = async (name: PartName) => [
      name,
      this.#parts[name] ??
        (await loadPart(name).catch((error) => Promise.reject(loadFailure(PART_TITLES[name], error)))),
    ];
    run.sending = run.sending
      .then(async () => {
        if (this.#current !== run) return;
        const [sandbox, parts] = await Promise.all([this.#load(), Promise.all(names.map(load))]);
        if (this.#current !== run) return;
        Object.assign(this.#parts, Object.fromEntries(parts));
        post(sandbox);
      })
      .catch((error: Error) => {
        if (this.#current === run) this.#fail(crash(error.message));
      });
  }

  #submit(run: Run, sandbox: Sandbox): void {
    run.id = ++this.#runs;
    sandbox.run(run.id, { ...run.submission, parts: this.#parts });
    for (const cell of run.cells) sandbox.runCell(run.id, cell, {});
  }

  /** A worker cannot wait for a part that no code mentioned, so the run starts again with it. */
  #repeatWith(run: Run, part: PartName): void {
    if (this.#parts[part]) {
      this.#fail(crash(`A worker could not start ${PART_TITLES[part]}.`));
      return;
    }
    this.#sandbox?.stop();
    this.#missed.add(part);
    run.id = 0;
    run.rewind();
    this.#send(run, [part], (sandbox) => this.#submit(run, sandbox));
  }

  #load(): Promise<Sandbox> {
    this.#loading ??= this.#start();
    return this.#loading;
  }

  async #start(): Promise<Sandbox> {
    const report = (fraction: number) =>
      this.#onProgress({
        fraction: fraction * DOWNLOAD_SHARE,
        label: fraction < 1 ? "Downloading Python" : "Starting Python",
      });
    const sandbox = new Sandbox(report, {
      onReport: (run, report) => this.#receive(run, report),
      onLost: () => {
        this.#loading = this.#sandbox = undefined;
        this.#fail(crash("The browser ended the cluster, most likely because it ran out of memory."));
      },
    });
    try {
      await sandbox.ready;
    } catch (error) {
      sandbox.close();
      this.#loading = undefined;
      throw loadFailure("Python", error);
    }
    this.#sandbox = sandbox;
    this.#onProgress({ fraction: 1, label: "Ready" });
    return sandbox;
  }

  #receive(id: unknown, untrusted: unknown): void {
    const run = this.#current;
    const report = readReport(untrusted);
    if (!run || run.id !== id || !report) return;
    if (report.type === "died") {
      this.#fail(death(report.worker, report.reason));
    } else if (report.type === "exit") {
      const { exitCode, eventLog, files } = report;
      this.#end({ status: exitCode === 0 ? "ok" : "failed", exitCode, eventLog, files });
    } else if (report.type === "cellEnd") {
      run.endCell({ status: report.ok ? "ok" : "failed", files: report.files });
    } else if (report.type === "pause") {
      // The story forgets old batches, so a stream may go on for as long as it is watched.
      run.characters = 0;
      run.pause(report.pause, (grant) => this.#sandbox?.grant(run.id, grant));
    } else if (report.type === "needs") {
      this.#repeatWith(run, report.part);
    } else {
      run.characters += report.json.length;
      const read = report.type === "display" ? readDisplay : readEntries;
      if (run.characters <= STORY_CHARACTERS) run.hear(read(report.json));
      else this.#fail(crash("The program was stopped: it produced more than the page can keep."));
    }
  }

  #fail(entry: Entry): void {
    this.#sandbox?.stop();
    this.#current?.add([entry]);
    this.#end({ status: "failed" });
  }

  #end(result: Ending): void {
    const run = this.#current;
    this.#current = undefined;
    run?.end(result);
  }
}
