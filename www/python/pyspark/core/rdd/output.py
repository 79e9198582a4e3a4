"""Actions that write a folder of part files."""

from collections.abc import Mapping
from typing import Any

from pyspark._sandbox import engine, hadoop, lineage, operators, pipeline
from pyspark._sandbox.engine_rdd import column
from pyspark.core.rdd.base import Base, action


class Output(Base):
    @action
    def saveAsTextFile(self, path: str, compressionCodecClass: str | None = None) -> None:
        _save(self._then(operators.mapped, (hadoop.line,), None), path, "Lines", compressionCodecClass)

    @action
    def saveAsSequenceFile(self, path: str, compressionCodecClass: str | None = None) -> None:
        self._save_pairs(path, "SequenceFileOutputFormat", (None, None), compressionCodecClass, "part-")

    @action
    def saveAsPickleFile(self, path: str, batchSize: int = 10) -> None:
        objects = self._then(
            operators.whole, (lambda _, records: hadoop.pack(records, batchSize),), column("pickle", "partitionwise")
        )
        _save(objects, path, {"Sequence": {"classes": (None, None), "first": pipeline.marshalled([(None, b"")])}})

    @action
    def saveAsHadoopFile(
        self,
        path: str,
        outputFormatClass: str,
        keyClass: str | None = None,
        valueClass: str | None = None,
        keyConverter: str | None = None,
        valueConverter: str | None = None,
        conf: Mapping[str, str] | None = None,
        compressionCodecClass: str | None = None,
    ) -> None:
        hadoop.refuse(keyConverter, valueConverter, conf)
        prefix = "part-r-" if ".mapreduce." in outputFormatClass else "part-"
        self._save_pairs(
            path, hadoop.format_name(outputFormatClass), (keyClass, valueClass), compressionCodecClass, prefix
        )

    @action
    def saveAsNewAPIHadoopFile(self, *args: Any, **kwargs: Any) -> None:
        self.saveAsHadoopFile(*args, **kwargs)

    @action
    def saveAsHadoopDataset(
        self, conf: Mapping[str, str], keyConverter: str | None = None, valueConverter: str | None = None
    ) -> None:
        rest = dict(conf)
        self.saveAsHadoopFile(
            rest.pop("mapreduce.output.fileoutputformat.outputdir", ""),
            rest.pop("mapred.output.format.class", "") or rest.pop("mapreduce.job.outputformat.class", ""),
            rest.pop("mapreduce.job.output.key.class", None),
            rest.pop("mapreduce.job.output.value.class", None),
            keyConverter,
            valueConverter,
            rest,
        )

    @action
    def saveAsNewAPIHadoopDataset(self, *args: Any, **kwargs: Any) -> None:
        self.saveAsHadoopDataset(*args, **kwargs)

    def _save_pairs(
        self, path: str, name: str, classes: tuple[str | None, str | None], codec: str | None, prefix: str
    ) -> None:
        # Spark looks twice: to check that the records are pairs, and to choose any class that was not given.
        first = [hadoop.plain_pair(record) for record in self._self._first_for_types()]
        if None in classes and not self._self._first_for_types():
            raise engine.jvm_error("java.lang.UnsupportedOperationException", "empty collection")
        pairs = self._then(operators.mapped, (hadoop.plain_pair,), None)
        if name == "TextOutputFormat":
            _save(pairs, path, "Lines", codec, prefix)
        else:
            given = tuple(name and name.removeprefix("org.apache.hadoop.io.") for name in classes)
            file_format = {"Sequence": {"classes": given, "first": pipeline.marshalled(first or [(None, None)])}}
            _save(pairs, path, file_format, codec, prefix)


def _save(values: Base, path: str, file_format: object, codec: str | None = None, prefix: str = "part-") -> None:
    if not isinstance(path, str):
        raise TypeError(f"{lineage.current_name()} needs its path as a str, not {type(path).__name__}")
    source = values._write(pipeline.write_plain)
    shown = column(lineage.current_name(), "writeFile")
    engine.core(
        "Save",
        {"rdd": source.handle, "path": path, "codec": codec, "format": file_format, "prefix": prefix, "column": shown},
    )
