//! The order in which Spark's aggregates give their groups. Nothing promises it, but every `show()` prints it.
//!
//! It is mostly the order of first appearance. A hash aggregate tries a small, fast table first; groups that it turns
//! away, such as those with a null key, come after the others. An object aggregate sorts once it has many groups.

use arrow_array::{ArrayRef, UInt32Array};

use crate::error::Result;
use crate::sql::expr::keys::sort_indices;
use crate::sql::expr::{Expr, SortOrder};
use crate::sql::physical::AggregateKind;
use crate::sql::types::decimal::big_integer_bytes;
use crate::sql::types::{Column, DataType, Value};

const FAST_TABLE_ROWS: usize = 1 << 16;
const FAST_TABLE_SLOTS: usize = FAST_TABLE_ROWS * 2;
/// `spark.sql.objectHashAggregate.sortBased.fallbackThreshold`.
const OBJECT_GROUPS: usize = 128;

pub struct GroupOrder {
    kind: AggregateKind,
    two_level: bool,
    groups: usize,
    /// Whether a row came after the object table was full.
    overflowed: bool,
}

impl GroupOrder {
    pub fn new(kind: AggregateKind, two_level: bool) -> Self {
        Self { kind, two_level, groups: 0, overflowed: false }
    }

    /// `count` is the number of groups after this batch.
    pub fn observe(&mut self, groups: &[u32], count: usize) {
        if self.kind == AggregateKind::ObjectHash && count >= OBJECT_GROUPS && !groups.is_empty() {
            let filled_early = groups[..groups.len() - 1].contains(&(OBJECT_GROUPS as u32 - 1));
            self.overflowed |= self.groups >= OBJECT_GROUPS || filled_early;
        }
        self.groups = count;
    }

    /// The groups' numbers in output order; nothing if that is the order of first appearance.
    pub fn finish(self, keys: &[ArrayRef], exprs: &[Expr]) -> Result<Option<UInt32Array>> {
        if self.overflowed {
            return sort_indices(keys, &exprs.iter().cloned().map(SortOrder::of).collect::<Vec<_>>()).map(Some);
        }
        if !self.two_level || self.groups < 2 {
            return Ok(None);
        }
        let columns: Vec<(Column, DataType)> =
            keys.iter().zip(exprs).map(|(key, it)| (Column::of(key), it.data_type())).collect();
        let (mut taken, mut fast, mut slow) = (vec![0u64; FAST_TABLE_SLOTS / 64], Vec::new(), Vec::new());
        for group in 0..self.groups {
            let hash = (fast.len() < FAST_TABLE_ROWS).then(|| hash_key(&columns, group)).flatten();
            let mut probes =
                hash.into_iter().flat_map(|hash| [hash, hash.wrapping_add(1)]).map(|it| it as usize % FAST_TABLE_SLOTS);
            match probes.find(|slot| taken[slot / 64] >> (slot % 64) & 1 == 0) {
                Some(slot) => {
                    taken[slot / 64] |= 1 << (slot % 64);
                    fast.push(group as u32);
                }
                None => slow.push(group as u32),
            }
        }
        Ok((!slow.is_empty()).then(|| [fast, slow].concat().into()))
    }
}

const GOLDEN_RATIO: i32 = 0x9e37_79b9_u32 as i32;

/// Nothing for a key with a null in it.
fn hash_key(columns: &[(Column, DataType)], row: usize) -> Option<i64> {
    columns.iter().try_fold(0i64, |hash, (column, data_type)| {
        let value = match (column.value(row), data_type) {
            (Value::Boolean(value), _) => value.into(),
            (Value::Long(value), _) => value,
            (Value::Double(value), DataType::Float) => ((value as f32).to_bits() as i32).into(),
            (Value::Double(value), _) => value.to_bits() as i64,
            (Value::Decimal(value), DataType::Decimal(..=18, _)) => value as i64,
            (Value::Decimal(value), _) => hash_bytes(&big_integer_bytes(value)),
            (Value::String(value), _) => hash_bytes(value.as_bytes()),
            _ => return None,
        };
        Some(
            (hash ^ i64::from(GOLDEN_RATIO))
                .wrapping_add(value)
                .wrapping_add(hash << 6)
                .wrapping_add((hash as u64 >> 2) as i64),
        )
    })
}

fn hash_bytes(bytes: &[u8]) -> i64 {
    let mix = |hash: i32, &byte: &u8| {
        (hash ^ GOLDEN_RATIO)
            .wrapping_add((byte as i8).into())
            .wrapping_add(hash << 6)
            .wrapping_add((hash as u32 >> 2) as i32)
    };
    bytes.iter().fold(0, mix).into()
}
