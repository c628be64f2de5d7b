//! `queens spread`.

use std::fs::{self, File, TryLockError};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use queens::checkpoint::{Shard, Shards};
use queens::{Counter, Route};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::status;
use crate::args::board_options::BoardOptions;
use crate::args::options::{MethodOptions, ReportFormat, ResourceOptions, examples};
use crate::args::values;
use crate::process::exit::usage;
use crate::process::signals::Stopper;
use crate::spread::{Fleet, Order, Organiser, Platform, Programs};
use crate::terminal::{Console, shell};

/// A run speaks every three minutes, so with less patience a healthy machine may seem to hang.
const LEAST_SAFE_SILENCE: Duration = Duration::from_secs(240);

/// Count on machines that are reached by ssh, with GNU parallel
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens spread 26 200 q26 hosts",
    "queens spread 30 500-999/1000 q30 hosts --program linux-aarch64=queens-arm",
    "queens spread verify 200 q26 hosts",
))]
pub struct Args {
    /// The size of the board, or `verify` to compute the units of DIR by the other route
    #[arg(value_name = "N", value_parser = task, allow_negative_numbers = true)]
    task: Task,

    /// The number of shards, or a list of them such as 0-5,9/16
    #[arg(value_name = "K", value_parser = deal, allow_negative_numbers = true)]
    deal: Deal,

    /// The checkpoint folder, on this machine
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// A file with a machine on each line, or `:` for this one; it may be edited during the run
    hosts: PathBuf,

    /// The program for machines of another kind than this one, as in linux-aarch64=FILE; it repeats
    #[arg(long, value_name = "SYSTEM-ARCH=FILE", value_parser = program)]
    program: Vec<(Platform, PathBuf)>,

    /// Take its shard from a machine that says nothing for this long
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
    #[arg(long, value_name = "NAME", value_parser = values::label)]
    label: Option<String>,

    #[command(flatten, next_help_heading = "On each machine")]
    resources: ResourceOptions,

    #[command(flatten)]
    how: MethodOptions,

    #[command(flatten)]
    board: BoardOptions,
}

#[derive(Clone, Copy)]
enum Task {
    Count(usize),
    Verify,
}

/// The shards to hand out, and how many the count has.
#[derive(Clone)]
struct Deal {
    shards: Shards,
    count: u64,
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let fleet = Fleet::read(&self.hosts, console)?;
        let programs = Programs::read(&self.program)?;
        let counter = self.counter(console)?;
        let stopper = Stopper::install()?;
        stopper.stop_within(self.time_limit)?;

        let order = self.order()?;
        let inventory = counter.inventory(&self.deal.shards, order.route)?;
        let _claim = self.claim_folder(console)?;
        if inventory.is_finished() {
            // If the shards have no unit at all, the folder must still say what it counts.
            counter.unique(inventory.counts_unique()).run_shards(&self.deal.shards)?;
        } else {
            if self.silence < LEAST_SAFE_SILENCE {
                console.warn(
                    "with so short a --silence, a machine whose units take longer loses its shard",
                );
            }
            allow_many_files();
            let organiser =
                Organiser { counter, inventory, order, fleet, patience: self.silence, console };
            let outcome = organiser.run(programs, &stopper.cancel);
            outcome.map_err(|error| stopper.explain(error, &shell::how_to_resume()))?;
        }
        status::show(&[&self.folder], Some(self.deal.count), ReportFormat::Text, console)
    }

    /// The count, without the options that are meant for the machines.
    fn counter(&self, console: Console) -> Result<Counter<'static>> {
        let on_warning = move |warning: &_| console.warn(warning);
        let counter = match self.task {
            Task::Count(n) => {
                let counter = self.board.puzzle(Some(n), console)?.counter();
                counter.checkpoint(&self.folder).on_warning(on_warning)
            }
            Task::Verify => {
                let recorded = Counter::from_checkpoint(&self.folder, on_warning)?;
                if self.board.are_given() {
                    // The folder then refuses any other board than its own.
                    let counter =
                        self.board.puzzle(Some(recorded.subject()?.n()), console)?.counter();
                    counter.checkpoint(&self.folder).subject()?;
                }
                recorded
            }
        };
        let counter =
            if let Some(method) = self.how.method.0 { counter.method(method) } else { counter };
        let counter = counter.unique(self.unique);
        Ok(counter.clone().method(counter.subject()?.method()))
    }

    fn order(&self) -> Result<Order> {
        if self.label.as_ref().is_some_and(|label| label.trim().is_empty() || label.len() > 255) {
            return Err(usage("a label must not be empty, nor longer than 255 bytes"));
        }
        let resources = [
            self.resources.threads.map(|threads| format!("--threads {threads}")),
            self.resources.memory.memory.map(|bytes| format!("--memory {bytes}B")),
            self.how.simd.simd.0.map(|simd| format!("--simd {simd}")),
        ];
        let is_flipped = self.flipped || matches!(self.task, Task::Verify);
        Ok(Order {
            route: if is_flipped { Route::Flipped } else { Route::Direct },
            label: self.label.clone(),
            resources: resources.into_iter().flatten().collect::<Vec<_>>().join(" "),
        })
    }

    /// Makes sure that the folder can take records, and marks it with a lock that only informs.
    fn claim_folder(&self, console: Console) -> Result<File> {
        let name = self.folder.display();
        let opened = fs::create_dir_all(&self.folder)
            .and_then(|()| tempfile::tempfile_in(&self.folder))
            .and_then(|_| File::open(&self.folder));
        let folder = opened.with_context(|| format!("cannot write to the folder {name}"))?;
        if matches!(folder.try_lock(), Err(TryLockError::WouldBlock)) {
            console.warn(format_args!(
                "another spread is at work on {name}. Give each its own list of shards"
            ));
        }
        Ok(folder)
    }
}

/// Each machine takes a few open files, and the usual limit would allow only some two hundred machines.
fn allow_many_files() {
    let Rlimit { maximum, .. } = getrlimit(Resource::Nofile);
    let _ = setrlimit(
        Resource::Nofile,
        Rlimit { current: maximum.map(|most| most.min(65_536)), maximum },
    );
}

fn task(text: &str) -> Result<Task, String> {
    if text.eq_ignore_ascii_case("verify") {
        return Ok(Task::Verify);
    }
    values::board_size(text).map(Task::Count).map_err(|allowed| allowed + ", or `verify`")
}

fn deal(text: &str) -> Result<Deal, String> {
    let count = text.rsplit('/').next().and_then(|count| count.trim().parse::<u64>().ok());
    let deal = count.and_then(|count| {
        let list = if text.contains('/') {
            text.into()
        } else {
            format!("0-{}/{count}", count.checked_sub(1)?)
        };
        Some(Deal { shards: list.parse().ok()?, count })
    });
    deal.ok_or(format!(
        "K must be a number of shards from 1 to {}, or a list such as 0-5,9/16",
        Shard::MAX_COUNT
    ))
}

fn program(text: &str) -> Result<(Platform, PathBuf), String> {
    let parts =
        text.split_once('=').and_then(|(name, file)| Some((Platform::parse(name)?, file.into())));
    parts.ok_or("write a system, an architecture and a file, as in linux-aarch64=queens-arm".into())
}
