//! Where results go: to stdout, or to a file that is replaced only once they are complete.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use queens::checkpoint::{holds_records, sync_file};
use same_file::Handle;
use tempfile::{NamedTempFile, PersistError};

use super::exit::usage;
use super::input::file_within;
use crate::terminal::printable_json;

/// Writes to stdout at once, and reports what `print!` would panic on.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()).context("cannot write to stdout")
}

/// Writes a value to stdout as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(printable_json(&serde_json::to_string(value)?) + "\n")
}

/// A destination that has been found writable. Unless it is finished, an older file stays as it was.
pub struct Output {
    name: String,
    kind: Kind,
}

/// What an output will hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    /// The JSON of a benchmark, which alone may replace another.
    Benchmark,
    Other,
}

enum Kind {
    Stdout(io::Stdout),
    /// A device or a pipe, which must not be replaced.
    Stream(File),
    Draft(Draft),
}

/// A file that will take the place of `target`.
struct Draft {
    target: PathBuf,
    /// It is made at the first write, so a process that dies before that leaves nothing behind.
    file: Option<NamedTempFile>,
}

impl Draft {
    /// Takes the file, and makes it if there is none yet.
    fn file(&mut self) -> io::Result<NamedTempFile> {
        self.file.take().map_or_else(|| new_file_for(&self.target), Ok)
    }

    fn finish(mut self) -> Result<()> {
        let file = self.file()?;
        sync_file(file.as_file())?;
        let Err(PersistError { error, file }) = file.persist(&self.target) else { return Ok(()) };
        let copied = match error.kind() {
            // A read-only or sticky folder, or a mount, can forbid replacing a file that may be written.
            ErrorKind::PermissionDenied | ErrorKind::CrossesDevices | ErrorKind::ResourceBusy => {
                copy_over(&file, &self.target)
            }
            _ => Err(error),
        };
        let Err(error) = copied else { return Ok(()) };
        // The draft is now the only whole copy.
        let (_, draft) = file.keep()?;
        bail!("{error}; the output is in {}", draft.display())
    }
}

fn copy_over(draft: &NamedTempFile, target: &Path) -> io::Result<()> {
    let mut older = File::options().write(true).truncate(true).open(target)?;
    io::copy(&mut draft.reopen()?, &mut older)?;
    sync_file(&older)
}

/// A hidden file beside `target`. If the folder takes none but has the target, any temporary file.
fn new_file_for(target: &Path) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    let beside = tempfile::Builder::new().make_in(folder, |path| File::create_new(path));
    let Ok(older) = fs::metadata(target) else { return beside };
    let file = beside.or_else(|_| NamedTempFile::new())?;
    file.as_file().set_permissions(older.permissions()).map(|()| file)
}

impl Output {
    /// The path `-` means stdout. For a FIFO this waits until somebody reads it. It refuses to replace
    /// one of the `inputs`, under whatever name, or a file that has cost much work.
    pub fn create(path: &Path, inputs: &[Handle], content: Content) -> Result<Self> {
        let name = path.display().to_string();
        let refuse = |what| Err(usage(format!("{name} {what}, which the output would overwrite")));
        let kind = match path == Path::new("-") {
            true => Kind::Stdout(io::stdout()),
            false if regular_file(path).is_some_and(|older| inputs.contains(&older)) => {
                return refuse("is an input");
            }
            false => open(path).with_context(|| format!("cannot write to {name}"))?,
        };
        match kind {
            Kind::Stdout(_) => Ok(Self { name: "stdout".into(), kind }),
            Kind::Draft(_) if holds_records(path).unwrap_or(false) => {
                refuse("has the records of a count")
            }
            Kind::Draft(_) if content != Content::Benchmark && is_benchmark(path) => {
                refuse("has the results of a benchmark")
            }
            _ => Ok(Self { name, kind }),
        }
    }

    /// What follows the last dot in the file's name, in lower case.
    pub fn ending(&self) -> Option<String> {
        Some(Path::new(&self.name).extension()?.to_str()?.to_lowercase())
    }

