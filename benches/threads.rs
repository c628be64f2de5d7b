//! Both fast methods on 1, 2, 4, ... threads.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use queens::{Counter, Method};

fn thread_counts(criterion: &mut Criterion) {
    let all = num_cpus::get();
    let mut group = criterion.benchmark_group("threads");
    group.sample_size(10);
    for (method, n) in [(Method::Backtrack, 16), (Method::Checkerboard, 18)] {
        for threads in (1..=all).filter(|&threads| threads.is_power_of_two() || threads == all) {
            let counter = Counter::new(n).method(method).threads(threads);
            group.bench_function(BenchmarkId::new(method.name(), threads), |bencher| {
                bencher.iter(|| counter.run().unwrap())
            });
        }
    }
}

criterion_group!(benches, thread_counts);
criterion_main!(benches);
