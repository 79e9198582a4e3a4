//! Pivots: aggregates by the keys and the pivot column, then spreads each key's rows over columns.

use super::Analyzer;
use super::missing::without_aliases;
use crate::error::Result;
use crate::sql::expr::Expr;
use crate::sql::expr::errors::legacy;
use crate::sql::logical::Plan;
use crate::sql::tree::{id_of, reference, references};
use crate::sql::types::DataType;

impl Analyzer<'_> {
    /// Without keys, as in SQL, it groups by every column that it does not otherwise use.
    pub(super) fn pivot(
        &mut self,
        input: &Plan,
        keys: Option<&[Expr]>,
        column: &Expr,
        values: &[Expr],
        aggregates: &[Expr],
    ) -> Result<Plan> {
        let column = self.resolve(column, input)?.named();
        let aggregates = self.select_list(input, aggregates)?;
        aggregates.iter().try_for_each(check_aggregated)?;
        let used = references(aggregates.iter().chain([&column]));
        let keys = match keys {
            Some(keys) => self.select_list(input, keys)?,
            None => {
                input.columns().into_iter().filter(|key| id_of(key).is_some_and(|id| !used.contains(&id))).collect()
            }
        };
        let finer = [&keys[..], std::slice::from_ref(&column)].concat();
        let cells = self.aggregate(
            input,
            finer.iter().cloned().map(without_aliases).collect(),
            [finer, aggregates.clone()].concat(),
            None,
        )?;

        let keys: Vec<Expr> = keys.iter().map(reference).collect();
        let mut results = keys.clone();
        for value in values {
            let value = self.resolve_constant(value)?;
            let title = match value.to_attribute() {
                Some(alias) => alias.name,
                None => {
                    value.clone().cast(DataType::String, &self.settings)?.constant()?.as_str().unwrap_or("null").into()
                }
            };
            let value = value.unalias().clone().cast(column.data_type(), &self.settings)?;
            let matches = Expr::call("<=>", vec![reference(&column), value], &self.settings)?;
            for aggregate in aggregates.iter().filter_map(Expr::to_attribute) {
                let cell = Expr::call("when", vec![matches.clone(), aggregate.to_expr()], &self.settings)?;
                let name = if aggregates.len() == 1 { title.clone() } else { format!("{title}_{}", aggregate.name) };
                results.push(Expr::call("first", vec![cell, Expr::boolean(true)], &self.settings)?.alias(name));
            }
        }
        self.aggregate(&cells, keys, results, None)
    }
}

fn check_aggregated(expr: &Expr) -> Result<()> {
    match expr {
        Expr::Aggregate(_) => Ok(()),
        Expr::Attribute(_) => {
            let text = format!("Aggregate expression required for pivot, but '{}' is in no aggregate.", expr.sql());
            Err(legacy("AnalysisException", "1006", text))
        }
        _ => expr.children().into_iter().try_for_each(check_aggregated),
    }
}
