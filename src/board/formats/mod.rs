//! Boards as text. Start at [`Board::read`].
//!
//! A text is read in one pass. `text` cuts it into tokens and gives each line a role, `layout.rs` finds the
//! lines of the board among the margins, and [`Format`] chooses the one reader for them. Nothing is tried
//! twice, so a text is either understood in full or refused for its true cause.

mod brackets;
mod columns;
mod csplib;
mod fen;
mod grid;
mod labels;
mod layout;
#[cfg(test)]
mod tests;
mod text;

use std::str::FromStr;

use super::error::BoardError;
use super::given::Board;
use super::solution::Solution;
use layout::Layout;
use text::roles::Role;
use text::tokens::{self, Line, OPENING, is_digits};

/// What a message says where it cannot tell which format was meant.
const KNOWN_FORMATS: &str = "A board is a grid of . (open), * (blocked) and Q, also in brackets or \
                             between bars, one line of columns, a LeetCode array, a FEN, or a \
                             parameter file of CSPLib";

const SECOND_BOARD: &str = "this is a second board, and a file holds just one";

/// A board, and how its text was understood. See [`Board::read`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The board.
    pub board: Board,
    /// The format in words, such as "a grid".
    pub format: &'static str,
    /// The numbers, from 1, of the lines above and below the board that were not used.
    pub passed_over: Vec<usize>,
}

/// A board, and the name of its format.
type Named = (Board, &'static str);

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Brackets,
    Fen,
    Columns,
    Grid,
}

impl Format {
    /// From the lines that can only be squares. Any one of them may be damaged, so all are asked.
    fn of(lines: &[&Line]) -> Self {
        if lines.iter().any(|line| line.starts_with(OPENING)) {
            Self::Brackets
        } else if lines.iter().any(|line| fen::is_meant(line)) {
            Self::Fen
        } else if columns::is_meant(lines) {
            Self::Columns
        } else {
            Self::Grid
        }
    }
}

/// For a format that has one line. `is_it` tells whether a line has `what` the format has.
fn expect_one(lines: &[&Line], is_it: fn(&Line) -> bool, what: &str) -> Result<(), BoardError> {
    let Some(second) = lines.get(1) else { return Ok(()) };
    let other = lines.iter().find(|line| !is_it(line));
    Err(other
        .map_or(second.error(SECOND_BOARD), |it| it.error(format!("this is no part of {what}"))))
}

fn with_roles(text: &str) -> Vec<(Role, Line<'_>)> {
    tokens::lines(text).map(|mut line| (Role::of(&mut line), line)).collect()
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
    /// let reading = queens::Board::read("My puzzle\n..\n..", None)?;
    /// assert_eq!((reading.format, &reading.passed_over[..]), ("a grid", &[1][..]));
    /// assert!(queens::Board::read("blocked: a1\n..\n..", None).is_err());
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`from_text`](Self::from_text).
    pub fn read(text: &str, diagonals: Option<usize>) -> Result<Reading, BoardError> {
        let lines = with_roles(text);
        if csplib::is_meant(&lines) {
            return csplib::read(&lines, diagonals);
        }
        let layout = Layout::of(&lines)?;
        let (board, format) = match layout.format {
            Format::Brackets => brackets::read(&layout.board)?,
            Format::Fen => fen::read(&layout.board)?,
            Format::Columns => columns::read(&layout)?,
            Format::Grid => grid::read(&layout)?,
        };
        layout.expect_size(board.n())?;
        expect_no_other_meaning(&board, &layout.board)?;
        if diagonals.is_some_and(|count| count > 0) {
            let why = "only a .param file of CSPLib lists diagonals to choose from";
            return Err(BoardError::new(why));
        }
        Ok(Reading { board, format, passed_over: layout.passed_over })
    }
}

/// Some texts make a board, but were more likely meant as another.
fn expect_no_other_meaning(board: &Board, lines: &[&Line]) -> Result<(), BoardError> {
    let in_line = board.pair_of_queens(|rows, columns| rows == 0 || columns == 0);
    let mut words = lines.iter().flat_map(|line| line.words());
    let is_number = |word: &str| {
        word.split('/').all(|it| {
            it.is_empty() || is_digits(grid::plain(it)) || it == "-1" || labels::is_letter(it)
        })
    };
    if let Some([(r, c), (s, d)]) = in_line.filter(|_| words.all(is_number)) {
        return Err(BoardError::new(format_args!(
            "these numbers put queens on {r},{c} and {s},{d}, in one line, so they may mean something else. In a \
             list, write each row's column from 0, and -1 for no queen. In a matrix, write 0 for open, 1 for \
             a queen and * for blocked. Give pairs with --queen. If the queens do attack, write a grid with Q"
        )));
    }
    let stars = Solution::new(board.blocked().map(|(_, column)| column));
    let is_one_a_row = board.blocked().map(|(row, _)| row).eq(0..board.n());
    if stars.is_ok() && is_one_a_row && board.queens().next().is_none() {
        let blocked = format!("{board:#}");
        if !matches!(lines, [only] if only.words().eq([blocked.as_str()])) {
            return Err(BoardError::new(format_args!(
                "the stars are a solution, but * is a blocked square. For queens write {}, and for \
                 blocked squares {blocked}",
                blocked.replace('*', "Q")
            )));
        }
    }
    Ok(())
}

/// See [`Board::from_text`].
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        Self::from_text(text, None)
    }
}
