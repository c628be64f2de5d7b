//! A board as the column of each row's queen.

use super::{KNOWN_FORMATS, Line, one_line_too_many};
use crate::board::{Board, BoardError};

const BRACKETS: [(char, char); 3] = [('[', ']'), ('(', ')'), ('{', '}')];

/// For a row without a queen.
const NO_QUEEN: &str = "-1";

fn separates(c: char) -> bool {
    c.is_whitespace() || ",;\"".contains(c)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(separates).filter(|word| !word.is_empty())
}

/// Several lines of 0 and 1 are a grid. Other numbers can only be columns.
pub fn is_meant(lines: &[Line]) -> bool {
    let all_words = || lines.iter().flat_map(|&(_, text)| words(text));
    let is_bracketed = |&(_, text): &Line| BRACKETS.iter().any(|&(open, _)| text.starts_with(open));
    let are_numbers =
        all_words().all(|word| word == NO_QUEEN || word.bytes().all(|byte| byte.is_ascii_digit()));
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
        (_, Some(&second)) => return Err(one_line_too_many(second)),
        (None, None) => &joined,
    };
    let at_start = |error: BoardError| error.at(lines[0].0);
    let number = |word: &str| {
        let word_start: String = word.chars().take(30).collect();
        (word != NO_QUEEN).then(|| word.parse()).transpose().map_err(|_| {
            BoardError::new(format_args!("{word_start:?} is no column. {KNOWN_FORMATS}"))
        })
    };
    let columns: Vec<Option<usize>> =
        words(list).map(number).collect::<Result<_, _>>().map_err(at_start)?;
    expect_no_other_meaning(list, &columns).and_then(|()| place(&columns)).map_err(at_start)
}

/// Some lists of numbers could be columns, but were surely meant as something else.
fn expect_no_other_meaning(list: &str, columns: &[Option<usize>]) -> Result<(), BoardError> {
    let n = columns.len();
    let gaps: Vec<&str> = list
        .trim_matches(separates)
        .split(|c| !separates(c))
        .filter(|gap| !gap.is_empty())
        .collect();
    let signs: Vec<String> = gaps.iter().map(|gap| gap.replace(char::is_whitespace, "")).collect();
    let tabs = |gap: &str| gap.matches('\t').count();

    let has_empty_cell = signs.iter().any(|signs| signs.matches([',', ';']).count() > 1)
        || gaps.iter().any(|gap| tabs(gap) > 1) && gaps.iter().any(|gap| tabs(gap) == 1);
    let are_pairs = n >= 4
        && n.is_multiple_of(2)
        && signs[0] != signs[1]
        && signs.iter().zip(&signs[2..]).all(|(a, b)| a == b);
    let is_flat_matrix = n >= 9
        && n.isqrt().pow(2) == n
        && columns.iter().all(|column| matches!(column, Some(0 | 1)));
    let cause = match columns {
        [Some(0 | 1)] if list.trim_matches(|c: char| c.is_whitespace() || c == '"').len() > 1 => {
            format!("this is no list of columns, and no whole grid. {KNOWN_FORMATS}")
        }
        _ if has_empty_cell => "a cell is empty: write -1 for a row without a queen".into(),
        _ if are_pairs => "these look like squares, and not like columns: give each with --queen, or write the rows".into(),
        _ if is_flat_matrix => "this looks like a matrix, and not like columns: write its rows on lines of their own, \
                                or give each queen with --queen".into(),
        _ => return Ok(()),
    };
    Err(BoardError::new(cause))
}

fn place(columns: &[Option<usize>]) -> Result<Board, BoardError> {
    let n = columns.len();
    if n == 0 {
        return Err(BoardError::new("the list is empty"));
    }
    let first = usize::from(
        columns.contains(&Some(n)) && !columns.contains(&Some(0)) && !columns.contains(&None),
    );
    columns.iter().enumerate().try_fold(Board::new(n)?, |board, (row, &column)| {
        let Some(column) = column else { return Ok(board) };
        board.queen(row, column - first).map_err(|_| {
            let from_one =
                if columns.contains(&None) { String::new() } else { format!(", or 1 to {n}") };
            BoardError::new(format_args!(
                "column {column} is off the board: in a list of {n}, they are 0 to {}{from_one}",
                n - 1
            ))
        })
    })
}
