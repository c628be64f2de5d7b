//! `queens map`.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;
use queens::Map;

use crate::args::board_options::{BoardOptions, Puzzle};
use crate::args::options::{MethodOptions, ResourceOptions, examples};
use crate::args::values;
use crate::narrator::warn_if_memory_is_short;
use crate::process::signals::{self, Stopper};
use crate::reports::map::Format;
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
    resources: ResourceOptions,

    #[command(flatten)]
    how: MethodOptions,

    #[command(flatten)]
    board: BoardOptions,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let puzzle = self.board.puzzle(self.n, console)?;
        let mut output =
            self.board.output(self.output.as_deref(), self.format.is_some(), console)?;
        let stopper = Stopper::install()?;
        let map = self.map(&puzzle, &stopper, console).map_err(|error| {
            let resume = self.checkpoint.as_ref().map(|_| shell::how_to_resume());
            stopper.explain(error, resume.as_deref().unwrap_or("There is no result."))
        })?;
        let squares = human::plural(map.distinct_squares, "distinct square");
        console.detail(format_args!("Counted {squares}, and the board."));
        if !output.is_draft() {
            signals::exit_at_once()?;
        }
        let text = self.format.unwrap_or(Format::Text).render(&map, output.is_stdout());
        output.write(text.as_bytes())?;
        output.finish()
    }

    fn map(&self, puzzle: &Puzzle, stopper: &Stopper, console: Console) -> Result<Map> {
        let display = OnceLock::new();
        let mut counter = (self.resources.apply(self.how.apply(puzzle.counter()))?)
            .cancel_token(stopper.cancel.clone())
            .on_warning(|warning| console.warn(warning))
            .on_start(|start| {
                warn_if_memory_is_short(start, console);
                display.get_or_init(|| {
                    ProgressDisplay::new(console, "map".into()).resuming_at(start.done_before)
                });
            })
            .on_progress(|progress| {
                if let Some(display) = display.get() {
                    display.update(progress.fraction);
                }
            });
        if let Some(folder) = &self.checkpoint {
            counter = counter.checkpoint(folder);
        }
        Ok(match self.row {
            Some(row) => counter.map(row..=row)?,
            None => counter.map(..)?,
        })
    }
}
