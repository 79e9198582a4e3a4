//! Joins: keeps the two sides' columns apart, and resolves `ON` and `USING`.

use std::collections::HashMap;

use super::Analyzer;
use super::missing::{expose, without_aliases};
use super::names::{Scope, find_column};
use super::placement::check_plain;
use crate::error::Result;
use crate::sql::expr::errors::{analysis, quoted};
use crate::sql::expr::{Attribute, Expr, ExprId};
use crate::sql::logical::{Join, JoinType, Op, Plan};
use crate::sql::tree::{IdSet, Operation, Tree, edit, position};
use crate::sql::types::{DataType, quote};

/// Gives new ids to the columns of `right` that `left` has too, as when a DataFrame is joined to itself.
pub fn deduplicate(left: &Plan, right: &Plan) -> Result<Plan> {
    let ids = |plan: &Plan| plan.walk().flat_map(|plan| plan.output.iter().map(|column| column.id)).collect::<IdSet>();
    let mut shared: Vec<ExprId> = ids(left).intersection(&ids(right)).copied().collect();
    if shared.is_empty() {
        return Ok(right.clone());
    }
    shared.sort();
    let renewed: HashMap<ExprId, ExprId> = shared.into_iter().map(|id| (id, ExprId::fresh())).collect();
    let renew = |id: &mut ExprId| *id = renewed.get(id).copied().unwrap_or(*id);
    right.transform_up(&mut |plan| {
        let mut op = plan.op.clone();
        op.produced_mut().into_iter().for_each(|column| renew(&mut column.id));
        for expr in op.expressions_mut() {
            edit(expr, &mut |part| match part {
                Expr::Attribute(column) => renew(&mut column.id),
                Expr::Alias(alias) => renew(&mut alias.id),
                _ => {}
            });
        }
        Ok(Some(plan.with_op(op)))
    })
}

impl Analyzer<'_> {
    pub(super) fn join(&mut self, left: &Plan, right: &Plan, join: &Join) -> Result<Plan> {
        let sides = [left.clone(), deduplicate(left, right)?];
        let output = join.join_type.output(&sides[0].output, &sides[1].output);
        let Some(condition) = &join.condition else {
            return Ok(Tree::new(Op::Join(join.clone()), sides.into(), self.node));
        };

        let condition = self.join_condition(condition, &sides)?;
        if !condition.deterministic() {
            let text = format!("The join condition \"{}\" is not deterministic.", condition.sql());
            return Err(analysis("INVALID_NON_DETERMINISTIC_EXPRESSIONS", "42K0E", text));
        }
        let mut sides = sides.iter().map(|side| expose(side, &condition.references())).collect::<Result<Vec<_>>>()?;
        let condition = self.join_subqueries_to_sides(&mut sides, condition)?;
        let plan = Tree::new(Op::Join(Join::new(join.join_type.clone(), Some(condition))), sides, self.node);
        Ok(self.restore_output(plan, &output))
    }

    pub(super) fn join_condition(&mut self, condition: &Expr, sides: &[Plan; 2]) -> Result<Expr> {
        let condition = condition.clone().transform_down(&mut |part| self.across_sides(part, sides))?;
        let condition = without_aliases(self.resolve_in(&condition, &Scope::of(sides))?);
        if condition.data_type() != DataType::Boolean {
            let text = format!(
                "The join condition \"{}\" has the invalid type {}, expected \"BOOLEAN\".",
                condition.sql(),
                quoted(&condition.data_type())
            );
            return Err(analysis("JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE", "42K0E", text));
        }
        check_plain("Join", [&condition]).map(|()| condition)
    }

    /// In a self-join, `df.a == df.a` would always be true; Spark takes it to compare the two sides.
    fn across_sides(&self, expr: Expr, sides: &[Plan; 2]) -> Result<Expr> {
        if let Expr::UnresolvedFunction(function) = &expr
            && ["=", "==", "<=>"].contains(&function.name.as_str())
            && let [Expr::UnresolvedAttribute(a, Some(of_a)), Expr::UnresolvedAttribute(b, Some(of_b))] =
                &function.args[..]
            && let ((first, []), (second, [])) = (self.frame_attribute(a, *of_a)?, self.frame_attribute(b, *of_b)?)
            && first.id == second.id
        {
            let args = sides.iter().map(|side| self.key(side, &first.name, "either").map(Expr::Attribute));
            return Ok(Expr::function(&function.name, args.collect::<Result<_>>()?));
        }
        Ok(expr)
    }

    fn key(&self, plan: &Plan, name: &str, side: &str) -> Result<Attribute> {
        if let Some((found, _)) = find_column(&plan.output, &[name.into()], &self.settings)? {
            return Ok(found);
        }
        let mut names: Vec<String> = plan.output.iter().map(|column| quote(&column.name)).collect();
        names.sort();
        let text = format!(
            "USING column {} cannot be resolved on the {side} side of the join. The {side}-side columns: [{}].",
            quote(name),
            names.join(", ")
        );
        Err(analysis("UNRESOLVED_USING_COLUMN_FOR_JOIN", "42703", text))
    }

    /// Each key comes out once, and first.
    pub(super) fn using_join(
        &self,
        left: &Plan,
        right: &Plan,
        join_type: &JoinType,
        names: Option<&[String]>,
    ) -> Result<Plan> {
        let right = deduplicate(left, right)?;
        let in_right = |name: &String| right.output.iter().any(|column| self.settings.same_name(&column.name, name));
        let common = || left.output.iter().map(|column| column.name.clone()).filter(in_right).collect();
        let mut pairs = Vec::new();
        for name in names.map_or_else(common, <[String]>::to_vec) {
            pairs.push([self.key(left, &name, "left")?, self.key(&right, &name, "right")?]);
        }
        let equal =
            |pair: &[Attribute; 2]| Expr::call("=", pair.iter().map(Attribute::to_expr).collect(), &self.settings);
        let condition = pairs.iter().map(equal).collect::<Result<Vec<_>>>()?.into_iter().reduce(Expr::and);
        let join = Tree::new(Op::Join(Join::new(join_type.clone(), condition)), vec![left.clone(), right], self.node);

        let (mut list, mut hidden) = (Vec::new(), Vec::new());
        for pair in &pairs {
            // A semi or anti join has no right key.
            let mut keys: Vec<Attribute> =
                pair.iter().filter_map(|key| Some(join.output[position(&join.output, key.id)?].clone())).collect();
            list.push(match join_type {
                JoinType::FullOuter => {
                    Expr::call("coalesce", keys.iter().map(Attribute::to_expr).collect(), &self.settings)?
                        .alias(&pair[0].name)
                }
                JoinType::RightOuter => Expr::Attribute(keys.remove(1)),
                _ => Expr::Attribute(keys.remove(0)),
            });
            hidden.extend(keys);
        }
        let others = join.output.iter().filter(|column| pairs.iter().flatten().all(|key| key.id != column.id));
        list.extend(others.map(Attribute::to_expr));
        Ok(join.then(Op::Project(list), None).then(Op::Hidden(hidden), self.node))
    }
}
