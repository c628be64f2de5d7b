//! A board as a grid of characters.

use std::fmt::{self, Write};
use std::str::FromStr;

use super::error::BoardError;
use super::given::Board;
use super::size::MAX_BOARD_N;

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

/// Reads either form. Blank lines, spaces, a byte-order mark and the case of `Q` do not matter.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        let mut rows = Vec::new();
        for (line, text) in (1..).zip(text.lines()) {
            for row in text.split(['/', '\r']) {
                let is_square = |c: &char| !c.is_whitespace() && *c != '\u{feff}';
                let squares: Vec<char> = row.chars().filter(is_square).collect();
                if let Some(unknown) = squares.iter().find(|&&c| !".*Qq!".contains(c)) {
                    let cause =
                        format!("{unknown:?} is no square: write . for open, * for blocked, or Q");
                    return Err(BoardError::new(cause).at(line));
                }
                rows.extend((!squares.is_empty()).then_some((line, squares)));
            }
        }
        let n = square_size(&rows)?;
        let mut board = Self::new(n)?;
        for (row, (_, squares)) in rows.iter().enumerate() {
            for (column, square) in squares.iter().enumerate() {
                if matches!(square, 'Q' | 'q' | '!') {
                    board = board.queen(row, column)?;
                }
                if matches!(square, '*' | '!') {
                    board = board.block(row, column)?;
                }
            }
        }
        Ok(board)
    }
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
        return fail(line, format!("the grid is not square: it has {count} rows of {n} squares"));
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
            ("..\n\n.x", "line 3: 'x' is no square"),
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
