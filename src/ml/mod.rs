//! MLlib: `pyspark.ml`'s transformers, estimators and evaluators.
//!
//! The facade keeps each [`Stage`]'s params and what a model has learned, and sends them with every call. `fit` and
//! `evaluate` run queries over the [`Dataset`], as jobs like any others, and answer with plain data. `transform` only
//! adds expressions to a plan, which is why a model can score a stream.

pub mod attribute;
mod dataset;
mod evaluation;
mod feature;
mod functions;
mod learn;
mod libsvm;
mod stage;
pub mod stat;
pub mod vectors;

use serde::Deserialize;

pub use dataset::{Dataset, Pending, col, double, sql};
pub use stage::{Datum, Stage};

use crate::error::{Result, SparkError};
use crate::python::Reply;
use crate::rdd::Registry;
use crate::scheduler::SparkContext;
use crate::sql::SessionState;
use crate::sql::aggregates::udaf::register_udafs;
use crate::sql::functions::register_udf;
use crate::sql::types::java_double;
use crate::trace::NodeId;

#[derive(Deserialize)]
pub enum Request {
    /// `node` is there if the call makes a DataFrame.
    On {
        frame: u32,
        node: Option<NodeId>,
        call: Call,
    },
    Ask(Question),
}

/// What is done with a DataFrame.
#[derive(Deserialize)]
pub enum Call {
    Stage(Method, Stage),
    Learn(learn::Call),
}

/// What needs no DataFrame.
#[derive(Deserialize)]
pub enum Question {
    Stage(Stage),
    Learn(learn::Question),
}

#[derive(Deserialize)]
pub enum Method {
    Fit,
    Transform,
    Evaluate,
    Test,
}

pub fn register(registry: &mut Registry) {
    register_udafs(stat::Sums::decode);
    register_udf::<evaluation::Silhouette>();
    register_udf::<libsvm::Libsvm>();
    feature::register();
    learn::register(registry);
}

pub async fn handle(session: &mut SessionState, sc: &mut SparkContext, request: Request) -> Result<Reply> {
    // The analyzer makes each aggregate, to learn its buffer.
    register_udafs(stat::Sums::decode);
    let (frame, node, call) = match request {
        Request::On { frame, node, call } => (session.data_frame(frame)?, node, call),
        Request::Ask(Question::Stage(stage)) => return functions::answer(&stage),
        Request::Ask(Question::Learn(question)) => return learn::answer(session, sc, question),
    };
    let data = &mut Dataset { session, sc, frame, node };
    match call {
        Call::Learn(call) => learn::call(data, call).await,
        Call::Stage(Method::Fit, stage) => Reply::of(&feature::fit(&stage, data).await?),
        Call::Stage(Method::Transform, stage) => feature::transform(&stage, data).and_then(|()| data.publish()),
        Call::Stage(Method::Evaluate, stage) => Reply::of(&evaluation::evaluate(&stage, data).await?),
        Call::Stage(Method::Test, stage) => Reply::of(&stat::test(&stage, data).await?),
    }
}

pub fn java_text(number: f64) -> String {
    let mut text = String::new();
    java_double(number, &mut text);
    text
}

fn unknown(stage: &Stage) -> SparkError {
    SparkError::internal(format!("the engine has no such stage as {}", stage.name))
}
