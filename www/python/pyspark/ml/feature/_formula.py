"""`RFormula`, which fits the pipeline that the engine makes of a formula such as `y ~ a + b:c`."""

from typing import Any

from pyspark._sandbox import lineage
from pyspark.errors import unsupported
from pyspark.ml import _engine, feature
from pyspark.ml.feature._columns import VectorAssembler
from pyspark.ml.feature._shared import ORDERS, SKIP, on_invalid
from pyspark.ml.param import among, param
from pyspark.ml.param.shared import HasFeaturesCol, HasLabelCol
from pyspark.ml.pipeline import Pipeline, PipelineModel
from pyspark.ml.util import DefaultParamsReader, DefaultParamsWriter, MLWriter
from pyspark.ml.wrapper import JavaEstimator, JavaModel
from pyspark.sql import DataFrame, SparkSession


class _RFormulaParams(HasFeaturesCol, HasLabelCol):
    formula = param(str, "the label, ~, and the terms.")
    forceIndexLabel = param(bool, "whether the label is indexed even if it is a number.", False)
    stringIndexerOrderType = param(
        str, "the order of a text column's categories; the last is dropped.", ORDERS[0], among(*ORDERS)
    )
    handleInvalid = on_invalid("nulls and unseen labels", skip=SKIP, keep="gives them an extra index")


class RFormulaModel(_RFormulaParams, JavaModel):
    _pipeline: PipelineModel

    def _resolved(self) -> str:
        terms = ",".join(term[0] if len(term) == 1 else f"{{{','.join(term)}}}" for term in self._data["terms"])
        intercept = str(self._data["hasIntercept"]).lower()
        return f"ResolvedRFormula(label={self._data['label']}, terms=[{terms}], hasIntercept={intercept})"

    def _describe(self) -> str:
        return f"resolvedFormula={self._resolved()}"

    def __str__(self) -> str:
        return f"RFormulaModel({self._resolved()}) (uid={self.uid})"

    def _apply(self, dataset: DataFrame) -> DataFrame:
        with lineage.defining("transform", "narrow", [_engine.node_of(dataset)]) as definition:
            definition.detail = self._title()
            assembler = next(stage for stage in self._pipeline.stages if isinstance(stage, VectorAssembler))
            stage = self._stage()
            stage["data"]["assembled"] = assembler.getOutputCol()
            return _engine.derive(self._pipeline.transform(dataset), self._title(), "Stage", ("Transform", stage))

    def _save(self, writer: MLWriter, path: str) -> None:
        DefaultParamsWriter.saveMetadata(self, path, writer.sparkSession, {"resolvedFormula": self._data})
        self._pipeline.save(f"{path}/pipelineModel")

    @classmethod
    def _load(cls, spark: SparkSession, path: str, metadata: dict[str, Any]) -> Any:
        if "resolvedFormula" not in metadata:
            raise unsupported("loading an RFormulaModel that real Spark saved")
        model = DefaultParamsReader._restored(cls(), metadata)._learn(metadata["resolvedFormula"])
        model._pipeline = PipelineModel.load(f"{path}/pipelineModel")
        return model


class RFormula(_RFormulaParams, JavaEstimator):
    _model = RFormulaModel

    def __str__(self) -> str:
        return f"RFormula({self._values().get('formula', '')}) (uid={self.uid})"

    def _fit(self, dataset: DataFrame) -> RFormulaModel:
        self._validate()
        with lineage.action("fit", _engine.node_of(dataset)):
            resolved = self._train(dataset)
            stages = [getattr(feature, name)(**params) for name, params in resolved.pop("stages")]
            model: RFormulaModel = self._model_of(resolved)
            model._pipeline = Pipeline(stages=stages).fit(dataset)
            return model
