//! The phases that count the last three queens without listing them. Start at `three_rows.rs`, the
//! inner loop. `stack.rs`, `planes.rs` and `slots.rs` make its input, in that order.

pub mod agenda;
pub mod ahead;
pub mod counts;
pub mod orders;
pub mod planes;
pub mod slots;
pub mod stack;
pub mod target;
pub mod three_rows;
