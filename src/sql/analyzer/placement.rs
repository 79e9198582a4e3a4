//! Where aggregates, windows and generators may not stand.

use super::decorrelate::is_correlated;
use super::window::contains_window;
use crate::error::{Result, SparkError};
use crate::sql::expr::Expr;
use crate::sql::expr::errors::analysis;
use crate::sql::tree::join_text;

pub(super) fn check_no_window(clause: &str, condition: &Expr) -> Result<()> {
    if !contains_window(condition) {
        return Ok(());
    }
    let text = format!("It is not allowed to use window functions inside {clause} clause.");
    Err(analysis("WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE", "42601", text))
}

/// Only a select list may compute aggregates, windows and generators.
pub(super) fn check_plain<'a>(operator: &str, exprs: impl IntoIterator<Item = &'a Expr>) -> Result<()> {
    let mut invalid = Vec::new();
    for expr in exprs {
        if operator == "Filter" {
            check_no_window("WHERE", expr)?;
        }
        if expr.exists(&|part| matches!(part, Expr::Generator(_))) {
            let text = format!("The generator is not supported: \"{}\" is outside a select list.", expr.sql());
            return Err(analysis("UNSUPPORTED_GENERATOR.OUTSIDE_SELECT", "42K0E", text));
        }
        if expr
            .exists(&|part| matches!(part, Expr::Aggregate(_)) && is_correlated(part) && part.references().is_empty())
        {
            return Err(SparkError::unsupported("an aggregate of the outer query's columns inside a subquery"));
        }
        expr.visit(&mut |part| {
            if matches!(part, Expr::Aggregate(_) | Expr::Window(_) | Expr::WindowFunction(_)) {
                invalid.push(part.sql());
            }
        });
        if operator == "Filter" && !invalid.is_empty() {
            let text = format!(
                "The WHERE condition \"{}\" contains invalid expressions: {}.\nRewrite the query to avoid window \
                 functions, aggregate functions, and generator functions in the WHERE clause.",
                expr.sql(),
                invalid.join(", ")
            );
            return Err(analysis("INVALID_WHERE_CONDITION", "42903", text));
        }
    }
    if invalid.is_empty() {
        return Ok(());
    }
    let text = format!(
        "The query operator {operator} cannot hold window or aggregate functions: [\"{}\"]. \
         Compute them in a column first.",
        join_text(invalid, "\", \"")
    );
    Err(analysis("UNSUPPORTED_EXPR_FOR_OPERATOR", "42K0E", text))
}
