//! Percentiles, exact and approximate, and the mode.

use indexmap::IndexMap;

use super::collect::List;
use super::{Fold, OBJECT, aggregate, field};
use crate::error::{Result, SparkError};
use crate::sql::expr::{Call, Expr};
use crate::sql::functions::{Arg, Function, Output};
use crate::sql::jvm_order::open_hash_order;
use crate::sql::types::{Builder, Column, DataType, Physical, StructField, Value, decimal};

pub const FUNCTIONS: &[Function] = &[
    aggregate("percentile", "numeric/ym/dt, const double/array<double>, integral=1L -> _?", |call| {
        List::of(call, exact).boxed()
    })
    .typed(|call| {
        if call.args[2].as_literal() != Some(&Value::Long(1)) {
            return Err(SparkError::unsupported("the frequency argument of `percentile`"));
        }
        type_percentiles(call, interpolated_type(call))
    })
    .in_plans("percentile({*}, 0, 0, false)"),
    aggregate("percentile_cont", WITHIN_GROUP, |call| List::of(call, exact).boxed())
        .typed(|call| type_percentiles(call, interpolated_type(call)))
        .named("{name}({1}) WITHIN GROUP (ORDER BY {0})")
        .in_plans("percentile({*}, 1, 0, 0, false)"),
    aggregate("percentile_disc", WITHIN_GROUP, |call| List::of(call, exact).boxed())
        .typed(|call| type_percentiles(call, interpolated_type(call)))
        .named("{name}({1}) WITHIN GROUP (ORDER BY {0})")
        .in_plans("percentile_disc({*}, false, 0, 0, false)"),
    aggregate("median", "numeric/ym/dt -> _?", |call| List::of(call, exact).boxed())
        .typed(|call| call.returns(interpolated_type(call)))
        .in_plans("percentile({0}, 0.5, 1, 0, 0, false)"),
    aggregate(
        "percentile_approx approx_percentile",
        "numeric/date/timestamp/timestamp_ntz/ym/dt, const double/array<double>, const integral=10000 -> _?",
        |call| Approximate::of(call)?.boxed(),
    )
    .typed(|call| type_percentiles(call, call.type_of(0)))
    .in_plans("{name}({*}, 0, 0)"),
    aggregate("mode", "orderable, const boolean=false -> $0?", |call| List::of(call, mode).boxed())
        .typed(|call| if call.constant(1)? == Value::Boolean(true) { call.redirect("least-mode") } else { Ok(()) })
        .named("mode({0})")
        .in_plans("mode({0}, 0, 0, None)"),
    aggregate("least-mode", "any, any -> $0?", |call| List::of(call, mode).boxed())
        .named("mode() WITHIN GROUP (ORDER BY {0} DESC)")
        .in_plans("mode({0}, 0, 0, Some(true))"),
];

const WITHIN_GROUP: &str = "numeric/ym/dt, const double -> _?";

fn interpolated_type(call: &Call) -> DataType {
    match call.type_of(0) {
        DataType::YearMonthInterval(..) => DataType::YEAR_TO_MONTH,
        DataType::DayTimeInterval(..) => DataType::DAY_TO_SECOND,
        _ => DataType::Double,
    }
}

fn type_percentiles(call: &mut Call, result: DataType) -> Result<()> {
    if !fractions(call)?.iter().all(|fraction| (0.0..=1.0).contains(fraction)) {
        return Err(call.mismatch("VALUE_OUT_OF_RANGE", "The percentage must be between [0.0, 1.0]."));
    }
    call.returns(if call.type_of(1).is_nested() { DataType::array(result, false) } else { result })
}

fn fractions(call: &Call) -> Result<Vec<f64>> {
    match call.args.get(1).map_or(Ok(Value::Double(0.5)), Expr::constant)? {
        Value::Double(fraction) => Ok(vec![fraction]),
        Value::List(fractions) => Ok(fractions.iter().map(|fraction| fraction.as_double().unwrap_or(0.0)).collect()),
        _ => Err(call.mismatch("UNEXPECTED_NULL", "The percentage must not be null.")),
    }
}

fn to_double(value: &Value, data_type: &DataType) -> f64 {
    match value {
        Value::Long(value) => *value as f64,
        Value::Decimal(digits) => decimal::to_double(*digits, data_type.as_decimal().1.into()),
        other => other.as_double().unwrap_or(f64::NAN),
    }
}

