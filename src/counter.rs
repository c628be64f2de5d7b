//! The builder that library users count with.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::board::Size;
use crate::count::conclude;
use crate::method::job::Job;
use crate::run::{self, Runner, Threads};
use crate::simd::Backend;
use crate::{CancelToken, Count, Error, Estimate, Method, Progress, Simd};

/// A count with options. Those that are left out are chosen for speed.
///
/// ```
/// use queens::{Counter, Method};
///
/// let count = Counter::new(12).method(Method::Backtrack).threads(2).unique(true).run()?;
/// assert_eq!((count.solutions, count.unique), (14_200, Some(1_787)));
/// # Ok::<(), queens::Error>(())
/// ```
///
/// # Threads
///
/// A count starts a pool of its own and never touches rayon's global one, so counts do not affect
/// each other. The default size is `RAYON_NUM_THREADS`, or else the number of CPUs that the process
/// may use, lowered if memory is short. But when it is called from a rayon thread, and without
/// [`threads`](Self::threads), it runs in that thread's pool:
///
/// ```
/// let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build()?;
/// let count = pool.install(|| queens::Counter::new(15).run())?;
/// assert_eq!(count.threads, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use = "a Counter does nothing until it is run"]
pub struct Counter<'a> {
    n: usize,
    method: Option<Method>,
    simd: Option<Simd>,
    threads: Option<usize>,
    unique: bool,
    cancel: CancelToken,
    on_progress: Option<Arc<dyn Fn(Progress) + Send + Sync + 'a>>,
}

impl<'a> Counter<'a> {
    /// A count of the solutions on an n by n board.
    pub fn new(n: usize) -> Self {
        let cancel = CancelToken::new();
        Self {
            n,
            method: None,
            simd: None,
            threads: None,
            unique: false,
            cancel,
            on_progress: None,
        }
    }

    /// Sets the method. The default is [`Method::fastest`].
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Sets the instruction set. The default is [`Simd::best`].
    pub fn simd(self, simd: Simd) -> Self {
        Self { simd: Some(simd), ..self }
    }

    /// Sets the number of threads, from 1 to [`MAX_THREADS`](crate::MAX_THREADS).
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Sets whether to count the families under rotation and reflection too.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Lets `token` stop the count or the estimate.
    pub fn cancel_token(self, token: CancelToken) -> Self {
        Self { cancel: token, ..self }
    }

    /// Has `callback` called up to ten times a second, from the counting threads, one at a time.
    pub fn on_progress(self, callback: impl Fn(Progress) + Send + Sync + 'a) -> Self {
        Self { on_progress: Some(Arc::new(callback)), ..self }
    }

    /// Counts.
    ///
    /// # Errors
    ///
    /// If an option is out of range, if threads or memory cannot be had, if the count is cancelled,
    /// or if its result fails a check.
    pub fn run(&self) -> Result<Count, Error> {
        let started = Instant::now();
        let (job, backend) = self.plan()?;
        let threads = Threads::choose(self.threads, &job, backend)?;
        let on_progress = self.on_progress.as_deref().map(|callback| callback as _);
        let totals =
            Runner { job: &job, backend, threads, cancel: &self.cancel, on_progress }.count()?;
        conclude(&job, totals, backend.simd(), threads.count, started.elapsed())
    }

    /// Finds what the count would cost, by timing a sample of it on the calling thread for about
    /// `time`. The `seed` picks the sample.
    ///
    /// ```
    /// let time = std::time::Duration::from_millis(100);
    /// let estimate = queens::Counter::new(22).estimate(time, 0)?;
    /// println!("about {:.0} s on 16 cores", estimate.wall_seconds(16));
    /// # Ok::<(), queens::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn estimate(&self, time: Duration, seed: u64) -> Result<Estimate, Error> {
        let (job, backend) = self.plan()?;
        run::estimate(&job, backend, time, seed, &self.cancel)
    }

    fn plan(&self) -> Result<(Job, Backend), Error> {
        plan(Size::new(self.n)?, self.method, self.simd, self.unique)
    }
}

/// Fills in the defaults, and returns the job and what it will really run on.
pub fn plan(
    size: Size,
    method: Option<Method>,
    simd: Option<Simd>,
    unique: bool,
) -> Result<(Job, Backend), Error> {
    let method =
        method.unwrap_or_else(|| Method::fastest(size.get(), simd.unwrap_or_else(Simd::best)));
    Ok((Job::new(size, method, unique), backend_for(method, simd)?))
}

/// What a method really runs on when it is offered an instruction set, or the best.
pub fn backend_for(method: Method, simd: Option<Simd>) -> Result<Backend, Error> {
    Backend::try_from(simd.unwrap_or_else(Simd::best)).map(|backend| method.runs_on(backend))
}

impl fmt::Debug for Counter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Counter")
            .field("n", &self.n)
            .field("method", &self.method)
            .field("simd", &self.simd)
            .field("threads", &self.threads)
            .field("unique", &self.unique)
            .finish_non_exhaustive()
    }
}
