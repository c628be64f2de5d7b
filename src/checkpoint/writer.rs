//! Recording units as they finish.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::format::{Header, Origin, RecordFormat};
use super::ledger::Ledger;
use super::reader::EXTENSION;
use super::{CheckpointError, cannot};
use crate::Error;
use crate::run::{Finished, Runner, Selection};

/// How long a finished unit may wait before it is on the disk.
const SAVE_EVERY: Duration = Duration::from_secs(1);

/// A name that no other process will pick.
pub(super) fn new_file_name() -> String {
    // The standard library seeds each `RandomState` from the operating system. A clock would not
    // do: a scheduler starts thousands of processes at once.
    let random =
        std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), std::process::id());
    format!("{random:016x}.{EXTENSION}")
}

/// Makes a new entry in a folder survive a power cut. Not every system can, and then must do without.
pub(super) fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}

/// Computes the selected units, and records each in a new file in `folder` and in `ledger`.
/// However the run ends, all that has finished is saved, unless saving is what failed.
pub fn record_run(
    runner: &Runner,
    select: Selection,
    folder: &Path,
    origin: Origin,
    ledger: &mut Ledger,
) -> Result<(), CheckpointError> {
    let header = Header::new(runner.job, origin);
    let mut file = RecordFile::create(folder, &header)?;
    ledger.begin_section(file.path.clone(), header);

    // A thread of its own does the saving, so that a slow disk never holds up the counting.
    let waiting = Mutex::new(Vec::new());
    let lock = || waiting.lock().unwrap_or_else(PoisonError::into_inner);
    let (still_running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let save_until_ended = move || loop {
            let last = ended.recv_timeout(SAVE_EVERY) != Err(RecvTimeoutError::Timeout);
            let finished = std::mem::take(&mut *lock());
            file.append(&finished).inspect_err(|_| runner.cancel.cancel())?;
            finished.into_iter().for_each(|record| ledger.add(record));
            if last {
                return Ok::<(), CheckpointError>(());
            }
        };
        let saver = std::thread::Builder::new().spawn_scoped(scope, save_until_ended);
        let saver = saver
            .map_err(|source| Error::ThreadStart { threads: runner.threads.count + 1, source })?;
        let counted = runner.run(select, &mut |finished| lock().push(finished));
        drop(still_running);
        saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        Ok(counted?)
    })
}

struct RecordFile {
    path: PathBuf,
    file: File,
    format: RecordFormat,
}

impl RecordFile {
    fn create(folder: &Path, header: &Header) -> Result<Self, CheckpointError> {
        let path = folder.join(new_file_name());
        let create = || {
            fs::create_dir_all(folder)?;
            let mut file = File::create_new(&path)?;
            save(&mut file, &header.to_line()).map(|()| file)
        };
        let file = create().map_err(cannot("write to the folder", folder))?;
        sync_folder(folder);
        Ok(Self { path, file, format: RecordFormat::new(header.subject) })
    }

    fn append(&mut self, records: &[Finished]) -> Result<(), CheckpointError> {
        if records.is_empty() {
            return Ok(());
        }
        let mut text = String::new();
        records.iter().for_each(|&record| self.format.write(record, &mut text));
        save(&mut self.file, &text).map_err(cannot("save finished units to", &self.path))
    }
}

fn save(file: &mut File, text: &str) -> io::Result<()> {
    file.write_all(text.as_bytes())?;
    file.sync_data()
}
