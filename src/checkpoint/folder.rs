//! A count that is recorded in a folder: starting it, resuming it, and sharing it with other runs.

use std::error::Error as _;
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use super::error::CheckpointError;
use super::format::Header;
use super::ledger::Ledger;
use super::recorder::Recorder;
use super::store::disk::own_number;
use super::store::{Entry, Listing, Outlet, RecordFile, Writer};
use super::warning::{SILENT, Warning};
use crate::method::job::Job;
use crate::run::{Backlog, Effort, Finished, Runner, Shard, Shards};
use crate::sync::lock;
use crate::{Count, Error, Route};

/// A checkpoint folder, as one run has read it.
pub struct Folder<'a> {
    pub recorder: Recorder<'a>,
    pub path: &'a Path,
    /// Its files at the start, which are of this count.
    pub listing: Listing,
    pub ledger: Ledger,
}

/// A folder after a run, and what computed the missing units, if there were any.
type Resumed<'a> = (Folder<'a>, Option<Runner<'a>>);

/// A run that is under way, and its file.
pub type Run<'a> = (Runner<'a>, Writer<'a, RecordFile<'a>>);

impl<'a> Recorder<'a> {
    /// Computes the units that a folder lacks, and adds up all.
    pub fn count(self, path: &'a Path, job: &'a Job, started: Instant) -> Result<Count, Error> {
        let (folder, runner) = self.resume(path, job, &Shard::WHOLE.into())?;
        // The ledger still has any units that vanished, so the result stands.
        let _ = folder.expect_kept(job, Ledger::has);
        let mut effort = Effort { elapsed: started.elapsed(), ..folder.ledger.recorded_effort() };
        if let Some(runner) = runner {
            (effort.simd, effort.threads) = (runner.backend.simd(), runner.threads.count);
        }
        folder.ledger.count(job, effort)
    }

    /// Computes the units of some shards that a folder lacks.
    pub fn count_shards(self, path: &'a Path, job: &'a Job, shards: &Shards) -> Result<(), Error> {
        let (folder, _) = self.resume(path, job, shards)?;
        folder.expect_kept(job, |ledger, unit| shards.holds(unit) && ledger.has(unit))
    }

    fn resume(self, path: &'a Path, job: &'a Job, shards: &Shards) -> Result<Resumed<'a>, Error> {
        let header = self.header(job, Route::Direct, shards)?;
        let listing = Listing::of_new_or_old(path)?;
        let ledger = Ledger::load(&listing, job.subject(), self.warn)?;
        ledger.expect_undisputed()?;
        let standing = |unit| ledger.standing(unit, Route::Direct, shards);
        let backlog = Backlog::new(job, shards.order(job), standing);
        let mut folder = Folder { recorder: self, path, listing, ledger };
        if backlog.is_empty() {
            // A shard without units, or a board whose headers are lost, must still say what it counts.
            if folder.listing.subject().is_err() {
                folder.new_file(&Header { is_last: true, ..header })?;
            }
            return Ok((folder, None));
        }
        let mut run = folder.start(header, &backlog)?;
        folder.share(&mut run, backlog, |_, _| true, |_| {})?;
        Ok((folder, Some(run.0)))
    }
}

impl<'a> Folder<'a> {
    fn new_file(&self, header: &Header) -> Result<RecordFile<'a>, CheckpointError> {
        RecordFile::create(self.path, header, &self.listing, self.recorder.warn)
    }

    /// Announces a run for a backlog, and starts its file.
    pub fn start(&self, header: Header, backlog: &Backlog<'a>) -> Result<Run<'a>, Error> {
        let runner = self.recorder.start(backlog)?;
        let mut writer =
            Writer { on_unsaved: self.recorder.on_unsaved, ..Writer::new(None, header) };
        match self.new_file(&writer.header) {
            Ok(file) => writer.outlet = Some(file),
            Err(error) => writer.go_on_unsaved(error)?,
        }
        Ok((runner, writer))
    }

    /// Works off a backlog beside any other runs. The ledger gets their records and ours. `spares` says
    /// whether one of theirs makes its unit needless, and `on_own` is shown each of ours.
    pub fn share(
        &mut self,
        (runner, writer): &mut Run,
        backlog: Backlog,
        spares: impl Fn(&Ledger, u64) -> bool + Send,
        mut on_own: impl FnMut(Finished) + Send,
    ) -> Result<(), Error> {
        let (backlog, header, mut is_first) = (&Mutex::new(backlog), writer.header.clone(), true);
        let (folder, ledger) = (self.path, &mut self.ledger);
        let mut each_round = move |own: Option<&Path>, finished: &[Finished]| {
            for &record in finished {
                ledger.add(Entry::Section(own.unwrap_or(folder), &header));
                ledger.add(Entry::Record(record));
                on_own(record);
            }
            if std::mem::take(&mut is_first) || ledger.is_look_due() {
                ledger.look(folder, own, &mut |ledger, Finished { unit, .. }| {
                    if spares(ledger, unit) {
                        lock(backlog).learn(unit);
                    }
                });
                match ledger.has_company() {
                    true => lock(backlog).join_company(own_number()),
                    false => lock(backlog).leave_company(),
                }
            }
        };
        // Our header is there by now, so of two runs that start at once, at least one sees the other.
        each_round(writer.outlet.as_ref().and_then(Outlet::path), &[]);
        writer.record(runner, backlog, &mut each_round)
    }

    /// If files of other runs have gone or shrunk since the ledger read them, reads the folder again. It warns
    /// and fails if a unit that was done `is_done` no more. A merge loses none.
    pub fn expect_kept(
        &self,
        job: &Job,
        is_done: impl Fn(&Ledger, u64) -> bool,
    ) -> Result<(), Error> {
        if self.ledger.is_intact() {
            return Ok(());
        }
        let warn = |text| (self.recorder.warn)(&Warning(text));
        let read_again =
            || Ledger::load(&Listing::of_new_or_old(self.path)?, job.subject(), SILENT);
        let now = match read_again() {
            Ok(now) => now,
            // This run's own records are saved, so its result stands.
            Err(error) => {
                let why = error.source().map_or(String::new(), |source| format!(": {source}"));
                warn(format!("could not check that earlier records are still there: {error}{why}"));
                return Ok(());
            }
        };
        let is_lost = |&unit: &u64| is_done(&self.ledger, unit) && !is_done(&now, unit);
        let (lost, folder) = ((0..job.units()).filter(is_lost).count(), self.path.display());
        if lost == 0 {
            return Ok(());
        }
        warn(format!(
            "{folder} no longer has the records of {lost} unit(s) that other runs had put there"
        ));
        Err(CheckpointError::Vanished(lost as u64).into())
    }
}
