"""One odd row among many alike still decides the schema. The rows of a result are independent."""

from collections import namedtuple
from decimal import Decimal

from pyspark.sql import Row, SparkSession

spark = SparkSession.builder.master("local[2]").getOrCreate()
Pair = namedtuple("Pair", "a b")
for usual, odd in [
    (Row(a=1, b=None), Row(a=1, b=2.5)),
    (Row(a=1, b=2), Row(a=1, c=2)),
    (Row(a=1), Row(a=1.5)),
    ({"a": 1}, {"b": 1}),
    ({"a": []}, {"a": [Decimal(1)]}),
    (([1],), ([1, "x"],)),
    (([1],), ([1, 2.5],)),
    (({"k": None},), ({"k": [1]},)),
    ((Row(p=1),), (Row(q=1),)),
    (([Row(p=None)],), ([Row(p=None), Row(p=True)],)),
    (Pair(1, None), Pair(1, (1, "x"))),
]:
    try:
        print(spark.createDataFrame([usual] * 5 + [odd, usual]).schema.simpleString())
    except Exception as error:
        print(type(error).__name__, error.getCondition())

first, second = spark.range(2).coalesce(1).collect()
first.__fields__ = ["renamed"]
print(first, second, second.asDict(), vars(second))
