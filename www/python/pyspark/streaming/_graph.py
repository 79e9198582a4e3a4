"""How a DStream makes the RDD of each batch from those of its parents.

`src/streaming/dstream.rs` says which batches there are, and how long they are kept. Times are milliseconds since 1970.
"""

import shutil
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from pyspark._sandbox import clock, engine, site
from pyspark.core.rdd import RDD
from pyspark.storagelevel import StorageLevel

if TYPE_CHECKING:
    from pyspark.streaming.context import StreamingContext

# The arguments of `range`.
type Times = Sequence[int]


class Batch(NamedTuple):
    """Its time, and a `dstream::Batch`."""

    time: int
    checkpoints: bool
    previous: int | None
    covered: Times
    entering: Times
    leaving: Times


def ask(variant: str, content: object) -> Any:
    return clock.request("DStream", {variant: content})


def moment(time: int) -> datetime:
    return datetime.fromtimestamp(time / 1000)


def through_jvm(rdd: RDD[Any] | None) -> Any:
    """Spark keeps a batch's RDD in its JVM. It comes back with no steps to fuse with, and its partitioner hidden."""
    if rdd is None:
        return None
    returned = rdd.ctx._rdd(rdd._engine, rdd._batch_size, rdd._node)
    returned._placement, returned._shows_placement, returned._level = rdd._placement, False, rdd._level
    return returned


class Node:
    """`make` gives the RDD for a batch, or None. `window` is a length and a slide, and `kind` a `dstream::Kind`."""

    def __init__(
        self,
        ssc: StreamingContext,
        parents: Sequence[Node],
        make: Callable[[Batch], RDD[Any] | None],
        window: tuple[int, int] | None = None,
        kind: str = "Plain",
    ) -> None:
        added: list[int] = ask("Add", (ssc._number, [parent.number for parent in parents], window, kind))
        self.number: int = added[0]
        self.slide: int = added[1]
        self.ssc, self.make, self.window, self.stateful = ssc, make, window, kind == "Stateful"
        self.level = StorageLevel.MEMORY_ONLY if self.stateful else StorageLevel.NONE
        # It only transforms one parent and is not cached, so as in PySpark each such child repeats its function.
        self.fuses = False
        self.site = site.here()
        self.made: dict[int, RDD[Any] | None] = {}
        ssc._nodes[self.number] = self

    def afresh(self, batch: Batch) -> RDD[Any] | None:
        with site.standing_at(self.site):
            return self.make(batch)

    def at(self, time: int | None) -> RDD[Any] | None:
        if time is None:
            return None
        if time not in self.made:
            if (facts := ask("Batch", (self.number, time))) is None:
                return None
            rdd = self.afresh(batch := Batch(time, **facts))
            if rdd is not None and self.level != StorageLevel.NONE and rdd._level == StorageLevel.NONE:
                rdd.persist(self.level)
            if rdd is not None and batch.checkpoints:
                rdd.checkpoint()
            self.made[time] = rdd
        return self.made[time]

    def fetch(self, time: int | None) -> Any:
        return through_jvm(self.at(time))

    def fetch_all(self, times: Times) -> list[RDD[Any]]:
        return [rdd for time in range(*times) if (rdd := self.fetch(time)) is not None]

    def united(self, times: Times) -> Any:
        """None if there are no such batches."""
        rdds = self.fetch_all(times)
        return self.ssc._sc.union(rdds) if rdds else None

    def forget(self, latest: int) -> None:
        for time in [time for time in self.made if time <= latest]:
            rdd = self.made.pop(time)
            # A queue's default, or state that a batch left as it was, may be in use again.
            if rdd is None or any(rdd is other for other in self.made.values()):
                continue
            if rdd._level != StorageLevel.NONE:
                rdd.unpersist()
            if self.stateful and (folder := rdd.getCheckpointFile()) and self._has_later_checkpoint():
                shutil.rmtree(folder.removeprefix("file:"), ignore_errors=True)

    def _has_later_checkpoint(self) -> bool:
        return any(rdd is not None and rdd.isCheckpointed() for rdd in self.made.values())


def transformed(parents: Sequence[Node], function: Callable[..., Any], kind: str = "Plain") -> Node:
    """`function` takes the time and an RDD of each parent."""
    fused = len(parents) == 1 and parents[0].fuses

    def make(batch: Batch) -> RDD[Any] | None:
        rdds = [parent.afresh(batch) if fused else parent.fetch(batch.time) for parent in parents]
        if any(rdd is None for rdd in rdds):
            return None
        result = function(moment(batch.time), *rdds)
        if result is not None and not isinstance(result, RDD):
            text = f"The function of a DStream's transform must return an RDD, not {type(result).__name__}."
            raise engine.jvm_error("org.apache.spark.SparkException", text)
        return result

    node = Node(parents[0].ssc, parents, make, kind=kind)
    node.fuses = len(parents) == 1
    return node
