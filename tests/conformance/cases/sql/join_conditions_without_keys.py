from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.conf.set("spark.sql.shuffle.partitions", "3")

for name, rows, parts in [("few", 5, 1), ("many", 40, 2), ("nobody", 0, 1)]:
    spark.range(0, rows, 1, parts).selectExpr(
        "id",
        "if(id % 4 = 3, null, id * 7 % 11) as n",
        "if(id % 5 = 4, null, concat('w', id % 6)) as word",
        "concat('^w[0-', id % 3, ']$') as pattern",
        "if(id % 7 = 2, null, sequence(id % 3, id % 5)) as list",
        "named_struct('low', id % 4, 'text', string(id)) as pair",
    ).createOrReplaceTempView(name)

conditions = [
    "a.n between b.n - 1 and b.n + 1",
    "a.word rlike b.pattern or a.n is null",
    "a.word like concat(b.word, '%') and a.id <> b.id",
    "array_contains(b.list, a.n) or a.pair < b.pair",
    "case when b.n <> 0 then a.id / b.n > 2 end",
    "a.n in (b.n, b.id, 3) and cast(b.pair.text as int) < size(cast(a.list as array<string>))",
    "a.n = b.n and array_max(b.list) < a.id and a.word >= b.word",
]
for condition in conditions:
    print(condition)
    for left, right in [("few", "many"), ("many", "few"), ("many", "nobody")]:
        for kind in ["inner", "left", "right", "full", "left semi", "left anti"]:
            columns = "a.id" if " " in kind else "a.id, b.id"
            query = f"select /*+ broadcast(b) */ {columns} from {left} a {kind} join {right} b on {condition}"
            rows = [tuple(row) for row in spark.sql(query).collect()]
            if kind in ("right", "full"):
                rows.sort(key=str)
            print(" ", left, kind, right, len(rows), rows[:6], rows[-2:])

lambdas = "exists(a.list, x -> x > b.n) and forall(b.list, y -> y <= a.id)"
pairs = spark.sql(f"select /*+ shuffle_replicate_nl(b) */ a.id, b.id from few a join many b on {lambdas}")
print([tuple(row) for row in pairs.collect()])
