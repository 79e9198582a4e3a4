//! Comparisons and three-valued logic.

use std::cmp::Ordering;
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray};
use arrow_buffer::{BooleanBuffer, NullBuffer};

use super::arithmetic::{narrow_literal_operand, unify_operands, wrong_operands};
use super::{Arg, Args, Function, Kernel, lazy, rewrite, scalar, template};
use crate::error::Result;
use crate::sql::expr::coercion::{comparison_type, wider_type};
use crate::sql::expr::{Call, Expr, Input, Vector};
use crate::sql::types::{DataType, Value, Values, compare_doubles, decimal};

pub const FUNCTIONS: &[Function] = &[
    comparison("=", |a| compare(a, Ordering::is_eq)),
    comparison("<", |a| compare(a, Ordering::is_lt)),
    comparison("<=", |a| compare(a, Ordering::is_le)),
    comparison(">", |a| compare(a, Ordering::is_gt)),
    comparison(">=", |a| compare(a, Ordering::is_ge)),
    comparison("<=>", |a| test_all(a, &|row| a.cell(0, row) == a.cell(1, row))).sees_nulls().nullable(|_| false),
    rewrite("==", "any, any", |call| Expr::call("=", call.args, &call.settings)),
    template("equal_null", "any, any", "$0 <=> $1"),
    template("between", "any, any, any", "$0 >= $1 AND $0 <= $2"),
    lazy("and", "any, any -> boolean", |call, input| logic(call, input, false))
        .typed(type_logic)
        .named("({0} AND {1})"),
    lazy("or", "any, any -> boolean", |call, input| logic(call, input, true)).typed(type_logic).named("({0} OR {1})"),
    scalar("not", "boolean -> boolean", |a| Ok(booleans(a, a.values[0].rows_where(false, a.rows))))
        .named("(NOT {0})")
        .in_plans("NOT {0}"),
    scalar("isnull", "any -> boolean!", |a| Ok(booleans(a, !&present(a))))
        .sees_nulls()
        .named("({0} IS NULL)")
        .in_plans("isnull({0})"),
    scalar("isnotnull", "any -> boolean!", |a| Ok(booleans(a, present(a))))
        .sees_nulls()
        .named("({0} IS NOT NULL)")
        .in_plans("isnotnull({0})"),
    scalar("isnan", "double/float -> boolean!", |a| a.map1(|x: Option<f64>| x.is_some_and(f64::is_nan))).sees_nulls(),
    scalar("atleastnnonnulls", "const int, any... -> boolean!", |a| {
        let present = |row| a.cells(1, row).filter(|cell| !cell.is_null() && !f64::get(*cell).is_nan()).count();
        a.each(|row| present(row) as i64 >= a.get::<i64>(0, row))
    })
    .sees_nulls(),
    lazy("in", "T, T... -> boolean", search_list).typed(|call| call.require(0, "orderable")),
];

const fn comparison(name: &'static str, kernel: Kernel) -> Function {
    scalar(name, "any, any -> boolean", kernel).infix().typed(type_comparison)
}

fn type_comparison(call: &mut Call) -> Result<()> {
    for side in 0..2 {
        let other = call.type_of(1 - side);
        if !call.settings.ansi
            && matches!(call.name.as_str(), "=" | "<=>")
            && call.type_of(side) == DataType::Boolean
            && other.is_numeric()
        {
            call.cast(side, other)?;
        }
    }
    drop_literal_fraction(call);
    narrow_literal_operand(call)?;
    // Structs are compared by position, whatever their fields are called.
    if !(call.type_of(0).is_nested() && same_shape(&call.type_of(0), &call.type_of(1))) {
        unify_operands(call, comparison_type)?;
    }
    call.require(0, "orderable")
}

/// An integer is compared with a decimal literal as with a whole number: `n > 1.5` is `n > 1`.
fn drop_literal_fraction(call: &mut Call) {
    for side in 0..2 {
        if let Expr::Literal(Value::Decimal(digits), DataType::Decimal(_, scale)) = call.args[side]
            && call.type_of(1 - side).is_integral()
            && !matches!(call.name.as_str(), "=" | "<=>")
        {
            let rounds_down = matches!(call.name.as_str(), ">" | "<=") == (side == 1);
            let unit = decimal::power(scale);
            if let Ok(whole) =
                i64::try_from(if rounds_down { digits.div_euclid(unit) } else { -(-digits).div_euclid(unit) })
            {
                call.args[side] = Expr::long(whole);
            }
        }
    }
}

