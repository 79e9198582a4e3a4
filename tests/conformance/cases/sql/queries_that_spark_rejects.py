from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[2]").config("spark.sql.shuffle.partitions", 2).getOrCreate()
t = spark.range(0, 4, 1, 2).selectExpr(
    "id", "id % 2 as k", "string(id) as s", "map('a', id) as m", "array(id) as a", "named_struct('p', id) as st"
)
t.createOrReplaceTempView("t")
spark.udf.register("u", lambda x: x, "long")
spark.sql("create temporary function f(x bigint) returns bigint return x + 1")
spark.sql("create temp view v as select id n, id % 2 j from range(3)")

for query in """
select k from t group by k having max(sum(id)) > 0
select k from t group by k order by max(sum(id))
select k from t group by k having sum(id) filter (where sum(id) > 0) > 0
select sum(id) filter (where max(id) > 0) from t
select sum(id) filter (where rank() over (order by id) > 0) from t
select sum(rank() over (order by id)) from t
select k from t group by k having sum(rank() over (order by id)) > 0
select sum(id) from t group by rank() over (order by id)
select sum(distinct id) over (partition by k) from t
select rank() over () from t
select lag(id) over (order by id rows between 1 preceding and current row) from t
select sum(id) over (order by s range between 1 preceding and current row) from t
select sum(id) over (order by id, k range between 1 preceding and current row) from t
select sum(id) over (order by id rows between 1 following and 1 preceding) from t
select sum(id) over (order by m) from t
select sum(id) over w from t
select upper(s) over () from t
select ntile(k) over (order by id) from t
select ntile(0) over (order by id) from t
select nth_value(id, 0) over (order by id) from t
select id from t order by m
select distinct m from t
select m from t intersect select m from t
select max(m) from t
select collect_set(m) from t
select hash(m) from t
select 1 from t x join t y on x.m = y.m
select 1 from t x join t y on sum(x.id) = y.id
select 1 from t x join t y on rank() over (order by x.id) = y.id
select 1 from t x join t y using (nothing)
select id from t order by explode(a)
select id from t order by sum(id)
select explode(explode(array(a))) from t
select explode(a) as (x, y) from t
select grouping(k) from t group by k
select grouping(s) from t group by cube(k)
select grouping_id(s) from t group by cube(k)
select id from t limit -1
select id from t limit 1.5
select id from t limit null
select id from t offset -1
select (select id, k from t) from t
select id from t where (id, k) in (select id from t)
select id from t union select id, k from t
select a from t union select st from t
select * from values (1, 2), (3)
select * from values (rand(1) + id)
select * from values (array(1)), (1)
select * from t as u(x, y)
with c as (select 1), c as (select 2) select * from c
select count(distinct *), count(t.*) from t
select sum(*) from t
select percentile(id, 2) from t
select percentile(id, k) from t
select percentile_approx(id, 0.5, 0) from t
select transform(a, (x, y, z) -> x) from t
select transform(a, (x, x) -> x) from t
select transform(a, x -> sum(x)) from t
select transform(a, x -> (select max(id) from t)) from t
select filter(a, x -> x) from t
select * from t tablesample (200 percent)
select * from t pivot (id for k in (0, 1))
select * from t unpivot (v for n in (id, a))
select st.q from t
select id.q from t
select a['x'] from t
select named_struct(s, id) from t
select round(id, k) from t
select sum(rank()) from t
select k from t group by k order by sum(rank() over (order by id))
select sum(explode(a)) from t
select sum(explode(a)) over () from t
select sum(max(id) over ()) from t group by rollup(k)
select k, sum(id) n, rank() over (order by n) r from t group by k
select k, sum(id) n from t group by k having n > 1 order by rank() over (order by n)
select k, count(*) from t group by k having rank() over (order by k) = 1
select k, (select max(id) from t y where y.k = x.k) z from t x group by k
select id from t limit (select 1)
select x.id from t x left join t y on x.id = (select max(id) from t z where z.k = y.k)
select id, x from t lateral view explode(array(sum(id))) e as x
select id, x from t lateral view explode(array(rank() over (order by id))) e as x
select id, x from t lateral view upper(s) e as x
select k from t where grouping(k) = 0 group by rollup(k)
select k, rank() over (order by k) r, count(*) c from t group by all
select rank() over (order by id) r from t group by r
select rank() over (order by id) r from t group by 1
select explode(a) x from t group by x
select * from values (sum(1))
select * from values (rank() over (order by 1))
select * from values (explode(array(1)))
select * from values ((select 1))
select * from range(sum(1))
select * from range((select 2))
select id from t limit sum(1)
select id from t union select k from t order by sum(id)
select id from t union select k from t order by k
select id from t order by row_number() over (order by id desc) limit 1
select id, row_number() over (order by id desc) r from t order by row_number() over (order by id desc) limit 1
select id from t sort by row_number() over (order by id desc)
select k, explode(collect_list(id)) x, x + 1 y from t group by k
select id+1 x, sum(id) over (partition by x) y from t
select id+1 x, sum(x) y from t group by id
select id+1 x, (select max(id) from t u where u.id < x) y from t
select count(t.*) from t
select k, (select max(id) from t y where y.k = x.k) + sum(id) z from t x group by k
select k from t x group by k order by (select max(id) from t y where y.k = x.k)
select id, k from t x order by (select max(id) from t y where y.k = x.k), id limit 1
select * from values (rand(1) < 2)
select grouping_id() from t
select k from t group by k order by grouping(k)
select grouping_id(k) g from t group by grouping sets ((k),(s))
select id+1 x, x+1 y from t where x > 1
select id+1 x, id+2 x, x from t
select * from values (u(1))
select id from t where exists (select 1 from v where u(n + id) = 2)
select (select max(n) from v) z from t order by n
""".strip().splitlines():
    try:
        print(query, "=>", spark.sql(query).collect())
    except Exception as error:
        print(query, "=>", type(error).__name__, error.getCondition())
