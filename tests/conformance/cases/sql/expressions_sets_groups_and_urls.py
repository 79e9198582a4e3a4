from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()

for element in ["x", "string(x)", "if(x = 3, double('nan'), x / 2)", "array(x)", "x % 2 = 0"]:
    made = f"transform(sequence(0, id), i -> element_at(transform(array({{}}), x -> if(x = 5, null, {element})), 1))"
    arrays = spark.range(0, 40, 6).select(
        F.expr(made.format("i * 7 % 17")).alias("a"), F.expr(made.format("i * 3 % 29")).alias("b")
    )
    sets = [F.array_distinct("a"), F.array_union("a", "b"), F.array_intersect("a", "b"), F.array_except("b", "a")]
    for row in arrays.select(*sets).collect():
        print(list(row))

texts = spark.createDataFrame([("a12 b345",), ("",), ("AB\n",), ("none",)], "text string")
for pattern in [r"(\d+)", r"(\d*)", r"(\d)|(b)", r"(\d)+", r"((\w)\d)", r"(?i)(a)", r"(?<w>[A-Z]+$)", r"((?<=b)\d)"]:
    found = [F.regexp_extract("text", pattern, 1), F.regexp_extract_all("text", F.lit(pattern), 1)]
    print(pattern, [tuple(row) for row in texts.select(*found).collect()])

urls = [
    "https://me:pw@shop.example:80/a/b:c?q=1&r=?2#top?x",
    "http://shop.example?q=/a",
    "http://shop.example#a/b",
    "//shop.example/a",
    "file:///data/a",
    "mailto:me@shop.example?q=1#x",
    "a/b:c?q=",
    "git+ssh://[::1]/x",
    "http://under_score/a",
    "http://shop.example/a#b#c",
    "?q=1",
    "",
]
parts = ["PROTOCOL", "AUTHORITY", "USERINFO", "HOST", "FILE", "PATH", "QUERY", "REF", "host"]
columns = [F.try_parse_url("url", F.lit(part)) for part in parts] + [F.try_parse_url("url", F.lit("QUERY"), F.lit("q"))]
for row in spark.createDataFrame([(url,) for url in urls], "url string").select("url", *columns).collect():
    print(list(row))
