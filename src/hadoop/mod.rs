//! Hadoop's conventions for files, which Spark inherits: input paths and splits, record formats, and part files.

mod codec;
pub mod input;
mod object_file;
pub mod output;
pub mod paths;
mod sequence_file;
pub mod text;
mod writable;

pub use codec::Codec;
pub use sequence_file::{ReadSequenceFile, SYNC_INTERVAL, WriteSequenceFile};
pub use writable::infer_classes;

use crate::error::SparkError;

pub fn register(registry: &mut crate::rdd::Registry) {
    registry.add::<text::ReadLines>();
    registry.add::<text::ReadWholeFiles>();
    registry.add::<text::WriteLines>();
    registry.add::<ReadSequenceFile>();
    registry.add::<WriteSequenceFile>();
}

fn io_error(message: impl std::fmt::Display) -> SparkError {
    SparkError::new("java.io.IOException", message.to_string())
}
