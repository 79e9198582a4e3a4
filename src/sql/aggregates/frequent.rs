//! `freqItems`: the values that may be frequent, found in one pass with a fixed number of counters.

use indexmap::IndexMap;

use super::{Fold, OBJECT, aggregate, field};
use crate::error::Result;
use crate::sql::functions::Function;
use crate::sql::jvm_order::hash_code;
use crate::sql::types::{Builder, Column, DataType, StructField, Value};

pub const FUNCTIONS: &[Function] = &[aggregate("frequent-items", "any, const int -> _!", |call| {
    Frequent { of: call.type_of(0), counters: call.constant(1)?.as_long().unwrap_or(1) as usize }.boxed()
})
.typed(|call| call.returns(DataType::array(call.type_of(0), call.args[0].nullable())))
.in_plans("collect_frequent_items({*}, 0, 0)")];

struct Frequent {
    of: DataType,
    counters: usize,
}

type Counts = IndexMap<Value, i64>;

impl Frequent {
    /// With no counter free, a new value and all the counted ones cancel each other out, as far as they can.
    fn count(&self, counts: &mut Counts, value: Value, times: i64) {
        let full = counts.len() >= self.counters && !counts.contains_key(&value);
        *counts.entry(value).or_default() += times;
        if full {
            let least = counts.values().copied().min().unwrap_or(0);
            counts.values_mut().for_each(|count| *count -= least);
            counts.retain(|_, count| *count > 0);
        }
    }

    /// In the order of Scala's `mutable.HashMap`.
    fn ordered<'a>(&self, counts: &'a Counts) -> Vec<(&'a Value, &'a i64)> {
        let slots = ((counts.len() + 1) * 4 / 3 + 1).next_power_of_two().max(16);
        let mut entries: Vec<_> = counts.iter().collect();
        entries.sort_by_cached_key(|(value, _)| {
            let hash = hash_code(value, &self.of) as u32;
            ((hash ^ hash >> 16) as usize % slots, (hash ^ hash >> 16) as i32)
        });
        entries
    }
}

impl Fold for Frequent {
    type State = Counts;

    fn buffer(&self) -> Vec<StructField> {
        let entry = DataType::Struct(vec![field("value", self.of.clone()), field("count", DataType::Long)]);
        vec![field(OBJECT, DataType::array(entry, false))]
    }

    fn required(&self) -> usize {
        0
    }

    fn add(&self, counts: &mut Counts, args: &[Column], row: usize) -> Result<()> {
        self.count(counts, args[0].value(row), 1);
        Ok(())
    }

    fn merge(&self, counts: &mut Counts, buffer: &[Column], row: usize) -> Result<()> {
        for entry in buffer[0].cell(row).items() {
            self.count(counts, entry.field(0).value(), entry.field(1).value().as_long().unwrap_or(0));
        }
        Ok(())
    }

    fn save(&self, counts: &Counts, buffer: &mut [Builder]) -> Result<()> {
        let entry = |(value, count): (&Value, &i64)| Value::Struct(vec![value.clone(), Value::Long(*count)]);
        buffer[0].value(&Value::List(self.ordered(counts).into_iter().map(entry).collect()));
        Ok(())
    }

    fn finish(&self, counts: &Counts, out: &mut Builder) -> Result<()> {
        out.value(&Value::List(self.ordered(counts).into_iter().map(|(value, _)| value.clone()).collect()));
        Ok(())
    }
}
