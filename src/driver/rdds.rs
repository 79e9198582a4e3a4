//! Builds the RDDs that the facade describes.

use std::rc::Rc;

use bytes::Bytes;
use serde::Deserialize;

use super::Application;
use crate::error::{Result, SparkError};
use crate::hadoop::text::{Decoding, ReadLines, ReadWholeFiles};
use crate::hadoop::{ReadSequenceFile, SYNC_INTERVAL, input};
use crate::python::PythonOperator;
use crate::rdd::{self, Batch, Dependency, Identity, ParallelCollection, Rdd, RddBuilder, Split};
use crate::scheduler::check_partitions;
use crate::trace::{Column, RddId, Sample};

/// Spark counts opening a file as reading this many bytes.
const OPEN_COST: u64 = 4 << 20;
const MAX_PARTITION_BYTES: u64 = 128 << 20;

#[derive(Deserialize)]
pub struct RddSpec {
    pub id: RddId,
    /// Spark's class for it.
    pub name: String,
    pub origin: String,
    /// Handles.
    pub parents: Vec<u32>,
    pub columns: Vec<Column>,
    pub kind: RddKind,
}

#[derive(Deserialize)]
pub enum RddKind {
    /// The batches of each partition, and the first records of some.
    Parallelize {
        partitions: Vec<Vec<Batch>>,
        samples: Vec<Vec<Sample>>,
    },
    File {
        paths: String,
        min_partitions: u32,
        format: FileFormat,
    },
    /// A pipeline over the same partition of each parent, or over every pairing of two parents' partitions.
    Python {
        pipeline: Bytes,
        broadcasts: Vec<u32>,
        cartesian: bool,
    },
    /// A step that Spark's JVM takes without changing a record; it keeps ids and `toDebugString` the same.
    Wrap,
    Shuffle(u32),
    Union {
        same_partitioner: bool,
    },
    Coalesce(u32),
}

#[derive(Deserialize)]
pub enum FileFormat {
    Lines(ReadLines),
    Whole(Decoding),
    /// As bytes, in a partition of its own.
    EachFile,
    Sequence,
    Pickles,
}

impl Application {
    pub(super) fn build(&mut self, spec: RddSpec) -> Result<Rc<Rdd>> {
        let parents: Vec<Rc<Rdd>> =
            spec.parents.iter().map(|&handle| self.rdds.get(handle).cloned()).collect::<Result<_>>()?;
        let parent =
            |index: usize| parents.get(index).cloned().ok_or_else(|| SparkError::internal("an RDD lacks a parent"));
        let name = &spec.name;
        let builder = match spec.kind {
            RddKind::Parallelize { partitions, samples } => {
                let splits = partitions.into_iter().map(|batches| Split { batches, files: Vec::new() }).collect();
                match spec.columns.is_empty() {
                    true => RddBuilder::new(name, &Identity)?.splits(splits),
                    false => RddBuilder::new(name, &ParallelCollection { samples })?.splits(splits),
                }
            }
            RddKind::File { paths, min_partitions, format } => {
                self.file_source(name, &paths, min_partitions, format)?
            }
            RddKind::Python { pipeline, broadcasts, cartesian } => {
                let inputs = if cartesian {
                    check_partitions(u64::from(parent(0)?.partitions()) * u64::from(parent(1)?.partitions()))?;
                    rdd::cartesian(parent(0)?, parent(1)?).into()
                } else {
                    Vec::from_iter(parents.into_iter().map(Dependency::OneToOne))
                };
                let builder =
                    inputs.into_iter().fold(RddBuilder::new(name, &PythonOperator { pipeline })?, RddBuilder::input);
                self.find_broadcasts(&broadcasts).into_iter().fold(builder, RddBuilder::broadcast)
            }
            RddKind::Wrap => RddBuilder::new(name, &Identity)?.input(Dependency::OneToOne(parent(0)?)),
            RddKind::Shuffle(reducers) => {
                check_partitions(reducers.into())?;
                RddBuilder::new(name, &Identity)?.input(Dependency::shuffle(self.sc.shuffle(parent(0)?, reducers)))
            }
            RddKind::Union { same_partitioner: true } => rdd::partitioner_aware_union(parents)?,
            RddKind::Union { same_partitioner: false } => {
                check_partitions(parents.iter().map(|parent| u64::from(parent.partitions())).sum())?;
                rdd::union(parents)?
            }
            RddKind::Coalesce(partitions) => rdd::coalesce(parent(0)?, partitions)?,
        };
        Ok(builder.origin(spec.origin).columns(spec.columns).build(spec.id))
    }

    fn file_source(&self, name: &str, paths: &str, min_partitions: u32, format: FileFormat) -> Result<RddBuilder> {
        check_partitions(min_partitions.into())?;
        let files = input::list(&**self.sc.files(), self.sc.trace(), paths, matches!(format, FileFormat::Whole(_)))?;
        let total: u64 = files.iter().map(|file| file.length).sum();
        Ok(match format {
            FileFormat::Lines(reader) => RddBuilder::new(name, &reader)?.splits(input::cut(files, min_partitions, 1)?),
            FileFormat::Sequence | FileFormat::Pickles => {
                let reader = ReadSequenceFile { pickles: matches!(format, FileFormat::Pickles) };
                RddBuilder::new(name, &reader)?.splits(input::cut(files, min_partitions, SYNC_INTERVAL as u64)?)
            }
            FileFormat::EachFile => {
                RddBuilder::new(name, &ReadWholeFiles(Decoding::Binary))?.splits(input::combine(files, 1))
            }
            FileFormat::Whole(decoding) => {
                let size = match decoding {
                    Decoding::Binary => {
                        let cores = min_partitions.max(self.sc.default_parallelism());
                        ((total + OPEN_COST * files.len() as u64) / u64::from(cores))
                            .clamp(OPEN_COST, MAX_PARTITION_BYTES)
                    }
                    _ => total.div_ceil(min_partitions.max(1).into()),
                };
                RddBuilder::new(name, &ReadWholeFiles(decoding))?.splits(input::combine(files, size))
            }
        })
    }
}
