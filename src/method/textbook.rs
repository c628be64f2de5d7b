//! The two solvers of the textbooks, kept as plain as they are there.

use super::split::{Kernel, Search};
use crate::board::{MAX_N, Partial, Size};
use crate::simd::Backend;

/// Whether a queen may stand at `column` on the row below those in `above`.
pub fn is_safe(above: &[u8], column: u8) -> bool {
    for (row, &other) in above.iter().enumerate() {
        if other == column || usize::from(other.abs_diff(column)) == above.len() - row {
            return false;
        }
    }
    true
}

/// `columns[r]` is the column of row r's queen. Try every column on each row in turn.
pub fn count_by_rows(columns: &mut [u8], row: usize) -> u64 {
    if row == columns.len() {
        return 1;
    }
    let mut total = 0;
    for column in 0..columns.len() as u8 {
        if is_safe(&columns[..row], column) {
            columns[row] = column;
            total += count_by_rows(columns, row + 1);
        }
    }
    total
}

/// Whether a queen at `column` shares a diagonal with one of those in the rows `above`.
fn shares_diagonal(above: &[u8], column: u8) -> bool {
    for (row, &other) in above.iter().enumerate() {
        if usize::from(other.abs_diff(column)) == above.len() - row {
            return true;
        }
    }
    false
}

/// `columns` is a permutation, so the unused columns are those from `row` on. Swap each into place.
pub fn count_by_permutation(columns: &mut [u8], row: usize) -> u64 {
    if row == columns.len() {
        return 1;
    }
    let mut total = 0;
    for unused in row..columns.len() {
        if !shares_diagonal(&columns[..row], columns[unused]) {
            columns.swap(row, unused);
            total += count_by_permutation(columns, row + 1);
            columns.swap(row, unused);
        }
    }
    total
}

/// One of the two solvers, on the same split as bitmask backtracking.
pub struct Textbook {
    pub size: Size,
    /// [`count_by_rows`] or [`count_by_permutation`].
    pub count: fn(&mut [u8], usize) -> u64,
}

/// The first rows of a board: as masks for the split, and as an array for the solvers.
#[derive(Clone, Copy)]
pub struct FirstRows {
    masks: Partial,
    /// The queens' columns, and then the unused ones.
    columns: [u8; MAX_N],
}

impl Search for Textbook {
    type Node = FirstRows;

    fn root(&self) -> FirstRows {
        FirstRows { masks: Partial::default(), columns: std::array::from_fn(|column| column as u8) }
    }

    fn open(&self, board: &FirstRows) -> u64 {
        board.masks.open(self.size.all_columns())
    }

    fn place(&self, board: &FirstRows, column: usize) -> FirstRows {
        let mut columns = board.columns;
        let at = columns.iter().position(|&other| usize::from(other) == column);
        columns.swap(board.masks.queens(), at.expect("a permutation holds every column"));
        FirstRows { masks: board.masks.place(1 << column), columns }
    }

    fn is_quick(&self, board: &FirstRows, _: Backend) -> bool {
        self.size.get() - board.masks.queens() <= 7 + self.size.get() / 4
    }

    fn kernel(&self, _: Backend) -> Kernel<'_, FirstRows> {
        Box::new(|board| {
            let mut columns = board.columns;
            (self.count)(&mut columns[..self.size.get()], board.masks.queens())
        })
    }
}
