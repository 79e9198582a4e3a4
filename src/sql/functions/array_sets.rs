//! Arrays as sets, whose elements keep the order in which they first appear.

use arrow_array::ArrayRef;
use hashbrown::HashSet;

use super::{Args, Listed, Output};
use crate::error::Result;
use crate::sql::types::Cell;

/// Up to this many elements, comparing with each is quicker than hashing.
const FEW: usize = 12;

#[derive(Default)]
struct CellSet<'a> {
    cells: Vec<Cell<'a>>,
    /// Empty while they are few.
    hashed: HashSet<Cell<'a>>,
}

impl<'a> CellSet<'a> {
    #[inline(always)]
    fn contains(&self, cell: Cell<'a>) -> bool {
        if self.hashed.is_empty() { self.cells.contains(&cell) } else { self.hashed.contains(&cell) }
    }

    /// Adds an array's elements that `wanted` picks.
    fn add(&mut self, array: Cell<'a>, wanted: impl Fn(Cell<'a>) -> bool) {
        for cell in array.items() {
            if !self.contains(cell) && wanted(cell) {
                self.cells.push(cell);
                if self.cells.len() > FEW {
                    self.hashed.extend(&self.cells[self.hashed.len()..]);
                }
            }
        }
    }

    fn clear(&mut self) {
        self.cells.clear();
        self.hashed.clear();
    }
}

/// The distinct elements of all the arguments.
pub fn union(a: &Args) -> Result<ArrayRef> {
    let mut set = CellSet::default();
    a.build(&mut |row, out| {
        set.clear();
        a.cells(0, row).for_each(|array| set.add(array, |_| true));
        Listed(set.cells.iter().copied()).push_to(out)
    })
}

/// The first array's distinct elements that the second has, or those that it lacks.
pub fn sift(a: &Args, shared: bool) -> Result<ArrayRef> {
    let (mut left, mut right) = (CellSet::default(), CellSet::default());
    a.build(&mut |row, out| {
        left.clear();
        right.clear();
        right.add(a.cell(1, row), |_| true);
        left.add(a.cell(0, row), |cell| right.contains(cell) == shared);
        Listed(left.cells.iter().copied()).push_to(out)
    })
}
