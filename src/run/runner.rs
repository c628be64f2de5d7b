//! Spreads a job's units over threads.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::cancel::{CancelOnDrop, CancelToken};
use super::conclude::{Effort, conclude};
use super::order::backlog::{Backlog, Bundle, Standing};
use super::order::bundles::Means;
use super::order::schedule::Order;
use super::progress::{Meter, OnProgress, REPORT_EVERY};
use super::resources::threads::Threads;
use crate::clock::ThreadClock;
use crate::method::job::{Job, Sums};
use crate::method::unit::{Halt, Route, Tally, Worker};
use crate::simd::Backend;
use crate::sync::lock;
use crate::{Count, Error};

/// A unit that has been computed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Finished {
    /// Its number.
    pub unit: u64,
    /// Which way round it was computed.
    pub route: Route,
    /// Its result.
    pub tally: Tally,
    /// The CPU time that it took.
    pub time: Duration,
}

/// Everything that computing some units of a job takes.
#[derive(Clone, Copy)]
pub struct Runner<'a> {
    /// The units.
    pub job: &'a Job,
    /// The instruction set.
    pub backend: Backend,
    /// The threads.
    pub threads: Threads,
    /// Stops the run.
    pub cancel: &'a CancelToken,
    /// When that is expected.
    pub deadline: Option<Instant>,
    /// Hears how far the run has come.
    pub on_progress: Option<OnProgress<'a>>,
}

type Sink<'a, 'sink> = &'a mut (dyn FnMut(Finished) + Send + 'sink);

/// Reads the CPU time of a bundle off its thread's clock.
type Lap = fn(&mut ThreadClock) -> Duration;

impl Runner<'_> {
    /// Computes every unit in some `order`, and checks their sum. The count's wall time runs from `started`.
    pub fn count(&self, order: Order, started: Instant) -> Result<Count, Error> {
        let backlog = Backlog::new(self.job, order, |_| Standing::Open(Route::Direct));
        let mut sums = Sums::default();
        let add = &mut |done: Finished| self.job.add(&mut sums, done.unit, done.tally);
        // Reading a thread's clock is a system call, which under Wine takes longer than a small unit.
        let core_time = self.on_all_threads(&backlog.into(), |_| Duration::ZERO, add)?;
        let (simd, threads) = (self.backend.simd(), self.threads.count);
        let effort = Effort { simd, threads, elapsed: started.elapsed(), core_time };
        conclude(self.job.subject(), &self.job.totals(&sums)?, effort)
    }

    /// Works off a backlog, and hands each unit to `sink` as it finishes. Meanwhile another thread may
    /// tell the backlog what other runs have done.
    pub fn run(&self, backlog: &Mutex<Backlog>, sink: Sink) -> Result<(), Error> {
        self.on_all_threads(backlog, ThreadClock::lap, sink).map(drop)
    }

    /// Returns the CPU time of all threads.
    fn on_all_threads(
        &self,
        backlog: &Mutex<Backlog>,
        lap: Lap,
        sink: Sink,
    ) -> Result<Duration, Error> {
        let (meter, sink) = (Meter::new(self.on_progress, lock(backlog).cost), Mutex::new(sink));
        let (stop, outcome) = (self.cancel.child(), Mutex::new(Ok(Duration::ZERO)));
        self.threads.run(|| {
            // A panic, as of a callback, reaches the caller only when all threads have ended.
            let on_failure = CancelOnDrop(&stop);
            let own = Runner { cancel: &stop, ..*self }.work(backlog, &meter, lap, &sink);
            // Only the first failure matters: it is what cancels the other threads.
            let mut outcome = lock(&outcome);
            if let Ok(sum) = *outcome {
                *outcome = own.map(|time| sum + time).inspect(|_| std::mem::forget(on_failure));
            }
        })?;
        if self.cancel.is_cancelled() {
            // The caller should hear of every unit that was finished.
            let cost_done = lock(backlog).cost_done;
            meter.report(cost_done, Duration::ZERO);
        }
        outcome.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// One thread's loop: take the next bundle until none is left. Returns its CPU time.
    fn work(
        &self,
        backlog: &Mutex<Backlog>,
        meter: &Meter,
        lap: Lap,
        sink: &Mutex<Sink>,
    ) -> Result<Duration, Error> {
        // Threads that find no unit never take a worker's memory.
        let (mut worker, mut clock, mut reported_at) = (None, ThreadClock::start(), Instant::now());
        while let Some(bundle) = self.take(backlog, worker.as_ref()) {
            let new_worker = || self.job.worker(self.backend, self.threads.bytes_each);
            let worker = worker.get_or_insert_with(new_worker);
            let (started, mut reported, mut is_needless) = (Instant::now(), 0.0, false);
            let mut tick = |share: f64| {
                if reported_at.elapsed() >= REPORT_EVERY {
                    let reached = (bundle.cost * share).max(reported);
                    meter.add(reached - std::mem::replace(&mut reported, reached), 0);
                    let cost_done = lock(backlog).cost_done;
                    meter.report(cost_done, REPORT_EVERY);
                    (reported_at, is_needless) =
                        (Instant::now(), lock(backlog).is_needless(&bundle));
                }
                let goes_on = !is_needless && !self.cancel.is_cancelled();
                if goes_on { Ok(()) } else { Err(Halt::Cancelled) }
            };
            let outcome =
                tick(0.0).and_then(|()| worker.run(&bundle.units, bundle.route, &mut tick));
            meter.add(-reported, outcome.as_ref().map_or(0, |tallies| tallies.len() as u64));
            let time = lap(&mut clock);
            let tallies = match outcome {
                // Another run has been quicker.
                Err(Halt::Cancelled) if !self.cancel.is_cancelled() => continue,
                outcome => outcome.map_err(|halt| halt.into_error(bundle.units[0]))?,
            };
            lock(backlog).finish(&bundle, started.elapsed().as_secs_f64(), self.threads.count);
            // A unit's census grows with the cases that it has to search.
            let weight = |tally: &Tally| tally.census.max(1) as f64;
            let whole: f64 = tallies.iter().map(weight).sum();
            for (&unit, tally) in bundle.units.iter().zip(tallies) {
                let time = time.mul_f64(weight(&tally) / whole);
                lock(sink)(Finished { unit, route: bundle.route, tally, time });
            }
        }
        Ok(clock.total())
    }

    fn take(&self, backlog: &Mutex<Backlog>, worker: Option<&impl Worker>) -> Option<Bundle> {
        let time_left = self.deadline.map_or(Duration::MAX, |end| end - Instant::now());
        let means = Means { threads: self.threads.count, seconds_left: time_left.as_secs_f64() };
        lock(backlog).take(means, |unit| worker.map_or(1, |it| it.largest_bundle(unit)))
    }
}

impl Halt {
    pub(super) fn into_error(self, unit: u64) -> Error {
        match self {
            Self::Cancelled => Error::Cancelled,
            Self::Fault(detail) => Error::SelfCheck { unit: Some(unit), detail },
        }
    }
}
