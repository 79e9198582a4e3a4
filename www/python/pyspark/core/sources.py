"""The methods of SparkContext that make an RDD from nothing but data or files."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import partial
from itertools import chain, islice, pairwise
from typing import TYPE_CHECKING, Any, cast

from pyspark._sandbox import engine, hadoop, lineage, operators, pipeline, records
from pyspark._sandbox.engine_rdd import VIA_PY4J, EngineRDD, column
from pyspark.core.rdd import RDD
from pyspark.core.rdd.base import GROWING, UNBATCHED, partition_count
from pyspark.errors import IllegalArgumentException, unsupported

if TYPE_CHECKING:
    from pyspark.core.context import SparkContext

LARGEST_BATCH = 1024
MOST_NUMBERS = 10**10
# The board draws this many records of a partition, and a run has many sources.
SAMPLES_PER_PARTITION, MOST_SAMPLES = 50, 1000
COLLECTION_ORIGIN = "readRDDFromFile at PythonRDD.scala:326"


class Sources:
    defaultParallelism: int

    @property
    def defaultMinPartitions(self) -> int:
        return min(self.defaultParallelism, 2)

    def parallelize[T](self, c: Iterable[T], numSlices: int | None = None) -> RDD[T]:
        slices = self._slices(numSlices)
        with lineage.defining("parallelize", "source", []) as definition:
            definition.partitions, definition.detail = slices, ""
            if isinstance(c, range) and c:
                definition.preview = lineage.preview([_slice(c, slices, index) for index in range(slices)])
                empty = self._rdd(_collection([[]] * slices), 1, definition.node)
                numbers = column(lineage.current_name(), "source", f"{c}")
                return empty._then(operators.whole, (partial(_numbers, c, slices),), numbers)

            return self._distribute(definition, *_cut(c, slices))

    def _distribute(self, definition: lineage.defining, size: int, parts: list[list[list[Any]]]) -> RDD[Any]:
        """`parts` has the batches of each partition."""
        firsts = _preview(definition, parts)
        batches = [[pipeline.pickled(batch) for batch in part] for part in parts]
        source = _collection(batches, _samples(firsts), [column(lineage.current_name(), "source")])
        rdd = self._rdd(source, size, definition.node)
        rdd._known_size = sum(len(batch) for part in parts for batch in part)
        return rdd

    def range(self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None) -> RDD[int]:
        with lineage.defining("range", "source", []) as definition:
            definition.partitions, definition.detail = self._wanted(numSlices), ""
            return self.parallelize(range(0, start, step) if end is None else range(start, end, step), numSlices)

    def emptyRDD(self) -> RDD[Any]:
        kind: object = {"Parallelize": {"partitions": [], "samples": []}}
        empty = EngineRDD("EmptyRDD", f"emptyRDD at {VIA_PY4J}", kind, partitions=0)
        return self._rdd(empty, UNBATCHED, lineage.define("emptyRDD", "source", [], 0))

    def textFile(self, name: str, minPartitions: int | None = None, use_unicode: bool = True) -> RDD[str]:
        with lineage.defining("textFile", "source", []) as definition:
            splits = self._file(
                "HadoopRDD",
                name,
                minPartitions,
                {"Lines": {"decoding": "Str" if use_unicode else "Utf8", "offsets": False}},
            )
            lines = splits.set_name(name).wrap("MapPartitionsRDD", splits.origin).set_name(name)
            return self._rdd(lines, UNBATCHED, definition.node)

    def wholeTextFiles(self, path: str, minPartitions: int | None = None, use_unicode: bool = True) -> RDD[Any]:
        with lineage.defining("wholeTextFiles", "source", []) as definition:
            files = self._file("WholeTextFileRDD", path, minPartitions, {"Whole": "Str" if use_unicode else "Utf8"})
            return self._rdd(files.wrap("MapPartitionsRDD", files.origin).set_name(path), UNBATCHED, definition.node)

    def binaryFiles(self, path: str, minPartitions: int | None = None) -> RDD[Any]:
        with lineage.defining("binaryFiles", "source", []) as definition:
            files = self._file("BinaryFileRDD", path, minPartitions, {"Whole": "Binary"})
            return self._rdd(files.set_name(path), UNBATCHED, definition.node)

    def sequenceFile(
        self,
        path: str,
        keyClass: str | None = None,
        valueClass: str | None = None,
        keyConverter: str | None = None,
        valueConverter: str | None = None,
        minSplits: int | None = None,
        batchSize: int = 0,
    ) -> RDD[Any]:
        """The file's own header names the classes, so `keyClass` and `valueClass` add nothing."""
        hadoop.refuse(keyConverter, valueConverter, None)
        return self._pairs("sequenceFile", path, minSplits, "SequenceFileInputFormat")

    def hadoopFile(
        self,
        path: str,
        inputFormatClass: str,
        keyClass: str,
        valueClass: str,
        keyConverter: str | None = None,
        valueConverter: str | None = None,
        conf: Mapping[str, str] | None = None,
        batchSize: int = 0,
    ) -> RDD[Any]:
        hadoop.refuse(keyConverter, valueConverter, conf)
        # The newer API cuts a file only at its blocks.
        splits = 1 if ".mapreduce." in inputFormatClass else None
        return self._pairs("hadoopFile", path, splits, hadoop.format_name(inputFormatClass))

    def hadoopRDD(
        self,
        inputFormatClass: str,
        keyClass: str,
        valueClass: str,
        keyConverter: str | None = None,
        valueConverter: str | None = None,
        conf: Mapping[str, str] | None = None,
        batchSize: int = 0,
    ) -> RDD[Any]:
        rest = dict(conf or {})
        path = rest.pop("mapreduce.input.fileinputformat.inputdir", "")
        return self.hadoopFile(path, inputFormatClass, keyClass, valueClass, keyConverter, valueConverter, rest)

    newAPIHadoopFile = hadoopFile
    newAPIHadoopRDD = hadoopRDD

    def _pairs(self, method: str, path: str, splits: int | None, name: str) -> RDD[Any]:
        file_format = {"Lines": {"decoding": "Str", "offsets": True}} if name == "TextInputFormat" else "Sequence"
        with lineage.defining(method, "source", []) as definition:
            pairs = self._rdd(self._file("HadoopRDD", path, splits, file_format), GROWING, definition.node)
            definition.partitions = pairs.getNumPartitions()
            pairs._first_for_types()
            return pairs._then(operators.mapped, (hadoop.from_java,), None) if file_format == "Sequence" else pairs

    def pickleFile(self, name: str, minPartitions: int | None = None) -> RDD[Any]:
        with lineage.defining("pickleFile", "source", []) as definition:
            objects = self._rdd(self._file("HadoopRDD", name, minPartitions, "Pickles"), GROWING, definition.node)
            return objects._then(operators.flat_mapped, (hadoop.unpack,), column("unpickle", "flatMap", ""))

    def binaryRecords(self, path: str, recordLength: int) -> RDD[bytes]:
        def cut(file: tuple[str, bytes]) -> list[bytes]:
            name, content = file
            if len(content) % recordLength:
                raise EOFError(f"The length of {name} is not a multiple of {recordLength}")
            return [content[start : start + recordLength] for start in range(0, len(content), recordLength)]

        with lineage.defining("binaryRecords", "source", []) as definition:
            files = self._rdd(self._file("NewHadoopRDD", path, 1, "EachFile"), GROWING, definition.node)
            return files._then(operators.flat_mapped, (cut,), column("records", "flatMap", ""))

    def _parallelize_marshal(self, rows: list[Any], convert: Callable[[Any], Any], definition: lineage.defining) -> int:
        """For SQL: the plain values that `convert` makes of rows, cut as `parallelize` cuts them."""
        _, parts = _cut(rows, self._slices(None))
        definition.partitions = len(parts)
        _preview(definition, parts)
        return _collection([[pipeline.marshalled(list(map(convert, it))) for it in part] for part in parts]).lend()

    def _from_marshal(self, handle: int, convert: Callable[[list[Any]], list[Any]], node: int) -> RDD[Any]:
        """For SQL: the records that `convert` makes of lists of an engine RDD's plain values."""
        plain = self._rdd(EngineRDD.adopt(handle), GROWING, node)
        return plain._then(operators.listwise, (convert,), None)

    def _rdd(self, source: EngineRDD, batch_size: int, node: int) -> RDD[Any]:
        return RDD(cast("SparkContext", self), source, batch_size, node)

    def _file(self, name: str, paths: str, min_partitions: int | None, file_format: object) -> EngineRDD:
        method = lineage.current_name()
        if not isinstance(paths, str):
            raise TypeError(f"{method} needs its path as a str, not {type(paths).__name__}")
        wanted = partition_count(min_partitions or self.defaultMinPartitions)
        kind = {"File": {"paths": paths, "min_partitions": wanted, "format": file_format}}
        return EngineRDD(name, f"{method} at {VIA_PY4J}", kind, columns=[column(method, "readFile")])

    def _wanted(self, slices: int | None) -> int:
        return self.defaultParallelism if slices is None else int(slices)

    def _slices(self, wanted: int | None) -> int:
        slices = self._wanted(wanted)
        if slices < 1:
            raise IllegalArgumentException("Positive number of partitions required")
        engine.core("CheckPartitions", slices)
        return slices


