//! What a score measures.

/// Two scores compare only if this is equal. It goes up whenever the units of a method change,
/// because they set how well the work can be shared out. A faster kernel for the same units keeps it.
pub const WORKLOAD_VERSION: u32 = 1;

/// The work in one count: its solutions, or 1 where there are none.
pub fn work(solutions: u128) -> f64 {
    solutions.max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Method;
    use crate::board::Size;
    use crate::method::job::Job;
    use crate::method::unit::{Route, Worker};
    use crate::simd::Backend;

    /// A checksum of the number of units at every size, and of some units' values at an odd and an
    /// even one.
    fn signature(method: Method) -> u32 {
        let job = |n| Job::new(Size::new(n).unwrap(), method, false);
        let mut text: String = (0..=crate::MAX_N).map(|n| format!("{} ", job(n).units())).collect();
        for job in [17, 14].map(job) {
            let mut worker = job.worker(method.runs_on(Backend::available().next().unwrap()));
            for unit in (0..5).map(|fifth| fifth * job.units() / 5) {
                let tally = worker.run(unit, Route::Direct, &mut |_| Ok(())).unwrap();
                text += &format!("{} {} ", tally.value, tally.census);
            }
        }
        crc32fast::hash(text.as_bytes())
    }

    #[test]
    fn the_version_changes_with_the_work() {
        let signatures: Vec<u32> = Method::ALL.iter().map(|&method| signature(method)).collect();
        assert_eq!(
            (WORKLOAD_VERSION, &signatures[..]),
            (1, &[2403099593, 2808135269, 2403099593, 2403099593][..])
        );
    }
}
