"""Python values to and from the engine's internal ones, which `marshal` can carry.

A value that has passed no check and is of the wrong kind becomes null, as it does on its way into the JVM.
"""

import datetime
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from pyspark.errors import PySparkTypeError, PySparkValueError
from pyspark.sql import types as t
from pyspark.sql.types_errors import failure
from pyspark.sql.types_inference import is_decimal
from pyspark.sql.types_row import create_rows

type Convert = Callable[[Any], Any]

_ACCEPTED: dict[type, tuple[type, ...]] = {
    t.BooleanType: (bool,),
    t.ByteType: (int,),
    t.ShortType: (int,),
    t.IntegerType: (int,),
    t.LongType: (int,),
    t.FloatType: (float,),
    t.DoubleType: (float,),
    t.BinaryType: (bytes, bytearray),
    t.DateType: (datetime.date,),
    t.TimestampType: (datetime.datetime,),
    t.TimestampNTZType: (datetime.datetime,),
    t.DayTimeIntervalType: (datetime.timedelta,),
    t.ArrayType: (list, tuple),
    t.MapType: (dict,),
}


class _Rules(NamedTuple):
    verify: bool
    # What a string field makes of a value.
    text: Convert


def to_internal(data_type: t.DataType, verify: bool = True, name: str | None = None) -> Convert:
    """For the records of `createDataFrame`. `name` says, in errors, where in a record the value is."""
    return _converter(data_type, _Rules(verify, _python_text), name, True)


def result_to_internal(data_type: t.DataType) -> Convert:
    """For what a UDF returns, which reaches the JVM unchecked."""
    return _converter(data_type, _Rules(False, _for_java_text), None, True)


def _converter(data_type: t.DataType, rules: _Rules, name: str | None, nullable: bool) -> Convert:
    convert = _writer(data_type, rules, name)
    if not rules.verify:
        return lambda value: None if value is None else convert(value)
    check = _checker(data_type, name)

    def verified(value: Any) -> Any:
        if value is None:
            if nullable:
                return None
            raise _rejection(PySparkValueError, "FIELD_NOT_NULLABLE", name, "This field is not nullable, but got None.")
        check(value)
        return convert(value)

    return verified


def _rejection(kind: Any, condition: str, name: str | None, message: str, **details: object) -> Any:
    if name is None:
        return failure(kind, condition, message, **details)
    return failure(kind, condition + "_WITH_NAME", "{field_name}: " + message, field_name=name, **details)


def _checker(data_type: t.DataType, name: str | None) -> Convert:
    accepted = _ACCEPTED.get(type(data_type), (object,))
    accepts: Convert = is_decimal if isinstance(data_type, t.DecimalType) else lambda value: isinstance(value, accepted)
    limit = 1 << data_type._bits - 1 if isinstance(data_type, t.IntegralType) else None

    def check(value: Any) -> None:
        if not accepts(value) or (limit and isinstance(value, bool)):
            raise _unacceptable(data_type, name, value)
        if limit and not -limit <= value < limit:
            message = "Value for `{arg_name}` must be between {lower_bound} and {upper_bound} (inclusive), got {actual}"
            bounds = {"lower_bound": -limit, "upper_bound": limit - 1}
            raise failure(PySparkValueError, "VALUE_OUT_OF_BOUNDS", message, arg_name="obj", actual=value, **bounds)

    return check


def _unacceptable(data_type: t.DataType, name: str | None, value: Any) -> Any:
    message = "{data_type} can not accept object {obj} in type {obj_type}."
    details = {"data_type": data_type, "obj": repr(value), "obj_type": type(value)}
    return _rejection(PySparkTypeError, "FIELD_DATA_TYPE_UNACCEPTABLE", name, message, **details)


def _writer(data_type: t.DataType, rules: _Rules, name: str | None) -> Convert:
    """For values that are not None."""
    match data_type:
        case t.StructType():
            return _struct_writer(data_type, rules, name)
        case t.ArrayType():
            element = _converter(data_type.elementType, rules, f"element in array {name}", data_type.containsNull)
            return lambda value: list(map(element, value)) if isinstance(value, (list, tuple)) else None
        case t.MapType():
            key = _converter(data_type.keyType, rules, f"key of map {name}", False)
            item = _converter(data_type.valueType, rules, f"value of map {name}", data_type.valueContainsNull)
            return lambda value: [(key(k), item(v)) for k, v in value.items()] if isinstance(value, dict) else None
        case t.DecimalType():
            return lambda value: unscaled(value, data_type.scale) if is_decimal(value) else None
        case t.StringType() | t.CharType() | t.VarcharType():
            return rules.text
        case _ if data_type.needConversion():
            return data_type.toInternal
        case _:
            return _primitive


def _primitive(value: Any) -> Any:
    for kind in bool, int, float, bytes, bytearray:
        if isinstance(value, kind):
            return cast(Convert, kind)(value)
    return str.__str__(value) if isinstance(value, str) else None


def _python_text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str.__str__(str(value))


