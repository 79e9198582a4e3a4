//! The stages for columns of numbers: Binarizer, Bucketizer, QuantileDiscretizer and Imputer.

use arrow_array::ArrayRef;
use serde::{Deserialize, Serialize};

use super::Learned;
use super::mapping::Mapping;
use crate::error::{Result, failure, illegal, require};
use crate::ml::attribute::{Attribute, Group};
use crate::ml::stat::{as_number, as_numbers};
use crate::ml::{Dataset, Datum, Stage, col, double, java_text, sql};
use crate::sql::expr::Expr;
use crate::sql::functions::{Args, Udf};
use crate::sql::types::DataType;

pub fn binarize(stage: &Stage, data: &mut Dataset) -> Result<()> {
    for ((input, output), threshold) in stage.column_pairs()?.iter().zip(stage.per_column("threshold", "thresholds")?) {
        let (field, threshold) = (data.field(input)?, threshold.number());
        let (value, metadata) = match &field.data_type {
            DataType::Double => {
                let marked = sql(
                    "CASE WHEN NOT isnan($0) AND $0 > $1 THEN 1D ELSE 0D END",
                    &[col(input), Expr::double(threshold)],
                );
                (marked?, Attribute::binary().metadata())
            }
            DataType::Vector => {
                let marked = Expr::udf(&Mapping::Binarize(threshold), vec![col(input)], DataType::Vector)?;
                (marked, Group { attributes: None, ..Group::of(&field) }.metadata())
            }
            other => return Err(illegal(format!("Data type {other:?}Type is not supported."))),
        };
        data.append(output, value, metadata)?;
    }
    Ok(())
}

#[derive(Serialize, Deserialize)]
pub struct Buckets {
    splits: Vec<f64>,
    keeps_nan: bool,
}

impl Udf for Buckets {
    const KIND: &'static str = "Buckets";

    fn evaluate(&self, args: &Args) -> Result<ArrayRef> {
        args.map1(|value: Option<f64>| value.map(|value| self.bucket(value)))
    }
}

impl Buckets {
    /// A bucket includes its lower split, and the last also its upper one.
    fn bucket(&self, value: f64) -> Result<f64> {
        let last = self.splits.len() - 1;
        if value.is_nan() {
            let text =
                "Bucketizer encountered NaN value. To handle or skip NaNs, try setting Bucketizer.handleInvalid.";
            return if self.keeps_nan { Ok(last as f64) } else { Err(illegal(text)) };
        }
        if !(self.splits[0]..=self.splits[last]).contains(&value) {
            let [value, low, high] = [value, self.splits[0], self.splits[last]].map(java_text);
            return Err(illegal(format!("Feature value {value} out of Bucketizer bounds [{low}, {high}].")));
        }
        Ok((self.splits[..last].partition_point(|split| *split <= value) - 1) as f64)
    }
}

pub fn bucketize(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let (pairs, invalid) = (stage.column_pairs()?, stage.text("handleInvalid")?);
    pairs.iter().try_for_each(|(input, _)| data.require_numeric(input).map(drop))?;
    if invalid == "skip" {
        data.drop_missing(pairs.iter().map(|(input, _)| input.as_str()))?;
    }
    for ((input, output), splits) in pairs.iter().zip(stage.per_column("splits", "splitsArray")?) {
        let splits = splits.numbers();
        let names = splits.windows(2).map(|ends| format!("{}, {}", java_text(ends[0]), java_text(ends[1])));
        let attribute = Attribute { ordinal: Some(true), ..Attribute::nominal(names.collect()) };
        let bucket =
            Expr::udf(&Buckets { splits, keeps_nan: invalid == "keep" }, vec![double(input)], DataType::Double)?;
        data.append(output, bucket, attribute.metadata())?;
    }
    Ok(())
}

