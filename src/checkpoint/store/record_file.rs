//! One run's file in a checkpoint folder.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use same_file::Handle;

use super::disk::{new_file_name, sync_entry, sync_file};
use super::listing::{Listing, Stamp};
use super::writer::Outlet;
use crate::checkpoint::error::{CheckpointError, cannot};
use crate::checkpoint::format::Header;
use crate::checkpoint::warning::{Warn, Warning};

/// A run gives up after so many tries in a row to see its file. It also does when so many files are
/// taken away in a quick series, rather than fill the disk with copies.
const MOST_TRIES: usize = 20;
const PAUSE: Duration = Duration::from_secs(1);
const QUICK_SERIES: Duration = Duration::from_secs(600);

/// Keeps all of one run's lines in a folder, in a new file if its own is taken away.
pub struct RecordFile<'a> {
    folder: &'a Path,
    header: Header,
    warn: Warn<'a>,
    open: OpenFile,
    /// The earlier files, and when each was found to be taken away.
    lost: Vec<(PathBuf, Instant)>,
    quick_series: Duration,
    /// All that the file should hold.
    text: String,
}

impl<'a> RecordFile<'a> {
    /// Starts a new file, unless the folder has come to hold another count since `known` was listed.
    pub fn create(
        folder: &'a Path,
        header: &Header,
        known: &Listing,
        warn: Warn<'a>,
    ) -> Result<Self, CheckpointError> {
        let open = OpenFile::create(folder, header, known)?;
        let (header, text) = (header.clone(), header.to_line());
        Ok(Self { folder, header, warn, open, lost: Vec::new(), quick_series: QUICK_SERIES, text })
    }

    /// Goes on in a new file, which has only the header so far.
    fn replace(&mut self) -> Result<(), Trouble> {
        let recent = self.lost.iter().filter(|(_, when)| when.elapsed() < self.quick_series);
        if recent.count() + 1 == MOST_TRIES {
            let why = io::Error::other("something keeps deleting or replacing the files there");
            return Err(Trouble::Lasting(cannot("save finished units to", self.folder)(why)));
        }
        // Whatever has overwritten our files is no reason to refuse the folder.
        let ours = self.lost.iter().map(|(path, _)| path).chain([&self.open.path]);
        let spoilt: Vec<_> = ours.filter(|path| path.is_file()).collect();
        let known = Listing::of(&spoilt).unwrap_or_default();
        let new = OpenFile::create(self.folder, &self.header, &known)?;
        let lost = std::mem::replace(&mut self.open, new).path;
        let (old, new) = (lost.display(), self.open.path.display());
        let text =
            format!("{old} was deleted, moved or replaced: saving this run's units again in {new}");
        (self.warn)(&Warning(text));
        self.lost.push((lost, Instant::now()));
        Ok(())
    }

    fn try_to_save(&mut self, in_depth: bool) -> Result<(), Trouble> {
        while !self.open.extend_to(&self.text, in_depth)? {
            self.replace()?;
        }
        Ok(())
    }
}

impl Outlet for RecordFile<'_> {
    fn path(&self) -> Option<&Path> {
        Some(&self.open.path)
    }

    /// When this succeeds, the file has just been seen at its path, with all the run's lines.
    fn save(&mut self, lines: &str, in_depth: bool) -> Result<(), CheckpointError> {
        self.text += lines;
        let mut tries = 1;
        loop {
            match self.try_to_save(in_depth) {
                Ok(()) => return Ok(()),
                Err(Trouble::Passing(_)) if tries < MOST_TRIES => std::thread::sleep(PAUSE),
                Err(Trouble::Passing(error) | Trouble::Lasting(error)) => return Err(error),
            }
            tries += 1;
        }
    }
}

/// Why a save has failed. A network file system can fail any call for a moment.
enum Trouble {
    Passing(CheckpointError),
    Lasting(CheckpointError),
}

impl From<CheckpointError> for Trouble {
    fn from(error: CheckpointError) -> Self {
        use ErrorKind::{AlreadyExists, NotADirectory, QuotaExceeded, StorageFull};
        let lasting = [AlreadyExists, NotADirectory, QuotaExceeded, StorageFull];
        let passes = matches!(&error, CheckpointError::Io { source, .. } if !lasting.contains(&source.kind()));
        if passes { Self::Passing(error) } else { Self::Lasting(error) }
    }
}

struct OpenFile {
    path: PathBuf,
    file: File,
    /// The number of bytes that we have written.
    len: usize,
    /// The file as it was after that.
    stamp: Option<Stamp>,
}

