"""Times workloads, the same way on real Spark and in the browser. Usage: workloads.py [NAME or GROUP...]

To add one, write a function that makes a round's input and returns the work to time. Every round has its own data, so
no result can be reused; the checksums of the answers are compared between the two sides.
"""

import json
import random
import shutil
import sys
import time
import zlib
from functools import partial
from operator import add
from pathlib import Path

from pyspark.sql import Row, SparkSession, Window
from pyspark.sql import functions as F

MILLION = 1_000_000
WORKLOADS = {}

spark = SparkSession.builder.master("local[3]").config("spark.sql.shuffle.partitions", 3).getOrCreate()
sc = spark.sparkContext


def workload(group, target, warm_ups, rounds):
    """`target` is how many times faster than Spark it must be."""

    def register(prepare, name=None):
        WORKLOADS[name or prepare.__name__] = (prepare, group, target, warm_ups, rounds)

    return register


small = workload("small", target=20, warm_ups=10, rounds=15)
dataframe = workload("dataframe", target=1, warm_ups=3, rounds=5)


@small
def chennai_totals(rng):
    rows = [(city, rng.randrange(10_000)) for city in ("Chennai", "Hyderabad", "Chennai", "Bangalore")]
    return lambda: sorted(spark.createDataFrame(rows, ["city", "amount"]).groupBy("city").sum("amount").collect())


@small
def five_pairs(rng):
    pairs = [(key, rng.randrange(100)) for key in (2, 1, 2, 3, 3)]
    return lambda: sc.parallelize(pairs).reduceByKey(lambda a, b: a + b).collect()


@small
def stateful_batch(rng):
    """One batch of a running query: from a file of 100 rows landing, to the totals in a table. State has 20 keys."""
    folder = Path("arrivals")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()

    def stage(name):
        (folder / f".{name}").write_text("".join(f"k{rng.randrange(20)},{rng.randrange(1000)}\n" for _ in range(100)))

    def run_batch(name):
        (folder / f".{name}").rename(folder / name)
        query.processAllAvailable()
        return sorted(spark.table("totals").collect())

    totals = spark.readStream.schema("key string, amount int").csv(str(folder)).groupBy("key").sum("amount")
    query = totals.writeStream.outputMode("complete").format("memory").queryName("totals").start()
    stage("first")
    run_batch("first")
    stage("second")
    return lambda: run_batch("second")


def at_both_sizes(prepare):
    workload("rdd", target=2, warm_ups=1, rounds=3)(prepare)
    workload("rdd", target=2, warm_ups=3, rounds=5)(partial(prepare, size=100_000), f"{prepare.__name__}_100k")


@at_both_sizes
def word_count(rng, size=MILLION):
    words = [f"w{int(20_000 ** rng.random())}" for _ in range(size)]
    lines = [" ".join(words[start : start + 10]) for start in range(0, size, 10)]
    return lambda: sorted(sc.parallelize(lines).flatMap(str.split).map(lambda w: (w, 1)).reduceByKey(add).collect())


