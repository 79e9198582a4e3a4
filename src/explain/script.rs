//! Tells one job: builds its board from its events, and orders it into steps.

use std::collections::{HashMap, HashSet};

use super::board::{Board, Memory};
use super::caption::{self, incident};
use super::story::*;
use crate::error::SparkError;
use crate::trace::*;

/// A loop leaves a long tail of skipped stages; only the nearest are drawn.
const SKIPPED_STAGES_SHOWN: usize = 6;

/// One attempt at a stage, as the scheduler reported it.
#[derive(Default)]
pub struct Attempt {
    pub stage: StageId,
    pub attempt: u32,
    pub wanted: u32,
    pub strikes: Vec<Strike>,
    pub tasks: Vec<TaskEnd>,
    pub blocks: Vec<BlockChange>,
    pub printed: Vec<Output>,
}

/// A fault, and what it did at once.
pub struct Strike {
    pub index: u32,
    pub kind: FaultKind,
    pub effects: Vec<Entry>,
}

/// A finished job.
pub struct Run {
    pub start: JobStart,
    pub attempts: Vec<Attempt>,
    pub finish: Time,
    pub error: Option<SparkError>,
}

pub struct Telling {
    pub job: Job,
    /// Its steps, and what happens at each.
    pub entries: Vec<Entry>,
    /// The last column of each RDD that is drawn.
    pub columns: HashMap<RddId, ColumnId>,
}

struct Script<'a> {
    board: Board<'a>,
    action: &'a Action,
    /// Its position among the story's jobs.
    job: u32,
    point: FaultPoint,
    entries: Vec<Entry>,
    measured: Vec<Vec<f64>>,
}

pub fn tell(run: Run, action: &Action, call: u32, job: u32, memory: &mut Memory) -> Telling {
    let Run { start, attempts, finish, error } = run;
    let point = FaultPoint { job: start.ordinal, stage: attempts.first().map(|attempt| attempt.stage), attempt: 0 };
    let mut script =
        Script { board: Board::new(memory, action), action, job, point, entries: Vec::new(), measured: Vec::new() };
    let reason = caption::reason(&start, action, attempts.last().map_or(&[], |attempt| &attempt.tasks));
    script.at_action(caption::job_start(&start, &reason), Focus::JobStart { job });

    let (skipped, never_ran) = script.skip(&start, &attempts, error.is_some());
    let mut struck = false;
    let mut seen = HashSet::new();
    for attempt in attempts {
        let Some(info) = start.stages.iter().find(|info| info.id == attempt.stage) else { continue };
        let partial = info.shuffle.is_some() && attempt.tasks.iter().all(|task| task.index + 1 < info.partitions);
        let retried = start.reason == Reason::Logged && attempt.attempt > 0;
        let resubmitted = !seen.insert(info.id) || (struck && partial) || retried;
        struck |= !attempt.strikes.is_empty();
        script.attempt(info, attempt, resubmitted);
    }
    for info in never_ran {
        let wanted = if info.shuffle.is_some() { info.partitions } else { start.wanted };
        script.board.idle_stage(info, StageStatus::NeverRan, wanted, false);
    }

    // An event log does not count what the driver receives.
    let returns = start.reason != Reason::Logged && start.stages.last().is_some_and(|stage| stage.shuffle.is_none());
    let failure = error.as_ref().map(|error| script.fail(error, start.job));
    script.point = FaultPoint::before(start.ordinal + 1);
    let driver = (returns && failure.is_none()).then(|| script.board.driver(&start.reason));
    if let Some(driver) = &driver {
        let last = script.board.stages.last().and_then(|stage| stage.columns.last());
        script.at_action(caption::collect(action, &start.reason, last, driver), Focus::Collect { job });
    }
    let Script { board, mut entries, mut measured, .. } = script;
    measured.resize(board.stages.len(), Vec::new());
    entries.insert(0, Entry::Measured { job, stages: measured });
    let job = Job {
        id: start.job,
        action: action.clone(),
        call,
        skipped,
        reason,
        stages: board.stages,
        driver,
        failure,
        start: start.time,
        finish,
    };
    Telling { job, entries, columns: board.drawn }
}

