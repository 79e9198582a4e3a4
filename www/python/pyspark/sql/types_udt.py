"""Types whose values are Python objects, stored as values of another type. The engine knows those of `pyspark.ml`."""

from typing import Any

from pyspark.errors import unsupported
from pyspark.sql.types_atomic import DataType

KNOWN = ("pyspark.ml.linalg.VectorUDT", "pyspark.ml.linalg.MatrixUDT")


def _refusal() -> Exception:
    return unsupported("user-defined types other than pyspark.ml's vectors and matrices")


class UserDefinedType(DataType):
    def __init__(self) -> None:
        if self._class_name() not in KNOWN:
            raise _refusal()

    @classmethod
    def _class_name(cls) -> str:
        return f"{cls.module()}.{cls.__name__}"

    @classmethod
    def module(cls) -> str:
        return cls.__module__

    @classmethod
    def scalaUDT(cls) -> str:
        return cls._class_name().replace("pyspark", "org.apache.spark")

    @classmethod
    def sqlType(cls) -> DataType:
        raise _refusal()

    def serialize(self, obj: Any) -> Any:
        raise _refusal()

    def deserialize(self, datum: Any) -> Any:
        raise _refusal()

    def toInternal(self, obj: Any) -> Any:
        return None if obj is None else self.serialize(obj)

    def fromInternal(self, obj: Any) -> Any:
        return None if obj is None else self.deserialize(obj)

    def jsonValue(self) -> dict[str, Any]:
        names = {"class": self.scalaUDT(), "pyClass": self._class_name()}
        return {"type": "udt", **names, "sqlType": self.sqlType().jsonValue()}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> UserDefinedType:
        from pyspark.ml import linalg

        if json.get("pyClass") not in KNOWN:
            raise _refusal()
        found: UserDefinedType = getattr(linalg, json["pyClass"].rpartition(".")[2])()
        return found
