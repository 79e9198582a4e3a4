"""Runs a started StreamingContext: one batch at each of the clock's triggers."""

import sys
from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from pyspark._sandbox import clock, engine, records, site, tracebacks
from pyspark.core.rdd import RDD
from pyspark.streaming._graph import Node, ask, moment

if TYPE_CHECKING:
    from pyspark.streaming.context import StreamingContext

# As `trace::RowTable::LIMIT`.
SAMPLED = 60


class Output(NamedTuple):
    name: str
    node: Node
    site: site.Site
    # It may give back the records that it showed.
    function: Callable[[datetime, RDD[Any]], list[Any] | None]


def _table(shown: list[Any]) -> dict[str, Any]:
    keyed = all(isinstance(record, tuple) and len(record) == 2 for record in shown)
    cells = [record if keyed else (record,) for record in shown[:SAMPLED]]
    texts = [[cell if isinstance(cell, str) else records.show(cell) for cell in row] for row in cells]
    rows = [{"window": None, "time": None, "cells": row} for row in texts]
    return {"columns": ["key", "value"] if keyed else ["value"], "rows": rows, "total": len(shown)}


class Batches:
    """A `clock.Process`."""

    def __init__(self, ssc: StreamingContext, nodes: list[Node]) -> None:
        self.ssc, self.nodes, self.count, self.closed = ssc, nodes, 0, False
        self.inputs = [source for source in ssc._inputs if source.node in self.nodes]
        # The first that a batch raised. Later batches run all the same.
        self.error: Exception | None = None
        # That of the latest batch.
        self.time = 0
        self._settled = False

    def start(self) -> None:
        ssc = self.ssc
        for source in self.inputs:
            source.open()
        windows = [{"Batches": {"length": it.window[0], "slide": it.slide}} for it in self.nodes if it.window]
        started = {
            "stream": ssc._id,
            "name": None,
            "time": clock.now(),
            "lines": site.here().lines,
            "logs": [source.log for source in self.inputs],
            "from": self._ranges(),
            "sink": ", ".join(dict.fromkeys(output.name for output in ssc._outputs)),
            "mode": None,
            "interval": ssc._interval,
            "delay": None,
            "windows": windows[0] if windows else None,
            "zone_offset": 0,
        }
        clock.tell("Started", started)
        clock.add(self, ssc._interval, steady=True)

    def _ranges(self) -> list[dict[str, Any]]:
        return [
            {"log": source.log, "partition": 0, "offsets": {"start": source.taken.start, "end": source.taken.stop}}
            for source in self.inputs
        ]

    def trigger(self) -> int:
        time, stream, begun = clock.due, self.ssc._id, clock.now()
        rows = sum(source.take(time) for source in self.inputs)
        plan = {"stream": stream, "batch": self.count, "time": begun, "ranges": self._ranges()}
        clock.tell("Planned", plan | {"watermark": None, "late_watermark": None})
        self.count, self.time = self.count + 1, time
        shown = self._run(time)
        self._settled, horizons = ask("Finish", (self.ssc._number, time, any(source.taken for source in self.inputs)))
        if not self.closed:
            end = max(clock.now(), begun + clock.request("Length", {"rows": rows, "interval": self.ssc._interval}))
            report: dict[str, Any] = {"stream": stream, "time": end, "input_rows": rows, "events": [], "state": []}
            clock.tell("Committed", report | {"output": None if shown is None else _table(shown)})
            for node, horizon in zip(self.nodes, horizons, strict=True):
                node.forget(horizon)
        return rows

    def _run(self, time: int) -> list[Any] | None:
        """As in Spark, all the RDDs are made before any output runs."""
        shown = None
        # A window that slides slowly reads them later, when the input has moved on.
        for source in self.inputs:
            self._attempt(time, source.node.at, time)
        rdds = [self._attempt(time, output.node.fetch, time) for output in self.ssc._outputs]
        for output, rdd in zip(self.ssc._outputs, rdds, strict=True):
            if rdd is not None and not self.closed:
                with site.standing_at(output.site):
                    result = self._attempt(time, output.function, moment(time), rdd)
                shown = result if shown is None else shown
        return shown

    def _attempt(self, time: int, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*arguments)
        except Exception as error:
            text = "An exception was raised by Python:\n" + tracebacks.describe(error, site.program)["traceback"]
            print(f"ERROR JobScheduler: the batch at {time} ms failed. {text}", file=sys.stderr)
            if self.error is None:
                self.error = engine.jvm_error("org.apache.spark.SparkException", text.rstrip())
                self.error.__cause__ = error
            return None

    def crash(self) -> None:
        clock.tell("Crashed", {"stream": self.ssc._id, "time": clock.now()})
        for source in self.inputs:
            source.crash()

    def stop(self) -> None:
        if self.closed:
            return
        self.closed = True
        ask("Stop", self.ssc._number)
        clock.remove(self)
        for source in self.inputs:
            source.close()
        error = self.error and str(self.error.__cause__)
        clock.tell("Stopped", {"stream": self.ssc._id, "time": clock.now(), "error": error})
