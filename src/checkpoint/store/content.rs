//! Knowing a file of records by what is in it, whatever it is called.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use super::lines::{MAX_LINE, decoded};
use super::listing::further_ending;
use crate::checkpoint::format::{Header, is_checkpoint_line};

/// How files of gzip, zstd, xz, bzip2, zip and 7z start.
const PACKED: [&[u8]; 6] =
    [b"\x1f\x8b", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh9", b"PK\x03\x04", b"7z\xbc\xaf"];

/// Whether a file has a header or a record of any count in its first 16 MB, or is a compressed
/// `.queens` file. A program can ask this before it replaces the file.
///
/// # Errors
///
/// If the file cannot be read.
pub fn holds_records(path: impl AsRef<Path>) -> io::Result<bool> {
    let path = path.as_ref();
    Ok(is_named_as_packed(path) && is_packed(path)?
        || has_line(File::open(path)?.take(16 << 20), is_checkpoint_line)?)
}

pub fn is_named_as_packed(path: &Path) -> bool {
    further_ending(path).is_some_and(|ending| !ending.is_empty())
}

pub fn is_packed(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(8).read_to_end(&mut start)?;
    Ok(PACKED.iter().any(|mark| start.starts_with(mark)))
}

/// Unlike the reader, this also looks into lines that are too long, or that end in CR alone.
pub fn has_line(source: impl Read, is_wanted: impl Fn(&str) -> bool) -> io::Result<bool> {
    let (mut source, mut bytes) = (BufReader::new(decoded(source)), Vec::new());
    while (&mut source).take(MAX_LINE as u64).read_until(b'\n', &mut bytes)? > 0 {
        let is_wanted = |line: &str| {
            let line = &line[Header::joined_at(line).unwrap_or(0)..];
            is_wanted(line.trim_matches('\u{feff}').trim_ascii())
        };
        if String::from_utf8_lossy(&bytes).split('\r').any(is_wanted) {
            return Ok(true);
        }
        bytes.clear();
    }
    Ok(false)
}
