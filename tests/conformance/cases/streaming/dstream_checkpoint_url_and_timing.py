import os
import time

from pyspark import SparkContext
from pyspark.streaming import StreamingContext

sc = SparkContext("local[2]", "DStreamTiming")


def attempt(what, action):
    try:
        action()
        print(what, "accepted")
    except Exception as error:
        print(what, type(error).__name__)


def setup():
    print("set up")
    return StreamingContext(sc, 1)


url = f"file://{os.getcwd()}/saved"
ssc = StreamingContext.getOrCreate(url, setup)
print(os.path.isdir("saved"), os.path.exists("file:"))
numbers = ssc.queueStream([[1]])
attempt("uneven window", lambda: numbers.window(1.5))
attempt("uneven slide", lambda: numbers.window(2, 2).window(4, 3))
attempt("other slide", lambda: ssc.transform([numbers.window(2, 2), numbers], sc.union))
attempt("other context", lambda: ssc.transform([numbers, StreamingContext(sc, 1).queueStream([[1]])], sc.union))
attempt("slice too early", lambda: numbers.slice(0, 1))
numbers.window(2, 2).checkpoint(3).pprint()
attempt("uneven checkpoint", ssc.start)

ssc, seen = StreamingContext(sc, 1), []
numbers = ssc.queueStream([[n] for n in range(1, 9)])
nested = numbers.window(3, 2).window(4, 2)
nested.transformWith(lambda slow, fast: slow.union(fast.map(lambda n: -n)), numbers).foreachRDD(
    lambda rdd: seen.append(sorted(rdd.collect()))
)
ssc.start()
attempt("start again", ssc.start)
attempt("cache too late", nested.cache)
second = StreamingContext(sc, 1)
second.queueStream([[1]]).pprint()
attempt("a second context", second.start)
while len(seen) < 3:
    time.sleep(0.1)
ssc.stop()
print(seen[:3])
