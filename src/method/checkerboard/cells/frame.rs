//! The board that the kernel works on.
//!
//! A placement stays peaceful when it is moved or mirrored. So for even n the kernel adds an odd line
//! -1 to the rows and to the columns, and computes half of the cells mirrored: on lines -1 to n - 2,
//! with line x at n - 2 - x. That turns their even lines into those of the other half. And a colour
//! that uses neither line -1 nor line n - 1 has the same placements in both, which are found once.
//!
//! Plan 1 depends on this file: the frame orders the odd rows before they are cut into units. Another
//! frame needs another plan, or stored checkpoints would change their meaning.

use super::cell::{Colour, Lines, Set, complement, reversed};
use crate::board::Size;

/// The most lines of one parity in a frame.
pub const MAX_WIDTH: usize = crate::MAX_N / 2 + 1;

/// Some dark odd lines, and whether the even set that goes with them is read backward.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OddChoice {
    pub set: Set,
    pub mirrored: bool,
}

impl OddChoice {
    pub fn plain(set: Set) -> Self {
        Self { set, mirrored: false }
    }

    pub fn both(set: Set) -> [Self; 2] {
        [false, true].map(|mirrored| Self { set, mirrored })
    }

    /// The dark lines on the board, given the even ones in the frame.
    pub fn with(self, even: Set, size: Size) -> Lines {
        let even = if self.mirrored { reversed(even, size.get() / 2) } else { even };
        Lines { even, odd: self.set }
    }

    /// The odd lines that a colour takes.
    pub fn of(self, colour: Colour, size: Size) -> Self {
        match colour {
            Colour::Dark => self,
            Colour::Light => Self { set: complement(self.set, size.get() / 2), ..self },
        }
    }
}

/// The board, with line -1 if n is even. So its side is odd, and its mirrors keep the parities.
#[derive(Clone, Copy)]
pub struct Frame {
    n: usize,
}

impl Frame {
    pub fn new(size: Size) -> Self {
        Self { n: size.get() }
    }

    /// The number of lines before line 0.
    fn margin(self) -> usize {
        1 - self.n % 2
    }

    pub fn side(self) -> usize {
        self.n + self.margin()
    }

    pub fn odd_lines(self) -> usize {
        self.n / 2 + self.margin()
    }

    /// The board's line at a position, unless that is line -1.
    pub fn line(self, position: usize) -> Option<usize> {
        position.checked_sub(self.margin())
    }

    /// Where the lines of one parity lie, counted from the frame's edge.
    pub fn positions(self, parity: usize) -> impl Iterator<Item = usize> + Clone {
        ((parity + self.margin()) % 2..self.side()).step_by(2)
    }

    /// A choice's lines, among the odd lines of the frame.
    pub fn place(self, choice: OddChoice) -> Set {
        let lines = choice.set << self.margin();
        if choice.mirrored { reversed(lines, self.odd_lines()) } else { lines }
    }
}
