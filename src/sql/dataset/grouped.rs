//! `groupBy`, `rollup`, `cube` and `pivot`.

use bytes::Bytes;
use serde::Deserialize;

use super::Dataset;
use crate::error::{Result, SparkError};
use crate::sql::expr::errors::legacy;
use crate::sql::expr::{Attribute, Expr};
use crate::sql::jvm_order::{as_scala_map, object_hash, places};
use crate::sql::logical::{Op, Plan, Unresolved};
use crate::sql::types::{DataType, Value};

const MAX_CUBE_KEYS: usize = 12;

#[derive(Clone, Deserialize)]
pub struct Grouped {
    pub keys: Vec<Expr>,
    pub kind: Kind,
    pub aggregates: Aggregates,
}

#[derive(Clone, Deserialize)]
pub enum Kind {
    GroupBy,
    Rollup,
    Cube,
    /// Each set lists positions among the keys.
    GroupingSets(Vec<Vec<usize>>),
    /// A column, and those of its values that get a column each.
    Pivot(Expr, Vec<Expr>),
    /// With the values that `Call::PivotValues` gave.
    PivotOnFound(Expr, Bytes),
}

#[derive(Clone, Deserialize)]
pub enum Aggregates {
    Listed(Vec<Expr>),
    /// As in `sum("a", "b")`; without names, of every numeric column.
    OfNumbers(String, Vec<String>),
    /// The columns and functions of a dict.
    Named(Vec<(String, String)>),
}

/// All the keys, then all but the last, and so on down to none.
pub fn rollup(keys: usize) -> Vec<Vec<usize>> {
    (0..=keys).rev().map(|kept| (0..kept).collect()).collect()
}

/// Every subset of the keys.
pub fn cube(keys: usize) -> Result<Vec<Vec<usize>>> {
    if keys > MAX_CUBE_KEYS {
        return Err(SparkError::unsupported(format!("a cube of more than {MAX_CUBE_KEYS} keys")));
    }
    Ok((0..1usize << keys)
        .map(|left_out| (0..keys).filter(|key| left_out >> (keys - 1 - key) & 1 == 0).collect())
        .collect())
}

impl Grouped {
    pub(super) fn plan(self, dataset: &Dataset) -> Result<Plan> {
        let aggregates = match self.aggregates {
            Aggregates::Listed(list) => list,
            Aggregates::OfNumbers(function, names) => numeric_columns(dataset, &names)?
                .into_iter()
                .map(|column| Expr::function(&function, vec![column]))
                .collect(),
            Aggregates::Named(pairs) => {
                let hash =
                    |(column, _): &(String, String)| object_hash(&Value::String(column.clone()), &DataType::String);
                let order = places(&mut pairs.iter().map(hash), as_scala_map);
                order.into_iter().map(|place| by_name(&pairs[place])).collect::<Result<_>>()?
            }
        };
        let (input, keys) = (dataset.plan.sealed(), self.keys);
        keys.iter().try_for_each(|key| super::check_not_star("Aggregate", key))?;
        let pivot = |keys, column, values, aggregates| {
            Ok(input.then(Op::Unresolved(Unresolved::Pivot { keys: Some(keys), column, values, aggregates }), None))
        };
        let sets = match self.kind {
            Kind::Pivot(column, values) => return pivot(keys, column, values, aggregates),
            Kind::PivotOnFound(column, values) => {
                return pivot(keys, column, postcard::from_bytes(&values)?, aggregates);
            }
            Kind::GroupBy => {
                return Ok(input.then(Op::Aggregate { results: [keys.clone(), aggregates].concat(), keys }, None));
            }
            Kind::Rollup => rollup(keys.len()),
            Kind::Cube => cube(keys.len())?,
            Kind::GroupingSets(sets) => sets,
        };
        Ok(input.then(
            Op::Unresolved(Unresolved::GroupingSets { results: [keys.clone(), aggregates].concat(), keys, sets }),
            None,
        ))
    }
}

fn by_name((column, function): &(String, String)) -> Result<Expr> {
    let function = match function.to_lowercase().as_str() {
        "average" | "mean" => "avg",
        "std" => "stddev",
        "size" => "count",
        _ => function,
    };
    Ok(Expr::function(function, vec![if column == "*" { Expr::int(1) } else { Expr::dotted(column)? }]))
}

fn numeric_columns(dataset: &Dataset, names: &[String]) -> Result<Vec<Expr>> {
    if names.is_empty() {
        return Ok(dataset.plan.columns().into_iter().filter(|column| column.data_type().is_numeric()).collect());
    }
    let numeric = |name: &String| match dataset.column(name)? {
        column if column.data_type.is_numeric() => Ok(column.to_expr()),
        Attribute { data_type: DataType::Struct(_), .. } => Expr::dotted(name),
        _ => {
            let text = format!(
                "\"{name}\" is not a numeric column. Aggregation function can only be applied on a numeric column."
            );
            Err(legacy("AnalysisException", "1323", text))
        }
    };
    names.iter().map(numeric).collect()
}
