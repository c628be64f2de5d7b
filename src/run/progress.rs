//! How far a count has come.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::resources::threads::InCallback;
use crate::sync::lock;

/// How often each thread adds its progress to the total, and how often that is reported.
pub(super) const REPORT_EVERY: Duration = Duration::from_millis(100);

/// What a progress callback is told.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Progress {
    /// The share of the work that is done, from 0 to 1, weighted by its expected cost. It includes what
    /// other runs record in the same checkpoint meanwhile.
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
    /// The cost that is done of the units in flight, and the units finished.
    under_way: Mutex<(f64, u64)>,
    /// The time and the fraction of the last report. It is locked during one.
    reported: Mutex<(Instant, f64)>,
}

impl<'a> Meter<'a> {
    pub fn new(callback: Option<OnProgress<'a>>, total_cost: f64) -> Self {
        let (started, under_way) = (Instant::now(), Mutex::default());
        Self { callback, total_cost, started, under_way, reported: (started, 0.0).into() }
    }

    pub fn add(&self, cost: f64, units: u64) {
        // A benchmark has no callback, and its threads must not meet at a needless lock.
        if self.callback.is_some() {
            let mut sums = lock(&self.under_way);
            *sums = (sums.0 + cost, sums.1 + units);
        }
    }

    /// Calls the callback if its last call is at least so old. No thread ever waits for another's call.
    pub fn report(&self, cost_done: f64, after: Duration) {
        let (Some(callback), Ok(mut reported)) = (self.callback, self.reported.try_lock()) else {
            return;
        };
        if reported.0.elapsed() >= after {
            let (in_flight, units_finished) = *lock(&self.under_way);
            // Giving up a unit must not turn the progress back.
            let fraction = ((cost_done + in_flight) / self.total_cost).max(reported.1).min(1.0);
            *reported = (Instant::now(), fraction);
            let _inside = InCallback::enter();
            callback(Progress { fraction, elapsed: self.started.elapsed(), units_finished });
        }
    }
}
