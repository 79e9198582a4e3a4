//! What the facade can ask, and the state that answers it.

use std::collections::BTreeMap;
use std::rc::Rc;

use bytes::Bytes;
use serde::Deserialize;

use super::{RddSpec, Save};
use crate::error::{Result, SparkError};
use crate::hadoop::paths;
use crate::python::hash::PartitionKeys;
use crate::python::{Handles, Reply};
use crate::rdd::{Broadcast, Rdd, StorageLevel};
use crate::scheduler::{Services, SparkConf, SparkContext, check_partitions, next_scan};
use crate::sql;
use crate::streaming::{self, clock};
use crate::trace::{Action, Crash, Event, Node, Output, Reason};

#[derive(Deserialize)]
pub enum Request {
    /// Answers whether the run is traced, and with its seed.
    Tracing,
    Defined(Node),
    Action(Action),
    Explaining(Action),
    Output(Output),
    Note(String),
    Crashed(Crash),
    Tuning(crate::trace::Tuning),
    /// What one of the program's broadcasts holds.
    Packed(u32, crate::trace::Parcel),
    NextCell,
    Ended,
    Partition(PartitionKeys),
    ResolvePath(String),
    Spell(sql::Spelling),
    /// Answers with the default parallelism.
    Start {
        settings: BTreeMap<String, String>,
        python_version: String,
    },
    Stop,
    Core(CoreRequest),
    Sql(sql::Request),
    Clock(clock::Request),
    Streaming(streaming::Request),
    Ml(crate::ml::Request),
    Graph(crate::graph::Request),
}

/// The requests of a running SparkContext. `rdd` is always a handle.
#[derive(Deserialize)]
pub enum CoreRequest {
    NewRddId,
    /// Fails for too many, before the facade cuts a collection into them.
    CheckPartitions(u64),
    /// Answers with a handle, and the number of partitions.
    Build(Box<RddSpec>),
    /// Answers with its id, Spark's class for it, and the number of partitions.
    Describe(u32),
    Release(u32),
    Broadcast(Bytes),
    ReleaseBroadcast(u32),
    JobSettings {
        pickled: Bytes,
        broadcasts: Vec<u32>,
    },
    Persist {
        rdd: u32,
        level: Option<StorageLevel>,
    },
    SetName {
        rdd: u32,
        name: Option<String>,
    },
    Checkpoint {
        rdd: u32,
        folder: Option<String>,
    },
    CheckpointState(u32),
    DebugString(u32),
    /// Answers with all the batches, in order.
    RunJob {
        rdd: u32,
        partitions: Vec<u32>,
        reason: Reason,
    },
    NextScan {
        wanted: u64,
        found: u64,
        scanned: u32,
        total: u32,
    },
    Save(Save),
}

pub struct State {
    services: Services,
    application: Option<Application>,
    time: clock::Requests,
}

/// All that ends with a SparkContext.
pub struct Application {
    pub sc: SparkContext,
    pub rdds: Handles<Rc<Rdd>>,
    pub broadcasts: BTreeMap<u32, Rc<Broadcast>>,
    sql: sql::SessionState,
    streams: streaming::Streams,
    graphs: crate::graph::Results,
}

impl State {
    pub(super) fn new(services: Services) -> Self {
        Self { time: clock::Requests::new(&services), services, application: None }
    }

    pub(super) fn take_accumulator_updates(&mut self) -> Vec<Bytes> {
        self.application.as_mut().map(|application| application.sc.take_accumulator_updates()).unwrap_or_default()
    }

    pub(super) async fn handle_all(&mut self, requests: Result<Vec<Request>>) -> Result<Reply> {
        let mut reply = None;
        for request in requests? {
            reply = self.handle(request).await?;
        }
        reply.map_or_else(|| Reply::of(&()), Ok)
    }

