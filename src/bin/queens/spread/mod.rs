//! A count on machines that are reached by ssh, and share no disk.
//!
//! Start at `organiser.rs`. It tests the machines of `fleet.rs`, and names those that pass to the
//! `engine`, GNU parallel, which pairs them with shards. Each pair becomes an `attempt`: a shell script
//! from `order.rs` goes to the machine, and records come back.

mod attempt;
mod engine;
mod fleet;
mod hosts;
mod machine;
mod order;
mod organiser;
mod programs;
mod trial;

pub use fleet::Fleet;
pub use order::Order;
pub use organiser::Organiser;
pub use programs::{Platform, Programs};
