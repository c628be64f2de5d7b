//! The options that several commands share, and the parsers of their values. Start at `options.rs`.

pub mod board_options;
mod launcher;
pub mod options;
pub mod values;
