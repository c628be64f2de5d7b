//! From how a command ended to the message and the exit code.

use std::io;
use std::process::ExitCode;

use queens::checkpoint::CheckpointError;
use queens::{BoardError, Error};
#[cfg(unix)]
use signal_hook::consts;

use crate::terminal::{self, Console, human};

/// The exit code for work that a later run can finish.
const INCOMPLETE: u8 = 3;

/// The signals with which a scheduler says that time is nearly up.
#[cfg(unix)]
pub const NOTICES: &[i32] = &[consts::SIGUSR1, consts::SIGUSR2, consts::SIGXCPU];
#[cfg(not(unix))]
pub const NOTICES: &[i32] = &[];

/// A signal that asks the process to end.
#[derive(Clone, Copy, Debug)]
pub struct Signal {
    pub number: i32,
    /// Whether it is a Ctrl-C, and not sent by a program.
    pub is_typed: bool,
}

impl Signal {
    /// Whether a scheduler sends it to say that time is nearly up.
    pub fn is_notice(self) -> bool {
        NOTICES.contains(&self.number)
    }

    /// Ends the process. After Ctrl-C a shell leaves its loop only if the signal has killed it.
    pub fn end_process(self) -> ! {
        if self.is_typed {
            let _ = signal_hook::low_level::emulate_default_handler(self.number);
        }
        let code = if self.is_notice() { INCOMPLETE.into() } else { 128 + self.number };
        signal_hook::low_level::exit(code)
    }
}

/// An ending that is no plain failure.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Incomplete(String),
    #[error("{message}")]
    Signal { signal: Signal, message: String },
}

/// An error in what the user asked for.
pub fn usage(message: impl Into<String>) -> anyhow::Error {
    Stop::Usage(message.into()).into()
}

pub fn code(outcome: anyhow::Result<()>, console: Console) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Whoever closed the pipe has all they want.
    if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let (code, prefix) = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(Stop::Incomplete(_)), _) => (INCOMPLETE, ""),
        (Some(Stop::Signal { signal, message }), _) => {
            if signal.is_typed {
                terminal::clear_line();
            }
            console.always(message);
            signal.end_process()
        }
        (Some(Stop::Usage(_)), _) => (2, "error: "),
        (_, Some(error)) if is_usage(error) => (2, "error: "),
        _ if error.is::<BoardError>() => (2, "error: "),
        _ => (1, "error: "),
    };
    console.always(format_args!("{prefix}{error:#}"));
    if let Some(Error::Checkpoint(CheckpointError::Disputed(_))) = error.downcast_ref() {
        console.always("Run `queens verify` on the folder to compute such units again.");
    }
    ExitCode::from(code)
}

fn is_usage(error: &Error) -> bool {
    use CheckpointError::{OtherCount, UnknownHost};
    matches!(
        error,
        Error::SimdUnavailable(_)
            | Error::InvalidThreads(_)
            | Error::Unsupported(_)
            | Error::NoSuchUnit { .. }
            | Error::Checkpoint(OtherCount { .. } | UnknownHost { .. })
    )
}

/// For the commands to which a count that is still going on is no failure.
pub fn incomplete_or_failed(error: Error) -> anyhow::Error {
    let message = match error {
        Error::Checkpoint(CheckpointError::Incomplete(units)) => {
            format!("The count is incomplete: it lacks {}.", human::plural(units, "unit"))
        }
        Error::Checkpoint(empty @ CheckpointError::Empty(_)) => {
            format!("The count has not started: {empty}.")
        }
        Error::Checkpoint(why @ CheckpointError::AllLeftOut(_)) => {
            format!("The count is incomplete: {why}.")
        }
        error => return error.into(),
    };
    Stop::Incomplete(message).into()
}
