//! Batches to and from Python: a marshalled list with a tuple of internal values for each row.
//!
//! Dates, timestamps and intervals are integers, and decimals are unscaled integers. An array is a list, a struct a
//! tuple, and a map a list of key-value tuples. As in Spark, a value of the wrong kind is read as null, and a
//! map crosses as a `java.util.HashMap`, whose order `show()` and `collect()` then reveal.

use arrow_array::{ArrayRef, RecordBatch};
use bytes::Bytes;

use super::jvm_order::{as_collected, as_received, object_hash, places};
use super::tree::join_text;
use super::types::{Builder, Cell, Column, DataType, Physical, Value, Values, decimal, java_double, record_batch};
use crate::error::{Result, SparkError};
use crate::python::marshal::{Reader, Token, Writer};

pub fn from_marshal(bytes: &[u8], types: &[DataType]) -> Result<RecordBatch> {
    let mut reader = Reader::new(bytes);
    let rows = reader.sequence()?;
    let mut columns: Vec<Builder> = types.iter().map(|data_type| Builder::with_capacity(data_type, rows)).collect();
    for _ in 0..rows {
        check_width(reader.sequence()?, types.len())?;
        columns.iter_mut().zip(types).try_for_each(|(column, data_type)| read(&mut reader, data_type, column))?;
    }
    let columns: Vec<ArrayRef> = columns.into_iter().map(Builder::finish).collect();
    record_batch(crossed(&columns, types, Towards::Jvm), rows)
}

pub fn to_marshal(batch: &RecordBatch, types: &[DataType]) -> Result<Bytes> {
    check_width(batch.num_columns(), types.len())?;
    let columns = crossed(batch.columns(), types, Towards::Python);
    let columns = Column::all(&columns);
    let mut writer = Writer::default();
    writer.list(batch.num_rows());
    for row in 0..batch.num_rows() {
        writer.tuple(columns.len());
        columns.iter().for_each(|column| write(column.cell(row), &mut writer));
    }
    Ok(writer.finish())
}

/// A list of bare values.
pub fn column_from_marshal(bytes: &[u8], data_type: &DataType) -> Result<ArrayRef> {
    let mut reader = Reader::new(bytes);
    let rows = reader.sequence()?;
    let mut column = Builder::with_capacity(data_type, rows);
    (0..rows).try_for_each(|_| read(&mut reader, data_type, &mut column))?;
    Ok(cross(&column.finish(), data_type, Towards::Jvm))
}

/// A list of one record: the number of rows, and then a list for each column. Python then makes no tuple for each row.
pub fn columns_to_marshal(columns: &[ArrayRef], types: &[DataType], rows: usize) -> Bytes {
    let mut writer = Writer::default();
    writer.list(1);
    writer.tuple(1 + columns.len());
    writer.int(rows as i128);
    for column in Column::all(&crossed(columns, types, Towards::Python)) {
        writer.list(rows);
        (0..rows).for_each(|row| write(column.cell(row), &mut writer));
    }
    writer.finish()
}

#[derive(Clone, Copy)]
enum Towards {
    Jvm,
    Python,
}

fn crossed(columns: &[ArrayRef], types: &[DataType], towards: Towards) -> Vec<ArrayRef> {
    columns.iter().zip(types).map(|(column, data_type)| cross(column, data_type, towards)).collect()
}

/// The column with each map in the order that it arrives in.
fn cross(column: &ArrayRef, data_type: &DataType, towards: Towards) -> ArrayRef {
    if !data_type.contains_map() {
        return column.clone();
    }
    let (cells, mut out) = (Column::of(column), Builder::with_capacity(data_type, column.len()));
    (0..column.len()).for_each(|row| copy_crossing(cells.cell(row), data_type, towards, &mut out));
    out.finish()
}

fn copy_crossing(cell: Cell, data_type: &DataType, towards: Towards, out: &mut Builder) {
    match data_type {
        _ if cell.is_null() => return out.null(),
        DataType::Array(element, _) => cell.items().for_each(|it| copy_crossing(it, element, towards, out.child(0))),
        DataType::Struct(fields) => {
            for (index, field) in fields.iter().enumerate() {
                copy_crossing(cell.field(index), &field.data_type, towards, out.child(index));
            }
        }
        DataType::Map(key, value, _) => {
            let entries: Vec<Cell> = cell.items().collect();
            let (class, order): (&DataType, fn(&mut [_])) = match towards {
                // Python has no float of 32 bits.
                Towards::Jvm if key.is_floating() => (&DataType::Double, as_received),
                Towards::Jvm => (key, as_received),
                Towards::Python => (key, as_collected),
            };
            for place in places(&mut entries.iter().map(|it| object_hash(&it.field(0).value(), class)), order) {
                let entry = out.child(0);
                copy_crossing(entries[place].field(0), key, towards, entry.child(0));
                copy_crossing(entries[place].field(1), value, towards, entry.child(1));
                entry.close();
            }
        }
        _ => return out.copy(cell.column, cell.row),
    }
    out.close();
}

