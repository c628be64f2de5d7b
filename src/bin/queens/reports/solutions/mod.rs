//! The formats of `queens solve`.

mod colour;
mod svg;
mod text;

use queens::{Board, Solution};

use crate::terminal::stdout_takes_colour;
pub use svg::MAX_BOARDS as MAX_SVG_BOARDS;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Rows of Q and dots; on a terminal, a chequered board
    Board,
    /// One JSON array of boards
    Leetcode,
    /// One solution a line: its queens' columns, from 0
    Columns,
    /// One sheet of chessboards
    Svg,
}

/// Turns a stream of solutions into bytes.
pub trait BoardWriter {
    /// Appends the solution that `index` others came before.
    fn board(&mut self, solution: &Solution, index: u64, out: &mut Vec<u8>);

    /// Appends what follows the last of `count` solutions.
    fn end(&mut self, _count: u64, _out: &mut Vec<u8>) {}
}

impl Format {
    /// `boards` is how many will come, which only a sheet needs to know.
    pub fn writer(self, board: Board, boards: u64, to_stdout: bool) -> Box<dyn BoardWriter> {
        match self {
            Self::Board if to_stdout && stdout_takes_colour() => {
                Box::new(colour::Chequered::new(&board))
            }
            Self::Board => Box::new(text::Dots),
            Self::Leetcode => Box::new(text::Leetcode),
            Self::Columns => Box::new(text::Columns),
            Self::Svg => Box::new(svg::Sheet::new(board, boards)),
        }
    }
}
