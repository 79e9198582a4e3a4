"""`spark.read` and `df.write`."""

import time
from typing import TYPE_CHECKING, Any, Self

from pyspark import RDD
from pyspark._sandbox import absent, engine, lineage
from pyspark.errors import AnalysisException, IllegalArgumentException
from pyspark.sql import kafka, tables
from pyspark.sql.conf import setting_text
from pyspark.sql.dataframe.base import unpacked
from pyspark.sql.types import StructType
from pyspark.sql.types_errors import checked, wrong_type

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame
    from pyspark.sql.session import SparkSession

type Paths = str | list[str] | RDD[Any] | DataFrame
type Option = bool | float | str | None

# PySpark passes on only these of the keywords that `spark.read.parquet` is given.
PARQUET_KEYWORDS = (
    "datetimeRebaseMode int96RebaseMode mergeSchema modifiedAfter modifiedBefore pathGlobFilter recursiveFileLookup"
)


def _options_among(arguments: dict[str, Any]) -> dict[str, Any]:
    """A method's arguments, but for those that are not options."""
    return {name: value for name, value in arguments.items() if name not in ("self", "path", "paths", "schema")}


def _lines_of(df: DataFrame) -> RDD[str]:
    types = [data_type for _, data_type in df.dtypes]
    if types != ["string"]:
        condition = f"DATAFRAME_INPUT_NOT_{'STRING_TYPE' if len(types) == 1 else 'SINGLE_COLUMN'}"
        text = f"The input DataFrame must have one string column, but has: {', '.join(types)}."
        raise AnalysisException(f"[{condition}] {text}", condition, sqlState="42K09")
    return df.rdd.map(lambda row: row[0] or "")


class _Options:
    REFUSED = ""

    def __init__(self) -> None:
        self._format = "parquet"
        self._options: dict[str, str] = {}

    def format(self, source: str) -> Self:
        self._format = source
        return self

    def option(self, key: str, value: object) -> Self:
        if value is None:
            self._options.pop(key.lower(), None)
        else:
            self._options[key.lower()] = setting_text(value)
        return self

    def options(self, **options: object) -> Self:
        for key, value in options.items():
            self.option(key, value)
        return self

    def _keywords(self, options: dict[str, object]) -> Self:
        """A keyword that is None leaves an earlier `option` as it is."""
        return self.options(**{key: value for key, value in options.items() if value is not None})

    def __getattr__(self, name: str) -> Any:
        owner = type(self).__name__
        raise absent.missing(f"{owner!r} object", owner, name, f"jdbc orc xml {self.REFUSED}")


