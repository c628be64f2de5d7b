//! How the queens of one colour are packed into 64 bits.
//!
//! Each colour has *seed* queens on even columns and *grown* queens on odd ones. All that a
//! placement must remember is which diagonals of the grown squares it takes: at most 31 rising
//! ones in the low bits, and as many falling ones above them. Any other diagonal crosses a single
//! square of the seeds' (a corner), where no second queen can meet it. The top bits hold a *tag*
//! that names the placement's lane.

use super::super::cell::{Colour, MAX_HALF, Set};
use super::super::class::centre_first;
use crate::bits::ones;
use crate::board::Size;
use crate::method::unit::Route;

/// The diagonals through each square of one row, by column.
pub type RowSquares = [u64; MAX_HALF];

/// The same, as the numbers of the two bits.
pub type RowDiagonals = [[u8; 2]; MAX_HALF];

pub struct Geometry {
    n: usize,
    route: Route,
    seed_parity: usize,
    /// The number of odd columns.
    pub grown_columns: usize,
    /// The number of diagonals each way.
    diagonals: usize,
    seed: [RowSquares; MAX_HALF],
    grown: [RowSquares; MAX_HALF],
}

impl Geometry {
    pub fn new(size: Size, colour: Colour, route: Route) -> Self {
        let n = size.get();
        let seed_parity = usize::from(colour == Colour::Light);
        let (grown_rows, grown_columns) = ((n + seed_parity) / 2, n / 2);
        let diagonals = (grown_rows + grown_columns).saturating_sub(1);
        let empty = [[0; MAX_HALF]; MAX_HALF];
        let mut geometry =
            Self { n, route, seed_parity, grown_columns, diagonals, seed: empty, grown: empty };

        // The flip turns the board upside down, which swaps rising and falling diagonals.
        let top = (1 - seed_parity..n).step_by(2).map(|row| geometry.flip(row)).min().unwrap_or(0);
        let bit = |twice: usize, least: usize, first_bit: usize| match twice.checked_sub(least) {
            Some(twice) if twice / 2 < diagonals => 1 << (first_bit + twice / 2),
            _ => 0,
        };
        for row in 0..n {
            let r = geometry.flip(row);
            let is_seed = row % 2 == seed_parity;
            let squares = if is_seed { &mut geometry.seed } else { &mut geometry.grown };
            for column in (usize::from(!is_seed)..n).step_by(2) {
                let rising = bit(r + column, top + 1, 0);
                let falling = bit(r + 2 * grown_columns - column, top + 1, diagonals);
                squares[row / 2][column / 2] = rising | falling;
            }
        }
        geometry
    }

    fn flip(&self, row: usize) -> usize {
        match self.route {
            Route::Direct => row,
            Route::Flipped => self.n - 1 - row,
        }
    }

    /// Central rows come first because they have the fewest safe squares, so lists stay short.
    fn centre_out(&self, rows: Set, parity: usize) -> Vec<usize> {
        let mut rows: Vec<usize> = ones(rows).collect();
        rows.sort_by_key(|row| centre_first(self.n, self.flip(2 * row + parity)));
        rows
    }

    /// The squares of some seed rows, in the order to fill them.
    pub fn seed_rows(&self, rows: Set) -> Vec<&RowSquares> {
        self.centre_out(rows, self.seed_parity).iter().map(|&row| &self.seed[row]).collect()
    }

    /// Some grown rows, in the order to fill them.
    pub fn grown_rows(&self, rows: Set) -> Vec<usize> {
        let mut rows = self.centre_out(rows, 1 - self.seed_parity);
        // The tail shares its work on a pair of rows. Two of any three rows lie in the same half of
        // the board, and pairing those leaves 40% fewer distinct pairs than the first two would.
        let half = |row: usize| 2 * (2 * row + 1 - self.seed_parity) < self.n;
        if let Some(tail) = rows.last_chunk_mut::<3>() {
            let majority = tail.iter().filter(|&&row| half(row)).count() >= 2;
            tail.sort_by_key(|&row| half(row) != majority);
        }
        rows
    }

    /// The squares of one grown row.
    #[inline(always)]
    pub fn grown_squares(&self, row: usize) -> &RowSquares {
        &self.grown[row]
    }

    /// The bits of the rising and the falling diagonal through each square of one grown row.
    pub fn grown_diagonals(&self, row: usize) -> RowDiagonals {
        self.grown[row].map(|square| {
            [square.trailing_zeros() as u8, square.checked_ilog2().unwrap_or(0) as u8]
        })
    }

    /// The number of low bits that hold diagonals.
    pub fn diagonal_bits(&self) -> usize {
        2 * self.diagonals
    }

    /// The number of top bits that hold the tag. Six name any lane, but n = 31 has room for only
    /// four and n = 32 for two. Lanes then go in *groups* that keep their lists apart.
    pub fn tag_bits(&self) -> usize {
        (64 - self.diagonal_bits()).min(6)
    }
}
