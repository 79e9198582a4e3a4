//! `approx_count_distinct`: HyperLogLog++, with Spark's hash and corrections, and so with Spark's estimate.

use super::distinct_count_bias::{BIASES, ESTIMATES};
use super::{Fold, aggregate};
use crate::error::{Result, SparkError};
use crate::sql::expr::Call;
use crate::sql::expr::hash::{Algorithm, SEED};
use crate::sql::functions::{Arg, Function, Output};
use crate::sql::types::{Builder, Column, DataType, StructField};

pub const FUNCTIONS: &[Function] =
    &[aggregate("approx_count_distinct", "any, const double=0.05D -> bigint!", |call| Sketch::of(call)?.boxed())
        .named("{name}({0})")
        .in_plans("{name}({*}, 0, 0)")];

const DEFAULT_PRECISION: u32 = 9;
/// From precision 4 on: up to these estimates, counting the empty registers is more accurate.
const THRESHOLDS: [u32; 15] = [10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 15500, 20000, 50000, 120000, 350000];
const REGISTER_BITS: usize = 6;
const REGISTERS_PER_WORD: usize = 10;
const NEIGHBOURS: usize = 6;

struct Sketch {
    input: DataType,
    /// How many bits of a hash choose its register.
    precision: u32,
}

impl Sketch {
    fn of(call: &Call) -> Result<Self> {
        let deviation = call.constant(1)?.as_double().unwrap_or(f64::NAN);
        match (2.0 * (1.106 / deviation).log2()).ceil() as u32 {
            precision @ 4..=18 => Ok(Self { input: call.type_of(0), precision }),
            ..4 => Err(SparkError::new(
                "IllegalArgumentException",
                "The relative deviation must be positive and at most 0.39.",
            )),
            _ => Err(SparkError::unsupported(format!("approx_count_distinct with a deviation as low as {deviation}"))),
        }
    }

    fn size(&self) -> usize {
        1 << self.precision
    }

    fn raise(&self, registers: &mut Vec<u8>, index: usize, zeros: u8) {
        registers.resize(self.size(), 0);
        registers[index] = registers[index].max(zeros);
    }
}

/// The mean bias at the nearest estimates of the table.
fn bias(estimate: f64) -> f64 {
    let distance = |index: usize| (estimate - ESTIMATES[index]).abs();
    let mut low = (ESTIMATES.partition_point(|known| *known < estimate) + 1).saturating_sub(NEIGHBOURS);
    while low + NEIGHBOURS < ESTIMATES.len() && distance(low + NEIGHBOURS) < distance(low) {
        low += 1;
    }
    let nearest = &BIASES[low..BIASES.len().min(low + NEIGHBOURS)];
    nearest.iter().sum::<f64>() / nearest.len() as f64
}

impl Fold for Sketch {
    /// For each register, the longest run of leading zeros seen, plus one.
    type State = Vec<u8>;

    fn buffer(&self) -> Vec<StructField> {
        (0..=self.size() / REGISTERS_PER_WORD)
            .map(|word| StructField::new(format!("MS[{word}]"), DataType::Long, true))
            .collect()
    }

    fn add(&self, registers: &mut Vec<u8>, args: &[Column], row: usize) -> Result<()> {
        let hash = Algorithm::XxHash64.cell(args[0].cell(row), &self.input, SEED) as u64;
        let rest = hash << self.precision | 1 << (self.precision - 1);
        self.raise(registers, (hash >> (64 - self.precision)) as usize, rest.leading_zeros() as u8 + 1);
        Ok(())
    }

    fn merge(&self, registers: &mut Vec<u8>, buffer: &[Column], row: usize) -> Result<()> {
        for (first, column) in (0..).step_by(REGISTERS_PER_WORD).zip(buffer) {
            let (mut word, mut index) = (i64::get(column.cell(row)), first);
            while word > 0 {
                self.raise(registers, index, word as u8 % (1 << REGISTER_BITS));
                (word, index) = (word >> REGISTER_BITS, index + 1);
            }
        }
        Ok(())
    }

    fn save(&self, registers: &Vec<u8>, buffer: &mut [Builder]) -> Result<()> {
        let pack =
            |registers: &[u8]| registers.iter().rfold(0, |word, zeros| word << REGISTER_BITS | i64::from(*zeros));
        let mut words = registers.chunks(REGISTERS_PER_WORD).map(pack);
        buffer.iter_mut().try_for_each(|column| words.next().unwrap_or(0).push_to(column))
    }

    fn finish(&self, registers: &Vec<u8>, out: &mut Builder) -> Result<()> {
        let size = self.size() as f64;
        let empty = self.size() - registers.iter().filter(|zeros| **zeros > 0).count();
        let linear = size * (size / empty as f64).ln();
        let alpha =
            [0.673, 0.697, 0.709].get(self.precision as usize - 4).copied().unwrap_or(0.7213 / (1.0 + 1.079 / size));
        if linear <= THRESHOLDS[self.precision as usize - 4].into() {
            return (linear.round() as i64).push_to(out);
        }
        let raw = alpha * size * size / registers.iter().map(|zeros| 0.5f64.powi((*zeros).into())).sum::<f64>();
        let estimate = match self.precision {
            _ if empty > 0 && raw <= 2.5 * size => linear,
            _ if raw >= 5.0 * size => raw,
            DEFAULT_PRECISION => raw - bias(raw),
            _ => {
                return Err(SparkError::unsupported(
                    "approx_count_distinct of this many values with a deviation other than 0.05",
                ));
            }
        };
        (estimate.round() as i64).push_to(out)
    }
}
