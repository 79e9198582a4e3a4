//! The captions for what goes wrong, and for how Spark recovers.

use crate::error::SparkError;
use crate::explain::story::*;
use crate::explain::text::{code, count, list, sentence, strong};
use crate::trace::*;

/// `outputs` counts the map tasks whose shuffle files it takes with it.
pub fn fault(kind: FaultKind, outputs: usize, effects: &[Entry]) -> Vec<Span> {
    let blocks: Vec<_> =
        effects.iter().filter_map(|entry| if let Entry::Block(block) = entry { Some(block) } else { None }).collect();
    match kind {
        FaultKind::KillExecutor { executor } => {
            let files = (outputs > 0).then(|| format!("the shuffle files of {}", count(outputs, "task")));
            let cached = (!blocks.is_empty()).then(|| count(blocks.len(), "cached partition"));
            let losses = Vec::from_iter(files.into_iter().chain(cached)).join(" and ");
            let losses = if losses.is_empty() {
                ", though it held no data yet".into()
            } else {
                format!(", taking with it {losses}")
            };
            let added = effects.iter().find_map(|entry| match entry {
                Entry::Executor(ExecutorChange { executor, state: ExecutorState::Added, .. }) => {
                    Some(format!("; executor {executor} starts in its place"))
                }
                _ => None,
            });
            sentence![
                format!("Executor {executor} "),
                strong("dies"),
                format!("{losses}{}.", added.unwrap_or_default())
            ]
        }
        FaultKind::FailTask { partition } => sentence![
            format!("The task for partition {partition} "),
            strong("crashes"),
            ", through no fault of the program."
        ],
        FaultKind::DropBlock { partition, .. } => match blocks.first() {
            Some(block) => sentence![
                format!("Partition {partition} of "),
                code(&block.name),
                " is ",
                strong("dropped"),
                " from the cache; its lineage can rebuild it."
            ],
            None => sentence![format!("Partition {partition} is not in the cache yet, so there is nothing to drop.")],
        },
        FaultKind::SlowExecutor { executor, speculate } => {
            let then =
                if speculate { ", and speculation is on" } else { ", and a stage must wait for its slowest task" };
            sentence![format!("Executor {executor} becomes ten times "), strong("slower"), format!("{then}.")]
        }
    }
}

/// What became of the tasks of a stage that ended with `status`.
pub fn setback(status: TaskStatus, lanes: &[Lane]) -> Vec<Span> {
    let ended: Vec<&Lane> = lanes.iter().filter(|lane| lane.status == status).collect();
    let partitions = list("partition", ended.iter().map(|lane| lane.partition));
    let other = lanes.iter().find(|lane| lane.partition == ended[0].partition && lane.status != status);
    let there =
        other.filter(|_| ended.len() == 1).map_or(String::new(), |lane| format!(" on executor {}", lane.executor));
    match status {
        TaskStatus::FetchFailed => {
            sentence![
                format!("The work on {partitions} needs shuffle files that are gone: a "),
                strong("fetch failure"),
                ", which ends this attempt at the stage."
            ]
        }
        TaskStatus::Killed if !lanes.iter().any(|lane| lane.speculative) => {
            sentence![format!("The work on {partitions} is no longer needed, so Spark "), strong("kills"), " it."]
        }
        TaskStatus::Killed if ended.iter().all(|lane| lane.speculative) => {
            sentence![
                strong("Speculation"),
                format!(" starts a second copy of {partitions}, but the first still finishes sooner.")
            ]
        }
        TaskStatus::Killed => sentence![
            strong("Speculation"),
            format!(" starts a second copy of {partitions}{there}; it finishes first, and the slow one is killed.")
        ],
        TaskStatus::ExecutorLost => sentence![
            format!("The work on {partitions} dies with its executor, so Spark "),
            strong("retries"),
            format!(" it{there}.")
        ],
        _ => sentence!["Spark ", strong("retries"), format!(" {partitions}{there}; the other tasks are not affected.")],
    }
}

pub fn resubmit(stage: &StageInfo, tasks: &[TaskEnd]) -> Vec<Span> {
    let mut partitions: Vec<u32> = tasks.iter().map(|task| task.partition).collect();
    partitions.dedup();
    let which = list("partition", partitions.into_iter());
    let why = if stage.shuffle.is_some() {
        "to rebuild from its lineage only what is missing:"
    } else {
        "now that its input is back, for"
    };
    sentence![format!("Stage {} is ", stage.id), strong("resubmitted"), format!(", {why} {which}.")]
}

/// None if no block had to make room.
pub fn evict(changes: &[BlockChange]) -> Option<Vec<Span>> {
    let mut moved = changes.iter().filter(|block| matches!(block.change, Change::Evicted | Change::Spilled));
    let first = moved.next()?;
    let others = Some(moved.count())
        .filter(|&others| others > 0)
        .map_or(String::new(), |others| format!(" (and {others} more)"));
    let (verb, fate) = match first.change {
        Change::Spilled => ("spills", " to disk, where it can still be read."),
        _ => ("evicts", "; it must be computed again when it is next needed."),
    };
    let subject = format!("To make room, executor {} ", first.executor);
    Some(sentence![
        subject,
        strong(verb),
        format!(" partition {} of ", first.partition),
        code(&first.name),
        format!("{others}{fate}")
    ])
}

pub fn failure(job: JobId, lane: Option<&Lane>, error: &SparkError) -> Vec<Span> {
    let give_up = format!(", so Spark gives up job {job}.");
    let kind = match &error.culprit {
        Some(culprit) => culprit.summary.split(':').next(),
        None => error.condition.as_deref().or(error.class.rsplit('.').next()),
    };
    match lane {
        _ if error.message.contains("spark.driver.maxResultSize") => {
            sentence!["The results are ", strong("more than the driver can hold"), give_up]
        }
        Some(lane) => sentence![
            format!("The task for partition {} raises ", lane.partition),
            code(kind.unwrap_or_default()),
            give_up
        ],
        None => sentence!["The tasks cannot start", give_up],
    }
}
