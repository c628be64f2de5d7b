//! Trouble that does not stop the work.

/// Something about a checkpoint that a person should hear of, such as a damaged line or a file
/// that is left out. Its text names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
pub struct Warning(pub(crate) String);

/// Hears warnings.
pub type Warn<'a> = &'a (dyn Fn(&Warning) + Sync + 'a);

/// For a reading whose warnings another has given, or will give.
pub const SILENT: Warn = &|_| {};
