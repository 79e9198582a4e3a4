//! DataFrames for the libraries above SQL, which build and run their queries in Rust.

use std::rc::Rc;

use arrow_array::RecordBatch;

use super::SessionState;
use crate::error::Result;
use crate::python::Reply;
use crate::rdd::Rdd;
use crate::scheduler::SparkContext;
use crate::sql::dataset::Transformation;
use crate::sql::expr::{Attribute, Expr, Settings};
use crate::sql::logical::{Op, Plan, Source};
use crate::sql::tree::{Shared, Tree};
use crate::sql::types::StructField;
use crate::trace::NodeId;

/// An analyzed plan.
#[derive(Clone)]
pub struct DataFrame(Plan);

impl DataFrame {
    pub fn columns(&self) -> &[Attribute] {
        &self.0.output
    }

    /// The expression that a column is computed by, if a projection makes it.
    pub fn definition(&self, column: &Attribute) -> Option<&Expr> {
        let projections =
            self.0.walk().filter_map(|plan| if let Op::Project(list) = &plan.op { Some(list) } else { None });
        projections.flatten().find_map(|expr| match expr {
            Expr::Alias(alias) if alias.id == column.id => Some(&alias.child),
            _ => None,
        })
    }

    /// The RDD that it reads, if that is all it does.
    pub fn source(&self) -> Option<&Rc<Rdd>> {
        if let Op::Relation(Source::Rdd(rdd), _) = &self.0.op { Some(&rdd.0) } else { None }
    }
}

/// What makes one DataFrame of another.
pub enum Step {
    Method(Transformation),
    /// The result has the keys, then the aggregates.
    Group {
        keys: Vec<Expr>,
        aggregates: Vec<Expr>,
    },
}

impl SessionState {
    pub fn data_frame(&self, handle: u32) -> Result<DataFrame> {
        self.analyzed(handle).map(DataFrame)
    }

    pub fn expression_settings(&self) -> Settings {
        self.conf.settings()
    }

    /// `node` is the student's call that the new operator belongs to; one made for an action has none.
    pub fn derive(&self, sc: &SparkContext, input: &DataFrame, step: Step, node: Option<NodeId>) -> Result<DataFrame> {
        let plan = match step {
            Step::Method(method) => self.apply(&input.0, method, &[])?,
            Step::Group { keys, aggregates } => {
                input.0.sealed().then(Op::Aggregate { results: [keys.clone(), aggregates].concat(), keys }, None)
            }
        };
        self.analyze(sc, &plan.into(), node).map(DataFrame)
    }

    /// Its batches must be Arrow's.
    pub fn frame_of_rdd(
        &self,
        sc: &SparkContext,
        rdd: Rc<Rdd>,
        fields: &[StructField],
        node: NodeId,
    ) -> Result<DataFrame> {
        let relation = Op::Relation(Source::Rdd(Shared(rdd)), fields.iter().map(Attribute::from_field).collect());
        self.analyze(sc, &Tree::new(relation, Vec::new(), None).into(), Some(node)).map(DataFrame)
    }

    /// Hands a DataFrame to the facade, as `Define` does.
    pub fn publish(&mut self, frame: DataFrame, node: NodeId) -> Result<Reply> {
        Reply::of(&self.register(frame.0.clone(), frame.0, None, node))
    }

    pub async fn collect_frame(&self, sc: &mut SparkContext, frame: &DataFrame) -> Result<RecordBatch> {
        self.run(sc, &frame.0).await
    }

    /// Its batches are Arrow's. With adaptive execution, this runs every stage but the last.
    pub async fn frame_to_rdd(&self, sc: &mut SparkContext, frame: &DataFrame) -> Result<Rc<Rdd>> {
        self.query(sc, &frame.0).await?.to_rdd(sc).await
    }
}
