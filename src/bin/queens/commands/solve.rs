//! `queens solve`.

use std::path::PathBuf;
use std::task::Poll;
use std::time::{Duration, Instant};

use anyhow::Result;
use queens::{Board, CancelToken, MAX_BOARD_N, MAX_N, Solution, Solutions};

use crate::args::board_options::{BoardOptions, Puzzle};
use crate::args::options::examples;
use crate::args::values;
use crate::process::exit::usage;
use crate::process::output::Output;
use crate::process::signals::{self, Stopper};
use crate::reports::solutions::{Format, MAX_SVG_BOARDS};
use crate::terminal::{Console, ProgressDisplay, human};

/// Print the solutions, for an empty board in lexicographic order
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens solve 6",
    "queens solve 4 --format leetcode",
    "queens solve 20 --limit 3 --format columns",
    "queens solve 8 --unique --format svg -o eight.svg",
    "queens solve 8 --queen 3,1 --block 0,4",
    "queens solve 64 --any --format columns",
))]
pub struct Args {
    /// The size of the board, from 0 to 32, or to 64 with --any or a board
    #[arg(value_name = "N", value_parser = size, allow_negative_numbers = true, required_unless_present = "board")]
    n: Option<usize>,

    /// How to print the boards [default: what the ending of FILE names, else board]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Stop after the first K
    #[arg(long, value_name = "K", allow_negative_numbers = true)]
    limit: Option<u64>,

    /// Print one solution, whichever is found first; far quicker than --limit 1 on a large board
    #[arg(long, conflicts_with_all = ["limit", "unique"])]
    any: bool,

    /// Keep only the least solution of each family under rotation and reflection
    #[arg(long)]
    unique: bool,

    /// Write to this file, which is replaced only once the output is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// How to search; both find the same boards
    #[arg(long, value_enum, default_value = "backtrack", ignore_case = true)]
    method: Search,

