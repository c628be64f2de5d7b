//! The library, through its public API.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::time::Duration;

use queens::{CancelToken, Check, Counter, Error, Method, Simd, Solution};

/// OEIS A000170, apart from the table in the crate.
const SOLUTIONS: [u128; 23] = [
    1,
    1,
    0,
    0,
    2,
    10,
    4,
    40,
    92,
    352,
    724,
    2680,
    14200,
    73712,
    365596,
    2279184,
    14772512,
    95815104,
    666090624,
    4968057848,
    39029188884,
    314666222712,
    2691008701644,
];

fn is_emulated() -> bool {
    cfg!(emulated)
}

fn check(n: usize, method: Method, simd: Simd, threads: usize) {
    let count = Counter::new(n).method(method).simd(simd).threads(threads).run().unwrap();
    assert_eq!((count.solutions, count.check), (SOLUTIONS[n], Check::Matches), "{count:?}");
}

#[test]
fn both_fast_methods_are_right_on_every_instruction_set_and_thread_count() {
    for simd in Simd::available() {
        for method in [Method::Backtrack, Method::Checkerboard] {
            for threads in [1, 2, 3, 64] {
                (0..=14).for_each(|n| check(n, method, simd, threads));
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn both_fast_methods_are_right_on_boards_of_many_units() {
    for simd in Simd::available() {
        for method in [Method::Backtrack, Method::Checkerboard] {
            (15..=16).for_each(|n| check(n, method, simd, 2));
        }
    }
}

#[test]
#[ignore = "takes about ten minutes on two cores"]
fn exhaustive_counts_of_large_boards_are_right() {
    let threads = num_cpus::get();
    for simd in Simd::available() {
        let is_scalar = simd == Simd::Scalar;
        (17..=if is_scalar { 17 } else { 19 })
            .for_each(|n| check(n, Method::Backtrack, simd, threads));
        (17..=if is_scalar { 21 } else { 22 })
            .for_each(|n| check(n, Method::Checkerboard, simd, threads));
    }
}

#[test]
fn all_methods_agree_on_solutions_and_families() {
    for (n, families) in [1, 1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341].into_iter().enumerate() {
        for &method in Method::ALL {
            let count = Counter::new(n).method(method).unique(true).run().unwrap();
            assert_eq!(
                (count.solutions, count.unique, count.method),
                (SOLUTIONS[n], Some(families), method)
            );
        }
    }
}

#[test]
fn counts_at_the_same_time_leave_each_other_and_the_global_pool_alone() {
    std::thread::scope(|scope| {
        for (n, threads) in [(13, 2), (14, 3), (15, 5)] {
            scope.spawn(move || {
                let count = Counter::new(n).threads(threads).run().unwrap();
                assert_eq!((count.solutions, count.threads), (SOLUTIONS[n], threads));
            });
        }
    });
    // This fails if anything in this process has configured or used the global pool.
    rayon::ThreadPoolBuilder::new().build_global().unwrap();
}

#[test]
fn counters_and_their_results_can_cross_threads() {
    fn shareable<T: Send + Sync>(value: T) -> T {
        value
    }
    let counter = shareable(Counter::new(9).on_progress(|_| {}));
    let copy = counter.clone().unique(true);
    let count = std::thread::spawn(move || shareable(copy.run())).join().unwrap();
    assert_eq!((count.unwrap().unique, counter.run().unwrap().unique), (Some(46), None));
    assert_eq!(shareable(queens::solutions(4).unwrap()).map(shareable).count(), 2);
    assert!(shareable(counter.estimate(Duration::from_millis(10), 0)).is_ok());
}

#[test]
fn a_small_board_runs_on_the_calling_thread() {
    assert_eq!(Counter::new(8).threads(64).run().unwrap().threads, 1);
}

#[test]
fn bad_options_are_errors() {
    assert!(matches!(queens::count(33), Err(Error::BoardTooLarge(33))));
    assert!(matches!(queens::solutions(usize::MAX), Err(Error::BoardTooLarge(_))));
    for threads in [0, 4097] {
        assert!(matches!(Counter::new(8).threads(threads).run(), Err(Error::InvalidThreads(_))));
    }
    let missing =
        Simd::ALL.iter().find(|&&simd| Simd::available().all(|other| other != simd)).unwrap();
    assert!(matches!(Counter::new(8).simd(*missing).run(), Err(Error::SimdUnavailable(_))));
    assert_eq!("AVX2".parse(), Ok(Simd::Avx2));
    assert_eq!(
        "x".parse::<Method>().unwrap_err().to_string(),
        "'x' is not one of backtrack, checkerboard, rows, permutation, sparse"
    );
}

#[test]
fn every_method_reports_progress_and_can_be_cancelled_inside_a_unit() {
    for &method in Method::ALL {
        let (token, fractions) = (CancelToken::new(), Mutex::new(Vec::new()));
        let counter =
            Counter::new(26).method(method).threads(2).cancel_token(token.clone()).on_progress(
                |progress| {
                    let mut fractions = fractions.lock().unwrap();
                    fractions.push(progress.fraction);
                    if fractions.len() > 1 && progress.remaining().is_some() {
                        token.cancel();
                    }
                },
            );
        assert!(matches!(counter.run(), Err(Error::Cancelled)));
        let fractions = fractions.lock().unwrap();
        assert!(fractions.is_sorted() && fractions[fractions.len() - 1] < 0.01, "{fractions:?}");
    }
}

#[test]
fn a_callback_that_panics_stops_all_threads() {
    let counter = Counter::new(26).method(Method::Backtrack).threads(3);
    let counter = counter.on_progress(|_| panic!("from the callback"));
    let panic = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| counter.run()));
    assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"from the callback"));
}

