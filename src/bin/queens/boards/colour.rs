//! Chequered boards for a terminal.

use queens::Solution;

use super::BoardWriter;

// Bold black on two shades of wood, from the 256-colour palette.
const SHADES: [&str; 2] = ["\x1b[1;38;5;16;48;5;223m", "\x1b[1;38;5;16;48;5;137m"];
const RESET: &str = "\x1b[0m";

pub struct Chequered;

impl BoardWriter for Chequered {
    fn board(&mut self, solution: &Solution, index: u64, out: &mut Vec<u8>) {
        if index > 0 {
            out.push(b'\n');
        }
        for (row, queen) in solution.columns().enumerate() {
            for column in 0..solution.n() {
                out.extend(SHADES[(row + column) % 2].bytes());
                // Two characters make a square, and leave room for fonts whose queen is wide.
                out.extend(if column == queen { "♛ " } else { "  " }.bytes());
            }
            out.extend(RESET.bytes().chain([b'\n']));
        }
    }
}
