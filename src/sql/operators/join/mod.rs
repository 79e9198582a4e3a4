//! Joins. One side is held in memory and the other streams past it; the algorithms differ only in how they find each
//! streamed row's candidates, which is in [`matcher`].

mod condition;
mod matcher;

use std::rc::Rc;
use std::sync::Arc;

use arrow_array::cast::AsArray;
use arrow_array::{Array, BooleanArray, RecordBatch};
use serde::{Deserialize, Serialize};

use self::matcher::Matcher;
use super::{
    BATCH_ROWS, GLANCE_ROWS, SqlOperator, Task, columnar, gather_as, no_rows, positions, side_by_side, stream,
    take_rows,
};
use crate::error::{Result, SparkError};
use crate::rdd::{Batch, Batches};
use crate::sql::expr::Expr;
use crate::sql::expr::errors::runtime;
use crate::sql::expr::keys::ABSENT;
use crate::sql::logical::JoinType;
use crate::sql::types::DataType;
use crate::trace::Parent;

const MOST_PAIRS: u64 = 1_000_000_000;
/// A nested loop evaluates its condition once for each row of one side, which pays only if the other has many.
const LOOP_PAIRS: usize = 64 * BATCH_ROWS;

#[derive(Clone, Serialize, Deserialize)]
pub struct Join {
    pub algorithm: Algorithm,
    pub join_type: JoinType,
    /// The side that is held; 0 is left.
    pub build: usize,
    /// Whether every task has all of that side, as its second input.
    pub broadcast: bool,
    /// For `NOT IN`: a null key on either side counts as a match.
    pub null_aware: bool,
    pub keys: [Vec<Expr>; 2],
    pub types: [Vec<DataType>; 2],
    /// Over the left and then the right columns.
    pub condition: Option<Expr>,
    pub report: Report,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Algorithm {
    Hash,
    SortMerge,
    NestedLoop,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Report {
    Joined,
    /// One boolean for each broadcast row: whether this partition matched it.
    Matched,
    /// Takes those booleans from all partitions, and gives the rows that none matched.
    Unmatched,
}

/// Output rows, as positions in the streamed batch and in the held side; [`ABSENT`] where a side has no match.
#[derive(Default)]
struct Pairs {
    streamed: Vec<u32>,
    held: Vec<u32>,
}

impl Pairs {
    #[inline(always)]
    fn push(&mut self, streamed: u32, held: u32) {
        self.streamed.push(streamed);
        self.held.push(held);
    }
}

struct Running {
    join: Rc<Join>,
    task: Task,
    held: RecordBatch,
    matcher: Matcher,
    matched: Vec<bool>,
    /// The held rows before this one have been dealt with for good.
    flushed: u32,
    /// The streamed rows before the current batch.
    seen: u64,
}

impl Join {
    fn held_input(&self) -> usize {
        if self.broadcast { 1 } else { self.build }
    }
}

impl SqlOperator for Join {
    const KIND: &'static str = "Join";

    fn run(self: Rc<Self>, task: Task, mut inputs: Vec<Batches>) -> Result<Batches> {
        let build_input = inputs.remove(self.held_input());
        let mut streamed = columnar(inputs).peekable();
        let keeps_held = self.join_type.preserves(self.build) && !self.broadcast;
        if self.algorithm == Algorithm::SortMerge && streamed.peek().is_none() && !keeps_held {
            return Ok(super::nothing());
        }
        let held = gather_as(&self.types[self.build], columnar(vec![build_input]))?;
        let held_keys = task.evaluate(&self.keys[self.build], &held)?;
        if self.null_aware && held_keys[0].logical_null_count() > 0 {
            return Ok(super::nothing());
        }
        let matcher = Matcher::new(&self, held_keys, held.num_rows())?;
        let mut running =
            Running { matched: vec![false; held.num_rows()], join: self, task, held, matcher, flushed: 0, seen: 0 };

        if running.join.report == Report::Unmatched {
            for flags in streamed {
                flags?.column(0).as_boolean().values().set_indices().for_each(|row| running.matched[row] = true);
            }
            return Ok(super::in_pieces(running.finish(true)?));
        }

        let bucket = (running.join.report == Report::Matched).then_some(0);
        let (mut current, mut finished) = (None, false);
        let (mut pairs_due, mut pairs_done) = (0, 0);
        let loops = running.join.algorithm == Algorithm::NestedLoop && running.join.condition.is_some();
        let pairs_at_once = if loops { LOOP_PAIRS } else { BATCH_ROWS };
        let joined = stream(move || {
            if current.is_none()
                && let Some(batch) = streamed.next().transpose()?
            {
                let keys = running.task.evaluate(&running.join.keys[1 - running.join.build], &batch)?;
                let mut candidates = running.matcher.candidates(&keys, batch.num_rows())?;
                if running.join.null_aware
                    && running.held.num_rows() > 0
                    && let Some(known) = keys[0].logical_nulls()
                {
                    (0..known.len()).filter(|&row| known.is_null(row)).for_each(|row| candidates[row] = 0..1);
                }
                pairs_due += candidates.iter().map(|rows| rows.len() as u64).sum::<u64>();
                current = Some((candidates, batch, 0));
            }
            let Some((candidates, batch, done)) = &mut current else {
                return if std::mem::replace(&mut finished, true) {
                    Ok(None)
                } else {
                    running.finish(keeps_held).map(Some)
                };
            };
            let (mut fit, mut pairs) = (0, 0);
            while pairs < pairs_at_once
                && let Some(rows) = candidates.get(*done + fit)
            {
                (fit, pairs) = (fit + 1, pairs + rows.len());
            }
            if pairs_due > MOST_PAIRS && pairs_done > GLANCE_ROWS {
                let what = "a join that pairs more than a billion rows in one task. Its condition may be missing, or \
                    too many rows may share a key";
                return Err(SparkError::unsupported(what));
            }
            pairs_done += pairs as u64;
            let output = running.probe(&batch.slice(*done, fit), &candidates[*done..][..fit])?;
            *done += fit;
            current.take_if(|(candidates, _, done)| *done == candidates.len());
            Ok(Some(output))
        });
        Ok(Box::new(joined.map(move |batch| Ok(Batch { bucket, ..batch? }))))
    }
}

impl Running {
    fn probe(&mut self, batch: &RecordBatch, candidates: &[std::ops::Range<u32>]) -> Result<RecordBatch> {
        let passed = self.join.condition.as_ref().map(|condition| self.passing(condition, batch, candidates));
        let passed = passed.transpose().inspect_err(|_| self.task.board.blame())?;
        let (join, mut pairs, mut next) = (self.join.clone(), Pairs::default(), 0);
        let interleaves = join.algorithm == Algorithm::SortMerge && join.join_type == JoinType::FullOuter;
        let (every_match, first_match) = (join.join_type.keeps_right(), join.join_type != JoinType::LeftAnti);
        let [keeps_held, keeps_streamed] = [join.build, 1 - join.build].map(|side| join.join_type.preserves(side));
        let single = join.join_type == JoinType::LeftSingle;
        for (row, range) in (0..).zip(candidates) {
            if interleaves {
                self.flush_unmatched(range.start, &mut pairs);
            }
            let mut found = range.clone();
            if let Some(passed) = &passed {
                found.start = next;
                while passed.get(next as usize).is_some_and(|pair| pair.0 == row) {
                    next += 1;
                }
                found.end = next;
            }
            let (first, matches) = (found.start, found.len());
            for at in found {
                let held = if let Some(passed) = &passed { passed[at as usize].1 } else { self.matcher.row(at) };
                if keeps_held {
                    self.matched[held as usize] = true;
                }
                if every_match || at == first && first_match {
                    pairs.push(row, held);
                }
            }
            if matches == 0 && keeps_streamed {
                pairs.push(row, ABSENT);
            }
            if matches > 1 && single {
                let text = "More than one row returned by a subquery used as an expression.";
                let mut error = runtime("SCALAR_SUBQUERY_TOO_MANY_ROWS", "21000", text);
                // Spark runs an uncorrelated subquery apart, and checks it on the driver.
                if join.keys[0].is_empty() && join.condition.is_none() {
                    error.class = "org.apache.spark.SparkException".into();
                }
                return Err(error);
            }
        }
        let output = self.emit(batch, pairs);
        self.seen += batch.num_rows() as u64;
        output
    }

    fn flush_unmatched(&mut self, before: u32, pairs: &mut Pairs) {
        (self.flushed..before).filter(|&row| !self.matched[row as usize]).for_each(|row| pairs.push(ABSENT, row));
        self.flushed = self.flushed.max(before);
    }

    fn finish(&mut self, keeps_held: bool) -> Result<RecordBatch> {
        if self.join.report == Report::Matched {
            return side_by_side(&[Arc::new(BooleanArray::from(self.matched.clone()))], &[], self.matched.len());
        }
        let mut pairs = Pairs::default();
        if keeps_held {
            self.flush_unmatched(self.held.num_rows() as u32, &mut pairs);
        }
        self.emit(&no_rows(&self.join.types[1 - self.join.build])?, pairs)
    }

    fn emit(&self, batch: &RecordBatch, pairs: Pairs) -> Result<RecordBatch> {
        if self.join.report == Report::Matched {
            return no_rows(&[]);
        }
        let (streamed, held) = (positions(pairs.streamed), positions(pairs.held));
        let output = match self.join.join_type {
            JoinType::LeftSemi | JoinType::LeftAnti => take_rows(batch, &streamed)?,
            JoinType::Existence(_) => {
                let exists = arrow_arith::boolean::is_not_null(&held)?;
                side_by_side(take_rows(batch, &streamed)?.columns(), &[Arc::new(exists)], held.len())?
            }
            _ => {
                let mut sides = [take_rows(batch, &streamed)?, take_rows(&self.held, &held)?];
                sides.swap(1, self.join.build);
                side_by_side(sides[0].columns(), sides[1].columns(), streamed.len())?
            }
        };
        let input = self.join.held_input() as u32;
        self.task.board.record_with(&output, |row, sample| {
            if streamed.is_valid(row) {
                sample.parents.push(Parent { input: 1 - input, index: self.seen + u64::from(streamed.value(row)) });
            }
            sample.parents.extend(held.is_valid(row).then(|| Parent { input, index: held.value(row).into() }));
        })?;
        Ok(output)
    }
}
