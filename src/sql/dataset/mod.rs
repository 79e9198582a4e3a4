//! DataFrame methods. Each one puts an unresolved operator on top of the plan that it is called on.

mod columns;
pub mod grouped;
pub mod missing_values;
mod reconcile;
mod statistics;
mod streaming;

use serde::Deserialize;

pub use grouped::{cube, rollup};
pub use reconcile::can_store;

use super::analyzer::FrameColumns;
use super::expr::errors::analysis;
use super::expr::{Expr, Settings, SortOrder};
use super::logical::{Join, JoinHint, JoinType, Op, Plan, Sample, Unpivot, Unresolved};
use super::operators::poisson::MEAN_LIMIT;
use super::tree::Tree;
use super::types::DataType;
use crate::error::{Result, SparkError, unmet};

#[derive(Clone, Deserialize)]
pub enum Transformation {
    Select(Vec<Expr>),
    Filter(Expr),
    WithColumns(Vec<(String, Expr)>),
    Rename(Vec<(String, String)>),
    ToDf(Vec<String>),
    To(#[serde(with = "super::types::as_json")] DataType),
    Drop {
        names: Vec<String>,
        columns: Vec<Expr>,
    },
    Aggregate(Box<grouped::Grouped>),
    Sort {
        keys: Vec<Expr>,
        global: bool,
    },
    Limit(Expr),
    Offset(Expr),
    DropDuplicates {
        names: Option<Vec<String>>,
    },
    DropDuplicatesWithinWatermark {
        names: Option<Vec<String>>,
    },
    /// The column and the delay.
    WithWatermark(String, String),
    Unpivot(Unpivot),
    /// The other DataFrame is the second input.
    Join {
        how: String,
        condition: Option<Expr>,
        using: Option<Vec<String>>,
    },
    Union,
    UnionByName {
        allow_missing: bool,
    },
    Intersect {
        all: bool,
    },
    Except {
        all: bool,
    },
    Repartition {
        partitions: Option<i64>,
        keys: Vec<Expr>,
        by_range: bool,
    },
    Coalesce(i64),
    Sample(Sample),
    /// One of the parts of `randomSplit`.
    Split(Sample),
    Alias(String),
    Hint(String, Vec<Expr>),
    DropMissing(missing_values::Drop),
    FillMissing(missing_values::Fill),
    Replace(missing_values::Replace),
    Statistic(statistics::Statistic),
}

/// The DataFrame that a method was called on.
pub struct Dataset<'a> {
    pub plan: &'a Plan,
    pub settings: &'a Settings,
    pub frames: &'a [FrameColumns],
}

impl Dataset<'_> {
    /// `others` are the plans of the DataFrames among its arguments.
    pub fn apply(&self, transformation: Transformation, others: &[Plan]) -> Result<Plan> {
        let input = self.plan.sealed();
        let binary = |op| Tree::new(op, [self.plan].into_iter().chain(others).map(Tree::sealed).collect(), None);
        let op = match transformation {
            Transformation::Select(list) => Op::Project(list),
            Transformation::Filter(condition) => Op::Filter(condition),
            Transformation::WithColumns(columns) => Op::Project(self.with_columns(columns)?),
            Transformation::Rename(names) => Op::Project(self.renamed(&names)),
            Transformation::ToDf(names) => Op::Unresolved(Unresolved::ColumnAliases(names)),
            Transformation::To(schema) => Op::Project(self.reconciled(&schema)?),
            Transformation::Drop { names, columns } => Op::Project(self.without(&names, &columns)?),
            Transformation::Aggregate(grouped) => return grouped.plan(self),
            Transformation::Sort { keys, global } => {
                let order: Vec<SortOrder> = keys.into_iter().map(SortOrder::of).collect();
                order.iter().try_for_each(|key| check_not_star("Sort", &key.child))?;
                Op::Sort { order, global }
            }
            Transformation::Limit(rows) => Op::Unresolved(Unresolved::Limit(rows)),
            Transformation::Offset(rows) => Op::Unresolved(Unresolved::Offset(rows)),
            Transformation::Unpivot(unpivot) => Op::Unresolved(Unresolved::Unpivot(unpivot)),
            Transformation::DropDuplicates { names } => Op::Deduplicate(self.named(names.as_deref())?),
            Transformation::DropDuplicatesWithinWatermark { names } => {
                Op::DeduplicateWithinWatermark(self.named(names.as_deref())?)
            }
            Transformation::WithWatermark(column, delay) => return self.with_watermark(&column, &delay),
            Transformation::Join { how, condition, using } => {
                let join_type = JoinType::parse(&how)?;
                return Ok(binary(match using {
                    Some(_) => Op::Unresolved(Unresolved::UsingJoin(join_type, using)),
                    None => Op::Join(Join::new(join_type, condition)),
                }));
            }
            Transformation::Union => return Ok(binary(Op::Union)),
            Transformation::UnionByName { allow_missing } => return self.union_by_name(&others[0], allow_missing),
            Transformation::Intersect { all } => return Ok(binary(Op::Intersect { all })),
            Transformation::Except { all } => return Ok(binary(Op::Except { all })),
            Transformation::Repartition { partitions, keys, by_range } => repartition(partitions, keys, by_range)?,
            Transformation::Coalesce(partitions) => {
                Op::Repartition { partitions: partition_count(partitions)?, shuffle: false }
            }
            Transformation::Sample(sample) => Op::Sample(checked(sample)?),
            Transformation::Split(sample) => {
                // Every part must see the rows in the same order, or they would overlap.
                let keys = self.plan.columns().into_iter().filter(|column| column.data_type().is_orderable());
                let sorted = input.then(Op::Sort { order: keys.map(SortOrder::of).collect(), global: false }, None);
                return Ok(sorted.then(Op::Sample(sample), None));
            }
            Transformation::Alias(name) => Op::SubqueryAlias(vec![name]),
            Transformation::Hint(name, args) => match JoinHint::parse(&name) {
                Some(hint) => Op::Hint(hint),
                None => return partitioning_hint(&input, &name, args),
            },
            Transformation::DropMissing(drop) => Op::Filter(drop.condition(self)?),
            Transformation::FillMissing(fill) => Op::Project(fill.list(self)?),
            Transformation::Replace(replace) => Op::Project(replace.list(self)?),
            Transformation::Statistic(statistic) => statistic.op(self)?,
        };
        Ok(input.then(op, None))
    }
}

