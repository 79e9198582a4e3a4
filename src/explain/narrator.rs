//! Hears the trace and tells the story, within a budget, since a loop can go on for ever.

mod streams;

use std::collections::HashSet;

use super::advice::Adviser;
use super::board::Memory;
use super::caption;
use super::learning::Loops;
use super::query::{self, Queries};
use super::script::{self, Attempt, Run, Strike};
use super::story::{Entry, Focus, Span, Step};
use super::stream::{Streams, horizon::Horizon};
use crate::error::SparkError;
use crate::trace::{Action, Change, Event, FaultPoint, Lines, Node, Output, Purpose, QueryEvent, QueryId, Time};

/// Past this many steps, a job plays in one step and a transformation in none.
const STEP_BUDGET: usize = 5_000;
/// Past these, the story leaves out further nodes, and further jobs.
const NODE_BUDGET: usize = 10_000;
const CELL_BUDGET: usize = 300_000;
/// What a page is sent of the program's output.
const OUTPUT_BYTES: usize = 1 << 20;
const OUTPUT_WRITES: usize = 20_000;

#[derive(Default)]
pub struct Narrator {
    tracing: bool,
    interactive: bool,
    entries: Vec<Entry>,
    memory: Memory,
    action: Option<Action>,
    /// A call of `explain` whose query is yet to come.
    explaining: Option<Action>,
    /// Printing a plan is as good a purpose for a program as running one.
    explained: bool,
    queries: Queries,
    streams: Streams,
    horizon: Horizon,
    adviser: Adviser,
    loops: Loops,
    job: Option<Run>,
    /// Faults between jobs, which are told once their effects are known.
    strikes: Vec<Strike>,
    notes: HashSet<String>,
    crash: Option<Option<u32>>,
    calls: u32,
    jobs_run: u32,
    jobs_told: u32,
    steps: usize,
    cells: usize,
    output_bytes: usize,
    output_writes: usize,
}

impl Narrator {
    pub fn new(tracing: bool, interactive: bool) -> Self {
        Self { tracing, interactive, ..Self::default() }
    }

    pub fn drain(&mut self) -> Vec<Entry> {
        self.tell_arrivals();
        std::mem::take(&mut self.entries)
    }

