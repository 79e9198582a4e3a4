//! Arithmetic and bitwise operators.

use std::sync::Arc;

use arrow_array::{ArrayRef, Float64Array, Int64Array};
use arrow_buffer::i256;

use super::{Args, Errors, Function, Kernel, interval, rewrite, scalar, shorthand};
use crate::error::{Result, SparkError};
use crate::sql::expr::coercion::wider_type;
use crate::sql::expr::errors::{self, ANSI_HINT, quoted};
use crate::sql::expr::{Call, Expr, Settings};
use crate::sql::types::decimal::{self, Rounding};
use crate::sql::types::interval::Calendar;
use crate::sql::types::{DataType, Physical, Value, Values};

pub const FUNCTIONS: &[Function] = &[
    operator("+", |a| basic(a, i64::overflowing_add, |x, y| x + y)),
    operator("-", |a| basic(a, i64::overflowing_sub, |x, y| x - y)),
    operator("*", |a| basic(a, i64::overflowing_mul, |x, y| x * y)),
    division("/", divide).infix(),
    division("div", divide).infix(),
    division("%", remainder).infix(),
    division("mod", remainder),
    division("pmod", remainder),
    shorthand("try_add", "any, any", |call| attempt(call, "+")),
    shorthand("try_subtract", "any, any", |call| attempt(call, "-")),
    shorthand("try_multiply", "any, any", |call| attempt(call, "*")),
    shorthand("try_divide", "any, any", |call| attempt(call, "/")),
    shorthand("try_mod", "any, any", |call| attempt(call, "%")),
    scalar("negative", SIGNED, |a| negate(a, true)).in_plans("-{0}"),
    scalar("unary-", SIGNED, |a| negate(a, true)).named("(- {0})").in_plans("-{0}"),
    scalar("abs", "numeric/ym/dt -> $0", |a| negate(a, false)),
    shorthand("positive", SIGNED, |call| Ok(call.args[0].clone())).named("(+ {0})").in_plans("positive({0})"),
    bitwise("&", |a| a.map2(|x: i64, y: i64| x & y)),
    bitwise("|", |a| a.map2(|x: i64, y: i64| x | y)),
    bitwise("^", |a| a.map2(|x: i64, y: i64| x ^ y)),
    scalar("~", "integral -> $0", |a| a.map1(|x: i64| !x)).named("~{0}"),
    scalar("shiftleft", SHIFT, shift),
    scalar("shiftright", SHIFT, shift),
    scalar("shiftrightunsigned", SHIFT, shift),
    scalar("<<", SHIFT, shift).infix(),
    scalar(">>", SHIFT, shift).infix(),
    scalar(">>>", SHIFT, shift).infix(),
    scalar("bit_count", "integral/boolean -> int", |a| {
        a.each(|row| (a.get::<i64>(0, row) | i64::from(a.get::<bool>(0, row))).count_ones() as usize)
    }),
    scalar("bit_get getbit", "integral, int -> tinyint", bit_get),
    rewrite("!=", "any, any", |call| Ok(Expr::call("=", call.args, &call.settings)?.not())),
];

const SIGNED: &str = "numeric/ym/dt/interval -> $0";
const SHIFT: &str = "int/bigint, int -> $0";

const fn operator(name: &'static str, kernel: Kernel) -> Function {
    scalar(name, "any, any", kernel).typed(type_arithmetic).infix()
}

const fn division(name: &'static str, kernel: Kernel) -> Function {
    scalar(name, "any, any -> _?", kernel).typed(type_arithmetic).raises(Errors::Ansi)
}

const fn bitwise(name: &'static str, kernel: Kernel) -> Function {
    scalar(name, "any, any", kernel).infix().typed(|call| {
        call.data_type = unify_operands(call, wider_type)?;
        if call.data_type.is_integral() { Ok(()) } else { Err(wrong_operands(call, "INTEGRAL")) }
    })
}

/// The operator in ANSI mode, with null in place of its errors.
fn attempt(call: &Call, operator: &str) -> Result<Expr> {
    let mut expr = Expr::call(operator, call.args.clone(), &call.settings)?;
    if let Expr::Call(call) = &mut expr {
        (call.forgiving, call.settings.ansi) = (true, true);
    }
    Ok(expr)
}

