//! A rough model of what a cell costs, fitted to timings of whole classes. It orders the
//! units and weights the progress bar. Estimates measure, and do not depend on it.

use super::class::Class;

/// The seconds that a unit takes even if the bound rules out all its cells.
pub const PER_UNIT: f64 = 3e-5;

/// How many queens more than half are dark. The colour with more queens is the costlier.
fn dark_excess(class: &Class) -> f64 {
    class.dark_queens() as f64 - class.size.get() as f64 / 2.0
}

/// The seconds for one kept cell, both colours together, whose even rows lie at `position` in their
/// list, from 0 to 1.
pub fn per_cell(class: &Class, position: f64) -> f64 {
    let (n, excess) = (class.size.get() as f64, dark_excess(class).abs());
    // On an even board the frame spares about half of the work, and less where the colours tie.
    let computed = match class.size.get() % 2 {
        1 => 1.0,
        _ if excess == 0.0 => 0.78,
        _ => 0.48,
    };
    let balanced = 0.8e-9 + 8e-9 * computed * 1.65f64.powf(n - 24.0);
    // Toward the most lopsided classes the bound rules out some cells, and then all.
    let searched = ((0.285 - excess / n) / 0.07).clamp(0.0, 1.0);
    // Later even rows lie further out, which gives dark more placements and light fewer.
    let drift = 0.3 * dark_excess(class).clamp(-3.0, 3.0) * (position - 0.75);
    // Earlier ones have few cells to fill the lanes and to share the lists.
    let overhead = 1.0 + 0.15 / position;
    // The largest boards are slower than that trend, by what their estimates show.
    let beyond_trend = match class.size.get() {
        ..=29 => 1.0,
        30 | 31 => 1.6,
        _ => 5.0,
    };
    0.85 * balanced * (0.36 * excess + drift).exp() * overhead * searched * beyond_trend
}

/// The share of that which the light tables take.
pub fn light_share(class: &Class) -> f64 {
    1.0 / (1.0 + (0.7 * dark_excess(class)).exp())
}
