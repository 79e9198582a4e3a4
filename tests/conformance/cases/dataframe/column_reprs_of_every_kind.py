"""The text of a Column, for literals, windows, lambdas and casts."""

import datetime
from decimal import Decimal

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import ArrayType, CharType, MapType, StringType, StructType, VarcharType

spark = SparkSession.builder.master("local[3]").getOrCreate()
df = spark.createDataFrame([(1, "a")], "n int, s string").alias("t")

values = [1e10, 0.5, 2**40, "it's", True, None, Decimal("1.50"), datetime.date(2024, 3, 1), [1, 2]]
for value in values:
    print(F.lit(value))
by_s = Window.partitionBy("s")
for column in [
    df.n,
    df["t.n"],
    F.col("`a.b`.c"),
    F.col("t.*"),
    df.n.try_cast("long"),
    df.n.cast("array<int>"),
    df.n.cast("struct<a: int, `b c`: string>"),
    F.count_distinct("n"),
    F.expr("n +  1"),
    F.col("m")["k"],
    df.n.desc_nulls_first(),
    df.n.alias("two words"),
    F.when(df.n > 1, "a").when(df.n < 0, "b"),
    ~df.n.isNull() & df.s.isNotNull(),
    F.sum("n").over(by_s),
    F.sum("n").over(by_s.orderBy(F.desc("n"))),
    F.sum("n").over(Window.orderBy("n").rowsBetween(-1, Window.unboundedFollowing)),
    F.sum("n").over(by_s.orderBy("n").rangeBetween(Window.currentRow, 2)),
]:
    print(column)

inner = StructType().add("a b", StringType(), False, {"comment": "it's"})
print(StructType().add("s", inner).add("m", MapType(StringType(), ArrayType(inner)), False, {"comment": "x"}).toDDL())
sized = StructType().add("c", CharType(3)).add("v", VarcharType(5))
print(StructType([*sized, *StructType.fromDDL("d decimal(9, 2), i interval day to hour, n void")]).toDDL())
