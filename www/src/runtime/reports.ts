// What comes out of the sandbox may have been forged by the program in it. This lets through only plain data.

import type { Entry } from "../generated/Entry.ts";
import { DRIVER, PART_NAMES, type Pause, type Report } from "../sandbox/protocol.ts";
import type { Folder } from "../workers/files.ts";

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;
const isText = (value: unknown) => typeof value === "string";

/** Not a full schema: the page must still treat every field as text, and survive one that is missing. */
const ENTRY_SHAPES: Record<Entry["type"], (entry: Fields) => boolean> = {
  application: ({ executors, executorCores }) => Number.isInteger(executors) && Array.isArray(executorCores),
  node: () => true,
  action: () => true,
  executor: () => true,
  block: () => true,
  advice: () => true,
  measured: () => true,
  learning: () => true,
  query: ({ steps, counts, glossary }) => Array.isArray(steps) && Array.isArray(counts) && isObject(glossary),
  forget: ({ nodes, step }) => Array.isArray(nodes) && isObject(step) && Array.isArray(step.caption),
  job: ({ stages }) => Array.isArray(stages),
  step: ({ caption, focus }) => Array.isArray(caption) && isObject(focus),
  output: ({ text }) => isText(text),
  note: ({ text }) => isText(text),
  crash: ({ summary, traceback, hint }) => isText(summary) && isText(traceback) && isText(hint ?? ""),
};

function isEntry(entry: unknown): entry is Entry {
  if (!isObject(entry) || !isText(entry.type) || !Object.hasOwn(ENTRY_SHAPES, entry.type)) return false;
  return ENTRY_SHAPES[entry.type as Entry["type"]](entry);
}

export function readEntries(json: string): Entry[] {
  try {
    return JSON.parse(json).filter(isEntry);
  } catch {
    return [];
  }
}

/** A value that a cell shows. */
export interface Display {
  type: "display";
  /** Its forms, by media type. */
  data: Record<string, string>;
  /** It is the cell's last value. */
  result: boolean;
}

export function readDisplay(json: string): Display[] {
  try {
    const { data, result } = JSON.parse(json);
    const forms = Object.entries(data).filter((form): form is [string, string] => isText(form[1]));
    return [{ type: "display", data: Object.fromEntries(forms), result: result === true }];
  } catch {
    return [];
  }
}

/** Whether a path stays within the working folder. */
export const isInside = (path: string) => path.split(/[/\\]/).every((name) => !["", ".", ".."].includes(name));

function readFolder(files: Fields): Folder {
  const entries = Object.entries(files);
  return Object.fromEntries(
    entries.filter((file): file is [string, Uint8Array] => isInside(file[0]) && file[1] instanceof Uint8Array),
  );
}

function readPause({ start, now, limit, batches, cells, cut }: Fields): Pause {
  const count = (value: unknown) => (Number.isSafeInteger(value) ? Math.max(value as number, 0) : null);
  const counts = { start: count(start) ?? 0, now: count(now) ?? 0, batches: count(batches) ?? 0 };
  return { ...counts, limit: count(limit), cells: count(cells), cut: cut === true };
}

export function readReport(report: unknown): Report | undefined {
  if (!isObject(report)) return undefined;
  const { type, json, exitCode, eventLog, files, worker, reason, ok, part } = report;
  const folder = isObject(files) ? readFolder(files) : undefined;
  const needed = PART_NAMES.find((name) => name === part);
  if ((type === "entries" || type === "display") && isText(json)) return { type, json };
  if (type === "cellEnd") return { type, ok: ok === true, files: folder };
  if (type === "pause" && isObject(report.pause)) return { type, pause: readPause(report.pause) };
  if (type === "needs" && needed) return { type, part: needed };
  if (type === "died" && typeof worker === "number") return { type, worker, reason: isText(reason) ? reason : "" };
  if (type !== "exit") return undefined;
  return {
    type,
    // The frame has ended the cluster, so the run must end too.
    exitCode: typeof exitCode === "number" ? exitCode : 1,
    eventLog: isText(eventLog) ? eventLog : undefined,
    files: folder,
  };
}

/** The crash of a run that could not tell its own. */
export function crash(summary: string): Entry {
  return { type: "crash", summary, traceback: summary, line: null };
}

export const death = (worker: number, reason: string) =>
  crash(`${worker === DRIVER ? "The driver" : `Executor ${worker}`} stopped: ${reason}.`);
