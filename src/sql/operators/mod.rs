//! What tasks run: one file for each physical operator, taking Arrow batches in and giving them out.

mod aggregate;
mod board;
mod broadcast;
mod exchange;
mod group_order;
mod join;
mod limit;
mod marshal;
pub mod poisson;
mod project;
mod python;
mod sample_keys;
mod scan;
mod sessions;
mod sort;
mod top_k;
pub mod unsafe_row;
mod window;

use std::iter;
use std::rc::Rc;

use arrow_array::cast::AsArray;
use arrow_array::{ArrayRef, RecordBatch, UInt32Array};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_select::concat::concat_batches;
use arrow_select::take::take;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use aggregate::{Aggregate, AggregateInput};
pub use board::Chips;
pub use broadcast::BroadcastCopy;
pub use exchange::{Exchange, Partitioner};
pub use join::{Algorithm, Join, Report};
pub use limit::{Drain, Limit};
pub use marshal::ToMarshal;
pub use project::{Expand, Filter, Generate, Project, Sample};
pub use python::EvalPython;
pub use sample_keys::SampleKeys;
pub use scan::{FileScan, RangeScan, Scan};
pub use sessions::UpdateSessions;
pub use sort::Sort;
pub use top_k::TopK;
pub use window::{Window, WindowFunction, WindowGroupLimit};

use self::board::Recorder;
use super::expr::keys::ABSENT;
use super::expr::{Context, Expr};
use super::types::{DataType, record_batch, take_strings};
use crate::error::Result;
use crate::rdd::{Batch, Batches, Operator, Part, Registry};

/// Large enough to make the cost of a call vanish, small enough to stay in the processor's cache.
pub const BATCH_ROWS: usize = 8192;
/// A task may go this far into a range or a join that is too large to finish, which is plenty for a `show` or a `take`.
const GLANCE_ROWS: u64 = 2_000_000;

pub fn register(registry: &mut Registry) {
    super::files::register(registry);
    registry.add::<Traced<Aggregate>>();
    registry.add::<Traced<BroadcastCopy>>();
    registry.add::<Traced<Drain>>();
    registry.add::<Traced<EvalPython>>();
    registry.add::<Traced<Exchange>>();
    registry.add::<Traced<Expand>>();
    registry.add::<Traced<FileScan>>();
    registry.add::<Traced<Filter>>();
    registry.add::<Traced<Generate>>();
    registry.add::<Traced<Join>>();
    registry.add::<Traced<Limit>>();
    registry.add::<Traced<Project>>();
    registry.add::<Traced<RangeScan>>();
    registry.add::<Traced<Sample>>();
    registry.add::<Traced<SampleKeys>>();
    registry.add::<Traced<Scan>>();
    registry.add::<Traced<Sort>>();
    registry.add::<Traced<ToMarshal>>();
    registry.add::<Traced<TopK>>();
    registry.add::<Traced<UpdateSessions>>();
    registry.add::<Traced<Window>>();
    registry.add::<Traced<WindowGroupLimit>>();
}

/// An operator whose expressions are bound to its input's columns.
pub trait SqlOperator: Serialize + DeserializeOwned + 'static {
    const KIND: &'static str;
    const PYTHON: bool = false;

    fn run(self: Rc<Self>, task: Task, inputs: Vec<Batches>) -> Result<Batches>;
}

/// An operator with what it needs to show its rows on the board.
#[derive(Serialize, Deserialize)]
pub struct Traced<T> {
    pub operator: Rc<T>,
    pub chips: Rc<Chips>,
}

impl<T: SqlOperator> Operator for Traced<T> {
    const KIND: &'static str = T::KIND;
    const PYTHON: bool = T::PYTHON;

    fn compute(self: Rc<Self>, part: Part, inputs: Vec<Batches>) -> Result<Batches> {
        let task =
            Task { board: Recorder::new(&part, self.chips.clone()), context: Context::new(part.partition), part };
        self.operator.clone().run(task, inputs)
    }
}

