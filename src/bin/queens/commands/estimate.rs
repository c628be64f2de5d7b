//! `queens estimate`.

use std::time::Duration;

use anyhow::Result;
use queens::{Counter, Error, Estimate};

use crate::args::board_options::BoardOptions;
use crate::args::options::{MemoryOption, MethodOptions, ReportFormat, default_threads, examples};
use crate::args::values::{self, Sizes};
use crate::process::signals::Stopper;
use crate::reports::estimate;
use crate::terminal::{Console, human};

/// Tell what a count will cost, by timing a sample of it
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens estimate 24 --time 1s",
    "queens estimate 24 --all-cores --time 1s",
    "queens estimate 27 --threads 512 --time 1s --format json",
))]
pub struct Args {
    /// The size of the board, from 0 to 32, or a range such as 24..30
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true, required_unless_present = "board")]
    sizes: Option<Sizes>,

    /// The cores to give the wall time for, here or elsewhere [default: as for count]
    #[arg(short, long, value_name = "T", value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    threads: Option<u32>,

    /// Sample on all those threads at once, here, so that hyperthreads and shared memory count
    #[arg(long)]
    all_cores: bool,

    #[command(flatten)]
    how: MethodOptions,

    #[command(flatten)]
    memory: MemoryOption,

    /// Include the work of count --unique
    #[arg(long)]
    unique: bool,

    /// How long to sample, for each N
    #[arg(long, default_value = "20s", value_parser = values::duration_or_seconds, allow_hyphen_values = true)]
    time: Duration,

    /// Picks the sample
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,

    /// How to print the estimate
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: ReportFormat,

    #[command(flatten)]
    board: BoardOptions,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let puzzles = self.board.puzzles(self.sizes.as_ref(), console)?;
        let stopper = Stopper::install()?;
        let threads = self.threads.map_or_else(default_threads, |threads| Ok(threads as usize))?;
        let notice = format!("Timing a sample for up to {}.", human::time(self.time.as_secs_f64()));
        for (done, puzzle) in puzzles.iter().enumerate() {
            let counter = self.how.apply(puzzle.counter()).unique(self.unique);
            let counter = counter.cancel_token(stopper.cancel.clone());
            let found = console.note_if_slow(&notice, || self.estimate(counter, threads));
            let found = found.map_err(|error| stopper.explain(error, "There is no estimate."))?;
            let fit = found.threads_timed.unwrap_or(threads);
            if fit < threads {
                console.warn(format!("memory is short: only {fit} of the {threads} threads fit"));
            }
            let text = if done > 0 { "\n" } else { "" }.to_owned() + &estimate::text(&found, fit);
            self.format.print(text, &estimate::json(&found, fit))?;
            if let Some(time) = estimate::time_to_narrow(&found, self.time) {
                let advice = format!("About --time {time} would narrow it to a factor of three.");
                console.note(format_args!("The interval is wide. {advice}"));
            }
        }
        Ok(())
    }

    fn estimate(&self, counter: Counter, threads: usize) -> Result<Estimate, Error> {
        // Unless they are to run, the threads may be those of many machines, and matter only as sharers of `--memory`.
        let sets_threads =
            if self.all_cores { self.threads.is_some() } else { self.memory.memory.is_some() };
        let counter =
            self.memory.apply(if sets_threads { counter.threads(threads) } else { counter });
        match self.all_cores {
            true => counter.estimate_on_threads(self.time, self.seed),
            false => counter.estimate(self.time, self.seed),
        }
    }
}
