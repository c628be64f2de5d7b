//! Finding all that a merge must pack, since the user may then delete the sources.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::checkpoint::error::{CheckpointError, cannot};
use crate::checkpoint::format::{Header, RecordFormat, Unusable, is_checkpoint_line};
use crate::checkpoint::store::Listing;
use crate::checkpoint::store::content::{has_line, is_named_as_packed, is_packed};
use crate::{CancelToken, Error, Subject};

/// What the `sources` count, and their files with all others below them that are part of that count.
pub fn all_files(
    sources: &[impl AsRef<Path>],
    cancel: &CancelToken,
) -> Result<(Subject, Listing), Error> {
    let listed = Listing::of(sources)?;
    let mut files: BTreeSet<PathBuf> = listed.files.keys().cloned().collect();
    let no_files = listed.unusable.iter().filter(|(path, _)| !path.is_file());
    let mut left_out: Vec<_> = no_files.map(|(path, why)| (path.clone(), (*why).into())).collect();
    let mut others = Vec::new();
    for entry in sources.iter().flat_map(|source| WalkDir::new(source).follow_links(true)) {
        if cancel.is_cancelled() {
            return Err(Error::Cancelled);
        }
        match entry {
            Ok(entry) if entry.file_type().is_file() && !files.contains(entry.path()) => {
                match has_records(entry.path()) {
                    Ok(true) => others.push(entry.into_path()),
                    Ok(false) => {}
                    Err(error) => left_out.push((entry.into_path(), error.to_string())),
                }
            }
            // A link that leads nowhere, or back up, hides nothing.
            Err(error) if error.loop_ancestor().is_none() => {
                if let Some((path, cause)) = error.path().zip(error.io_error()) {
                    left_out.extend(path.exists().then(|| (path.to_owned(), cause.to_string())));
                }
            }
            _ => {}
        }
    }
    if !left_out.is_empty() {
        return Err(CheckpointError::LeftOut(left_out).into());
    }
    if files.is_empty() {
        files.extend(others.drain(..));
    }
    let listing_of = |files: &BTreeSet<PathBuf>| Listing::of(&Vec::from_iter(files));
    let subject =
        if files.is_empty() { listed.subject()? } else { listing_of(&files)?.subject()? };
    for path in others {
        if is_part_of(&subject, &path).map_err(cannot("read", &path))? {
            files.insert(path);
        }
    }
    Ok((subject, listing_of(&files)?))
}

/// Whether a file has records of any count. It fails if that cannot be told.
fn has_records(path: &Path) -> io::Result<bool> {
    if is_packed(path)? {
        return Err(io::Error::other("it is compressed: unpack it, or move it away"));
    }
    match has_line(File::open(path)?, is_checkpoint_line)? {
        false if is_named_as_packed(path) && std::fs::read_to_string(path).is_err() => {
            Err(io::Error::other("it is no text: unpack it, or move it away"))
        }
        found => Ok(found),
    }
}

/// A file of a later format might be.
fn is_part_of(subject: &Subject, path: &Path) -> io::Result<bool> {
    let format = RecordFormat::new(subject);
    has_line(File::open(path)?, |line| match Header::parse(line) {
        Ok(header) => header.subject == *subject,
        Err(Unusable::TooNew(_)) => true,
        Err(Unusable::Damaged(_)) => format.parse(line).is_ok(),
    })
}
