//! The map side of a shuffle: chooses each row's reducer, and splits the partition into buckets.

use std::rc::Rc;

use arrow_array::{RecordBatch, UInt32Array};
use serde::{Deserialize, Serialize};

use super::sort::sort_keys;
use super::unsafe_row::encode_row;
use super::{Chips, SqlOperator, Task, columnar, gather, nothing, take_rows};
use crate::error::Result;
use crate::rdd::murmur3::hash_unsafe_bytes;
use crate::rdd::{Batch, Batches, XorShiftRandom};
use crate::sql::expr::hash::murmur3;
use crate::sql::expr::keys::compare_keys;
use crate::sql::expr::{Expr, SortOrder};
use crate::sql::types::{Column, DataType, Value};
use crate::trace::{Parent, Placement, Rule};

#[derive(Serialize, Deserialize)]
pub struct Exchange {
    pub partitioner: Partitioner,
    pub partitions: u32,
}

#[derive(Serialize, Deserialize)]
pub enum Partitioner {
    Single,
    RoundRobin,
    Hash(Vec<Expr>),
    /// `bounds` has the last key of each partition but the final one.
    Range {
        order: Vec<SortOrder>,
        bounds: Batch,
    },
}

/// Where each row goes, and why for the first rows.
type Destinations = (Vec<u32>, Vec<Rule>);

impl SqlOperator for Exchange {
    const KIND: &'static str = "Exchange";

    fn run(self: Rc<Self>, task: Task, inputs: Vec<Batches>) -> Result<Batches> {
        let Some(mut batch) = gather(columnar(inputs))? else { return Ok(nothing()) };
        let (rows, shown) = (batch.num_rows(), task.board.room());
        let mut dealt = None;
        let (buckets, rules) = match &self.partitioner {
            Partitioner::Single => (vec![0; rows], vec![Rule::Single; shown]),
            Partitioner::Hash(keys) => self.by_hash(&task, keys, &batch)?,
            Partitioner::Range { order, bounds } => by_range(&task, order, &bounds.clone().into_arrow()?, &batch)?,
            Partitioner::RoundRobin => {
                batch = take_rows(&batch, dealt.insert(dealing_order(&batch, &task.board.chips.types)))?;
                let first = XorShiftRandom::new(task.part.partition.into()).next_int(self.partitions as i32) as u32;
                (
                    (1..=rows as u32).map(|turn| (first + turn) % self.partitions).collect(),
                    vec![Rule::RoundRobin; shown],
                )
            }
        };
        task.board.record_with(&batch, |row, sample| {
            sample
                .parents
                .push(Parent { input: 0, index: dealt.as_ref().map_or(row as u64, |order| order.value(row).into()) });
            sample.placement = Some(Placement { bucket: buckets[row], rule: rules[row].clone() });
        })?;

        if shown > 0 && rows > shown {
            task.part.outcome.borrow_mut().cells[0].keys = task.board.chips.key_counts(&batch, &buckets)?;
        }

        let mut sizes = vec![0; self.partitions as usize];
        buckets.iter().for_each(|&bucket| sizes[bucket as usize] += 1);
        let mut members: Vec<Vec<u32>> = sizes.into_iter().map(Vec::with_capacity).collect();
        for (row, &bucket) in buckets.iter().enumerate() {
            members[bucket as usize].push(row as u32);
        }
        let filled = (0..).zip(members).filter(|(_, members)| !members.is_empty());
        Ok(Box::new(filled.map(move |(bucket, members): (u32, Vec<u32>)| {
            let part = if members.len() == rows { batch.clone() } else { take_rows(&batch, &members.into())? };
            Ok(Batch { bucket: Some(bucket), ..Batch::arrow(part) })
        })))
    }
}

impl Exchange {
    fn by_hash(&self, task: &Task, keys: &[Expr], batch: &RecordBatch) -> Result<Destinations> {
        let (values, types) = (task.project(keys, batch)?, keys.iter().map(Expr::data_type).collect::<Vec<_>>());
        let hashes = murmur3(values.columns(), &types, batch.num_rows());
        let shown = key_texts(task, &values, &types, task.board.room())?.into_iter().zip(&hashes);
        let rules = shown.map(|(key, &hash)| Rule::Hash { function: "hash".into(), key, hash }).collect();
        // Adding a multiple of the count makes every hash positive, which spares a branch that cannot be predicted.
        let (count, lift) = (u64::from(self.partitions), i64::from(self.partitions) << 31);
        Ok((hashes.iter().map(|hash| ((hash + lift) as u64 % count) as u32).collect(), rules))
    }
}

fn by_range(task: &Task, order: &[SortOrder], bounds: &RecordBatch, batch: &RecordBatch) -> Result<Destinations> {
    let values = task.project(&sort_keys(order), batch)?;
    let buckets = ranges(order, &Column::all(values.columns()), batch.num_rows(), bounds);

    let (types, shown): (Vec<DataType>, _) =
        (order.iter().map(|key| key.child.data_type()).collect(), task.board.room());
    let bounds = key_texts(task, bounds, &types, if shown > 0 { usize::MAX } else { 0 })?;
    let rule = |(key, &bucket): (String, &u32)| {
        let bound = |index: Option<u32>| bounds.get(index? as usize).cloned();
        Rule::Range { key, after: bound(bucket.checked_sub(1)), up_to: bound(Some(bucket)) }
    };
    let rules = key_texts(task, &values, &types, shown)?.into_iter().zip(&buckets).map(rule).collect();
    Ok((buckets, rules))
}

/// How many bounds each row is beyond.
fn ranges(order: &[SortOrder], keys: &[Column], rows: usize, bounds: &RecordBatch) -> Vec<u32> {
    let (count, bounds) = (bounds.num_rows(), Column::all(bounds.columns()));
    let search = |row: usize| {
        let (mut first, mut size) = (0, count + 1);
        while size > 1 {
            first += size / 2 * usize::from(compare_keys(order, &bounds, first + size / 2 - 1, keys, row).is_lt());
            size -= size / 2;
        }
        first as u32
    };
    (0..rows).map(search).collect()
}

/// The first keys as a student would type them.
fn key_texts(task: &Task, keys: &RecordBatch, types: &[DataType], rows: usize) -> Result<Vec<String>> {
    let chips = Chips { types: types.into(), time_zone: task.board.chips.time_zone.clone(), ..Chips::default() };
    let text = |(row, cells): (usize, Vec<String>)| {
        let quoted = |(column, cell): (usize, &String)| match types[column] == DataType::String
            && keys.column(column).is_valid(row)
        {
            true => format!("'{}'", cell.chars().take(40).collect::<String>()),
            false => cell.chars().take(40).collect(),
        };
        cells.iter().enumerate().map(quoted).collect::<Vec<_>>().join(", ")
    };
    Ok(chips.cells(keys, rows)?.into_iter().enumerate().map(text).collect())
}

/// Spark deals rows in an order that depends only on their content, so that a retried task deals them alike.
fn dealing_order(batch: &RecordBatch, types: &[DataType]) -> UInt32Array {
    let (columns, mut order) = (Column::all(batch.columns()), Vec::from_iter(0..batch.num_rows() as u32));
    order.sort_by_cached_key(|&row| {
        let values: Vec<Value> = columns.iter().map(|column| column.value(row as usize)).collect();
        hash_unsafe_bytes(&encode_row(&values, types), 42)
    });
    order.into()
}
