//! Measuring how a machine scales: its description, the timing, and the statistics.

mod forecast;
mod load;
mod machine;
#[cfg(test)]
pub mod made_up;
mod measure;
mod pauses;
mod report;
mod statistics;
mod sysfs;
mod topology;
pub mod warnings;

pub use forecast::Forecast;
pub use load::LoadWatch;
pub use machine::Machine;
pub use measure::{Bench, Step};
pub use report::{Mode, Report, Row};
pub use statistics::{Ratio, median};
pub use topology::{PinOrder, Topology, can_pin};
