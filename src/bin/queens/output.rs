//! Where results go: to stdout, or to a file that is replaced whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::NamedTempFile;

/// Writes to stdout at once, and reports what `print!` would panic on.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_ref()).and_then(|()| stdout.flush()).context("cannot write to stdout")
}

/// Writes a value to stdout as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(serde_json::to_string(value)? + "\n")
}

/// A destination that has been found writable. Unless it is finished, an older file stays as it was.
pub struct Output {
    name: String,
    kind: Kind,
}

enum Kind {
    Stdout(io::Stdout),
    /// A device or a pipe, which must not be replaced.
    Stream(File),
    /// A hidden file, and the path that it will take.
    Draft(NamedTempFile, PathBuf),
}

impl Output {
    /// The path `-` means stdout.
    pub fn create(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self { name: "stdout".into(), kind: Kind::Stdout(io::stdout()) });
        }
        let name = path.display().to_string();
        Ok(Self { kind: open(path).with_context(|| format!("cannot write to {name}"))?, name })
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
            Kind::Draft(draft, _) => draft.as_file().write_all(bytes),
        };
        written.with_context(|| format!("cannot write to {}", self.name))
    }

    pub fn finish(self) -> Result<()> {
        let Kind::Draft(draft, path) = self.kind else { return Ok(()) };
        let replaced = draft
            .as_file()
            .sync_data()
            .and_then(|()| draft.persist(path).map_err(|failed| failed.error));
        replaced.map(drop).with_context(|| format!("cannot write to {}", self.name))
    }
}

fn open(path: &Path) -> io::Result<Kind> {
    // Opening without truncation finds a folder or a read-only file, and changes nothing.
    let older = match File::options().append(true).open(path) {
        Ok(file) => Some(file),
        Err(error) if error.kind() == io::ErrorKind::NotFound && !names_a_folder(path) => None,
        Err(error) => return Err(error),
    };
    let (target, permissions) = match older {
        // /dev/stdout is a link to whatever the shell has opened, and that may be a plain file.
        Some(file)
            if !file.metadata()?.is_file()
                || path.starts_with("/dev/stdout")
                || path.starts_with("/dev/fd") =>
        {
            return Ok(Kind::Stream(file));
        }
        // The draft must replace the file behind a link, not the link.
        Some(file) => (fs::canonicalize(path)?, Some(file.metadata()?.permissions())),
        None => (std::path::absolute(path)?, None),
    };
    let draft = tempfile::Builder::new()
        .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    Ok(Kind::Draft(draft, target))
}

fn names_a_folder(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}
