//! Spark's data types, and how their values are stored.
//!
//! Many Spark types share one Arrow type, so each kernel is written and compiled once per [`Physical`] type. An array
//! therefore means nothing without its [`DataType`]: names, nullability, precision and units live only there.

mod builder;
pub mod datetime;
mod ddl;
pub mod decimal;
mod format;
pub mod interval;
mod json;
mod linalg;
pub mod pattern;
mod strings;
mod value;

use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, RecordBatchOptions};
use arrow_schema::{DataType as ArrowType, Field, FieldRef, Fields, Schema};
use serde::{Deserialize, Serialize};

pub use builder::{Builder, list_array, struct_array};
pub use ddl::{ddl_of_fields, parse_type, quote, quote_if_needed, quote_text};
pub use format::{Formatter, Style};
pub use json::as_json;
pub use linalg::VectorRef;
pub use strings::{Strings, append, append_bytes, append_number, same_bytes, take_strings};
pub use value::{Cell, Column, Items, Value, Values, compare_doubles, list_range};

use crate::error::Result;
pub use crate::java_number::{java_digits, java_double, java_float};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DataType {
    #[default]
    Null,
    Boolean,
    Byte,
    Short,
    Integer,
    Long,
    Float,
    Double,
    /// Precision and scale.
    Decimal(u8, u8),
    String,
    Binary,
    /// Days since 1970.
    Date,
    /// Microseconds since 1970, UTC.
    Timestamp,
    /// Microseconds since 1970 on a wall clock.
    TimestampNtz,
    /// Months. The first and last field: 0 is YEAR and 1 is MONTH.
    YearMonthInterval(u8, u8),
    /// Microseconds. The first and last field, from 0 for DAY to 3 for SECOND.
    DayTimeInterval(u8, u8),
    CalendarInterval,
    /// The element, and whether it may be null.
    Array(Box<DataType>, bool),
    /// The key, the value, and whether the value may be null.
    Map(Box<DataType>, Box<DataType>, bool),
    Struct(Vec<StructField>),
    /// MLlib's `VectorUDT` and `MatrixUDT`. They are stored as structs, but a query cannot reach the fields.
    Vector,
    Matrix,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct StructField {
    pub name: String,
    pub data_type: DataType,
    pub nullable: bool,
    /// A JSON object, if there is any.
    pub metadata: Option<String>,
}

impl StructField {
    pub fn new(name: impl Into<String>, data_type: DataType, nullable: bool) -> Self {
        Self { name: name.into(), data_type, nullable, metadata: None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Physical {
    /// Also the null type.
    Boolean,
    /// Every integer, date, timestamp and ANSI interval.
    Long,
    /// Also floats, which every operation rounds back to 32 bits.
    Double,
    /// Unscaled digits, or a packed calendar interval.
    Decimal,
    String,
    Binary,
    /// Also maps, as lists of key-value structs.
    List,
    Struct,
}

impl DataType {
    pub fn array(element: DataType, contains_null: bool) -> Self {
        Self::Array(Box::new(element), contains_null)
    }

    pub fn map(key: DataType, value: DataType, value_contains_null: bool) -> Self {
        Self::Map(Box::new(key), Box::new(value), value_contains_null)
    }

    pub fn is_integral(&self) -> bool {
        matches!(self, Self::Byte | Self::Short | Self::Integer | Self::Long)
    }

    pub fn is_floating(&self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn is_decimal(&self) -> bool {
        matches!(self, Self::Decimal(..))
    }

    pub fn is_numeric(&self) -> bool {
        self.is_integral() || self.is_floating() || self.is_decimal()
    }

    pub fn is_datetime(&self) -> bool {
        matches!(self, Self::Date | Self::Timestamp | Self::TimestampNtz)
    }

    pub fn is_ansi_interval(&self) -> bool {
        matches!(self, Self::YearMonthInterval(..) | Self::DayTimeInterval(..))
    }

    pub fn is_nested(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Map(..) | Self::Struct(_) | Self::Vector | Self::Matrix)
    }

    pub fn is_orderable(&self) -> bool {
        !self.exists(&|part| matches!(part, Self::Map(..) | Self::CalendarInterval))
    }

    pub fn contains_map(&self) -> bool {
        self.exists(&|part| matches!(part, Self::Map(..)))
    }

    /// Whether this type, or any within it, passes the test.
    pub fn exists(&self, test: &dyn Fn(&DataType) -> bool) -> bool {
        test(self)
            || match self {
                Self::Array(element, _) => element.exists(test),
                Self::Map(key, value, _) => key.exists(test) || value.exists(test),
                Self::Struct(fields) => fields.iter().any(|field| field.data_type.exists(test)),
                _ => false,
            }
    }

    /// The fields of what is stored as a struct; nothing for other types.
    pub fn fields(&self) -> &[StructField] {
        match self {
            Self::Struct(fields) => fields,
            Self::Vector => &linalg::VECTOR_FIELDS,
            Self::Matrix => &linalg::MATRIX_FIELDS,
            _ => &[],
        }
    }

    /// What the underlying list holds: an array's element, or a map's entry.
    pub fn element(&self) -> DataType {
        match self {
            Self::Array(element, _) => (**element).clone(),
            Self::Map(key, value, nullable) => Self::Struct(vec![
                StructField::new("key", (**key).clone(), false),
                StructField::new("value", (**value).clone(), *nullable),
            ]),
            _ => Self::Null,
        }
    }

    /// Whether an array's elements, or a map's values, may be null.
    pub fn contains_null(&self) -> bool {
        matches!(self, Self::Array(_, true) | Self::Map(_, _, true))
    }

    /// The same type, with nulls allowed at every level.
    pub fn as_nullable(&self) -> DataType {
        match self {
            Self::Array(element, _) => Self::array(element.as_nullable(), true),
            Self::Map(key, value, _) => Self::map(key.as_nullable(), value.as_nullable(), true),
            Self::Struct(fields) => Self::Struct(
                fields
                    .iter()
                    .map(|field| StructField {
                        data_type: field.data_type.as_nullable(),
                        nullable: true,
                        ..field.clone()
                    })
                    .collect(),
            ),
            other => other.clone(),
        }
    }

    /// Equal but for nullability, metadata and the letter case of field names.
    pub fn same_type(&self, other: &DataType) -> bool {
        match (self, other) {
            (Self::Array(a, _), Self::Array(b, _)) => a.same_type(b),
            (Self::Map(a, x, _), Self::Map(b, y, _)) => a.same_type(b) && x.same_type(y),
            (Self::Struct(a), Self::Struct(b)) => {
                a.len() == b.len()
                    && a.iter()
                        .zip(b)
                        .all(|(a, b)| a.name.eq_ignore_ascii_case(&b.name) && a.data_type.same_type(&b.data_type))
            }
            _ => self == other,
        }
    }

    /// The least and greatest value of a type stored as [`Physical::Long`].
    pub fn range(&self) -> (i64, i64) {
        match self {
            Self::Byte => (i8::MIN.into(), i8::MAX.into()),
            Self::Short => (i16::MIN.into(), i16::MAX.into()),
            Self::Integer | Self::Date | Self::YearMonthInterval(..) => (i32::MIN.into(), i32::MAX.into()),
            _ => (i64::MIN, i64::MAX),
        }
    }

    /// Drops the bits that do not fit this type, as a Java cast does.
    pub fn wrap(&self, value: i64) -> i64 {
        let spare = self.range().1.leading_zeros() - 1;
        (value << spare) >> spare
    }

    /// The bytes that Spark's statistics assume for one value.
    pub fn default_size(&self) -> u64 {
        match self {
            Self::Null | Self::Boolean | Self::Byte => 1,
            Self::Short => 2,
            Self::Integer | Self::Float | Self::Date | Self::YearMonthInterval(..) => 4,
            Self::Decimal(19.., _) | Self::CalendarInterval => 16,
            Self::String => 20,
            Self::Binary => 100,
            Self::Array(..) | Self::Map(..) => self.element().default_size(),
            _ if self.is_nested() => self.fields().iter().map(|field| field.data_type.default_size()).sum(),
            _ => 8,
        }
    }

    pub fn physical(&self) -> Physical {
        match self {
            Self::Null | Self::Boolean => Physical::Boolean,
            Self::Float | Self::Double => Physical::Double,
            Self::Decimal(..) | Self::CalendarInterval => Physical::Decimal,
            Self::String => Physical::String,
            Self::Binary => Physical::Binary,
            Self::Array(..) | Self::Map(..) => Physical::List,
            Self::Struct(_) | Self::Vector | Self::Matrix => Physical::Struct,
            _ => Physical::Long,
        }
    }

    pub fn to_arrow(&self) -> ArrowType {
        match self.physical() {
            Physical::Boolean => ArrowType::Boolean,
            Physical::Long => ArrowType::Int64,
            Physical::Double => ArrowType::Float64,
            Physical::Decimal => <arrow_array::types::Decimal128Type as arrow_array::ArrowPrimitiveType>::DATA_TYPE,
            Physical::String => ArrowType::Utf8,
            Physical::Binary => ArrowType::Binary,
            Physical::List => ArrowType::List(arrow_field(self.element().to_arrow())),
            Physical::Struct => {
                ArrowType::Struct(self.fields().iter().map(|f| arrow_field(f.data_type.to_arrow())).collect())
            }
        }
    }

    pub fn null_array(&self, rows: usize) -> ArrayRef {
        arrow_array::new_null_array(&self.to_arrow(), rows)
    }
}

/// Arrow fields are nameless and nullable, so that arrays of the same shape always have equal Arrow types.
fn arrow_field(data_type: ArrowType) -> FieldRef {
    Arc::new(Field::new("", data_type, true))
}

fn arrow_fields(columns: &[ArrayRef]) -> Fields {
    columns.iter().map(|column| arrow_field(column.data_type().clone())).collect()
}

/// A batch of these columns. It keeps its row count even if there are none.
pub fn record_batch(columns: Vec<ArrayRef>, rows: usize) -> Result<RecordBatch> {
    let schema = Arc::new(Schema::new(arrow_fields(&columns)));
    Ok(RecordBatch::try_new_with_options(schema, columns, &RecordBatchOptions::new().with_row_count(Some(rows)))?)
}
