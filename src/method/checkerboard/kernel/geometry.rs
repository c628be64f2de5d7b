//! How the queens of one colour are packed into 64 bits.
//!
//! Each colour has *seed* queens on even columns and *grown* queens on odd ones. All that a
//! placement must remember is which diagonals of the grown squares it takes: at most 32 rising
//! ones in the low bits, and as many falling ones above them. A diagonal through a corner alone
//! needs no bit, since no second queen can meet it. The top bits hold a *tag* that names the
//! placement's lane.

use super::super::cell::{Colour, Set};
use super::super::frame::{Frame, MAX_WIDTH};
use crate::bits::ones;
use crate::method::unit::Route;

/// The diagonals through each square of one row, by column.
pub type RowSquares = [u64; MAX_WIDTH];

/// The same, as the numbers of the two bits. A corner has its one bit twice.
pub type RowDiagonals = [[u8; 2]; MAX_WIDTH];

pub struct Geometry {
    route: Route,
    /// The number of diagonals each way.
    diagonals: usize,
    seed: Vec<RowSquares>,
    grown: Vec<RowSquares>,
}

impl Geometry {
    pub fn new(frame: Frame, colour: Colour, route: Route) -> Self {
        let last = frame.side() - 1;
        // Dark squares have even sums, of which the least and the greatest belong to corners.
        let (seed_parity, least, diagonals) = match colour {
            Colour::Dark => (0, 2, last.saturating_sub(1)),
            Colour::Light => (1, 1, last),
        };
        let bit = |sum: usize, first_bit: usize| match sum.checked_sub(least) {
            Some(twice) if twice / 2 < diagonals => 1 << (first_bit + twice / 2),
            _ => 0,
        };
        let squares = |row_parity, column_parity| {
            let row_squares = |row| {
                // The flip turns the board upside down, which swaps rising and falling diagonals.
                let row = if route == Route::Flipped { last - row } else { row };
                let mut squares = [0; MAX_WIDTH];
                for (square, column) in squares.iter_mut().zip(frame.positions(column_parity)) {
                    *square = bit(row + column, 0) | bit(row + last - column, diagonals);
                }
                squares
            };
            frame.positions(row_parity).map(row_squares).collect()
        };
        let (seed, grown) = (squares(seed_parity, 0), squares(1 - seed_parity, 1));
        Self { route, diagonals, seed, grown }
    }

    /// Central rows come first because they have the fewest safe squares, so lists stay short.
    fn centre_out(&self, rows: Set, width: usize) -> Vec<usize> {
        let flip = |row| if self.route == Route::Flipped { width - 1 - row } else { row };
        let mut rows: Vec<usize> = ones(rows).collect();
        rows.sort_by_key(|&row| ((2 * flip(row) + 1).abs_diff(width), flip(row)));
        rows
    }

    /// The squares of some seed rows, in the order to fill them.
    pub fn seed_rows(&self, rows: Set) -> Vec<&RowSquares> {
        self.centre_out(rows, self.seed.len()).iter().map(|&row| &self.seed[row]).collect()
    }

    /// Some grown rows, in the order to fill them.
    pub fn grown_rows(&self, rows: Set) -> Vec<usize> {
        let mut rows = self.centre_out(rows, self.grown.len());
        // The tail shares its work on a pair of rows. Two of any three rows lie in the same half of
        // the board, and pairing those leaves 40% fewer distinct pairs than the first two would.
        let half = |row: usize| 2 * row < self.grown.len();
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

    /// The number of top bits that hold the tag. Six name any lane, but from n = 30 there is room
    /// for fewer, or for none. Lanes then go in *groups* that keep their lists apart.
    pub fn tag_bits(&self) -> u32 {
        (u64::BITS - self.diagonal_bits() as u32).min(6)
    }
}