/// As a key, a star would pass for SQL's `ALL`.
fn check_not_star(operator: &str, key: &Expr) -> Result<()> {
    if !matches!(key, Expr::Star(..)) {
        return Ok(());
    }
    Err(analysis("INVALID_USAGE_OF_STAR_OR_REGEX", "42000", format!("Invalid usage of '*' in {operator}.")))
}

pub fn partition_count(count: i64) -> Result<u32> {
    let positive = u32::try_from(count).ok().filter(|&count| count > 0);
    positive.ok_or_else(|| unmet(format!("Number of partitions ({count}) must be positive.")))
}

fn checked(sample: Sample) -> Result<Sample> {
    if sample.with_replacement && sample.upper >= MEAN_LIMIT {
        return Err(SparkError::unsupported(format!("a sample that takes each row {MEAN_LIMIT} times or more")));
    }
    if sample.upper >= 0.0 && (sample.with_replacement || sample.upper <= 1.0) {
        return Ok(sample);
    }
    let fraction = Expr::double(sample.upper);
    Err(unmet(format!("Sampling fraction ({fraction}) must be on interval [0, 1] without replacement")))
}

fn repartition(partitions: Option<i64>, mut keys: Vec<Expr>, by_range: bool) -> Result<Op> {
    if by_range {
        keys = keys.into_iter().map(|key| Expr::SortOrder(SortOrder::of(key).into())).collect();
    } else if keys.iter().any(|key| matches!(key, Expr::SortOrder(_))) {
        let text = "Invalid partitionExprs specified. For range partitioning use repartitionByRange(...) instead.";
        return Err(SparkError::new("IllegalArgumentException", text));
    }
    Ok(match partitions.map(partition_count).transpose()? {
        Some(partitions) if keys.is_empty() => Op::Repartition { partitions, shuffle: true },
        partitions => Op::RepartitionBy { keys, partitions },
    })
}

/// Spark ignores a hint that it does not know.
pub fn partitioning_hint(plan: &Plan, name: &str, mut args: Vec<Expr>) -> Result<Plan> {
    let partitions = args.first().and_then(|first| first.as_literal()?.as_long());
    let keys = args.split_off(partitions.iter().count());
    let op = match (name.to_lowercase().as_str(), partitions) {
        ("coalesce", Some(count)) => Op::Repartition { partitions: partition_count(count)?, shuffle: false },
        (name @ ("repartition" | "repartition_by_range"), _) => repartition(partitions, keys, name != "repartition")?,
        ("rebalance", _) => return Err(SparkError::unsupported("the REBALANCE hint")),
        _ => return Ok(plan.clone()),
    };
    Ok(plan.then(op, None))
}
