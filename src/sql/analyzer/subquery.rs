//! Subqueries in expressions, and lateral ones. Each becomes a join, on whatever tied it to the outer query.

use super::Analyzer;
use super::decorrelate::{is_correlated, outer_columns};
use super::join::deduplicate;
use super::missing::expose;
use super::names::Scope;
use crate::error::{Result, SparkError};
use crate::sql::expr::errors::{analysis, unsupported_subquery};
use crate::sql::expr::{Attribute, Expr, Subquery, SubqueryKind};
use crate::sql::logical::{Join, JoinType, Op, Plan, Source};
use crate::sql::tree::{Operation, Tree, conjunction, replace};
use crate::sql::types::DataType;

pub(super) fn has_correlated_scalar(expr: &Expr) -> bool {
    expr.exists(&|part| matches!(part, Expr::Subquery(it) if it.kind == SubqueryKind::Scalar && !it.outer.is_empty()))
}

fn check_no_correlated_scalar(place: &str, expr: &Expr) -> Result<()> {
    if !has_correlated_scalar(expr) {
        return Ok(());
    }
    let text = format!("A correlated scalar subquery cannot stand in {place}.");
    Err(unsupported_subquery("UNSUPPORTED_CORRELATED_SCALAR_SUBQUERY", &text))
}

/// Orderings, partitionings and generators take only a subquery that is one value for all rows.
pub(super) fn check_constant_subqueries(place: &str, expr: &Expr) -> Result<()> {
    if expr.exists(&|part| matches!(part, Expr::Subquery(it) if it.kind != SubqueryKind::Scalar)) {
        let text = format!("An IN or EXISTS subquery cannot stand in {place}.");
        return Err(unsupported_subquery("UNSUPPORTED_IN_EXISTS_SUBQUERY", &text));
    }
    check_no_correlated_scalar(place, expr)
}

