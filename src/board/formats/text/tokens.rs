//! Cutting a text into lines and tokens. This is the one place that says what separates squares.

use crate::board::BoardError;

pub const OPENING: &str = "[{(";
pub const CLOSING: &str = "]})";
pub const BARS: &str = "|│";

/// What a spreadsheet puts between its cells.
pub const COMMAS: [char; 2] = [',', ';'];

/// Those of JSON, of Python and of a word processor.
pub const QUOTES: [char; 6] = ['"', '\'', '“', '”', '‘', '’'];

/// Joining files leaves a byte-order mark in the middle. The other two come with a pasted chess piece.
const INVISIBLE: [char; 3] = ['\u{feff}', '\u{fe0e}', '\u{fe0f}'];

fn separates(c: char) -> bool {
    c.is_whitespace() || COMMAS.contains(&c) || QUOTES.contains(&c) || INVISIBLE.contains(&c)
}

fn is_sign(c: char) -> bool {
    [OPENING, CLOSING, BARS, "=:$"].iter().any(|signs| signs.contains(c))
}

/// A word, or a single sign.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// The separators before it.
    pub gap: &'a str,
    pub text: &'a str,
}

impl Token<'_> {
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_one_of(&self, signs: &str) -> bool {
        self.text.starts_with(|c| signs.contains(c))
    }

    pub fn is_word(&self) -> bool {
        !self.text.starts_with(is_sign)
    }
}

pub struct Line<'a> {
    /// From 1.
    pub number: usize,
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    /// The separators after the last token.
    pub end: &'a str,
}

/// All lines, whichever system or editor has ended them.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    const ENDS: [char; 7] = ['\n', '\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    let lines = text.split("\r\n").flat_map(|part| part.split(ENDS));
    (1..).zip(lines).map(|(number, text)| Line::new(number, text.trim_matches(INVISIBLE)))
}

impl<'a> Line<'a> {
    fn new(number: usize, text: &'a str) -> Self {
        let (mut tokens, mut end) = (Vec::new(), text);
        while let Some((start, first)) = end.char_indices().find(|&(_, c)| !separates(c)) {
            let (gap, rest) = end.split_at(start);
            let word_len = rest.find(|c| separates(c) || is_sign(c)).unwrap_or(rest.len());
            let (text, rest) = rest.split_at(word_len.max(first.len_utf8()));
            tokens.push(Token { gap, text });
            end = rest;
        }
        Self { number, text: text.trim(), tokens, end }
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.tokens.iter().filter(|token| token.is_word()).map(|token| token.text)
    }

    pub fn starts_with(&self, signs: &str) -> bool {
        self.tokens.first().is_some_and(|first| first.is_one_of(signs))
    }

    /// An error that quotes this line.
    pub fn error(&self, cause: impl std::fmt::Display) -> BoardError {
        BoardError::new(format_args!("{}: {cause}", quoted(self.text))).at(self.number)
    }
}

/// The start of a user's text, for a message.
pub fn quoted(text: &str) -> String {
    format!("{:?}", text.chars().take(60).collect::<String>())
}

pub fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
