//! The counting methods. None of them knows about threads, files or terminals.

pub mod backtrack;
pub mod checkerboard;
pub mod job;
#[cfg(test)]
mod pinned;
pub mod sparse;
mod split;
pub mod subject;
mod symmetric;
#[cfg(test)]
pub mod testing;
pub mod textbook;
pub mod total;
pub mod unit;

use std::str::FromStr;

use crate::error::UnknownName;
use crate::simd::{Backend, Simd};

/// A way to count the solutions. All give the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[display("{}", self.name())]
#[non_exhaustive]
pub enum Method {
    /// Bitmask backtracking, which visits every solution and needs almost no memory.
    Backtrack,
    /// Counts the dark and the light squares apart, and multiplies. By far the fastest on large
    /// boards.
    Checkerboard,
    /// The textbook solver that checks each new queen against all earlier ones.
    Rows,
    /// The textbook solver that builds a permutation of the columns by swaps.
    Permutation,
    /// Always fills the row or column with the fewest open squares. The fastest on a tight
    /// [`Board`](crate::Board).
    Sparse,
}

/// The instruction set whose fastest method a new checkpoint takes.
pub const PORTABLE_SIMD: Simd = Simd::Avx2;

impl Method {
    /// Every method.
    pub const ALL: &[Self] =
        &[Self::Backtrack, Self::Checkerboard, Self::Rows, Self::Permutation, Self::Sparse];

    /// The faster method for an empty board's size and an instruction set, from measured crossovers.
    pub fn fastest(n: usize, simd: Simd) -> Self {
        let crossover = match simd {
            Simd::Avx512 => 14,
            // NEON is untimed, and takes the figure of the set most like it.
            Simd::Avx2 | Simd::Neon => 13,
            Simd::Scalar => 11,
        };
        if n < crossover { Self::Backtrack } else { Self::Checkerboard }
    }

    /// The method that a new checkpoint takes for an empty board. It is the same on every CPU, so machines that share
    /// a folder agree.
    pub fn portable(n: usize) -> Self {
        Self::fastest(n, PORTABLE_SIMD)
    }

    /// The name that the command line and its output use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Backtrack => "backtrack",
            Self::Checkerboard => "checkerboard",
            Self::Rows => "rows",
            Self::Permutation => "permutation",
            Self::Sparse => "sparse",
        }
    }

    /// What this method really runs on when it is offered `backend`.
    pub(crate) fn runs_on(self, backend: Backend) -> Backend {
        match self {
            Self::Backtrack | Self::Checkerboard | Self::Sparse => backend,
            Self::Rows | Self::Permutation => Backend::Scalar,
        }
    }
}

impl FromStr for Method {
    type Err = UnknownName;

    fn from_str(text: &str) -> Result<Self, UnknownName> {
        UnknownName::look_up(text, Self::ALL, Self::name)
    }
}
