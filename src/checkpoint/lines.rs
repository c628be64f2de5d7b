//! Splitting a file into lines, in bounded memory and whatever an editor has done to it.

use std::io::{self, BufRead, BufReader, Read};

/// The longest line that is read.
const MAX_LINE: usize = 64 * 1024;

/// Calls `visit` with the number and the trimmed text of each line that is not blank, or with why
/// it has no text.
pub fn for_each_line<E>(
    file: impl Read,
    read_error: impl Fn(io::Error) -> E,
    mut visit: impl FnMut(u64, Result<&str, &'static str>) -> Result<(), E>,
) -> Result<(), E> {
    // This turns UTF-16 with a byte-order mark into UTF-8, and passes all else through.
    let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).build(file);
    let mut reader = BufReader::with_capacity(MAX_LINE, decoded);
    let mut line = Vec::new();
    for number in 1.. {
        line.clear();
        if (&mut reader)
            .take(MAX_LINE as u64 + 1)
            .read_until(b'\n', &mut line)
            .map_err(&read_error)?
            == 0
        {
            break;
        }
        if line.len() > MAX_LINE && !line.ends_with(b"\n") {
            reader.skip_until(b'\n').map_err(&read_error)?;
            visit(number, Err("the line is longer than 64 KB"))?;
            continue;
        }
        // Files that were joined have byte-order marks in the middle too.
        match str::from_utf8(&line).map(|text| text.trim_start_matches('\u{feff}').trim_ascii()) {
            Ok("") => {}
            text => visit(number, text.or(Err("the line is not text")))?,
        }
    }
    Ok(())
}
