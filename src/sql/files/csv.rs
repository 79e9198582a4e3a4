//! The CSV options, and what they make of one field: its type, its value, and its text.

use super::csv_tokens::{Dialect, StrayQuotes};
use super::{Format, illegal_argument};
use crate::error::{Result, SparkError};
use crate::sql::expr::cast::{from_local, parse_value};
use crate::sql::expr::coercion::wider_type_without_strings;
use crate::sql::expr::errors;
use crate::sql::types::datetime::{self, DAY, Zone};
use crate::sql::types::pattern::TimePatterns;
use crate::sql::types::{Cell, DataType, StructField, Style, Value, Values, append, decimal, same_bytes};

/// An option of our own, in microseconds: a time of day without a date falls on today.
const NOW: &str = "the time";

pub struct CsvOptions {
    pub header: bool,
    pub dialect: Dialect,
    pub comment: Option<char>,
    pub line_end: Option<String>,
    null: String,
    /// The words for NaN, infinity and minus infinity.
    specials: [(String, f64); 3],
    empty: Option<String>,
    quote_all: bool,
    escape_quotes: bool,
    prefer_date: bool,
    patterns: TimePatterns,
    style: Style,
    zone_name: String,
    now: Option<i64>,
}

impl CsvOptions {
    pub fn new(format: &Format, reading: bool) -> Result<Self> {
        let character = |name: &str, default| {
            let mut chars = format.get(&name.to_lowercase()).unwrap_or(default).chars();
            let first = chars.next().filter(|&it| it != '\0');
            let text = || format!("{name} cannot be more than one character.");
            chars
                .next()
                .map_or(Ok(first), |_| Err(errors::runtime("OPTION_VALUE_EXCEEDS_ONE_CHARACTER", "22023", text())))
        };
        let (quote, escape) = (character("quote", "\"")?, character("escape", "\\")?);
        let stray_quotes = match format.get("unescapedquotehandling").map(str::to_uppercase).as_deref() {
            None | Some("STOP_AT_DELIMITER") => StrayQuotes::KeepToSeparator,
            Some("STOP_AT_CLOSING_QUOTE") => StrayQuotes::KeepToClosingQuote,
            Some("SKIP_VALUE") => StrayQuotes::Skip,
            Some("RAISE_ERROR") => StrayQuotes::Fail,
            Some(other) => return Err(SparkError::unsupported(format!("unescapedQuoteHandling={other}"))),
        };
        let limit = |name, default: i32| Ok::<_, SparkError>(format.parsed(name, "a number")?.unwrap_or(default));
        let dialect = Dialect {
            separator: separator(format.get("sep").or(format.get("delimiter")).unwrap_or(","))?,
            quote,
            escape,
            escape_of_escape: character("charToEscapeQuoteEscaping", "")?.or(escape.filter(|_| escape != quote)),
            trims_start: format.strict_flag("ignoreleadingwhitespace", !reading)?,
            trims_end: format.strict_flag("ignoretrailingwhitespace", !reading)?,
            stray_quotes,
            most_fields: limit("maxcolumns", 20480)? as usize,
            most_characters: usize::try_from(limit("maxcharspercolumn", -1)?).ok(),
        };
        format.strict_flag("inferschema", false)?;
        Ok(Self {
            header: format.strict_flag("header", false)?,
            dialect,
            comment: character("comment", "")?,
            line_end: format.get("linesep").map(String::from),
            null: format.get("nullvalue").unwrap_or("").into(),
            specials: [
                ("nanvalue", "NaN", f64::NAN),
                ("positiveinf", "Inf", f64::INFINITY),
                ("negativeinf", "-Inf", f64::NEG_INFINITY),
            ]
            .map(|(name, default, value)| (format.get(name).unwrap_or(default).into(), value)),
            empty: format.get("emptyvalue").map(String::from),
            quote_all: format.strict_flag("quoteall", false)?,
            escape_quotes: format.strict_flag("escapequotes", true)?,
            prefer_date: format.strict_flag("preferdate", true)? && !format.settings.legacy_patterns,
            patterns: TimePatterns::new(&|name| Some(format.settings.pattern(format.get(name)?, reading)))?,
            style: Style::shown(Zone::named(format.zone_name())?),
            zone_name: format.zone_name().into(),
            now: format.parsed(NOW, "a number")?,
        })
    }

