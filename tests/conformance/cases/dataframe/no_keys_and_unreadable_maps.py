from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").getOrCreate()
frame = spark.range(5, 9, 1, 1).selectExpr("id", "string(id) as text", "null as nothing")
frame.dropDuplicates([]).show()
frame.where("id < 0").dropDuplicates([]).show()
frame.where("id < 0").rollup().count().show()
frame.cube().count().show()
try:
    spark.read.schema("x array<map<int, int>>").json(spark.sparkContext.parallelize(['{"x": [{"1": 2}]}'])).show()
except Exception as error:
    print(type(error).__name__, error.getCondition())
