//! One run's file in a checkpoint folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::disk::{new_file_name, sync_entry, sync_file};
use super::listing::{Listing, Stamp};
use super::reader::expect_no_other_count;
use super::rivals;
use super::writer::Outlet;
use crate::checkpoint::error::{CheckpointError, cannot};
use crate::checkpoint::format::Header;
use crate::checkpoint::warning::{Warn, Warning};

/// A run whose file is taken away this often gives up, rather than fill the disk with copies.
const MOST_FILES: usize = 20;

/// Keeps all of one run's lines in a folder, in a new file if its own is taken away.
pub struct RecordFile<'a> {
    folder: &'a Path,
    header: Header,
    warn: Warn<'a>,
    open: OpenFile,
    /// The earlier files, which were taken away.
    lost: Vec<PathBuf>,
    /// All that the file should hold.
    text: String,
}

impl<'a> RecordFile<'a> {
    /// Starts a new file, unless the folder has come to hold another count since `known` was listed.
    /// Also returns the folder's other files.
    pub fn create(
        folder: &'a Path,
        header: &Header,
        known: &Listing,
        warn: Warn<'a>,
    ) -> Result<(Self, Listing), CheckpointError> {
        let (open, others) = OpenFile::create(folder, header, known)?;
        let (header, text) = (header.clone(), header.to_line());
        Ok((Self { folder, header, warn, open, lost: Vec::new(), text }, others))
    }

    pub fn path(&self) -> &Path {
        &self.open.path
    }
}

impl Outlet for RecordFile<'_> {
    /// When this succeeds, the file has just been seen at its path, with all the run's lines.
    fn save(&mut self, lines: &str, in_depth: bool) -> Result<(), CheckpointError> {
        self.text += lines;
        while !self.open.extend_to(&self.text, in_depth)? {
            if self.lost.len() + 1 == MOST_FILES {
                let why = io::Error::other("something keeps deleting or replacing the files there");
                return Err(cannot("save finished units to", self.folder)(why));
            }
            let lost = self.open.path.clone();
            self.lost.push(lost.clone());
            // Whatever has overwritten our files is no reason to refuse the folder.
            let spoilt: Vec<_> = self.lost.iter().filter(|path| path.is_file()).collect();
            let known = Listing::of(&spoilt).unwrap_or_default();
            (self.open, _) = OpenFile::create(self.folder, &self.header, &known)?;
            (self.warn)(&Warning::new(format_args!(
                "{} was deleted, moved or replaced: saving this run's units again in {}",
                lost.display(),
                self.open.path.display()
            )));
        }
        Ok(())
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
    fn create(
        folder: &Path,
        header: &Header,
        known: &Listing,
    ) -> Result<(Self, Listing), CheckpointError> {
        let unwritable = cannot("write to the folder", folder);
        fs::create_dir_all(folder).map_err(&unwritable)?;
        let path = folder.join(new_file_name());
        let file = File::create_new(&path).map_err(&unwritable)?;
        rivals::mark_as_in_use(&file);
        let mut created = Self { path, file, len: 0, stamp: None };
        // The header goes first, so that of two counts that start at once, one sees the other.
        let others = created.write(&header.to_line()).map_err(&unwritable).and_then(|()| {
            let others = Listing::of(&[folder])?.without_file(&created.path);
            expect_no_other_count(&others.without(known), &header.subject).map(|()| others)
        });
        if others.is_err() {
            let _ = fs::remove_file(&created.path);
        }
        sync_entry(folder);
        Ok((created, others?))
    }

    /// Adds what the file lacks of `text`, and tells whether its path now leads to just that text.
    fn extend_to(&mut self, text: &str, in_depth: bool) -> Result<bool, CheckpointError> {
        let (old, new) = text.split_at(self.len);
        if !self.holds(old, false) {
            return Ok(false);
        }
        if new.is_empty() {
            return Ok(true);
        }
        match self.write(new) {
            Ok(()) => Ok(self.holds(text, in_depth)),
            // Only on a network does a write fail because the file is gone.
            Err(_) if self.at_path().is_none() => Ok(false),
            Err(error) => Err(cannot("save finished units to", &self.path)(error)),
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
    fn at_path(&self) -> Option<Handle> {
        let own = Handle::from_file(self.file.try_clone().ok()?).ok()?;
        Handle::from_path(&self.path).ok().filter(|at_path| *at_path == own)
    }

    /// Reads the file only if it seems to have changed, or if asked to look `in_depth`.
    fn holds(&self, text: &str, in_depth: bool) -> bool {
        let Some(handle) = self.at_path() else { return false };
        let stamp = handle.as_file().metadata().ok().map(Stamp::from);
        let bytes = || BufReader::new(handle.as_file()).bytes().map_while(Result::ok);
        stamp.is_some_and(|stamp| stamp.len == text.len() as u64)
            && (stamp == self.stamp && !in_depth || bytes().eq(text.bytes()))
    }
}
