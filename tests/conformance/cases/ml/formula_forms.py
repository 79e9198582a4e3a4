import datetime
import re

from pyspark.ml.feature import RFormula, RFormulaModel
from pyspark.ml.linalg import Vectors
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").config("spark.sql.shuffle.partitions", 2).getOrCreate()
day = datetime.date(2024, 1, 1)
data = spark.createDataFrame(
    [
        (1, 2.0, 3, "p", "u", True, Vectors.dense(1, 2), day),
        (0, 4.0, 5, "q", "v", False, Vectors.dense(3, 4), day),
        (1, 6.0, 7, "r", "u", True, Vectors.dense(5, 6), day),
    ],
    ["y", "a", "b", "s", "t", "flag", "v", "day"],
)
small = data.select("y", "a", "b", "s")


def show(model, frame):
    print(" ", re.search(r"ResolvedRFormula\(.*?\)", str(model))[0])
    result = model.transform(frame)
    lists = result.schema["features"].metadata["ml_attr"].get("attrs", {})
    print(" ", [name for _, name in sorted((it["idx"], it["name"]) for kind in lists.values() for it in kind)])
    first = result.first()
    print(" ", result.columns[len(frame.columns) :], first.features.toArray().tolist(), first.asDict().get("label"))


def report(formula, frame=small, **params):
    print(repr(formula), params or "")
    try:
        show(RFormula(formula=formula, **params).fit(frame), frame)
    except Exception as error:
        print(" ", type(error).__name__)


for formula in [
    "~ a + s",
    "y~a+a+b:a+a:b+a:a",
    "y ~ .:.",
    "y ~ s:. - s",
    "y ~ .^2 - a:b",
    "y ~ (a + b + s)^3 - .",
    "y ~ (a + b)^1 + (b + a)^4",
    "y ~ (a + b):(s + a)",
    "y ~ a * b * s - s:a",
    "y ~ (a + b) * s - (a + b)",
    "y ~ a + b - a + a",
    "y ~ a + b + (s - a)",
    "y ~ a + b + s - (s - a)",
    "y ~ (a + b - a):s",
    "y ~ s:(a + b - a)",
    "y ~ (. - a)^2",
    "y ~ (a + b - a) * s",
    "y ~ (a + b - a):(s + b - b)",
    "y ~ a + (s - 1):b",
    "y ~ s - 1 + 1",
    "y ~ 0 + s - 0",
    "y ~ (s + 0):a + 1:b",
    "y ~ 1",
    "y ~ -1 + s",
    "y ~ a^0",
    "y ~ a^2^2",
    "y ~ (a + b",
    "y ~ a +",
    "y ~ 10",
    "y ~ a ~ b",
    "y b ~ a",
    "y ~ log(a)",
    "y ~ absent",
    "absent ~ a",
    "y ~ A + S",
    "",
]:
    report(formula)
for formula in ["y ~ .", "flag ~ s + t - 1", "t ~ s:t + v:a", "y ~ flag:a", "y ~ day", "day ~ a", "v ~ a"]:
    report(formula, data)
report("y ~ s", forceIndexLabel=True, stringIndexerOrderType="alphabetDesc", handleInvalid="keep")
report("y ~ a", labelCol="b")
report("y ~ a", labelCol="s")
report("y ~ a", labelCol="b", forceIndexLabel=True)
report("y ~ a", featuresCol="b")
report("y ~ a_1 + b2", small.toDF("y", "a_1", "b2", "s"))
report("y ~ point.a + point.s:b", small.selectExpr("y", "b", "struct(a, s) AS point"))

model = RFormula(formula="t ~ s + v + s:a").fit(data)
model.save("formula")
show(RFormulaModel.load("formula"), data)
show(model, data.drop("t"))
