//! How the queens of one colour are packed into 64 bits.
//!
//! Each colour has *seed* queens on even columns and *grown* queens on odd ones. All that a
//! placement must remember is which diagonals of the grown squares it takes: at most 32 rising
//! ones in the low bits, and as many falling ones above them. A diagonal through a corner alone
//! needs no bit, since no second queen can meet it. The top bits hold a *tag* that names the
//! placement's lane.

use super::super::cell::{Colour, Set, Squares};
use super::super::frame::{Frame, MAX_WIDTH};
use super::lanes::FULL_TAG_BITS;
use crate::bits::ones;
use crate::method::unit::Route;

/// The squares of one row that have the colour, by column.
pub struct RowSquares {
    /// The diagonals through each.
    pub diagonals: [u64; MAX_WIDTH],
    /// Those that are not blocked.
    pub open: Set,
}

/// Their diagonals, as the numbers of the two bits. A corner has its one bit twice.
pub type RowDiagonals = [[u8; 2]; MAX_WIDTH];

/// How to read one grown row's taken squares off a placement: shift it left by each of these, and OR
/// the two. The top bits are then the odd columns, in order.
#[derive(Clone, Copy)]
pub struct RowShifts {
    pub rising: u32,
    pub falling: u32,
    /// The columns for which that holds: all but the corners, which lack a diagonal.
    pub columns: Set,
    /// The columns that are not blocked.
    pub open: Set,
}

pub struct Geometry {
    route: Route,
    /// The number of diagonals each way.
    diagonals: usize,
    width: usize,
    seed: Vec<RowSquares>,
    grown: Vec<RowSquares>,
}

impl Geometry {
    pub fn new(board: &Squares, colour: Colour, route: Route) -> Self {
        let frame = Frame::new(board.size);
        let last = frame.side() - 1;
        // Dark squares have even sums, of which the least and the greatest belong to corners.
        let (seed_parity, least, diagonals) = match colour {
            Colour::Dark => (0, 2, last.saturating_sub(1)),
            Colour::Light => (1, 1, last),
        };
        debug_assert!(2 * diagonals <= u64::BITS as usize);
        let bit = |sum: usize, first_bit: usize| match sum.checked_sub(least) {
            Some(twice) if twice / 2 < diagonals => 1 << (first_bit + twice / 2),
            _ => 0,
        };
        let squares = |row_parity, column_parity| {
            let row_squares = |row| {
                let is_open = |column| match frame.line(row).zip(frame.line(column)) {
                    Some((row, column)) => board.open[row] >> column & 1 == 1,
                    None => true,
                };
                // The flip turns the board upside down, which swaps rising and falling diagonals.
                let height = if route == Route::Flipped { last - row } else { row };
                let mut squares = RowSquares { diagonals: [0; MAX_WIDTH], open: 0 };
                for (at, column) in frame.positions(column_parity).enumerate() {
                    squares.diagonals[at] =
                        bit(height + column, 0) | bit(column + last - height, diagonals);
                    squares.open |= Set::from(is_open(column)) << at;
                }
                squares
            };
            frame.positions(row_parity).map(row_squares).collect()
        };
        let (seed, grown) = (squares(seed_parity, 0), squares(1 - seed_parity, 1));
        Self { route, diagonals, width: frame.odd_lines(), seed, grown }
    }

    /// Central rows come first because they have the fewest safe squares, so lists stay short. Only
    /// a row that is all but blocked, as that of a given queen, has fewer.
    fn centre_out(&self, rows: Set, squares: &[RowSquares]) -> Vec<usize> {
        let width = squares.len();
        let flip = |row| if self.route == Route::Flipped { width - 1 - row } else { row };
        let has_choice = |row: usize| squares[row].open.count_ones() > 2;
        let mut rows: Vec<usize> = ones(rows).collect();
        rows.sort_by_key(|&row| (has_choice(row), (2 * flip(row) + 1).abs_diff(width), flip(row)));
        rows
    }

    /// The squares of some seed rows, in the order to fill them.
    pub fn seed_rows(&self, rows: Set) -> Vec<&RowSquares> {
        self.centre_out(rows, &self.seed).iter().map(|&row| &self.seed[row]).collect()
    }

    /// Some grown rows, in the order to fill them.
    pub fn grown_rows(&self, rows: Set) -> Vec<usize> {
        let mut rows = self.centre_out(rows, &self.grown);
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
        self.grown[row].diagonals.map(|square| {
            [square.trailing_zeros() as u8, square.checked_ilog2().unwrap_or(0) as u8]
        })
    }

    /// The number of odd columns.
    pub fn width(&self) -> usize {
        self.width
    }

    pub fn grown_shifts(&self, row: usize) -> RowShifts {
        let (squares, width) = (&self.grown[row].diagonals, self.width);
        let columns: Set =
            (0..width).map(|at| Set::from(squares[at].count_ones() == 2) << at).sum();
        let open = self.grown[row].open;
        let Some(column) = ones(columns).next() else {
            return RowShifts { rising: 0, falling: 0, columns, open };
        };
        let (square, top) = (squares[column], u64::BITS - (width - column) as u32);
        RowShifts {
            rising: top - square.trailing_zeros(),
            falling: top - square.ilog2(),
            columns,
            open,
        }
    }

    /// The number of low bits that hold diagonals.
    pub fn diagonal_bits(&self) -> usize {
        2 * self.diagonals
    }

    /// A placement of no queens in a lane.
    pub fn tag(&self, lane: usize) -> u64 {
        (lane as u64).unbounded_shl(u64::BITS - self.tag_bits())
    }

    /// The number of top bits that hold the tag. Six name any lane, but from n = 30 there is room
    /// for fewer, or for none. Lanes then go in *groups* that keep their lists apart.
    pub fn tag_bits(&self) -> u32 {
        (u64::BITS - self.diagonal_bits() as u32).min(FULL_TAG_BITS)
    }
}