def _cut(items: Iterable[Any], slices: int) -> tuple[int, list[list[list[Any]]]]:
    """PySpark cuts a collection into batches, and shares out whole batches. Gives their size, and each slice's."""
    items = items if isinstance(items, Sized) else list(items)
    size = max(1, min(len(items) // slices, LARGEST_BATCH))
    batches = list(pipeline.lists_of(iter(items), size))
    return size, [batches[start:end] for start, end in pairwise(i * len(batches) // slices for i in range(slices + 1))]


def _preview(definition: lineage.defining, parts: list[list[list[Any]]]) -> list[list[Any]]:
    """Gives the records that the board may draw of each partition."""
    firsts = [list(islice(chain.from_iterable(part), SAMPLES_PER_PARTITION)) for part in parts if engine.tracing]
    definition.preview = lineage.preview(firsts, [sum(map(len, part)) for part in parts])
    return firsts


def _samples(partitions: list[list[Any]]) -> list[list[dict[str, Any]]]:
    samples, room = [], MOST_SAMPLES
    for part in partitions:
        samples.append([records.sample(record) for record in part[:room]])
        room -= len(samples[-1])
    return samples


def _collection(
    partitions: list[list[pipeline.Batch]], samples: Sequence[object] = (), columns: Sequence[dict[str, Any]] = ()
) -> EngineRDD:
    kind = {"Parallelize": {"partitions": partitions, "samples": samples}}
    return EngineRDD("ParallelCollectionRDD", COLLECTION_ORIGIN, kind, (), columns, len(partitions))


def _slice(whole: range, slices: int, partition: int) -> range:
    size = records.length(whole)
    return whole[int(partition * size / slices) : int((partition + 1) * size / slices)]


def _numbers(whole: range, slices: int, partition: int, _: object) -> Iterable[int]:
    size, numbers = records.length(whole), _slice(whole, slices, partition)

    def glance() -> Iterator[int]:
        yield from numbers[: pipeline.GLANCE]
        if numbers[pipeline.GLANCE :]:
            raise unsupported(f"going through a range of more than 10 billion numbers; this one has {size}")

    return glance() if size > MOST_NUMBERS else numbers