def _for_java_text(value: Any) -> Any:
    """The engine prints floats, lists and dicts as Java does."""
    if isinstance(value, list):
        return list(map(_java_part, value))
    if isinstance(value, dict):
        return tuple(_java_part(part) for entry in value.items() for part in entry)
    return value if type(value) is float else _python_text(value)


def _java_part(value: Any) -> Any:
    is_plain = value is None or type(value) is bool or (type(value) is int and value.bit_length() < 64)
    return value if is_plain else _for_java_text(value)


def unscaled(value: Any, scale: int) -> int | None:
    """A `Decimal`'s digits at this scale, rounded half up."""
    if not value.is_finite():
        return None
    top, bottom = value.as_integer_ratio()
    digits: int = (2 * abs(top) * 10**scale + bottom) // (2 * bottom)
    return -digits if top < 0 else digits


def plain_type(data_type: t.DataType) -> type | None:
    """The Python type whose values are already internal ones."""
    plain = {t.StringType: str, t.DoubleType: float, t.FloatType: float, t.BooleanType: bool}
    return int if isinstance(data_type, t.IntegralType) else plain.get(type(data_type))


def _is_internal(data_type: t.DataType, value: str) -> str:
    """Source code that tests whether a value can cross as it is."""
    if isinstance(data_type, t.IntegralType):
        return f"type({value}) is int and {-1 << data_type._bits - 1} <= {value} < {1 << data_type._bits - 1}"
    plain = plain_type(data_type)
    return f"type({value}) is {plain.__name__}" if plain else "False"


def _struct_writer(schema: t.StructType, rules: _Rules, name: str | None) -> Convert:
    """Compiles one function for the whole record, since a call for each value would take most of the time."""
    scope: dict[str, Any] = {}
    values = []
    for index, field in enumerate(schema):
        place = f"field {field.name}" + (f" in {name}" if name else "")
        scope[f"f{index}"] = _converter(field.dataType, rules, place, field.nullable)
        values.append(f"v{index} if {_is_internal(field.dataType, f'v{index}')} else f{index}(v{index}),")
    parameters = ", ".join(f"v{index}" for index in range(len(schema)))
    convert, width = eval(f"lambda {parameters}: ({' '.join(values)})", scope), len(schema)

    def write(record: Any) -> Any:
        if not isinstance(record, (tuple, list)):
            if rules.verify and not isinstance(record, dict) and not hasattr(record, "__dict__"):
                raise _unacceptable(schema, name, record)
            record = schema._values(record)
        if len(record) == width:
            return convert(*record)
        if rules.verify:
            message = "Length of object ({object_length}) does not match with length of fields ({field_length})."
            lengths = {"object_length": len(record), "field_length": width}
            raise _rejection(PySparkValueError, "FIELD_STRUCT_LENGTH_MISMATCH", name, message, **lengths)
        # The engine reports the mismatch, as the JVM would.
        return (None,) * len(record)

    return write


def _from_internal(data_type: t.DataType) -> Convert:
    return _reader(data_type) or (lambda value: value)


def column_from_internal(data_type: t.DataType) -> Convert:
    """For a list of values, most of which need nothing done."""
    read = _reader(data_type)
    return (lambda values: list(map(read, values))) if read else (lambda values: values)


def _reader(data_type: t.DataType) -> Convert | None:
    """None when the internal value is the Python one."""
    match data_type:
        case t.StructType():
            return _struct_reader(data_type)
        case t.ArrayType():
            element = _reader(data_type.elementType)
            return element and (lambda items: items and list(map(element, items)))
        case t.MapType():
            key, item = _from_internal(data_type.keyType), _from_internal(data_type.valueType)
            return lambda pairs: None if pairs is None else {key(k): item(v) for k, v in pairs}
        case t.DecimalType():
            from decimal import Decimal

            return lambda digits: None if digits is None else Decimal(_engineering(digits, data_type.scale))
        case _:
            return data_type.fromInternal if data_type.needConversion() else None


def _engineering(digits: int, scale: int) -> str:
    """Spark hands over a tiny decimal with an exponent that is a multiple of three, which can add zeros."""
    zeros = -scale % 3
    tiny = scale > 6 and 0 < abs(digits) < 10 ** min(3 - zeros, scale - 6)
    return f"{digits * 10**zeros}E-{scale + zeros}" if tiny else f"{digits}E-{scale}"


def rows_from_internal(schema: t.StructType) -> Callable[[list[Any]], list[t.Row]]:
    names, read = schema.names, _fields_reader(schema)
    return lambda records: create_rows(names, map(read, records) if read else records)


def _struct_reader(schema: t.StructType) -> Convert:
    names, create, read = schema.names, t._create_row, _fields_reader(schema)
    return lambda values: None if values is None else create(names, read(values) if read else values)


def _fields_reader(schema: t.StructType) -> Convert | None:
    readers = [(index, reader) for index, field in enumerate(schema) if (reader := _reader(field.dataType))]

    def read(values: Any) -> list[Any]:
        fields = list(values)
        for index, reader in readers:
            fields[index] = reader(fields[index])
        return fields

    return read if readers else None
