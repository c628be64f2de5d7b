//! Packing many checkpoint files into one. `gather.rs` finds them.

mod gather;

use std::collections::HashSet;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::checkpoint::error::{CheckpointError, cannot};
use crate::checkpoint::format::RecordFormat;
use crate::checkpoint::ledger::distinct::Distinct;
use crate::checkpoint::store::disk::{new_file_name, sync_entry, sync_file};
use crate::checkpoint::store::{Entry, Listing, Reader};
use crate::checkpoint::warning::{SILENT, Warning};
use crate::method::job::Job;
use crate::{CancelToken, Error};

/// What [`merge`] has done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Merged {
    /// The new file.
    pub path: PathBuf,
    /// The records in it.
    pub records: u64,
    /// The number of files that they came from.
    pub files: usize,
}

/// Copies the headers and the sound records of the `sources`, which are folders or files, into one
/// new file in the folder `target`. Below a folder it takes every file with records of the count, whatever
/// that is called and however deep it lies. Of records with the same origin and the same line it keeps one.
/// All others are evidence and stay, the repeated and the disputed ones too. The file appears whole
/// or not at all, and the sources stay as they are.
///
/// # Errors
///
/// If the sources hold more than one count, or a file that may have records cannot be read, since
/// deleting the sources would then lose them. Also if the writing fails or is cancelled.
pub fn merge(
    sources: &[impl AsRef<Path>],
    target: impl AsRef<Path>,
    cancel: &CancelToken,
    on_warning: impl Fn(&Warning) + Sync,
) -> Result<Merged, Error> {
    let (subject, sources) = gather::all_files(sources, cancel)?;
    let (job, target) = (Job::new(&subject, true), target.as_ref());
    sources.expect_room(job.units(), Distinct::BYTES_PER_UNIT)?;
    let in_target = Listing::of_new_or_old(target)?;
    in_target.expect_no_other_count(job.subject())?;
    Reader::new(&job, SILENT).read_all(&in_target, |_| Ok(()))?;

    let unwritable = cannot("write to the folder", target);
    std::fs::create_dir_all(target).map_err(&unwritable)?;
    let draft = tempfile::Builder::new().make_in(target, |path| std::fs::File::create_new(path));
    let mut out = BufWriter::new(draft.map_err(&unwritable)?);
    let (format, mut text, mut records) = (RecordFormat::new(job.subject()), String::new(), 0);
    let (mut distinct, mut headers) = (Distinct::new(job.units()), HashSet::new());
    let mut reader = Reader::new(&job, &on_warning);
    reader.read_all(&sources, |entry| {
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        let is_distinct = distinct.insert(entry);
        let is_new = match entry {
            // A header that is a copy waits in `text`, in case a new record follows it.
            Entry::Section(_, header) => {
                text = header.to_line();
                headers.insert(Sha256::digest(&text))
            }
            Entry::Record(record) if is_distinct => {
                format.write(record, &mut text);
                records += 1;
                true
            }
            Entry::Record(_) => false,
        };
        if is_new {
            out.write_all(text.as_bytes()).map_err(&unwritable)?;
            text.clear();
        }
        Ok(())
    })?;
    if let Some(unread) = reader.unsound_files.into_iter().find(|file| file.may_hold_work()) {
        return Err(CheckpointError::from(unread).into());
    }

    let draft = out.into_inner().map_err(|error| unwritable(error.into_error()))?;
    sync_file(draft.as_file()).map_err(&unwritable)?;
    let path = target.join(new_file_name());
    draft.persist(&path).map_err(|error| unwritable(error.error))?;
    sync_entry(target);
    Ok(Merged { path, records, files: sources.files.len() })
}
