//! How many threads a count gets, and where they come from.

use super::{memory, progress};
use crate::Error;
use crate::method::job::Job;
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
    /// Whether they are those of the rayon pool that the caller runs in.
    borrowed: bool,
}

impl Threads {
    /// The number asked for, or else the default. Too little memory lowers a default, but is an
    /// error for a number that was asked for. `helpers` is the number of other threads that the run
    /// will start.
    pub fn choose(
        asked: Option<usize>,
        helpers: u64,
        job: &Job,
        backend: Backend,
    ) -> Result<Self, Error> {
        let wanted = asked.map_or_else(default_threads, valid)?;
        if job.cost() < NOT_WORTH_THREADS {
            return Ok(Self::borrow(1));
        }
        let (insist, scratch) = (asked.is_some(), job.scratch_bytes(backend));
        let count = fit(wanted, insist, |threads| threads * scratch, memory::available())?;
        let needed = |threads| addresses_needed(threads, helpers, scratch);
        let count = fit(count, insist, needed, memory::addresses())?;
        Ok(Self { count, wanted, borrowed: asked.is_none() && can_borrow() })
    }

    /// So many threads of the rayon pool that the caller runs in, if it runs in one.
    pub fn borrow(count: usize) -> Self {
        Self { count, wanted: count, borrowed: can_borrow() }
    }

    /// Runs `work` once on each thread. Rayon's global pool is left alone.
    pub(super) fn run(self, work: impl Fn() + Sync) -> Result<(), Error> {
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

/// The address space for a run whose counting threads take `scratch` bytes each.
fn addresses_needed(threads: u64, helpers: u64, scratch: u64) -> u64 {
    let counting = match threads {
        // That is the caller's own.
        1 => memory::addresses_for(scratch),
        _ => threads * memory::addresses_for_thread(scratch),
    };
    counting + helpers * memory::addresses_for_thread(0)
}

/// How many of the `wanted` threads fit, if `needed` has the bytes for each number of them.
fn fit(
    wanted: usize,
    insist: bool,
    needed: impl Fn(u64) -> u64,
    available: Option<u64>,
) -> Result<usize, Error> {
    let Some(available) = available else { return Ok(wanted) };
    let needed = |threads: usize| needed(threads as u64);
    let least = if insist { wanted } else { 1 };
    let most = (least..=wanted).rfind(|&threads| needed(threads) <= available);
    most.ok_or(Error::NotEnoughMemory { threads: least, needed: needed(least), available })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_memory_lowers_a_default_but_refuses_a_request() {
        let needed = |threads| 100 * threads;
        assert_eq!(fit(8, false, needed, Some(350)).unwrap(), 3);
        assert_eq!(fit(8, true, needed, Some(800)).unwrap(), 8);
        assert_eq!(fit(8, true, needed, None).unwrap(), 8);
        assert!(matches!(
            fit(8, true, needed, Some(799)),
            Err(Error::NotEnoughMemory { needed: 800, .. })
        ));
        assert!(matches!(
            fit(8, false, needed, Some(99)),
            Err(Error::NotEnoughMemory { threads: 1, .. })
        ));
    }

    #[test]
    fn addresses_are_counted_for_reserved_buffers_and_for_every_new_thread() {
        let mebibytes = |threads, helpers, scratch: u64| {
            addresses_needed(threads, helpers, scratch << 20) >> 20
        };
        assert_eq!(mebibytes(1, 0, 100), 150);
        assert_eq!(mebibytes(1, 0, 2000), 2256);
        assert_eq!(mebibytes(1, 1, 100), 150 + 132);
        assert_eq!(mebibytes(3, 0, 100), 3 * (150 + 68));
        assert_eq!(mebibytes(3, 1, 2), 4 * 132);
    }
}
