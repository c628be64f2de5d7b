//! Listing the boards: the iterator alone, and the program in each text format.

use std::process::{Command, Stdio};

use criterion::{Criterion, criterion_group, criterion_main};
use queens::Solution;

fn listing(criterion: &mut Criterion) {
    let solutions = |n| queens::solutions(n).unwrap();
    let mut group = criterion.benchmark_group("solve");
    group.sample_size(10);
    group.bench_function("all of 12", |bencher| bencher.iter(|| solutions(12).count()));
    group.bench_function("unique of 12", |bencher| {
        bencher.iter(|| solutions(12).filter(Solution::is_canonical).count())
    });
    group.bench_function("first of 28", |bencher| bencher.iter(|| solutions(28).next()));
    for format in ["board", "columns", "leetcode"] {
        let mut solve = Command::new(env!("CARGO_BIN_EXE_queens"));
        solve.args(["solve", "13", "--format", format]).stdout(Stdio::null());
        group.bench_function(format!("13 as {format}"), |bencher| {
            bencher.iter(|| assert!(solve.status().unwrap().success()))
        });
    }
}

criterion_group!(benches, listing);
criterion_main!(benches);
