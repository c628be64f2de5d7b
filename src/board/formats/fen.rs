//! A board in Forsyth-Edwards notation, as chess programs write it. It may have any size.

use super::text::tokens::{Line, is_digits, quoted};
use super::{Named, SECOND_BOARD, expect_one, grid};
use crate::board::{BoardError, MAX_BOARD_N};

const OTHER_PIECES: &str = "KRBNPkrbnp";

const OTHER_PIECE: &str = "another piece: the FEN may have only queens";
const NO_SQUARE: &str = "no square in a FEN, which has numbers for its open squares. In a grid with /, write Q for a queen";

/// Whether a word has several rows, and no letter that a FEN could not have.
pub fn has_only_pieces(word: &str) -> bool {
    let is_piece = |c: char| !c.is_alphabetic() || OTHER_PIECES.contains(c) || grid::is_mark(c);
    word.trim_start_matches('/').contains('/') && word.chars().all(is_piece)
}

pub fn is_meant(line: &Line) -> bool {
    line.tokens.first().is_some_and(|first| is_placement(first.text))
}

/// A grid can have `/` and `1` too. But it has no other digit, and its `0` is a square.
fn is_placement(field: &str) -> bool {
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

pub fn read(lines: &[&Line]) -> Result<Named, BoardError> {
    expect_one(lines, is_meant, "the FEN")?;
    let line = lines[0];
    let mut fields = line.tokens.iter().map(|token| token.text).enumerate().skip(1);
    if let Some((_, field)) = fields.find(|&(at, field)| !is_of_a_game(at, field)) {
        let other = format!("{} is no field of a FEN, and could describe squares", quoted(field));
        return Err(line.error(if is_placement(field) { SECOND_BOARD } else { &other }));
    }
    let rows = line.tokens[0].text.split_terminator('/').take(MAX_BOARD_N + 1).map(squares);
    let rows: Vec<String> =
        rows.collect::<Result<_, _>>().map_err(|error| error.at(line.number))?;
    Ok((grid::of_rows(&[(line.number, vec![&rows.join("/")])])?, "a FEN"))
}

/// The fields after the first are about a game, as in `w KQ e3 0 1`.
fn is_of_a_game(at: usize, field: &str) -> bool {
    match (at, field.as_bytes()) {
        (1, turn) => matches!(turn, b"w" | b"b"),
        (3, [b'a'..=b'h', b'3' | b'6']) => true,
        _ => at <= 5 && (is_digits(field) || field.chars().all(|c| "KQkq-".contains(c))),
    }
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
            _ => {
                let why = if OTHER_PIECES.contains(next) { OTHER_PIECE } else { NO_SQUARE };
                return Err(BoardError::new(format_args!("{next:?} is {why}")));
            }
        };
        (squares, row) = (squares + &more, rest);
        if squares.len() > MAX_BOARD_N {
            return Err(BoardError::new(format_args!("a row has over {MAX_BOARD_N} squares")));
        }
    }
    if squares.is_empty() { Err(BoardError::new("a row of the FEN is empty")) } else { Ok(squares) }
}
