//! CSV, JSON, text and Parquet files.
//!
//! `spark.read` ([`source`]) lists the files ([`listing`], [`partitions`]) and works out their schema ([`infer`]). A
//! query drops the folders that it cannot need ([`pruning`]); its tasks cut files into [`records`] and [`read`] them.

pub mod charset;
mod csv;
pub mod csv_functions;
mod csv_rows;
mod csv_tokens;
mod diagnose;
mod format;
mod infer;
mod json;
mod listing;
pub mod metadata_log;
pub mod origin;
pub mod parquet;
mod partitions;
mod pruning;
mod read;
mod records;
mod source;
mod stream;
mod write;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use format::{Format, Kind};
pub use partitions::partition_folder;
pub use read::ReadFiles;
pub use source::{Read, table_relation};
pub use stream::StreamFolder;
pub use write::{Write, WriteFiles, fresh_uuid};

use super::expr::Attribute;
use super::types::{StructField, Value};
use crate::error::SparkError;
use crate::rdd::{Rdd, Registry};

pub fn register(registry: &mut Registry) {
    registry.add::<infer::InferSchema>();
    registry.add::<WriteFiles>();
}

/// What a DataFrame that `spark.read` made will read.
pub struct FileRelation {
    pub format: Format,
    /// As they were asked for, made absolute.
    pub roots: Vec<String>,
    pub files: Vec<DataFile>,
    /// The columns whose values are in the names of folders.
    pub partition_columns: Vec<StructField>,
    /// The columns in the files.
    data_columns: Vec<StructField>,
    /// `_metadata`, which the relation gives only to a query that names it.
    pub metadata: Option<Attribute>,
    /// The catalog's name for it.
    pub table: Option<String>,
    /// Lines from an RDD, in place of files.
    pub lines: Option<Rc<Rdd>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DataFile {
    pub path: String,
    pub length: u64,
    /// Microseconds since 1970.
    pub modified: i64,
    /// A value for each partition column.
    partition: Vec<Value>,
}

fn spark_exception(condition: &str, sql_state: &str, text: impl std::fmt::Display) -> SparkError {
    SparkError::condition("org.apache.spark.SparkException", condition, sql_state, text)
}

/// `kind` is the part of the condition after `FAILED_READ_FILE.`.
fn failed_read(kind: &str, path: &str, cause: impl std::fmt::Display) -> SparkError {
    let text = format!("Encountered error while reading file {}. {cause}", origin::uri(path));
    spark_exception(&format!("FAILED_READ_FILE.{kind}"), "KD001", text)
}

fn illegal_argument(text: impl Into<String>) -> SparkError {
    SparkError::new("IllegalArgumentException", text)
}
