"""`Row`: a tuple whose values have names."""

from collections import deque
from collections.abc import Iterable
from itertools import repeat
from typing import Any

from pyspark.errors import (
    PySparkAttributeError,
    PySparkKeyError,
    PySparkRuntimeError,
    PySparkTypeError,
    PySparkValueError,
)
from pyspark.sql.types_errors import failure


class Row(tuple[Any, ...]):
    """`Row(name="Ana")` is a record. `Row("name")` has no fields, and makes records when it is called."""

    __module__ = "pyspark.sql.types"
    __fields__: Any

    def __new__(cls, *values: Any, **named: Any) -> Row:
        if values and named:
            raise failure(
                PySparkValueError, "CANNOT_SET_TOGETHER", "{arg_list} cannot be mixed.", arg_list="args and kwargs"
            )
        row = tuple.__new__(cls, named.values() if named else values)
        if named:
            row.__dict__["__fields__"] = list(named)
        return row

    def asDict(self, recursive: bool = False) -> dict[str, Any]:
        if not hasattr(self, "__fields__"):
            message = "Cannot convert {from_type} into {to_type}: it has no field names."
            raise failure(PySparkTypeError, "CANNOT_CONVERT_TYPE", message, from_type="Row", to_type="dict")
        return dict(zip(self.__fields__, map(_plain, self) if recursive else self, strict=False))

    def __call__(self, *values: Any) -> Row:
        if len(values) > len(self):
            message = "Expected {expected} values for `{item}`, got {actual}."
            raise failure(
                PySparkValueError, "TOO_MANY_VALUES", message, expected=len(self), item="fields", actual=len(values)
            )
        return _create_row(self, values)

    def __contains__(self, item: object) -> bool:
        return item in self.__fields__ if hasattr(self, "__fields__") else super().__contains__(item)

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, (int, slice)):
            return tuple.__getitem__(self, item)
        try:
            return tuple.__getitem__(self, self.__fields__.index(item))
        except IndexError:
            raise failure(PySparkKeyError, "KEY_NOT_EXISTS", "Key `{key}` does not exist.", key=item) from None
        except ValueError:
            raise PySparkValueError(item) from None

    def __getattr__(self, name: str) -> Any:
        try:
            return tuple.__getitem__(self, self.__dict__["__fields__"].index(name))
        except KeyError, IndexError, ValueError:
            message = "Attribute `{attr_name}` is not supported."
            raise failure(PySparkAttributeError, "ATTRIBUTE_NOT_SUPPORTED", message, attr_name=name) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name != "__fields__":
            raise failure(PySparkRuntimeError, "READ_ONLY", "{object} is read-only.", object="Row")
        # The rows of one result share their dict.
        object.__setattr__(self, "__dict__", {name: value})

    def __reduce__(self) -> tuple[Any, ...]:
        fields = self.__dict__.get("__fields__")
        return (Row, tuple(self)) if fields is None else (_create_row, (fields, tuple(self)))

    def __repr__(self) -> str:
        if not hasattr(self, "__fields__"):
            return f"<Row({', '.join(map(repr, self))})>"
        return f"Row({', '.join(f'{name}={value!r}' for name, value in zip(self.__fields__, self, strict=False))})"


def _create_row(fields: Any, values: Iterable[Any]) -> Row:
    row = tuple.__new__(Row, values)
    row.__dict__["__fields__"] = fields
    return row


def create_rows(fields: list[str], records: Iterable[Iterable[Any]]) -> list[Row]:
    """Many at once, with no Python call for each."""
    rows: list[Row] = list(map(tuple.__new__, repeat(Row), records))
    deque(map(Row.__dict__["__dict__"].__set__, rows, repeat({"__fields__": fields})), maxlen=0)
    return rows


# A pickled row names it, and real Spark must find it to read what `saveAsPickleFile` wrote.
_create_row.__module__ = Row.__module__


def _plain(value: Any) -> Any:
    if isinstance(value, Row):
        return value.asDict(True)
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return {key: _plain(item) for key, item in value.items()} if isinstance(value, dict) else value
