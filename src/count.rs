//! The result of a count.

use std::time::Duration;

use crate::{Board, Method, Simd};

/// A finished count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The size of the board.
    pub n: usize,
    /// Its given queens and blocked squares, if it was [counted with some](crate::Counter::for_board).
    pub board: Option<Board>,
    /// The number of solutions.
    pub solutions: u128,
    /// The number of families under rotation and reflection, if [asked for](crate::Counter::unique).
    pub unique: Option<u128>,
    /// With `unique`, the solutions that a half turn leaves unchanged: OEIS A032522.
    pub half_turn: Option<u128>,
    /// With `unique`, the solutions that a quarter turn leaves unchanged: OEIS A033148.
    pub quarter_turn: Option<u128>,
    /// The method that ran.
    pub method: Method,
    /// The instruction set that it ran on. For a result that was only read from a checkpoint, the
    /// one with the most core time there.
    pub simd: Simd,
    /// The number of threads that ran. A small board runs on the calling thread alone, and a
    /// result that was only read from a checkpoint has 0.
    pub threads: usize,
    /// The wall time of this run.
    pub elapsed: Duration,
    /// The CPU time of all its work units, with those that earlier runs have recorded.
    pub core_time: Duration,
    /// How the result compares with the published one.
    pub check: Check,
}

/// How a result compares with the published count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, derive_more::Display)]
#[non_exhaustive]
pub enum Check {
    // Each name is an argument, because a bare literal would ignore a width such as `{:9}`.
    /// They are equal.
    #[display("{}", "matches")]
    Matches,
    /// They differ. Such a count comes only inside [`Error::Mismatch`](crate::Error::Mismatch).
    #[display("{}", "differs")]
    Differs,
    /// Nobody has published this count.
    #[display("{}", "unpublished")]
    Unpublished,
}
