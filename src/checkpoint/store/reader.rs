//! Reading the sound records of checkpoint files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use super::lines::{BARE_CR, Line, LineReader};
use super::listing::{Listing, Stamp};
use crate::checkpoint::error::{CheckpointError, cannot, unusable};
use crate::checkpoint::format::{Header, LONGEST_SILENCE, RecordFormat, Unusable};
use crate::checkpoint::warning::{Warn, Warning};
use crate::method::job::Job;
use crate::run::Finished;
use crate::{Error, Subject};

/// The most damaged lines that get a warning each.
const NAMED_LINES: u64 = 100;

/// A file that has content, but no sound line.
pub struct Unsound {
    pub path: PathBuf,
    /// What is wrong with its first line.
    pub reason: &'static str,
    pub lines: u64,
}

impl Unsound {
    /// One bad line is what a process leaves that dies as it starts.
    pub fn may_hold_work(&self) -> bool {
        self.lines > 1 || self.reason == BARE_CR
    }

    pub fn note(found: &mut Option<Self>, path: &Path, reason: &'static str) {
        found.get_or_insert_with(|| Self { path: path.to_owned(), reason, lines: 0 }).lines += 1;
    }
}

impl From<Unsound> for CheckpointError {
    fn from(Unsound { path, reason, .. }: Unsound) -> Self {
        unusable(&path, format!("no line of it is sound: {reason}"))
    }
}

/// What a reader meets in a file.
#[derive(Clone, Copy)]
pub enum Entry<'a> {
    /// The records from here on are in this file, under this header. A header that is lost is made
    /// up, with an unknown origin.
    Section(&'a Path, &'a Header),
    Record(Finished),
}

/// How far a file has been read.
#[derive(Default)]
pub struct Bookmark {
    pub offset: u64,
    /// That of the records which follow.
    header: Option<Header>,
    /// The file as it was before it was last read.
    pub stamp: Option<Stamp>,
    /// When a look last found something new in it.
    pub grew_at: Option<Instant>,
}

impl Bookmark {
    /// Clocks may differ between hosts, so a file that grows is alive whatever its dates.
    pub fn is_alive(&self) -> bool {
        let has_grown = self.grew_at.is_some_and(|time| time.elapsed() < LONGEST_SILENCE);
        self.header.iter().any(|it| it.is_alive(SystemTime::now()) || has_grown && !it.is_last)
    }

    /// Whether the file has at most grown, as that of a live run does.
    pub fn is_kept(&self, now: Stamp) -> bool {
        self.stamp.is_none_or(|old| now == old || now.len > old.len)
    }
}

/// Reads the files of one count, and notes what it has to skip.
pub struct Reader<'a> {
    /// It has the units of a count of families too.
    job: &'a Job,
    warn: Warn<'a>,
    pub damaged_lines: u64,
    pub unsound_files: Vec<Unsound>,
}

impl<'a> Reader<'a> {
    pub fn new(job: &'a Job, warn: Warn<'a>) -> Self {
        Self { job, warn, damaged_lines: 0, unsound_files: Vec::new() }
    }

    /// Reads all files from their start, and returns their bookmarks.
    pub fn read_all(
        &mut self,
        listing: &Listing,
        mut visit: impl FnMut(Entry) -> Result<(), Error>,
    ) -> Result<HashMap<PathBuf, Bookmark>, Error> {
        let mut bookmarks = HashMap::new();
        for (path, &stamp) in &listing.files {
            let bookmark = Bookmark { stamp: Some(stamp), ..Bookmark::default() };
            self.read_on(path, bookmarks.entry(path.clone()).or_insert(bookmark), &mut visit)?;
        }
        if let Some(more @ 1..) = self.damaged_lines.checked_sub(NAMED_LINES) {
            let s = if more == 1 { "" } else { "s" };
            (self.warn)(&Warning(format!("skipped {more} more damaged line{s}")));
        }
        for Unsound { path, .. } in self.unsound_files.iter().filter(|file| file.may_hold_work()) {
            (self.warn)(&Warning(format!("left out {}: no line of it is sound", path.display())));
        }
        Ok(bookmarks)
    }

    /// Reads what follows a file's bookmark, and moves that. A last line without an end will be read again.
    pub fn read_on(
        &mut self,
        path: &Path,
        bookmark: &mut Bookmark,
        mut visit: impl FnMut(Entry) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (job, format) = (self.job, RecordFormat::new(self.job.subject()));
        let mut lines = LineReader::open(path, bookmark.offset).map_err(cannot("read", path))?;
        let mut header = bookmark.header.clone().filter(|_| lines.whole_bytes > 0);
        let (mut is_in_section, mut has_sound_line, mut unsound) = (false, false, None);
        while let Some(Line { number, text }) = lines.next().map_err(cannot("read", path))? {
            let record = match text {
                Ok("") => continue,
                Err(reason) => Err(Unusable::Damaged(reason)),
                Ok(line) if Header::resembles(line) => {
                    (header, is_in_section) = (None, false);
                    Header::parse(line).map(|sound| header = Some(sound)).map(|()| None)
                }
                Ok(line) => format.parse(line).and_then(|record| match record.unit < job.units() {
                    true => Ok(Some(record)),
                    false => Err(Unusable::Damaged("there is no such unit")),
                }),
            };
            match record {
                Ok(record) => {
                    if !is_in_section {
                        let header = header.get_or_insert_with(|| Header::lost(job));
                        check_header(path, header, job)?;
                        visit(Entry::Section(path, header))?;
                    }
                    (is_in_section, has_sound_line) = (true, true);
                    record.map(Entry::Record).map(&mut visit).transpose()?;
                }
                Err(Unusable::TooNew(what)) => return Err(too_new(path, what).into()),
                Err(Unusable::Damaged(reason)) => {
                    Unsound::note(&mut unsound, path, reason);
                    self.damaged_lines += 1;
                    if self.damaged_lines <= NAMED_LINES {
                        let path = path.display();
                        (self.warn)(&Warning(format!("skipped {path}, line {number}: {reason}")));
                    }
                }
            }
        }
        (bookmark.offset, bookmark.header) = (lines.whole_bytes, header);
        self.unsound_files.extend(unsound.filter(|_| !has_sound_line));
        Ok(())
    }
}

pub fn too_new(path: &Path, what: String) -> CheckpointError {
    CheckpointError::TooNew { path: path.to_owned(), what }
}

/// For a file that counts `found`.
pub fn other_count(path: &Path, found: Subject, expected: &Subject) -> CheckpointError {
    CheckpointError::OtherCount { path: path.into(), found, expected: expected.clone() }
}

/// Fails if a header in the file at `path` is not for `job`.
pub fn check_header(path: &Path, header: &Header, job: &Job) -> Result<(), CheckpointError> {
    if header.subject != *job.subject() {
        return Err(other_count(path, header.subject.clone(), job.subject()));
    }
    if header.units != if header.unique { job.units() } else { job.method_units() } {
        return Err(too_new(path, format!("a plan of {} units", header.units)));
    }
    Ok(())
}
