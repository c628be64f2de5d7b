//! Counting a bundle of units: `bundle.rs` joins them, and cuts that into tiles that fit a vector and the memory. The kernel fills
//! their tables. Start at `tile_counter.rs`.

pub mod budget;
pub mod bundle;
pub mod prepared;
pub mod spot_check;
pub mod tile;
pub mod tile_counter;