fn same_shape(a: &DataType, b: &DataType) -> bool {
    match (a, b) {
        (DataType::Array(a, _), DataType::Array(b, _)) => same_shape(a, b),
        (DataType::Struct(a), DataType::Struct(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_shape(&a.data_type, &b.data_type))
        }
        _ => a == b,
    }
}

fn type_logic(call: &mut Call) -> Result<()> {
    match unify_operands(call, wider_type)? {
        DataType::Boolean | DataType::Null => (0..2).try_for_each(|side| call.cast(side, DataType::Boolean)),
        _ => Err(wrong_operands(call, "BOOLEAN")),
    }
}

fn booleans(a: &Args, values: BooleanBuffer) -> ArrayRef {
    Arc::new(BooleanArray::new(values, a.active.cloned()))
}

/// For a test that cannot fail, and so may run on inactive rows too.
fn test_all(a: &Args, test: &dyn Fn(usize) -> bool) -> Result<ArrayRef> {
    Ok(booleans(a, BooleanBuffer::collect_bool(a.rows, test)))
}

fn present(a: &Args) -> BooleanBuffer {
    a.values[0].validity(a.rows).map_or_else(|| BooleanBuffer::new_set(a.rows), NullBuffer::into_inner)
}

fn compare(a: &Args, test: fn(Ordering) -> bool) -> Result<ArrayRef> {
    let orderings = match a.operands() {
        (Values::Long(left), Values::Long(right)) => a.zip(left, right, |x, y| x.cmp(&y)),
        (Values::Double(left), Values::Double(right)) => a.zip(left, right, compare_doubles),
        (Values::Decimal(left), Values::Decimal(right)) => a.zip(left, right, |x, y| x.cmp(&y)),
        _ => (0..a.rows).map(|row| a.cell(0, row).compare(a.cell(1, row))).collect(),
    };
    let outcomes = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(test);
    Ok(booleans(a, BooleanBuffer::collect_bool(a.rows, |row| outcomes[(orderings[row] as i8 + 1) as usize])))
}

/// `decisive` is the value that settles the result alone: false for AND, true for OR.
fn logic(call: &Call, input: &Input, decisive: bool) -> Result<Vector> {
    let left = input.evaluate(&call.args[0])?;
    let settled = left.rows_where(decisive, input.rows);
    let right = input.within(Some(&NullBuffer::new(!&settled))).evaluate(&call.args[1])?;
    let decided = &settled | &right.rows_where(decisive, input.rows);
    let opposite = &left.rows_where(!decisive, input.rows) & &right.rows_where(!decisive, input.rows);
    let known = NullBuffer::new(&decided | &opposite);
    let array: ArrayRef = Arc::new(BooleanArray::new(if decisive { decided } else { opposite }, Some(known)));
    Ok(array.into())
}

/// An item that has to be computed is computed only for the rows that are still looking.
fn search_list(call: &Call, input: &Input) -> Result<Vector> {
    let mut values = vec![input.evaluate(&call.args[0])?];
    let (mut open, mut searched) = (input.within(values[0].validity(input.rows).as_ref()), 1);
    for item in &call.args[1..] {
        if item.as_literal().is_none() && searched < values.len() {
            let known = Args::new(call, &values, input);
            let lacks = |row| known.cells(searched, row).all(|item| item != known.cell(0, row));
            open = open.within(Some(&NullBuffer::new(BooleanBuffer::collect_bool(input.rows, lacks))));
            searched = values.len();
        }
        values.push(open.evaluate(item)?);
    }
    is_in(&Args::new(call, &values, input)).map(Vector::from)
}

fn is_in(a: &Args) -> Result<ArrayRef> {
    if a.count() == 1 {
        return a.each(|row| (a.call.settings.ansi || !a.cell(0, row).is_null()).then_some(false));
    }
    // A constant list is sorted once and searched.
    let constant = a.values[1..].iter().all(|value| value.constant);
    let mut list: Vec<_> = a.cells(1, 0).collect();
    list.sort_by(|x, y| x.compare(*y));
    a.each(|row| {
        let value = a.cell(0, row);
        let (found, has_null) = if constant {
            (list.binary_search_by(|item| item.compare(value)).is_ok(), list[0].is_null())
        } else {
            (a.cells(1, row).any(|item| item == value), a.cells(1, row).any(|item| item.is_null()))
        };
        (!value.is_null() && (found || !has_null)).then_some(found)
    })
}
