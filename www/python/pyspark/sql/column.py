"""`Column`: an expression that has yet to meet a DataFrame."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NoReturn

from pyspark.errors import (
    IllegalArgumentException,
    PySparkAttributeError,
    PySparkTypeError,
    PySparkValueError,
)
from pyspark.sql.column_expr import Expr, attribute, constant, describe, function
from pyspark.sql.types import DataType
from pyspark.sql.types_errors import checked, failure, wrong_type

if TYPE_CHECKING:
    from pyspark.sql.window import WindowSpec

__all__ = ["Column"]


def to_expr(column: Column | str) -> Expr:
    """A string is a column's name."""
    if isinstance(column, Column):
        return column._expr
    if isinstance(column, str):
        return attribute(column)
    raise wrong_type("col", "Column or str", column)


def literal(value: Any) -> Expr:
    """A string is a value."""
    return value._expr if isinstance(value, Column) else constant(value)


def plain[T](value: T) -> T:
    """Refuses a Column where PySpark takes only a value, with the error that it gives there."""
    if isinstance(value, Column):
        value.__iter__()
    return value


def named(name: str, frame: int | None = None) -> Column:
    return Column(attribute(name, frame))


def call(name: str, *args: Expr) -> Column:
    return Column(function(name, list(args)))


def _unary(name: str) -> Callable[[Column], Column]:
    return lambda self: call(name, self._expr)


def _binary(name: str) -> Callable[[Column, Any], Column]:
    return lambda self, other: call(name, self._expr, literal(other))


def _matcher(name: str) -> Callable[[Column, str], Column]:
    return lambda self, other: call(name, self._expr, constant(plain(other)))


def _reflected(name: str) -> Callable[[Column, Any], Column]:
    return lambda self, other: call(name, literal(other), self._expr)


def _ordering(ascending: bool, nulls_first: bool) -> Callable[[Column], Column]:
    def order(self: Column) -> Column:
        return Column({"SortOrder": {"child": self._expr, "ascending": ascending, "nulls_first": nulls_first}})

    return order


