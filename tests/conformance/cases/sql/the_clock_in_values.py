from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").getOrCreate()
spark.sql("create table visits (id int, seen timestamp default current_timestamp(), day date) using parquet")
spark.sql("insert into visits values (1, current_timestamp(), current_date()), (2, now(), date_add(current_date(), 1))")
spark.sql("insert into visits (id, day) values (3, current_date)")
print(sorted(spark.sql("select id, datediff(day, seen) as ahead, year(seen) > 2025 as recent from visits").collect()))
spark.sql("drop table visits")
