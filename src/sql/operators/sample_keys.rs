//! The job before a range shuffle, from whose sample the driver chooses the bounds.

use std::rc::Rc;

use arrow_array::UInt32Array;
use serde::{Deserialize, Serialize};

use super::{SqlOperator, Task, columnar, gather, nothing, side_by_side, take_rows};
use crate::error::Result;
use crate::rdd::{Batch, Batches, XorShiftRandom};
use crate::sql::expr::Expr;
use crate::sql::types::{DataType, Value};

/// Draws a reservoir sample of a partition's sort keys. Its last column holds the partition's row count.
#[derive(Serialize, Deserialize)]
pub struct SampleKeys {
    pub keys: Vec<Expr>,
    pub size: usize,
    /// Spark seeds each sample with its RDD's id.
    pub rdd: u32,
}

impl SqlOperator for SampleKeys {
    const KIND: &'static str = "SampleKeys";

    fn run(self: Rc<Self>, task: Task, inputs: Vec<Batches>) -> Result<Batches> {
        let Some(keys) = gather(columnar(inputs).map(|batch| task.project(&self.keys, &batch?)))? else {
            return Ok(nothing());
        };
        let scramble = |value: i32| value.wrapping_mul(0x9e37_75cd_u32 as i32);
        let seed = scramble(scramble((task.part.partition ^ self.rdd << 16) as i32).swap_bytes());
        let mut random = XorShiftRandom::new(seed.into());
        let mut reservoir: Vec<u32> = (0..keys.num_rows().min(self.size) as u32).collect();
        for row in reservoir.len()..keys.num_rows() {
            if let Some(slot) = reservoir.get_mut((random.next_double() * (row + 1) as f64) as usize) {
                *slot = row as u32;
            }
        }
        let reservoir = UInt32Array::from(reservoir);
        let sample = take_rows(&keys, &reservoir)?;
        task.board.record(&sample, |row| Some(reservoir.value(row).into()))?;
        let total = Value::Long(keys.num_rows() as i64).to_array(&DataType::Long, reservoir.len());
        Ok(Box::new([side_by_side(sample.columns(), &[total], reservoir.len()).map(Batch::arrow)].into_iter()))
    }
}
