//! How many threads a count gets, and where they come from.

use std::cell::Cell;
use std::{io, thread};

use super::memory::MemoryPlan;
use crate::Error;
use crate::sync::join;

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
        let (count, bytes_each) = memory.fit(wanted, asked.is_some())?;
        let borrowed = asked.is_none() && can_borrow();
        Ok(Self { count, wanted, bytes_each, borrowed })
    }

    /// So many threads of the rayon pool that the caller runs in, if it runs in one.
    pub fn borrow(count: usize, bytes_each: u64) -> Self {
        Self { count, wanted: count, bytes_each, borrowed: can_borrow() }
    }

    /// Runs `work` once on each thread. Rayon's global pool is left alone.
    pub fn run(self, work: impl Fn() + Sync) -> Result<(), Error> {
        let on_each =
            || rayon::scope(|scope| (0..self.count).for_each(|_| scope.spawn(|_| work())));
        let in_new_pool = || {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count).build();
            pool.map(|pool| pool.install(on_each)).map_err(|it| io::Error::other(it.to_string()))
        };
        let mut started = Ok(());
        match self.count {
            1 => work(),
            _ if self.borrowed => on_each(),
            _ if in_a_pool() => started = wait_idly(in_new_pool),
            _ => started = in_new_pool(),
        }
        started.map_err(|source| Error::ThreadStart { threads: self.count, source })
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
    num_cpus::get().min(thread::available_parallelism().map_or(usize::MAX, Into::into))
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
    (1..=MAX_THREADS).contains(&threads).then_some(threads).ok_or(Error::InvalidThreads(threads))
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

/// Marks this thread as inside a callback, until it is dropped. It holds what the mark was before.
pub struct InCallback(bool);

impl InCallback {
    pub fn enter() -> Self {
        Self(IN_CALLBACK.replace(true))
    }
}

impl Drop for InCallback {
    fn drop(&mut self) {
        IN_CALLBACK.set(self.0);
    }
}

/// Runs `work` on a plain thread, so that this one takes up no other job while it waits.
fn wait_idly(work: impl FnOnce() -> io::Result<()> + Send) -> io::Result<()> {
    thread::scope(|scope| join(thread::Builder::new().spawn_scoped(scope, work)?))
}
