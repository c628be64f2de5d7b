//! How long a benchmark will take.

use std::time::Duration;

use queens::{Counter, Error, Estimate};

use super::results::Mode;
use super::streak::SHORTEST_SAMPLE;
use super::timing::{ThreadStep, default_runs};

/// How long a count is sampled for.
const GLANCE: Duration = Duration::from_millis(200);

pub struct Forecast {
    pub estimate: Estimate,
}

impl Forecast {
    pub fn new(counter: &Counter) -> Result<Self, Error> {
        Ok(Self { estimate: counter.estimate(GLANCE, 0)? })
    }

    /// The seconds for one run of each step. `units` is the number of them, in that mode.
    pub fn runs(&self, mode: Mode, units: usize, steps: &[ThreadStep], cores: usize) -> Vec<f64> {
        let run = |step: &ThreadStep| {
            let cores = step.threads.min(cores);
            let on_each_thread = self.estimate.core_seconds * step.threads as f64 / cores as f64;
            let count = match mode {
                Mode::Rate => on_each_thread,
                Mode::Units => on_each_thread * units as f64 / self.estimate.units as f64,
                _ => self.estimate.wall_seconds(cores),
            };
            count * (SHORTEST_SAMPLE.as_secs_f64() / count.max(1e-9)).ceil()
        };
        steps.iter().map(run).map(|seconds| seconds.max(SHORTEST_SAMPLE.as_secs_f64())).collect()
    }

    /// The seconds for a sweep whose steps take `each` of those, with its round of warming up.
    pub fn sweep(each: &[f64], runs: Option<usize>) -> f64 {
        let round = each.iter().sum();
        round * (1 + runs.unwrap_or_else(|| default_runs(round))) as f64
    }
}