    /// The format that the ending names.
    pub fn format_by_ending<F: clap::ValueEnum>(&self) -> Option<F> {
        F::from_str(&self.ending()?, false).ok()
    }

    /// Whether the two would spoil each other.
    pub fn collides_with(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            (Kind::Draft(own), Kind::Draft(other)) => own.target == other.target,
            _ => self.name == other.name,
        }
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.kind, Kind::Stdout(_))
    }

    /// Whether there is a draft to clear away if the run is cut short.
    pub fn is_draft(&self) -> bool {
        matches!(self.kind, Kind::Draft(..))
    }

    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = match &mut self.kind {
            Kind::Stdout(stdout) => stdout.write_all(bytes).and_then(|()| stdout.flush()),
            Kind::Stream(file) => file.write_all(bytes),
            Kind::Draft(draft) => {
                draft.file().and_then(|it| draft.file.insert(it).as_file().write_all(bytes))
            }
        };
        written.with_context(|| format!("cannot write to {}", self.name))
    }

    /// Writes the `last` bytes, and has a draft take its place.
    pub fn finish(mut self, last: &[u8]) -> Result<()> {
        self.write(last)?;
        let Kind::Draft(draft) = self.kind else { return Ok(()) };
        draft.finish().with_context(|| format!("cannot write to {}", self.name))
    }
}

/// What tells a file from all others. Opening a pipe for that would wait, or take its data.
pub fn regular_file(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

/// Whether a file is the JSON of a benchmark, in this format or a later one.
fn is_benchmark(path: &Path) -> bool {
    let text = file_within(path, 16 << 20).ok().flatten();
    let json = text.and_then(|text| serde_json::from_str::<serde_json::Value>(&text).ok());
    json.is_some_and(|json| ["format_version", "results"].iter().all(|it| json.get(it).is_some()))
}

fn open(path: &Path) -> io::Result<Kind> {
    // Opening without truncation finds a folder or a read-only file, and changes nothing.
    let target = match File::options().append(true).open(path) {
        // On a terminal, stderr is the same file.
        Ok(file) if is_same(&file, Handle::stdout()) && !path.ends_with("stderr") => {
            return Ok(Kind::Stdout(io::stdout()));
        }
        // On Windows a device such as NUL has no metadata.
        Ok(file) if !file.metadata().is_ok_and(|it| it.is_file()) || is_inherited(path, &file) => {
            return Ok(Kind::Stream(file));
        }
        // The draft must replace the file behind a link, not the link.
        Ok(_) => fs::canonicalize(path)?,
        Err(error) if error.kind() == ErrorKind::NotFound && !names_a_folder(path) => {
            let path = std::path::absolute(path)?;
            // One folder can have many names.
            let in_real_folder =
                || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
            in_real_folder().unwrap_or(path)
        }
        Err(error) => return Err(error),
    };
    new_file_for(&target).map(|_| Kind::Draft(Draft { target, file: None }))
}

/// Whether the shell has opened this file for us. /dev/stderr and its like are links to such files.
fn is_inherited(path: &Path, file: &File) -> bool {
    is_same(file, Handle::stderr()) || path.starts_with("/dev/fd") || path.starts_with("/proc")
}

fn is_same(file: &File, stream: io::Result<Handle>) -> bool {
    let file = file.try_clone().and_then(Handle::from_file);
    file.is_ok_and(|file| stream.is_ok_and(|stream| stream == file))
}

fn names_a_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_draft_that_cannot_take_its_place_is_kept_and_named() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("boards.txt");
        let mut output = Output::create(&target, &[], Content::Other).unwrap();
        output.write(b"hours of work").unwrap();
        fs::create_dir(&target).unwrap();

        let message = format!("{:#}", output.finish(b"").unwrap_err());
        let (_, draft) = message.split_once("the output is in ").expect(&message);
        assert_eq!(fs::read_to_string(draft).unwrap(), "hours of work");
    }
}
