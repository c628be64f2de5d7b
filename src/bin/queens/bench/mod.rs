//! The scaling benchmark: `measure` takes the times, and `report` presents them.

pub mod measure;
pub mod report;
