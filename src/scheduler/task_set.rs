//! One attempt at a stage: places its tasks and runs them, until each has a result or cannot fetch its input.

use std::collections::HashMap;
use std::ops::Range;

use super::SparkContext;
use super::commit::Results;
use super::context::next;
use super::placement::Slots;
use super::plan::TaskPlan;
use super::stage::Stage;
use crate::error::Result;
use crate::executor::{TaskReport, TaskResult};
use crate::rdd::TaskInfo;
use crate::storage::RddBlockId;
use crate::trace::{Change, Event, FaultKind, FaultPoint, TaskStatus, Time};

/// The board draws records up to about this many in a partition, and bars beyond.
pub const SAMPLE_LIMIT: u32 = 50;
/// Later tasks of a stage are sampled only when their input is small enough to be drawn as records.
const ALWAYS_SAMPLED_TASKS: u32 = 16;

/// An attempt at a task that has yet to be placed.
#[derive(Clone, Copy)]
pub struct Pending {
    pub index: u32,
    pub partition: u32,
    pub attempt: u32,
    pub not_before: Time,
    pub speculative: bool,
}

pub struct Placed {
    pub task: Pending,
    pub slot: usize,
    pub info: TaskInfo,
    /// None if shuffle output that it needs is missing.
    pub plan: Option<TaskPlan>,
}

pub struct Finished {
    pub placed: Placed,
    pub time: Range<Time>,
    /// Without a report, why there is none.
    pub report: Result<TaskReport, TaskStatus>,
}

pub struct TaskSet<'a> {
    pub stage: &'a Stage,
    pub attempt: u32,
    pub slots: Slots,
    pub results: &'a mut Results,
    stored: Vec<RddBlockId>,
}

impl SparkContext {
    /// After a fetch failure it ends with work left, which makes the DAG scheduler look for what is missing.
    pub(super) async fn run_task_set(
        &mut self,
        stage: &Stage,
        point: FaultPoint,
        partitions: Vec<u32>,
        results: &mut Results,
    ) -> Result<()> {
        let (attempt, wanted) = (point.attempt, partitions.len() as u32);
        self.trace().post(Event::StageSubmitted { stage: stage.id, attempt, wanted, time: self.clock });
        let mut set = TaskSet { stage, attempt, slots: self.executors.slots(self.clock), results, stored: Vec::new() };
        let first_try =
            |(index, partition)| Pending { index, partition, attempt: 0, not_before: 0, speculative: false };
        let outcome = self.run_tasks(&mut set, point, (0..).zip(partitions).map(first_try).collect()).await;
        let failure = match &outcome {
            Ok(fetched) => (!fetched).then(|| "FetchFailed: shuffle output is missing".into()),
            Err(error) => Some(error.message.clone()),
        };
        self.replicate(set.stored).await?;
        self.trace().post(Event::StageCompleted { stage: stage.id, attempt, time: self.clock, failure });
        outcome.map(drop)
    }

    /// Returns whether every task could fetch its input.
    async fn run_tasks(&mut self, set: &mut TaskSet<'_>, point: FaultPoint, mut pending: Vec<Pending>) -> Result<bool> {
        self.suffer(set, point, &mut pending)?;
        let mut fetched = true;
        while !pending.is_empty() {
            let placed = self.place(set, &pending);
            let mut finished;
            (finished, pending) = self.launch(set, placed).await?;
            if self.conf.speculation && pending.is_empty() {
                self.speculate(set, &mut finished).await?;
            }
            fetched &= !finished.iter().any(|task| matches!(task.report, Err(TaskStatus::FetchFailed)));
            self.commit_all(set, finished)?;
        }
        Ok(fetched)
    }

    /// Lets the faults of this attempt strike its first tasks. Those that they end go to the back of the queue.
    fn suffer(&mut self, set: &mut TaskSet, point: FaultPoint, pending: &mut [Pending]) -> Result<()> {
        let faults = self.faults_at(point);
        if faults.is_empty() {
            return Ok(());
        }
        let mut victims = Vec::new();
        for placed in self.place(set, pending) {
            let lost = FaultKind::KillExecutor { executor: placed.info.executor };
            let crashed = FaultKind::FailTask { partition: placed.task.partition };
            let running = !victims.iter().any(|victim: &Finished| victim.placed.slot == placed.slot);
            let status = faults.iter().find_map(|(_, kind)| match *kind {
                kind if kind == lost && running => Some(TaskStatus::ExecutorLost),
                kind => (kind == crashed).then_some(TaskStatus::Crashed),
            });
            if let Some(status) = status {
                let time = set.slots.occupy(placed.slot, 0, 0);
                let task = &mut pending[placed.task.index as usize];
                (task.attempt, task.not_before) = (1, time.end);
                victims.push(Finished { placed: self.number(placed), time, report: Err(status) });
            }
        }
        pending.sort_by_key(|task| task.attempt);
        self.strike(point)?;
        set.slots = self.executors.slots(self.clock);
        for Finished { placed, time, .. } in &victims {
            if let Some(slot) = set.slots.choose(0, |executor| executor == placed.info.executor) {
                set.slots.occupy(slot, 0, time.start);
            }
        }
        self.commit_all(set, victims)
    }