#[test]
fn a_callback_may_count_under_a_lock_while_other_counts_wait_in_its_pool() {
    use rayon::prelude::*;
    let (inner_counts, token) = (Mutex::new(Vec::new()), CancelToken::new());
    let counter = Counter::new(26).method(Method::Backtrack).cancel_token(token.clone());
    let counter = counter.on_progress(|_| {
        let mut counts = inner_counts.lock().unwrap();
        counts.push(Counter::new(13).method(Method::Backtrack).run().unwrap().solutions);
        if counts.len() == 5 {
            token.cancel();
        }
    });
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    assert!(pool.install(|| (0..8).into_par_iter().all(|_| counter.run().is_err())));
    assert_eq!(inner_counts.lock().unwrap()[..5], [SOLUTIONS[13]; 5]);
}

#[test]
fn every_method_can_be_estimated() {
    let large = if is_emulated() { 20 } else { 26 };
    for &method in Method::ALL {
        for n in [0, 3, 9, large] {
            let estimate = Counter::new(n)
                .method(method)
                .unique(true)
                .estimate(Duration::from_millis(50), 1)
                .unwrap();
            let times =
                [0.0, estimate.core_seconds_low, estimate.core_seconds, estimate.core_seconds_high];
            assert!(times.is_sorted() && times[3].is_finite(), "{estimate:?}");
            assert!(n < large || (estimate.sliced && estimate.core_seconds > 0.0), "{estimate:?}");
            let (all, longest) = (estimate.core_seconds, estimate.longest_unit_seconds());
            assert_eq!([1, usize::MAX].map(|cores| estimate.wall_seconds(cores)), [all, longest]);
            assert!(n < large || estimate.wall_seconds(4) == all / 4.0, "{estimate:?}");
        }
    }
}

#[test]
fn the_images_of_the_unique_solutions_are_exactly_all_solutions() {
    for (n, &count) in SOLUTIONS.iter().enumerate().take(11) {
        let all: Vec<Solution> = queens::solutions(n).unwrap().collect();
        let unique = all.iter().filter(|solution| solution.is_canonical());
        let images: BTreeSet<Solution> = unique.flat_map(Solution::images).collect();
        assert_eq!(all.len() as u128, count);
        assert!(images.iter().eq(&all), "n = {n}");
        assert!(all.iter().all(|solution| Solution::new(solution.columns()) == Ok(*solution)));
    }
}

#[test]
fn an_exhausted_iterator_stays_exhausted() {
    for n in 0..=5 {
        let mut solutions = queens::solutions(n).unwrap();
        solutions.by_ref().for_each(drop);
        assert_eq!([solutions.next(), solutions.next()], [None, None]);
    }
}

/// The table in `docs/algorithms.md`. All three searches reach the same boards, and differ in how
/// many squares they try on each. The boards are counted here, and checked against the known total.
#[test]
fn the_manual_has_the_right_numbers_of_placements_tried() {
    const N: usize = 14;
    fn visit(boards: &mut [u64; N + 1], row: usize, columns: u32, left: u32, right: u32) {
        boards[row] += 1;
        for queen in
            (0..N).map(|column| 1 << column).filter(|queen| queen & (columns | left | right) == 0)
        {
            visit(boards, row + 1, columns | queen, (left | queen) << 1, (right | queen) >> 1);
        }
    }
    let mut boards = [0; N + 1];
    visit(&mut boards, 0, 0, 0, 0);
    let tried = |per_board: fn(usize) -> usize| {
        (0..N).map(|row| boards[row] * per_board(row) as u64).sum::<u64>()
    };
    assert_eq!(u128::from(boards[N]), SOLUTIONS[N]);
    let manual = include_str!("../docs/algorithms.md").replace(',', "");
    for (method, tried) in [
        ("rows", tried(|_| N)),
        ("permutation", tried(|row| N - row)),
        ("backtrack", boards[1..].iter().sum()),
    ] {
        let row = manual.lines().find(|line| line.starts_with(&format!("| `{method}`"))).unwrap();
        assert_eq!(row.split('|').nth(2).unwrap().trim().parse(), Ok(tried / 2), "{method}");
    }
}

#[test]
fn a_workload_without_a_number_of_threads_keeps_to_the_memory() {
    let workload = Counter::new(20).memory(1_000_000).workload().unwrap();
    assert!(matches!(workload.run(2), Err(Error::NotEnoughMemory { threads: 2, .. })));
}

#[test]
fn every_error_of_the_crate_turns_into_the_one() {
    let calls: [fn() -> Result<(), Error>; 3] = [
        || Ok(_ = queens::Board::new(8)?.queen(8, 0)?),
        || Ok(_ = queens::Solution::new([0, 1])?),
        || Ok(_ = "quick".parse::<Method>()?),
    ];
    let errors = calls.map(|call| call().unwrap_err());
    assert!(matches!(errors, [Error::Board(_), Error::Solution(_), Error::Name(_)]), "{errors:?}");
}

#[test]
fn names_line_up_in_a_table() {
    let row = format!("{:>12} {:7} {:9}|", Method::Backtrack, Simd::Scalar, Check::Matches);
    assert_eq!(row, "   backtrack scalar  matches  |");
}
