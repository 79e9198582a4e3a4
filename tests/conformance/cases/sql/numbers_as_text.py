"""Every format, on numbers of every size: ties, carries, negative zero, and what Java prints with an exponent."""

import random
import zlib

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.master("local[2]").getOrCreate()
rng = random.Random(1)
edges = [0.0, -0.0, 0.5, -0.004, 0.125, 2.675, 9.995, 999.9999, -1234567.5, 1e7, 2e-4, 2.0**-20, 1e21, 5e-324]
many = [rng.choice([-1, 1]) * rng.random() * 10.0 ** rng.randrange(-9, 16) for _ in range(2000)]
many += [round(rng.uniform(-5000, 5000), rng.randrange(5)) for _ in range(2000)]
many += [rng.randrange(2**50) / 2 ** rng.randrange(1, 40) for _ in range(2000)]
patterns = ["0", "2", "5", "'#.##'", "'#,##0.0#'", "'000.00'", "'$#,####'", "'0.0%'", "'.00'"]
formats = ["%f", "%.0f", "%,.2f", "%+010.1f", "%(,12.3f", "%-9.2f|", "% .1f", "%e", "%.2E", "%12s", "%.3s", "%%%S"]
whole = ["%d", "%,08d", "%(d", "%+-6d|", "%#x", "%X", "%o", "%2$s %<5d", "%b"]
columns = ["string(x)", "string(float(x))", "string(round(x, 2))", "to_json(struct(x))", "to_csv(struct(x, n))"]
columns += [f"format_number({name}, {pattern})" for pattern in patterns for name in "xnm"]
columns += [f"format_string('{text}', x)" for text in formats]
columns += [f"format_string('{text}', n, n)" for text in whole]


def texts(values):
    numbers = spark.createDataFrame([(value,) for value in values], "x double")
    numbers = numbers.withColumns({"n": F.expr("try_cast(x AS bigint)"), "m": F.expr("try_cast(x AS decimal(20, 3))")})
    return zip(*numbers.selectExpr(*columns).collect(), strict=True)


for column, few, others in zip(columns, texts([*edges, None]), texts(many), strict=True):
    print(column, few, zlib.crc32(repr(others).encode()))
