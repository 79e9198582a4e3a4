//! Functions of arrays.

use arrow_array::ArrayRef;

use super::array_sets::{sift, union};
use super::generator::push_rows;
use super::interval::{add_interval, as_calendar};
use super::string::check_length;
use super::{Arg, Args, Errors, Function, Kernel, Listed, scalar, template};
use crate::error::{Result, SparkError};
use crate::sql::expr::coercion::wider_type_without_strings;
use crate::sql::expr::errors::{self, quoted};
use crate::sql::expr::{Call, Expr};
use crate::sql::types::interval::Calendar;
use crate::sql::types::{Cell, DataType, Physical, StructField, append};

pub const FUNCTIONS: &[Function] = &[
    scalar("array", "T... -> T!", |a| a.each(|row| Listed(a.cells(0, row))))
        .sees_nulls()
        .typed(|call| call.returns(DataType::array(call.data_type.clone(), call.args.iter().any(Expr::nullable)))),
    scalar("size cardinality", "array/map -> int", |a| {
        a.map1(|items: Option<Cell>| {
            items.map(|items| items.items().len() as i64).or((!a.call.settings.ansi).then_some(-1))
        })
    })
    .sees_nulls()
    .nullable(|call| call.settings.ansi && call.args[0].nullable())
    .in_plans("{name}({0}, false)"),
    scalar("array_size", "array -> int", |a| a.map1(|array: Cell| array.items().len())),
    scalar("getitem", "array/map, any -> element", item)
        .typed(type_lookup)
        .nullable(lookup_is_nullable)
        .raises(Errors::Ansi)
        .named("{0}[{1}]"),
    scalar("get", "array, integral -> element", item).raises(Errors::Never),
    scalar("element_at", "array/map, any -> element", element_at)
        .typed(type_lookup)
        .nullable(lookup_is_nullable)
        .in_plans("element_at({*}, None, {ansi})"),
    scalar("try_element_at", "array/map, any -> element?", element_at).typed(type_lookup),
    search("array_contains", "array, any -> boolean", |a| {
        a.map2(|array: Cell, value| {
            find(array, value).map(|_| true).or((!array.items().any(Cell::is_null)).then_some(false))
        })
    })
    .nullable(|call| call.args.iter().any(Expr::nullable) || call.type_of(0).contains_null()),
    search("array_position", "array, any -> bigint", |a| {
        a.map2(|array, value| find(array, value).map_or(0, |index| index + 1))
    }),
    search("array_remove", "array, any", |a| {
        a.map2(|array: Cell, value: Cell| Listed(array.items().filter(move |item| *item != value)))
    }),
    insertion("array_append", |a| {
        a.map2(|array: Option<Cell>, value: Cell| Some(Listed(array?.items().chain([value]))))
    }),
    insertion("array_prepend", |a| {
        a.map2(|array: Option<Cell>, value: Cell| Some(Listed([value].into_iter().chain(array?.items()))))
    }),
    scalar("array_insert", "array, int, any", |a| a.map3(insert))
        .sees_nulls()
        .nullable(|call| call.args[..2].iter().any(Expr::nullable))
        .typed(|call| type_insertion(call, 2))
        .in_plans("array_insert({*}, false)"),
    scalar("array_repeat", "any, int", |a| {
        a.map2(|value: Cell, count: Option<i64>| {
            count.map(|count| Ok(Listed(std::iter::repeat_n(value, check_count(count)?))))
        })
    })
    .sees_nulls()
    .nullable(|call| call.args[1].nullable())
    .typed(|call| call.returns(DataType::array(call.type_of(0), call.args[0].nullable()))),
    scalar("array_compact", "array", |a| a.map1(|array: Cell| Listed(present(array))))
        .typed(|call| call.returns(DataType::array(call.type_of(0).element(), false))),
    scalar("array_distinct", "array -> $0", union),
    set("array_union", union),
    set("array_intersect", |a| sift(a, true)),
    set("array_except", |a| sift(a, false)),
    set("arrays_overlap", |a| a.map2(overlap))
        .nullable(|call| call.args.iter().any(|arg| arg.nullable() || arg.data_type().contains_null())),
    scalar("array_min", "array -> element?", |a| a.map1(|array| present(array).min_by(|x, y| x.compare(*y)))),
    scalar("array_max", "array -> element?", |a| a.map1(|array| present(array).max_by(|x, y| x.compare(*y)))),
    scalar("sort_array", "array, boolean=true -> $0", |a| {
        a.map2(|array, ascending| sorted(array, &|x, y| if ascending { x.compare(y) } else { y.compare(x) }))
    })
    .typed(|call| call.require(0, "orderable")),
    scalar("reverse", "string/array/binary -> $0", |a| match a.call.data_type.physical() {
        Physical::String => a.write(|row, out| out.extend(a.get::<&str>(0, row).chars().rev())),
        Physical::Binary => a.map1(|bytes: &[u8]| bytes.iter().rev().copied().collect::<Vec<u8>>()),
        _ => a.map1(|array: Cell| Listed(array.items().rev())),
    }),
    scalar("slice", "array, int, int -> $0", |a| a.map3(slice)),
    scalar("flatten", "array -> element", |a| {
        a.map1(|arrays: Cell| {
            (!arrays.items().any(Cell::is_null)).then(|| Listed(arrays.items().flat_map(Cell::items)))
        })
    })
    .nullable(|call| call.args[0].nullable() || call.type_of(0).contains_null())
    .typed(|call| {
        if matches!(call.data_type, DataType::Array(..)) { Ok(()) } else { Err(call.wrong_type(0, "array of array")) }
    }),
    scalar("array_join", "array<string>, string, string? -> string", |a| {
        a.write(|row, out| {
            let parts = a.cell(0, row).items().filter_map(|item| Option::<&str>::get(item).or(a.optional(2, row)));
            for (index, part) in parts.enumerate() {
                append(out, if index > 0 { a.get(1, row) } else { "" });
                append(out, part);
            }
        })
    })
    .in_plans("array_join({0}, {1}, {2?})"),
    scalar("arrays_zip", "array...", zip).typed(type_zip),
    scalar("sequence", "T, T, any?", sequence).typed(type_sequence).in_plans("sequence({0}, {1}, {2?}, {zone})"),
    template("map_contains_key", "map, any", "array_contains(map_keys($0), $1)"),
];

