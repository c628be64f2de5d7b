//! The spread bound, which shows that a cell is empty without searching it.
//!
//! The k queens of one colour take k distinct diagonals each way, two apart. So the sums r + c and
//! the differences r - c are each at least as scattered as 0, 2, ..., 2k - 2. Adding the two
//! inequalities cancels the terms in r times c, and leaves one about the rows and columns alone:
//!
//! ```text
//! spread(rows) + spread(columns) >= k^2 (k^2 - 1) / 3,   spread(S) = k sum(x^2) - sum(x)^2
//! ```

use super::cell::{Colour, Lines};
use crate::board::Size;

/// What the spread of some lines is computed from. With 32 lines, no product exceeds 2^19.
#[derive(Clone, Copy, Default)]
pub struct Moments {
    count: i32,
    sum: i32,
    squares: i32,
}

impl Moments {
    fn of(lines: impl Iterator<Item = usize>) -> Self {
        let each = lines.map(|line| line as i32).map(|x| Self { count: 1, sum: x, squares: x * x });
        each.fold(Self::default(), Self::with)
    }

    fn with(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            sum: self.sum + other.sum,
            squares: self.squares + other.squares,
        }
    }

    /// The spread, doubled, less the whole bound. The rows' and the columns' add up to twice the
    /// room that a cell has.
    fn slack(self) -> i32 {
        let k = self.count;
        2 * (k * self.squares - self.sum * self.sum) - k * k * (k * k - 1) / 3
    }
}

/// The moments of the dark and of the light lines, among those of one parity.
#[derive(Clone, Copy)]
pub struct HalfMoments([Moments; 2]);

impl HalfMoments {
    /// For the dark lines `set` among the lines of `parity`.
    pub fn new(size: Size, set: super::cell::Set, parity: usize) -> Self {
        Self([Colour::Dark, Colour::Light].map(|colour| {
            let lines = Lines { even: set, odd: set }.of(colour, size).numbers();
            Moments::of(lines.filter(|line| line % 2 == parity))
        }))
    }
}

/// How far some rows, or some columns, exceed their half of the bound, for dark and for light.
#[derive(Clone, Copy, Debug)]
pub struct Slack([i32; 2]);

impl Slack {
    /// Less than that of any lines.
    pub const NONE: Self = Self([i32::MIN / 2; 2]);

    pub fn new(even: HalfMoments, odd: HalfMoments) -> Self {
        Self([0, 1].map(|colour| even.0[colour].with(odd.0[colour]).slack()))
    }

    /// The better of two, for each colour.
    pub fn max(self, other: Self) -> Self {
        Self([0, 1].map(|colour| self.0[colour].max(other.0[colour])))
    }

    /// Whether a cell with these rows and those columns can hold a solution.
    pub fn admits(self, columns: Self) -> bool {
        self.0[0] + columns.0[0] >= 0 && self.0[1] + columns.0[1] >= 0
    }
}
