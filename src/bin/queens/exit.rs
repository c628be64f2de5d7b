//! From how a command ended to the message and the exit code.

use std::io;
use std::process::ExitCode;

use queens::internal::checkpoint::CheckpointError;
use queens::internal::scaling::BenchError;

use crate::terminal::Console;

/// An ending that is no plain failure.
#[derive(Debug, thiserror::Error)]
pub enum Stop {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Incomplete(String),
    #[error("{message}")]
    Signal { number: u8, message: String },
}

/// An error in what the user asked for.
pub fn usage(message: impl Into<String>) -> anyhow::Error {
    Stop::Usage(message.into()).into()
}

/// The error of a count, however it is wrapped.
pub fn count_error(error: &anyhow::Error) -> Option<&queens::Error> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(CheckpointError::Count(error)), _) | (_, Some(BenchError::Count(error))) => {
            Some(error)
        }
        _ => error.downcast_ref(),
    }
}

pub fn code(outcome: anyhow::Result<()>, console: Console) -> ExitCode {
    let Err(error) = outcome else { return ExitCode::SUCCESS };
    // Whoever closed the pipe has all they want.
    if error
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
    {
        return ExitCode::SUCCESS;
    }
    let is_usage = matches!(
        count_error(&error),
        Some(queens::Error::SimdUnavailable(_) | queens::Error::InvalidThreads(_))
    ) || matches!(error.downcast_ref(), Some(CheckpointError::OtherCount { .. }));
    let (code, prefix) = match error.downcast_ref() {
        Some(Stop::Incomplete(_)) => (3, ""),
        Some(Stop::Signal { number, .. }) => (128 + number, ""),
        Some(Stop::Usage(_)) => (2, "error: "),
        None => (if is_usage { 2 } else { 1 }, "error: "),
    };
    console.always(format_args!("{prefix}{error:#}"));
    ExitCode::from(code)
}
