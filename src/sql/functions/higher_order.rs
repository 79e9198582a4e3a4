//! Functions that take a lambda. Its body is evaluated once, on the elements of all the rows together.

use std::iter::Zip;
use std::ops::Range;

use arrow_array::{ArrayRef, UInt32Array};
use arrow_select::interleave::interleave;
use arrow_select::take::take;
use hashbrown::DefaultHashBuilder;
use indexmap::IndexMap;

use super::array::sorted;
use super::map::{from_cells, split};
use super::{Arg, Args, Function, Listed, Output, lazy};
use crate::error::{Result, SparkError};
use crate::sql::expr::coercion::wider_type_without_strings;
use crate::sql::expr::{Call, Expr, Input, Vector, errors};
use crate::sql::types::{Builder, Cell, Column, DataType, Items};

pub const FUNCTIONS: &[Function] = &[
    over_one("transform", "array, any", |call, input| {
        each(call, input, &|pairs, out| Listed(pairs.map(|pair| pair.1)).push_to(out))
    }),
    over_one("filter", "array, any -> $0", keep),
    over_one("map_filter", "map, any -> $0", keep),
    over_one("exists", "array, any -> boolean", |call, input| {
        each(call, input, &|pairs, out| quantify(pairs, true).push_to(out))
    }),
    over_one("forall", "array, any -> boolean", |call, input| {
        each(call, input, &|pairs, out| quantify(pairs, false).push_to(out))
    }),
    over_one("transform_keys", "map, any", |call, input| {
        each(call, input, &|pairs, out| from_cells(call, pairs.map(|(entry, key)| (key, entry.field(1)))).push_to(out))
    }),
    over_one("transform_values", "map, any", |call, input| {
        each(call, input, &|pairs, out| Listed(pairs.map(|(entry, value)| (entry.field(0), value))).push_to(out))
    }),
    lazy("zip_with", "array, array, any", zip_with).nullable(inputs_are_nullable).typed(|call| {
        call.bind_lambda(2, &[0, 1].map(|side| (call.type_of(side).element(), true)), 2)?;
        call.returns(DataType::array(call.type_of(2), call.args[2].nullable()))
    }),
    lazy("map_zip_with", "map, map, any", map_zip_with).nullable(inputs_are_nullable).typed(type_map_zip),
    lazy("aggregate reduce", "array, any, any, any? -> _?", aggregate).typed(type_aggregate),
    lazy("array_sort", "array, any? -> $0", array_sort).nullable(|call| call.args[0].nullable()).typed(type_sort),
];

const fn over_one(name: &'static str, signature: &'static str, body: fn(&Call, &Input) -> Result<Vector>) -> Function {
    lazy(name, signature, body)
        .typed(type_over_one)
        .nullable(|call| call.args[0].nullable() || call.data_type == DataType::Boolean && call.args[1].nullable())
}

fn inputs_are_nullable(call: &Call) -> bool {
    call.args[..2].iter().any(Expr::nullable)
}

/// The type and nullability of an array's element, or of a map's key and value.
fn parts(collection: &DataType) -> Vec<(DataType, bool)> {
    match collection {
        DataType::Map(key, value, nulls) => vec![((**key).clone(), false), ((**value).clone(), *nulls)],
        array => vec![(array.element(), array.contains_null())],
    }
}

fn type_over_one(call: &mut Call) -> Result<()> {
    let mut parameters = parts(&call.type_of(0));
    let required = parameters.len();
    if matches!(call.name.as_str(), "transform" | "filter") {
        parameters.push((DataType::Integer, false));
    }
    call.bind_lambda(1, &parameters, required)?;
    let (result, nullable) = (call.type_of(1), call.args[1].nullable());
    match call.name.as_str() {
        "transform" => call.returns(DataType::array(result, nullable)),
        "transform_keys" => call.returns(DataType::map(result, parameters[1].0.clone(), parameters[1].1)),
        "transform_values" => call.returns(DataType::map(parameters[0].0.clone(), result, nullable)),
        _ if result == DataType::Boolean => Ok(()),
        _ => Err(call.wrong_type(1, "boolean")),
    }
}

