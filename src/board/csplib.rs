//! The parameter files of `CSPLib`'s problems 79 and 80.

use std::iter::Peekable;

use super::error::BoardError;
use super::given::Board;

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

impl Board {
    /// Reads a parameter file of `CSPLib`'s problems 79 and 80. It has `n`, and given queens (`init`, from
    /// 0), blocked squares (`blocks`, from 1) or excluded diagonals (`diags`). Of those it uses the
    /// first `diagonals`, or else the file's `numdiags`, or else all.
    ///
    /// # Errors
    ///
    /// Names the line and the cause.
    pub fn from_csplib(text: &str, diagonals: Option<usize>) -> Result<Self, BoardError> {
        let Parameters { n, numdiags, init, blocks, diags } = Parameters::read(text)?;
        let (line, n) = n.ok_or_else(|| BoardError::new("n is missing"))?;
        let mut board = Self::new(n).map_err(|error| error.at(line))?;
        for (line, [row, column]) in init.unwrap_or_default() {
            board = board.queen(row, column).map_err(|error| error.at(line))?;
        }
        for (line, [row, column]) in blocks.unwrap_or_default() {
            let off_board = |_| {
                let cause = format!(
                    "the square {row},{column} is off the board: blocks count from 1 to {n}"
                );
                BoardError::new(cause).at(line)
            };
            board = board.block(row.wrapping_sub(1), column.wrapping_sub(1)).map_err(off_board)?;
        }

        let (has_diags, diags) = (diags.is_some(), diags.unwrap_or_default());
        let wanted = diagonals.or(numdiags.map(|(_, count)| count));
        if wanted.is_some_and(|wanted| !has_diags || wanted > diags.len()) {
            let (wanted, listed) = (wanted.unwrap_or(0), diags.len());
            let error =
                BoardError::new(format!("{wanted} diagonals are asked for, but it lists {listed}"));
            return Err(numdiags
                .filter(|_| diagonals.is_none())
                .into_iter()
                .fold(error, |error, (line, _)| error.at(line)));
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
        let cause = format!(
            "[{k}, {kind}] is no diagonal: the first is below 2n - 1, and the second 0 or 1"
        );
        return Err(BoardError::new(cause));
    }
    let mut rows = k.saturating_sub(n - 1)..=k.min(n - 1);
    rows.try_fold(board, |board, row| {
        board.block(row, if kind == 1 { k - row } else { n - 1 - (k - row) })
    })
}

impl Parameters {
    fn read(text: &str) -> Result<Self, BoardError> {
        let (mut parameters, mut words) =
            (Self::default(), Words { words: words(text).peekable(), line: 1 });
        while words.words.peek().is_some() {
            words.skip("letting");
            let name = words.next()?.to_lowercase();
            let line = words.line;
            if !["n", "numdiags", "init", "blocks", "diags"].contains(&name.as_str()) {
                return Err(words.unexpected(&name, "n, init, blocks, diags or numdiags"));
            }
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
        Ok(parameters)
    }
}

/// The words and the signs, without comments and the line that names the language.
fn words(text: &str) -> impl Iterator<Item = Placed<&str>> {
    let is_sign = |c: char| "[],=".contains(c);
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
    let code = lines.map(|(line, text)| (line, text.split('$').next().unwrap_or(text).trim()));
    code.filter(|(_, code)| !code.starts_with("language ")).flat_map(move |(line, code)| {
        let pieces = code.split_whitespace().flat_map(move |word| word.split_inclusive(is_sign));
        let parted = pieces.flat_map(move |piece| {
            <[_; 2]>::from(piece.split_at(piece.find(is_sign).unwrap_or(0)))
        });
        parted.filter(|word| !word.is_empty()).map(move |word| (line, word))
    })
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
        self.words.next_if(|(_, next)| next.eq_ignore_ascii_case(word)).is_some()
    }

    fn unexpected(&self, word: &str, expected: &str) -> BoardError {
        let word: String = word.chars().take(30).collect();
        BoardError::new(format_args!("expected {expected}, not {word:?}")).at(self.line)
    }

    fn expect(&mut self, sign: &str) -> Result<(), BoardError> {
        let word = self.next()?;
        if word == sign { Ok(()) } else { Err(self.unexpected(word, &format!("{sign:?}"))) }
    }

    fn number(&mut self) -> Result<usize, BoardError> {
        let word = self.next()?;
        word.parse().map_err(|_| self.unexpected(word, "a whole number from 0"))
    }

    /// Reads `[[1, 2], [3, 4]]`, which may have a comma after its last pair.
    fn pairs(&mut self) -> Result<Vec<Placed<[usize; 2]>>, BoardError> {
        let mut pairs = Vec::new();
        self.expect("[")?;
        while !self.skip("]") {
            self.expect("[")?;
            let first = self.number()?;
            self.expect(",")?;
            let second = self.number()?;
            pairs.push((self.line, [first, second]));
            self.expect("]")?;
            self.skip(",");
        }
        Ok(pairs)
    }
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
