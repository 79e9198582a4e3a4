from pyspark import SparkContext

sc = SparkContext("local[2]", "text of pairs")
FORMAT, TEXT = "org.apache.hadoop.mapred.TextOutputFormat", "org.apache.hadoop.io.Text"
doubles = [0.0, -0.0, 0.1 + 0.2, 100.0, 1e-3, 9e-4, 1e7, 123456789.125, -2.5e300, float("inf"), float("nan")]
values = [*doubles, True, -7, 2**40, "caf\u00e9", "", None]
sc.parallelize([*enumerate(values), (None, 1e10), (1e-10, None), (None, None), (False, "x")], 1).saveAsHadoopFile(
    "pairs", FORMAT, TEXT, TEXT
)
with open("pairs/part-00000", encoding="utf-8") as file:
    print(*map(ascii, file), sep="\n")