    /// Places all tasks at once, on estimated cost, so that executors never wait for the driver between tasks.
    fn place(&self, set: &TaskSet, pending: &[Pending]) -> Vec<Placed> {
        let mut slots = set.slots.clone();
        let placed = pending.iter().map(|&task| {
            let plan = self.plan_task(&set.stage.rdd, task.partition);
            let preferred = plan.as_ref().and_then(|plan| plan.preferred);
            let slot = slots.choose(task.partition, |executor| preferred.is_none_or(|id| id == executor)).unwrap_or(0);
            slots.occupy(slot, plan.as_ref().map_or(0, |plan| plan.rows), task.not_before);
            self.describe(set, task, slot, plan)
        });
        placed.collect()
    }

    pub(super) fn describe(&self, set: &TaskSet, task: Pending, slot: usize, plan: Option<TaskPlan>) -> Placed {
        let small = plan.as_ref().is_some_and(|plan| (1..=SAMPLE_LIMIT.into()).contains(&plan.rows));
        let sampled = self.sample_budget > 0 && (task.index < ALWAYS_SAMPLED_TASKS || small);
        let info = TaskInfo {
            stage: set.stage.id,
            stage_attempt: set.attempt,
            task: 0,
            partition: task.partition,
            partitions: set.stage.rdd.partitions(),
            attempt: task.attempt,
            executor: set.slots.executor(slot),
            sample_limit: if sampled { SAMPLE_LIMIT } else { 0 },
        };
        Placed { task, slot, plan: plan.map(|plan| plan.on(info.executor)), info }
    }

    /// A task gets its id when it is launched.
    fn number(&mut self, mut placed: Placed) -> Placed {
        placed.info.task = next(&mut self.counters.task).into();
        placed
    }

    /// Runs one round. Also returns the tasks that must be planned again.
    pub(super) async fn launch(
        &mut self,
        set: &mut TaskSet<'_>,
        tasks: Vec<Placed>,
    ) -> Result<(Vec<Finished>, Vec<Pending>)> {
        let mut tasks: Vec<Placed> = tasks.into_iter().map(|placed| self.number(placed)).collect();
        let runnable =
            tasks.iter_mut().filter_map(|placed| Some((placed.info.clone(), placed.plan.as_mut()?))).collect();
        let room = self.conf.max_result_size - set.results.bytes + 1;
        let mut reports = HashMap::new();
        for (executor, report) in self.cluster.run(runnable, set.stage.info.shuffle, room).await? {
            reports.insert(executor, report.tasks?.into_iter());
        }

        let (mut finished, mut stale) = (Vec::new(), Vec::new());
        for placed in tasks {
            let executor = placed.info.executor;
            let report = match placed.plan {
                None => Some(Err(TaskStatus::FetchFailed)),
                Some(_) => reports.get_mut(&executor).and_then(Iterator::next).map(Ok),
            };
            // Blocks are where they are, even if the job aborts before this task counts.
            for &update in report.iter().flatten().flat_map(|report| &report.updates) {
                let known = self.blocks.holders(update.block).next().is_some();
                set.stored.extend((!known && update.status.is_some()).then_some(update.block));
                self.update_block(executor, update, Change::Evicted);
            }
            match report {
                None | Some(Ok(TaskReport { result: TaskResult::Stale, .. })) => stale.push(placed.task),
                Some(report) => {
                    let outcomes = report.iter().flat_map(|report| &report.outcomes);
                    let rows = outcomes
                        .map(|outcome| outcome.cells.iter().map(|cell| cell.rows).sum::<u64>().max(outcome.rows))
                        .sum();
                    finished.push(Finished {
                        time: set.slots.occupy(placed.slot, rows, placed.task.not_before),
                        placed,
                        report,
                    });
                }
            }
        }
        Ok((finished, stale))
    }
}
