//! What `pyspark/_sandbox/clock.py` asks, and what DStreams and batch queries ask of the simulated servers.

use std::rc::Rc;

use bytes::Bytes;
use serde::Deserialize;

use super::alarms::{Schedule, steady_overhead};
use super::{Clock, Record, SECOND};
use crate::error::{Result, SparkError};
use crate::hadoop::paths;
use crate::python::{Handles, Reply};
use crate::rdd::Rdd;
use crate::scheduler::{Services, SparkContext};
use crate::sql::types::{DataType, Value, as_json};
use crate::streaming::dstream::{self, Graphs};
use crate::streaming::sources::{Connection, KafkaWriter, read_kafka};
use crate::trace::{Event, Input, Millis, StreamEvent};

const MINUTE: Millis = 60 * SECOND;

#[derive(Deserialize)]
pub enum Request {
    /// Answers whether the scenario says when the clock starts.
    IsSet,
    /// Takes the real time. Answers with the time at which the clock starts, and the scenario's `until`.
    Start(Millis),
    Add(Schedule),
    Remove(u32),
    /// The program has done something, perhaps written a file.
    Wake,
    Advance {
        limit: Millis,
        inputs: Vec<Input>,
    },
    /// A trigger is over. It has `rows` if it ran a batch.
    Finish {
        process: u32,
        rows: Option<u64>,
        idle: bool,
    },
    /// Answers with how long a DStream's batch takes.
    Length {
        rows: u64,
        interval: Millis,
    },
    Tell(StreamEvent),
    DStream(dstream::Request),
    /// Answers with the files that a DStream sees in the folders that an absolute pattern matches.
    List(String),
    /// Answers with a handle, the socket's log, and its first offset.
    Connect {
        host: String,
        port: i32,
    },
    /// Answers with the offset after the lines that came before `time`, and the new ones of those in blocks.
    Receive {
        connection: u32,
        time: Millis,
    },
    Disconnect(u32),
    /// Answers with an RDD's handle, and its schema.
    ReadKafka(Vec<(String, String)>),
    /// A `KafkaProducer`'s record. Answers with its partition and offset.
    Send {
        topic: String,
        key: Option<Bytes>,
        value: Option<Bytes>,
        partition: Option<i64>,
        headers: Vec<(String, Bytes)>,
    },
    /// Without an RDD, it only checks.
    WriteKafka {
        options: Vec<(String, String)>,
        #[serde(with = "as_json")]
        schema: DataType,
        mode: String,
        rdd: Option<u32>,
    },
}

/// Answers them. It outlives a SparkContext, as a broker does.
pub struct Requests {
    pub clock: Clock,
    connections: Handles<Connection>,
    graphs: Graphs,
    services: Services,
}

impl Requests {
    pub fn new(services: &Services) -> Self {
        Self {
            clock: Clock::new(services),
            connections: Handles::default(),
            graphs: Graphs::default(),
            services: services.clone(),
        }
    }

    pub async fn handle(
        &mut self,
        request: Request,
        spark: Option<(&mut SparkContext, &mut Handles<Rc<Rdd>>)>,
    ) -> Result<Reply> {
        let (clock, trace) = (&self.clock, &self.services.trace);
        let spark = spark.ok_or_else(|| {
            SparkError::new("java.lang.IllegalStateException", "Cannot call methods on a stopped SparkContext.")
        });
        let now = clock.now();
        match request {
            Request::IsSet => return Reply::of(&self.services.scenario.clock.is_some()),
            Request::Start(real) => {
                // On a whole minute, triggers and windows fall alike in every run.
                let start = self.services.scenario.clock.map_or(real - real % MINUTE, |start| start as Millis);
                let world = &mut *clock.0.borrow_mut();
                (world.start, world.now) = (start, start);
                return Reply::of(&(start, self.services.scenario.until));
            }
            Request::Add(schedule) => clock.0.borrow_mut().alarms.add(schedule, now, trace),
            Request::Remove(process) => clock.0.borrow_mut().alarms.remove(process),
            Request::Wake => clock.0.borrow_mut().alarms.wake(now, None),
            Request::Advance { limit, inputs } => return Reply::of(&clock.advance(limit, inputs)?),
            Request::Finish { process, rows, idle } => {
                let world = &mut *clock.0.borrow_mut();
                world.alarms.finish(process, rows.map(|rows| world.work(rows)), idle, now);
            }
            Request::Length { rows, interval } => {
                return Reply::of(&(steady_overhead(interval) + clock.0.borrow().work(rows)));
            }
            Request::Tell(event) => trace.post(Event::Stream(event)),
            Request::DStream(request) => return self.graphs.handle(request, now),
            Request::List(pattern) => {
                let (files, mut found) = (&*self.services.files, Vec::new());
                for (folder, _) in paths::glob(files, &pattern)?.iter().filter(|(_, status)| status.folder) {
                    for (path, status) in paths::children(files, folder)? {
                        found.extend((!status.folder && !paths::is_hidden(&path)).then_some(path));
                    }
                }
                return Reply::of(&found);
            }
            Request::Connect { host, port } => {
                let connection = Connection::open(clock, &host, port, trace)?;
                let (log, first) = (connection.log.clone(), connection.offsets().start);
                return Reply::of(&(self.connections.insert(connection), log, first));
            }
            Request::Receive { connection, time } => {
                return Reply::of(&self.connections.get(connection)?.receive(time));
            }
            Request::Disconnect(connection) => self.connections.remove(connection),
            Request::ReadKafka(options) => {
                let (sc, rdds) = spark?;
                let (rdd, fields) = read_kafka(&options, clock, sc)?;
                return Reply::of(&(rdds.insert(rdd), DataType::Struct(fields).json()));
            }
            Request::Send { topic, key, value, partition, headers } => {
                clock.settle()?;
                let logs = &mut *clock.logs();
                let header = |(name, value)| Value::Struct(vec![Value::String(name), Value::Binary(value)]);
                let headers = Value::List(headers.into_iter().map(header).collect());
                let mut record = Record { key, value, headers, ..Record::default() };
                let place = logs.address(&topic, partition, &mut record)?;
                logs.append(&topic, vec![record], now);
                return Reply::of(&place);
            }
            Request::WriteKafka { options, schema, mode, rdd } => {
                let writer = KafkaWriter::for_batch(&options, schema.fields(), &mode)?;
                if let Some(rdd) = rdd {
                    let (sc, rdds) = spark?;
                    writer.write_rdd(clock, sc, rdds.get(rdd)?, schema.fields()).await?;
                }
            }
        }
        Reply::of(&())
    }
}
