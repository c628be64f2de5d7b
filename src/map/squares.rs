//! Which squares of a map have to be counted.

use std::collections::HashSet;
use std::ops::Range;

use itertools::{Itertools, iproduct};

use crate::Board;

/// A row and a column.
type Square = (usize, usize);

/// The squares of some rows. Those that a symmetry of the board turns into each other have equal
/// counts, so the least of them stands for all.
pub struct Squares {
    pub rows: Range<usize>,
    /// Those that stand for some, in order.
    pub distinct: Vec<Square>,
    /// For each row and column, the square that stands for it, unless it is blocked or attacked.
    stand_ins: Vec<Vec<Option<Square>>>,
}

impl Squares {
    pub fn new(board: &Board, rows: Range<usize>) -> Self {
        let n = board.n();
        let is_open = |&(row, column): &Square| {
            board.clone().queen(row, column).is_ok_and(|board| board.conflict().is_none())
        };
        // The open squares alone decide what the solutions are.
        let open: HashSet<Square> = iproduct!(0..n, 0..n).filter(is_open).collect();
        let keeps_board =
            |&symmetry: &u8| open.iter().all(|&square| open.contains(&image(n, symmetry, square)));
        let symmetries: Vec<u8> = (0..8).filter(keeps_board).collect();
        let stand_in = |square: Square| {
            let images = symmetries.iter().map(|&symmetry| image(n, symmetry, square));
            images.min().filter(|least| open.contains(least))
        };
        let of_row = |row| (0..n).map(|column| stand_in((row, column))).collect();
        let stand_ins: Vec<Vec<_>> = rows.clone().map(of_row).collect();
        let distinct = stand_ins.iter().flatten().flatten().copied().sorted().dedup().collect();
        Self { rows, distinct, stand_ins }
    }

    /// Every square's count, from those of the distinct ones.
    pub fn spread(&self, distinct: &[u128]) -> Vec<Vec<u128>> {
        let count = |square| distinct[self.distinct.partition_point(|&other| other < square)];
        let of_row = |row: &Vec<Option<_>>| row.iter().map(|it| it.map_or(0, count)).collect();
        self.stand_ins.iter().map(of_row).collect()
    }
}

/// Each bit of a `symmetry` is one reflection: top to bottom, left to right, and across the diagonal.
fn image(n: usize, symmetry: u8, (row, column): Square) -> Square {
    let flipped = |bit: u8, line: usize| if symmetry & bit == 0 { line } else { n - 1 - line };
    let (row, column) = (flipped(1, row), flipped(2, column));
    if symmetry & 4 == 0 { (row, column) } else { (column, row) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_is_counted_once_under_the_symmetries_that_the_board_has() {
        let distinct = |board: Board| Squares::new(&board, 0..8).distinct.len();
        let empty = || Board::new(8).unwrap();
        assert_eq!(distinct(empty()), 10);
        assert_eq!(distinct(empty().block(0, 0).unwrap()), 35);
        assert_eq!(distinct(empty().block(0, 1).unwrap()), 63);
        assert_eq!(distinct(empty().queen(0, 0).unwrap()), 1 + 42 / 2);
        assert_eq!(Squares::new(&empty(), 7..8).distinct, [(0, 0), (0, 1), (0, 2), (0, 3)]);
    }
}
