"""Arrays, maps and structs, and types read from JSON and DDL."""

from collections.abc import Iterator
from typing import Any

from pyspark.errors import PySparkIndexError, PySparkKeyError, PySparkTypeError, PySparkValueError
from pyspark.sql import types_atomic as atomic
from pyspark.sql._engine import spell
from pyspark.sql.types_atomic import DataType
from pyspark.sql.types_errors import failure, wrong_type
from pyspark.sql.types_row import _create_row
from pyspark.sql.types_udt import UserDefinedType


def _checked(name: str, data_type: DataType) -> DataType:
    assert isinstance(data_type, DataType), f"{name} {data_type} should be an instance of {DataType}"
    return data_type


class ArrayType(DataType):
    def __init__(self, elementType: DataType, containsNull: bool = True) -> None:
        self.elementType = _checked("elementType", elementType)
        self.containsNull = containsNull

    def simpleString(self) -> str:
        return f"array<{self.elementType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        return {"type": "array", "elementType": self.elementType.jsonValue(), "containsNull": self.containsNull}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> ArrayType:
        return cls(_from_json(json["elementType"]), json["containsNull"])

    def toNullable(self) -> ArrayType:
        return ArrayType(self.elementType._as_nullable())

    _as_nullable = toNullable

    def needConversion(self) -> bool:
        return self.elementType.needConversion()

    def toInternal(self, obj: Any) -> Any:
        return obj and [self.elementType.toInternal(item) for item in obj]

    def fromInternal(self, obj: Any) -> Any:
        return obj and [self.elementType.fromInternal(item) for item in obj]


class MapType(DataType):
    def __init__(self, keyType: DataType, valueType: DataType, valueContainsNull: bool = True) -> None:
        self.keyType = _checked("keyType", keyType)
        self.valueType = _checked("valueType", valueType)
        self.valueContainsNull = valueContainsNull

    def simpleString(self) -> str:
        return f"map<{self.keyType.simpleString()},{self.valueType.simpleString()}>"

    def jsonValue(self) -> dict[str, Any]:
        parts = {"keyType": self.keyType.jsonValue(), "valueType": self.valueType.jsonValue()}
        return {"type": "map", **parts, "valueContainsNull": self.valueContainsNull}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> MapType:
        return cls(_from_json(json["keyType"]), _from_json(json["valueType"]), json["valueContainsNull"])

    def toNullable(self) -> MapType:
        return MapType(self.keyType._as_nullable(), self.valueType._as_nullable())

    _as_nullable = toNullable

    def needConversion(self) -> bool:
        return self.keyType.needConversion() or self.valueType.needConversion()

    def toInternal(self, obj: Any) -> Any:
        return obj and {self.keyType.toInternal(key): self.valueType.toInternal(item) for key, item in obj.items()}

    def fromInternal(self, obj: Any) -> Any:
        return obj and {self.keyType.fromInternal(key): self.valueType.fromInternal(item) for key, item in obj.items()}


class StructField(DataType):
    def __init__(
        self, name: str, dataType: DataType, nullable: bool = True, metadata: dict[str, Any] | None = None
    ) -> None:
        assert isinstance(name, str), f"field name {name} should be a string"
        self.name = name
        self.dataType = _checked("dataType", dataType)
        self.nullable = nullable
        self.metadata = metadata or {}

    def __repr__(self) -> str:
        return f"StructField('{self.name}', {self.dataType}, {self.nullable})"

    @classmethod
    def typeName(cls) -> str:
        raise failure(PySparkTypeError, "INVALID_TYPENAME_CALL", "A StructField has no typeName; ask its dataType.")

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "type": self.dataType.jsonValue(),
            "nullable": self.nullable,
            "metadata": self.metadata,
        }

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructField:
        return cls(json["name"], _from_json(json["type"]), json.get("nullable", True), json.get("metadata"))


