//! `queens merge`.

use std::path::PathBuf;

use anyhow::Result;
use queens::checkpoint::merge;

use crate::args::options::examples;
use crate::process::signals::Stopper;
use crate::terminal::{Console, human};

/// Pack many checkpoint files into one, and leave the old ones as they are
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens count 18 --checkpoint here --shard 0/2",
    "queens count 18 --checkpoint there --shard 1/2",
    "queens merge here there -o whole",
))]
pub struct Args {
    /// The checkpoint folders and files of one count
    #[arg(value_name = "PATH", required = true)]
    sources: Vec<PathBuf>,

    /// The folder for the new file
    #[arg(short, long, value_name = "NEWDIR")]
    output: PathBuf,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let stopper = Stopper::install()?;
        let merged = merge(&self.sources, &self.output, &stopper.cancel, |it| console.warn(it));
        let merged = merged.map_err(|error| stopper.explain(error, "No file was written."))?;
        let (records, files) =
            (human::plural(merged.records, "record"), human::plural(merged.files, "file"));
        console.note(format_args!("Packed {records} from {files} into {}.", merged.path.display()));
        Ok(())
    }
}
