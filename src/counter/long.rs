//! The part of the builder that keeps a checkpoint.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::Counter;
use super::subject::Reach;
use crate::checkpoint::{
    self, CheckpointError, Listing, Recorder, Relay, Scope, Shard, Shards, Verification, Warning,
};
use crate::{Count, Error, Route, Subject};

type OnWarning<'a> = Arc<dyn Fn(&Warning) + Send + Sync + 'a>;
type OnUnsaved<'a> = Arc<dyn Fn(&CheckpointError) + Send + Sync + 'a>;

/// Where the work is recorded, under which name, and who hears of trouble with that.
#[derive(Clone, Default)]
pub struct Recording<'a> {
    pub folder: Option<PathBuf>,
    /// What an audit reads: that folder, or any folders and files.
    sources: Vec<PathBuf>,
    skip: Option<PathBuf>,
    label: Option<String>,
    on_warning: Option<OnWarning<'a>>,
    on_unsaved: Option<OnUnsaved<'a>>,
}

/// Long counts. These need the `checkpoint` feature; [its module](crate::checkpoint) has an example.
impl<'a> Counter<'a> {
    /// Records each finished unit in `folder`, and skips those that it has, or that other runs put there
    /// meanwhile. The default method is
    /// then that of the folder, or [`Method::portable`](crate::Method::portable) for a new one.
    pub fn checkpoint(mut self, folder: impl AsRef<Path>) -> Self {
        self.recording.folder = Some(folder.as_ref().to_owned());
        self.recording.sources = vec![folder.as_ref().to_owned()];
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
        Ok(Self::from_records(&[&folder], on_warning)?.checkpoint(folder))
    }

    /// The count that some folders and files record, for an [audit](Self::audit) of them.
    ///
    /// # Errors
    ///
    /// If they cannot be read, or hold no count.
    pub fn from_records(
        sources: &[impl AsRef<Path>],
        on_warning: impl Fn(&Warning) + Send + Sync + 'a,
    ) -> Result<Self, Error> {
        let sources: Vec<PathBuf> = sources.iter().map(|path| path.as_ref().to_owned()).collect();
        let listing = Listing::of(&sources)?;
        let subject = listing.subject().inspect_err(|_| listing.warn(&on_warning))?;
        let mut counter = Self::for_subject(&subject);
        counter.recording.sources = sources;
        Ok(counter.on_warning(on_warning))
    }

    fn for_subject(subject: &Subject) -> Self {
        Self { board: subject.board().cloned(), ..Self::new(subject.n()) }.method(subject.method())
    }

    /// The files whose subject this count must have, if there is a place for any.
    pub(super) fn records(&self, reach: Reach) -> Result<Option<Listing>, CheckpointError> {
        match (&self.recording.folder, &self.recording.skip) {
            (Some(folder), _) => Listing::of_new_or_old(folder).map(Some),
            (None, Some(skip)) if reach == Reach::AnyMachine => Listing::of(&[skip]).map(Some),
            _ => Ok(None),
        }
    }

    /// Puts `name` in the records in place of this host's name. It must have from 1 to 255 bytes.
    pub fn label(mut self, name: impl Into<String>) -> Self {
        self.recording.label = Some(name.into());
        self
    }

    /// Has [`write_records`](Self::write_records) leave out the units that a file or a folder has
    /// records of. By the flipped route, it leaves out only those with a record of that route. The
    /// default method is then that of the records.
    pub fn skip(mut self, records: impl AsRef<Path>) -> Self {
        self.recording.skip = Some(records.as_ref().to_owned());
        self
    }

    /// Has `callback` told of damaged lines, of files that are left out, and the like.
    pub fn on_warning(mut self, callback: impl Fn(&Warning) + Send + Sync + 'a) -> Self {
        self.recording.on_warning = Some(Arc::new(callback));
        self
    }

    /// Has [`run`](Self::run) and [`map`](Self::map) go on if saving fails on the way, as on a full
    /// disk, and tells `callback` why. Without this they stop with that error.
    pub fn on_unsaved(mut self, callback: impl Fn(&CheckpointError) + Send + Sync + 'a) -> Self {
        self.recording.on_unsaved = Some(Arc::new(callback));
        self
    }

    /// Computes the units of one shard that the checkpoint lacks. On success they are all in the
    /// folder, and [`status`](crate::checkpoint::status) has the count once every shard's are.
    ///
    /// # Errors
    ///
    /// If no [checkpoint](Self::checkpoint) is set, or as for [`run`](Self::run).
    pub fn run_shard(&self, shard: Shard) -> Result<(), Error> {
        self.run_shards(&shard.into())
    }

