//! The order of the JVM's hash tables, which shows in some results though Spark does not promise it.

use crate::rdd::murmur3::{hash_int, hash_unsafe_bytes};
use crate::sql::types::{DataType, Value, decimal};

/// The hash of Spark's internal value. Arrays, structs and bytes all get 0, and so keep the order that they came in.
pub fn hash_code(value: &Value, data_type: &DataType) -> i32 {
    let fold = |bits: i64| i32::try_from(bits).unwrap_or((bits ^ (bits >> 32)) as i32);
    match value {
        Value::Boolean(true) => 1231,
        Value::Boolean(false) => 1237,
        Value::Long(value) => fold(*value),
        Value::Double(value) if *data_type == DataType::Float => (*value as f32).to_bits() as i32,
        Value::Double(value) => fold(value.to_bits() as i64),
        // Scala hashes a decimal as the narrowest number that equals it.
        Value::Decimal(digits) => match decimal::to_double(*digits, data_type.as_decimal().1.into()) {
            whole if whole.fract() == 0.0 => fold(whole as i64),
            float if f64::from(float as f32) == float => (float as f32).to_bits() as i32,
            double => fold(double.to_bits() as i64),
        },
        Value::String(text) => hash_unsafe_bytes(text.as_bytes(), 42),
        _ => 0,
    }
}

/// Distinct values as Spark's `OpenHashSet` holds them.
pub fn open_hash_order<'a>(values: &[&'a Value], data_type: &DataType) -> Vec<&'a Value> {
    let mut slots = vec![None; (values.len() * 10).div_ceil(7).next_power_of_two().max(64)];
    for value in values {
        let mut slot = hash_int(hash_code(value, data_type), 0) as usize;
        for step in 0.. {
            slot = slot.wrapping_add(step) % slots.len();
            if slots[slot].is_none() {
                break;
            }
        }
        slots[slot] = Some(*value);
    }
    slots.into_iter().flatten().collect()
}

/// The hash of the Java object that stands for a value on its way to or from Python.
pub fn object_hash(value: &Value, data_type: &DataType) -> i32 {
    let step = |hash: i32, part: i32| hash.wrapping_mul(31).wrapping_add(part);
    match value {
        Value::String(text) => text.encode_utf16().map(i32::from).fold(0, step),
        Value::Decimal(digits) => {
            let words = digits.unsigned_abs().to_be_bytes();
            let magnitude = words.as_chunks().0.iter().map(|word| i32::from_be_bytes(*word)).fold(0, step);
            step(magnitude.wrapping_mul(digits.signum() as i32), data_type.as_decimal().1.into())
        }
        other => hash_code(other, data_type),
    }
}

/// An entry's place among the others, and its key's hash.
pub type Hashed = (usize, i32);

fn sort(entries: &mut [Hashed], key: &dyn Fn(&Hashed) -> usize) {
    entries.sort_by_key(key);
}

/// Puts entries into the order of a `java.util.HashMap` that was made for `capacity`.
fn in_table(entries: &mut [Hashed], capacity: usize) {
    let slots = capacity.max((entries.len() * 4).div_ceil(3)).next_power_of_two();
    sort(entries, &|&(_, hash)| (hash as u32 ^ hash as u32 >> 16) as usize % slots);
}

/// A dict from Python. The unpickler pops its entries into one map, and copies that into one of just the right size.
pub fn as_received(entries: &mut [Hashed]) {
    entries.reverse();
    in_table(entries, 16);
    in_table(entries, entries.len() * 4 / 3 + 1);
}

/// A map on its way to Python.
pub fn as_collected(entries: &mut [Hashed]) {
    in_table(entries, entries.len());
}

/// A dict that is a method's argument. Scala keeps up to four entries as they come, and more in a hash trie.
pub fn as_scala_map(entries: &mut [Hashed]) {
    if entries.len() <= 4 { in_table(entries, 16) } else { in_trie(entries, 0) }
}

fn in_trie(entries: &mut [Hashed], shift: u32) {
    let slot = |&(_, hash): &Hashed| {
        let hash = (hash as u32).wrapping_add(!((hash as u32) << 9));
        let hash = (hash ^ hash >> 14).wrapping_mul(17);
        ((hash ^ hash >> 10) >> shift & 31) as usize
    };
    let mut sizes = [0; 32];
    entries.iter().for_each(|entry| sizes[slot(entry)] += 1);
    // A node's own entries come before those of its children.
    sort(entries, &|entry| slot(entry) + if sizes[slot(entry)] > 1 { 32 } else { 0 });
    for child in entries.chunk_by_mut(|a, b| slot(a) == slot(b)).filter(|child| child.len() > 1 && shift < 30) {
        in_trie(child, shift + 5);
    }
}

/// The places of entries whose keys have these hashes, in one of the orders above.
pub fn places(hashes: &mut dyn Iterator<Item = i32>, order: fn(&mut [Hashed])) -> Vec<usize> {
    let mut entries: Vec<Hashed> = hashes.enumerate().collect();
    order(&mut entries);
    entries.into_iter().map(|(place, _)| place).collect()
}