const fn search(name: &'static str, signature: &'static str, kernel: Kernel) -> Function {
    scalar(name, signature, kernel).typed(|call| {
        if call.type_of(1) == DataType::Null {
            return Err(call.mismatch("NULL_TYPE", "The value must not be an untyped NULL."));
        }
        unify_element(call, 1)?;
        if call.data_type == DataType::Null { call.returns(call.type_of(0)) } else { Ok(()) }
    })
}

const fn insertion(name: &'static str, kernel: Kernel) -> Function {
    scalar(name, "array, any", kernel).null_with_first().typed(|call| type_insertion(call, 1))
}

const fn set(name: &'static str, kernel: Kernel) -> Function {
    scalar(name, "array, array", kernel).typed(|call| {
        let (left, right) = (call.type_of(0), call.type_of(1));
        let Some(common) = wider_type_without_strings(&left, &right, &call.settings)
            .filter(|common| !common.element().is_decimal() || common.same_type(&left) || common.same_type(&right))
        else {
            let text =
                format!("The arrays must hold the same type, but they are {} and {}.", quoted(&left), quoted(&right));
            return Err(call.mismatch("BINARY_ARRAY_DIFF_TYPES", text));
        };
        (0..2).try_for_each(|side| call.cast(side, common.clone()))?;
        call.returns(match call.name.as_str() {
            "arrays_overlap" => DataType::Boolean,
            "array_union" => common,
            "array_except" => DataType::array(common.element(), left.contains_null()),
            _ => DataType::array(common.element(), left.contains_null() && right.contains_null()),
        })
    })
}

