//! Spreads a job's units over threads.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::cancel::CancelToken;
use super::conclude::{Effort, conclude};
use super::order::backlog::{Backlog, Bundle, Standing};
use super::order::bundles::Means;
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

/// Reading a thread's clock is a system call, which under Wine takes longer than a small unit.
#[derive(Clone, Copy)]
enum Timing {
    EachUnit,
    /// This leaves [`Finished::time`] at zero.
    ThreadsOnly,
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
    /// Whether a thread may take several units at once.
    pub takes_bundles: bool,
    /// Hears how far the run has come.
    pub on_progress: Option<OnProgress<'a>>,
}

type Sink<'a, 'sink> = &'a mut (dyn FnMut(Finished) + Send + 'sink);

impl Runner<'_> {
    /// Computes every unit, and checks their sum. The count's wall time runs from `started`.
    pub fn count(&self, started: Instant) -> Result<Count, Error> {
        let backlog = Backlog::new(self.job, |_| Standing::Open(Route::Direct));
        let mut sums = Sums::default();
        let add = &mut |done: Finished| self.job.add(&mut sums, done.unit, done.tally);
        let core_time = self.on_all_threads(&backlog.into(), Timing::ThreadsOnly, add)?;
        let (simd, threads) = (self.backend.simd(), self.threads.count);
        let effort = Effort { simd, threads, elapsed: started.elapsed(), core_time };
        conclude(self.job.subject(), self.job.totals(&sums)?, effort)
    }

    /// Works off a backlog, and hands each unit to `sink` as it finishes. Meanwhile another thread may
    /// tell the backlog what other runs have done.
    pub fn run(&self, backlog: &Mutex<Backlog>, sink: Sink) -> Result<(), Error> {
        self.on_all_threads(backlog, Timing::EachUnit, sink).map(drop)
    }

    /// Returns the CPU time of all threads.
    fn on_all_threads(
        &self,
        backlog: &Mutex<Backlog>,
        timing: Timing,
        sink: Sink,
    ) -> Result<Duration, Error> {
        let core_time = Mutex::new(Duration::ZERO);
        let meter = Meter::new(self.on_progress, lock(backlog).cost);
        let (sink, stop, failure) = (Mutex::new(sink), self.cancel.child(), OnceLock::new());
        let shared = Shared { runner: self, timing, backlog, meter, sink, stop, failure };
        self.threads.run(|| {
            // A panic, as of a callback, reaches the caller only when all threads have ended.
            let on_failure = shared.stop.cancel_on_drop();
            match shared.work() {
                Ok(time) => {
                    *lock(&core_time) += time;
                    std::mem::forget(on_failure);
                }
                // Only the first failure matters: it is what cancels the other threads.
                Err(error) => drop(shared.failure.set(error)),
            }
        })?;
        if self.cancel.is_cancelled() {
            // The caller should hear of every unit that was finished.
            let cost_done = lock(backlog).cost_done;
            shared.meter.report(cost_done, Duration::ZERO);
        }
        shared.failure.into_inner().map_or(Ok(*lock(&core_time)), Err)
    }
}

/// The expected cost of some of a job's units.
#[cfg(feature = "checkpoint")]
pub fn cost_of(job: &Job, is_chosen: impl Fn(u64) -> bool) -> f64 {
    let chosen = |units: std::ops::Range<u64>| units.filter(|&unit| is_chosen(unit)).count() as f64;
    job.strata().iter().map(|stratum| stratum.cost_each * chosen(stratum.units.clone())).sum()
}

/// What the threads of one run share.
struct Shared<'a, 'job, 'sink> {
    runner: &'a Runner<'a>,
    timing: Timing,
    backlog: &'a Mutex<Backlog<'job>>,
    meter: Meter<'a>,
    sink: Mutex<Sink<'a, 'sink>>,
    /// Follows the caller's token, and is also cancelled when a thread fails.
    stop: CancelToken,
    failure: OnceLock<Error>,
}

impl Shared<'_, '_, '_> {
    /// One thread's loop: take the next bundle until none is left. Returns its CPU time.
    fn work(&self) -> Result<Duration, Error> {
        let Runner { job, backend, threads, .. } = *self.runner;
        // Threads that find no unit never take a worker's memory.
        let (mut worker, mut clock, mut reported_at) = (None, ThreadClock::start(), Instant::now());
        while let Some(bundle) = self.next_bundle(worker.as_ref()) {
            let worker = worker.get_or_insert_with(|| job.worker(backend, threads.bytes_each));
            let outcome = self.compute(&bundle, worker, &mut reported_at);
            let time = match self.timing {
                Timing::EachUnit => clock.lap(),
                Timing::ThreadsOnly => Duration::ZERO,
            };
            let tallies = match outcome {
                // Another run has been quicker.
                Err(Halt::Cancelled) if !self.stop.is_cancelled() => continue,
                outcome => outcome.map_err(|halt| halt.into_error(bundle.units[0]))?,
            };
            // A unit's census grows with the cases that it has to search.
            let weight = |tally: &Tally| tally.census.max(1) as f64;
            let whole: f64 = tallies.iter().map(weight).sum();
            for (&unit, tally) in bundle.units.iter().zip(tallies) {
                let time = time.mul_f64(weight(&tally) / whole);
                lock(&self.sink)(Finished { unit, route: bundle.route, tally, time });
            }
        }
        Ok(clock.total())
    }

    fn next_bundle(&self, worker: Option<&impl Worker>) -> Option<Bundle> {
        let Runner { threads, deadline, takes_bundles, .. } = *self.runner;
        let time_left = deadline.map_or(Duration::MAX, |end| end.duration_since(Instant::now()));
        let means = Means { threads: threads.count, seconds_left: time_left.as_secs_f64() };
        let worker = worker.filter(|_| takes_bundles);
        lock(self.backlog).take(means, |unit| worker.map_or(1, |it| it.largest_bundle(unit)))
    }

    /// Reports the progress on the way, and gives up if the bundle has become needless.
    fn compute(
        &self,
        bundle: &Bundle,
        worker: &mut impl Worker,
        reported_at: &mut Instant,
    ) -> Result<Vec<Tally>, Halt> {
        let (started, mut reported) = (Instant::now(), 0.0);
        let mut tick = |share: f64| {
            let mut is_needless = false;
            if reported_at.elapsed() >= REPORT_EVERY {
                let reached = (bundle.cost * share).max(reported);
                self.meter.add(reached - std::mem::replace(&mut reported, reached), 0);
                let backlog = lock(self.backlog);
                let cost_done = backlog.cost_done;
                is_needless = backlog.is_needless(bundle);
                drop(backlog);
                self.meter.report(cost_done, REPORT_EVERY);
                *reported_at = Instant::now();
            }
            if is_needless || self.stop.is_cancelled() { Err(Halt::Cancelled) } else { Ok(()) }
        };
        let outcome = tick(0.0).and_then(|()| worker.run(&bundle.units, bundle.route, &mut tick));
        self.meter.add(-reported, outcome.as_ref().map_or(0, |tallies| tallies.len() as u64));
        if outcome.is_ok() {
            lock(self.backlog).finish(
                bundle,
                started.elapsed().as_secs_f64(),
                self.runner.threads.count,
            );
        }
        outcome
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
