//! Arithmetic on dates, timestamps and intervals.

use arrow_array::ArrayRef;
use arrow_buffer::i256;

use super::{Args, Errors, Function, rewrite, scalar};
use crate::error::Result;
use crate::sql::expr::cast::{from_local, parse_value};
use crate::sql::expr::coercion::wider_type;
use crate::sql::expr::{Call, Expr, Shorthand, errors};
use crate::sql::types::DataType::{self, *};
use crate::sql::types::datetime::{self, DAY, HOUR, MINUTE, Zone};
use crate::sql::types::decimal::{self, Rounding};
use crate::sql::types::interval::Calendar;
use crate::sql::types::{Physical, Value};

const MOVE: &str = "timestamp/timestamp_ntz/date, any -> $0";
const MAKE_INTERVAL: &str = "int=0, int=0, int=0, int=0, int=0, int=0, decimal(18,6)=0.000000 -> interval";

pub const FUNCTIONS: &[Function] = &[
    scalar("time+", MOVE, |a| move_time(a, 1)).named("{0} + {1}"),
    scalar("time-", MOVE, |a| move_time(a, -1)).named("{0} - {1}"),
    scalar("date-date", "date, date -> interval day", |a| a.map2(|x: i64, y: i64| (x - y).checked_mul(DAY)))
        .named("({0} - {1})"),
    scalar("time-time", "any, any -> interval day to second", difference).named("({0} - {1})"),
    scalar("interval*", "ym/dt/interval, numeric", scale).typed(type_scaled).named("({0} * {1})"),
    scalar("interval/", "ym/dt/interval, numeric", scale).typed(type_scaled).named("({0} / {1})"),
    scalar("extractansiintervaldays", "dt -> int", |a| a.map1(|micros: i64| micros / DAY)),
    scalar("make_ym_interval", "int=0, int=0 -> interval year to month", |a| {
        a.map2(|years: i64, months: i64| {
            i32::try_from(years * 12 + months).map(i64::from).map_err(|_| errors::interval_overflow())
        })
    }),
    scalar("make_dt_interval", "int=0, int=0, int=0, decimal(18,6)=0.000000 -> interval day to second", |a| {
        a.each(|row| {
            micros(a, 1, row)
                .and_then(|time| time.checked_add(a.get::<i64>(0, row).checked_mul(DAY)?))
                .ok_or_else(errors::interval_overflow)
        })
    }),
    scalar("make_interval", MAKE_INTERVAL, make_interval).raises(Errors::Ansi).in_plans("make_interval({*}, {ansi})"),
    scalar("try_make_interval", MAKE_INTERVAL, make_interval).raises(Errors::Never),
    // A string plus an interval is worked out as a timestamp, and given back as a string.
    rewrite("text+ text-", "timestamp, any", |call| {
        Expr::call(&call.name.replace("text", "time"), call.args, &call.settings)?.cast(String, &call.settings)
    }),
    rewrite("typed-literal", "string, string", typed_literal),
];

/// Hands `+`, `-`, `*` and `/` on dates, timestamps and intervals to the functions that do them.
pub fn claim(call: &mut Call) -> Result<bool> {
    let is_interval = |data_type: &DataType| data_type.is_ansi_interval() || *data_type == CalendarInterval;
    let operator = call.name.clone();
    let [left, right] = [0, 1].map(|side| call.type_of(side));
    let reversed =
        is_interval(&left) && !is_interval(&right) || right == Date && !left.is_datetime() && !is_interval(&left);
    if operator == "+" && reversed || operator == "*" && is_interval(&right) {
        call.args.swap(0, 1);
    }
    let name = match (operator.as_str(), call.type_of(0), call.type_of(1)) {
        ("*" | "/", left, _) if is_interval(&left) => format!("interval{operator}"),
        ("+" | "-", left, right) if is_interval(&right) && (is_interval(&left) || left == Null) => return Ok(false),
        ("+" | "-", Date, DayTimeInterval(0, 0)) => {
            call.args[1] = call.expand(if operator == "+" {
                "extractansiintervaldays($1)"
            } else {
                "-extractansiintervaldays($1)"
            })?;
            "date_add".into()
        }
        ("+", left, Null) if left.is_datetime() => {
            call.cast(1, DataType::DAY_TO_SECOND)?;
            return claim(call);
        }
        ("+" | "-", String, YearMonthInterval(..)) => return Ok(false),
        ("+" | "-", String, right) if is_interval(&right) => format!("text{operator}"),
        ("+" | "-", left, right) if is_interval(&right) => {
            if left == Date && matches!(right, DayTimeInterval(_, 1..)) {
                call.cast(0, Timestamp)?;
            }
            format!("time{operator}")
        }
        ("-", left, right) if [&left, &right].iter().any(|side| matches!(side, Timestamp | TimestampNtz)) => {
            let common = wider_type(&left, &right, &call.settings).filter(DataType::is_datetime).unwrap_or(Timestamp);
            (0..2).try_for_each(|side| call.require(side, &common.to_string()))?;
            "time-time".into()
        }
        ("-", _, Date) | ("-", Date, Null) => "date-date".into(),
        ("+" | "-", Date, String) if operator == "+" || !call.settings.ansi => return Err(call.wrong_type(1, "int")),
        ("-", Date, String) => "date-date".into(),
        ("+", Date, _) => "date_add".into(),
        ("-", Date, _) => "date_sub".into(),
        _ => return Ok(false),
    };
    call.redirect(&name).map(|()| true)
}

