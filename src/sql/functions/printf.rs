//! `format_string` and `format_number`, after Java's `Formatter` and `DecimalFormat`.

use std::fmt::Write;

use arrow_array::ArrayRef;
use arrow_buffer::i256;

use super::regex_dialect::compile;
use super::string::offset;
use super::{Args, Function, Latest, Output, scalar};
use crate::error::{Result, SparkError};
use crate::sql::types::decimal::{self, Rounding};
use crate::sql::types::{Cell, DataType, Style, Value, append, append_number};

pub const FUNCTIONS: &[Function] = &[
    scalar("format_string printf", "string, any... -> string", format_string).null_with_first(),
    scalar("format_number", "any, int/string -> string?", format_number).typed(|call| match call.type_of(0) {
        DataType::String => Err(call.wrong_type(0, "numeric")),
        _ => call.require(0, "numeric"),
    }),
];

const SPECIFIER: &str = r"%(?:(\d+)\$)?([-#+ 0,(<]*)(\d+)?(?:\.(\d+))?([a-zA-Z%])?";

fn invalid(text: String) -> SparkError {
    SparkError::new("IllegalArgumentException", text)
}

/// A width or a precision, if there is one. Rust's formatter takes none beyond 16 bits.
fn size(digits: &str) -> Result<Option<usize>> {
    let refused = || SparkError::unsupported(format!("a width or a precision of {digits} in a format"));
    let parsed = || digits.parse::<i16>().map(|size| size as usize).map_err(|_| refused());
    (!digits.is_empty()).then(parsed).transpose()
}

fn format_string(a: &Args) -> Result<ArrayRef> {
    let (style, mut text) = (Style::cast(a.zone()?, false), String::new());
    let types: Vec<DataType> = (0..a.count()).map(|index| a.type_of(index)).collect();
    let mut latest = Latest::NONE;
    a.build(&mut |row, out| {
        let Some(format) = a.get::<Option<&str>>(0, row) else { return None::<&str>.push_to(out) };
        let (specifiers, rest) = latest.try_of(format, |format| parse_format(format, a.count()))?;
        text.clear();
        for specifier in specifiers {
            append(&mut text, specifier.before);
            specifier.write(a.cell(specifier.argument, row), &types[specifier.argument], &style, &mut text)?;
        }
        append(&mut text, rest);
        text.as_str().push_to(out)
    })
}

/// The specifiers, and the text after the last. The format is the first of `arguments`.
fn parse_format(format: &str, arguments: usize) -> Result<(Vec<Specifier<'_>>, &str)> {
    let (mut specifiers, mut end, mut ordinary, mut argument) = (Vec::new(), 0, 0, 0);
    for found in compile(SPECIFIER)?.captures_iter(format).flatten() {
        let [whole, position, flags, width, precision, conversion] =
            [0, 1, 2, 3, 4, 5].map(|n| found.get(n).map_or("", |g| g.as_str()));
        let range = found.get(0).map_or(0..0, |whole| whole.range());
        let before = &format[std::mem::replace(&mut end, range.end)..range.start];
        let (width, precision) = (size(width)?.unwrap_or(0), size(precision)?);
        if !matches!(conversion, "%" | "n") {
            if !flags.contains('<') {
                ordinary += usize::from(position.is_empty());
                argument = position.parse().unwrap_or(ordinary);
            }
            if !(1..arguments).contains(&argument) {
                return Err(invalid(format!("Format specifier '{whole}' has no argument.")));
            }
        }
        specifiers.push(Specifier { before, argument, flags, width, precision, conversion });
    }
    Ok((specifiers, &format[end..]))
}

struct Specifier<'a> {
    /// The text since the previous one.
    before: &'a str,
    argument: usize,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    conversion: &'a str,
}

