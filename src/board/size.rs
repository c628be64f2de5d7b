//! How large a board may be.

use crate::Error;

/// The largest empty board that this crate handles.
pub const MAX_N: usize = 32;

/// The largest [`Board`](crate::Board), with given queens or blocked squares.
pub const MAX_BOARD_N: usize = 64;

/// The side of a board: at most [`MAX_N`], so a row fits 32 bits and a set of diagonals 64.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, derive_more::Display)]
pub struct Size(u8);

impl Size {
    /// Checks that `n` is within the limit.
    pub fn new(n: usize) -> Result<Self, Error> {
        if n <= MAX_N { Ok(Self(n as u8)) } else { Err(Error::BoardTooLarge(n)) }
    }

    /// The number of rows, of columns and of queens.
    #[inline(always)]
    pub const fn get(self) -> usize {
        self.0 as usize
    }

    /// One bit for each column.
    #[inline(always)]
    pub const fn all_columns(self) -> u64 {
        crate::bits::low_bits(self.get())
    }
}
