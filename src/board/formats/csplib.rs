//! The parameter files of `CSPLib`'s problems 79 and 80.

use std::iter::Peekable;

use super::text::roles::{Role, refusal};
use super::text::tokens::{Line, Token, quoted};
use super::{Reading, with_roles};
use crate::board::{Board, BoardError};

const NAMES: [&str; 5] = ["n", "numdiags", "init", "blocks", "diags"];

/// A value, and the line on which it stands.
type Placed<T> = (usize, T);

/// What a file says.
#[derive(Default)]
struct Parameters {
    n: Option<Placed<usize>>,
    numdiags: Option<Placed<usize>>,
    init: Option<Vec<Placed<[usize; 2]>>>,
    blocks: Option<Vec<Placed<[usize; 2]>>>,
    diags: Option<Vec<Placed<[usize; 2]>>>,
}

/// A title such as "N queens" sets nothing.
pub fn starts_statement(tokens: &[Token]) -> bool {
    let sets = |rest: &[Token]| rest.first().is_none_or(|it| it.is("be") || it.is_one_of("=:$"));
    match tokens {
        [first, rest @ ..] if first.is("language") => {
            rest.iter().any(|it| it.is("essence") || it.is("letting"))
        }
        [first, rest @ ..] if first.is("letting") => sets(rest.get(1..).unwrap_or_default()),
        [first, rest @ ..] => NAMES.iter().any(|name| first.is(name)) && sets(rest),
        [] => false,
    }
}

/// `n = 4` may also stand above a board of another format.
pub fn is_meant(lines: &[(Role, Line)]) -> bool {
    let is_squares = |(role, line): &(Role, Line)| {
        matches!(role, Role::Squares { .. }) && !line.starts_with("$")
    };
    let could_be_rows =
        lines.iter().filter(|(role, _)| matches!(role, Role::Number(_) | Role::Rule));
    let is_alone = !lines.iter().any(is_squares) && could_be_rows.count() < 2;
    lines.iter().any(|(role, line)| {
        starts_statement(&line.tokens) && (*role == Role::Statement || is_alone)
    })
}

pub fn read(lines: &[(Role, Line)], diagonals: Option<usize>) -> Result<Reading, BoardError> {
    let (parameters, passed_over) = Parameters::read(lines)?;
    let format = "a parameter file of CSPLib";
    Ok(Reading { board: parameters.board(diagonals)?, format, passed_over })
}

impl Board {
    /// Reads a parameter file of `CSPLib`'s problems 79 and 80. It has `n`, and given queens (`init`, from
    /// 0), blocked squares (`blocks`, from 1) or excluded diagonals (`diags`). Of those it uses the
    /// first `diagonals`, or else the file's `numdiags`, or else all.
    ///
    /// # Errors
    ///
    /// Names the line and the cause.
    pub fn from_csplib(text: &str, diagonals: Option<usize>) -> Result<Self, BoardError> {
        read(&with_roles(text), diagonals).map(|reading| reading.board)
    }
}

impl Parameters {
    fn board(self, diagonals: Option<usize>) -> Result<Board, BoardError> {
        let Self { n, numdiags, init, blocks, diags } = self;
        let (line, n) = n.ok_or_else(|| BoardError::new("n is missing"))?;
        let mut board = Board::new(n).map_err(|error| error.at(line))?;
        for (line, [row, column]) in init.unwrap_or_default() {
            board = board.queen(row, column).map_err(|error| error.at(line))?;
        }
        for (line, [row, column]) in blocks.unwrap_or_default() {
            let cause =
                format!("the square {row},{column} is off the board: blocks count from 1 to {n}");
            let off_board = |_| BoardError::new(cause).at(line);
            board = board.block(row.wrapping_sub(1), column.wrapping_sub(1)).map_err(off_board)?;
        }

        let diags = diags.unwrap_or_default();
        let wanted = diagonals.or(numdiags.map(|(_, count)| count));
        if let Some(wanted) = wanted.filter(|&wanted| wanted > diags.len()) {
            let listed = diags.len();
            let error =
                BoardError::new(format!("{wanted} diagonals are asked for, but it lists {listed}"));
            return Err(match (numdiags, diagonals) {
                (Some((line, _)), None) => error.at(line),
                _ => error,
            });
        }
        let mut used = diags.into_iter().take(wanted.unwrap_or(usize::MAX));
        used.try_fold(board, |board, (line, diagonal)| {
            exclude(board, diagonal).map_err(|error| error.at(line))
        })
    }
}

