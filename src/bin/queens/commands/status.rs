//! `queens status`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use queens::checkpoint::{self, Shard};

use crate::args::options::{ReportFormat, examples};
use crate::keeping;
use crate::process::exit::incomplete_or_failed;
use crate::process::signals;
use crate::reports::{status, unfinished};
use crate::terminal::Console;

/// Show how far a checkpointed count has come, and its result once it is complete
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens count 18 --checkpoint q18",
    "queens status q18",
    "queens status",
    "queens status q18 --shards 4 --format json",
))]
pub struct Args {
    /// The checkpoint folders and files of one count; without any, list the unfinished counts in the state folder
    #[arg(value_name = "PATH")]
    sources: Vec<PathBuf>,

    /// List the unfinished and the unverified ones of K shards, as sbatch --array takes them
    #[arg(long, value_name = "K", requires = "sources", value_parser = clap::value_parser!(u64).range(1..=Shard::MAX_COUNT), allow_negative_numbers = true)]
    shards: Option<u64>,

    /// How to print the status
    #[arg(long, value_enum, default_value = "text", ignore_case = true)]
    format: ReportFormat,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        signals::exit_at_once()?;
        if self.sources.is_empty() {
            return self.list_unfinished(console);
        }
        show(&self.sources, self.shards, self.format, console)
    }

    fn list_unfinished(&self, console: Console) -> Result<()> {
        let with_parts = |folder: PathBuf| (keeping::parts(&folder), folder);
        let counts: Vec<_> = keeping::unfinished()?.into_iter().map(with_parts).collect();
        if counts.is_empty() {
            console.note("The state folder has no unfinished count.");
        }
        counts.iter().try_for_each(|(parts, folder)| {
            self.format.print(unfinished::text(folder, parts), &unfinished::json(folder, parts))
        })
    }
}

/// Prints the status of a count, and fails unless that is complete and sound.
pub fn show(
    sources: &[impl AsRef<Path>],
    shards: Option<u64>,
    format: ReportFormat,
    console: Console,
) -> Result<()> {
    let status = checkpoint::status(sources, |warning| console.warn(warning));
    let status = status.map_err(incomplete_or_failed)?;
    let printed = format.print(status::text(&status, shards), &status::json(&status, shards));
    status.count.map_err(incomplete_or_failed)?;
    printed
}
