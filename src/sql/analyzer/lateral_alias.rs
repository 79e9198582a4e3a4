//! A select item that uses the alias of one before it, as in `SELECT price * 2 AS double, double + 1`.

use crate::error::Result;
use crate::sql::expr::errors::analysis;
use crate::sql::expr::{Expr, Settings};
use crate::sql::types::quote;

/// What `name` stands for, if it is one of these aliases. That is marked until its item has been checked and named.
pub(super) fn find_lateral(aliases: &[Expr], name: &str, settings: &Settings) -> Result<Option<Expr>> {
    let mut found = aliases.iter().filter_map(|item| match item {
        Expr::Alias(alias) if settings.same_name(&alias.name, name) => Some(&alias.child),
        _ => None,
    });
    let Some(first) = found.next().filter(|it| !matches!(it, Expr::Generator(_))) else { return Ok(None) };
    if found.any(|other| !other.semantic_eq(first)) {
        let text = format!("Lateral column alias {} is ambiguous: more than one item has it.", quote(name));
        return Err(analysis("AMBIGUOUS_LATERAL_COLUMN_ALIAS", "42702", text));
    }
    Ok(Some(first.clone().lateral(name)))
}

/// Windows and aggregates are computed before the select list, so they cannot see its aliases.
pub(super) fn check_lateral(expr: &Expr) -> Result<()> {
    let (kind, place) = match expr {
        Expr::Window(_) => ("WINDOW", "a window"),
        Expr::Aggregate(_) => ("AGGREGATE_FUNC", "an aggregate"),
        _ => return expr.children().into_iter().try_for_each(check_lateral),
    };
    if !expr.exists(&|part| part.lateral_name().is_some()) {
        return Ok(());
    }
    let text =
        format!("The feature is not supported: an alias of the same select list in {place}, \"{}\".", expr.sql());
    Err(analysis(&format!("UNSUPPORTED_FEATURE.LATERAL_COLUMN_ALIAS_IN_{kind}"), "0A000", text))
}