class StructType(DataType):
    def __init__(self, fields: list[StructField] | None = None) -> None:
        self.fields = list(fields or [])
        assert all(isinstance(field, StructField) for field in self.fields), "fields should be a list of StructField"

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def fieldNames(self) -> list[str]:
        return self.names

    def add(
        self,
        field: str | StructField,
        data_type: str | DataType | None = None,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> StructType:
        if not isinstance(field, StructField):
            if data_type is None:
                message = "Argument `{arg_name}` is required when {condition}."
                condition = {"condition": "passing the name of a field"}
                raise failure(PySparkValueError, "ARGUMENT_REQUIRED", message, arg_name="data_type", **condition)
            field = StructField(
                field, _from_json(data_type) if isinstance(data_type, str) else data_type, nullable, metadata
            )
        self.fields.append(field)
        return self

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, slice):
            return StructType(self.fields[key])
        if isinstance(key, str):
            if key not in self.names:
                raise failure(PySparkKeyError, "KEY_NOT_EXISTS", "Key `{key}` does not exist.", key=key)
            key = self.names.index(key)
        if not isinstance(key, int):
            raise wrong_type("key", "int, slice or str", key)
        if not -len(self) <= key < len(self):
            message = "{arg_name} index out of range, got '{index}'."
            raise failure(PySparkIndexError, "INDEX_OUT_OF_RANGE", message, arg_name="StructType", index=key)
        return self.fields[key]

    def simpleString(self) -> str:
        return f"struct<{','.join(field.simpleString() for field in self)}>"

    def treeString(self, maxDepth: int = 0) -> str:
        return "root\n" + "".join(_tree(self, " |", maxDepth if maxDepth > 0 else -1))

    def jsonValue(self) -> dict[str, Any]:
        return {"type": "struct", "fields": [field.jsonValue() for field in self]}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> StructType:
        return cls([StructField.fromJson(field) for field in json["fields"]])

    def toDDL(self) -> str:
        return str(spell("Ddl", self.json()))

    def toNullable(self) -> StructType:
        return StructType(
            [StructField(field.name, field.dataType._as_nullable(), True, field.metadata) for field in self]
        )

    _as_nullable = toNullable

    def toInternal(self, obj: Any) -> Any:
        if obj is None:
            return None
        return tuple(field.dataType.toInternal(value) for field, value in zip(self, self._values(obj), strict=False))

    def fromInternal(self, obj: Any) -> Any:
        if obj is None:
            return None
        return _create_row(
            self.names, [field.dataType.fromInternal(value) for field, value in zip(self, obj, strict=False)]
        )

    def _values(self, obj: Any) -> Any:
        """A record's values, in the order of the fields."""
        if isinstance(obj, (tuple, list)):
            return obj
        if not isinstance(obj, dict) and not hasattr(obj, "__dict__"):
            raise failure(PySparkValueError, "UNEXPECTED_TUPLE_WITH_STRUCT", "{tuple} is not a struct.", tuple=obj)
        named = obj if isinstance(obj, dict) else vars(obj)
        return [named.get(field.name) for field in self.fields]


def _tree(data_type: DataType, prefix: str, depth: int) -> Iterator[str]:
    parts: list[tuple[str, DataType, str, bool | None]] = []
    if isinstance(data_type, StructType):
        parts = [(field.name, field.dataType, "nullable", field.nullable) for field in data_type]
    elif isinstance(data_type, ArrayType):
        parts = [("element", data_type.elementType, "containsNull", data_type.containsNull)]
    elif isinstance(data_type, MapType):
        parts = [
            ("key", data_type.keyType, "", None),
            ("value", data_type.valueType, "valueContainsNull", data_type.valueContainsNull),
        ]
    for name, part, label, nulls in parts if depth else []:
        spelled = part.jsonValue()
        note = f" ({label} = {str(nulls).lower()})" if label else ""
        yield f"{prefix}-- {name}: {spelled if isinstance(spelled, str) else part.typeName()}{note}\n"
        yield from _tree(part, prefix + "    |", depth - 1)


_NESTED: dict[str, type[ArrayType | MapType | StructType | UserDefinedType]]
_NESTED = {"array": ArrayType, "map": MapType, "struct": StructType, "udt": UserDefinedType}
_SIZED: dict[str, Any] = {"decimal": atomic.DecimalType, "char": atomic.CharType, "varchar": atomic.VarcharType}
# fmt: off
_PLAIN: dict[str, DataType] = {data_type.jsonValue(): data_type for data_type in [
    atomic.NullType(), atomic.BooleanType(), atomic.ByteType(), atomic.ShortType(), atomic.IntegerType(),
    atomic.LongType(), atomic.FloatType(), atomic.DoubleType(), atomic.StringType(), atomic.BinaryType(),
    atomic.DateType(), atomic.TimestampType(), atomic.TimestampNTZType(), atomic.CalendarIntervalType(),
    *(atomic.YearMonthIntervalType(start, end) for end in range(2) for start in range(end + 1)),
    *(atomic.DayTimeIntervalType(start, end) for end in range(4) for start in range(end + 1)),
]}
# fmt: on


def _from_json(json: Any) -> DataType:
    if isinstance(json, dict):
        if json["type"] not in _NESTED:
            raise failure(
                PySparkValueError,
                "UNSUPPORTED_DATA_TYPE",
                "Unsupported DataType `{data_type}`.",
                data_type=json["type"],
            )
        return _NESTED[json["type"]].fromJson(json)
    if json in _PLAIN:
        return _PLAIN[json]
    name, _, sizes = json.removesuffix(")").partition("(")
    try:
        sized: DataType = _SIZED[name](*(int(size) for size in sizes.split(",") if sizes))
    except KeyError, TypeError, ValueError:
        raise failure(
            PySparkValueError, "CANNOT_PARSE_DATATYPE", "Unable to parse datatype. {msg}.", msg=json
        ) from None
    return sized


def _parse_datatype_json_string(text: str) -> DataType:
    import json

    return _from_json(json.loads(text))


def _parse_datatype_string(ddl: str) -> DataType:
    return _parse_datatype_json_string(spell("ParseType", ddl))
