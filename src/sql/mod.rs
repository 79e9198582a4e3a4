//! Spark SQL: DataFrames and SQL, in columns, on the same scheduler as RDDs.
//!
//! A DataFrame method ([`dataset`]) or SQL text ([`parser`]) makes a [`logical`] plan, and the [`analyzer`] resolves
//! its names at once. At an action, the [`optimizer`] rewrites the plan, [`physical`] picks algorithms and places the
//! exchanges, and [`execution`] turns each operator into an RDD whose tasks run the [`operators`] over Arrow batches.

pub mod aggregates;
pub mod convert;
pub mod expr;
pub mod functions;
pub mod types;

mod analyzer;
mod cache;
pub(crate) mod catalog;
pub(crate) mod conf;
mod dataset;
pub(crate) mod execution;
pub mod files;
mod jvm_order;
pub(crate) mod logical;
pub(crate) mod operators;
pub mod optimizer;
mod parser;
pub(crate) mod physical;
mod session;
pub(crate) mod show;
pub(crate) mod tree;

pub use dataset::Transformation;
pub use operators::register;
pub use session::{DataFrame, Request, SessionState, Spelling, Step};
