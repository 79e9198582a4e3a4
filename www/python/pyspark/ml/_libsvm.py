"""The libsvm format: text files whose lines `src/ml/libsvm.rs` reads and writes."""

from pyspark._sandbox import lineage
from pyspark.errors import unsupported
from pyspark.ml import _engine
from pyspark.sql import DataFrame, SparkSession


def read(spark: SparkSession, path: str | list[str], options: dict[str, str], schema: str | None) -> DataFrame:
    if schema is not None:
        raise unsupported("a schema for the libsvm format; give the option numFeatures")
    params = _engine.question("Stage", _engine.stage("ReadLibsvm") | {"params": options})
    with lineage.defining("read.load", "source", []) as definition:
        lines = spark.read.options(**options).format("text").load(path)
        if params["numFeatures"] <= 0:
            with lineage.action("load", definition.node):
                params["numFeatures"] = _engine.ask(lines, "Stage", ("Fit", _engine.stage("ReadLibsvm")))
        return _engine.derive(lines, "libsvm", "Stage", ("Transform", _engine.stage("ReadLibsvm", **params)))


def lines_of(rows: DataFrame) -> DataFrame:
    with lineage.defining("write.libsvm", "narrow", [rows._node]):
        return _engine.derive(rows, "libsvm", "Stage", ("Transform", _engine.stage("WriteLibsvm")))
