"""Summaries and reshapings."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self, cast

from pyspark._sandbox import engine, lineage
from pyspark.errors import PySparkValueError
from pyspark.sql.column import literal, to_expr
from pyspark.sql.dataframe.base import Frame, Name, exprs, unpacked
from pyspark.sql.types import LongType
from pyspark.sql.types_errors import checked

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame


def _names(cols: Sequence[str]) -> list[str]:
    return [checked("col", col, str) for col in cols]


class Statistics(Frame):
    @property
    def _df(self) -> DataFrame:
        return cast("DataFrame", self)

    def _statistic(self, method: str, variant: str, content: object = None) -> DataFrame:
        return self._df._transform(method, "Statistic", engine.tagged(variant, content))

    def describe(self, *cols: Any) -> DataFrame:
        with lineage.defining("describe", "wide", [self._node]):
            df = self._df.select(*unpacked(cols)) if unpacked(cols) else self._df
            return df._statistic("describe", "Describe")

    def summary(self, *statistics: Any) -> DataFrame:
        with lineage.defining("summary", "wide", [self._node]):
            return self._statistic(
                "summary", "Summary", [checked("statistics", it, str) for it in unpacked(statistics)]
            )

    def _one_row(self, method: str, variant: str, content: object) -> Any:
        with lineage.action(method, self._node):
            return self._statistic(method, variant, content).first()

    def corr(self, col1: str, col2: str, method: str | None = None) -> float:
        if method not in (None, "pearson"):
            raise PySparkValueError(f"Value for `method` only supports 'pearson', got '{method}'.", "VALUE_NOT_ALLOWED")
        return float(self._one_row("corr", "Corr", _names((col1, col2)))[0])

    def cov(self, col1: str, col2: str) -> float:
        return float(self._one_row("cov", "Cov", _names((col1, col2)))[0])

    def approxQuantile(
        self, col: str | Sequence[str], probabilities: Sequence[float], relativeError: float
    ) -> list[Any]:
        if relativeError < 0 or not all(0 <= probability <= 1 for probability in probabilities):
            raise PySparkValueError("Probabilities must be in [0, 1], and relativeError at least 0.", "NEGATIVE_VALUE")
        names = _names([col] if isinstance(col, str) else col)
        row = self._one_row(
            "approxQuantile", "Quantiles", (names, list(map(float, probabilities)), float(relativeError))
        )
        quantiles = [values or [] for values in row]
        return quantiles[0] if isinstance(col, str) else quantiles

    def crosstab(self, col1: str, col2: str) -> Self:
        return self._from_data("crosstab", "Crosstab", columns=tuple(_names((col1, col2))))

    def freqItems(self, cols: Sequence[str], support: float | None = None) -> DataFrame:
        names = _names(checked("cols", cols, list, tuple))
        with lineage.defining("freqItems", "wide", [self._node]):
            return self._statistic("freqItems", "FrequentItems", (names, float(support or 0.01)))

    def sampleBy(self, col: Name, fractions: dict[Any, float], seed: int | None = None) -> DataFrame:
        strata = [(literal(key), float(share)) for key, share in checked("fractions", fractions, dict).items()]
        return self._statistic("sampleBy", "SampleBy", (to_expr(col), strata, None if seed is None else literal(seed)))

    def unpivot(self, ids: Any, values: Any, variableColumnName: str, valueColumnName: str) -> Self:
        assert ids is not None, "ids must not be None"
        listed = None if values is None else exprs(unpacked((values,)))
        names = variableColumnName, valueColumnName
        return self._transform("unpivot", "Unpivot", {"ids": exprs(unpacked((ids,))), "values": listed, "names": names})

    melt = unpivot

    def transpose(self, indexColumn: Name | None = None) -> Self:
        return self._from_data("transpose", "Transpose", index=None if indexColumn is None else to_expr(indexColumn))

    def _from_data(self, method: str, variant: str, **arguments: object) -> Self:
        """A DataFrame whose columns depend on the data, so that making it runs jobs."""
        with lineage.defining(method, "wide", [self._node]) as definition, lineage.action(method, self._node):
            return self._define(self.sparkSession, definition, variant, {"input": self._handle, **arguments})

    def zipWithIndex(self, indexColName: str = "index") -> DataFrame:
        with lineage.defining("zipWithIndex", "narrow", [self._node]):
            rows = self._df.rdd.zipWithIndex().map(lambda pair: (*pair[0], pair[1]))
            return self.sparkSession.createDataFrame(rows, self._fresh_schema().add(indexColName, LongType(), False))


class DataFrameStatFunctions:
    def __init__(self, df: Statistics) -> None:
        self.df = df
        self.approxQuantile, self.corr, self.cov = df.approxQuantile, df.corr, df.cov
        self.crosstab, self.freqItems, self.sampleBy = df.crosstab, df.freqItems, df.sampleBy
