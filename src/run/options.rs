//! How a caller wants units to be run, whichever they are.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cancel::CancelToken;
use super::estimate::{Estimate, estimate, estimate_on_threads};
use super::progress::Progress;
use super::resources::memory::{MemoryPlan, Overhead};
use super::resources::threads::{self, Threads, default_threads};
use super::runner::Runner;
use super::start::Start;
use crate::method::job::Job;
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
        let on_progress = self.on_progress.as_deref().map(|callback| callback as _);
        let runner = Runner {
            job,
            backend,
            threads,
            cancel: &self.cancel,
            deadline: self.deadline,
            takes_bundles: true,
            on_progress,
        };
        if let Some(on_start) = &self.on_start {
            on_start(&Start::new(&runner, cost, cost_before));
        }
        Ok(runner)
    }

    /// Times a sample, with the memory that one thread of such a run would have.
    pub fn estimate(
        &self,
        job: &Job,
        overhead: Overhead,
        time: Duration,
        seed: u64,
    ) -> Result<Estimate, Error> {
        let backend = self.backend(job.subject().method())?;
        // The count may be meant for another machine, so only a limit that is given shapes it.
        let memory = MemoryPlan::new(job, backend, overhead, self.memory);
        let planned = match self.memory {
            Some(_) => Threads::choose(self.threads, &memory)?.bytes_each,
            None => memory.needs().most,
        };
        let here = MemoryPlan::new(job, backend, Overhead::NONE, None).on_this_machine();
        let bytes = here.bytes_each(1)?.min(planned);
        let mut found = estimate(job, backend, bytes, time, seed, &self.cancel)?;
        found.memory_bytes_per_thread = planned;
        found.shared_memory_bytes = memory.needs().shared;
        Ok(found)
    }

    /// Times a sample on the threads, and with the memory, that such a run would have here.
    pub fn estimate_on_threads(
        &self,
        job: &Job,
        overhead: Overhead,
        time: Duration,
        seed: u64,
    ) -> Result<Estimate, Error> {
        let backend = self.backend(job.subject().method())?;
        let memory = MemoryPlan::new(job, backend, overhead, self.memory).on_this_machine();
        let threads = Threads::choose(self.threads, &memory)?;
        let mut found = estimate_on_threads(job, backend, threads, time, seed, &self.cancel)?;
        found.memory_bytes_per_thread = threads.bytes_each;
        found.shared_memory_bytes = memory.needs().shared;
        Ok(found)
    }
}
