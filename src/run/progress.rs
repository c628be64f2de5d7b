//! How far a count has come.

use std::sync::Mutex;
use std::time::{Duration, Instant};

/// How often each thread adds its progress to the total, and how often that is reported.
pub(super) const REPORT_EVERY: Duration = Duration::from_millis(100);

/// What a progress callback is told.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1, weighted by its expected cost.
    pub fraction: f64,
    /// The time since the count began.
    pub elapsed: Duration,
}

impl Progress {
    /// The time left at the pace so far, once there is a pace.
    pub fn remaining(&self) -> Option<Duration> {
        let seconds = self.elapsed.as_secs_f64() * (1.0 - self.fraction) / self.fraction;
        Duration::try_from_secs_f64(seconds).ok()
    }
}

/// A progress callback. It is called from the counting threads, one at a time.
pub type OnProgress<'a> = &'a (dyn Fn(Progress) + Sync + 'a);

/// Sums the threads' progress, and reports it a few times a second.
pub(super) struct Meter<'a> {
    callback: Option<OnProgress<'a>>,
    total_cost: f64,
    started: Instant,
    /// The cost done, and the time of the last report.
    state: Mutex<(f64, Instant)>,
}

impl<'a> Meter<'a> {
    pub fn new(callback: Option<OnProgress<'a>>, total_cost: f64) -> Self {
        let started = Instant::now();
        Self { callback, total_cost, started, state: Mutex::new((0.0, started)) }
    }

    pub fn add(&self, cost: f64) {
        // The lock is poisoned only if the callback has panicked, and that panic is on its way up.
        let (Some(callback), Ok(mut state)) = (self.callback, self.state.lock()) else { return };
        let (done, reported) = &mut *state;
        *done += cost;
        if reported.elapsed() >= REPORT_EVERY {
            *reported = Instant::now();
            let fraction = (*done / self.total_cost).clamp(0.0, 1.0);
            callback(Progress { fraction, elapsed: self.started.elapsed() });
        }
    }
}
