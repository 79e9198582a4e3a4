//! Queries: their clauses become operators, in the order in which SQL applies them.

use sqlparser::ast;

use super::tokens::MOST_LEVELS;
use super::{Parser, STAR_EXCEPT, leaf, not_spark};
use crate::error::{Result, SparkError};
use crate::sql::expr::{Expr, SortOrder, errors, parse};
use crate::sql::logical::{Op, Plan, Recursion, Source, Unresolved};
use crate::sql::tree::Tree;
use crate::sql::types::{DataType, Value};

/// `spark.sql.cteRecursionLevelLimit`.
const RECURSION_LEVELS: u32 = 100;

/// In `GROUP BY` and `ORDER BY`, a whole number is a position in the select list, and `ALL` is the whole list.
fn ordinal(expr: Expr) -> Expr {
    match expr {
        Expr::Literal(Value::Long(position), DataType::Integer) => {
            Expr::Bound(position.max(0) as usize, DataType::Null)
        }
        Expr::UnresolvedAttribute(parts, _) if parts.len() == 1 && parts[0].eq_ignore_ascii_case("all") => star(),
        other => other,
    }
}

fn star() -> Expr {
    Expr::Star(Vec::new(), None)
}

impl Parser {
    pub(super) fn query(&mut self, query: &ast::Query) -> Result<Plan> {
        if !query.pipe_operators.is_empty() {
            return Err(SparkError::unsupported("the SQL pipe operator |>"));
        }
        if query.fetch.is_some() || !query.locks.is_empty() || query.for_clause.is_some() {
            return Err(not_spark(if query.fetch.is_some() { "FETCH" } else { "FOR" }));
        }
        let (mut names, mut plans) = (Vec::<String>::new(), Vec::new());
        for table in query.with.iter().flat_map(|with| &with.cte_tables) {
            let written = table.alias.name.value.as_str();
            let (name, most) =
                written.split_once(MOST_LEVELS).map_or((written, None), |(name, most)| (name, Some(most)));
            if names.iter().any(|earlier| earlier.eq_ignore_ascii_case(name)) {
                let text = format!("CTE definition can't have duplicate names: `{name}`.");
                return Err(errors::parse("DUPLICATED_CTE_NAMES", "42602", text));
            }
            let mut plan = self.query(&table.query)?;
            if query.with.as_ref().is_some_and(|with| with.recursive) {
                let most = most.map_or(Ok(RECURSION_LEVELS), |most| most.parse().map_err(|_| not_spark(most)))?;
                let columns = table.alias.columns.iter().map(|column| column.name.value.clone()).collect();
                plan = plan
                    .then(Op::Unresolved(Unresolved::Recursive(Recursion { name: name.into(), columns, most })), None);
            }
            names.push(name.into());
            plans.push(super::from::aliased(plan, Some(&ast::TableAlias { name: name.into(), ..table.alias.clone() })));
        }

        let outer_windows = std::mem::take(&mut self.windows);
        let mut plan = self.set_expression(&query.body)?;
        match query.order_by.as_ref().map(|order| &order.kind) {
            Some(ast::OrderByKind::Expressions(keys)) => {
                plan = plan.then(Op::Sort { order: self.order(keys)?, global: true }, None)
            }
            Some(ast::OrderByKind::All(options)) => {
                let key = ast::OrderByExpr { options: options.clone(), ..ast::Ident::new("all").into() };
                plan = plan.then(Op::Sort { order: self.order(&[key])?, global: true }, None);
            }
            None => {}
        }
        self.windows = outer_windows;
        match &query.limit_clause {
            Some(ast::LimitClause::LimitOffset { limit, offset, .. }) => {
                let limit = limit.as_ref().map(|rows| self.translate(rows)).transpose()?;
                if let Some(offset) = offset {
                    plan = plan.then(Op::Unresolved(Unresolved::Offset(self.translate(&offset.value)?)), None);
                }
                plan =
                    limit.into_iter().fold(plan, |plan, rows| plan.then(Op::Unresolved(Unresolved::Limit(rows)), None));
            }
            Some(ast::LimitClause::OffsetCommaLimit { .. }) => return Err(not_spark(",")),
            None => {}
        }
        if names.is_empty() {
            return Ok(plan);
        }
        plans.push(plan);
        Ok(Tree::new(Op::Unresolved(Unresolved::With(names)), plans, None))
    }