fn type_map_zip(call: &mut Call) -> Result<()> {
    let [left, right] = [0, 1].map(|side| parts(&call.type_of(side)));
    let key = wider_type_without_strings(&left[0].0, &right[0].0, &call.settings);
    let key = key.ok_or_else(|| call.mismatch("MAP_ZIP_WITH_DIFF_TYPES", "The maps' keys must have one type."))?;
    for (side, (value, nulls)) in [&left[1], &right[1]].into_iter().enumerate() {
        call.cast(side, DataType::map(key.clone(), value.clone(), *nulls))?;
    }
    call.bind_lambda(2, &[(key.clone(), false), (left[1].0.clone(), true), (right[1].0.clone(), true)], 3)?;
    call.returns(DataType::map(key, call.type_of(2), call.args[2].nullable()))
}

fn lambda(names: &[&str], body: Expr) -> Expr {
    Expr::UnresolvedLambda(names.iter().map(|name| name.to_string()).collect(), body.into())
}

fn type_aggregate(call: &mut Call) -> Result<()> {
    if call.args.len() == 3 {
        call.args.push(lambda(&["id"], Expr::UnresolvedVariable("id".into())));
    }
    let total = (call.type_of(1).as_nullable(), true);
    call.bind_lambda(2, &[vec![total.clone()], parts(&call.type_of(0))].concat(), 2)?;
    if !call.type_of(2).same_type(&total.0) {
        return Err(call.wrong_type(2, &total.0.to_string()));
    }
    call.bind_lambda(3, &[total], 1)?;
    call.returns(call.type_of(3))
}

/// No program can give a variable these names, so they mark the default comparator.
const DEFAULT_VARIABLES: [&str; 2] = ["`left", "`right"];
const DEFAULT_ORDER: &str =
    "if($0 IS NULL AND $1 IS NULL, 0, if($0 IS NULL, 1, if($1 IS NULL, -1, if($0 < $1, -1, if($0 > $1, 1, 0)))))";

fn type_sort(call: &mut Call) -> Result<()> {
    if call.args.len() == 1 {
        // Spark names the column after its default comparator.
        let variables = DEFAULT_VARIABLES.map(|name| Expr::UnresolvedVariable(name.into()));
        call.args
            .push(lambda(&DEFAULT_VARIABLES, Call::new("", variables.into(), &call.settings).expand(DEFAULT_ORDER)?));
    }
    call.bind_lambda(1, &[parts(&call.type_of(0)), parts(&call.type_of(0))].concat(), 2)?;
    match call.type_of(1) {
        DataType::Integer => Ok(()),
        _ => Err(call.mismatch("UNEXPECTED_RETURN_TYPE", "The comparator must return an \"INT\".")),
    }
}

/// The rows of a lambda's body: each belongs to an input row, and has a value for every parameter.
struct Calls {
    parents: Vec<u32>,
    arguments: Vec<Builder>,
    /// Each input row's calls.
    ranges: Vec<Range<usize>>,
}

/// The collections that a function works on. Rows in which one is null are inactive.
struct Collections<'a> {
    call: &'a Call,
    input: Input<'a>,
    values: Vec<Vector>,
}

type Gather<'a> = &'a dyn Fn(&Args, usize, &mut [Builder]) -> Result<()>;
type Scatter<'a> = &'a dyn Fn(&Args, usize, Items, &mut Builder) -> Result<()>;

impl<'a> Collections<'a> {
    fn of(call: &'a Call, input: &Input<'a>, count: usize) -> Result<Self> {
        let (mut input, mut values) = (input.clone(), Vec::new());
        for arg in &call.args[..count] {
            values.push(input.evaluate(arg)?);
            input = input.within(values[values.len() - 1].validity(input.rows).as_ref());
        }
        Ok(Self { call, input, values })
    }

