//! JSON to and from Spark's values, under the JSON data source's options.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::syntax::{Json, Leniency, is_integer, write_all, write_name, write_string};
use crate::error::{Result, SparkError};
use crate::sql::expr::cast::{from_local, parse_value};
use crate::sql::expr::coercion::wider_type_without_strings;
use crate::sql::expr::{Settings, errors};
use crate::sql::functions::Arg;
use crate::sql::types::DataType::{self, *};
use crate::sql::types::datetime::{SECOND, Zone};
use crate::sql::types::pattern::TimePatterns;
use crate::sql::types::{Cell, StructField, Style, Value, decimal};

pub struct Options {
    pub leniency: Leniency,
    pub fail_fast: bool,
    pub corrupt_column: std::string::String,
    ignore_null_fields: bool,
    primitives_as_string: bool,
    prefers_decimal: bool,
    infers_timestamps: bool,
    patterns: TimePatterns,
    zone_name: std::string::String,
    style: Style,
}

impl Options {
    pub fn new(given: &[(&str, &str)], settings: &Settings, parsing: bool) -> Result<Self> {
        let last = |name: &str| given.iter().rfind(|option| option.0.eq_ignore_ascii_case(name));
        let mut options = Self {
            leniency: Leniency::default(),
            fail_fast: false,
            corrupt_column: "_corrupt_record".into(),
            ignore_null_fields: true,
            primitives_as_string: false,
            prefers_decimal: false,
            infers_timestamps: false,
            patterns: TimePatterns::new(&|name| Some(settings.pattern(last(name)?.1, parsing)))?,
            zone_name: settings.time_zone.to_string(),
            style: Style::cast(Zone::UTC, false),
        };
        given.iter().try_for_each(|(name, value)| options.set(name, value))?;
        options.style.zone = Zone::named(&options.zone_name)?;
        Ok(options)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let on = value.eq_ignore_ascii_case("true");
        match name.to_lowercase().as_str() {
            "allowsinglequotes" => self.leniency.single_quotes = on,
            "allowunquotedfieldnames" => self.leniency.unquoted_names = on,
            "allownumericleadingzeros" => self.leniency.leading_zeros = on,
            "allowunquotedcontrolchars" => self.leniency.control_characters = on,
            "allownonnumericnumbers" => self.leniency.non_numbers = on,
            "allowcomments" => self.leniency.comments = on,
            "allowbackslashescapinganycharacter" => self.leniency.any_escape = on,
            "prefersdecimal" => self.prefers_decimal = on,
            "infertimestamp" => self.infers_timestamps = on,
            "ignorenullfields" => self.ignore_null_fields = on,
            "primitivesasstring" => self.primitives_as_string = on,
            "columnnameofcorruptrecord" => self.corrupt_column = value.into(),
            "timezone" => self.zone_name = value.into(),
            // `TimePatterns` reads these.
            "dateformat" | "timestampformat" | "timestampntzformat" => {}
            "mode" if value.eq_ignore_ascii_case("dropmalformed") => {
                return Err(errors::analysis(
                    "PARSE_MODE_UNSUPPORTED",
                    "42601",
                    "The mode must be PERMISSIVE or FAILFAST.",
                ));
            }
            "mode" => self.fail_fast = value.eq_ignore_ascii_case("failfast"),
            // A single value is one record however many lines it has.
            "multiline" => {}
            _ => return Err(SparkError::unsupported(format!("the JSON option {name}"))),
        }
        Ok(())
    }

    /// Fields that do not fit their type become null, and set `malformed`. `None` if the value itself does not fit.
    pub fn read(&self, json: &Json, data_type: &DataType, malformed: &mut bool) -> Option<Value> {
        let mut part = |json: &Json, data_type: &DataType| {
            self.read(json, data_type, malformed).unwrap_or_else(|| {
                *malformed = true;
                Value::Null
            })
        };
        let zone = &self.style.zone;
        Some(match (json, data_type) {
            (Json::Null, _) => Value::Null,
            (_, String) => Value::String(json.text()),
            (Json::Boolean(value), Boolean) => Value::Boolean(*value),
            (Json::Number(seconds), Timestamp) => Value::Long(seconds.parse::<i64>().ok()?.wrapping_mul(SECOND)),
            (Json::Number(digits), _) if data_type.is_numeric() => parse_value(digits, data_type, zone, true)?,
            (Json::String(text), Decimal(..)) => parse_value(&text.replace(',', ""), data_type, zone, true)?,
            (Json::String(text), Float | Double) if text.ends_with(['N', 'F', 'y']) => {
                parse_value(text, data_type, zone, true)?
            }
            (Json::String(text), Binary) => Value::Binary(STANDARD.decode(text.as_bytes()).ok()?.into()),
            (Json::String(text), Date | Timestamp | TimestampNtz) => match self.patterns.given(data_type) {
                Some(pattern) => {
                    let (local, written) = pattern.parse(text)?;
                    Value::Long(from_local(local, data_type, written.as_ref().unwrap_or(zone)))
                }
                None => parse_value(text, data_type, zone, true)?,
            },
            (Json::String(text), _) if data_type.is_ansi_interval() => parse_value(text, data_type, zone, true)?,
            (Json::Array(items), Array(element, _)) => {
                Value::List(items.iter().map(|item| self.read(item, element, malformed)).collect::<Option<_>>()?)
            }
            (Json::Object(entries), Map(_, value, _)) => {
                let entry = |(key, json): &(std::borrow::Cow<str>, Json)| {
                    Some(Value::Struct(vec![Value::String(key.to_string()), self.read(json, value, malformed)?]))
                };
                Value::List(entries.iter().map(entry).collect::<Option<_>>()?)
            }
            (Json::Object(_), Struct(_) | Vector | Matrix) => Value::Struct(
                data_type
                    .fields()
                    .iter()
                    .map(|field| json.field(&field.name).map_or(Value::Null, |json| part(json, &field.data_type)))
                    .collect(),
            ),
            _ => return None,
        })
    }