/// Months and days move the wall clock; the rest moves the instant.
pub fn add_interval(time: i64, data_type: &DataType, interval: Calendar, zone: &Zone) -> Option<i64> {
    let zone = if *data_type == Timestamp { zone } else { &Zone::UTC };
    let instant = if *data_type == Date { time.checked_mul(DAY)? } else { time };
    let local = zone.to_local(instant);
    let days = match (local.div_euclid(DAY), interval.months) {
        (days, 0) => days,
        (days, months) => datetime::Date::of(days).plus_months(months.into()).days(),
    } + i64::from(interval.days);
    let moved = zone.to_instant_near(days.checked_mul(DAY)?.checked_add(local.rem_euclid(DAY))?, instant);
    let moved = moved.checked_add(interval.micros)?;
    Some(if *data_type == Date { from_local(moved, data_type, zone) } else { moved })
}

/// Any kind of interval, as months, days and microseconds.
pub fn as_calendar(value: &Value, data_type: &DataType) -> Calendar {
    match (value, data_type) {
        (Value::Long(months), YearMonthInterval(..)) => Calendar { months: *months as i32, ..Calendar::default() },
        (Value::Long(micros), _) => Calendar { months: 0, days: (micros / DAY) as i32, micros: micros % DAY },
        (Value::Decimal(packed), _) => Calendar::unpack(*packed),
        _ => Calendar::default(),
    }
}

fn move_time(a: &Args, sign: i8) -> Result<ArrayRef> {
    let (zone, kind, data_type) = (a.zone()?, a.type_of(1), &a.call.data_type);
    a.each(|row| {
        let interval = as_calendar(&a.cell(1, row).value(), &kind);
        if *data_type == Date && interval.micros != 0 && a.call.settings.ansi {
            let text = "An interval with hours, minutes or seconds cannot be added to a date.";
            return Err(errors::illegal_argument("INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION", "22006", text));
        }
        let interval = if sign < 0 { interval.checked_neg() } else { Some(interval) };
        interval
            .and_then(|interval| add_interval(a.get(0, row), data_type, interval, &zone))
            .ok_or_else(|| errors::overflow("long"))
    })
}

fn difference(a: &Args) -> Result<ArrayRef> {
    let zone = if a.type_of(0) == Timestamp { a.zone()? } else { Zone::UTC };
    a.map2(|end, start| zone.to_local(end).checked_sub(zone.to_local(start)).ok_or_else(errors::interval_overflow))
}

fn type_scaled(call: &mut Call) -> Result<()> {
    match call.type_of(0) {
        YearMonthInterval(..) => call.returns(DataType::YEAR_TO_MONTH),
        DayTimeInterval(..) => call.returns(DataType::DAY_TO_SECOND),
        _ => call.cast(1, Double).and_then(|()| call.returns(CalendarInterval)),
    }
}

