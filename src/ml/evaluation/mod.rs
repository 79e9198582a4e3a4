//! The evaluators. Each finds all the figures that its query allows, since a model's summary wants them all.

mod classification;
mod lists;
mod silhouette;

pub use silhouette::Silhouette;

use super::stat::{Summary, Sums, nothing_added};
use super::{Dataset, Datum, Stage, double, sql, unknown};
use crate::error::{Result, SparkError, require};
use crate::sql::expr::Expr;
use crate::sql::types::DataType;
use crate::trace::{Evaluation, Event, Evidence, LearningEvent};

/// By Spark's names for them, and what the board can draw of them.
type Figures = (Vec<(&'static str, Datum)>, Option<Evidence>);

/// The figure that `metricName` names, or without that param, a dict of all.
pub async fn evaluate(stage: &Stage, data: &mut Dataset<'_>) -> Result<Datum> {
    let (figures, evidence) = match stage.name.as_str() {
        "RegressionEvaluator" => regression(stage, data).await?,
        "BinaryClassificationEvaluator" => classification::binary(stage, data).await?,
        "MulticlassClassificationEvaluator" => classification::multiclass(stage, data).await?,
        "ClusteringEvaluator" => (vec![("silhouette", silhouette::mean(stage, data).await?.into())], None),
        "RankingEvaluator" | "MultilabelClassificationEvaluator" => {
            (vec![("", lists::score(stage, data).await?.into())], None)
        }
        _ => return Err(unknown(stage)),
    };
    let Some(metric) = stage.optional_text("metricName") else { return Ok(Datum::dict(figures)) };
    let figure =
        |wanted: &str| figures.iter().find(|(name, _)| *name == wanted || name.is_empty()).map(|(_, figure)| figure);
    let value = match figure(metric) {
        Some(Datum::List(by_label)) => {
            let label = stage.number("metricLabel")?;
            let at = figure("labels").and_then(|labels| labels.numbers().iter().position(|it| *it == label));
            let absent = || SparkError::new("java.util.NoSuchElementException", format!("key not found: {label:?}"));
            by_label[at.ok_or_else(absent)?].number()
        }
        Some(figure) => figure.number(),
        None => return Err(SparkError::new("UnsupportedOperationException", "empty collection")),
    };
    if data.sc.is_tracing() {
        let evaluation = Evaluation { evaluator: stage.name.clone(), metric: metric.into(), value, evidence };
        data.sc.trace().post(Event::Learning(LearningEvent::Evaluated(evaluation)));
    }
    Ok(value.into())
}

fn label(stage: &Stage, data: &Dataset) -> Result<Expr> {
    let name = stage.text("labelCol")?;
    data.require_numeric(name)?;
    Ok(double(name))
}

fn weight(stage: &Stage, data: &Dataset) -> Result<Expr> {
    let Some(name) = stage.optional_text("weightCol") else { return Ok(Expr::double(1.0)) };
    data.require_numeric(name)?;
    let checked = "CASE WHEN isnull($0) OR isnan($0) THEN raise_error('Weights MUST NOT be Null or NaN') \
        WHEN $0 < 0 OR $0 = $1 THEN raise_error('Weights MUST NOT be Negative or Infinity, but got ' || $0) ELSE $0 END";
    sql(checked, &[double(name), Expr::double(f64::INFINITY)])
}

async fn regression(stage: &Stage, data: &mut Dataset<'_>) -> Result<Figures> {
    let prediction = stage.text("predictionCol")?;
    data.require(prediction, &[DataType::Double, DataType::Float])?;
    let args = vec![label(stage, data)?, double(prediction), weight(stage, data)?];
    let summary = Summary(Sums::Errors.over(data, args).await?);
    require(summary.count() > 0.0, nothing_added)?;
    let [mean, variance, l1, l2] = ["mean", "variance", "normL1", "normL2"].map(|name| summary.metric(name));
    let (total, [labels, errors, predictions]) = (summary.weight(), [0, 1, 2].map(|at| l2[at] * l2[at]));
    let spread = if stage.flag("throughOrigin")? { labels } else { variance[0] * (total - 1.0) };
    let explained = predictions + mean[0] * mean[0] * total - 2.0 * mean[0] * mean[2] * total;
    let figures = [
        ("mse", errors / total),
        ("rmse", (errors / total).sqrt()),
        ("mae", l1[1] / total),
        ("r2", 1.0 - errors / spread),
        ("var", explained / total),
        ("weightSum", total),
        ("ssErr", errors),
    ];
    let count = ("count", (summary.count() as usize).into());
    Ok((figures.into_iter().map(|(name, value)| (name, value.into())).chain([count]).collect(), None))
}
