//! Talking to a person: messages and progress on stderr, and figures and tables that read well.

pub mod human;
mod progress;
mod table;

use std::fmt::Display;
use std::io::Write;

pub use progress::ProgressDisplay;
pub use table::{Table, facts};

/// Writes messages to stderr, as many as the user wants.
#[derive(Clone, Copy)]
pub struct Console {
    quiet: bool,
    verbose: bool,
}

impl Console {
    pub fn new(quiet: bool, verbose: bool) -> Self {
        Self { quiet, verbose }
    }

    /// Shown even with `--quiet`.
    pub fn always(self, message: impl Display) {
        // One write keeps the lines of many ranks apart. If stderr fails there is nobody to tell,
        // and a count must go on.
        let _ = std::io::stderr().write_all(format!("{message}\n").as_bytes());
    }

    pub fn warn(self, message: impl Display) {
        self.always(format_args!("warning: {message}"));
    }

    /// Hidden by `--quiet`.
    pub fn note(self, message: impl Display) {
        if !self.quiet {
            self.always(message);
        }
    }

    /// Shown only with `--verbose`.
    pub fn detail(self, message: impl Display) {
        if self.verbose {
            self.always(message);
        }
    }

    pub fn is_quiet(self) -> bool {
        self.quiet
    }

    pub fn is_verbose(self) -> bool {
        self.verbose
    }
}
