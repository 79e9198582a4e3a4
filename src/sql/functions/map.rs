//! Functions of maps. A map is a list of entries, in the order in which they were given.

use std::hash::Hash;

use arrow_array::ArrayRef;
use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;

use super::{Args, Function, Kernel, Listed, Output, scalar};
use crate::error::{Result, SparkError};
use crate::sql::expr::coercion::{can_implicitly_cast, wider_type};
use crate::sql::expr::{Call, Expr, errors};
use crate::sql::types::{Builder, Cell, DataType, Value};

pub const FUNCTIONS: &[Function] = &[
    scalar("map", "any... -> _!", |a| {
        a.each(|row| from_cells(a.call, a.cells(0, row).step_by(2).zip(a.cells(1, row).step_by(2))))
    })
    .sees_nulls()
    .typed(type_map),
    scalar("map_from_arrays", "array, array", |a| {
        a.map2(|keys: Cell, values: Cell| {
            if keys.items().len() != values.items().len() {
                return Err(errors::runtime(
                    "MAP_KEY_VALUE_DIFF_SIZES",
                    "22000",
                    "There must be as many keys as values.",
                ));
            }
            from_cells(a.call, keys.items().zip(values.items()))
        })
    })
    .typed(|call| {
        call.returns(DataType::map(
            call.type_of(0).element(),
            call.type_of(1).element(),
            call.type_of(1).contains_null(),
        ))
    }),
    scalar("map_from_entries", "array", |a| {
        a.map1(|entries: Cell| {
            (!entries.items().any(Cell::is_null)).then(|| from_cells(a.call, entries.items().map(split)))
        })
    })
    .nullable(|call| call.args[0].nullable() || call.type_of(0).contains_null())
    .typed(|call| match call.type_of(0).element().fields() {
        [key, value] => call.returns(DataType::map(key.data_type.clone(), value.data_type.clone(), value.nullable)),
        _ => Err(call.wrong_type(0, "array of pair struct")),
    }),
    scalar("map_concat", "map...", |a| {
        a.each(|row| from_cells(a.call, a.cells(0, row).flat_map(Cell::items).map(split)))
    })
    .typed(|call| {
        let common = call.unify(&(0..call.args.len()).collect::<Vec<_>>())?;
        call.returns(if call.args.is_empty() {
            DataType::map(DataType::String, DataType::String, true)
        } else {
            common
        })
    }),
    scalar("map_keys", "map", |a| part(a, 0)).typed(|call| type_part(call, 0)),
    scalar("map_values", "map", |a| part(a, 1)).typed(|call| type_part(call, 1)),
    scalar("map_entries", "map", |a| a.map1(|map: Cell| map))
        .typed(|call| call.returns(DataType::array(call.type_of(0).element(), false))),
    lookup("getitem-in-map").named("{0}[{1}]"),
    lookup("element_at-in-map").named("element_at({*})").in_plans("element_at({*}, None, {ansi})"),
    lookup("try_element_at-in-map").named("try_element_at({*})"),
];

const fn lookup(name: &'static str) -> Function {
    let kernel: Kernel =
        |a| a.map2(|map: Cell, key| map.items().map(split).find(|entry| entry.0 == key).map(|entry| entry.1));
    scalar(name, "map, any -> _?", kernel).typed(|call| {
        let DataType::Map(key, value, nulls) = call.type_of(0) else { return Ok(()) };
        let key = match call.type_of(1) {
            given if given.is_numeric() && key.is_numeric() => {
                wider_type(&key, &given, &call.settings).unwrap_or(given)
            }
            given if can_implicitly_cast(&given, &key) => *key,
            _ => return Err(call.wrong_type(1, &key.to_string())),
        };
        call.cast(0, DataType::map(key.clone(), (*value).clone(), nulls))?;
        call.cast(1, key).and_then(|()| call.returns(*value))
    })
}

pub fn split(entry: Cell) -> (Cell, Cell) {
    (entry.field(0), entry.field(1))
}

fn type_map(call: &mut Call) -> Result<()> {
    if call.args.len() % 2 == 1 {
        return Err(call.wrong_count("2n (n > 0)"));
    }
    let (keys, values): (Vec<usize>, Vec<usize>) = (0..call.args.len()).partition(|index| index % 2 == 0);
    let (key, value) = (call.unify(&keys)?, call.unify(&values)?);
    if key.contains_map() {
        return Err(call.mismatch("INVALID_MAP_KEY_TYPE", "A map's key cannot hold a map."));
    }
    call.returns(DataType::map(key, value, call.args.iter().skip(1).step_by(2).any(Expr::nullable)))
}

fn type_part(call: &mut Call, index: usize) -> Result<()> {
    call.returns(DataType::array(call.type_of(0).element().fields()[index].data_type.clone(), true))
}

fn part(a: &Args, index: usize) -> Result<ArrayRef> {
    a.map1(|map: Cell| Listed(map.items().map(move |entry| entry.field(index))))
}

type Entries<K, V> = Listed<IndexMap<K, V, DefaultHashBuilder>>;

pub fn from_cells<'a>(
    call: &Call,
    entries: impl Iterator<Item = (Cell<'a>, Cell<'a>)>,
) -> Result<Entries<Cell<'a>, Cell<'a>>> {
    let null_key = || errors::runtime("NULL_MAP_KEY", "2200E", "Cannot use null as map key.");
    build_map(call, &mut entries.map(|entry| if entry.0.is_null() { Err(null_key()) } else { Ok(entry) }))
}

/// Checks that the keys are distinct, unless the session lets the last one win.
pub fn build_map<K: Copy + Eq + Hash + Output, V>(
    call: &Call,
    entries: &mut dyn Iterator<Item = Result<(K, V)>>,
) -> Result<Entries<K, V>> {
    let mut map = IndexMap::default();
    for entry in entries {
        let (key, value) = entry?;
        if map.insert(key, value).is_some() && !call.settings.last_key_wins {
            return Err(repeated_key(call, key)?);
        }
    }
    Ok(Listed(map))
}

fn repeated_key(call: &Call, key: impl Output) -> Result<SparkError> {
    let data_type = call.data_type.element().fields()[0].data_type.clone();
    let mut keys = Builder::new(&data_type);
    key.push_to(&mut keys)?;
    let shown = Expr::Literal(Value::at(&keys.finish(), 0), data_type);
    let hint = "To keep the last value, set \"spark.sql.mapKeyDedupPolicy\" to \"LAST_WIN\".";
    Ok(errors::runtime("DUPLICATED_MAP_KEY", "23505", format!("Duplicate map key {shown} was found. {hint}")))
}
