//! `queens bench`.

mod warnings;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use queens::{Counter, Method};

use crate::exit::usage;
use crate::export::{self, Exports, Page};
use crate::options::{SimdOption, examples};
use crate::scaling::{Bench, LoadWatch, Machine, Mode, Report, Row, Step, Topology, can_pin};
use crate::signals::Stopper;
use crate::terminal::{Console, ProgressDisplay, human};
use crate::values::{self, Auto, ThreadSteps};

/// Measure how this CPU scales, by timing one count on more and more threads
#[derive(clap::Args)]
#[command(help_template = examples!(
    "queens bench 15 --runs 3 --export-svg scaling.svg",
    "queens bench 15 --threads 1,2 --runs 1 --method checkerboard",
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

    /// The workload: backtrack measures the cores, checkerboard also the caches and memory
    #[arg(long, default_value = "backtrack", value_parser = values::method(), ignore_case = true)]
    method: Auto<Method>,

    #[command(flatten)]
    simd: SimdOption,

    /// Bind the threads to CPUs: fast physical cores first, then slow ones, then hyperthreads
    #[arg(long)]
    pin: bool,

    /// Time one thread on each logical CPU in turn
    #[arg(long, conflicts_with_all = ["threads", "stress"])]
    per_core: bool,

    /// Keep all CPUs busy for this long, as in 10m, and check every result
    #[arg(long, value_name = "TIME", value_parser = values::duration, conflicts_with = "runs", allow_hyphen_values = true)]
    stress: Option<Duration>,

    /// A name for this machine in the exports
    #[arg(long, value_name = "TEXT", value_parser = values::label, allow_hyphen_values = true, help_heading = EXPORTS)]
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

const EXPORTS: &str = "Exports (a FILE of - means stdout)";

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        let stopper = Stopper::install()?;
        let (machine, topology) = (Machine::read(), Topology::read());
        let mut steps = self.steps(&machine, &topology)?;
        let most_threads = steps.iter().map(|step| step.threads).max().unwrap_or(1);
        let counter = self.method.0.into_iter().fold(Counter::new(self.n), Counter::method);
        let counter = self.simd.apply(counter).cancel_token(stopper.cancel.clone());
        let workload = counter.threads(most_threads).workload()?;
        let exports = Exports::<Report>::create([
            (&self.export_json, export::json::report),
            (&self.export_csv, export::csv::report),
            (&self.export_markdown, |report| Ok(export::markdown::page(&Page::from(report)))),
            (&self.export_svg, export::svg::report),
        ])?;

        let load = LoadWatch::start(topology.ids());
        let mut bench = Bench::new(&workload);
        let (results, outcome) = match self.stress {
            Some(duration) => stress(&mut bench, &steps[0], duration, console),
            None => self.sweep(&mut bench, &mut steps, console),
        };
        let mut report = Report {
            format_version: Report::FORMAT_VERSION,
            mode: self.mode(),
            label: self.label.clone(),
            machine,
            n: self.n,
            method: workload.subject().method().to_string(),
            workload_version: workload.subject().plan_version(),
            work: bench.work(),
            simd: workload.simd().to_string(),
            pinned: self.pin || self.per_core,
            complete: outcome.is_ok(),
            warnings: Vec::new(),
            results,
        };
        if report.results.is_empty() {
            return outcome.map_err(|error| stopper.explain(error, "No run had finished."));
        }
        report.warnings = warnings::all(&report, workload.units(), load.foreign_share());
        let shown = exports.finish(&report, &Page::from(&report), console);
        report.warnings.iter().for_each(|warning| console.warn(warning));
        outcome.map_err(|error| {
            stopper.explain(error, "The results are those of the finished runs.")
        })?;
        shown
    }

    fn mode(&self) -> Mode {
        match self.stress {
            Some(_) => Mode::Stress,
            None if self.per_core => Mode::PerCore,
            None => Mode::Sweep,
        }
    }

    fn steps(&self, machine: &Machine, topology: &Topology) -> Result<Vec<Step>> {
        if (self.pin || self.per_core) && !can_pin(topology) {
            return Err(usage(
                "this system does not let programs bind threads to CPUs, which --pin and --per-core need",
            ));
        }
        let order = if self.pin { topology.pinning_order() } else { Vec::new() };
        let step = |threads| Step {
            threads,
            cpus: order.iter().copied().take(threads).collect(),
            times: Vec::new(),
        };
        let asked = self.threads.as_ref().map(|steps| &steps.0[..]);
        Ok(match (self.mode(), asked) {
            (Mode::PerCore, _) => {
                topology.ids().into_iter().map(|cpu| Step { cpus: vec![cpu], ..step(1) }).collect()
            }
            (Mode::Stress, None) => vec![step(machine.usable_cores)],
            (Mode::Stress, Some([_, _, ..])) => {
                return Err(usage("--stress takes one number of threads, not several"));
            }
            (_, Some(asked)) => asked.iter().copied().map(step).collect(),
            (Mode::Sweep, None) => Topology::steps(machine.usable_cores, topology.physical_cores())
                .into_iter()
                .map(step)
                .collect(),
        })
    }

    fn sweep(
        &self,
        bench: &mut Bench,
        steps: &mut [Step],
        console: Console,
    ) -> (Vec<Row>, Result<()>) {
        let display = ProgressDisplay::new(console, format!("bench n = {}", self.n));
        let outcome = bench.sweep(steps, self.runs.map(Into::into), &|share| display.update(share));
        let timed = || steps.iter().filter(|step| !step.times.is_empty());
        let one_thread =
            timed().find(|step| step.threads == 1 && !self.per_core).map(|step| &step.times[..]);
        let row = |step: &Step| Row {
            cpu: self.per_core.then(|| step.cpus[0]),
            ..Row::new(step.threads, step.times.clone(), bench.work(), one_thread)
        };
        (timed().map(row).collect(), outcome)
    }
}

fn stress(
    bench: &mut Bench,
    step: &Step,
    duration: Duration,
    console: Console,
) -> (Vec<Row>, Result<()>) {
    let mut rows = Vec::new();
    let outcome = bench.stress(step, duration, &mut |row| {
        let elapsed = human::time(row.elapsed.unwrap_or(0.0));
        console.note(format_args!(
            "after {elapsed}: {}/s, every count right",
            human::scaled(row.score)
        ));
        rows.push(row);
    });
    (rows, outcome)
}
