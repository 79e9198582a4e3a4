//! Spark's hashes of columns, which decide where a shuffle puts each row.

use arrow_array::ArrayRef;
use twox_hash::XxHash64;

use crate::rdd::murmur3::{hash_int, hash_long, hash_unsafe_bytes};
use crate::sql::types::decimal::big_integer_bytes;
use crate::sql::types::interval::Calendar;
use crate::sql::types::{Cell, Column, DataType, Values};

pub const SEED: i64 = 42;

#[derive(Clone, Copy)]
pub enum Algorithm {
    Murmur3,
    XxHash64,
}

pub fn murmur3(columns: &[ArrayRef], types: &[DataType], rows: usize) -> Vec<i64> {
    Algorithm::Murmur3.rows(columns, types, rows)
}

impl Algorithm {
    pub fn rows(self, columns: &[ArrayRef], types: &[DataType], rows: usize) -> Vec<i64> {
        let mut hashes = vec![SEED; rows];
        for (array, data_type) in columns.iter().zip(types) {
            let (column, hashes) = (&Column::of(array), &mut hashes[..]);
            match (self, &column.values, data_type.default_size()) {
                (Self::Murmur3, &Values::Long(values), 8) => {
                    update(hashes, column, |row, seed| hash_long(values[row], seed as i32).into())
                }
                (Self::Murmur3, &Values::Long(values), _) => {
                    update(hashes, column, |row, seed| hash_int(values[row] as i32, seed as i32).into())
                }
                (Self::Murmur3, &Values::Double(values), 8) => update(hashes, column, |row, seed| {
                    hash_long(normalized(values[row]).to_bits() as i64, seed as i32).into()
                }),
                (_, Values::String(values), _) => {
                    update(hashes, column, |row, seed| self.bytes(values.value(row).as_bytes(), seed))
                }
                _ => update(hashes, column, |row, seed| self.cell(column.cell(row), data_type, seed)),
            }
        }
        hashes
    }

    /// Each value's hash seeds the next one's, and a null changes nothing.
    pub fn cell(self, cell: Cell, data_type: &DataType, seed: i64) -> i64 {
        let row = cell.row;
        match (&cell.column.values, data_type) {
            _ if cell.is_null() => seed,
            (Values::Boolean(values), _) => self.int(values.value(row).into(), seed),
            (Values::Long(values), _) if data_type.default_size() == 8 => self.long(values[row], seed),
            (Values::Long(values), _) => self.int(values[row] as i32, seed),
            (Values::Double(values), DataType::Float) => {
                self.int((normalized(values[row]) as f32).to_bits() as i32, seed)
            }
            (Values::Double(values), _) => self.long(normalized(values[row]).to_bits() as i64, seed),
            (Values::Decimal(values), DataType::Decimal(..=18, _)) => self.long(values[row] as i64, seed),
            (Values::Decimal(values), DataType::Decimal(..)) => self.bytes(&big_integer_bytes(values[row]), seed),
            (Values::Decimal(values), _) => {
                let interval = Calendar::unpack(values[row]);
                self.int(interval.months, self.long(interval.micros, seed))
            }
            (Values::String(values), _) => self.bytes(values.value(row).as_bytes(), seed),
            (Values::Binary(values), _) => self.bytes(values.value(row), seed),
            (Values::List(..), DataType::Array(element, _)) => {
                cell.items().fold(seed, |seed, item| self.cell(item, element, seed))
            }
            (Values::List(..), _) => {
                let entry = data_type.element();
                cell.items().fold(seed, |seed, item| self.cell(item, &entry, seed))
            }
            (Values::Struct(_), _) => {
                let fields = data_type.fields().iter().enumerate();
                fields.fold(seed, |seed, (index, field)| self.cell(cell.field(index), &field.data_type, seed))
            }
        }
    }

    fn int(self, value: i32, seed: i64) -> i64 {
        match self {
            Self::Murmur3 => hash_int(value, seed as i32).into(),
            Self::XxHash64 => self.bytes(&value.to_le_bytes(), seed),
        }
    }

    fn long(self, value: i64, seed: i64) -> i64 {
        match self {
            Self::Murmur3 => hash_long(value, seed as i32).into(),
            Self::XxHash64 => self.bytes(&value.to_le_bytes(), seed),
        }
    }

    #[inline]
    fn bytes(self, value: &[u8], seed: i64) -> i64 {
        match self {
            Self::Murmur3 => hash_unsafe_bytes(value, seed as i32).into(),
            Self::XxHash64 => XxHash64::oneshot(seed as u64, value) as i64,
        }
    }
}

#[inline(never)]
fn update(hashes: &mut [i64], column: &Column, hash: impl Fn(usize, i64) -> i64) {
    let nulls = column.nulls;
    for (row, seed) in hashes.iter_mut().enumerate() {
        if nulls.is_none_or(|nulls| nulls.is_valid(row)) {
            *seed = hash(row, *seed);
        }
    }
}

/// One bit pattern for every NaN, and one for both zeros.
#[inline]
pub fn normalized(value: f64) -> f64 {
    if value.is_nan() { f64::NAN } else { value + 0.0 }
}