fn check_width(found: usize, expected: usize) -> Result<()> {
    if found == expected {
        return Ok(());
    }
    let text = format!("The row has {found} values, but the schema has {expected} fields.");
    Err(SparkError::condition("IllegalArgumentException", "STRUCT_ARRAY_LENGTH_MISMATCH", "2201E", text))
}

fn read(reader: &mut Reader, data_type: &DataType, out: &mut Builder) -> Result<()> {
    match (reader.token()?, out.physical()) {
        (Token::Int(value), Physical::Long) => out.long(data_type.wrap(value)),
        (Token::Str(text) | Token::Bytes(text), Physical::String | Physical::Binary) => out.binary(text),
        (Token::Float(value), Physical::Double) if *data_type == DataType::Float => out.double((value as f32).into()),
        (Token::Float(value), Physical::Double) => out.double(value),
        (token @ (Token::Float(_) | Token::List(_) | Token::Tuple(_)), Physical::String) => {
            out.string(&java_object(reader, token)?.0);
        }
        (Token::Bool(value), _) if *data_type == DataType::Boolean => out.boolean(value),
        (Token::Int(digits), Physical::Decimal) => read_decimal(Some(digits.into()), data_type, out)?,
        (Token::BigInt(digits), Physical::Decimal) => read_decimal(digits.to_i128(), data_type, out)?,
        (Token::List(length) | Token::Tuple(length), Physical::List) => {
            let element = data_type.element();
            (0..length).try_for_each(|_| read(reader, &element, out.child(0)))?;
            out.close();
        }
        (Token::List(length) | Token::Tuple(length), Physical::Struct) => {
            check_width(length, data_type.fields().len())?;
            for (index, field) in data_type.fields().iter().enumerate() {
                read(reader, &field.data_type, out.child(index))?;
            }
            out.close();
        }
        (token, _) => {
            skip(reader, token)?;
            out.null();
        }
    }
    Ok(())
}

/// What `toString` and `hashCode` give for a UDF's result. A tuple holds a dict's keys and values in turn.
fn java_object(reader: &mut Reader, token: Token) -> Result<(String, i32)> {
    let mut objects = |count: usize| {
        (0..count).map(|_| reader.token().and_then(|token| java_object(reader, token))).collect::<Result<Vec<_>>>()
    };
    let (mut text, hash) = (String::new(), |value: Value| object_hash(&value, &DataType::Null));
    Ok(match token {
        Token::List(length) => (format!("[{}]", join_text(objects(length)?.iter().map(|it| &it.0), ", ")), 0),
        Token::Tuple(length) => {
            let parts = objects(length)?;
            let entries = parts.as_chunks::<2>().0;
            let entry = |place: usize| format!("{}={}", entries[place][0].0, entries[place][1].0);
            let order = places(&mut entries.iter().map(|[key, _]| key.1), as_received);
            (format!("{{{}}}", join_text(order.into_iter().map(entry), ", ")), 0)
        }
        Token::Bool(value) => (value.to_string(), hash(Value::Boolean(value))),
        Token::Int(value) => (value.to_string(), hash(Value::Long(value))),
        Token::Float(value) => {
            java_double(value, &mut text);
            (text, hash(Value::Double(value)))
        }
        Token::Str(bytes) => {
            text += &String::from_utf8_lossy(bytes);
            (text.clone(), hash(Value::String(text)))
        }
        _ => ("null".into(), 0),
    })
}

fn read_decimal(digits: Option<i128>, data_type: &DataType, out: &mut Builder) -> Result<()> {
    let (precision, scale) = data_type.as_decimal();
    let Some(digits) = digits.filter(|digits| decimal::fits(*digits, precision)) else {
        let text = format!("A value cannot be represented as Decimal({precision}, {scale}).");
        let condition = "NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION";
        return Err(SparkError::condition("ArithmeticException", condition, "22003", text));
    };
    out.decimal(digits);
    Ok(())
}

fn skip(reader: &mut Reader, token: Token) -> Result<()> {
    let (Token::List(length) | Token::Tuple(length) | Token::FrozenSet(length)) = token else { return Ok(()) };
    (0..length).try_for_each(|_| reader.token().and_then(|token| skip(reader, token)))
}

fn write(cell: Cell, writer: &mut Writer) {
    match &cell.column.values {
        _ if cell.is_null() => writer.none(),
        Values::Boolean(values) => writer.bool(values.value(cell.row)),
        Values::Long(values) => writer.int(values[cell.row].into()),
        Values::Double(values) => writer.float(values[cell.row]),
        Values::Decimal(values) => writer.int(values[cell.row]),
        Values::String(values) => writer.str(values.value(cell.row)),
        Values::Binary(values) => writer.bytes(values.value(cell.row)),
        Values::List(..) => {
            writer.list(cell.items().len());
            cell.items().for_each(|item| write(item, writer));
        }
        Values::Struct(fields) => {
            writer.tuple(fields.len());
            (0..fields.len()).for_each(|index| write(cell.field(index), writer));
        }
    }
}
