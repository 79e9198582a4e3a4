// The working folder: the samples, the student's own files over them, and what the last run wrote over both.

import { batch, computed, signal } from "@preact/signals";
import type { Folder } from "../../workers/files";
import { sum } from "../arithmetic";
import { blobOf, bytesIn } from "../binary";
import { bytes, figure } from "../format";
import type { Program } from "../state/program";
import { faultOf, inTheWay } from "./paths";
import { SAMPLES, type Template, withDefaults } from "./samples";
import { applied, type Edits, type Files, Shelf } from "./shelf";

/** A run holds several copies of the folder: in the page, in the driver, and split among the executors. */
export const MOST_BYTES = 128 * 2 ** 20;
export const MOST_FILES = 2000;

const IMPORTABLE = /\.(pyc?|so|zip|egg)$/i;

const contents = new WeakMap<Blob, Uint8Array>();

export async function read(blob: Blob): Promise<Uint8Array> {
  const content = contents.get(blob) ?? (await bytesIn(blob));
  contents.set(blob, content);
  return content;
}

export function same(a: Uint8Array | undefined, b: Uint8Array): boolean {
  if (a?.length !== b.length) return false;
  for (let index = 0; index < b.length; index++) if (a[index] !== b[index]) return false;
  return true;
}

export const sizeOf = (files: Files): number => sum([...files.values()].map(({ size }) => size));

/** Throws, with a message for the student, if a folder is over a limit. */
export function checkRoom(size: number, count: number): void {
  if (size > MOST_BYTES)
    throw new Error(`Your files would take ${bytes(size)}, and the limit is ${bytes(MOST_BYTES)}.`);
  if (count > MOST_FILES)
    throw new Error(`You would have ${figure(count)} files, and the limit is ${figure(MOST_FILES)}.`);
}

export class FileStore {
  readonly samples: Files = new Map(Object.entries(SAMPLES).map(([path, { make }]) => [path, new Blob([make()])]));
  private readonly shelf = new Shelf("shuffleboard-files", "keep both", this.samples);
  /** What every run starts from. */
  readonly kept = this.shelf.held;
  readonly ready = this.shelf.ready;
  readonly unsaved = this.shelf.unsaved;
  /** The open program's own files, which hide the student's of the same paths. */
  readonly given = signal<Files>(new Map());
  /** What the last run wrote, and with null, what it deleted. */
  readonly overlay = signal<ReadonlyMap<string, Blob | null>>(new Map());
  readonly all = computed<Files>(
    () => new Map([...this.kept.value, ...this.given.value, ...applied(new Map(), new Map(this.overlay.value))]),
  );
  /** Why changes will not outlive this page. */
  readonly problem = this.shelf.problem;
  readonly open = signal(false);
  readonly selected = signal<string | null>(null);
  /** The path whose text is open for changes. */
  readonly editing = signal<string | null>(null);

  /** The files that a run of this program starts from. The student's modules are among them only if `withCode`. */
  async snapshot(
    { files, borrows, conf }: Pick<Program, "files" | "borrows" | "conf"> = {},
    withCode = true,
  ): Promise<Folder> {
    await this.ready;
    const lent = ([path]: [string, Blob]) => (borrows?.includes(path) ?? true) && (withCode || !IMPORTABLE.test(path));
    const base = new Map([...(borrows ? this.samples : []), ...[...this.kept.value].filter(lent)]);
    for (const path of Object.keys(files ?? {})) for (const other of inTheWay(path, base.keys())) base.delete(other);
    const readFile = async ([path, blob]: [string, Blob]) => {
      const content = await read(blob).catch(() => {
        throw new Error(`The browser could not read ${path}. Remove it under Files, and upload it again.`);
      });
      return [path, content] as const;
    };
    return withDefaults({ ...Object.fromEntries(await Promise.all([...base].map(readFile))), ...files }, conf);
  }

  give(files: Folder = {}): void {
    this.given.value = new Map(Object.entries(files).map(([path, content]) => [path, blobOf(content)]));
  }

  /** Whether every visitor has this file. */
  async isSample(path: string, content: Uint8Array): Promise<boolean> {
    const sample = this.samples.get(path);
    return sample !== undefined && same(await read(sample), content);
  }

  /** Takes the folder as a program left it. */
  collect({ name, files = {} }: { name?: string; files?: Folder }, after: Folder): void {
    const [start, end] = [new Map(Object.entries(files)), new Map(Object.entries(after))];
    const changes = new Map<string, Blob | null>();
    for (const path of start.keys()) if (!end.has(path)) changes.set(path, null);
    for (const [path, content] of end) {
      const incidental = path === name || path.split("/").includes("__pycache__");
      if (!incidental && !same(start.get(path), content)) changes.set(path, blobOf(content));
    }
    this.overlay.value = changes;
  }

  /** Returns what undoes it. Throws if the folder would pass a limit. */
  change(edits: Edits): Edits {
    const before = this.kept.value;
    const after = applied(before, edits);
    checkRoom(sizeOf(after), after.size);
    void this.shelf.change(edits);
    return new Map([...edits.keys()].map((path) => [path, before.get(path)]));
  }

  /** Adds files, in place of any that are in their way. */
  put(files: Files): Edits {
    const displaced = [...files.keys()].flatMap((path) => inTheWay(path, this.kept.value.keys()));
    return batch(() => {
      const undo = this.change(new Map([...displaced.map((path) => [path, undefined] as const), ...files]));
      this.discard([...files.keys()]);
      return undo;
    });
  }

  /** Makes some of the last run's changes lasting. */
  keep(paths: string[]): Edits {
    return batch(() => {
      const undo = this.change(new Map(paths.map((path) => [path, this.overlay.value.get(path)])));
      this.discard(paths);
      return undo;
    });
  }

  discard(paths = [...this.overlay.value.keys()]): void {
    const left = new Map(this.overlay.value);
    for (const path of paths) left.delete(path);
    this.overlay.value = left;
  }

  /** Gives a new file a path, or moves one there. Throws if the path is bad or taken. */
  place(path: string, content: Blob, from?: string): void {
    const taken = inTheWay(path, this.all.value.keys()).find((other) => other !== from);
    const fault = faultOf(path) ?? (taken && `That name is taken by ${taken}.`);
    if (fault) throw new Error(fault);
    this.change(new Map([...(from === undefined ? [] : [[from, undefined] as const]), [path, content]]));
    this.selected.value = path;
  }

  /** Shows a file for editing, after making it from a template if it is not there. */
  async openOrCreate({ path, text }: Template): Promise<void> {
    await this.ready;
    this.open.value = true;
    if (!this.all.value.has(path)) this.place(path, new Blob([text]));
    this.selected.value = this.editing.value = path;
  }
}
