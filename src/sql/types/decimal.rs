//! Decimals, held as unscaled 128-bit integers. Intermediate results use 256 bits.

use std::fmt::Write;

use arrow_buffer::i256;

use super::{DataType, append_number, java_digits};

pub const MAX_PRECISION: u8 = 38;
const MIN_ADJUSTED_SCALE: i32 = 6;

const POWERS: [i128; 39] = {
    let mut powers = [1; 39];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    HalfUp,
    HalfEven,
    Floor,
    Ceiling,
    Down,
}

impl DataType {
    /// The precision and scale of the narrowest decimal that holds this numeric type.
    pub fn as_decimal(&self) -> (u8, u8) {
        match self {
            Self::Decimal(precision, scale) => (*precision, *scale),
            Self::Byte => (3, 0),
            Self::Short => (5, 0),
            Self::Long => (20, 0),
            Self::Float => (14, 7),
            Self::Double => (30, 15),
            _ => (10, 0),
        }
    }
}

pub fn bounded(precision: i32, scale: i32) -> DataType {
    DataType::Decimal(precision.min(MAX_PRECISION.into()) as u8, scale.min(MAX_PRECISION.into()) as u8)
}

/// Past 38 digits, gives up decimal places to keep whole ones, but not the first six.
pub fn adjusted(precision: i32, scale: i32) -> DataType {
    let excess = (precision - i32::from(MAX_PRECISION)).max(0);
    bounded(precision, (scale - excess).max(scale.min(MIN_ADJUSTED_SCALE)))
}

#[inline]
pub fn power(digits: u8) -> i128 {
    POWERS[digits as usize]
}

#[inline]
pub fn fits(value: i128, precision: u8) -> bool {
    value.unsigned_abs() < power(precision) as u128
}

pub fn precision_of(value: i128) -> u8 {
    value.unsigned_abs().checked_ilog10().unwrap_or(0) as u8 + 1
}

/// Wasm has no wide arithmetic, so values that fit 64 bits take a far shorter way.
#[inline(always)]
fn small(value: i256) -> Option<i64> {
    value.to_i128()?.try_into().ok()
}

#[inline]
pub fn multiply(a: i256, b: i256) -> Option<i256> {
    match (small(a), small(b)) {
        (Some(a), Some(b)) => Some(i256::from_i128(i128::from(a) * i128::from(b))),
        _ => a.checked_mul(b),
    }
}

pub fn divide(dividend: i256, divisor: i256, rounding: Rounding) -> i256 {
    let (quotient, remainder) = match (small(dividend), small(divisor)) {
        (Some(dividend), Some(divisor @ 1..)) => (i256::from(dividend / divisor), i256::from(dividend % divisor)),
        _ => (dividend / divisor, dividend % divisor),
    };
    let remainder = remainder.wrapping_abs();
    let negative = dividend.is_negative() != divisor.is_negative();
    let half = remainder.cmp(&(divisor.wrapping_abs() - remainder));
    let away = match rounding {
        _ if remainder == i256::ZERO => false,
        Rounding::HalfUp => half.is_ge(),
        Rounding::HalfEven => half.is_gt() || half.is_eq() && quotient.as_i128() & 1 == 1,
        Rounding::Floor => negative,
        Rounding::Ceiling => !negative,
        Rounding::Down => false,
    };
    quotient
        + i256::from_i128(if !away {
            0
        } else if negative {
            -1
        } else {
            1
        })
}

/// `value * 10^places`, rounded. `None` on overflow.
pub fn shift(value: i256, places: i32, rounding: Rounding) -> Option<i256> {
    let unit = |digits: u32| match POWERS.get(digits as usize) {
        Some(unit) => Some(i256::from_i128(*unit)),
        None => i256::from_i128(10).checked_pow(digits),
    };
    match places {
        _ if places == 0 || value == i256::ZERO => Some(value),
        1.. => multiply(value, unit(places as u32)?),
        _ => Some(divide(value, unit(places.unsigned_abs()).unwrap_or(i256::MAX), rounding)),
    }
}

