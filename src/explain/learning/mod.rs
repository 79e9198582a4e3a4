//! Tells what repeats. [`Loops`] stands between the narrator and the page: it lets a loop's first round through step
//! by step, in the algorithm's own words, and folds each later round into one step, unless something breaks in it.

mod broadcast;
mod caption;
mod fits;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::story::{Entry, Focus, Job, Span, Step};
use crate::trace::*;
use broadcast::Broadcasts;
use fits::Fits;

/// Past this many rounds in a run, the rest of each loop plays in one step.
const ROUND_BUDGET: u32 = 2_000;

/// `id` counts the run's loops.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum LearningNews {
    Begun {
        id: u32,
        about: Loop,
        /// What a round is called: "Iteration".
        noun: String,
        within: Option<u32>,
    },
    Data {
        id: u32,
        data: Data,
    },
    /// Round 0 is the starting point.
    Reached {
        id: u32,
        round: u32,
        progress: Progress,
    },
    Ended {
        id: u32,
        ending: Option<Ending>,
    },
    Evaluated {
        evaluation: Evaluation,
        /// The `transform` that made the predictions. Its detail is the model's class.
        scorer: Option<NodeId>,
        /// The loop that fitted that model, where this is beyond doubt.
        fit: Option<u32>,
    },
}

/// A loop that is running.
struct Frame {
    id: u32,
    about: Loop,
    grid: Option<Grid>,
    /// Rounds begun, and those of them that have a step.
    round: u32,
    told: u32,
    in_round: bool,
    /// The jobs of one of its rounds have been told step by step, now or in an earlier call from the same line.
    familiar: bool,
    /// Since its last step.
    jobs: u32,
    history: Vec<Option<f64>>,
    /// In a search: each candidate, and what it scored.
    scores: Vec<(u32, f64)>,
    /// The last round that has ended, if it has no step yet, and its caption.
    untold: Option<(Progress, Vec<Span>)>,
    /// What will be folded into one step.
    held: Option<Vec<Entry>>,
}

#[derive(Default)]
pub struct Loops {
    frames: Vec<Frame>,
    begun: u32,
    rounds: u32,
    seen: HashSet<(String, Option<u32>)>,
    /// Of the latest action.
    lines: Option<Lines>,
    node: Option<NodeId>,
    fits: Fits,
    jobs_begun: u32,
    /// The running job is the algorithm's own, and not one that SQL needs for its input.
    own_job: bool,
    /// The steps of the last job that get the algorithm's words.
    reworded: Vec<(Focus, Vec<Span>)>,
    broadcasts: Broadcasts,
    out: Vec<Entry>,
}

impl Loops {
    /// Hears each event before the narrator does. Returns the entries that are ready for the page.
    pub fn hear(&mut self, event: &Event, nodes: &HashMap<NodeId, Node>) -> Vec<Entry> {
        self.broadcasts.hear(event);
        match event {
            Event::Action(action) => (self.lines, self.node) = (action.lines, action.node),
            Event::JobStart(start) => {
                (self.jobs_begun, self.own_job) = (start.ordinal + 1, start.reason == Reason::Action);
            }
            Event::Learning(event) => self.learn(event.clone(), nodes),
            Event::Crashed(_) | Event::NextCell | Event::Ended => (0..self.frames.len()).for_each(|_| self.end(None)),
            _ => {}
        }
        std::mem::take(&mut self.out)
    }

    /// Takes each entry that the narrator makes. Returns those that are ready for the page.
    pub fn pass(&mut self, mut entry: Entry) -> Vec<Entry> {
        match &mut entry {
            Entry::Job(job) => {
                self.broadcasts.draw(job);
                self.reword(job);
            }
            Entry::Step(step) => {
                if let Some(first) = self.broadcasts.step_before(step) {
                    self.emit(Entry::Step(first));
                }
                let own = self.reworded.iter().position(|(focus, _)| *focus == without_job(&step.focus));
                own.into_iter().for_each(|index| step.caption = self.reworded.remove(index).1);
            }
            _ => {}
        }
        let collected = matches!(entry, Entry::Step(Step { focus: Focus::Collect { .. }, .. })) && self.own_job;
        self.emit(entry);
        // A fit's first job reads the data. What else it needs before its first round is one step.
        if let Some(frame) =
            self.frames.last_mut().filter(|frame| collected && frame.round == 0 && frame.held.is_none())
            && !matches!(frame.about.technique, Technique::Search | Technique::Messages)
        {
            (frame.held, frame.jobs) = (Some(Vec::new()), 0);
        }
        std::mem::take(&mut self.out)
    }

