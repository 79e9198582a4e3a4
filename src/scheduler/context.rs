//! The SparkContext: makes RDDs, and runs jobs on them.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use bytes::Bytes;

use super::SparkConf;
use super::cluster::Cluster;
use super::dag::Target;
use super::placement::Executors;
use crate::error::{Result, SparkError, illegal};
use crate::executor::{Inbox, Transport};
use crate::files::FileSystem;
use crate::rdd::{self, Batch, Broadcast, Rdd, RddBuilder, Shuffle};
use crate::shuffle::MapOutputTracker;
use crate::storage::BlockManagerMaster;
use crate::trace::{Application, Bucket, Column, Event, ExecutorId, RddId, Reason, Scenario, Time, Trace};

/// Far above class use; every partition costs a task, and a lane in the trace.
const MAX_PARTITIONS: u32 = 20_000;
/// How many records a run samples before its trace keeps only counts.
const SAMPLE_BUDGET: u64 = 100_000;

/// What outlives a SparkContext: the surroundings of the run.
#[derive(Clone)]
pub struct Services {
    pub files: Rc<dyn FileSystem>,
    pub transport: Rc<dyn Transport>,
    pub inbox: Inbox,
    pub trace: Trace,
    /// Whether tasks sample records.
    pub tracing: bool,
    pub scenario: Rc<Scenario>,
    pub(super) run: Rc<RefCell<RunState>>,
}

/// What one SparkContext leaves to the next.
#[derive(Default)]
pub(super) struct RunState {
    pub jobs: u32,
    /// Their workers are gone for good.
    pub dead: BTreeSet<ExecutorId>,
}

impl Services {
    pub fn new(
        files: Rc<dyn FileSystem>,
        transport: Rc<dyn Transport>,
        inbox: Inbox,
        tracing: bool,
        scenario: Scenario,
    ) -> Self {
        Self {
            files,
            transport,
            inbox,
            trace: Trace::default(),
            tracing,
            scenario: Rc::new(scenario),
            run: Rc::default(),
        }
    }
}

/// Each hands out the numbers of one kind of thing.
#[derive(Default)]
pub(super) struct Counters {
    rdd: u32,
    shuffle: u32,
    broadcast: u32,
    pub job: u32,
    pub stage: u32,
    pub task: u32,
}

pub(super) fn next(counter: &mut u32) -> u32 {
    *counter += 1;
    *counter - 1
}

pub struct SparkContext {
    /// How many RDDs Spark would have made by now. For SQL it makes other ones than the engine does.
    pub spark_rdds: u32,
    pub(super) conf: SparkConf,
    pub(super) services: Services,
    pub(super) cluster: Cluster,
    pub(super) executors: Executors,
    pub(super) map_outputs: MapOutputTracker,
    pub(super) blocks: BlockManagerMaster,
    pub(super) counters: Counters,
    pub(super) clock: Time,
    pub(super) sample_budget: u64,
    pub(super) accumulator_updates: Vec<Bytes>,
    /// Kept alive until unpersisted, with their blocks.
    pub(super) persisted: BTreeMap<RddId, Rc<Rdd>>,
}

impl SparkContext {
    pub fn new(conf: SparkConf, services: Services) -> Self {
        let (name, master) = (conf.app_name.clone(), conf.master.clone());
        let executor_cores = conf.executor_cores();
        services.trace.post(Event::ApplicationStart(Application {
            name,
            master,
            executors: executor_cores.len() as u32,
            cores: conf.cores,
            executor_cores,
            spark_version: crate::SPARK_VERSION.into(),
            python_version: conf.python_version.clone(),
            executor_memory: conf.storage_memory,
            driver_memory: conf.max_result_size,
            settings: conf.settings.clone(),
        }));
        conf.notes.iter().for_each(|note| services.trace.post(Event::Note(note.clone())));
        let mut context = Self {
            executors: Executors::new(&conf),
            cluster: Cluster::new(&conf, &services),
            map_outputs: MapOutputTracker::default(),
            blocks: BlockManagerMaster::default(),
            counters: Counters::default(),
            spark_rdds: 0,
            clock: 0,
            sample_budget: if services.tracing { SAMPLE_BUDGET } else { 0 },
            accumulator_updates: Vec::new(),
            persisted: BTreeMap::new(),
            conf,
            services,
        };
        let dead = context.services.run.borrow().dead.clone();
        dead.into_iter().for_each(|executor| context.retire(executor));
        context
    }

