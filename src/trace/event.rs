//! The events of a run. Those of the scheduler follow Spark's listener events.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::{Action, Cell, Column, ExecutorId, FaultKind, JobId, Lines, Node, RddId, ShuffleId, StageId};
use crate::error::SparkError;

/// Microseconds on the scheduler's modelled clock.
pub type Time = u64;

#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    ApplicationStart(Application),
    ApplicationEnd {
        time: Time,
    },
    Defined(Node),
    Action(Action),
    Output(Output),
    /// Something that is accepted but differs from a real cluster.
    Note(String),
    /// The program ended with an uncaught exception.
    Crashed(Crash),
    /// A notebook's next cell starts. The driver is the same, even if the last one crashed.
    NextCell,
    /// The program is over, whether or not it crashed.
    Ended,
    Executor(ExecutorChange),
    Block(BlockChange),
    /// The fault at this position of the scenario strikes.
    Fault(u32, FaultKind),
    /// A task changed its own copy of a variable of the driver.
    Mutated(Mutation),
    /// The read that defines this node looks wrong.
    Misread {
        node: super::NodeId,
        file: String,
        cause: super::Misread,
    },
    Query(super::QueryId, super::QueryEvent),
    Learning(super::LearningEvent),
    /// The program calls `explain` on this DataFrame. It is no action, but its query is told as one's is.
    Explaining(Action),
    Stream(super::StreamEvent),
    JobStart(JobStart),
    StageSubmitted {
        stage: StageId,
        attempt: u32,
        /// How many of its partitions this attempt is to compute.
        wanted: u32,
        time: Time,
    },
    TaskEnd(TaskEnd),
    StageCompleted {
        stage: StageId,
        attempt: u32,
        time: Time,
        failure: Option<String>,
    },
    JobEnd {
        job: JobId,
        time: Time,
        error: Option<SparkError>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Application {
    pub name: String,
    pub master: String,
    pub spark_version: String,
    pub python_version: String,
    /// Executors are numbered from 1.
    pub executors: u32,
    pub cores: u32,
    /// How they are shared out.
    pub executor_cores: Vec<u32>,
    /// Bytes for cached blocks, on each executor.
    pub executor_memory: u64,
    /// Bytes of results that one job may send to the driver.
    pub driver_memory: u64,
    pub settings: Vec<Setting>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setting {
    pub key: String,
    pub value: String,
    /// False for one that matters only to a JVM or a real cluster.
    pub honoured: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct ExecutorChange {
    pub executor: ExecutorId,
    pub state: ExecutorState,
    pub cores: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum ExecutorState {
    Added,
    Slow,
    Dead,
}

/// One copy of a cached partition arrives, moves or goes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BlockChange {
    pub rdd: RddId,
    /// What the program calls the RDD, or else Spark's class for it.
    pub name: String,
    /// "Memory Serialized 1x Replicated".
    pub level: String,
    /// How many partitions the RDD has.
    pub partitions: u32,
    pub partition: u32,
    pub executor: ExecutorId,
    pub rows: u64,
    pub bytes: u64,
    pub change: Change,
}

/// The first three leave the copy in memory or on disk; after the others it is gone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Change {
    InMemory,
    OnDisk,
    /// Moved to disk, to make room.
    Spilled,
    /// Dropped, to make room.
    Evicted,
    /// Through a fault.
    Lost,
    Unpersisted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mutation {
    pub variable: String,
    /// Where the function that changed it begins.
    pub lines: Option<Lines>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Output {
    pub text: String,
    pub stderr: bool,
    /// Set when a task printed it, which on a cluster never reaches the driver's stdout.
    pub executor: Option<ExecutorId>,
    /// From `display(df)`: its rows as JSON, which the page draws in place of the text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub table: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Crash {
    /// "NameError: name 'x' is not defined".
    pub summary: String,
    /// Holds only the student's frames.
    pub traceback: String,
    pub line: Option<u32>,
    /// What it means, in plain words. The story adds it.
    #[serde(default)]
    #[cfg_attr(test, ts(optional = nullable))]
    pub hint: Option<String>,
}

/// Why a job runs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reason {
    /// The running action needs every partition.
    Action,
    /// `take` and `show` scan a few partitions at a time; `scanned` partitions gave `found` records so far.
    Take {
        wanted: u64,
        found: u64,
        scanned: u32,
    },
    /// Sorting counts the records to choose a sampling rate.
    CountForSort,
    /// Sorting samples keys to choose the ranges.
    SampleForSort,
    /// `takeSample` does the same.
    CountForSample,
    /// `zipWithIndex` needs each partition's size.
    CountForIndex,
    /// Adaptive execution runs each exchange as a job, to plan the rest from its size.
    AdaptiveStage,
    /// One side of a join is collected to be sent to every executor.
    Broadcast,
    InferSchema,
    /// Reading a SequenceFile first looks at a record, to learn its types.
    InspectTypes,
    Checkpoint,
    /// It comes from an event log, which does not say why.
    Logged,
}

#[derive(Clone, Debug, PartialEq)]
pub struct JobStart {
    pub job: JobId,
    /// Counts the run's jobs, through all its SparkContexts.
    pub ordinal: u32,
    pub time: Time,
    pub reason: Reason,
    /// How many partitions of its last stage it needs.
    pub wanted: u32,
    /// Parents come before their children, and the final stage last. Stages that get skipped are included.
    pub stages: Vec<Rc<StageInfo>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StageInfo {
    pub id: StageId,
    pub parents: Vec<StageId>,
    /// The shuffle that it writes; none for a result stage.
    pub shuffle: Option<ShuffleInfo>,
    /// Partitions of its last RDD; a result stage may compute only some.
    pub partitions: u32,
    /// Parents first.
    pub rdds: Vec<Rc<RddInfo>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct ShuffleInfo {
    pub id: ShuffleId,
    pub reducers: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RddInfo {
    pub id: RddId,
    /// Spark's class for it: "PythonRDD", "ShuffledRowRDD".
    pub name: String,
    pub partitions: u32,
    pub inputs: Vec<InputInfo>,
    pub columns: Vec<Column>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum InputInfo {
    Narrow(RddId),
    Shuffle(ShuffleId),
}

#[derive(Clone, Debug, PartialEq)]
pub struct TaskEnd {
    pub stage: StageId,
    pub stage_attempt: u32,
    pub task: u64,
    /// Position among the tasks of its stage attempt.
    pub index: u32,
    pub partition: u32,
    pub attempt: u32,
    pub executor: ExecutorId,
    pub launch: Time,
    pub finish: Time,
    /// What it really took. Nothing else in the trace depends on it.
    pub measured_ms: f64,
    pub speculative: bool,
    pub status: TaskStatus,
    /// Set when the status is `Failed`.
    pub error: Option<SparkError>,
    /// What it sent to the driver.
    pub result_bytes: u64,
    /// Every RDD partition that it touched, parents first.
    pub parts: Vec<PartTrace>,
    /// The non-empty buckets that a map task wrote.
    pub written: Vec<Bucket>,
}

impl TaskEnd {
    /// Each of its shuffle inputs: the shuffle, the reducers read, and the non-empty blocks.
    pub fn shuffle_inputs(&self) -> impl Iterator<Item = (ShuffleId, &Range<u32>, &[FetchedBlock])> {
        self.parts.iter().flat_map(|part| &part.inputs).filter_map(|input| match input {
            InputTrace::Shuffle { shuffle, reducers, blocks } => Some((*shuffle, reducers, blocks.as_slice())),
            InputTrace::Narrow(_) => None,
        })
    }

    pub fn fetched(&self) -> impl Iterator<Item = &FetchedBlock> {
        self.shuffle_inputs().flat_map(|(_, _, blocks)| blocks)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum TaskStatus {
    Success,
    /// The program's own error, which ends the job.
    Failed,
    /// An injected fault; the task is tried again.
    Crashed,
    ExecutorLost,
    /// Shuffle output that it needs is gone, so the stage that wrote it must run again.
    FetchFailed,
    /// Another attempt at the same partition finished first.
    Killed,
}

/// One partition of one RDD, as one task produced it.
#[derive(Clone, Debug, PartialEq)]
pub struct PartTrace {
    pub rdd: RddId,
    pub partition: u32,
    /// One for each dependency; none when the partition came from the cache.
    pub inputs: Vec<InputTrace>,
    pub outcome: PartOutcome,
}

/// What only the executor knows of a [`PartTrace`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PartOutcome {
    /// Records pulled from it, which a `take` may stop short of the partition's end.
    pub rows: u64,
    /// One for each of the RDD's columns; none when the partition came from the cache.
    pub cells: Vec<Cell>,
    pub cache: Option<CacheUse>,
    /// The column that raised the task's error.
    pub failed_column: Option<u32>,
    /// For the RDD's companion on the driver, which takes it out.
    pub report: Option<bytes::Bytes>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum CacheUse {
    Read,
    Stored,
    /// Computed, but too large to keep.
    Dropped,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InputTrace {
    /// Positions in [`TaskEnd::parts`], in reading order.
    Narrow(Vec<u32>),
    /// The non-empty blocks, in reading order.
    Shuffle { shuffle: ShuffleId, reducers: Range<u32>, blocks: Vec<FetchedBlock> },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FetchedBlock {
    pub map: u32,
    pub from: ExecutorId,
    pub bucket: Bucket,
}

/// Stands for a map task or a reducer in an event log, which has only each task's totals.
pub const UNLOGGED: u32 = u32::MAX;

/// The records that one map task wrote for one reducer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bucket {
    pub reducer: u32,
    pub rows: u64,
    pub bytes: u64,
}