    fn reword(&mut self, job: &mut Job) {
        self.reworded.clear();
        self.frames.iter_mut().for_each(|frame| frame.jobs += 1);
        if let Some(frame) = self.frames.last().filter(|_| self.own_job) {
            self.reworded = caption::reword(frame, job);
        }
    }

    fn emit(&mut self, entry: Entry) {
        self.frames.iter_mut().rev().find_map(|frame| frame.held.as_mut()).unwrap_or(&mut self.out).push(entry);
    }

    fn news(&mut self, news: LearningNews) {
        self.emit(Entry::Learning(news));
    }

    fn step(&mut self, caption: Vec<Span>, focus: Focus) {
        let point = FaultPoint::before(self.jobs_begun);
        self.emit(Entry::Step(Step { caption, lines: self.lines, focus, point }));
    }

    fn learn(&mut self, event: LearningEvent, nodes: &HashMap<NodeId, Node>) {
        match (event, self.frames.last_mut()) {
            (LearningEvent::Begin(about), _) => self.begin(about),
            (LearningEvent::Evaluated(evaluation), frame) => {
                let scorer = fits::scorer(self.node, nodes);
                let fit = scorer.and_then(|scorer| self.fits.behind(scorer, frame.map(|frame| frame.id)));
                self.step(caption::evaluated(&evaluation), Focus::Evaluated);
                self.news(LearningNews::Evaluated { evaluation, scorer: scorer.map(|node| node.id), fit });
            }
            (LearningEvent::Data(data), Some(frame)) => {
                if let Data::Grid(grid) = &data {
                    frame.grid = Some(grid.clone());
                }
                let id = frame.id;
                self.news(LearningNews::Data { id, data });
            }
            (LearningEvent::Round, Some(_)) => self.round(),
            (LearningEvent::Reached(progress), Some(_)) => self.reached(progress),
            (LearningEvent::End(ending), _) => self.end(ending),
            _ => {}
        }
    }

    fn begin(&mut self, about: Loop) {
        let (id, within) = (self.begun, self.frames.last().map(|frame| frame.id));
        self.begun += 1;
        self.fits.add(id, &about.algorithm, within);
        let noun = caption::noun(about.technique).into();
        self.news(LearningNews::Begun { id, about: about.clone(), noun, within });
        let place = (about.algorithm.clone(), self.lines.map(|lines| lines.first));
        let familiar = about.technique != Technique::Search && !self.seen.insert(place);
        self.frames.push(Frame {
            id,
            about,
            grid: None,
            round: 0,
            told: 0,
            in_round: false,
            familiar,
            jobs: 0,
            history: Vec::new(),
            scores: Vec::new(),
            untold: None,
            held: familiar.then(Vec::new),
        });
    }

    fn round(&mut self) {
        self.prepared();
        let Some(frame) = self.frames.last_mut() else { return };
        (frame.round, frame.in_round) = (frame.round + 1, true);
        if frame.untold.is_none() {
            frame.jobs = 0;
        }
        if frame.familiar {
            frame.held.get_or_insert_default();
        }
    }

    /// Folds what is held from before the first round.
    fn prepared(&mut self) {
        let Some(frame) = self.frames.last().filter(|frame| frame.round == 0 && frame.held.is_some()) else { return };
        let caption = caption::prepared(frame);
        self.fold(caption, |job| job.map(|job| Focus::Whole { job }));
    }

