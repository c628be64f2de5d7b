//! A board as a grid of characters.

use std::fmt::{self, Write};

use super::{Found, KNOWN_FORMATS, Line, is_blank, raw_lines};
use crate::board::{Board, BoardError, MAX_BOARD_N};

pub const NAME: &str = "a grid";
const EMPTY_CELL: &str = "a cell is empty: write . for an open square";

const OPEN: &str = "._-0";
const QUEEN: &str = "Qq1♛♕!";
const BLOCKED: &str = "*!";

/// What a spreadsheet puts between its cells.
const SEPARATORS: [char; 2] = [',', ';'];

/// Rows of `.`, `*` and `Q`, with `!` for a queen on a blocked square. The rows are on lines of their
/// own or, with `{:#}`, on one line with `/` between them.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in 0..self.n() {
            if row > 0 {
                f.write_char(if f.alternate() { '/' } else { '\n' })?;
            }
            (0..self.n()).try_for_each(|column| f.write_char(self.symbol(row, column)))?;
        }
        Ok(())
    }
}

/// Reads rows that are on lines of their own, or have `/` between them.
pub fn read(lines: &[Line]) -> Result<Board, BoardError> {
    expect_no_empty_cell(lines)?;
    read_rows(lines.iter().flat_map(|&(line, text)| text.split('/').map(move |row| (line, row))))
}

pub fn read_rows<'a>(texts: impl Iterator<Item = Line<'a>>) -> Result<Board, BoardError> {
    let mut rows = Vec::new();
    for (line, text) in texts {
        let squares: Vec<char> = text.chars().filter(|&c| !is_filler(c)).collect();
        squares
            .iter()
            .try_for_each(|&square| expect_mark(square))
            .map_err(|error| error.at(line))?;
        rows.extend((!squares.is_empty()).then_some((line, squares)));
    }
    let mut board = Board::new(square_size(&rows)?)?;
    for (row, (_, squares)) in rows.iter().enumerate() {
        for (column, &square) in squares.iter().enumerate() {
            if QUEEN.contains(square) {
                board = board.queen(row, column)?;
            }
            if BLOCKED.contains(square) {
                board = board.block(row, column)?;
            }
        }
    }
    Ok(board)
}

/// The last two choose between a chess piece's glyphs, and come with it when it is pasted.
pub fn is_filler(c: char) -> bool {
    is_blank(c) || SEPARATORS.contains(&c) || matches!(c, '"' | '\u{fe0e}' | '\u{fe0f}')
}

pub fn is_mark(square: char) -> bool {
    [OPEN, QUEEN, BLOCKED].iter().any(|marks| marks.contains(square))
}

fn expect_mark(square: char) -> Result<(), BoardError> {
    let cause = match square {
        _ if is_mark(square) => return Ok(()),
        'x' | 'X' | '#' => "could be a queen or a blocked square: write Q or *".into(),
        _ => format!("is no square. {KNOWN_FORMATS}"),
    };
    Err(BoardError::new(format_args!("{square:?} {cause}")))
}

/// An empty cell of a spreadsheet may be an open square, or lie beside the board. It is surely the
/// latter only at the edge of a grid that marks its open squares.
pub fn expect_no_empty_cell(lines: &[Line]) -> Result<(), BoardError> {
    let marks_open = lines.iter().any(|(_, text)| text.contains(|c| OPEN.contains(c)));
    let has_blank = |(_, text): &&Line| {
        let text = if marks_open { text.trim_matches(is_filler) } else { text };
        text.contains(SEPARATORS) && text.split(SEPARATORS).any(|cell| cell.chars().all(is_filler))
    };
    let blank = lines.iter().find(has_blank);
    blank.map_or(Ok(()), |&(line, _)| Err(BoardError::new(EMPTY_CELL).at(line)))
}