    pub fn write(&self, cell: Cell, data_type: &DataType, out: &mut std::string::String) {
        match data_type {
            _ if cell.is_null() => out.push_str("null"),
            String => write_string(Arg::get(cell), out),
            Binary => write_string(&STANDARD.encode(<&[u8]>::get(cell)), out),
            Date | Timestamp | TimestampNtz => {
                let mut text = Default::default();
                self.patterns.write(Arg::get(cell), data_type, &self.style.zone, &self.zone_name, &mut text);
                write_string(&text, out);
            }
            Array(element, _) => write_all(['[', ']'], cell.items(), out, |item, out| self.write(item, element, out)),
            Map(key, value, _) => write_all(['{', '}'], cell.items(), out, |entry, out| {
                write_name(&self.key(entry.field(0), key), out);
                self.write(entry.field(1), value, out);
            }),
            Struct(_) | Vector | Matrix => {
                let shown = data_type
                    .fields()
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| !(self.ignore_null_fields && cell.field(*index).is_null()));
                write_all(['{', '}'], shown, out, |(index, field), out| {
                    write_name(&field.name, out);
                    self.write(cell.field(index), &field.data_type, out);
                });
            }
            _ if *data_type == Boolean || data_type.is_numeric() && f64::get(cell).is_finite() => {
                self.style.write(cell, data_type, out)
            }
            _ => write_string(&self.style.text(cell, data_type), out),
        }
    }

    /// A key is written as its internal value: a date as its number of days, and a struct as a list.
    fn key(&self, cell: Cell, data_type: &DataType) -> std::string::String {
        let Struct(fields) = data_type else {
            return self.style.text(cell, if data_type.is_datetime() { &Long } else { data_type });
        };
        let mut out = Default::default();
        write_all(['[', ']'], fields.iter().enumerate(), &mut out, |(index, field), out| {
            out.push_str(&self.key(cell.field(index), &field.data_type))
        });
        out
    }

    /// Whether a type that came of inferring and merging would stay as it is. Most records tell nothing new.
    pub fn fits(&self, json: &Json, known: &DataType) -> bool {
        match (json, known) {
            (Json::Null, _) | (_, String) => true,
            (Json::Array(items), Array(element, _)) => items.iter().all(|item| self.fits(item, element)),
            (Json::Object(entries), Struct(fields)) => entries.iter().all(|(name, json)| {
                let place = fields.binary_search_by(|field| field.name.as_str().cmp(name));
                place.is_ok_and(|place| self.fits(json, &fields[place].data_type))
            }),
            (Json::Number(digits), Long) if !self.primitives_as_string && digits.len() < 19 => is_integer(digits),
            _ => matches!(
                (self.infer(json), known),
                (Null, _) | (Long, Long | Double) | (Double, Double) | (Boolean, Boolean)
            ),
        }
    }

    /// What nothing is known about has the null type, until [`settle`].
    pub fn infer(&self, json: &Json) -> DataType {
        match json {
            Json::Null => Null,
            Json::Array(items) => DataType::array(items.iter().map(|item| self.infer(item)).fold(Null, merge), true),
            Json::Object(fields) => {
                merge_fields(fields.iter().map(|(name, json)| StructField::new(name.as_ref(), self.infer(json), true)))
            }
            Json::String(text) if text.is_empty() => Null,
            Json::String(text)
                if self.prefers_decimal
                    && let Some(exact) = decimal::type_of(text) =>
            {
                exact
            }
            Json::String(_) if self.infers_timestamps && self.read(json, &Timestamp, &mut false).is_some() => Timestamp,
            Json::Boolean(_) if !self.primitives_as_string => Boolean,
            Json::Number(digits) if !self.primitives_as_string => match digits.trim_start_matches('-').len() {
                _ if digits.parse::<i64>().is_ok() => Long,
                precision @ ..=38 if is_integer(digits) => Decimal(precision as u8, 0),
                _ if self.prefers_decimal => decimal::type_of(digits).unwrap_or(Double),
                _ => Double,
            },
            _ => String,
        }
    }
}

pub fn merge(a: DataType, b: DataType) -> DataType {
    match (a, b) {
        (Struct(a), Struct(b)) => merge_fields(a.into_iter().chain(b)),
        (Array(a, _), Array(b, _)) => DataType::array(merge(*a, *b), true),
        (a, b) => wider_type_without_strings(&a, &b, &Settings::default()).unwrap_or(String),
    }
}

/// Sorted by name.
fn merge_fields(fields: impl Iterator<Item = StructField>) -> DataType {
    let mut merged = std::collections::BTreeMap::new();
    for field in fields {
        let known = merged.remove(&field.name).unwrap_or_default();
        merged.insert(field.name, merge(known, field.data_type));
    }
    Struct(merged.into_iter().map(|(name, data_type)| StructField::new(name, data_type, true)).collect())
}

/// Makes strings of what stayed unknown, and drops structs without fields.
pub fn settle(data_type: DataType) -> Option<DataType> {
    match data_type {
        Null => Some(String),
        Array(element, _) => Some(DataType::array(settle(*element)?, true)),
        Struct(fields) => {
            let settled = |field: StructField| Some(StructField::new(field.name, settle(field.data_type)?, true));
            Some(Struct(fields.into_iter().filter_map(settled).collect()))
                .filter(|settled| !settled.fields().is_empty())
        }
        known => Some(known),
    }
}
