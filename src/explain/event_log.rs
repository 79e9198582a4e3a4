//! The trace as Spark's own event log: one JSON object a line. Times are those of the modelled clock.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Value, json};

use crate::trace::{
    Event, ExecutorChange, ExecutorState, InputInfo, InputTrace, RddInfo, StageId, StageInfo, TaskEnd, TaskStatus, Time,
};

#[derive(Default)]
pub struct EventLog {
    text: String,
    /// Those of the running job.
    stages: HashMap<StageId, Rc<StageInfo>>,
    /// The tasks of the running attempt.
    wanted: u32,
}

fn milliseconds(time: Time) -> u64 {
    time / 1000
}

impl EventLog {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn record(&mut self, event: &Event) {
        match event {
            Event::ApplicationStart(application) => {
                self.write("LogStart", json!({ "Spark Version": crate::SPARK_VERSION }));
                self.write(
                    "ApplicationStart",
                    json!({ "App Name": application.name, "App ID": "local-0", "Timestamp": 0, "User": "student" }),
                );
            }
            Event::ApplicationEnd { time } => self.write("ApplicationEnd", json!({ "Timestamp": milliseconds(*time) })),
            Event::JobStart(start) => {
                self.stages = start.stages.iter().map(|stage| (stage.id, stage.clone())).collect();
                let tasks = |stage: &StageInfo| if stage.shuffle.is_some() { stage.partitions } else { start.wanted };
                let infos: Vec<Value> = start.stages.iter().map(|stage| stage_info(stage, 0, tasks(stage))).collect();
                let ids: Vec<StageId> = start.stages.iter().map(|stage| stage.id).collect();
                let time = milliseconds(start.time);
                self.write(
                    "JobStart",
                    json!({ "Job ID": start.job, "Submission Time": time, "Stage Infos": infos, "Stage IDs": ids }),
                );
            }
            Event::StageSubmitted { stage, attempt, wanted, time } => {
                self.wanted = *wanted;
                let mut info = stage_info(&self.stages[stage], *attempt, *wanted);
                info["Submission Time"] = milliseconds(*time).into();
                self.write("StageSubmitted", json!({ "Stage Info": info }));
            }
            Event::StageCompleted { stage, attempt, time, failure } => {
                let mut info = stage_info(&self.stages[stage], *attempt, self.wanted);
                info["Completion Time"] = milliseconds(*time).into();
                if let Some(failure) = failure {
                    info["Failure Reason"] = failure.as_str().into();
                }
                self.write("StageCompleted", json!({ "Stage Info": info }));
            }
            Event::TaskEnd(task) => self.write("TaskEnd", task_end(task, &self.stages[&task.stage])),
            Event::JobEnd { job, time, error } => {
                let result = match error {
                    None => json!({ "Result": "JobSucceeded" }),
                    Some(error) => {
                        json!({ "Result": "JobFailed", "Exception": { "Message": error.message, "Stack Trace": [] } })
                    }
                };
                self.write(
                    "JobEnd",
                    json!({ "Job ID": job, "Completion Time": milliseconds(*time), "Job Result": result }),
                );
            }
            Event::Executor(ExecutorChange { executor, state: ExecutorState::Dead, .. }) => {
                self.write(
                    "ExecutorRemoved",
                    json!({ "Executor ID": executor.to_string(), "Removed Reason": "Killed" }),
                );
            }
            _ => {}
        }
    }

    fn write(&mut self, name: &str, mut fields: Value) {
        if let Some(fields) = fields.as_object_mut() {
            fields.shift_insert(0, "Event".into(), format!("SparkListener{name}").into());
        }
        self.text.push_str(&fields.to_string());
        self.text.push('\n');
    }
}

fn stage_info(stage: &StageInfo, attempt: u32, tasks: u32) -> Value {
    let rdd_info = |rdd: &Rc<RddInfo>| {
        let parents =
            rdd.inputs.iter().filter_map(|input| if let InputInfo::Narrow(id) = input { Some(*id) } else { None });
        json!({ "RDD ID": rdd.id, "Name": rdd.name, "Parent IDs": Vec::from_iter(parents), "Number of Partitions": rdd.partitions })
    };
    json!({
        "Stage ID": stage.id,
        "Stage Attempt ID": attempt,
        "Stage Name": stage.rdds.last().map(|rdd| &rdd.name),
        "Number of Tasks": tasks,
        "RDD Info": Vec::from_iter(stage.rdds.iter().rev().map(rdd_info)),
        "Parent IDs": stage.parents,
    })
}

/// Spark reports what a task pulled from its shuffles only if it came to the end of one, which a limit may prevent.
fn records_read(task: &TaskEnd) -> u64 {
    let (mut pulled, mut reached_end) = (0, false);
    for part in &task.parts {
        if let [InputTrace::Shuffle { blocks, .. }] = &part.inputs[..] {
            pulled += part.outcome.rows;
            reached_end |= part.outcome.rows >= blocks.iter().map(|block| block.bucket.rows).sum();
        }
    }
    if reached_end { pulled } else { 0 }
}

fn task_end(task: &TaskEnd, stage: &StageInfo) -> Value {
    let blocks: Vec<_> = task.fetched().collect();
    let fetched = |local| {
        blocks.iter().filter(move |block| (block.from == task.executor) == local).map(|block| block.bucket.bytes)
    };
    let reason = match (task.status, &task.error) {
        (TaskStatus::Success, _) => json!({ "Reason": "Success" }),
        (TaskStatus::ExecutorLost, _) => json!({ "Reason": "ExecutorLostFailure" }),
        (TaskStatus::FetchFailed, _) => json!({ "Reason": "FetchFailed" }),
        (TaskStatus::Killed, _) => json!({ "Reason": "TaskKilled" }),
        (_, None) => json!({ "Reason": "ExceptionFailure" }),
        (_, Some(error)) => {
            json!({ "Reason": "ExceptionFailure", "Class Name": error.class, "Description": error.message, "Stack Trace": [] })
        }
    };
    json!({
        "Stage ID": task.stage,
        "Stage Attempt ID": task.stage_attempt,
        "Task Type": if stage.shuffle.is_some() { "ShuffleMapTask" } else { "ResultTask" },
        "Task End Reason": reason,
        "Task Info": {
            "Task ID": task.task,
            "Index": task.index,
            "Attempt": task.attempt,
            "Partition ID": task.partition,
            "Launch Time": milliseconds(task.launch),
            "Executor ID": task.executor.to_string(),
            "Finish Time": milliseconds(task.finish),
            "Speculative": task.speculative,
            "Failed": !matches!(task.status, TaskStatus::Success | TaskStatus::Killed),
        },
        "Task Metrics": {
            "Executor Run Time": task.measured_ms as u64,
            "Shuffle Read Metrics": {
                "Remote Blocks Fetched": fetched(false).count(),
                "Local Blocks Fetched": fetched(true).count(),
                "Remote Bytes Read": fetched(false).sum::<u64>(),
                "Local Bytes Read": fetched(true).sum::<u64>(),
                "Total Records Read": records_read(task),
            },
            "Shuffle Write Metrics": {
                "Shuffle Bytes Written": task.written.iter().map(|bucket| bucket.bytes).sum::<u64>(),
                "Shuffle Records Written": task.written.iter().map(|bucket| bucket.rows).sum::<u64>(),
            },
        },
    })
}
