//! Single values, and a typed view of an array that reads them.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::types::{Decimal128Type, Float64Type, Int64Type};
use arrow_array::{Array, ArrayRef, BinaryArray, ListArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_schema::DataType as ArrowType;
use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Builder, DataType, Strings};

/// One variant for each [`super::Physical`] type. It compares as Spark sorts: nulls first, NaN last, -0.0 as 0.0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Value {
    #[default]
    Null,
    Boolean(bool),
    Long(i64),
    Double(f64),
    Decimal(#[serde(with = "wide")] i128),
    String(String),
    Binary(Bytes),
    List(Vec<Value>),
    Struct(Vec<Value>),
}

impl Value {
    pub fn at(array: &dyn Array, row: usize) -> Self {
        Column::of(array).value(row)
    }

    pub fn to_array(&self, data_type: &DataType, rows: usize) -> ArrayRef {
        let mut builder = Builder::with_capacity(data_type, rows);
        (0..rows).for_each(|_| builder.value(self));
        builder.finish()
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn as_long(&self) -> Option<i64> {
        if let Self::Long(value) = self { Some(*value) } else { None }
    }

    pub fn as_double(&self) -> Option<f64> {
        if let Self::Double(value) = self { Some(*value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(value) = self { Some(value) } else { None }
    }

    /// A list's elements or a struct's fields; nothing for other values.
    pub fn items(&self) -> &[Value] {
        if let Self::List(items) | Self::Struct(items) = self { items } else { &[] }
    }

    fn rank(&self) -> u8 {
        match self {
            Self::Null => 0,
            Self::Boolean(_) => 1,
            Self::Long(_) => 2,
            Self::Double(_) => 3,
            Self::Decimal(_) => 4,
            Self::String(_) => 5,
            Self::Binary(_) => 6,
            Self::List(_) => 7,
            Self::Struct(_) => 8,
        }
    }
}

/// NaN equals itself and is greater than every number.
#[inline]
pub fn compare_doubles(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Boolean(a), Self::Boolean(b)) => a.cmp(b),
            (Self::Long(a), Self::Long(b)) => a.cmp(b),
            (Self::Double(a), Self::Double(b)) => compare_doubles(*a, *b),
            (Self::Decimal(a), Self::Decimal(b)) => a.cmp(b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            (Self::Binary(a), Self::Binary(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) | (Self::Struct(a), Self::Struct(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Self::Null => {}
            Self::Boolean(value) => value.hash(state),
            Self::Long(value) => value.hash(state),
            Self::Double(value) => if value.is_nan() { 0 } else { (value + 0.0).to_bits() }.hash(state),
            Self::Decimal(value) => value.hash(state),
            Self::String(value) => value.hash(state),
            Self::Binary(value) => value.hash(state),
            Self::List(items) | Self::Struct(items) => items.hash(state),
        }
    }
}

/// Pickle has no 128-bit integer, so one travels as little-endian bytes.
mod wide {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(value: &i128, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&value.to_le_bytes())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i128, D::Error> {
        bytes::Bytes::deserialize(deserializer)?[..].try_into().map(i128::from_le_bytes).map_err(D::Error::custom)
    }
}

/// An array, downcast once.
pub struct Column<'a> {
    pub nulls: Option<&'a NullBuffer>,
    pub values: Values<'a>,
}

pub enum Values<'a> {
    Boolean(&'a BooleanBuffer),
    Long(&'a [i64]),
    Double(&'a [f64]),
    Decimal(&'a [i128]),
    String(Strings<'a>),
    Binary(&'a BinaryArray),
    List(&'a ListArray, Box<Column<'a>>),
    Struct(Vec<Column<'a>>),
}

impl<'a> Column<'a> {
    pub fn of(array: &'a dyn Array) -> Self {
        let values = match array.data_type() {
            ArrowType::Boolean => Values::Boolean(array.as_boolean().values()),
            ArrowType::Int64 => Values::Long(array.as_primitive::<Int64Type>().values()),
            ArrowType::Float64 => Values::Double(array.as_primitive::<Float64Type>().values()),
            ArrowType::Decimal128(..) => Values::Decimal(array.as_primitive::<Decimal128Type>().values()),
            ArrowType::Utf8 => Values::String(Strings::of(array.as_string())),
            ArrowType::Binary => Values::Binary(array.as_binary()),
            ArrowType::List(_) => Values::List(array.as_list(), Box::new(Self::of(array.as_list::<i32>().values()))),
            _ => Values::Struct(array.as_struct().columns().iter().map(|field| Self::of(field)).collect()),
        };
        Self { nulls: array.nulls().filter(|nulls| nulls.null_count() > 0), values }
    }

    pub fn all(arrays: &'a [ArrayRef]) -> Vec<Self> {
        arrays.iter().map(|array| Self::of(array)).collect()
    }

    #[inline(always)]
    pub fn is_null(&self, row: usize) -> bool {
        matches!(self.nulls, Some(nulls) if nulls.is_null(row))
    }

    #[inline]
    pub fn cell(&self, row: usize) -> Cell<'_> {
        Cell { column: self, row }
    }

    pub fn cells(&self, rows: Range<usize>) -> Items<'_> {
        Items { column: self, rows }
    }

    pub fn value(&self, row: usize) -> Value {
        if self.is_null(row) {
            return Value::Null;
        }
        match &self.values {
            Values::Boolean(values) => Value::Boolean(values.value(row)),
            Values::Long(values) => Value::Long(values[row]),
            Values::Double(values) => Value::Double(values[row]),
            Values::Decimal(values) => Value::Decimal(values[row]),
            Values::String(values) => Value::String(values.value(row).into()),
            Values::Binary(values) => Value::Binary(Bytes::copy_from_slice(values.value(row))),
            Values::List(list, items) => Value::List(list_range(list, row).map(|item| items.value(item)).collect()),
            Values::Struct(fields) => Value::Struct(fields.iter().map(|field| field.value(row)).collect()),
        }
    }

    /// Orders a row of this column and a row of another as [`Value`]s, without copying flat ones.
    #[inline]
    pub fn compare(&self, row: usize, other: &Column, other_row: usize) -> Ordering {
        match (&self.values, &other.values) {
            _ if self.is_null(row) || other.is_null(other_row) => other.is_null(other_row).cmp(&self.is_null(row)),
            (Values::Long(a), Values::Long(b)) => a[row].cmp(&b[other_row]),
            (Values::Double(a), Values::Double(b)) => compare_doubles(a[row], b[other_row]),
            (Values::Decimal(a), Values::Decimal(b)) => a[row].cmp(&b[other_row]),
            (Values::String(a), Values::String(b)) => a.value(row).cmp(b.value(other_row)),
            _ => self.compare_copies(row, other, other_row),
        }
    }

    #[inline(never)]
    fn compare_copies(&self, row: usize, other: &Column, other_row: usize) -> Ordering {
        self.value(row).cmp(&other.value(other_row))
    }
}

/// One value of a column, borrowed. It compares as a [`Value`].
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub column: &'a Column<'a>,
    pub row: usize,
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn is_null(self) -> bool {
        self.column.is_null(self.row)
    }

    pub fn value(self) -> Value {
        self.column.value(self.row)
    }

    #[inline]
    pub fn compare(self, other: Cell) -> Ordering {
        self.column.compare(self.row, other.column, other.row)
    }

    /// An array's elements or a map's entries.
    #[inline(always)]
    pub fn items(self) -> Items<'a> {
        let (column, rows) = match &self.column.values {
            Values::List(list, items) if !self.is_null() => (&**items, list_range(list, self.row)),
            _ => (self.column, 0..0),
        };
        Items { column, rows }
    }

    /// A struct's field; in a map's entry, 0 is the key and 1 the value. A null struct gives itself.
    #[inline]
    pub fn field(self, index: usize) -> Cell<'a> {
        match &self.column.values {
            Values::Struct(fields) if !self.is_null() => Cell { column: &fields[index], row: self.row },
            _ => self,
        }
    }
}

impl PartialEq for Cell<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        match (self.column, other.column) {
            (Column { values: Values::Long(a), nulls: None }, Column { values: Values::Long(b), nulls: None }) => {
                a[self.row] == b[other.row]
            }
            _ => self.compare(*other).is_eq(),
        }
    }
}

impl Eq for Cell<'_> {}

impl Hash for Cell<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.column.values {
            _ if self.is_null() => {}
            Values::Long(values) => values[self.row].hash(state),
            Values::String(values) => values.value(self.row).hash(state),
            _ => self.value().hash(state),
        }
    }
}

#[derive(Clone)]
pub struct Items<'a> {
    column: &'a Column<'a>,
    rows: Range<usize>,
}

impl<'a> Iterator for Items<'a> {
    type Item = Cell<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Cell<'a>> {
        Some(Cell { column: self.column, row: self.rows.next()? })
    }

    #[inline]
    fn nth(&mut self, index: usize) -> Option<Cell<'a>> {
        Some(Cell { column: self.column, row: self.rows.nth(index)? })
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rows.size_hint()
    }
}

impl DoubleEndedIterator for Items<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        Some(Cell { column: self.column, row: self.rows.next_back()? })
    }
}

impl ExactSizeIterator for Items<'_> {}

/// Where a row's elements are in the list's values.
#[inline]
pub fn list_range(list: &ListArray, row: usize) -> Range<usize> {
    let offsets = list.value_offsets();
    offsets[row] as usize..offsets[row + 1] as usize
}
