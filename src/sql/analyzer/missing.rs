//! `WHERE`, `HAVING` and `ORDER BY`, which may use columns and aggregates that the select list left out.

use super::Analyzer;
use super::aggregate::check_result;
use super::grouping_sets::Expanded;
use super::names::{Scope, hidden_columns};
use super::placement::check_plain;
use super::subquery::check_constant_subqueries;
use crate::error::Result;
use crate::sql::expr::errors::{analysis, mismatch, quoted};
use crate::sql::expr::{Attribute, Expr, SortOrder};
use crate::sql::logical::{Join, JoinType, Op, Plan};
use crate::sql::tree::{edit, position, reference, replace};
use crate::sql::types::DataType;

/// The plan, and each one beneath it whose columns could be passed up, down to the first aggregate.
fn reachable(plan: &Plan) -> impl Iterator<Item = &Plan> {
    std::iter::successors(Some(plan), |plan| match plan.op {
        Op::Aggregate { .. } | Op::Distinct | Op::SubqueryAlias(_) | Op::Expand(_) => None,
        // These stand for subqueries in a select list.
        Op::Join(Join { join_type: JoinType::LeftSingle | JoinType::Existence(_), .. }) => Some(plan.child()),
        _ => (plan.children.len() == 1).then(|| plan.child()),
    })
}

/// Makes the projections in `plan` pass on columns that they had dropped.
pub(super) fn expose(plan: &Plan, wanted: &[&Attribute]) -> Result<Plan> {
    let mut missing: Vec<&Attribute> = Vec::new();
    for &column in wanted {
        if position(&plan.output, column.id).is_none() && missing.iter().all(|other| other.id != column.id) {
            missing.push(column);
        }
    }
    if missing.is_empty() || matches!(plan.op, Op::Aggregate { .. } | Op::Distinct | Op::SubqueryAlias(_) | Op::Union) {
        return Ok(plan.clone());
    }
    if let Op::Relation(source, columns) = &plan.op {
        let metadata = source.metadata().filter(|column| missing.iter().any(|wanted| wanted.id == column.id));
        return Ok(plan.with_op(Op::Relation(source.clone(), columns.iter().chain(metadata).cloned().collect())));
    }
    let plan = plan.map_children(|child| expose(child, &missing))?;
    let Op::Project(list) = &plan.op else { return Ok(plan) };
    let found = plan.child().output.iter().filter(|column| missing.iter().any(|wanted| wanted.id == column.id));
    Ok(plan.with_op(Op::Project(list.iter().cloned().chain(found.map(Attribute::to_expr)).collect())))
}

