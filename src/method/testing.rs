//! Helpers for the methods' tests.

use proptest::test_runner::{Config, RngSeed};

use super::Method;
use super::subject::Subject;
use super::unit::{Plan, Route, Tally, Worker};
use crate::simd::Backend;

/// Whether the CPU is emulated, and so up to 500 times slower. Tests then try less.
pub fn is_emulated() -> bool {
    cfg!(emulated)
}

/// Property tests that try the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    let cases = if is_emulated() { 1 } else { cases };
    let rng_seed = RngSeed::Fixed(8);
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 0, ..Config::default() }
}

pub fn tally_of(worker: &mut dyn Worker, unit: u64, route: Route) -> Tally {
    worker.run(&[unit], route, &mut |_| Ok(())).unwrap()[0]
}

/// Runs every unit of a plan by both routes, which must agree.
pub fn count_serially(plan: &dyn Plan, backend: Backend) -> u128 {
    let mut worker = plan.worker(backend, u64::MAX);
    let mut sum = Tally::default();
    for unit in 0..plan.units() {
        let tally = tally_of(&mut *worker, unit, Route::Direct);
        assert_eq!(tally_of(&mut *worker, unit, Route::Flipped), tally, "unit {unit}");
        sum.add(tally);
    }
    plan.total(sum).unwrap()
}

/// The count of all solutions of one size.
pub fn plain(n: usize, method: Method) -> Subject {
    Subject::new(n, None, method).unwrap()
}
