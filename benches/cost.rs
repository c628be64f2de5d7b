//! Fits the checkerboard method's cost model to this CPU, and prints the weights for `cost.rs`. It takes
//! about a minute:
//!
//! ```text
//! cargo bench --bench cost
//! ```

use queens::internal::{Backend, FEATURES, Features, observe_cells};

/// How many slices to time at each size. A slice takes seconds on the largest boards.
fn samples(n: usize) -> usize {
    match n {
        ..=24 => 300,
        25..=28 => 40,
        _ => 10,
    }
}

/// The deviance of a gamma model, which makes the fit right in the mean although timings are skewed.
fn misfit(weights: &[f64; FEATURES], observed: &[(Features, f64)]) -> f64 {
    let deviance = |(features, seconds): &(Features, f64)| {
        let expected = features.seconds(weights, 1.0);
        seconds / expected + expected.ln()
    };
    observed.iter().filter(|(features, _)| features.searched > 0.0).map(deviance).sum()
}

fn main() {
    let backend = Backend::best();
    let observed: Vec<_> = (20..=32).flat_map(|n| observe_cells(n, samples(n), backend)).collect();

    // One weight at a time, in ever smaller steps.
    let mut weights = [0.0; FEATURES];
    weights[0] = -18.0;
    for step in (0..12).map(|halvings| 0.5f64.powi(halvings)) {
        loop {
            let neighbours = (0..2 * FEATURES).map(|choice| {
                let mut moved = weights;
                moved[choice / 2] += [step, -step][choice % 2];
                (misfit(&moved, &observed), moved)
            });
            match neighbours.min_by(|a, b| a.0.total_cmp(&b.0)) {
                Some((best, moved)) if best < misfit(&weights, &observed) => weights = moved,
                _ => break,
            }
        }
    }
    println!("From {} timings with {}: {weights:.2?}", observed.len(), backend.simd());
}
