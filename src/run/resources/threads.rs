//! How many threads a count gets, where they come from, and how much memory each has.

use super::limits::{self, Limit};
use crate::Error;
use crate::method::job::Job;
use crate::method::unit::Memory;
use crate::run::options::RunOptions;
use crate::run::progress;
use crate::simd::Backend;

/// The most threads that a count can use.
pub const MAX_THREADS: usize = 4096;

/// A job that is expected to take fewer seconds than this is over before threads could start.
const NOT_WORTH_THREADS: f64 = 3e-4;

/// The threads of one count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Threads {
    /// How many there are.
    pub count: usize,
    /// How many there would have been, had memory allowed.
    pub wanted: usize,
    /// The memory that each may take.
    pub bytes_each: u64,
    /// Whether they are those of the rayon pool that the caller runs in.
    borrowed: bool,
}

impl Threads {
    /// The number asked for, or else the default. Short memory first makes each thread's budget
    /// smaller. If that is not enough it lowers a default, but is an error for a number that was asked for.
    pub fn choose(options: &RunOptions, job: &Job, backend: Backend) -> Result<Self, Error> {
        let (asked, memory) = (options.threads, job.memory(backend));
        let wanted = asked.map_or_else(default_threads, valid)?;
        if job.cost() < NOT_WORTH_THREADS {
            return Ok(Self::borrow(1, memory.most));
        }
        let mut limits = limits::limits();
        limits.extend(options.memory.map(Limit::on_use));
        let ledger = options.ledger_bytes_per_unit * job.units();
        let demand = Demand { memory, ledger, helpers: options.helper_threads };
        let (count, bytes_each) = demand.fit(wanted, asked.is_some(), &limits)?;
        Ok(Self { count, wanted, bytes_each, borrowed: asked.is_none() && can_borrow() })
    }

    /// So many threads of the rayon pool that the caller runs in, if it runs in one.
    pub fn borrow(count: usize, bytes_each: u64) -> Self {
        Self { count, wanted: count, bytes_each, borrowed: can_borrow() }
    }

    /// Runs `work` once on each thread. Rayon's global pool is left alone.
    pub fn run(self, work: impl Fn() + Sync) -> Result<(), Error> {
        let on_each =
            || rayon::scope(|scope| (0..self.count).for_each(|_| scope.spawn(|_| work())));
        match self.count {
            1 => work(),
            _ if self.borrowed => on_each(),
            threads if in_a_pool() => {
                wait_idly(|| build_pool(threads).map(|pool| pool.install(on_each)))?
            }
            threads => build_pool(threads)?.install(on_each),
        }
        Ok(())
    }
}

/// The number of threads that a count asks for unless it is told: the size of the caller's rayon
/// pool, or else `RAYON_NUM_THREADS`, or else the number of CPUs that the process may use.
///
/// # Errors
///
/// If that pool or variable exceeds [`MAX_THREADS`].
pub fn default_threads() -> Result<usize, Error> {
    // As in rayon, a variable that holds 0 or no number means the default.
    let from_variable =
        || std::env::var("RAYON_NUM_THREADS").ok()?.trim().parse().ok().filter(|&count| count > 0);
    let chosen = in_a_pool().then(rayon::current_num_threads).or_else(from_variable);
    valid(chosen.unwrap_or_else(|| usable_cpus().min(MAX_THREADS)))
}

/// The number of CPUs that this process may use, within its affinity and any quota.
pub fn usable_cpus() -> usize {
    // Only the standard library sees a quota on a parent control group.
    num_cpus::get().min(std::thread::available_parallelism().map_or(usize::MAX, Into::into))
}

pub fn valid(threads: usize) -> Result<usize, Error> {
    if (1..=MAX_THREADS).contains(&threads) {
        Ok(threads)
    } else {
        Err(Error::InvalidThreads(threads))
    }
}

/// Starts a pool of its own for a count.
fn build_pool(threads: usize) -> Result<rayon::ThreadPool, Error> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| Error::ThreadStart {
        threads,
        source: std::io::Error::other(error.to_string()),
    })
}

fn in_a_pool() -> bool {
    rayon::current_thread_index().is_some()
}

/// A rayon thread that waits takes up other jobs of its pool. Inside a callback, one of those could
/// need a lock that the callback holds.
fn can_borrow() -> bool {
    in_a_pool() && !progress::in_callback()
}

/// Runs `work` on a plain thread, so that this one takes up no other job while it waits.
fn wait_idly(work: impl FnOnce() -> Result<(), Error> + Send) -> Result<(), Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, work);
        let thread = thread.map_err(|source| Error::ThreadStart { threads: 1, source })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

/// What a run wants of the memory.
pub struct Demand {
    pub memory: Memory,
    /// The bytes for its records, which are reserved already but mostly not yet touched.
    pub ledger: u64,
    /// The threads that it starts beside those that count.
    pub helpers: u64,
}

impl Demand {
    /// How many of the `wanted` threads fit, and the bytes for each.
    pub fn fit(
        &self,
        wanted: usize,
        insist: bool,
        limits: &[Limit],
    ) -> Result<(usize, u64), Error> {
        let budget = |threads: usize| {
            let share = |limit: &Limit| {
                limit.left.saturating_sub(self.beside(threads, limit)) / threads as u64
            };
            limits.iter().map(share).fold(self.memory.most, u64::min)
        };
        let fewest = if insist { wanted } else { 1 };
        if let Some(threads) =
            (fewest..=wanted).rfind(|&threads| budget(threads) >= self.memory.least)
        {
            return Ok((threads, budget(threads)));
        }
        let needed = |limit| self.beside(fewest, limit) + fewest as u64 * self.memory.least;
        let limit = limits.iter().find(|limit| needed(limit) > limit.left).expect("one is too low");
        Err(Error::NotEnoughMemory {
            threads: fewest,
            needed: needed(limit),
            available: limit.left,
        })
    }

    /// What a limit counts beside the budgets of so many threads. A single one is the caller's own.
    fn beside(&self, threads: usize, limit: &Limit) -> u64 {
        let started = self.helpers + if threads > 1 { threads as u64 } else { 0 };
        let ledger = if limit.counts_reserved { 0 } else { self.ledger };
        self.memory.shared + ledger + started * limit.per_thread
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DEMAND: Demand =
        Demand { memory: Memory { shared: 30, least: 100, most: 500 }, ledger: 10, helpers: 1 };

    #[test]
    fn short_memory_first_lowers_the_budget_and_then_a_default_but_refuses_a_request() {
        let fit = |insist, left| DEMAND.fit(8, insist, &[Limit::on_use(left)]);
        assert_eq!(DEMAND.fit(8, true, &[]).unwrap(), (8, 500));
        assert_eq!(fit(false, 1640).unwrap(), (8, 200));
        assert_eq!(fit(true, 840).unwrap(), (8, 100));
        assert_eq!(fit(false, 400).unwrap(), (3, 120));
        assert!(matches!(fit(true, 839), Err(Error::NotEnoughMemory { needed: 840, .. })));
        assert!(matches!(fit(false, 139), Err(Error::NotEnoughMemory { threads: 1, .. })));
    }

    #[test]
    fn the_tightest_limit_counts_with_what_every_new_thread_takes_of_it() {
        let addresses = Limit { left: 630, per_thread: 50, counts_reserved: true };
        let fit = |threads| DEMAND.fit(threads, false, &[Limit::on_use(9999), addresses]).unwrap();
        assert_eq!([fit(1), fit(2), fit(9)], [(1, 500), (2, 225), (3, 133)]);
    }
}
