import pickle
import re

from pyspark.sql import Row, SparkSession

sc = SparkSession.builder.master("local[2]").getOrCreate().sparkContext
rows = [Row(name="Ann", age=31), Row("name", "age")("Bo", 4)]
print([re.findall(rb"c(pyspark[\w.]*)\n(\w+)", pickle.dumps(row, 2)) for row in rows])
sc.parallelize(rows, 1).saveAsPickleFile("people")
with open("people/part-00000", "rb") as file:
    print(set(re.findall(rb"pyspark[a-z_.]*", file.read())))
print(sc.pickleFile("people").collect())
