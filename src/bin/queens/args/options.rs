//! The options that several commands share.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use queens::checkpoint::Shards;
use queens::{Counter, Method, Simd};

use super::launcher;
use super::values::{self, Auto};
use crate::process::output::{print, print_json};
use crate::process::signals::Stopper;
use crate::terminal::Console;

/// The help text of a command: what it does, and then some examples.
macro_rules! examples {
    ($($line:literal),+ $(,)?) => {
        concat!("{about-with-newline}\nExamples:\n", $("  ", $line, "\n",)+ "\n{usage-heading} {usage}\n\n{all-args}{after-help}")
    };
}
pub(crate) use examples;

/// The instruction set.
#[derive(clap::Args)]
pub struct SimdOption {
    /// The instruction set
    #[arg(long, value_name = "SET", default_value = "auto", value_parser = values::simd(), ignore_case = true)]
    pub simd: Auto<Simd>,
}

impl SimdOption {
    pub fn apply<'a>(&self, counter: Counter<'a>) -> Counter<'a> {
        if let Some(simd) = self.simd.0 { counter.simd(simd) } else { counter }
    }
}

/// The method and the instruction set.
#[derive(clap::Args)]
pub struct MethodOptions {
    /// How to count; auto takes the fastest
    #[arg(long, default_value = "auto", value_parser = values::method(), ignore_case = true)]
    pub method: Auto<Method>,

    #[command(flatten)]
    pub simd: SimdOption,
}

impl MethodOptions {
    pub fn apply<'a>(&self, counter: Counter<'a>) -> Counter<'a> {
        let counter = self.simd.apply(counter);
        if let Some(method) = self.method.0 { counter.method(method) } else { counter }
    }
}

/// The threads and the memory.
#[derive(clap::Args)]
pub struct ResourceOptions {
    /// The number of threads [default: RAYON_NUM_THREADS, else all usable CPUs]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    pub threads: Option<usize>,

    #[command(flatten)]
    pub memory: MemoryOption,
}

impl ResourceOptions {
    pub fn apply<'a>(&self, counter: Counter<'a>) -> Result<Counter<'a>> {
        let counter = self.memory.apply(counter);
        match self.threads {
            Some(threads) => Ok(counter.threads(threads)),
            None => default_threads().map(|_| counter),
        }
    }
}

/// The limit on memory.
#[derive(clap::Args)]
pub struct MemoryOption {
    /// The most memory for all threads together, as in 800MB or 16GiB [default: what the machine allows]
    #[arg(long, value_name = "SIZE", value_parser = values::memory, allow_hyphen_values = true)]
    pub memory: Option<u64>,
}

impl MemoryOption {
    pub fn apply<'a>(&self, counter: Counter<'a>) -> Counter<'a> {
        if let Some(bytes) = self.memory { counter.memory(bytes) } else { counter }
    }
}

/// Of the sources of the default, only the variable can be out of range.
pub fn default_threads() -> Result<usize> {
    queens::default_threads().context("RAYON_NUM_THREADS is too large")
}

/// The options of runs that are spread over machines, or over time.
#[derive(clap::Args)]
#[group(id = "long_run")]
#[command(next_help_heading = "Long runs")]
pub struct LongRunOptions {
    /// Compute only the I-th of K shares, from 0, or a list such as 0-5,9/16; `auto` asks mpirun or srun
    #[arg(long, value_name = "I/K", value_parser = values::shards, allow_hyphen_values = true)]
    shard: Option<Auto<Shards>>,

    /// Stop within this time and exit 3, as in 11h30m, 11:30:00 or 1-12:00:00
    #[arg(long, value_name = "TIME", value_parser = values::duration, allow_hyphen_values = true)]
    pub time_limit: Option<Duration>,

    /// If time runs out before any unit is finished, exit 1 and not 3, so that a script need not try again
    #[arg(long)]
    require_progress: bool,

    /// Put this name in the records, in place of the host's
    #[arg(long, value_name = "NAME", value_parser = values::one_line)]
    label: Option<String>,
}

impl LongRunOptions {
    /// Starts to watch the signals and the time.
    pub fn stopper(&self) -> Result<Stopper> {
        let mut stopper = Stopper::within(self.time_limit)?;
        stopper.requires_progress = self.require_progress;
        Ok(stopper)
    }

    /// The shards that were asked for, if any. Unless it `shares` a folder with them, this warns if other
    /// processes are given the same.
    pub fn shards(&self, shares: bool, console: Console) -> Result<Option<Shards>> {
        let shards = match &self.shard {
            Some(Auto(Some(shards))) => return Ok(Some(shards.clone())),
            Some(Auto(None)) => Some(launcher::shard()?.into()),
            None => None,
        };
        if !shares {
            launcher::warn_of_equal_work(shards.is_some(), console);
        }
        Ok(shards)
    }

    pub fn apply<'a>(&self, counter: Counter<'a>) -> Counter<'a> {
        let deadline = self.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let counter = deadline.into_iter().fold(counter, Counter::expect_stop_at);
        self.label.iter().fold(counter, Counter::label)
    }
}

/// The output of a command that prints one report.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
}

impl ReportFormat {
    pub fn print(self, text: String, json: &serde_json::Value) -> Result<()> {
        if matches!(self, Self::Text) { print(text) } else { print_json(json) }
    }
}
