from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").config("spark.sql.shuffle.partitions", 2).getOrCreate()
spark.createDataFrame([(1, "a"), (2, None)], "n int, s string").createOrReplaceTempView("t")

for number, body in enumerate(["to_json(struct(p.*))", "to_json(struct(t.*))"]):
    try:
        spark.sql(f"CREATE TEMPORARY FUNCTION f{number}(p struct<x: int, y: int>) RETURNS string RETURN {body}")
        print(body, spark.sql(f"SELECT f{number}(named_struct('x', 1, 'y', 2))").first()[0])
    except Exception as error:
        print(body, type(error).__name__, error.getCondition())
