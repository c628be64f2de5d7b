//! A fast, exact N-Queens counter: in how many ways can n queens stand on an n by n board so that
//! none attacks another?
//!
//! ```
//! assert_eq!(queens::count(12)?, 14_200);
//!
//! let boards: Vec<_> = queens::solutions(4)?.collect();
//! assert!(boards[0].columns().eq([1, 3, 0, 2]));
//!
//! // With a given queen in row 3 and column 1, and a blocked square.
//! let board = queens::Board::new(8)?.queen(3, 1)?.block(0, 2)?;
//! assert_eq!(queens::Counter::for_board(&board).run()?.solutions, 6);
//! assert_eq!(board.any_solution().unwrap().columns().nth(3), Some(1));
//! # Ok::<(), queens::Error>(())
//! ```
//!
//! # What most programs need
//!
//! | To | Use |
//! |---|---|
//! | count the solutions | [`count()`] |
//! | list them | [`solutions()`], which yields each [`Solution`] |
//! | choose the threads or the method, follow the progress, or stop | [`Counter`], which gives a [`Count`] |
//! | give some queens, or block squares | [`Board`], and a [`Reading`] of one from text |
//! | know what went wrong | [`Error`] |
//!
//! # The rest
//!
//! | For | There are |
//! |---|---|
//! | the options of a `Counter` | [`Method`], [`Simd`], [`CancelToken`] |
//! | its callbacks, and its other results | [`Start`], [`Progress`], [`Estimate`], [`Map`], [`Check`] |
//! | benchmarks, and single work units | [`Workload`], [`Subject`], [`Route`], [`Tally`] |
//! | counts that resume, span machines and are verified | the `checkpoint` module, with the feature of that name |
//!
//! # Depending on it
//!
//! The library never prints, exits or installs a signal handler. Its default `cli` feature is only
//! for the `queens` program, so depend on it with `default-features = false`.
//!
//! The vector kernels are over a hundred times slower without optimisation. To count in debug
//! builds, add this to your `Cargo.toml`:
//!
//! ```toml
//! [profile.dev.package.queens]
//! opt-level = 3
//! ```

mod bits;
mod board;
#[cfg(feature = "checkpoint")]
pub mod checkpoint;
mod clock;
mod count;
mod counter;
mod error;
mod map;
mod method;
mod published;
mod run;
mod simd;
mod solutions;
mod sync;

pub use board::{
    Board, BoardError, Conflict, InvalidSolution, MAX_BOARD_N, MAX_N, Reading, Solution,
};
pub use count::{Check, Count};
pub use counter::Counter;
pub use error::{Error, UnknownName};
pub use map::Map;
pub use method::Method;
pub use method::subject::Subject;
pub use method::unit::{Route, Tally};
pub use run::{
    CancelToken, Estimate, MAX_THREADS, Progress, Start, Workload, default_threads, usable_cpus,
};
pub use simd::Simd;
#[cfg(feature = "checkpoint")]
pub use simd::cpu::cpu_model;
pub use solutions::Solutions;

/// The version, and after a `+` the commit if the build knew it, as in `0.1.1+6da1f63`. It ends in
/// `.modified` if the source differed from that commit.
pub const VERSION: &str = env!("QUEENS_VERSION");

/// The number of solutions on an n by n board, by the fastest method and on all cores.
///
/// # Errors
///
/// If `n` exceeds [`MAX_N`], or as for [`Counter::run`].
pub fn count(n: usize) -> Result<u128, Error> {
    Ok(Counter::new(n).run()?.solutions)
}

/// The solutions on an n by n board, found one at a time in lexicographic order.
///
/// ```
/// let families = queens::solutions(8)?.filter(queens::Solution::is_canonical);
/// assert_eq!(families.count(), 12);
/// # Ok::<(), queens::Error>(())
/// ```
///
/// # Errors
///
/// If `n` exceeds [`MAX_N`].
pub fn solutions(n: usize) -> Result<Solutions, Error> {
    Ok(Solutions::new(board::Size::new(n)?))
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct ReadmeExamples;

/// What the benchmarks in `benches/` use. This is no part of the API, and changes without notice.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "checkpoint")]
    pub use crate::checkpoint::look_interval;
    pub use crate::method::checkerboard::{FEATURES, Features, for_each_phase, observe_cells};
    pub use crate::method::job::Job;
    pub use crate::run::{Backlog, Bundle, Means, Order, Standing};
    pub use crate::simd::Backend;
}
