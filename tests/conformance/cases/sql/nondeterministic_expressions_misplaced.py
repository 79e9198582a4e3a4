from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.master("local[2]").getOrCreate()
numbers = spark.range(0, 6, 1, 2)
numbers.createOrReplaceTempView("t")
noisy = F.udf(lambda n: n, "long").asNondeterministic()
spark.udf.register("noisy", noisy)

for query in [
    "select sum(rand(1)) from t",
    "select count(distinct id + rand(1)) from t group by id % 2",
    "select max(noisy(id)) from t",
    "select first(monotonically_increasing_id()) from t",
    "select max(spark_partition_id()) from t",
    "select count(input_file_name()) from t",
    "select count(*) filter (where rand(1) < 2) from t",
    "select id from t group by id having max(rand(1)) < 2 order by id",
    "select id % 2 as k from t group by 1 order by max(rand(1) * 0), k",
    "select sum(id) + floor(rand(1)) from t",
    "select sum(r) < 9 from (select rand(1) as r from t)",
    "select max(floor(rand(1))) over () from t",
    "select count(*) from t group by floor(rand(1))",
    "select max(spark_partition_id()) from t group by spark_partition_id() order by 1",
    "select max(rand(1)) < 1 from t group by floor(rand(1))",
    "select max(rand(2)) from t group by floor(rand(1))",
    "select max(floor(rand(1)) + sum(id)) over () from t",
    "select max(sum(rand(1))) over () from t",
    "select sum(rand(1)) from t group by rollup(id)",
    "select count(*) from t a join lateral (select a.id + 1 as n) b on rand(1) < 2",
    "select count(*) from t a left semi join t b on a.id = b.id + floor(rand(1))",
    "select count(*) from t a where exists (select 1 from t b where a.id = b.id and rand(1) < 2)",
    "select count(*) from t where id + floor(rand(1)) in (select id from t)",
    "select count(*) from t a join t b on a.id = b.id and rand(1) < 2",
    "select count(*) from t a join t b on a.id < noisy(b.id)",
    "select count(*) from t a, t b where rand(1) < 2",
    "select count(*) from (select explode(array(rand(1))) from t)",
    "select count(*) from (select * from t distribute by rand(1))",
    "select count(*) from (select * from t order by rand(1))",
    "select * from t limit floor(rand(1))",
    "select count(*) from t where id in (select id from t where rand(1) < 2)",
]:
    try:
        print(query, [tuple(row) for row in spark.sql(query).collect()])
    except Exception as error:
        print(query, type(error).__name__, error.getCondition())

for action in [
    lambda: numbers.agg(F.avg(F.randn(1))).collect(),
    lambda: numbers.groupBy().pivot("id", [1]).agg(F.max(F.floor(F.rand(1)))).collect(),
    lambda: numbers.alias("a").join(numbers.alias("b"), F.rand(1) < 2).count(),
    lambda: numbers.repartition(2, F.rand(1)).count(),
    lambda: numbers.repartitionByRange(2, F.rand(1)).count(),
]:
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error.getCondition())