impl Specifier<'_> {
    fn has(&self, flag: u8) -> bool {
        self.flags.bytes().any(|it| it == flag)
    }

    fn write(&self, cell: Cell, data_type: &DataType, style: &Style, out: &mut String) -> Result<()> {
        let start = out.len();
        self.convert(cell, data_type, style, out)?;
        if self.conversion.starts_with(char::is_uppercase) {
            let upper = out.split_off(start).to_uppercase();
            out.push_str(&upper);
        }
        if self.width > 0 {
            let missing = self.width.saturating_sub(out[start..].chars().count());
            pad(out, if self.has(b'-') { out.len() } else { start }, " ", missing);
        }
        Ok(())
    }

    fn convert(&self, cell: Cell, data_type: &DataType, style: &Style, out: &mut String) -> Result<()> {
        let start = out.len();
        let unsigned = |value: i64| value as u64 & u64::MAX >> (64 - 8 * data_type.default_size());
        let kind = self.conversion.chars().next().unwrap_or(' ').to_ascii_lowercase();
        let value = if *data_type == DataType::String && !cell.is_null() { None } else { Some(cell.value()) };
        match (kind, &value) {
            ('%', _) => out.push('%'),
            ('n', _) if self.conversion == "n" => out.push('\n'),
            ('b', _) => _ = write!(out, "{}", !matches!(value, Some(Value::Null | Value::Boolean(false)))),
            (_, Some(Value::Null)) => out.push_str("null"),
            // The formatter sees a date as its number of days.
            ('s', &Some(Value::Long(value))) => append_number(out, value, 1),
            ('s', _) => style.write(cell, data_type, out),
            ('c', &Some(Value::Long(code))) => out.extend(char::from_u32(code as u32)),
            ('d', &Some(Value::Long(value))) => {
                self.signed(value < 0, out, &|out| append(out, itoa::Buffer::new().format(value.unsigned_abs())))
            }
            ('x', &Some(Value::Long(value))) => {
                let prefix = if self.has(b'#') { "0x" } else { "" };
                self.signed(false, out, &|out| _ = write!(out, "{prefix}{:x}", unsigned(value)))
            }
            ('o', &Some(Value::Long(value))) => {
                self.signed(false, out, &|out| _ = write!(out, "{:o}", unsigned(value)))
            }
            ('f' | 'e', Some(Value::Double(value))) if !value.is_finite() => style.write(cell, data_type, out),
            ('f' | 'e', &Some(Value::Double(value))) => {
                self.signed(value.is_sign_negative(), out, &|out| self.real(kind, decimal::from_double(value), out))
            }
            ('g' | 'a' | 'h' | 't', _) => return Err(SparkError::unsupported(format!("%{kind} in format_string"))),
            _ => return Err(invalid(format!("%{kind} cannot format a value of the type {}.", data_type.sql()))),
        }
        if let Some(most) = self.precision.filter(|_| matches!(kind, 'b' | 's') || cell.is_null()) {
            out.truncate(start + offset(&out[start..], most));
        }
        Ok(())
    }

    fn real(&self, kind: char, (digits, scale): (i128, i32), out: &mut String) {
        let (start, places) = (out.len(), self.precision.unwrap_or(6));
        if kind == 'f' {
            return fixed(digits, scale, places, Rounding::HalfUp, out);
        }
        let mut leading = i32::from(decimal::precision_of(digits)) - 1;
        fixed(digits, leading, places, Rounding::HalfUp, out);
        if out[start..].starts_with("10") {
            leading += 1;
            out.truncate(start);
            fixed(digits, leading, places, Rounding::HalfUp, out);
        }
        _ = write!(out, "e{:+03}", if digits == 0 { 0 } else { leading - scale });
    }

    fn signed(&self, negative: bool, out: &mut String, write_digits: &dyn Fn(&mut String)) {
        let (before, after) = match negative {
            true if self.has(b'(') => ("(", ")"),
            true => ("-", ""),
            false if self.has(b'+') => ("+", ""),
            false => (if self.has(b' ') { " " } else { "" }, ""),
        };
        append(out, before);
        let start = out.len();
        write_digits(out);
        if self.has(b',') {
            group(out, start, 3);
        }
        append(out, after);
        if self.has(b'0') {
            pad(out, start, "0", self.width.saturating_sub(before.len() + out.len() - start));
        }
    }
}

fn pad(out: &mut String, at: usize, mark: &str, count: usize) {
    if count > 0 {
        out.insert_str(at, &mark.repeat(count));
    }
}

/// Writes the magnitude of `digits / 10^scale`, with exactly this many decimal places.
fn fixed(digits: i128, scale: i32, places: usize, rounding: Rounding, out: &mut String) {
    let (start, kept) = (out.len(), scale.min(places as i32));
    let rounded = decimal::shift(i256::from_i128(digits.abs()), kept - scale, rounding).unwrap_or_default();
    decimal::write_plain(rounded.as_i128(), 0, out);
    if rounded != i256::ZERO {
        (kept..places as i32).for_each(|_| out.push('0'));
    }
    pad(out, start, "0", (start + places + 1).saturating_sub(out.len()));
    if places > 0 {
        out.insert(out.len() - places, '.');
    }
}

/// How many digits the number that begins at `start` has before its point.
fn whole_length(text: &str, start: usize) -> usize {
    text[start..].bytes().take_while(|byte| *byte != b'.').count()
}

