//! Talking to a person: messages and progress on stderr, and figures and tables that read well.

mod escape;
pub mod human;
mod progress;
pub mod shell;
mod table;

use std::fmt::Display;
use std::io::{IsTerminal, Write};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use crate::background;
pub use escape::{printable, printable_json, steers};
pub use progress::{ProgressDisplay, clear_line};
pub use table::{Column, Table, WIDTH, facts, shortened, wrapped};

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
        // Any message may quote a file or its name.
        let lines: String =
            message.to_string().split('\n').map(|line| printable(line) + "\n").collect();
        progress::make_room();
        // One write keeps the lines of many ranks apart. If stderr fails there is nobody to tell,
        // and a count must go on.
        let _ = std::io::stderr().write_all(lines.as_bytes());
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

    /// Runs `work`, and shows the note if that has not ended within a moment.
    pub fn note_if_slow<T>(self, message: &str, work: impl FnOnce() -> T) -> T {
        let (_working, ended) = mpsc::channel::<()>();
        let message = message.to_owned();
        // Without a thread there is just no note.
        let _ = background::spawn(move || {
            if ended.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout) {
                self.note(message);
            }
        });
        work()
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

pub fn stdout_takes_colour() -> bool {
    std::io::stdout().is_terminal()
        && anstyle_query::term_supports_color()
        && !anstyle_query::no_color()
}
