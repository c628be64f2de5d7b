//! Finding the checkpoint files that some paths name or hold, and what looks like one but cannot be read.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::checkpoint::error::{CheckpointError, cannot};
use crate::checkpoint::warning::{Warn, Warning};
use crate::run::resources::memory::{self, Shortage};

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

pub fn is_named_as_packed(path: &Path) -> bool {
    Name::of(path) == Name::Extended
}

fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// What shows that a file has changed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
    /// Sorted.
    files: Vec<(PathBuf, Stamp)>,
    /// What is named like one but cannot be read as one, and why.
    unusable: Vec<(PathBuf, &'static str)>,
    /// Such files in sub-folders that are not themselves listed.
    nested: Vec<PathBuf>,
}

impl Listing {
    /// The files of any name among `sources`, and the checkpoint files in the folders among them.
    pub fn of(sources: &[impl AsRef<Path>]) -> Result<Self, CheckpointError> {
        let sources: Vec<&Path> = sources.iter().map(AsRef::as_ref).collect();
        let names: Vec<String> = sources.iter().map(|path| path.display().to_string()).collect();
        let (mut listing, mut folders) =
            (Self { names: names.join(", "), ..Self::default() }, vec![]);
        for source in sources {
            let found = fs::metadata(source).map_err(cannot("read", source))?;
            if found.is_dir() {
                listing.add_folder(source)?;
                folders.push(source);
            } else if found.is_file() {
                listing.files.push((source.to_owned(), found.into()));
            } else {
                let reason = "a pipe or a device cannot be read twice: save it in a file".into();
                return Err(CheckpointError::Unusable { path: source.to_owned(), reason });
            }
        }
        folders.iter().for_each(|folder| listing.expect_subfolder(folder));
        listing.files.sort_unstable();
        listing.files.dedup_by(|a, b| a.0 == b.0);
        listing.drop_notes_on_listed_files();
        Ok(listing)
    }

    /// The files of a folder that is to get another.
    pub fn of_folder(folder: &Path) -> Result<Self, CheckpointError> {
        if fs::metadata(folder).is_ok_and(|found| !found.is_dir()) {
            let reason = "new records go into a folder, and this is a file. \
                          To go on from a file of records, put it in a folder as NAME.queens";
            return Err(CheckpointError::Unusable { path: folder.into(), reason: reason.into() });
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

    fn add_folder(&mut self, folder: &Path) -> Result<(), CheckpointError> {
        let paths = entries(folder).map_err(cannot("read the folder", folder))?;
        paths.into_iter().try_for_each(|path| self.add(path))
    }

    /// A file that the user has named is read, whatever its folder says of it.
    fn drop_notes_on_listed_files(&mut self) {
        let is_left_out =
            |path: &PathBuf| self.files.binary_search_by(|it| it.0.cmp(path)).is_err();
        self.unusable.retain(|(path, _)| is_left_out(path));
        self.nested.retain(is_left_out);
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
            (Ok(found), _) if found.is_file() => self.files.push((path, found.into())),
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
    fn expect_subfolder(&mut self, folder: &Path) {
        let is_it = |parent: &Path| same_file::is_same_file(parent, folder).unwrap_or(false);
        self.nested.retain(|file| !file.parent().is_some_and(is_it));
    }

    /// The files that `earlier` lacks.
    pub fn without(&self, earlier: &Self) -> Self {
        let is_new = |path| earlier.files.binary_search_by(|old| old.0.cmp(path)).is_err();
        let files = self.files.iter().filter(|(path, _)| is_new(path)).cloned().collect();
        Self { files, ..Self::default() }
    }

    pub fn without_file(mut self, file: &Path) -> Self {
        self.files.retain(|(path, _)| path != file);
        self
    }

    /// What is named like a checkpoint file but is left out, and why.
    pub fn unusable(&self) -> &[(PathBuf, &'static str)] {
        &self.unusable
    }

    pub fn files(&self) -> impl ExactSizeIterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    pub fn stamped_files(&self) -> &[(PathBuf, Stamp)] {
        &self.files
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
        let bytes: u64 = self.files.iter().map(|(_, stamp)| stamp.len).sum();
        let room =
            memory::expect_room(units * bytes_per_unit, bytes.saturating_mul(TOUCHED_PER_BYTE));
        room.map_err(|Shortage { needed, available }| CheckpointError::TooManyUnits {
            units,
            needed,
            available,
        })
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
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(folder)?.map(|entry| entry.map(|entry| entry.path()));
    let mut paths = paths.collect::<io::Result<Vec<_>>>()?;
    paths.sort_unstable();
    Ok(paths)
}
