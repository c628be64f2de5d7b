//! A map: how many solutions have a queen on each square. `squares.rs` finds those that need counting,
//! and this file checks that their counts add up.

mod squares;

use std::ops::Range;

use crate::Board;
pub use squares::Squares;

/// How many solutions have a queen on each square of some rows. See [`Counter::map`](crate::Counter::map).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// The board, which may be empty.
    pub board: Board,
    /// All its solutions.
    pub solutions: u128,
    /// The rows that were asked for.
    pub rows: Range<usize>,
    /// For each of those rows, the count of each column.
    pub counts: Vec<Vec<u128>>,
    /// How many squares had to be counted, under the symmetries that the board has.
    pub distinct_squares: usize,
}

impl Map {
    /// From the counts of the `distinct` squares. A solution has one queen in each row and in each
    /// column, so each of those must add up to the board's own count.
    pub(crate) fn checked(
        board: Board,
        squares: &Squares,
        distinct: &[u128],
        solutions: u128,
    ) -> Result<Self, String> {
        let expect_all = |line: &str, number: usize, sum: u128| match sum == solutions {
            true => Ok(()),
            false => Err(format!(
                "{line} {number} adds up to {sum}, but the board has {solutions} solutions"
            )),
        };
        let rows = squares.rows.clone();
        let counts = squares.spread(distinct);
        for (row, counts) in rows.clone().zip(&counts) {
            expect_all("row", row, counts.iter().sum())?;
        }
        if rows.len() == board.n() {
            for column in 0..board.n() {
                expect_all("column", column, counts.iter().map(|row| row[column]).sum())?;
            }
        }
        Ok(Self { board, solutions, rows, counts, distinct_squares: distinct.len() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_or_a_column_that_does_not_add_up_is_an_error() {
        let check = |grid: &str, rows, counts: &[u128], solutions| {
            let board: Board = grid.parse().unwrap();
            let map = Map::checked(board.clone(), &Squares::new(&board, rows), counts, solutions);
            map.map(|map| map.counts)
        };
        let empty = "..../..../..../....";
        assert_eq!(check(empty, 3..4, &[0, 1], 2), Ok(vec![vec![0, 1, 1, 0]]));
        assert!(check(empty, 0..4, &[0, 1, 1], 2).unwrap_err().contains("row 1 adds up to 4"));
        let error = check("..*/..*/..*", 0..3, &[1, 0, 1, 0], 1).unwrap_err();
        assert!(error.contains("column 0 adds up to 3"), "{error}");
    }
}
