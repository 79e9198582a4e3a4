//! The graph of DStreams: when each has a batch, which batches a window covers, and how long each is kept. The facade
//! makes the RDDs, since that calls the program's functions.

use serde::{Deserialize, Serialize};

use crate::error::{Result, SparkError, failure};
use crate::python::Reply;
use crate::trace::Millis;

/// State is checkpointed at least so far apart.
const CHECKPOINT: Millis = 10_000;
/// A window of fewer slides than this is reduced afresh, even with an inverse function.
const INCREMENTAL_SLIDES: Millis = 5;

/// Each begins with the number of a StreamingContext, or from `Checkpoint` on, of a DStream.
#[derive(Deserialize)]
pub enum Request {
    /// Takes the batch interval instead, and answers with the number.
    Create(Millis),
    /// Fails once the graph may no longer change.
    CheckNew(usize),
    /// A DStream's parents, its window and slide, and its kind. Answers with its number and its slide.
    Add(usize, Vec<usize>, Option<(Millis, Millis)>, Kind),
    /// The DStreams that have an output, the time of `remember`, and whether there is a checkpoint folder. Answers with
    /// the time from which batches count, and the DStreams that run.
    Start(usize, Vec<usize>, Millis, bool),
    /// A batch's time, and whether it had input. Answers whether all input has left every window, and for each DStream
    /// that runs, with the latest time that it can forget.
    Finish(usize, Millis, bool),
    Stop(usize),
    Checkpoint(usize, Millis),
    /// Answers with a [`Batch`], if the DStream has one at this time.
    Batch(usize, Millis),
    /// Answers with the [`Times`] of its batches from the one time to the other.
    Slice(usize, Millis, Millis),
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
pub enum Kind {
    Plain,
    Stateful,
    /// Of `transformWith`, which slides with its first parent. The second may slide faster.
    Paired,
}

/// The arguments of Python's `range`.
type Times = [Millis; 3];

#[derive(Serialize)]
struct Batch {
    checkpoints: bool,
    /// The batch whose state it goes on from.
    previous: Option<Millis>,
    /// Its parent's batches in the window, and those that have entered and left it since `previous`.
    covered: Times,
    entering: Times,
    leaving: Times,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    New,
    Active,
    Stopped,
}

#[derive(Default)]
struct Context {
    interval: Millis,
    state: State,
    /// One interval before the first batch.
    zero: Millis,
    last_input: Millis,
    /// The DStreams that lead to an output.
    running: Vec<usize>,
}

struct Stream {
    context: usize,
    parents: Vec<usize>,
    slide: Millis,
    /// 0 if it has none.
    window: Millis,
    checkpoint: Option<Millis>,
    remember: Millis,
}

#[derive(Default)]
pub struct Graphs {
    contexts: Vec<Context>,
    /// Each comes after its parents.
    streams: Vec<Stream>,
}

/// A program with only a SparkContext gets Java's exception, and not PySpark's class for it.
fn require(holds: bool, text: &str) -> Result<()> {
    let unmet = || SparkError::new("java.lang.IllegalArgumentException", format!("requirement failed: {text}"));
    if holds { Ok(()) } else { Err(unmet()) }
}

fn illegal_state(text: &str) -> SparkError {
    SparkError::new("java.lang.IllegalStateException", text)
}

impl Graphs {
    pub fn handle(&mut self, request: Request, now: Millis) -> Result<Reply> {
        match request {
            Request::Create(interval) => {
                require(interval > 0, "The batch duration must be a positive number of seconds")?;
                self.contexts.push(Context { interval, ..Context::default() });
                return Reply::of(&(self.contexts.len() - 1));
            }
            Request::CheckNew(context) => self.check_new(context)?,
            Request::Add(context, parents, window, kind) => {
                let slide = self.add(context, parents, window, kind)?;
                return Reply::of(&[self.streams.len() as Millis - 1, slide]);
            }
            Request::Start(context, outputs, remember, has_folder) => {
                self.start(context, &outputs, remember, has_folder, now)?;
                let own = &self.contexts[context];
                return Reply::of(&(own.zero, &own.running));
            }
            Request::Finish(context, time, had_input) => {
                let own = &mut self.contexts[context];
                own.last_input = if had_input { time } else { own.last_input };
                let windows = own.running.iter().map(|&number| &self.streams[number]).filter(|it| it.window > 0);
                let settled = time - own.last_input > windows.map(|it| it.window + it.slide).sum();
                let horizons = Vec::from_iter(own.running.iter().map(|&number| time - self.streams[number].remember));
                return Reply::of(&(settled, horizons));
            }
            Request::Stop(context) => self.contexts[context].state = State::Stopped,
            Request::Checkpoint(stream, interval) => {
                self.check_new(self.streams[stream].context)?;
                self.streams[stream].checkpoint = Some(interval);
            }
            Request::Batch(stream, time) => return Reply::of(&self.batch(stream, time)),
            Request::Slice(stream, first, last) => {
                if self.contexts[self.streams[stream].context].state == State::New {
                    return Err(failure("The DStream has not been initialized"));
                }
                return Reply::of(&self.between(stream, first, last));
            }
        }
        Reply::of(&())
    }

