//! One module for each command, and two for what several of them share.

pub mod bench;
pub mod compare;
pub mod count;
pub mod estimate;
pub mod help_files;
mod launch;
pub mod merge;
mod records;
pub mod solve;
pub mod status;
pub mod verify;
