//! Text above or below a board. It is passed over only if nothing in it could describe squares.

use super::tokens::{Line, Token, is_digits};
use crate::board::formats::grid::is_mark;

/// How the words start with which one speaks of squares.
const OF_SQUARES: [&str; 9] =
    ["row", "column", "rank", "square", "cell", "diag", "numdiag", "block", "forbid"];
const ORDINALS: [&str; 4] = ["first", "second", "third", "last"];

/// Whether some tokens have a real word. `Q`, `x` and `o` may be squares.
pub fn has_word(tokens: &[Token]) -> bool {
    let is_word =
        |run: &str| run.chars().nth(1).is_some() && run.contains(|c| !"QqXxOo".contains(c));
    tokens.iter().flat_map(|token| token.text.split(|c: char| !c.is_alphabetic())).any(is_word)
}

pub fn could_describe_squares(line: &Line) -> bool {
    let is_number =
        |token: &Token| is_digits(&token.text.trim_start_matches('-').replacen('.', "", 1));
    let mut in_brackets =
        line.text.split(['[', '{']).skip(1).flat_map(|it| it.split([']', '}']).next());
    line.text.split(|c: char| !c.is_alphanumeric()).any(is_square)
        || line.words().any(is_rows)
        || line.tokens.windows(2).any(|pair| pair.iter().all(is_number))
        || in_brackets.any(|list| list.contains(|c: char| c.is_ascii_digit() || ",\"'".contains(c)))
        || speaks_of_squares(&line.text.to_lowercase())
}

/// As in `b4`, `Qb4` and `r0c1`.
fn is_square(word: &str) -> bool {
    let shape = word.replace(|c: char| c.is_ascii_digit(), "9").replace("99", "9");
    let shape = shape.strip_prefix('Q').filter(|rest| rest.len() > 1).unwrap_or(&shape);
    matches!(shape.as_bytes(), [file, b'9'] if file.is_ascii_alphabetic())
        || shape.eq_ignore_ascii_case("r9c9")
}

/// One row of a grid, or several of a grid or a FEN. A date has too few parts for that.
fn is_rows(word: &str) -> bool {
    let has_piece = word.contains(['Q', '*']) && word.contains(['.', '0', '_', '-', '/']);
    word.chars().all(|c| is_mark(c) || c == '/' || c.is_ascii_digit())
        && (has_piece || word.matches('/').count() >= 3)
}

/// Whether it speaks of squares by number, or announces some, as `blocked:` does.
fn speaks_of_squares(text: &str) -> bool {
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()).collect();
    let is_of_squares = |at: usize| match words[at..] {
        // This is the name of a puzzle.
        ["blocked" | "diagonals", "queens" | "n" | "nqueens", ..] => false,
        ["col" | "cols", ..] | ["queen" | "queens", "at", ..] => true,
        _ => OF_SQUARES.iter().any(|start| words[at].starts_with(start)),
    };
    let has_number =
        text.contains(char::is_numeric) || words.iter().any(|it| ORDINALS.contains(it));
    has_number && (0..words.len()).any(is_of_squares)
        || text.ends_with(':')
            && words.first() == Some(&"blocked")
            && (0..words.len()).all(is_of_squares)
}
