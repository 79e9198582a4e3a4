//! A DataFrame as training rows: checked as Spark checks them, one block to a partition, and surveyed in a first job.

use std::collections::BTreeMap;
use std::rc::Rc;

use numerics::block::{Block, BlockBuilder, Domain, Row};
use numerics::moments::Moments;
use serde::{Deserialize, Serialize};

use super::arrays::Arrays;
use super::jobs::{Jobs, narrow, op};
use super::task::{Task, Work, child_of, chip, decode};
use crate::error::{Result, SparkError, illegal};
use crate::ml::{Dataset, Pending, Stage, col, double, java_text, vectors};
use crate::rdd::Rdd;
use crate::sql::expr::Expr;
use crate::sql::expr::errors::runtime;
use crate::sql::functions::Arg;
use crate::sql::types::{Cell, Column, Values, VectorRef};
use crate::trace::{Example, Goal, Names, Role, Sample, figure, numbers};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Labels {
    Unused,
    Numbers,
    /// At most so many.
    Classes(usize),
}

impl Labels {
    pub const ANY_CLASSES: Self = Self::Classes(i32::MAX as usize);

    fn check(self, label: f64) -> Result<()> {
        let rule = match self {
            _ if label.is_nan() => return Err(raised("Labels MUST NOT be Null or NaN")),
            Self::Classes(2) if label != 0.0 && label != 1.0 => "be in {0, 1}".into(),
            Self::Classes(count) if label < 0.0 || label >= count as f64 => format!("be in [0, {count})"),
            Self::Classes(_) if label.fract() != 0.0 => "be Integers".into(),
            _ if label.is_infinite() => "NOT be Infinity".into(),
            _ => return Ok(()),
        };
        Err(raised(format!("Labels MUST {rule}, but got {}", java_text(label))))
    }
}

/// What a learner asks of its rows.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Needs {
    pub labels: Labels,
    pub values: Domain,
    /// Whether each vector must have a direction.
    pub cosine: bool,
    pub moments: bool,
}

