from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.master("local[2]").getOrCreate()
frame = spark.range(4).selectExpr("id", "id % 2 as k")
for key in [F.col("k"), F.col("k").alias("again")]:
    cube = frame.cube(key, "k").agg(F.grouping(key).alias("g"), F.grouping_id().alias("bits"), F.sum("id").alias("n"))
    print(sorted(map(str, cube.collect())))
frame.createOrReplaceTempView("t")
for query in """
select k, sum(id) from t group by grouping sets ((k), (k), ())
select k, sum(id), grouping_id() from t group by k, rollup(k, id)
select k, sum(id) from t group by grouping sets ((k, id), (id, k))
select k, id, grouping_id() from t group by id, k grouping sets ((k))
select k from t group by rollup(k) having sum(k) = 2
select k from t group by rollup(k) having max(k) = 1 and k is null
select k + 1 from t group by rollup(k + 1) having sum(k + 1) = 6
select k from t group by rollup(k) order by count(k) desc, k limit 1
select sum(id) from t group by rollup(k) order by k desc limit 1
select sum(id) from t group by rollup(k) having k is null
""".strip().splitlines():
    print(query, sorted((tuple(row) for row in spark.sql(query).collect()), key=str))
