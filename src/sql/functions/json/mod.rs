//! Functions of JSON text.

pub mod convert;
pub mod syntax;

use arrow_array::ArrayRef;

use self::convert::Options;
use self::syntax::{Json, Leniency};
use super::generator::{generator, push_rows, yields};
use super::{Arg, Args, Function, scalar};
use crate::error::{Result, SparkError};
use crate::sql::expr::{Call, errors};
use crate::sql::types::{DataType, StructField, Value, quote};

pub const FUNCTIONS: &[Function] = &[
    scalar("from_json", "string, const string, const map<string,string>? -> _?", from_json)
        .typed(type_from_json)
        .named("from_json({0})"),
    scalar("to_json", "struct/array/map, const map<string,string>? -> string?", |a| {
        let (options, data_type) = (options(a.call, 1)?, a.type_of(0));
        a.write(|row, out| options.write(a.cell(0, row), &data_type, out))
    })
    .named("to_json({0})")
    .in_plans("to_json({0}, {zone})"),
    scalar("schema_of_json", "const string, const map<string,string>? -> string", schema_of_json)
        .named("schema_of_json({0})"),
    scalar("get_json_object", "string, string -> string?", |a| a.map2(get_json_object)),
    scalar("json_array_length", "string -> int?", |a| {
        a.map1(|text| if let Json::Array(items) = parse(text)? { Some(items.len()) } else { None })
    }),
    scalar("json_object_keys", "string -> array<string>?", |a| {
        a.map1(|text| {
            if let Json::Object(fields) = parse(text)? {
                Some(fields.into_iter().map(|field| field.0).collect::<Vec<_>>())
            } else {
                None
            }
        })
    }),
    generator("json_tuple", "string, string, string...", json_tuple).sees_nulls().typed(|call| {
        yields(
            call,
            (0..call.args.len() - 1)
                .map(|index| StructField::new(format!("c{index}"), DataType::String, true))
                .collect(),
        )
    }),
];

fn parse(text: &str) -> Option<Json<'_>> {
    Json::parse(text, Leniency { control_characters: true, non_numbers: false, ..Leniency::default() })
        .map(|(json, _)| json)
}

fn options(call: &Call, index: usize) -> Result<Options> {
    let given = call.options(index)?;
    let given: Vec<_> = given.iter().map(|(name, value)| (name.as_str(), value.as_str())).collect();
    Options::new(&given, &call.settings, call.name == "from_json")
}

/// Whether it has a map whose keys are not strings, which cannot be read from JSON.
pub fn has_other_keys(schema: &DataType) -> bool {
    schema.exists(&|part| matches!(part, DataType::Map(key, ..) if **key != DataType::String))
}

fn type_from_json(call: &mut Call) -> Result<()> {
    let schema = DataType::parse(call.constant(1)?.as_str().unwrap_or_default())?;
    if !schema.is_nested() {
        return Err(call.mismatch("INVALID_JSON_SCHEMA", "The schema must be a struct, an array or a map."));
    }
    if has_other_keys(&schema) {
        return Err(call.mismatch("INVALID_JSON_MAP_KEY_TYPE", "The keys of a map in JSON must be strings."));
    }
    check_corrupt_column(schema.fields(), &options(call, 2)?.corrupt_column)?;
    call.returns(schema.as_nullable())
}

/// The column that gets the text of malformed records, if the schema has it, must be able to hold that.
pub fn check_corrupt_column(fields: &[StructField], name: &str) -> Result<()> {
    if fields.iter().find(|field| field.name == name).is_none_or(|field| field.data_type == DataType::String) {
        return Ok(());
    }
    let text = format!("The column {} for corrupt records must be a string.", quote(name));
    Err(errors::analysis("INVALID_CORRUPT_RECORD_TYPE", "42804", text))
}

pub fn malformed(text: &str) -> SparkError {
    let problem = format!(
        "Malformed records are detected in record parsing: {text}. To get NULL instead, use the mode PERMISSIVE."
    );
    SparkError::condition(
        "org.apache.spark.SparkException",
        "MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION",
        "22023",
        problem,
    )
}