/// Gives a block the name that the program has for its RDD.
pub fn name_block(mut block: BlockChange, memory: &Memory) -> BlockChange {
    if let Some(node) = memory.cached_node(block.rdd, block.partition).filter(|_| block.name.ends_with("RDD")) {
        block.name = node.variable.clone().unwrap_or_else(|| node.name.clone());
    }
    block
}

impl Strike {
    /// Its step, and its effects.
    pub fn tell(self, memory: &mut Memory, job: Option<u32>, lost: Vec<LaneIndex>, point: FaultPoint) -> Vec<Entry> {
        let outputs =
            if let FaultKind::KillExecutor { executor } = self.kind { memory.lose_executor(executor) } else { 0 };
        let name =
            |entry| if let Entry::Block(block) = entry { Entry::Block(name_block(block, memory)) } else { entry };
        let effects: Vec<Entry> = self.effects.into_iter().map(name).collect();
        let caption = incident::fault(self.kind, outputs, &effects);
        [
            vec![Entry::Step(Step {
                caption,
                lines: None,
                focus: Focus::Fault { fault: self.index, job, lost },
                point,
            })],
            effects,
        ]
        .concat()
    }
}

impl Script<'_> {
    fn step(&mut self, caption: Vec<Span>, lines: Option<Lines>, focus: Focus) {
        self.entries.push(Entry::Step(Step { caption, lines, focus, point: self.point }));
    }

    fn at_action(&mut self, caption: Vec<Span>, focus: Focus) {
        self.step(caption, self.action.lines, focus);
    }

    /// Adds the stages whose output, or some of it, comes from earlier jobs. Also returns those that a failure cut off.
    fn skip<'s>(&mut self, start: &'s JobStart, attempts: &[Attempt], failed: bool) -> (Skipped, Vec<&'s StageInfo>) {
        let tasks = attempts.iter().flat_map(|attempt| &attempt.tasks);
        let read: HashSet<_> = tasks.flat_map(TaskEnd::shuffle_inputs).map(|(shuffle, ..)| shuffle).collect();
        // For each stage that ran: whether it made all its output, and before any child looked for that.
        let mut first_tries = HashMap::new();
        let mut needed = HashSet::<StageId>::new();
        for attempt in attempts {
            let Some(info) = start.stages.iter().find(|info| info.id == attempt.stage) else { continue };
            let whole = attempt.tasks.iter().any(|task| task.index + 1 == info.partitions);
            first_tries.entry(info.id).or_insert(whole && !needed.contains(&info.id));
            needed.extend(&info.parents);
        }
        let last_run = attempts.last().map(|attempt| attempt.stage);
        let (mut skipped, mut never_ran) = (Vec::new(), Vec::new());
        for info in &start.stages {
            let read = info.shuffle.is_some_and(|shuffle| read.contains(&shuffle.id));
            match first_tries.get(&info.id) {
                None if failed && last_run.is_none_or(|last| info.id > last) && !read => never_ran.push(&**info),
                Some(&afresh) if afresh || !read => {}
                _ => skipped.push((info, read)),
            }
        }
        for (position, (info, read)) in skipped.iter().enumerate() {
            if *read || position + SKIPPED_STAGES_SHOWN >= skipped.len() {
                self.board.idle_stage(info, StageStatus::Skipped, info.partitions, *read);
            }
        }
        if !skipped.is_empty() {
            let stages = (0..self.board.stages.len() as u32).collect();
            self.at_action(caption::skip(&self.board.stages, skipped.len()), Focus::Skip { job: self.job, stages });
        }
        let whole = || skipped.iter().filter(|(info, _)| !first_tries.contains_key(&info.id));
        (Skipped { stages: whole().count() as u32, tasks: whole().map(|(info, _)| info.partitions).sum() }, never_ran)
    }

    fn attempt(&mut self, info: &StageInfo, mut attempt: Attempt, resubmitted: bool) {
        let (job, index) = (self.job, self.board.stages.len() as u32);
        self.point = FaultPoint { stage: Some(info.id), attempt: attempt.attempt, ..self.point };
        attempt.tasks.sort_by_key(|task| (task.partition, task.attempt));
        if resubmitted {
            self.at_action(incident::resubmit(info, &attempt.tasks), Focus::Resubmit { job, stage: index });
        }
        for strike in attempt.strikes {
            let lost = if let FaultKind::KillExecutor { executor } = strike.kind {
                self.board.lose_executor(executor)
            } else {
                Vec::new()
            };
            self.entries.extend(strike.tell(self.board.memory, Some(job), lost, self.point));
        }
        self.board.stage(info, attempt.attempt, resubmitted, attempt.wanted, &attempt.tasks);
        self.measured.resize(index as usize, Vec::new());
        self.measured.push(attempt.tasks.iter().map(|task| task.measured_ms).collect());

        self.setback(
            index,
            &[TaskStatus::ExecutorLost, TaskStatus::Crashed, TaskStatus::FetchFailed, TaskStatus::Killed],
        );
        let mut blocks: Vec<_> = attempt.blocks.into_iter().map(|block| name_block(block, self.board.memory)).collect();
        self.columns(index);
        self.entries.extend(attempt.printed.into_iter().map(Entry::Output));
        if let Some(caption) = incident::evict(&blocks) {
            let first = blocks.iter().position(|block| matches!(block.change, Change::Evicted | Change::Spilled));
            self.entries.extend(blocks.drain(..first.unwrap_or(0)).map(Entry::Block));
            self.at_action(caption, Focus::Evict { job });
        }
        self.entries.extend(blocks.into_iter().map(Entry::Block));
    }

    /// One step for each way in which tasks of this stage ended without a result.
    fn setback(&mut self, stage: StageIndex, statuses: &[TaskStatus]) {
        for &status in statuses {
            let all = &self.board.stages[stage as usize].lanes;
            let lanes: Vec<_> = (0..)
                .zip(all)
                .filter(|(_, task)| task.status == status)
                .map(|(lane, _)| LaneIndex { stage, lane })
                .collect();
            if !lanes.is_empty() {
                self.at_action(incident::setback(status, all), Focus::Setback { job: self.job, lanes });
            }
        }
    }

    fn columns(&mut self, index: StageIndex) {
        let (job, point) = (self.job, self.point);
        let Some((stage, earlier)) = self.board.stages[..=index as usize].split_last() else { return };
        let mut step = |caption, lines, focus| self.entries.push(Entry::Step(Step { caption, lines, focus, point }));
        for column in &stage.columns {
            let feeds =
                |sender: &&Stage| sender.columns.last().is_some_and(|buckets| column.parents.contains(&buckets.id));
            let senders: Vec<_> = earlier.iter().filter(feeds).collect();
            if let Some(buckets) = senders.first().and_then(|sender| sender.columns.last()) {
                step(
                    caption::shuffle(stage, column, &senders),
                    buckets.lines,
                    Focus::Shuffle { job, column: column.id },
                );
            }
            if self.board.failed.is_some_and(|(_, blamed)| blamed == Some(column.id)) {
                break;
            }
            // The shuffle step has already put such records in their place.
            let stored = column.cells.iter().any(|cell| cell.cache == Some(CacheUse::Stored));
            if column.role != Role::Fetch || senders.is_empty() || stored {
                step(caption::compute(stage, column), column.lines, Focus::Compute { job, column: column.id });
            }
        }
    }

    fn fail(&mut self, error: &SparkError, job: JobId) -> Failure {
        let stages = &self.board.stages;
        let (LaneIndex { stage, lane }, column) =
            self.board.failed.unwrap_or((LaneIndex { stage: stages.len() as u32 - 1, lane: 0 }, None));
        let blamed = stages[stage as usize].columns.iter().find(|candidate| Some(candidate.id) == column);
        let culprit = error.culprit.clone().unwrap_or_default();
        let summary = if error.culprit.is_some() {
            culprit.summary
        } else {
            error.message.lines().next().unwrap_or_default().into()
        };
        let function = culprit.line.map(Lines::at).or(blamed.and_then(|column| column.lines));
        let failure = Failure { stage, lane, column, summary, function, record: culprit.record };
        let caption = incident::failure(job, stages[stage as usize].lanes.get(lane as usize), error);
        self.step(caption, function.or(self.action.lines), Focus::Fail { job: self.job });
        failure
    }
}
