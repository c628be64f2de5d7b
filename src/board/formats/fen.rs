//! A board in Forsyth-Edwards notation, as chess programs write it. It may have any size.

use super::{Line, grid, one_line_too_many, several_boards};
use crate::board::{Board, BoardError, MAX_BOARD_N};

pub const NAME: &str = "a FEN";

/// Whether a FEN's line goes on with anything but the fields of a game, such as `w KQ - 0 1`.
pub fn has_strange_fields(text: &str) -> bool {
    let mut fields = text.split_whitespace().skip_while(|field| !field.contains('/')).skip(1);
    let has_turn =
        fields.next().is_none_or(|turn| ["w", "b"].contains(&turn.trim_end_matches('"')));
    !has_turn || fields.count() > 4
}

/// The first field. The others are about a game: whose move it is, and so on.
fn placement(text: &str) -> &str {
    text.split_whitespace().next().unwrap_or(text).trim_matches('"')
}

/// A grid can have `/` and `1` too. But it has no other digit, and its `0` is a square.
pub fn is_meant(lines: &[Line]) -> bool {
    let Some(field) = lines.first().map(|&(_, text)| placement(text)) else { return false };
    let rows = || field.split('/');
    let starts_with_zero =
        field.split(|c: char| !c.is_ascii_digit()).any(|run| run.starts_with('0'));
    // `10` is ten squares of a FEN, or two of a grid. Only one of these makes a square board.
    let count = rows().count();
    let is_grid_with_zero = field.contains('0')
        && !field.contains(|c| ('2'..='9').contains(&c))
        && rows().all(|row| row.chars().count() == count);
    let has_run = field.contains(|c| ('1'..='9').contains(&c));
    count > 1 && has_run && !starts_with_zero && !is_grid_with_zero
}

pub fn read(lines: &[Line]) -> Result<Board, BoardError> {
    let (line, text) = lines[0];
    if let Some(&second) = lines.get(1) {
        return Err(one_line_too_many(second));
    }
    if text.split_whitespace().skip(1).any(|field| is_meant(&[(line, field)])) {
        return Err(several_boards(line));
    }
    let rows = placement(text).split_terminator('/').take(MAX_BOARD_N + 1).map(squares);
    let rows: Vec<String> = rows.collect::<Result<_, _>>().map_err(|error| error.at(line))?;
    grid::read_rows(rows.iter().map(|row| (line, row.as_str())))
}

/// One row, as a grid has it.
fn squares(mut row: &str) -> Result<String, BoardError> {
    let mut squares = String::new();
    while let Some(next) = row.chars().next() {
        let (run, rest) =
            row.split_at(row.find(|c: char| !c.is_ascii_digit()).unwrap_or(row.len()));
        let (more, rest) = match next {
            'Q' | 'q' | '*' => (next.to_string(), &row[1..]),
            '1'..='9' => (".".repeat(run.parse().unwrap_or(usize::MAX).min(MAX_BOARD_N + 1)), rest),
            _ if "KRBNPkrbnp".contains(next) => {
                return Err(BoardError::new(format_args!(
                    "{next:?} is another piece: the FEN may have only queens"
                )));
            }
            _ => {
                let why = "in a FEN, which has numbers for its open squares. In a grid with /, write Q for a queen";
                return Err(BoardError::new(format_args!("{next:?} is no square {why}")));
            }
        };
        (squares, row) = (squares + &more, rest);
        if squares.len() > MAX_BOARD_N {
            return Err(BoardError::new(format_args!("a row has over {MAX_BOARD_N} squares")));
        }
    }
    if squares.is_empty() { Err(BoardError::new("a row of the FEN is empty")) } else { Ok(squares) }
}
