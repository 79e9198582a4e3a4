//! What a kernel works with: typed reads of its arguments, and one loop that builds its result.

use std::borrow::Cow;

use arrow_array::ArrayRef;
use arrow_buffer::NullBuffer;

use crate::error::Result;
use crate::sql::expr::{Call, Context, Input, Vector};
use crate::sql::types::datetime::Zone;
use crate::sql::types::{Builder, Cell, Column, DataType, Strings, Value, Values, same_bytes};

/// A call's evaluated arguments.
pub struct Args<'a> {
    pub call: &'a Call,
    pub rows: usize,
    /// The rows that need a result. The others must come out null.
    pub active: Option<&'a NullBuffer>,
    pub context: &'a Context,
    pub values: &'a [Vector],
    /// Each column with a mask for row numbers, which is 0 for a constant.
    columns: Vec<(Column<'a>, usize)>,
}

impl<'a> Args<'a> {
    pub fn new(call: &'a Call, values: &'a [Vector], input: &'a Input) -> Self {
        let columns =
            values.iter().map(|value| (Column::of(&value.array), if value.constant { 0 } else { usize::MAX }));
        Self {
            call,
            rows: input.rows,
            active: input.active.as_ref(),
            context: input.context,
            values,
            columns: columns.collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.columns.len()
    }

    pub fn type_of(&self, index: usize) -> DataType {
        self.call.type_of(index)
    }

    pub fn zone(&self) -> Result<Zone> {
        Zone::named(&self.call.settings.time_zone)
    }

    #[inline(always)]
    pub fn cell(&self, index: usize, row: usize) -> Cell<'_> {
        let (column, mask) = &self.columns[index];
        column.cell(row & mask)
    }

    #[inline(always)]
    pub fn get<'s, T: Arg<'s>>(&'s self, index: usize, row: usize) -> T {
        T::get(self.cell(index, row))
    }

    /// `None` if the argument was left out, or is null.
    pub fn optional<'s, T: Arg<'s>>(&'s self, index: usize, row: usize) -> Option<T> {
        if index < self.count() { self.get(index, row) } else { None }
    }

    /// A row's arguments, from `first` on.
    pub fn cells(&self, first: usize, row: usize) -> impl Iterator<Item = Cell<'_>> + Clone {
        (first..self.count()).map(move |index| self.cell(index, row))
    }

    /// An argument with a value for every row, even if it is constant.
    pub fn array(&self, index: usize) -> Result<ArrayRef> {
        self.values[index].clone().into_array(self.rows)
    }

    /// Calls `push` to add each active row's result. It must add nothing if it fails.
    pub fn build(&self, push: &mut dyn FnMut(usize, &mut Builder) -> Result<()>) -> Result<ArrayRef> {
        let mut out = Builder::with_capacity(&self.call.data_type, self.rows);
        for row in 0..self.rows {
            if self.active.is_some_and(|active| active.is_null(row)) {
                out.null();
            } else if let Err(error) = push(row, &mut out) {
                if !self.call.forgiving {
                    return Err(error);
                }
                out.null();
            }
        }
        Ok(out.finish())
    }

    pub fn each<R: Output>(&self, mut compute: impl FnMut(usize) -> R) -> Result<ArrayRef> {
        self.build(&mut |row, out| compute(row).push_to(out))
    }

    /// Each row's string is what `write` appends, so that none is allocated.
    pub fn write(&self, mut write: impl FnMut(usize, &mut String)) -> Result<ArrayRef> {
        self.build(&mut |row, out| {
            out.write(|text| write(row, text));
            Ok(())
        })
    }

    pub fn map1<'s, A: Arg<'s>, R: Output>(&'s self, mut f: impl FnMut(A) -> R) -> Result<ArrayRef> {
        self.each(|row| f(self.get(0, row)))
    }

    pub fn map2<'s, A: Arg<'s>, B: Arg<'s>, R: Output>(&'s self, mut f: impl FnMut(A, B) -> R) -> Result<ArrayRef> {
        self.each(|row| f(self.get(0, row), self.get(1, row)))
    }

    pub fn map3<'s, A: Arg<'s>, B: Arg<'s>, C: Arg<'s>, R: Output>(
        &'s self,
        mut f: impl FnMut(A, B, C) -> R,
    ) -> Result<ArrayRef> {
        self.each(|row| f(self.get(0, row), self.get(1, row), self.get(2, row)))
    }

    /// `f` on two flat arguments, active or not. Its three loops are simple enough to be vectorised.
    #[inline]
    pub fn zip<T: Copy, R>(&self, left: &[T], right: &[T], mut f: impl FnMut(T, T) -> R) -> Vec<R> {
        match (self.values[0].constant, self.values[1].constant) {
            (false, true) => left.iter().map(|left| f(*left, right[0])).collect(),
            (true, false) => right.iter().map(|right| f(left[0], *right)).collect(),
            _ => left.iter().zip(right).map(|(left, right)| f(*left, *right)).collect(),
        }
    }

    /// The first argument, if it is text in which every character is one byte.
    pub fn ascii(&self) -> Option<Strings<'a>> {
        match self.columns[0].0.values {
            Values::String(strings) if strings.joined().is_ascii() => Some(strings),
            _ => None,
        }
    }

    /// The values of the first two arguments.
    pub fn operands(&self) -> (&Values<'a>, &Values<'a>) {
        (&self.columns[0].0.values, &self.columns[1].0.values)
    }
}