/// The call's result: one value, or an array of them.
fn results(call: &Call, percentile: &dyn Fn(f64) -> f64) -> Result<Value> {
    let data_type = if call.data_type.is_nested() { call.data_type.element() } else { call.data_type.clone() };
    let convert = |value: f64| match data_type.physical() {
        Physical::Long => Value::Long(value as i64),
        Physical::Double => Value::Double(value),
        _ => {
            let (digits, scale) = decimal::from_double(value);
            decimal::rescale(digits, scale, data_type.as_decimal()).map_or(Value::Null, Value::Decimal)
        }
    };
    let mut values: Vec<Value> = fractions(call)?.into_iter().map(percentile).map(convert).collect();
    Ok(if call.data_type.is_nested() && !values.is_empty() {
        Value::List(values)
    } else {
        values.pop().unwrap_or_default()
    })
}

fn exact(call: &Call, values: &[Value]) -> Result<Value> {
    if values.is_empty() {
        return Ok(Value::Null);
    }
    let (data_type, mut sorted) = (call.type_of(0), values.to_vec());
    sorted.sort_unstable();
    results(call, &|fraction| {
        let position = match call.name.as_str() {
            "percentile_disc" => ((sorted.len() as f64 * fraction).ceil() - 1.0).max(0.0),
            _ => (sorted.len() - 1) as f64 * fraction,
        };
        let (below, above) = (position.floor(), position.ceil());
        let [low, high] = [below, above].map(|rank| to_double(&sorted[rank as usize], &data_type));
        if low == high { low } else { (above - position) * low + (position - below) * high }
    })
}

/// Of equally common values it gives the least if asked to, and otherwise the first in Spark's hash table.
fn mode(call: &Call, values: &[Value]) -> Result<Value> {
    let mut counts: IndexMap<&Value, usize> = IndexMap::new();
    values.iter().for_each(|value| *counts.entry(value).or_default() += 1);
    let mut candidates: Vec<&Value> = counts.keys().copied().collect();
    if call.name == "mode" {
        candidates = open_hash_order(&candidates, &call.data_type);
    } else {
        candidates.sort_unstable();
    }
    Ok(candidates.into_iter().rev().max_by_key(|value| counts[value]).cloned().unwrap_or_default())
}

/// Greenwald and Khanna's quantile summary, with Spark's buffering, so that the same rows give the same answer.
struct Approximate {
    call: Call,
    input: DataType,
    error: f64,
}

#[derive(Clone, Copy)]
struct Sample {
    value: f64,
    /// How much its least possible rank exceeds that of the sample before.
    gap: i64,
    /// How much its greatest possible rank exceeds its least.
    doubt: i64,
}

#[derive(Clone, Default)]
struct Summary {
    samples: Vec<Sample>,
    count: i64,
    pending: Vec<f64>,
}

impl Approximate {
    const PENDING_LIMIT: usize = 50_000;
    const SAMPLE_LIMIT: usize = 10_000;

    fn of(call: &Call) -> Result<Self> {
        let Value::Long(accuracy @ 1..=0x7fff_ffff) = call.constant(2)? else {
            return Err(call.mismatch("VALUE_OUT_OF_RANGE", "The accuracy must be between (0, 2147483647]."));
        };
        Ok(Self { call: call.clone(), input: call.type_of(0), error: 1.0 / accuracy as f64 })
    }

    fn flush(&self, summary: &mut Summary) {
        let mut pending = std::mem::take(&mut summary.pending);
        pending.sort_unstable_by(f64::total_cmp);
        let mut old = std::mem::take(&mut summary.samples).into_iter().peekable();
        for (index, value) in pending.iter().copied().enumerate() {
            summary.samples.extend(std::iter::from_fn(|| old.next_if(|sample| sample.value <= value)));
            summary.count += 1;
            let outermost = summary.samples.is_empty() || old.peek().is_none() && index + 1 == pending.len();
            summary.samples.push(Sample {
                value,
                gap: 1,
                doubt: if outermost { 0 } else { self.slack(summary.count) as i64 },
            });
        }
        summary.samples.extend(old);
    }

    fn slack(&self, count: i64) -> f64 {
        2.0 * self.error * count as f64
    }

