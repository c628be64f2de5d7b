//! What can be wrong with a board as it is given.

use std::fmt;

/// Why some squares, or a text, make no [`Board`](crate::Board).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{cause}", line.map(|line| format!("line {line}: ")).unwrap_or_default())]
pub struct BoardError {
    line: Option<usize>,
    cause: String,
}

impl BoardError {
    pub(super) fn new(cause: impl fmt::Display) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    pub(super) fn at(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// With one more sentence.
    pub(super) fn and(self, more: impl fmt::Display) -> Self {
        Self { cause: format!("{}. {more}", self.cause), ..self }
    }

    /// The line of the text that is at fault, from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}
