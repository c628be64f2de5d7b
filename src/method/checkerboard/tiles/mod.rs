//! Counting a bundle of units: `bundle.rs` joins them into one block. That is cut into tiles that fit a vector and the memory, and the kernel fills
//! their tables. Start at `tile_counter.rs`.

pub mod budget;
pub mod bundle;
pub mod cut;
pub mod prepared;
pub mod spot_check;
pub mod tile;
pub mod tile_counter;
