//! Checkpoints: a folder of append-only text files that record finished units.
//!
//! Each process writes a file of its own, so nothing depends on locks or on atomic appends, and no
//! file is ever rewritten. `docs/large-counts.md` defines the format.

mod format;
mod ledger;
mod lines;
mod merge;
mod reader;
#[cfg(test)]
mod tests;
mod verify;
mod writer;

use std::io;
use std::path::{Path, PathBuf};

pub use format::{Header, Origin, Subject};
pub use ledger::{Claim, Dispute, Ledger};
pub use merge::{Merged, merge};
pub use reader::{Damage, DamageLog, Folders};
pub use verify::{Scope, Verification};
pub use writer::record_run;

/// Why a checkpoint cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum CheckpointError {
    /// The system refused.
    #[error("cannot {action} {}", path.display())]
    Io {
        /// What was tried.
        action: &'static str,
        /// On which file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },

    /// No file has a sound header.
    #[error("there is no checkpoint file with a sound header in {0}")]
    Empty(String),

    /// A file belongs to another count.
    #[error("{} is a checkpoint for {found}, not for {expected}", path.display())]
    OtherCount {
        /// The file.
        path: PathBuf,
        /// Its count.
        found: Subject,
        /// The count that was asked for, or that of the other files.
        expected: Subject,
    },

    /// A file was written by a later release.
    #[error("{} has {what}, which this version of queens does not know: use a newer one", path.display())]
    TooNew {
        /// The file.
        path: PathBuf,
        /// What is unknown about it.
        what: String,
    },

    /// Units have different values, and no verification has settled them.
    #[error("{}\nRun `queens verify` on the folder to compute such units again.", list(.0))]
    Disputed(Vec<Dispute>),

    /// The count itself failed.
    #[error(transparent)]
    Count(#[from] crate::Error),
}

fn list(disputes: &[Dispute]) -> String {
    const SHOWN: usize = 10;
    let mut lines: Vec<String> = disputes.iter().take(SHOWN).map(Dispute::to_string).collect();
    if disputes.len() > SHOWN {
        lines.push(format!("and {} more units", disputes.len() - SHOWN));
    }
    lines.join("\n")
}

/// Describes a failure to `action` a path.
fn cannot(action: &'static str, path: &Path) -> impl Fn(io::Error) -> CheckpointError {
    move |source| CheckpointError::Io { action, path: path.to_owned(), source }
}
