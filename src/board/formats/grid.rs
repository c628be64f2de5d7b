//! A board as a grid of characters, perhaps between bars and with labels.

use std::fmt;

use itertools::Itertools;

use super::labels::{Axis, Labels};
use super::layout::Layout;
use super::text::roles::Role;
use super::text::tokens::{BARS, COMMAS, Line};
use super::{KNOWN_FORMATS, Named};
use crate::board::{Board, BoardError, MAX_BOARD_N};

const OPEN: &str = "._-0";
const QUEEN: &str = "Qq1♛♕!";
const BLOCKED: &str = "*!";

/// The number of a row's line, and its cells. A cell may have several squares.
pub type Row<'a> = (usize, Vec<&'a str>);

/// Rows of `.`, `*` and `Q`, with `!` for a queen on a blocked square. The rows are on lines of their
/// own or, with `{:#}`, on one line with `/` between them.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let row = |row| (0..self.n()).map(move |column| self.symbol(row, column)).format("");
        write!(f, "{}", (0..self.n()).map(row).format(if f.alternate() { "/" } else { "\n" }))
    }
}

pub fn read(layout: &Layout) -> Result<Named, BoardError> {
    let mut rows: Vec<Row> = layout.board.iter().map(|line| (line.number, cells(line))).collect();
    let has_bars = layout.board.iter().flat_map(|line| &line.tokens).any(|it| it.is_one_of(BARS));
    // Markdown has just one rule, under a header that it cannot do without.
    let is_unused_rule = |(role, line): &&(Role, Line)| {
        *role == Role::Rule && rows.binary_search_by_key(&line.number, |row| row.0).is_err()
    };
    let rules: Vec<usize> =
        layout.after_first().filter(is_unused_rule).map(|it| it.1.number).collect();
    let rows_above: Vec<usize> =
        rules.iter().map(|&rule| rows.partition_point(|row| row.0 < rule)).collect();
    let is_markdown = rows_above.iter().filter(|&&above| above < rows.len()).eq(&[1]);
    if is_markdown && rows[0].1.iter().all(|cell| cell.is_empty()) {
        rows.remove(0);
    }
    let labels = Labels::take_off(&mut rows);
    expect_no_empty_cell(layout, has_bars)?;
    let format = match has_bars {
        _ if labels.rows.is_some() || labels.columns.is_some() => "a grid with labels",
        true => "a table",
        false => "a grid",
    };
    let board = of_rows(&rows).map_err(|error| match rules.first() {
        Some(rule) if !has_bars && error.to_string().contains("not square") => error.and(format!(
            "Line {rule} is a rule: dashes are a row only where other rows have them too"
        )),
        _ => error,
    })?;
    Ok((labels.turn(&board, layout.board[0].number)?, format))
}

/// Between two bars, an empty cell is a cell.
fn cells<'a>(line: &Line<'a>) -> Vec<&'a str> {
    let is_bar = |at: usize| line.tokens.get(at).is_some_and(|token| token.is_one_of(BARS));
    let cell = |at: usize| {
        if is_bar(at) { is_bar(at + 1).then_some("") } else { Some(line.tokens[at].text) }
    };
    (0..line.tokens.len()).filter_map(cell).collect()
}

/// A cell as one mark, if it is empty, or 0 or 1 with a decimal point or an exponent.
pub fn plain(cell: &str) -> &str {
    let is_decimal = cell.starts_with(['0', '1']) && cell[1..].starts_with(['.', 'e', 'E']);
    match cell.parse::<f64>() {
        _ if cell.is_empty() => ".",
        Ok(0.0) if is_decimal => "0",
        Ok(1.0) if is_decimal => "1",
        _ => cell,
    }
}

