//! Chequered boards for a terminal.

use queens::{Board, Solution};

use super::BoardWriter;

// Bold black on two shades of wood, from the 256-colour palette.
const SHADES: [&str; 2] = ["\x1b[1;38;5;16;48;5;223m", "\x1b[1;38;5;16;48;5;137m"];
const RESET: &str = "\x1b[0m";

/// A given queen is red, and a blocked square is crossed out.
const GIVEN: &str = "\x1b[38;5;124m♛ ";
const BLOCKED: &str = "\x1b[38;5;238m╳ ";

pub struct Chequered {
    /// What each square shows whatever the solution, row by row.
    marks: Vec<Option<&'static str>>,
}

impl Chequered {
    pub fn new(board: &Board) -> Self {
        let (n, mut marks) = (board.n(), vec![None; board.n().pow(2)]);
        board.blocked().for_each(|(row, column)| marks[row * n + column] = Some(BLOCKED));
        board.queens().for_each(|(row, column)| marks[row * n + column] = Some(GIVEN));
        Self { marks }
    }
}

impl BoardWriter for Chequered {
    fn board(&mut self, solution: &Solution, index: u64, out: &mut Vec<u8>) {
        if index > 0 {
            out.push(b'\n');
        }
        for (row, queen) in solution.columns().enumerate() {
            for column in 0..solution.n() {
                out.extend(SHADES[(row + column) % 2].bytes());
                // Two characters make a square, and leave room for fonts whose queen is wide.
                let plain = if column == queen { "♛ " } else { "  " };
                out.extend(self.marks[row * solution.n() + column].unwrap_or(plain).bytes());
            }
            out.extend(RESET.bytes().chain([b'\n']));
        }
    }
}
