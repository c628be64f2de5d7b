//! Trouble that does not stop the work.

use std::error::Error;
use std::fmt;

/// Something about a checkpoint that a person should hear of, such as a damaged line or a file
/// that is left out. Its text names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(String);

/// Hears warnings.
pub type Warn<'a> = &'a (dyn Fn(&Warning) + Sync + 'a);

/// For a reading whose warnings another has given, or will give.
pub const SILENT: Warn = &|_| {};

impl Warning {
    pub(crate) fn new(text: impl fmt::Display) -> Self {
        Self(text.to_string())
    }

    /// The `consequence` of an error, and then the error with its reason.
    pub(crate) fn of_error(consequence: &str, error: &dyn Error) -> Self {
        let reason = error.source().map_or(String::new(), |source| format!(": {source}"));
        Self(format!("{consequence}: {error}{reason}"))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
