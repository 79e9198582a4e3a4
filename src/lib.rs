//! The Shuffleboard engine: Spark's semantics, with a trace of everything it does.
//!
//! Each module uses only those listed above it; docs/architecture.md says what each must not know.

pub mod error;
pub mod files;
pub mod java_number;
pub mod trace;

pub mod rdd;

pub mod shuffle;
pub mod storage;

pub mod executor;
pub mod scheduler;

pub mod python;

pub mod hadoop;

pub mod sql;

pub mod graph;
pub mod ml;
pub mod streaming;

pub mod explain;

pub mod driver;
#[cfg(target_arch = "wasm32")]
pub mod wasm;

pub const SPARK_VERSION: &str = "4.3.0";