class DataFrameReader(_Options):
    REFUSED = "changes"

    def __init__(self, spark: SparkSession) -> None:
        super().__init__()
        self._spark = spark
        self._schema: str | None = None

    def schema(self, schema: StructType | str) -> Self:
        if not isinstance(schema, StructType | str):
            raise wrong_type("schema", "str or struct type", schema)
        self._schema = schema if isinstance(schema, str) else schema.json()
        return self

    def load(
        self,
        path: Paths | None = None,
        format: str | None = None,
        schema: StructType | str | None = None,
        **options: object,
    ) -> DataFrame:
        return self._load("load", format or self._format, path or self._options.get("path", []), schema, options)

    def csv(
        self,
        path: Paths,
        schema: StructType | str | None = None,
        sep: Option = None,
        encoding: Option = None,
        quote: Option = None,
        escape: Option = None,
        comment: Option = None,
        header: Option = None,
        inferSchema: Option = None,
        ignoreLeadingWhiteSpace: Option = None,
        ignoreTrailingWhiteSpace: Option = None,
        nullValue: Option = None,
        nanValue: Option = None,
        positiveInf: Option = None,
        negativeInf: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        maxColumns: Option = None,
        maxCharsPerColumn: Option = None,
        maxMalformedLogPerPartition: Option = None,
        mode: Option = None,
        columnNameOfCorruptRecord: Option = None,
        multiLine: Option = None,
        charToEscapeQuoteEscaping: Option = None,
        samplingRatio: Option = None,
        enforceSchema: Option = None,
        emptyValue: Option = None,
        locale: Option = None,
        lineSep: Option = None,
        pathGlobFilter: Option = None,
        recursiveFileLookup: Option = None,
        modifiedBefore: Option = None,
        modifiedAfter: Option = None,
        unescapedQuoteHandling: Option = None,
    ) -> DataFrame:
        return self._load("csv", "csv", path, schema, _options_among(locals()))

    def json(
        self,
        path: Paths,
        schema: StructType | str | None = None,
        primitivesAsString: Option = None,
        prefersDecimal: Option = None,
        allowComments: Option = None,
        allowUnquotedFieldNames: Option = None,
        allowSingleQuotes: Option = None,
        allowNumericLeadingZero: Option = None,
        allowBackslashEscapingAnyCharacter: Option = None,
        mode: Option = None,
        columnNameOfCorruptRecord: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        multiLine: Option = None,
        allowUnquotedControlChars: Option = None,
        lineSep: Option = None,
        samplingRatio: Option = None,
        dropFieldIfAllNull: Option = None,
        encoding: Option = None,
        locale: Option = None,
        pathGlobFilter: Option = None,
        recursiveFileLookup: Option = None,
        modifiedBefore: Option = None,
        modifiedAfter: Option = None,
        allowNonNumericNumbers: Option = None,
        useUnsafeRow: Option = None,
    ) -> DataFrame:
        return self._load("json", "json", path, schema, _options_among(locals()))

    def text(
        self,
        paths: Paths,
        wholetext: bool = False,
        lineSep: Option = None,
        pathGlobFilter: Option = None,
        recursiveFileLookup: Option = None,
        modifiedBefore: Option = None,
        modifiedAfter: Option = None,
    ) -> DataFrame:
        return self._load("text", "text", paths, None, _options_among(locals()))

    def parquet(self, *paths: str, **options: Option) -> DataFrame:
        for name in sorted(options.keys() - PARQUET_KEYWORDS.split()):
            engine.note(f'spark.read.parquet ignores the keyword {name}. Use spark.read.option("{name}", ...).')
        return self._load(
            "parquet", "parquet", list(paths), None, {key: options.get(key) for key in PARQUET_KEYWORDS.split()}
        )

    def table(self, tableName: str) -> DataFrame:
        return self._spark.table(tableName)

    def _load(
        self, method: str, source: str, path: Paths, schema: StructType | str | None, options: dict[str, object]
    ) -> DataFrame:
        from pyspark.sql.dataframe import DataFrame

        if isinstance(path, DataFrame) and method in ("csv", "json"):
            path = _lines_of(path)
        if not isinstance(path, str | list | RDD):
            raise wrong_type("path", "str, list, RDD, or DataFrame", path)
        if schema is not None:
            self.schema(schema)
        if source.lower() == "kafka":
            return kafka.read(self._spark, list(self._keywords(options)._options.items()), self._schema)
        if source.lower() == "libsvm" and not isinstance(path, RDD):
            from pyspark.ml import _libsvm

            return _libsvm.read(self._spark, path, self._keywords(options)._options, self._schema)
        # The engine reads no clock, and a time of day in a CSV file falls on today.
        given = [*self._keywords(options)._options.items(), ("the time", str(time.time_ns() // 1000))]
        read: dict[str, object] = {"format": source, "options": given, "schema": self._schema}
        with lineage.defining(f"read.{method}", "source", []) as definition:
            if isinstance(path, RDD):
                definition.kind, definition.parents = "narrow", [path._node]
                read |= {"paths": [], "lines": path._to_marshal(lambda line: (str(line),))}
            else:
                read |= {"paths": [path] if isinstance(path, str) else list(map(str, path)), "lines": None}
            if source.lower() == "text" or (self._schema and not isinstance(path, RDD)):
                return DataFrame._define(self._spark, definition, "Read", read)
            with lineage.action(method, definition.node):
                return DataFrame._define(self._spark, definition, "Read", read)


class _Layout(_Options):
    """What the writers of batches and of streams share."""

    def __init__(self) -> None:
        super().__init__()
        self._partition_by: list[str] = []

    def partitionBy(self, *cols: str | list[str]) -> Self:
        self._partition_by = [checked("cols", name, str) for name in unpacked(cols)]
        return self

    def _given(self, format: str | None, partitionBy: str | list[str] | None, options: dict[str, object]) -> Self:
        """An argument that is None leaves an earlier call as it is."""
        self.format(format or self._format)._keywords(options)
        return self if partitionBy is None else self.partitionBy(partitionBy)


class DataFrameWriter(_Layout):
    REFUSED = "bucketBy clusterBy sortBy"

    def __init__(self, df: DataFrame) -> None:
        super().__init__()
        self._df, self._mode = df, "error"

    def mode(self, saveMode: str | None) -> Self:
        if saveMode is not None:
            self._df.sparkSession._line.request("CheckSaveMode", checked("saveMode", saveMode, str))
            self._mode = saveMode.lower()
        return self

    def save(
        self,
        path: str | None = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: str | list[str] | None = None,
        **options: object,
    ) -> None:
        self.mode(mode)._given(format, partitionBy, options)
        if self._format.lower() == "noop":
            self._df._act("write.noop", "Discard")
            return
        if self._format.lower() == "kafka":
            return kafka.write(self._df, list(self._options.items()), self._mode)
        if self._format.lower() == "libsvm":
            from pyspark.ml import _libsvm

            writer = _libsvm.lines_of(self._df).write.options(**self._options)
            return writer.save(path, "text", self._mode, self._partition_by)
        path = path or self._options.get("path")
        if path is None:
            raise IllegalArgumentException("Expected exactly one path to be specified, but got none.")
        write = {
            "format": self._format,
            "folder": checked("path", path, str),
            "options": list(self._options.items()),
            "partition_by": self._partition_by,
        }
        self._df._act(f"write.{self._format}", "Save", (write, self._mode))

    def saveAsTable(
        self,
        name: str,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: str | list[str] | None = None,
        **options: object,
    ) -> None:
        self.mode(mode)._given(format, partitionBy, options)
        layout = {"options": list(self._options.items()), "partition_by": self._partition_by}
        tables.save(self._df, "saveAsTable", name, self._mode, format=self._format, **layout)

    def insertInto(self, tableName: str, overwrite: bool | None = None) -> None:
        overwrite = self._mode == "overwrite" if overwrite is None else bool(overwrite)
        tables.insert(self._df, tableName, overwrite, partitioned=bool(self._partition_by))

    def csv(
        self,
        path: str,
        mode: str | None = None,
        compression: Option = None,
        sep: Option = None,
        quote: Option = None,
        escape: Option = None,
        header: Option = None,
        nullValue: Option = None,
        escapeQuotes: Option = None,
        quoteAll: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        ignoreLeadingWhiteSpace: Option = None,
        ignoreTrailingWhiteSpace: Option = None,
        charToEscapeQuoteEscaping: Option = None,
        encoding: Option = None,
        emptyValue: Option = None,
        lineSep: Option = None,
    ) -> None:
        self.save(path, "csv", **_options_among(locals()))

    def json(
        self,
        path: str,
        mode: str | None = None,
        compression: Option = None,
        dateFormat: Option = None,
        timestampFormat: Option = None,
        lineSep: Option = None,
        encoding: Option = None,
        ignoreNullFields: Option = None,
    ) -> None:
        self.save(path, "json", **_options_among(locals()))

    def text(self, path: str, compression: Option = None, lineSep: Option = None) -> None:
        self.save(path, "text", compression=compression, lineSep=lineSep)

    def parquet(
        self, path: str, mode: str | None = None, partitionBy: str | list[str] | None = None, compression: Option = None
    ) -> None:
        self.save(path, "parquet", mode, partitionBy, compression=compression)
