//! Joins the reports of a job's tasks into the board: columns of records, each linked to the records it came from.
//!
//! This file builds stages, and keeps track of whose shuffle output is still there; `cells` fills in their columns.

mod cells;
mod runs;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use cells::{ColumnKey, TaskView};
use runs::Run;

use super::story::*;
use super::text::range;
use crate::trace::*;

/// By map partition.
type MapCells = BTreeMap<u32, (Lane, BoardCell)>;

/// What later jobs may need to draw again.
#[derive(Default)]
pub struct Memory {
    pub nodes: HashMap<NodeId, Node>,
    /// The last column of each map stage, without cells, and what each map partition has in it.
    shuffles: HashMap<ShuffleId, (BoardColumn, MapCells)>,
    /// The first records of each cached partition, and the column that produced them.
    cached: HashMap<(RddId, u32), (ColumnKey, BoardColumn, Vec<Chip>)>,
}

impl Memory {
    /// Shuffle and RDD ids start again with each SparkContext.
    pub fn forget_application(&mut self) {
        self.shuffles.clear();
        self.cached.clear();
    }

    /// Past every shuffle, and every cached RDD, that it holds.
    pub fn next_ids(&self) -> (ShuffleId, RddId) {
        let (shuffle, rdd) = (self.shuffles.keys().max(), self.cached.keys().max());
        (shuffle.map_or(0, |id| id + 1), rdd.map_or(0, |(id, _)| id + 1))
    }

    pub fn forget(&mut self, shuffles: Range<ShuffleId>, rdds: Range<RddId>, nodes: &[NodeId]) {
        self.shuffles.retain(|id, _| !shuffles.contains(id));
        self.cached.retain(|(id, _), _| !rdds.contains(id));
        for node in nodes {
            self.nodes.remove(node);
        }
    }

    /// Returns how many map tasks' output it held.
    pub fn lose_executor(&mut self, executor: ExecutorId) -> usize {
        let lost = self
            .shuffles
            .values_mut()
            .map(|(_, maps)| maps.extract_if(.., |_, (lane, _)| lane.executor == executor).count());
        lost.sum()
    }

    /// The transformation whose records a cached partition holds.
    pub fn cached_node(&self, rdd: RddId, partition: u32) -> Option<&Node> {
        self.nodes.get(&self.cached.get(&(rdd, partition))?.1.node?)
    }
}

/// One map task's output, as this board shows it.
struct MapOutput {
    at: LaneIndex,
    executor: ExecutorId,
    column: ColumnId,
    chips: Vec<Chip>,
}

pub struct Board<'a> {
    pub memory: &'a mut Memory,
    action: &'a Action,
    pub stages: Vec<Stage>,
    map_outputs: BTreeMap<ShuffleId, BTreeMap<u32, MapOutput>>,
    bucket_columns: HashSet<ColumnId>,
    /// Those of the stage being built, by the position of their RDD in the stage.
    columns: BTreeMap<(usize, ColumnKey), BoardColumn>,
    /// The last column of each RDD.
    pub drawn: HashMap<RddId, ColumnId>,
    next_column: ColumnId,
    next_chip: ChipId,
    /// What result tasks produced, by partition.
    results: BTreeMap<u32, Vec<Run>>,
    /// The first task that failed, and the column that it failed in.
    pub failed: Option<(LaneIndex, Option<ColumnId>)>,
}

impl<'a> Board<'a> {
    pub fn new(memory: &'a mut Memory, action: &'a Action) -> Self {
        let (stages, map_outputs, bucket_columns, columns, results) = Default::default();
        Self {
            memory,
            action,
            stages,
            map_outputs,
            bucket_columns,
            columns,
            results,
            drawn: HashMap::new(),
            next_column: 0,
            next_chip: 0,
            failed: None,
        }
    }

    /// Adds a stage that runs no task. If the job reads its shuffle, it shows the buckets that earlier jobs wrote.
    pub fn idle_stage(&mut self, info: &StageInfo, status: StageStatus, wanted: u32, read: bool) {
        let mut stage = empty_stage(info, status, wanted);
        let remembered = info.shuffle.filter(|_| read).and_then(|shuffle| self.memory.shuffles.get(&shuffle.id));
        if let Some((header, maps)) = remembered.filter(|(_, maps)| !maps.is_empty()).cloned() {
            let mut column = BoardColumn { id: take_id(&mut self.next_column), ..header };
            for (lane, (task, cell)) in (0..).zip(maps.into_values()) {
                let chips = self.renew(cell.chips);
                column.cells.push(BoardCell { lane, chips, flows: Vec::new(), cache: None, ..cell });
                stage.lanes.push(task);
            }
            stage.columns.push(column);
        }
        self.push(info, stage);
    }