pub fn narrow(value: i256, precision: u8) -> Option<i128> {
    value.to_i128().filter(|value| fits(*value, precision))
}

/// Rounds half up from one scale to a type. `None` if the result needs more digits.
#[inline]
pub fn rescale(value: i128, from: i32, (precision, scale): (u8, u8)) -> Option<i128> {
    match i32::from(scale) - from {
        0 => fits(value, precision).then_some(value),
        places => narrow(shift(i256::from_i128(value), places, Rounding::HalfUp)?, precision),
    }
}

/// A finite double's printed digits, as an unscaled value and a scale.
pub fn from_double(value: f64) -> (i128, i32) {
    let (digits, exponent) = java_digits(value.abs(), false);
    (if value < 0.0 { -i128::from(digits) } else { digits.into() }, -exponent)
}

pub fn to_double(value: i128, scale: i32) -> f64 {
    // Both sides of the division are then exact, so it rounds correctly.
    if value.unsigned_abs() < 1 << 53 && (0..=22).contains(&scale) {
        return value as i64 as f64 / power(scale as u8) as f64;
    }
    format!("{value}e{}", -scale).parse().unwrap_or(f64::NAN)
}

/// Reads what Java's `BigDecimal` reads, giving an unscaled value and a scale. Digits past the 70th count as zeros.
pub fn parse(text: &str) -> Option<(i256, i32)> {
    let (number, exponent) = match text.split_once(['e', 'E']) {
        Some((number, exponent)) => (number, exponent.parse::<i32>().ok()?),
        None => (text, 0),
    };
    let unsigned = number.strip_prefix(['+', '-']).unwrap_or(number);
    let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let mut scale = (fraction.len() as i32).checked_sub(exponent)?;
    let mut significant = digits().skip_while(|digit| *digit == b'0');
    let mut value = i256::from(significant.by_ref().take(18).fold(0, |sum, digit| sum * 10 + i64::from(digit - b'0')));
    for (index, digit) in (18..).zip(significant) {
        if index < 70 {
            value = value * i256::from_i128(10) + i256::from_i128((digit - b'0').into());
        } else {
            scale = scale.checked_sub(1)?;
        }
    }
    Some((if number.starts_with('-') { -value } else { value }, scale.clamp(-10_000, 10_000)))
}

/// The narrowest type that holds a number as it is written.
pub fn type_of(text: &str) -> Option<DataType> {
    let (digits, scale) = parse(text)?;
    let scale = u8::try_from(scale).ok().filter(|&scale| scale <= MAX_PRECISION)?;
    Some(DataType::Decimal(precision_of(narrow(digits, MAX_PRECISION)?).max(scale), scale))
}

/// Java's `BigInteger.toByteArray`: the fewest big-endian bytes that keep the sign.
pub fn big_integer_bytes(value: i128) -> Vec<u8> {
    let spare = if value < 0 { value.leading_ones() } else { value.leading_zeros() };
    value.to_be_bytes()[(spare as usize - 1) / 8..].into()
}

pub fn write_plain(value: i128, scale: u8, out: &mut String) {
    let width = scale as usize + 1;
    match i64::try_from(value) {
        Ok(value) => append_number(out, value, width),
        Err(_) => _ = write!(out, "{}{:0width$}", if value < 0 { "-" } else { "" }, value.unsigned_abs()),
    }
    if scale > 0 {
        out.insert(out.len() - scale as usize, '.');
    }
}

/// As `BigDecimal.toString`, which uses an exponent below one millionth.
pub fn write_scientific(value: i128, scale: u8, out: &mut String) {
    let places = precision_of(value) - 1;
    let exponent = i32::from(places) - i32::from(scale);
    if exponent >= -6 {
        return write_plain(value, scale, out);
    }
    write_plain(value, places, out);
    let _ = write!(out, "E{exponent}");
}
