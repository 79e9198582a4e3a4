//! Turns a log's jobs into the trace that the engine would have written, as far as a log knows.

use std::collections::HashMap;
use std::rc::Rc;

use super::Replayed;
use super::history::{History, Job};
use super::log::{self, Task};
use super::stage::{Layout, shuffle_of};
use crate::error::{Culprit, SparkError};
use crate::explain::Narrator;
use crate::scheduler::parse_bytes;
use crate::trace::*;

const COUNTS_ONLY: &str = "An event log counts what each task read and wrote. It holds no records, and does not say \
                           which task sent what to which.";
const PYTHON_BATCHES: &str = "Spark moves a Python RDD's records in pickled batches, and what its log counts across \
                              a shuffle or from a cache is those batches.";

struct Teller<'a> {
    history: &'a History,
    narrator: Narrator,
    outline: Vec<String>,
    /// When the first job started, in milliseconds.
    origin: u64,
    /// That of the last job, since one call may run several.
    query: Option<&'a String>,
    /// How many partitions each shuffle has.
    reducers: HashMap<ShuffleId, u32>,
}

pub fn retell(history: &History) -> Replayed {
    let name = history.name.clone().unwrap_or_else(|| "Event log".into());
    let stages = history.jobs.values().flat_map(|job| &job.start.stages);
    let mut reducers = HashMap::new();
    for rdd in stages.flat_map(|stage| &stage.rdds) {
        // Adaptive execution reads a shuffle in fewer partitions than it has, and the log does not say how many.
        let adaptive = rdd.scope.as_ref().is_some_and(|scope| scope.contains("AQEShuffleRead"));
        if !adaptive && (rdd.name.starts_with("Shuffled") || rdd.name == "CoGroupedRDD") {
            reducers.extend(rdd.parents.iter().map(|&parent| (parent, rdd.partitions)));
        }
    }
    let mut teller = Teller {
        history,
        narrator: Narrator::new(true, true),
        outline: Vec::new(),
        origin: history.jobs.values().map(|job| job.start.time).min().unwrap_or(0),
        query: None,
        reducers,
    };
    teller.write(&format!("{name}, from its event log"));
    teller.introduce(&name);
    for (ordinal, job) in (0..).zip(history.jobs.values().filter(|job| job.end.is_some())) {
        teller.job(ordinal, job);
    }
    teller.narrator.hear(Event::Ended);
    Replayed { name, outline: teller.outline.join("\n") + "\n", entries: teller.narrator.drain() }
}

/// "collect at /jobs/shop.py:9" gives "collect" and "shop.py:9". A place inside the JVM or Py4J tells a user nothing.
fn call_site(site: &str) -> (&str, Option<&str>) {
    let Some((call, place)) = site.split_once(" at ") else { return ("runJob", None) };
    let place = place.rsplit(['/', '\\']).next().filter(|place| {
        !["NativeMethodAccessor", "DirectMethodHandle", "CompletableFuture", "<unknown>"]
            .iter()
            .any(|jvm| place.starts_with(jvm))
    });
    (if call == "showString" { "show" } else { call.trim_end_matches("ToPython") }, place)
}

fn error(class: &str, message: &str) -> SparkError {
    let mut error = SparkError::new(class, message);
    // A Python traceback ends with what was raised.
    let raised = message.lines().rfind(|line| !line.is_empty() && !line.starts_with(char::is_whitespace));
    if let Some(summary) = raised.filter(|_| class.ends_with("PythonException")) {
        error.culprit = Some(Culprit { summary: summary.into(), ..Culprit::default() });
    }
    error
}

impl<'a> Teller<'a> {
    /// Adds a comment to the outline, and says where.
    fn write(&mut self, text: &str) -> Option<Lines> {
        self.outline.push(format!("# {}", text.replace(char::is_control, " ")));
        Some(Lines::at(self.outline.len() as u32))
    }

    fn time(&self, milliseconds: u64) -> Time {
        milliseconds.saturating_sub(self.origin).saturating_mul(1000)
    }

    fn executor(&self, id: &str) -> Option<ExecutorId> {
        self.history.executors.get_index_of(id).map(|index| index as u32 + 1)
    }

