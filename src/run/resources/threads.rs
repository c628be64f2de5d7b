//! How many threads a count gets, and where they come from.

use std::cell::Cell;

use super::memory::MemoryPlan;
use crate::Error;

/// The most threads that a count can use.
pub const MAX_THREADS: usize = 4096;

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
    /// The number `asked` for, or else the default, which short memory may lower.
    pub fn choose(asked: Option<usize>, memory: &MemoryPlan) -> Result<Self, Error> {
        let wanted = asked.map_or_else(default_threads, valid)?;
        let fit = memory.fit(wanted, asked.is_some())?;
        let borrowed = asked.is_none() && can_borrow();
        Ok(Self { count: fit.threads, wanted, bytes_each: fit.bytes_each, borrowed })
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
    #[cfg(windows)]
    if let Some(all) = cpus_of_all_groups() {
        return all;
    }
    // Only the standard library sees a quota on a parent control group.
    num_cpus::get().min(std::thread::available_parallelism().map_or(usize::MAX, Into::into))
}

/// Windows has its CPUs in groups of up to 64, and the usual calls tell of one. From Windows 11 and
/// Server 2022 on, a process's threads run in all of them. The registry lists every CPU.
#[cfg(windows)]
fn cpus_of_all_groups() -> Option<usize> {
    use windows_registry::LOCAL_MACHINE;
    const SERVER_2022: u32 = 20_348;
    let version = LOCAL_MACHINE.open(r"SOFTWARE\Microsoft\Windows NT\CurrentVersion").ok()?;
    let build: u32 = version.get_string("CurrentBuildNumber").ok()?.parse().ok()?;
    let cpus = LOCAL_MACHINE.open(r"HARDWARE\DESCRIPTION\System\CentralProcessor").ok()?;
    let all = cpus.keys().ok()?.count();
    (build >= SERVER_2022 && all > 64).then_some(all)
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
    in_a_pool() && !IN_CALLBACK.get()
}

thread_local! {
    static IN_CALLBACK: Cell<bool> = const { Cell::new(false) };
}

/// Marks this thread as inside a callback, until it is dropped.
pub struct InCallback {
    was: bool,
}

impl InCallback {
    pub fn enter() -> Self {
        Self { was: IN_CALLBACK.replace(true) }
    }
}

impl Drop for InCallback {
    fn drop(&mut self) {
        IN_CALLBACK.set(self.was);
    }
}

/// Runs `work` on a plain thread, so that this one takes up no other job while it waits.
fn wait_idly(work: impl FnOnce() -> Result<(), Error> + Send) -> Result<(), Error> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().spawn_scoped(scope, work);
        let thread = thread.map_err(|source| Error::ThreadStart { threads: 1, source })?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
