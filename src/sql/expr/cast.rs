//! Casts: which are allowed, and what they give with ANSI mode on and off.

use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array as _, ArrayRef, BinaryArray, Float64Array};
use arrow_buffer::NullBuffer;

use super::errors::{self, quoted};
use super::{Cast, CastOrigin};
use crate::error::{Result, SparkError};
use crate::sql::functions::Arg;
use crate::sql::types::DataType::{self, *};
use crate::sql::types::datetime::{self, DAY, SECOND, Zone};
use crate::sql::types::decimal::{self, Rounding};
use crate::sql::types::interval::{self, Calendar};
use crate::sql::types::{Builder, Cell, Column, Physical, Style, Value, Values};

pub fn can_cast(from: &DataType, to: &DataType, ansi: bool) -> bool {
    let part = |from: &DataType, from_nulls: bool, to: &DataType, to_nulls: bool| {
        can_cast(from, to, ansi) && (to_nulls || !from_nulls && (ansi || !forces_nullable(from, to)))
    };
    let exact = |data_type: &DataType| data_type.is_integral() || data_type.is_decimal();
    match (from, to) {
        _ if from == to => true,
        (Null, _) | (_, String) => true,
        (String, _) => !to.is_nested() && *to != Null,
        (Array(a, x), Array(b, y)) => part(a, *x, b, *y),
        (Map(a, v, x), Map(b, w, y)) => part(a, false, b, false) && part(v, *x, w, *y),
        (Struct(a), Struct(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| part(&a.data_type, a.nullable, &b.data_type, b.nullable))
        }
        (YearMonthInterval(..), YearMonthInterval(..)) | (DayTimeInterval(..), DayTimeInterval(..)) => true,
        (YearMonthInterval(..) | DayTimeInterval(..), other) | (other, YearMonthInterval(..) | DayTimeInterval(..)) => {
            exact(other)
        }
        _ if from.is_datetime() && to.is_datetime() => true,
        (Timestamp, Boolean) | (Boolean, Timestamp) | (Date, Boolean) => !ansi,
        (Timestamp | Boolean, other) | (other, Timestamp | Boolean) => other.is_numeric(),
        (Date, _) => !ansi && to.is_numeric(),
        (_, Binary) => !ansi && from.is_integral(),
        _ => from.is_numeric() && to.is_numeric(),
    }
}

/// Whether Spark marks the result nullable though the input is not.
pub fn forces_nullable(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        (Null, _) | (String, Binary) | (_, String) => false,
        _ if from == to => false,
        (String, _) | (Float | Double, Timestamp) | (_, CalendarInterval) => true,
        (Timestamp, Date) | (Date, Timestamp) => false,
        (_, Date) | (Date, _) | (Timestamp, Byte | Short | Integer) => true,
        (Boolean, Decimal(precision, scale)) => precision == scale,
        (Decimal(p1, s1), Decimal(p2, s2)) => p2 - s2 <= p1 - s1 && !is_lossless(from, to),
        (_, Decimal(..)) => !is_lossless(from, to),
        _ => (from.is_floating() || from.is_decimal()) && to.is_integral(),
    }
}

/// Spark's "up-cast": no value can fail or be cut short.
pub fn is_lossless(from: &DataType, to: &DataType) -> bool {
    match (from, to) {
        (Null, _) | (Float, Double) | (Date, Timestamp | TimestampNtz) => true,
        (_, String) => !from.is_nested(),
        (Byte | Short | Integer | Long | Decimal(..), Decimal(p2, s2)) => {
            let (p1, s1) = from.as_decimal();
            p2 - s2 >= p1 - s1 && *s2 >= s1
        }
        (Byte | Short | Integer | Long, _) => to.is_floating() || to.is_integral() && to.range().1 >= from.range().1,
        _ => from == to,
    }
}

impl Cast {
    /// Rows that are not `active` raise no error, and may hold anything.
    pub(super) fn apply(&self, array: &ArrayRef, active: Option<&NullBuffer>) -> Result<ArrayRef> {
        let (from, to, column) = (&self.child.data_type(), &self.to, Column::of(array));
        let widens = from.is_numeric() && !to.is_decimal() && is_lossless(from, to);
        match &column.values {
            _ if from.same_type(to) || widens && from.physical() == to.physical() => return Ok(array.clone()),
            Values::Long(values) if from.is_integral() && to.is_integral() => {
                let (least, most) = to.range();
                if values.iter().all(|value| (least..=most).contains(value)) {
                    return Ok(array.clone());
                }
            }
            Values::String(_) if *to == Binary => {
                return Ok(Arc::new(BinaryArray::from(array.as_string::<i32>().clone())));
            }
            Values::Long(values) if widens && *to == Double => {
                let values = values.iter().map(|value| *value as f64).collect();
                return Ok(Arc::new(Float64Array::new(values, array.nulls().cloned())));
            }
            _ => {}
        }
        let forgiving = self.origin == CastOrigin::Try;
        let ansi = self.settings.ansi || forgiving;
        let style = Style::cast(Zone::named(&self.settings.time_zone)?, ansi);
        let caster = Caster { style, ansi, raises: ansi && !forgiving, now: self.now };
        let mut out = Builder::with_capacity(to, array.len());
        for row in 0..array.len() {
            if active.is_some_and(|active| active.is_null(row)) {
                out.null();
            } else {
                caster.cast(column.cell(row), from, to, &mut out)?;
            }
        }
        Ok(out.finish())
    }
}

