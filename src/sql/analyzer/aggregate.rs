//! `GROUP BY`: finds the keys, and checks that every result is made of keys and aggregates.

use super::Analyzer;
use super::missing::{at_ordinal, expose, without_aliases};
use super::names::Scope;
use super::placement::{check_no_window, check_plain};
use super::subquery::has_correlated_scalar;
use super::window::{contains_window, operands, without_over};
use crate::error::{Result, SparkError};
use crate::sql::expr::Expr;
use crate::sql::expr::errors::{analysis, legacy, nested_generator, quoted};
use crate::sql::logical::{Op, Plan, Unresolved};
use crate::sql::tree::{reference, replace};

impl Analyzer<'_> {
    pub(super) fn grouped(&mut self, parsed: &Plan, having: Option<&Expr>) -> Result<Plan> {
        let input = self.analyze(parsed.child())?;
        having.map_or(Ok(()), |condition| check_no_window("HAVING", condition))?;
        match &parsed.op {
            Op::Aggregate { keys, results } => {
                let results = self.grouped_list(&input, keys, results)?;
                let keys = self.keys(&input, keys, &results)?;
                let input =
                    expose(&input, &keys.iter().chain(&results).flat_map(Expr::references).collect::<Vec<_>>())?;
                self.aggregate(&input, keys, results, having)
            }
            Op::Unresolved(Unresolved::GroupingSets { keys, sets, results }) => {
                self.grouping_sets(&input, keys, sets, results, having)
            }
            _ => Err(SparkError::internal("HAVING without an aggregate")),
        }
    }

    /// A key may be a result's alias or its position; a star stands for `GROUP BY ALL`.
    pub(super) fn keys(&mut self, input: &Plan, keys: &[Expr], results: &[Expr]) -> Result<Vec<Expr>> {
        let scope = Scope { aliases: results, ..Scope::of(std::slice::from_ref(input)) };
        let mut resolved = Vec::new();
        for key in keys {
            match key {
                Expr::Star(..) => {
                    resolved.extend(results.iter().filter(|result| !result.contains_aggregate()).cloned())
                }
                Expr::Bound(ordinal, _) => {
                    let result = at_ordinal("GROUP", *ordinal, results)?;
                    if result.contains_aggregate() {
                        let text = format!("GROUP BY {ordinal} refers to {}, which is an aggregate.", result.sql());
                        return Err(analysis("GROUP_BY_POS_AGGREGATE", "42903", text));
                    }
                    resolved.push(result.clone());
                }
                key => resolved.push(self.resolve_in(key, &scope)?),
            }
        }
        Ok(resolved.into_iter().map(without_aliases).collect())
    }

    pub(super) fn aggregate(
        &mut self,
        input: &Plan,
        mut keys: Vec<Expr>,
        mut results: Vec<Expr>,
        having: Option<&Expr>,
    ) -> Result<Plan> {
        if keys.iter().any(Expr::contains_subquery) {
            let mut joined = keys.clone();
            let input = self.join_subqueries(input.clone(), &mut joined)?;
            let same = |a: &Expr, b: &Expr| a == b || a.semantic_eq(b);
            let mut key = |part: &Expr| Some(joined[keys.iter().position(|key| same(key, part))?].clone());
            let results = results.iter().map(|result| replace(result, &mut key)).collect();
            return self.aggregate(&input, joined, results, having);
        }
        // What a function aggregates is computed for each row, before the rows are grouped.
        let input = &mut self.time_windows(input.clone(), &mut [&mut keys, &mut results])?;
        for result in results.iter_mut().filter(|result| result.exists(&is_layered)) {
            self.join_aggregated_subqueries(input, result)?;
            if has_correlated_scalar(result) {
                let text = format!("The correlated subquery in \"{}\" is neither a key nor aggregated.", result.sql());
                return Err(analysis("SCALAR_SUBQUERY_IS_IN_GROUP_BY_OR_AGGREGATE_FUNCTION", "0A000", text));
            }
        }
        if results.iter().any(|result| result.exists(&is_layered)) {
            // `HAVING` may use a subquery's result, but it must come before windows and generators.
            let must_precede = |part: &Expr| matches!(part, Expr::Window(_) | Expr::Generator(_));
            let early = results.iter().any(|result| result.exists(&must_precede));
            let mut below = Vec::new();
            results.iter_mut().for_each(|result| move_below(result, &keys, &mut below));
            let aggregate = self.aggregate(input, keys, below, having.filter(|_| early))?;
            let plan = self.project(&aggregate, results)?;
            return having.filter(|_| !early).map_or(Ok(plan.clone()), |condition| self.filter(&plan, condition));
        }
        if results.iter().any(contains_window) {
            return self.with_windows(results, |this, results| this.aggregate(input, keys, results, having));
        }
        keys.iter().try_for_each(check_key)?;
        results.iter().try_for_each(|result| check_result(result, &keys))?;
        check_plain("Aggregate", &keys)?;
        let plan = input.then(Op::Aggregate { keys, results }, self.node);
        having.map_or(Ok(plan.clone()), |condition| self.filter(&plan, condition))
    }

    /// Joins to `input` the subqueries that are in an aggregate's arguments or filter.
    fn join_aggregated_subqueries(&mut self, input: &mut Plan, expr: &mut Expr) -> Result<()> {
        if !matches!(expr, Expr::Aggregate(_)) {
            return operands(expr).into_iter().try_for_each(|part| self.join_aggregated_subqueries(input, part));
        }
        for argument in expr.children_mut() {
            *input = self.join_subqueries(input.clone(), std::slice::from_mut(argument))?;
        }
        if expr.exists(&is_layered) { Err(nested_generator(&expr.sql())) } else { Ok(()) }
    }
}

