//! Types as SQL writes them, and as `printSchema` does.

use std::fmt::{self, Write};

use serde_json::Value as Json;
use sqlparser::dialect::SparkSqlDialect;
use sqlparser::parser::Parser;
use sqlparser::tokenizer::Token;

use super::{DataType, Physical, StructField, decimal};
use crate::error::{Result, SparkError};
use crate::sql::expr::errors;

/// Each type's first name is the one that Spark prints.
const NAMES: [(DataType, &[&str]); 14] = [
    (DataType::Null, &["void"]),
    (DataType::Boolean, &["boolean"]),
    (DataType::Byte, &["tinyint", "byte"]),
    (DataType::Short, &["smallint", "short"]),
    (DataType::Integer, &["int", "integer"]),
    (DataType::Long, &["bigint", "long"]),
    (DataType::Float, &["float", "real"]),
    (DataType::Double, &["double"]),
    (DataType::String, &["string"]),
    (DataType::Binary, &["binary"]),
    (DataType::Date, &["date"]),
    (DataType::Timestamp, &["timestamp", "timestamp_ltz"]),
    (DataType::TimestampNtz, &["timestamp_ntz"]),
    (DataType::CalendarInterval, &["interval"]),
];

/// Spark's `simpleString`.
impl fmt::Display for DataType {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Decimal(precision, scale) => write!(out, "decimal({precision},{scale})"),
            Self::Array(element, _) => write!(out, "array<{element}>"),
            Self::Map(key, value, _) => write!(out, "map<{key},{value}>"),
            Self::Struct(fields) => {
                let fields: Vec<_> = fields.iter().map(|field| format!("{}:{}", field.name, field.data_type)).collect();
                write!(out, "struct<{}>", fields.join(","))
            }
            Self::Vector => out.write_str("vector"),
            Self::Matrix => out.write_str("matrix"),
            _ => match NAMES.iter().find(|(data_type, _)| data_type == self) {
                Some((_, names)) => out.write_str(names[0]),
                None => write!(out, "interval {}", self.interval_qualifier()),
            },
        }
    }
}

impl DataType {
    /// Reads a type, or a list of columns such as "a int, b string".
    pub fn from_ddl(text: &str) -> Result<Self> {
        let whole = |read: &dyn Fn(&mut Reader) -> Result<Self>| {
            let mut parser = Parser::new(&SparkSqlDialect).try_with_sql(text).map_err(|_| errors::syntax(text))?;
            let mut reader = Reader { parser: &mut parser, closed: false };
            let data_type = read(&mut reader)?;
            reader.expect(&Token::EOF).map(|()| data_type)
        };
        let columns = || whole(&|reader| reader.fields().map(Self::Struct));
        whole(&|reader| reader.data_type())
            .or_else(|error| if text.trim().contains([' ', ':']) { columns() } else { Err(error) })
    }

    pub fn sql(&self) -> String {
        if matches!(self.physical(), Physical::List | Physical::Struct) {
            sql_of(&self.to_json())
        } else {
            self.to_string().to_uppercase()
        }
    }

    /// As in JSON and `printSchema`.
    pub fn type_name(&self) -> String {
        match self {
            Self::Byte => "byte".into(),
            Self::Short => "short".into(),
            Self::Integer => "integer".into(),
            Self::Long => "long".into(),
            Self::Array(..) => "array".into(),
            Self::Map(..) => "map".into(),
            Self::Struct(_) => "struct".into(),
            other => other.to_string(),
        }
    }

    /// What `printSchema` prints. A depth of 0 is no limit.
    pub fn tree_string(&self, max_depth: usize) -> String {
        let mut out = String::from("root\n");
        self.write_tree(" |", if max_depth == 0 { usize::MAX } else { max_depth }, &mut out);
        out
    }

