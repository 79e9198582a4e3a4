// Finds an event log among picked or dropped files.

import { unzipSync } from "fflate";
import { sum } from "../arithmetic";
import { blobOf, bytesIn } from "../binary";
import { baseName } from "../files/paths";
import type { Files } from "../files/shelf";

export interface Part {
  name: string;
  content: Blob;
  codec: "zstd" | "gzip" | "plain";
}

const MOST_BYTES = 1e9;
/** A rolling log's parts are numbered from 1. Spark names any other log after its application. */
const ROLLED = /^events_(\d+)_(.+?)(\.|$)/;
const NAMED = /^(events_\d+_)?(local-\d|app-\d|application_\d|spark-[\da-f]{8})/;
/** A later part may start with any event, and those of SQL are named with their package. */
const FIRST_EVENT = /^\s*\{\s*"Event"\s*:\s*"(SparkListener|org\.apache\.spark\.)/;

const tooLarge = () => new Error("This event log is larger than 1 GB, the limit.");

async function partOf(path: string, content: Blob): Promise<Part[]> {
  const name = baseName(path);
  const suffix = name.match(/\.(zstd?|gz|lz4|lzf|snappy)(\.inprogress|\.compact)?$/)?.[1];
  if (!suffix) return FIRST_EVENT.test(await content.slice(0, 100).text()) ? [{ name, content, codec: "plain" }] : [];
  // Other programs write ".zst", so a ".zstd" is Spark's even if it was renamed.
  if (suffix !== "zstd" && !NAMED.test(name)) return [];
  if (suffix === "gz" || suffix.startsWith("zst")) return [{ name, content, codec: suffix === "gz" ? "gzip" : "zstd" }];
  throw new Error(
    `${name} is packed with ${suffix}, which Shuffleboard does not read. Leave spark.eventLog.compression.codec at zstd.`,
  );
}

/** Spark's history server gives a log as a zip, and people zip its folder to send it. */
async function unzipped(path: string, content: Blob): Promise<Files> {
  let total = 0;
  const filter = ({ originalSize }: { originalSize: number }) => {
    total += originalSize;
    return total <= MOST_BYTES;
  };
  const bytes = await bytesIn(content);
  let files: Record<string, Uint8Array>;
  try {
    files = unzipSync(bytes, { filter });
  } catch {
    throw new Error(`${baseName(path)} is damaged: it cannot be unpacked as a zip.`);
  }
  if (total > MOST_BYTES) throw tooLarge();
  return new Map(Object.entries(files).map(([name, file]) => [name, blobOf(file)]));
}

/** Its parts in order, or none if the files are something else. */
export async function findLog(files: Files): Promise<Part[]> {
  const zip = [...files].find(([path]) => /^(eventLogs-|eventlog_v2_).*\.zip$/.test(baseName(path)));
  const found = await Promise.all([...(zip ? await unzipped(...zip) : files)].map((file) => partOf(...file)));
  const numberOf = ({ name }: Part) => Number(name.match(ROLLED)?.[1] ?? 1);
  const parts = found.flat().sort((a, b) => numberOf(a) - numberOf(b));
  if (new Set(parts.map(({ name }) => name.match(ROLLED)?.[2] ?? name)).size > 1)
    throw new Error("These are the event logs of several applications. Open one at a time.");
  const gap = parts.findIndex((part, index) => numberOf(part) !== index + 1);
  if (gap >= 0) throw new Error(`Part ${gap + 1} of this event log is missing. Drop its whole eventlog_v2 folder.`);
  if (sum(parts.map(({ content }) => content.size)) > MOST_BYTES) throw tooLarge();
  return parts;
}
