//! Packing many checkpoint files into one.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use super::format::RecordFormat;
use super::reader::{DamageLog, Entry, Folders};
use super::writer::{new_file_name, sync_folder};
use super::{CheckpointError, cannot};
use crate::{CancelToken, Error};

/// What [`merge`] has done.
#[derive(Debug)]
pub struct Merged {
    /// The new file.
    pub path: PathBuf,
    /// The records in it.
    pub records: u64,
    /// The lines that were left out, because they hold nothing usable.
    pub damage: DamageLog,
}

/// Copies every header and every sound record into one new file in `target`. That includes repeated
/// and disputed records, so that each keeps its host. The file appears whole or not at all.
pub fn merge(
    sources: &Folders,
    target: &Path,
    cancel: &CancelToken,
) -> Result<Merged, CheckpointError> {
    let subject = sources.subject()?;
    let job = subject.full_job();
    // What is in the target already must belong to the same count.
    Folders::open_or_empty(target)?.read(&job, |_| Ok(()))?;

    let unwritable = cannot("write to the folder", target);
    std::fs::create_dir_all(target).map_err(&unwritable)?;
    let draft = tempfile::Builder::new().make_in(target, |path| std::fs::File::create_new(path));
    let mut out = BufWriter::new(draft.map_err(&unwritable)?);
    let (format, mut line, mut records) = (RecordFormat::new(subject), String::new(), 0);
    let damage = sources.read(&job, |entry| {
        if cancel.is_cancelled() {
            return Err(Error::Cancelled.into());
        }
        line.clear();
        match entry {
            Entry::Section(_, header) => line = header.to_line(),
            Entry::Record(record) => {
                format.write(record, &mut line);
                records += 1;
            }
        }
        out.write_all(line.as_bytes()).map_err(&unwritable)
    })?;

    let draft = out.into_inner().map_err(|error| unwritable(error.into_error()))?;
    draft.as_file().sync_data().map_err(&unwritable)?;
    let path = target.join(new_file_name());
    draft.persist(&path).map_err(|error| unwritable(error.error))?;
    sync_folder(target);
    Ok(Merged { path, records, damage })
}
