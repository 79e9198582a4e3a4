// What the driver's worker and the executors' have in common.

import type { PyodideAPI } from "pyodide";
import { initSync } from "../generated/engine/engine.js";
import type { Assets, PartName, Parts, WorkerToFrame } from "../sandbox/protocol.ts";
import { type Die, explainDeath, watchPython } from "./death.ts";
import { capFiles, capPythonHeap } from "./limits.ts";
import { attachParquet } from "./parquet.ts";
import { ARCHIVES, bridge, type PythonSource, supplyArchive } from "./python.ts";

export const WORKING_FOLDER = "/home/student";
/** Pyodide insists on a URL for its files. Nothing is ever requested from it. */
const NOWHERE = "https://pyodide.invalid/";

export const post = (message: WorkerToFrame, transfer: Transferable[] = []) => postMessage(message, { transfer });

export const die: Die = (reason) => post({ type: "died", reason });

const bytesOf = async (blob: Blob) => new Uint8Array(await blob.arrayBuffer());

/** A browser may have evicted the file behind a cached blob. */
export const readSnapshot = async (blob: Blob | undefined) => blob && bytesOf(blob).catch(() => undefined);

/** Pyodide keeps hold of the snapshot that it started from. Sent where nobody listens, it is freed at once. */
export function free(snapshot: Uint8Array | undefined): void {
  const { port1, port2 } = new MessageChannel();
  if (snapshot) port1.postMessage(null, [snapshot.buffer]);
  port2.close();
}

/** The frame sends each as soon as it is compiled. */
export const modules = {
  python: Promise.withResolvers<WebAssembly.Module>(),
  engine: Promise.withResolvers<WebAssembly.Module>(),
};

let parquet: BufferSource | undefined;
/** Whether this worker has asked for the run to start again. What its tasks then report is not true. */
export let gaveUp = false;

/** The frame ends this run, and the page starts it again with the part. */
function giveUpFor(part: PartName): void {
  gaveUp = true;
  post({ type: "needs", part });
}

export async function supplyArchives(python: PyodideAPI, parts: Parts): Promise<void> {
  for (const name of ARCHIVES) if (parts[name]) supplyArchive(python, name, await bytesOf(parts[name]));
}

export async function supplyParquet(part: Blob | undefined): Promise<void> {
  parquet ??= await part?.arrayBuffer();
}

export async function startEngine(): Promise<void> {
  initSync({ module: await modules.engine.promise });
  attachParquet(() => {
    if (parquet) return parquet;
    giveUpFor("parquet");
    throw new Error("Parquet is not loaded yet");
  });
}

/** Opens a channel to an executor. The frame hands over the far end; after that it is not involved. */
export function connect(peer: number): MessagePort {
  const { port1, port2 } = new MessageChannel();
  post({ type: "connect", peer, port: port2 }, [port2]);
  return port1;
}

/** Python takes its time zone from `Date`. A whole class should see the same timestamps. */
function pinTimeZone(): void {
  const methods = Date.prototype as unknown as Record<string, unknown>;
  for (const name of Object.getOwnPropertyNames(methods)) {
    if (/^[gs]etUTC/.test(name)) methods[name.replace("UTC", "")] = methods[name];
  }
  Date.prototype.getTimezoneOffset = () => 0;
  globalThis.Date = new Proxy(Date, {
    construct: (target, args) =>
      Reflect.construct(target, args.length > 1 ? [Reflect.apply(target.UTC, target, args)] : args),
  });
}

/** Answers Pyodide's two downloads from what the frame posted. Other requests go on to the policy that refuses them. */
function answerDownloads({ standardLibrary }: Assets): void {
  const refuse = fetch;
  globalThis.fetch = async (url, options) => {
    if (String(url) === `${NOWHERE}python_stdlib.zip`) return new Response(standardLibrary);
    return String(url) === `${NOWHERE}pyodide.asm.wasm` ? new Response() : refuse(url, options);
  };
  WebAssembly.instantiateStreaming = async (_, imports) => ({
    module: await modules.python.promise,
    // Pyodide would only log a failure, and then wait for ever.
    instance: await WebAssembly.instantiate(await modules.python.promise, imports).catch((error) => {
      die(explainDeath(error));
      throw error;
    }),
  });
}

export async function pythonSource(assets: Assets): Promise<PythonSource> {
  pinTimeZone();
  capPythonHeap();
  answerDownloads(assets);
  const [script, packages] = await Promise.all([
    import(/* @vite-ignore */ URL.createObjectURL(assets.pythonScript)),
    bytesOf(assets.packages),
  ]);
  return { createModule: script.default, config: { indexURL: NOWHERE }, packages };
}

export function settleIn(python: PyodideAPI): PyodideAPI {
  watchPython(python, die);
  capFiles(python, die);
  python.setStdin({ stdin: () => null });
  python.FS.mkdirTree(WORKING_FOLDER);
  // Colab's name for it, which notebooks from there are full of.
  python.FS.symlink(WORKING_FOLDER, "/content");
  bridge(python, "enter")(WORKING_FOLDER, { HOME: WORKING_FOLDER }, giveUpFor);
  return python;
}
