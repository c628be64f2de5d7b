//! A benchmark, from what the user asks for to its report.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use queens::{CancelToken, Counter, Simd, Subject};

use super::load::LoadWatch;
use super::machine::MachineFacts;
use super::results::{Mode, Report, Row};
use super::streak::SHORTEST_SAMPLE;
use super::timing::{Bench, ThreadStep, default_runs};
use super::topology::{PinOrder, Topology, can_pin};
use super::warnings::Warning;
use crate::process::exit::usage;

/// How long the count is sampled for, to tell how long the benchmark will take.
const GLANCE: Duration = Duration::from_millis(200);

/// What the user asks for, beside the count.
pub struct Options {
    pub mode: Mode,
    pub threads: Option<Vec<usize>>,
    pub runs: Option<usize>,
    /// How many of them each thread computes, in that mode.
    pub units: u64,
    pub stress: Option<Duration>,
    pub pin: Option<PinOrder>,
    pub label: Option<String>,
}

pub struct BenchPlan {
    options: Options,
    counter: Counter<'static>,
    subject: Subject,
    simd: Simd,
    units: Vec<u64>,
    machine: MachineFacts,
    topology: Topology,
    steps: Vec<ThreadStep>,
    /// The seconds that one run of each step is expected to take.
    expected: Vec<f64>,
    /// Those that need no timing.
    pub warnings: Vec<Warning>,
}

impl Options {
    fn is_pinned(&self) -> bool {
        self.pin.is_some() || self.mode == Mode::PerCore
    }

    /// A default sweep ends at the `most` threads.
    fn steps(&self, most: usize, topology: &Topology) -> Result<Vec<ThreadStep>> {
        if self.is_pinned() && !can_pin(topology) {
            return Err(usage(
                "this system does not let programs bind threads to CPUs, which --pin and --per-core need",
            ));
        }
        let order = self.pin.map(|order| topology.pinning_order(order)).unwrap_or_default();
        let step = |threads, cpus| ThreadStep { threads, cpus, samples: Vec::new() };
        let threads = match (self.mode, self.threads.as_deref()) {
            (Mode::PerCore, _) => {
                return Ok(topology.ids().into_iter().map(|cpu| step(1, vec![cpu])).collect());
            }
            (Mode::Stress, Some([_, _, ..])) => {
                return Err(usage("--stress takes one number of threads, not several"));
            }
            (_, Some(asked)) => asked.to_vec(),
            (Mode::Stress, None) => vec![most],
            (_, None) => Topology::steps(most, topology.physical_cores()),
        };
        Ok(threads
            .into_iter()
            .map(|it| step(it, order.iter().copied().take(it).collect()))
            .collect())
    }
}

impl BenchPlan {
    pub fn new(counter: Counter<'static>, options: Options) -> Result<Self> {
        let (machine, topology, mode) = (MachineFacts::read(), Topology::allowed(), options.mode);
        let cores = machine.usable_cores;
        let on = |threads| counter.clone().threads(threads).workload();
        let may_end_early = options.threads.is_none() && mode.has_steps();
        let fitting = (1..=cores).rfind(|&it| !may_end_early || on(it).is_ok()).unwrap_or(cores);
        let steps = options.steps(fitting, &topology)?;
        let threads = steps.iter().map(|step| step.threads).max().unwrap_or(1);
        let (workload, estimate) = (on(threads)?, counter.estimate(GLANCE, 0)?);
        let units = workload.typical_units(options.units)?;

        let seconds = |step: &ThreadStep| {
            let cores = step.threads.min(cores);
            let on_each_thread = estimate.core_seconds * step.threads as f64 / cores as f64;
            let once = match mode {
                Mode::Rate => on_each_thread,
                Mode::Units => on_each_thread * units.len() as f64 / estimate.units as f64,
                _ => estimate.wall_seconds(cores),
            };
            let shortest = SHORTEST_SAMPLE.as_secs_f64();
            (once * (shortest / once.max(1e-9)).ceil()).max(shortest)
        };
        let expected = steps.iter().map(seconds).collect();
        let subject = workload.subject().clone();
        let mut warnings =
            Vec::from_iter((fitting < cores).then_some(Warning::MemoryIsShort { fitting, cores }));
        warnings.extend(Warning::of_size(
            mode,
            &subject,
            threads,
            estimate.units,
            estimate.core_seconds,
        ));
        warnings.extend(Warning::of_machine(&machine, threads));
        let simd = workload.simd();
        Ok(Self {
            options,
            counter,
            subject,
            simd,
            units,
            machine,
            topology,
            steps,
            expected,
            warnings,
        })
    }

    /// The seconds for one run of every step.
    pub fn round_seconds(&self) -> f64 {
        self.expected.iter().sum()
    }

    /// The seconds for all, with the round of warming up. A stress test always finishes one count.
    pub fn seconds(&self) -> f64 {
        let round = self.round_seconds();
        match self.options.stress {
            Some(duration) => round.max(duration.as_secs_f64()),
            None => round * (1 + self.options.runs.unwrap_or_else(|| default_runs(round))) as f64,
        }
    }

    /// The warning that it will take longer than the user can have meant.
    pub fn too_long(&self) -> Option<Warning> {
        let is_asked_for =
            self.options.stress.is_some_and(|it| self.round_seconds() <= it.as_secs_f64());
        Warning::of_length(self.options.mode, &self.subject, self.seconds())
            .filter(|_| !is_asked_for)
    }

    /// Returns the report of all finished runs, and how it ended. `show` hears the share that is done, and
    /// `on_window` each stretch of a stress test.
    pub fn run(
        mut self,
        cancel: &CancelToken,
        show: &(dyn Fn(f64) + Sync),
        on_window: impl Fn(&Row),
    ) -> Result<(Report, Result<()>)> {
        let Options { mode, runs, stress, pin, .. } = self.options;
        let (date, load) = (SystemTime::now(), LoadWatch::start(self.topology.ids()));
        let mut bench = Bench::new(self.counter, cancel, mode, &self.units)?;
        let mut results = Vec::new();
        let outcome = match stress {
            Some(duration) => bench.stress(&self.steps[0], duration, show, &mut |row| {
                on_window(&row);
                results.push(row);
            }),
            None => bench.sweep(&mut self.steps, runs, &self.expected, show),
        };
        let timed = || self.steps.iter().filter(|step| !step.samples.is_empty());
        let one_thread = timed().find(|step| step.threads == 1 && mode.has_steps());
        results.extend(timed().map(|step| step.row(mode, bench.work(), one_thread)));
        self.warnings
            .extend(Warning::of_timings(&results, load.foreign_share()).chain(bench.warning()));
        let report = Report {
            format_version: Report::FORMAT_VERSION,
            mode,
            pinned: self.options.is_pinned(),
            label: self.options.label,
            date: Some(humantime::format_rfc3339_seconds(date).to_string()),
            machine: self.machine,
            n: self.subject.n(),
            method: self.subject.method().to_string(),
            workload_version: self.subject.plan_version(),
            units: self.units,
            work: bench.work(),
            simd: self.simd.to_string(),
            pin_order: pin,
            complete: outcome.is_ok(),
            warnings: self.warnings.iter().map(Warning::to_string).collect(),
            results,
        };
        Ok((report, outcome))
    }
}
