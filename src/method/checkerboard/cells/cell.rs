//! A cell: one choice of the rows and columns that the dark queens take.

use crate::bits::{low_bits, ones};
use crate::board::{MAX_N, Size};

/// Some lines of one parity. Bit i is line 2i of the even lines, or line 2i + 1 of the odd ones.
pub type Set = u32;

/// The colour of a square: dark where row + column is even.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Dark,
    Light,
}

/// The squares that a queen may take.
#[derive(Clone, Copy)]
pub struct Squares {
    pub size: Size,
    /// For each row, one bit for each column.
    pub open: [u32; MAX_N],
}

impl From<Size> for Squares {
    fn from(size: Size) -> Self {
        Self { size, open: [size.all_columns() as u32; MAX_N] }
    }
}

/// Some rows, or some columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Lines {
    pub even: Set,
    pub odd: Set,
}

impl Lines {
    /// The lines that a colour takes when the dark queens take these.
    pub fn of(self, colour: Colour, size: Size) -> Self {
        match colour {
            Colour::Dark => self,
            Colour::Light => Self {
                even: complement(self.even, size.get().div_ceil(2)),
                odd: complement(self.odd, size.get() / 2),
            },
        }
    }

    /// The lines' numbers on the board, the even ones first.
    pub fn numbers(self) -> impl Iterator<Item = usize> {
        ones(self.even).map(|i| 2 * i).chain(ones(self.odd).map(|i| 2 * i + 1))
    }
}

/// The dark queens take exactly these lines, and the light queens all the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cell {
    pub rows: Lines,
    pub columns: Lines,
}

/// The sets of `size` out of `width` lines, in ascending order.
pub fn subsets(width: usize, size: usize) -> impl Iterator<Item = Set> {
    (0..1 << width).filter(move |set: &Set| set.count_ones() as usize == size)
}

/// The number of those sets.
pub const fn choose(width: usize, size: usize) -> usize {
    match size {
        0 => 1,
        _ if size > width => 0,
        _ => choose(width - 1, size - 1) * width / size,
    }
}

/// A set of `width` lines, read backward.
pub fn reversed(set: Set, width: usize) -> Set {
    set.reverse_bits().unbounded_shr(Set::BITS - width as u32)
}

/// Those of `width` lines that a set lacks.
pub fn complement(set: Set, width: usize) -> Set {
    !set & low_bits(width) as Set
}
