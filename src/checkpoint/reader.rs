//! Finding the checkpoint files in some folders, and reading their sound records.

use std::collections::HashMap;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use super::format::{Header, Origin, RecordFormat, Subject, Unusable};
use super::lines::{Line, Lines};
use super::{CheckpointError, cannot};
use crate::method::job::Job;
use crate::run::Finished;

/// Files with another extension, and hidden ones, are strangers.
pub const EXTENSION: &str = "queens";

/// A line that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Damage {
    /// Its file.
    pub path: PathBuf,
    /// Its number, from 1.
    pub line: u64,
    /// What is wrong with it.
    pub reason: &'static str,
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, line {}: {}", self.path.display(), self.line, self.reason)
    }
}

/// The damaged lines of some files.
#[derive(Clone, Debug, Default)]
pub struct DamageLog {
    /// How many there are.
    pub count: u64,
    /// The first of them.
    pub first: Vec<Damage>,
}

impl DamageLog {
    const KEPT: usize = 100;

    fn add(&mut self, path: &Path, line: u64, reason: &'static str) {
        self.count += 1;
        if self.first.len() < Self::KEPT {
            self.first.push(Damage { path: path.to_owned(), line, reason });
        }
    }
}

/// What a reader meets in a file.
pub(super) enum Entry<'a> {
    /// The records from here on are in this file, under this header. A header that is lost is made
    /// up, with an unknown origin.
    Section(&'a Path, Header),
    Record(Finished),
}

/// The checkpoint files in some folders.
pub struct Folders {
    names: String,
    files: Vec<PathBuf>,
}

impl Folders {
    /// Lists the files.
    pub fn open(folders: &[impl AsRef<Path>]) -> Result<Self, CheckpointError> {
        let mut files = Vec::new();
        for folder in folders.iter().map(AsRef::as_ref) {
            let unreadable = cannot("read the folder", folder);
            for entry in fs::read_dir(folder).map_err(&unreadable)? {
                let entry = entry.map_err(&unreadable)?;
                let (path, hidden) =
                    (entry.path(), entry.file_name().as_encoded_bytes().starts_with(b"."));
                if !hidden
                    && path.extension().is_some_and(|end| end.eq_ignore_ascii_case(EXTENSION))
                    && path.is_file()
                {
                    files.push(path);
                }
            }
        }
        files.sort_unstable();
        files.dedup();
        let names: Vec<String> =
            folders.iter().map(|folder| folder.as_ref().display().to_string()).collect();
        Ok(Self { names: names.join(", "), files })
    }

    /// Like [`Self::open`], but a folder that does not exist yet has no files.
    pub fn open_or_empty(folder: &Path) -> Result<Self, CheckpointError> {
        match folder.try_exists() {
            Ok(false) => Ok(Self { names: folder.display().to_string(), files: Vec::new() }),
            _ => Self::open(&[folder]),
        }
    }

    /// The number of files.
    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// What the first sound header counts.
    pub fn subject(&self) -> Result<Subject, CheckpointError> {
        for path in &self.files {
            let mut lines = Lines::open(path)?;
            while let Some(line) = lines.next()? {
                match line.text.map(Header::parse) {
                    Ok(Ok(header)) => return Ok(header.subject),
                    Ok(Err(Unusable::TooNew(what))) => return Err(too_new(path, what)),
                    _ => {}
                }
            }
        }
        Err(CheckpointError::Empty(self.names.clone()))
    }

    /// The seconds in each unit's first record.
    pub fn unit_seconds(&self) -> Result<HashMap<u64, f64>, CheckpointError> {
        let mut seconds = HashMap::new();
        self.read(&self.subject()?.full_job(), |entry| {
            if let Entry::Record(record) = entry {
                seconds.entry(record.unit).or_insert(record.time.as_secs_f64());
            }
            Ok(())
        })?;
        Ok(seconds)
    }

    /// Reads all files, which must belong to `job`, a [`Subject::full_job`].
    pub(super) fn read(
        &self,
        job: &Job,
        mut visit: impl FnMut(Entry) -> Result<(), CheckpointError>,
    ) -> Result<DamageLog, CheckpointError> {
        let lost_header = Header {
            unique: false,
            units: job.method_units(),
            ..Header::new(job, Origin::unknown())
        };
        let expected = lost_header.subject;
        let format = RecordFormat::new(expected);
        let mut damage = DamageLog::default();
        for path in &self.files {
            let mut has_header = false;
            let mut lines = Lines::open(path)?;
            while let Some(Line { number, text }) = lines.next()? {
                let outcome = match text {
                    Ok("") => continue,
                    Err(reason) => Err(Unusable::Damaged(reason)),
                    Ok(line) if Header::resembles(line) => {
                        has_header = false;
                        Header::parse(line).map(|header| Entry::Section(path, header))
                    }
                    Ok(line) => format.parse(line).map(Entry::Record),
                };
                match outcome {
                    Ok(Entry::Section(_, header)) => {
                        check_header(path, &header, expected, job)?;
                        has_header = true;
                        visit(Entry::Section(path, header))?;
                    }
                    Ok(Entry::Record(record)) if record.unit < job.units() => {
                        if !std::mem::replace(&mut has_header, true) {
                            visit(Entry::Section(path, lost_header.clone()))?;
                        }
                        visit(Entry::Record(record))?;
                    }
                    Ok(Entry::Record(_)) => damage.add(path, number, "there is no such unit"),
                    Err(Unusable::Damaged(reason)) => damage.add(path, number, reason),
                    Err(Unusable::TooNew(what)) => return Err(too_new(path, what)),
                }
            }
        }
        Ok(damage)
    }
}

fn too_new(path: &Path, what: String) -> CheckpointError {
    CheckpointError::TooNew { path: path.to_owned(), what }
}

fn check_header(
    path: &Path,
    header: &Header,
    expected: Subject,
    job: &Job,
) -> Result<(), CheckpointError> {
    if header.subject != expected {
        let (path, found) = (path.to_owned(), header.subject);
        return Err(CheckpointError::OtherCount { path, found, expected });
    }
    if header.units != if header.unique { job.units() } else { job.method_units() } {
        return Err(too_new(path, format!("a plan of {} units", header.units)));
    }
    Ok(())
}
