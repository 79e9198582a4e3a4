//! Tests a join's condition on pairs of rows, copying as little of them as it can.

use std::ops::Range;

use arrow_array::{ArrayRef, RecordBatch, UInt32Array};
use arrow_buffer::BooleanBuffer;

use super::{Algorithm, Running};
use crate::error::Result;
use crate::sql::expr::{Expr, Input, Vector};
use crate::sql::operators::take_column;

/// Indexes into what there is one of for each side.
const STREAMED: usize = 0;
const HELD: usize = 1;

impl Running {
    /// The streamed and the held row of each candidate pair that passes, in the candidates' order.
    pub fn passing(&self, condition: &Expr, batch: &RecordBatch, candidates: &[Range<u32>]) -> Result<Vec<(u32, u32)>> {
        if self.join.algorithm == Algorithm::NestedLoop {
            return self.passing_of_all(condition, batch);
        }
        let (mut streamed, mut held) = (Vec::new(), Vec::new());
        for (row, range) in (0..).zip(candidates) {
            streamed.resize(streamed.len() + range.len(), row);
            held.extend(range.clone().map(|at| self.matcher.row(at)));
        }
        let rows = [streamed, held].map(UInt32Array::from);
        let read = |side: usize, column: &ArrayRef| take_column(column, &rows[side]).map(Vector::from);
        let passed = self.test(condition, batch, rows[HELD].len(), &read)?;
        Ok(passed.set_indices().map(|at| (rows[STREAMED].value(at), rows[HELD].value(at))).collect())
    }

    /// Each row of the shorter side stands as constants against the whole of the other.
    fn passing_of_all(&self, condition: &Expr, batch: &RecordBatch) -> Result<Vec<(u32, u32)>> {
        let counts = [batch.num_rows(), self.held.num_rows()];
        let (short, long) = if counts[HELD] < counts[STREAMED] { (HELD, STREAMED) } else { (STREAMED, HELD) };
        let mut pairs = Vec::new();
        for one in 0..counts[short] as u32 {
            let read = |side: usize, column: &ArrayRef| {
                let constant = side == short;
                Ok(Vector { array: if constant { column.slice(one as usize, 1) } else { column.clone() }, constant })
            };
            let others = self.test(condition, batch, counts[long], &read)?;
            pairs.extend(others.set_indices_u32().map(|other| if short == HELD { (other, one) } else { (one, other) }));
        }
        pairs.sort_unstable();
        Ok(pairs)
    }

    /// `read` gives what a side's column holds for the pairs.
    fn test(
        &self,
        condition: &Expr,
        batch: &RecordBatch,
        pairs: usize,
        read: &dyn Fn(usize, &ArrayRef) -> Result<Vector>,
    ) -> Result<BooleanBuffer> {
        let (sides, left_columns) = ([batch, &self.held], self.join.types[0].len());
        let column = |position: usize| {
            let (input, position) = position.checked_sub(left_columns).map_or((0, position), |position| (1, position));
            let side = if input == self.join.build { HELD } else { STREAMED };
            read(side, sides[side].column(position))
        };
        Input::lazy(pairs, &column, &self.task.context).select(condition)
    }
}