    fn write_tree(&self, prefix: &str, depth: usize, out: &mut String) {
        let mut branch = |name: &str, data_type: &DataType, note: String| {
            let _ = writeln!(out, "{prefix}-- {name}: {}{note}", data_type.type_name());
            data_type.write_tree(&format!("{prefix}    |"), depth - 1, out);
        };
        match self {
            _ if depth == 0 => {}
            Self::Vector | Self::Matrix => {}
            Self::Array(element, nulls) => branch("element", element, format!(" (containsNull = {nulls})")),
            Self::Map(key, value, nulls) => {
                branch("key", key, String::new());
                branch("value", value, format!(" (valueContainsNull = {nulls})"));
            }
            _ => {
                for field in self.fields() {
                    let name = field.name.replace('\n', "\\n").replace('\r', "\\r").replace('\t', "\\t");
                    branch(&name, &field.data_type, format!(" (nullable = {})", field.nullable));
                }
            }
        }
    }
}

/// It reads JSON, which unlike a `DataType` tells `char` and `varchar` from `string`.
fn sql_of(json: &Json) -> String {
    match (json.as_str(), json["type"].as_str()) {
        (Some(name), _) if name.contains("char(") => name.to_uppercase(),
        (Some(name), _) => DataType::from_ddl(name).map_or_else(|_| name.to_uppercase(), |flat| flat.sql()),
        (_, Some("array")) => format!("ARRAY<{}>", sql_of(&json["elementType"])),
        (_, Some("map")) => format!("MAP<{}, {}>", sql_of(&json["keyType"]), sql_of(&json["valueType"])),
        (_, Some("udt")) => sql_of(&json["sqlType"]),
        _ => format!("STRUCT<{}>", ddl_of_fields(json, ": ", ", ")),
    }
}

/// The fields of a struct's JSON.
pub fn ddl_of_fields(json: &Json, after_name: &str, between: &str) -> String {
    let field = |field: &Json| {
        let name = quote_if_needed(field["name"].as_str().unwrap_or_default());
        let constraint = if field["nullable"] == false { " NOT NULL" } else { "" };
        let comment = field["metadata"]["comment"].as_str().map(|it| format!(" COMMENT {}", quote_text(it)));
        format!("{name}{after_name}{}{constraint}{}", sql_of(&field["type"]), comment.unwrap_or_default())
    };
    json["fields"].as_array().into_iter().flatten().map(field).collect::<Vec<_>>().join(between)
}

pub fn quote_text(text: &str) -> String {
    format!("'{}'", text.replace('\'', "\\'"))
}

pub fn quote(name: &str) -> String {
    format!("`{}`", name.replace('`', "``"))
}

pub fn quote_if_needed(name: &str) -> String {
    let plain =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if plain { name.into() } else { quote(name) }
}

/// Reads one type from the middle of a statement.
pub fn parse_type(parser: &mut Parser) -> Result<DataType> {
    Reader { parser, closed: false }.data_type()
}

struct Reader<'a, 'b> {
    parser: &'a mut Parser<'b>,
    /// Half of a `>>` is left over.
    closed: bool,
}

impl Reader<'_, '_> {
    fn data_type(&mut self) -> Result<DataType> {
        let name = self.word()?.to_lowercase();
        let data_type = match name.as_str() {
            "decimal" | "dec" | "numeric" => self.decimal()?,
            "char" | "character" | "varchar" => {
                if self.numbers()?.len() != 1 {
                    let text = format!("The type \"{}\" needs a length, as in {name}(10).", name.to_uppercase());
                    return Err(SparkError::condition("ParseException", "DATATYPE_MISSING_SIZE", "42K01", text));
                }
                DataType::String
            }
            "interval" => self.interval()?,
            "struct" if self.parser.consume_token(&Token::Neq) => DataType::Struct(Vec::new()),
            "array" | "map" | "struct" => self.nested(&name)?,
            "time" | "variant" | "geometry" | "geography" => {
                return Err(SparkError::unsupported(format!("the {name} type")));
            }
            name => match NAMES.iter().find(|(_, names)| names.contains(&name)) {
                Some((data_type, _)) => data_type.clone(),
                None => {
                    let text = format!("Unsupported data type \"{}\".", name.to_uppercase());
                    return Err(SparkError::condition("ParseException", "UNSUPPORTED_DATATYPE", "0A000", text));
                }
            },
        };
        if self.keyword("collate") { Err(SparkError::unsupported("collations")) } else { Ok(data_type) }
    }

