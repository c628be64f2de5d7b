//! Running a job's units: on threads, in shares, or as a sample. Nothing here knows any method.
//!
//! Start at `runner.rs`. `options.rs` makes a runner from what the caller wants, and `order` says which units come next.

mod cancel;
mod conclude;
mod estimate;
mod options;
mod order;
mod progress;
pub mod resources;
mod runner;
mod start;
mod workload;

pub use cancel::CancelToken;
pub use estimate::Estimate;
pub use options::RunOptions;
pub use order::backlog::{Backlog, Bundle, Standing};
pub use order::bundles::Means;
pub use order::schedule::Order;
pub use progress::Progress;
pub use resources::memory::Overhead;
pub use resources::threads::{MAX_THREADS, default_threads, usable_cpus};
pub use start::Start;
pub use workload::Workload;
#[cfg(feature = "checkpoint")]
pub use {
    cancel::CancelOnDrop,
    conclude::{Effort, conclude},
    order::shard::{Shard, split_mix},
    order::shards::{InvalidShards, Shards},
    runner::{Finished, Runner},
};
