//! `from_csv`, `to_csv` and `schema_of_csv`: one line of the CSV format, as a value.

use arrow_array::ArrayRef;

use super::csv::CsvOptions;
use super::csv_tokens::Tokens;
use super::format::{Format, ParseMode};
use crate::error::Result;
use crate::sql::expr::{Call, errors};
use crate::sql::functions::json::{check_corrupt_column, malformed};
use crate::sql::functions::{Args, Function, scalar};
use crate::sql::types::{DataType, StructField, Value};

pub const FUNCTIONS: &[Function] = &[
    scalar("from_csv", "string, const string, const map<string,string>?", from_csv)
        .typed(type_from_csv)
        .named("from_csv({0})"),
    scalar("to_csv", "struct, const map<string,string>? -> string?", to_csv)
        .named("to_csv({0})")
        .in_plans("to_csv({0}, {zone})"),
    scalar("schema_of_csv", "const string, const map<string,string>? -> string", schema_of_csv)
        .named("schema_of_csv({0})"),
];

fn options(call: &Call, index: usize) -> Result<(Format, CsvOptions)> {
    let reading = call.name != "to_csv";
    let format = Format::new("csv", call.options(index)?, call.settings.clone(), reading)?;
    CsvOptions::new(&format, reading).map(|options| (format, options))
}

fn type_from_csv(call: &mut Call) -> Result<()> {
    let schema = DataType::parse(call.constant(1)?.as_str().unwrap_or_default())?;
    if schema.fields().is_empty() || schema.fields().iter().any(|field| field.data_type.is_nested()) {
        let text = format!("The schema of CSV must be a struct of flat fields, but it is {}.", schema.sql());
        return Err(errors::analysis("INVALID_SCHEMA.NON_STRUCT_TYPE", "42K07", text));
    }
    let (format, _) = options(call, 2)?;
    if format.mode() == ParseMode::DropMalformed {
        return Err(errors::analysis("PARSE_MODE_UNSUPPORTED", "42601", "The mode must be PERMISSIVE or FAILFAST."));
    }
    check_corrupt_column(schema.fields(), format.corrupt_column())?;
    call.returns(schema.as_nullable())
}

fn from_csv(a: &Args) -> Result<ArrayRef> {
    let ((format, options), mut tokens) = (options(a.call, 2)?, Tokens::default());
    let mut fields: Vec<&StructField> = a.call.data_type.fields().iter().collect();
    let corrupt_column = format.find_corrupt(fields.iter().copied()).inspect(|index| _ = fields.remove(*index));
    a.map1(|line: &str| {
        options.dialect.split(line, &mut tokens)?;
        let parse = |(index, field): (usize, &&StructField)| match options.present(tokens.get(index, line)) {
            Some(text) => options.parse(text, &field.data_type),
            None => Some(Value::Null),
        };
        let parsed: Vec<Option<Value>> = fields.iter().enumerate().map(parse).collect();
        let is_malformed = tokens.len() != fields.len() || parsed.contains(&None);
        let mut values: Vec<Value> = parsed.into_iter().map(Option::unwrap_or_default).collect();
        if let Some(index) = corrupt_column {
            values.insert(index, if is_malformed { Value::String(line.into()) } else { Value::Null });
        }
        if is_malformed && format.mode() == ParseMode::FailFast {
            Err(malformed(line))
        } else {
            Ok(Value::Struct(values))
        }
    })
}

fn to_csv(a: &Args) -> Result<ArrayRef> {
    let ((_, options), schema) = (options(a.call, 1)?, a.type_of(0));
    a.write(|row, out| options.write_row(a.cell(0, row), schema.fields(), out))
}

fn schema_of_csv(a: &Args) -> Result<ArrayRef> {
    let ((_, options), mut tokens) = (options(a.call, 1)?, Tokens::default());
    a.map1(|line: &str| {
        options.dialect.split(line, &mut tokens)?;
        let field = |(index, token)| {
            let data_type = options.present(token).map_or(DataType::String, |text| options.infer(DataType::Null, text));
            StructField::new(format!("_c{index}"), data_type, true)
        };
        Ok(DataType::Struct(tokens.all(line).enumerate().map(field).collect()).sql())
    })
}