/// What was made of the latest text, for an argument such as a time zone, which seldom changes from row to row.
pub struct Latest<'a, T>(Option<(&'a str, T)>);

impl<'a, T> Latest<'a, T> {
    pub const NONE: Self = Self(None);

    pub fn of(&mut self, text: &'a str, make: impl FnOnce(&'a str) -> T) -> &T {
        self.0.take_if(|(known, _)| !same_bytes(known.as_bytes(), text.as_bytes()));
        &self.0.get_or_insert_with(|| (text, make(text))).1
    }
}

impl<'a, T> Latest<'a, Result<T>> {
    pub fn try_of(&mut self, text: &'a str, make: impl FnOnce(&'a str) -> Result<T>) -> Result<&T> {
        self.of(text, make).as_ref().map_err(Clone::clone)
    }
}

/// A Rust type that an argument can be read as. The signature makes sure that the column has that type.
pub trait Arg<'a> {
    fn get(cell: Cell<'a>) -> Self;
}

macro_rules! flat {
    ($($native:ty: $variant:ident, $push:ident, |$values:ident, $row:ident| $read:expr;)*) => {$(
        impl<'a> Arg<'a> for $native {
            #[inline]
            fn get(Cell { column, row: $row }: Cell<'a>) -> Self {
                if let Values::$variant($values) = &column.values { $read } else { Default::default() }
            }
        }

        impl<'a> Output for $native {
            #[inline]
            fn push_to(self, out: &mut Builder) -> Result<()> {
                out.$push(self);
                Ok(())
            }
        }
    )*};
}

flat! {
    bool: Boolean, boolean, |values, row| values.value(row);
    i64: Long, long, |values, row| values[row];
    f64: Double, double, |values, row| values[row];
    i128: Decimal, decimal, |values, row| values[row];
    &'a str: String, string, |values, row| values.value(row);
}

/// A string can be read as its bytes.
impl<'a> Arg<'a> for &'a [u8] {
    #[inline]
    fn get(cell: Cell<'a>) -> Self {
        if let Values::Binary(values) = &cell.column.values {
            values.value(cell.row)
        } else {
            <&str>::get(cell).as_bytes()
        }
    }
}

impl<'a> Arg<'a> for Cell<'a> {
    #[inline]
    fn get(cell: Cell<'a>) -> Self {
        cell
    }
}

impl<'a, T: Arg<'a>> Arg<'a> for Option<T> {
    #[inline(always)]
    fn get(cell: Cell<'a>) -> Self {
        if cell.is_null() { None } else { Some(T::get(cell)) }
    }
}

/// A Rust value that a kernel can give for a row. A vector is an array, and a pair is a struct or a map's entry.
pub trait Output {
    fn push_to(self, out: &mut Builder) -> Result<()>;
}

macro_rules! outputs {
    ($($native:ty: |$value:ident, $out:ident| $push:expr;)*) => {$(
        impl Output for $native {
            #[inline]
            fn push_to(self, $out: &mut Builder) -> Result<()> {
                let $value = self;
                $push;
                Ok(())
            }
        }
    )*};
}

outputs! {
    usize: |value, out| out.long(value as i64);
    String: |value, out| out.string(&value);
    Cow<'_, str>: |value, out| out.string(&value);
    &[u8]: |value, out| out.binary(value);
    Vec<u8>: |value, out| out.binary(&value);
    Value: |value, out| out.value(&value);
    Cell<'_>: |value, out| out.copy(value.column, value.row);
}

impl<T: Output> Output for Option<T> {
    #[inline]
    fn push_to(self, out: &mut Builder) -> Result<()> {
        match self {
            Some(value) => value.push_to(out)?,
            None => out.null(),
        }
        Ok(())
    }
}

impl<T: Output> Output for Result<T> {
    #[inline]
    fn push_to(self, out: &mut Builder) -> Result<()> {
        self?.push_to(out)
    }
}

/// An array of these items, which need no vector of their own.
pub struct Listed<I>(pub I);

impl<I: IntoIterator<Item: Output>> Output for Listed<I> {
    fn push_to(self, out: &mut Builder) -> Result<()> {
        let items = out.child(0);
        for item in self.0 {
            item.push_to(items)?;
        }
        out.close();
        Ok(())
    }
}

impl<T: Output> Output for Vec<T> {
    fn push_to(self, out: &mut Builder) -> Result<()> {
        Listed(self).push_to(out)
    }
}

impl<A: Output, B: Output> Output for (A, B) {
    fn push_to(self, out: &mut Builder) -> Result<()> {
        self.0.push_to(out.child(0))?;
        self.1.push_to(out.child(1))?;
        out.close();
        Ok(())
    }
}
