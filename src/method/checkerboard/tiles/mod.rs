//! Counting one unit: it is cut into tiles that fit a vector and the memory, and the kernel fills
//! their tables. Start at `tile_counter.rs`.

pub mod budget;
pub mod cut;
pub mod prepared;
pub mod spot_check;
pub mod tile;
pub mod tile_counter;
