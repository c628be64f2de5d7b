//! A solved board and its symmetries.

use std::fmt;

use itertools::Itertools;

use super::size::MAX_BOARD_N;

/// A board of n queens, none of which attacks another.
///
/// Solutions of one size compare in lexicographic order of their columns.
///
/// ```
/// let solution = queens::Solution::new([1, 3, 0, 2])?;
/// assert_eq!(solution.to_string(), ".Q..\n...Q\nQ...\n..Q.");
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    n: u8,
    /// Zero beyond row `n`, so that the derived comparisons hold.
    columns: [u8; MAX_BOARD_N],
}

/// Why a list of columns is no [`Solution`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidSolution {
    /// There are more rows than [`MAX_BOARD_N`].
    #[error("a board has at most {MAX_BOARD_N} rows")]
    TooManyRows,

    /// A queen stands beside the board.
    #[error("the queen in row {row} is in column {column}, but the columns are 0 to {}", n - 1)]
    #[non_exhaustive]
    OffBoard {
        /// The queen's row.
        row: usize,
        /// The queen's column.
        column: usize,
        /// The size of the board.
        n: usize,
    },

    /// Two queens attack each other.
    #[error(
        "the queens at row {}, column {} and at row {}, column {} attack each other",
        first.0, first.1, second.0, second.1
    )]
    #[non_exhaustive]
    Attack {
        /// The row and column of the upper queen.
        first: (usize, usize),
        /// The row and column of the lower queen.
        second: (usize, usize),
    },
}

impl Solution {
    /// Checks a board, given as the column of each row's queen, from 0.
    ///
    /// # Errors
    ///
    /// Names the first queen that is off the board, or the first two that attack each other.
    pub fn new(columns: impl IntoIterator<Item = usize>) -> Result<Self, InvalidSolution> {
        let given: Vec<usize> = columns.into_iter().take(MAX_BOARD_N + 1).collect();
        let n = given.len();
        if n > MAX_BOARD_N {
            return Err(InvalidSolution::TooManyRows);
        }
        let mut columns = [0; MAX_BOARD_N];
        for (row, &column) in given.iter().enumerate() {
            if column >= n {
                return Err(InvalidSolution::OffBoard { row, column, n });
            }
            let attacks =
                |&above: &usize| [0, row - above].contains(&given[above].abs_diff(column));
            if let Some(above) = (0..row).find(attacks) {
                let (first, second) = ((above, given[above]), (row, column));
                return Err(InvalidSolution::Attack { first, second });
            }
            columns[row] = column as u8;
        }
        Ok(Self::from_search(n, columns))
    }

    /// Wraps columns that a search has already found peaceful, and that are zero beyond row `n`.
    #[inline]
    pub(crate) fn from_search(n: usize, columns: [u8; MAX_BOARD_N]) -> Self {
        Self { n: n as u8, columns }
    }

    /// The size of the board.
    #[inline]
    pub fn n(&self) -> usize {
        self.n.into()
    }

    /// The column of each row's queen, from 0.
    #[inline]
    pub fn columns(&self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator + Clone {
        self.columns[..self.n()].iter().map(|&column| column.into())
    }

    /// The board turned clockwise by 0, 1, 2 and 3 quarters, then the left-right mirror image of
    /// each. A symmetric solution occurs more than once.
    pub fn images(&self) -> [Self; 8] {
        let mut images = [*self; 8];
        for turns in 1..4 {
            images[turns] = images[turns - 1].moved(|row, column, last| (column, last - row));
        }
        for turns in 0..4 {
            images[4 + turns] = images[turns].moved(|row, column, last| (row, last - column));
        }
        images
    }

    /// Whether this is the least of its [images](Self::images), and so stands for its family.
    pub fn is_canonical(&self) -> bool {
        self.images().iter().all(|image| self <= image)
    }

    /// Moves each queen to `to(row, column, n - 1)`.
    fn moved(&self, to: impl Fn(usize, usize, usize) -> (usize, usize)) -> Self {
        let mut columns = [0; MAX_BOARD_N];
        for (row, column) in self.columns().enumerate() {
            let (row, column) = to(row, column, self.n() - 1);
            columns[row] = column as u8;
        }
        Self { n: self.n, columns }
    }
}

/// Rows of `Q` and `.`, with no newline after the last.
impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row =
            |queen| (0..self.n()).map(move |at| if at == queen { 'Q' } else { '.' }).format("");
        write!(f, "{}", self.columns().map(row).format("\n"))
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solution").field(&&self.columns[..self.n()]).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attacking_queens_are_named() {
        let on_a_diagonal =
            "the queens at row 1, column 3 and at row 2, column 2 attack each other";
        assert_eq!(Solution::new([1, 3, 2, 0]).unwrap_err().to_string(), on_a_diagonal);
        let on_a_column = InvalidSolution::Attack { first: (0, 1), second: (2, 1) };
        assert_eq!(Solution::new([1, 3, 1, 0]), Err(on_a_column));
    }

    #[test]
    fn queens_off_the_board_and_endless_boards_are_refused() {
        let off_board = InvalidSolution::OffBoard { row: 1, column: 2, n: 2 };
        assert_eq!(Solution::new([0, 2]), Err(off_board));
        assert_eq!(Solution::new(0..), Err(InvalidSolution::TooManyRows));
    }

    #[test]
    fn images_are_the_turns_and_then_their_mirrors() {
        let images = Solution::new([0, 2, 4, 1, 3]).unwrap().images();
        let columns = |image: usize| images[image].columns().collect::<Vec<_>>();
        assert_eq!(columns(1), [4, 1, 3, 0, 2]);
        assert_eq!(columns(2), [1, 3, 0, 2, 4]);
        assert_eq!(columns(4), [4, 2, 0, 3, 1]);
        assert_eq!(images.iter().filter(|image| image.is_canonical()).count(), 1);
    }

    #[test]
    fn the_empty_board_is_its_own_family() {
        let empty = Solution::new([]).unwrap();
        assert!(empty.is_canonical());
        assert_eq!(empty.to_string(), "");
    }
}
