//! A count that is planned once and run many times.

use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::options::RunOptions;
use super::order::backlog::{Backlog, Standing};
use super::order::schedule::{Order, costliest_first};
use super::resources::memory::{MemoryPlan, Overhead};
use super::resources::threads::{self, Threads};
use super::runner::Runner;
use crate::method::job::Job;
use crate::method::unit::{Route, Stratum, Tally, stratum_at};
use crate::simd::Backend;
use crate::{Count, Error, Simd, Subject};

/// A count, cut into its work units: to time it without the planning, or to look at one unit. See
/// [`Counter::workload`](crate::Counter::workload).
///
/// ```
/// let workload = queens::Counter::new(8).workload()?;
/// assert_eq!((workload.units(), workload.run(2)?.solutions), (21, 92));
/// assert_eq!(workload.unit(5, queens::Route::Direct)?, workload.unit(5, queens::Route::Flipped)?);
/// # Ok::<(), queens::Error>(())
/// ```
#[derive(derive_more::Debug)]
#[debug("Workload({:?}, {:?})", self.subject(), self.simd())]
pub struct Workload<'a> {
    job: Job,
    backend: Backend,
    options: RunOptions<'a>,
    /// By the limits as they were at the start, since reading them takes as long as a small count.
    memory: MemoryPlan,
    order: OnceLock<Order>,
}

/// Each unit's result and CPU time.
type Results = Vec<(Tally, Duration)>;

impl<'a> Workload<'a> {
    pub(crate) fn new(job: Job, options: RunOptions<'a>) -> Result<Self, Error> {
        let backend = options.backend(job.subject().method())?;
        let memory =
            MemoryPlan::new(&job, backend, Overhead::NONE, options.memory).on_this_machine();
        if let Some(threads) = options.threads {
            memory.bytes_each(threads::valid(threads)?)?;
        }
        Ok(Self { job, backend, options, memory, order: OnceLock::new() })
    }

    /// What it counts.
    pub fn subject(&self) -> &Subject {
        self.job.subject()
    }

    /// The instruction set that it runs on.
    pub fn simd(&self) -> Simd {
        self.backend.simd()
    }

    /// The number of its work units. They are numbered from 0.
    pub fn units(&self) -> u64 {
        self.job.units()
    }

    /// Counts on so many threads, however small the board. They are those of the caller's rayon
    /// pool if it runs in one, and a single one is the caller's own. Every unit is computed by itself, so the
    /// work is the same on any number of them.
    ///
    /// # Errors
    ///
    /// As for [`Counter::run`](crate::Counter::run). The memory is that which was free when this was planned.
    pub fn run(&self, threads: usize) -> Result<Count, Error> {
        // The size of a bundle depends on the threads, and so the work would too.
        let order = self.order.get_or_init(|| Order::usual(&self.job).ungrouped(&self.job));
        self.runner(threads)?.count(order.clone(), Instant::now())
    }

    fn runner(&self, threads: usize) -> Result<Runner<'_>, Error> {
        // The threads that the workload was planned for may each be running a count of their own.
        let sharers = threads::valid(threads)?.max(self.options.threads.unwrap_or(1));
        let threads = Threads::borrow(threads, self.memory.bytes_each(sharers)?);
        Ok(self.options.runner(&self.job, self.backend, threads))
    }

    /// Computes one unit, on the calling thread.
    ///
    /// # Errors
    ///
    /// If there is no such unit, or as for [`Counter::run`](crate::Counter::run).
    pub fn unit(&self, unit: u64, route: Route) -> Result<Tally, Error> {
        self.expect_unit(unit)?;
        let options = RunOptions { threads: Some(1), ..self.options.clone() };
        let runner = options.start(&self.job, Overhead::NONE, self.job.cost_of_unit(unit), 0.0)?;
        Ok(Self::run_listed(&runner, &[unit], route)?[0].0)
    }

    /// So many of its units, of typical cost and in ascending order. Every machine gets the same.
    ///
    /// # Errors
    ///
    /// If it has fewer.
    pub fn typical_units(&self, count: u64) -> Result<Vec<u64>, Error> {
        let all = self.units();
        if count > all {
            return Err(Error::Unsupported(format!("{} has only {all} units", self.subject())));
        }
        // Half of the work is in costlier units than the median.
        let median = stratum_at(costliest_first(self.job.strata()), self.job.cost() / 2.0);
        let median = median.map_or(0.0, |stratum| stratum.cost_each);
        let is_near =
            |stratum: &&Stratum| (0.5 * median..=1.5 * median).contains(&stratum.cost_each);
        let near: Vec<u64> =
            self.job.strata().iter().filter(is_near).flat_map(|it| it.units.clone()).collect();
        let pool = if near.len() as u64 >= count { near } else { (0..all).collect() };
        let middle_of = |part: u64| (2 * part + 1) * pool.len() as u64 / (2 * count);
        Ok((0..count).map(|part| pool[middle_of(part) as usize]).collect())
    }

    /// Computes some units, in that order and on the calling thread. Returns each one's result and CPU time.
    /// Each of the threads that the workload was planned for may do so at the same time.
    ///
    /// # Errors
    ///
    /// As for [`unit`](Self::unit).
    pub fn run_units(&self, units: &[u64]) -> Result<Vec<(Tally, Duration)>, Error> {
        units.iter().try_for_each(|&unit| self.expect_unit(unit))?;
        Self::run_listed(&self.runner(1)?, units, Route::Direct)
    }

    fn run_listed(runner: &Runner, units: &[u64], route: Route) -> Result<Results, Error> {
        let mut results: BTreeMap<_, _> =
            units.iter().map(|&unit| (unit, Default::default())).collect();
        let order = Order::listed(units.iter().copied());
        let standing = |unit| {
            if results.contains_key(&unit) { Standing::Open(route) } else { Standing::Unwanted }
        };
        let backlog = Backlog::new(runner.job, order, standing).into();
        runner.run(&backlog, &mut |done| _ = results.insert(done.unit, (done.tally, done.time)))?;
        Ok(units.iter().map(|unit| results[unit]).collect())
    }

    /// What a unit covers, for people, in the terms of the specification in the manual.
    ///
    /// # Errors
    ///
    /// If there is no such unit.
    pub fn describe(&self, unit: u64) -> Result<String, Error> {
        self.expect_unit(unit).map(|()| self.job.describe(unit))
    }

    fn expect_unit(&self, unit: u64) -> Result<(), Error> {
        let units = self.units();
        if unit < units { Ok(()) } else { Err(Error::NoSuchUnit { unit, units }) }
    }
}
