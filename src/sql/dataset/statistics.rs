//! `df.stat`, `describe` and `summary`: each is a short query over the DataFrame.

use serde::Deserialize;

use super::Dataset;
use crate::error::{Result, require};
use crate::sql::expr::errors::illegal_argument;
use crate::sql::expr::{Attribute, Expr, UnresolvedFunction};
use crate::sql::logical::Op;
use crate::sql::types::DataType;

const DESCRIBE: [&str; 5] = ["count", "mean", "stddev", "min", "max"];
const SUMMARY: [&str; 8] = ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"];
const PERCENTILE_ACCURACY: i32 = 10_000;

#[derive(Clone, Deserialize)]
pub enum Statistic {
    Describe,
    /// Without names, the usual ones.
    Summary(Vec<String>),
    Corr(Vec<String>),
    Cov(Vec<String>),
    /// Columns, probabilities and the relative error.
    Quantiles(Vec<String>, Vec<f64>, f64),
    /// Columns and the support.
    FrequentItems(Vec<String>, f64),
    /// The column of strata, each stratum's fraction, and the seed.
    SampleBy(Box<Expr>, Vec<(Expr, f64)>, Option<Box<Expr>>),
}

impl Statistic {
    pub(super) fn op(self, dataset: &Dataset) -> Result<Op> {
        let mut list = Vec::new();
        match self {
            Self::Describe => list.push(summary(dataset, &DESCRIBE)?),
            Self::Summary(names) if names.is_empty() => list.push(summary(dataset, &SUMMARY)?),
            Self::Summary(names) => list.push(summary(dataset, &Vec::from_iter(names.iter().map(String::as_str)))?),
            Self::Corr(names) => list.push(of_pair(dataset, "corr", &names, f64::NAN)?),
            Self::Cov(names) => list.push(of_pair(dataset, "covar_samp", &names, 0.0)?),
            Self::Quantiles(names, probabilities, error) => {
                let accuracy = Expr::int(((1.0 / error).round() as i32).max(1));
                let shares = Expr::function("array", probabilities.into_iter().map(Expr::double).collect());
                for name in names {
                    let number = Expr::function("nanvl", vec![number(dataset, &name)?, Expr::default()]);
                    list.push(Expr::function("percentile_approx", vec![number, shares.clone(), accuracy.clone()]));
                }
            }
            Self::FrequentItems(names, support) => {
                require((1e-4..=1.0).contains(&support), || {
                    format!("Support must be in [1e-4, 1], but got {}.", Expr::double(support))
                })?;
                for name in names {
                    let items =
                        Expr::function("frequent-items", vec![Expr::dotted(&name)?, Expr::int((1.0 / support) as i32)]);
                    list.push(items.alias(format!("{name}_freqItems")));
                }
            }
            Self::SampleBy(column, fractions, seed) => {
                for (stratum, fraction) in fractions {
                    require((0.0..=1.0).contains(&fraction), || {
                        format!("Fractions must be in [0, 1], but got {}.", Expr::double(fraction))
                    })?;
                    list.extend([Expr::function("=", vec![(*column).clone(), stratum]), Expr::double(fraction)]);
                }
                list.push(Expr::double(0.0));
                let fraction = if list.len() == 1 { Expr::double(0.0) } else { Expr::function("when", list) };
                let random = Expr::function("rand", Vec::from_iter(seed.map(|seed| *seed)));
                return Ok(Op::Filter(Expr::function("<", vec![random, fraction])));
            }
        }
        Ok(Op::Aggregate { keys: Vec::new(), results: list })
    }
}

/// A column of numbers, as doubles.
fn number(dataset: &Dataset, name: &str) -> Result<Expr> {
    let data_type = dataset.column(name)?.data_type;
    // The name of a field starts with its struct's.
    require(data_type.is_numeric() || matches!(data_type, DataType::Struct(_)), || {
        format!("This statistic needs numbers, but the column {name} has the type {data_type}.")
    })?;
    Ok(Expr::dotted(name)?.cast_to("double"))
}

/// Spark counts a null as zero here, unlike the SQL functions of the same names.
fn of_pair(dataset: &Dataset, aggregate: &str, names: &[String], without_rows: f64) -> Result<Expr> {
    let or = |expr, default| Expr::function("coalesce", vec![expr, Expr::double(default)]);
    let numbers = names.iter().map(|name| Ok(or(number(dataset, name)?, 0.0))).collect::<Result<_>>()?;
    Ok(or(Expr::function(aggregate, numbers), without_rows))
}

/// A row for each statistic, and a column for each column of numbers or text.
fn summary(dataset: &Dataset, statistics: &[&str]) -> Result<Expr> {
    let columns =
        || dataset.plan.output.iter().filter(|it| it.data_type.is_numeric() || it.data_type == DataType::String);
    let mut cells = vec![Expr::int(statistics.len() as i32)];
    for name in statistics {
        cells.push(Expr::string(*name));
        for column in columns() {
            cells.push(statistic(&name.to_lowercase(), column)?.cast_to("string"));
        }
    }
    let names = ["summary".into()].into_iter().chain(columns().map(|column| column.name.clone()));
    Ok(Expr::MultiAlias(Expr::function("stack", cells).into(), names.collect()))
}

fn statistic(name: &str, column: &Attribute) -> Result<Expr> {
    let value = column.to_expr();
    let number = match column.data_type {
        DataType::String => Expr::UnresolvedCast(value.clone().into(), "double".into(), true),
        _ => value.clone(),
    };
    if let Some(percent) = name.strip_suffix('%').and_then(|digits| digits.parse::<f64>().ok()) {
        require((0.0..=100.0).contains(&percent), || "Percentiles must be in the range [0, 1]".into())?;
        let args = vec![number, Expr::double(percent / 100.0), Expr::int(PERCENTILE_ACCURACY)];
        return Ok(Expr::function("percentile_approx", args));
    }
    Ok(match name {
        "mean" => Expr::function("avg", vec![number]),
        "stddev" => Expr::function("stddev_samp", vec![number]),
        "count" | "min" | "max" | "approx_count_distinct" => Expr::function(name, vec![value]),
        "count_distinct" => {
            let call =
                UnresolvedFunction { name: "count".into(), args: vec![value], distinct: true, ..Default::default() };
            Expr::UnresolvedFunction(call.into())
        }
        _ => {
            let text = format!("{name} is not a recognised statistic.");
            return Err(illegal_argument("UNRECOGNIZED_STATISTIC", "42704", text));
        }
    })
}
