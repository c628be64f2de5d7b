//! Each kernel on one thread, on every instruction set of this CPU.

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use queens::internal::{Backend, for_each_phase};
use queens::{Counter, Method, Simd};

fn whole_counts(criterion: &mut Criterion) {
    let sizes = [
        (Method::Backtrack, 14),
        (Method::Checkerboard, 17),
        (Method::Rows, 11),
        (Method::Permutation, 11),
    ];
    for (method, n) in sizes {
        let mut group = criterion.benchmark_group(method.name());
        group.sample_size(10);
        let has_vectors = matches!(method, Method::Backtrack | Method::Checkerboard);
        for simd in Simd::available().filter(|&simd| has_vectors || simd == Simd::Scalar) {
            let counter = Counter::new(n).method(method).simd(simd).threads(1);
            group.bench_function(BenchmarkId::new(simd.name(), n), |bencher| {
                bencher.iter(|| counter.run().unwrap())
            });
        }
    }
}

fn checkerboard_phases(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("phase");
    for backend in Backend::available() {
        for_each_phase(backend, &mut |name, run| {
            group.bench_function(BenchmarkId::new(name, backend.simd()), |bencher| {
                bencher.iter(&mut *run)
            });
        });
    }
}

criterion_group!(benches, whole_counts, checkerboard_phases);
criterion_main!(benches);
