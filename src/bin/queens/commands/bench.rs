//! `queens bench`.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use clap::builder::ArgPredicate;
use queens::{CancelToken, Counter, Method};

use crate::args::options::{MemoryOption, SimdOption, examples};
use crate::args::values::{self, Auto, ThreadSteps};
use crate::bench::measure::{
    Bench, Forecast, LoadWatch, Machine, Mode, PinOrder, Report, Row, ThreadStep, Topology,
    can_pin, warnings,
};
use crate::bench::report::{self, Exports};
use crate::process::exit::usage;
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

/// A run of more seconds than this shows its progress from the start.
const LONG: f64 = 60.0;

const EXPORTS: &str = "Exports (a FILE of - means stdout)";

impl Args {
    pub fn run(&self, console: Console) -> Result<()> {
        // An export can wait for a reader, so until then a signal simply ends the process.
        let exports = Exports::create(
            &[],
            [
                (&self.export_csv, &report::csv::report),
                (&self.export_markdown, &report::markdown::report),
                (&self.export_svg, &|report| report::charts::report(report, None)),
            ],
        )?
        .with_json(self.export_json.as_deref())?;
        let stopper = Stopper::install()?;
        let (machine, topology) = (Machine::read(), Topology::allowed());
        let mut steps = self.steps(&machine, &topology)?;
        let counter = self.counter(self.n, &stopper.cancel);
        let mut said = Vec::from_iter(self.fit_in_memory(&mut steps, &counter, &topology));
        let most_threads = steps.iter().map(|step| step.threads).max().unwrap_or(1);
        let workload = counter.clone().threads(most_threads).workload()?;
        let method = workload.subject().method();

        let no_run = |error| stopper.explain(error, "No run had finished.");
        let forecast = Forecast::new(&counter).map_err(|error| no_run(error.into()))?;
        let units = workload.typical_units(self.units.unwrap_or(0))?;
        let expected = forecast.runs(self.mode(), units.len(), &steps, machine.usable_cores);
        let size_up = |n| {
            let larger =
                Forecast::new(&self.counter(n, &stopper.cancel).method(method)).ok()?.estimate;
            Some((larger.units, larger.core_seconds))
        };
        said.extend(warnings::too_few_units(
            self.mode(),
            workload.subject(),
            most_threads,
            workload.units(),
            &size_up,
        ));
        let too_long =
            warnings::too_long(self.mode(), workload.subject(), self.unasked_seconds(&expected));
        said.iter().chain(&too_long).for_each(|warning| console.warn(warning));

        let (date, load) = (SystemTime::now(), LoadWatch::start(topology.ids()));
        let mut bench = Bench::new(counter, &stopper.cancel, self.mode(), &units)?;
        let (results, outcome) = match self.stress {
            Some(duration) => self.stress(&mut bench, &steps[0], duration, expected[0], console),
            None => self.sweep(&mut bench, &mut steps, &expected, console),
        };
        let mut report = Report {
            format_version: Report::FORMAT_VERSION,
            mode: self.mode(),
            label: self.label.clone(),
            date: Some(humantime::format_rfc3339_seconds(date).to_string()),
            machine,
            n: self.n,
            method: method.to_string(),
            workload_version: workload.subject().plan_version(),
            units,
            work: bench.work(),
            simd: workload.simd().to_string(),
            pinned: self.pin.is_some() || self.per_core,
            pin_order: self.pin,
            complete: outcome.is_ok(),
            warnings: Vec::new(),
            results,
        };
        if report.results.is_empty() {
            return outcome.map_err(no_run);
        }
        let paused = bench.warning();
        let found = warnings::all(&report, workload.units(), &size_up, load.foreign_share());
        let news = found
            .into_iter()
            .filter(|warning| !said.iter().any(|said| warnings::are_alike(said, warning)));
        report.warnings = said.iter().cloned().chain(news).chain(paused).collect();
        let shown = exports.finish_report(&report, said.len(), console);
        outcome.map_err(|error| {
            stopper.explain(error, "The results are those of the finished runs.")
        })?;
        shown
    }

