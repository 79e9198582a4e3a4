"""Arguments that are usually constant change from row to row, and values lie at the edges of the short ways."""

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[3]").config("spark.sql.session.timeZone", "UTC").getOrCreate()


def show(columns, rows, *expressions):
    table = spark.sql(f"SELECT * FROM VALUES {rows} AS t({columns})").coalesce(1).localCheckpoint()
    for expression in expressions:
        try:
            print(expression, [row[0] for row in table.selectExpr(f"string({expression})").collect()])
        except PySparkException as error:
            print(expression, error.getCondition())


SETS = "array_distinct(a)", "array_union(a, b)", "array_intersect(a, b)", "array_except(a, b)", "array_remove(a, b[0])"
show("a, b", "(sequence(40, 1), array(7, 50)), (array(2, NULL, 2, NULL), array(NULL, 3)), (array(), array(1))", *SETS)
show("a, b", "(array(double('NaN'), 1.5D, double('NaN')), array(double('NaN'))), (array(2D), array(1D, 1D))", *SETS)
show("a, b", "(array(array('é'), array(), array('é'), NULL), array(array('é'), NULL))", *SETS)

MAPS = "map(k, 1, 'b', 2)", "map_concat(map(k, 1), map('b', 2, 'c', 3))", "str_to_map(concat(k, s, '1,b'), ',', s)"
for policy in "EXCEPTION", "LAST_WIN":
    spark.conf.set("spark.sql.mapKeyDedupPolicy", policy)
    show("k, s", "('a', ':'), ('', '='), ('d', '[;]')", *MAPS)
    show("k, s", "('a', ':'), ('b', ':')", *MAPS)
    show("k, s", "('a', ':'), (NULL, ':')", *MAPS)

show(
    "t, zone, unit",
    ", ".join(
        f"(timestamp'{time}', '{zone}', '{unit}')"
        for time, zone, unit in [
            ("2024-03-10 09:30:15", "Asia/Kolkata", "month"),
            ("2024-03-10 09:30:15", "America/Los_Angeles", "Hour"),
            ("1969-12-31 23:59:59", "America/Los_Angeles", "hour"),
            ("1600-02-29 01:00:00", "+01:00", "none"),
            ("2000-01-31 00:00:00", "+02:00", "yy"),
        ]
    ),
    *("from_utc_timestamp(t, zone)", "to_utc_timestamp(t, zone)", "date_trunc(unit, t)", "trunc(t, unit)"),
    *("t + INTERVAL 1 MONTH", "t - INTERVAL 400 DAYS", "date(t) + INTERVAL 13 MONTHS"),
)
show(
    "s, pattern",
    "('Tymczak,  Ashcraft', ', +'), ('Pfister é~*1', '[a-f]'), (repeat('ab ', 45), ' a'), ('', 'x*'), (NULL, 'x')",
    *("size(split(s, pattern))", "regexp_count(s, pattern)", "regexp_extract_all(substr(s, 1, 20), pattern, 0)"),
    *("soundex(s)", "mask(s)", "url_encode(s)", "base64(s)", "string(unbase64(base64(s))) = s", "sha1(s)", "hex(s)"),
)
HOSTS = "me:pw@a.b:80", "a_b", "[::1]:8", "a@b@c", "a.b:x", "a.b/%4", "a.b/%4g", "a.b/%41?q=%", "a.b?q=%2F#f"
show(
    "url",
    ", ".join(f"('http://{host}')" for host in HOSTS),
    *(f"try_parse_url(url, '{part}')" for part in ("HOST", "USERINFO", "AUTHORITY", "PATH", "QUERY")),
)
EDGES = "9223372036854775807", "-9223372036854775808", "9223372036854775808", "-15", "25"
show(
    "x, y",
    ", ".join(f"(CAST('{x}' AS decimal(19, 0)), CAST('{y}' AS decimal(19, 0)))" for x in EDGES for y in EDGES[:4]),
    *("x * y", "x / y", "x % y", "round(x, -1)", "bround(x, -1)", "floor(x / 10)", "ceil(x / 10)", "hash(x)"),
)
show(
    "text",
    r"""('{"a":1.5,"b":"x"}'), ('{"a":1.,"b":"x"}'), ('{"a":1.2.3}'), ('{"a":12e1 ,"b":"\\n\\u00e9"}'), ('{"a":1x}')""",
    "from_json(text, 'a double, b string')",
)
