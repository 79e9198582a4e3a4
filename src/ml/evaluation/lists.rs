//! The evaluators whose labels and predictions are lists: rankings, and sets of labels.

use crate::error::Result;
use crate::ml::stat::as_number;
use crate::ml::{Dataset, Stage, col, sql};
use crate::sql::expr::Expr;
use crate::sql::types::DataType;

/// Of the `hits`, which are the ranks of the relevant predictions up to `k`, and of how many items are `relevant`.
fn ranking(metric: &str) -> &'static str {
    match metric {
        "precisionAtK" => "size(hits) / k",
        "recallAtK" => "size(hits) / relevant",
        "ndcgAtK" => {
            "aggregate(hits, 0D, (sum, rank) -> sum + 1 / ln(rank + 1)) / \
             aggregate(sequence(1, least(relevant, k)), 0D, (sum, rank) -> sum + 1 / ln(rank + 1))"
        }
        _ => "aggregate(transform(hits, (rank, i) -> (i + 1) / rank), 0D, (sum, x) -> sum + x) / least(relevant, k)",
    }
}

/// A fraction, in terms of each row's predictions `p` and labels `l`, the number `n` that they share, and the label `$0`.
fn multilabel(metric: &str) -> (&'static str, &'static str) {
    const HITS: &str = "count_if(array_contains(p, $0) AND array_contains(l, $0))";
    match metric {
        "subsetAccuracy" => ("count_if(p = l)", "count(1)"),
        "accuracy" => ("sum(nvl(try_divide(n, size(p) + size(l) - n), double('NaN')))", "count(1)"),
        "hammingLoss" => ("sum(size(p) + size(l) - 2 * n)", "count(1) * size(array_distinct(flatten(collect_set(l))))"),
        "precision" => ("sum(nvl(try_divide(n, size(p)), 0))", "count(1)"),
        "recall" => ("sum(nvl(try_divide(n, size(l)), double('NaN')))", "count(1)"),
        "f1Measure" => ("sum(nvl(try_divide(2 * n, size(p) + size(l)), double('NaN')))", "count(1)"),
        "precisionByLabel" => (HITS, "greatest(count_if(array_contains(p, $0)), 1)"),
        "recallByLabel" => (HITS, "greatest(count_if(array_contains(l, $0)), 1)"),
        "f1MeasureByLabel" => {
            (HITS, "greatest(count_if(array_contains(p, $0)) + count_if(array_contains(l, $0)), 1) / 2")
        }
        "microPrecision" => ("sum(n)", "sum(size(p))"),
        "microRecall" => ("sum(n)", "sum(size(l))"),
        _ => ("sum(2 * n)", "sum(size(p) + size(l))"),
    }
}

pub async fn score(stage: &Stage, data: &mut Dataset<'_>) -> Result<f64> {
    let (metric, mut lists) = (stage.text("metricName")?, Vec::new());
    for (param, name) in [("predictionCol", "p"), ("labelCol", "l")] {
        data.require(stage.text(param)?, &[DataType::array(DataType::Double, true)])?;
        let list = "nvl($0, raise_error('A list of labels or of predictions is null.'))";
        lists.push(sql(list, &[col(stage.text(param)?)])?.alias(name));
    }
    data.frame = data.select(lists)?;
    let fraction = if stage.name == "RankingEvaluator" {
        let k = if metric.ends_with("AtK") { stage.count("k")? as i32 } else { i32::MAX };
        data.put("k", Expr::int(k), None)?;
        data.put("relevant", sql("size(array_distinct(l))", &[])?, None)?;
        let hits = "filter(transform(p, (x, i) -> if(array_contains(l, x), i + 1, 0)), rank -> rank BETWEEN 1 AND k)";
        data.put("hits", sql(hits, &[])?, None)?;
        [sql(&format!("sum(if(relevant = 0, 0, {}))", ranking(metric)), &[])?, sql("count(1)", &[])?]
    } else {
        data.put("n", sql("size(array_intersect(p, l))", &[])?, None)?;
        let ((top, bottom), label) = (multilabel(metric), [Expr::double(stage.number("metricLabel")?)]);
        [sql(top, &label)?, sql(bottom, &label)?]
    };
    let found = data.aggregate(Vec::new(), fraction.into()).await?.concat();
    Ok(as_number(&found[0]) / as_number(&found[1]))
}
