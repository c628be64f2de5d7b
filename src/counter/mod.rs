//! The builder that library users count with. `long.rs` adds checkpoints to it, and `map.rs` maps.
//! `subject.rs` chooses what it counts.

#[cfg(feature = "checkpoint")]
mod long;
mod map;
mod subject;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::board::Board;
use crate::run::{Order, Overhead, RunOptions};
use crate::{CancelToken, Count, Error, Estimate, Method, Progress, Simd, Start, Workload};
use subject::Reach;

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
/// may use, lowered if memory is very short. But when it is called from a rayon thread, and without
/// [`threads`](Self::threads), it runs in that thread's pool:
///
/// ```
/// let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build()?;
/// let count = pool.install(|| queens::Counter::new(15).run())?;
/// assert_eq!(count.threads, 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, derive_more::Debug)]
#[must_use = "a Counter does nothing until it is run"]
pub struct Counter<'a> {
    n: usize,
    board: Option<Board>,
    method: Option<Method>,
    unique: bool,
    #[debug(skip)]
    options: RunOptions<'a>,
    #[cfg(feature = "checkpoint")]
    #[debug(skip)]
    recording: long::Recording<'a>,
}

impl<'a> Counter<'a> {
    /// A count of the solutions on an n by n board.
    pub fn new(n: usize) -> Self {
        Self {
            n,
            board: None,
            method: None,
            unique: false,
            options: RunOptions::default(),
            #[cfg(feature = "checkpoint")]
            recording: long::Recording::default(),
        }
    }

    /// A count of the solutions that have a board's given queens, and avoid its blocked squares.
    pub fn for_board(board: &Board) -> Self {
        Self { board: Some(board.clone()), ..Self::new(board.n()) }
    }

    /// Sets the method. The default is [`Method::fastest`], or for a board the one that a quick,
    /// seeded estimate favours. Only the checkerboard and the sparse method take a board.
    pub fn method(self, method: Method) -> Self {
        Self { method: Some(method), ..self }
    }

    /// Sets the instruction set. The default is [`Simd::best`].
    pub fn simd(mut self, simd: Simd) -> Self {
        self.options.simd = Some(simd);
        self
    }

    /// Sets the number of threads, from 1 to [`MAX_THREADS`](crate::MAX_THREADS).
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// Sets the most memory that the count may take, in bytes, for all threads together. It never
    /// takes more than the machine allows. With less than it has a use for, it gets a little slower,
    /// and uses fewer threads only as a last resort.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.memory = Some(bytes);
        self
    }

    /// Sets whether to count the families under rotation and reflection too.
    pub fn unique(self, unique: bool) -> Self {
        Self { unique, ..self }
    }

    /// Lets `token` stop the count or the estimate.
    pub fn cancel_token(mut self, token: CancelToken) -> Self {
        self.options.cancel = token;
        self
    }

    /// Says when the count will be cancelled, so that it takes on less at once as that time comes near,
    /// and loses less. This cancels nothing itself.
    pub fn expect_stop_at(mut self, deadline: Instant) -> Self {
        self.options.deadline = Some(deadline);
        self
    }

    /// Has `callback` called up to ten times a second, from the counting threads, one at a time,
    /// and once more if the count is cancelled.
    /// If it panics, the count stops and the panic goes on in the caller.
    pub fn on_progress(mut self, callback: impl Fn(Progress) + Send + Sync + 'a) -> Self {
        self.options.on_progress = Some(Arc::new(callback));
        self
    }

    /// Has `callback` called before the first unit is computed, with what the run will be like.
    pub fn on_start(mut self, callback: impl Fn(&Start) + Send + Sync + 'a) -> Self {
        self.options.on_start = Some(Arc::new(callback));
        self
    }

    /// Counts.
    ///
    /// # Errors
    ///
    /// If an option is out of range, if threads or memory cannot be had, if the count is cancelled,
    /// if its checkpoint cannot be used, or if its result fails a check.
    pub fn run(&self) -> Result<Count, Error> {
        let started = Instant::now();
        #[cfg(feature = "checkpoint")]
        if let Some(folder) = &self.recording.folder {
            return self.run_recorded(folder, started);
        }
        let job = self.job(Reach::Here)?;
        let runner = self.options.start(&job, Overhead::NONE, job.cost(), 0.0)?;
        runner.count(Order::usual(&job), started)
    }

    /// Finds what the count would cost, by timing a sample of it on the calling thread for about
    /// `time`. The `seed` picks the sample. If [`memory`](Self::memory) is set, the thread has the
    /// share of it that it would have in the count.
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
        self.options.estimate(&self.job(Reach::Here)?, false, time, seed)
    }

    /// Like [`estimate`](Self::estimate), on all of the count's threads at once, and by the wall clock. So its
    /// wall time for those threads allows for hyperthreads, a lower clock, shared memory and other load.
    ///
    /// # Errors
    ///
    /// As for [`run`](Self::run).
    pub fn estimate_on_threads(&self, time: Duration, seed: u64) -> Result<Estimate, Error> {
        self.options.estimate(&self.job(Reach::Here)?, true, time, seed)
    }

    /// Plans the count without running it. If [`threads`](Self::threads) is set, this checks that
    /// they have the memory. Units and benchmarks are compared between machines, so its default method is
    /// [`Method::portable`].
    ///
    /// # Errors
    ///
    /// If an option is out of range, or the memory is short.
    pub fn workload(&self) -> Result<Workload<'a>, Error> {
        Workload::new(self.job(Reach::AnyMachine)?, self.options.clone())
    }
}