class Column:
    def __init__(self, expr: Expr) -> None:
        self._expr = expr

    __neg__, __invert__ = _unary("negative"), _unary("not")
    __add__, __radd__ = _binary("+"), _binary("+")
    __sub__, __rsub__ = _binary("-"), _reflected("-")
    __mul__, __rmul__ = _binary("*"), _binary("*")
    __truediv__, __rtruediv__ = _binary("/"), _reflected("/")
    __mod__, __rmod__ = _binary("%"), _reflected("%")
    __pow__, __rpow__ = _binary("power"), _reflected("power")
    __and__, __rand__ = _binary("and"), _binary("and")
    __or__, __ror__ = _binary("or"), _binary("or")
    __lt__, __le__, __gt__, __ge__ = _binary("<"), _binary("<="), _binary(">"), _binary(">=")

    eqNullSafe = _binary("<=>")
    bitwiseAND, bitwiseOR, bitwiseXOR = _binary("&"), _binary("|"), _binary("^")
    contains, startswith, endswith = _binary("contains"), _binary("startswith"), _binary("endswith")
    like, ilike, rlike = _matcher("like"), _matcher("ilike"), _matcher("rlike")
    isNull, isNotNull, isNaN = _unary("isnull"), _unary("isnotnull"), _unary("isnan")
    asc, asc_nulls_first, asc_nulls_last = _ordering(True, True), _ordering(True, True), _ordering(True, False)
    desc, desc_nulls_first, desc_nulls_last = _ordering(False, False), _ordering(False, True), _ordering(False, False)

    def __eq__(self, other: object) -> Column:  # type: ignore[override]
        return call("=", self._expr, literal(other))

    def __ne__(self, other: object) -> Column:  # type: ignore[override]
        return call("not", (self == other)._expr)

    def between(self, lowerBound: Any, upperBound: Any) -> Column:
        return call(
            "and", call(">=", self._expr, literal(lowerBound))._expr, call("<=", self._expr, literal(upperBound))._expr
        )

    def isin(self, *cols: Any) -> Column:
        values = cols[0] if len(cols) == 1 and isinstance(cols[0], (list, set)) else cols
        if len(cols) == 1 and hasattr(type(cols[0]), "_subquery"):
            test: Column = cols[0]._subquery("In", [self._expr])
            return test
        return call("in", self._expr, *map(literal, values))

    def substr(self, startPos: int | Column, length: int | Column) -> Column:
        if type(startPos) is not type(length):
            message = (
                "Argument `{arg_name1}` and `{arg_name2}` should be the same type, got {arg_type1} and {arg_type2}."
            )
            types = {"arg_type1": type(startPos).__name__, "arg_type2": type(length).__name__}
            raise failure(PySparkTypeError, "NOT_SAME_TYPE", message, arg_name1="startPos", arg_name2="length", **types)
        checked("startPos", startPos, Column, int)
        return call("substr", self._expr, literal(startPos), literal(length))

    def __getitem__(self, key: Any) -> Column:
        if not isinstance(key, slice):
            return Column({"UnresolvedExtract": (self._expr, literal(key))})
        if key.step is not None:
            raise failure(PySparkValueError, "SLICE_WITH_STEP", "A slice of a Column cannot have a step.")
        return self.substr(key.start, key.stop)

    def __getattr__(self, name: str) -> Column:
        if name.startswith("__"):
            raise failure(PySparkAttributeError, "CANNOT_ACCESS_TO_DUNDER", "A field's name cannot start with __.")
        return self[name]

    def getItem(self, key: Any) -> Column:
        return self[key]

    def getField(self, name: Any) -> Column:
        return self[name]

    def withField(self, fieldName: str, col: Column) -> Column:
        checked("fieldName", fieldName, str)
        return call("with-field", self._expr, constant(fieldName), checked("col", col, Column)._expr)

    def dropFields(self, *fieldNames: str) -> Column:
        return call("drop-fields", self._expr, *map(constant, fieldNames))

    def alias(self, *alias: str, metadata: dict[str, Any] | None = None) -> Column:
        for name in alias:
            checked("alias", name, str)
        if len(alias) != 1:
            if metadata is not None:
                message = "Argument `{arg_name}` can only be provided for a single column."
                raise failure(PySparkValueError, "ONLY_ALLOWED_FOR_SINGLE_COLUMN", message, arg_name="metadata")
            return Column({"MultiAlias": (self._expr, list(alias))})
        import json

        text = json.dumps(metadata) if metadata else None
        return Column({"Alias": {"child": self._expr, "name": alias[0], "id": 0, "metadata": text}})

    name = alias

    def cast(self, dataType: DataType | str) -> Column:
        return self._cast(dataType, forgiving=False)

    astype = cast

    def try_cast(self, dataType: DataType | str) -> Column:
        return self._cast(dataType, forgiving=True)

    def _cast(self, to: DataType | str, forgiving: bool) -> Column:
        checked("dataType", to, DataType, str)
        return Column({"UnresolvedCast": (self._expr, to if isinstance(to, str) else to.json(), forgiving)})

    def when(self, condition: Column, value: Any) -> Column:
        return call("when", *self._branches("when"), checked("condition", condition, Column)._expr, literal(value))

    def otherwise(self, value: Any) -> Column:
        return call("when", *self._branches("otherwise"), literal(value))

    def _branches(self, method: str) -> list[Expr]:
        match self._expr:
            case {"UnresolvedFunction": {"name": "when", "args": list(args)}} if len(args) % 2 == 0:
                return args
        raise IllegalArgumentException(f"{method}() can only follow when(), and nothing can follow otherwise().")

    def over(self, window: WindowSpec) -> Column:
        from pyspark.sql.window import WindowSpec

        checked("window", window, WindowSpec)
        return Column({"Window": {"function": self._expr, "spec": window._spec}})

    def transform(self, f: Callable[[Column], Column]) -> Column:
        return f(self)

    def outer(self) -> Column:
        return call("outer reference", self._expr)

    def __iter__(self) -> NoReturn:
        raise failure(PySparkTypeError, "NOT_ITERABLE", "{objectName} is not iterable.", objectName="Column")

    def __contains__(self, item: object) -> NoReturn:
        message = "`in` does not work on a Column: use `contains` for a string, or `array_contains` for an array."
        raise failure(PySparkValueError, "CANNOT_APPLY_IN_FOR_COLUMN", message)

    def __bool__(self) -> NoReturn:
        message = (
            "Cannot convert column into bool (offending column: {column}): please use '&' for 'and', '|' for 'or', "
            "'~' for 'not' when building DataFrame boolean expressions."
        )
        raise failure(PySparkValueError, "CANNOT_CONVERT_COLUMN_INTO_BOOL", message, column=describe(self._expr))

    def __repr__(self) -> str:
        return f"Column<'{describe(self._expr)}'>"
