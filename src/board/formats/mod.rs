//! Boards as text: one reader for each format, and the choice between them.

mod columns;
mod csplib;
mod fen;
mod grid;
mod leetcode;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use super::error::BoardError;
use super::given::Board;

/// Some text, and the number of the line on which it stands.
type Line<'a> = (usize, &'a str);

/// What a message says where it cannot tell which format was meant.
const KNOWN_FORMATS: &str = "A board is a grid of . (open), * (blocked) and Q, one line of columns, \
                             a LeetCode array, a FEN, or a parameter file of CSPLib";

impl Board {
    /// Reads a board in any of these formats. The content decides which it is.
    ///
    /// | Format | Example |
    /// |---|---|
    /// | A grid, on several lines or with `/` between its rows | `.Q../..../..../...*` |
    /// | Each row's column, from 0, or from 1 if it has n and no 0 | `1 3 0 2` |
    /// | `LeetCode`'s array of rows | `[".Q..","...Q","Q...","..Q."]` |
    /// | FEN | `1Q2/4/4/4 w - - 0 1` |
    /// | [`CSPLib`'s parameters](Self::from_csplib), which alone take `diagonals` | `n = 4 init = [[0,1]]` |
    ///
    /// [`str::parse`] does the same without `diagonals`.
    ///
    /// # Errors
    ///
    /// Names the line and the cause. What could mean two boards is refused.
    pub fn from_text(text: &str, diagonals: Option<usize>) -> Result<Self, BoardError> {
        let lines: Vec<Line> = lines(text).collect();
        if csplib::is_meant(&lines) {
            return Self::from_csplib(text, diagonals);
        }
        if diagonals.is_some_and(|count| count > 0) {
            return Err(BoardError::new(
                "only a .param file of CSPLib lists diagonals to choose from",
            ));
        }
        let titles = lines.iter().position(|&(_, text)| !is_title(text)).unwrap_or(0);
        match &lines[titles..] {
            lines if leetcode::is_meant(lines) => leetcode::read(lines),
            lines if fen::is_meant(lines) => fen::read(lines),
            lines if columns::is_meant(lines) => columns::read(lines),
            lines => grid::read(lines),
        }
    }
}

/// See [`Board::from_text`].
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        Self::from_text(text, None)
    }
}

/// The lines that are neither blank nor a fence of Markdown, whichever system or editor has ended them.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    const ENDS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    let lines = text.split("\r\n").flat_map(|part| part.split(ENDS));
    (1..)
        .zip(lines.map(|line| line.trim_matches(is_blank)))
        .filter(|(_, line)| !line.is_empty() && !line.starts_with("```"))
}

/// A byte-order mark counts too, since joining files leaves one in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Whether a line above a board has a word, and is no FEN. `Q`, `x` and `o` may be squares.
fn is_title(text: &str) -> bool {
    let is_word = |word: &str| word.matches(|c| !"QqXxOo".contains(c)).count() >= 3;
    let is_fen = text
        .split_whitespace()
        .next()
        .is_some_and(|first| first.trim_start_matches('/').contains('/'));
    !is_fen && !text.starts_with('[') && text.split(|c: char| !c.is_alphabetic()).any(is_word)
}

fn several_boards(line: usize) -> BoardError {
    BoardError::new("this is a second board, and a file holds just one").at(line)
}
