//! Noticing another run that is at work on the same units.
//!
//! The system knows whether a file's writer is still alive, and forgets it when that is killed.
//! Where it does not tell, only a warning is lost.

use std::fs::File;
use std::path::Path;

use super::lines::LineReader;
use super::listing::{Listing, Stamp};
use super::writer::HEADER_EVERY;
use crate::checkpoint::format::{Header, Task};
use crate::checkpoint::warning::{Warn, Warning};
use crate::run::Selection;

/// Warns if one of the `others` is being written by a run that has some of our units to do.
pub fn warn_of_rival(others: &Listing, ours: &Header, select: Selection, warn: Warn) {
    let Some(task) = &ours.task else { return };
    // A live run adds to its file every few minutes, and has marked it before the first byte.
    let may_be_live = |stamp: &Stamp| {
        let age = stamp.modified.and_then(|modified| modified.elapsed().ok());
        stamp.len > 0 && age.is_none_or(|age| age < 3 * HEADER_EVERY)
    };
    let overlaps = |theirs: &Task| {
        theirs.verifies == task.verifies
            && task.shards.may_overlap(&theirs.shards)
            && (0..ours.units).any(|unit| select(unit).is_some() && theirs.shards.holds(unit))
    };
    let rival = (others.stamped_files().iter())
        .filter(|(path, stamp)| may_be_live(stamp) && is_in_use(path))
        .find_map(|(path, _)| Some((path, task_in(path).filter(overlaps)?)));
    if let Some((path, Task { shards, .. })) = rival {
        warn(&Warning::new(format_args!(
            "another run is already at work on some of these units: it has shard {shards}, and \
             writes {}. Both will compute them. Stop one, or give each a shard of its own",
            path.display()
        )));
    }
}

fn task_in(path: &Path) -> Option<Task> {
    Header::parse(LineReader::open(path).ok()?.next().ok()??.text.ok()?).ok()?.task
}

/// Takes a lock that stops nobody, and that lasts while the file is open.
pub fn mark_as_in_use(file: &File) {
    if has_advisory_locks(file) {
        let _ = file.try_lock();
    }
}

#[cfg(not(windows))]
fn is_in_use(path: &Path) -> bool {
    let is_locked = |file: File| {
        has_advisory_locks(&file)
            && matches!(file.try_lock_shared(), Err(std::fs::TryLockError::WouldBlock))
    };
    File::open(path).is_ok_and(is_locked)
}

/// Windows refuses a reader that allows no writer while there is one.
#[cfg(windows)]
fn is_in_use(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    const SHARE_READ_AND_DELETE: u32 = 0b101;
    const SHARING_VIOLATION: i32 = 32;
    let opened = File::options().read(true).share_mode(SHARE_READ_AND_DELETE).open(path);
    opened.is_err_and(|error| error.raw_os_error() == Some(SHARING_VIOLATION))
}

/// On Windows and on its shares, a lock would keep readers out.
#[cfg(target_os = "linux")]
fn has_advisory_locks(file: &File) -> bool {
    const SMB_FILE_SYSTEMS: [u32; 3] = [0x517b, 0xfe53_4d42, 0xff53_4d42];
    rustix::fs::fstatfs(file)
        .is_ok_and(|system| !SMB_FILE_SYSTEMS.contains(&(system.f_type as u32)))
}

#[cfg(target_os = "macos")]
fn has_advisory_locks(file: &File) -> bool {
    const LOCAL: u32 = 0x1000;
    rustix::fs::fstatfs(file).is_ok_and(|system| system.f_flags & LOCAL != 0)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn has_advisory_locks(_: &File) -> bool {
    false
}
