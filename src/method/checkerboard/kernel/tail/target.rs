//! A target, as the tail needs it: its rows, and its table.

use std::ops::Range;
use std::rc::Rc;

use super::orders::Orders;
use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::kernel::shapes::geometry::RowDiagonals;
use crate::method::checkerboard::kernel::shapes::step::Gap;

/// A table to fill.
#[derive(Clone)]
pub struct Target {
    /// The rows of the queens on odd columns, in the sequence to fill them.
    pub rows: Vec<usize>,
    /// The rows of its tail. All but the last are *paired*.
    pub tail: Vec<RowDiagonals>,
    /// The paired rows as a set, to see quickly whether two tails share them.
    pub pair_key: Set,
    /// That between the paired rows.
    pub gap: Gap,
    /// For each set of columns that can be a tail.
    pub orders: Rc<[Orders]>,
    /// Its strips. A short table leaves out the last sets of columns.
    pub table: Range<usize>,
    /// How long its largest stored lists are expected to be, compared with those of the other targets.
    pub bulk: f32,
}

impl Target {
    /// The rows that are left once so many are `grown`.
    pub fn rows_after(&self, grown: usize) -> Set {
        self.rows[grown..].iter().map(|row| 1 << row).sum()
    }
}

/// The length of the longest table.
pub fn widest<'a>(targets: impl Iterator<Item = &'a Target>) -> usize {
    targets.map(|target| target.table.len()).max().unwrap_or(0)
}
