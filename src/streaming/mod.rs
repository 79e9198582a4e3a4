//! Streams. A trigger of a Structured Streaming query passes through these files in order:
//!
//! 1. [`clock`] says that it is due, and the facade makes a `request`.
//! 2. `query` asks each [`source`] of its `run` how far it goes, and writes that into the `checkpoint`.
//! 3. `batch` has the `planner` make an ordinary query of those rows, with `state` where it must remember.
//! 4. The scheduler runs it, and the `sink` takes its rows.
//! 5. `query` commits, and moves the `watermark`. `progress` tells the program, and `view` the trace.
//!
//! The older DStreams share only the clock with these. Their rules are in `dstream`.

mod batch;
mod check;
mod checkpoint;
pub mod clock;
mod dstream;
mod file_source;
mod planner;
mod progress;
mod query;
mod request;
mod rows;
mod run;
mod sink;
pub mod source;
pub mod sources;
mod state;
mod tap;
mod view;
mod watermark;

pub use request::{Request, Streams, Surroundings};

use crate::sql::operators::Traced;

pub fn register(registry: &mut crate::rdd::Registry) {
    sources::register(registry);
    registry.add::<Traced<state::Stateful>>();
    registry.add::<Traced<tap::Tap>>();
}
