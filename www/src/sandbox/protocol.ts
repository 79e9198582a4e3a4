// Every message between the page, the sandboxed frame and its workers. The engine's own travel on ports, as bytes.

import type { Input } from "../generated/Input.ts";
import type { Folder } from "../workers/files.ts";
import type { Settings } from "../workers/program.ts";

/** At most 8 live at once, but the replacement of a killed one takes a new number. */
export const MAX_EXECUTORS = 64;
/** What the engine makes of `local[*]`, for those that cannot wait to ask it. A test holds the two together. */
export const DEFAULT_CORES = 4;
/** The driver's number among the executors. */
export const DRIVER = 0;

/** Firefox, Chromium and Safari 27 have JSPI, without which a driver cannot wait for other workers. */
export const canSuspend = () => "Suspending" in WebAssembly;

export type AssetName = "worker" | "engine" | "python" | "pythonScript" | "standardLibrary" | "packages";
export type Assets = Record<AssetName, Blob>;
export const MODULE_NAMES = ["python", "engine"] as const;
export type ModuleName = (typeof MODULE_NAMES)[number];
/** Compiled once, in the frame, so that all workers share the machine code. Workers start without waiting for it. */
export type Modules = Record<ModuleName, Promise<WebAssembly.Module>>;

/** Large, and needed by few programs, so each is loaded only for those. */
export const PART_NAMES = ["ml", "numpy", "rareModules", "parquet"] as const;
export type PartName = (typeof PART_NAMES)[number];
export type Parts = Partial<Record<PartName, Blob>>;

export interface Submission {
  /** The program is among them, unless it is a notebook. */
  files: Folder;
  /** Starts with the program's path. */
  argv: string[];
  settings: Settings;
  /** Send back the working folder as the program leaves it. */
  returnFiles: boolean;
  /** The driver runs nothing yet, and then each cell that it is sent, until it is stopped. */
  notebook: boolean;
  /** The page answers each `Pause`. */
  paced: boolean;
  parts: Parts;
}

/** Streams stand still until a `Grant` answers it. Times are milliseconds since `start`, which counts from 1970. */
export interface Pause {
  start: number;
  now: number;
  /** When the next thing happens; null if the program has no streams running. */
  limit: number | null;
  /** How many have run. */
  batches: number;
  /** How many of a notebook's cells have run, if the driver is between two. */
  cells: number | null;
  /** The streams were stopped from outside the program. */
  cut: boolean;
}

export interface Grant {
  to: number;
  inputs: Input[];
  /** The next cell has come. */
  leave: boolean;
}

export interface CellInput {
  source: string;
  /** The 3 of `In[3]`. */
  count: number;
  /** What the student did to the working folder since the last cell. Null removes a file. */
  changes: Record<string, Uint8Array | null>;
}

export type Report =
  | { type: "entries"; json: string }
  | { type: "display"; json: string }
  /** It has the working folder if that is not as the last cell left it. */
  | { type: "cellEnd"; ok: boolean; files?: Folder }
  | { type: "pause"; pause: Pause }
  /** The run cannot go on without this part. */
  | { type: "needs"; part: PartName }
  | { type: "exit"; exitCode: number; eventLog?: string; files?: Folder }
  | { type: "died"; worker: number; reason: string };

export type PageToFrame =
  | { type: "load"; assets: Assets; snapshot?: Blob }
  | { type: "run"; run: number; submission: Submission }
  | { type: "cell"; run: number; cell: CellInput; parts: Parts }
  | { type: "grant"; run: number; grant: Grant }
  | { type: "stop" }
  | { type: "ping" };

export type FrameToPage =
  /** Comes once, before any program runs. It carries a snapshot if a new one was taken. */
  | { type: "ready"; snapshot?: Blob }
  | { type: "failed"; reason: string }
  | { type: "report"; run: number; report: Report }
  | { type: "pong" };

export type FrameToWorker =
  | { type: "driver"; assets: Assets; snapshot?: Blob }
  | { type: "executor"; assets: Assets }
  | { type: "module"; name: ModuleName; module: WebAssembly.Module }
  | { type: "snapshot"; snapshot?: Blob }
  /** Nothing else needs the processor: start Python before a task asks for it. */
  | { type: "warm" }
  | { type: "parts"; parts: Parts }
  | { type: "peer"; peer: number; port: MessagePort }
  | { type: "run"; submission: Submission }
  | { type: "grant"; grant: Grant }
  | { type: "cell"; cell: CellInput };

export type WorkerToFrame =
  | { type: "ready"; snapshot?: Blob; fresh: boolean }
  | { type: "connect"; peer: number; port: MessagePort }
  | { type: "kill"; peer: number }
  | { type: "died"; reason: string }
  | Exclude<Report, { type: "died" }>;
