"""`DataType`, and the types without parts."""

import datetime
from typing import Any, ClassVar

from pyspark.errors import PySparkNotImplementedError, PySparkRuntimeError, unsupported
from pyspark.sql.types_errors import failure

EPOCH = datetime.datetime(1970, 1, 1)
MICROSECOND = datetime.timedelta(microseconds=1)


class DataType:
    __module__ = "pyspark.sql.types"

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("pyspark.sql.types"):
            cls.__module__ = DataType.__module__

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, vars(self).values()))})"

    def __hash__(self) -> int:
        return hash(str(self))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, type(self)) and vars(self) == vars(other)

    @classmethod
    def typeName(cls) -> str:
        return cls.__name__.removesuffix("Type").lower()

    def simpleString(self) -> str:
        return self.typeName()

    def jsonValue(self) -> Any:
        return self.simpleString()

    def json(self) -> str:
        import json

        return json.dumps(self.jsonValue(), separators=(",", ":"), sort_keys=True)

    def needConversion(self) -> bool:
        return type(self).toInternal is not DataType.toInternal

    def toInternal(self, obj: Any) -> Any:
        return obj

    def fromInternal(self, obj: Any) -> Any:
        return obj

    def _as_nullable(self) -> DataType:
        return self

    @classmethod
    def fromDDL(cls, ddl: str) -> DataType:
        from pyspark.sql.types_nested import _parse_datatype_string

        return _parse_datatype_string(ddl)


class NullType(DataType):
    @classmethod
    def typeName(cls) -> str:
        return "void"


class AtomicType(DataType):
    pass


class StringType(AtomicType):
    def __init__(self, collation: str = "UTF8_BINARY") -> None:
        if collation.upper() != self.collation:
            raise unsupported(f"the collation {collation}")

    collation = "UTF8_BINARY"


class _BoundedStringType(AtomicType):
    def __init__(self, length: int) -> None:
        self.length = length

    def simpleString(self) -> str:
        return f"{self.typeName()}({self.length})"


class CharType(_BoundedStringType):
    pass


class VarcharType(_BoundedStringType):
    pass


class BinaryType(AtomicType):
    pass


class BooleanType(AtomicType):
    pass


class NumericType(AtomicType):
    pass


class IntegralType(NumericType):
    _bits: ClassVar[int]
    _ddl: ClassVar[str]

    def simpleString(self) -> str:
        return self._ddl

    def jsonValue(self) -> str:
        return self.typeName()


class ByteType(IntegralType):
    _bits, _ddl = 8, "tinyint"


class ShortType(IntegralType):
    _bits, _ddl = 16, "smallint"


class IntegerType(IntegralType):
    _bits, _ddl = 32, "int"


class LongType(IntegralType):
    _bits, _ddl = 64, "bigint"


class FractionalType(NumericType):
    pass


class FloatType(FractionalType):
    pass


class DoubleType(FractionalType):
    pass


class DecimalType(FractionalType):
    def __init__(self, precision: int = 10, scale: int = 0) -> None:
        self.precision = precision
        self.scale = scale

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"

    def simpleString(self) -> str:
        return f"decimal({self.precision},{self.scale})"


class DateType(AtomicType):
    def toInternal(self, obj: Any) -> Any:
        return None if obj is None else obj.toordinal() - EPOCH.toordinal()

    def fromInternal(self, obj: Any) -> Any:
        return None if obj is None else datetime.date.fromordinal(obj + EPOCH.toordinal())


class _DatetimeType(AtomicType):
    """Python's own time zone is UTC, whatever the session's is."""

    def toInternal(self, obj: Any) -> Any:
        return None if obj is None else (obj.replace(tzinfo=None) - EPOCH) // MICROSECOND

    def fromInternal(self, obj: Any) -> Any:
        return None if obj is None else EPOCH + obj * MICROSECOND


class TimestampType(_DatetimeType):
    def toInternal(self, obj: Any) -> Any:
        offset = obj and obj.utcoffset()
        return super().toInternal(obj - offset if offset else obj)


class TimestampNTZType(_DatetimeType):
    @classmethod
    def typeName(cls) -> str:
        return "timestamp_ntz"


class AnsiIntervalType(AtomicType):
    _fields: ClassVar[tuple[str, ...]]

    def __init__(self, startField: int | None = None, endField: int | None = None) -> None:
        fields = range(len(self._fields))
        if startField is None and endField is None:
            startField, endField = fields[0], fields[-1]
        endField = startField if endField is None else endField
        if startField is None or endField is None or startField not in fields or endField not in fields:
            message = "There is no interval from {start_field} to {end_field}."
            raise failure(
                PySparkRuntimeError, "INVALID_INTERVAL_CASTING", message, start_field=startField, end_field=endField
            )
        self.startField = startField
        self.endField = endField

    def simpleString(self) -> str:
        return "interval " + " to ".join(dict.fromkeys([self._fields[self.startField], self._fields[self.endField]]))


class DayTimeIntervalType(AnsiIntervalType):
    DAY, HOUR, MINUTE, SECOND = range(4)
    _fields = ("day", "hour", "minute", "second")

    def toInternal(self, obj: Any) -> Any:
        return None if obj is None else obj // MICROSECOND

    def fromInternal(self, obj: Any) -> Any:
        return None if obj is None else obj * MICROSECOND


class _WithoutPythonValue(DataType):
    def toInternal(self, obj: Any) -> Any:
        raise self._not_implemented("toInternal")

    def fromInternal(self, obj: Any) -> Any:
        raise self._not_implemented("fromInternal")

    def _not_implemented(self, method: str) -> Exception:
        feature = f"{type(self).__name__}.{method}"
        return failure(PySparkNotImplementedError, "NOT_IMPLEMENTED", "{feature} is not implemented.", feature=feature)


class YearMonthIntervalType(AnsiIntervalType, _WithoutPythonValue):
    YEAR, MONTH = range(2)
    _fields = ("year", "month")


class CalendarIntervalType(_WithoutPythonValue):
    @classmethod
    def typeName(cls) -> str:
        return "interval"