    pub fn hear(&mut self, event: Event) {
        if !matches!(event, Event::Stream(_)) {
            self.tell_arrivals();
        }
        if self.tracing {
            self.loops.hear(&event, &self.memory.nodes).into_iter().for_each(|entry| self.keep(entry));
        }
        let attempt = self.job.as_mut().and_then(|job| job.attempts.last_mut());
        match (event, attempt) {
            (Event::Output(output), Some(attempt)) => attempt.printed.push(output),
            (Event::Output(output), None) => self.add(Entry::Output(output)),
            (Event::Note(text), _) => self.note(&text),
            (Event::Crashed(crash), _) => {
                self.crash = Some(crash.line);
                self.add(Entry::Crash(crate::trace::Crash { hint: super::hints::hint(&crash.summary), ..crash }));
            }
            (Event::NextCell, _) => {
                // Each cell shows its own output and notes, so each has the whole allowance.
                (self.crash, self.output_bytes, self.output_writes) = (None, 0, 0);
                self.notes.clear();
            }
            _ if !self.tracing => {}
            (Event::ApplicationStart(application), _) => self.add(Entry::Application(application)),
            (Event::ApplicationEnd { .. }, _) => {
                self.memory.forget_application();
                self.queries.forget_application();
            }
            (Event::Stream(event), _) => self.stream(event),
            (Event::Explaining(call), _) => self.explaining = Some(call),
            (Event::Query(query, event), _) => self.query(query, event),
            (Event::Defined(node), _) => self.define(node),
            (Event::Action(action), _) => {
                if self.cells < CELL_BUDGET && self.action.as_ref() != Some(&action) {
                    self.add(Entry::Action(action.clone()));
                }
                self.calls += 1;
                self.action = Some(action);
            }
            (Event::Misread { node, file, cause }, _) => self.adviser.misread(node, file, cause),
            (Event::Mutated(mutation), _) => self.adviser.mutation(mutation),
            (Event::Fault(index, kind), attempt) => {
                attempt.map_or(&mut self.strikes, |attempt| &mut attempt.strikes).push(Strike {
                    index,
                    kind,
                    effects: Vec::new(),
                });
            }
            (Event::Executor(change), _) => self.effect(Entry::Executor(change)),
            (Event::Block(block), Some(attempt)) if block.change != Change::Lost => attempt.blocks.push(block),
            (Event::Block(block), _) => self.effect(Entry::Block(script::name_block(block, &self.memory))),
            (Event::JobStart(start), _) => {
                for strike in std::mem::take(&mut self.strikes) {
                    let point = self.next_point();
                    strike
                        .tell(&mut self.memory, None, Vec::new(), point)
                        .into_iter()
                        .for_each(|entry| self.add(entry));
                }
                self.job = Some(Run { start, attempts: Vec::new(), finish: 0, error: None });
            }
            (Event::StageSubmitted { stage, attempt, wanted, .. }, _) => {
                if let Some(job) = &mut self.job {
                    job.attempts.push(Attempt { stage, attempt, wanted, ..Attempt::default() });
                }
            }
            (Event::TaskEnd(task), Some(attempt)) => attempt.tasks.push(task),
            (Event::JobEnd { time, error, .. }, _) => self.tell_job(time, error),
            (Event::Ended, _) => self.end(),
            (Event::TaskEnd(_) | Event::Learning(_) | Event::StageCompleted { .. }, _) => {}
        }
    }

    fn add(&mut self, entry: Entry) {
        self.loops.pass(entry).into_iter().for_each(|entry| self.keep(entry));
    }

    fn keep(&mut self, entry: Entry) {
        self.steps += usize::from(matches!(entry, Entry::Step(_)));
        match entry {
            Entry::Output(output) if self.interactive => self.bounded_output(output),
            entry => self.entries.push(entry),
        }
    }

    /// Goes with the fault that has just struck, if one has.
    fn effect(&mut self, entry: Entry) {
        let attempt = self.job.as_mut().and_then(|job| job.attempts.last_mut());
        match attempt.map_or(&mut self.strikes, |attempt| &mut attempt.strikes).last_mut() {
            Some(strike) => strike.effects.push(entry),
            None => self.add(entry),
        }
    }

    /// Between jobs, a fault strikes before the next.
    fn next_point(&self) -> FaultPoint {
        FaultPoint::before(self.jobs_run)
    }

    /// Each is said once.
    fn note(&mut self, text: &str) {
        if self.notes.insert(text.into()) {
            self.entries.push(Entry::Note { text: text.into() });
        }
    }

    fn step(&mut self, caption: Vec<Span>, lines: Option<Lines>, focus: Focus) {
        self.add(Entry::Step(Step { caption, lines, focus, point: self.next_point() }));
    }

    fn bounded_output(&mut self, mut output: Output) {
        let room = if self.output_writes < OUTPUT_WRITES { OUTPUT_BYTES - self.output_bytes } else { 0 };
        let cut = output.text.len() > room;
        output.text.truncate(output.text.floor_char_boundary(room));
        self.output_bytes += output.text.len();
        self.output_writes = if cut { OUTPUT_WRITES } else { self.output_writes + 1 };
        self.entries.extend((!output.text.is_empty()).then_some(Entry::Output(output)));
        if cut {
            self.note("The program has printed more than the page shows: 1 MB, or 20,000 lines. The rest is left out.");
        }
    }

