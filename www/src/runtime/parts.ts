// Guesses from a program's text which of the parts that load on demand it will need.

import { type CellInput, PART_NAMES, type PartName } from "../sandbox/protocol.ts";

export const PART_TITLES = {
  ml: "MLlib",
  numpy: "numpy",
  rareModules: "Python's standard library",
  parquet: "Parquet",
};

const ML = /\bpyspark\.ml\b|\bpyspark import .*\bml\b|\blibsvm\b/;
// What a model has learned reads as numpy arrays.
const NUMPY = new RegExp(`${ML.source}|\\bnumpy\\b`);
/** An import cannot wait for a download, so a part goes in with any code that might ask for it. */
const MENTIONS: Record<PartName, RegExp> = {
  ml: ML,
  numpy: NUMPY,
  rareModules: new RegExp(`${NUMPY.source}|\\b(argparse|unittest|zoneinfo|pyspark\\.testing)\\b`),
  // It is also the format of tables, of saved models, and of `save` when none is named.
  parquet: /parquet|\.(saveAsTable|writeTo|write\.save)\(|create\s+table|(model|overwrite\(\))\.(save|load)\(/i,
};

export function partsMentioned(files: CellInput["changes"], source = ""): PartName[] {
  const modules = Object.entries(files).flatMap(([path, content]) => (content && path.endsWith(".py") ? content : []));
  const sources = [source, ...modules.map((content) => new TextDecoder().decode(content))];
  return PART_NAMES.filter((name) => sources.some((text) => MENTIONS[name].test(text)));
}
