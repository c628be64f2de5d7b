//! What each line of a text is, by the line alone.

use super::captions::{could_describe_squares, has_word};
use super::tokens::{BARS, Line, OPENING, Token, is_digits, quoted};
use crate::board::BoardError;
use crate::board::formats::labels::Axis;
use crate::board::formats::{csplib, fen, grid};

/// What a program may call a board. Any other name might be that of something else, such as blocked squares.
const NAMES: [&str; 6] = ["q", "queens", "board", "solution", "output", "FEN"];

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A spreadsheet saves an empty row as its separators, so those are blank too.
    Blank,
    /// A fence of Markdown, or text that describes no squares.
    Caption,
    /// Text that might. It is an error.
    Data,
    /// A line that draws a border. If it has only dashes, it may be a row of open squares instead.
    Rule,
    /// As in `N = 4` or `4x4`.
    Size(usize),
    /// A bare number. Its place decides whether it is a size, a row, or a count.
    Number(usize),
    /// Part of the board. One that `starts` it has had a name in front.
    Squares { starts: bool },
    /// The start of a statement of `CSPLib`.
    Statement,
}

impl Role {
    /// This also takes the name off a line of the board.
    pub fn of(line: &mut Line) -> Self {
        let as_caption =
            |line: &Line| if could_describe_squares(line) { Self::Data } else { Self::Caption };
        let tokens = &line.tokens[..];
        let named = after_name(tokens);
        match (tokens, size(named.unwrap_or(tokens))) {
            ([], _) => Self::Blank,
            _ if line.text.starts_with("```") => as_caption(line),
            _ if is_rule(line) => Self::Rule,
            (_, Some(n)) => Self::Size(n),
            _ if csplib::starts_statement(tokens) => Self::Statement,
            ([only], _) if is_digits(only.text) && (only.text == "0" || !only.is_one_of("0")) => {
                Self::Number(only.text.parse().unwrap_or(usize::MAX))
            }
            _ if named.is_some_and(|rest| !starts_board(rest)) => as_caption(line),
            _ => {
                let board = without_numpy(named.unwrap_or(tokens));
                let is_header = Axis::of_header(&line.words().collect::<Vec<_>>()).is_some();
                let opens =
                    board.first().is_some_and(|it| it.is("[") || fen::has_only_pieces(it.text));
                if has_word(board) && !opens && !is_header {
                    // What follows a name that ends its line is not known to be the board.
                    let is_open =
                        line.text.matches('=').count() == 1 && line.text.ends_with(['=', '[', '{']);
                    return if is_open { Self::Data } else { as_caption(line) };
                }
                let starts = named.is_some();
                line.tokens = board.to_vec();
                line.tokens.iter_mut().take(starts.into()).for_each(|first| first.gap = "");
                Self::Squares { starts }
            }
        }
    }
}

/// The error for a line that is [`Role::Data`].
pub fn refusal(line: &Line) -> BoardError {
    let name = line.text.split_once(['=', ':']).filter(|_| after_name(&line.tokens).is_none());
    let naming = name.map_or(String::new(), |(name, _)| {
        let (name, names) = (quoted(name.trim()), NAMES.join(", "));
        format!(". {name} may not be the board: its name must be one of {names}")
    });
    line.error(format_args!(
        "this could describe squares, or a second board{naming}. Delete it, and give any squares in \
         the grid, or with --queen and --block"
    ))
}

fn is_rule(line: &Line) -> bool {
    const DASHES: [char; 3] = ['-', '=', '─'];
    let is_joint = |c: char| BARS.contains(c) || c.is_whitespace() || "+:┌┬┐├┼┤└┴┘".contains(c);
    let is_empty_cell =
        |pair: &[Token]| pair.iter().all(|it| it.is_one_of(BARS)) && !pair[1].gap.is_empty();
    !line.tokens.windows(2).any(is_empty_cell)
        && line.text.contains(DASHES)
        && line.text.chars().all(|c| DASHES.contains(&c) || is_joint(c))
}

/// The number in `N = 4`, `# n=4` or `4 x 4`.
fn size(tokens: &[Token]) -> Option<usize> {
    let text: String = tokens.iter().take(5).map(|token| token.text.to_lowercase() + " ").collect();
    let (left, right) = text.trim_start_matches('#').split_once(['=', ':', 'x', '×'])?;
    let (left, right) = (left.trim(), right.trim());
    let is_size = if text.contains(['=', ':']) { left == "n" } else { left == right };
    right.parse().ok().filter(|_| is_size && is_digits(right) && tokens.len() < 5)
}

/// What follows `board =` or `Solution 2:`.
fn after_name<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let sign = tokens.iter().position(|token| token.is_one_of("=:"))?;
    let name: String = tokens[..sign].iter().map(|token| token.text).collect();
    let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || "#_".contains(c));
    NAMES.iter().any(|known| name.eq_ignore_ascii_case(known)).then(|| &tokens[sign + 1..])
}

/// After a name, nothing or a single number is only a caption, as in `Queens: 8`.
fn starts_board(tokens: &[Token]) -> bool {
    let is_squares = |it: &Token| it.text.chars().all(|c| grid::is_mark(c) || c.is_ascii_digit());
    match without_numpy(tokens) {
        [] => false,
        [only] if is_digits(only.text) => false,
        all @ [first, ..] => {
            first.is("[")
                || fen::has_only_pieces(first.text)
                || all.iter().all(is_squares)
                || (first.is_one_of(OPENING) || first.is_one_of(BARS)) && !has_word(all)
        }
    }
}

/// A line of `array([[0, 1], [1, 0]], dtype=int8)`, without all that stands outside the square brackets.
fn without_numpy<'t, 'a>(mut tokens: &'t [Token<'a>]) -> &'t [Token<'a>] {
    if let [name, open, rest @ ..] = tokens
        && name.is("array")
        && open.is("(")
    {
        tokens = rest;
    }
    match tokens {
        [rest @ .., name, _, _, close] if name.is("dtype") && close.is(")") => rest,
        [.., inner, close] if inner.is("]") && close.is(")") && !tokens[0].is("(") => {
            &tokens[..tokens.len() - 1]
        }
        _ => tokens,
    }
}
