"""Where DStreams begin: a queue of RDDs, a folder, or the simulated socket."""

import os
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from pyspark._sandbox import clock, engine, lineage
from pyspark.core.rdd import RDD
from pyspark.core.rdd.base import UNBATCHED
from pyspark.streaming._graph import Node

if TYPE_CHECKING:
    from pyspark.streaming.context import StreamingContext

# As `trace::LogRecord::LIMIT`.
SAMPLED = 24


class Input:
    """Each batch takes the next range of its log's offsets."""

    log: str

    def __init__(self, ssc: StreamingContext) -> None:
        self.sc = ssc._sc
        self.node = Node(ssc, (), lambda _: self.make())
        self.taken = range(0)

    def open(self) -> None:
        """As its context starts."""

    def close(self) -> None:
        """As its context stops."""

    def crash(self) -> None:
        """Only what cannot be read again is lost."""

    def take(self, time: int) -> int:
        """Fixes what the batch holds, and gives how many records that is."""
        raise NotImplementedError

    def make(self) -> RDD[Any]:
        raise NotImplementedError

    def _took(self, count: int) -> None:
        self.taken = range(self.taken.stop, self.taken.stop + count)

    def _opened(self, kind: str, name: str) -> None:
        self.log = f"{kind} {self.node.ssc._id} {self.node.ssc._inputs.index(self)}"
        clock.tell("Opened", {"id": self.log, "kind": kind, "name": name, "partitions": 1})

    def _arrived(self, names: list[str]) -> None:
        offsets = {"start": self.taken.stop, "end": self.taken.stop + len(names)}
        records = [{"key": None, "text": name, "event_time": None} for name in names[-SAMPLED:]]
        if names:
            event = {"log": self.log, "partition": 0, "time": clock.now(), "offsets": offsets, "records": records}
            clock.tell("Arrived", event)


class Queue(Input):
    def __init__(self, ssc: StreamingContext, rdds: list[RDD[Any]], singly: bool, default: RDD[Any] | None) -> None:
        super().__init__(ssc)
        self.waiting, self.singly, self.default = deque(rdds), singly, default
        self.batch: list[RDD[Any]] = []

    def open(self) -> None:
        self._opened("queue", "queueStream")
        self._arrived([f"RDD {number}" for number in range(len(self.waiting))])

    def take(self, time: int) -> int:
        self.batch = [self.waiting.popleft() for _ in range(min(len(self.waiting), 1 if self.singly else 2**31))]
        self._took(len(self.batch))
        return sum(rdd._known_size or 0 for rdd in self.batch)

    def make(self) -> RDD[Any]:
        if not self.batch:
            return self.sc.parallelize([], 1) if self.default is None else self.default
        return self.batch[0] if self.singly else self.sc.union(self.batch)


class Folder(Input):
    """Files that are there when it starts are not read, and nor is any file twice."""

    def __init__(self, ssc: StreamingContext, path: str, record_length: int | None = None) -> None:
        super().__init__(ssc)
        self.path, self.record_length = path, record_length
        self.seen: set[str] = set()
        self.batch: list[str] = []

    def open(self) -> None:
        self._opened("files", self.path)
        self.path = engine.request("ResolvePath", self.path)
        self.seen = set(self._list())

    def _list(self) -> list[str]:
        return list(clock.request("List", self.path))

    def take(self, time: int) -> int:
        self.batch = [path for path in self._list() if path not in self.seen]
        self.seen.update(self.batch)
        self._arrived([os.path.basename(path) for path in self.batch])
        self._took(len(self.batch))
        return sum(map(self._count, self.batch))

    def _count(self, path: str) -> int:
        if self.record_length:
            return os.path.getsize(path) // self.record_length
        with open(path, "rb") as file:
            return sum(1 for _ in file)

    def make(self) -> RDD[Any]:
        length = self.record_length
        read: Callable[[str], RDD[Any]] = (
            (lambda path: self.sc.binaryRecords(path, length)) if length else (lambda path: self.sc.textFile(path, 1))
        )
        rdds = [read(path) for path in self.batch] or [self.sc.emptyRDD()]
        return rdds[0] if len(rdds) == 1 else self.sc.union(rdds)


class Socket(Input):
    def __init__(self, ssc: StreamingContext, host: str, port: int) -> None:
        super().__init__(ssc)
        self.address = {"host": host, "port": port}
        self.blocks: list[list[str]] = []

    def open(self) -> None:
        self.connection, self.log, first = clock.request("Connect", self.address)
        self.taken = range(first, first)

    def close(self) -> None:
        engine.post("Clock", {"Disconnect": self.connection})

    def crash(self) -> None:
        self.close()
        self.open()

    def take(self, time: int) -> int:
        end, self.blocks = clock.request("Receive", {"connection": self.connection, "time": time})
        self.taken = range(end - sum(map(len, self.blocks)), end)
        return len(self.taken)

    def make(self) -> RDD[Any]:
        """A partition for each of the receiver's blocks."""
        with lineage.defining("socketTextStream", "source", []) as definition:
            definition.partitions = len(self.blocks)
            return self.sc._distribute(definition, UNBATCHED, [[block] for block in self.blocks])