    /// `gather` adds the arguments of a row's calls, and `scatter` makes the row's value from their results.
    fn run(&self, parameters: &[DataType], gather: Gather, scatter: Scatter) -> Result<Vector> {
        let a = Args::new(self.call, &self.values, &self.input);
        let mut calls =
            Calls { parents: Vec::new(), arguments: parameters.iter().map(Builder::new).collect(), ranges: Vec::new() };
        for row in 0..a.rows {
            let start = calls.parents.len();
            if a.active.is_none_or(|active| active.is_valid(row)) {
                gather(&a, row, &mut calls.arguments)?;
            }
            calls.parents.resize(calls.arguments[0].len(), row as u32);
            calls.ranges.push(start..calls.parents.len());
        }
        let arguments: Vec<ArrayRef> = calls.arguments.into_iter().map(Builder::finish).collect();
        let results = self.input.apply(&self.call.args[self.values.len()], &calls.parents.into(), &arguments)?;
        let results = Column::of(&results);
        Ok(a.build(&mut |row, out| scatter(&a, row, results.cells(calls.ranges[row].clone()), out))?.into())
    }
}

fn variable_types(lambda: &Expr) -> Vec<DataType> {
    let Expr::Lambda(variables, _) = lambda else { return Vec::new() };
    variables.iter().map(|variable| variable.data_type.clone()).collect()
}

/// An element or an entry, and what the lambda gave for it.
type Pairs<'a> = Zip<Items<'a>, Items<'a>>;

fn each(call: &Call, input: &Input, finish: &dyn Fn(Pairs, &mut Builder) -> Result<()>) -> Result<Vector> {
    let is_map = matches!(call.type_of(0), DataType::Map(..));
    let gather: Gather = &|a, row, arguments| {
        a.cell(0, row).items().enumerate().try_for_each(|(index, item)| match arguments {
            [key, value] if is_map => item.field(0).push_to(key).and(item.field(1).push_to(value)),
            [element, position] => item.push_to(element).and(index.push_to(position)),
            _ => item.push_to(&mut arguments[0]),
        })
    };
    let scatter: Scatter = &|a, row, results, out| finish(a.cell(0, row).items().zip(results), out);
    Collections::of(call, input, 1)?.run(&variable_types(&call.args[1]), gather, scatter)
}

fn keep(call: &Call, input: &Input) -> Result<Vector> {
    each(call, input, &|pairs, out| {
        Listed(pairs.filter(|pair| Option::get(pair.1) == Some(true)).map(|pair| pair.0)).push_to(out)
    })
}

/// `decisive` is the result of one element that settles the whole: true for `exists`, false for `forall`.
fn quantify(mut pairs: Pairs, decisive: bool) -> Option<bool> {
    let settled = pairs.clone().any(|(_, result)| Option::get(result) == Some(decisive));
    (settled || !pairs.any(|(_, result)| result.is_null())).then_some(settled == decisive)
}

fn zip_with(call: &Call, input: &Input) -> Result<Vector> {
    let gather: Gather = &|a, row, arguments| {
        let longest = a.cells(0, row).map(|array| array.items().len()).max().unwrap_or(0);
        a.cells(0, row)
            .zip(arguments)
            .try_for_each(|(array, out)| (0..longest).try_for_each(|index| array.items().nth(index).push_to(out)))
    };
    Collections::of(call, input, 2)?
        .run(&variable_types(&call.args[2]), gather, &|_, _, results, out| Listed(results).push_to(out))
}

fn map_zip_with(call: &Call, input: &Input) -> Result<Vector> {
    fn joined<'a>(a: &'a Args, row: usize) -> IndexMap<Cell<'a>, [Option<Cell<'a>>; 2], DefaultHashBuilder> {
        let mut entries: IndexMap<_, [_; 2], _> = IndexMap::default();
        for (side, map) in a.cells(0, row).enumerate() {
            map.items().map(split).for_each(|(key, value)| entries.entry(key).or_default()[side] = Some(value));
        }
        entries
    }
    let gather: Gather = &|a, row, arguments| {
        joined(a, row).into_iter().try_for_each(|(key, [left, right])| {
            key.push_to(&mut arguments[0]).and(left.push_to(&mut arguments[1])).and(right.push_to(&mut arguments[2]))
        })
    };
    let scatter: Scatter = &|a, row, results, out| Listed(joined(a, row).into_keys().zip(results)).push_to(out);
    Collections::of(call, input, 2)?.run(&variable_types(&call.args[2]), gather, scatter)
}

