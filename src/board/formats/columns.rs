//! A full board as the column of each row's queen.

use super::{KNOWN_FORMATS, Line, several_boards};
use crate::board::{Board, BoardError};

const BRACKETS: [(char, char); 3] = [('[', ']'), ('(', ')'), ('{', '}')];

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ",;\"".contains(c)).filter(|word| !word.is_empty())
}

/// Several lines of 0 and 1 are a grid. Other numbers can only be columns.
pub fn is_meant(lines: &[Line]) -> bool {
    let all_words = || lines.iter().flat_map(|&(_, text)| words(text));
    let is_bracketed = |&(_, text): &Line| BRACKETS.iter().any(|&(open, _)| text.starts_with(open));
    let are_numbers = all_words().all(|word| word.bytes().all(|byte| byte.is_ascii_digit()));
    let has_column = all_words().any(|word| lines.len() == 1 || word.contains(|c| c > '1'));
    lines.first().is_some_and(is_bracketed) || are_numbers && has_column
}

pub fn read(lines: &[Line]) -> Result<Board, BoardError> {
    let lines: Vec<Line> =
        lines.iter().copied().filter(|&(_, text)| words(text).next().is_some()).collect();
    let joined = lines.iter().map(|&(_, text)| text).collect::<Vec<_>>().join("\n");
    let inside = |&(open, close): &(char, char)| joined.strip_prefix(open)?.strip_suffix(close);
    // Only within brackets may the list go on over several lines.
    let list = match (BRACKETS.iter().find_map(inside), lines.get(1)) {
        (Some(list), None) => list,
        (Some(list), Some(_))
            if !list.contains(|c| BRACKETS.iter().any(|&(_, close)| c == close)) =>
        {
            list
        }
        (_, Some(&(second, _))) => return Err(several_boards(second)),
        (None, None) => &joined,
    };
    let at_start = |error: BoardError| error.at(lines[0].0);
    let number = |word: &str| {
        let word_start: String = word.chars().take(30).collect();
        word.parse().map_err(|_| {
            BoardError::new(format_args!("{word_start:?} is no column. {KNOWN_FORMATS}"))
        })
    };
    let columns: Vec<usize> =
        words(list).map(number).collect::<Result<_, _>>().map_err(at_start)?;
    place(&columns).map_err(at_start)
}

fn place(columns: &[usize]) -> Result<Board, BoardError> {
    let n = columns.len();
    if n == 0 {
        return Err(BoardError::new("the list is empty"));
    }
    let first = usize::from(columns.contains(&n) && !columns.contains(&0));
    columns.iter().enumerate().try_fold(Board::new(n)?, |board, (row, &column)| {
        board.queen(row, column - first).map_err(|_| {
            BoardError::new(format_args!(
                "column {column} is off the board: in a list of {n}, they are 0 to {}, or 1 to {n}",
                n - 1
            ))
        })
    })
}
