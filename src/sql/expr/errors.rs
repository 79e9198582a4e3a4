//! The error conditions that expressions share.

use std::fmt::Display;

use crate::error::SparkError;
use crate::sql::types::DataType;

pub const ANSI_HINT: &str = "To get NULL or a wrapped value instead, set \"spark.sql.ansi.enabled\" to \"false\".";

pub fn analysis(condition: &str, sql_state: &str, text: impl Display) -> SparkError {
    SparkError::condition("AnalysisException", condition, sql_state, text)
}

pub fn parse(condition: &str, sql_state: &str, text: impl Display) -> SparkError {
    SparkError::condition("ParseException", condition, sql_state, text)
}

pub fn syntax(near: impl Display) -> SparkError {
    parse("PARSE_SYNTAX_ERROR", "42601", format!("Syntax error at or near '{near}'."))
}

/// One of the errors that Spark has only numbered. Its text starts with no condition.
pub fn legacy(class: &str, number: &str, text: impl Into<String>) -> SparkError {
    let mut error = SparkError::new(class, text);
    error.condition = Some(format!("_LEGACY_ERROR_TEMP_{number}"));
    error
}

pub fn runtime(condition: &str, sql_state: &str, text: impl Display) -> SparkError {
    SparkError::condition("SparkRuntimeException", condition, sql_state, text)
}

pub fn arithmetic(condition: &str, sql_state: &str, text: impl Display) -> SparkError {
    SparkError::condition("ArithmeticException", condition, sql_state, text)
}

pub fn datetime(condition: &str, sql_state: &str, text: impl Display) -> SparkError {
    SparkError::condition("DateTimeException", condition, sql_state, text)
}

pub fn illegal_argument(condition: &str, sql_state: &str, text: impl Display) -> SparkError {
    SparkError::condition("IllegalArgumentException", condition, sql_state, text)
}

/// `kind` is the part of the condition after `DATATYPE_MISMATCH.`.
pub fn mismatch(kind: &str, sql: &str, text: impl Display) -> SparkError {
    let text = format!("Cannot resolve \"{sql}\" due to data type mismatch: {text}");
    analysis(&format!("DATATYPE_MISMATCH.{kind}"), "42K09", text)
}

pub fn unsupported_subquery(kind: &str, text: &str) -> SparkError {
    analysis(&format!("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.{kind}"), "0A000", text)
}

pub fn nested_generator(sql: &str) -> SparkError {
    let text =
        format!("The generator is not supported: \"{sql}\" is nested in an expression; select it on its own first.");
    analysis("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS", "42K0E", text)
}

pub fn quoted(data_type: &DataType) -> String {
    format!("\"{}\"", data_type.sql())
}

#[cold]
pub fn overflow(what: &str) -> SparkError {
    arithmetic("ARITHMETIC_OVERFLOW", "22003", format!("{what} overflow. {ANSI_HINT}"))
}

#[cold]
pub fn decimal_overflow(value: impl Display, (precision, scale): (u8, u8)) -> SparkError {
    let text = format!("{value} cannot be represented as Decimal({precision}, {scale}). {ANSI_HINT}");
    arithmetic("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", "22003", text)
}

#[cold]
pub fn interval_overflow() -> SparkError {
    arithmetic("INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION", "22015", "The interval overflowed.")
}
