//! The cells, and the numbered units that they are cut into: plan 1.
//!
//! **This folder is frozen.** Stored checkpoints name a unit by its number alone, so a change here would
//! make them add up to a wrong count. `method/pinned.rs` notices any.
//!
//! Start at `cell.rs`, and at `reference.rs`, which counts one cell plainly. `class.rs` says which cells are
//! kept, and `layout.rs` numbers the units.

pub mod blocked;
pub mod bound;
pub mod cell;
pub mod class;
pub mod frame;
pub mod layout;
pub mod reference;
