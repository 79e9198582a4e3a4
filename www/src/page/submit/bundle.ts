// A run's program, files and settings, as a folder to take to real Spark.

import { DEFAULT_CORES } from "../../sandbox/protocol";
import type { Folder } from "../../workers/files";
import { DEFAULTS } from "../files/samples";
import type { Scenario } from "../story/types";
import { scriptOf } from "./script";

export const INSTALL = "pip install pyspark==4.3.0";

export interface Bundle {
  name: string;
  line: string;
  files: Folder;
  /** What will differ from the page. */
  remarks: string[];
}

export function bundleOf(run: { name: string; source: string; files: Folder; scenario: Scenario }): Bundle {
  const { source, scenario } = run;
  // spark-submit knows Python by its extension, and reads the name as a URI.
  const name = run.name
    .replace(/\.(py|ipynb)$/i, "")
    .replace(/[^\w-]+/g, "_")
    .replace(/^-|^$/, "_");
  const [file, script] = [`${name}.py`, scriptOf(source)];
  // Decoding drops a byte order mark, which Java would take for part of the first key.
  const defaults = new TextDecoder().decode(run.files[DEFAULTS.path]);
  const sets = (key: string) => new RegExp(`^[ \\t]*${key}`, "m").test(defaults);
  const ownMaster = sets("spark\\.master[\\s=:]+local") && !scenario.executors;
  const line = [
    "spark-submit",
    !ownMaster && `--master "local[${scenario.executors ?? DEFAULT_CORES}]"`,
    sets("spark\\.") && `--properties-file ${DEFAULTS.path}`,
    !sets("spark\\.sql\\.session\\.timeZone") && "--conf spark.sql.session.timeZone=UTC",
    file,
  ]
    .filter(Boolean)
    .join(" ");
  const remarks = [
    script !== source &&
      `${file} has what a script needs in place of a shell or notebook. Your code here is unchanged.`,
    /^\s*(?:# )?[!%][a-z]/im.test(source) && "Shell commands, and magics that change no result, have become comments.",
    /\b(hdfs|s3a?):\/\/|["']yarn["']/.test(source) &&
      "Its yarn, hdfs:// or s3a:// addresses need a real cluster there.",
    /socketTextStream|["']socket["']/.test(source) &&
      "Its socket needs a server there: start nc -lk with its port first.",
    /["']kafka["']/.test(source) && "It needs a Kafka broker there, and the spark-sql-kafka-0-10 package.",
    (scenario.faults.length > 0 || scenario.executorMemory || scenario.driverMemory) &&
      "Faults and the small memory limits set under Cluster stay here.",
  ].filter((remark) => typeof remark === "string");
  const readme = `Install Java 17 or 21, and then Spark:\n\n    ${INSTALL}\n\nIn this folder, run:\n\n    ${line}\n\n${remarks.join("\n")}\n`;
  const texts = { "HOW-TO-RUN.txt": readme, [file]: script, ...(defaults && { [DEFAULTS.path]: defaults }) };
  const written = Object.entries(texts).map(([path, text]) => [path, new TextEncoder().encode(text)]);
  return { name, line, remarks, files: { ...run.files, ...Object.fromEntries(written) } };
}
