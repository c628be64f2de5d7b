//! The solutions that a half turn or a quarter turn leaves unchanged.
//!
//! Each queen brings its images along, so one step of the search places two or four. The board
//! stays symmetric throughout: if a square is safe, so are its images.

use super::split::{Kernel, Search, Split};
use crate::bits::ones;
use crate::board::{MAX_N, Size};
use crate::simd::Backend;

/// A rotation of the board, as the number of squares that a square off the centre visits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Turn {
    Half = 2,
    Quarter = 4,
}

/// The lines that some queens take. Diagonals are numbered so that a shift lines them up with a
/// row: square (r, c) is on bit `c + r` of `rising`, and on bit `c + 31 - r` of `falling`.
#[derive(Clone, Copy, Default)]
pub struct Attacked {
    rows: u64,
    columns: u64,
    rising: u64,
    falling: u64,
}

impl Attacked {
    fn through(row: usize, column: usize) -> Self {
        Self {
            rows: 1 << row,
            columns: 1 << column,
            rising: 1 << (column + row),
            falling: 1 << (column + 31 - row),
        }
    }

    #[inline(always)]
    fn with(self, other: Self) -> Self {
        Self {
            rows: self.rows | other.rows,
            columns: self.columns | other.columns,
            rising: self.rising | other.rising,
            falling: self.falling | other.falling,
        }
    }

    fn count(self) -> usize {
        let masks = [self.rows, self.columns, self.rising, self.falling];
        masks.iter().map(|mask| mask.count_ones() as usize).sum()
    }
}

/// The search for one kind of symmetric solution.
pub struct Symmetric {
    size: Size,
    turn: Turn,
    /// For each square, the lines that it and its images take.
    orbits: Box<[[Attacked; MAX_N]; MAX_N]>,
    /// For each row, the squares that do not attack their own images.
    usable: [u64; MAX_N],
}

impl Symmetric {
    /// The plan that counts the solutions which `turn` leaves unchanged.
    pub fn plan(size: Size, turn: Turn) -> Split<Self> {
        let n = size.get();
        let mut orbits = Box::new([[Attacked::default(); MAX_N]; MAX_N]);
        let mut usable = [0; MAX_N];
        for (row, column) in (0..n).flat_map(|row| (0..n).map(move |column| (row, column))) {
            let quarters =
                std::iter::successors(Some((row, column)), |&(r, c)| Some((c, n - 1 - r)));
            let images = quarters.take(4).step_by(4 / turn as usize);
            let orbit =
                images.fold(Attacked::default(), |all, (r, c)| all.with(Attacked::through(r, c)));
            orbits[row][column] = orbit;
            usable[row] |= u64::from(orbit.count() == 4 * turn as usize) << column;
        }
        let (depth, cost) = match turn {
            Turn::Half => ((n / 7).min(n / 2), 2e-11 * 3.1f64.powi(n as i32)),
            Turn::Quarter => (n / 16, 1e-8 * 1.7f64.powi(n as i32)),
        };
        Split::new(Self { size, turn, orbits, usable }, size, depth, cost)
    }

    /// The free row nearest the centre, where the diagonals cut off most.
    #[inline(always)]
    fn next_row(&self, board: &Attacked) -> usize {
        let middle = self.size.get() / 2;
        (middle + (board.rows >> middle).trailing_ones() as usize) % MAX_N
    }

    fn completions(&self, board: &Attacked) -> u64 {
        if board.rows == self.size.all_columns() {
            return 1;
        }
        ones(self.open(board)).map(|column| self.completions(&self.place(board, column))).sum()
    }
}

impl Search for Symmetric {
    type Node = Attacked;

    /// On an odd board the middle row's queen is its own image, so it stands on the centre.
    fn root(&self) -> Attacked {
        let n = self.size.get();
        if n % 2 == 1 { Attacked::through(n / 2, n / 2) } else { Attacked::default() }
    }

    #[inline(always)]
    fn open(&self, board: &Attacked) -> u64 {
        let row = self.next_row(board);
        self.usable[row] & !(board.columns | board.rising >> row | board.falling >> (31 - row))
    }

    #[inline(always)]
    fn place(&self, board: &Attacked, column: usize) -> Attacked {
        board.with(self.orbits[self.next_row(board)][column % MAX_N])
    }

    fn is_quick(&self, board: &Attacked, _: Backend) -> bool {
        (self.size.get() - board.rows.count_ones() as usize) / self.turn as usize <= 9
    }

    fn kernel(&self, _: Backend) -> Kernel<'_, Attacked> {
        Box::new(|board| self.completions(board))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::testing::count_serially;
    use crate::published;

    #[test]
    fn both_symmetric_counts_match_the_published_ones() {
        let count = |n, turn| {
            count_serially(&Symmetric::plan(Size::new(n).unwrap(), turn), Backend::Scalar)
        };
        for n in 1..=20 {
            assert_eq!(count(n, Turn::Half), published::turns(n).unwrap()[0], "n = {n}");
        }
        for n in 1..=MAX_N {
            assert_eq!(count(n, Turn::Quarter), published::turns(n).unwrap()[1], "n = {n}");
        }
    }
}
