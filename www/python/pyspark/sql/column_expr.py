"""Expressions as plain data, in the shape of the engine's `Expr`. Building one needs no call to the engine."""

import datetime
from typing import Any

from pyspark.errors import SparkRuntimeException, unsupported
from pyspark.sql import types as t
from pyspark.sql._engine import spell
from pyspark.sql._names import name_parts
from pyspark.sql.types_conversion import unscaled
from pyspark.sql.types_errors import failure
from pyspark.sql.types_inference import is_decimal

type Expr = dict[str, Any]


def function(name: str, args: list[Expr], distinct: bool = False) -> Expr:
    return {"UnresolvedFunction": {"name": name, "args": args, "distinct": distinct}}


def attribute(name: str, frame: int | None = None) -> Expr:
    """Dots separate a name's parts, except between backticks."""
    if name == "*" or name.endswith(".*"):
        return {"Star": (name_parts(name[:-2]) if name != "*" else [], frame)}
    return {"UnresolvedAttribute": (name_parts(name), frame)}


def constant(value: Any) -> Expr:
    if hasattr(value, "dtype") and hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list):
        return function("array", [constant(item) for item in value])

    return {"Literal": _typed(value)}


def _typed(value: Any) -> tuple[Any, Any]:
    match value:
        case None:
            return "Null", "Null"
        case bool():
            return {"Boolean": value}, "Boolean"
        case int() if -(2**63) <= value < 2**63:
            return {"Long": int(value)}, "Integer" if -(2**31) <= value < 2**31 else "Long"
        case float():
            return {"Double": float(value)}, "Double"
        case str():
            return {"String": str.__str__(value)}, "String"
        case bytes() | bytearray():
            return {"Binary": bytes(value)}, "Binary"
        case datetime.datetime():
            return {"Long": t.TimestampType().toInternal(value)}, "Timestamp"
        case datetime.date():
            return {"Long": t.DateType().toInternal(value)}, "Date"
        case datetime.time():
            raise unsupported("the time type")
        case datetime.timedelta():
            return {"Long": t.DayTimeIntervalType().toInternal(value)}, {"DayTimeInterval": (0, 3)}
    if is_decimal(value) and value.is_finite():
        scale = max(-value.as_tuple().exponent, 0)
        digits = unscaled(value, scale) or 0
        if (precision := max(len(str(abs(digits))), scale)) <= 38:
            return {"Decimal": digits.to_bytes(16, "little", signed=True)}, {"Decimal": (precision, scale)}
    if hasattr(value, "_value_"):
        return _typed(value._value_)
    message = "The feature is not supported: Literal for '{value}' of {type}."
    raise failure(SparkRuntimeException, "UNSUPPORTED_FEATURE.LITERAL_TYPE", message, value=value, type=type(value))


def describe(expr: Expr) -> str:
    """The text in a `Column`'s repr."""
    return str(spell("Column", expr))
