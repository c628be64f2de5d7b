//! Boards: their size, one with given queens and blocked squares, a partly filled one, and a solved one.

mod error;
mod formats;
mod given;
mod partial;
mod size;
mod solution;

pub use error::BoardError;
pub use formats::Reading;
pub use given::{Board, Conflict};
pub use partial::Partial;
pub use size::{MAX_BOARD_N, MAX_N, Size};
pub use solution::{InvalidSolution, Solution};
