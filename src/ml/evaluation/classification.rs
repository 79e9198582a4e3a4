//! The figures of a confusion matrix, and of the curves that a threshold traces.

use super::{Figures, label, weight};
use crate::error::{Result, failure};
use crate::ml::feature::Assembly;
use crate::ml::stat::as_number;
use crate::ml::{Dataset, Datum, Stage, col, sql};
use crate::sql::expr::Expr;
use crate::sql::types::{DataType, Value};
use crate::trace::Evidence;

/// The weight of each pair of the two keys, in ascending order of them.
async fn weigh(stage: &Stage, data: &mut Dataset<'_>, keys: [Expr; 2]) -> Result<Vec<(f64, f64, f64)>> {
    let mut rows = data.aggregate(keys.into(), vec![sql("sum($0)", &[weight(stage, data)?])?]).await?;
    if rows.iter().flatten().any(Value::is_null) {
        return Err(failure("A label or a prediction is null."));
    }
    rows.sort();
    Ok(rows.iter().map(|row| (as_number(&row[0]), as_number(&row[1]), as_number(&row[2]))).collect())
}

fn share(part: f64, whole: f64, of_nothing: f64) -> f64 {
    if whole == 0.0 { of_nothing } else { part / whole }
}

fn f_measure(precision: f64, recall: f64, beta: f64) -> f64 {
    share((1.0 + beta * beta) * precision * recall, beta * beta * precision + recall, 0.0)
}

pub async fn multiclass(stage: &Stage, data: &mut Dataset<'_>) -> Result<Figures> {
    let prediction = stage.text("predictionCol")?;
    data.require(prediction, &[DataType::Double])?;
    let label = label(stage, data)?.alias("label");
    if stage.optional_text("metricName") == Some("logLoss") {
        let probability = stage.text("probabilityCol")?;
        let [doubles, floats] = [DataType::Double, DataType::Float].map(|number| DataType::array(number, true));
        let chances = match data.require(probability, &[DataType::Vector, doubles, floats])?.data_type {
            DataType::Vector => Assembly::ToArray { floats: false }.of(col(probability))?,
            _ => col(probability),
        };
        let args = [chances, label.unalias().clone(), weight(stage, data)?, Expr::double(stage.number("eps")?)];
        let loss = sql("sum(-ln(least(greatest($0[int($1)], $3), 1 - $3)) * $2) / sum($2)", &args)?;
        return Ok((vec![("logLoss", as_number(&data.aggregate(Vec::new(), vec![loss]).await?[0][0]).into())], None));
    }
    let (cells, beta) = (weigh(stage, data, [label, col(prediction)]).await?, stage.number("beta")?);
    let sum = |counts: &dyn Fn(f64, f64) -> bool| {
        cells.iter().filter(|it| counts(it.0, it.1)).fold(0.0, |sum, it| sum + it.2)
    };
    let all = sum(&|_, _| true);
    // For each label: itself, its weight, and then precision, recall, the false positive rate, the F-measure and F1.
    let figures = |cells: &[(f64, f64, f64)]| {
        let (label, actual) = (cells[0].0, cells.iter().map(|it| it.2).sum::<f64>());
        let [hits, alarms] =
            [true, false].map(|right| sum(&|truth, guess| guess == label && (truth == label) == right));
        let (precision, recall) = (share(hits, hits + alarms, 0.0), hits / actual);
        let [f, f1] = [beta, 1.0].map(|beta| f_measure(precision, recall, beta));
        [label, actual, precision, recall, alarms / (all - actual), f, f1]
    };
    let classes: Vec<[f64; 7]> = cells.chunk_by(|a, b| a.0 == b.0).map(figures).collect();
    let each = |at: usize| Datum::list(classes.iter().map(|class| class[at]));
    let weighted = |at: usize| Datum::Number(classes.iter().fold(0.0, |sum, class| sum + class[at] * class[1] / all));
    let figures = vec![
        ("labels", each(0)),
        ("accuracy", (sum(&|truth, guess| truth == guess) / all).into()),
        ("hammingLoss", (sum(&|truth, guess| truth != guess) / all).into()),
        ("precisionByLabel", each(2)),
        ("weightedPrecision", weighted(2)),
        ("recallByLabel", each(3)),
        ("weightedRecall", weighted(3)),
        ("truePositiveRateByLabel", each(3)),
        ("weightedTruePositiveRate", weighted(3)),
        ("falsePositiveRateByLabel", each(4)),
        ("weightedFalsePositiveRate", weighted(4)),
        ("fMeasureByLabel", each(5)),
        ("weightedFMeasure", weighted(5)),
        ("f1", weighted(6)),
    ];
    Ok((figures, Some(Evidence::confusion(&cells))))
}