    /// Whether a line is neither blank nor a comment.
    #[inline(always)]
    pub fn counts(&self, line: &str) -> bool {
        let blank = line.as_bytes().first().is_none_or(|&first| first <= b' ' && line.bytes().all(|it| it <= b' '));
        !blank && self.comment.is_none_or(|mark| !line.starts_with(mark))
    }

    /// A token's text, unless it stands for null.
    #[inline(always)]
    pub fn present<'a>(&'a self, token: Option<&'a str>) -> Option<&'a str> {
        let text = match (token?, &self.empty) {
            ("", Some(empty)) => empty,
            (text, _) => text,
        };
        if same_bytes(text.as_bytes(), self.null.as_bytes()) { None } else { Some(text) }
    }

    /// Nothing if the text does not fit the type. It is stricter than a cast: a whole number has no spaces around it.
    pub fn parse(&self, text: &str, to: &DataType) -> Option<Value> {
        let zone = &self.style.zone;
        match to {
            _ if to.is_integral() => text.parse().ok().filter(|&number| to.wrap(number) == number).map(Value::Long),
            _ if to.is_floating() => match self.specials.iter().find(|special| special.0 == text) {
                Some(special) => Some(Value::Double(special.1)),
                None => parse_floating(text, to),
            },
            DataType::Boolean => text.to_lowercase().parse().ok().map(Value::Boolean),
            DataType::Decimal(..) if text != datetime::trim(text) => None,
            DataType::Decimal(..) => parse_value(&text.replace(',', ""), to, zone, true),
            _ if to.is_datetime() => {
                let (local, written) = match self.patterns.given(to) {
                    Some(pattern) => pattern.parse(text)?,
                    None if *to == DataType::Date => return parse_value(text, to, zone, true),
                    None => {
                        let now = self.now.filter(|_| *to == DataType::Timestamp);
                        datetime::parse_local(text, now.map(|now| zone.to_local(now).div_euclid(DAY)))?
                    }
                };
                let fits = written.is_none() || *to != DataType::TimestampNtz;
                fits.then(|| Value::Long(from_local(local, to, written.as_ref().unwrap_or(zone))))
            }
            _ => parse_value(text, to, zone, true),
        }
    }

    /// The narrowest type that holds both this text and the values before it.
    pub fn infer(&self, so_far: DataType, text: &str) -> DataType {
        use DataType::{Boolean, Date, Decimal, Double, Integer, Long, String, Timestamp};
        const ORDER: [DataType; 7] = [Integer, Long, Decimal(0, 0), Double, Date, Timestamp, Boolean];
        if so_far == String {
            return String;
        }
        let fitting = |candidate: &DataType| match candidate {
            Decimal(..) => whole_decimal(text),
            Date => self.patterns.given_or_iso(&Date).parse(text).filter(|_| self.prefer_date).map(|_| Date),
            _ => self.parse(text, candidate).map(|_| candidate.clone()),
        };
        let start = ORDER.iter().position(|it| std::mem::discriminant(it) == std::mem::discriminant(&so_far));
        let found = ORDER[start.unwrap_or(0)..].iter().find_map(fitting).unwrap_or(String);
        self.merge(so_far, found)
    }

    pub fn merge(&self, a: DataType, b: DataType) -> DataType {
        if a == b {
            return a;
        }
        let own_patterns = [DataType::Date, DataType::Timestamp].iter().any(|it| self.patterns.given(it).is_some());
        match wider_type_without_strings(&a, &b, &Default::default()) {
            // The dates would not parse as timestamps.
            Some(DataType::Timestamp) if own_patterns && [&a, &b].contains(&&DataType::Date) => DataType::String,
            wider => wider.unwrap_or(DataType::String),
        }
    }

    /// Appends a value as the field at this position of its line.
    pub fn write_row(&self, row: Cell, fields: &[StructField], out: &mut String) {
        let mut text = String::with_capacity(64);
        for (position, StructField { data_type, .. }) in fields.iter().enumerate() {
            let cell = row.field(position);
            let field = match &cell.column.values {
                _ if cell.is_null() => None,
                Values::String(values) => Some(values.value(cell.row)),
                _ => Some(self.text(cell, data_type, &mut text)),
            };
            self.write_text(position, field, out);
        }
    }

