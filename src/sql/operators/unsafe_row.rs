//! Spark's binary row format. `repartition(n)` sorts rows by a hash of these bytes before it deals them out.

use crate::sql::types::decimal::big_integer_bytes;
use crate::sql::types::{DataType, Physical, Value};

/// A null bit and an eight-byte slot for each field, then the values that do not fit a slot.
pub fn encode_row(values: &[Value], types: &[DataType]) -> Vec<u8> {
    encode(Vec::with_capacity(256), values, &|index| &types[index], None)
}

/// The length, the null bits, and slots only as wide as the type.
fn encode_array(values: &[Value], element: &DataType) -> Vec<u8> {
    let width = if is_inline(element) { element.default_size() as usize } else { 8 };
    encode((values.len() as u64).to_le_bytes().into(), values, &|_| element, Some(width))
}

fn encode<'a>(
    mut out: Vec<u8>,
    values: &[Value],
    type_of: &dyn Fn(usize) -> &'a DataType,
    width: Option<usize>,
) -> Vec<u8> {
    let (nulls, in_row, width) = (out.len(), width.is_none(), width.unwrap_or(8));
    let slots = nulls + values.len().div_ceil(64) * 8;
    out.resize((slots + values.len() * width).next_multiple_of(8), 0);
    for (index, value) in values.iter().enumerate() {
        let data_type = type_of(index);
        // A row reserves room for a wide decimal, even a null one, so that it can be updated in place.
        let reserved = if in_row && matches!(data_type, DataType::Decimal(19.., _)) { 16 } else { 0 };
        out[nulls + index / 8] |= u8::from(value.is_null()) << (index % 8);
        let slot = match value {
            Value::Null if reserved == 0 => 0,
            _ if is_inline(data_type) => inline_bits(value, data_type),
            _ => {
                let (bytes, offset) = (variable_bytes(value, data_type), out.len());
                out.extend_from_slice(&bytes);
                out.resize(offset + bytes.len().max(reserved).next_multiple_of(8), 0);
                (offset as u64) << 32 | bytes.len() as u64
            }
        };
        out[slots + index * width..][..width].copy_from_slice(&slot.to_le_bytes()[..width]);
    }
    out
}

/// Whether its values fit a slot.
pub fn is_inline(data_type: &DataType) -> bool {
    matches!(data_type, DataType::Decimal(..=18, _))
        || matches!(data_type.physical(), Physical::Boolean | Physical::Long | Physical::Double)
}

fn inline_bits(value: &Value, data_type: &DataType) -> u64 {
    match *value {
        Value::Boolean(value) => value.into(),
        Value::Long(value) => value as u64 & u64::MAX >> (64 - data_type.default_size() * 8),
        Value::Double(value) if *data_type == DataType::Float => (value as f32).to_bits().into(),
        Value::Double(value) => value.to_bits(),
        Value::Decimal(value) => value as u64,
        _ => 0,
    }
}

fn variable_bytes(value: &Value, data_type: &DataType) -> Vec<u8> {
    match (value, data_type) {
        (Value::String(text), _) => text.as_bytes().into(),
        (Value::Binary(bytes), _) => bytes.to_vec(),
        (Value::Decimal(value), _) => big_integer_bytes(*value),
        (Value::List(entries), DataType::Map(key, value, _)) => {
            let part = |index: usize| entries.iter().map(|entry| entry.items()[index].clone()).collect::<Vec<_>>();
            let keys = encode_array(&part(0), key);
            [(keys.len() as u64).to_le_bytes().into(), keys, encode_array(&part(1), value)].concat()
        }
        (Value::List(items), _) => encode_array(items, &data_type.element()),
        (Value::Struct(fields), _) => encode(Vec::new(), fields, &|index| &data_type.fields()[index].data_type, None),
        _ => Vec::new(),
    }
}
