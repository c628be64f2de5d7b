//! `queens map`.

use std::path::PathBuf;
use std::sync::Once;

use anyhow::Result;
use queens::{Board, CancelToken, Counter};

use crate::args::board_options::{BoardOptions, Puzzle};
use crate::args::options::{MemoryOption, MethodOptions, ThreadsOption, examples};
use crate::args::values;
use crate::narrator::warn_if_memory_is_short;
use crate::process::exit::usage;
use crate::process::signals::{self, Stopper};
use crate::reports::map::{Format, Map, Squares};
use crate::terminal::{Console, ProgressDisplay, human, shell};

/// Count the solutions that have a queen on each square
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens map 8",
    "queens map 12 --row 0 --checkpoint map12",
    "queens map 8 --queen b4",
    "queens map 10 --format svg -o ten.svg",
))]
pub struct Args {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = values::board_size, allow_negative_numbers = true, required_unless_present = "board")]
    n: Option<usize>,

    /// Only this row, from 0
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    row: Option<usize>,

    /// How to print the map [default: text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Write to this file, which is replaced only once the map is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Record the work in this folder, with one inside it for each square, and skip what they have
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    threads: ThreadsOption,

    #[command(flatten)]
    memory: MemoryOption,

    #[command(flatten)]
    how: MethodOptions,

    #[command(flatten)]
    board: BoardOptions,
}

/// One of a map's counts, and the name of its checkpoint.
type Task = (String, Puzzle);

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let puzzle = self.board.puzzle(self.n, console)?;
        let board = match &puzzle {
            &Puzzle::Plain(n) => Board::new(n)?,
            Puzzle::Board(board) => board.clone(),
        };
        let rows = match (self.row, board.n()) {
            (None, n) => 0..n,
            (Some(row), n) if row < n => row..row + 1,
            (Some(row), n) => {
                return Err(usage(format!("row {row} is off the board: it has {n} rows, from 0")));
            }
        };
        let mut output =
            self.board.output(self.output.as_deref(), self.format.is_some(), console)?;

        let squares = Squares::new(&board, rows);
        let task = |&(row, column): &(usize, usize)| {
            Ok((format!("{row}-{column}"), Puzzle::Board(board.clone().queen(row, column)?)))
        };
        let mut tasks = squares.distinct.iter().map(task).collect::<Result<Vec<Task>>>()?;
        console.detail(format_args!(
            "Counting {}, and the board.",
            human::plural(tasks.len(), "distinct square")
        ));
        tasks.push(("board".into(), puzzle));

        let stopper = Stopper::install()?;
        let mut counts = self.count(&tasks, &stopper.cancel, console).map_err(|error| {
            let resume = self.checkpoint.as_ref().map(|_| shell::how_to_resume());
            stopper.explain(error, resume.as_deref().unwrap_or("There is no result."))
        })?;
        let solutions = counts.pop().expect("the board's own count comes last");
        let map = Map::checked(board, &squares, &counts, solutions)?;
        if !output.is_draft() {
            signals::exit_at_once()?;
        }
        output.write(
            self.format.unwrap_or(Format::Text).render(&map, output.is_stdout()).as_bytes(),
        )?;
        output.finish()
    }

    /// Runs the counts in turn, each on all threads, under one progress bar.
    fn count(&self, tasks: &[Task], cancel: &CancelToken, console: Console) -> Result<Vec<u128>> {
        let new_display = |done_before: usize| {
            ProgressDisplay::new(console, "map".into())
                .resuming_at(done_before as f64 / tasks.len() as f64)
        };
        let (mut display, mut done_before, warned) = (new_display(0), 0, Once::new());
        let mut counts = Vec::new();
        for (done, (name, puzzle)) in tasks.iter().enumerate() {
            let share = |part: f64| {
                ((done - done_before) as f64 + part) / (tasks.len() - done_before) as f64
            };
            let counter =
                self.threads.apply(self.memory.apply(self.how.apply(puzzle.counter())))?;
            let folder = self.checkpoint.iter().map(|folder| folder.join(name));
            let count = (folder.fold(counter, Counter::checkpoint))
                .cancel_token(cancel.clone())
                .on_start(|start| warned.call_once(|| warn_if_memory_is_short(start, console)))
                .on_progress(|progress| display.update(share(progress.fraction)))
                .on_warning(|warning| console.warn(warning))
                .run()?;
            counts.push(count.solutions);
            if count.threads == 0 {
                // It was only read, so it must not set the pace.
                (display, done_before) = (new_display(done + 1), done + 1);
            } else {
                display.update(share(1.0));
            }
        }
        Ok(counts)
    }
}
