//! A count that is recorded in a folder: starting it, resuming it, and sharing it with other runs.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Mutex;
use std::time::Instant;

use super::error::CheckpointError;
use super::format::origin::Origin;
use super::format::{Header, Task};
use super::ledger::{LEDGER_BYTES_PER_UNIT, Ledger};
use super::store::listing::Listing;
use super::store::record_file::RecordFile;
use super::store::writer::{OnUnsaved, Writer};
use super::warning::{SILENT, Warn, Warning};
use crate::method::job::Job;
use crate::method::unit::Route;
use crate::run::{Backlog, Effort, Finished, Overhead, RunOptions, Runner, Shard, Shards};
use crate::sync::lock;
use crate::{Count, Error, Subject};

/// What a run that keeps a folder holds: the ledger, and the thread that saves.
pub const OVERHEAD: Overhead = Overhead { bytes_per_unit: LEDGER_BYTES_PER_UNIT, threads: 1 };

/// A checkpoint folder, and how to run the units for it.
pub struct Folder<'a> {
    pub path: &'a Path,
    pub options: &'a RunOptions<'a>,
    /// What the records name in place of this host.
    pub label: Option<&'a str>,
    pub warn: Warn<'a>,
    pub on_unsaved: Option<OnUnsaved<'a>>,
}

/// What a folder has after a run.
struct Resumed<'a> {
    ledger: Ledger,
    /// What computed the missing units, if there were any.
    runner: Option<Runner<'a>>,
    /// See [`Folder::vanished`].
    vanished: u64,
}

/// It comes from the system. Clones of one image, and tasks that start in one second, have all else in common.
pub fn own_seed() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

impl Folder<'_> {
    /// Computes the units that the folder lacks, and adds up all.
    pub fn count(&self, subject: &Subject, unique: bool) -> Result<Count, Error> {
        let (started, job) = (Instant::now(), Job::new(subject, unique));
        // The ledger still has any units that vanished, so the result stands.
        let Resumed { ledger, runner, .. } = self.resume(&job, &Shard::WHOLE.into())?;
        let mut effort = Effort { elapsed: started.elapsed(), ..ledger.recorded_effort() };
        if let Some(runner) = runner {
            (effort.simd, effort.threads) = (runner.backend.simd(), runner.threads.count);
        }
        ledger.count(&job, effort)
    }

    /// Computes the units of some shards that the folder lacks.
    pub fn count_shards(&self, job: &Job, shards: &Shards) -> Result<(), Error> {
        match self.resume(job, shards)?.vanished {
            0 => Ok(()),
            units => Err(CheckpointError::Vanished(units).into()),
        }
    }

    fn resume<'r>(&'r self, job: &'r Job, shards: &Shards) -> Result<Resumed<'r>, Error> {
        // A bad option is refused even if nothing is left to compute.
        let origin = self.origin(job.subject())?;
        let listing = Listing::of_new_or_old(self.path)?;
        listing.warn(self.warn);
        let mut ledger = Ledger::load(&listing, job.subject(), self.warn)?;
        ledger.expect_undisputed()?;

        let task = Task { verifies: false, shards: shards.clone() };
        let header = Header::new(job, origin).stamped(Some(task));
        let standing = |unit| ledger.standing(unit, Route::Direct, shards);
        let backlog = Backlog::in_order(job, shards.order(job), standing);
        if backlog.is_empty() {
            // A shard without units, or a board whose headers are lost, must still say what it counts.
            if listing.subject().is_err() {
                RecordFile::create(
                    self.path,
                    &Header { is_last: true, ..header },
                    &listing,
                    self.warn,
                )?;
            }
            return Ok(Resumed { ledger, runner: None, vanished: 0 });
        }
        let runner = self.options.start(job, OVERHEAD, backlog.cost, backlog.cost_before)?;
        let mut writer = self.writer(header, &listing)?;
        self.share(&mut writer, &runner, backlog, &mut ledger, |_, _| true, |_| {})?;
        let vanished = self.vanished(&ledger, job, |now, unit| {
            shards.holds(unit) && ledger.has(unit) && !now.has(unit)
        });
        Ok(Resumed { ledger, runner: Some(runner), vanished })
    }

    /// Who this run is in the records.
    pub(crate) fn origin(&self, subject: &Subject) -> Result<Origin, Error> {
        Origin::labelled(self.options.backend(subject.method())?.simd(), self.label)
    }

    /// Starts this run's file. Those in `known` have been found to be of this count.
    pub(crate) fn writer(
        &self,
        header: Header,
        known: &Listing,
    ) -> Result<Writer<'_, RecordFile<'_>>, CheckpointError> {
        let mut writer = Writer { on_unsaved: self.on_unsaved, ..Writer::new(None, header) };
        match RecordFile::create(self.path, &writer.header, known, self.warn) {
            Ok(file) => writer.outlet = Some(file),
            Err(error) => writer.go_on_unsaved(error)?,
        }
        Ok(writer)
    }

    /// Works off a backlog beside any other runs. The ledger gets their records and ours. `spares` says
    /// whether one of theirs makes its unit needless, and `on_own` is shown each of ours.
    pub(crate) fn share(
        &self,
        writer: &mut Writer<RecordFile>,
        runner: &Runner,
        backlog: Backlog,
        ledger: &mut Ledger,
        spares: impl Fn(&Ledger, Finished) -> bool + Send,
        mut on_own: impl FnMut(Finished) + Send,
    ) -> Result<(), Error> {
        let (backlog, header, folder) = (&Mutex::new(backlog), writer.header.clone(), self.path);
        let mut is_first = true;
        let mut each_round = move |file: Option<&RecordFile>, finished: &[Finished]| {
            let own = file.map(RecordFile::path);
            for &record in finished {
                ledger.begin_section(own.unwrap_or(folder), &header);
                ledger.add(record);
                on_own(record);
            }
            if std::mem::take(&mut is_first) || ledger.is_look_due() {
                ledger.look(folder, own, |ledger, record| {
                    if spares(ledger, record) {
                        lock(backlog).learn(record.unit);
                    }
                });
                match ledger.has_company() {
                    true => lock(backlog).join_company(own_seed()),
                    false => lock(backlog).leave_company(),
                }
            }
        };
        // Our header is there by now, so of two runs that start at once, at least one sees the other.
        each_round(writer.outlet.as_ref(), &[]);
        writer.record(runner, backlog, &mut each_round)
    }

    /// If files of other runs have gone or shrunk since the ledger read them, reads the folder again, and warns
    /// of the units that are lost by that. A merge loses none. Returns their number.
    pub(crate) fn vanished(
        &self,
        ledger: &Ledger,
        job: &Job,
        is_lost: impl Fn(&Ledger, u64) -> bool,
    ) -> u64 {
        if ledger.is_intact() {
            return 0;
        }
        let read_again =
            || Ledger::load(&Listing::of_new_or_old(self.path)?, job.subject(), SILENT);
        let now = match read_again() {
            Ok(now) => now,
            // This run's own records are saved, so its result stands.
            Err(error) => {
                (self.warn)(&Warning::of_error(
                    "could not check that earlier records are still there",
                    &error,
                ));
                return 0;
            }
        };
        let lost = (0..job.units()).filter(|&unit| is_lost(&now, unit)).count() as u64;
        if lost > 0 {
            (self.warn)(&Warning::new(format_args!(
                "{} no longer has the records of {lost} unit(s) that other runs had put there",
                self.path.display()
            )));
        }
        lost
    }
}
