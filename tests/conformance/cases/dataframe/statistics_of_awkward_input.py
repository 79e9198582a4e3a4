"""Summaries, cross tables and samples at their edges."""

import datetime

from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[3]").getOrCreate()
rows = [(1, "a`b", 0.5, datetime.date(2024, 1, 1)), (2, None, None, None), (None, "3", float("nan"), None)]
df = spark.createDataFrame(rows, "n int, s string, x double, d date")


def attempt(work):
    try:
        print(work())
    except Exception as error:
        print(type(error).__name__, getattr(error, "getCondition", str)())


df.select("d").describe().show()
df.summary("COUNT", "12.5%", "count_distinct", "approx_count_distinct").show()
attempt(lambda: df.summary("median").collect())
attempt(lambda: df.summary("half%").collect())
attempt(lambda: df.summary("101%").collect())
df.crosstab("n", "s").orderBy("n_s").show()
df.crosstab("d", "x").orderBy("d_x").show()
attempt(lambda: df.approxQuantile(["n", "x"], [0.0, 0.5, 1.0], 0.0))
attempt(lambda: df.where("n > 5").approxQuantile("n", [0.5], 0.1))
attempt(lambda: df.approxQuantile("s", [0.5], 0.1))
attempt(lambda: df.corr("n", "s"))
attempt(lambda: df.cov("n", "d"))
attempt(lambda: df.freqItems(["n"], 0.00001))
attempt(lambda: df.sampleBy("n", {1: 1.5}))
attempt(lambda: df.sampleBy("n", {}, 1).count())
attempt(lambda: df.sampleBy("s", {"3": 1.0, "a`b": 0.0}, 1).count())
attempt(lambda: df.groupBy("n").pivot("d").count().columns)
attempt(lambda: df.rollup("n").pivot("s"))
attempt(lambda: df.groupBy("n").pivot("s", ["3"]).pivot("x", [0.5]))
attempt(lambda: df.groupBy().agg({"n": "std", "x": "Average", "s": "size", "*": "count"}).columns)
spark.conf.set("spark.sql.pivotMaxValues", 2)
attempt(lambda: df.groupBy("n").pivot("s"))
