//! Generators, which turn one row into any number. Each gives an array with a struct for every row.

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef};

use super::{Args, Body, Function, Kernel, Listed, Output, define};
use crate::error::{Result, SparkError};
use crate::sql::expr::Call;
use crate::sql::types::{Builder, Cell, DataType, StructField, Value, list_array, struct_array};

pub const FUNCTIONS: &[Function] = &[
    generator("explode explode_outer", "array/map", explode)
        .typed(|call| type_explode(call, Vec::new()))
        .named("explode({0})"),
    generator("posexplode posexplode_outer", "array/map", explode_with_positions)
        .typed(|call| type_explode(call, vec![StructField::new("pos", DataType::Integer, false)]))
        .named("posexplode({0})"),
    generator("inline inline_outer", "array", inline).named("inline({0})").typed(|call| {
        let array = call.type_of(0);
        let DataType::Struct(mut fields) = array.element() else { return Err(call.wrong_type(0, "array<struct>")) };
        fields.iter_mut().for_each(|field| field.nullable |= array.contains_null());
        yields(call, fields)
    }),
    generator("stack", "const int, any, any...", stack).sees_nulls().typed(type_stack),
];

const MOST_STACKED: i64 = 100_000;

pub const fn generator(names: &'static str, signature: &'static str, kernel: Kernel) -> Function {
    define(names, signature, Body::Generator(kernel))
}

pub fn yields(call: &mut Call, fields: Vec<StructField>) -> Result<()> {
    call.returns(DataType::array(DataType::Struct(fields), false))
}

fn type_explode(call: &mut Call, mut fields: Vec<StructField>) -> Result<()> {
    match call.type_of(0) {
        DataType::Array(element, nulls) => fields.push(StructField::new("col", *element, nulls)),
        map => fields.extend_from_slice(map.element().fields()),
    }
    yields(call, fields)
}

/// No element is copied: a map's entries are the rows already, and an array's elements need only be wrapped.
fn explode(a: &Args) -> Result<ArrayRef> {
    let input = a.array(0)?;
    let lists = input.as_list::<i32>();
    if matches!(a.type_of(0), DataType::Map(..)) {
        return Ok(input);
    }
    let rows = struct_array(vec![lists.values().clone()], lists.values().len(), None);
    Ok(list_array(lists.offsets().clone(), rows, lists.nulls().cloned()))
}

/// Adds, for one input row, an output row for each item of `rows`.
pub fn push_rows<R: Output>(rows: impl Iterator<Item = impl Iterator<Item = R>>, out: &mut Builder) -> Result<()> {
    for row in rows {
        row.enumerate().try_for_each(|(index, value)| value.push_to(out.child(0).child(index)))?;
        out.child(0).close();
    }
    out.close();
    Ok(())
}

fn explode_with_positions(a: &Args) -> Result<ArrayRef> {
    if !matches!(a.type_of(0), DataType::Map(..)) {
        return a.map1(|array: Cell| Listed(array.items().enumerate()));
    }
    a.build(&mut |row, out| {
        let entries = a.cell(0, row).items().enumerate();
        push_rows(
            entries.map(|(index, entry)| {
                [Value::Long(index as i64), entry.field(0).value(), entry.field(1).value()].into_iter()
            }),
            out,
        )
    })
}

fn inline(a: &Args) -> Result<ArrayRef> {
    let width = a.type_of(0).element().fields().len();
    a.build(&mut |row, out| {
        push_rows(a.cell(0, row).items().map(|item| (0..width).map(move |index| item.field(index))), out)
    })
}

fn type_stack(call: &mut Call) -> Result<()> {
    call.require_positive(0)?;
    let height = call.constant(0)?.as_long().unwrap_or(1);
    if height > MOST_STACKED {
        return Err(SparkError::unsupported(format!("stack of more than {MOST_STACKED} rows")));
    }
    let width = (call.args.len() - 1).div_ceil(height as usize);
    let mut fields = Vec::new();
    for column in 0..width {
        let indices: Vec<usize> = (column + 1..call.args.len()).step_by(width).collect();
        let mut types =
            indices.iter().map(|index| call.type_of(*index)).filter(|data_type| *data_type != DataType::Null);
        let first = types.next().unwrap_or_default();
        if !types.all(|other| other.same_type(&first)) {
            return Err(
                call.mismatch("STACK_COLUMN_DIFF_TYPES", format!("The values of column {column} must have one type."))
            );
        }
        fields.push(StructField::new(format!("col{column}"), call.unify(&indices)?, true));
    }
    yields(call, fields)
}

fn stack(a: &Args) -> Result<ArrayRef> {
    let (height, width) = (a.get::<i64>(0, 0) as usize, a.call.data_type.element().fields().len());
    a.build(&mut |row, out| {
        push_rows(
            (0..height).map(|line| (1..=width).map(move |column| a.optional::<Cell>(line * width + column, row))),
            out,
        )
    })
}
