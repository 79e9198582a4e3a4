"""A DStream's methods. Most do to each batch what the RDD method of the same name does."""

import inspect
import operator
import os
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any, NoReturn

from pyspark._sandbox import engine, lineage, site
from pyspark.core.rdd import RDD, portable_hash
from pyspark.resultiterable import ResultIterable
from pyspark.storagelevel import StorageLevel
from pyspark.streaming._batches import Output
from pyspark.streaming._graph import Batch, Node, ask, through_jvm, transformed

if TYPE_CHECKING:
    from pyspark.streaming.context import StreamingContext

type Function = Callable[..., Any]

RULE = "-" * 43


def milliseconds(seconds: float) -> int:
    return int(seconds * 1000)


class DStream[T]:
    def __init__(self, node: Node) -> None:
        self._node, self._ssc = node, node.ssc
        self.is_cached = self.is_checkpointed = False

    def __reduce__(self) -> NoReturn:
        raise engine.driver_only()

    def context(self) -> StreamingContext:
        return self._ssc

    def _partitions(self, wanted: int | None) -> int:
        return self._ssc._sc.defaultParallelism if wanted is None else wanted

    def _adopt(self, function: Function, rdds: int) -> Function:
        """Makes a function part of the graph. It may take the batch's time before its RDDs."""
        self._ssc._functions.append(function)
        if function.__code__.co_argcount - inspect.ismethod(function) == rdds:
            return lambda _, *arguments: function(*arguments)
        return function

    def _each(self, method: str, *arguments: object) -> DStream[Any]:
        return self.transform(lambda rdd: getattr(rdd, method)(*arguments))

    def _both(self, method: str, other: DStream[Any], partitions: int | None) -> DStream[Any]:
        count = self._partitions(partitions)
        return self.transformWith(lambda left, right: getattr(left, method)(right, count), other)

    def transform(self, func: Function) -> DStream[Any]:
        return DStream(transformed([self._node], self._adopt(func, 1)))

    def transformWith(self, func: Function, other: DStream[Any], keepSerializer: bool = False) -> DStream[Any]:
        return DStream(transformed([self._node, other._node], self._adopt(func, 2), "Paired"))

    def map(self, f: Function, preservesPartitioning: bool = False) -> DStream[Any]:
        return self._each("map", f, preservesPartitioning)

    def flatMap(self, f: Function, preservesPartitioning: bool = False) -> DStream[Any]:
        return self._each("flatMap", f, preservesPartitioning)

    def filter(self, f: Function) -> DStream[T]:
        return self._each("filter", f)

    def mapPartitions(self, f: Function, preservesPartitioning: bool = False) -> DStream[Any]:
        return self._each("mapPartitions", f, preservesPartitioning)

    def mapPartitionsWithIndex(self, f: Function, preservesPartitioning: bool = False) -> DStream[Any]:
        return self._each("mapPartitionsWithIndex", f, preservesPartitioning)

    def mapValues(self, f: Function) -> DStream[Any]:
        return self._each("mapValues", f)

    def flatMapValues(self, f: Function) -> DStream[Any]:
        return self._each("flatMapValues", f)

    def glom(self) -> DStream[list[T]]:
        return self._each("glom")

    def repartition(self, numPartitions: int) -> DStream[T]:
        return self._each("repartition", numPartitions)

    def partitionBy(self, numPartitions: int, partitionFunc: Callable[[Any], int] = portable_hash) -> DStream[T]:
        return self._each("partitionBy", numPartitions, partitionFunc)

    def reduceByKey(self, func: Function, numPartitions: int | None = None) -> DStream[T]:
        return self._each("reduceByKey", func, self._partitions(numPartitions))

    def combineByKey(
        self, createCombiner: Function, mergeValue: Function, mergeCombiners: Function, numPartitions: int | None = None
    ) -> DStream[Any]:
        return self._each("combineByKey", createCombiner, mergeValue, mergeCombiners, self._partitions(numPartitions))

    def groupByKey(self, numPartitions: int | None = None) -> DStream[Any]:
        return self._each("groupByKey", self._partitions(numPartitions))

    def reduce(self, func: Function) -> DStream[T]:
        return self.map(lambda record: (None, record)).reduceByKey(func, 1)._each("values")

    def count(self) -> DStream[int]:
        return self.mapPartitions(lambda records: [sum(1 for _ in records)]).reduce(operator.add)

    def countByValue(self) -> DStream[tuple[T, int]]:
        return self.map(lambda record: (record, 1)).reduceByKey(operator.add)

    def union(self, other: DStream[Any]) -> DStream[Any]:
        if self._node.slide != other._node.slide:
            raise ValueError("the two DStream should have same slide duration")
        return self.transformWith(lambda left, right: left.union(right), other)

    def cogroup(self, other: DStream[Any], numPartitions: int | None = None) -> DStream[Any]:
        return self._both("cogroup", other, numPartitions)

    def join(self, other: DStream[Any], numPartitions: int | None = None) -> DStream[Any]:
        return self._both("join", other, numPartitions)

    def leftOuterJoin(self, other: DStream[Any], numPartitions: int | None = None) -> DStream[Any]:
        return self._both("leftOuterJoin", other, numPartitions)

    def rightOuterJoin(self, other: DStream[Any], numPartitions: int | None = None) -> DStream[Any]:
        return self._both("rightOuterJoin", other, numPartitions)

    def fullOuterJoin(self, other: DStream[Any], numPartitions: int | None = None) -> DStream[Any]:
        return self._both("fullOuterJoin", other, numPartitions)

    def cache(self) -> DStream[T]:
        return self.persist(StorageLevel.MEMORY_ONLY)

    def persist(self, storageLevel: StorageLevel) -> DStream[T]:
        ask("CheckNew", self._ssc._number)
        self.is_cached, self._node.fuses, self._node.level = True, False, storageLevel
        return self

    def checkpoint(self, interval: float) -> DStream[T]:
        ask("Checkpoint", (self._node.number, milliseconds(interval)))
        self.is_checkpointed, self._node.fuses, self._node.level = True, False, StorageLevel.MEMORY_ONLY
        return self

    def slice(self, begin: datetime | float, end: datetime | float) -> list[RDD[T]]:
        first, last = (milliseconds(int(it.timestamp()) if isinstance(it, datetime) else it) for it in (begin, end))
        made = self._node.made
        first, last = (max(first, min(made)), min(last, max(made))) if made else (0, 0)
        return self._node.fetch_all(ask("Slice", (self._node.number, first, last)))

    def _window(self, window: float, slide: float | None) -> tuple[int, int]:
        batch = self._node.slide
        lengths = milliseconds(window), batch if slide is None else milliseconds(slide)
        for name, length in zip(("windowDuration", "slideDuration"), lengths, strict=True):
            if length % batch:
                raise ValueError(f"{name} must be multiple of the parent dstream's slide (batch) duration ({batch} ms)")
        return lengths

    def window(self, windowDuration: float, slideDuration: float | None = None) -> DStream[T]:
        window, parent = self._window(windowDuration, slideDuration), self._node
        node = Node(self._ssc, [parent], lambda batch: parent.united(batch.covered), window)
        # Each batch is in several windows.
        parent.level = StorageLevel.MEMORY_ONLY
        return DStream(node)

    def reduceByKeyAndWindow(
        self,
        func: Function,
        invFunc: Function | None,
        windowDuration: float,
        slideDuration: float | None = None,
        numPartitions: int | None = None,
        filterFunc: Function | None = None,
    ) -> DStream[T]:
        window, partitions = self._window(windowDuration, slideDuration), self._partitions(numPartitions)
        reduced = self.reduceByKey(func, partitions)
        if not invFunc:
            return reduced.window(windowDuration, slideDuration).reduceByKey(func, partitions)
        parent = reduced._node

        def make(batch: Batch) -> Any:
            totals = node.fetch(batch.previous)
            entering = parent.united(batch.covered if totals is None else batch.entering)
            if totals is not None and (leaving := parent.united(batch.leaving)) is not None:
                both = totals.leftOuterJoin(leaving.reduceByKey(func, partitions), partitions)
                totals = through_jvm(both.mapValues(lambda pair: pair[0] if pair[1] is None else invFunc(*pair)))
            if entering is None:
                return totals
            entering = entering.reduceByKey(func, partitions)
            totals = entering if totals is None else totals.union(entering).reduceByKey(func, partitions)
            return totals.filter(filterFunc) if filterFunc else totals

        node = Node(self._ssc, [parent], make, window, "Stateful")
        return DStream(node)

    def reduceByWindow(
        self, reduceFunc: Function, invReduceFunc: Function | None, windowDuration: float, slideDuration: float
    ) -> DStream[T]:
        keyed = self.map(lambda record: (1, record))
        return keyed.reduceByKeyAndWindow(reduceFunc, invReduceFunc, windowDuration, slideDuration, 1)._each("values")

    def countByWindow(self, windowDuration: float, slideDuration: float) -> DStream[int]:
        return self.map(lambda _: 1).reduceByWindow(operator.add, operator.sub, windowDuration, slideDuration)

    def countByValueAndWindow(
        self, windowDuration: float, slideDuration: float, numPartitions: int | None = None
    ) -> DStream[tuple[T, int]]:
        ones = self.map(lambda record: (record, 1))
        counts = ones.reduceByKeyAndWindow(operator.add, operator.sub, windowDuration, slideDuration, numPartitions)
        return counts.filter(lambda pair: pair[1] > 0)

    def groupByKeyAndWindow(
        self, windowDuration: float, slideDuration: float, numPartitions: int | None = None
    ) -> DStream[Any]:
        lists = self.mapValues(lambda value: [value]).reduceByKeyAndWindow(
            operator.iadd, lambda values, old: values[len(old) :], windowDuration, slideDuration, numPartitions
        )
        return lists.mapValues(ResultIterable)

    def updateStateByKey(
        self, updateFunc: Function, numPartitions: int | None = None, initialRDD: RDD[Any] | Iterable[Any] | None = None
    ) -> DStream[Any]:
        parent, partitions = self._node, self._partitions(numPartitions)
        if initialRDD and not isinstance(initialRDD, RDD):
            initialRDD = self._ssc._sc.parallelize(initialRDD)

        def make(batch: Batch) -> Any:
            state, news = node.fetch(batch.previous), parent.fetch(batch.time)
            if news is None:
                return state
            state = state or through_jvm(initialRDD if isinstance(initialRDD, RDD) else None)
            with lineage.defining("updateStateByKey", "narrow", [state and state._node, news._node]):
                if state is None:
                    updated = news.groupByKey(partitions).mapValues(lambda values: updateFunc(list(values), None))
                else:
                    both = state.cogroup(news.partitionBy(partitions), partitions)
                    updated = both.mapValues(lambda pair: updateFunc(list(pair[1]), next(iter(pair[0]), None)))
                return updated.filter(lambda pair: pair[1] is not None)

        node = Node(self._ssc, [parent], make, kind="Stateful")
        return DStream(node)

    def _output(self, name: str, function: Function) -> None:
        ask("CheckNew", self._ssc._number)
        self._ssc._outputs.append(Output(name, self._node, site.here(), function))

    def foreachRDD(self, func: Function) -> None:
        timed = self._adopt(func, 1)

        def run(time: datetime, rdd: RDD[Any]) -> None:
            timed(time, rdd)

        self._output("foreachRDD", run)

    def pprint(self, num: int = 10) -> None:
        def show(time: datetime, rdd: RDD[Any]) -> list[Any]:
            with lineage.action("pprint", rdd._node):
                taken = rdd.take(num + 1)
            print(RULE, f"Time: {time}", RULE, *taken[:num], *["..."][: len(taken[num:])], "", sep="\n")
            return taken[:num]

        self._output("pprint", show)

    def saveAsTextFiles(self, prefix: str, suffix: str | None = None) -> None:
        def save(time: datetime, rdd: RDD[Any]) -> None:
            path = f"{prefix}-{round(time.timestamp() * 1000)}{'' if suffix is None else f'.{suffix}'}"
            # A batch that has been saved before is left as it is.
            if not os.path.exists(engine.request("ResolvePath", path)):
                rdd.saveAsTextFile(path)

        self._output("saveAsTextFiles", save)
