//! `queens bench`.

use std::path::PathBuf;

use anyhow::Result;
use clap::builder::ArgPredicate;
use queens::{Counter, Method};

use crate::args::options::{MemoryOption, SimdOption, examples};
use crate::args::values::{self, Auto};
use crate::bench::measure::{BenchOptions, BenchPlan, Row};
use crate::bench::report::{EXPORTS, ExportOptions};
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

    #[command(flatten)]
    options: BenchOptions,

    /// The workload: backtrack measures the cores, checkerboard also the caches and memory, and is the default with --units
    #[arg(long, default_value = "backtrack", default_value_if("units", ArgPredicate::IsPresent, "checkerboard"), value_parser = values::method(), ignore_case = true)]
    method: Auto<Method>,

    #[command(flatten)]
    simd: SimdOption,

    #[command(flatten)]
    memory: MemoryOption,

    /// A name for this machine in the exports
    #[arg(long, value_name = "TEXT", value_parser = values::one_line, allow_hyphen_values = true, help_heading = EXPORTS)]
    label: Option<String>,

    /// Write all results as JSON, which queens compare reads
    #[arg(long, value_name = "FILE", help_heading = EXPORTS)]
    export_json: Option<PathBuf>,

    #[command(flatten)]
    exports: ExportOptions,
}

/// A run of more seconds than this shows its progress from the start.
const LONG: f64 = 60.0;

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        // An export can wait for a reader, so until then a signal simply ends the process.
        let exports = self.exports.open(self.export_json.as_deref(), &[], console)?;
        let stopper = Stopper::install()?;
        let no_run = |error| stopper.explain(error, "No run had finished.");

        let counter = self.memory.apply(self.simd.apply(Counter::new(self.n)));
        let counter = self.method.0.into_iter().fold(counter, Counter::method);
        let counter = counter.cancel_token(stopper.cancel.clone());
        let mut plan = BenchPlan::new(counter, self.options.clone()).map_err(no_run)?;
        plan.report.label.clone_from(&self.label);
        plan.too_long().into_iter().for_each(|warning| console.warn(warning));
        plan.report.warnings.iter().for_each(|warning| console.warn(warning));

        let (said, display) = (plan.report.warnings.len(), self.announce(&plan, console));
        let show = |share| display.iter().for_each(|display| display.update(share));
        let on_window = |&Row { elapsed, score, .. }: &Row| {
            let (elapsed, score) = (human::time(elapsed.unwrap_or(0.0)), human::scaled(score));
            console.note(format_args!("after {elapsed}: {score}/s, every count right"));
        };
        let (report, outcome) = plan.run(&stopper.cancel, &show, on_window)?;
        drop(display);
        if report.results.is_empty() {
            return outcome.map_err(no_run);
        }
        let shown = exports.of_report(&report, None, said);
        outcome.map_err(|it| stopper.explain(it, "The results are those of the finished runs."))?;
        shown
    }

    /// Says how long it will take, unless the user has, and returns what shows its progress.
    fn announce(&self, plan: &BenchPlan, console: Console) -> Option<ProgressDisplay> {
        let (seconds, time) = (plan.seconds(), human::hedged("about", plan.seconds()));
        match self.options.stress {
            None => console.note(format_args!("This will take {time}.")),
            Some(asked) if seconds > asked.as_secs_f64().max(1.0) => {
                console.note(format_args!("This will take {time}, for one whole count."));
            }
            Some(_) => {}
        }
        // The quick counts of a stress test report often enough, and their lines would tear a bar.
        let is_shown = self.options.stress.is_none() || plan.round_seconds() > LONG;
        let (label, forecast) =
            (format!("bench n = {}", self.n), (seconds > LONG).then_some(seconds));
        is_shown.then(|| ProgressDisplay::new(console, label, 0.0, forecast))
    }
}