    #[command(flatten)]
    board: BoardOptions,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Search {
    /// Bitmask backtracking
    Backtrack,
    /// The textbook solver that checks each new queen against all earlier ones
    Rows,
}

fn size(text: &str) -> Result<usize, String> {
    values::board_size(text).map_err(|_| {
        format!("N must be a whole number from 0 to {MAX_N}, or to {MAX_BOARD_N} with --any, given queens or blocked squares")
    })
}

/// Where the solutions of a board go.
struct Listing {
    board: Board,
    /// How many will be written, for the layout of a sheet and for the progress bar only.
    expected: u64,
    output: Output,
    console: Console,
}

const NO_SOLUTION: &str = "This board has no solution.";

/// The output is written when it has this many bytes, or is this old.
const CHUNK_BYTES: usize = 32 * 1024;
const CHUNK_AGE: Duration = Duration::from_millis(50);

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        if self.any {
            return self.write_any(console);
        }
        let puzzle = self.board.puzzle(self.n, console)?;
        let output = self.board.output(self.output.as_deref())?;
        let format = self.format(&output);
        let (mut solutions, expected) = self.solutions(&puzzle, format)?;
        let n = puzzle.n;
        if format == Format::Svg && self.limit.is_none() && expected > MAX_SVG_BOARDS {
            let why = format!("n = {n} has over {MAX_SVG_BOARDS} boards, too many for one sheet");
            return Err(usage(why + ": add --limit K"));
        }
        // With nothing to clear away, a signal must also end a write that waits for a slow reader.
        let stopper = match output.is_draft() {
            true => Stopper::install()?,
            false => signals::exit_at_once().map(|()| Stopper::default())?,
        };
        let board = puzzle.board.clone().map_or(Board::new(n), Ok)?;
        let listing = Listing { board, expected, output, console };
        let written = self.write(listing, || solutions.search_briefly(), &stopper.cancel);
        let written = written.map_err(|error| stopper.explain(error, "No file was written."))?;
        if written == 0 && self.limit != Some(0) {
            let why = format!("any {n} queens on a {n} by {n} board attack each other");
            let for_plain = format!("There is no solution: {why}.");
            console.note(if puzzle.board.is_some() { NO_SOLUTION } else { &for_plain });
        }
        console.detail(format_args!("Wrote {}.", human::plural(written, "solution")));
        Ok(())
    }

    fn write_any(&self, console: Console) -> Result<()> {
        if matches!(self.method, Search::Rows) {
            return Err(usage("--any has a search of its own, and does not take the rows method"));
        }
        let board = self.board.board(self.n, console)?;
        let output = self.board.output(self.output.as_deref())?;
        // No file is touched before the search has ended.
        signals::exit_at_once()?;
        let mut found = board.any_solution();
        let listing = Listing { board, expected: found.is_some().into(), output, console };
        if self.write(listing, || Poll::Ready(found.take()), &CancelToken::new())? == 0 {
            console.note(NO_SOLUTION);
        }
        Ok(())
    }

    fn format(&self, output: &Output) -> Format {
        let is_json = output.ending().is_some_and(|ending| ending == "json");
        let by_ending = if is_json { Some(Format::Leetcode) } else { output.format_by_ending() };
        self.format.or(by_ending).unwrap_or(Format::Board)
    }

    /// The search, and how many solutions will be written.
    fn solutions(&self, puzzle: &Puzzle, format: Format) -> Result<(Solutions, u64)> {
        let (n, limit) = (puzzle.n, self.limit.unwrap_or(u64::MAX));
        match (&puzzle.board, self.method) {
            (Some(_), _) if self.unique => Err(usage("--unique needs an empty board")),
            (Some(_), Search::Rows) => {
                Err(usage("the rows method does not take given queens or blocked squares"))
            }
            (Some(board), Search::Backtrack) => {
                // Nobody has published how many there are, and a sheet must know before it starts.
                let most = self.limit.unwrap_or(MAX_SVG_BOARDS + 1);
                let found = || (0..most).zip(board.solutions()).count() as u64;
                Ok((board.solutions(), if format == Format::Svg { found() } else { limit }))
            }
            (None, search) => {
                // The empty board has one solution and one family, as n = 1 has.
                let it = queens::Counter::new(n.max(1)).subject()?;
                let all =
                    if self.unique { it.published_unique() } else { it.published_solutions() };
                let solutions = match search {
                    Search::Backtrack => queens::solutions(n)?,
                    Search::Rows => Solutions::by_rows(n)?,
                };
                Ok((solutions, all.map_or(limit, |all| all.min(limit.into()) as u64)))
            }
        }
    }

    /// Returns the number of boards written.
    fn write(
        &self,
        Listing { board, expected, mut output, console }: Listing,
        mut search_briefly: impl FnMut() -> Poll<Option<Solution>>,
        cancel: &CancelToken,
    ) -> Result<u64> {
        let n = board.n();
        let mut writer = self.format(&output).writer(board, expected, output.is_stdout());
        // There is no progress to show toward an end that is unknown.
        let display = (!output.is_stdout() && expected < u64::MAX)
            .then(|| ProgressDisplay::new(console, format!("n = {n}"), 0.0, None));
        // The least of a family has its first queen in the left half.
        let is_too_far = |it: &Solution| it.columns().next().is_some_and(|first| 2 * first >= n);
        let (mut chunk, mut written, mut chunk_started) = (Vec::new(), 0, Instant::now());
        while Some(written) != self.limit {
            match search_briefly() {
                Poll::Ready(None) => break,
                Poll::Ready(Some(solution)) if self.unique && is_too_far(&solution) => break,
                Poll::Ready(Some(solution)) => {
                    if !self.unique || solution.is_canonical() {
                        writer.board(&solution, written, &mut chunk);
                        written += 1;
                    }
                    if chunk.len() < CHUNK_BYTES {
                        continue;
                    }
                }
                Poll::Pending if chunk_started.elapsed() < CHUNK_AGE => continue,
                Poll::Pending => {}
            }
            if cancel.is_cancelled() {
                return Err(queens::Error::Cancelled.into());
            }
            output.write(&chunk)?;
            chunk.clear();
            chunk_started = Instant::now();
            display.iter().for_each(|display| display.update(written as f64 / expected as f64));
        }
        writer.end(written, &mut chunk);
        output.finish(&chunk).map(|()| written)
    }
}