/// Beside a decimal, an integer literal counts only for the digits that it has.
pub fn narrow_literal_operand(call: &mut Call) -> Result<()> {
    for side in 0..2 {
        if let Expr::Literal(Value::Long(value), DataType::Short | DataType::Integer | DataType::Long) = call.args[side]
            && call.type_of(1 - side).is_decimal()
        {
            call.cast(side, DataType::Decimal(decimal::precision_of(value.into()), 0))?;
        }
    }
    Ok(())
}

/// Casts both sides of an operator to the type that `common` finds for them.
pub fn unify_operands(
    call: &mut Call,
    common: fn(&DataType, &DataType, &Settings) -> Option<DataType>,
) -> Result<DataType> {
    let (left, right) = (call.type_of(0), call.type_of(1));
    let Some(common) = common(&left, &right, &call.settings) else {
        let text = format!("the operands have incompatible types ({} and {}).", quoted(&left), quoted(&right));
        return Err(call.mismatch("BINARY_OP_DIFF_TYPES", text));
    };
    (0..2).try_for_each(|side| call.cast(side, common.clone()))?;
    Ok(common)
}

pub fn wrong_operands(call: &Call, wanted: &str) -> SparkError {
    call.mismatch(
        "BINARY_OP_WRONG_TYPE",
        format!("the operator requires the type \"{wanted}\", not {}.", quoted(&call.type_of(0))),
    )
}

fn type_arithmetic(call: &mut Call) -> Result<()> {
    if interval::claim(call)? {
        return Ok(());
    }
    let integral_division = call.name == "div";
    for side in 0..2 {
        match (call.type_of(side), call.type_of(1 - side)) {
            (DataType::String, _) if !call.settings.ansi => call.cast(side, DataType::Double)?,
            (DataType::Null, DataType::Null) if !integral_division => call.cast(side, DataType::Double)?,
            (DataType::Null, DataType::Null) | (DataType::Byte | DataType::Short | DataType::Integer, _)
                if integral_division =>
            {
                call.cast(side, DataType::Long)?;
            }
            _ => {}
        }
    }
    narrow_literal_operand(call)?;
    let sides = [call.type_of(0), call.type_of(1)];
    if sides.iter().any(DataType::is_decimal) && sides.iter().all(|side| side.is_decimal() || side.is_integral()) {
        return type_decimal(call);
    }
    if call.name == "/" && sides.iter().all(|side| side.is_numeric()) {
        (0..2).try_for_each(|side| call.cast(side, DataType::Double))?;
    }
    call.data_type = unify_operands(call, wider_type)?;
    let is_interval = call.data_type.is_ansi_interval() || call.data_type == DataType::CalendarInterval;
    match call.name.as_str() {
        _ if call.data_type.is_decimal() => type_decimal(call),
        "div" if call.data_type == DataType::Long || call.data_type.is_ansi_interval() => call.returns(DataType::Long),
        "div" => Err(wrong_operands(call, "BIGINT")),
        "/" if call.data_type.is_numeric() && call.data_type != DataType::Double => type_arithmetic(call),
        "+" | "-" if is_interval => Ok(()),
        _ if call.data_type.is_numeric() => Ok(()),
        _ => Err(wrong_operands(call, "NUMERIC")),
    }
}

fn type_decimal(call: &mut Call) -> Result<()> {
    (0..2).try_for_each(|side| call.require(side, "decimal"))?;
    let [(p1, s1), (p2, s2)] =
        [0, 1].map(|side| call.type_of(side).as_decimal()).map(|(p, s)| (i32::from(p), i32::from(s)));
    let (whole, scale) = match call.name.as_str() {
        "div" => return call.returns(DataType::Long),
        "+" | "-" => ((p1 - s1).max(p2 - s2) + 1, s1.max(s2)),
        "*" => (p1 - s1 + p2 - s2 + 1, s1 + s2),
        "/" => (p1 - s1 + s2, 6.max(s1 + p2 + 1)),
        _ => ((p1 - s1).min(p2 - s2), s1.max(s2)),
    };
    call.forgiving = !call.settings.ansi;
    call.returns(decimal::adjusted(whole + scale, scale))
}