/// An aggregate that gives an array of them, within the stage's `relativeError`. It leaves out NaN.
pub fn quantiles(stage: &Stage, value: Expr, shares: &[f64]) -> Result<Expr> {
    let accuracy = (1.0 / stage.number("relativeError")?).round() as i32;
    let shares = Expr::function("array", shares.iter().copied().map(Expr::double).collect());
    sql("percentile_approx(nanvl($0, NULL), $1, $2)", &[value, shares, Expr::int(accuracy)])
}

pub async fn fit_splits(stage: &Stage, data: &mut Dataset<'_>) -> Result<Learned> {
    let mut aggregates = Vec::new();
    for ((input, output), buckets) in
        stage.column_pairs()?.iter().zip(stage.per_column("numBuckets", "numBucketsArray")?)
    {
        data.require_numeric(input)?;
        data.require_absent(output)?;
        let shares: Vec<f64> = (0..=buckets.number() as usize).map(|at| at as f64 / buckets.number()).collect();
        aggregates.push(quantiles(stage, double(input), &shares)?);
    }
    let splits = |quantiles| {
        let mut splits = as_numbers(quantiles);
        let [first, .., last] = &mut splits[..] else {
            return Err(illegal("There are no values to find quantiles of."));
        };
        (*first, *last) = (f64::NEG_INFINITY, f64::INFINITY);
        splits.dedup();
        Ok(Datum::list(splits.into_iter().map(|split| split + 0.0)))
    };
    let found = data.aggregate(Vec::new(), aggregates).await?.concat();
    Ok(vec![("splitsArray", Datum::List(found.iter().map(splits).collect::<Result<_>>()?))])
}

/// By the name of each input column.
pub async fn fit_surrogates(stage: &Stage, data: &mut Dataset<'_>) -> Result<Datum> {
    let (pairs, missing) = (stage.column_pairs()?, stage.number("missingValue")?);
    let mut aggregates = Vec::new();
    for (index, (input, output)) in pairs.iter().enumerate() {
        data.require_numeric(input)?;
        let is_new = pairs[..index].iter().all(|earlier| earlier.0 != *input && earlier.1 != *output);
        require(is_new, || format!("The input column {input} or the output column {output} is listed twice."))?;
        let present = sql("CASE WHEN NOT isnan($0) AND $0 <> $1 THEN $0 END", &[double(input), Expr::double(missing)])?;
        aggregates.push(match stage.text("strategy")? {
            "mean" => sql("avg($0)", &[present])?,
            "median" => sql("$0[0]", &[quantiles(stage, present, &[0.5])?])?,
            _ => sql("mode($0, true)", &[present])?,
        });
    }
    let found = data.aggregate(Vec::new(), aggregates).await?.concat();
    if let Some(((input, _), _)) = pairs.iter().zip(&found).find(|(_, surrogate)| surrogate.is_null()) {
        let values = format!("All the values in {input} are Null, Nan or missingValue({})", java_text(missing));
        return Err(failure(format!("surrogate cannot be computed. {values}")));
    }
    Ok(Datum::Dict(pairs.into_iter().zip(found).map(|((input, _), value)| (input, as_number(&value).into())).collect()))
}

/// A column keeps its type, so an integer's mean is cut short.
pub fn impute(stage: &Stage, data: &mut Dataset) -> Result<()> {
    let missing = stage.number("missingValue")?;
    for (input, output) in stage.column_pairs()? {
        let data_type = data.require_numeric(&input)?.data_type;
        let unfitted = || illegal(format!("The imputer was not fitted on the column {input}."));
        let surrogate = stage.data.entry(&input).ok_or_else(unfitted)?.number();
        let args = [double(&input), Expr::double(missing), Expr::double(surrogate)];
        let filled = sql("CASE WHEN isnull($0) THEN $2 WHEN $0 = $1 THEN $2 ELSE $0 END", &args)?;
        data.put(&output, filled.cast_to(&data_type.json()), None)?;
    }
    Ok(())
}
