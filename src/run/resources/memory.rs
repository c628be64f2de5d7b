//! The one plan of memory: how many threads fit, and how much each may take.

use super::limits::{Limit, limits};
use crate::Error;
use crate::method::job::Job;
use crate::method::unit::Memory;
use crate::simd::Backend;

/// What a run holds beside its counting.
#[derive(Clone, Copy)]
pub struct Overhead {
    /// For each unit of the job. These bytes are reserved before the run starts, but mostly not yet touched.
    pub bytes_per_unit: u64,
    /// The threads that it starts beside those that count.
    pub threads: u64,
}

impl Overhead {
    pub const NONE: Self = Self { bytes_per_unit: 0, threads: 0 };

    /// That of a run with a checkpoint: its ledger and its backlog, and the thread that saves.
    pub const RECORDED: Self = Self { bytes_per_unit: 42, threads: 1 };
}

/// What a run wants of the memory, and the limits that it must keep to.
pub struct MemoryPlan {
    workers: Memory,
    overhead_bytes: u64,
    overhead_threads: u64,
    limits: Vec<Limit>,
}

impl MemoryPlan {
    /// For a run on any machine, within the `total` that the caller has set.
    pub fn new(job: &Job, backend: Backend, overhead: Overhead, total: Option<u64>) -> Self {
        Self {
            workers: job.memory(backend),
            overhead_bytes: overhead.bytes_per_unit * job.units(),
            overhead_threads: overhead.threads,
            limits: total.map(Limit::on_use).into_iter().collect(),
        }
    }

    /// The same, within what this machine allows now.
    pub fn on_this_machine(mut self) -> Self {
        self.limits.extend(limits());
        self
    }

    /// What a thread needs and has a use for, and what all share.
    pub fn needs(&self) -> Memory {
        Memory { shared: self.workers.shared + self.overhead_bytes, ..self.workers }
    }

    /// The bytes for each of exactly so many threads.
    pub fn bytes_each(&self, threads: usize) -> Result<u64, Error> {
        let mut bytes = self.workers.most;
        for limit in &self.limits {
            let beside = self.beside(threads, limit);
            let needed = beside + threads as u64 * self.workers.least;
            if needed > limit.left {
                return Err(Error::NotEnoughMemory { threads, needed, available: limit.left });
            }
            bytes = bytes.min((limit.left - beside) / threads as u64);
        }
        Ok(bytes)
    }

    /// Short memory first makes each thread's budget smaller. If that is not enough it lowers the
    /// number of threads, unless that `is_fixed`. Returns both.
    pub fn fit(&self, wanted: usize, is_fixed: bool) -> Result<(usize, u64), Error> {
        let fewest = if is_fixed { wanted } else { 1 };
        let most = (fewest..=wanted).rfind(|&threads| self.bytes_each(threads).is_ok());
        let threads = most.unwrap_or(fewest);
        Ok((threads, self.bytes_each(threads)?))
    }

    /// What a limit counts beside the budgets of so many threads. A single one is the caller's own.
    fn beside(&self, threads: usize, limit: &Limit) -> u64 {
        let started = self.overhead_threads + if threads > 1 { threads as u64 } else { 0 };
        let overhead = if limit.counts_reserved { 0 } else { self.overhead_bytes };
        self.workers.shared + overhead + started * limit.per_thread
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(limits: &[Limit], wanted: usize, is_fixed: bool) -> Result<(usize, u64), Error> {
        let plan = MemoryPlan {
            workers: Memory { shared: 30, least: 100, most: 500 },
            overhead_bytes: 10,
            overhead_threads: 1,
            limits: limits.to_vec(),
        };
        plan.fit(wanted, is_fixed)
    }

    #[test]
    fn short_memory_first_lowers_the_budget_and_then_a_default_but_refuses_a_request() {
        assert_eq!(fit(&[], 8, true).unwrap(), (8, 500));
        let fit = |is_fixed, left| fit(&[Limit::on_use(left)], 8, is_fixed);
        assert_eq!(fit(false, 1640).unwrap(), (8, 200));
        assert_eq!(fit(true, 840).unwrap(), (8, 100));
        assert_eq!(fit(false, 400).unwrap(), (3, 120));
        assert!(matches!(fit(true, 839), Err(Error::NotEnoughMemory { needed: 840, .. })));
        assert!(matches!(fit(false, 139), Err(Error::NotEnoughMemory { threads: 1, .. })));
    }

    #[test]
    fn the_tightest_limit_counts_with_what_every_new_thread_takes_of_it() {
        let addresses = Limit { left: 630, per_thread: 50, counts_reserved: true };
        let fit = |threads| fit(&[Limit::on_use(9999), addresses], threads, false).unwrap();
        assert_eq!([fit(1), fit(2), fit(9)], [(1, 500), (2, 225), (3, 133)]);
    }
}
