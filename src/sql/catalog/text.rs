//! A table as `DESCRIBE` and `SHOW CREATE TABLE` print it.

use std::fmt::Write;

use super::{CATALOG, Column, Content, Table};
use crate::SPARK_VERSION;
use crate::error::Result;
use crate::sql::expr::{Expr, Settings};
use crate::sql::tree::join_text;
use crate::sql::types::{DataType, Value, quote, quote_if_needed, quote_text};

fn row(cells: [&str; 3]) -> Vec<Value> {
    cells.map(|cell| Value::String(cell.into())).into()
}

fn listed<'a>(pairs: impl IntoIterator<Item = (&'a String, &'a String)>) -> Option<String> {
    let text = join_text(pairs.into_iter().map(|(key, value)| format!("{key}={value}")), ", ");
    (!text.is_empty()).then(|| format!("[{text}]"))
}

fn clause<'a>(name: &str, pairs: impl IntoIterator<Item = (&'a String, &'a String)>) -> String {
    let mut pairs: Vec<_> =
        pairs.into_iter().map(|(key, value)| format!("{} = {}", quote_text(key), quote_text(value))).collect();
    pairs.sort();
    if pairs.is_empty() { String::new() } else { format!("{name} (\n  {})\n", pairs.join(",\n  ")) }
}

impl Column {
    pub fn row(&self) -> Vec<Value> {
        let comment = self.comment.clone().map_or(Value::Null, Value::String);
        vec![Value::String(self.name.clone()), Value::String(self.declared_type()), comment]
    }

    fn definition(&self, typed: bool) -> String {
        let mut text = quote_if_needed(&self.name);
        if typed && self.data_type == DataType::String {
            let _ = write!(text, " {} COLLATE UTF8_BINARY", self.declared_type().to_uppercase());
        } else if typed {
            let _ = write!(text, " {}", self.data_type.sql());
        }
        text.extend(self.default.iter().map(|default| format!(" DEFAULT {default}")));
        text.extend(self.comment.iter().map(|comment| format!(" COMMENT {}", quote_text(comment))));
        text
    }
}

impl Table {
    pub fn description(&self, extended: bool) -> Result<Vec<Vec<Value>>> {
        let columns = self.columns();
        let mut rows: Vec<_> = columns.iter().map(Column::row).collect();
        if let Content::Files(storage) = &self.content
            && storage.partition_columns > 0
        {
            rows.extend([row(["# Partition Information", "", ""]), row(["# col_name", "data_type", "comment"])]);
            rows.extend(storage.partitioned_by().iter().map(Column::row));
        }
        if extended {
            rows.extend([row([""; 3]), row(["# Detailed Table Information", "", ""])]);
            rows.extend(self.details()?.into_iter().filter_map(|(name, value)| Some(row([name, &value?, ""]))));
        }
        let defaults = columns.iter().filter_map(|it| Some(row([&it.name, &it.declared_type(), it.default.as_ref()?])));
        let defaults: Vec<_> = defaults.collect();
        if !defaults.is_empty() {
            rows.extend([row([""; 3]), row(["# Column Default Values", "", ""])].into_iter().chain(defaults));
        }
        Ok(rows)
    }

    fn details(&self) -> Result<Vec<(&'static str, Option<String>)>> {
        let (given, settings) = (|text: &str| Some(text.to_string()), Settings::default());
        let when = Expr::Literal(Value::Long(self.created), DataType::Timestamp);
        let when = Expr::call("date_format", vec![when, Expr::string("EEE MMM dd HH:mm:ss 'UTC' yyyy")], &settings)?;
        let mut details = vec![
            ("Catalog", given(CATALOG)),
            ("Database", given(&self.name[0])),
            ("Table", given(&self.name[1])),
            ("Created Time", when.constant()?.as_str().map(String::from)),
            ("Last Access", given("UNKNOWN")),
            ("Created By", Some(format!("Spark {SPARK_VERSION}"))),
            ("Type", given(self.kind())),
        ];
        let (comment, properties) = (("Comment", self.comment.clone()), ("Table Properties", listed(&self.properties)));
        details.extend(match &self.content {
            Content::Files(storage) => vec![
                ("Provider", given(&storage.format)),
                comment,
                properties,
                ("Location", Some(format!("file:{}", storage.location))),
                ("Storage Properties", listed(storage.options.iter().map(|(key, value)| (key, value)))),
                ("Partition Provider", given("Catalog").filter(|_| storage.partition_columns > 0)),
            ],
            Content::View(view) => vec![
                comment,
                ("View Text", given(&view.text)),
                ("View Original Text", given(&view.text)),
                ("View Schema Mode", given("COMPENSATION")),
                ("View Catalog and Namespace", Some(format!("{CATALOG}.{}", view.database))),
                (
                    "View Query Output Columns",
                    Some(format!("[{}]", join_text(view.columns.iter().map(|it| quote(&it.0)), ", "))),
                ),
                properties,
            ],
        });
        Ok(details)
    }

    pub fn definition(&self) -> String {
        let columns = |typed| join_text(self.columns().iter().map(|column| column.definition(typed)), ",\n  ");
        let comment = self.comment.as_ref().map(|it| format!("COMMENT {}\n", quote_text(it))).unwrap_or_default();
        let (name, properties) = (self.name.join("."), clause("TBLPROPERTIES", &self.properties));
        match &self.content {
            Content::View(view) => {
                let (columns, query) = (columns(false), &view.text);
                format!(
                    "CREATE VIEW {name} (\n  {columns})\n{comment}{properties}WITH SCHEMA COMPENSATION\nAS {query}\n"
                )
            }
            Content::Files(storage) => {
                let mut text =
                    format!("CREATE TABLE {CATALOG}.{name} (\n  {})\nUSING {}\n", columns(true), storage.format);
                text += &clause("OPTIONS", storage.options.iter().map(|(key, value)| (key, value)));
                if storage.partition_columns > 0 {
                    let names = storage.partitioned_by().iter().map(|column| quote_if_needed(&column.name));
                    let _ = writeln!(text, "PARTITIONED BY ({})", join_text(names, ", "));
                }
                text += &comment;
                text.extend((!storage.managed).then(|| format!("LOCATION 'file:{}'\n", storage.location)));
                text + &properties
            }
        }
    }
}
