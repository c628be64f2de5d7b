//! The checkerboard method, which counts solutions in bulk without visiting them.
//!
//! A diagonal has one colour, so a dark queen and a light queen can meet only on a row or a
//! column. Once it is fixed which lines the dark queens take (a *cell*), the two colours are
//! independent, and the cell's solutions number dark placements times light placements.
//! `docs/algorithms.md` tells the whole story.
//!
//! Start at `cells`, which defines the units. `plan.rs` cuts one into `tiles`, whose tables the `kernel` fills.

mod cells;
mod cost;
mod kernel;
mod plan;
mod probes;
#[cfg(test)]
mod tests;
mod tiles;

pub use cost::{FEATURES, Features};
pub use plan::Checkerboard;
pub use probes::{for_each_phase, observe_cells};