/// The same for tabs and spaces, which the readers never see. A board that has no open square may have had
/// blanks for them, and then its rows do not line up, or it has shrunk to almost nothing.
pub fn expect_no_blank_squares(text: &str, found: &Found) -> Result<(), BoardError> {
    let n = found.board.n();
    let lines = raw_lines(text).map(|(number, line)| (number, line.trim_matches('\u{feff}')));
    let (blank, others): (Vec<Line>, Vec<Line>) =
        lines.partition(|(_, line)| line.chars().all(is_blank));
    let rows: Vec<Line> =
        others.into_iter().filter(|(number, _)| found.lines.contains(number)).collect();
    let only_squares = rows.iter().all(|(_, row)| row.chars().all(|c| is_mark(c) || is_filler(c)));
    let marks_open = rows.iter().any(|(_, row)| row.contains(|c| OPEN.contains(c)));
    let has_double_tab = rows.iter().any(|(_, row)| row.trim().contains("\t\t"));
    if !only_squares || marks_open && !has_double_tab {
        return Ok(());
    }
    // Many rows with equally many marks are hardly chance, so only on a small board does the indentation tell.
    let shape = |row: &str| if n < 4 { row.trim_end() } else { row.trim() }.replace(is_mark, ".");
    let is_askew = |(_, row): &&Line| {
        shape(row) != shape(rows[0].1)
            || n == 1 && (row.starts_with(is_blank) || row.matches(is_blank).count() > 1)
    };
    let is_empty_row = |(_, line): &&Line| {
        !marks_open && (n <= 2 && line.len() > 1 || line.matches('\t').count() >= n)
    };
    let suspect = rows.iter().find(is_askew).or(blank.iter().find(is_empty_row));
    suspect.map_or(Ok(()), |&(line, _)| Err(BoardError::new(EMPTY_CELL).at(line)))
}

/// The side of the square that some numbered lines make.
fn square_size(rows: &[(usize, Vec<char>)]) -> Result<usize, BoardError> {
    let Some((first_line, first)) = rows.first() else {
        return Err(BoardError::new("there is no row of squares"));
    };
    let (n, fail) = (first.len(), |line, cause: String| Err(BoardError::new(cause).at(line)));
    if n > MAX_BOARD_N {
        return fail(
            *first_line,
            format!("the row has {n} squares, and a board has at most {MAX_BOARD_N}"),
        );
    }
    if let Some((line, ragged)) = rows.iter().find(|(_, squares)| squares.len() != n) {
        let own = ragged.len();
        return fail(
            *line,
            format!("the grid is ragged: this row has {own} squares, but the first has {n}"),
        );
    }
    if rows.len() != n {
        let (line, count) = (rows[n.min(rows.len() - 1)].0, rows.len());
        let hint =
            if n > 1 && count.is_multiple_of(n) { ", and a file holds just one board" } else { "" };
        return fail(
            line,
            format!("the grid is not square: it has {count} rows of {n} squares{hint}"),
        );
    }
    Ok(n)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_reads_the_same_however_it_was_saved() {
        let board = Board::new(3).unwrap().queen(0, 1).unwrap().block(2, 0).unwrap();
        assert_eq!([format!("{board}"), format!("{board:#}")], [".Q.\n...\n*..", ".Q./.../*.."]);
        for text in
            [".Q./.../*..", "\u{feff}\r\n. q .\r\n\r\n.\t. . \r\n* . .\r\n", ".Q.\r...\r*.."]
        {
            assert_eq!(text.parse(), Ok(board.clone()), "{text:?}");
        }
        let conflict = board.queen(2, 0).unwrap();
        assert_eq!(conflict.to_string().parse(), Ok(conflict));
    }

    #[test]
    fn a_bad_grid_names_the_line_and_the_cause() {
        for (text, message) in [
            ("..\r\r.x", "line 3: 'x' could be a queen or"),
            ("..\n.\x1b", "line 2: '\\u{1b}' is no square"),
            ("..\n...", "line 2: the grid is ragged: this row has 3 squares, but the first has 2"),
            ("..\n..\n\n..\n..", "line 4: the grid is not square: it has 4 rows of 2"),
            ("...\n...", "line 2: the grid is not square"),
            (&".".repeat(65), "line 1: the row has 65 squares"),
            (" \n", "there is no row"),
        ] {
            let error = text.parse::<Board>().unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