/// Steps through all rows' arrays together: first every first element, then every second.
fn aggregate(call: &Call, input: &Input) -> Result<Vector> {
    let Collections { input, values, .. } = Collections::of(call, input, 1)?;
    let a = Args::new(call, &values, &input);
    let live: Vec<u32> =
        (0..a.rows as u32).filter(|row| a.active.is_none_or(|active| active.is_valid(*row as usize))).collect();
    let (mut totals, mut going) = (input.array(&call.args[1])?, live.clone());
    let step = |lambda: &Expr, rows: &[u32], totals: &ArrayRef, elements: Option<ArrayRef>, others: &ArrayRef| {
        let parents = UInt32Array::from(rows.to_vec());
        let arguments: Vec<ArrayRef> = [take(totals, &parents, None)?].into_iter().chain(elements).collect();
        let results = input.apply(lambda, &parents, &arguments)?;
        let mut picks: Vec<(usize, usize)> = (0..a.rows).map(|row| (0, row)).collect();
        rows.iter().enumerate().for_each(|(index, row)| picks[*row as usize] = (1, index));
        Ok::<_, SparkError>(interleave(&[others, &results], &picks)?)
    };
    for index in 0.. {
        let mut elements = Builder::new(&call.type_of(0).element());
        going.retain(|row| {
            a.cell(0, *row as usize).items().nth(index).inspect(|item| elements.copy(item.column, item.row)).is_some()
        });
        if going.is_empty() {
            break;
        }
        totals = step(&call.args[2], &going, &totals, Some(elements.finish()), &totals)?;
    }
    Ok(step(&call.args[3], &live, &totals, None, &call.data_type.null_array(a.rows))?.into())
}

/// A comparator is asked about every pair, and each element goes after those that it says are less.
fn array_sort(call: &Call, input: &Input) -> Result<Vector> {
    let collections = Collections::of(call, input, 1)?;
    if matches!(&call.args[1], Expr::Lambda(variables, _) if variables[0].name == DEFAULT_VARIABLES[0]) {
        let a = Args::new(call, &collections.values, &collections.input);
        return Ok(a.map1(|array| sorted(array, &|x, y| x.is_null().cmp(&y.is_null()).then(x.compare(y))))?.into());
    }
    let gather: Gather = &|a, row, arguments| {
        let items = a.cell(0, row).items();
        let mut pairs = items
            .clone()
            .enumerate()
            .flat_map(|(index, later)| items.clone().take(index).map(move |earlier| (later, earlier)));
        pairs.try_for_each(|(later, earlier)| later.push_to(&mut arguments[0]).and(earlier.push_to(&mut arguments[1])))
    };
    let scatter: Scatter = &|a, row, results, out| {
        if results.clone().any(Cell::is_null) {
            return Err(errors::runtime("COMPARATOR_RETURNS_NULL", "22004", "The comparator gave NULL."));
        }
        let mut ranked: Vec<(usize, Cell)> = a.cell(0, row).items().map(|item| (0, item)).collect();
        let pairs = (0..ranked.len()).flat_map(|later| (0..later).map(move |earlier| (later, earlier)));
        pairs
            .zip(results)
            .for_each(|((later, earlier), order)| ranked[if i64::get(order) < 0 { earlier } else { later }].0 += 1);
        ranked.sort_by_key(|item| item.0);
        Listed(ranked.into_iter().map(|item| item.1)).push_to(out)
    };
    collections.run(&variable_types(&call.args[1]), gather, scatter)
}