/// Puts commas in the whole part of the number that begins at `start`.
fn group(out: &mut String, start: usize, size: usize) {
    let whole = whole_length(out, start);
    (size..whole).step_by(size).for_each(|from_point| out.insert(start + whole - from_point, ','));
}

/// A `DecimalFormat` pattern, such as `$#,##0.00`.
struct NumberPattern<'a> {
    prefix: &'a str,
    suffix: &'a str,
    grouping: Option<usize>,
    whole_digits: usize,
    least_places: usize,
    most_places: usize,
}

impl<'a> NumberPattern<'a> {
    fn places(places: usize) -> Self {
        Self { prefix: "", suffix: "", grouping: Some(3), whole_digits: 1, least_places: places, most_places: places }
    }

    fn parse(pattern: &'a str) -> Result<Self> {
        let is_digit = |c: char| "#0,.".contains(c);
        let (prefix, rest) = pattern.split_at(pattern.find(is_digit).unwrap_or(pattern.len()));
        let (number, suffix) = rest.split_at(rest.find(|c| !is_digit(c)).unwrap_or(rest.len()));
        if pattern.contains([';', '\'', '‰', '¤']) || suffix.contains(is_digit) || number.is_empty() {
            return Err(SparkError::unsupported(format!("the pattern '{pattern}' in format_number")));
        }
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let grouping = whole.rsplit_once(',').map(|(_, last)| last.len()).filter(|size| *size > 0);
        let whole_digits = if number.contains('0') { whole.matches('0').count() } else { whole.len().min(1) };
        Ok(Self {
            prefix,
            suffix,
            grouping,
            whole_digits,
            least_places: fraction.matches('0').count(),
            most_places: fraction.len(),
        })
    }

    fn write(&self, value: Value, scale: i32, out: &mut String) {
        let negative = match value {
            Value::Double(value) if value.is_nan() => return out.push_str("NaN"),
            Value::Double(value) => value.is_sign_negative(),
            Value::Decimal(digits) => digits < 0,
            _ => value.as_long().is_some_and(i64::is_negative),
        };
        append(out, if negative { "-" } else { "" });
        append(out, self.prefix);
        if value.as_double().is_some_and(f64::is_infinite) {
            out.push('∞');
        } else {
            let start = out.len();
            self.write_digits(value, scale, out);
            self.fit(out, start);
        }
        append(out, self.suffix);
    }

    fn write_digits(&self, value: Value, scale: i32, out: &mut String) {
        let percent = self.prefix.bytes().chain(self.suffix.bytes()).any(|byte| byte == b'%');
        let (digits, scale) = match value {
            Value::Double(value) => {
                let magnitude = value.abs() * if percent { 100.0 } else { 1.0 };
                let (digits, scale) = decimal::from_double(magnitude);
                // What looks like a tie in print is settled by the exact binary value.
                if scale == self.most_places as i32 + 1 && digits % 10 == 5 {
                    return out.push_str(&format!("{magnitude:.0$}", self.most_places));
                }
                (digits, scale)
            }
            Value::Decimal(digits) => (digits, scale - 2 * i32::from(percent)),
            other => (other.as_long().unwrap_or(0).into(), scale - 2 * i32::from(percent)),
        };
        fixed(digits, scale, self.most_places, Rounding::HalfEven, out);
    }

    /// Gives the number that begins at `start` the pattern's zeros and commas.
    fn fit(&self, out: &mut String, start: usize) {
        let mut places = self.most_places;
        while places > self.least_places && out.ends_with('0') {
            places -= usize::from(out.pop().is_some());
        }
        if out.ends_with('.') {
            out.pop();
        }
        if out[start..].starts_with('0') {
            out.remove(start);
        }
        let wanted = self.whole_digits.max((places == 0).into());
        pad(out, start, "0", wanted.saturating_sub(whole_length(out, start)));
        self.grouping.into_iter().for_each(|size| group(out, start, size));
    }
}

fn format_number(a: &Args) -> Result<ArrayRef> {
    let (scale, mut text) = (a.type_of(0).as_decimal().1.into(), String::new());
    a.build(&mut |row, out| {
        let pattern = match (a.get::<&str>(1, row), a.get::<i64>(1, row)) {
            (_, ..0) => return None::<&str>.push_to(out),
            ("", places) => NumberPattern::places(places.min(340) as usize),
            (pattern, _) => NumberPattern::parse(pattern)?,
        };
        text.clear();
        pattern.write(a.cell(0, row).value(), scale, &mut text);
        text.as_str().push_to(out)
    })
}
