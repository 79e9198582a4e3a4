"""`createDataFrame`: settles the schema of Python records, and hands them to the engine as plain tuples."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from pyspark import RDD, SparkContext
from pyspark._sandbox import lineage
from pyspark.errors import PySparkValueError
from pyspark.sql.types import DataType, StructType, _parse_datatype_string
from pyspark.sql.types_conversion import to_internal
from pyspark.sql.types_errors import wrong_type
from pyspark.sql.types_inference import has_null_type, infer_row, infer_schema, merge

type Schema = DataType | str | Sequence[str] | None

# Without a sampling ratio, PySpark looks this far for a value in each column.
ROWS_FOR_INFERENCE = 100


def declared(schema: DataType | str, verify: bool = True) -> tuple[StructType, Callable[[Any], Any]]:
    """A schema, and what converts a record to it. A type that is not a struct makes one column, `value`."""
    data_type = _parse_datatype_string(schema) if isinstance(schema, str) else schema
    if isinstance(data_type, StructType):
        return data_type, to_internal(data_type, verify)
    convert = to_internal(data_type, verify, "field value")
    return StructType().add("value", data_type), lambda record: (convert(record),)


def _settle(
    schema: Schema, verify: bool, infer: Callable[[list[str] | None], StructType]
) -> tuple[StructType, Callable[[Any], Any]]:
    if isinstance(schema, DataType | str):
        return declared(schema, verify)
    if not isinstance(schema, list | tuple | None):
        raise wrong_type("schema", "list or None or StructType", schema)
    struct = infer(None if schema is None else list(schema))
    # Records are read by the names that they have, and only then do the columns take those that were given.
    convert = to_internal(StructType.fromJson(struct.jsonValue()), verify=False)
    if len(schema or ()) > len(struct):
        raise PySparkValueError(
            f"Length mismatch: expected {len(struct)} names, got {len(schema or ())}.", "AXIS_LENGTH_MISMATCH"
        )
    for field, name in zip(struct.fields, schema or (), strict=False):
        field.name = name
    return struct, convert


def from_list(
    sc: SparkContext, records: list[Any], schema: Schema, verify: bool, definition: lineage.defining
) -> dict[str, Any]:
    struct, convert = _settle(schema, verify, lambda names: infer_schema(records, names))
    return {"rdd": sc._parallelize_marshal(records, convert, definition), "schema": struct.json()}


def from_rdd(rdd: RDD[Any], schema: Schema, sampling_ratio: float | None, verify: bool) -> dict[str, Any]:
    struct, convert = _settle(schema, verify, lambda names: _infer(rdd, names, sampling_ratio))
    return {"rdd": rdd._to_marshal(convert), "schema": struct.json()}


def _infer(rdd: RDD[Any], names: list[str] | None, sampling_ratio: float | None) -> StructType:
    first = rdd.first()
    if sampling_ratio is not None:
        sample = rdd.sample(False, float(sampling_ratio)) if sampling_ratio < 0.99 else rdd
        struct: Any = sample.map(lambda record: infer_row(record, names)).reduce(merge)
    else:
        struct = infer_row(first, names)
        if has_null_type(struct):
            seen: list[DataType] = [infer_row(record, names) for record in rdd.take(ROWS_FOR_INFERENCE)]
            struct = reduce(merge, seen)
    if has_null_type(struct):
        raise PySparkValueError("Some of types cannot be determined after inferring.", "CANNOT_DETERMINE_TYPE")
    result: StructType = struct
    return result
