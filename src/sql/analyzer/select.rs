//! Select lists. One becomes a `Project`, over whatever its windows, generators and subqueries need.

use super::Analyzer;
use super::lateral_alias::check_lateral;
use super::missing::{expose, without_aliases};
use super::names::Scope;
use crate::error::Result;
use crate::sql::expr::Expr;
use crate::sql::expr::errors::analysis;
use crate::sql::logical::{Op, Plan};
use crate::sql::parser::QUALIFY;

impl Analyzer<'_> {
    pub(super) fn select(&mut self, input: &Plan, list: &[Expr]) -> Result<Plan> {
        let list = match self.select_list(input, list) {
            Ok(list) => list,
            Err(error) => return self.select_over_generators(input, list)?.ok_or(error),
        };
        let input = expose(input, &list.iter().flat_map(Expr::references).collect::<Vec<_>>())?;
        if list.iter().any(Expr::contains_aggregate) {
            return self.aggregate(&input, Vec::new(), list, None);
        }
        self.project(&input, list)
    }

    /// Gives every item a name. An item may use the alias of one before it.
    pub(super) fn select_list(&mut self, input: &Plan, list: &[Expr]) -> Result<Vec<Expr>> {
        let inputs = std::slice::from_ref(input);
        let mut scope = Scope::of(inputs);
        let mut resolved: Vec<Expr> = Vec::with_capacity(list.len());
        let mut aliases = Vec::new();
        for item in self.expand_stars(list, &scope)? {
            if matches!(item, Expr::Attribute(_)) {
                resolved.push(item);
                continue;
            }
            let lateral = Scope { levels: scope.levels, inputs, aliases: &aliases };
            let found = self.resolve_in(&item, &lateral)?;
            if !matches!(&item, Expr::Alias(alias) if alias.name == QUALIFY) {
                check_lateral(&found)?;
            }
            scope = Scope { levels: lateral.levels, inputs, aliases: &[] };
            // Besides an alias, only a struct's field gives its name to later items.
            let gives_alias =
                matches!((&item, &found), (_, Expr::Alias(_)) | (Expr::UnresolvedAttribute(..), Expr::Call(_)));
            let named = match (&item, found) {
                // A struct's field, or an earlier alias, keeps the name that it was asked for by.
                (Expr::UnresolvedAttribute(parts, _), found) if !matches!(found, Expr::Attribute(_)) => {
                    found.alias(&parts[parts.len() - 1])
                }
                (_, found) => found.named(),
            };
            resolved.push(named.map_children(&mut |child| Ok(without_aliases(child)))?);
            aliases.extend(resolved.last().filter(|_| gives_alias).cloned());
        }
        Ok(resolved)
    }

    /// Computes a resolved list that has no aggregates.
    pub(super) fn project(&mut self, input: &Plan, mut list: Vec<Expr>) -> Result<Plan> {
        let mut input = self.time_windows(input.clone(), &mut [&mut list])?;
        input = self.extract_generators(input, &mut list)?;
        input = self.join_subqueries(input, &mut list)?;
        if list.iter().any(super::window::contains_window) {
            return self.with_windows(list, |_, list| Ok(input.then(Op::Project(list), None)));
        }
        Ok(input.then(Op::Project(list), self.node))
    }

    /// `QUALIFY`: the parser has made its condition the last item of the select list.
    pub(super) fn qualified(&mut self, input: &Plan) -> Result<Plan> {
        let own = std::iter::successors(Some(input), |plan| matches!(plan.op, Op::Project(_)).then(|| plan.child()));
        if !own.last().is_some_and(|plan| matches!(plan.op, Op::Window(_))) {
            let text = "QUALIFY needs a window function, in the select list or in its own condition.";
            return Err(analysis("QUALIFY_REQUIRES_WINDOW_FUNCTION", "42903", text));
        }
        let mut columns = input.columns();
        let filtered = self.filter(input, &columns.pop().unwrap_or_default())?;
        Ok(filtered.then(Op::Project(columns), None))
    }

    /// `toDF` and `AS t(a, b)`.
    pub(super) fn rename_all(&self, input: &Plan, names: &[String]) -> Result<Plan> {
        if names.len() != input.output.len() {
            let text = format!(
                "The number of columns or variables assigned or aliased: {} does not match the number of source \
                 expressions: {}.",
                input.output.len(),
                names.len()
            );
            return Err(analysis("ASSIGNMENT_ARITY_MISMATCH", "42802", text));
        }
        let list = input.columns().into_iter().zip(names).map(|(column, name)| column.alias(name));
        Ok(input.then(Op::Project(list.collect()), self.node))
    }
}