impl Needs {
    pub fn of(labels: Labels) -> Self {
        Self { labels, values: Domain::Finite, cosine: false, moments: false }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Step {
    Check(Needs),
    Survey { needs: Needs, examples: bool },
}

#[derive(Default, Serialize, Deserialize)]
pub struct Survey {
    pub rows: u64,
    pub size: usize,
    pub weight: f64,
    /// The weight of each label that occurs, if they are classes.
    pub classes: BTreeMap<u32, f64>,
    pub moments: Moments,
    examples: Vec<Example>,
}

/// What `raise_error` gives, through which Spark checks rows.
pub fn raised(text: impl std::fmt::Display) -> SparkError {
    runtime("USER_RAISED_EXCEPTION", "P0001", text)
}

/// An `IllegalArgumentException` in a task reaches Python as a failed job.
pub fn failed(text: impl Into<String>) -> SparkError {
    SparkError::new("java.lang.IllegalArgumentException", text)
}

pub fn no_direction() -> SparkError {
    SparkError::new(
        "java.lang.AssertionError",
        "assertion failed: Cosine distance is not defined for zero-length vectors.",
    )
}

fn mismatch(expected: usize, found: usize) -> SparkError {
    failed(format!(
        "requirement failed: Dimensions mismatch when adding new sample. Expecting {expected} but got {found}."
    ))
}

pub fn text_of(vector: VectorRef) -> String {
    let mut text = String::new();
    vector.write(&mut text);
    text
}

/// A vector, or for k-means an array.
pub fn vector_in(cell: Cell<'_>) -> Result<VectorRef<'_>> {
    let array = matches!(cell.column.values, Values::List(..)) && !cell.is_null();
    if array { Ok(VectorRef::dense(cell.doubles())) } else { vectors::vector(cell) }
}

pub fn row_of(vector: VectorRef<'_>) -> Row<'_> {
    Row { indices: vector.indices, values: vector.values }
}

pub fn block(arrays: &Arrays) -> Block<'_> {
    let (labels, weights, starts) = (arrays.get(0), arrays.get(1), arrays.get(2));
    Block {
        labels,
        weights,
        starts,
        values: arrays.get(3),
        indices: arrays.get(4),
        size: arrays.get::<i64>(5)[0] as usize,
    }
}

/// Emits a block whose rows are those of the input, one for one.
pub fn emit_block(task: &mut Task, built: BlockBuilder, labelled: bool) -> Result<()> {
    let BlockBuilder { size, labels, weights, starts, values, indices } = built;
    let arrays =
        Arrays::default().with(labels).with(weights).with(starts).with(values).with(indices).with(vec![size as i64]);
    let block = block(&arrays);
    task.emit(0, arrays.batch(block.rows())?, &|row| {
        let first = numbers(&Vec::from_iter((0..size.min(9)).map(|index| block.row(row).at(index))));
        row_chip(row, labelled.then_some(block.labels[row]), first)
    });
    Ok(())
}

pub fn row_chip(row: usize, label: Option<f64>, features: String) -> Sample {
    let label = label.map(figure);
    let text = label.as_ref().map_or(features.clone(), |label| format!("({label}, {features})"));
    child_of(row, chip(label, features, &text))
}

impl Work for Step {
    const KIND: &'static str = "Instances";

    fn run(&self, task: &mut Task) -> Result<()> {
        match *self {
            Self::Check(needs) => check(task, needs),
            Self::Survey { needs, examples } => survey(task, needs, examples),
        }
    }
}

fn check(task: &mut Task, needs: Needs) -> Result<()> {
    let batches = task.inputs[0].iter().map(|batch| batch.clone().into_arrow()).collect::<Result<Vec<_>>>()?;
    let mut built: Option<BlockBuilder> = None;
    for batch in &batches {
        let columns = Column::all(batch.columns());
        for row in 0..batch.num_rows() {
            let [label, weight] = [0, 1].map(|at| Option::<f64>::get(columns[at].cell(row)).unwrap_or(f64::NAN));
            needs.labels.check(label)?;
            if weight.is_nan() {
                return Err(raised("Weights MUST NOT be Null or NaN"));
            } else if weight < 0.0 || weight.is_infinite() {
                return Err(raised(format!("Weights MUST NOT be Negative or Infinity, but got {}", java_text(weight))));
            } else if columns[2].is_null(row) {
                return Err(raised("Vectors MUST NOT be Null"));
            }
            let vector = vector_in(columns[2].cell(row))?;
            check_values(vector, needs)?;
            let built = built.get_or_insert_with(|| {
                let rows = batches.iter().map(|batch| batch.num_rows()).sum();
                BlockBuilder::new(vector.size, rows, if vector.indices.is_none() { rows * vector.size } else { 0 })
            });
            if vector.size != built.size {
                return Err(mismatch(built.size, vector.size));
            }
            built.push(label, weight, row_of(vector));
        }
    }
    emit_block(task, built.unwrap_or_else(|| BlockBuilder::new(0, 0, 0)), needs.labels != Labels::Unused)
}

fn check_values(vector: VectorRef, needs: Needs) -> Result<()> {
    if !needs.values.holds(vector.values) {
        let rule = match needs.values {
            Domain::Finite => "NOT be NaN or Infinity",
            Domain::NonNegative => "NOT be Negative, NaN or Infinity",
            Domain::Binary => "be in {0, 1}",
        };
        return Err(raised(format!("Vector values MUST {rule}, but got {}", text_of(vector))));
    }
    if needs.cosine && vector.non_zero().next().is_none() { Err(no_direction()) } else { Ok(()) }
}

fn survey(task: &mut Task, needs: Needs, examples: bool) -> Result<()> {
    let arrays = task.arrays(0)?;
    let (block, info) = (block(&arrays), &task.part.task.info);
    let (rows, size) = (block.rows(), block.size);
    let mut survey = Survey { rows: rows as u64, size, weight: block.weights.iter().sum(), ..Survey::default() };
    if let Labels::Classes(_) = needs.labels {
        for (&label, weight) in block.labels.iter().zip(block.weights) {
            *survey.classes.entry(label as u32).or_default() += weight;
        }
    }
    if needs.moments {
        survey.moments = Moments::of(&block, size);
    }
    let example =
        |row| Example { partition: info.partition, features: block.row(row).to_dense(size), label: block.labels[row] };
    survey.examples = Example::positions(if examples { rows } else { 0 }, info.partitions, size).map(example).collect();
    let more = if needs.moments { ", with the mean and spread of each" } else { "" };
    let text = format!("{rows} rows of {size} features{more}");
    task.result(&survey, &|| chip(Some("rows".into()), rows.to_string(), &text))
}

/// A stage's label, weight and features, before any is read.
pub struct Source {
    rows: Rc<Rdd>,
    needs: Needs,
    names: Names,
}

impl Source {
    pub fn of<'a>(data: &'a mut Dataset, stage: &'a Stage, needs: Needs) -> Pending<'a, Self> {
        Box::pin(async move {
            let (features, label) = (stage.text("featuresCol")?, stage.optional_text("labelCol").unwrap_or_default());
            let labels = if needs.labels == Labels::Unused { Expr::double(0.0) } else { double(label) };
            let weights = stage.optional_text("weightCol").map_or(Expr::double(1.0), double);
            let names = super::names::of(data, features, label)?;
            let frame = data.select(vec![labels.alias("label"), weights.alias("weight"), col(features)])?;
            Ok(Self { rows: data.to_rdd(&frame).await?, needs, names })
        })
    }

    /// Caches the rows, in the job that counts them. With a `goal`, they are the rows that the pictures show.
    pub fn read<'a>(self, jobs: &'a mut Jobs, goal: Option<Goal>) -> Pending<'a, (Rc<Rdd>, Survey)> {
        Box::pin(async move {
            let check = op(Step::Check(self.needs), "Instances", Role::Map, None, None);
            let instances = jobs.cache(check, narrow(&[&self.rows]), "training instances")?;
            let step = Step::Survey { needs: self.needs, examples: jobs.watch.is_on() && goal.is_some() };
            let mut all = Survey::default();
            for batch in
                jobs.collect(op(step, "Summarizer", Role::Summarize, None, None), narrow(&[&instances])).await?
            {
                all.merge(decode(&batch)?)?;
            }
            if let Some(goal) = goal {
                jobs.watch.points(goal, self.names, all.rows, all.size, std::mem::take(&mut all.examples));
            }
            Ok((instances, all))
        })
    }
}

impl Survey {
    fn merge(&mut self, other: Self) -> Result<()> {
        if self.rows > 0 && other.rows > 0 && self.size != other.size {
            return Err(mismatch(self.size, other.size));
        }
        (self.rows, self.size) = (self.rows + other.rows, self.size.max(other.size));
        self.weight += other.weight;
        other.classes.into_iter().for_each(|(label, weight)| *self.classes.entry(label).or_default() += weight);
        self.moments.merge(other.moments);
        self.examples.extend(other.examples);
        Ok(())
    }

    /// One more than the largest label.
    pub fn class_count(&self) -> usize {
        self.classes.last_key_value().map_or(0, |(&label, _)| label as usize + 1)
    }

    /// How the learners that first ask for one row fail without any.
    pub fn require_a_row(&self) -> Result<()> {
        let text = "head of empty array: the training data has no rows";
        if self.rows > 0 { Ok(()) } else { Err(SparkError::new("java.util.NoSuchElementException", text)) }
    }

    pub fn require_weight(&self) -> Result<()> {
        let text = "requirement failed: Nothing has been added to this summarizer. No training row has any weight.";
        if self.weight > 0.0 { Ok(()) } else { Err(illegal(text)) }
    }
}

/// Refuses a model or a partial result that would exhaust a worker's memory.
pub fn check_size(what: &str, rows: usize, columns: usize) -> Result<()> {
    const MOST: u64 = 20_000_000;
    if rows as u64 * columns as u64 <= MOST {
        return Ok(());
    }
    Err(SparkError::unsupported(format!("more than {MOST} numbers in {what}; this has {rows} x {columns}")))
}
