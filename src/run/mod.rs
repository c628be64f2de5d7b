//! Running a job's units: on threads, in shares, or as a sample. Nothing here knows any method.

mod cancel;
mod estimate;
mod memory;
mod progress;
mod runner;
mod schedule;
mod shard;
mod threads;

pub use cancel::CancelToken;
pub use estimate::{Estimate, estimate};
pub use progress::{OnProgress, Progress};
pub use runner::{Finished, Runner, Selection, selected_cost};
pub use schedule::Schedule;
pub use shard::{Shard, split_mix};
pub use threads::{MAX_THREADS, Threads, build_pool};
