//! How far a count has come.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::resources::threads::InCallback;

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
    /// The number of units that this run has finished.
    pub units_finished: u64,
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
    /// The cost done, and the units finished.
    done: Mutex<(f64, u64)>,
    /// The time of the last report. It is locked during one.
    reported: Mutex<Instant>,
}

impl<'a> Meter<'a> {
    pub fn new(callback: Option<OnProgress<'a>>, total_cost: f64) -> Self {
        let started = Instant::now();
        Self { callback, total_cost, started, done: Mutex::default(), reported: started.into() }
    }

    pub fn add(&self, cost: f64, units: u64) {
        // A benchmark has no callback, and its threads must not meet at a needless lock.
        if self.callback.is_none() {
            return;
        }
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done = (done.0 + cost, done.1 + units);
    }

    /// Calls the callback if its last call is at least so old. No thread ever waits for another's call.
    pub fn report(&self, after: Duration) {
        let (Some(callback), Ok(mut reported)) = (self.callback, self.reported.try_lock()) else {
            return;
        };
        if reported.elapsed() >= after {
            *reported = Instant::now();
            let (cost, units_finished) = *self.done.lock().unwrap_or_else(PoisonError::into_inner);
            let fraction = (cost / self.total_cost).clamp(0.0, 1.0);
            let _inside = InCallback::enter();
            callback(Progress { fraction, elapsed: self.started.elapsed(), units_finished });
        }
    }
}
