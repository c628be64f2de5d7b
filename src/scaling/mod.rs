//! Measuring how a machine scales: its description, the timing, and the statistics.

mod load;
mod machine;
mod measure;
mod report;
mod statistics;
mod topology;
mod workload;

pub use load::LoadWatch;
pub use machine::Machine;
pub use measure::{Bench, BenchError, Step};
pub use report::{Mode, Report, ReportError, Row};
pub use statistics::{Ratio, median, spread};
pub use topology::{Topology, can_pin};
pub use workload::WORKLOAD_VERSION;
