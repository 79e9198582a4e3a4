"""Requests to the engine's session, in the shapes of `src/sql/session/request.rs`."""

import time
from typing import Any

from pyspark._sandbox import engine


class Line:
    """One session's requests. Sessions share tables and the cache, but not settings, temporary views or UDFs."""

    def __init__(self, number: int = 0) -> None:
        self.number = number

    def enter(self) -> None:
        """Makes the next request this session's."""
        engine.post("Sql", {"Enter": self.number})

    def request(self, variant: str, content: object = None) -> Any:
        self.enter()
        return engine.request("Sql", engine.tagged(variant, content))

    def streaming(self, variant: str, content: object) -> Any:
        """Makes a `streaming::Request`."""
        self.enter()
        return engine.request("Streaming", {variant: content})


def tell_time() -> None:
    """For `current_date` and the like. It travels with the next request."""
    engine.post("Sql", {"Clock": time.time_ns() // 1000})


def spell(variant: str, content: object) -> Any:
    """Asks for a `Spelling`, which needs no session."""
    return engine.request("Spell", {variant: content})
