//! `queens estimate`.

use std::time::Duration;

use anyhow::Result;
use queens::Estimate;
use queens::internal::{Size, estimate, plan};
use serde_json::json;

use super::launch;
use crate::args::{MethodOptions, ReportFormat, examples};
use crate::output::{print, print_json};
use crate::signals::Stopper;
use crate::terminal::{self, Console, human};
use crate::values;

/// Tell what a count will cost, by timing a sample of it on one core
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens estimate 24 --time 1s",
    "queens estimate 27 --threads 512 --time 1s --format json",
))]
pub struct Args {
    /// The size of the board, from 0 to 32
    #[arg(value_name = "N", value_parser = values::size, allow_negative_numbers = true)]
    size: Size,

    /// The cores to give the wall time for, here or elsewhere [default: as for count]
    #[arg(short, long, value_name = "T", value_parser = clap::value_parser!(u32).range(1..), allow_negative_numbers = true)]
    threads: Option<u32>,

    #[command(flatten)]
    how: MethodOptions,

    /// Include the work of count --unique
    #[arg(long)]
    unique: bool,

    /// How long to sample
    #[arg(long, default_value = "20s", value_parser = values::duration_or_seconds, allow_hyphen_values = true)]
    time: Duration,

    /// Picks the sample
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,

    /// How to print the estimate
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: ReportFormat,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let stopper = Stopper::install()?;
        let threads = match self.threads {
            Some(threads) => threads as usize,
            None => launch::wanted_threads(None)?,
        };
        let (job, backend) = plan(self.size, self.how.method(), self.how.simd.get(), self.unique)?;
        if job.cost() > 1.0 {
            console.note(format_args!(
                "Timing a sample for up to {}.",
                human::time(self.time.as_secs_f64())
            ));
        }
        let found = estimate(&job, backend, self.time, self.seed, &stopper.cancel);
        let found = found.map_err(|error| stopper.explain(error, "There is no estimate."))?;
        match self.format {
            ReportFormat::Text => print(text(&found, threads)),
            ReportFormat::Json => print_json(&json!({
                "n": found.n,
                "method": found.method.name(),
                "simd": found.simd.name(),
                "core_seconds": found.core_seconds,
                "core_seconds_low": found.core_seconds_low,
                "core_seconds_high": found.core_seconds_high,
                "threads": threads,
                "wall_seconds": found.wall_seconds(threads),
                "memory_bytes": found.memory_bytes_per_thread * threads as u64,
                "memory_bytes_per_thread": found.memory_bytes_per_thread,
                "units": found.units,
                "samples": found.samples,
                "sliced": found.sliced,
            })),
        }
    }
}

fn text(found: &Estimate, threads: usize) -> String {
    let [core, low, high] =
        [found.core_seconds, found.core_seconds_low, found.core_seconds_high].map(human::time);
    let (interval, sample) = if found.sliced {
        (
            format!("95% interval: {low} to {high}"),
            format!("{} slices of units, since whole units last too long", found.samples),
        )
    } else if found.core_seconds_low == found.core_seconds_high {
        ("measured".into(), "the whole count".into())
    } else {
        (format!("95% interval: {low} to {high}"), human::plural(found.samples, "whole unit"))
    };
    let [each, all] =
        [1, threads as u64].map(|threads| human::bytes(found.memory_bytes_per_thread * threads));
    terminal::facts(&[
        ("count", format!("n = {} by the {} method on {}", found.n, found.method, found.simd)),
        ("core time", format!("{core} ({interval})")),
        (
            "wall time",
            format!(
                "{} on {}",
                human::time(found.wall_seconds(threads)),
                human::plural(threads, "thread")
            ),
        ),
        ("memory", format!("at most {all} ({each} a thread)")),
        ("units", found.units.to_string()),
        ("timed", sample),
    ])
}
