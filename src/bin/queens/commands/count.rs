//! `queens count`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use queens::checkpoint::{Shard, Shards};
use queens::{CancelToken, Check, Count, Counter, Error, Route, Subject};
use same_file::Handle;

use crate::args::board_options::{BoardOptions, Puzzle};
use crate::args::options::{LongRunOptions, MethodOptions, ResourceOptions, examples};
use crate::args::values::{self, Sizes};
use crate::keeping::{self, Keeper};
use crate::narrator::Narrator;
use crate::process::exit::usage;
use crate::process::signals::Stopper;
use crate::reports::counts::{self, Format, Printer};
use crate::terminal::{Console, human, shell};

/// Count the solutions
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens count 12",
    "queens count 4..16 --format csv",
    "queens count 14 --method backtrack --threads 2",
    "queens count 8 --unique",
    "queens count 8 --queen 3,1 --queen 4,3",
    "queens count 18 --checkpoint q18 --shard 0/4",
    "queens count 16 --shard 0-5,9/16 --print-records",
))]
#[command(mut_group("long_run", |group| group.requires("records")))]
pub struct Args {
    /// The size of the board, from 0 to 32, or a range such as 4..16 with both ends included
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true, required_unless_present = "board")]
    sizes: Option<Sizes>,

    #[command(flatten)]
    resources: ResourceOptions,

    #[command(flatten)]
    how: MethodOptions,

    /// Count solutions that are rotations or reflections of each other as one
    #[arg(long)]
    unique: bool,

    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,

    /// Record each finished unit of work in this folder, and share the work with all other runs on it
    #[arg(long, value_name = "DIR", group = "records", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,

    // The options after these come under their heading too.
    #[command(flatten)]
    long_run: LongRunOptions,

    /// Keep no work in the state folder, as a count of over five minutes otherwise does
    #[arg(long, conflicts_with = "checkpoint")]
    no_checkpoint: bool,

    /// Write the records of the units to stdout, and keep no folder
    #[arg(long, group = "records", conflicts_with = "format")]
    print_records: bool,

    /// Print the records of the other route, which verify those of a first run
    #[arg(long, requires = "print_records", conflicts_with = "checkpoint")]
    flipped: bool,

    /// Print no records for the units that this file or folder has; with --flipped, that it has by that route
    #[arg(long, value_name = "PATH", requires = "print_records", conflicts_with = "checkpoint")]
    skip: Option<PathBuf>,

    #[command(flatten)]
    board: BoardOptions,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        // Reading a board from stdin comes first, so that Ctrl-C simply ends it.
        let puzzles = self.board.puzzles(self.sizes.as_ref(), console)?;
        let stopper = self.long_run.stopper()?;
        let (folder, is_range) =
            (self.checkpoint.as_deref(), matches!(self.sizes, Some(Sizes::Range(_))));
        if is_range && folder.is_some() {
            return Err(usage("--checkpoint takes one N, not a range: a folder holds one count"));
        }
        if is_range && self.print_records {
            return Err(usage("--print-records takes one N, not a range: a file holds one count"));
        }
        let is_recorded = folder.is_some() || self.print_records;
        let shards =
            if is_recorded { self.long_run.shards(folder.is_some(), console)? } else { None };
        let mut printer = Printer::new(self.format, is_range, folder.is_some());
        puzzles.iter().try_for_each(|puzzle| {
            let counter = self.counter(puzzle, &stopper.cancel)?;
            let may_keep = !is_recorded && !self.no_checkpoint;
            // All defaults for the method are settled here, so that a folder changes none.
            let subject = may_keep.then(|| counter.subject()).transpose()?;
            let counter = subject.iter().fold(counter, |counter, it| counter.method(it.method()));
            let mut keeper = Keeper::new(subject.map(|it| self.folder_name(&it)), console);
            let outcome = match shards.as_ref().zip(folder) {
                _ if self.print_records => self.print(counter, shards.clone(), &stopper, console),
                Some((shards, folder)) => count_shards(counter, shards, folder, &stopper, console),
                None => {
                    let outcome = keeper.run(&counter, &stopper.cancel, |counter, is_long| {
                        Narrator::new(console, folder, is_long)
                            .tell(counter, &stopper, |it| it.run())
                    });
                    note_if_only_read(&outcome, folder.or(keeper.folder()), console);
                    let printed = printer.print(outcome);
                    keeper.conclude(printed.as_ref().map(|count| count.check == Check::Matches));
                    printed.map(|count| describe(&count, console))
                }
            };
            let consequence = || match (folder.is_some() || keeper.has_saved(), self.print_records)
            {
                (true, _) => self.board.how_to_resume(puzzle),
                (_, true) => "The records of the finished units are printed.".into(),
                _ => "There is no result.".into(),
            };
            outcome.map_err(|error| stopper.explain(error, &consequence()))
        })
    }

    fn folder_name(&self, subject: &Subject) -> String {
        let unique = if self.unique { "-unique" } else { "" };
        let name = format!("count-{}-{}{unique}", subject.n(), subject.method());
        keeping::name_of([name], subject.board())
    }

    fn counter(&self, puzzle: &Puzzle, cancel: &CancelToken) -> Result<Counter<'static>> {
        let counter =
            self.how.apply(puzzle.counter()).unique(self.unique).cancel_token(cancel.clone());
        let counter = self.resources.apply(self.long_run.apply(counter))?;
        Ok(if let Some(folder) = &self.checkpoint { counter.checkpoint(folder) } else { counter })
    }

    fn print(
        &self,
        counter: Counter,
        shards: Option<Shards>,
        stopper: &Stopper,
        console: Console,
    ) -> Result<()> {
        let shards = shards.unwrap_or(Shard::WHOLE.into());
        let route = if self.flipped { Route::Flipped } else { Route::Direct };
        // The standard library's own stdout hides the error of one that is not open for writing.
        let stdout = Handle::stdout().context("cannot write the records")?;
        let print = |counter: &Counter| counter.write_records(&shards, route, stdout.as_file());
        let counter = if let Some(records) = &self.skip { counter.skip(records) } else { counter };
        Ok(Narrator::new(console, self.skip.as_deref(), None).tell(counter, stopper, print)?)
    }
}

fn note_if_only_read(outcome: &Result<Count, Error>, folder: Option<&Path>, console: Console) {
    let is_read = counts::computed(outcome).is_some_and(|count| count.threads == 0);
    if let Some(folder) = folder.filter(|_| is_read).map(Path::display) {
        console.note(format!("The count was already finished: the result is read from {folder}."));
    }
}

fn describe(count: &Count, console: Console) {
    let (Count { n, solutions, check, .. }, time) =
        (count, human::time(count.elapsed.as_secs_f64()));
    console.detail(format!("n = {n}: took {time}; check against the published count: {check}"));
    if let Some((half, quarter)) = count.half_turn.zip(count.quarter_turn) {
        console.detail(format_args!(
            "n = {n}: of {solutions} solutions, a half turn leaves {half} unchanged, and a quarter turn {quarter}"
        ));
    }
}

fn count_shards(
    counter: Counter,
    shards: &Shards,
    folder: &Path,
    stopper: &Stopper,
    console: Console,
) -> Result<()> {
    Narrator::new(console, Some(folder), None)
        .tell(counter, stopper, |it| it.run_shards(shards))?;
    let folder = shell::quoted_path(folder);
    let finished = match shards.iter().nth(1) {
        None => format!("Shard {shards} is finished"),
        Some(_) => format!("Shards {shards} are finished"),
    };
    console.note(format_args!("{finished}. `queens status {folder}` has the count once all are."));
    Ok(())
}
