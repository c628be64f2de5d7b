//! Splitting a file into lines, in bounded memory and whatever an editor has done to it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::checkpoint::error::{CheckpointError, cannot};
use crate::checkpoint::format::Header;

/// The longest line that is read.
pub const MAX_LINE: usize = 64 * 1024;

/// Why a line with a carriage return inside it has no text.
pub const BARE_CR: &str = "the lines end in CR alone, and must end in LF or CRLF";

/// Turns UTF-16 with a byte-order mark into UTF-8, and passes all else through.
pub fn decoded<R: Read>(source: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).build(source)
}

/// One line of a file.
pub struct Line<'a> {
    /// From 1.
    pub number: u64,
    /// Its trimmed text, or why it has none.
    pub text: Result<&'a str, &'static str>,
}

/// The lines of one file. Each borrows the same buffer, so this is no `Iterator`.
pub struct LineReader<'a> {
    path: &'a Path,
    reader: BufReader<DecodeReaderBytes<File, Vec<u8>>>,
    bytes: Vec<u8>,
    /// Where a header starts that was joined to the line in `bytes`, and comes next.
    joined_at: Option<usize>,
    number: u64,
}

impl<'a> LineReader<'a> {
    pub fn open(path: &'a Path) -> Result<Self, CheckpointError> {
        let file = File::open(path).map_err(cannot("read", path))?;
        let reader = BufReader::with_capacity(MAX_LINE, decoded(file));
        Ok(Self { path, reader, bytes: Vec::new(), joined_at: None, number: 0 })
    }

    pub fn next(&mut self) -> Result<Option<Line<'_>>, CheckpointError> {
        let mut fits = true;
        if let Some(start) = self.joined_at.take() {
            self.bytes.drain(..start);
        } else {
            fits = self.read_line().map_err(cannot("read", self.path))?;
            self.number += 1;
        }
        if self.bytes.is_empty() {
            return Ok(None);
        }
        let text = match str::from_utf8(&self.bytes) {
            Ok(text) if text.trim_ascii().contains('\r') => Err(BARE_CR),
            _ if !fits => Err("the line is longer than 64 KB"),
            text => text.or(Err("the line is not text")),
        };
        self.joined_at = text.ok().and_then(Header::joined_at);
        let text = text.map(|text| &text[..self.joined_at.unwrap_or(text.len())]);
        // Files that were joined have byte-order marks in the middle too.
        let text = text.map(|text| text.trim_matches('\u{feff}').trim_ascii());
        Ok(Some(Line { number: self.number, text }))
    }

    /// Reads the next line, and returns whether it fits. If not, its end is skipped.
    fn read_line(&mut self) -> io::Result<bool> {
        self.bytes.clear();
        (&mut self.reader).take(MAX_LINE as u64 + 1).read_until(b'\n', &mut self.bytes)?;
        let fits = self.bytes.len() <= MAX_LINE || self.bytes.ends_with(b"\n");
        if !fits {
            self.reader.skip_until(b'\n')?;
        }
        Ok(fits)
    }
}
