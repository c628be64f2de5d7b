//! A board with given queens and blocked squares.

use super::error::BoardError;
use super::size::MAX_BOARD_N;
use crate::bits::ones;

/// A board with given queens and blocked squares. Rows and columns count from 0.
///
/// It prints as a grid of `.` (open), `*` (blocked) and `Q`, and reads from that and
/// [other formats](Self::from_text).
///
/// ```
/// use queens::{Board, Counter};
///
/// let nauck = Board::new(8)?.queen(3, 1)?.queen(4, 3)?;
/// assert_eq!(Counter::for_board(&nauck).run()?.solutions, 2);
///
/// let board: Board = ".*..\n....\n....\n....".parse()?;
/// assert!(board.solutions().next().unwrap().columns().eq([2, 0, 3, 1]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board(Box<[Marks]>);

/// One row, with one bit for each column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
struct Marks {
    queens: u64,
    blocked: u64,
}

/// Why the given queens of a [`Board`] are part of no solution. Squares are a row and a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, derive_more::Display)]
#[non_exhaustive]
pub enum Conflict {
    /// Two of them attack each other.
    #[display("the queens at {},{} and {},{} attack each other", _0.0, _0.1, _1.0, _1.1)]
    Attack((usize, usize), (usize, usize)),
    /// One stands on a blocked square.
    #[display("the queen at {},{} stands on a blocked square", _0.0, _0.1)]
    Blocked((usize, usize)),
}

impl Board {
    /// An n by n board with every square open.
    ///
    /// # Errors
    ///
    /// If `n` exceeds [`MAX_BOARD_N`].
    pub fn new(n: usize) -> Result<Self, BoardError> {
        if n > MAX_BOARD_N {
            let cause = format!("n = {n} is too large: a board has at most {MAX_BOARD_N} rows");
            return Err(BoardError::new(cause));
        }
        Ok(Self(vec![Marks::default(); n].into()))
    }

    /// Adds a given queen. She may be in [conflict](Self::conflict) with the rest.
    ///
    /// # Errors
    ///
    /// If the square is off the board.
    pub fn queen(mut self, row: usize, column: usize) -> Result<Self, BoardError> {
        let marks = self.row_with(row, column)?;
        marks.queens |= 1 << column;
        Ok(self)
    }

    /// Blocks a square, so that no queen may take it. Attacks still pass over it.
    ///
    /// # Errors
    ///
    /// If the square is off the board.
    pub fn block(mut self, row: usize, column: usize) -> Result<Self, BoardError> {
        let marks = self.row_with(row, column)?;
        marks.blocked |= 1 << column;
        Ok(self)
    }

    /// Blocks the light squares of these rows, and the dark squares of all others. A square is dark
    /// where row + column is even.
    ///
    /// # Errors
    ///
    /// If a row is off the board.
    pub fn dark_rows(mut self, rows: impl IntoIterator<Item = usize>) -> Result<Self, BoardError> {
        const EVEN_COLUMNS: u64 = u64::MAX / 3;
        let (mut dark, all) = (0u64, self.all_columns());
        for row in rows {
            if row >= self.n() {
                return Err(self.off_board(&format!("row {row}")));
            }
            dark |= 1 << row;
        }
        for (row, marks) in self.0.iter_mut().enumerate() {
            marks.blocked |= all & EVEN_COLUMNS << ((dark >> row ^ row as u64) & 1);
        }
        Ok(self)
    }

    fn row_with(&mut self, row: usize, column: usize) -> Result<&mut Marks, BoardError> {
        if row.max(column) >= self.n() {
            return Err(self.off_board(&format!("the square {row},{column}")));
        }
        Ok(&mut self.0[row])
    }

    fn off_board(&self, what: &str) -> BoardError {
        let n = self.n();
        BoardError::new(format!("{what} is off the board: it has {n} rows and columns, from 0"))
    }

    /// The number of rows, and of columns.
    pub fn n(&self) -> usize {
        self.0.len()
    }

    /// The given queens, row by row.
    pub fn queens(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.squares(|marks| marks.queens)
    }

    /// The blocked squares, row by row.
    pub fn blocked(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.squares(|marks| marks.blocked)
    }

    fn squares(&self, mask: fn(&Marks) -> u64) -> impl Iterator<Item = (usize, usize)> + Clone {
        let rows = self.0.iter().map(mask).enumerate();
        rows.flat_map(|(row, columns)| ones(columns).map(move |column| (row, column)))
    }

    /// The first reason, if any, why the given queens alone leave no solution.
    pub fn conflict(&self) -> Option<Conflict> {
        let blocked = self.squares(|marks| marks.queens & marks.blocked).next();
        let attack = self.pair_of_queens(|rows, columns| rows == 0 || [0, rows].contains(&columns));
        blocked.map(Conflict::Blocked).or(attack.map(|[first, last]| Conflict::Attack(first, last)))
    }

    /// The first two given queens whose distances in rows and in columns pass a test.
    pub(super) fn pair_of_queens(
        &self,
        is_it: fn(usize, usize) -> bool,
    ) -> Option<[(usize, usize); 2]> {
        self.queens().enumerate().find_map(|(earlier, (row, column))| {
            let passes = |&(r, c): &(usize, usize)| is_it(row - r, column.abs_diff(c));
            Some([self.queens().take(earlier).find(passes)?, (row, column)])
        })
    }

    pub(crate) fn all_columns(&self) -> u64 {
        u64::MAX.unbounded_shr((MAX_BOARD_N - self.n()) as u32)
    }

    /// For each row, the squares that are neither blocked nor attacked by a given queen. Its solutions
    /// are those on these squares: a given queen's row has no other.
    pub(crate) fn open_squares(&self) -> Vec<u64> {
        let mut open: Vec<u64> =
            self.0.iter().map(|marks| self.all_columns() & !marks.blocked).collect();
        for (row, column) in self.queens() {
            let queen = 1u64 << column;
            for (other, open) in open.iter_mut().enumerate() {
                let gap = other.abs_diff(row);
                *open &= if gap == 0 { queen } else { !(queen | queen << gap | queen >> gap) };
            }
        }
        open
    }

    /// A square's character in a grid.
    pub(super) fn symbol(&self, row: usize, column: usize) -> char {
        let Marks { queens, blocked } = self.0[row];
        ['.', '*', 'Q', '!'][(blocked >> column & 1 | (queens >> column & 1) << 1) as usize]
    }
}
