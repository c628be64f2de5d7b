//! One module for each command. A command parses, calls and prints.

pub mod bench;
pub mod compare;
pub mod count;
pub mod estimate;
pub mod help_files;
pub mod map;
pub mod merge;
pub mod serve;
pub mod solve;
#[cfg(unix)]
pub mod spread;
pub mod status;
pub mod unit;
pub mod verify;