    async fn handle(&mut self, request: Request) -> Result<Option<Reply>> {
        let trace = self.services.trace.clone();
        match request {
            Request::Tracing => return Reply::of(&(self.services.tracing, self.services.scenario.seed)).map(Some),
            Request::Defined(node) => trace.post(Event::Defined(node)),
            Request::Action(action) => trace.post(Event::Action(action)),
            Request::Explaining(call) => trace.post(Event::Explaining(call)),
            Request::Output(output) => trace.post(Event::Output(output)),
            Request::Note(text) => trace.post(Event::Note(text)),
            Request::Crashed(crash) => trace.post(Event::Crashed(crash)),
            Request::Packed(id, parcel) => trace.post(Event::Learning(crate::trace::LearningEvent::Packed(id, parcel))),
            Request::Tuning(news) => news.events().into_iter().for_each(|event| trace.post(Event::Learning(event))),
            Request::NextCell => trace.post(Event::NextCell),
            Request::Ended => trace.post(Event::Ended),
            Request::Partition(keys) => return Reply::of(&keys.answer()?).map(Some),
            Request::Spell(spelling) => return spelling.answer(self.application.as_ref().map(|it| &it.sql)).map(Some),
            Request::ResolvePath(path) => {
                return Reply::of(&paths::resolve(&*self.services.files, &trace, &path)?).map(Some);
            }
            Request::Start { settings, python_version } => {
                let conf = SparkConf { python_version, ..SparkConf::new(&settings, &self.services.scenario)? };
                let sc = SparkContext::new(conf, self.services.clone());
                let reply = Reply::of(&sc.default_parallelism());
                self.application = Some(Application {
                    sc,
                    rdds: Handles::default(),
                    broadcasts: BTreeMap::new(),
                    sql: Default::default(),
                    streams: Default::default(),
                    graphs: Default::default(),
                });
                return reply.map(Some);
            }
            Request::Stop => self.application.take().into_iter().for_each(|application| application.sc.stop()),
            Request::Clock(request) => {
                let spark = self.application.as_mut().map(|application| (&mut application.sc, &mut application.rdds));
                return self.time.handle(request, spark).await.map(Some);
            }
            Request::Streaming(request) => {
                let clock = &self.time.clock.clone();
                let Application { sc, sql: session, broadcasts, streams, .. } = self.application()?;
                session.broadcasts.clone_from(broadcasts);
                return Box::pin(streams.handle(streaming::Surroundings { sc, session, clock }, request))
                    .await
                    .map(Some);
            }
            Request::Core(request) => {
                let application = self.application()?;
                let before = application.sc.rdd_count();
                let reply = application.handle(request).await;
                application.sc.spark_rdds += application.sc.rdd_count() - before;
                return reply.map(Some);
            }
            Request::Ml(request) => {
                let Application { sc, sql, broadcasts, .. } = self.application()?;
                sql.broadcasts.clone_from(broadcasts);
                return Box::pin(crate::ml::handle(sql, sc, request)).await.map(Some);
            }
            Request::Graph(request) => {
                let Application { sc, sql, broadcasts, graphs, .. } = self.application()?;
                sql.broadcasts.clone_from(broadcasts);
                return Box::pin(graphs.handle(sc, sql, request)).await.map(Some);
            }
            Request::Sql(request) => {
                let Application { sc, rdds, sql, broadcasts, .. } = self.application()?;
                sql.broadcasts.clone_from(broadcasts);
                return sql.handle(sc, rdds, request).await.map(Some);
            }
        }
        Ok(None)
    }

    fn application(&mut self) -> Result<&mut Application> {
        let stopped =
            || SparkError::new("java.lang.IllegalStateException", "Cannot call methods on a stopped SparkContext.");
        self.application.as_mut().ok_or_else(stopped)
    }
}

impl Application {
    pub(super) fn find_broadcasts(&self, ids: &[u32]) -> Vec<Rc<Broadcast>> {
        ids.iter().filter_map(|id| self.broadcasts.get(id).cloned()).collect()
    }

    async fn handle(&mut self, request: CoreRequest) -> Result<Reply> {
        match request {
            CoreRequest::NewRddId => return Reply::of(&self.sc.new_rdd_id()),
            CoreRequest::CheckPartitions(count) => check_partitions(count)?,
            CoreRequest::Build(spec) => {
                let rdd = self.build(*spec)?;
                let partitions = rdd.partitions();
                return Reply::of(&(self.rdds.insert(rdd), partitions));
            }
            CoreRequest::Describe(rdd) => {
                return self.rdds.get(rdd).and_then(|rdd| Reply::of(&(rdd.id, &rdd.name, rdd.partitions())));
            }
            CoreRequest::Release(rdd) => self.rdds.remove(rdd),
            CoreRequest::Broadcast(value) => {
                let broadcast = self.sc.broadcast(value);
                self.broadcasts.insert(broadcast.id, broadcast.clone());
                return Reply::of(&broadcast.id);
            }
            CoreRequest::ReleaseBroadcast(id) => drop(self.broadcasts.remove(&id)),
            CoreRequest::JobSettings { pickled, broadcasts } => {
                self.sc.set_job_settings(pickled, self.find_broadcasts(&broadcasts))
            }
            CoreRequest::Persist { rdd, level: Some(level) } => self.sc.persist(self.rdds.get(rdd)?, level),
            CoreRequest::Persist { rdd, level: None } => self.sc.unpersist(self.rdds.get(rdd)?),
            CoreRequest::SetName { rdd, name } => drop(self.rdds.get(rdd)?.title.replace(name)),
            CoreRequest::Checkpoint { rdd, folder } => self.sc.mark_checkpoint(self.rdds.get(rdd)?, folder),
            CoreRequest::CheckpointState(rdd) => return Reply::of(&self.rdds.get(rdd)?.checkpoint),
            CoreRequest::DebugString(rdd) => return Reply::of(&self.sc.debug_string(self.rdds.get(rdd)?)),
            CoreRequest::RunJob { rdd, partitions, reason } => {
                return Reply::of(&self.sc.run_job(self.rdds.get(rdd)?, &partitions, reason).await?.concat());
            }
            CoreRequest::NextScan { wanted, found, scanned, total } => {
                return Reply::of(&next_scan(wanted, found, scanned, total).end);
            }
            CoreRequest::Save(save) => self.save(save).await?,
        }
        Reply::of(&())
    }
}
