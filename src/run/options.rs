//! How a caller wants units to be run, whichever they are.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cancel::CancelToken;
use super::estimate::{Estimate, estimate};
use super::progress::Progress;
use super::resources::memory::{MemoryPlan, Overhead};
use super::resources::threads::{self, Threads, default_threads};
use super::runner::Runner;
use super::start::Start;
use crate::method::job::Job;
use crate::method::unit::Memory;
use crate::simd::Backend;
use crate::{Error, Method, Simd};

/// A job that is expected to take fewer seconds than this is over before threads could start.
const NOT_WORTH_THREADS: f64 = 3e-4;

type OnStart<'a> = Arc<dyn Fn(&Start) + Send + Sync + 'a>;

/// The options of [`Counter`](crate::Counter) that change no result.
#[derive(Clone, Default)]
pub struct RunOptions<'a> {
    pub simd: Option<Simd>,
    pub threads: Option<usize>,
    /// The most bytes for the whole run.
    pub memory: Option<u64>,
    pub cancel: CancelToken,
    pub deadline: Option<Instant>,
    pub on_start: Option<OnStart<'a>>,
    pub on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync + 'a>>,
}

impl RunOptions<'_> {
    /// What a method really runs on.
    pub fn backend(&self, method: Method) -> Result<Backend, Error> {
        let offered = Backend::try_from(self.simd.unwrap_or_else(Simd::best))?;
        Ok(method.runs_on(offered))
    }

    /// Finds the threads for some of a job's units, and announces the run. `cost` is that of those
    /// units, and `cost_before` that of the units which earlier runs have done in their place.
    pub fn start<'r>(
        &'r self,
        job: &'r Job,
        overhead: Overhead,
        cost: f64,
        cost_before: f64,
    ) -> Result<Runner<'r>, Error> {
        let backend = self.backend(job.subject().method())?;
        let memory = MemoryPlan::new(job, backend, overhead, self.memory);
        let threads = if job.cost() < NOT_WORTH_THREADS {
            self.threads.map_or_else(default_threads, threads::valid)?;
            Threads::borrow(1, memory.needs().most)
        } else {
            Threads::choose(self.threads, &memory.on_this_machine())?
        };
        let runner = self.runner(job, backend, threads);
        if let Some(on_start) = &self.on_start {
            on_start(&Start::new(&runner, cost, cost_before));
        }
        Ok(runner)
    }

    pub fn runner<'r>(&'r self, job: &'r Job, backend: Backend, threads: Threads) -> Runner<'r> {
        let on_progress = self.on_progress.as_deref().map(|callback| callback as _);
        Runner { job, backend, threads, cancel: &self.cancel, deadline: self.deadline, on_progress }
    }

    /// Times a sample with the memory that a thread of such a run would have: `on_all` the threads that it would
    /// have here, or else on the calling one.
    pub fn estimate(
        &self,
        job: &Job,
        on_all: bool,
        time: Duration,
        seed: u64,
    ) -> Result<Estimate, Error> {
        let backend = self.backend(job.subject().method())?;
        let memory = MemoryPlan::new(job, backend, Overhead::RECORDED, self.memory);
        let Memory { shared, most, .. } = memory.needs();
        let time_on = |threads| estimate(&self.runner(job, backend, threads), time, seed);
        if on_all {
            let found = time_on(Threads::choose(self.threads, &memory.on_this_machine())?)?;
            return Ok(Estimate { shared_memory_bytes: shared, ..found });
        }
        // The count may be meant for another machine, so only a limit that is given shapes it.
        let planned = self.memory.map(|_| Threads::choose(self.threads, &memory)).transpose()?;
        let planned = planned.map_or(most, |threads| threads.bytes_each);
        let here = MemoryPlan::new(job, backend, Overhead::NONE, None).on_this_machine();
        let found = time_on(Threads::borrow(1, here.bytes_each(1)?.min(planned)))?;
        let found = Estimate { threads_timed: None, stretch: 1.0, ..found };
        Ok(Estimate { memory_bytes_per_thread: planned, shared_memory_bytes: shared, ..found })
    }
}