/// Whether it needs an operator of its own.
fn is_layered(expr: &Expr) -> bool {
    matches!(expr, Expr::Generator(_) | Expr::Subquery(_))
}

/// Moves to `below` the keys, aggregates and windows from which the rest of a result is computed.
fn move_below(expr: &mut Expr, keys: &[Expr], below: &mut Vec<Expr>) {
    let whole = matches!(expr, Expr::Aggregate(_) | Expr::Attribute(_) | Expr::Alias(_) | Expr::Window(_))
        || keys.iter().any(|key| key.semantic_eq(expr));
    if whole && !expr.exists(&is_layered) {
        let named = std::mem::take(expr).named();
        *expr = reference(&named);
        below.push(named);
    } else {
        operands(expr).into_iter().for_each(|part| move_below(part, keys, below));
    }
}

fn check_key(key: &Expr) -> Result<()> {
    if key.contains_aggregate() {
        let text = format!("Aggregate functions are not allowed in GROUP BY, but found {}.", key.sql());
        return Err(analysis("GROUP_BY_AGGREGATE", "42903", text));
    }
    if key.data_type().contains_map() {
        return Err(SparkError::unsupported(format!("grouping by a value of type {}", quoted(&key.data_type()))));
    }
    Ok(())
}

pub(super) fn check_result(expr: &Expr, keys: &[Expr]) -> Result<()> {
    match expr {
        Expr::Aggregate(_) if let Some(inner) = expr.children().into_iter().find(|it| contains_window(it)) => {
            if !inner.exists(&|part| matches!(part, Expr::Window(_))) {
                return Err(without_over(inner));
            }
            let text = "It is not allowed to use a window function inside an aggregate function. Please use the inner \
                        window function in a sub-query.";
            Err(legacy("AnalysisException", "1031", text))
        }
        Expr::Aggregate(_) if expr.children().into_iter().any(Expr::contains_aggregate) => {
            let text = "It is not allowed to use an aggregate function in the argument of another aggregate function. \
                        Please use the inner aggregate function in a sub-query.";
            Err(analysis("NESTED_AGGREGATE_FUNCTION", "42607", text))
        }
        Expr::Aggregate(_) => {
            // One that is also in a key is computed once, below the aggregate.
            let in_key = |part: &Expr| keys.iter().any(|key| key.exists(&|inner| inner == part));
            if !expr.exists(&|part| part.is_nondeterministic() && !in_key(part)) {
                return Ok(());
            }
            let text = format!("The aggregate \"{}\" has an argument that is not deterministic.", expr.sql());
            Err(analysis("AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION", "42845", text))
        }
        _ if keys.iter().any(|key| key.canonical() == expr.canonical()) => Ok(()),
        Expr::Attribute(_) if keys.is_empty() => {
            let text = "The query does not include a GROUP BY clause. \
                        Add GROUP BY or turn it into the window functions using OVER clauses.";
            Err(analysis("MISSING_GROUP_BY", "42803", text))
        }
        Expr::Attribute(column) => {
            let text = format!(
                "The non-aggregating expression \"{0}\" is based on columns which are not participating in the GROUP \
                 BY clause.\nAdd the columns or the expression to the GROUP BY, aggregate the expression, or use \
                 \"any_value({0})\" if you do not care which of the values within a group is returned.",
                column.name
            );
            Err(analysis("MISSING_AGGREGATION", "42803", text))
        }
        _ => expr.children().into_iter().try_for_each(|child| check_result(child, keys)),
    }
}
