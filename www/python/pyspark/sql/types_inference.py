"""The schema that `createDataFrame` finds for Python values."""

import datetime
import functools
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pyspark.errors import PySparkTypeError, PySparkValueError
from pyspark.sql import types as t
from pyspark.sql.types_errors import failure

_FLAT: dict[type, t.DataType] = {
    type(None): t.NullType(),
    bool: t.BooleanType(),
    int: t.LongType(),
    float: t.DoubleType(),
    str: t.StringType(),
    bytes: t.BinaryType(),
    bytearray: t.BinaryType(),
    datetime.date: t.DateType(),
    datetime.datetime: t.TimestampType(),
    datetime.timedelta: t.DayTimeIntervalType(),
}


def infer_schema(rows: Iterable[Any], names: Sequence[str] | None = None) -> t.StructType:
    """Merges the schemas of all the rows."""
    schema: Any = None
    seen = set()
    for row in rows:
        # Rows with the same names and Python types add nothing after the first. Most have nothing nested.
        if _shape(row, type) in seen or (shape := _shape(row, _kind)) in seen:
            continue
        found = infer_row(row, names)
        schema = found if schema is None else merge(schema, found)
        seen.add(shape)
    if not isinstance(schema, t.StructType):
        raise failure(PySparkValueError, "CANNOT_INFER_EMPTY_SCHEMA", "Can not infer schema from an empty dataset.")
    if has_null_type(schema):
        raise failure(PySparkValueError, "CANNOT_DETERMINE_TYPE", "Some of types cannot be determined after inferring.")
    return schema


def _shape(row: Any, kind: Callable[[Any], object]) -> object:
    if type(row) is tuple or type(row) is list:
        return tuple(map(kind, row))
    if isinstance(row, tuple):
        return ("named", type(row), *getattr(row, "__fields__", ()), *map(kind, row))
    return ("dict", *row, *map(kind, row.values())) if isinstance(row, dict) else object()


def _kind(value: Any) -> object:
    """Equal for two values only if `infer_type` is. It is a class only where the class says all."""
    if type(value) in _FLAT or is_decimal(value):
        return type(value)
    if isinstance(value, dict):
        return "map", _kind(list(value)), _kind(list(value.values()))
    return ("array", *dict.fromkeys(map(_kind, value))) if isinstance(value, list) else _shape(value, _kind)


def has_null_type(data_type: t.DataType) -> bool:
    if isinstance(data_type, t.StructType):
        return any(has_null_type(field.dataType) for field in data_type)
    if isinstance(data_type, t.MapType):
        return has_null_type(data_type.keyType) or has_null_type(data_type.valueType)
    return has_null_type(data_type.elementType) if isinstance(data_type, t.ArrayType) else data_type == t.NullType()


def infer_row(row: Any, names: Sequence[str] | None = None) -> t.StructType:
    items: Iterable[tuple[str, Any]]
    if isinstance(row, (tuple, list)):
        given = getattr(row, "__fields__", None) or getattr(row, "_fields", None) or names or []
        items = zip([*given, *(f"_{index + 1}" for index in range(len(given), len(row)))], row, strict=False)
    elif isinstance(row, dict) or (hasattr(row, "__dict__") and not hasattr(row, "__UDT__")):
        items = sorted((row if isinstance(row, dict) else vars(row)).items())
    else:
        message = "Can not infer schema for type: `{data_type}`."
        raise failure(PySparkTypeError, "CANNOT_INFER_SCHEMA_FOR_TYPE", message, data_type=type(row).__name__)
    schema = t.StructType()
    for name, value in items:
        try:
            schema.add(name, infer_type(value))
        except TypeError:
            message = "Unable to infer the type of the field `{field_name}`."
            raise failure(PySparkTypeError, "CANNOT_INFER_TYPE_FOR_FIELD", message, field_name=name) from None
    return schema


def is_decimal(value: object) -> bool:
    """Does not import `decimal`, which is slow to load: a program that has one has done so."""
    module = sys.modules.get("decimal")
    return module is not None and isinstance(value, module.Decimal)


def infer_type(value: Any) -> t.DataType:
    if type(value) in _FLAT:
        return _FLAT[type(value)]
    if isinstance(udt := getattr(type(value), "__UDT__", None), t.DataType):
        return udt
    if is_decimal(value):
        return t.DecimalType(38, 18)
    if isinstance(value, dict):
        return t.MapType(_common(value.keys()), _common(value.values()))
    return t.ArrayType(_common(value)) if isinstance(value, list) else infer_row(value)


def _common(values: Iterable[Any]) -> t.DataType:
    return functools.reduce(merge, map(infer_type, values), _FLAT[type(None)])


def merge(a: t.DataType, b: t.DataType) -> t.DataType:
    for weaker, stronger in (a, b), (b, a):
        if isinstance(weaker, t.NullType) or (isinstance(weaker, t.AtomicType) and isinstance(stronger, t.StringType)):
            return stronger
    if isinstance(a, t.StructType) and isinstance(b, t.StructType):
        others = {field.name: field.dataType for field in b}
        shared = [t.StructField(field.name, merge(field.dataType, others.get(field.name, t.NullType()))) for field in a]
        known = set(a.names)
        return t.StructType(shared + [field for field in b if field.name not in known])
    if isinstance(a, t.ArrayType) and isinstance(b, t.ArrayType):
        return t.ArrayType(merge(a.elementType, b.elementType))
    if isinstance(a, t.MapType) and isinstance(b, t.MapType):
        return t.MapType(merge(a.keyType, b.keyType), merge(a.valueType, b.valueType))
    if type(a) is not type(b):
        message = "Can not merge type `{data_type1}` and `{data_type2}`."
        raise failure(
            PySparkTypeError, "CANNOT_MERGE_TYPE", message, data_type1=type(a).__name__, data_type2=type(b).__name__
        )
    return a
