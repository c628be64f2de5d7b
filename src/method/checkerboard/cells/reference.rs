//! One colour of one cell, counted by plain backtracking. The kernel is checked against this, in
//! the tests and during every count.

use super::cell::{Cell, Colour, Squares};
use crate::bits::ones;

/// The number of peaceful placements on squares of one colour that use exactly its lines.
pub fn placements(squares: impl Into<Squares>, cell: Cell, colour: Colour) -> u64 {
    let Squares { size, open } = squares.into();
    let mut columns_by_parity = [0, 0];
    for column in cell.columns.of(colour, size).numbers() {
        columns_by_parity[column % 2] |= 1 << column;
    }
    let shift = usize::from(colour == Colour::Light);
    let rows = cell.rows.of(colour, size).numbers();
    let rows: Vec<_> = rows
        .map(|row| (row, columns_by_parity[(row + shift) % 2] & u64::from(open[row])))
        .collect();
    place(&rows, 0, 0, 0)
}

/// `rows` pairs each row that is left with the columns where it has the right colour.
fn place(rows: &[(usize, u64)], columns: u64, rising: u64, falling: u64) -> u64 {
    let Some((&(row, allowed), below)) = rows.split_first() else { return 1 };
    let open = allowed & !(columns | rising >> row | falling >> (31 - row));
    let queens = ones(open).map(|column| 1 << column);
    queens.map(|q| place(below, columns | q, rising | q << row, falling | q << (31 - row))).sum()
}
