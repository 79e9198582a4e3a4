// Real Spark's side of the benchmark.

import { installPythonPackages } from "../../scripts/setup.js";
import { PYTHON } from "../../scripts/shell.js";
import { linesOf } from "./process.js";

/** Gives a function that runs Python with these arguments. */
export async function findSpark(folder) {
  const python = process.env.SPARK_PYTHON ?? PYTHON;
  const env = { ...process.env, PYSPARK_PYTHON: python, SPARK_LOCAL_IP: "127.0.0.1" };
  if (!process.env.SPARK_PYTHON) env.PYTHONPATH = await installPythonPackages("tests/bench/requirements.txt", "spark");

  return async (args) =>
    linesOf("Real Spark, which needs Java 17 or later,", [python, "-u", ...args], { cwd: folder, env });
}