    /// Like [`run_shard`](Self::run_shard), for several in one run. They finish roughly in order.
    ///
    /// # Errors
    ///
    /// As for [`run_shard`](Self::run_shard).
    pub fn run_shards(&self, shards: &Shards) -> Result<(), Error> {
        self.recorder().count_shards(self.folder()?, &self.job(Reach::AnyMachine)?, shards)
    }

    /// Computes the units of some shards by one route, and writes their records to `out` as they
    /// finish. That text is a checkpoint file. This needs no folder, and its default method is
    /// [`Method::portable`](crate::Method::portable), so that all machines agree on it.
    ///
    /// # Errors
    ///
    /// If a write fails, or as for [`run`](Self::run).
    pub fn write_records(
        &self,
        shards: &Shards,
        route: Route,
        out: impl Write + Send,
    ) -> Result<(), Error> {
        let skip = Listing::of(self.recording.skip.as_slice())?;
        self.recorder().print(&self.job(Reach::AnyMachine)?, shards, route, &skip, out)
    }

    /// A relay between the checkpoint and runs on other machines, which compute some shards by one route.
    /// It counts families if this counter or the folder does.
    ///
    /// # Errors
    ///
    /// If no [checkpoint](Self::checkpoint) is set, or if it is unreadable or for another count.
    pub fn relay(&self, shards: &Shards, route: Route) -> Result<Arc<Relay>, Error> {
        let (folder, job) = (self.folder()?, self.job(Reach::AnyMachine)?);
        self.recorder().relay(folder, job, shards.clone(), route).map(Arc::new)
    }

    /// Is the run at the other end of a [relay](Self::relay): computes what `input` asks for, and writes the
    /// records to `out`. `configure` sets the threads and the like. It is cancelled when the input ends.
    ///
    /// # Errors
    ///
    /// If the input is not from a relay of this version, or as for [`write_records`](Self::write_records).
    pub fn serve(
        mut input: impl BufRead + Send + 'static,
        out: impl Write + Send,
        configure: impl FnOnce(Self) -> Self,
    ) -> Result<(), Error> {
        let header = checkpoint::read_header(&mut input)?;
        let mut counter = configure(Self::for_subject(&header.subject));
        counter.options.cancel = counter.options.cancel.child();
        counter.recorder().serve(&header, input, out)
    }

    /// Computes recorded units again by the route that they lack, and records that too. Units that
    /// both routes are recorded to agree on are taken on trust, so a stopped run resumes.
    ///
    /// # Errors
    ///
    /// As for [`run_shard`](Self::run_shard). Wrong values are no error, but findings.
    pub fn verify(&self, scope: &Scope, shard: Shard) -> Result<Verification, Error> {
        self.verify_shards(scope, &shard.into())
    }

    /// Like [`verify`](Self::verify), for several shards in one run.
    ///
    /// # Errors
    ///
    /// As for [`verify`](Self::verify).
    pub fn verify_shards(&self, scope: &Scope, shards: &Shards) -> Result<Verification, Error> {
        self.recorder().verify(self.folder()?, &self.subject()?, scope, shards)
    }

    /// Like [`verify`](Self::verify), for a record that is not trusted: it computes every chosen
    /// unit by the flipped route, compares it with the value that counts, and writes nothing.
    ///
    /// # Errors
    ///
    /// As for [`verify`](Self::verify).
    pub fn audit(&self, scope: &Scope, shard: Shard) -> Result<Verification, Error> {
        self.audit_shards(scope, &shard.into())
    }

    /// Like [`audit`](Self::audit), for several shards in one run.
    ///
    /// # Errors
    ///
    /// As for [`verify`](Self::verify).
    pub fn audit_shards(&self, scope: &Scope, shards: &Shards) -> Result<Verification, Error> {
        let sources = &self.recording.sources;
        if sources.is_empty() {
            return Err(CheckpointError::NoFolder.into());
        }
        self.recorder().audit(sources, &self.subject()?, scope, shards)
    }

    pub(super) fn run_recorded(&self, folder: &Path, started: Instant) -> Result<Count, Error> {
        let on_unsaved = self.recording.on_unsaved.as_deref().map(|callback| callback as _);
        Recorder { on_unsaved, ..self.recorder() }.count(folder, &self.job(Reach::Here)?, started)
    }

    /// For work whose only result is its records, and which so cannot go on unsaved.
    fn recorder(&self) -> Recorder<'_> {
        let (options, label) = (&self.options, self.recording.label.as_deref());
        let warn = self.recording.on_warning.as_deref().unwrap_or(&|_| {});
        Recorder { options, label, warn, on_unsaved: None }
    }

    fn folder(&self) -> Result<&Path, CheckpointError> {
        self.recording.folder.as_deref().ok_or(CheckpointError::NoFolder)
    }
}