/// Casts an array's elements, and the argument at `index`, to one type.
fn unify_element(call: &mut Call, index: usize) -> Result<DataType> {
    let (array, value) = (call.type_of(0), call.type_of(index));
    let Some(element) = wider_type_without_strings(&array.element(), &value, &call.settings) else {
        let text =
            format!("The value must be of the elements' type, but they are {} and {}.", quoted(&array), quoted(&value));
        return Err(call.mismatch("ARRAY_FUNCTION_DIFF_TYPES", text));
    };
    call.cast(0, DataType::array(element.clone(), array.contains_null()))?;
    call.cast(index, element.clone()).map(|()| element)
}

fn type_insertion(call: &mut Call, index: usize) -> Result<()> {
    unify_element(call, index).and_then(|element| call.returns(DataType::array(element, true)))
}

fn type_lookup(call: &mut Call) -> Result<()> {
    match call.type_of(0) {
        DataType::Map(..) => call.redirect(&format!("{}-in-map", call.name)),
        _ if call.name == "getitem" => call.require(1, "integral"),
        _ => call.require(1, "int"),
    }
}

fn lookup_is_nullable(call: &Call) -> bool {
    let spelled_out = call.args[0].as_call().is_some_and(|(name, _)| name == "array");
    let may_miss = call.args[1].foldable() && !spelled_out || !call.settings.ansi;
    may_miss || call.type_of(0).contains_null() || call.args.iter().any(Expr::nullable)
}

fn present(array: Cell) -> impl Iterator<Item = Cell> {
    array.items().filter(|item| !item.is_null())
}

fn find(array: Cell, value: Cell) -> Option<usize> {
    array.items().position(|item| item == value)
}

fn overlap(left: Cell, right: Cell) -> Option<bool> {
    let found = present(left).any(|item| find(right, item).is_some());
    let unknown =
        left.items().len().min(right.items().len()) > 0 && left.items().chain(right.items()).any(Cell::is_null);
    (found || !unknown).then_some(found)
}

pub fn sorted<'a>(array: Cell<'a>, order: &dyn Fn(Cell, Cell) -> std::cmp::Ordering) -> Vec<Cell<'a>> {
    let mut items: Vec<Cell> = array.items().collect();
    items.sort_by(|x, y| order(*x, *y));
    items
}

pub fn bad_index(condition: &str, index: i64, length: usize) -> SparkError {
    let text = format!(
        "The index {index} is out of bounds. The array has {length} elements. Use `get` or `try_element_at` to get NULL."
    );
    SparkError::condition("ArrayIndexOutOfBoundsException", condition, "22003", text)
}

fn zero_index() -> SparkError {
    errors::runtime(
        "INVALID_INDEX_OF_ZERO",
        "22003",
        "The index 0 is invalid: the first element is 1, and the last is -1.",
    )
}

/// From a position that counts from 1, or back from -1, to an index.
pub fn position(number: i64, length: usize) -> Result<Option<usize>> {
    let index = if number < 0 { length as i64 + number } else { number - 1 };
    if number == 0 { Err(zero_index()) } else { Ok((0..length as i64).contains(&index).then_some(index as usize)) }
}

pub fn check_count(count: i64) -> Result<usize> {
    check_length(count.saturating_mul(32)).map(|bytes| bytes / 32)
}

fn item(a: &Args) -> Result<ArrayRef> {
    a.map2(|array: Cell, index: i64| {
        let found = usize::try_from(index).ok().and_then(|index| array.items().nth(index));
        found.ok_or_else(|| bad_index("INVALID_ARRAY_INDEX", index, array.items().len()))
    })
}

fn element_at(a: &Args) -> Result<ArrayRef> {
    let raises = a.call.settings.ansi && a.call.name == "element_at";
    a.map2(|array: Cell, number| match position(number, array.items().len())? {
        None if raises => Err(bad_index("INVALID_ARRAY_INDEX_IN_ELEMENT_AT", number, array.items().len())),
        index => Ok(index.and_then(|index| array.items().nth(index))),
    })
}