    fn decimal(&mut self) -> Result<DataType> {
        let (precision, scale) = match self.numbers()?[..] {
            [] => (10, 0),
            [precision] => (precision, 0),
            [precision, scale] => (precision, scale),
            _ => return Err(errors::syntax(",")),
        };
        if precision > decimal::MAX_PRECISION.into() {
            let text = format!("Decimal precision {precision} exceeds max precision 38.");
            Err(SparkError::condition("ArithmeticException", "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "22003", text))
        } else if scale > precision {
            let text = format!("Decimal scale ({scale}) cannot be greater than precision ({precision}).");
            Err(SparkError::new("AnalysisException", text))
        } else {
            Ok(DataType::Decimal(precision as u8, scale as u8))
        }
    }

    fn interval(&mut self) -> Result<DataType> {
        let first = self.parser.peek_token_ref().to_string();
        if DataType::interval(&first, &first).is_none() {
            return Ok(DataType::CalendarInterval);
        }
        self.parser.next_token();
        let last = if self.keyword("to") { self.word()? } else { first.clone() };
        DataType::interval(&first, &last).ok_or_else(|| errors::syntax(last))
    }

    fn nested(&mut self, name: &str) -> Result<DataType> {
        if !self.parser.consume_token(&Token::Lt) {
            let name = name.to_uppercase();
            let text = format!("The type {name} needs the types within it, between < and >.");
            return Err(SparkError::condition(
                "ParseException",
                &format!("INCOMPLETE_TYPE_DEFINITION.{name}"),
                "42K01",
                text,
            ));
        }
        let data_type = match name {
            "array" => DataType::array(self.data_type()?, true),
            "map" => {
                DataType::map(self.data_type()?, self.expect(&Token::Comma).and_then(|()| self.data_type())?, true)
            }
            _ => DataType::Struct(self.fields()?),
        };
        if !std::mem::take(&mut self.closed) {
            self.closed = self.parser.consume_token(&Token::ShiftRight);
            if !self.closed {
                self.expect(&Token::Gt)?;
            }
        }
        Ok(data_type)
    }

    fn fields(&mut self) -> Result<Vec<StructField>> {
        let mut fields = Vec::new();
        while fields.is_empty() || !self.closed && self.parser.consume_token(&Token::Comma) {
            let name = self.word()?;
            let _ = self.parser.consume_token(&Token::Colon);
            let mut field = StructField::new(name, self.data_type()?, true);
            field.nullable = !(self.keyword("not") && self.keyword("null"));
            if self.keyword("comment") {
                let comment = self.parser.parse_literal_string().map_err(|_| errors::syntax("COMMENT"))?;
                field.metadata = Some(serde_json::json!({ "comment": comment }).to_string());
            }
            fields.push(field);
        }
        Ok(fields)
    }

    fn numbers(&mut self) -> Result<Vec<u64>> {
        if !self.parser.consume_token(&Token::LParen) {
            return Ok(Vec::new());
        }
        let numbers = self.parser.parse_comma_separated(Parser::parse_literal_uint).map_err(|_| errors::syntax("("))?;
        self.expect(&Token::RParen).map(|()| numbers)
    }

    fn word(&mut self) -> Result<String> {
        match self.parser.next_token().token {
            Token::Word(word) => Ok(word.value),
            other => Err(errors::syntax(other)),
        }
    }

    fn keyword(&mut self, keyword: &str) -> bool {
        let found = !self.closed && self.parser.peek_token_ref().to_string().eq_ignore_ascii_case(keyword);
        found && self.word().is_ok()
    }

    fn expect(&mut self, token: &Token) -> Result<()> {
        if self.parser.consume_token(token) { Ok(()) } else { Err(errors::syntax(self.parser.peek_token_ref())) }
    }
}