/// Type 1 is row + column = k, and type 0 is row - column + n - 1 = k.
fn exclude(board: Board, [k, kind]: [usize; 2]) -> Result<Board, BoardError> {
    let n = board.n();
    if kind > 1 || k >= (2 * n).saturating_sub(1) {
        let rule = "the first is below 2n - 1, and the second 0 or 1";
        return Err(BoardError::new(format!("[{k}, {kind}] is no diagonal: {rule}")));
    }
    let mut rows = k.saturating_sub(n - 1)..=k.min(n - 1);
    rows.try_fold(board, |board, row| {
        board.block(row, if kind == 1 { k - row } else { n - 1 - (k - row) })
    })
}

impl Parameters {
    /// Also returns the numbers of the margins.
    fn read(lines: &[(Role, Line)]) -> Result<(Self, Vec<usize>), BoardError> {
        let words =
            lines.iter().flat_map(|(_, line)| code(line).iter().map(|it| (line.number, it.text)));
        let mut words = Words { words: words.peekable(), line: 0 };
        let (mut parameters, mut margins) = (Self::default(), Vec::new());
        while let Some(&(next, _)) = words.words.peek() {
            // A line with `=` may be a misspelt statement.
            let (role, line) = &lines[next - 1];
            let is_code =
                next == words.line || line.text.contains('=') || starts_statement(code(line));
            match role {
                Role::Data if !is_code => return Err(refusal(line)),
                Role::Caption | Role::Rule | Role::Number(_) if !is_code => {
                    while words.words.next_if(|&(line, _)| line == next).is_some() {}
                    margins.push(next);
                    continue;
                }
                _ => {}
            }
            words.skip("letting");
            let name = words.next()?.to_lowercase();
            let line = words.line;
            if !NAMES.contains(&name.as_str()) {
                return Err(words.unexpected(&name, "n, init, blocks, diags or numdiags"));
            }
            words.skip_type();
            if !words.skip("be") {
                words.expect("=")?;
            }
            let was_set = match name.as_str() {
                "n" => parameters.n.replace((line, words.number()?)).is_some(),
                "numdiags" => parameters.numdiags.replace((line, words.number()?)).is_some(),
                "init" => parameters.init.replace(words.pairs()?).is_some(),
                "blocks" => parameters.blocks.replace(words.pairs()?).is_some(),
                _ => parameters.diags.replace(words.pairs()?).is_some(),
            };
            if was_set {
                return Err(BoardError::new(format_args!("{name} is set twice")).at(line));
            }
        }
        Ok((parameters, margins))
    }
}

/// A line without its comment, and without the name of the language.
fn code<'t, 'a>(line: &'t Line<'a>) -> &'t [Token<'a>] {
    let code = line.tokens.split(|token| token.is("$")).next().unwrap_or_default();
    match code.iter().position(|token| token.is("letting")) {
        _ if !code.first().is_some_and(|first| first.is("language")) => code,
        Some(rest) => &code[rest..],
        None if code.iter().any(|token| token.is_one_of("=[")) => code,
        None => &[],
    }
}

struct Words<I: Iterator> {
    words: Peekable<I>,
    /// That of the last word taken.
    line: usize,
}