struct Caster {
    style: Style,
    ansi: bool,
    raises: bool,
    now: Option<i64>,
}

impl Caster {
    fn cast(&self, cell: Cell, from: &DataType, to: &DataType, out: &mut Builder) -> Result<()> {
        match (from, to) {
            _ if cell.is_null() => out.null(),
            (_, String) => out.write(|text| self.style.write(cell, from, text)),
            (Array(..) | Map(..), _) => {
                let (from, to) = (from.element(), to.element());
                cell.items().try_for_each(|item| self.cast(item, &from, &to, out.child(0)))?;
                out.close();
            }
            (Struct(from), Struct(to)) => {
                for (index, (from, to)) in from.iter().zip(to).enumerate() {
                    self.cast(cell.field(index), &from.data_type, &to.data_type, out.child(index))?;
                }
                out.close();
            }
            _ if from == to => out.copy(cell.column, cell.row),
            _ => match self.convert(cell, from, to) {
                Some(value) => out.value(&value),
                None if self.raises => return Err(self.failure(cell, from, to)),
                None => out.null(),
            },
        }
        Ok(())
    }

    fn convert(&self, cell: Cell, from: &DataType, to: &DataType) -> Option<Value> {
        let zone = &self.style.zone;
        match (from, to) {
            (String, Timestamp) => datetime::parse_timestamp(Arg::get(cell), zone, self.now).map(Value::Long),
            (String, _) => parse_value(Arg::get(cell), to, zone, self.ansi),
            (Boolean, Timestamp) => Some(Value::Long(bool::get(cell).into())),
            (Boolean, _) => self.exact(bool::get(cell).into(), 0, to),
            (Float | Double, _) => self.double(Arg::get(cell), to),
            (Decimal(_, scale), _) => self.exact(Arg::get(cell), (*scale).into(), to),
            (Date | Timestamp | TimestampNtz, Date | Timestamp | TimestampNtz) => {
                let local = match from {
                    Date => i64::get(cell).checked_mul(DAY)?,
                    Timestamp => zone.to_local(Arg::get(cell)),
                    _ => Arg::get(cell),
                };
                Some(Value::Long(from_local(local, to, zone)))
            }
            (Date, _) => None,
            (Timestamp, _) if to.is_integral() => self.exact(i64::get(cell).div_euclid(SECOND).into(), 0, to),
            (Timestamp, _) => self.exact(i64::get(cell).into(), 6, to),
            (DayTimeInterval(_, 3), Decimal(..)) => self.exact(i64::get(cell).into(), 6, to),
            (_, YearMonthInterval(..) | DayTimeInterval(..)) if from.is_ansi_interval() => {
                let unit = if matches!(to, DayTimeInterval(_, 3)) { 1 } else { to.interval_unit() };
                Some(Value::Long(i64::get(cell) / unit * unit))
            }
            (_, Binary) => {
                Some(Value::Binary(i64::get(cell).to_be_bytes()[8 - from.default_size() as usize..].to_vec().into()))
            }
            _ => self.exact((i64::get(cell) / from.interval_unit()).into(), 0, to),
        }
    }

    /// Casts the number `digits / 10^scale`.
    fn exact(&self, digits: i128, scale: i32, to: &DataType) -> Option<Value> {
        let shifted = |places, rounding| match places - scale {
            0 => Some(digits),
            places => decimal::shift(arrow_buffer::i256::from_i128(digits), places, rounding)?.to_i128(),
        };
        let whole = match to {
            Boolean => return Some(Value::Boolean(digits != 0)),
            Float if scale == 0 => return Some(Value::Double((digits as f32).into())),
            Float | Double => return self.double(decimal::to_double(digits, scale), to),
            Decimal(..) => return decimal::rescale(digits, scale, to.as_decimal()).map(Value::Decimal),
            Timestamp => shifted(6, Rounding::Down)?.clamp(i64::MIN.into(), i64::MAX.into()),
            DayTimeInterval(_, 3) => shifted(6, Rounding::HalfUp)?,
            YearMonthInterval(..) | DayTimeInterval(..) => {
                shifted(0, Rounding::HalfUp)?.checked_mul(to.interval_unit().into())?
            }
            _ => shifted(0, Rounding::Down)?,
        };
        let wrapped = to.wrap(whole as i64);
        (i128::from(wrapped) == whole || !self.ansi && to.is_integral()).then_some(Value::Long(wrapped))
    }

