//! Each feature's mean, variance and extremes, in one pass. The order of operations is Spark's, so that the last
//! digits agree. Zeros are left out until the end, which is what makes sparse vectors cheap.

use super::Sums;
use super::sums::make_room;
use crate::error::{Result, failure, require};
use crate::ml::Dataset;
use crate::sql::expr::Expr;
use crate::sql::types::VectorRef;

pub const METRICS: [&str; 10] =
    ["mean", "sum", "variance", "std", "count", "numNonZeros", "max", "min", "normL2", "normL1"];

/// The number of rows, and the sums of their weights and of the weights' squares.
const HEAD: usize = 3;
/// Of a feature's non-zero values: how many, their weight, mean and squared deviations, the sums of their squares and
/// sizes, and the greatest and least.
const EACH: usize = 8;

pub struct Summary(pub Vec<f64>);

pub fn nothing_added() -> String {
    "Nothing has been added to this summarizer.".into()
}

pub fn add(state: &mut Vec<f64>, input: VectorRef, weight: f64) -> Result<()> {
    require(weight >= 0.0, || format!("sample weight, {weight:?} has to be >= 0.0"))?;
    if weight == 0.0 {
        return Ok(());
    }
    make_room(state, input, HEAD, EACH)?;
    let (head, features) = state.split_at_mut(HEAD);
    head.iter_mut().zip([1.0, weight, weight * weight]).for_each(|(sum, term)| *sum += term);
    let features = features.as_chunks_mut::<EACH>().0;
    for (at, value) in input.non_zero() {
        let [count, total, mean, deviations, squares, sizes, max, min] = &mut features[at];
        if *count == 0.0 {
            (*max, *min) = (f64::MIN, f64::MAX);
        }
        let gap = value - *mean;
        *mean += weight * gap / (*total + weight);
        *deviations += weight * (value - *mean) * gap;
        *squares += weight * value * value;
        *sizes += weight * value.abs();
        (*count, *total, *max, *min) = (*count + 1.0, *total + weight, max.max(value), min.min(value));
    }
    Ok(())
}

pub fn merge(state: &mut [f64], other: &[f64]) {
    state[..HEAD].iter_mut().zip(other).for_each(|(sum, term)| *sum += term);
    for (a, b) in state[HEAD..].as_chunks_mut::<EACH>().0.iter_mut().zip(other[HEAD..].as_chunks::<EACH>().0) {
        let (total, gap) = (a[1] + b[1], b[2] - a[2]);
        let (max, min) = if a[0] == 0.0 { (b[6], b[7]) } else { (a[6].max(b[6]), a[7].min(b[7])) };
        if b[0] > 0.0 {
            let (mean, deviations) = (a[2] + gap * b[1] / total, a[3] + (b[3] + gap * gap * a[1] * b[1] / total));
            *a = [a[0] + b[0], total, mean, deviations, a[4] + b[4], a[5] + b[5], max, min];
        }
    }
}

impl Summary {
    pub async fn of(data: &mut Dataset<'_>, vectors: Expr) -> Result<Self> {
        let state = Sums::Summary(Vec::new()).over(data, vec![vectors, Expr::double(1.0)]).await?;
        if state.is_empty() { Err(failure(nothing_added())) } else { Ok(Self(state)) }
    }

    pub fn count(&self) -> f64 {
        self.0.first().copied().unwrap_or(0.0)
    }

    pub fn weight(&self) -> f64 {
        self.0[1]
    }

    /// One of [`METRICS`], for each feature.
    pub fn metric(&self, name: &str) -> Vec<f64> {
        let (all, freedom) = (self.weight(), self.weight() - self.0[2] / self.weight());
        let metric = |&[count, total, mean, deviations, squares, sizes, max, min]: &[f64; EACH]| {
            let variance = (deviations + mean * mean * total * (all - total) / all) / freedom;
            let variance = if freedom <= 0.0 || variance < 0.0 { 0.0 } else { variance };
            let has_zeros = count < self.count();
            match name {
                "mean" => mean * (total / all),
                "sum" => mean * total,
                "variance" => variance,
                "std" => variance.sqrt(),
                "max" => {
                    if has_zeros {
                        max.max(0.0)
                    } else {
                        max
                    }
                }
                "min" => {
                    if has_zeros {
                        min.min(0.0)
                    } else {
                        min
                    }
                }
                "normL2" => squares.sqrt(),
                "normL1" => sizes,
                _ => count,
            }
        };
        self.0[HEAD..].as_chunks::<EACH>().0.iter().map(metric).collect()
    }
}