    fn order(&mut self, keys: &[ast::OrderByExpr]) -> Result<Vec<SortOrder>> {
        keys.iter()
            .map(|key| parse::sort_order(key, self).map(|key| SortOrder { child: ordinal(key.child), ..key }))
            .collect()
    }

    fn set_expression(&mut self, body: &ast::SetExpr) -> Result<Plan> {
        match body {
            ast::SetExpr::Select(select) => self.select(select),
            ast::SetExpr::Query(query) => self.query(query),
            ast::SetExpr::Values(values) => {
                let rows = values.rows.iter().map(|row| self.translate_all(&row.content)).collect::<Result<_>>()?;
                Ok(leaf(Unresolved::InlineTable(rows)))
            }
            ast::SetExpr::SetOperation { left, op, set_quantifier, right } => {
                let all = match set_quantifier {
                    ast::SetQuantifier::All => true,
                    ast::SetQuantifier::Distinct | ast::SetQuantifier::None => false,
                    _ => return Err(not_spark("BY")),
                };
                let inputs = vec![self.set_expression(left)?, self.set_expression(right)?];
                Ok(match op {
                    ast::SetOperator::Union if all => Tree::new(Op::Union, inputs, None),
                    ast::SetOperator::Union => Tree::new(Op::Union, inputs, None).then(Op::Distinct, None),
                    ast::SetOperator::Intersect => Tree::new(Op::Intersect { all }, inputs, None),
                    ast::SetOperator::Except | ast::SetOperator::Minus => Tree::new(Op::Except { all }, inputs, None),
                })
            }
            other => Err(SparkError::unsupported(format!("the SQL `{other}`"))),
        }
    }

    fn select(&mut self, select: &ast::Select) -> Result<Plan> {
        let foreign = [(select.into.is_some(), "INTO"), (matches!(select.distinct, Some(ast::Distinct::On(_))), "ON")];
        if let Some((_, keyword)) = foreign.into_iter().find(|(present, _)| *present) {
            return Err(not_spark(keyword));
        }
        self.windows = select.named_window.clone();
        let mut list = select.projection.iter().map(|item| self.select_item(item)).collect::<Result<Vec<_>>>()?;
        if let Some(condition) = &select.qualify {
            list.push(self.translate(condition)?.alias(super::QUALIFY));
        }
        let mut plan = match self.from(&select.from)? {
            Some(plan) => plan,
            None => Tree::new(Op::Relation(Source::OneRow, Vec::new()), Vec::new(), None),
        };
        for view in &select.lateral_views {
            let (generator, table) =
                (self.translate(&view.lateral_view)?, super::name_parts(&view.lateral_view_name)?.pop());
            let columns =
                view.lateral_col_alias.iter().map(|name| name.value.clone()).filter(|it| !it.is_empty()).collect();
            plan = plan
                .then(Op::Unresolved(Unresolved::LateralView { generator, outer: view.outer, table, columns }), None);
        }
        if let Some(condition) = &select.selection {
            plan = plan.then(Op::Filter(self.translate(condition)?), None);
        }
        plan = plan.then(self.grouping(select, list)?, None);
        if let Some(condition) = &select.having {
            plan = plan.then(Op::Unresolved(Unresolved::Having(self.translate(condition)?)), None);
        }
        if select.qualify.is_some() {
            plan = plan.then(Op::Unresolved(Unresolved::Qualified), None);
        }
        if select.distinct == Some(ast::Distinct::Distinct) {
            plan = plan.then(Op::Distinct, None);
        }
        // The parser also takes `--+` and `/*word+` for hints, which are comments in Spark.
        let is_hint =
            |hint: &&ast::OptimizerHint| hint.prefix.is_empty() && hint.style == ast::OptimizerHintStyle::MultiLine;
        plan =
            select.optimizer_hints.iter().filter(is_hint).try_fold(plan, |plan, hint| self.hints(plan, &hint.text))?;

        let keys =
            self.translate_all(if select.cluster_by.is_empty() { &select.distribute_by } else { &select.cluster_by })?;
        let mut order = self.order(&select.sort_by)?;
        order.extend(keys.iter().filter(|_| !select.cluster_by.is_empty()).cloned().map(SortOrder::of));
        if !keys.is_empty() {
            plan = plan.then(Op::RepartitionBy { keys, partitions: None }, None);
        }
        Ok(if order.is_empty() { plan } else { plan.then(Op::Sort { order, global: false }, None) })
    }

