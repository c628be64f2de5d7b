//! How the queens of one colour are packed into 64 bits.
//!
//! Each colour has *seed* queens on even columns and *grown* queens on odd ones. All that a
//! placement must remember is which diagonals it takes: the rising ones in its low half, and the falling
//! ones in its high half. A diagonal through a corner alone gets no bit, since no second queen can meet
//! it. That leaves at most 32 each way.

use crate::bits::ones;
use crate::board::Size;
use crate::method::checkerboard::cells::cell::{Colour, Set, Squares};
use crate::method::checkerboard::cells::frame::{Frame, MAX_WIDTH};
use crate::method::unit::Route;

/// The bytes in the widest vector.
pub const MAX_LANES: usize = 64;

/// An empty place in a lane. It takes every diagonal, so it has no safe square.
pub const VACANT: u64 = u64::MAX;

/// The first bit of the falling diagonals.
const FALLING: usize = u64::BITS as usize / 2;

// A frame has up to 2 * MAX_WIDTH - 1 diagonals of one colour each way. Their numbers must be below
// FALLING, but for the last, which runs through a corner alone.
const _: () = assert!(2 * MAX_WIDTH - 2 <= FALLING);

/// The squares of one row that have the colour, by column.
#[derive(Clone)]
pub struct RowSquares {
    /// The diagonals through each.
    pub diagonals: [u64; MAX_WIDTH],
    /// The same, as the tail needs them.
    pub bit_numbers: RowDiagonals,
    /// Those that are not blocked.
    pub open: Set,
    /// The bit numbers of the first square's rising and falling diagonals, even for a corner. Shift a placement
    /// right by each of these, and OR the two: the low bits are then the row's taken squares, in order.
    pub first: [usize; 2],
    /// Its distance from the frame's first row, or on the flipped route from the last.
    height: usize,
}

/// For each square of a row, the bit numbers of its two diagonals. A corner has its one bit twice.
pub type RowDiagonals = [[u8; 2]; MAX_WIDTH];

#[derive(Clone)]
pub struct Geometry {
    pub size: Size,
    route: Route,
    seed: Vec<RowSquares>,
    grown: Vec<RowSquares>,
}

impl Geometry {
    pub fn new(board: &Squares, colour: Colour, route: Route) -> Self {
        let frame = Frame::new(board.size);
        let last = frame.side() - 1;
        let seed_parity = usize::from(colour == Colour::Light);
        let bit = |sum: usize, first_bit: usize| match sum == 0 || sum == 2 * last {
            true => 0,
            false => 1u64 << (first_bit + sum / 2),
        };
        let squares = |row_parity, column_parity| {
            let row_squares = |row| {
                let is_open = |column| match frame.line(row).zip(frame.line(column)) {
                    Some((row, column)) => board.open[row] >> column & 1 == 1,
                    None => true,
                };
                // The flip turns the board upside down, which swaps rising and falling diagonals.
                let height = if route == Route::Flipped { last - row } else { row };
                let left = frame.positions(column_parity).next().unwrap_or(0);
                let first = [(height + left) / 2, FALLING + (left + last - height) / 2];
                let (mut diagonals, mut open) = ([0; MAX_WIDTH], 0);
                for (at, column) in frame.positions(column_parity).enumerate() {
                    diagonals[at] = bit(height + column, 0) | bit(column + last - height, FALLING);
                    open |= Set::from(is_open(column)) << at;
                }
                let bit_numbers = diagonals.map(|square| {
                    [square.trailing_zeros() as u8, square.checked_ilog2().unwrap_or(0) as u8]
                });
                RowSquares { diagonals, bit_numbers, open, first, height }
            };
            frame.positions(row_parity).map(row_squares).collect()
        };
        let (seed, grown) = (squares(seed_parity, 0), squares(1 - seed_parity, 1));
        Self { size: board.size, route, seed, grown }
    }

    /// The squares of some seed rows, in the order to fill them. Central rows come first because they
    /// have the fewest safe squares. Only a row that is all but blocked, as that of a given queen, has fewer.
    pub fn seed_rows(&self, rows: Set) -> Vec<&RowSquares> {
        let mut rows: Vec<_> = ones(rows).map(|row| &self.seed[row]).collect();
        let last = self.seed.len() + self.grown.len() - 1;
        rows.sort_by_key(|row| {
            (row.open.count_ones() > 2, (2 * row.height).abs_diff(last), row.height)
        });
        rows
    }

    /// The number of rows that can be grown.
    pub fn grown_rows(&self) -> usize {
        self.grown.len()
    }

    /// The sum of one grown row's distances from some seed rows. The flipped route counts one row more,
    /// at the edge, so that it often grows other lists than the direct one.
    pub fn distance_from_seeds(&self, row: usize, seed_rows: Set) -> usize {
        let edge = (self.route == Route::Flipped).then_some(0);
        let heights = ones(seed_rows).map(|row| self.seed[row].height).chain(edge);
        heights.map(|height| height.abs_diff(self.grown[row].height)).sum()
    }

    /// The squares of one grown row.
    #[inline(always)]
    pub fn grown_squares(&self, row: usize) -> &RowSquares {
        &self.grown[row]
    }
}
