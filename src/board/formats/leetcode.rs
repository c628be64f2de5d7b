//! A board as an array of strings, one for each row, or as a list of exactly one such array.

use super::{Line, grid, several_boards};
use crate::board::{Board, BoardError};

/// Those of JSON, of Python and of a word processor.
const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

pub fn is_meant(lines: &[Line]) -> bool {
    lines.first().is_some_and(|(_, text)| text.starts_with('['))
        && lines.iter().any(|(_, text)| text.contains(QUOTES))
}

pub fn read(lines: &[Line]) -> Result<Board, BoardError> {
    let malformed =
        |line, cause| Err(BoardError::new(format_args!("{cause} in the array of rows")).at(line));
    let (mut rows, mut depth, mut is_closed) = (Vec::new(), 0usize, false);
    for &(line, text) in lines {
        if text.matches(QUOTES).count() % 2 == 1 {
            return malformed(line, "a quotation mark is missing".into());
        }
        for (at, piece) in text.split(QUOTES).enumerate() {
            let is_row = at % 2 == 1;
            if is_closed && is_row {
                return malformed(line, "a row is out of place".into());
            }
            rows.extend(is_row.then_some((line, piece)));
            for sign in piece.chars().filter(|&c| !is_row && !c.is_whitespace() && c != ',') {
                match sign {
                    '[' if is_closed && grid::read_rows(rows.iter().copied()).is_ok() => {
                        return Err(several_boards(line));
                    }
                    '[' if !is_closed && rows.is_empty() => depth += 1,
                    ']' if depth > 0 => (depth, is_closed) = (depth - 1, true),
                    _ => return malformed(line, format!("{sign:?} is out of place")),
                }
            }
        }
    }
    if depth > 0 {
        return malformed(lines[lines.len() - 1].0, "a closing bracket is missing".into());
    }
    grid::read_rows(rows.into_iter())
}
