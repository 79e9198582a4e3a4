"""The DataFrame methods that run jobs, or that ask about a plan."""

import marshal
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import itemgetter
from typing import Any, Self

from pyspark import RDD, StorageLevel
from pyspark._sandbox import lineage, pipeline
from pyspark.errors import PySparkValueError, unsupported
from pyspark.sql.column_expr import attribute, function
from pyspark.sql.dataframe.base import Frame
from pyspark.sql.types import Row
from pyspark.sql.types_conversion import rows_from_internal
from pyspark.sql.types_errors import checked, wrong_type

# The engine counts rows as the JVM does.
MAX_INT = 2**31 - 1


class Actions(Frame):
    @cached_property
    def _to_rows(self) -> Callable[[list[Any]], list[Row]]:
        return rows_from_internal(self._fresh_schema())

    def _rows(self, method: str, variant: str, content: object = None) -> list[Row]:
        records = self._act(method, variant, content)
        with pipeline.all_alive():
            return self._to_rows(marshal.loads(records))

    def collect(self) -> list[Row]:
        return self._rows("collect", "Collect")

    def _count_of_rows(self, method: str, variant: str, num: int) -> list[Row]:
        if checked("num", num, int) < 0:
            # The engine words the refusal.
            self._transform(method, "Limit", {"Literal": ({"Long": num}, "Integer")})
        return self._rows(method, variant, min(num, MAX_INT))

    def take(self, num: int) -> list[Row]:
        return self._count_of_rows("take", "Take", num)

    def tail(self, num: int) -> list[Row]:
        return self._count_of_rows("tail", "Tail", num)

    def head(self, n: int | None = None) -> Any:
        rows = self._count_of_rows("head", "Take", 1 if n is None else n)
        return rows if n is not None else next(iter(rows), None)

    def first(self) -> Row | None:
        return next(iter(self._rows("first", "Take", 1)), None)

    def count(self) -> int:
        return int(self._act("count", "Count"))

    def isEmpty(self) -> bool:
        return bool(self._act("isEmpty", "IsEmpty"))

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        if isinstance(n, bool):
            raise wrong_type("n", "int", n)
        try:
            width = 20 if truncate is True else int(truncate)
        except ValueError:
            raise wrong_type("truncate", "bool", truncate) from None
        print(self._table_text(checked("n", n, int), width, checked("vertical", vertical, bool)))

    def _table_text(self, rows: int, width: int, vertical: bool) -> str:
        rows, width = (min(max(number, 0), MAX_INT - 1) for number in (rows, width))
        return str(self._act("show", "Show", {"rows": rows, "truncate": width, "vertical": vertical}))

    @cached_property
    def rdd(self) -> RDD[Row]:
        """With adaptive execution, this runs every stage but the last."""
        with lineage.defining("rdd", "narrow", [self._node]) as definition:
            definition.detail = ""
            if self._ask("RunsEarly"):
                with lineage.action("rdd", self._node):
                    definition.partitions, handle = self._ask("ToRdd")
            else:
                definition.partitions, handle = self._ask("ToRdd")
            rdd = self.sparkSession.sparkContext._from_marshal(handle, self._to_rows, definition.node)
            # In PySpark, the step that makes Rows is in the deserializer.
            rdd.__class__ = RDD
            return rdd

    def toJSON(self) -> RDD[str]:
        with lineage.defining("toJSON", "narrow", [self._node]):
            text = function("to_json", [function("struct", [attribute("*")])])
            return self._transform("toJSON", "Select", [text]).rdd.map(itemgetter(0))

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Row]:
        return self.rdd.toLocalIterator()

    def foreach(self, f: Callable[[Row], None]) -> None:
        self.rdd.foreach(f)

    def foreachPartition(self, f: Callable[[Any], None]) -> None:
        self.rdd.foreachPartition(f)

    def toPandas(self) -> Any:
        raise unsupported("toPandas, as pandas is not available here; use collect() or show()")

    def printSchema(self, level: int | None = None) -> None:
        print(self._ask("TreeString", level if level and level > 0 else MAX_INT))

    def explain(self, extended: bool | str | None = None, mode: str | None = None) -> None:
        if extended is not None and mode is not None:
            raise PySparkValueError("extended and mode should not be set together.", "CANNOT_SET_TOGETHER")
        chosen = extended if isinstance(extended, str) else "extended" if extended else mode or "simple"
        lineage.explaining(self._node)
        if self.isStreaming:
            print(self.sparkSession._line.streaming("Explain", (self._handle, checked("mode", chosen, str))))
        else:
            print(self._ask("Explain", checked("mode", chosen, str)))

    def inputFiles(self) -> list[str]:
        return list(self._ask("InputFiles"))

    def isLocal(self) -> bool:
        return bool(self._ask("IsLocal"))

    def sameSemantics(self, other: Self) -> bool:
        return bool(self._ask("SameResult", checked("other", other, type(self))._handle))

    def _create_view(self, name: str, is_global: bool, replace: bool) -> None:
        self._ask("CreateView", {"name": checked("name", name, str), "global": is_global, "replace": replace})

    def createTempView(self, name: str) -> None:
        self._create_view(name, is_global=False, replace=False)

    def createOrReplaceTempView(self, name: str) -> None:
        self._create_view(name, is_global=False, replace=True)

    registerTempTable = createOrReplaceTempView

    def createGlobalTempView(self, name: str) -> None:
        self._create_view(name, is_global=True, replace=False)

    def createOrReplaceGlobalTempView(self, name: str) -> None:
        self._create_view(name, is_global=True, replace=True)

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_DESER) -> Self:
        level = checked("storageLevel", storageLevel, StorageLevel)
        manner = {"off_heap": bool(level.useOffHeap), "deserialized": bool(level.deserialized)}
        self._ask("Persist", level._for_engine() | manner)
        self.is_cached = True
        return self

    def cache(self) -> Self:
        return self.persist()

    def unpersist(self, blocking: bool = False) -> Self:
        self._ask("Unpersist")
        self.is_cached = False
        return self

    @property
    def storageLevel(self) -> StorageLevel:
        level = self._ask("StorageLevel")
        if level is None:
            return StorageLevel.NONE
        return StorageLevel(*(level[name] for name in ("disk", "memory", "off_heap", "deserialized", "replication")))