pub async fn binary(stage: &Stage, data: &mut Dataset<'_>) -> Result<Figures> {
    let raw = stage.text("rawPredictionCol")?;
    let score = match data.require(raw, &[DataType::Double, DataType::Vector])?.data_type {
        DataType::Vector => sql("$0[1]", &[Assembly::ToArray { floats: false }.of(col(raw))?])?,
        _ => col(raw),
    };
    let cells = weigh(stage, data, [score.alias("score"), label(stage, data)?.alias("label")]).await?;
    // For each score, from the highest down: the weights of the positives and negatives that score at least that.
    let (mut counts, mut positives, mut negatives) = (Vec::new(), 0.0, 0.0);
    for same in cells.chunk_by(|a, b| a.0.total_cmp(&b.0).is_eq()).rev() {
        same.iter()
            .for_each(|(_, label, weight)| *(if *label > 0.5 { &mut positives } else { &mut negatives }) += weight);
        counts.push((same[0].0, positives, negatives));
    }
    let per_bin = counts.len().checked_div(stage.count("numBins")?).unwrap_or(1).max(1);
    let points: Vec<(f64, f64, f64)> = counts.chunks(per_bin).map(|bin| bin[bin.len() - 1]).collect();
    let recall = points.iter().map(|point| share(point.1, positives, 0.0));
    let precision = points.iter().map(|point| share(point.1, point.1 + point.2, 1.0));
    let alarms = points.iter().map(|point| share(point.2, negatives, 0.0));
    let roc: Vec<_> = [(0.0, 0.0)].into_iter().chain(alarms.zip(recall.clone())).chain([(1.0, 1.0)]).collect();
    let pr: Vec<_> =
        precision.clone().take(1).map(|first| (0.0, first)).chain(recall.clone().zip(precision.clone())).collect();
    let area = |curve: &[(f64, f64)]| {
        curve.windows(2).fold(0.0, |sum, it| sum + (it[1].0 - it[0].0) * (it[1].1 + it[0].1) / 2.0)
    };
    let mut figures = vec![("areaUnderROC", area(&roc).into())];
    figures.extend((!pr.is_empty()).then(|| ("areaUnderPR", area(&pr).into())));
    if let Some(metric) = stage.optional_text("metricName") {
        let is_roc = metric == "areaUnderROC";
        return Ok((figures, (!pr.is_empty()).then(|| Evidence::curve(is_roc, if is_roc { &roc } else { &pr }))));
    }
    let pairs = |curve: &[(f64, f64)]| Datum::list(curve.iter().map(|&(x, y)| Datum::list([x, y])));
    figures.extend([
        ("roc", pairs(&roc)),
        ("pr", pairs(&pr)),
        ("thresholds", Datum::list(points.iter().map(|point| point.0))),
        ("fMeasure", Datum::list(precision.clone().zip(recall.clone()).map(|(p, r)| f_measure(p, r, 1.0)))),
        ("precision", Datum::list(precision)),
        ("recall", Datum::list(recall)),
    ]);
    Ok((figures, None))
}
