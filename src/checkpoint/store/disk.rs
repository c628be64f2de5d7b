//! Naming new files, and making them and their folders survive a power cut.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;

use super::listing::EXTENSION;

/// A number that no other process will draw. It comes from the system: clones of one image, and the
/// thousands of tasks that a scheduler starts at once, have all else in common.
pub fn own_number() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

pub fn new_file_name() -> String {
    format!("{:016x}.{EXTENSION}", own_number())
}

/// Makes a new entry in a folder last, and the folder itself. Another process may just have made any
/// folder on the way, so all are synced. Not every system can, and then must do without.
pub fn sync_entry(folder: &Path) {
    for_each_holder(folder, |holder| drop(File::open(holder).and_then(|holder| holder.sync_all())));
}

fn for_each_holder(folder: &Path, visit: impl FnMut(&Path)) {
    fs::canonicalize(folder).as_deref().unwrap_or(folder).ancestors().for_each(visit);
}

/// Waits until a file's contents are on the disk, as far as its file system can tell. Unlike
/// [`File::sync_data`], it forgives a file system that has no way to sync, as some network shares.
///
/// # Errors
///
/// If the sync was tried, and failed.
pub fn sync_file(file: &File) -> io::Result<()> {
    file.sync_data().or_else(|error| weaker_sync(file, error))
}

/// On macOS the standard library asks for a full flush, which network file systems refuse.
#[cfg(unix)]
fn weaker_sync(file: &File, error: io::Error) -> io::Result<()> {
    use rustix::io::Errno;
    let is_refusal = |error: Errno| {
        [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::INVAL, Errno::NOTTY, Errno::NOSYS].contains(&error)
    };
    if !Errno::from_io_error(&error).is_some_and(is_refusal) {
        return Err(error);
    }
    rustix::fs::fsync(file)
        .or_else(|error| if is_refusal(error) { Ok(()) } else { Err(error.into()) })
}

#[cfg(not(unix))]
fn weaker_sync(_: &File, error: io::Error) -> io::Result<()> {
    // Some shares and virtual drives cannot flush at all.
    const INVALID_FUNCTION: i32 = 1;
    const NOT_SUPPORTED: i32 = 50;
    let is_refusal = matches!(error.raw_os_error(), Some(INVALID_FUNCTION | NOT_SUPPORTED));
    if is_refusal { Ok(()) } else { Err(error) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_folder_is_synced_with_all_its_parents() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("a/b")).unwrap();
        let mut synced = Vec::new();
        for_each_holder(&root.join("a/../a/b"), |folder| synced.push(folder.to_owned()));
        assert_eq!(synced[..3], [root.join("a/b"), root.join("a"), root]);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_refused_sync_is_not_fatal_but_a_failed_one_is() {
        let refuses = File::create("/dev/null").unwrap();
        assert!(refuses.sync_data().is_err() && sync_file(&refuses).is_ok());
        let file = tempfile::tempfile().unwrap();
        assert!(weaker_sync(&file, rustix::io::Errno::NOTSUP.into()).is_ok());
        assert!(weaker_sync(&file, rustix::io::Errno::IO.into()).is_err());
    }
}