/// `+`, `-` and `*`. Numbers take a loop without branches, and look for the row at fault only after an overflow.
fn basic(a: &Args, long: impl Fn(i64, i64) -> (i64, bool), double: impl Fn(f64, f64) -> f64) -> Result<ArrayRef> {
    let data_type = &a.call.data_type;
    match a.operands() {
        (Values::Long(left), Values::Long(right)) => {
            let ((least, most), mut overflowed) = (data_type.range(), false);
            let values = a.zip(left, right, |x, y| {
                let (value, wrapped) = long(x, y);
                overflowed |= wrapped | (value < least) | (value > most);
                value
            });
            if overflowed {
                return a.map2(|x, y| checked(a.call, long(x, y)));
            }
            Ok(Arc::new(Int64Array::new(values.into(), a.active.cloned())))
        }
        (Values::Double(left), Values::Double(right)) => Ok(doubles(a, a.zip(left, right, double))),
        _ if data_type.is_decimal() => decimals(a),
        _ => a.map2(|x, y| {
            let y = if a.call.name == "-" { Calendar::unpack(y).checked_neg() } else { Some(Calendar::unpack(y)) };
            y.and_then(|y| Calendar::unpack(x).checked_add(y)).map(Calendar::pack).ok_or_else(errors::interval_overflow)
        }),
    }
}

fn doubles(a: &Args, mut values: Vec<f64>) -> ArrayRef {
    if a.call.data_type == DataType::Float {
        values.iter_mut().for_each(|value| *value = (*value as f32).into());
    }
    Arc::new(Float64Array::new(values.into(), a.active.cloned()))
}

/// An integer result that may have overflowed: an error in ANSI mode, and otherwise wrapped around.
fn checked(call: &Call, (value, overflowed): (i64, bool)) -> Result<i64> {
    let wrapped = call.data_type.wrap(value);
    match call.data_type {
        _ if !overflowed && wrapped == value => Ok(value),
        DataType::YearMonthInterval(..) | DataType::DayTimeInterval(..) => Err(errors::interval_overflow()),
        _ if !call.settings.ansi => Ok(wrapped),
        DataType::Byte | DataType::Short if call.args.len() == 2 => {
            let text = format!("{} caused overflow. {ANSI_HINT}", call.sql());
            Err(errors::arithmetic("BINARY_ARITHMETIC_OVERFLOW", "22003", text))
        }
        _ => Err(errors::overflow(&call.data_type.type_name())),
    }
}

/// Every operator on decimals: exact in 256 bits, then rounded to the result's type.
fn decimals(a: &Args) -> Result<ArrayRef> {
    let [s1, s2] = [0, 1].map(|side| i32::from(a.type_of(side).as_decimal().1));
    let (name, (precision, scale), common) = (a.call.name.as_str(), a.call.data_type.as_decimal(), s1.max(s2));
    let widen = |value: i128, places: i32| decimal::shift(i256::from_i128(value), places, Rounding::Down);
    let exact = |x: i128, y: i128| match name {
        "*" => Some((decimal::multiply(i256::from_i128(x), i256::from_i128(y))?, s1 + s2)),
        "/" => {
            let places = i32::from(scale) + s2 - s1;
            Some((
                decimal::divide(widen(x, places.max(0))?, widen(y, (-places).max(0))?, Rounding::HalfUp),
                scale.into(),
            ))
        }
        _ => {
            let (x, y) = (widen(x, common - s1)?, widen(y, common - s2)?);
            Some(match name {
                "+" => (x + y, common),
                "-" => (x - y, common),
                "div" => (x / y, 0),
                "pmod" if (x % y).is_negative() => ((x % y + y) % y, common),
                _ => (x % y, common),
            })
        }
    };
    a.map2(|x: i128, y: i128| {
        if y == 0 && !matches!(name, "+" | "-" | "*") {
            return Err(by_zero(a.call));
        }
        let result = exact(x, y);
        if name == "div" {
            return Ok(result.map_or(Value::Null, |(value, _)| Value::Long(value.as_i128() as i64)));
        }
        let rounded = result.and_then(|(value, from)| decimal::shift(value, i32::from(scale) - from, Rounding::HalfUp));
        let digits = rounded.and_then(|value| decimal::narrow(value, precision));
        digits.map(Value::Decimal).ok_or_else(|| errors::decimal_overflow(a.call.sql(), (precision, scale)))
    })
}

#[cold]
fn by_zero(call: &Call) -> SparkError {
    let (condition, what, safe) = match call.name.as_str() {
        "/" | "div" => ("DIVIDE_BY_ZERO", "Division", "try_divide"),
        _ => ("REMAINDER_BY_ZERO", "Remainder", "try_mod"),
    };
    errors::arithmetic(condition, "22012", format!("{what} by zero. Use `{safe}` to get NULL when the divisor is 0."))
}