    fn introduce(&mut self, name: &str) {
        let History { properties, executors, jobs, .. } = self.history;
        let setting =
            |(key, value): (&String, &String)| Setting { key: key.clone(), value: value.clone(), honoured: true };
        let result_limit = properties.get("spark.driver.maxResultSize").and_then(|size| parse_bytes(size));
        self.narrator.hear(Event::ApplicationStart(Application {
            name: name.into(),
            master: properties.get("spark.master").cloned().unwrap_or_else(|| "unknown master".into()),
            spark_version: self.history.version.clone().unwrap_or_default(),
            python_version: String::new(),
            executors: executors.len().max(1) as u32,
            cores: executors.values().fold(0, |all, cores| cores.saturating_add(all)),
            executor_cores: executors.values().copied().collect(),
            executor_memory: self.history.memory,
            driver_memory: result_limit.unwrap_or(1 << 30),
            settings: properties.iter().map(setting).collect(),
        }));
        let mut rdds = jobs.values().flat_map(|job| &job.start.stages).flat_map(|stage| &stage.rdds);
        let local = executors.contains_key("driver");
        let renumbered = (1..).zip(executors.keys()).any(|(number, id): (u32, _)| number.to_string() != *id);
        let ids = Vec::from_iter(executors.keys().map(String::as_str)).join(", ");
        let unfinished = !self.history.ended || jobs.values().any(|job| job.end.is_none());
        let notes = [
            (true, COUNTS_ONLY),
            (rdds.any(|rdd| rdd.name == "PythonRDD"), PYTHON_BATCHES),
            (local, "In local mode the driver runs the tasks itself. It is shown as executor 1."),
            (renumbered && !local, &format!("Executors are numbered from 1 here. In the log they are: {ids}.")),
            (unfinished, "The log stops before the application does, so only its finished jobs are shown."),
            (self.history.unreadable_plan, "A query's plan cannot be read, so its operators are not counted."),
        ];
        for (_, note) in notes.into_iter().filter(|(holds, _)| *holds) {
            self.narrator.hear(Event::Note(note.into()));
        }
    }

    fn call(&mut self, start: &'a log::JobStart) {
        let query = start.properties.query.as_ref();
        if std::mem::replace(&mut self.query, query) == query && query.is_some() {
            return;
        }
        let sites = [start.properties.call_site.as_ref(), query.and_then(|id| self.history.queries.get(id))];
        let site = sites.into_iter().flatten().chain(start.stages.last().map(|stage| &stage.name));
        let (name, place) = call_site(site.map(String::as_str).find(|site| site.contains(" at ")).unwrap_or_default());
        self.outline.push(String::new());
        let title = place.map_or(format!("{name}()"), |place| format!("{name}() at {place}"));
        let lines = self.write(&title);
        let description = start.properties.description.clone().or(Some(title));
        self.narrator.hear(Event::Action(Action { name: name.into(), lines, node: None, description }));
    }

    fn stage(&mut self, job: &Job, stage: &log::Stage) -> (Rc<StageInfo>, Layout) {
        let attempts = job.attempts.iter().filter(|attempt| attempt.stage.id == stage.id);
        let tasks: Vec<&Task> = attempts.flat_map(|attempt| &attempt.tasks).collect();
        let listed = |id: &StageId| job.start.stages.iter().find(|other| other.id == *id);
        let reads = stage.parents.iter().filter_map(listed).map(shuffle_of).collect();
        let writes = job.start.stages.iter().any(|other| other.parents.contains(&stage.id))
            || tasks.iter().any(|task| task.kind == "ShuffleMapTask");
        let title = format!("  job {}, stage {}", job.start.id, stage.id);
        let lines = match call_site(&stage.name) {
            _ if tasks.is_empty() => None,
            (call, Some(place)) if writes => self.write(&format!("{title}: {call} at {place}")),
            _ => self.write(&title),
        };
        let layout = Layout::new(stage, &tasks, reads, writes, lines, &self.history.operators);
        let id = shuffle_of(stage);
        let shuffle = writes.then(|| ShuffleInfo { id, reducers: self.reducers.get(&id).copied().unwrap_or(0) });
        let partitions = stage.rdds.first().map_or(stage.tasks, |rdd| rdd.partitions);
        let (parents, rdds) = (stage.parents.clone(), layout.rdds(partitions));
        (Rc::new(StageInfo { id: stage.id, parents, shuffle, partitions, rdds }), layout)
    }

