// The virtual clock, and the simulated socket and Kafka, which real Spark cannot judge.

import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { streamOptions, streamScenario } from "../../www/src/course/stream.ts";
import { CLI, only, printed, story } from "./stories.ts";

const PREAMBLE = `import time, datetime
from pyspark.sql import functions as F
spark.conf.set("spark.sql.shuffle.partitions", 1)
def kafka(reader, **options):
    return reader.format("kafka").option("kafka.bootstrap.servers", "broker:9092").options(**options)
def attempt(action):
    try:
        action()
    except Exception as error:
        print(type(error).__name__, str(error))
`;

/** `stream` is as a lesson writes it. */
function lines(source: string, stream: object = {}, files = {}): string[] {
  const entries = story(PREAMBLE + source, streamScenario(streamOptions.parse(stream)), files);
  expect(only(entries, "crash")).toEqual([]);
  return printed(entries).trimEnd().split("\n");
}

test("a lecture's word count reads standard input, and ends when that does", () => {
  const cwd = mkdtempSync(path.join(tmpdir(), "shuffleboard-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const source = `from pyspark import SparkContext
from pyspark.streaming import StreamingContext
ssc = StreamingContext(SparkContext("local[2]"), 2)
words = ssc.socketTextStream("localhost", 9999).flatMap(str.split)
words.map(lambda word: (word, 1)).reduceByKey(lambda a, b: a + b, 1).pprint(2)
ssc.start()
ssc.awaitTermination()`;
  writeFileSync(path.join(cwd, "app.py"), source);
  const args = [CLI, "submit", "--type", "-", "app.py"];
  const input = "\ufeffa b a\r\nb\r\nc d\r\n";
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd, input, encoding: "utf8" });
  const batches = stdout.split(/-+\nTime: .*:0\d\n-+\n/).slice(1);
  expect(batches).toEqual(["('a', 2)\n('b', 1)\n\n", "('b', 1)\n('c', 1)\n...\n\n", "\n"]);
  expect(stderr).toContain("they have processed all of their input");
  expect(status).toBe(0);
});

test("time is virtual, triggers follow the slider, and busy loops and endless waits end", () => {
  const source = `def show(batch, number):
    print(datetime.datetime.now().time(), [row.value for row in batch.orderBy("value").collect()])
rate = spark.readStream.format("rate").option("rowsPerSecond", 10).option("rampUpTime", "4s").load()
query = rate.where("value % 5 = 0").writeStream.foreachBatch(show).trigger(processingTime="2 seconds").start()
began = time.time()
time.sleep(4)
print(time.time() - began, time.strftime("%F %T"), query.awaitTermination(4))
while time.monotonic() and time.time() < began + 9:
    pass
query.awaitTermination()
print(time.time() - began, query.isActive)`;
  const shown = lines(source, {
    inputs: [
      { at: 4.5, interval: 7 },
      { at: 5, interval: 30 },
    ],
  });
  expect(shown.slice(0, 4)).toEqual([
    "12:00:00 []",
    "12:00:02 [0, 5]",
    "12:00:04 [10, 15]",
    "4.0 2025-01-01 12:00:04 False",
  ]);
  expect(shown.slice(4).map((line) => line.slice(0, 12))).toEqual([
    "12:00:30 [20",
    "12:01:00 [28",
    expect.stringMatching(/^69\.0/),
  ]);
});

test("past its capacity a socket loses records, where a topic only builds a backlog", () => {
  const source = `def count(frame, name):
    return frame.writeStream.format("memory").queryName(name).trigger(processingTime="1 second").start()
count(spark.readStream.format("socket").options(host="localhost", port=9999).load(), "socket")
count(kafka(spark.readStream, subscribe="clicks").load(), "topic")
for seconds in (10, 60):
    time.sleep(seconds)
    print(spark.table("socket").count(), spark.table("topic").count())`;
  const produce = { produce: "clicks", count: 100 };
  const inputs = [
    { rate: 10, capacity: 4 },
    { ...produce, to: "localhost:9999" },
    { ...produce, to: "clicks" },
  ];
  const [during = [], after] = lines(source, { inputs }).map((line) => line.split(" ").map(Number));
  expect(during[1]).toBeLessThan(60);
  // Its buffer of two seconds, and what drained from that in 9.9.
  expect(after).toEqual([8 + 39, 100]);
});

test("Kafka's columns, partitioner, offsets and limits", () => {
  const source = `rows = [(key, f"{key}{n}", [("h", b"1")]) for n in range(4) for key in ("21", "abc", "kafka")]
frame = spark.createDataFrame(rows, "key string, value string, headers array<struct<key:string,value:binary>>")
kafka(frame.write, topic="t").save()
read = lambda **options: kafka(spark.read, **options).load()
text = lambda frame: " ".join(sorted(row.value.decode() for row in frame.collect()))
whole = read(subscribe="t", includeHeaders=True)
print(whole.schema.simpleString())
print(sorted({(row.key.decode(), row.partition) for row in whole.collect()}), whole.first().headers)
print(text(read(assign='{"t":[0]}', startingOffsets='{"t":{"0":1}}', endingOffsets='{"t":{"0":3}}')))
print(read(subscribePattern="t.*", minPartitions=6).rdd.getNumPartitions())
source = kafka(spark.readStream, subscribe="t", startingOffsets="earliest", maxOffsetsPerTrigger=6).load()
def copy():
    writer = kafka(source.select("value").writeStream, topic="copy", checkpointLocation="checkpoint")
    query = writer.trigger(availableNow=True).start()
    query.awaitTermination()
    print([progress.numInputRows for progress in query.recentProgress if progress.numInputRows])
copy()
from kafka import KafkaProducer
print(KafkaProducer(value_serializer=str.encode).send("t", "more", b"kafka").get()[:3])
copy()
print(read(subscribe="copy").count())
attempt(lambda: read())
attempt(lambda: read(subscribe="t", startingOffsets="latest"))
attempt(lambda: read(subscribe="t", **{"kafka.auto.offset.reset": "earliest"}))
attempt(lambda: kafka(spark.range(1).toDF("value").write, topic="t").save())`;
  expect(lines(source)).toEqual([
    "struct<key:binary,value:binary,topic:string,partition:int,offset:bigint,timestamp:timestamp,timestampType:int,headers:array<struct<key:string,value:binary>>>",
    // Kafka's own hashes of these keys, without their sign bit, modulo 3.
    "[('21', 0), ('abc', 0), ('kafka', 1)] [Row(key='h', value=b'1')]",
    "211 abc0",
    "6",
    "[6, 6]",
    "('t', 1, 4)",
    "[1]",
    "13",
    expect.stringContaining("One of the following options must be specified"),
    expect.stringContaining("can't be latest"),
    expect.stringContaining("'auto.offset.reset' is not supported"),
    expect.stringContaining("value must be a(n) string or binary"),
  ]);
});

test("Kafka's options that go by time, and those that gather or split batches", () => {
  const source = `from kafka import KafkaProducer
producer, began = KafkaProducer(value_serializer=str.encode), int(time.time() * 1000)
text = lambda frame: "".join(sorted(row.value.decode() for row in frame.collect()))
read = lambda **options: kafka(spark.read, subscribe="t", **options).load()
print(read(startingOffsets='{"t":{"0":-2}}').count())
for letter in "abcde":
    producer.send("t", letter)
    time.sleep(1)
at = lambda second: '{"t":{"0":%d}}' % (began + 1000 * second)
print(text(read(startingTimestamp=began + 1, startingOffsetsByTimestamp=at(3), endingOffsetsByTimestamp=at(3))))
print(text(read(startingOffsetsByTimestamp=at(3), startingOffsets="earliest", endingTimestamp=began + 9000)))
attempt(lambda: read(startingOffsetsByTimestamp=at(9)))
print(read(startingOffsetsByTimestamp=at(9), startingOffsetsByTimestampStrategy="latest").count())
ignored = {"groupIdPrefix": "a", "kafka.group.id": "b", "kafkaConsumer.pollTimeoutMs": 1, "fetchOffset.numRetries": 1}
print(read(maxRecordsPerPartition=2, **ignored).rdd.glom().map(len).collect())
source = kafka(spark.readStream, subscribe="t", minOffsetsPerTrigger=3, maxTriggerDelay="10s").load()
query = source.writeStream.foreachBatch(lambda batch, _: print(time.strftime("%S"), text(batch))).start()
for letter in "fghi":
    time.sleep(1)
    producer.send("t", letter)
time.sleep(20)
print(query.lastProgress.sources[0].endOffset, query.lastProgress.sources[0].metrics["maxOffsetsBehindLatest"])
rows = spark.createDataFrame([("u", 2, "x"), ("v", 1, "y")], "topic string, partition int, value string")
kafka(rows.write).save()
kafka(rows.write, topic="w").save()
print([tuple(row) for row in kafka(spark.read, subscribe="u, v,w").load().select("topic", "partition", "key").collect()])
attempt(lambda: kafka(spark.readStream, subscribe="t", endingOffsets="latest").load())
attempt(lambda: kafka(source.writeStream, topic="w").start())`;
  expect(lines(source)).toEqual([
    // Offsets for one partition made it a topic of one.
    "0",
    "bc",
    "de",
    expect.stringContaining("No offset of t-0 matches the timestamp"),
    "0",
    "[1, 2, 2]",
    "05 ",
    "08 fgh",
    "18 i",
    '{"t": {"0": 9}} 0',
    "[('u', 2, None), ('v', 1, None), ('w', 1, None), ('w', 2, None)]",
    expect.stringContaining("not valid in streaming queries"),
    expect.stringContaining("checkpointLocation must be specified"),
  ]);
});

test("retention fails a query that falls behind, unless it may lose data; generators are seeded and can be late", () => {
  const source = `def start(name, **options):
    values = kafka(spark.readStream, subscribe="bank", **options).load().selectExpr("string(value)", "timestamp")
    return values.writeStream.format("memory").queryName(name).trigger(processingTime="10 seconds").start()
strict, lenient = start("strict"), start("lenient", failOnDataLoss=False)
lenient.awaitTermination()
print("may have been lost" in str(strict.exception()), spark.table("lenient").count())
parsed = spark.table("lenient").select("timestamp", F.from_json("value", "id int, time timestamp").alias("it"))
print(tuple(parsed.selectExpr("min(it.id)", "max(bigint(timestamp) - bigint(it.time)) between 15 and 31").first()))
print(kafka(spark.read, subscribe="notes").load().selectExpr("string(value)").orderBy("value").collect())`;
  const inputs = [
    { topic: "bank", partitions: 1, produce: "transactions", rate: 5, lateness: 30, retention: 4 },
    { at: 7, to: "notes", file: "notes.txt" },
  ];
  expect(lines(source, { until: 10, inputs }, { "notes.txt": "\ufeffa\r\nb" })).toEqual([
    expect.stringMatching(/^ERROR .* offsets 0 until 50 of bank-0 are wanted, but Kafka holds 29 until 50/),
    "True 21",
    "(30, True)",
    "[Row(value='a'), Row(value='b')]",
  ]);
});

test("a crash loses a socket's batch and replays a topic's, and Stop is heard as Ctrl-C", () => {
  const source = `def start(name, reader):
    show = lambda batch, number: print(name, number, *[row[0] for row in batch.collect()])
    values = reader.load().selectExpr("string(value)")
    values.writeStream.foreachBatch(show).trigger(processingTime="1 second").start()
start("socket", spark.readStream.format("socket").options(host="localhost", port=9999))
start("topic", kafka(spark.readStream, subscribe="t"))
try:
    spark.streams.awaitAnyTermination()
except KeyboardInterrupt:
    print(time.strftime("%S"), spark.streams.active)`;
  const typed = ["t", "localhost:9999"].map((to) => ({ at: 500, control: { type: "line", to, text: "a" } }));
  const inputs = [...typed, { at: 600, control: { type: "crash" } }, { at: 5000, control: { type: "stop" } }];
  expect(printed(story(PREAMBLE + source, { inputs }))).toBe(
    "socket 0\ntopic 0\nsocket 1 a\ntopic 1 a\nsocket 1\ntopic 1 a\n05 []\n",
  );
});

test("a StreamingContext's checkpoint is found under a URL too, and recovering from it is refused", () => {
  const source = `import os
from pyspark.streaming import StreamingContext
def setup():
    ssc = StreamingContext(sc, 1)
    ssc.queueStream([[1]]).foreachRDD(lambda rdd: None)
    return ssc
url = f"file://{os.getcwd()}/saved"
ssc = StreamingContext.getOrCreate(url, setup)
ssc.start()
ssc.stop(stopSparkContext=False)
attempt(lambda: StreamingContext.getOrCreate(url, setup))`;
  expect(lines(source).at(-1)).toContain("recovering a StreamingContext from its checkpoint");
});
