//! `queens count`.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use queens::Method;
use queens::internal::checkpoint::{CheckpointError, Folders, Ledger, Subject, record_run};
use queens::internal::{Backend, Job, Route, Shard, Size, Totals, conclude, plan, selected_cost};

use super::launch::Launch;
use super::records;
use crate::args::{LongRunOptions, MethodOptions, ThreadsOption, examples};
use crate::exit::usage;
use crate::results::{Format, Printer};
use crate::signals::Stopper;
use crate::terminal::{Console, human};
use crate::values::{self, Sizes};

/// Count the solutions
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens count 12",
    "queens count 4..16 --format csv",
    "queens count 14 --method backtrack --threads 2",
    "queens count 8 --unique",
    "queens count 18 --checkpoint q18 --shard 0/4",
))]
#[command(mut_group("long_run", |group| group.requires("checkpoint")))]
pub struct Args {
    /// The size of the board, from 0 to 32, or a range such as 4..16 with both ends included
    #[arg(value_name = "N", value_parser = values::sizes, allow_negative_numbers = true)]
    sizes: Sizes,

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
}

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let stopper = Stopper::install()?;
        let printer = Printer::new(self.format, matches!(self.sizes, Sizes::Range(_)));
        let mut counting = Counting { args: self, stopper: &stopper, printer, console };
        let no_result = |error| stopper.explain(error, "There is no result.");
        match (&self.sizes, &self.checkpoint) {
            (&Sizes::One(size), None) => counting.count(size).map_err(no_result),
            (Sizes::Range(sizes), None) => {
                sizes.iter().try_for_each(|&size| counting.count(size)).map_err(no_result)
            }
            (&Sizes::One(size), Some(folder)) => {
                stopper.stop_within(self.long_run.time_limit)?;
                counting
                    .resume(size, folder)
                    .map_err(|error| stopper.explain(error, &records::how_to_resume()))
            }
            (Sizes::Range(_), Some(_)) => {
                Err(usage("--checkpoint takes one N, not a range: a folder holds one count"))
            }
        }
    }
}

struct Counting<'a> {
    args: &'a Args,
    stopper: &'a Stopper,
    printer: Printer,
    console: Console,
}

impl Counting<'_> {
    fn launch<'a>(&'a self, job: &'a Job, backend: Backend) -> Launch<'a> {
        let (threads, cancel) = (self.args.threads.threads, &self.stopper.cancel);
        Launch {
            job,
            backend,
            threads,
            cancel,
            console: self.console,
            cost: job.cost(),
            cost_before: 0.0,
            advice: "",
        }
    }

    fn count(&mut self, size: Size) -> Result<()> {
        let started = Instant::now();
        let (job, backend) =
            plan(size, self.args.how.method(), self.args.how.simd.get(), self.args.unique)?;
        let advice =
            "`queens estimate` tells more exactly, and --checkpoint DIR lets you stop and resume.";
        let (totals, threads) = Launch { advice, ..self.launch(&job, backend) }
            .run(|runner| (runner.count(), runner.threads.count))?;
        self.finish(&job, totals?, backend, threads, started)
    }

    /// Computes the units that the folder lacks.
    fn resume(&mut self, size: Size, folder: &Path) -> Result<()> {
        let (started, console) = (Instant::now(), self.console);
        let shard = self.args.long_run.shard()?;
        let folders = Folders::open_or_empty(folder)?;
        let method = self.args.how.method().map_or_else(|| method_in(&folders, size), Ok)?;
        let (job, backend) = plan(size, Some(method), self.args.how.simd.get(), self.args.unique)?;
        let mut ledger = Ledger::load(&folders, Subject { size, method })?;
        records::warn_of_damage(&ledger.damage, console);
        ledger.check_undisputed()?;

        let is_ours = |unit| shard.unwrap_or(Shard::WHOLE).holds(unit);
        let missing: Vec<bool> =
            (0..job.units()).map(|unit| is_ours(unit) && !ledger.has(unit)).collect();
        let select = |unit: u64| missing[unit as usize].then_some(Route::Direct);
        let (cost, mut threads) = (selected_cost(&job, &select), 0);
        if missing.contains(&true) {
            let cost_before = selected_cost(&job, &|unit| {
                (is_ours(unit) && ledger.has(unit)).then_some(Route::Direct)
            });
            if cost_before > 0.0 {
                let done = human::percent_done(cost_before / (cost_before + cost));
                console.note(format_args!("Resuming from {} at {done}.", folder.display()));
            }
            threads =
                Launch { cost, cost_before, ..self.launch(&job, backend) }.run(|runner| {
                    record_run(
                        runner,
                        &select,
                        folder,
                        records::origin(backend.simd()),
                        &mut ledger,
                    )
                    .map(|()| runner.threads.count)
                })??;
        } else if shard.is_none() {
            console.note(format_args!(
                "The count was already finished: the result is read from {}.",
                folder.display()
            ));
        }

        if let Some(shard) = shard {
            let folder = records::quoted(&folder.to_string_lossy());
            console.note(format_args!(
                "Shard {shard} is finished. `queens status {folder}` has the count once all are."
            ));
            return Ok(());
        }
        let totals = ledger.totals(&job)?.context("units are missing although all have run")?;
        self.finish(&job, totals, backend, threads, started)
    }

    fn finish(
        &mut self,
        job: &Job,
        totals: Totals,
        backend: Backend,
        threads: usize,
        started: Instant,
    ) -> Result<()> {
        let count = self.printer.print(conclude(
            job,
            totals,
            backend.simd(),
            threads,
            started.elapsed(),
        ))?;
        let time = human::time(count.elapsed.as_secs_f64());
        self.console.detail(format_args!(
            "n = {}: took {time}; check against the published count: {}",
            count.n, count.check
        ));
        Ok(())
    }
}

/// What `auto` means with a checkpoint. It must not depend on this CPU, or machines that share the
/// folder could disagree.
fn method_in(folders: &Folders, size: Size) -> Result<Method, CheckpointError> {
    match folders.subject() {
        Ok(subject) if subject.size == size => Ok(subject.method),
        Ok(_) | Err(CheckpointError::Empty(_)) => {
            Ok(Method::fastest(size.get(), queens::Simd::Avx2))
        }
        Err(error) => Err(error),
    }
}