/// A position beyond either end pads the array with nulls.
fn insert<'a>(array: Option<Cell<'a>>, number: Option<i64>, value: Cell<'a>) -> Result<Option<Vec<Option<Cell<'a>>>>> {
    let (Some(array), Some(number)) = (array, number) else { return Ok(None) };
    let before = check_count(number.abs())?.checked_sub(1).ok_or_else(zero_index)?;
    let mut items: Vec<_> =
        if number < 0 { array.items().rev().map(Some).collect() } else { array.items().map(Some).collect() };
    items.resize(items.len().max(before), None);
    items.insert(before, Some(value));
    if number < 0 {
        items.reverse();
    }
    Ok(Some(items))
}

fn slice(array: Cell, start: i64, length: i64) -> Result<Vec<Cell>> {
    if start == 0 || length < 0 {
        let (kind, text) = if start == 0 {
            ("START", "Positions start at 1.")
        } else {
            ("LENGTH", "The length must not be negative.")
        };
        return Err(errors::runtime(&format!("INVALID_PARAMETER_VALUE.{kind}"), "22023", text));
    }
    Ok(array.items().skip(position(start, array.items().len())?.unwrap_or(usize::MAX)).take(length as usize).collect())
}

fn type_zip(call: &mut Call) -> Result<()> {
    let field = |(index, arg): (usize, &Expr)| {
        StructField::new(super::structs::given_name(arg).unwrap_or(index.to_string()), arg.data_type().element(), true)
    };
    call.returns(DataType::array(DataType::Struct(call.args.iter().enumerate().map(field).collect()), false))
}

fn zip(a: &Args) -> Result<ArrayRef> {
    a.build(&mut |row, out| {
        let longest = a.cells(0, row).map(|array| array.items().len()).max().unwrap_or(0);
        push_rows((0..longest).map(|index| a.cells(0, row).map(move |array| array.items().nth(index))), out)
    })
}

fn type_sequence(call: &mut Call) -> Result<()> {
    let step = call.args.get(2).map(Expr::data_type);
    let element = match call.type_of(0) {
        start if start.is_integral() && step.as_ref().is_none_or(DataType::is_integral) => {
            call.unify(&(0..call.args.len()).collect::<Vec<_>>())?
        }
        start
            if start.is_datetime()
                && step.is_none_or(|step| step.is_ansi_interval() || step == DataType::CalendarInterval) =>
        {
            start
        }
        _ => {
            return Err(call.mismatch(
                "SEQUENCE_WRONG_INPUT_TYPES",
                "A sequence is of integers, or of dates or timestamps with an interval.",
            ));
        }
    };
    call.returns(DataType::array(element, false))
}

fn sequence(a: &Args) -> Result<ArrayRef> {
    let (zone, element) = (a.zone()?, a.type_of(0));
    a.each(|row| {
        let (start, stop): (i64, i64) = (a.get(0, row), a.get(1, row));
        let direction = if start <= stop { 1 } else { -1 };
        let step = match a.optional::<Cell>(2, row) {
            Some(step) if element.is_datetime() => as_calendar(&step.value(), &a.type_of(2)),
            None if element.is_datetime() => Calendar { days: direction as i32, ..Calendar::default() },
            step => Calendar { micros: step.map_or(direction, Arg::get), ..Calendar::default() },
        };
        // Each element is measured from the start, so that the 31st comes back after a short month.
        let nth = |n: i32| match step.micros.checked_mul(n.into())? {
            offset if element.is_integral() => start.checked_add(offset),
            micros => add_interval(
                start,
                &element,
                Calendar { months: step.months.checked_mul(n)?, days: step.days.checked_mul(n)?, micros },
                &zone,
            ),
        };
        if start == stop {
            return Ok(vec![start]);
        }
        let stride = nth(1).map(|next| i128::from(next) - i128::from(start));
        if stride.is_some_and(|stride| stride.signum() != direction.into()) {
            return Err(SparkError::new(
                "IllegalArgumentException",
                format!("Illegal sequence boundaries: {start} to {stop} by {}", stride.unwrap_or(0)),
            ));
        }
        check_count(
            stride.map_or(1, |stride| ((i128::from(stop) - i128::from(start)) / stride).min(i64::MAX.into()) as i64),
        )?;
        Ok((0..)
            .map_while(nth)
            .take_while(|value| if direction > 0 { *value <= stop } else { *value >= stop })
            .collect())
    })
}
