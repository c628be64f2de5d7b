//! A benchmark, from what the user asks for to its report.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use itertools::chain;
use queens::{CancelToken, Counter, Subject};

use super::load::LoadWatch;
use super::machine::MachineFacts;
use super::options::BenchOptions;
use super::results::{Mode, Report, Row};
use super::streak::SHORTEST_SAMPLE;
use super::timing::{Bench, ThreadStep, default_runs, rows};
use super::topology::Topology;
use super::warnings::Warning;

/// How long the count is sampled for, to tell how long the benchmark will take.
const GLANCE: Duration = Duration::from_millis(200);

pub struct BenchPlan {
    options: BenchOptions,
    counter: Counter<'static>,
    subject: Subject,
    steps: Vec<ThreadStep>,
    /// All of it that needs no timing.
    pub report: Report,
}

impl BenchPlan {
    pub fn new(counter: Counter<'static>, options: BenchOptions) -> Result<Self> {
        let (machine, mode) = (MachineFacts::read(), options.mode());
        let cores = machine.usable_cores;
        let on = |threads| counter.clone().threads(threads).workload();
        let may_end_early = options.threads.is_none() && mode.has_steps();
        let fitting = (1..=cores).rfind(|&it| !may_end_early || on(it).is_ok()).unwrap_or(cores);
        let mut steps = options.steps(fitting, &Topology::allowed())?;
        let threads = steps.iter().map(|step| step.threads).max().unwrap_or(1);
        let (workload, estimate) = (on(threads)?, counter.estimate(GLANCE, 0)?);
        let units = workload.typical_units(options.units.unwrap_or(0))?;

        for ThreadStep { threads, expected, .. } in &mut steps {
            let cores = cores.min(*threads);
            let on_each_thread = estimate.core_seconds * *threads as f64 / cores as f64;
            let once = match mode {
                Mode::Rate => on_each_thread,
                Mode::Units => on_each_thread * units.len() as f64 / estimate.units as f64,
                _ => estimate.wall_seconds(cores),
            };
            let shortest = SHORTEST_SAMPLE.as_secs_f64();
            *expected = (once * (shortest / once.max(1e-9)).ceil()).max(shortest);
        }
        let subject = workload.subject().clone();
        let size = (estimate.units, estimate.core_seconds);
        let too_small = Warning::of_size(mode, &subject, threads, size);
        let cramped = (fitting < cores).then_some(Warning::MemoryIsShort { fitting, cores });
        let warnings = chain!(cramped, too_small, Warning::of_machine(&machine, threads));
        let report = Report {
            format_version: Report::FORMAT_VERSION,
            mode,
            date: Some(humantime::format_rfc3339_seconds(SystemTime::now()).to_string()),
            n: subject.n(),
            method: subject.method().to_string(),
            workload_version: subject.plan_version(),
            units,
            simd: workload.simd().to_string(),
            pinned: options.is_pinned(),
            pin_order: options.pin,
            warnings: warnings.map(|it| it.to_string()).collect(),
            machine,
            ..Report::default()
        };
        Ok(Self { options, counter, subject, steps, report })
    }

    /// The seconds for one run of every step.
    pub fn round_seconds(&self) -> f64 {
        self.steps.iter().map(|step| step.expected).sum()
    }

    /// The seconds for all, with the round of warming up. A stress test always finishes one count.
    pub fn seconds(&self) -> f64 {
        let round = self.round_seconds();
        match self.options.stress {
            Some(duration) => round.max(duration.as_secs_f64()),
            None => round * (1 + self.options.runs.map_or(default_runs(round), Into::into)) as f64,
        }
    }

    /// The warning that it will take longer than the user can have meant.
    pub fn too_long(&self) -> Option<Warning> {
        let is_asked_for = |stress: Duration| self.round_seconds() <= stress.as_secs_f64();
        let warning = Warning::of_length(self.report.mode, &self.subject, self.seconds());
        warning.filter(|_| !self.options.stress.is_some_and(is_asked_for))
    }

    /// Returns the report of all finished runs, and how it ended. `show` hears the share that is done, and
    /// `on_window` each stretch of a stress test.
    pub fn run(
        mut self,
        cancel: &CancelToken,
        show: &(dyn Fn(f64) + Sync),
        on_window: impl Fn(&Row),
    ) -> Result<(Report, Result<()>)> {
        let (mut report, load) = (self.report, LoadWatch::start(Topology::allowed().ids()));
        let mut bench = Bench::new(self.counter, cancel, &report)?;
        let outcome = match self.options.stress {
            Some(duration) => bench.stress(&self.steps[0], duration, show, &mut |row| {
                on_window(&row);
                report.results.push(row);
            }),
            None => bench.sweep(&mut self.steps, self.options.runs.map(Into::into), show),
        };
        report.results.extend(rows(&self.steps, report.mode));
        let mut report =
            Report { work: bench.work(), complete: outcome.is_ok(), ..report }.summed_up();
        let warnings = Warning::of_timings(&report.results, load.foreign_share());
        report.warnings.extend(warnings.chain(bench.warning()).map(|it| it.to_string()));
        Ok((report, outcome))
    }
}
