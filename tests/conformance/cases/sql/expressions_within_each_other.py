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
select sum(id) filter (where k = 1) over () from t
select id from t distribute by m
select sum(rank() over (order by id)) over () from t
select lag(rank() over (order by id)) over (order by id) from t
select sum(id) over (order by rank() over (order by id)) from t
select sum(id) over (partition by max(id) over ()) from t
select sum(sum(id)) over () from t
select distinct k, count(*) over (partition by k) c from t order by c
select id from t qualify row_number() over (partition by k order by id) = 1
select sum((select max(id) from t)) x from t
select sum(id) over (order by (select max(id) from t), id) x from t
select id, sum((select max(id) from t y where y.k = x.k)) over (order by id) z from t x
select k from t x group by k having sum(id) > (select avg(id) from t y where y.k = x.k)
select explode((select collect_list(id) from t)) x
select * from explode((select collect_list(id) from t))
select case when id in (select k from t) then 1 else 0 end x from t
select sum(case when exists (select 1 from t y where y.id > x.id) then 1 end) z from t x
select count(*) filter (where id in (select k from t)) z from t
select id, x from t lateral view explode((select collect_list(k) from t)) e as x where id = 0
select k, explode(collect_list(id)) x, rank() over (order by k) r from t group by k
select k, sum(id) from t group by rollup(k) having grouping(k) = 0 and max(s) > '2' order by grouping_id()
select sum(grouping(k)) from t group by rollup(k)
select k, (select count(*) from t) c from t group by rollup(k)
select k, count(*) c from t group by all having c > 1 order by all
select sum(1) over () x, count(*) y
select explode(array(id,id)) x, row_number() over (order by id) r from t
select row_number() over (order by id) r, explode(array(id,id)) x from t
select explode(array(id,id)) x, count(*) over () r from t
select k, explode(collect_list(id)) x, count(*) over () r from t group by k
select explode(array(count(*) over (), sum(id))) x from t group by k
select k, (select max(id) from t) + count(*) over () r, explode(array(1,2)) x from t group by k
select explode(array(id,id+1)) x, explode(array(x,x)) y from t
select explode(array(id,id+1)) x, x y, y+1 z from t
select posexplode(a) as (p, x), p + x y from t
select explode(a), col + 1 y from t
select x + 1 y, explode(a) x from t
select id+1 x, x + sum(id) over () y from t
select id+1 x, x * 2 y from t qualify rank() over (order by x) = 1
select k, sum(id) n from t group by k qualify rank() over (order by n) = 1
select k+1 x, sum(id) + x y from t group by k
select k+1 x, x + 1 z, sum(id) y from t group by x
select sum(id) n, n + 1 m, rank() over (order by k) r from t group by k
select rand(1) x, x = x y from t limit 0
select count(*) from (select rand() x, x y from t) where x <> y
select count(*) from (select uuid() x, x y from t) where x <> y
select id+1 x, transform(a, e -> e + x) y from t
select count(st.*) from t
select id from t group by id order by all
select * from (select id,k from t) pivot (1 for k in (0, 1))
select k, max((select max(id) from t y where y.k = x.k)) z from t x group by k
select * from values (current_date() is null)
select grouping_id(k) g from t group by rollup(k)
select grouping_id(t.k, S) g from t group by grouping sets ((k),(s))
select grouping_id(k,s) g from t group by k, rollup(s)
select id+1 x, x+1, x, struct(x), cast(x as int), -x from t
select id x, x from t
select id+1 x, x*2 y, y+x from t group by id
select k+1 x, count(*) from t group by x + 1, x
select id+1 x, case when x > 2 then x end from t order by x + 1
select explode(array(id,id+1)) x, x y from t
select * from values (current_date() = current_date(), current_timestamp() > timestamp'2026-01-01', cast('today' as date) = current_date())
select count(*) from range(year(current_date()) div 1000)
select id from t limit cast(year(current_date()) div 1000 as int)
select * from (select id, current_date() d from t) pivot (count(*) for d in (current_date() as x))
select * from explode(sequence(current_date(), current_date())) where col <> current_date()
select k, sum(sum(id)) over () / (select count(*) from t) z from t group by k
select k, sum((select max(n) from v) + sum(id)) over () z from t group by k
select k, rank() over (order by sum(id) + (select max(n) from v)) z, sum(id) y from t group by k having sum(id) > 0
select k, sum(id) / (select sum(id) from t) z, rank() over (order by sum(id)) r from t group by k order by r
select k, sum(id) / (select sum(id) from t) z from t group by k order by max(id) desc limit 1
select k, sum(id) / (select sum(id) from t) z from t group by k having z > 0.5
select k, sum(id) / (select sum(id) from t) z from t group by rollup(k) order by grouping(k), k limit 1
select k, sum(id) z, rank() over (order by sum(id)) r from t group by k having z > 2
select k, count(*) c from t group by k having count(*) > (select count(*) from v where j = k)
select k, k in (select n from v) z from t group by k
select k, exists(select 1 from v where n > k) z from t group by k
select id from t where id in (select max(n) over (partition by j) from v)
select id from t where exists (select 1 from (select n, rank() over (order by n) r from v where j = k) where r = 2)
select id, (select n from v where j = k order by n desc limit 1) z from t
select id from t where u(id) in (select u(n) from v)
select id from t where u(id) not in (select n from v)
select id from t where exists (select 1 from v where u(n) = u(id))
select id, (select max(n) from v where u(j) = k) z from t
select id, n from t join v on u(id) = u(n) and u(id + n) > 0
select id, n from t left join v on u(u(id) + 1) = u(1) + n
select k, sum(id) / (select sum(id) from t) z from t group by k having max(id) > 2 and count(*) > 1
select k, sum(id) - (select max(n) from v) z from t group by k having z > (select min(n) from v) order by min(id)
select sum(id) - (select max(n) from v) z from t where id < 0 having z is null
select k + 1 j, k in (select n from v) z from t group by k + 1, k having k + 1 > 1 and z
select (select max(n) from v) z from (select id, k from t) order by k desc, id limit 1
select id+1 x, x between 1 and 2, nvl(x, 0), x ilike '1', cast(x + 1 as string) from t
select k x, k x, count(*) from t group by x
select st.p, p + 1 from t
""".strip().splitlines():
    print(query, "=>", sorted(map(str, spark.sql(query).collect())))