    fn counter(&self, n: usize, cancel: &CancelToken) -> Counter<'static> {
        let counter =
            self.memory.apply(self.simd.apply(Counter::new(n))).cancel_token(cancel.clone());
        if let Some(method) = self.method.0 { counter.method(method) } else { counter }
    }

    fn mode(&self) -> Mode {
        match self.stress {
            Some(_) => Mode::Stress,
            None if self.per_core => Mode::PerCore,
            None if self.units.is_some() => Mode::Units,
            None if self.rate => Mode::Rate,
            None => Mode::Sweep,
        }
    }

    fn steps(&self, machine: &Machine, topology: &Topology) -> Result<Vec<ThreadStep>> {
        if (self.pin.is_some() || self.per_core) && !can_pin(topology) {
            return Err(usage(
                "this system does not let programs bind threads to CPUs, which --pin and --per-core need",
            ));
        }
        let step = |threads| self.step(threads, topology);
        let asked = self.threads.as_ref().map(|steps| &steps.0[..]);
        Ok(match (self.mode(), asked) {
            (Mode::PerCore, _) => topology
                .ids()
                .into_iter()
                .map(|cpu| ThreadStep { cpus: vec![cpu], ..step(1) })
                .collect(),
            (Mode::Stress, None) => vec![step(machine.usable_cores)],
            (Mode::Stress, Some([_, _, ..])) => {
                return Err(usage("--stress takes one number of threads, not several"));
            }
            (_, Some(asked)) => asked.iter().copied().map(step).collect(),
            (_, None) => Topology::steps(machine.usable_cores, topology.physical_cores())
                .into_iter()
                .map(step)
                .collect(),
        })
    }

    /// Ends a default sweep at the most threads that fit in the memory, and returns the warning if it does.
    fn fit_in_memory(
        &self,
        steps: &mut Vec<ThreadStep>,
        counter: &Counter,
        topology: &Topology,
    ) -> Option<String> {
        let wanted = steps.iter().map(|step| step.threads).max().unwrap_or(1);
        let fits = |&threads: &usize| counter.clone().threads(threads).workload().is_ok();
        let is_default = self.threads.is_none() && self.mode().has_steps();
        let most = (1..=wanted)
            .rfind(|threads| !is_default || fits(threads))
            .filter(|&most| most < wanted)?;
        steps.retain(|step| step.threads < most);
        steps.push(self.step(most, topology));
        Some(format!(
            "memory is short: the sweep ends at {}, and not at {wanted}",
            human::plural(most, "thread")
        ))
    }

    /// How long it will take, unless the user has said so.
    fn unasked_seconds(&self, expected: &[f64]) -> f64 {
        match self.stress {
            Some(duration) if expected[0] <= duration.as_secs_f64() => 0.0,
            Some(_) => expected[0],
            None => Forecast::sweep(expected, self.runs.map(Into::into)),
        }
    }

    fn step(&self, threads: usize, topology: &Topology) -> ThreadStep {
        let order = self.pin.map(|order| topology.pinning_order(order)).unwrap_or_default();
        ThreadStep { threads, cpus: order.into_iter().take(threads).collect(), samples: Vec::new() }
    }

    fn display(&self, seconds: f64, console: Console) -> ProgressDisplay {
        let display = ProgressDisplay::new(console, format!("bench n = {}", self.n));
        display.expecting(Some(seconds).filter(|&seconds| seconds > LONG))
    }

    fn sweep(
        &self,
        bench: &mut Bench,
        steps: &mut [ThreadStep],
        expected: &[f64],
        console: Console,
    ) -> (Vec<Row>, Result<()>) {
        let (mode, runs) = (self.mode(), self.runs.map(Into::into));
        let seconds = Forecast::sweep(expected, runs);
        console.note(format_args!("This will take {}.", human::hedged("about", seconds)));
        let display = self.display(seconds, console);
        let outcome = bench.sweep(steps, runs, expected, &|share| display.update(share));
        let timed = || steps.iter().filter(|step| !step.samples.is_empty());
        let one_thread = timed().find(|step| step.threads == 1 && mode.has_steps());
        (timed().map(|step| step.row(mode, bench.work(), one_thread)).collect(), outcome)
    }

    fn stress(
        &self,
        bench: &mut Bench,
        step: &ThreadStep,
        duration: Duration,
        one_count: f64,
        console: Console,
    ) -> (Vec<Row>, Result<()>) {
        if one_count > duration.as_secs_f64().max(1.0) {
            console.note(format_args!(
                "This will take {}, for one whole count.",
                human::hedged("about", one_count)
            ));
        }
        // Quick counts report often enough, and their lines would tear a bar.
        let display = (one_count > LONG)
            .then(|| self.display(one_count.max(duration.as_secs_f64()), console));
        let show = |share| {
            if let Some(display) = &display {
                display.update(share);
            }
        };
        let mut rows = Vec::new();
        let outcome = bench.stress(step, duration, &show, &mut |row| {
            let (elapsed, score) =
                (human::time(row.elapsed.unwrap_or(0.0)), human::scaled(row.score));
            console.note(format_args!("after {elapsed}: {score}/s, every count right"));
            rows.push(row);
        });
        (rows, outcome)
    }
}
