from pyspark.ml import Pipeline
from pyspark.ml.classification import DecisionTreeClassifier, OneVsRest
from pyspark.ml.evaluation import MulticlassClassificationEvaluator
from pyspark.ml.linalg import Vectors
from pyspark.ml.tuning import CrossValidator, ParamGridBuilder, TrainValidationSplit
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").config("spark.sql.shuffle.partitions", 2).getOrCreate()
rows = [(float(n % 3), Vectors.dense(n % 3), n % 2) for n in range(36)]
data = spark.createDataFrame(rows, ["label", "features", "fold"])
tree = DecisionTreeClassifier()
rest = OneVsRest(classifier=tree)
grid = ParamGridBuilder().addGrid(tree.maxDepth, [0, 2]).build()
shared = {"estimatorParamMaps": grid, "evaluator": MulticlassClassificationEvaluator(metricName="accuracy")}


def describe(tuner):
    maps = tuner.getEstimatorParamMaps()
    print(type(tuner).__name__, [(key.parent == tree.uid, key.name, it[key]) for it in maps for key in it])


for name, tuner in [
    ("folds", CrossValidator(estimator=rest, numFolds=2, foldCol="fold", **shared)),
    ("split", TrainValidationSplit(estimator=Pipeline(stages=[rest]), seed=1, **shared)),
]:
    tuner.save(name)
    loaded = type(tuner).load(name)
    describe(loaded)
    model = loaded.fit(data)
    model.save(f"{name}_model")
    again = type(model).load(f"{name}_model")
    describe(again)
    print([row.prediction for row in again.transform(data).take(6)])
