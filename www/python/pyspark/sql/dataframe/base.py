"""What every DataFrame method builds on: the handle of a plan in the engine, and that plan's schema."""

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, Self

from pyspark._sandbox import engine, lineage
from pyspark.sql._engine import tell_time
from pyspark.sql._names import quoted
from pyspark.sql.column import Column, named, to_expr
from pyspark.sql.column_expr import Expr
from pyspark.sql.types import StructType, _parse_datatype_json_string

if TYPE_CHECKING:
    from pyspark.sql.session import SparkSession

type Name = Column | str


def unpacked(args: tuple[Any, ...]) -> tuple[Any, ...]:
    """Most methods take their columns one by one, or in one list."""
    return tuple(args[0]) if len(args) == 1 and isinstance(args[0], list | tuple | set) else args


def exprs(columns: Iterable[Name]) -> list[Expr]:
    return [to_expr(column) for column in columns]


class Frame:
    def __init__(self, session: SparkSession, handle: int, node: int) -> None:
        self.sparkSession, self._handle, self._node = session, handle, node
        self.is_cached = False
        engine.release_with(self, "Sql", {"Release": handle})

    @classmethod
    def _define(cls, session: SparkSession, definition: lineage.defining, variant: str, content: object) -> Self:
        session.sparkContext._check_running()
        defined = session._line.request("Define", {"node": definition.node, "definition": {variant: content}})
        if definition.kind == "source" and defined["parents"]:
            definition.kind, definition.parents = "narrow", defined["parents"]
        if defined["wide"]:
            definition.kind = "wide"
        return cls(session, defined["handle"], definition.node)

    def _transform(self, method: str, variant: str, content: object = None, other: Frame | None = None) -> Self:
        inputs: list[Frame] = [self] if other is None else [self, other]
        inputs[-1].sparkSession.sparkContext._check_running()
        with lineage.defining(method, "narrow", [frame._node for frame in inputs]) as definition:
            transformation = engine.tagged(variant, content)
            handles = [frame._handle for frame in inputs]
            return self._define(
                self.sparkSession, definition, "Transform", {"inputs": handles, "transformation": transformation}
            )

    def _ask(self, variant: str, content: object = None) -> Any:
        self.sparkSession.sparkContext._check_running()
        tell_time()
        return self.sparkSession._line.request("Frame", (self._handle, engine.tagged(variant, content)))

    def _act(self, method: str, variant: str, content: object = None) -> Any:
        with lineage.action(method, self._node):
            return self._ask(variant, content)

    def __reduce__(self) -> NoReturn:
        raise engine.driver_only()

    @cached_property
    def isStreaming(self) -> bool:
        return bool(self.sparkSession._line.streaming("IsStreaming", self._handle))

    @cached_property
    def _schema(self) -> str:
        return str(self._ask("Schema"))

    @cached_property
    def schema(self) -> StructType:
        return self._fresh_schema()

    def _fresh_schema(self) -> StructType:
        """The student may change the object that `schema` gives."""
        schema = _parse_datatype_json_string(self._schema)
        assert isinstance(schema, StructType)
        return schema

    @cached_property
    def _names(self) -> list[str]:
        return self._fresh_schema().fieldNames()

    @property
    def columns(self) -> list[str]:
        return list(self._names)

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        return [(field.name, field.dataType.simpleString()) for field in self.schema.fields]

    def _column(self, name: str) -> Column:
        return named(name, self._ask("Column", name))

    def _subquery(self, kind: str, values: list[Expr]) -> Column:
        plan = self.sparkSession._line.request("Subquery", self._handle)
        return Column({"Subquery": {"kind": kind, "plan": plan, "values": values, "outer": [], "data_type": None}})

    def _column_at(self, position: int) -> Column:
        return self._column(quoted(self._names[position]))
