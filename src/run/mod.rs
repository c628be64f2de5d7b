//! Running a job's units: on threads, in shares, or as a sample. Nothing here knows any method.
//!
//! Start at `runner.rs`. `options.rs` makes a runner from what the caller wants, and `schedule.rs` orders its units.

mod cancel;
mod conclude;
mod estimate;
mod options;
mod progress;
pub mod resources;
mod runner;
mod schedule;
#[cfg(feature = "checkpoint")]
mod shard;
#[cfg(feature = "checkpoint")]
mod shards;
mod start;
mod workload;

pub use cancel::CancelToken;
pub use estimate::Estimate;
pub use options::RunOptions;
pub use progress::Progress;
pub use resources::memory::Overhead;
pub use resources::threads::{MAX_THREADS, default_threads, usable_cpus};
pub use schedule::Schedule;
pub use start::Start;
pub use workload::Workload;
#[cfg(feature = "checkpoint")]
pub use {
    conclude::{Effort, conclude},
    runner::{Finished, Runner, Selection, cost_of},
    shard::{Shard, split_mix},
    shards::{InvalidShards, Shards},
};