    fn check_new(&self, context: usize) -> Result<()> {
        let when = match self.contexts[context].state {
            State::New => return Ok(()),
            State::Active => "starting",
            State::Stopped => "stopping",
        };
        Err(illegal_state(&format!(
            "Adding new inputs, transformations, and output operations after {when} a context is not supported"
        )))
    }

    /// Gives its slide.
    fn add(
        &mut self,
        context: usize,
        parents: Vec<usize>,
        window: Option<(Millis, Millis)>,
        kind: Kind,
    ) -> Result<Millis> {
        let inherited = parents.first().map_or(self.contexts[context].interval, |&first| self.streams[first].slide);
        for &parent in &parents {
            let parent = &self.streams[parent];
            require(parent.context == context, "Some of the DStreams have different contexts")?;
            let fits = parent.slide == inherited || kind == Kind::Paired && inherited % parent.slide == 0;
            require(fits, "Some of the DStreams have different slide durations")?;
        }
        require(window.is_none_or(|(length, _)| length > 0), "windowDuration must be positive")?;
        let (window, slide) = window.unwrap_or((0, inherited));
        require(slide > 0, "slideDuration must be positive")?;
        self.check_new(context)?;
        let checkpoint = (kind == Kind::Stateful).then(|| ((CHECKPOINT - 1) / slide + 1) * slide);
        self.streams.push(Stream { context, parents, slide, window, checkpoint, remember: 0 });
        Ok(slide)
    }

    fn start(&mut self, context: usize, outputs: &[usize], remember: Millis, folder: bool, now: Millis) -> Result<()> {
        if self.contexts[context].state == State::Stopped {
            return Err(illegal_state("StreamingContext has already been stopped"));
        }
        if self.contexts.iter().any(|other| other.state == State::Active) {
            return Err(illegal_state("Only one StreamingContext may be started in this JVM."));
        }
        let own = &mut self.contexts[context];
        // One that fails to start cannot be started again.
        own.state = State::Stopped;
        require(!outputs.is_empty(), "No output operations registered, so nothing to execute")?;
        for &output in outputs {
            self.streams[output].remember = remember;
            let mut next = own.running.len();
            own.running.extend((!own.running.contains(&output)).then_some(output));
            while let Some(&number) = own.running.get(next) {
                self.streams[number].check(folder)?;
                for &parent in &self.streams[number].parents {
                    own.running.extend((!own.running.contains(&parent)).then_some(parent));
                }
                next += 1;
            }
        }
        // A DStream's RDDs must outlive the windows of its children, and the checkpoints that they lead to.
        for number in (0..self.streams.len()).rev().filter(|number| own.running.contains(number)) {
            let (earlier, [stream, ..]) = self.streams.split_at_mut(number) else { continue };
            stream.remember = stream.remember.max(stream.slide).max(2 * stream.checkpoint.unwrap_or(0));
            for &parent in &stream.parents {
                earlier[parent].remember = earlier[parent].remember.max(stream.remember + stream.window);
            }
        }
        own.zero = now - now % own.interval;
        (own.state, own.last_input) = (State::Active, own.zero);
        Ok(())
    }

    fn batch(&self, number: usize, time: Millis) -> Option<Batch> {
        let Stream { context, ref parents, slide, window, checkpoint, .. } = self.streams[number];
        let (age, parent) = (time - self.contexts[context].zero, parents.first().copied().unwrap_or(number));
        let after = |first, last| self.between(parent, first + self.streams[parent].slide, last);
        (age > 0 && age % slide == 0).then(|| Batch {
            checkpoints: checkpoint.is_some_and(|interval| age.checked_rem(interval) == Some(0)),
            previous: (window == 0 || window >= INCREMENTAL_SLIDES * slide).then_some(time - slide),
            covered: after(time - window, time),
            entering: after(time - slide, time),
            leaving: after(time - slide - window, time - window),
        })
    }

    /// `first` is rounded down to a batch.
    fn between(&self, number: usize, first: Millis, last: Millis) -> Times {
        let Stream { context, slide, .. } = self.streams[number];
        let zero = self.contexts[context].zero;
        [zero + ((first - zero) / slide).max(1) * slide, last + 1, slide]
    }
}

impl Stream {
    fn check(&self, has_folder: bool) -> Result<()> {
        let Self { checkpoint: Some(interval), slide, .. } = *self else { return Ok(()) };
        require(
            has_folder,
            "The checkpoint directory has not been set. Please set it by StreamingContext.checkpoint().",
        )?;
        let text = format!("Checkpoint interval, {interval} ms, is not a multiple of its slide time ({slide} ms).");
        require(interval >= slide && interval % slide == 0, &text)
    }
}