    fn define(&mut self, node: Node) {
        if self.memory.nodes.len() >= NODE_BUDGET {
            return self.note("The lineage has grown past 10,000 RDDs and DataFrames; later ones are not drawn.");
        }
        self.horizon.nodes.extend(self.streams.in_batch().then_some(node.id));
        self.memory.nodes.insert(node.id, Node { preview: Vec::new(), ..node.clone() });
        let (caption, lines, focus) = (caption::define(&node), node.lines, Focus::Define { node: node.id });
        self.add(Entry::Node(node));
        if self.steps < STEP_BUDGET {
            self.step(caption, lines, focus);
        }
    }

    fn query(&mut self, query: QueryId, event: QueryEvent) {
        let explains = matches!(event, QueryEvent::Planned(Purpose::Explain, _));
        self.explained |= explains;
        let call = if explains { self.explaining.take() } else { self.action.clone() };
        let Some(news) = self.queries.hear(query, event, call.as_ref()) else { return };
        let step =
            call.filter(|_| explains && self.steps < STEP_BUDGET).map(|call| (query::explained(&news.steps), call));
        self.add(Entry::Query(news));
        if let Some((caption, call)) = step {
            self.step(caption, call.lines, Focus::Explain);
        }
        self.advise_on(query);
    }

    fn advise_on(&mut self, query: QueryId) {
        self.queries.get(query).inspect(|query| self.adviser.query(query, &self.memory.nodes));
        self.entries.extend(self.adviser.take());
    }

    fn tell_job(&mut self, finish: Time, error: Option<SparkError>) {
        let Some(run) = self.job.take() else { return };
        let failed = error.is_some();
        if self.cells >= CELL_BUDGET && !failed {
            run.attempts
                .into_iter()
                .flat_map(|attempt| attempt.printed)
                .for_each(|output| self.add(Entry::Output(output)));
            self.note("The trace is full: later jobs run, but are not drawn.");
        } else {
            let action = self.action.clone().unwrap_or(Action {
                name: "runJob".into(),
                lines: None,
                node: None,
                description: None,
            });
            let reason = run.start.reason.clone();
            let counted = self.queries.count(run.attempts.iter().flat_map(|attempt| &attempt.tasks));
            let script::Telling { job, entries, columns } =
                script::tell(Run { finish, error, ..run }, &action, self.calls, self.jobs_told, &mut self.memory);
            let cells = job.stages.iter().flat_map(|stage| &stage.columns).flat_map(|column| &column.cells);
            self.cells += 1 + cells.map(|cell| 1 + cell.flows.len()).sum::<usize>();
            if self.streams.in_batch() && self.horizon.batches > 1 {
                self.adviser.later_batch(&job);
            } else {
                self.adviser.job(&job, &reason, &self.memory.nodes);
            }
            let whole = (self.steps >= STEP_BUDGET && !failed).then(|| caption::whole(&job));
            self.add(Entry::Job(Box::new(job)));
            let detailed =
                whole.map(|caption| self.step(caption, action.lines, Focus::Whole { job: self.jobs_told })).is_none();
            let told = entries.into_iter().filter(|entry| detailed || !matches!(entry, Entry::Step(_)));
            told.chain(self.adviser.take()).for_each(|entry| self.add(entry));
            for (mut news, rdds) in counted {
                let query = news.query;
                news.job = Some(self.jobs_told);
                news.counts.iter_mut().zip(rdds).for_each(|(count, rdd)| count.column = columns.get(&rdd).copied());
                self.add(Entry::Query(news));
                self.advise_on(query);
            }
            self.jobs_told += 1;
        }
        self.jobs_run += 1;
    }

    fn end(&mut self) {
        let caption = caption::end(self.jobs_run, self.memory.nodes.len(), self.crash.is_some());
        self.step(caption, self.crash.flatten().map(Lines::at), Focus::End);
        if self.crash.is_none() {
            self.adviser.end(self.calls + u32::from(self.explained), &self.memory.nodes);
            self.entries.extend(self.adviser.take());
        }
    }
}