fn scale(a: &Args) -> Result<ArrayRef> {
    let (divides, factor_type) = (a.call.name == "interval/", a.type_of(1));
    let unit = i256::from_i128(if let Decimal(_, scale) = factor_type { decimal::power(scale) } else { 1 });
    a.each(|row| {
        let (double, exact) =
            (a.get::<f64>(1, row), i256::from_i128(a.get::<i128>(1, row) + i128::from(a.get::<i64>(1, row))));
        if divides && double == 0.0 && exact == i256::ZERO {
            return Err(errors::arithmetic(
                "INTERVAL_DIVIDED_BY_ZERO",
                "22012",
                "Division by zero. Use `try_divide` to get NULL.",
            ));
        }
        let scaled = |value: f64| if divides { value / double } else { value * double };
        if a.call.data_type == CalendarInterval {
            let Calendar { months, days, micros } = Calendar::unpack(a.get(0, row));
            let days = scaled(days.into());
            let micros = (scaled(micros as f64) + days.fract() * DAY as f64).round() as i64;
            return Ok(Value::Decimal(
                Calendar { months: scaled(months.into()) as i32, days: days as i32, micros }.pack(),
            ));
        }
        let value = a.get::<i64>(0, row);
        let result = match i256::from_i128(value.into()) {
            _ if factor_type.physical() == Physical::Double => {
                Some(scaled(value as f64).round()).filter(|x| x.is_finite()).map(|x| x as i128)
            }
            value if divides => decimal::divide(value * unit, exact, Rounding::HalfUp).to_i128(),
            value => decimal::divide(value * exact, unit, Rounding::HalfUp).to_i128(),
        };
        let result = result
            .and_then(|result| i64::try_from(result).ok())
            .filter(|result| a.call.data_type.wrap(*result) == *result);
        result.map(Value::Long).ok_or_else(errors::interval_overflow)
    })
}

/// Hours, minutes and decimal seconds, in the arguments from `first` on.
fn micros(a: &Args, first: usize, row: usize) -> Option<i64> {
    let whole = (a.get::<i64>(first, row) * HOUR).checked_add(a.get::<i64>(first + 1, row) * MINUTE)?;
    whole.checked_add(a.get::<i128>(first + 2, row) as i64)
}

fn make_interval(a: &Args) -> Result<ArrayRef> {
    a.each(|row| {
        let total = |first: usize, size: i64| {
            i32::try_from(a.get::<i64>(first, row) * size + a.get::<i64>(first + 1, row)).ok()
        };
        let interval =
            || Some(Calendar { months: total(0, 12)?, days: total(2, 7)?, micros: micros(a, 4, row)? }.pack());
        interval().ok_or_else(|| errors::overflow("integer"))
    })
}

/// `DATE '2024-01-31'` and the like, which need the session's time zone.
fn typed_literal(call: Call) -> Result<Expr> {
    let [text, name] = [0, 1].map(|index| call.args[index].sql());
    let (data_type, zone) = (DataType::from_ddl(&name)?, Zone::named(&call.settings.time_zone)?);
    let literal = match data_type {
        CalendarInterval => interval_literal(&text)?,
        _ if datetime::special_time(&text, 0, &zone).is_some() => {
            Some(Expr::string(&text).cast(data_type, &call.settings)?)
        }
        _ => parse_value(&text, &data_type, &zone, true).map(|value| Expr::Literal(value, data_type)),
    };
    let problem = || format!("The value of the typed literal \"{}\" is invalid: '{text}'.", name.to_uppercase());
    let literal = literal.ok_or_else(|| errors::parse("INVALID_TYPED_LITERAL", "42604", problem()))?;
    match literal {
        // A literal prints itself in UTC, so elsewhere it needs a name on the session's clock.
        Expr::Literal(Value::Long(instant), Timestamp) if zone.offset(instant) != 0 => {
            let local = Expr::Literal(Value::Long(zone.to_local(instant)), Timestamp);
            Ok(Expr::Shorthand(Shorthand { sql: local.sql(), text: local.to_string(), replacement: literal }.into()))
        }
        _ => Ok(literal),
    }
}

/// "1 week 3 hours" has the type that spans its units.
fn interval_literal(text: &str) -> Result<Option<Expr>> {
    let Some((interval, fields)) = Calendar::parse(text) else { return Ok(None) };
    let mut types = fields.iter().filter_map(|field| DataType::interval(field, field));
    let Some(data_type) = types.try_fold(Null, |a, b| wider_type(&a, &b, &Default::default())) else {
        let problem = format!("An interval cannot mix years or months with days or smaller units: '{text}'.");
        return Err(errors::parse("_LEGACY_ERROR_TEMP_0029", "22006", problem));
    };
    let total = i64::from(interval.days)
        .checked_mul(DAY)
        .and_then(|days| days.checked_add(interval.micros + i64::from(interval.months)));
    Ok(total.map(|total| Expr::Literal(Value::Long(total), data_type)))
}
