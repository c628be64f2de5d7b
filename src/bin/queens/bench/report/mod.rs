//! Presenting benchmarks: as text for the terminal, and in one file for each export format.
//! Start at `summary.rs` for one benchmark, and at `ranking.rs` for several.

mod charts;
mod comparison;
mod csv;
mod exports;
mod markdown;
pub mod names;
mod page;
mod ranking;
mod summary;
mod verdict;

pub use comparison::Comparison;
pub use exports::{EXPORTS, ExportOptions};
