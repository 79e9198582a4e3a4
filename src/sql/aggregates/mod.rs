//! Aggregate functions, over groups and over window frames.
//!
//! Each is a [`Fold`]: a state for one group that rows are added to, that crosses a shuffle as Spark's buffer columns,
//! and that merges with others. An [`Aggregator`] holds one state for each group and feeds it whole batches.

mod basic;
mod bitmap;
mod collect;
mod distinct_count;
mod distinct_count_bias;
mod frequent;
mod moments;
mod ordered;
mod percentile;
mod plain;
mod sum;
pub mod udaf;

use std::ops::Range;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_buffer::NullBuffer;

use super::expr::{Aggregate, Call, Context, Expr, Input, errors};
use super::functions::{Body, Function, define};
use super::types::{Builder, Column, DataType, StructField, Value};
use crate::error::{Result, SparkError};

pub const TABLES: [&[Function]; 10] = [
    basic::FUNCTIONS,
    bitmap::FUNCTIONS,
    collect::FUNCTIONS,
    distinct_count::FUNCTIONS,
    frequent::FUNCTIONS,
    moments::FUNCTIONS,
    ordered::FUNCTIONS,
    percentile::FUNCTIONS,
    sum::FUNCTIONS,
    udaf::FUNCTIONS,
];

/// The name of the one buffer column of an aggregate whose state is a JVM object in Spark.
const OBJECT: &str = "buf";

const fn aggregate(
    names: &'static str,
    signature: &'static str,
    start: fn(&Call) -> Result<Box<dyn Accumulator>>,
) -> Function {
    define(names, signature, Body::Aggregate(start))
}

trait Fold: 'static {
    type State: Clone + Default;

    fn buffer(&self) -> Vec<StructField>;
    /// How many of the first arguments must be non-null for a row to count.
    fn required(&self) -> usize {
        1
    }
    fn add(&self, state: &mut Self::State, args: &[Column], row: usize) -> Result<()>;
    /// For a fold that can look at its columns' types once, and not for each row.
    fn add_all(&self, states: &mut [Self::State], args: &[Column], rows: Rows) -> Result<()> {
        rows.each(states, |state, row| self.add(state, args, row))
    }
    fn merge(&self, state: &mut Self::State, buffer: &[Column], row: usize) -> Result<()>;
    fn merge_all(&self, states: &mut [Self::State], buffer: &[Column], rows: Rows) -> Result<()> {
        rows.each(states, |state, row| self.merge(state, buffer, row))
    }
    fn save(&self, state: &Self::State, buffer: &mut [Builder]) -> Result<()>;
    fn finish(&self, state: &Self::State, out: &mut Builder) -> Result<()>;

    fn boxed(self) -> Result<Box<dyn Accumulator>>
    where
        Self: Sized,
    {
        Ok(Box::new(Grouped { fold: self, states: Vec::new() }))
    }
}

/// Rows to add, and the group of each.
pub struct Rows<'a> {
    range: Range<usize>,
    /// Those that count; `None` for all.
    counted: Option<&'a NullBuffer>,
    /// With these, the range is a whole batch. Without them, all go to group 0.
    groups: Option<&'a [u32]>,
}

impl Rows<'_> {
    #[inline(always)]
    fn each<S>(self, states: &mut [S], mut add: impl FnMut(&mut S, usize) -> Result<()>) -> Result<()> {
        match (self.counted, self.groups) {
            (None, Some(groups)) => {
                for row in self.range {
                    add(&mut states[groups[row] as usize], row)?;
                }
            }
            // Set bits are found without a branch that cannot be predicted.
            (Some(counted), Some(groups)) => {
                for row in counted.valid_indices() {
                    add(&mut states[groups[row] as usize], row)?;
                }
            }
            (counted, None) => {
                for row in self.range {
                    if counted.is_none_or(|counted| counted.is_valid(row)) {
                        add(&mut states[0], row)?;
                    }
                }
            }
        }
        Ok(())
    }
}

/// A [`Fold`] and its states, behind an interface that is called once for each batch.
pub trait Accumulator {
    fn buffer(&self) -> Vec<StructField>;
    fn required(&self) -> usize;
    fn resize(&mut self, groups: usize);
    /// Leaves one group, with no rows.
    fn restart(&mut self);
    fn add(&mut self, args: &[Column], rows: Rows) -> Result<()>;
    fn merge(&mut self, buffer: &[Column], rows: Rows) -> Result<()>;
    fn save(&self, buffer: &mut [Builder]) -> Result<()>;
    fn finish(&self, out: &mut Builder) -> Result<()>;
}

struct Grouped<F: Fold> {
    fold: F,
    states: Vec<F::State>,
}

impl<F: Fold> Accumulator for Grouped<F> {
    fn buffer(&self) -> Vec<StructField> {
        self.fold.buffer()
    }

    fn required(&self) -> usize {
        self.fold.required()
    }

    fn resize(&mut self, groups: usize) {
        self.states.resize(groups, F::State::default());
    }

    fn restart(&mut self) {
        self.states.clear();
        self.states.push(F::State::default());
    }

    fn add(&mut self, args: &[Column], rows: Rows) -> Result<()> {
        self.fold.add_all(&mut self.states, args, rows)
    }

    fn merge(&mut self, buffer: &[Column], rows: Rows) -> Result<()> {
        self.fold.merge_all(&mut self.states, buffer, rows)
    }

    fn save(&self, buffer: &mut [Builder]) -> Result<()> {
        self.states.iter().try_for_each(|state| self.fold.save(state, buffer))
    }

    fn finish(&self, out: &mut Builder) -> Result<()> {
        self.states.iter().try_for_each(|state| self.fold.finish(state, out))
    }
}

