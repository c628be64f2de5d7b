//! The commands, and the options that several of them share.

use std::time::Duration;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use queens::internal::Shard;
use queens::{Method, Simd};

use crate::commands::{bench, compare, count, estimate, help_files, merge, solve, status, verify};
use crate::launcher;
use crate::values::{self, Auto};

/// The help text of a command: its examples first.
macro_rules! examples {
    ($($line:literal),+ $(,)?) => {
        concat!("Examples:\n", $("  ", $line, "\n",)+ "\n{about-with-newline}\n{usage-heading} {usage}\n\n{all-args}{after-help}")
    };
}
pub(crate) use examples;

/// Count the solutions of the N-Queens puzzle, fast and exactly.
#[derive(Parser)]
#[command(name = "queens", version, max_term_width = 100)]
#[command(help_template = examples!("queens count 12", "queens solve 6", "queens estimate 24 --time 1s"))]
#[command(after_help = "Exit codes: 0 done, 1 a wrong result or another failure, 2 bad usage, \
                        3 incomplete, 130 Ctrl-C, 143 SIGTERM.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,

    /// Print only results, warnings and errors
    #[arg(short, long, global = true, conflicts_with = "verbose", display_order = 900)]
    pub quiet: bool,

    /// Also say what runs, and how long it took
    #[arg(short, long, global = true, display_order = 901)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    Count(count::Args),
    Solve(solve::Args),
    Estimate(estimate::Args),
    Status(status::Args),
    Verify(verify::Args),
    Merge(merge::Args),
    Bench(bench::Args),
    Compare(compare::Args),
    Completions(help_files::Completions),
    Man(help_files::Man),
}

impl Cli {
    pub fn parse_or_exit() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            let words: Vec<_> = std::env::args_os()
                .skip(1)
                .map(|word| word.to_string_lossy().into_owned())
                .collect();
            let command = words.iter().find(|word| !word.starts_with('-'));
            if error.kind() == ErrorKind::InvalidSubcommand
                && command.is_some_and(|word| values::sizes(word).is_ok())
            {
                let hint = format!(
                    "a command is missing: did you mean `queens count {}`?",
                    words.join(" ")
                );
                Self::command().error(ErrorKind::InvalidSubcommand, hint).exit();
            }
            error.exit()
        })
    }
}

/// The instruction set.
#[derive(clap::Args)]
pub struct SimdOption {
    /// The instruction set
    #[arg(long, value_name = "SET", default_value = "auto", value_parser = values::simd(), ignore_case = true)]
    simd: Auto<Simd>,
}

impl SimdOption {
    pub fn get(&self) -> Option<Simd> {
        self.simd.0
    }
}

/// The method and the instruction set.
#[derive(clap::Args)]
pub struct MethodOptions {
    /// How to count; auto takes the fastest
    #[arg(long, default_value = "auto", value_parser = values::method(), ignore_case = true)]
    method: Auto<Method>,

    #[command(flatten)]
    pub simd: SimdOption,
}

impl MethodOptions {
    pub fn method(&self) -> Option<Method> {
        self.method.0
    }
}

/// The number of threads.
#[derive(clap::Args)]
pub struct ThreadsOption {
    /// The number of threads [default: RAYON_NUM_THREADS, else all usable CPUs]
    #[expect(clippy::doc_markdown, reason = "this is help text")]
    #[arg(short, long, value_name = "T", value_parser = values::threads, allow_negative_numbers = true)]
    pub threads: Option<usize>,
}

/// The options of runs that are spread over machines, or over time.
#[derive(clap::Args)]
#[group(id = "long_run")]
#[command(next_help_heading = "Long runs")]
pub struct LongRunOptions {
    /// Compute only the I-th of K shares, from 0; `auto` takes both numbers from mpirun or srun
    #[arg(long, value_name = "I/K", value_parser = values::shard, allow_hyphen_values = true)]
    shard: Option<Auto<Shard>>,

    /// Stop within this time and exit 3, as in 11h30m, 11:30:00 or 1-12:00:00
    #[arg(long, value_name = "TIME", value_parser = values::duration, allow_hyphen_values = true)]
    pub time_limit: Option<Duration>,
}

impl LongRunOptions {
    pub fn shard(&self) -> Result<Option<Shard>> {
        self.shard.map(|Auto(shard)| shard.map_or_else(launcher::shard, Ok)).transpose()
    }
}

/// The output of a command that prints one report.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum ReportFormat {
    Text,
    Json,
}
