//! Recording units as they finish.

use std::io;
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::error::{CheckpointError, cannot};
use super::format::Header;
use super::ledger::Ledger;
use super::listing::Listing;
use super::origin::Origin;
use super::record_file::RecordFile;
use super::warning::{Warn, Warning};
use crate::Error;
use crate::run::{Finished, Runner, Selection};

/// How long a finished unit may wait before it is on the disk.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// A run whose file is taken away this often gives up, rather than fill the disk with copies.
const MOST_FILES: usize = 20;

/// Keeps all of one run's records in a folder.
pub struct Writer<'a> {
    folder: &'a Path,
    header: Header,
    warn: Warn<'a>,
    file: RecordFile,
    files: usize,
    records: Vec<Finished>,
}

impl<'a> Writer<'a> {
    /// Starts a file for a runner's units. The files in `known` have been found to be of its count.
    pub fn new(
        runner: &Runner,
        folder: &'a Path,
        known: &Listing,
        warn: Warn<'a>,
    ) -> Result<Self, CheckpointError> {
        let header = Header::new(runner.job, Origin::here(runner.backend.simd()));
        let file = RecordFile::create(folder, &header, known)?;
        Ok(Self { folder, header, warn, file, files: 1, records: Vec::new() })
    }

    /// Computes the selected units, and records each in the folder and in `ledger`. However the
    /// run ends, all that has finished is in the folder, unless saving is what failed.
    pub fn record(
        &mut self,
        runner: &Runner,
        select: Selection,
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        let (cancel, first) = (&runner.cancel.child(), self.records.len());
        // A thread of its own does the saving, so that a slow disk never holds up the counting.
        let waiting = Mutex::new(Vec::new());
        let lock = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
        let (still_running, ended) = mpsc::channel::<()>();
        let writer = &mut *self;
        let save_until_ended = move || {
            // Whatever ends the saving, a panic of the callback too, must end the counting.
            let _guard = cancel.cancel_on_drop();
            loop {
                let last = ended.recv_timeout(SAVE_EVERY) != Err(RecvTimeoutError::Timeout);
                let finished = std::mem::take(&mut *lock());
                writer.save(&finished)?;
                if last {
                    return Ok::<(), CheckpointError>(());
                }
            }
        };
        let outcome = std::thread::scope(|scope| {
            let saver = std::thread::Builder::new().spawn_scoped(scope, save_until_ended);
            let saver = saver.map_err(|source| Error::ThreadStart {
                threads: runner.threads.count + 1,
                source,
            })?;
            let counted = Runner { cancel, ..*runner }.run(select, &mut |done| lock().push(done));
            drop(still_running);
            saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            counted
        });
        ledger.begin_section(self.file.path.clone(), self.header.clone());
        self.records[first..].iter().for_each(|&record| ledger.add(record));
        outcome
    }

    /// When this succeeds, all the run's records have just been seen at the file's path.
    fn save(&mut self, finished: &[Finished]) -> Result<(), CheckpointError> {
        self.records.extend(finished);
        let mut written = self.file.append(finished);
        while !self.file.is_in_place() {
            let lost = self.file.path.clone();
            if self.files == MOST_FILES {
                let why = io::Error::other("something keeps deleting or replacing the files there");
                return Err(cannot("save finished units to", self.folder)(why));
            }
            self.file = RecordFile::create(self.folder, &self.header, &Listing::default())?;
            self.files += 1;
            (self.warn)(&Warning::new(format_args!(
                "{} was deleted, moved or replaced: saving this run's units again in {}",
                lost.display(),
                self.file.path.display()
            )));
            written = self.file.append(&self.records);
        }
        written
    }
}