    fn reached(&mut self, progress: Progress) {
        self.prepared();
        let Some(frame) = self.frames.last_mut() else { return };
        if let (Some(Picture::Trial { candidate, .. }), Some(score)) = (&progress.picture, progress.objective) {
            frame.scores.push((*candidate, score));
        }
        let caption = caption::round(frame, &progress);
        frame.history.push(progress.objective);
        frame.familiar |= frame.in_round && frame.jobs > 0;
        frame.in_round = false;
        let (id, round) = (frame.id, frame.round);
        // A long loop gets a step for every tenth round, and then for every hundredth.
        let stride = 10u32.pow(round.saturating_sub(1).max(10).ilog10() - 1);
        let waits = frame.about.technique != Technique::Search && (round % stride != 0 || self.rounds >= ROUND_BUDGET);
        if let Some((passed, _)) = frame.untold.replace((progress, caption)) {
            let progress = Progress { picture: None, ..passed };
            let news = LearningNews::Reached { id, round: round.saturating_sub(1), progress };
            frame.held.get_or_insert_default().push(Entry::Learning(news));
        }
        if !waits {
            self.tell_round();
        }
    }

    fn tell_round(&mut self) {
        let Some(frame) = self.frames.last_mut() else { return };
        let Some((progress, caption)) = frame.untold.take() else { return };
        let (id, round) = (frame.id, frame.round - u32::from(frame.in_round));
        frame.told = round;
        self.rounds += 1;
        self.fold(caption, |job| Some(Focus::Round { job, of: id, round }));
        self.news(LearningNews::Reached { id, round, progress });
    }

    /// Tells what the innermost loop holds in one step, which shows its first job.
    fn fold(&mut self, caption: Vec<Span>, focus: impl FnOnce(Option<u32>) -> Option<Focus>) {
        let Some(frame) = self.frames.last_mut() else { return };
        let (id, held) = (frame.id, frame.held.take().unwrap_or_default());
        let steps = || held.iter().filter_map(|entry| if let Entry::Step(step) = entry { Some(step) } else { None });
        let broken = steps().any(|step| {
            matches!(
                step.focus,
                Focus::Fault { .. } | Focus::Setback { .. } | Focus::Resubmit { .. } | Focus::Fail { .. }
            )
        });
        let first = steps().find_map(|step| match step.focus {
            Focus::JobStart { job } | Focus::Whole { job } | Focus::Round { job: Some(job), .. } => {
                Some((job, step.point))
            }
            _ => None,
        });
        let Some((job, point)) = first.filter(|_| !broken) else {
            held.into_iter().for_each(|entry| self.emit(entry));
            return focus(None).into_iter().for_each(|focus| self.step(caption.clone(), focus));
        };
        let mut effects = Vec::new();
        let mut shown = false;
        for mut entry in held {
            match &mut entry {
                Entry::Learning(LearningNews::Reached { id: own, .. }) if *own == id => effects.push(entry),
                Entry::Learning(LearningNews::Data { id: own, .. }) if *own == id => self.emit(entry),
                Entry::Step(_) | Entry::Learning(_) => {}
                Entry::Output(_) | Entry::Block(_) | Entry::Advice(_) => effects.push(entry),
                Entry::Job(job) if std::mem::replace(&mut shown, true) => {
                    let columns = job.stages.iter_mut().flat_map(|stage| &mut stage.columns).chain(&mut job.driver);
                    columns.flat_map(|column| &mut column.cells).for_each(|cell| cell.chips = Vec::new());
                    self.emit(entry);
                }
                _ => self.emit(entry),
            }
        }
        let step = focus(Some(job)).map(|focus| Entry::Step(Step { caption, lines: self.lines, focus, point }));
        step.into_iter().chain(effects).for_each(|entry| self.emit(entry));
    }

    fn end(&mut self, ending: Option<Ending>) {
        self.tell_round();
        let Some(frame) = self.frames.pop() else { return };
        self.fits.forget_within(frame.id);
        let caption = ending.map(|ending| caption::learnt(&frame, ending));
        frame.held.into_iter().flatten().for_each(|entry| self.emit(entry));
        caption.into_iter().for_each(|caption| self.step(caption, Focus::Learnt { of: frame.id }));
        self.news(LearningNews::Ended { id: frame.id, ending });
    }
}

/// A job does not know its own position in the story.
fn without_job(focus: &Focus) -> Focus {
    match *focus {
        Focus::JobStart { .. } => Focus::JobStart { job: 0 },
        Focus::Compute { column, .. } => Focus::Compute { job: 0, column },
        Focus::Collect { .. } => Focus::Collect { job: 0 },
        _ => Focus::End,
    }
}
