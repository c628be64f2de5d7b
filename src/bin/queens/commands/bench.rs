//! `queens bench`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::ArgPredicate;
use queens::{Counter, Method};

use crate::args::options::{MemoryOption, SimdOption, examples};
use crate::args::values::{self, Auto, ThreadSteps};
use crate::bench::measure::{BenchPlan, Mode, Options, PinOrder, Row};
use crate::bench::report::Exports;
use crate::process::signals::Stopper;
use crate::terminal::{Console, ProgressDisplay, human};

/// Measure how this CPU scales, by timing one count on more and more threads
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens bench 15 --runs 3 --export-svg scaling.svg",
    "queens bench 15 --threads 1,2 --runs 1 --method checkerboard",
    "queens bench 14 --threads 1,2 --runs 1 --rate",
    "queens bench 20 --threads 1,2 --runs 1 --units 2",
    "queens bench 15 --stress 1s",
))]
pub struct Args {
    /// The size of the board; keep the default to compare with other machines
    #[arg(value_name = "N", default_value = "17", value_parser = values::size, allow_negative_numbers = true)]
    n: usize,

    /// The numbers of threads, as in 1,2,6 or 1..8 [default: 1, 2, 4, ... up to all CPUs]
    #[arg(short, long, value_name = "STEPS", value_parser = values::thread_steps, allow_hyphen_values = true)]
    threads: Option<ThreadSteps>,

    /// The timed runs of each step [default: as many as fit in half a minute, from 3 to 30]
    #[arg(long, value_name = "R", value_parser = clap::value_parser!(u16).range(1..=1000), allow_negative_numbers = true)]
    runs: Option<u16>,

    /// The workload: backtrack measures the cores, checkerboard also the caches and memory, and is the default with --units
    #[arg(long, default_value = "backtrack", default_value_if("units", ArgPredicate::IsPresent, "checkerboard"), value_parser = values::method(), ignore_case = true)]
    method: Auto<Method>,

    #[command(flatten)]
    simd: SimdOption,

    #[command(flatten)]
    memory: MemoryOption,

    /// Give every thread the same K units of the count, which shows how a large N scales
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u64).range(1..=10_000), allow_negative_numbers = true, conflicts_with_all = ["rate", "per_core", "stress"])]
    units: Option<u64>,

    /// Let every thread run a whole count of its own, which shows the hardware alone
    #[arg(long, conflicts_with_all = ["per_core", "stress"])]
    rate: bool,

    /// Bind the threads to CPUs: fast physical cores first, then slow ones, then hyperthreads
    #[arg(long, value_name = "ORDER", num_args = 0..=1, require_equals = true, default_missing_value = "compact", ignore_case = true)]
    pin: Option<PinOrder>,

    /// Time one thread on each logical CPU in turn
    #[arg(long, conflicts_with_all = ["threads", "stress"])]
    per_core: bool,

    /// Keep all CPUs busy for this long, as in 10m, and check every result
    #[arg(long, value_name = "TIME", value_parser = values::duration, conflicts_with = "runs", allow_hyphen_values = true)]
    stress: Option<Duration>,

    /// A name for this machine in the exports
    #[arg(long, value_name = "TEXT", value_parser = values::one_line, allow_hyphen_values = true, help_heading = EXPORTS)]
    label: Option<String>,

    /// Write all results as JSON, which queens compare reads
    #[arg(long, value_name = "FILE", help_heading = EXPORTS)]
    export_json: Option<PathBuf>,

    /// Write the table as CSV
    #[arg(long, value_name = "FILE", help_heading = EXPORTS)]
    export_csv: Option<PathBuf>,

    /// Write the report as Markdown
    #[arg(long, value_name = "FILE", help_heading = EXPORTS)]
    export_markdown: Option<PathBuf>,

    /// Write a plot
    #[arg(long, value_name = "FILE", help_heading = EXPORTS)]
    export_svg: Option<PathBuf>,
}

/// A run of more seconds than this shows its progress from the start.
const LONG: f64 = 60.0;

const EXPORTS: &str = "Exports (a FILE of - means stdout)";

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        // An export can wait for a reader, so until then a signal simply ends the process.
        let paths = [&self.export_csv, &self.export_markdown, &self.export_svg];
        let exports =
            Exports::of_report(&[], paths, None)?.with_json(self.export_json.as_deref())?;
        let stopper = Stopper::install()?;
        let no_run = |error| stopper.explain(error, "No run had finished.");

        let counter = self.memory.apply(self.simd.apply(Counter::new(self.n)));
        let counter = self.method.0.into_iter().fold(counter, Counter::method);
        let counter = counter.cancel_token(stopper.cancel.clone());
        let plan = BenchPlan::new(counter, self.options()).map_err(no_run)?;
        plan.too_long().iter().chain(&plan.warnings).for_each(|warning| console.warn(warning));

        let (said, display) = (plan.warnings.len(), self.announce(&plan, console));
        let show = |share| display.iter().for_each(|display| display.update(share));
        let (report, outcome) =
            plan.run(&stopper.cancel, &show, |&Row { elapsed, score, .. }| {
                let (elapsed, score) = (human::time(elapsed.unwrap_or(0.0)), human::scaled(score));
                console.note(format_args!("after {elapsed}: {score}/s, every count right"));
            })?;
        drop(display);
        if report.results.is_empty() {
            return outcome.map_err(no_run);
        }
        let shown = exports.finish_report(&report, said, console);
        outcome.map_err(|it| stopper.explain(it, "The results are those of the finished runs."))?;
        shown
    }

    fn options(&self) -> Options {
        let mode = match self.stress {
            Some(_) => Mode::Stress,
            None if self.per_core => Mode::PerCore,
            None if self.units.is_some() => Mode::Units,
            None if self.rate => Mode::Rate,
            None => Mode::Sweep,
        };
        Options {
            mode,
            threads: self.threads.clone().map(|steps| steps.0),
            runs: self.runs.map(Into::into),
            units: self.units.unwrap_or(0),
            stress: self.stress,
            pin: self.pin,
            label: self.label.clone(),
        }
    }

    /// Says how long it will take, unless the user has, and returns what shows its progress.
    fn announce(&self, plan: &BenchPlan, console: Console) -> Option<ProgressDisplay> {
        let (seconds, time) = (plan.seconds(), human::hedged("about", plan.seconds()));
        match self.stress {
            None => console.note(format_args!("This will take {time}.")),
            Some(asked) if seconds > asked.as_secs_f64().max(1.0) => {
                console.note(format_args!("This will take {time}, for one whole count."));
            }
            Some(_) => {}
        }
        // The quick counts of a stress test report often enough, and their lines would tear a bar.
        (self.stress.is_none() || plan.round_seconds() > LONG).then(|| {
            let display = ProgressDisplay::new(console, format!("bench n = {}", self.n));
            display.expecting(Some(seconds).filter(|&seconds| seconds > LONG))
        })
    }
}
