//! What a person should be told about a board that was read.

use super::{FENCE, Found, fen, grid, is_blank, raw_lines};
use crate::board::Board;

/// The most characters of a line that a warning quotes, and the most lines that get one each.
const QUOTED: usize = 80;
const NAMED_LINES: usize = 10;

/// A board, and how its text was understood. See [`Board::read`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reading {
    /// The board.
    pub board: Board,
    /// The format in words, such as "a grid".
    pub format: &'static str,
    /// The numbers, from 1, of the lines above and below the board that were not used.
    pub passed_over: Vec<usize>,
    /// What suggests that another board was meant, such as data in one of those lines.
    pub warnings: Vec<String>,
}

impl Reading {
    pub(super) fn of_parameters(board: Board) -> Self {
        Self {
            board,
            format: "a parameter file of CSPLib",
            passed_over: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub(super) fn new(Found { board, format, lines: used, size_line }: Found, text: &str) -> Self {
        let lines = raw_lines(text).map(|(number, line)| (number, line.trim_matches(is_blank)));
        let (unused, own): (Vec<_>, Vec<_>) = lines
            .filter(|&(number, line)| !line.is_empty() && Some(number) != size_line)
            .partition(|(number, line)| !used.contains(number) || line.starts_with(FENCE));
        let quote = |line: &str| line.chars().take(QUOTED).collect::<String>();

        let mut data = unused.iter().filter(|(_, line)| looks_like_data(line));
        let warning = |&(number, line): &(usize, &str)| {
            format!("line {number} is passed over, but looks like data: {}", quote(line))
        };
        let mut warnings: Vec<String> = data.by_ref().take(NAMED_LINES).map(warning).collect();
        if let more @ 1.. = data.count() {
            warnings.push(format!("so are {more} more"));
        }
        for (number, line) in
            own.iter().filter(|(_, line)| format == fen::NAME && fen::has_strange_fields(line))
        {
            warnings.push(format!(
                "line {number} is passed over after the FEN's squares: {}",
                quote(line)
            ));
        }
        let has_star_in_each_row =
            board.n() > 1 && board.blocked().map(|(row, _)| row).eq(0..board.n());
        if has_star_in_each_row && board.queens().next().is_none() {
            warnings.push("there is no Q, and one * in every row: * is a blocked square, so write Q for a queen".into());
        }
        let is_rule = |line: &str| line.chars().all(|c| c == '-');
        let has_dots = own.iter().any(|(_, line)| line.contains(['.', '0', '_']));
        for (number, _) in
            own.iter().filter(|(_, line)| format == grid::NAME && has_dots && is_rule(line))
        {
            warnings.push(format!(
                "line {number} is read as a row of open squares, but looks like a rule"
            ));
        }
        Self {
            board,
            format,
            passed_over: unused.iter().map(|&(number, _)| number).collect(),
            warnings,
        }
    }
}

/// Whether a line has a square's name, a list in brackets, two numbers in a row, or a row of a board.
fn looks_like_data(line: &str) -> bool {
    let words: Vec<&str> = line
        .split(|c: char| c.is_whitespace() || ",;()[]{}=|\"'`".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_number = |word: &str| is_digits(&word.trim_start_matches('-').replacen('.', "", 1));
    let is_square = |word: &str| {
        // As in chess, the queen's letter may come first.
        let rank = word.trim_start_matches(|c: char| c.is_ascii_alphabetic());
        let file = &word[..word.len() - rank.len()];
        (file.len() == 1 || file.len() == 2 && file.starts_with('Q'))
            && is_digits(rank)
            && rank.len() <= 2
    };
    let is_row = |word: &str| {
        word.contains(['Q', '*'])
            && word.contains(['.', '0', '_', '/'])
            && word.chars().all(|c| grid::is_mark(c) || c == '/' || c.is_ascii_digit())
    };
    let is_list =
        |inside: &str| inside.contains(|c: char| c.is_ascii_digit() || ",\"'".contains(c));
    let mut brackets =
        line.split(['[', '{']).skip(1).filter_map(|rest| rest.split([']', '}']).next());
    line.split(|c: char| !c.is_alphanumeric()).any(is_square)
        || words
            .windows(2)
            .any(|pair| pair.iter().all(|word| is_number(word.rsplit(':').next().unwrap_or(word))))
        || words.iter().any(|word| is_row(word))
        || brackets.any(is_list)
}
