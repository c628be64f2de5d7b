//! Measuring how a machine scales: its description, the timing, and the statistics.
//! Start at `timing.rs`. `results.rs` is what it stores.

mod forecast;
mod load;
mod machine;
#[cfg(test)]
pub mod made_up;
mod pauses;
mod results;
mod statistics;
mod streak;
mod sysfs;
mod timing;
mod topology;
pub mod warnings;

pub use forecast::Forecast;
pub use load::LoadWatch;
pub use machine::{Machine, commit};
pub use results::{Mode, Report, Row};
pub use statistics::{Ratio, median};
pub use timing::{Bench, ThreadStep};
pub use topology::{PinOrder, Topology, can_pin};
