//! Reading a user's file as text.

use std::io::{self, Read};

/// All of `source`, in UTF-8 or in UTF-16 with a byte-order mark, unless it has over `max_bytes`.
pub fn text_within(source: impl Read, max_bytes: u64) -> io::Result<Option<String>> {
    let (mut bytes, mut text) = (Vec::new(), Vec::new());
    if source.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
        return Ok(None);
    }
    encoding_rs_io::DecodeReaderBytes::new(&bytes[..]).read_to_end(&mut text)?;
    Ok(Some(String::from_utf8_lossy(&text).into_owned()))
}

pub fn file_within(path: &std::path::Path, max_bytes: u64) -> io::Result<Option<String>> {
    text_within(std::fs::File::open(path)?, max_bytes)
}
