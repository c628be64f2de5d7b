//! Spreads a job's units over threads.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::cancel::CancelToken;
use super::conclude::{Effort, conclude};
use super::progress::{Meter, OnProgress, REPORT_EVERY};
use super::resources::threads::Threads;
use super::schedule::{Queue, Schedule};
use crate::clock::ThreadClock;
use crate::method::job::{Job, Sums};
use crate::method::unit::{Halt, Route, Tally, Worker};
use crate::simd::Backend;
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

/// Says how to compute a unit, or with `None` to skip it.
pub type Selection<'a> = &'a (dyn Fn(u64) -> Option<Route> + Sync + 'a);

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
    /// Hears how far the selected units have come.
    pub on_progress: Option<OnProgress<'a>>,
}

impl Runner<'_> {
    /// Computes every unit, and checks their sum. The count's wall time runs from `started`.
    pub fn count(&self, started: Instant) -> Result<Count, Error> {
        let (mut sums, queue) = (Sums::default(), Schedule::new(self.job.strata()).queue());
        let add = &mut |done: Finished| self.job.add(&mut sums, done.unit, done.tally);
        let core_time = self.spread(queue, &|_| Some(Route::Direct), Timing::ThreadsOnly, add)?;
        let (simd, threads) = (self.backend.simd(), self.threads.count);
        let effort = Effort { simd, threads, elapsed: started.elapsed(), core_time };
        conclude(self.job.subject(), self.job.totals(&sums)?, effort)
    }

    /// Computes the selected units, and hands each to `sink` as it finishes.
    pub fn run(
        &self,
        select: Selection,
        sink: &mut (dyn FnMut(Finished) + Send),
    ) -> Result<(), Error> {
        self.run_queue(Schedule::new(self.job.strata()).queue(), select, sink)
    }

    /// Like [`Self::run`], in the order of a queue that has every selected unit.
    pub fn run_queue(
        &self,
        queue: Queue,
        select: Selection,
        sink: &mut (dyn FnMut(Finished) + Send),
    ) -> Result<(), Error> {
        self.spread(queue, select, Timing::EachUnit, sink).map(drop)
    }

    /// Returns the CPU time of all threads.
    fn spread(
        &self,
        queue: Queue,
        select: Selection,
        timing: Timing,
        sink: &mut (dyn FnMut(Finished) + Send),
    ) -> Result<Duration, Error> {
        let core_time = Mutex::new(Duration::ZERO);
        let shared = Shared {
            runner: self,
            select,
            timing,
            queue: Mutex::new(queue),
            meter: Meter::new(self.on_progress, cost_of(self.job, |unit| select(unit).is_some())),
            sink: Mutex::new(sink),
            stop: self.cancel.child(),
            failure: OnceLock::new(),
        };
        self.threads.run(|| {
            // A panic, as of a callback, reaches the caller only when all threads have ended.
            let on_failure = shared.stop.cancel_on_drop();
            match shared.work() {
                Ok(time) => {
                    *core_time.lock().unwrap_or_else(PoisonError::into_inner) += time;
                    std::mem::forget(on_failure);
                }
                // Only the first failure matters: it is what cancels the other threads.
                Err(error) => drop(shared.failure.set(error)),
            }
        })?;
        if self.cancel.is_cancelled() {
            // The caller should hear of every unit that was finished.
            shared.meter.report(Duration::ZERO);
        }
        let core_time = core_time.into_inner().unwrap_or_else(PoisonError::into_inner);
        shared.failure.into_inner().map_or(Ok(core_time), Err)
    }
}

/// The expected cost of some of a job's units.
pub fn cost_of(job: &Job, is_chosen: impl Fn(u64) -> bool) -> f64 {
    let chosen = |units: std::ops::Range<u64>| units.filter(|&unit| is_chosen(unit)).count() as f64;
    job.strata().iter().map(|stratum| stratum.cost_each * chosen(stratum.units.clone())).sum()
}

/// What the threads of one run share.
struct Shared<'a, 'sink> {
    runner: &'a Runner<'a>,
    select: Selection<'a>,
    timing: Timing,
    queue: Mutex<Queue<'a>>,
    meter: Meter<'a>,
    sink: Mutex<&'a mut (dyn FnMut(Finished) + Send + 'sink)>,
    /// Follows the caller's token, and is also cancelled when a thread fails.
    stop: CancelToken,
    failure: OnceLock<Error>,
}

impl Shared<'_, '_> {
    /// The next selected unit, with its route and its expected cost.
    fn next_unit(&self) -> Option<(u64, Route, f64)> {
        let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        queue.find_map(|(unit, cost)| Some((unit, (self.select)(unit)?, cost)))
    }

    /// One thread's loop: take the next unit until none is left. Returns its CPU time.
    fn work(&self) -> Result<Duration, Error> {
        // Threads that find no unit never take a worker's memory.
        let (mut worker, mut clock) = (None, ThreadClock::start());
        let (mut unreported, mut reported_at) = (0.0, Instant::now());
        while let Some((unit, route, cost)) = self.next_unit() {
            let mut reached = 0.0;
            let mut tick = |share: f64| {
                if self.stop.is_cancelled() {
                    return Err(Halt::Cancelled);
                }
                unreported += cost * (share - reached).max(0.0);
                reached = share.max(reached);
                if reported_at.elapsed() >= REPORT_EVERY {
                    self.meter.add(std::mem::take(&mut unreported), 0);
                    self.meter.report(REPORT_EVERY);
                    reported_at = Instant::now();
                }
                Ok(())
            };
            let Runner { job, backend, threads, .. } = *self.runner;
            let worker = worker.get_or_insert_with(|| job.worker(backend, threads.bytes_each));
            let tally = tick(0.0).and_then(|()| worker.run(unit, route, &mut tick));
            let tally = tally.map_err(|halt| halt.into_error(unit))?;
            self.meter.add(std::mem::take(&mut unreported) + cost * (1.0 - reached), 1);
            let time = match self.timing {
                Timing::EachUnit => clock.lap(),
                Timing::ThreadsOnly => Duration::ZERO,
            };
            let finished = Finished { unit, route, tally, time };
            self.sink.lock().unwrap_or_else(PoisonError::into_inner)(finished);
        }
        Ok(clock.total())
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
