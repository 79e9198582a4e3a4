//! Evaluates a bound expression on a whole batch.
//!
//! Spark works row by row and skips what a row does not need, so `CASE WHEN n <> 0 THEN 1 / n END` never fails. Here
//! each node gets a mask of the rows that reach it; the other rows raise no error, and their results mean nothing.

use std::any::Any;
use std::cell::RefCell;
use std::collections::HashMap;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, BooleanArray, RecordBatch, UInt32Array};
use arrow_buffer::{BooleanBuffer, NullBuffer};
use arrow_select::take::take;

use super::{Call, Expr, ExprId};
use crate::error::{Result, SparkError};
use crate::sql::types::list_range;

/// What an operator's expressions keep from one batch of a partition to the next.
pub struct Context {
    pub partition: u32,
    states: RefCell<HashMap<*const Call, Box<dyn Any>>>,
}

impl Context {
    pub fn new(partition: u32) -> Self {
        Self { partition, states: RefCell::default() }
    }

    /// Lends a call its own state, such as a random generator.
    pub fn with_state<S: 'static, R>(
        &self,
        call: &Call,
        start: impl FnOnce() -> S,
        run: impl FnOnce(&mut S) -> R,
    ) -> R {
        let saved = self.states.borrow_mut().remove(&std::ptr::from_ref(call)).and_then(|state| state.downcast().ok());
        let mut state: Box<S> = saved.unwrap_or_else(|| Box::new(start()));
        let result = run(&mut state);
        self.states.borrow_mut().insert(call, state);
        result
    }
}

/// A value for each row, or one value for all.
#[derive(Clone)]
pub struct Vector {
    pub array: ArrayRef,
    pub constant: bool,
}

impl From<ArrayRef> for Vector {
    fn from(array: ArrayRef) -> Self {
        Self { array, constant: false }
    }
}

impl Vector {
    pub fn into_array(self, rows: usize) -> Result<ArrayRef> {
        if !self.constant || rows == 1 {
            return Ok(self.array);
        }
        Ok(take(&self.array, &UInt32Array::from_value(0, rows), None)?)
    }

    /// The rows that are not null; `None` if that is all of them.
    pub fn validity(&self, rows: usize) -> Option<NullBuffer> {
        let nulls = self.array.nulls().filter(|nulls| nulls.null_count() > 0)?;
        Some(if self.constant { NullBuffer::new_null(rows) } else { nulls.clone() })
    }

    /// The rows that have this boolean value.
    pub fn rows_where(&self, value: bool, rows: usize) -> BooleanBuffer {
        let array = self.array.as_boolean();
        if self.constant {
            let all = array.is_valid(0) && array.value(0) == value;
            return if all { BooleanBuffer::new_set(rows) } else { BooleanBuffer::new_unset(rows) };
        }
        let matching = if value { array.values().clone() } else { !array.values() };
        array.nulls().map_or_else(|| matching.clone(), |nulls| &matching & nulls.inner())
    }
}

