//! Trouble that does not stop the work.

use std::fmt;

/// Something about a checkpoint that a person should hear of, such as a damaged line or a file
/// that is left out. Its text names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning(pub(crate) String);

/// Hears warnings.
pub type Warn<'a> = &'a (dyn Fn(&Warning) + Sync + 'a);

/// For a reading whose warnings another has given, or will give.
pub const SILENT: Warn = &|_| {};

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
