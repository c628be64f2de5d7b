//! One process's file in a checkpoint folder.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::disk::{new_file_name, sync, sync_entry};
use super::error::{CheckpointError, cannot};
use super::format::{Header, RecordFormat};
use super::listing::Listing;
use super::reader::expect_no_other_count;
use crate::run::Finished;

pub struct RecordFile {
    pub path: PathBuf,
    file: File,
    /// The bytes written so far.
    len: u64,
    format: RecordFormat,
}

impl RecordFile {
    /// Starts a new file, unless the folder has come to hold another count since `known` was listed.
    pub fn create(
        folder: &Path,
        header: &Header,
        known: &Listing,
    ) -> Result<Self, CheckpointError> {
        let unwritable = cannot("write to the folder", folder);
        fs::create_dir_all(folder).map_err(&unwritable)?;
        let path = folder.join(new_file_name());
        let file = File::create_new(&path).map_err(&unwritable)?;
        let mut created = Self { path, file, len: 0, format: RecordFormat::new(&header.subject) };
        // The header goes first, so that of two counts that start at once, one sees the other.
        let claimed = created.write(&header.to_line()).map_err(&unwritable).and_then(|()| {
            let rivals = Listing::of(&[folder])?.without(known).without_file(&created.path);
            expect_no_other_count(&rivals, &header.subject)
        });
        if claimed.is_err() {
            let _ = fs::remove_file(&created.path);
        }
        sync_entry(folder);
        claimed.map(|()| created)
    }

    pub fn append(&mut self, records: &[Finished]) -> Result<(), CheckpointError> {
        if records.is_empty() {
            return Ok(());
        }
        let mut text = String::new();
        records.iter().for_each(|&record| self.format.write(record, &mut text));
        let written = self.write(&text);
        written.map_err(cannot("save finished units to", &self.path))
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        let before = self.file.metadata()?.len();
        // Writing beyond the end of a file that was cut would hide that behind a run of zeros.
        if before < self.len {
            return Err(io::Error::other("it has been cut short"));
        }
        self.file.write_all(text.as_bytes())?;
        self.len += text.len() as u64;
        sync(&self.file)
    }

    /// Whether the path still leads to this file, with all that was written. An open file that is
    /// deleted or replaced takes further writes without complaint.
    pub fn is_in_place(&self) -> bool {
        let compare = || {
            let at_path = Handle::from_path(&self.path)?;
            let is_whole = at_path.as_file().metadata()?.len() >= self.len;
            io::Result::Ok(is_whole && at_path == Handle::from_file(self.file.try_clone()?)?)
        };
        compare().unwrap_or(false)
    }
}
