"""`GroupedData`: a `groupBy` that is waiting for its aggregates."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pyspark._sandbox import absent, engine, lineage, site
from pyspark.errors import UnsupportedOperationException
from pyspark.sql.column import Column, literal, to_expr
from pyspark.sql.column_expr import Expr, describe, function

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame

REFUSED = (
    "apply applyInArrow applyInPandas applyInPandasWithState cogroup transformWithState transformWithStateInPandas"
)


def _of_numbers(name: str) -> Callable[..., DataFrame]:
    def aggregate(self: GroupedData, *cols: str) -> DataFrame:
        if not all(isinstance(col, str) for col in cols):
            raise TypeError(f"{name} takes the names of columns. For a Column, write agg(F.{name}(column)).")
        return self._aggregate({"OfNumbers": (name, list(cols))})

    return aggregate


class GroupedData:
    def __init__(self, df: DataFrame, keys: list[Expr], method: str, kind: object) -> None:
        self._df, self._keys, self._method, self._kind = df, keys, method, kind
        self._site = site.here() if engine.tracing else site.Site()
        self.session = df.sparkSession

    @property
    def _kind_name(self) -> str:
        return str(next(iter(self._kind)) if isinstance(self._kind, dict) else self._kind).removesuffix("OnFound")

    def __repr__(self) -> str:
        fields = [f"{name}: {data_type}" for name, data_type in self._df.dtypes]
        more = len(fields) - 2
        value = ", ".join(fields[:2]) + (f" ... {more} more field{'s' * (more > 1)}" if more > 0 else "")
        keys = ", ".join(map(describe, self._keys))
        return f"GroupedData[grouping expressions: [{keys}], value: [{value}], type: {self._kind_name}]"

    def __getattr__(self, name: str) -> Any:
        raise absent.missing("'GroupedData' object", "GroupedData", name, REFUSED)

    def _aggregate(self, aggregates: object) -> DataFrame:
        with lineage.defining(self._method, "wide", [self._df._node]) as definition:
            definition.begun_at = self._site
            grouped = {"keys": self._keys, "kind": self._kind, "aggregates": aggregates}
            return self._df._transform(self._method, "Aggregate", grouped)

    def agg(self, *exprs: Column | dict[str, str]) -> DataFrame:
        assert exprs, "exprs should not be empty"
        if len(exprs) == 1 and isinstance(exprs[0], dict):
            return self._aggregate({"Named": list(exprs[0].items())})
        calls = [expr._expr for expr in exprs if isinstance(expr, Column)]
        assert len(calls) == len(exprs), "all exprs should be Column"
        return self._aggregate({"Listed": calls})

    def count(self) -> DataFrame:
        return self.agg(Column(function("count", [literal(1)])).alias("count"))

    sum = _of_numbers("sum")
    min = _of_numbers("min")
    max = _of_numbers("max")
    avg = mean = _of_numbers("avg")

    def pivot(self, pivot_col: str, values: list[Any] | None = None) -> GroupedData:
        if self._kind_name == "Pivot":
            raise UnsupportedOperationException("A groupBy can have only one pivot.", "REPEATED_CLAUSE")
        if self._kind != "GroupBy":
            raise UnsupportedOperationException(
                "A pivot must come directly after groupBy.", "UNSUPPORTED_FEATURE.PIVOT_AFTER_GROUP_BY"
            )
        if values is None:
            kind = {"PivotOnFound": (to_expr(pivot_col), self._df._act("pivot", "PivotValues", pivot_col))}
        else:
            kind = {"Pivot": (to_expr(pivot_col), list(map(literal, values)))}
        pivoted = GroupedData(self._df, self._keys, self._method, kind)
        pivoted._site = self._site
        return pivoted
