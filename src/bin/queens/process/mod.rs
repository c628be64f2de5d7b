//! How the process meets the system: its input, its output, signals and the exit code. Start at `exit.rs`.

pub mod exit;
pub mod input;
pub mod output;
pub mod signals;
