//! What is known about a run as it starts.

use std::cell::LazyCell;
use std::time::Duration;

use super::estimate::{costliest_unit, estimate};
use super::resources::threads::{Threads, usable_cpus};
use super::runner::Runner;
use crate::method::job::Job;
use crate::{Simd, Subject};

/// The cost model is for a core with vectors. No run is slower than this many times that.
const MODEL_MARGIN: f64 = 60.0;

/// The most seconds that a forecast may take, and the largest share of the run's expected time.
const FORECAST_SECONDS: f64 = 0.5;
const FORECAST_SHARE: f64 = 0.002;

/// A run that is about to compute its first unit. See [`Counter::on_start`](crate::Counter::on_start).
#[derive(derive_more::Debug)]
#[non_exhaustive]
pub struct Start<'a> {
    /// What it counts.
    pub subject: &'a Subject,
    /// The instruction set that it runs on.
    pub simd: Simd,
    /// The number of work units in the whole count.
    pub units: u64,
    /// The number of its threads.
    pub threads: usize,
    /// How many it would have had, had memory allowed.
    pub threads_wanted: usize,
    /// The most memory that each thread may take.
    pub memory_bytes_per_thread: u64,
    /// The share of its work that a checkpoint has already, from 0 to 1.
    pub done_before: f64,
    #[debug(skip)]
    runner: &'a Runner<'a>,
    cost: f64,
}

impl<'a> Start<'a> {
    /// `cost` is that of the run's units, and `cost_before` that of the units which it can skip.
    pub(super) fn new(runner: &'a Runner<'a>, cost: f64, cost_before: f64) -> Self {
        let Runner { job, backend, threads, .. } = *runner;
        Self {
            subject: job.subject(),
            simd: backend.simd(),
            units: job.units(),
            threads: threads.count,
            threads_wanted: threads.wanted,
            memory_bytes_per_thread: threads.bytes_each,
            done_before: if cost_before > 0.0 { cost_before / (cost_before + cost) } else { 0.0 },
            runner,
            cost,
        }
    }

    /// The start of `all` counts like this one, of which some are `done` before it.
    pub(crate) fn as_one_of(&self, all: usize, done: usize) -> Self {
        let done_before = done as f64 / all as f64;
        Self { done_before, cost: self.cost * (all - done) as f64, ..*self }
    }

    /// The expected cost of one of the costliest units, as a share of this run's work.
    pub fn longest_unit_share(&self) -> f64 {
        (costliest_unit(self.runner.job) / self.cost).min(1.0)
    }

    /// Roughly the run's wall time in seconds, if that is `at_least` so long. This takes up to half a
    /// second, and no time for a run that is clearly shorter.
    pub fn forecast(&self, at_least: Duration) -> Option<f64> {
        // Asking for the CPUs reads several files, which takes as long as a tiny count.
        let cores = LazyCell::new(|| self.threads.min(usable_cpus()) as f64);
        let (slowest, at_least) = (self.cost * MODEL_MARGIN, at_least.as_secs_f64());
        if slowest < at_least || slowest / *cores < at_least {
            return None;
        }
        // The cost model, scaled by how this machine compares with it.
        let sampled = Job::new(&self.subject.quick_to_sample(), false);
        let seconds = FORECAST_SECONDS.min(FORECAST_SHARE * self.cost / *cores);
        let threads = Threads::borrow(1, self.memory_bytes_per_thread);
        let runner = Runner { job: &sampled, threads, ..*self.runner };
        let found = estimate(&runner, Duration::from_secs_f64(seconds), 0).ok()?;
        let forecast = self.cost * found.core_seconds / sampled.cost() / *cores;
        (forecast >= at_least).then_some(forecast)
    }
}
