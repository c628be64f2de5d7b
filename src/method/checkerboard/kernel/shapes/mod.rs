//! What all phases agree on: how a placement packs its diagonals, and how a set of columns splits
//! into a head and a tail. Start at `geometry.rs`.

pub mod geometry;
pub mod splits;
pub mod step;