impl<'a, I: Iterator<Item = Placed<&'a str>>> Words<I> {
    fn next(&mut self) -> Result<&'a str, BoardError> {
        let ended = || BoardError::new("the file ends in the middle of a value").at(self.line);
        let (line, word) = self.words.next().ok_or_else(ended)?;
        self.line = line;
        Ok(word)
    }

    /// Takes the next word if it is this one.
    fn skip(&mut self, word: &str) -> bool {
        let taken = self.words.next_if(|(_, next)| next.eq_ignore_ascii_case(word));
        taken.inspect(|&(line, _)| self.line = line).is_some()
    }

    fn unexpected(&self, word: &str, expected: &str) -> BoardError {
        BoardError::new(format_args!("expected {expected}, not {}", quoted(word))).at(self.line)
    }

    fn expect(&mut self, sign: &str) -> Result<(), BoardError> {
        let word = self.next()?;
        if word == sign { Ok(()) } else { Err(self.unexpected(word, &format!("{sign:?}"))) }
    }

    fn number(&mut self) -> Result<usize, BoardError> {
        let word = self.next()?;
        word.parse().map_err(|_| self.unexpected(word, "a whole number from 0"))
    }

    /// Passes over a type, as in `letting n : int(1..9) = 8`.
    fn skip_type(&mut self) {
        const OF_TYPES: [&str; 9] = ["int", "matrix", "indexed", "by", "of", "[", "]", "(", ")"];
        let is_type = |&(_, word): &Placed<&str>| {
            OF_TYPES.iter().any(|known| word.eq_ignore_ascii_case(known)) || is_bound(word)
        };
        if self.skip(":") {
            while self.words.next_if(is_type).is_some() {}
        }
    }

    /// Takes the end of a list, if that is next. It may have an index domain, as in `;int(1..2)]`.
    fn ends_list(&mut self) -> Result<bool, BoardError> {
        if !self.skip("int") {
            return Ok(self.skip("]"));
        }
        if self.skip("(") {
            while self.words.next_if(|&(_, word)| is_bound(word)).is_some() {}
            self.expect(")")?;
        }
        self.expect("]").map(|()| true)
    }

    /// Reads `[[1, 2], [3, 4]]`.
    fn pairs(&mut self) -> Result<Vec<Placed<[usize; 2]>>, BoardError> {
        let mut pairs = Vec::new();
        self.expect("[")?;
        while !self.ends_list()? {
            self.expect("[")?;
            let pair = [self.number()?, self.number()?];
            pairs.push((self.line, pair));
            if !self.ends_list()? {
                self.expect("]")?;
            }
        }
        Ok(pairs)
    }
}

/// Whether a word is part of a range such as `0..n-1`.
fn is_bound(word: &str) -> bool {
    let without_names = word.to_ascii_lowercase().replace("numdiags", "");
    without_names.chars().all(|c| c.is_ascii_digit() || ".+-*n".contains(c))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_layout_counts_its_squares_as_csplib_does() {
        let diags = "n = 3\nnumdiags = 2\ndiags = [[1, 1], [4, 0], [2, 0]]";
        for (text, diagonals, grid) in [
            ("letting n =  3\nletting init =  [[0, 1]]", None, ".Q./.../..."),
            (
                "\u{feff}language ESSENCE' 1.0\r\nLetting N be 3 $ rows\r\nblocks=[[1,2],\r\n[3,3],\r\n]",
                None,
                ".*./.../..*",
            ),
            (diags, None, ".*./*../*.."),
            (diags, Some(3), "**./**./*.*"),
            (diags, Some(0), ".../.../..."),
            ("n = 3", Some(0), ".../.../..."),
            ("language ESSENCE' 1.0 letting n : int(1..9) be 3", None, ".../.../..."),
            (
                "n = 3 letting init : matrix indexed by [int(1..1), int(1..2)] of int(0..n-1) = \
                 [[0,1;int(1..2)];int(1..1)] letting blocks = [;int()]",
                None,
                ".Q./.../...",
            ),
        ] {
            assert_eq!(Board::from_csplib(text, diagonals), grid.parse(), "{text}");
        }
    }

    #[test]
    fn a_bad_file_names_the_line_and_the_cause() {
        for (text, message) in [
            (
                "n = 3\nblocks = [[1,1],\n[0,1]]",
                "line 3: the square 0,1 is off the board: blocks count from 1",
            ),
            ("n = 3\ninit = [[3,0]]", "line 2: the square 3,0 is off the board"),
            ("n = 3\ndiags = [[5,0]]", "line 2: [5, 0] is no diagonal"),
            ("n = 3\nnumdiags = 1", "line 2: 1 diagonals are asked for, but it lists 0"),
            ("n = 3\ninit = [[1,", "line 2: the file ends"),
            ("n = 3\nn = 3", "line 2: n is set twice"),
            ("n = -3", "line 1: expected a whole number from 0, not \"-3\""),
            ("\nn = 65", "line 2: n = 65 is too large"),
            ("m = 3", "line 1: expected n, init"),
            ("", "n is missing"),
        ] {
            let error = Board::from_csplib(text, None).unwrap_err().to_string();
            assert!(error.starts_with(message), "{error}");
        }
    }
}