    fn text<'a>(&self, cell: Cell, data_type: &DataType, text: &'a mut String) -> &'a str {
        text.clear();
        match (&cell.column.values, data_type) {
            (Values::Long(values), _) if data_type.is_datetime() => {
                self.patterns.write(values[cell.row], data_type, &self.style.zone, &self.zone_name, text);
            }
            (Values::Decimal(values), DataType::Decimal(_, scale)) => {
                decimal::write_scientific(values[cell.row], *scale, text);
            }
            _ => self.style.write(cell, data_type, text),
        }
        text
    }

    pub fn write_text(&self, position: usize, text: Option<&str>, out: &mut String) {
        let Dialect { separator, escape, escape_of_escape, .. } = &self.dialect;
        append(out, if position > 0 { separator } else { "" });
        let mut field = text.unwrap_or(&self.null);
        if self.dialect.trims_start {
            field = field.trim_start_matches(|it| it <= ' ');
        }
        if self.dialect.trims_end {
            field = field.trim_end_matches(|it| it <= ' ');
        }
        if field.is_empty() && text.is_some() {
            match &self.empty {
                Some(empty) if self.quote_all => field = empty,
                empty => return out.push_str(empty.as_deref().unwrap_or("\"\"")),
            }
        }
        let (quote, line_end) = (self.dialect.quote.unwrap_or('\0'), self.line_end.as_deref().unwrap_or("\n"));
        let special = |it| it == '\n' || it == '\r' || it == quote && self.escape_quotes;
        let marks = [quote.encode_utf8(&mut [0; 4]).as_bytes()[0], separator.bytes().next().unwrap_or(0)];
        let has_mark = field.bytes().any(|byte| byte < b' ' || byte == marks[0] || byte == marks[1]);
        let needs_quotes = self.quote_all
            || has_mark && (field.contains(special) || field.contains(separator.as_str()))
            || self.line_end.is_some() && field.contains(line_end)
            || field.starts_with(quote)
            || position == 0 && field.starts_with(self.comment.unwrap_or('#'));
        if !needs_quotes {
            return append(out, field);
        }
        out.push(quote);
        for character in field.chars() {
            match character {
                '\n' => out.push_str(line_end),
                _ if character == quote => out.extend([escape.unwrap_or('\0'), quote]),
                _ if Some(character) == *escape => out.extend(escape_of_escape.iter().chain([&character])),
                _ => out.push(character),
            }
        }
        out.push(quote);
    }
}

/// As Java reads it, which takes "NaN" and "Infinity" only as spelt here.
pub fn parse_floating(text: &str, to: &DataType) -> Option<Value> {
    let word = datetime::trim(text).trim_start_matches(['+', '-']);
    let is_number = !word.starts_with(char::is_alphabetic) || word == "NaN" || word == "Infinity";
    is_number.then(|| parse_value(text, to, &Zone::UTC, true))?
}

/// The decimal type of a number without a fraction.
pub fn whole_decimal(text: &str) -> Option<DataType> {
    decimal::type_of(text).filter(|found| matches!(found, DataType::Decimal(_, 0)))
}

/// The option may spell a character with a backslash.
fn separator(written: &str) -> Result<String> {
    let (mut separator, mut chars) = (String::new(), written.chars());
    while let Some(character) = chars.next() {
        separator.push(match (character, if character == '\\' { chars.next() } else { None }) {
            ('\\', None) => return Err(illegal_argument("A single backslash is prohibited as a delimiter.")),
            (_, None) => character,
            (_, Some('t')) => '\t',
            (_, Some('r')) => '\r',
            (_, Some('b')) => '\x08',
            (_, Some('f')) => '\x0c',
            (_, Some(plain @ ('"' | '\'' | '\\'))) => plain,
            (_, Some(other)) => {
                let (kind, text) = ("UNSUPPORTED_SPECIAL_CHARACTER", format!("The delimiter cannot hold \\{other}."));
                return Err(errors::illegal_argument(&format!("INVALID_DELIMITER_VALUE.{kind}"), "42602", text));
            }
        });
    }
    if separator.is_empty() { Err(illegal_argument("Delimiter cannot be empty")) } else { Ok(separator) }
}