    pub fn stop(self) {
        self.trace().post(Event::ApplicationEnd { time: self.clock });
    }

    pub fn default_parallelism(&self) -> u32 {
        self.conf.default_parallelism
    }

    pub fn files(&self) -> &Rc<dyn FileSystem> {
        &self.services.files
    }

    pub fn is_tracing(&self) -> bool {
        self.services.tracing
    }

    pub fn trace(&self) -> &Trace {
        &self.services.trace
    }

    pub fn rdd_count(&self) -> u32 {
        self.counters.rdd
    }

    /// For an RDD that is built later than the program defines it.
    pub fn new_rdd_id(&mut self) -> RddId {
        next(&mut self.counters.rdd)
    }

    pub fn rdd(&mut self, builder: RddBuilder) -> Rc<Rdd> {
        builder.build(self.new_rdd_id())
    }

    pub fn shuffle(&mut self, parent: Rc<Rdd>, reducers: u32) -> Rc<Shuffle> {
        Rc::new(Shuffle { id: next(&mut self.counters.shuffle), parent, reducers })
    }

    pub fn broadcast(&mut self, value: Bytes) -> Rc<Broadcast> {
        Rc::new(Broadcast { id: next(&mut self.counters.broadcast), value })
    }

    /// Applies to the jobs that follow.
    pub fn set_job_settings(&mut self, pickled: Bytes, files: Vec<Rc<Broadcast>>) {
        self.cluster.job_settings = (pickled, files);
    }

    pub fn union(&mut self, rdds: Vec<Rc<Rdd>>, column: Option<Column>) -> Result<Rc<Rdd>> {
        Ok(self.rdd(rdd::union(rdds)?.columns(column)))
    }

    pub fn coalesce(&mut self, rdd: Rc<Rdd>, partitions: u32, column: Option<Column>) -> Result<Rc<Rdd>> {
        Ok(self.rdd(rdd::coalesce(rdd, partitions)?.columns(column)))
    }

    /// The batches of each listed partition, in the order listed.
    pub async fn run_job(&mut self, rdd: &Rc<Rdd>, partitions: &[u32], reason: Reason) -> Result<Vec<Vec<Batch>>> {
        if let Some(partition) = partitions.iter().find(|&&partition| partition >= rdd.partitions()) {
            let total = rdd.partitions();
            let message = format!(
                "Attempting to access a non-existent partition: {partition}. Total number of partitions: {total}"
            );
            return Err(illegal(message));
        }
        let results = self.submit_job(Target::Result(rdd.clone(), partitions.to_vec()), reason).await?;
        self.write_checkpoints(rdd).await?;
        Ok(results)
    }

    /// [`Self::run_job`] on every partition.
    pub async fn run_all(&mut self, rdd: &Rc<Rdd>, reason: Reason) -> Result<Vec<Vec<Batch>>> {
        self.run_job(rdd, &Vec::from_iter(0..rdd.partitions()), reason).await
    }

    /// Runs a map stage as a job of its own, as adaptive execution does; gives what each reducer will read.
    pub async fn submit_map_stage(&mut self, shuffle: &Rc<Shuffle>, reason: Reason) -> Result<Vec<Bucket>> {
        self.submit_job(Target::Shuffle(shuffle.clone()), reason).await?;
        Ok(self.map_outputs.statistics(shuffle))
    }

    /// How many shuffles and copies of cached blocks it keeps track of. Nothing else outlives a job.
    pub fn retained(&self) -> usize {
        self.map_outputs.shuffles() + self.blocks.copies().count()
    }

    /// What successful tasks added to accumulators since the last call, in the order they were committed.
    pub fn take_accumulator_updates(&mut self) -> Vec<Bytes> {
        std::mem::take(&mut self.accumulator_updates)
    }
}

pub fn check_partitions(count: u64) -> Result<()> {
    if count > MAX_PARTITIONS.into() {
        return Err(SparkError::unsupported(format!(
            "more than {MAX_PARTITIONS} partitions in an RDD; this one has {count}"
        )));
    }
    Ok(())
}