impl Analyzer<'_> {
    /// Analyzes a plan that may use the columns of `scope` besides its own.
    fn inner_query(&mut self, parsed: &Plan, scope: &Scope) -> Result<Plan> {
        let around = std::mem::replace(&mut self.outer, scope.levels.clone());
        let plan = self.analyze(parsed);
        self.outer = around;
        let misplaced = |plan: &Plan| {
            matches!(plan.op, Op::Aggregate { .. } | Op::Window(_) | Op::Sort { .. })
                && plan.op.expressions().into_iter().any(is_correlated)
        };
        if plan.as_ref().is_ok_and(|plan| plan.walk().any(misplaced)) {
            let text = "A subquery cannot group, aggregate or order by a column of the query around it.";
            return Err(unsupported_subquery("CORRELATED_REFERENCE", text));
        }
        plan
    }

    /// Analyzes a subquery's plan, and keeps that for when its operator is built.
    pub(super) fn subquery(&mut self, mut subquery: Subquery, scope: &Scope) -> Result<Expr> {
        let parsed = self.parser.subqueries.get(subquery.plan as usize).cloned();
        let plan = self.inner_query(&parsed.ok_or_else(super::names::stale_column)?, scope)?;
        if subquery.kind == SubqueryKind::In
            && plan.output.len() > 1
            && let [Expr::UnresolvedFunction(row)] = &subquery.values[..]
            && row.name == "struct"
        {
            subquery.values = row.args.clone();
        }
        let (given, values) = (plan.output.len(), subquery.values.len());
        if subquery.kind == SubqueryKind::Scalar && given != 1 {
            let text = format!("Scalar subquery must return only one column, but got {given}.");
            return Err(analysis(
                "INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
                "42823",
                text,
            ));
        }
        if subquery.kind == SubqueryKind::In && given != values {
            let text = format!("IN has {values} values on its left, but its subquery gives {given} columns.");
            return Err(analysis("DATATYPE_MISMATCH.IN_SUBQUERY_LENGTH_MISMATCH", "42K09", text));
        }
        subquery.data_type = Some(plan.output.first().map(|column| column.data_type.clone()).unwrap_or_default());
        subquery.outer = outer_columns(&plan).iter().map(Attribute::to_expr).collect();
        subquery.plan = self.parser.subqueries.len() as u32;
        self.parser.subqueries.push(plan);
        Expr::Subquery(Box::new(subquery)).map_children(&mut |value| self.find_names(value, scope))
    }

    /// A whole term that is `IN` or `EXISTS` is a semi join, and its negation an anti join.
    pub(super) fn filter_with_subqueries(&mut self, mut plan: Plan, condition: Expr) -> Result<Plan> {
        if !condition.contains_subquery() {
            return Ok(plan.then(Op::Filter(condition), self.node));
        }
        let (mut tests, mut others) = (Vec::new(), Vec::new());
        let is_test =
            |test: &Subquery| test.kind != SubqueryKind::Scalar && !test.values.iter().any(Expr::contains_subquery);
        for term in condition.conjuncts() {
            match (term, term.as_call()) {
                (Expr::Subquery(test), _) if is_test(test) => tests.push((test, JoinType::LeftSemi)),
                (_, Some(("not", [Expr::Subquery(test)]))) if is_test(test) => tests.push((test, JoinType::LeftAnti)),
                _ => others.push(term.clone()),
            }
        }
        plan = self.join_subqueries(plan, &mut others)?;
        if let Some(condition) = conjunction(others) {
            plan = plan.then(Op::Filter(condition), self.node);
        }
        for (test, join_type) in tests {
            let unknown_matches = join_type == JoinType::LeftAnti;
            plan = self.join_test(&plan, test, join_type, unknown_matches)?;
        }
        Ok(plan)
    }

    /// Joins each subquery in `exprs` to `plan`, and puts the resulting column in its place.
    pub(super) fn join_subqueries(&mut self, mut plan: Plan, exprs: &mut [Expr]) -> Result<Plan> {
        for expr in exprs.iter_mut().filter(|expr| expr.contains_subquery()) {
            *expr = std::mem::take(expr).transform_down(&mut |part| {
                let Some((subquery, negated)) = as_subquery(&part) else { return Ok(part) };
                let mut subquery = subquery.clone();
                plan = self.join_subqueries(plan.clone(), &mut subquery.values)?;
                if subquery.kind == SubqueryKind::Scalar {
                    let inner = self.subquery_plan(&plan, &subquery)?;
                    // With one group for each key, no row can find a second match.
                    let whole = matches!(&inner.op, Op::Aggregate { keys, .. } if keys.is_empty());
                    let grouped = whole && !subquery.outer.is_empty();
                    let join_type = if grouped { JoinType::LeftOuter } else { JoinType::LeftSingle };
                    let (inner, terms, value) = self.decorrelate_scalar(&plan, &inner, &subquery.outer)?;
                    plan = self.join_inner_query(&plan, inner, join_type, terms)?;
                    return Ok(value);
                }
                let exists = Attribute::new("exists", DataType::Boolean, false);
                plan = self.join_test(&plan, &subquery, JoinType::Existence(exists.clone()), negated)?;
                Ok(if negated { exists.to_expr().not() } else { exists.to_expr() })
            })?;
        }
        Ok(plan)
    }

    /// Each subquery in a join's condition is joined first to the side whose columns it uses.
    pub(super) fn join_subqueries_to_sides(&mut self, sides: &mut [Plan], condition: Expr) -> Result<Expr> {
        check_no_correlated_scalar("a join's condition", &condition)?;
        condition.transform_down(&mut |part| {
            if as_subquery(&part).is_none() {
                return Ok(part);
            }
            let side = sides.iter_mut().find(|side| side.supplies(&part));
            let side = side.ok_or_else(|| SparkError::unsupported("a subquery that uses both sides of a join"))?;
            let mut column = [part];
            *side = self.join_subqueries(side.clone(), &mut column)?;
            Ok(std::mem::take(&mut column[0]))
        })
    }

    fn subquery_plan(&self, outer: &Plan, subquery: &Subquery) -> Result<Plan> {
        deduplicate(outer, &self.parser.subqueries[subquery.plan as usize])
    }

    /// With `unknown_matches`, a comparison with null counts as a match, which is what makes `NOT IN` drop the row.
    fn join_test(&self, plan: &Plan, test: &Subquery, join_type: JoinType, unknown_matches: bool) -> Result<Plan> {
        let inner = self.subquery_plan(plan, test)?;
        let mut terms = Vec::new();
        for (value, column) in test.values.iter().zip(inner.columns()) {
            let equal = Expr::call("=", vec![value.clone(), column], &self.settings)?;
            terms.push(if unknown_matches { equal.clone().or(equal.is_null()) } else { equal });
        }
        let (inner, ties) = self.decorrelate(plan, &inner, &test.outer)?;
        self.join_inner_query(plan, inner, join_type, [terms, ties].concat())
    }

    fn join_inner_query(&self, plan: &Plan, inner: Plan, join_type: JoinType, terms: Vec<Expr>) -> Result<Plan> {
        let condition = conjunction(terms);
        let sides =
            [plan, &inner].map(|side| expose(side, &condition.iter().flat_map(Expr::references).collect::<Vec<_>>()));
        let join = Join { is_test: !join_type.keeps_right(), ..Join::new(join_type, condition) };
        Ok(Tree::new(Op::Join(join), sides.into_iter().collect::<Result<_>>()?, self.node))
    }

    /// The right side is worked out for each row of the left.
    pub(super) fn lateral_join(&mut self, parsed: &[Plan], join: &Join) -> Result<Plan> {
        if !join.join_type.is_inner() && join.join_type != JoinType::LeftOuter {
            let text = format!("A lateral join is inner, cross or left outer, and not {}.", join.join_type);
            return Err(analysis("INVALID_LATERAL_JOIN_TYPE", "42613", text));
        }
        let left = self.analyze(&parsed[0])?;
        let right = deduplicate(&left, &self.inner_query(&parsed[1], &Scope::of(std::slice::from_ref(&left)))?)?;
        let output = join.join_type.output(&left.output, &right.output);
        let used = outer_columns(&right);
        let left = expose(&left, &used.iter().collect::<Vec<_>>())?;
        let sides = [left.clone(), right.clone()];
        let condition = join.condition.as_ref().map(|it| self.join_condition(it, &sides)).transpose()?;
        if let Some(condition) = condition.as_ref().filter(|condition| !condition.deterministic()) {
            let text = format!("The lateral join's condition \"{}\" is not deterministic.", condition.sql());
            return Err(unsupported_subquery("LATERAL_JOIN_CONDITION_NON_DETERMINISTIC", &text));
        }
        let joined = match in_place_of_one_row(&right, &left).filter(|_| join.join_type.is_inner()) {
            Some(plan) => condition.into_iter().try_fold(plan, |plan, it| self.filter_with_subqueries(plan, it))?,
            None if condition.as_ref().is_some_and(Expr::contains_subquery) => {
                return Err(SparkError::unsupported("a subquery in a lateral join's condition"));
            }
            None => {
                let used: Vec<Expr> = used.iter().map(Attribute::to_expr).collect();
                let (inner, mut terms) = self.decorrelate(&left, &right, &used)?;
                terms.extend(condition);
                self.join_inner_query(&left, inner, join.join_type.clone(), terms)?
            }
        };
        Ok(joined.then(Op::Project(output.iter().map(Attribute::to_expr).collect()), None))
    }
}

/// The subquery, and whether it stands under `NOT IN`.
fn as_subquery(expr: &Expr) -> Option<(&Subquery, bool)> {
    match (expr, expr.as_call()) {
        (Expr::Subquery(subquery), _) => Some((subquery, false)),
        (_, Some(("not", [Expr::Subquery(test)]))) if test.kind == SubqueryKind::In => Some((test, true)),
        _ => None,
    }
}

/// A lateral subquery that reads no table needs no join: its operators can work on the rows of `left`.
fn in_place_of_one_row(plan: &Plan, left: &Plan) -> Option<Plan> {
    let mut op = plan.op.clone();
    match &mut op {
        Op::Relation(Source::OneRow, _) => return Some(left.clone()),
        Op::SubqueryAlias(_) => return in_place_of_one_row(plan.child(), left),
        Op::Project(list) => list.extend(left.columns()),
        Op::Filter(_) | Op::Generate(_) => {}
        _ => return None,
    }
    for expr in op.expressions_mut() {
        *expr = replace(expr, &mut |part| if let Expr::OuterReference(it) = part { Some(it.to_expr()) } else { None });
    }
    Some(in_place_of_one_row(plan.child(), left)?.then(op, plan.node))
}