@at_both_sizes
def join(rng, size=MILLION):
    orders = [(rng.randrange(size // 10), number) for number in range(size)]
    customers = [(key, rng.randrange(100)) for key in range(size // 10)]
    return lambda: sc.parallelize(orders).join(sc.parallelize(customers)).map(lambda kv: kv[1][0] * kv[1][1]).sum()


@at_both_sizes
def sort_by_key(rng, size=MILLION):
    pairs = [(rng.randrange(10**9), number) for number in range(size)]
    return lambda: sc.parallelize(pairs).sortByKey().collect()


def draw(rng, below):
    """A column of evenly spread numbers, which both sides compute alike."""
    return F.pmod(F.xxhash64("id", F.lit(rng.randrange(10**9))), F.lit(below))


def sales(rng):
    """A million orders of 200,000 customers in 20 cities."""
    return spark.range(MILLION).select(
        "id",
        draw(rng, 200_000).alias("customer"),
        F.concat(F.lit("City number "), draw(rng, 20)).alias("city"),
        F.concat_ws(" ", F.lit("Item"), F.hex(draw(rng, 50_000)), F.lit("size"), draw(rng, 50)).alias("product"),
        (draw(rng, 10) + 1).cast("int").alias("quantity"),
        (draw(rng, 40_000) / 4).alias("price"),
    )


def cached(frame):
    frame.cache().count()
    return frame


def digest(frame):
    """Needs every value of every row, so that neither optimizer can leave work out."""
    return frame.agg(F.count("*"), F.sum(F.hash(*frame.columns))).collect()


def selected(frame, *columns):
    return lambda: digest(frame.select(*columns).toDF(*"abcdef"[: len(columns)]))


udfs = workload("udf", target=2, warm_ups=2, rounds=3)


@udfs
def udf_of_numbers(rng):
    orders = cached(sales(rng).select("quantity", "price"))
    with_tax = F.udf(lambda quantity, price: quantity * price * 1.18, "double")
    return lambda: digest(orders.select(with_tax("quantity", "price").alias("total")))


@udfs
def udf_of_strings(rng):
    orders = cached(sales(rng).select("product"))
    return lambda: digest(orders.select(F.udf(lambda name: name.split()[1].lower())("product").alias("code")))


@udfs
def lambda_of_rows(rng):
    orders = cached(sales(rng))
    return lambda: orders.rdd.map(lambda row: row.quantity * row.price).sum()


@dataframe
def csv_scan(rng):
    path = f"sales-{rng.randrange(10**9)}"
    orders = sales(rng)
    orders.write.csv(path, header=True, mode="overwrite")
    return lambda: digest(spark.read.csv(path, schema=orders.schema, header=True))


@dataframe
def group_few_keys(rng):
    orders = cached(sales(rng))
    totals = [F.count("*"), F.sum(orders.quantity * orders.price), F.avg("price"), F.max("quantity")]
    return lambda: sorted(orders.groupBy("city").agg(*totals).collect())


@dataframe
def group_many_keys(rng):
    orders = cached(sales(rng))
    return lambda: digest(orders.groupBy("customer").agg(F.count("*"), F.sum("price"), F.max("quantity")))


@dataframe
def sort_merge_join(rng):
    orders = cached(sales(rng).select("id", "customer", "price"))
    payments = cached(spark.range(MILLION).select(draw(rng, MILLION).alias("id"), draw(rng, 1000).alias("paid")))
    return lambda: digest(orders.join(payments.hint("merge"), "id"))


@dataframe
def broadcast_join(rng):
    orders = cached(sales(rng).select("id", "customer", "price"))
    name = F.concat(F.lit("Customer "), draw(rng, 10**6)).alias("name")
    customers = cached(spark.range(200_000).select(F.col("id").alias("customer"), name))
    return lambda: digest(orders.join(F.broadcast(customers), "customer"))


@dataframe
def order_by(rng):
    orders = cached(sales(rng).select("id", "city", "price"))
    # Spark drops a sort under a sum, but not under a list, whose order it decides.
    every_thousandth = F.collect_list(F.when(orders.id % 1000 == 0, F.struct(*orders.columns)))
    return lambda: orders.orderBy(F.desc("price"), "id").agg(every_thousandth).collect()


@dataframe
def window(rng):
    orders = cached(sales(rng).select("id", "customer", "price"))
    history = Window.partitionBy("customer").orderBy("id")
    columns = [F.row_number().over(history), F.sum("price").over(history), F.lag("price").over(history)]
    return lambda: digest(orders.select("*", *columns).toDF(*"abcdef"))


@dataframe
def string_functions(rng):
    orders = cached(sales(rng).select("city", "product"))
    columns = [
        F.upper("product"),
        F.concat_ws("/", F.lower("city"), F.substring("product", 6, 4)),
        F.length(F.trim("product")),
        F.split("product", " ")[1],
        F.regexp_replace("product", "[0-9]+$", "N"),
        F.col("product").like("%A%size 1%"),
    ]
    return selected(orders, *columns)


breadth = workload("breadth", target=1, warm_ups=2, rounds=3)


@breadth
def collect(rng):
    orders = cached(sales(rng))
    return lambda: orders.collect()[::1000]


@breadth
def create_from_rows(rng):
    rows = [Row(id=number, city=f"City {rng.randrange(20)}", price=rng.random()) for number in range(100_000)]
    return lambda: digest(spark.createDataFrame(rows))


def written(rng, kind):
    orders = cached(sales(rng).select("id", "city", "price"))
    return lambda: orders.write.save("written", kind, "overwrite")


def read_back(rng, kind):
    written(rng, kind)()
    return lambda: digest(spark.read.load("written", kind))


for kind in "csv", "json", "parquet":
    breadth(partial(written, kind=kind), f"write_{kind}")
for kind in "json", "parquet":
    breadth(partial(read_back, kind=kind), f"read_{kind}")


@breadth
def dates(rng):
    times = cached(spark.range(MILLION).select(F.timestamp_seconds(draw(rng, 2 * 10**9)).alias("at")))
    reread = F.to_timestamp(F.date_format("at", "dd/MM/yyyy HH:mm"), "dd/MM/yyyy HH:mm")
    return selected(times, F.year("at"), F.dayofweek("at"), F.date_trunc("month", "at"), reread)


@breadth
def decimals(rng):
    orders = cached(sales(rng).select("city", F.col("price").cast("decimal(12, 2)")))
    totals = [F.expr("sum(price * 1.18)"), F.avg("price"), F.expr("sum(price / 3)")]
    return lambda: sorted(orders.groupBy("city").agg(*totals).collect())


@breadth
def numbers_as_text(rng):
    label = F.format_string("%s-%05d", "city", "quantity")
    return selected(cached(sales(rng)), F.format_number("price", 2), F.expr("string(price * 123456.789)"), label)


@breadth
def regex_groups(rng):
    columns = F.regexp_extract("product", r"(\w+) (\d+)", 2), F.col("product").rlike("A.*F")
    return selected(cached(sales(rng)), *columns)


@breadth
def digests(rng):
    return selected(cached(sales(rng)), F.md5("product"), F.sha2("product", 256))


@breadth
def array_functions(rng):
    doubled = F.transform(F.array("id", "customer"), lambda number: number * 2)
    return selected(cached(sales(rng)), F.aggregate(doubled, F.lit(0).cast("long"), lambda a, b: a + b))


@breadth
def array_sets(rng):
    numbers = F.array(draw(rng, 7), draw(rng, 7), draw(rng, 7))
    arrays = cached(spark.range(MILLION).select(numbers.alias("a"), F.array(draw(rng, 7), draw(rng, 7)).alias("b")))
    return selected(arrays, F.array_distinct("a"), F.array_union("a", "b"), F.array_except("a", "b"))


@breadth
def maps(rng):
    amounts = F.create_map(F.lit("quantity"), "quantity", "city", "customer")
    return selected(cached(sales(rng)), F.map_values(F.transform_values(amounts, lambda _, amount: amount + 1)))


@breadth
def urls(rng):
    url = F.concat(F.lit("https://shop.example/find?q="), F.url_encode("product"))
    return selected(cached(sales(rng)), F.parse_url(url, F.lit("QUERY"), F.lit("q")))


@breadth
def range_join(rng):
    orders, bands = cached(sales(rng).select("price")), spark.range(0, 10_000, 500)
    return lambda: digest(orders.join(bands, orders.price.between(bands.id, bands.id + 499)))


@breadth
def round_robin(rng):
    orders = cached(sales(rng))
    return lambda: digest(orders.repartition(8))


@breadth
def collect_lists(rng):
    lists = F.sort_array(F.collect_list("quantity")).alias("a"), F.size(F.collect_set("city")).alias("b")
    orders = cached(sales(rng))
    return lambda: digest(orders.groupBy("customer").agg(*lists))


@breadth
def pivot(rng):
    orders = cached(sales(rng))
    return lambda: digest(orders.groupBy("customer").pivot("quantity").sum("price"))


@workload("graph", target=3, warm_ups=3, rounds=5)
def page_rank(rng):
    """From a file of 100,000 edges to the ten highest ranks, in 10 iterations. On real Spark it is GraphX."""
    pages, path = 10_000, f"links-{rng.randrange(10**9)}.txt"
    with open(path, "w") as file:
        file.writelines(f"{edge % pages} {int(pages * rng.random() ** 2)}\n" for edge in range(100_000))

    def graphx():
        scope = sc._jvm.org.apache.spark
        level, tag = scope.storage.StorageLevel.MEMORY_ONLY(), sc._jvm.scala.reflect.ClassTag.Int()
        graph = scope.graphx.GraphLoader.edgeListFile(sc._jsc.sc(), path, False, 3, level, level)
        ranks = scope.graphx.lib.PageRank.run(graph, 10, 0.15, tag, tag).vertices().toJavaRDD()
        return scope.api.java.JavaPairRDD.fromJavaRDD(ranks).values().top(10)

    def graphframes():
        from graphframes import GraphFrame

        graph = GraphFrame(spark.range(pages), spark.read.csv(path, "src long, dst long", sep=" "))
        return [row.pagerank for row in graph.pageRank(maxIter=10).vertices.orderBy(F.desc("pagerank")).take(10)]

    return lambda: [round(rank, 8) for rank in (graphframes if sys.platform == "emscripten" else graphx)()]


learning = workload("ml", target=3, warm_ups=3, rounds=5)


def labelled_points(rng):
    """100,000 rows of 20 features, cached. The label follows from most of them, with noise."""
    from pyspark.ml.feature import VectorAssembler

    names = [f"x{number}" for number in range(20)]
    points = spark.range(100_000).select("id", *((draw(rng, 10**6) / 10**5).alias(name) for name in names))
    score = sum((F.col(name) - 5) * rng.uniform(-1, 1) for name in names[:15]) + (draw(rng, 2001) - 1000) / 200
    assembled = VectorAssembler(inputCols=names, outputCol="features").transform(points)
    return cached(assembled.select("features", (score > 0).cast("double").alias("label")))


@learning
def logistic_regression(rng):
    from pyspark.ml.classification import LogisticRegression

    points = labelled_points(rng)
    return lambda: [round(float(value), 5) for value in LogisticRegression(regParam=0.001).fit(points).coefficients]


@learning
def random_forest(rng):
    from pyspark.ml.classification import RandomForestClassifier

    points, forest = labelled_points(rng), RandomForestClassifier(seed=rng.randrange(1000))
    return lambda: [round(float(share), 6) for share in forest.fit(points).featureImportances.toArray()]


@learning
def k_means(rng):
    from pyspark.ml.clustering import KMeans

    points, means = labelled_points(rng), KMeans(k=10, seed=rng.randrange(1000))
    return lambda: means.fit(points).summary.clusterSizes


@learning
def als(rng):
    """100,000 ratings by 2,000 users of 1,000 items, with the default rank, iterations and blocks."""
    from pyspark.ml.recommendation import ALS

    pairs = spark.range(100_000).select("id", draw(rng, 2000).alias("user"), draw(rng, 1000).alias("item"))
    ratings = cached(pairs.withColumn("rating", (pairs.user % 7 * (pairs.item % 5)) % 4 + draw(rng, 2) + 1))
    learner = ALS(seed=rng.randrange(1000))
    return lambda: round(learner.fit(ratings).userFactors.agg(F.avg(F.abs(F.col("features")[0]))).first()[0], 3)


chosen = sys.argv[1:] or WORKLOADS
for unknown in set(chosen) - set(WORKLOADS) - {group for _, group, *_ in WORKLOADS.values()}:
    sys.exit(f"There is no workload {unknown}. There are: {', '.join(WORKLOADS)}")
for name, (prepare, group, target, warm_ups, rounds) in WORKLOADS.items():
    if name not in chosen and group not in chosen:
        continue
    times, answers = [], []
    for seed in range(warm_ups + rounds):
        work = prepare(random.Random(seed))
        start = time.perf_counter()
        answer = work()
        times.append((time.perf_counter() - start) * 1000)
        answers.append(zlib.crc32(repr(answer).encode()))
        del work, answer
        spark.catalog.clearCache()
        for query in spark.streams.active:
            query.stop()
    row = {"name": name, "group": group, "target": target, "times": times[warm_ups:], "answers": answers}
    print(json.dumps(row), flush=True)
