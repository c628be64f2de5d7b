//! How a caller wants units to be run, whichever they are.

use std::sync::Arc;

use super::cancel::CancelToken;
use super::progress::Progress;
use super::resources::threads::Threads;
use super::runner::Runner;
use super::start::Start;
use crate::method::job::Job;
use crate::simd::Backend;
use crate::{Error, Method, Simd};

type OnStart<'a> = Arc<dyn Fn(&Start) + Send + Sync + 'a>;

/// The options of [`Counter`](crate::Counter) that change no result.
#[derive(Clone, Default)]
pub struct RunOptions<'a> {
    pub simd: Option<Simd>,
    pub threads: Option<usize>,
    /// The most bytes for the whole run.
    pub memory: Option<u64>,
    /// What a run that keeps a checkpoint holds for each unit of the job.
    pub ledger_bytes_per_unit: u64,
    /// The threads that a run starts beside those that count.
    pub helper_threads: u64,
    pub cancel: CancelToken,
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
        cost: f64,
        cost_before: f64,
    ) -> Result<Runner<'r>, Error> {
        let backend = self.backend(job.subject().method())?;
        let threads = Threads::choose(self, job, backend)?;
        let on_progress = self.on_progress.as_deref().map(|callback| callback as _);
        let runner = Runner { job, backend, threads, cancel: &self.cancel, on_progress };
        if let Some(on_start) = &self.on_start {
            on_start(&Start::new(&runner, cost, cost_before));
        }
        Ok(runner)
    }
}