    fn job(&mut self, ordinal: u32, job: &'a Job) {
        let Job { start, end: Some(end), .. } = job else { return };
        self.call(start);
        let (stages, layouts): (Vec<_>, Vec<_>) = start.stages.iter().map(|stage| self.stage(job, stage)).unzip();
        let exception = end.result.exception.as_ref().filter(|_| !stages.is_empty());
        let mut failure = exception.map(|it| error("SparkException", it.message.as_deref().unwrap_or_default()));
        // Earlier failures were retried; the job ends with the last.
        let mut tasks = job.attempts.iter().flat_map(|attempt| &attempt.tasks);
        let fatal = tasks.rfind(|task| failure.is_some() && task.end.reason == "ExceptionFailure");
        if let Some(log::TaskEndReason { class: Some(class), description, .. }) = fatal.map(|task| &task.end) {
            failure = Some(error(class, description.as_deref().unwrap_or(class)));
        }
        let (time, wanted) = (self.time(start.time), start.stages.last().map_or(0, |stage| stage.tasks));
        self.narrator.hear(Event::JobStart(JobStart {
            job: start.id,
            ordinal,
            time,
            reason: Reason::Logged,
            wanted,
            stages,
        }));
        for attempt in job.attempts.iter().filter(|attempt| !attempt.tasks.is_empty()) {
            let log::Stage { id: stage, attempt: number, tasks: wanted, .. } = attempt.stage;
            let Some(position) = start.stages.iter().position(|listed| listed.id == stage) else { continue };
            self.narrator.hear(Event::StageSubmitted { stage, attempt: number, wanted, time });
            for task in &attempt.tasks {
                let fatal = fatal.is_some_and(|fatal| fatal.info.id == task.info.id);
                let task = self.task(task, &layouts[position], failure.clone().filter(|_| fatal));
                self.narrator.hear(Event::TaskEnd(task));
            }
        }
        self.narrator.hear(Event::JobEnd { job: start.id, time: self.time(end.time), error: failure });
        for id in &job.lost {
            if let Some(executor) = self.executor(id) {
                let cores = self.history.executors[executor as usize - 1];
                self.narrator.hear(Event::Executor(ExecutorChange { executor, state: ExecutorState::Dead, cores }));
            }
        }
    }

    fn task(&self, task: &Task, layout: &Layout, error: Option<SparkError>) -> TaskEnd {
        let Task { info, metrics, .. } = task;
        let status = match task.end.reason.as_str() {
            "Success" => TaskStatus::Success,
            "FetchFailed" => TaskStatus::FetchFailed,
            "ExecutorLostFailure" => TaskStatus::ExecutorLost,
            "TaskKilled" | "TaskCommitDenied" => TaskStatus::Killed,
            _ if error.is_some() => TaskStatus::Failed,
            _ => TaskStatus::Crashed,
        };
        let (partition, executor) = (info.partition.unwrap_or(info.index), self.executor(&info.executor).unwrap_or(1));
        let log::Records { rows, bytes } = metrics.shuffle_write;
        let succeeded = status == TaskStatus::Success;
        TaskEnd {
            stage: task.stage,
            stage_attempt: task.stage_attempt,
            task: info.id,
            index: info.index,
            partition,
            attempt: info.attempt,
            executor,
            launch: self.time(info.launch),
            finish: self.time(info.finish.max(info.launch)),
            measured_ms: metrics.run_time,
            speculative: info.speculative,
            status,
            error,
            result_bytes: metrics.result_bytes,
            parts: if succeeded { layout.parts(task, partition, executor) } else { Vec::new() },
            written: Vec::from_iter((succeeded && rows > 0).then_some(Bucket { reducer: UNLOGGED, rows, bytes })),
        }
    }
}
