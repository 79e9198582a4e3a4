from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").getOrCreate()
rows = [(1.0, Vectors.sparse(3, {0: 1.5, 2: 1e-5})), (0.0, Vectors.dense(0, 2, 0))]
data = spark.createDataFrame(rows, ["y", "x"]).coalesce(1)


def attempt(what, work):
    try:
        print(what, work())
    except Exception as error:
        print(what, type(error).__name__)


data.write.format("libsvm").option("path", "points").save()
print([row.value for row in spark.read.text("points").collect()])
print(spark.read.format("libsvm").option("path", "points").load().collect())
for options in [
    {"numFeatures": 5},
    {"NUMFEATURES": "+4", "vectorType": "dense"},
    {"numFeatures": -1},
    {"numFeatures": "many"},
    {"numFeatures": 2**31},
    {"vectorType": "Dense"},
]:
    attempt(options, lambda: spark.read.format("libsvm").options(path="points", **options).load().first())
for columns in ["x, y", "y", "int(y), x", "y, x, y AS z", "y AS `a.b`, x AS label"]:
    attempt(columns, lambda: data.selectExpr(*columns.split(", ")).write.save("other", "libsvm", "overwrite"))
