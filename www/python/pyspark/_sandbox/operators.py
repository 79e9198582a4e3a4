"""The work that PySpark does in Python, as iterators that count and sample as they go.

Each is called as `operator(tap, records, *arguments)`. When a task fails, `tracebacks` reads the locals named `tap` and
`record` to say which operator broke, and on what.
"""

import sys
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import partial, wraps
from itertools import chain, count, islice
from operator import itemgetter
from typing import Any

from pyspark._sandbox import loops
from pyspark._sandbox.loops import Link
from pyspark._sandbox.pipeline import lists_of
from pyspark._sandbox.records import length
from pyspark._sandbox.tap import Tap
from pyspark.resultiterable import ResultIterable

type Records = Iterator[Any]
type Results = Generator[Any]
type Function = Callable[..., Any]

LIST_ROWS = 1000

key_of = itemgetter(0)


def identity(record: Any) -> Any:
    return record


class PerRecord:
    """An operator that can share a loop with its neighbours: `link(tap, *arguments)` gives its part."""

    def __init__(self, name: str, link: Callable[..., Link]) -> None:
        self.name, self.link = name, link

    def __reduce__(self) -> str:
        return self.name

    def __call__(self, tap: Tap, records: Records, *arguments: Any) -> Records:
        return loops.run(records, [self.link(tap, *arguments)])


def _with_state(tap: Tap, operator: PerRecord, start: Callable[[int], Function]) -> Link:
    return operator.link(tap, start(tap.partition))


def _combined(tap: Tap, create: Function | None, merge: Function) -> Link:
    return Link("combine", tap, merge, create)


mapped = PerRecord("mapped", partial(Link, "map"))
filtered = PerRecord("filtered", partial(Link, "filter"))
flat_mapped = PerRecord("flat_mapped", partial(Link, "flatMap"))
# Runs another of these with a function that `start` makes afresh for each partition.
with_state = PerRecord("with_state", _with_state)
# One result for each key, in order of first appearance. Without `create`, a key's first value stands as it is.
combined = PerRecord("combined", _combined)


def blocking(operator: Callable[..., Iterator[Records]]) -> Callable[..., Records]:
    """For a generator that reads all its input and yields its results as one iterator, which then runs at C speed."""
    return wraps(operator)(lambda *arguments: chain.from_iterable(operator(*arguments)))


def whole(tap: Tap, records: Records, function: Callable[[int, Records], Iterable[Any]]) -> Results:
    """`mapPartitionsWithIndex`: the function is opaque, so its results have no single parent."""
    yield from tap.emit(function(tap.partition, records))


def whole_unwrapped(tap: Tap, records: Records, function: Callable[[int, Records], Iterable[Any]]) -> Iterable[Any]:
    """For one that another follows, which in PySpark gets the very list that the function returned."""
    results = function(tap.partition, records)
    if not isinstance(results, list | tuple | range):
        return tap.emit(results)
    for result in results[: tap.limit]:
        tap.keep(result)
    tap.rows = length(results)
    return results


def listwise(_: Tap, records: Records, convert: Callable[[list[Any]], list[Any]]) -> Records:
    """For the facade's own conversions, which the board does not draw."""
    return chain.from_iterable(map(convert, lists_of(records, LIST_ROWS)))


def limited(tap: Tap, records: Records, count: int) -> Records:
    return mapped(tap, islice(records, min(count, sys.maxsize)), identity)


@blocking
def unique(tap: Tap, records: Records) -> Results:
    seen: dict[Any, None] = {}
    for record in tap.remember(records):
        seen[record] = None
    yield tap.emit_by_key(seen, identity)


@blocking
def grouped(tap: Tap, records: Records) -> Results:
    groups = defaultdict(list)
    for record in tap.remember(records):
        key, value = record
        groups[key].append(value)
    yield tap.emit_by_key(zip(groups, map(ResultIterable, groups.values()), strict=True), key_of)


def tagged(tap: Tap, records: Records, side: int, by_key: bool) -> Results:
    """Marks each record of a cogroup's input with the side that it comes from. It has no column of its own."""
    if by_key:
        for record in records:
            yield record[0], side, record[1]
    else:
        for record in records:
            yield record, side, None


def _sides(tap: Tap, records: Records, count: int) -> dict[Any, list[list[Any]]]:
    """Each key's values, side by side."""
    groups: dict[Any, list[list[Any]]] = {}
    find = groups.get
    for record in tap.remember(records):
        key, side, value = record
        sides = find(key)
        if sides is None:
            sides = groups[key] = [[], []] if count == 2 else [[] for _ in range(count)]
        sides[side].append(value)
    return groups


def cogrouped(tap: Tap, records: Records, count: int, finish: Function, by_key: bool) -> Results:
    """`finish(key, *sides)` gives a key's results."""
    groups = _sides(tap, records, count)
    positions = tap.positions(key_of)
    results = (result for key, sides in groups.items() for result in finish(key, *sides))
    yield from tap.emit(results, lambda result: positions.get(result[0] if by_key else result, ()))


def joined(tap: Tap, records: Records, keep_left: bool, keep_right: bool) -> Results:
    groups = _sides(tap, records, 2)
    positions = tap.positions(itemgetter(0, 1))
    no_left, no_right = [None] * keep_right, [None] * keep_left
    rows, limit = 0, tap.limit
    try:
        for key, (lefts, rights) in groups.items():
            rights = rights or no_right
            first = rows
            for left in lefts or no_left:
                for right in rights:
                    result = key, (left, right)
                    if rows < limit:
                        i, j = divmod(rows - first, len(rights))
                        tap.keep(
                            result, *positions.get((key, 0), [])[i : i + 1], *positions.get((key, 1), [])[j : j + 1]
                        )
                    rows += 1
                    yield result
    finally:
        tap.rows = rows


@blocking
def ordered(tap: Tap, records: Records, key: Function | None, ascending: bool) -> Results:
    """Sorts pairs by their keys, or by a function of them."""
    results = sorted(
        tap.remember(records), key=key_of if key is None else lambda pair: key(pair[0]), reverse=not ascending
    )
    positions = tap.positions(id)
    yield tap.emit_ready(results, lambda result: [found.pop(0)] if (found := positions.get(id(result))) else [])


def counted(tap: Tap, records: Records) -> Results:
    """The size of the partition."""
    if tap.count_input:
        size = tap.count_input()
    else:
        counter = count()
        deque(zip(records, counter, strict=False), maxlen=0)
        size = next(counter)
    yield from tap.emit([size])


def folded(tap: Tap, records: Records, function: Function, zero: tuple[Any, ...]) -> Results:
    """Folds from the value in `zero`; with none, from the first record, and an empty partition gives nothing."""
    for total in zero or islice(records, 1):
        for record in records:
            total = function(total, record)
        yield from tap.emit([total])


def visited(tap: Tap, records: Records, function: Function) -> Results:
    for record in records:
        function(record)
    yield from ()
