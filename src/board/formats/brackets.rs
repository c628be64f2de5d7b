//! A board in brackets: a list of columns, `LeetCode`'s array of rows, or a matrix.

use super::grid::{self, Row};
use super::text::tokens::{CLOSING, Line, OPENING, QUOTES, Token, is_digits};
use super::{KNOWN_FORMATS, Named, SECOND_BOARD, columns};
use crate::board::BoardError;

/// The words between an innermost pair of brackets, each with its line.
type List<'t, 'a> = Vec<(&'t Line<'a>, Token<'a>)>;

pub fn read(lines: &[&Line]) -> Result<Named, BoardError> {
    match &lists(lines)?[..] {
        [] => Err(BoardError::new("the list is empty").at(lines[0].number)),
        [list] if has_rows(list) => {
            let strings =
                list.chunk_by(|a, b| a.0.number == b.0.number && !b.1.gap.contains(QUOTES));
            let rows: Vec<Row> = strings.map(as_row).collect();
            Ok((grid::of_rows(&rows)?, "a LeetCode array"))
        }
        [list] => {
            columns::of_words(&list.iter().map(|it| it.1).collect::<Vec<_>>(), list[0].0.number)
        }
        lists @ [_, second, ..] => {
            let is_square = |(_, token): &(_, Token)| {
                let cell = grid::plain(token.text);
                cell.chars().count() == 1 && !cell.contains(|c| ('2'..='9').contains(&c))
            };
            match lists.iter().flatten().find(|word| !is_square(word)) {
                None => Ok((grid::of_rows(&lists.iter().map(|it| as_row(it)).collect::<Vec<_>>())?, "a matrix")),
                Some((line, _)) if lists.iter().all(|list| list.len() == 2 && !has_rows(list)) => {
                    Err(line.error(columns::PAIRS))
                }
                Some(_) if !lists[0].iter().all(is_square) && !second.iter().all(is_square) => {
                    Err(second[0].0.error(SECOND_BOARD))
                }
                Some((line, Token { text, .. })) => Err(line.error(format_args!(
                    "{text:.30} is no square of a matrix: write 0 or . for open, 1 or Q for a queen, and * for blocked"
                ))),
            }
        }
    }
}

fn as_row<'a>(words: &[(&Line, Token<'a>)]) -> Row<'a> {
    (words[0].0.number, words.iter().map(|(_, token)| token.text).collect())
}

/// Whether a list has strings, other than the numbers of columns.
fn has_rows(list: &List) -> bool {
    let is_column = |(_, token): &(_, Token)| is_digits(token.text) || token.is(columns::NO_QUEEN);
    let is_bits = |(_, token): &(_, Token)| token.text.chars().all(grid::is_mark);
    let squares: usize = list.iter().map(|(_, token)| token.text.len()).sum();
    let strings = list.iter().filter(|(_, token)| token.gap.contains(QUOTES)).count();
    strings > 0
        && (!list.iter().all(is_column)
            || list.iter().all(is_bits) && (squares > strings || strings == 1))
}

/// The innermost lists. They must all lie equally deep, and side by side in one pair of brackets or in none.
fn lists<'t, 'a>(lines: &[&'t Line<'a>]) -> Result<Vec<List<'t, 'a>>, BoardError> {
    let (mut lists, mut open) = (Vec::<List>::new(), Vec::new());
    // How deep the lists lie, whether one is being read, and whether the brackets around them have closed.
    let (mut depth, mut is_in_list, mut has_ended) = (None, false, false);
    for (line, &token) in lines.iter().flat_map(|&it| std::iter::repeat(it).zip(&it.tokens)) {
        let opening = OPENING.find(token.text).filter(|_| token.text.len() == 1);
        let is_sound = if let Some(kind) = opening {
            if has_ended {
                return Err(line.error(SECOND_BOARD));
            }
            open.push(kind);
            !is_in_list
        } else if token.is_one_of(CLOSING) {
            let is_empty =
                !std::mem::take(&mut is_in_list) && depth.is_some_and(|depth| depth <= open.len());
            has_ended |= depth.is_some_and(|depth| depth > open.len());
            let is_its_pair = open.pop() == CLOSING.find(token.text);
            is_its_pair && !is_empty && (depth.is_some() || open.is_empty())
        } else {
            if !std::mem::replace(&mut is_in_list, true) {
                lists.push(Vec::new());
            }
            lists.last_mut().expect("one was just started").push((line, token));
            token.is_word() && !open.is_empty() && *depth.get_or_insert(open.len()) == open.len()
        };
        if !is_sound {
            let (text, why) =
                (token.text.escape_debug().to_string(), "is out of place among the brackets");
            return Err(line.error(format_args!("{text:.30} {why}. {KNOWN_FORMATS}")));
        }
    }
    match lines.last().filter(|_| !open.is_empty()) {
        Some(last) => Err(last.error("a closing bracket is missing")),
        None => Ok(lists),
    }
}
