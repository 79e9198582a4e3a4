"""Between columns of vectors and columns of arrays."""

from pyspark._sandbox import absent
from pyspark.ml import _engine
from pyspark.sql import Column

__all__ = ["array_to_vector", "vector_to_array"]


def vector_to_array(col: Column | str, dtype: str = "float64") -> Column:
    return _engine.call("vector_to_array", [col], dtype=str(dtype))


def array_to_vector(col: Column | str) -> Column:
    return _engine.call("array_to_vector", [col])


__getattr__ = absent.refusing(__name__, "predict_batch_udf")
