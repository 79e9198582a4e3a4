// The driver's files, which `open()` and the engine share.

import type { PyodideAPI } from "pyodide";

/** Contents by path, relative to the working folder. */
export type Folder = Record<string, Uint8Array>;

/** The engine's `FileSystem`. Paths are absolute. */
export class Files {
  readonly #python: PyodideAPI;

  constructor(python: PyodideAPI) {
    this.#python = python;
  }

  workingFolder(): string {
    return this.#python.FS.cwd();
  }

  status(path: string): { folder: boolean; length: number; modified: number } | undefined {
    try {
      const { mode, size, mtime } = this.#python.FS.stat(path);
      return { folder: this.#python.FS.isDir(mode), length: size, modified: Number(mtime) };
    } catch {
      return undefined;
    }
  }

  list(folder: string): string[] {
    return this.#python.FS.readdir(folder).filter((name: string) => name !== "." && name !== "..");
  }

  read(path: string): Uint8Array {
    return this.#python.FS.readFile(path);
  }

  write(path: string, content: Uint8Array): void {
    this.#python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    this.#python.FS.writeFile(path, content);
  }

  /** Writes files beneath a folder, and removes those given as null. */
  change(folder: string, changes: Record<string, Uint8Array | null>): void {
    const entries = Object.entries(changes).map(([name, content]) => [`${folder}/${name}`, content] as const);
    // Removals go first, since a new file may take the name of a folder that has gone, or the reverse.
    for (const [path, content] of entries) if (!content || this.status(path)?.folder) this.remove(path);
    for (const [path, content] of entries) if (content) this.write(path, content);
  }

  makeFolder(path: string): void {
    this.#python.FS.mkdirTree(path);
  }

  /** A link is removed, and not followed: it may lead nowhere. */
  remove(path: string): void {
    const { FS } = this.#python;
    if (!FS.analyzePath(path, true).exists) return;
    const folder = FS.isDir(FS.lstat(path).mode);
    for (const name of folder ? this.list(path) : []) this.remove(`${path}/${name}`);
    if (folder) FS.rmdir(path);
    else FS.unlink(path);
  }

  rename(from: string, to: string): void {
    this.#python.FS.rename(from, to);
  }

  /** Every file beneath a folder. */
  readAll(folder: string): Folder {
    return Object.fromEntries(this.#walk(folder).map(({ name }) => [name, this.read(`${folder}/${name}`)]));
  }

  /** It differs once any file beneath the folder does. */
  listing(folder: string): string {
    return JSON.stringify(this.#walk(folder));
  }

  #walk(folder: string): { name: string; size: number; mtime: Date }[] {
    const found = [];
    // A program may have removed its own folder.
    const pending = this.status(folder)?.folder ? this.list(folder) : [];
    for (const name of pending) {
      const { mode, size, mtime } = this.#python.FS.lstat(`${folder}/${name}`);
      if (this.#python.FS.isFile(mode)) found.push({ name, size, mtime });
      if (this.#python.FS.isDir(mode))
        pending.push(...this.list(`${folder}/${name}`).map((inner) => `${name}/${inner}`));
    }
    return found;
  }
}
