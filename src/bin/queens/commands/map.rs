//! `queens map`.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;
use queens::{Counter, Error, Map, Progress, Start};

use crate::args::board_options::{BoardOptions, Puzzle};
use crate::args::options::{MethodOptions, ResourceOptions, examples};
use crate::args::values;
use crate::keeping::{self, IsLong, Keeper};
use crate::narrator::warn_if_memory_is_short;
use crate::process::signals::{self, Stopper};
use crate::reports::map::Format;
use crate::terminal::{Console, ProgressDisplay, human};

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

    /// How to print the map [default: what the ending of FILE names, else text]
    #[arg(long, value_enum, ignore_case = true)]
    format: Option<Format>,

    /// Write to this file, which is replaced only once the map is complete
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Record the work in this folder, with one inside it for each square, and skip what they have
    #[arg(long, value_name = "DIR")]
    checkpoint: Option<PathBuf>,

    /// Keep no work in the state folder, as a map of over five minutes otherwise does
    #[arg(long, conflicts_with = "checkpoint")]
    no_checkpoint: bool,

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
        let output = self.board.output(self.output.as_deref())?;
        let format = self.format.or_else(|| output.format_by_ending()).unwrap_or(Format::Text);
        let stopper = Stopper::install()?;
        let counter = self.resources.apply(self.how.apply(puzzle.counter()))?;
        let counter = counter.cancel_token(stopper.cancel.clone());
        let counter = self.checkpoint.iter().fold(counter, Counter::checkpoint);
        let mut keeper = Keeper::new(self.folder_name(&puzzle), console);
        let map =
            keeper.run(&counter, &stopper.cancel, |it, is_long| self.map(it, is_long, console));
        let written = map.map_err(Into::into).and_then(|map| {
            let squares = human::plural(map.distinct_squares, "distinct square");
            console.detail(format_args!("Counted {squares}, and the board."));
            let text = format.render(&map, output.is_stdout());
            if !output.is_draft() {
                signals::exit_at_once()?;
            }
            output.finish(text.as_bytes())?;
            // Its rows add up to the board's count, which has been compared with a published one.
            Ok(puzzle.board.is_none() && counter.subject()?.published_solutions().is_some())
        });
        keeper.conclude(written.as_ref().copied());
        written.map(drop).map_err(|error| match self.checkpoint.is_some() || keeper.has_saved() {
            true => stopper.explain(error, &self.board.how_to_resume(&puzzle)),
            false => stopper.explain(error, "There is no result."),
        })
    }

    /// That of its folder in the state folder, if it may have one.
    fn folder_name(&self, puzzle: &Puzzle) -> Option<String> {
        let words = [
            Some(format!("map-{}", puzzle.n)),
            self.row.map(|row| format!("row-{row}")),
            self.how.method.0.map(|method| method.to_string()),
        ];
        let may_keep = self.checkpoint.is_none() && !self.no_checkpoint;
        may_keep.then(|| keeping::name_of(words.into_iter().flatten(), puzzle.board.as_ref()))
    }

    fn map(&self, counter: Counter, is_long: IsLong, console: Console) -> Result<Map, Error> {
        let display = OnceLock::new();
        let on_start = |start: &Start| {
            if !is_long.is_some_and(|is_long| is_long(start)) {
                warn_if_memory_is_short(start, console);
                let new = || ProgressDisplay::new(console, "map".into(), start.done_before, None);
                display.get_or_init(new);
            }
        };
        let show = |now: Progress| display.get().into_iter().for_each(|it| it.update(now.fraction));
        let counter: Counter = counter;
        let counter =
            counter.on_warning(|it| console.warn(it)).on_start(on_start).on_progress(show);
        self.row.map_or_else(|| counter.map(..), |row| counter.map(row..=row))
    }
}
