"""A pipeline: the Python steps between two engine RDDs, which travel to tasks as one pickle."""

import gc
import marshal
import pickle
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from io import BytesIO
from itertools import chain, islice, product
from operator import iadd
from types import CodeType
from typing import Any, NamedTuple, Protocol

import cloudpickle

from pyspark._sandbox.tap import Tap
from pyspark.errors import unsupported

type Batch = dict[str, Any]
type Lists = Iterator[list[Any]]

# PySpark doubles its batches until their pickles are this large.
BEST_BATCH_BYTES = 1 << 16
PLAIN_BATCH_ROWS = 4096
# A task may go this far into a range or a product that is too large to finish, which is plenty for a `take`.
GLANCE = 500_000
MOST_PAIRS = 10**8


class Step(NamedTuple):
    """`operator(tap, records, *arguments)`. One without a column must give one record for each that it takes."""

    operator: Callable[..., Iterator[Any]]
    arguments: tuple[Any, ...]
    column: dict[str, Any] | None


class Writer(Protocol):
    """Turns a pipeline's records into batches. `sizes` grows by the length of each list that its reader has read."""

    def __call__(self, tap: Tap, records: Iterator[Any], sizes: list[int], /) -> Iterator[Batch]: ...


class Pipeline(NamedTuple):
    # Joins the inputs, each a stream of lists, into one; none if there is just one.
    reader: Callable[..., Lists] | None
    steps: tuple[Step, ...]
    writer: Writer


def relax_collector() -> None:
    """Batches are many small containers with no cycles, which the default setting would scan again and again."""
    gc.set_threshold(500_000)


def _reduce_code(code: CodeType) -> tuple[object, ...]:
    """cloudpickle blanks the file name, which tracebacks need. Both ends run the same Python, so marshal serves."""
    return marshal.loads, (marshal.dumps(code),)


class _CloudPickler(cloudpickle.Pickler):  # type: ignore[misc]
    dispatch_table = cloudpickle.Pickler.dispatch_table.new_child({CodeType: _reduce_code})


def dumps(value: object) -> bytes:
    """Pickles functions and classes by value, as PySpark does."""
    try:
        _CloudPickler(file := BytesIO()).dump(value)
        return file.getvalue()
    except pickle.PickleError:
        raise
    except Exception as error:
        raise pickle.PicklingError(f"Could not serialize object: {type(error).__name__}: {error}") from None


class _Pickler(pickle.Pickler):
    """Gives up on a class or function of the main program, which only cloudpickle can send."""

    def reducer_override(self, value: object) -> Any:
        if callable(value) and getattr(value, "__module__", "") not in sys.stdlib_module_names:
            raise pickle.PicklingError
        return NotImplemented


def _is_flat(record: object) -> bool:
    values = record if type(record) is tuple and len(record) < 10 else (record,)
    return all(type(value) in (int, float) or (type(value) is str and len(value) < 100) for value in values)


def pickled(records: list[Any], bucket: int | None = None) -> Batch:
    # A CloudPickler is slow to make, and most batches need none.
    try:
        pickler = _Pickler(file := BytesIO())
        # Noting which objects are shared takes half the time, and records of a few short values have none to speak of.
        pickler.fast = len(records) > 100 and _is_flat(records[0]) and _is_flat(records[-1])
        pickler.dump(records)
        data = file.getvalue()
    except pickle.PicklingError, AttributeError, TypeError, ValueError:
        data = dumps(records)
    return {"data": {"Pickle": data}, "rows": len(records), "bucket": bucket}


def marshalled(values: list[Any]) -> Batch:
    """For plain values that the engine reads."""
    return {"data": {"Marshal": marshal.dumps(values, 2)}, "rows": len(values), "bucket": None}


def load(batch: Batch) -> list[Any]:
    data = batch["data"]
    records: list[Any] = pickle.loads(data["Pickle"]) if "Pickle" in data else marshal.loads(data["Marshal"])
    return records


def load_all(batches: list[Batch]) -> list[Any]:
    with all_alive():
        return reduce(iadd, map(load, batches), [])


@contextmanager
def all_alive() -> Iterator[None]:
    """For making many objects among which the collector would find nothing."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > gc.get_threshold()[0]:
            # Makes it old without a scan.
            gc.freeze()
            gc.unfreeze()
        if collecting:
            gc.enable()


def lists_of(records: Iterable[Any], size: int) -> Lists:
    records = iter(records)
    while records_list := list(islice(records, size)):
        yield records_list


def lists_as_read(records: Iterator[Any], sizes: list[int]) -> Lists:
    for first in records:
        yield [first, *islice(records, sizes[-1] - 1)]


def write_growing(tap: Tap, records: Iterator[Any], sizes: list[int]) -> Iterator[Batch]:
    """PySpark's default. Batch boundaries show in the order of a cartesian product."""
    size = 1
    while records_list := list(islice(records, size)):
        batch = pickled(records_list)
        yield batch
        length = len(batch["data"]["Pickle"])
        if length < BEST_BATCH_BYTES:
            size *= 2
        elif length > 10 * BEST_BATCH_BYTES and size > 1:
            size //= 2


def write_as_read(tap: Tap, records: Iterator[Any], sizes: list[int]) -> Iterator[Batch]:
    return map(pickled, lists_as_read(records, sizes))


def write_plain(tap: Tap, records: Iterator[Any], sizes: list[int]) -> Iterator[Batch]:
    return map(marshalled, lists_of(records, PLAIN_BATCH_ROWS))


def read_cartesian(unbatched: tuple[bool, bool], *inputs: Lists) -> Lists:
    """Pairs batch with batch, as Spark does. It does not batch the lines of a text file."""
    left, right = (
        lists_of(chain.from_iterable(lists), 1) if single else lists
        for lists, single in zip(inputs, unbatched, strict=True)
    )
    right_lists = list(right)
    width, pairs = sum(map(len, right_lists)), 0
    for left_list in left:
        pairs += len(left_list) * width
        if pairs > GLANCE:
            break
        yield from (list(product(left_list, right_list)) for right_list in right_lists)
    else:
        return
    # Only now is it worth reading ahead, to learn how many there will be.
    rest = [left_list]
    while pairs <= MOST_PAIRS and (more := next(left, None)) is not None:
        rest.append(more)
        pairs += len(more) * width
    products = (product(left_list, right_list) for left_list in rest for right_list in right_lists)
    if pairs > MOST_PAIRS:
        yield list(islice(chain.from_iterable(products), GLANCE))
        raise unsupported("a cartesian product of more than 100 million pairs in one task")
    yield from map(list, products)


def read_zip(left: Lists, right: Lists) -> Lists:
    rest = chain.from_iterable(right)
    for left_list in left:
        pairs = list(zip(left_list, rest, strict=False))
        if len(pairs) < len(left_list):
            break
        yield pairs
    else:
        if not list(islice(rest, 1)):
            return
    raise ValueError("Can only zip RDDs with same number of elements in each partition")
