//! Measuring how a machine scales: its description, the timing, and the statistics.
//! Start at `plan.rs`. `results.rs` is what it stores.

mod load;
mod machine;
#[cfg(test)]
pub mod made_up;
mod options;
mod pauses;
mod plan;
mod results;
mod statistics;
mod streak;
mod sysfs;
mod timing;
mod topology;
mod warnings;

pub use machine::{MachineFacts, commit};
pub use options::BenchOptions;
pub use plan::BenchPlan;
pub use results::{Mode, Report, Row};
pub use statistics::{Ratio, median};
pub use topology::PinOrder;
pub use warnings::for_any_machine;
