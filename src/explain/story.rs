//! The story of a run: the only thing that the page draws. Its TypeScript types are generated from these.
//!
//! A story is a list of [`Entry`]s in the order things happened. The playhead stands at a [`Step`]; whatever comes
//! before the next step has happened, and nothing after it has. A [`Job`] precedes the steps that play it.

use serde::Serialize;

use crate::trace::{
    Action, Application, BlockChange, CacheUse, Crash, ExecutorChange, ExecutorId, FaultPoint, JobId, KeyCount, Lines,
    Node, NodeId, Output, Role, Rule, StageId, TaskStatus, Time,
};

/// Unique within a job.
pub type ColumnId = u32;
/// Unique within a job.
pub type ChipId = u32;
/// A position in a job's `stages`. A stage's id is not unique there, since each attempt has its own entry.
pub type StageIndex = u32;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LaneIndex {
    pub stage: StageIndex,
    pub lane: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(export))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Entry {
    Application(Application),
    Node(Node),
    Action(Action),
    Job(Box<Job>),
    Step(Step),
    Output(Output),
    Note {
        text: String,
    },
    Crash(Crash),
    Executor(ExecutorChange),
    Block(BlockChange),
    Advice(Advice),
    Query(super::query::QueryNews),
    Forget(super::stream::scene::Forget),
    Learning(super::learning::LearningNews),
    /// What a job's tasks really took, in milliseconds, by stage and lane. Only this entry differs from run to run.
    Measured {
        job: u32,
        stages: Vec<Vec<f64>>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Advice {
    pub kind: AdviceKind,
    pub title: String,
    pub text: Vec<Span>,
    pub lines: Option<Lines>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum AdviceKind {
    NoAction,
    GroupThenReduce,
    ComputedTwice,
    CacheNeverRead,
    Skew,
    EmptyPartitions,
    LargeCollect,
    ChangedInTask,
    ShouldBroadcast,
    CrossJoin,
    UnpartitionedWindow,
    UdfBlocksPushdown,
    WrongSeparator,
    HeaderAsData,
    TitleRow,
    DecimalCommas,
    WrongEncoding,
    RecordsSpanLines,
    DoubledQuotes,
    WrongFormat,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Step {
    /// One sentence.
    pub caption: Vec<Span>,
    pub lines: Option<Lines>,
    pub focus: Focus,
    /// Where a fault that is injected at this step would strike. It never does if no such job follows.
    pub point: FaultPoint,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Span {
    pub text: String,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Style {
    Plain,
    Code,
    Strong,
    /// The text is a key, and takes its colour.
    Key,
}

/// What a step shows. `job` counts the story's jobs from 0.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "type", rename_all = "camelCase")]
pub enum Focus {
    /// A transformation joins the lineage.
    Define { node: NodeId },
    /// The job's stages appear, all ghosts.
    JobStart { job: u32 },
    /// Stages whose shuffle output already exists are skipped, and their buckets appear.
    Skip { job: u32, stages: Vec<StageIndex> },
    /// The copies of a broadcast travel from their stage's `sender` to this column.
    Broadcast { job: u32, column: ColumnId },
    /// Records cross the shuffles that feed this column. A `compute` step of the same column follows.
    Shuffle { job: u32, column: ColumnId },
    /// This column's records appear, in every lane.
    Compute { job: u32, column: ColumnId },
    /// The results travel to the driver.
    Collect { job: u32 },
    /// The scenario's fault at position `fault` strikes: inside a job, or with none, between jobs. The `lost` lanes'
    /// shuffle output is gone from here on.
    Fault { fault: u32, job: Option<u32>, lost: Vec<LaneIndex> },
    /// These tasks end without a result; each lane's `status` says why.
    Setback { job: u32, lanes: Vec<LaneIndex> },
    /// A stage is submitted again, for what is missing; it has been hidden until now.
    Resubmit { job: u32, stage: StageIndex },
    /// Cached blocks make room for others: the `block` entries that follow.
    Evict { job: u32 },
    /// The job stops at its `failure`.
    Fail { job: u32 },
    /// The job plays in one step, because the trace is over budget.
    Whole { job: u32 },
    /// A round of loop `of` ends. If it is folded into this one step, `job` is the first of its jobs; the others have
    /// no steps.
    Round { job: Option<u32>, of: u32, round: u32 },
    /// Loop `of` ends; the board stays as it was.
    Learnt { of: u32 },
    /// An evaluator has its figure; the board stays as it was.
    Evaluated,
    /// A stream moves on; the board stays as it was.
    Stream(super::stream::scene::StreamStep),
    /// The program prints a plan; the board stays as it was.
    Explain,
    /// The program ends; the board stays as it was.
    End,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Job {
    /// Spark's number for it, which starts again with each SparkContext.
    pub id: JobId,
    pub action: Action,
    /// Counts the calls of actions; one call may run several jobs.
    pub call: u32,
    /// All of them, though `stages` leaves out the remoter ones.
    pub skipped: Skipped,
    pub reason: Vec<Span>,
    /// Skipped stages, then each attempt in running order.
    pub stages: Vec<Stage>,
    /// What reached the driver, with one cell. None when the job only writes a shuffle, or fails.
    pub driver: Option<BoardColumn>,
    pub failure: Option<Failure>,
    /// Modelled, in microseconds.
    pub start: Time,
    pub finish: Time,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Stage {
    pub id: StageId,
    pub attempt: u32,
    /// It runs only because of a fault.
    pub resubmitted: bool,
    /// The lane that reads far more of a shuffle than the others do.
    pub skewed: Option<u32>,
    pub status: StageStatus,
    /// All its partitions; `take` gives only some of them a lane.
    pub partitions: u32,
    /// How many tasks must succeed in this attempt.
    pub wanted: u32,
    /// How many partitions its shuffle has; none for a result stage.
    pub reducers: Option<u32>,
    pub lanes: Vec<Lane>,
    /// What the driver broadcasts for it, with one cell. Its first column then holds the copies.
    pub sender: Option<BoardColumn>,
    /// Parents before children. A skipped stage has only its buckets, or nothing if this job does not read them.
    pub columns: Vec<BoardColumn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum StageStatus {
    Complete,
    Skipped,
    Failed,
    /// Some of its tasks could not fetch their input; another attempt follows.
    FetchFailed,
    /// An earlier stage failed.
    NeverRan,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Skipped {
    pub stages: u32,
    pub tasks: u32,
}

/// One attempt at a task. They are in partition order; one that ended without a result has no cells.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Lane {
    pub partition: u32,
    pub executor: ExecutorId,
    /// "buckets 0–2", if it reads several.
    pub remark: Option<String>,
    pub task: u64,
    pub attempt: u32,
    pub speculative: bool,
    pub status: TaskStatus,
    /// Modelled from rows, in microseconds.
    pub launch: Time,
    pub finish: Time,
    pub shuffle_read: Volume,
    pub shuffle_write: Volume,
    /// What it sent to the driver.
    pub result_bytes: u64,
}

/// Exact. Bytes are those of this engine's pickles and Arrow buffers, uncompressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Volume {
    pub rows: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardColumn {
    pub id: ColumnId,
    pub label: String,
    pub role: Role,
    pub detail: Option<String>,
    pub lines: Option<Lines>,
    pub node: Option<NodeId>,
    /// A parent in another stage is that stage's buckets, across a shuffle.
    pub parents: Vec<ColumnId>,
    /// In lane order. A lane that did not run this column, such as the other side of a union, has no cell.
    pub cells: Vec<BoardCell>,
    /// For captions.
    #[serde(skip)]
    pub method: Option<crate::trace::Method>,
}

impl BoardColumn {
    pub fn rows(&self) -> u64 {
        self.cells.iter().map(|cell| cell.rows).sum()
    }

    /// The records that came into it.
    pub fn rows_in(&self) -> u64 {
        self.cells.iter().flat_map(|cell| &cell.flows).map(|flow| flow.rows).sum()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BoardCell {
    /// A position in the stage's `lanes`.
    pub lane: u32,
    /// Exact.
    pub rows: u64,
    /// Its first records: all of them up to 50, until the trace is over budget.
    pub chips: Vec<Chip>,
    /// Exact counts of what came in, without the empty ones.
    pub flows: Vec<Flow>,
    /// Exact counts of a buckets column, without the empty ones.
    pub buckets: Vec<BucketCount>,
    /// Exact counts for some of a buckets column's keys, or for none.
    pub keys: Vec<KeyCount>,
    pub cache: Option<CacheUse>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Flow {
    pub column: ColumnId,
    pub lane: u32,
    /// The bucket that it left, across a shuffle.
    pub bucket: Option<u32>,
    pub rows: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BucketCount {
    pub bucket: u32,
    pub rows: u64,
}

/// One record in one column.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Chip {
    pub id: ChipId,
    pub key: Option<String>,
    pub value: String,
    /// The whole record.
    pub text: String,
    /// The chips that it was made from. With none, in a cell that has flows, it comes from those cells as a whole.
    pub parents: Vec<ChipId>,
    /// Set in a buckets column.
    pub route: Option<Route>,
}

/// Why a record goes where it goes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Route {
    pub bucket: u32,
    /// "hash('Chennai') mod 3 = 0".
    pub formula: String,
    /// "Murmur3 gives -1234 for this key on every executor, so it always goes to partition 0."
    pub because: String,
    /// For captions.
    #[serde(skip)]
    pub rule: Rule,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Failure {
    pub stage: StageIndex,
    pub lane: u32,
    pub column: Option<ColumnId>,
    /// "IndexError: list index out of range".
    pub summary: String,
    /// Where the function that broke is written. The job's `action` says what ran it.
    pub function: Option<Lines>,
    /// The record that broke it.
    pub record: Option<String>,
}
