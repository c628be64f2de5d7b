//! Finding the checkpoint files that some paths name or hold, and what looks like one but cannot be read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind::NotFound, ErrorKind::PermissionDenied};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use itertools::Itertools;
use same_file::is_same_file;

use crate::checkpoint::error::{CheckpointError, cannot, unusable};
use crate::checkpoint::warning::{Warn, Warning};
use crate::run::resources::limits::limits;

pub const EXTENSION: &str = "queens";

/// What follows `.queens` in a file's name, if it is meant for us: nothing, or a further ending as in `x.queens.gz`.
pub fn further_ending(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    let (_, rest) = name.rsplit_once(&format!(".{EXTENSION}")).filter(|_| !is_hidden(path))?;
    (rest.is_empty() || rest.starts_with('.')).then(|| rest.to_owned())
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// What shows that a file has changed.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp {
    pub len: u64,
    pub modified: Option<SystemTime>,
}

impl From<fs::Metadata> for Stamp {
    fn from(metadata: fs::Metadata) -> Self {
        Self { len: metadata.len(), modified: metadata.modified().ok() }
    }
}

/// Some checkpoint files.
#[derive(Default)]
pub struct Listing {
    names: String,
    pub files: BTreeMap<PathBuf, Stamp>,
    /// What is named like one but cannot be read as one, and why.
    pub unusable: BTreeMap<PathBuf, &'static str>,
    /// Such files in sub-folders that are not themselves listed.
    nested: Vec<PathBuf>,
}

impl Listing {
    /// The files of any name among `sources`, and the checkpoint files in the folders among them.
    pub fn of(sources: &[impl AsRef<Path>]) -> Result<Self, CheckpointError> {
        let names = sources.iter().map(|path| path.as_ref().display()).join(", ");
        let (mut listing, mut folders) = (Self { names, ..Self::default() }, vec![]);
        for source in sources.iter().map(AsRef::as_ref) {
            let found = fs::metadata(source).map_err(cannot("read", source))?;
            if found.is_dir() {
                let paths = entries(source).map_err(cannot("read the folder", source))?;
                paths.into_iter().try_for_each(|path| listing.add(path))?;
                folders.push(source);
            } else if found.is_file() {
                listing.files.insert(source.to_owned(), found.into());
            } else {
                let why = "a pipe or a device cannot be read twice: save it in a file";
                return Err(unusable(source, why));
            }
        }
        // A file or a sub-folder that the user has named is read, whatever its folder says of it.
        let is_named =
            |parent: &Path| folders.iter().any(|it| is_same_file(parent, it).unwrap_or(false));
        let Self { files, unusable, nested, .. } = &mut listing;
        unusable.retain(|path, _| !files.contains_key(path));
        nested.retain(|path| !files.contains_key(path) && !path.parent().is_some_and(is_named));
        Ok(listing)
    }

    /// The files of a folder that is to get another.
    pub fn of_folder(folder: &Path) -> Result<Self, CheckpointError> {
        if fs::metadata(folder).is_ok_and(|found| !found.is_dir()) {
            let reason = "new records go into a folder, and this is a file. \
                          To go on from a file of records, put it in a folder as NAME.queens";
            return Err(unusable(folder, reason));
        }
        Self::of(&[folder])
    }

    /// Like [`Self::of_folder`], but a folder that does not exist yet has no files.
    pub fn of_new_or_old(folder: &Path) -> Result<Self, CheckpointError> {
        match folder.try_exists() {
            Ok(false) => Ok(Self { names: folder.display().to_string(), ..Self::default() }),
            _ => Self::of_folder(folder),
        }
    }

    fn add(&mut self, path: PathBuf) -> Result<(), CheckpointError> {
        let reason = match (fs::metadata(&path), further_ending(&path).as_deref()) {
            (Ok(found), _) if found.is_dir() => {
                // A folder that cannot be read, such as lost+found, is somebody else's.
                let inside = entries(&path).ok().filter(|_| !is_hidden(&path)).unwrap_or_default();
                self.nested.extend(inside.into_iter().filter(|it| further_ending(it).is_some()));
                return Ok(());
            }
            (_, None) => return Ok(()),
            (Ok(found), Some("")) if found.is_file() => {
                self.files.insert(path, found.into());
                return Ok(());
            }
            (Ok(_), Some("")) => "it is no plain file",
            (Err(error), Some("")) => match error.kind() {
                kind if path.is_symlink() && kind != PermissionDenied => {
                    "it is a link that leads to no file"
                }
                // It was removed just now.
                NotFound => return Ok(()),
                _ => return Err(cannot("read", &path)(error)),
            },
            _ => "its name does not end in .queens: unpack or rename it",
        };
        self.unusable.insert(path, reason);
        Ok(())
    }

    /// The error for finding no count here.
    pub fn empty(&self) -> CheckpointError {
        match self.unusable.len() + self.nested.len() {
            0 => CheckpointError::Empty(self.names.clone()),
            _ => CheckpointError::AllLeftOut(self.names.clone()),
        }
    }

    /// Fails if there is no memory for arrays of so many bytes for each unit. They start as zeros,
    /// so only the pages with a record are ever touched.
    pub fn expect_room(&self, units: u64, bytes_per_unit: u64) -> Result<(), CheckpointError> {
        // A record has over twenty bytes, and touches a page in each of a few arrays.
        const TOUCHED_PER_BYTE: u64 = 8 * 4096 / 20;
        let bytes: u64 = self.files.values().map(|stamp| stamp.len).sum();
        let (reserved, touched) = (units * bytes_per_unit, bytes.saturating_mul(TOUCHED_PER_BYTE));
        for limit in limits() {
            let needed = if limit.counts_reserved { reserved } else { touched.min(reserved) };
            if needed > limit.left {
                return Err(CheckpointError::TooManyUnits { units, needed, available: limit.left });
            }
        }
        Ok(())
    }

    /// Names all that is left out.
    pub fn warn(&self, warn: Warn) {
        for (path, reason) in &self.unusable {
            warn(&Warning(format!("left out {}: {reason}", path.display())));
        }
        for files in self.nested.chunk_by(|a, b| a.parent() == b.parent()) {
            let more =
                if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { "".into() };
            let first = files[0].display();
            warn(&Warning(format!("left out {first}{more}: sub-folders are not read")));
        }
    }
}

fn entries(folder: &Path) -> io::Result<BTreeSet<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path())).collect()
}
