//! Starting a run: its threads, a warning if it will be long, and its progress display.

use std::time::Duration;

use anyhow::{Context, Result};
use queens::internal::scaling::Machine;
use queens::internal::{Backend, Job, Runner, Size, Threads, estimate};
use queens::{CancelToken, Progress};

use crate::terminal::{Console, ProgressDisplay, human};

/// A run that takes longer than this many seconds says so.
const LONG: f64 = 3600.0;

/// The cost model is for a fast core with wide vectors. No run is slower than this many times that.
const MODEL_MARGIN: f64 = 60.0;

/// How long the forecast of a long run may take.
const FORECAST_TIME: Duration = Duration::from_millis(500);

/// On larger boards a single sample outlasts that. Their forecast is the cost model, scaled by how
/// this machine compares with it on this board.
const LARGEST_SAMPLED: usize = 24;

/// The number of threads that the user wants. Clap has checked `-t`, so only the variable can be wrong.
pub fn wanted_threads(asked: Option<usize>) -> Result<usize> {
    Threads::wanted(asked).context("RAYON_NUM_THREADS is too large")
}

/// The threads for a job, with a clear message if they cannot be had.
pub fn threads(
    asked: Option<usize>,
    job: &Job,
    backend: Backend,
    console: Console,
) -> Result<Threads> {
    wanted_threads(asked)?;
    let threads = Threads::choose(asked, job, backend)?;
    if threads.count < threads.wanted {
        let (count, each) =
            (human::plural(threads.count, "thread"), human::bytes(job.scratch_bytes(backend)));
        console.warn(format_args!(
            "memory is short: using {count} instead of {}, at {each} each",
            threads.wanted
        ));
    }
    Ok(threads)
}

/// Some or all of a job, about to run.
pub struct Launch<'a> {
    pub job: &'a Job,
    pub backend: Backend,
    pub threads: Option<usize>,
    pub cancel: &'a CancelToken,
    pub console: Console,
    /// The expected cost of the units that this run computes.
    pub cost: f64,
    /// The expected cost of its share of the job that earlier runs have computed.
    pub cost_before: f64,
    /// What to tell the user if the run will be long.
    pub advice: &'a str,
}

impl Launch<'_> {
    /// Hands `work` a runner that shows its progress.
    pub fn run<T>(self, work: impl FnOnce(&Runner) -> T) -> Result<T> {
        let Self { job, backend, cancel, console, .. } = self;
        let threads = threads(self.threads, job, backend, console)?;
        self.describe(threads);
        let forecast = self.forecast(threads)?;
        let display = ProgressDisplay::new(console, format!("n = {}", job.size()))
            .resuming_at(self.cost_before / (self.cost_before + self.cost))
            .expecting(forecast);
        let show = |progress: Progress| display.update(progress.fraction);
        Ok(work(&Runner { job, backend, threads, cancel, on_progress: Some(&show) }))
    }

    fn describe(&self, threads: Threads) {
        let Self { job, backend, console, .. } = *self;
        if !console.is_verbose() {
            return;
        }
        let (units, count) =
            (human::plural(job.units(), "unit"), human::plural(threads.count, "thread"));
        console.detail(format_args!(
            "n = {}: {} on {}, {units}, {count}",
            job.size(),
            job.method(),
            backend.simd()
        ));
        let Machine { usable_cores, logical_cores, .. } = Machine::read();
        if let Some(all) = logical_cores.filter(|&all| usable_cores < all) {
            console.detail(format_args!(
                "This process is bound to {usable_cores} of the machine's {all} CPUs."
            ));
        }
    }

    /// If the run will be long, says so and returns its expected seconds.
    fn forecast(&self, threads: Threads) -> Result<Option<f64>> {
        let cores = threads.count.min(num_cpus::get());
        if self.console.is_quiet() || self.cost * MODEL_MARGIN / (cores as f64) < LONG {
            return Ok(None);
        }
        let size = self.job.size().min(Size::new(LARGEST_SAMPLED)?);
        let sampled = Job::new(size, self.job.method(), false);
        let found = estimate(&sampled, self.backend, FORECAST_TIME, 0, self.cancel)?;
        let seconds = self.cost * found.core_seconds / sampled.cost() / cores as f64;
        // So short a sample is rough, and a needless warning does less harm than a missing one.
        if seconds < 0.7 * LONG {
            return Ok(None);
        }
        let (time, threads) = (human::time(seconds), human::plural(threads.count, "thread"));
        self.console.note(
            format!("This will take roughly {time} on {threads}. {}", self.advice).trim_end(),
        );
        Ok(Some(seconds))
    }
}