    fn select_item(&mut self, item: &ast::SelectItem) -> Result<Expr> {
        let mut plain = item.clone();
        let (ast::SelectItem::Wildcard(options) | ast::SelectItem::QualifiedWildcard(_, options)) = &mut plain else {
            // Unlike a Column, a cast of a cast does not keep its column's name.
            return parse::select_item(item, self).map(|item| match &item {
                Expr::UnresolvedCast(inner, ..) if matches!(**inner, Expr::UnresolvedCast(..)) => {
                    Expr::function("as-written", vec![item])
                }
                _ => item,
            });
        };
        let Some(except) = options.opt_except.take() else { return parse::select_item(item, self) };
        let excluded =
            [except.first_element].into_iter().chain(except.additional_elements).map(|name| Expr::column(name.value));
        Ok(Expr::function(STAR_EXCEPT, [parse::select_item(&plain, self)?].into_iter().chain(excluded).collect()))
    }

    fn grouping(&mut self, select: &ast::Select, results: Vec<Expr>) -> Result<Op> {
        let (items, modifiers) = match &select.group_by {
            ast::GroupByExpr::All(_) => return Ok(Op::Aggregate { keys: vec![star()], results }),
            ast::GroupByExpr::Expressions(items, modifiers) => (items, modifiers),
        };
        let singly = || items.iter().map(|item| vec![item.clone()]).collect();
        let mut keys = Vec::new();
        let items = match modifiers.first() {
            None => items.clone(),
            Some(ast::GroupByWithModifier::Rollup) => vec![ast::Expr::Rollup(singly())],
            Some(ast::GroupByWithModifier::Cube) => vec![ast::Expr::Cube(singly())],
            Some(ast::GroupByWithModifier::GroupingSets(sets)) => {
                // As in Hive, `GROUP BY a, b GROUPING SETS (..)` lists all the keys first.
                keys.extend(self.translate_all(items)?.into_iter().map(ordinal));
                vec![sets.clone()]
            }
            Some(other) => return Err(not_spark(other)),
        };
        if items.is_empty() && select.having.is_none() {
            return Ok(Op::Project(results));
        }

        // Each item offers some sets of keys, and the query groups by every combination of one from each.
        let (mut sets, mut plain) = (vec![Vec::new()], true);
        for item in &items {
            let single = [vec![item.clone()]];
            let (groups, choices) = match item {
                ast::Expr::Rollup(groups) => (&groups[..], crate::sql::dataset::rollup(groups.len())),
                ast::Expr::Cube(groups) => (&groups[..], crate::sql::dataset::cube(groups.len())?),
                ast::Expr::GroupingSets(groups) => (&groups[..], (0..groups.len()).map(|group| vec![group]).collect()),
                _ => (&single[..], vec![vec![0]]),
            };
            plain &= groups == single;
            let mut members = Vec::new();
            for group in groups {
                let number = |key: Expr| {
                    keys.iter().position(|known| *known == key).unwrap_or_else(|| {
                        keys.push(key);
                        keys.len() - 1
                    })
                };
                members.push(self.translate_all(group)?.into_iter().map(ordinal).map(number).collect::<Vec<_>>());
            }
            let extend = |set: &Vec<usize>, choice: &Vec<usize>| {
                set.iter().chain(choice.iter().flat_map(|&it| &members[it])).copied().collect()
            };
            sets = sets.iter().flat_map(|set| choices.iter().map(|choice| extend(set, choice))).collect();
        }
        let nests = |key: &Expr| matches!(key, Expr::UnresolvedFunction(it) if ["rollup", "cube"].contains(&&*it.name.to_lowercase()));
        if keys.iter().any(nests) {
            return Err(SparkError::unsupported("ROLLUP or CUBE inside GROUPING SETS"));
        }
        Ok(if plain {
            Op::Aggregate { keys, results }
        } else {
            Op::Unresolved(Unresolved::GroupingSets { keys, sets, results })
        })
    }
}
