//! The options that put queens and blocked squares on the board.

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use queens::{Board, Counter, MAX_N, Reading};
use same_file::Handle;

use super::values::{self, Rows, Sizes, Square};
use crate::process::exit::usage;
use crate::process::input::{file_within, text_within};
use crate::process::output::{Content, Output, regular_file};
use crate::terminal::{Console, human, shell};

/// The most bytes that a board's file can have.
const MAX_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Given queens and blocked squares (rows and columns count from 0)")]
pub struct BoardOptions {
    /// A given queen, as ROW,COLUMN or as in chess: 4,1 or b4; it repeats
    #[arg(long, value_name = "SQUARE", value_parser = values::square, allow_hyphen_values = true)]
    queen: Vec<Square>,

    /// A square that no queen may take; it repeats
    #[arg(long, value_name = "SQUARE", value_parser = values::square, allow_hyphen_values = true)]
    block: Vec<Square>,

    /// The queens of exactly these rows stand on dark squares, where row + column is even
    #[arg(long, value_name = "R,R,...", value_parser = values::rows, allow_hyphen_values = true)]
    dark_rows: Option<Rows>,

    /// A grid of . (open), * (blocked) and Q, a line of columns, a LeetCode array, a FEN or a .param file of CSPLib; - means stdin
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,

    /// Use only the first D of a .param file's excluded diagonals
    #[arg(long, value_name = "D", requires = "board", allow_negative_numbers = true)]
    diagonals: Option<usize>,
}

/// What a command is to work on.
pub struct Puzzle {
    pub n: usize,
    /// Without one, the board is empty.
    pub board: Option<Board>,
}

impl Puzzle {
    pub fn plain(n: usize) -> Self {
        Self { n, board: None }
    }

    pub fn counter<'a>(&self) -> Counter<'a> {
        self.board.as_ref().map_or(Counter::new(self.n), Counter::for_board)
    }
}

impl BoardOptions {
    pub fn are_given(&self) -> bool {
        self.queen.len() + self.block.len() > 0 || self.dark_rows.is_some() || self.board.is_some()
    }

    /// One puzzle for each size.
    pub fn puzzles(&self, sizes: Option<&Sizes>, console: Console) -> Result<Vec<Puzzle>> {
        match sizes {
            Some(Sizes::Range(_)) if self.are_given() => {
                Err(usage("given queens and blocked squares take one N, not a range"))
            }
            Some(Sizes::Range(range)) => Ok(range.clone().map(Puzzle::plain).collect()),
            Some(&Sizes::One(n)) => Ok(vec![self.puzzle(Some(n), console)?]),
            None => Ok(vec![self.puzzle(None, console)?]),
        }
    }

    pub fn puzzle(&self, n: Option<usize>, console: Console) -> Result<Puzzle> {
        match n.filter(|_| !self.are_given()) {
            None => self.board(n, console).map(|it| Puzzle { n: it.n(), board: Some(it) }),
            Some(n) if n <= MAX_N => Ok(Puzzle::plain(n)),
            Some(n) => Err(usage(format!(
                "n = {n} is too large: {}. For one solution, run `queens solve {n} --any`",
                values::allowed_sizes()
            ))),
        }
    }

    /// The board, which may be empty. It says at once if the given queens leave no solution.
    pub fn board(&self, n: Option<usize>, console: Console) -> Result<Board> {
        let mut board = match (&self.board, n) {
            (Some(path), _) => self.read(path, n, console)?,
            (None, Some(n)) => Board::new(n)?,
            (None, None) => return Err(usage("N is missing")),
        };
        for square in &self.queen {
            let (row, column) = square.on_board(board.n()).map_err(usage)?;
            board = board.queen(row, column)?;
        }
        for square in &self.block {
            let (row, column) = square.on_board(board.n()).map_err(usage)?;
            board = board.block(row, column)?;
        }
        if let Some(Rows(rows)) = &self.dark_rows {
            board = board.dark_rows(rows.iter().copied())?;
        }
        if let Some(conflict) = board.conflict() {
            console.warn(format_args!("there is no solution: {conflict}"));
        }
        Ok(board)
    }

    /// Where a command's `-o` sends its result. That must not be the board's file.
    pub fn output(&self, path: Option<&Path>) -> Result<Output> {
        Output::create(path.unwrap_or(Path::new("-")), self.input().as_slice(), Content::Other)
    }

    /// Tells the user how to go on after a stop. A board that came by a pipe is part of that command.
    pub fn how_to_resume(&self, puzzle: &Puzzle) -> String {
        let is_gone = |path: &PathBuf| {
            !path.is_file()
                || ["-", "/dev/stdin", "/dev/fd", "/proc"].iter().any(|it| path.starts_with(it))
        };
        let Some(board) = puzzle.board.as_ref().filter(|_| self.board.iter().any(is_gone)) else {
            return shell::how_to_resume();
        };
        let (mut given, mut words) = (shell::own_words(), Vec::new());
        while let Some(word) = given.next() {
            // The board that is printed has the diagonals in it.
            match word.split('=').next() {
                Some("--board") => words.push("--board -".into()),
                Some("--diagonals") => {}
                _ => words.push(shell::quoted(&word)),
            }
            if ["--board", "--diagonals"].contains(&word.as_str()) {
                given.next();
            }
        }
        let grid = shell::quoted(&format!("{board:#}"));
        let command = words.join(" ");
        format!("The finished units are saved. To resume, run:\n  echo {grid} | {command}")
    }

    fn input(&self) -> Option<Handle> {
        let path = self.board.as_deref()?;
        if path == Path::new("-") { Handle::stdin().ok() } else { regular_file(path) }
    }

    fn read(&self, path: &Path, n: Option<usize>, console: Console) -> Result<Board> {
        let (name, text) = match path == Path::new("-") {
            true => ("stdin".into(), text_within(io::stdin(), MAX_BYTES)),
            false => (path.display().to_string(), file_within(path, MAX_BYTES)),
        };
        let text = text.with_context(|| format!("cannot read {name}"))?;
        let text =
            text.ok_or_else(|| usage(format!("{name} is larger than 1 MB, which no board is")))?;
        let reading = Board::read(&text, self.diagonals);
        let reading = reading.map_err(|error| usage(format!("{name}: {error}")))?;
        tell(&reading, &name, console);
        let board = reading.board;
        match n {
            Some(n) if n != board.n() => {
                Err(usage(format!("N is {n}, but the board in {name} has {} rows", board.n())))
            }
            _ => Ok(board),
        }
    }
}

/// Says what was read, so that a misreading does not pass for a result.
fn tell(Reading { board, format, passed_over, .. }: &Reading, name: &str, console: Console) {
    const LISTED: usize = 10;
    let n = board.n();
    let queens = human::plural(board.queens().count(), "queen");
    let blocked = human::plural(board.blocked().count(), "blocked square");
    let numbers: Vec<String> = passed_over.iter().take(LISTED).map(usize::to_string).collect();
    let passed_over = match passed_over.len() {
        0 => String::new(),
        1 => format!(" Passed over line {}.", numbers[0]),
        2..=LISTED => format!(" Passed over lines {}.", numbers.join(", ")),
        all => format!(" Passed over lines {} and {} more.", numbers.join(", "), all - LISTED),
    };
    console.note(format_args!(
        "Read {format} from {name}: {n} by {n}, with {queens} and {blocked}.{passed_over}"
    ));
    console.detail(board);
}
