//! Finding the checkpoint files in some folders, and what looks like one but cannot be read.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::error::{CheckpointError, cannot};
use super::warning::{Warn, Warning};

pub const EXTENSION: &str = "queens";

/// What a file's name says about it.
#[derive(PartialEq)]
enum Name {
    Checkpoint,
    /// As in `x.queens.gz`.
    Extended,
    Stranger,
}

impl Name {
    fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        match name.rsplit_once(&format!(".{EXTENSION}")) {
            _ if is_hidden(path) => Self::Stranger,
            Some((_, "")) => Self::Checkpoint,
            Some((_, rest)) if rest.starts_with('.') => Self::Extended,
            _ => Self::Stranger,
        }
    }
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// The checkpoint files in some folders.
#[derive(Default)]
pub struct Listing {
    names: String,
    /// Each with its length, sorted.
    files: Vec<(PathBuf, u64)>,
    /// What is named like one but cannot be read as one, and why.
    unusable: Vec<(PathBuf, &'static str)>,
    /// Such files in sub-folders that are not themselves listed.
    nested: Vec<PathBuf>,
}

impl Listing {
    pub fn of(folders: &[impl AsRef<Path>]) -> Result<Self, CheckpointError> {
        let folders: Vec<&Path> = folders.iter().map(AsRef::as_ref).collect();
        let names: Vec<String> =
            folders.iter().map(|folder| folder.display().to_string()).collect();
        let mut listing = Self { names: names.join(", "), ..Self::default() };
        for folder in &folders {
            for path in entries(folder).map_err(cannot("read the folder", folder))? {
                listing.add(path)?;
            }
        }
        folders.iter().for_each(|folder| listing.expect_subfolder(folder));
        listing.files.sort_unstable();
        listing.files.dedup_by(|a, b| a.0 == b.0);
        Ok(listing)
    }

    /// Like [`Self::of`], but a folder that does not exist yet has no files.
    pub fn of_new_or_old(folder: &Path) -> Result<Self, CheckpointError> {
        match folder.try_exists() {
            Ok(false) => Ok(Self { names: folder.display().to_string(), ..Self::default() }),
            _ => Self::of(&[folder]),
        }
    }

    fn add(&mut self, path: PathBuf) -> Result<(), CheckpointError> {
        match (fs::metadata(&path), Name::of(&path)) {
            (Ok(found), _) if found.is_dir() => {
                // A folder that cannot be read, such as lost+found, is somebody else's.
                let inside = entries(&path).ok().filter(|_| !is_hidden(&path)).unwrap_or_default();
                self.nested
                    .extend(inside.into_iter().filter(|path| Name::of(path) != Name::Stranger));
            }
            (_, Name::Stranger) => {}
            (_, Name::Extended) => {
                self.unusable.push((path, "its name does not end in .queens: unpack or rename it"));
            }
            (Ok(found), _) if found.is_file() => self.files.push((path, found.len())),
            (Ok(_), _) => self.unusable.push((path, "it is no plain file")),
            (Err(error), _)
                if path.is_symlink() && error.kind() != io::ErrorKind::PermissionDenied =>
            {
                self.unusable.push((path, "it is a link that leads to no file"));
            }
            // It was removed just now.
            (Err(error), _) if error.kind() == io::ErrorKind::NotFound => {}
            (Err(error), _) => return Err(cannot("read", &path)(error)),
        }
        Ok(())
    }

    /// Spares the warning about a sub-folder that the user has named.
    pub fn expect_subfolder(&mut self, folder: &Path) {
        let is_it = |parent: &Path| same_file::is_same_file(parent, folder).unwrap_or(false);
        self.nested.retain(|file| !file.parent().is_some_and(is_it));
    }

    /// Keeps only the files that `earlier` lacks.
    pub fn without(mut self, earlier: &Self) -> Self {
        self.files
            .retain(|(path, _)| earlier.files.binary_search_by(|old| old.0.cmp(path)).is_err());
        self
    }

    pub fn without_file(mut self, file: &Path) -> Self {
        self.files.retain(|(path, _)| path != file);
        self
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    /// The error for finding no count here.
    pub fn empty(&self) -> CheckpointError {
        match self.unusable.len() + self.nested.len() {
            0 => CheckpointError::Empty(self.names.clone()),
            _ => CheckpointError::AllLeftOut(self.names.clone()),
        }
    }

    /// Whether every file is still there, and no shorter.
    pub fn is_intact(&self) -> bool {
        self.files.iter().all(|(path, len)| fs::metadata(path).is_ok_and(|now| now.len() >= *len))
    }

    /// Names all that is left out.
    pub fn warn(&self, warn: Warn) {
        for (path, reason) in &self.unusable {
            warn(&Warning::new(format_args!("left out {}: {reason}", path.display())));
        }
        for files in self.nested.chunk_by(|a, b| a.parent() == b.parent()) {
            let more =
                if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { "".into() };
            let first = files[0].display();
            warn(&Warning::new(format_args!("left out {first}{more}: sub-folders are not read")));
        }
    }

    /// Fails if a file of the folders themselves is left out.
    pub fn expect_all_usable(&self) -> Result<(), CheckpointError> {
        let Some((path, reason)) = self.unusable.first() else { return Ok(()) };
        Err(CheckpointError::Unusable { path: path.clone(), reason: reason.to_string() })
    }
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort_unstable();
    Ok(paths)
}
