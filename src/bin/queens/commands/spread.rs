//! `queens spread`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use queens::checkpoint::{Shard, Shards};
use queens::{Counter, Route};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::status;
use crate::args::board_options::{BoardOptions, Puzzle};
use crate::args::options::{MethodOptions, ReportFormat, ResourceOptions, examples};
use crate::args::values;
use crate::process::exit::usage;
use crate::process::signals::Stopper;
use crate::spread::{HostsFile, Platform, Programs, Site, organise};
use crate::terminal::{Console, ProgressDisplay, shell};

/// Count on machines that are reached by ssh, and share no disk
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens spread 26 q26 hosts",
    "queens spread verify q26 hosts",
    "queens spread 30 500-999/1000 q30 hosts --program linux-aarch64=queens-arm",
))]
#[command(override_usage = "queens spread [OPTIONS] <N> [SHARDS] <DIR> <HOSTS>")]
pub struct Args {
    /// The size of the board, or `verify` to compute the units of DIR by the other route
    #[arg(value_name = "N", value_parser = goal, allow_negative_numbers = true)]
    goal: Goal,

    /// Only these shards, as in 0-5,9/16, if any; the checkpoint folder, on this machine; and a file with a machine on each line, or `:` for this one, which may be edited during the run
    #[arg(value_name = "[SHARDS] DIR HOSTS", required = true)]
    places: Vec<PathBuf>,

    /// The program for machines of another kind than this one, as in linux-aarch64=FILE; it repeats
    #[arg(long, value_name = "SYSTEM-ARCH=FILE", value_parser = program)]
    program: Vec<(Platform, PathBuf)>,

    /// Start a machine anew that says nothing for this long
    #[arg(long, value_name = "TIME", default_value = "10m", value_parser = values::duration, allow_hyphen_values = true)]
    silence: Duration,

    /// Stop all machines within this time and exit 3, as in 11h30m, 11:30:00 or 1-12:00:00
    #[arg(long, value_name = "TIME", value_parser = values::duration, allow_hyphen_values = true)]
    time_limit: Option<Duration>,

    /// Count solutions that are rotations or reflections of each other as one
    #[arg(long)]
    unique: bool,

    /// Compute by the other route, as `verify` does
    #[arg(long)]
    flipped: bool,

    /// Put this name in all records, in place of the names in HOSTS
    #[arg(long, value_name = "NAME", value_parser = values::one_line)]
    label: Option<String>,

    #[command(flatten, next_help_heading = "On each machine")]
    resources: ResourceOptions,

    #[command(flatten)]
    how: MethodOptions,

    #[command(flatten)]
    board: BoardOptions,
}

#[derive(Clone, Copy)]
enum Goal {
    Count(usize),
    Verify,
}

const PLACES: &str = "after N come the shards, if any, the folder, and the file of machines";

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let ((shards, of), folder, hosts) = match &self.places[..] {
            [folder, hosts] => ((Shard::WHOLE.into(), None), folder, hosts),
            [list, folder, hosts] => (shards(&list.to_string_lossy())?, folder, hosts),
            _ => return Err(usage(PLACES)),
        };
        let hosts = HostsFile::read(hosts)?;
        let programs = Programs::read(&self.program)?;
        let (counter, puzzle) = self.counter(folder, console)?;
        let stopper = Stopper::within(self.time_limit)?;

        let is_flipped = self.flipped || matches!(self.goal, Goal::Verify);
        let relay =
            counter.relay(&shards, if is_flipped { Route::Flipped } else { Route::Direct })?;
        if relay.look()? {
            // If the shards have no unit at all, the folder must still say what it counts.
            counter.run_shards(&shards)?;
        } else {
            let writable = fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
            writable.with_context(|| format!("cannot write to the folder {}", folder.display()))?;
            allow_many_files();
            let label = format!("n = {}", counter.subject()?.n());
            let display = ProgressDisplay::new(console, label, relay.share_done(), None);
            let resources = [
                self.resources.memory.memory.map(|bytes| format!(" --memory {bytes}B")),
                self.how.simd.simd.0.map(|simd| format!(" --simd {simd}")),
            ];
            let site = Site {
                relay,
                programs,
                label: self.label.clone(),
                threads: self.resources.threads,
                resources: resources.into_iter().flatten().collect(),
                patience: self.silence,
                console,
            };
            let resume =
                puzzle.map_or_else(shell::how_to_resume, |it| self.board.how_to_resume(&it));
            let outcome = organise(&site, hosts, &display, &stopper.cancel);
            outcome.map_err(|error| stopper.explain(error, &resume))?;
        }
        status::show(&[folder], of, ReportFormat::Text, console)
    }

    /// The count, without the options that are meant for the machines, and the puzzle if the user has given one.
    fn counter(&self, dir: &Path, console: Console) -> Result<(Counter<'static>, Option<Puzzle>)> {
        let on_warning = move |warning: &_| console.warn(warning);
        let counter = match self.goal {
            Goal::Count(n) => Counter::new(n),
            Goal::Verify => Counter::from_checkpoint(dir, on_warning)?,
        };
        let n = match self.goal {
            Goal::Count(n) => Some(n),
            // The folder then refuses any other board than its own.
            Goal::Verify => Some(counter.subject()?.n()).filter(|_| self.board.are_given()),
        };
        let puzzle = n.map(|n| self.board.puzzle(Some(n), console)).transpose()?;
        let counter = puzzle.as_ref().map_or(counter, Puzzle::counter);
        let counter = self.how.method.0.into_iter().fold(counter, Counter::method);
        let counter = self.label.iter().fold(counter, Counter::label);
        Ok((counter.checkpoint(dir).unique(self.unique).on_warning(on_warning), puzzle))
    }
}

/// Each machine takes a few open files, and the usual limit would allow only some two hundred machines.
fn allow_many_files() {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    let current = maximum.map(|most| most.min(65_536));
    let _ = setrlimit(Resource::Nofile, Rlimit { current, maximum });
}

fn goal(text: &str) -> Result<Goal, String> {
    if text.eq_ignore_ascii_case("verify") {
        return Ok(Goal::Verify);
    }
    values::board_size(text).map(Goal::Count).map_err(|allowed| allowed + ", or `verify`")
}

/// Some shards, and how many the count has. A bare number means all of them.
fn shards(text: &str) -> Result<(Shards, Option<u64>)> {
    let of = text.rsplit('/').next().and_then(|of| of.trim().parse().ok());
    let shards = match text.contains('/') {
        true => text.parse().ok(),
        false => of.and_then(|of| Shard::new(0, of)).map(|_| Shard::WHOLE.into()),
    };
    let most = Shard::MAX_COUNT;
    let allowed =
        format!("K must be a number of shards from 1 to {most}, or a list such as 0-5,9/16");
    Ok((shards.ok_or_else(|| usage(allowed))?, of))
}

fn program(text: &str) -> Result<(Platform, PathBuf), String> {
    let parts =
        text.split_once('=').and_then(|(name, file)| Some((Platform::parse(name)?, file.into())));
    parts.ok_or("write a system, an architecture and a file, as in linux-aarch64=queens-arm".into())
}
