//! Aggregates that keep their group's values.

use hashbrown::DefaultHashBuilder;
use indexmap::IndexSet;

use super::{Fold, OBJECT, aggregate, field};
use crate::error::Result;
use crate::sql::expr::Call;
use crate::sql::functions::{Function, Output};
use crate::sql::jvm_order::hash_code;
use crate::sql::types::{Builder, Column, DataType, StructField, Value};

pub const FUNCTIONS: &[Function] = &[
    aggregate("collect_list array_agg", "any -> _!", |call| {
        List::of(call, |_, values| Ok(Value::List(values.to_vec()))).boxed()
    })
    .typed(type_collection)
    .named("collect_list({0})")
    .in_plans("collect_list({0}, 0, 0, true)"),
    aggregate("collect_union", "array -> _!", |call| Set(call.type_of(0).element(), true).boxed())
        .typed(|call| call.returns(DataType::array(call.type_of(0).element(), false)))
        .in_plans("collect_union({0}, 0, 0, true)"),
    aggregate("collect_set", "any -> _!", |call| Set(call.type_of(0), false).boxed())
        .typed(|call| {
            if call.type_of(0).exists(&|part| matches!(part, DataType::Map(..))) {
                return Err(call.mismatch("UNSUPPORTED_INPUT_TYPE", "The input of `collect_set` cannot hold a map."));
            }
            type_collection(call)
        })
        .in_plans("collect_set({0}, 0, 0, true)"),
    aggregate(
        "listagg string_agg",
        "string, const string=NULL -> string? | binary, const binary=NULL -> binary?",
        |call| List::of(call, join).boxed(),
    )
    .in_plans("{name}({*}, 0, 0)"),
];

fn type_collection(call: &mut Call) -> Result<()> {
    call.returns(DataType::array(call.type_of(0), false))
}

pub fn join(call: &Call, values: &[Value]) -> Result<Value> {
    let bytes = |value: &Value| match value {
        Value::Binary(bytes) => bytes.to_vec(),
        text => text.as_str().unwrap_or_default().into(),
    };
    let joined = values.iter().map(bytes).collect::<Vec<_>>().join(&bytes(&call.constant(1)?)[..]);
    // A string column takes bytes as well.
    Ok(if values.is_empty() { Value::Null } else { Value::Binary(joined.into()) })
}

/// Keeps the first argument's values in the order that they came, and works out the result at the end.
pub struct List {
    call: Call,
    result: fn(&Call, &[Value]) -> Result<Value>,
}

impl List {
    pub fn of(call: &Call, result: fn(&Call, &[Value]) -> Result<Value>) -> Self {
        Self { call: call.clone(), result }
    }
}

pub fn save_all<'a>(values: impl IntoIterator<Item = &'a Value>, out: &mut Builder) -> Result<()> {
    values.into_iter().for_each(|value| out.child(0).value(value));
    out.close();
    Ok(())
}

impl Fold for List {
    type State = Vec<Value>;

    fn buffer(&self) -> Vec<StructField> {
        vec![field(OBJECT, DataType::array(self.call.type_of(0), false))]
    }

    fn add(&self, values: &mut Vec<Value>, args: &[Column], row: usize) -> Result<()> {
        values.push(args[0].value(row));
        Ok(())
    }

    fn merge(&self, values: &mut Vec<Value>, buffer: &[Column], row: usize) -> Result<()> {
        values.extend(buffer[0].cell(row).items().map(|item| item.value()));
        Ok(())
    }

    fn save(&self, values: &Vec<Value>, buffer: &mut [Builder]) -> Result<()> {
        save_all(values, &mut buffer[0])
    }

    fn finish(&self, values: &Vec<Value>, out: &mut Builder) -> Result<()> {
        (self.result)(&self.call, values)?.push_to(out)
    }
}

/// Spark promises no order for `collect_set`, but programs print it, so this follows Scala's `mutable.HashSet`.
/// The flag says that each input is an array of values.
struct Set(DataType, bool);

#[derive(Clone, Default)]
struct ScalaSet {
    values: IndexSet<Value, DefaultHashBuilder>,
    /// How many times the table of 16 has doubled.
    doublings: u32,
}

impl ScalaSet {
    fn slots(&self) -> usize {
        16 << self.doublings
    }

    fn insert(&mut self, value: Value) {
        self.doublings += u32::from(self.values.len() + 1 >= self.slots() * 3 / 4);
        self.values.insert(value);
    }
}

impl Fold for Set {
    type State = ScalaSet;

    fn buffer(&self) -> Vec<StructField> {
        vec![field(OBJECT, DataType::array(self.0.clone(), false))]
    }

    fn add(&self, set: &mut ScalaSet, args: &[Column], row: usize) -> Result<()> {
        match args[0].value(row) {
            Value::List(items) if self.1 => {
                items.into_iter().filter(|item| !item.is_null()).for_each(|item| set.insert(item))
            }
            value => set.insert(value),
        }
        Ok(())
    }

    fn merge(&self, set: &mut ScalaSet, buffer: &[Column], row: usize) -> Result<()> {
        let items = buffer[0].cell(row).items();
        while set.slots() < (items.len() + 1) * 4 / 3 {
            set.doublings += 1;
        }
        // Scala sizes the table for the other set alone, and does not grow it while it adds them.
        set.values.extend(items.map(|item| item.value()));
        Ok(())
    }

    fn save(&self, set: &ScalaSet, buffer: &mut [Builder]) -> Result<()> {
        self.finish(set, &mut buffer[0])
    }

    fn finish(&self, set: &ScalaSet, out: &mut Builder) -> Result<()> {
        let mut values: Vec<&Value> = set.values.iter().collect();
        values.sort_by_cached_key(|value| {
            let hash = hash_code(value, &self.0) as u32;
            let spread = hash ^ hash >> 16;
            (spread as usize % set.slots(), spread as i32)
        });
        save_all(values, out)
    }
}