fn divide(a: &Args) -> Result<ArrayRef> {
    match a.operands() {
        (Values::Double(left), Values::Double(right)) if !right.contains(&0.0) => {
            Ok(doubles(a, a.zip(left, right, |x, y| x / y)))
        }
        (Values::Double(_), _) => a.map2(|x: f64, y: f64| if y == 0.0 { Err(by_zero(a.call)) } else { Ok(x / y) }),
        (Values::Long(_), _) => {
            a.map2(|x: i64, y: i64| if y == 0 { Err(by_zero(a.call)) } else { checked(a.call, x.overflowing_div(y)) })
        }
        _ => decimals(a),
    }
}

fn remainder(a: &Args) -> Result<ArrayRef> {
    let (positive, float) = (a.call.name == "pmod", a.call.data_type == DataType::Float);
    match a.operands() {
        (Values::Long(left), Values::Long(right)) if !positive && !right.contains(&0) => {
            Ok(Arc::new(Int64Array::new(a.zip(left, right, i64::wrapping_rem).into(), a.active.cloned())))
        }
        (Values::Long(_), _) => a.map2(|x: i64, y: i64| match (y != 0).then(|| x.wrapping_rem(y)) {
            Some(rest @ ..0) if positive => Ok(rest.wrapping_add(y).wrapping_rem(y)),
            rest => rest.ok_or_else(|| by_zero(a.call)),
        }),
        (Values::Double(_), _) => a.map2(|x: f64, y: f64| match x % y {
            _ if y == 0.0 => Err(by_zero(a.call)),
            rest if positive && rest < 0.0 => Ok(if float { ((rest + y) as f32).into() } else { rest + y } % y),
            rest => Ok(rest),
        }),
        _ => decimals(a),
    }
}

/// Changes the sign of every value, or only of the negative ones.
fn negate(a: &Args, all: bool) -> Result<ArrayRef> {
    match a.call.data_type.physical() {
        Physical::Long => a.map1(|x: i64| if all || x < 0 { checked(a.call, x.overflowing_neg()) } else { Ok(x) }),
        Physical::Double => a.map1(|x: f64| if all { -x } else { x.abs() }),
        _ if a.call.data_type.is_decimal() => {
            a.map1(|x: i128| if all || x < 0 { negated(x, a.call.data_type.as_decimal()) } else { Ok(x) })
        }
        _ => a.map1(|x| Calendar::unpack(x).checked_neg().map(Calendar::pack).ok_or_else(errors::interval_overflow)),
    }
}

/// Spark negates a decimal as Scala does, to 34 significant digits.
fn negated(digits: i128, (precision, scale): (u8, u8)) -> Result<i128> {
    let lost = i32::from(decimal::precision_of(digits).saturating_sub(34));
    let rounded = decimal::shift(i256::from_i128(-digits), -lost, Rounding::HalfEven);
    rounded.and_then(|kept| decimal::narrow(decimal::shift(kept, lost, Rounding::Down)?, precision)).ok_or_else(|| {
        let text = format!("A negated value cannot be represented as Decimal({precision}, {scale}).");
        errors::arithmetic("NUMERIC_VALUE_OUT_OF_RANGE.WITHOUT_SUGGESTION", "22003", text)
    })
}

fn shift(a: &Args) -> Result<ArrayRef> {
    let (name, data_type) = (a.call.name.as_str(), &a.call.data_type);
    let width = data_type.default_size() as i64 * 8;
    a.map2(|value: i64, places: i64| {
        let places = places.rem_euclid(width);
        data_type.wrap(match name {
            "shiftleft" | "<<" => value << places,
            "shiftright" | ">>" => value >> places,
            _ => ((value as u64 & u64::MAX >> (64 - width)) >> places) as i64,
        })
    })
}

fn bit_get(a: &Args) -> Result<ArrayRef> {
    let width = a.type_of(0).default_size() as i64 * 8;
    a.map2(|value: i64, position: i64| {
        if (0..width).contains(&position) {
            return Ok(value >> position & 1);
        }
        let text = format!("The position of a bit must be from 0 to {}, but it is {position}.", width - 1);
        Err(errors::illegal_argument("INVALID_PARAMETER_VALUE.BIT_POSITION_RANGE", "22023", text))
    })
}
