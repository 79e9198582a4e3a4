"""Names of several parts, such as ``db.`my table` ``, as text and as lists."""

from pyspark.sql._engine import spell


def quoted(*parts: str) -> str:
    return ".".join(f"`{part.replace('`', '``')}`" for part in parts)


def name_parts(name: str) -> list[str]:
    return spell("NameParts", str(name)) if "." in name or "`" in name else [name]
