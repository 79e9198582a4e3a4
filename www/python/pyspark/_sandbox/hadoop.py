"""Python's half of Hadoop's file formats: what a record must become before the engine writes it, and back."""

import pickle
from collections.abc import Iterator, Mapping
from typing import Any

from pyspark._sandbox import engine, pipeline
from pyspark.errors import unsupported

FORMATS = ("TextInputFormat", "SequenceFileInputFormat", "TextOutputFormat", "SequenceFileOutputFormat")

# How many pickled batches share a value of a pickle file.
PICKLES_PER_OBJECT = 10


def format_name(java_class: str) -> str:
    name = java_class.rpartition(".")[2]
    if not java_class.startswith("org.apache.hadoop.mapred") or name not in FORMATS:
        raise unsupported(f"the Hadoop format {java_class!r}")
    return name


def refuse(key_converter: str | None, value_converter: str | None, conf: Mapping[str, str] | None) -> None:
    if key_converter or value_converter:
        raise unsupported("key and value converters, which are JVM classes")
    if conf:
        raise unsupported(f"the Hadoop setting {next(iter(conf))}")


def line(record: object) -> bytes:
    return bytes(record) if isinstance(record, bytes) else str(record).encode()


def plain_pair(record: Any) -> tuple[Any, Any]:
    if not isinstance(record, tuple) or len(record) != 2:
        text = f"RDD element of type {type(record).__name__} cannot be used: Hadoop writes (key, value) tuples"
        raise engine.jvm_error("org.apache.spark.SparkException", text)
    return _plain(record[0]), _plain(record[1])


def _plain(item: Any) -> Any:
    if type(item) is dict:
        return [plain_pair(entry) for entry in item.items()]
    if type(item) not in (str, int, float, bool, bytes, bytearray, type(None)):
        raise unsupported(f"a {type(item).__name__} as a key or value of a Hadoop file")
    return item


def from_java(item: Any) -> Any:
    """Java's byte[] reaches Python as a bytearray."""
    if isinstance(item, dict):
        return {key: from_java(value) for key, value in item.items()}
    return (
        tuple(map(from_java, item)) if isinstance(item, tuple) else bytearray(item) if isinstance(item, bytes) else item
    )


def pack(records: Iterator[Any], batch_size: int) -> Iterator[tuple[None, tuple[bytes, ...]]]:
    pickles = map(pipeline.dumps, pipeline.lists_of(records, batch_size or pipeline.PLAIN_BATCH_ROWS))
    return ((None, tuple(group)) for group in pipeline.lists_of(pickles, PICKLES_PER_OBJECT))


def unpack(pair: tuple[None, list[bytes]]) -> Iterator[Any]:
    for batch in pair[1]:
        yield from pickle.loads(batch)
