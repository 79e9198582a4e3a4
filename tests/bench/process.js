// Runs a program for the benchmark.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Failure } from "../../scripts/shell.js";

/** Each line that it printed, with the time since its start. */
export async function linesOf(title, [program, ...args], options) {
  const start = performance.now();
  const child = spawn(program, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
  const lines = [];
  let log = "";
  createInterface(child.stdout).on("line", (text) => lines.push({ text, milliseconds: performance.now() - start }));
  child.stderr.on("data", (text) => {
    log += text;
  });
  const [code] = await once(child, "close");
  if (code !== 0) throw new Failure(`${title} failed.\n${log.slice(-2000)}`);
  return lines;
}
