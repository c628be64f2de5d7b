//! A count that is recorded in a folder: starting it, and resuming it.

use std::path::Path;
use std::time::Instant;

use super::error::CheckpointError;
use super::format::origin::Origin;
use super::format::{Header, Task};
use super::ledger::{LEDGER_BYTES_PER_UNIT, Ledger};
use super::store::listing::Listing;
use super::store::reader::{self, Found};
use super::store::record_file::RecordFile;
use super::store::rivals::warn_of_rival;
use super::store::writer::{OnUnsaved, Writer};
use super::warning::{SILENT, Warn, Warning};
use crate::method::PORTABLE_SIMD;
use crate::method::job::Job;
use crate::method::subject::Problem;
use crate::method::unit::Route;
use crate::run::{Effort, Overhead, RunOptions, Runner, Selection, Shard, Shards, cost_of};
use crate::{Count, Error, Method, Subject};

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

/// The subject of some files, if that is the count asked for, or that of a new count.
pub fn subject_for(
    listing: &Listing,
    problem: Problem,
    method: Option<Method>,
) -> Result<Subject, Error> {
    let candidates = Subject::all_plain().chain(Subject::all_for(problem.clone()));
    let new = |problem: Problem| {
        let method = method.unwrap_or_else(|| problem.fastest_method(PORTABLE_SIMD));
        Subject::new(problem, method)
    };
    match reader::find_subject(listing, candidates)? {
        Found::Subject(found, _)
            if *found.problem() == problem && method.is_none_or(|own| own == found.method()) =>
        {
            Ok(found)
        }
        Found::Subject(found, path) => {
            Err(CheckpointError::OtherCount { path, found, expected: new(problem)? }.into())
        }
        Found::Unknown(unsound) if unsound.may_hold_work() => {
            Err(CheckpointError::from(unsound).into())
        }
        _ => new(problem),
    }
}

impl Folder<'_> {
    /// See [`subject_for`].
    pub fn subject_for(&self, problem: Problem, method: Option<Method>) -> Result<Subject, Error> {
        subject_for(&Listing::of_new_or_old(self.path)?, problem, method)
    }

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
        let missing: Vec<bool> =
            (0..job.units()).map(|unit| shards.holds(unit) && !ledger.has(unit)).collect();
        if !missing.contains(&true) {
            // A shard without units, or a board whose headers are lost, must still say what it counts.
            if reader::subject(&listing).is_err() {
                RecordFile::create(self.path, &header, &listing, self.warn)?;
            }
            return Ok(Resumed { ledger, runner: None, vanished: 0 });
        }
        let cost = cost_of(job, |unit| missing[unit as usize]);
        let cost_before = cost_of(job, |unit| shards.holds(unit) && ledger.has(unit));
        let runner = self.options.start(job, OVERHEAD, cost, cost_before)?;
        let select = |unit: u64| missing[unit as usize].then_some(Route::Direct);
        let mut writer = self.writer(header, &listing, &select, &mut ledger)?;
        writer.on_unsaved = self.on_unsaved;
        writer.record(&runner, shards, &select, &mut |done| _ = ledger.add(done))?;
        let vanished = self.vanished(&listing, job, |now, unit| {
            shards.holds(unit) && ledger.has(unit) && !now.has(unit)
        });
        Ok(Resumed { ledger, runner: Some(runner), vanished })
    }

    /// Who this run is in the records.
    pub(crate) fn origin(&self, subject: &Subject) -> Result<Origin, Error> {
        Origin::labelled(self.options.backend(subject.method())?.simd(), self.label)
    }

    /// Starts a file, and a section of `ledger`, for the selected units. The files in `known` have
    /// been found to be of this count.
    pub(crate) fn writer(
        &self,
        header: Header,
        known: &Listing,
        select: Selection,
        ledger: &mut Ledger,
    ) -> Result<Writer<'_, RecordFile<'_>>, CheckpointError> {
        let (file, others) = RecordFile::create(self.path, &header, known, self.warn)?;
        warn_of_rival(&others, &header, select, self.warn);
        ledger.begin_section(file.path(), header.clone());
        Ok(Writer::new(file, header))
    }

    /// If files of earlier runs have gone or shrunk since `before`, reads the folder again, and warns
    /// of the units that are lost by that. A merge loses none. Returns their number.
    pub(crate) fn vanished(
        &self,
        before: &Listing,
        job: &Job,
        is_lost: impl Fn(&Ledger, u64) -> bool,
    ) -> u64 {
        if before.is_intact() {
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
                "{} no longer has the records of {lost} unit(s) that it had when this run began",
                self.path.display()
            )));
        }
        lost
    }
}
