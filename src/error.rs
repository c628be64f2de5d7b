//! What can go wrong in a count.

use itertools::Itertools;

use crate::{BoardError, Count, InvalidSolution, MAX_N, MAX_THREADS, Simd};

/// Why there is no result. Every other error of this crate turns into this one, so `?` works on all.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The board is larger than [`MAX_N`].
    #[error("n = {0} is too large: n must be from 0 to {MAX_N}")]
    BoardTooLarge(usize),

    /// The number of threads is 0 or above [`MAX_THREADS`].
    #[error("cannot use {0} threads: the number must be from 1 to {MAX_THREADS}")]
    InvalidThreads(usize),

    /// This CPU lacks the instruction set that was asked for.
    #[error("this CPU lacks {0}: it has {has}{missing}", missing = .0.missing_features(), has = Simd::available().format(", "))]
    SimdUnavailable(Simd),

    /// The operating system refused to start the threads.
    #[error("cannot start {threads} threads")]
    #[non_exhaustive]
    ThreadStart {
        /// How many were asked for.
        threads: usize,
        /// The system's reason.
        source: std::io::Error,
    },

    /// The threads would need more memory than the machine or the container allows.
    #[error(
        "{threads} thread(s) need {} MB of memory, but only {} MB are available",
        needed.div_ceil(1_000_000),
        available / 1_000_000
    )]
    #[non_exhaustive]
    NotEnoughMemory {
        /// How many threads were to run.
        threads: usize,
        /// The bytes that they need together.
        needed: u64,
        /// The bytes that this process may still take.
        available: u64,
    },

    /// The count was cancelled through its [`CancelToken`](crate::CancelToken).
    #[error("the count was cancelled")]
    Cancelled,

    /// One of the checks that a count runs on itself failed.
    #[error("a self-check failed{}: {detail}. {AT_FAULT}", in_unit(*unit))]
    #[non_exhaustive]
    SelfCheck {
        /// The work unit at fault, unless the check was on the sum of all units.
        unit: Option<u64>,
        /// What was expected and what was found.
        detail: String,
    },

    /// The result differs from the published count.
    #[error("computed {computed} for n = {}, but the published count is {published}. {AT_FAULT}", count.n)]
    #[non_exhaustive]
    Mismatch {
        /// All that was computed.
        count: Box<Count>,
        /// The figure that differs: all solutions, or else the unique ones.
        computed: u128,
        /// What that figure should be.
        published: u128,
    },

    /// The options do not go together, as described: the method does not take the
    /// [`Board`](crate::Board), or a board's families were asked for.
    #[error("{0}")]
    Unsupported(String),

    /// The count has no work unit with this number.
    #[error("there is no unit {unit}: this count has {units}, numbered from 0")]
    #[non_exhaustive]
    NoSuchUnit {
        /// The number that was asked for.
        unit: u64,
        /// How many there are.
        units: u64,
    },

    /// Some squares, or a text, make no [`Board`](crate::Board).
    #[error(transparent)]
    Board(#[from] BoardError),

    /// Some columns are no [`Solution`](crate::Solution).
    #[error(transparent)]
    Solution(#[from] InvalidSolution),

    /// A text names no [`Method`](crate::Method) or no [`Simd`].
    #[error(transparent)]
    Name(#[from] UnknownName),

    /// A text names no shards.
    #[cfg(feature = "checkpoint")]
    #[error(transparent)]
    Shards(#[from] crate::checkpoint::InvalidShards),

    /// A file or a stream that is no checkpoint has failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),

    /// A checkpoint cannot be used, or has no result yet.
    #[cfg(feature = "checkpoint")]
    #[error(transparent)]
    Checkpoint(#[from] crate::checkpoint::CheckpointError),
}

impl Error {
    /// For a failed check on the sum of all units.
    pub(crate) fn of_total(detail: String) -> Self {
        Self::SelfCheck { unit: None, detail }
    }
}

const AT_FAULT: &str =
    "Either the hardware (overclocking, heat, bad memory) or this program is at fault";

fn in_unit(unit: Option<u64>) -> String {
    unit.map(|unit| format!(" in unit {unit}")).unwrap_or_default()
}

/// A text that names no [`Method`](crate::Method) or no [`Simd`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("'{text}' is not one of {allowed}")]
pub struct UnknownName {
    text: String,
    allowed: String,
}

impl UnknownName {
    /// The choice that `text` names, in any letter case.
    pub(crate) fn look_up<T: Copy>(
        text: &str,
        choices: &[T],
        name: fn(T) -> &'static str,
    ) -> Result<T, Self> {
        let mut choices = choices.iter().copied();
        let allowed = choices.clone().map(name).join(", ");
        let found = choices.find(|&choice| name(choice).eq_ignore_ascii_case(text));
        found.ok_or_else(|| Self { text: text.to_owned(), allowed })
    }
}
