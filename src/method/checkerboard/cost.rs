//! A rough model of what a cell costs. It orders the units, weights the progress bar, and helps to
//! choose the method for a board. Estimates measure, and do not depend on it.

use super::cells::class::Class;
use crate::bits::ones;

/// The seconds that a unit takes even if the bound rules out all its cells.
pub const PER_UNIT: f64 = 3e-5;

/// The seconds for a cell's share of the tables and of the multiplication.
const PER_ENTRY: f64 = 0.8e-9;

/// The number of [`Features`].
pub const FEATURES: usize = 7;

/// The weight of each feature in the logarithm of a cell's seconds. `cargo bench --bench cost` fits
/// them to timings, and prints this array. These are from a Zen 5 with AVX-512. The first is raised by
/// ln 2, to the scale of the other methods' models.
const WEIGHTS: [f64; FEATURES] = [-18.25, 0.44, -0.25, 0.38, 0.47, 0.35, 0.41];

/// What the cost of the cells in one run of even rows depends on.
#[derive(Clone, Copy, Debug)]
pub struct Features {
    /// The terms that the weights apply to.
    pub terms: [f64; FEATURES],
    /// The share of the cells that the bound leaves.
    pub searched: f64,
}

impl Features {
    /// The even rows lie at `position` in their list, from 0 to 1.
    pub(super) fn new(class: &Class, position: f64) -> Self {
        let (n, excess) = (class.size.get() as f64, dark_excess(class));
        let has_frame = class.uses_symmetry() && class.size.get().is_multiple_of(2);
        let terms = [
            1.0,
            n - 24.0,
            // The frame spares about half of the work, and less where the colours tie.
            f64::from(has_frame),
            f64::from(has_frame && excess == 0.0),
            excess.abs(),
            // Later even rows lie further out, which gives dark more placements and light fewer.
            excess.clamp(-3.0, 3.0) * (position - 0.75),
            // With the symmetry, earlier ones have few cells to fill the lanes and to share the lists.
            if class.uses_symmetry() { -position.ln() } else { 0.0 },
        ];
        // Toward the most lopsided classes the bound rules out some cells, and then all.
        Self { terms, searched: ((0.285 - excess.abs() / n) / 0.07).clamp(0.0, 1.0) }
    }

    /// The seconds for one kept cell, both colours together, if the kernel does `work` times what it
    /// does on an empty board.
    pub fn seconds(&self, weights: &[f64; FEATURES], work: f64) -> f64 {
        let exponent: f64 =
            self.terms.iter().zip(weights).map(|(term, weight)| term * weight).sum();
        self.searched * (PER_ENTRY + work * exponent.exp())
    }
}

/// See [`Features::seconds`].
pub fn per_cell(class: &Class, position: f64) -> f64 {
    Features::new(class, position)
        .seconds(&WEIGHTS, if class.uses_symmetry() { 1.0 } else { blocked_work(class) })
}

/// How much work a class of a board with blocked squares is, beside the same of an empty one.
fn blocked_work(class: &Class) -> f64 {
    let n = class.size.get();
    // Each queen of a placement thins the lists by the share of her colour's squares that are open.
    let open_share = |row: usize| {
        let [even, odd] = [0, 1]
            .map(|parity| ones(class.squares.open[row]).filter(|at| at % 2 == parity).count());
        let colours = usize::from(even > 0) + usize::from(odd > 0);
        2.0 * (even + odd) as f64 / (colours * n) as f64
    };
    let thinning = (0..n).map(open_share).product::<f64>().powf(THINNING);
    // Few choices of rows leave nothing to share the lists with.
    let sharers = class.rows.even.len().min(class.rows.odd.len()) as f64;
    thinning * (1.0 + UNSHARED / sharers)
}

/// The power of the open share of all rows by which the work shrinks, and the further work of lists
/// that are not shared. Both are rough, from the boards of `benches/boards.rs`.
const THINNING: f64 = 0.3;
const UNSHARED: f64 = 4.0;

/// How many queens more than half are dark. The colour with more queens is the costlier.
fn dark_excess(class: &Class) -> f64 {
    class.dark_queens() as f64 - class.size.get() as f64 / 2.0
}

/// The share of a cell's cost that the light tables take.
pub fn light_share(class: &Class) -> f64 {
    1.0 / (1.0 + (0.7 * dark_excess(class)).exp())
}

/// How evenly the colours share the cost: from 0 if one has it all, to 1.
pub fn balance(class: &Class) -> f64 {
    1.0 - (1.0 - 2.0 * light_share(class)).abs()
}
