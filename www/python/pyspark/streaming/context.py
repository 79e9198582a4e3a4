"""The StreamingContext: where DStreams begin, and what starts and stops them."""

import glob
import os
import pickle
import warnings
from collections.abc import Callable
from typing import Any, ClassVar, NoReturn

from pyspark._sandbox import absent, clock, engine, pipeline
from pyspark.core.context import SparkContext
from pyspark.core.rdd import RDD
from pyspark.errors import unsupported
from pyspark.storagelevel import StorageLevel
from pyspark.streaming import _inputs
from pyspark.streaming._batches import Batches, Output
from pyspark.streaming._graph import Node, ask, transformed
from pyspark.streaming.dstream import DStream, milliseconds


class StreamingContext:
    _activeContext: ClassVar[StreamingContext | None] = None

    def __init__(self, sparkContext: SparkContext, batchDuration: float | None = None, jssc: None = None) -> None:
        text = "DStream is deprecated as of Spark 3.4.0. Migrate to Structured Streaming."
        warnings.warn(text, FutureWarning, stacklevel=2)
        if not isinstance(sparkContext, SparkContext):
            raise AttributeError(f"StreamingContext takes a SparkContext, not {type(sparkContext).__name__}")
        self._sc, self._interval = sparkContext, milliseconds(batchDuration or 0)
        self._number: int = ask("Create", self._interval)
        self._id = f"dstream {self._number}"
        sparkContext._check_running()
        clock.engage()
        self._nodes: dict[int, Node] = {}
        self._inputs: list[_inputs.Input] = []
        self._outputs: list[Output] = []
        self._functions: list[Callable[..., Any]] = []
        self._checkpoint: str | None = None
        self._batches: Batches | None = None
        self._remember = 0

    def __getattr__(self, name: str) -> Any:
        raise absent.missing("'StreamingContext' object", "StreamingContext", name, "addStreamingListener")

    def __reduce__(self) -> NoReturn:
        raise engine.driver_only()

    @classmethod
    def getOrCreate(cls, checkpointPath: str, setupFunc: Callable[[], StreamingContext]) -> StreamingContext:
        folder = engine.request("ResolvePath", checkpointPath)
        if glob.glob(os.path.join(glob.escape(folder), "checkpoint-*")):
            raise unsupported(f"recovering a StreamingContext from its checkpoint. Remove {checkpointPath} first")
        ssc = setupFunc()
        ssc.checkpoint(checkpointPath)
        return ssc

    @classmethod
    def getActive(cls) -> StreamingContext | None:
        active = StreamingContext._activeContext
        return active if active and not active._stopped else None

    @classmethod
    def getActiveOrCreate(
        cls, checkpointPath: str | None, setupFunc: Callable[[], StreamingContext]
    ) -> StreamingContext:
        if not callable(setupFunc):
            raise TypeError("setupFunc should be callable.")
        return cls.getActive() or (
            setupFunc() if checkpointPath is None else cls.getOrCreate(checkpointPath, setupFunc)
        )

    @property
    def sparkContext(self) -> SparkContext:
        return self._sc

    @property
    def _stopped(self) -> bool:
        return self._batches is not None and self._batches.closed

    def start(self) -> None:
        if self._batches and not self._stopped:
            return
        outputs = [output.node.number for output in self._outputs]
        zero, running = ask("Start", (self._number, outputs, self._remember, self._checkpoint is not None))
        batches = Batches(self, [self._nodes[number] for number in running])
        try:
            self._sc._check_running()
            if self._checkpoint:
                self._check_functions()
            batches.start()
        except BaseException:
            ask("Stop", self._number)
            raise
        self._batches, StreamingContext._activeContext = batches, self
        if self._checkpoint:
            open(f"{self._checkpoint}/checkpoint-{zero}", "w").close()
        if self._sc.master in ("local", "local[1]") and any(isinstance(it, _inputs.Socket) for it in batches.inputs):
            engine.note(f'On real Spark, "{self._sc.master}" processes nothing: the receiver takes its only core.')

    def _check_functions(self) -> None:
        """Spark writes the graph's functions into each checkpoint, and tries that at the start."""
        try:
            pipeline.dumps(self._functions)
        except pickle.PickleError as error:
            text = (
                f"org.apache.spark.SparkException: An exception was raised by Python: {error}\n"
                "With a checkpoint, the functions of transform and foreachRDD are saved too, so they cannot refer to "
                "sc, spark, ssc or an RDD. Get those inside the function, from rdd.context."
            )
            raise engine.jvm_error("java.io.IOException", text) from None

    @clock.waits
    def awaitTermination(self, timeout: float | None = None) -> clock.Wait[None]:
        yield from self._wait(timeout)

    @clock.waits
    def awaitTerminationOrTimeout(self, timeout: float) -> clock.Wait[bool]:
        return (yield from self._wait(timeout))

    def _wait(self, timeout: float | None) -> clock.Wait[bool]:
        batches = self._batches
        forever = timeout is None or timeout < 0
        yield from clock.wait(lambda: self._stopped or bool(batches and batches.error), None if forever else timeout)
        if batches and batches.error:
            raise batches.error
        return self._stopped

    def stop(self, stopSparkContext: bool = True, stopGraceFully: bool = False) -> None:
        if batches := self._batches:
            if stopGraceFully and not clock.is_triggering():
                # What has been received is in the batch that covers this moment.
                now = clock.now()
                clock.finish(clock.wait(lambda: batches.closed or batches.time > now, paced=False))
            batches.stop()
        if stopSparkContext:
            self._sc.stop()

    def remember(self, duration: float) -> None:
        self._remember = milliseconds(duration)

    def checkpoint(self, directory: str) -> None:
        self._sc.setCheckpointDir(directory)
        self._checkpoint = engine.request("ResolvePath", directory)

    def _stream(self, source: _inputs.Input) -> DStream[Any]:
        self._inputs.append(source)
        return DStream(source.node)

    def socketTextStream(
        self, hostname: str, port: int, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_2
    ) -> DStream[str]:
        return self._stream(_inputs.Socket(self, hostname, port))

    def textFileStream(self, directory: str) -> DStream[str]:
        return self._stream(_inputs.Folder(self, directory))

    def binaryRecordsStream(self, directory: str, recordLength: int) -> DStream[bytes]:
        return self._stream(_inputs.Folder(self, directory, recordLength))

    def queueStream(self, rdds: list[Any], oneAtATime: bool = True, default: Any = None) -> DStream[Any]:
        """The queue is copied: what is added to the list later is not seen."""

        def as_rdd(records: Any) -> RDD[Any]:
            return records if isinstance(records, RDD) else self._sc.parallelize(records)

        if not rdds and not default:
            raise IndexError("list index out of range: queueStream needs at least one RDD, or a default")
        queue = [as_rdd(records) for records in rdds or [[]]]
        return self._stream(_inputs.Queue(self, queue, oneAtATime, as_rdd(default) if default else None))

    def transform(self, dstreams: list[DStream[Any]], transformFunc: Callable[..., RDD[Any]]) -> DStream[Any]:
        return DStream(transformed([stream._node for stream in dstreams], lambda _, *rdds: transformFunc(rdds)))

    def union(self, *dstreams: DStream[Any]) -> DStream[Any]:
        if not dstreams:
            raise ValueError("should have at least one DStream to union")
        if len({stream._node.slide for stream in dstreams}) > 1:
            raise ValueError("All DStreams should have same slide duration")
        return dstreams[0] if len(dstreams) == 1 else self.transform(list(dstreams), self._sc.union)
