//! Sorts one partition.

use std::rc::Rc;

use arrow_array::{ArrayRef, UInt32Array};
use arrow_select::take::take;
use serde::{Deserialize, Serialize};

use super::unsafe_row::is_inline;
use super::{SqlOperator, Task, columnar, gather, in_pieces, nothing, take_rows};
use crate::error::Result;
use crate::rdd::Batches;
use crate::sql::expr::keys::sort_indices;
use crate::sql::expr::{Expr, SortOrder};

#[derive(Serialize, Deserialize)]
pub struct Sort(pub Vec<SortOrder>);

pub(super) fn sort_keys(order: &[SortOrder]) -> Vec<Expr> {
    order.iter().map(|key| key.child.clone()).collect()
}

impl SqlOperator for Sort {
    const KIND: &'static str = "Sort";

    fn run(self: Rc<Self>, task: Task, inputs: Vec<Batches>) -> Result<Batches> {
        let Some(batch) = gather(columnar(inputs))? else { return Ok(nothing()) };
        let keys = task.evaluate(&sort_keys(&self.0), &batch)?;
        let order = match (&keys[..], &self.0[..]) {
            ([key], [order]) if key.null_count() > 0 && is_inline(&order.child.data_type()) => {
                let before = nulls_swapped_to_front(key);
                let sorted = sort_indices(&[take(key, &before, None)?], &self.0)?;
                sorted.values().iter().map(|&at| before.value(at as usize)).collect()
            }
            _ => sort_indices(&keys, &self.0)?,
        };
        let sorted = take_rows(&batch, &order)?;
        task.board.record(&sorted, |row| Some(order.value(row).into()))?;
        Ok(in_pieces(sorted))
    }
}

/// Spark radix-sorts by one key that fits a slot. That makes room for each null by moving the first other row to the
/// end, which shows among ties.
fn nulls_swapped_to_front(key: &ArrayRef) -> UInt32Array {
    let (mut order, mut nulls): (Vec<u32>, _) = ((0..key.len() as u32).collect(), 0);
    for row in (0..key.len()).filter(|&row| key.is_null(row)) {
        order.swap(nulls, row);
        nulls += 1;
    }
    order.into()
}
