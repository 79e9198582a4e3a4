// The workers of one run. No worker serves two, so nothing that a program does can reach the next.

import {
  type Assets,
  type CellInput,
  canSuspend,
  DEFAULT_CORES,
  DRIVER,
  type FrameToWorker,
  type Grant,
  MAX_EXECUTORS,
  MODULE_NAMES,
  type Modules,
  type Parts,
  type Report,
  type Submission,
  type WorkerToFrame,
} from "./protocol.ts";

/** A program that is waiting to run arrives well within this. */
const IDLE_MS = 150;

// Chromium refuses a module worker from a blob under an opaque origin, but lets one import a blob.
const LOADER = `data:text/javascript,${encodeURIComponent(`
  const early = [];
  onmessage = ({ data }) => {
    onmessage = (event) => early.push(event);
    import(URL.createObjectURL(data)).then(
      () => early.forEach((event) => onmessage(event)),
      (error) => postMessage({ type: "died", reason: String(error) }),
    );
  };`)}`;

const isExecutor = (number: number) => Number.isInteger(number) && number >= 1 && number <= MAX_EXECUTORS;

export class Cluster {
  /** Gives the snapshot that the driver started from, and whether the driver took it itself. */
  readonly #start = Promise.withResolvers<{ snapshot?: Blob; fresh: boolean }>();
  readonly ready = this.#start.promise;
  readonly #assets: Assets;
  readonly #modules: Modules;
  readonly #workers = new Map<number, Worker>();
  #report?: (report: Report) => void;
  #death?: Report;
  readonly #parts: Parts = {};
  #ended = false;

  constructor(assets: Assets, modules: Modules, snapshot: Blob | undefined) {
    this.#assets = assets;
    this.#modules = modules;
    this.#send(DRIVER, { type: "driver", assets, snapshot });
    // Any others start when they are first addressed.
    const executors = Array.from({ length: canSuspend() ? DEFAULT_CORES : 0 }, (_, index) => index + 1);
    const start = () => {
      if (!this.#ended) for (const executor of executors) this.#worker(executor);
    };
    modules.engine.then(start, (error) => this.#receive(DRIVER, { type: "died", reason: String(error) }));
    const warm = () => {
      if (!this.#report) for (const executor of executors) this.#send(executor, { type: "warm" });
    };
    this.#whenReady(() => setTimeout(warm, IDLE_MS));
  }

  get used(): boolean {
    return this.#report !== undefined;
  }

  /** The last report is `exit` or `died`. */
  run(submission: Submission, report: (report: Report) => void): void {
    this.#report = report;
    this.#supply(submission.parts);
    if (this.#death) report(this.#death);
    else this.#whenReady(() => this.#send(DRIVER, { type: "run", submission }));
  }

  runCell(cell: CellInput, parts: Parts): void {
    this.#supply(parts);
    this.#whenReady(() => this.#send(DRIVER, { type: "cell", cell }));
  }

  grant(grant: Grant): void {
    this.#send(DRIVER, { type: "grant", grant });
  }

  end(): void {
    this.#ended = true;
    for (const worker of this.#workers.values()) worker.terminate();
  }

  /** A failure to start is reported as a death. */
  #whenReady(action: (ready: { snapshot?: Blob }) => void): void {
    this.ready.then(action, () => {});
  }

  #send(number: number, message: FrameToWorker, transfer: Transferable[] = []): void {
    if (!this.#ended) this.#worker(number).postMessage(message, transfer);
  }

  /** Each worker gets each part once. */
  #supply(offered: Parts): void {
    const parts = Object.fromEntries(Object.entries(offered).filter(([name]) => !(name in this.#parts)));
    if (Object.keys(parts).length === 0) return;
    Object.assign(this.#parts, parts);
    for (const number of this.#workers.keys()) if (number !== DRIVER) this.#send(number, { type: "parts", parts });
    this.#whenReady(() => this.#send(DRIVER, { type: "parts", parts }));
  }

  #worker(number: number): Worker {
    const running = this.#workers.get(number);
    if (running) return running;
    const worker = new Worker(LOADER, { type: "module", name: number === DRIVER ? "driver" : `executor ${number}` });
    this.#workers.set(number, worker);
    worker.onmessage = ({ data }) => this.#receive(number, data);
    worker.onerror = ({ message }) => this.#receive(number, { type: "died", reason: message ?? "it could not start" });
    worker.onmessageerror = () => this.#receive(number, { type: "died", reason: "it sent an unreadable message" });
    worker.postMessage(this.#assets.worker);
    for (const name of MODULE_NAMES) {
      this.#modules[name].then(
        (module) => this.#send(number, { type: "module", name, module }),
        () => {},
      );
    }
    if (number !== DRIVER) {
      this.#send(number, { type: "executor", assets: this.#assets });
      this.#whenReady(({ snapshot }) => this.#send(number, { type: "snapshot", snapshot }));
      this.#send(number, { type: "parts", parts: this.#parts });
    }
    return worker;
  }

  /** Once a program runs, it can post anything. The page checks what is passed on. */
  #receive(from: number, message: WorkerToFrame | undefined): void {
    if (this.#ended) return;
    switch (message?.type) {
      case "ready":
        // Only the first settles the promise, and no program is sent before that.
        if (from === DRIVER) this.#start.resolve(message);
        break;
      case "connect": {
        const { peer, port } = message;
        if (isExecutor(peer) && port instanceof MessagePort)
          this.#send(peer, { type: "peer", peer: from, port }, [port]);
        break;
      }
      case "kill":
        // It stays listed, so that a late call from a peer does not start it again.
        if (from === DRIVER && isExecutor(message.peer)) this.#workers.get(message.peer)?.terminate();
        break;
      case "died":
        this.#death = { type: "died", worker: from, reason: message.reason };
        this.#start.reject(new Error(message.reason));
        this.#report?.(this.#death);
        this.end();
        break;
      case "needs":
        this.#report?.(message);
        break;
      case "entries":
      case "display":
      case "pause":
      case "cellEnd":
      case "exit":
        if (from === DRIVER) this.#report?.(message);
    }
  }
}
