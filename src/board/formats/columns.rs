//! A board as the column of each row's queen.

use super::labels::Axis;
use super::layout::Layout;
use super::text::roles::Role;
use super::text::tokens::{COMMAS, Line, Token, is_digits, quoted};
use super::{KNOWN_FORMATS, Named, expect_one, grid};
use crate::board::{Board, BoardError};

/// For a row without a queen.
pub const NO_QUEEN: &str = "-1";

pub const PAIRS: &str =
    "these look like squares, and not like columns: give each with --queen, or write the rows";

fn is_column(word: &str) -> bool {
    word == NO_QUEEN || is_digits(word)
}

/// One line of numbers is a list. Several are a grid, unless they start with what no grid has.
pub fn is_meant(lines: &[&Line]) -> bool {
    let is_list = |line: &&&Line| {
        let words: Vec<&str> = line.tokens.iter().map(|token| token.text).collect();
        let is_no_square = |&it: &&str| it == NO_QUEEN || it.len() < 3 && it.contains(|c| c > '1');
        let columns = words.iter().filter(|word| is_column(word)).count();
        let is_alone = lines.len() == 1 && columns == words.len();
        (words.len() > 1 && 2 * columns > words.len())
            && (is_alone || words.iter().any(is_no_square) && Axis::of_header(&words).is_none())
    };
    let has_labels = lines.len() >= 3 && lines.iter().filter(is_list).count() < lines.len();
    !has_labels && lines.iter().any(|line| is_list(&line))
}

/// Reads a list without brackets: on one line, or with one number on each.
pub fn read(layout: &Layout) -> Result<Named, BoardError> {
    let lines = &layout.board;
    let words: Vec<Token> = lines.iter().flat_map(|line| line.tokens.iter().copied()).collect();
    if words.len() == lines.len() {
        grid::expect_no_empty_cell(layout, words.len() > 1)?;
        return read_upright(lines, &words);
    }
    expect_one(lines, |line| line.words().all(is_column), "the list")?;
    let could_go_on = |(role, line): &&(Role, Line)| {
        matches!(role, Role::Number(column) if *column <= words.len() + 1)
            && words.iter().all(|word| word.text != line.tokens[0].text)
    };
    match layout.after_first().next().filter(could_go_on) {
        Some((_, line)) => {
            Err(line.error("this could be the end of the list: put the list in brackets"))
        }
        None => of_words(&words, lines[0].number),
    }
}

fn read_upright(lines: &[&Line], words: &[Token]) -> Result<Named, BoardError> {
    let words: Vec<Token> = words.iter().map(|&word| Token { gap: "", ..word }).collect();
    let (n, read) = (words.len(), |words| of_words(words, lines[0].number));
    let number = |at: usize| words[at].text.parse::<usize>().ok().filter(|_| n > 1);
    let advice = "Write the list on one line, in brackets";
    if number(0) == Some(n - 1) && read(&words[1..]).is_ok() {
        return Err(lines[0].error(format_args!("this could be the size, or a column. {advice}")));
    }
    let could_be_count = |(count, (rest, _)): (usize, Named)| match rest.conflict() {
        _ if count == rest.n() => true,
        Some(_) => count == 0,
        None => count == 1 || rest.queens().count() < rest.n(),
    };
    if number(n - 1).zip(read(&words[..n - 1]).ok()).is_some_and(could_be_count) {
        return Err(lines[n - 1].error(format!("this could be a count, or a column. {advice}")));
    }
    read(&words)
}

/// The board for the `words` of a list that starts on a `line`.
pub fn of_words(words: &[Token], line: usize) -> Result<Named, BoardError> {
    let column = |word: &Token| {
        let no_column = |_| {
            BoardError::new(format_args!("{} is no column. {KNOWN_FORMATS}", quoted(word.text)))
        };
        (word.text != NO_QUEEN).then(|| word.text.parse()).transpose().map_err(no_column)
    };
    let board = words.iter().map(column).collect::<Result<Vec<_>, _>>().and_then(|columns| {
        expect_no_other_meaning(words, &columns)?;
        place(&columns)
    });
    Ok((board.map_err(|error| error.at(line))?, "a list of columns"))
}

/// Some lists of numbers could be columns, but were surely meant as something else.
fn expect_no_other_meaning(words: &[Token], columns: &[Option<usize>]) -> Result<(), BoardError> {
    let n = columns.len();
    let gaps = || words.iter().skip(1).map(|word| word.gap);
    let signs: Vec<String> = gaps().map(|gap| gap.matches(COMMAS).collect()).collect();
    let has_tabs = |is_it: fn(usize) -> bool| gaps().any(|gap| is_it(gap.matches('\t').count()));

    let has_empty_cell = signs.iter().any(|signs| signs.len() > 1)
        || has_tabs(|it| it > 1) && has_tabs(|it| it == 1);
    let are_pairs = n >= 4
        && n.is_multiple_of(2)
        && signs[0] != signs[1]
        && signs.iter().zip(&signs[2..]).all(|(a, b)| a == b);
    let is_flat_matrix = n >= 9
        && n.isqrt().pow(2) == n
        && columns.iter().all(|column| matches!(column, Some(0 | 1)));
    Err(BoardError::new(match (has_empty_cell, are_pairs, is_flat_matrix) {
        (true, ..) => "a cell is empty: write -1 for a row without a queen",
        (_, true, _) => PAIRS,
        (.., true) => {
            "this looks like a matrix, and not like columns: write its rows on lines of their own, \
                                or give each queen with --queen"
        }
        _ => return Ok(()),
    }))
}

fn place(columns: &[Option<usize>]) -> Result<Board, BoardError> {
    let n = columns.len();
    if n == 0 {
        return Err(BoardError::new("the list is empty"));
    }
    let has = |column| columns.contains(&column);
    let first = usize::from(has(Some(n)) && !has(Some(0)) && !has(None));
    columns.iter().enumerate().try_fold(Board::new(n)?, |board, (row, &column)| {
        let Some(column) = column else { return Ok(board) };
        board.queen(row, column - first).map_err(|_| {
            let from_one = if has(None) { String::new() } else { format!(", or 1 to {n}") };
            let allowed = format!("in a list of {n}, they are 0 to {}{from_one}", n - 1);
            BoardError::new(format_args!("column {column} is off the board: {allowed}"))
        })
    })
}