    /// Merges neighbours, from the greatest down, while the error allows. The least sample stays, unless it or the next is NaN.
    fn compress(&self, samples: &mut Vec<Sample>, slack: f64) {
        let [least, rest @ ..] = &samples[..] else { return };
        let mut kept: Vec<Sample> = Vec::new();
        for sample in rest.iter().rev() {
            match kept.last_mut() {
                Some(next) if ((sample.gap + next.gap + next.doubt) as f64) < slack => next.gap += sample.gap,
                _ => kept.push(*sample),
            }
        }
        if kept.last().is_none_or(|next| least.value <= next.value) {
            kept.push(*least);
        }
        kept.reverse();
        *samples = kept;
    }

    fn settled(&self, summary: &Summary) -> Summary {
        let mut summary = summary.clone();
        if !summary.pending.is_empty() {
            self.flush(&mut summary);
            self.compress(&mut summary.samples, self.slack(summary.count));
        }
        summary
    }

    fn query(&self, Summary { samples, count, .. }: &Summary, fraction: f64) -> f64 {
        let tolerance = (samples.iter().map(|sample| sample.gap + sample.doubt).max().unwrap_or(0) / 2) as f64;
        let (rank, mut least) = ((fraction * *count as f64).ceil(), 0);
        let near = |sample: &&Sample| {
            least += sample.gap;
            (least + sample.doubt) as f64 - tolerance <= rank && rank <= least as f64 + tolerance
        };
        let found = match fraction {
            _ if fraction <= self.error => samples.first(),
            _ if fraction >= 1.0 - self.error => samples.last(),
            _ => samples.iter().find(near).or(samples.last()),
        };
        found.map_or(f64::NAN, |sample| sample.value)
    }
}

impl Fold for Approximate {
    type State = Summary;

    fn buffer(&self) -> Vec<StructField> {
        let ranks = DataType::Struct(vec![field("gap", DataType::Long), field("doubt", DataType::Long)]);
        vec![field(OBJECT, DataType::map(DataType::Double, ranks, false))]
    }

    fn add(&self, summary: &mut Summary, args: &[Column], row: usize) -> Result<()> {
        summary.pending.push(to_double(&args[0].value(row), &self.input));
        if summary.pending.len() >= Self::PENDING_LIMIT {
            self.flush(summary);
            if summary.samples.len() >= Self::SAMPLE_LIMIT {
                self.compress(&mut summary.samples, self.slack(summary.count));
            }
        }
        Ok(())
    }

    fn merge(&self, summary: &mut Summary, buffer: &[Column], row: usize) -> Result<()> {
        let entries = buffer[0].cell(row).items().map(|entry| (entry.field(0), entry.field(1)));
        let theirs: Vec<Sample> = entries
            .map(|(value, ranks)| Sample {
                value: Arg::get(value),
                gap: Arg::get(ranks.field(0)),
                doubt: Arg::get(ranks.field(1)),
            })
            .collect();
        let count: i64 = theirs.iter().map(|sample| sample.gap).sum();
        let ours = self.settled(summary);
        if count == 0 || ours.count == 0 {
            *summary = if count == 0 { ours } else { Summary { samples: theirs, count, pending: Vec::new() } };
            return Ok(());
        }
        // A sample that lies within the other side's range takes on that side's uncertainty.
        let (mut samples, mut i, mut j) = (Vec::new(), 0, 0);
        while let (Some(a), Some(b)) = (ours.samples.get(i), theirs.get(j)) {
            let (sample, inside, other_count) =
                if a.value < b.value { (a, j > 0, count) } else { (b, i > 0, ours.count) };
            samples.push(Sample {
                doubt: sample.doubt + if inside { self.slack(other_count) as i64 } else { 0 },
                ..*sample
            });
            *(if a.value < b.value { &mut i } else { &mut j }) += 1;
        }
        samples.extend(ours.samples[i..].iter().chain(&theirs[j..]));
        self.compress(&mut samples, self.slack(ours.count + count));
        *summary = Summary { samples, count: ours.count + count, pending: Vec::new() };
        Ok(())
    }

    fn save(&self, summary: &Summary, buffer: &mut [Builder]) -> Result<()> {
        let entries: Vec<_> =
            self.settled(summary).samples.iter().map(|sample| (sample.value, (sample.gap, sample.doubt))).collect();
        entries.push_to(&mut buffer[0])
    }

    fn finish(&self, summary: &Summary, out: &mut Builder) -> Result<()> {
        let summary = self.settled(summary);
        if summary.count == 0 { Value::Null } else { results(&self.call, &|fraction| self.query(&summary, fraction))? }
            .push_to(out)
    }
}
