//! Names, types and `Column`s, to and from text. A program may ask for these before it has a session.

use serde::Deserialize;

use super::SessionState;
use crate::error::Result;
use crate::python::Reply;
use crate::sql::expr::Expr;
use crate::sql::expr::parse::attribute_name;
use crate::sql::types::{DataType, ddl_of_fields};

#[derive(Deserialize)]
pub enum Spelling {
    NameParts(String),
    /// From DDL to JSON.
    ParseType(String),
    /// From a struct's JSON to DDL.
    Ddl(String),
    /// The text in a `Column`'s repr.
    Column(Expr),
}

impl Spelling {
    pub fn answer(self, session: Option<&SessionState>) -> Result<Reply> {
        match self {
            Self::NameParts(name) => Reply::of(&attribute_name(&name)?),
            Self::ParseType(text) => Reply::of(&DataType::parse(&text)?.json()),
            Self::Ddl(json) => Reply::of(&ddl_of_fields(&serde_json::from_str(&json).unwrap_or_default(), " ", ",")),
            Self::Column(expr) => Reply::of(&expr.column_text(&|frame, name| {
                let columns = &session?.frame_columns.get(frame as usize)?.output;
                Some(columns.iter().find(|column| column.name == name)?.qualifier.clone())
            })),
        }
    }
}