impl OpenFile {
    fn create(folder: &Path, header: &Header, known: &Listing) -> Result<Self, CheckpointError> {
        let unwritable = cannot("write to the folder", folder);
        fs::create_dir_all(folder).map_err(&unwritable)?;
        let path = folder.join(new_file_name());
        let file = File::create_new(&path).map_err(&unwritable)?;
        let mut created = Self { path, file, len: 0, stamp: None };
        // The header goes first, so that of two counts that start at once, one sees the other.
        let checked = created.write(&header.to_line()).map_err(&unwritable).and_then(|()| {
            let mut others = Listing::of(&[folder])?;
            others.files.retain(|path, _| *path != created.path && !known.files.contains_key(path));
            others.expect_no_other_count(&header.subject)
        });
        if checked.is_err() {
            let _ = fs::remove_file(&created.path);
        }
        sync_entry(folder);
        checked.map(|()| created)
    }

    /// Adds what the file lacks of `text`, and tells whether its path now leads to just that text.
    fn extend_to(&mut self, text: &str, in_depth: bool) -> Result<bool, Trouble> {
        let (old, new) = text.split_at(self.len);
        let held = self.holds(old, false);
        if new.is_empty() || matches!(held, Ok(false)) {
            return Ok(held.map_err(cannot("read", &self.path))?);
        }
        // If the file could not be seen just now, it is still the best place for the new lines.
        match self.write(new) {
            Ok(()) => Ok(self.holds(text, in_depth).map_err(cannot("read", &self.path))?),
            // Only on a network does a write fail because the file is gone.
            Err(_) if matches!(self.at_path(), Ok(None)) => Ok(false),
            Err(error) => {
                Err(Trouble::Lasting(cannot("save finished units to", &self.path)(error)))
            }
        }
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        self.file.write_all(text.as_bytes())?;
        sync_file(&self.file)?;
        self.len += text.len();
        self.stamp = Some(self.file.metadata()?.into());
        Ok(())
    }

    /// The file, opened anew, if its path still leads to it. An open file that is deleted or
    /// replaced takes further writes without complaint.
    fn at_path(&self) -> io::Result<Option<Handle>> {
        use ErrorKind::{NotADirectory, NotFound, StaleNetworkFileHandle};
        let look = || -> io::Result<_> {
            let own = Handle::from_file(self.file.try_clone()?)?;
            Ok(Some(Handle::from_path(&self.path)?).filter(|at_path| *at_path == own))
        };
        look().or_else(|error| match error.kind() {
            NotFound | NotADirectory | StaleNetworkFileHandle => Ok(None),
            _ => Err(error),
        })
    }

    /// Reads the file only if it seems to have changed, or if asked to look `in_depth`.
    fn holds(&self, text: &str, in_depth: bool) -> io::Result<bool> {
        let Some(handle) = self.at_path()? else { return Ok(false) };
        let stamp = Stamp::from(handle.as_file().metadata()?);
        if stamp.len != text.len() as u64 {
            return Ok(false);
        }
        if Some(stamp) == self.stamp && !in_depth {
            return Ok(true);
        }
        let mut bytes = Vec::new();
        handle.as_file().read_to_end(&mut bytes)?;
        Ok(bytes == text.as_bytes())
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use crate::Method;
    use crate::checkpoint::Origin;
    use crate::checkpoint::warning::SILENT;
    use crate::method::job::Job;
    use crate::method::testing::plain;

    fn file_in(folder: &Path) -> RecordFile<'_> {
        let header = Header::new(&Job::new(&plain(6, Method::Rows), false), Origin::unknown());
        RecordFile::create(folder, &header, &Listing::default(), SILENT).unwrap()
    }

    #[test]
    fn a_file_that_cannot_be_opened_for_a_moment_is_not_copied() {
        let scratch = tempfile::tempdir().unwrap();
        let [folder, away] = ["d", "away"].map(|name| scratch.path().join(name));
        let mut file = file_in(&folder);
        // A link to itself fails every open, and not as a missing file does.
        fs::rename(&folder, &away).unwrap();
        std::os::unix::fs::symlink(&folder, &folder).unwrap();
        assert!(matches!(file.try_to_save(true), Err(Trouble::Passing(_))));
        std::thread::scope(|scope| {
            let saver = scope.spawn(|| file.save("new\n", true));
            std::thread::sleep(PAUSE / 4);
            fs::remove_file(&folder).and_then(|()| fs::rename(&away, &folder)).unwrap();
            saver.join().unwrap().unwrap();
        });
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
        assert!(fs::read_to_string(&file.open.path).unwrap().ends_with("\nnew\n"));
    }

    #[test]
    fn only_a_quick_series_of_lost_files_ends_the_run() {
        let folder = tempfile::tempdir().unwrap();
        let losses_survived = |quick_series| {
            let mut file = RecordFile { quick_series, ..file_in(folder.path()) };
            let survives = |_: &usize| {
                fs::remove_file(&file.open.path).is_ok() && file.save("", false).is_ok()
            };
            (0..2 * MOST_TRIES).take_while(survives).count()
        };
        assert_eq!(losses_survived(QUICK_SERIES), MOST_TRIES - 1);
        assert_eq!(losses_survived(Duration::ZERO), 2 * MOST_TRIES);
    }
}