impl Analyzer<'_> {
    pub(super) fn filter(&mut self, input: &Plan, condition: &Expr) -> Result<Plan> {
        let (widened, resolved) = self.resolve_above(input, std::slice::from_ref(condition))?;
        let mut condition = resolved[0].unalias().clone();
        if condition.data_type() == DataType::Null {
            condition = condition.cast(DataType::Boolean, &self.settings)?;
        }
        if condition.data_type() != DataType::Boolean {
            let sql = condition.sql();
            let text =
                format!("Filter expression \"{sql}\" of type {} is not a boolean.", quoted(&condition.data_type()));
            return Err(mismatch("FILTER_NOT_BOOLEAN", &sql, text));
        }
        check_plain("Filter", [&condition])?;
        let filtered = self.filter_with_subqueries(widened, condition)?;
        Ok(self.restore_output(filtered, &input.output))
    }

    pub(super) fn sort(&mut self, input: &Plan, order: &[SortOrder], global: bool) -> Result<Plan> {
        let mut keys = Vec::new();
        for key in order {
            let children = match &key.child {
                Expr::Star(target, None) if target.is_empty() => input.columns(),
                Expr::Bound(ordinal, _) => vec![at_ordinal("ORDER", *ordinal, &input.columns())?.clone()],
                child => vec![child.clone()],
            };
            keys.extend(
                children.into_iter().map(|child| Expr::SortOrder(Box::new(SortOrder { child, ..key.clone() }))),
            );
        }
        let (mut plan, mut keys) = self.resolve_above(input, &keys)?;
        check_plain("Sort", &keys)?;
        // A sort compares each key many times, so what is random or a subquery must be computed once, beforehand.
        let mut computed = Vec::new();
        for key in keys.iter_mut().flat_map(Expr::children_mut) {
            check_constant_subqueries("an ordering", key)?;
            if !key.deterministic() || key.contains_subquery() {
                computed.push(key.clone().alias(if key.deterministic() { "_w0" } else { "_nondeterministic" }));
                *key = reference(&computed[computed.len() - 1]);
            }
        }
        if !computed.is_empty() {
            plan = self.project(&plan, [plan.columns(), computed].concat())?;
        }
        let order = keys.into_iter().map(SortOrder::of).collect();
        Ok(self.restore_output(plan.then(Op::Sort { order, global }, self.node), &input.output))
    }

    pub(super) fn repartition(&mut self, input: &Plan, keys: &[Expr], partitions: Option<u32>) -> Result<Plan> {
        let (plan, mut keys) = self.resolve_above(input, keys)?;
        check_plain("RepartitionByExpression", &keys)?;
        keys.iter().try_for_each(|key| check_constant_subqueries("a partitioning", key))?;
        let plan = self.join_subqueries(plan, &mut keys)?;
        Ok(self.restore_output(plan.then(Op::RepartitionBy { keys, partitions }, self.node), &input.output))
    }

    /// Resolves expressions against `input`, and widens it to supply all that they use.
    fn resolve_above(&mut self, input: &Plan, exprs: &[Expr]) -> Result<(Plan, Vec<Expr>)> {
        let inputs = std::slice::from_ref(input);
        let aggregate = reachable(input).last().filter(|plan| matches!(plan.op, Op::Aggregate { .. }));
        let mut levels = vec![input.output.clone(), hidden_columns(input).into()];
        levels.extend(reachable(input).skip(1).map(|plan| plan.output.clone()));
        let Some(aggregate) = aggregate else {
            let scope = Scope { levels, inputs, aliases: &[] };
            let exprs = exprs.iter().map(|expr| self.resolve_plain(expr, &scope)).collect::<Result<Vec<_>>>()?;
            return Ok((expose(input, &exprs.iter().flat_map(Expr::references).collect::<Vec<_>>())?, exprs));
        };

        let Op::Aggregate { keys, results } = &aggregate.op else { unreachable!("just matched") };
        let grouped = aggregate.child();
        let expanded = Expanded::of(grouped);
        let rows = std::slice::from_ref(&expanded.as_ref().map_or(grouped, |expanded| expanded.input).output);
        let above = Scope { levels: [&levels[..], rows].concat(), inputs, aliases: &[] };
        let below = Scope { levels: [rows, &levels[..]].concat(), inputs, aliases: &[] };
        let mut results = results.clone();
        let mut resolved = Vec::new();
        for expr in exprs {
            let expr = &self.grouping_functions(expr, grouped)?;
            // In `sum(x)`, `x` is the input column even if a result has that name too.
            let misplaced = |part: &Expr| matches!(part, Expr::Aggregate(_)) && !grouped.supplies(part);
            let mut found = self.resolve_plain(expr, &above);
            if !found.as_ref().is_ok_and(|found| !found.exists(&misplaced)) {
                found = self.resolve_plain(expr, &below).or(found);
            }
            let found = if let Some(expanded) = &expanded { expanded.with_keys(&found?) } else { found? };
            let lifted = lift(&found, aggregate, keys, &mut results);
            if !lifted
                .references()
                .iter()
                .all(|used| !grouped.supplies(&used.to_expr()) || aggregate.supplies(&used.to_expr()))
            {
                // The name is an input column that is not a key: report it as unknown.
                self.resolve(expr, input)?;
            }
            resolved.push(lifted);
        }
        results[aggregate.output.len()..].iter().try_for_each(|added| check_result(added, keys))?;
        let widened = aggregate.with_op(Op::Aggregate { keys: keys.clone(), results });
        let plan = reachable(input)
            .collect::<Vec<_>>()
            .into_iter()
            .rev()
            .skip(1)
            .fold(widened, |child, plan| plan.with_children([&[child], &plan.children[1..]].concat()));
        Ok((expose(&plan, &resolved.iter().flat_map(Expr::references).collect::<Vec<_>>())?, resolved))
    }

    /// An alias means nothing outside a select list.
    fn resolve_plain(&mut self, expr: &Expr, scope: &Scope) -> Result<Expr> {
        Ok(without_aliases(self.resolve_in(expr, scope)?))
    }
}

pub(super) fn without_aliases(mut expr: Expr) -> Expr {
    edit(&mut expr, &mut |part| {
        if let Expr::Alias(alias) = part {
            *part = std::mem::take(&mut alias.child);
        } else if part.lateral_name().is_some() {
            *part = std::mem::take(part.children_mut().remove(0));
        }
    });
    expr
}

/// Replaces the aggregates and grouping keys in `expr` with results of the aggregate, adding those that it lacks.
fn lift(expr: &Expr, aggregate: &Plan, keys: &[Expr], results: &mut Vec<Expr>) -> Expr {
    replace(expr, &mut |part| {
        if matches!(part, Expr::Attribute(_)) && aggregate.supplies(part) {
            return Some(part.clone());
        }
        let computed = matches!(part, Expr::Aggregate(_)) && aggregate.child().supplies(part);
        if !computed && !keys.iter().any(|key| key.semantic_eq(part)) {
            return None;
        }
        let index = results.iter().position(|result| result.unalias().semantic_eq(part)).unwrap_or_else(|| {
            results.push(part.clone().alias(part.sql()));
            results.len() - 1
        });
        Some(reference(&results[index]))
    })
}

/// The parser writes the 2 of `ORDER BY 2` as a bound column.
pub(super) fn at_ordinal<'a>(clause: &str, ordinal: usize, list: &'a [Expr]) -> Result<&'a Expr> {
    ordinal.checked_sub(1).and_then(|index| list.get(index)).ok_or_else(|| {
        let text =
            format!("{clause} BY position {ordinal} is not in select list (valid range is [1, {}]).", list.len());
        analysis(&format!("{clause}_BY_POS_OUT_OF_RANGE"), "42805", text)
    })
}
