//! Splitting a file into lines, in bounded memory and whatever an editor has done to it.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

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

/// The lines of one file or stream. Each borrows the same buffer, so this is no `Iterator`.
pub struct LineReader<R> {
    reader: BufReader<R>,
    bytes: Vec<u8>,
    /// Where a header starts that was joined to the line in `bytes`, and comes next.
    joined_at: Option<usize>,
    number: u64,
    /// The bytes up to the end of the last whole line.
    pub whole_bytes: u64,
}

impl LineReader<DecodeReaderBytes<File, Vec<u8>>> {
    /// Goes on at `offset` if a line ends there. If not, the file has been replaced, or is in UTF-16.
    pub fn open(path: &Path, offset: u64) -> io::Result<Self> {
        let (mut file, mut before) = (File::open(path)?, [0]);
        let mut read_before =
            || file.seek(SeekFrom::Start(offset - 1)).and(file.read_exact(&mut before));
        let goes_on = offset > 0 && read_before().is_ok() && before == *b"\n";
        let whole_bytes = file.seek(SeekFrom::Start(if goes_on { offset } else { 0 }))?;
        Ok(Self { whole_bytes, ..Self::new(decoded(file)) })
    }
}

impl<R: Read> LineReader<R> {
    pub fn new(source: R) -> Self {
        let reader = BufReader::with_capacity(MAX_LINE, source);
        Self { reader, bytes: Vec::new(), joined_at: None, number: 0, whole_bytes: 0 }
    }

    /// Whether the next line has yet to arrive.
    pub fn may_wait(&self) -> bool {
        self.joined_at.is_none() && !self.reader.buffer().contains(&b'\n')
    }

    pub fn next(&mut self) -> io::Result<Option<Line<'_>>> {
        let mut fits = true;
        if let Some(start) = self.joined_at.take() {
            self.bytes.drain(..start);
        } else {
            fits = self.read_line()?;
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
        let skipped = if fits { 0 } else { self.reader.skip_until(b'\n')? };
        if !fits || self.bytes.ends_with(b"\n") {
            self.whole_bytes += (self.bytes.len() + skipped) as u64;
        }
        Ok(fits)
    }
}
