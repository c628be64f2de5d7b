//! Measuring how a machine scales: its description, the timing, and the statistics.

mod load;
mod machine;
mod measure;
mod report;
mod statistics;
mod topology;

pub use load::LoadWatch;
pub use machine::Machine;
pub use measure::{Bench, Step};
pub use report::{Mode, Report, Row};
pub use statistics::{Ratio, median};
pub use topology::{Topology, can_pin};