    fn double(&self, value: f64, to: &DataType) -> Option<Value> {
        Some(match to {
            Boolean => Value::Boolean(value != 0.0),
            Float => Value::Double((value as f32).into()),
            Double => Value::Double(value),
            // Spark has no decimal for these, and gives null even in ANSI mode.
            Decimal(..) if !value.is_finite() => Value::Null,
            Decimal(..) => {
                let (digits, scale) = decimal::from_double(value);
                return self.exact(digits, scale, to);
            }
            Timestamp if !value.is_finite() => return None,
            Timestamp => return self.double(value * SECOND as f64, &Long),
            _ if self.ansi && !(to.range().0 as f64..=to.range().1 as f64).contains(&value.trunc()) => return None,
            Long => Value::Long(value as i64),
            _ => Value::Long(to.wrap((value as i32).into())),
        })
    }

    #[cold]
    fn failure(&self, cell: Cell, from: &DataType, to: &DataType) -> SparkError {
        let text = self.style.text(cell, from);
        if to.is_decimal() && (*from != String || decimal::parse(datetime::trim(&text)).is_some()) {
            return errors::decimal_overflow(text, to.as_decimal());
        }
        let value = super::text::literal_sql(&cell.value(), from);
        let start = format!("The value {value} of the type {} cannot be cast to {}", quoted(from), quoted(to));
        let hint = "Use `try_cast` to get NULL instead.";
        let class = match to {
            Timestamp if text == "NaN" || text.ends_with("Infinity") => "DateTimeException",
            _ if *from != String => {
                return errors::arithmetic("CAST_OVERFLOW", "22003", format!("{start} due to an overflow. {hint}"));
            }
            YearMonthInterval(..) | DayTimeInterval(..) => {
                let condition = "INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING";
                return errors::illegal_argument(condition, "22006", format!("{start}. {hint}"));
            }
            _ if to.is_numeric() => "NumberFormatException",
            _ if to.is_datetime() => "DateTimeException",
            _ => "SparkRuntimeException",
        };
        SparkError::condition(class, "CAST_INVALID_INPUT", "22018", format!("{start} because it is malformed. {hint}"))
    }
}

/// A wall-clock time as a date or either kind of timestamp.
pub fn from_local(local: i64, to: &DataType, zone: &Zone) -> i64 {
    match to {
        Date => local.div_euclid(DAY),
        Timestamp => zone.to_instant(local),
        _ => local,
    }
}

/// Casts a string to a flat type.
pub fn parse_value(text: &str, to: &DataType, zone: &Zone, ansi: bool) -> Option<Value> {
    let trimmed = datetime::trim(text);
    Some(match to {
        Binary => Value::Binary(text.as_bytes().to_vec().into()),
        Boolean => match trimmed.to_ascii_lowercase().as_str() {
            "t" | "true" | "y" | "yes" | "1" => Value::Boolean(true),
            "f" | "false" | "n" | "no" | "0" => Value::Boolean(false),
            _ => return None,
        },
        Float | Double => Value::Double(parse_double(trimmed, *to == Float)?),
        Decimal(precision, scale) => {
            let (digits, written) = decimal::parse(trimmed)?;
            Value::Decimal(decimal::narrow(
                decimal::shift(digits, i32::from(*scale) - written, Rounding::HalfUp)?,
                *precision,
            )?)
        }
        Date => Value::Long(datetime::parse_date(text)?),
        Timestamp => Value::Long(datetime::parse_timestamp(text, zone, None)?),
        TimestampNtz => Value::Long(datetime::parse_local(text, None)?.0),
        YearMonthInterval(..) | DayTimeInterval(..) => Value::Long(interval::parse_ansi(text, to)?),
        CalendarInterval => Calendar::parse(text).map_or(Value::Null, |(interval, _)| Value::Decimal(interval.pack())),
        _ if to.physical() == Physical::Long => {
            Value::Long(parse_integer(trimmed, ansi).filter(|n| to.wrap(*n) == *n)?)
        }
        _ => Value::String(text.into()),
    })
}

/// Outside ANSI mode a fraction is dropped.
fn parse_integer(text: &str, ansi: bool) -> Option<i64> {
    text.parse().ok().or_else(|| {
        let (whole, _) =
            text.split_once('.').filter(|(_, rest)| !ansi && rest.bytes().all(|byte| byte.is_ascii_digit()))?;
        if matches!(whole, "" | "+" | "-") { Some(0) } else { whole.parse().ok() }
    })
}

/// Rust reads the same words for infinity and NaN as Spark does. Java also allows a final `d` or `f`.
fn parse_double(text: &str, float: bool) -> Option<f64> {
    let parse = |text: &str| if float { text.parse::<f32>().ok().map(f64::from) } else { text.parse().ok() };
    parse(text).or_else(|| parse(text.strip_suffix(['d', 'D', 'f', 'F']).filter(|rest| !rest.contains(['n', 'N']))?))
}