/// One operator's work on one partition.
pub struct Task {
    pub part: Part,
    pub board: Recorder,
    pub context: Context,
}

impl Task {
    pub fn evaluate(&self, exprs: &[Expr], batch: &RecordBatch) -> Result<Vec<ArrayRef>> {
        exprs.iter().map(|expr| expr.evaluate(batch, &self.context).inspect_err(|_| self.board.blame())).collect()
    }

    fn project(&self, exprs: &[Expr], batch: &RecordBatch) -> Result<RecordBatch> {
        record_batch(self.evaluate(exprs, batch)?, batch.num_rows())
    }
}

pub fn columnar(inputs: Vec<Batches>) -> impl Iterator<Item = Result<RecordBatch>> {
    inputs.into_iter().flatten().map(|batch| batch?.into_arrow())
}

/// A whole input as one batch; nothing if it has no rows.
pub fn gather(batches: impl IntoIterator<Item = Result<RecordBatch>>) -> Result<Option<RecordBatch>> {
    let mut batches = batches.into_iter().collect::<Result<Vec<_>>>()?;
    batches.retain(|batch| batch.num_rows() > 0);
    Ok(match &batches[..] {
        [] | [_] => batches.pop(),
        [first, ..] => Some(concat_batches(first.schema_ref(), &batches)?),
    })
}

/// A whole input as one batch, which has columns of these types even if it has no rows.
pub fn gather_as(types: &[DataType], batches: impl IntoIterator<Item = Result<RecordBatch>>) -> Result<RecordBatch> {
    gather(batches)?.map_or_else(|| no_rows(types), Ok)
}

pub fn no_rows(types: &[DataType]) -> Result<RecordBatch> {
    record_batch(types.iter().map(|data_type| data_type.null_array(0)).collect(), 0)
}

/// The rows at these positions; a null position gives a row of nulls.
pub fn take_rows(batch: &RecordBatch, rows: &UInt32Array) -> Result<RecordBatch> {
    record_batch(batch.columns().iter().map(|column| take_column(column, rows)).collect::<Result<_>>()?, rows.len())
}

fn take_column(column: &ArrayRef, rows: &UInt32Array) -> Result<ArrayRef> {
    Ok(column.as_string_opt().and_then(|text| take_strings(text, rows)).map_or_else(|| take(column, rows, None), Ok)?)
}

/// Positions for [`take_rows`], with a null for each that is [`ABSENT`].
fn positions(mut rows: Vec<u32>) -> UInt32Array {
    let present = NullBuffer::new(BooleanBuffer::collect_bool(rows.len(), |at| rows[at] != ABSENT));
    if present.null_count() == 0 {
        return rows.into();
    }
    rows.iter_mut().for_each(|row| *row *= u32::from(*row != ABSENT));
    UInt32Array::new(rows.into(), Some(present))
}

fn side_by_side(left: &[ArrayRef], right: &[ArrayRef], rows: usize) -> Result<RecordBatch> {
    record_batch([left, right].concat(), rows)
}

pub fn in_pieces(batch: RecordBatch) -> Batches {
    let rows = batch.num_rows();
    Box::new((0..rows).step_by(BATCH_ROWS).map(move |at| Ok(Batch::arrow(batch.slice(at, BATCH_ROWS.min(rows - at))))))
}

fn nothing() -> Batches {
    Box::new(iter::empty())
}

/// Makes a stream of a function that gives the next batch, or `None` at the end. Empty batches are skipped.
fn stream(mut next: impl FnMut() -> Result<Option<RecordBatch>> + 'static) -> Batches {
    let batches = iter::from_fn(move || next().transpose());
    Box::new(batches.filter(|batch| !batch.as_ref().is_ok_and(|it| it.num_rows() == 0)).map(|it| it.map(Batch::arrow)))
}
