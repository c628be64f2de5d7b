//! Getting a file onto the disk. The program includes this file too, so both forgive the same errors.

use std::fs::File;
use std::io;

/// Waits until a file's contents are on the disk, as far as its file system can tell.
pub fn sync(file: &File) -> io::Result<()> {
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
    match error.raw_os_error() {
        Some(INVALID_FUNCTION | NOT_SUPPORTED) => Ok(()),
        _ => Err(error),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_refused_sync_is_not_fatal_but_a_failed_one_is() {
        let refuses = File::create("/dev/null").unwrap();
        assert!(refuses.sync_data().is_err() && sync(&refuses).is_ok());
        let file = tempfile::tempfile().unwrap();
        assert!(weaker_sync(&file, rustix::io::Errno::NOTSUP.into()).is_ok());
        assert!(weaker_sync(&file, rustix::io::Errno::IO.into()).is_err());
    }
}