fn from_json(a: &Args) -> Result<ArrayRef> {
    let (options, schema) = (options(a.call, 2)?, &a.call.data_type);
    let corrupt_column = schema.fields().iter().position(|field| field.name == options.corrupt_column);
    a.map1(|text: &str| {
        if text.trim().is_empty() {
            return Ok(Value::Null);
        }
        let mut is_malformed = false;
        let read = Json::parse(text, options.leniency).and_then(|(json, _)| match (json, schema) {
            (object @ Json::Object(_), DataType::Array(..)) => {
                options.read(&Json::Array(vec![object]), schema, &mut is_malformed)
            }
            (json, _) => options.read(&json, schema, &mut is_malformed).filter(|value| !value.is_null()),
        });
        is_malformed |= read.is_none();
        let mut value = read
            .or(matches!(schema, DataType::Struct(_)).then(|| Value::Struct(vec![Value::Null; schema.fields().len()])));
        if let (true, Some(index), Some(Value::Struct(fields))) = (is_malformed, corrupt_column, &mut value) {
            fields[index] = Value::String(text.into());
        }
        if is_malformed && options.fail_fast { Err(malformed(text)) } else { Ok(value.unwrap_or_default()) }
    })
}

fn schema_of_json(a: &Args) -> Result<ArrayRef> {
    let options = options(a.call, 1)?;
    a.map1(|text: &str| {
        let invalid = || {
            errors::runtime("MALFORMED_RECORD_IN_PARSING.WITHOUT_SUGGESTION", "22023", format!("{text} is not JSON."))
        };
        let inferred = options.infer(&Json::parse(text, options.leniency).ok_or_else(invalid)?.0);
        let empty = if matches!(inferred, DataType::Array(..)) { "ARRAY<STRUCT<>>" } else { "STRUCT<>" };
        Ok(convert::settle(inferred).map_or(empty.into(), |schema| schema.sql()))
    })
}

fn json_tuple(a: &Args) -> Result<ArrayRef> {
    a.build(&mut |row, out| {
        let json = a.get::<Option<&str>>(0, row).and_then(parse);
        let field = |name| {
            json.as_ref()?.field(Option::<&str>::get(name)?).filter(|field| **field != Json::Null).map(Json::text)
        };
        push_rows([a.cells(1, row).map(field)].into_iter(), out)
    })
}

enum Step<'a> {
    Field(&'a str),
    Index(usize),
    Every,
}

/// `$`, then any of `.name`, `['name']`, `[0]` and `[*]`.
fn parse_path(path: &str) -> Option<Vec<Step<'_>>> {
    let (mut steps, mut rest) = (Vec::new(), path.strip_prefix('$')?);
    while !rest.is_empty() {
        let step;
        (step, rest) = if let Some(named) = rest.strip_prefix('.') {
            let (name, rest) = named.split_at(named.find(['.', '[']).unwrap_or(named.len()));
            (Step::Field(Some(name).filter(|name| !name.is_empty())?), rest)
        } else if let Some(quoted) = rest.strip_prefix("['") {
            quoted.split_once("']").map(|(name, rest)| (Step::Field(name), rest))?
        } else {
            let (index, rest) = rest.strip_prefix('[')?.split_once(']')?;
            (if index == "*" { Step::Every } else { Step::Index(index.parse().ok()?) }, rest)
        };
        steps.push(step);
    }
    Some(steps)
}

/// The outermost `[*]` gives a single match bare, and several as an array.
fn follow<'a>(json: &Json<'a>, steps: &[Step], outermost: bool) -> Option<Json<'a>> {
    match (json, steps) {
        (_, []) => Some(json.clone()),
        (_, [Step::Field(name), rest @ ..]) => {
            follow(json.field(name).filter(|field| **field != Json::Null)?, rest, outermost)
        }
        (Json::Array(items), [Step::Index(index), rest @ ..]) => {
            follow(items.get(*index)?, rest, outermost && !matches!(rest, [Step::Every, ..]))
        }
        (Json::Array(items), [Step::Every, Step::Every, rest @ ..]) => {
            let inner = items.iter().flat_map(|item| {
                if let Json::Array(inner) = item { inner.as_slice() } else { std::slice::from_ref(item) }
            });
            follow(&Json::Array(inner.filter_map(|item| follow(item, rest, false)).collect()), &[Step::Every], false)
        }
        (Json::Array(items), [Step::Every, rest @ ..]) => {
            let mut found: Vec<Json> = items.iter().filter_map(|item| follow(item, rest, false)).collect();
            if found.len() > usize::from(outermost) { Some(Json::Array(found)) } else { found.pop() }
        }
        _ => None,
    }
}

fn get_json_object(text: &str, path: &str) -> Option<String> {
    let steps = parse_path(path)?;
    let found = follow(&parse(text)?, &steps, true)?;
    let mut out = String::new();
    if steps.iter().any(|step| matches!(step, Step::Every)) {
        found.write(&mut out);
        return Some(out);
    }
    Some(found.text())
}