impl Aggregate {
    /// The columns in which partial results cross a shuffle.
    pub fn state_fields(&self) -> Vec<StructField> {
        self.accumulator().map(|accumulator| accumulator.buffer()).unwrap_or_default()
    }

    /// Whether Spark would need `ObjectHashAggregate` for it.
    pub fn is_object(&self) -> bool {
        self.state_fields().iter().any(|field| field.name == OBJECT)
    }

    /// Whether Spark runs it without generated code, even in a `HashAggregate`.
    pub fn is_imperative(&self) -> bool {
        self.is_object() || self.call.name == "approx_count_distinct"
    }

    /// Its result for no rows.
    pub fn without_rows(&self) -> Expr {
        let result = Aggregator::new(self).and_then(|mut aggregator| aggregator.finish(1));
        Expr::Literal(result.map_or(Value::Null, |result| Value::at(&result, 0)), self.call.data_type.clone())
    }

    pub fn check(&self) -> Result<()> {
        if let Some(filter) = &self.filter {
            let faults = [
                (!filter.deterministic(), "NON_DETERMINISTIC", "is not deterministic"),
                (filter.data_type() != DataType::Boolean, "NOT_BOOLEAN", "is not a condition"),
                (filter.contains_aggregate(), "CONTAINS_AGGREGATE", "has an aggregate"),
                (filter.exists(&|part| matches!(part, Expr::Window(_))), "CONTAINS_WINDOW_FUNCTION", "has a window"),
            ];
            if let Some((_, kind, fault)) = faults.iter().find(|fault| fault.0) {
                let text = format!("The FILTER \"{}\" {fault}.", filter.sql());
                return Err(errors::analysis(&format!("INVALID_AGGREGATE_FILTER.{kind}"), "42903", text));
            }
        }
        self.accumulator().map(|_| ())
    }

    fn accumulator(&self) -> Result<Box<dyn Accumulator>> {
        match self.call.function()?.body {
            Body::Aggregate(start) => start(&self.call),
            _ => Err(SparkError::internal(format!("{} is not an aggregate", self.call.name))),
        }
    }
}

/// Runs one aggregate. Groups are numbered from 0, and `count` is how many there are so far.
pub struct Aggregator {
    aggregate: Aggregate,
    accumulator: Box<dyn Accumulator>,
}

impl Aggregator {
    pub fn new(aggregate: &Aggregate) -> Result<Self> {
        Ok(Self { aggregate: aggregate.clone(), accumulator: aggregate.accumulator()? })
    }

    /// Adds input rows. The aggregate must be bound to the batch's columns.
    pub fn update(&mut self, batch: &RecordBatch, groups: &[u32], count: usize, context: &Context) -> Result<()> {
        let (args, counted) = self.arguments(batch, context)?;
        self.accumulator.resize(count);
        let rows = Rows { range: 0..batch.num_rows(), counted: counted.as_ref(), groups: Some(groups) };
        self.accumulator.add(&Column::all(&args), rows)
    }

    /// Adds what [`Self::state`] gave elsewhere.
    pub fn merge(&mut self, buffer: &[ArrayRef], groups: &[u32], count: usize) -> Result<()> {
        self.accumulator.resize(count);
        self.accumulator
            .merge(&Column::all(buffer), Rows { range: 0..groups.len(), counted: None, groups: Some(groups) })
    }

    pub fn state(&mut self, count: usize) -> Result<Vec<ArrayRef>> {
        let fields = self.accumulator.buffer();
        let mut buffer: Vec<Builder> =
            fields.iter().map(|field| Builder::with_capacity(&field.data_type, count)).collect();
        self.accumulator.resize(count);
        self.accumulator.save(&mut buffer)?;
        Ok(buffer.into_iter().map(Builder::finish).collect())
    }

    pub fn finish(&mut self, count: usize) -> Result<ArrayRef> {
        let mut out = Builder::with_capacity(&self.aggregate.call.data_type, count);
        self.accumulator.resize(count);
        self.accumulator.finish(&mut out)?;
        Ok(out.finish())
    }

    /// The aggregate of each range of rows. A frame that extends the one before it carries on from its state.
    pub fn over_frames(&mut self, batch: &RecordBatch, frames: &[Range<usize>], context: &Context) -> Result<ArrayRef> {
        let (args, counted) = self.arguments(batch, context)?;
        let (args, mut out) =
            (Column::all(&args), Builder::with_capacity(&self.aggregate.call.data_type, frames.len()));
        let mut covered = usize::MAX..usize::MAX;
        for frame in frames {
            if frame.start != covered.start || frame.end < covered.end {
                self.accumulator.restart();
                covered = frame.start..frame.start;
            }
            self.accumulator
                .add(&args, Rows { range: covered.end..frame.end, counted: counted.as_ref(), groups: None })?;
            covered.end = covered.end.max(frame.end);
            self.accumulator.finish(&mut out)?;
        }
        Ok(out.finish())
    }

    /// The arguments, and the rows that count.
    fn arguments(&self, batch: &RecordBatch, context: &Context) -> Result<(Vec<ArrayRef>, Option<NullBuffer>)> {
        let mut input = Input::new(batch, context);
        if let Some(filter) = &self.aggregate.filter {
            input.active = Some(NullBuffer::new(input.evaluate(filter)?.rows_where(true, input.rows)));
        }
        let args = self.aggregate.call.args.iter().map(|arg| input.array(arg)).collect::<Result<Vec<_>>>()?;
        let required = args.iter().take(self.accumulator.required());
        let counted = required.fold(input.active, |counted, arg| NullBuffer::union(counted.as_ref(), arg.nulls()));
        Ok((args, counted))
    }
}

fn field(name: &str, data_type: DataType) -> StructField {
    StructField::new(name, data_type, true)
}
