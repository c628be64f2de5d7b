//! Boards as text: one reader for each format, and the choice between them. Start at [`Board::read`].
//!
//! What all readers refuse goes to `wrapping`, which takes off names, frames and text, and hands the
//! rest back. `reading.rs` then says what was read, and warns of what was not.

mod columns;
mod csplib;
mod fen;
mod grid;
mod leetcode;
mod reading;
#[cfg(test)]
mod tests;
mod wrapping;

use std::ops::RangeInclusive;
use std::str::FromStr;

use super::error::BoardError;
use super::given::Board;
pub use reading::Reading;

/// Some text, and the number of the line on which it stands.
type Line<'a> = (usize, &'a str);

/// What a message says where it cannot tell which format was meant.
const KNOWN_FORMATS: &str = "A board is a grid of . (open), * (blocked) and Q, also in brackets or \
                             between bars, one line of columns, a LeetCode array, a FEN, or a \
                             parameter file of CSPLib";

/// What one of the readers has made of some lines.
struct Found {
    board: Board,
    format: &'static str,
    /// The numbers of the first and the last line that it has used.
    lines: RangeInclusive<usize>,
    /// That of a line above them which gives the size.
    size_line: Option<usize>,
}

impl Board {
    /// Reads a board in any of these formats. The content decides which it is.
    ///
    /// | Format | Example |
    /// |---|---|
    /// | A grid, on several lines or with `/` between its rows | `.Q../..../..../...*` |
    /// | Each row's column, from 0, or from 1 if it has n and no 0; -1 is no queen | `1 3 0 2` |
    /// | `LeetCode`'s array of rows | `[".Q..","...Q","Q...","..Q."]` |
    /// | FEN | `1Q2/4/4/4 w - - 0 1` |
    /// | [`CSPLib`'s parameters](Self::from_csplib), which alone take `diagonals` | `n = 4 init = [[0,1]]` |
    ///
    /// A grid may also be a matrix in brackets or a table with bars, with labels along its edges. The
    /// size, a name such as `board =`, and text may stand around a board.
    ///
    /// [`str::parse`] does the same without `diagonals`. [`read`](Self::read) also tells what was passed over.
    ///
    /// # Errors
    ///
    /// Names the line and the cause. What could mean two boards is refused.
    pub fn from_text(text: &str, diagonals: Option<usize>) -> Result<Self, BoardError> {
        Self::read(text, diagonals).map(|reading| reading.board)
    }

    /// Like [`from_text`](Self::from_text), with what a person should be told about the text.
    ///
    /// ```
    /// let reading = queens::Board::read("blocked: a1\n..\n..", None)?;
    /// assert_eq!((reading.format, &reading.passed_over[..]), ("a grid", &[1][..]));
    /// assert!(reading.warnings[0].contains("blocked: a1"));
    /// # Ok::<(), queens::BoardError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`from_text`](Self::from_text).
    pub fn read(text: &str, diagonals: Option<usize>) -> Result<Reading, BoardError> {
        let lines: Vec<Line> = lines(text).collect();
        let as_it_is = if csplib::is_meant(&lines) {
            match Self::from_csplib(text, diagonals) {
                Ok(board) => return Ok(Reading::of_parameters(board)),
                Err(error) if csplib::is_surely_meant(&lines) => return Err(error),
                Err(error) => Err(error),
            }
        } else {
            let titles = lines.iter().position(|&(_, text)| !is_title(text)).unwrap_or(0);
            read_bare(&lines[titles..])
        };
        let found = as_it_is.or_else(|refusal| wrapping::read(&lines).unwrap_or(Err(refusal)))?;
        if diagonals.is_some_and(|count| count > 0) {
            return Err(BoardError::new(
                "only a .param file of CSPLib lists diagonals to choose from",
            ));
        }
        grid::expect_no_blank_squares(text, &found)?;
        Ok(Reading::new(found, text))
    }
}

/// Reads lines that have a board and nothing else.
fn read_bare(lines: &[Line]) -> Result<Found, BoardError> {
    let (board, format) = match lines {
        _ if leetcode::is_meant(lines) => (leetcode::read(lines)?, "a LeetCode array"),
        _ if fen::is_meant(lines) => (fen::read(lines)?, fen::NAME),
        _ if columns::is_meant(lines) => (columns::read(lines)?, "a list of columns"),
        _ => (grid::read(lines)?, grid::NAME),
    };
    Ok(Found { board, format, lines: lines[0].0..=lines[lines.len() - 1].0, size_line: None })
}

/// See [`Board::from_text`].
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        Self::from_text(text, None)
    }
}

/// All lines as they stand, whichever system or editor has ended them.
fn raw_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    const ENDS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    (1..).zip(text.split("\r\n").flat_map(|part| part.split(ENDS)))
}

/// The lines that are neither blank nor a fence of Markdown.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let trimmed = raw_lines(text).map(|(number, line)| (number, line.trim_matches(is_blank)));
    trimmed.filter(|(_, line)| !line.is_empty() && !line.starts_with(FENCE))
}

const FENCE: &str = "```";

/// A byte-order mark counts too, since joining files leaves one in the middle.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{feff}'
}

/// Whether a line beside a board has a word, and is no FEN. `Q`, `x` and `o` may be squares.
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

/// For a line after a format that has just one.
fn one_line_too_many((line, text): Line) -> BoardError {
    match read_bare(&[(line, text)]) {
        Ok(Found { board, .. }) if board.n() > 1 && board.conflict().is_none() => {
            several_boards(line)
        }
        _ => BoardError::new(format_args!("this is no part of the line before. {KNOWN_FORMATS}"))
            .at(line),
    }
}
