"""A dict's order on its way into and out of Spark depends on the Java class of its keys."""

import datetime
from decimal import Decimal

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.master("local[3]").getOrCreate()

numbers = [-3, 7, -40, 100, -1, 2]
for key_type, keys in {
    "int": numbers,
    "bigint": [*numbers, -(2**40), 2**35 + 1],
    "boolean": [False, True],
    "double": [0.1, -2.5, 3.0, 1e10],
    "float": [0.25, -2.5, 3.0, 100.5],
    "date": [datetime.date(1960 + 9 * n, 1, 1) for n in range(6)],
    "timestamp": [datetime.datetime(1960 + 9 * n, 1, 1, n) for n in range(6)],
    "decimal(9, 2)": [Decimal("1.50"), Decimal("-20.25"), Decimal("300.00"), Decimal("0.07")],
    "string": ["சென்னை", "😀", "b", "Aa", "BB"],
}.items():
    df = spark.createDataFrame([({key: place for place, key in enumerate(keys)},)], f"m map<{key_type}, int>")
    row = df.select(F.map_values("m"), "m").first()
    print(key_type, row[0], list(row[1].values()))

nested = spark.createDataFrame([([{"z": {"q": 1, "a": 2}, "b": None}, None],), (None,)], "a array<map<string, map<string, int>>>")
nested.show(truncate=False)
print(nested.collect(), nested.rdd.collect())
nested.select(F.udf(lambda a: repr(a))("a").alias("seen")).show(truncate=False)

as_text = F.udf(lambda n: [1e10, None, True, {"z": [0.5], "b": n, "q": {"x": 2**70}}, "s"])
spark.range(1).select(as_text("id").alias("text")).show(truncate=False)
