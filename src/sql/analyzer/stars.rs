//! Stars in a select list or among a function's arguments.

use super::Analyzer;
use super::names::{FrameColumns, Scope, extract, find_column, is_qualified};
use crate::error::{Result, SparkError};
use crate::sql::catalog::quoted_name;
use crate::sql::expr::errors::{analysis, legacy};
use crate::sql::expr::{Attribute, Expr, Settings, UnresolvedFunction};
use crate::sql::parser::{STAR_EXCEPT, STAR_MATCHING};
use crate::sql::tree::id_of;
use crate::sql::types::{DataType, Value, quote};

impl Analyzer<'_> {
    /// Replaces each `*`, `table.*` and `struct.*` with the columns that it stands for.
    pub(super) fn expand_stars(&mut self, list: &[Expr], scope: &Scope) -> Result<Vec<Expr>> {
        let mut expanded = Vec::with_capacity(list.len());
        for item in list {
            match item {
                Expr::Sql(text) => {
                    let parsed = self.parser.expression(text)?;
                    expanded.extend(self.expand_stars(&[parsed], scope)?);
                }
                Expr::Star(_, Some(frame)) => {
                    for attribute in FrameColumns::find(self.known.frames, *frame)?.output.iter() {
                        expanded.push(self.in_scope(attribute.clone(), *frame, scope)?);
                    }
                }
                Expr::Star(target, None) => expanded.extend(self.star(target, scope)?),
                Expr::UnresolvedFunction(function) if function.name == STAR_EXCEPT => {
                    let mut columns = self.expand_stars(&function.args[..1], scope)?;
                    for excluded in &function.args[1..] {
                        let Expr::Attribute(excluded) = self.resolve_in(excluded, scope)? else {
                            return Err(SparkError::unsupported("a struct's field in * EXCEPT"));
                        };
                        columns.retain(|column| id_of(column) != Some(excluded.id));
                    }
                    expanded.extend(columns);
                }
                Expr::UnresolvedFunction(function) if function.name == STAR_MATCHING => {
                    for column in scope.levels[0].iter() {
                        let pattern = function.args[0].as_literal().and_then(Value::as_str).unwrap_or_default();
                        let args = vec![Expr::string(&column.name), Expr::string(format!("(?i)^(?:{pattern})$"))];
                        let matches = Expr::call("rlike", args, &self.settings)?.constant()? == Value::Boolean(true);
                        expanded.extend(matches.then(|| column.to_expr()));
                    }
                }
                other => expanded.push(other.clone()),
            }
        }
        Ok(expanded)
    }

    fn star(&self, target: &[String], scope: &Scope) -> Result<Vec<Expr>> {
        let visible = &scope.levels[0];
        if target.is_empty() {
            return Ok(visible.iter().map(Attribute::to_expr).collect());
        }
        let all = scope.levels.get(1).into_iter().chain([visible]).flat_map(|level| level.iter());
        let of_table: Vec<Expr> =
            all.filter(|column| is_qualified(column, target, &self.settings)).map(Attribute::to_expr).collect();
        if !of_table.is_empty() {
            return Ok(of_table);
        }
        let Some((attribute, fields)) = find_column(visible, target, &self.settings)? else {
            let mut names: Vec<String> = visible.iter().map(|column| quote(&column.name)).collect();
            names.sort();
            let text = format!("Cannot resolve {}.* given input columns {}.", quoted_name(target), names.join(", "));
            return Err(analysis("CANNOT_RESOLVE_STAR_EXPAND", "42704", text));
        };
        let parent = extract(Expr::Attribute(attribute), fields).resolve(&self.settings)?;
        let DataType::Struct(fields) = parent.data_type() else {
            let text = format!("Can only star expand struct data types. Attribute: {}.", quoted_name(target));
            return Err(legacy("AnalysisException", "1050", text));
        };
        let field = |name: String| extract(parent.clone(), std::slice::from_ref(&name)).alias(name);
        Ok(fields.into_iter().map(|it| field(it.name)).collect())
    }
}

/// `count(t.*)` looks as if it counted rows, but would skip those with a null.
pub(super) fn check_counted_star(function: &UnresolvedFunction, scope: &Scope, settings: &Settings) -> Result<()> {
    if let [Expr::Star(table, None)] = &function.args[..]
        && function.name.eq_ignore_ascii_case("count")
        && table.len() == 1
        && scope.levels[0].iter().any(|column| is_qualified(column, table, settings))
    {
        let text = format!("count({}.*) is not allowed. Use count(*), or name the columns.", quoted_name(table));
        return Err(analysis("INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT", "42000", text));
    }
    Ok(())
}