/// A `/` also ends a row.
pub fn of_rows(rows: &[Row]) -> Result<Board, BoardError> {
    let mut squares: Vec<(usize, Vec<char>)> = Vec::new();
    for (line, cells) in rows {
        // A lone `0.00` is four squares.
        let is_lone = |cell: &str| cells.len() == 1 && rows.len() > 1 && !cell.is_empty();
        let text: String =
            cells.iter().map(|&cell| if is_lone(cell) { cell } else { plain(cell) }).collect();
        for part in text.split('/').filter(|part| !part.is_empty()) {
            part.chars().try_for_each(expect_mark).map_err(|error| error.at(*line))?;
            squares.push((*line, part.chars().collect()));
        }
    }
    let mut board = Board::new(square_size(&squares)?)?;
    for (row, (_, squares)) in squares.iter().enumerate() {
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

/// An empty cell of a spreadsheet may be an open square, or lie beside the board. It is surely the latter only
/// at the edge of a grid that marks its open squares. A board that marks none may have had blanks for them, and
/// then its rows do not line up, or it has shrunk to almost nothing.
pub fn expect_no_empty_cell(layout: &Layout, has_bars: bool) -> Result<(), BoardError> {
    let is_header = |line: &&Line| Axis::of_header(&line.words().collect::<Vec<_>>()).is_some();
    let rows: Vec<&Line> = layout.board.iter().copied().filter(|line| !is_header(line)).collect();
    let Some(first) = rows.first() else { return Ok(()) };
    let n = rows.len().max(first.text.matches('/').count() + 1);
    let marks_open = has_bars
        || rows.iter().flat_map(|row| row.words()).any(|it| it.contains(|c| OPEN.contains(c)));
    let may_have_blanks =
        !marks_open || !has_bars && rows.iter().any(|row| row.text.contains("\t\t"));
    // Many rows with equally many marks are hardly chance, so only on a small board does the indentation tell.
    let shape = |row: &Line| -> String {
        let gap = |at: usize| if at > 0 || n < 4 { row.tokens[at].gap } else { "" };
        let blanks = |at| gap(at).replace(|c: char| !c.is_whitespace(), "");
        let dots = |at: usize| row.tokens[at].text.replace(|_| true, ".");
        (0..row.tokens.len()).map(|at| blanks(at) + &dots(at)).collect()
    };
    let has_empty_cell = |row: &&Line| {
        let edges = [row.tokens.first().map_or("", |first| first.gap), row.end];
        let is_padded = n == 1 && (edges[0].contains(char::is_whitespace) || edges[1].len() > 1);
        row.tokens.iter().skip(1).any(|token| token.gap.matches(COMMAS).count() > 1)
            || !marks_open && (is_padded || edges.iter().any(|gap| gap.contains(COMMAS)))
            || may_have_blanks && shape(row) != shape(first)
    };
    let blanks = layout.lines.iter().filter(|(role, _)| *role == Role::Blank).map(|(_, line)| line);
    let is_empty_row =
        |line: &&Line| n <= 2 && line.end.len() > 1 || line.end.matches('\t').count() >= n;
    let empty_row = blanks.filter(|_| !marks_open).find(is_empty_row);
    let Some(line) = rows.iter().copied().find(has_empty_cell).or(empty_row) else { return Ok(()) };
    Err(BoardError::new("a cell is empty: write . for an open square").at(line.number))
}

/// The side of the square that some numbered lines make.
fn square_size(rows: &[(usize, Vec<char>)]) -> Result<usize, BoardError> {
    let (first_line, first) = rows.first().ok_or(BoardError::new("there is no row of squares"))?;
    let (n, count) = (first.len(), rows.len());
    let (line, cause) = if n > MAX_BOARD_N {
        (*first_line, format!("the row has {n} squares, and a board has at most {MAX_BOARD_N}"))
    } else if let Some((line, own)) = rows.iter().map(|it| (it.0, it.1.len())).find(|it| it.1 != n)
    {
        (line, format!("the grid is ragged: this row has {own} squares, but the first has {n}"))
    } else if count != n {
        let hint =
            if n > 1 && count.is_multiple_of(n) { ", and a file holds just one board" } else { "" };
        let cause = format!("the grid is not square: it has {count} rows of {n} squares{hint}");
        (rows[n.min(count - 1)].0, cause)
    } else {
        return Ok(n);
    };
    Err(BoardError::new(cause).at(line))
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
