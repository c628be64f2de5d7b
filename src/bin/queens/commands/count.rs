//! `queens count`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use queens::checkpoint::Shard;
use queens::{CancelToken, Counter};

use crate::board_options::{BoardOptions, Puzzle};
use crate::exit::usage;
use crate::narrator::Narrator;
use crate::options::{LongRunOptions, MethodOptions, ThreadsOption, examples};
use crate::reports::counts::{self, Format, Printer};
use crate::signals::Stopper;
use crate::terminal::{Console, human, shell};
use crate::values::{self, Sizes};

/// Count the solutions
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens count 12",
    "queens count 4..16 --format csv",
    "queens count 14 --method backtrack --threads 2",
    "queens count 8 --unique",
    "queens count 8 --queen 3,1 --queen 4,3",
    "queens count 18 --checkpoint q18 --shard 0/4",
))]
#[command(mut_group("long_run", |group| group.requires("checkpoint")))]
pub struct Args {
    /// The size of the board, from 0 to 32, or a range such as 4..16 with both ends included
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true, required_unless_present = "board")]
    sizes: Option<Sizes>,

    #[command(flatten)]
    threads: ThreadsOption,

    #[command(flatten)]
    how: MethodOptions,

    /// Count solutions that are rotations or reflections of each other as one
    #[arg(long)]
    unique: bool,

    /// How to print the result
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: Format,

    /// Record each finished unit of work in this folder, and skip those that it has
    #[arg(long, value_name = "DIR", help_heading = "Long runs")]
    checkpoint: Option<PathBuf>,

    #[command(flatten)]
    long_run: LongRunOptions,

    #[command(flatten)]
    board: BoardOptions,
}

const ADVICE: &str =
    "`queens estimate` tells more exactly, and --checkpoint DIR lets you stop and resume.";

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        // Reading a board from stdin comes first, so that Ctrl-C simply ends it.
        let puzzles = self.board.puzzles(self.sizes.as_ref(), console)?;
        let stopper = Stopper::install()?;
        stopper.stop_within(self.long_run.time_limit)?;
        let (folder, is_range) =
            (self.checkpoint.as_deref(), matches!(self.sizes, Some(Sizes::Range(_))));
        if is_range && folder.is_some() {
            return Err(usage("--checkpoint takes one N, not a range: a folder holds one count"));
        }
        let shard = self.long_run.shard()?;
        let mut printer = Printer::new(self.format, is_range, folder.is_some());
        let outcome = puzzles.iter().try_for_each(|puzzle| {
            let counter = self.counter(puzzle, &stopper.cancel)?;
            match shard.zip(folder) {
                Some((shard, folder)) => count_shard(counter, shard, folder, &stopper, console),
                None => count(counter, folder, &mut printer, &stopper, console),
            }
        });
        let consequence = folder.map_or("There is no result.".into(), |_| shell::how_to_resume());
        outcome.map_err(|error| stopper.explain(error, &consequence))
    }

    fn counter(&self, puzzle: &Puzzle, cancel: &CancelToken) -> Result<Counter<'static>> {
        let counter =
            self.how.apply(puzzle.counter()).unique(self.unique).cancel_token(cancel.clone());
        self.threads.apply(self.checkpoint.iter().fold(counter, Counter::checkpoint))
    }
}

fn count(
    counter: Counter,
    folder: Option<&Path>,
    printer: &mut Printer,
    stopper: &Stopper,
    console: Console,
) -> Result<()> {
    let advice = if folder.is_none() { ADVICE } else { "" };
    let outcome = Narrator::new(console, folder, advice).tell(counter, stopper, |it| it.run());
    if let Some((folder, 0)) = folder.zip(counts::computed(&outcome).map(|count| count.threads)) {
        let folder = folder.display();
        console.note(format_args!(
            "The count was already finished: the result is read from {folder}."
        ));
    }
    let count = printer.print(outcome)?;
    console.detail(format_args!(
        "n = {}: took {}; check against the published count: {}",
        count.n,
        human::time(count.elapsed.as_secs_f64()),
        count.check
    ));
    Ok(())
}

fn count_shard(
    counter: Counter,
    shard: Shard,
    folder: &Path,
    stopper: &Stopper,
    console: Console,
) -> Result<()> {
    Narrator::new(console, Some(folder), "").tell(counter, stopper, |it| it.run_shard(shard))?;
    let folder = shell::quoted(&folder.to_string_lossy());
    console.note(format_args!(
        "Shard {shard} is finished. `queens status {folder}` has the count once all are."
    ));
    Ok(())
}