/// The rows that an expression is evaluated on.
#[derive(Clone)]
pub struct Input<'a> {
    pub rows: usize,
    /// The rows that need a result; `None` for all.
    pub active: Option<NullBuffer>,
    pub context: &'a Context,
    source: Source<'a>,
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Batch(&'a RecordBatch),
    /// Gives the column at a position, so that one which the expression does not read is never made.
    Lazy(&'a dyn Fn(usize) -> Result<Vector>),
    /// A lambda's body has a row for each element, and `parents` gives the row of `outer` that it belongs to.
    Lambda {
        outer: &'a Input<'a>,
        parents: &'a UInt32Array,
        variables: &'a [(ExprId, ArrayRef)],
    },
}

impl<'a> Input<'a> {
    pub fn new(batch: &'a RecordBatch, context: &'a Context) -> Self {
        Self { rows: batch.num_rows(), active: None, context, source: Source::Batch(batch) }
    }

    pub fn lazy(rows: usize, column: &'a dyn Fn(usize) -> Result<Vector>, context: &'a Context) -> Self {
        Self { rows, active: None, context, source: Source::Lazy(column) }
    }

    /// Only those of the active rows that are also in `rows`.
    pub fn within(&self, rows: Option<&NullBuffer>) -> Self {
        Self { active: NullBuffer::union(self.active.as_ref(), rows), ..self.clone() }
    }

    pub fn is_idle(&self) -> bool {
        self.active.as_ref().map_or(0, NullBuffer::null_count) == self.rows
    }

    pub fn evaluate(&self, expr: &Expr) -> Result<Vector> {
        match expr {
            Expr::Literal(value, data_type) => Ok(Vector { array: value.to_array(data_type, 1), constant: true }),
            _ if self.is_idle() => Ok(Vector { array: expr.data_type().null_array(1), constant: true }),
            Expr::Bound(..) | Expr::LambdaVariable(_) => self.column(expr),
            Expr::Alias(alias) => self.evaluate(&alias.child),
            Expr::Shorthand(shorthand) => self.evaluate(&shorthand.replacement),
            // Spark lets this through its analysis too, and fails in the same way.
            Expr::SortOrder(_) => Err(SparkError::internal(format!(
                "Cannot generate code for expression: {}. An order is not a value: asc or desc must come once, and \
                 last, in a key of orderBy.",
                expr.sql()
            ))),
            Expr::Cast(cast) => {
                let Vector { array, constant } = self.evaluate(&cast.child)?;
                Ok(Vector { array: cast.apply(&array, self.active.as_ref().filter(|_| !constant))?, constant })
            }
            Expr::Call(call) | Expr::Generator(call) => call.function()?.evaluate(call, self),
            other => Err(SparkError::internal(format!("Cannot evaluate expression: {other}"))),
        }
    }

    pub fn array(&self, expr: &Expr) -> Result<ArrayRef> {
        self.evaluate(expr)?.into_array(self.rows)
    }

    /// The rows for which a condition is true.
    pub fn select(&self, condition: &Expr) -> Result<BooleanBuffer> {
        Ok(self.evaluate(condition)?.rows_where(true, self.rows))
    }

    /// Calls a lambda once for each of `parents`, on the arguments at that position.
    pub fn apply(&self, lambda: &Expr, parents: &UInt32Array, arguments: &[ArrayRef]) -> Result<ArrayRef> {
        let Expr::Lambda(variables, body) = lambda else { return Err(SparkError::internal("expected a lambda")) };
        let variables: Vec<_> = variables.iter().map(|variable| variable.id).zip(arguments.iter().cloned()).collect();
        let source = Source::Lambda { outer: self, parents, variables: &variables };
        Input { rows: parents.len(), active: None, context: self.context, source }.array(body)
    }

    fn column(&self, expr: &Expr) -> Result<Vector> {
        match (self.source, expr) {
            (Source::Batch(batch), Expr::Bound(position, _)) => Ok(batch.column(*position).clone().into()),
            (Source::Lazy(column), Expr::Bound(position, _)) => column(*position),
            (Source::Batch(_) | Source::Lazy(_), _) => {
                Err(SparkError::internal(format!("{expr} is outside its lambda")))
            }
            (Source::Lambda { outer, parents, variables }, _) => {
                match variables
                    .iter()
                    .find(|(id, _)| matches!(expr, Expr::LambdaVariable(variable) if variable.id == *id))
                {
                    Some((_, array)) => Ok(array.clone().into()),
                    None => match outer.column(expr)? {
                        Vector { array, constant: false } => Ok(take(&array, parents, None)?.into()),
                        constant => Ok(constant),
                    },
                }
            }
        }
    }
}

/// A generator's rows, each with the input row that it came from.
pub struct Generated {
    pub parents: UInt32Array,
    pub columns: Vec<ArrayRef>,
}

impl Expr {
    pub fn evaluate(&self, batch: &RecordBatch, context: &Context) -> Result<ArrayRef> {
        Input::new(batch, context).array(self)
    }

    pub fn select(&self, batch: &RecordBatch, context: &Context) -> Result<BooleanArray> {
        Ok(Input::new(batch, context).select(self)?.into())
    }

    /// Runs a generator. With `outer`, an input row that yields nothing yields a row of nulls.
    pub fn generate(&self, batch: &RecordBatch, context: &Context, outer: bool) -> Result<Generated> {
        let lists = self.evaluate(batch, context)?;
        let lists = lists.as_list::<i32>();
        let (mut parents, mut items) = (Vec::new(), arrow_array::builder::UInt32Builder::new());
        for row in 0..lists.len() {
            let range = if lists.is_valid(row) { list_range(lists, row) } else { 0..0 };
            if outer && range.is_empty() {
                items.append_null();
            }
            range.for_each(|item| items.append_value(item as u32));
            parents.resize(items.values_slice().len(), row as u32);
        }
        let items = items.finish();
        let columns = lists.values().as_struct().columns().iter().map(|column| take(column, &items, None));
        Ok(Generated { parents: parents.into(), columns: columns.collect::<Result<_, _>>()? })
    }
}
