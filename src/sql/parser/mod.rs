//! From SQL text to an unresolved plan. `sqlparser` reads the text; this module gives its tree Spark's meaning.

mod from;
mod function;
mod place;
mod select;
mod statement;
mod tables;
mod tokens;
mod variables;
mod words;

use std::collections::HashMap;

use sqlparser::ast;

pub use place::at_name;
pub use statement::{IfPresent, NewView, Show, Statement};
pub use tables::{Change, Insert, NewTable, PartitionSpec, Targets, not_for_files};
pub use variables::VariableCommand;

use super::expr::Expr;
use super::expr::errors::{self, analysis};
use super::expr::parse::{self, Host};
use super::logical::{Op, Plan, Unresolved};
use super::tree::Tree;
use crate::error::{Result, SparkError};

/// Stands for `* EXCEPT (..)` in a select list: a star, then the columns to leave out.
pub const STAR_EXCEPT: &str = "* except";
/// Stands for `colRegex`: the columns whose names match its argument.
pub const STAR_MATCHING: &str = "* matching";

/// Names the last item of a select list that is the condition of its `QUALIFY`.
pub const QUALIFY: &str = "qualify";

/// Stands for `Column.outer`: its argument may be a column of the query around this one.
pub const OUTER: &str = "outer reference";

/// An unresolved plan, with the subqueries that its expressions refer to by number.
#[derive(Clone)]
pub struct Query {
    pub plan: Plan,
    pub subqueries: Vec<Plan>,
}

impl From<Plan> for Query {
    fn from(plan: Plan) -> Self {
        Self { plan, subqueries: Vec::new() }
    }
}

#[derive(Default)]
pub struct Parser {
    pub subqueries: Vec<Plan>,
    /// The values of `:name` and of each `?`.
    named: HashMap<String, Expr>,
    positional: Vec<Expr>,
    /// The `WINDOW` clause of the select being read.
    windows: Vec<ast::NamedWindowDefinition>,
}

impl Parser {
    pub fn new(named: HashMap<String, Expr>, positional: Vec<Expr>) -> Self {
        Self { named, positional, ..Self::default() }
    }

    /// For text that turns up inside `query`, as from `F.expr`.
    pub fn continuing(query: &Query) -> Self {
        Self { subqueries: query.subqueries.clone(), ..Self::default() }
    }

    pub fn expression(&mut self, text: &str) -> Result<Expr> {
        parse::expression(text, self).map_err(|error| place::in_text(error, text))
    }

    fn translate(&mut self, expr: &ast::Expr) -> Result<Expr> {
        parse::translate(expr, self)
    }

    fn translate_all(&mut self, exprs: &[ast::Expr]) -> Result<Vec<Expr>> {
        exprs.iter().map(|expr| self.translate(expr)).collect()
    }
}

impl Host for Parser {
    fn subquery(&mut self, query: &ast::Query) -> Result<u32> {
        let plan = self.query(query)?;
        self.subqueries.push(plan);
        Ok(self.subqueries.len() as u32 - 1)
    }

    fn parameter(&mut self, name: &str) -> Result<Expr> {
        let value = match name.strip_prefix(':') {
            Some(name) => self.named.get(name).cloned(),
            None => name[1..].parse().ok().and_then(|number: usize| self.positional.get(number).cloned()),
        };
        value.ok_or_else(|| {
            analysis("UNBOUND_SQL_PARAMETER", "42P02", format!("The parameter {name} has no value in `args`."))
        })
    }

    fn window(&mut self, name: &str) -> Result<ast::WindowSpec> {
        match self.windows.iter().find(|window| window.0.value.eq_ignore_ascii_case(name)).map(|window| &window.1) {
            Some(ast::NamedWindowExpr::WindowSpec(spec)) => Ok(spec.clone()),
            Some(ast::NamedWindowExpr::NamedWindow(_)) => {
                Err(SparkError::unsupported("a window that only renames another"))
            }
            None => parse::Standalone(&[]).window(name),
        }
    }
}

fn leaf(op: Unresolved) -> Plan {
    Tree::new(Op::Unresolved(op), Vec::new(), None)
}

fn name_parts(name: &ast::ObjectName) -> Result<Vec<String>> {
    let part = |part: &ast::ObjectNamePart| part.as_ident().map(|ident| ident.value.clone());
    name.0.iter().map(part).collect::<Option<_>>().ok_or_else(|| SparkError::unsupported(format!("the name {name}")))
}

/// For what `sqlparser` accepts because another database has it.
fn not_spark(near: impl std::fmt::Display) -> SparkError {
    errors::syntax(near)
}
