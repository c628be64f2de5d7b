//! What can go wrong with a checkpoint.

use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::dispute::Dispute;
use crate::Subject;

/// Why a checkpoint cannot be used, or has no result yet.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The system refused.
    #[error("cannot {action} {}", path.display())]
    #[non_exhaustive]
    Io {
        /// What was tried.
        action: &'static str,
        /// On which file or folder.
        path: PathBuf,
        /// The system's reason.
        source: io::Error,
    },

    /// The folders or files, named here, hold no record and no header.
    #[error("there is no checkpoint file with a sound header in {0}")]
    Empty(String),

    /// All that the folders, named here, hold of a count is left out. The warnings say why.
    #[error("every checkpoint file in {0} is left out")]
    AllLeftOut(String),

    /// A file may hold finished work, but cannot be read as it is.
    #[error("cannot use {}: {reason}", path.display())]
    #[non_exhaustive]
    Unusable {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        reason: String,
    },

    /// These files may hold records that a merge cannot read, each for its reason.
    #[error("nothing is merged, since these may hold records that would be left out:{}", lines(.0))]
    LeftOut(Vec<(PathBuf, String)>),

    /// A file belongs to another count.
    #[error("{} is a checkpoint for {found}, not for {expected}", path.display())]
    #[non_exhaustive]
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
    #[non_exhaustive]
    TooNew {
        /// The file.
        path: PathBuf,
        /// What is unknown about it.
        what: String,
    },

    /// Units have different values, and no verification has settled them.
    #[error("{}", list(.0))]
    Disputed(Vec<Dispute>),

    /// The count lacks so many units.
    #[error("the count is incomplete: it lacks {0} unit{s}", s = if *.0 == 1 { "" } else { "s" })]
    Incomplete(u64),

    /// So many units that other runs had recorded are no longer in the folder.
    #[error(
        "{0} recorded unit(s) vanished from the folder during this run: put them back, or run it again"
    )]
    Vanished(u64),

    /// No unit is from the host that was to be verified.
    #[error("no unit is from the host {host:?}: the hosts are {known:?}")]
    #[non_exhaustive]
    UnknownHost {
        /// The name that was given.
        host: String,
        /// The hosts that have recorded units.
        known: Vec<String>,
    },

    /// There is no memory to keep track of the units.
    #[error(
        "the records of {units} units need {} MB of memory, but only {} MB are available",
        needed.div_ceil(1_000_000),
        available / 1_000_000
    )]
    #[non_exhaustive]
    TooManyUnits {
        /// How many the count has.
        units: u64,
        /// The bytes that they need.
        needed: u64,
        /// The bytes that this process may still take.
        available: u64,
    },

    /// The stream that was to take the records has failed.
    #[error("cannot write the records")]
    Output(#[source] io::Error),

    /// The stream from a relay has failed.
    #[error("cannot read from the relay")]
    Input(#[source] io::Error),

    /// The counter was given no folder.
    #[error("shards and verification need a checkpoint folder")]
    NoFolder,
}

fn lines(files: &[(PathBuf, String)]) -> String {
    files.iter().map(|(path, reason)| format!("\n  {}: {reason}", path.display())).collect()
}

/// The first few, one on each line.
pub(crate) fn list(disputes: &[Dispute]) -> String {
    const SHOWN: usize = 10;
    let more =
        (disputes.len() > SHOWN).then(|| format!("and {} more units", disputes.len() - SHOWN));
    disputes.iter().take(SHOWN).map(Dispute::to_string).chain(more).join("\n")
}

pub(crate) fn unusable(path: &Path, reason: impl Into<String>) -> CheckpointError {
    CheckpointError::Unusable { path: path.to_owned(), reason: reason.into() }
}

/// Describes a failure to `action` a path.
pub(crate) fn cannot(action: &'static str, path: &Path) -> impl Fn(io::Error) -> CheckpointError {
    move |source| CheckpointError::Io { action, path: path.to_owned(), source }
}
