//! Which unit a thread takes next. Start at `backlog.rs`, which walks the `schedule.rs` that all runs
//! have in common. `bundles.rs` says how many units it takes at once, and a shard limits it to some.

pub mod backlog;
pub mod bundles;
pub mod schedule;
#[cfg(feature = "checkpoint")]
pub mod shard;
#[cfg(feature = "checkpoint")]
pub mod shards;