    /// Adds an attempt at a stage; `tasks` are in partition order.
    pub fn stage(&mut self, info: &StageInfo, attempt: u32, resubmitted: bool, wanted: u32, tasks: &[TaskEnd]) {
        let has = |status| tasks.iter().any(|task| task.status == status);
        let status = match (has(TaskStatus::Failed), has(TaskStatus::FetchFailed)) {
            (true, _) => StageStatus::Failed,
            (_, true) => StageStatus::FetchFailed,
            _ => StageStatus::Complete,
        };
        let lanes = tasks.iter().map(lane).collect();
        let mut stage = Stage { attempt, resubmitted, lanes, ..empty_stage(info, status, wanted) };
        stage.skewed = super::advice::skewed(&stage.lanes);
        let positions = info.rdds.iter().enumerate().map(|(position, rdd)| (rdd.id, position)).collect();
        for (lane, task) in (0..).zip(tasks) {
            if task.status == TaskStatus::Failed {
                self.failed.get_or_insert((LaneIndex { stage: self.stages.len() as u32, lane }, None));
            }
            let output = self.task(&TaskView { info, positions: &positions, task, lane });
            if info.shuffle.is_none() && task.status == TaskStatus::Success {
                self.results.insert(task.partition, output);
            }
        }
        self.drawn.extend(self.columns.iter().map(|(&(_, (rdd, _)), column)| (rdd, column.id)));
        stage.columns = std::mem::take(&mut self.columns).into_values().collect();
        if let (Some(shuffle), Some(column)) = (info.shuffle, stage.columns.last_mut()) {
            let (_, maps) = self.memory.shuffles.entry(shuffle.id).or_insert_with(|| (header(column), BTreeMap::new()));
            for cell in column.cells.iter_mut().filter(|cell| tasks[cell.lane as usize].status == TaskStatus::Success) {
                let task = &tasks[cell.lane as usize];
                cell.buckets = task
                    .written
                    .iter()
                    .filter(|bucket| bucket.reducer != UNLOGGED)
                    .map(|bucket| BucketCount { bucket: bucket.reducer, rows: bucket.rows })
                    .collect();
                maps.insert(task.partition, (lane(task), cell.clone()));
            }
        }
        self.push(info, stage);
    }

    fn push(&mut self, info: &StageInfo, stage: Stage) {
        if let (Some(shuffle), Some(column)) = (info.shuffle, stage.columns.last()) {
            self.bucket_columns.insert(column.id);
            for cell in &column.cells {
                let Lane { partition, executor, .. } = stage.lanes[cell.lane as usize];
                let at = LaneIndex { stage: self.stages.len() as u32, lane: cell.lane };
                let output = MapOutput { at, executor, column: column.id, chips: cell.chips.clone() };
                self.map_outputs.entry(shuffle.id).or_default().insert(partition, output);
            }
        }
        self.stages.push(stage);
    }

    /// Returns the lanes of this board whose output goes with it.
    pub fn lose_executor(&mut self, executor: ExecutorId) -> Vec<LaneIndex> {
        let lost = self
            .map_outputs
            .values_mut()
            .flat_map(|maps| maps.extract_if(.., move |_, output| output.executor == executor));
        lost.map(|(_, output)| output.at).collect()
    }

    /// What the result tasks sent back.
    pub fn driver(&mut self, reason: &Reason) -> BoardColumn {
        let mut input: Vec<Run> = std::mem::take(&mut self.results).into_values().flatten().collect();
        // A checkpoint's records go to storage. The empty runs keep the columns joined.
        if *reason == Reason::Checkpoint {
            input.iter_mut().for_each(|run| (run.flow.rows, run.chips) = (0, Vec::new()));
        }
        let mut column = self.describe(&Column::new(&self.action.name, Role::Fetch, None));
        let chips = self.copies(&input);
        runs::add_to_lane(&mut column, 0, input.iter().map(|run| run.flow.rows).sum(), chips, &[input]);
        column
    }
}

fn take_id(next: &mut u32) -> u32 {
    *next += 1;
    *next - 1
}

fn header(column: &BoardColumn) -> BoardColumn {
    let BoardColumn { id, role, lines, node, method, .. } = *column;
    let (label, detail) = (column.label.clone(), column.detail.clone());
    BoardColumn { id, label, role, detail, lines, node, method, parents: Vec::new(), cells: Vec::new() }
}

fn empty_stage(info: &StageInfo, status: StageStatus, wanted: u32) -> Stage {
    let reducers = info.shuffle.map(|shuffle| shuffle.reducers);
    Stage {
        id: info.id,
        attempt: 0,
        resubmitted: false,
        skewed: None,
        status,
        partitions: info.partitions,
        wanted,
        reducers,
        lanes: Vec::new(),
        sender: None,
        columns: Vec::new(),
    }
}

fn lane(task: &TaskEnd) -> Lane {
    let add = |sum: Volume, bucket: &Bucket| Volume { rows: sum.rows + bucket.rows, bytes: sum.bytes + bucket.bytes };
    let reducers = task
        .shuffle_inputs()
        .map(|(_, reducers, _)| reducers.clone())
        .reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
    Lane {
        partition: task.partition,
        executor: task.executor,
        remark: reducers
            .filter(|reducers| reducers.len() > 1)
            .map(|reducers| range("bucket", reducers.start, reducers.end - 1)),
        task: task.task,
        attempt: task.attempt,
        speculative: task.speculative,
        status: task.status,
        launch: task.launch,
        finish: task.finish,
        shuffle_read: task.fetched().map(|block| &block.bucket).fold(Volume::default(), add),
        shuffle_write: task.written.iter().fold(Volume::default(), add),
        result_bytes: task.result_bytes,
    }
}
