//! Counts that are recorded. Start at `checkpoints.rs`.

mod audit;
mod checkpoints;
mod lost_work;
mod machines;
pub mod records;

use super::*;
