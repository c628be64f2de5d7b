//! The part of the builder that keeps a checkpoint.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Counter;
use crate::Error;
use crate::checkpoint::{CheckpointError, Folder, Scope, Shard, Verification, Warning};

type OnWarning<'a> = Arc<dyn Fn(&Warning) + Send + Sync + 'a>;

/// Where the work is recorded, and who hears of trouble with that.
#[derive(Clone, Default)]
pub struct Record<'a> {
    folder: Option<PathBuf>,
    on_warning: Option<OnWarning<'a>>,
}

/// Long counts. These need the `checkpoint` feature; [its module](crate::checkpoint) has an example.
impl<'a> Counter<'a> {
    /// Records each finished unit in `folder`, and skips those that it has. The default method is
    /// then that of the folder, or [`Method::portable`](crate::Method::portable) for a new one.
    pub fn checkpoint(mut self, folder: impl AsRef<Path>) -> Self {
        self.record.folder = Some(folder.as_ref().to_owned());
        // It saves the finished units.
        self.options.helper_threads = 1;
        self
    }

    /// The count that `folder` records, with that folder as its [checkpoint](Self::checkpoint).
    /// Its warnings go to `on_warning`.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or holds no count.
    pub fn from_checkpoint(
        folder: impl AsRef<Path>,
        on_warning: impl Fn(&Warning) + Send + Sync + 'a,
    ) -> Result<Self, Error> {
        let subject = Folder::subject_in(folder.as_ref(), &on_warning)?;
        let counter = subject.board().map_or_else(|| Self::new(subject.n()), Self::for_board);
        Ok(counter.method(subject.method()).checkpoint(folder).on_warning(on_warning))
    }

    /// Has `callback` told of damaged lines, of files that are left out, and the like.
    pub fn on_warning(mut self, callback: impl Fn(&Warning) + Send + Sync + 'a) -> Self {
        self.record.on_warning = Some(Arc::new(callback));
        self
    }

    /// Computes the units of one shard that the checkpoint lacks. On success they are all in the
    /// folder, and [`status`](crate::checkpoint::status) has the count once every shard's are.
    ///
    /// # Errors
    ///
    /// If no [checkpoint](Self::checkpoint) is set, or as for [`run`](Self::run).
    pub fn run_shard(&self, shard: Shard) -> Result<(), Error> {
        self.required_folder()?.count_shard(&self.subject()?, self.unique, shard)
    }

    /// Computes recorded units again by the route that they lack, and records that too. Units that
    /// both routes are recorded to agree on are taken on trust, so a stopped run resumes.
    ///
    /// # Errors
    ///
    /// As for [`run_shard`](Self::run_shard). Wrong values are no error, but findings.
    pub fn verify(&self, scope: &Scope, shard: Shard) -> Result<Verification, Error> {
        self.required_folder()?.verify(&self.subject()?, scope, shard)
    }

    /// Like [`verify`](Self::verify), for a record that is not trusted: it computes every chosen
    /// unit by the flipped route, compares it with the value that counts, and writes nothing.
    ///
    /// # Errors
    ///
    /// As for [`verify`](Self::verify).
    pub fn audit(&self, scope: &Scope, shard: Shard) -> Result<Verification, Error> {
        self.required_folder()?.audit(&self.subject()?, scope, shard)
    }

    pub(super) fn folder(&self) -> Option<Folder<'_>> {
        let warn = self.record.on_warning.as_deref().unwrap_or(&|_| {});
        Some(Folder { path: self.record.folder.as_deref()?, options: &self.options, warn })
    }

    fn required_folder(&self) -> Result<Folder<'_>, CheckpointError> {
        self.folder().ok_or(CheckpointError::NoFolder)
    }
}
