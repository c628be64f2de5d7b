//! The folders that long counts get in the user's state folder.
//!
//! ```text
//! queens/unfinished/HOST/count-24-checkerboard      a count that the same command resumes
//! queens/unfinished/HOST/count-24-checkerboard+2    one that began while that was in use
//! queens/finished/count-30-checkerboard-DATE-XXXX   the evidence for a result
//! ```

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use itertools::Itertools;
use queens::Board;
use queens::checkpoint::{self, Status};
use sha2::{Digest, Sha256};

/// What the folder of a count is called: its `words`, and some digits for its board.
pub fn name_of(words: impl IntoIterator<Item = String>, board: Option<&Board>) -> String {
    let hash = board.map(|board| Sha256::digest(board.to_string()));
    let digits = hash.map(|hash| format!("board-{:02x}", hash[..6].iter().format("")));
    words.into_iter().chain(digits).join("-")
}

/// The folders of all unfinished counts, on any host that shares this home.
pub fn unfinished() -> Result<Vec<PathBuf>> {
    Ok(folders_in(&state()?.join("unfinished")).iter().flat_map(|host| folders_in(host)).collect())
}

/// The status of a count's folder, or of each one inside a map's.
pub fn parts(folder: &Path) -> Vec<Status> {
    let folders = [folder.to_owned()].into_iter().chain(folders_in(folder));
    folders.filter_map(|folder| checkpoint::status(&[folder], |_| {}).ok()).collect()
}

fn state() -> Result<PathBuf> {
    let system =
        etcetera::base_strategy::choose_native_strategy().context("there is no home folder")?;
    // On Windows this is the local application data, which does not roam.
    let otherwise = || if cfg!(windows) { system.cache_dir() } else { system.data_dir() };
    Ok(system.state_dir().unwrap_or_else(otherwise).join("queens"))
}

/// Hosts may share a home, and each one's counts are its own.
fn of_this_host() -> Result<PathBuf> {
    let host = sysinfo::System::host_name().unwrap_or_else(|| "unknown".into());
    Ok(state()?.join("unfinished").join(host.replace(|c: char| !c.is_alphanumeric(), "-")))
}

fn folders_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| entry.path()).filter(|path| path.is_dir()).sorted().collect()
}

/// A folder that no other count takes while this lives. The system ends that if the process is killed.
pub struct OwnFolder {
    pub folder: PathBuf,
    _lock: File,
}

impl OwnFolder {
    /// The folder that an earlier run has left, unless it is in use.
    pub fn of_earlier_run(name: &str) -> Option<Self> {
        let is_its = |folder: &PathBuf| file_name(folder).split('+').next() == Some(name);
        let mut folders = folders_in(&of_this_host().ok()?).into_iter().filter(is_its);
        folders.find_map(|folder| Self::lock(folder).ok()?.filter(|own| own.folder.is_dir()))
    }

    pub fn new(name: &str) -> Result<Self> {
        let host = of_this_host()?;
        let unwritable = || format!("cannot write to the folder {}", host.display());
        fs::create_dir_all(&host).with_context(unwritable)?;
        let further = (2..).map(|number| format!("{name}+{number}"));
        let folders = [name.to_owned()].into_iter().chain(further).map(|name| host.join(name));
        let mut locked = folders.filter(|folder| !folder.exists()).map(Self::lock);
        locked.find_map(Result::transpose).expect("the names never end").with_context(unwritable)
    }

    /// Where the file system has no locks, two counts share a folder, which does no harm to either.
    fn lock(folder: PathBuf) -> std::io::Result<Option<Self>> {
        let lock = File::create(folder.with_extension("lock"))?;
        let is_in_use = matches!(lock.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_in_use).then(|| Self { folder, _lock: lock }))
    }

    pub fn delete(self) -> Result<()> {
        let deleted = if self.folder.exists() { fs::remove_dir_all(&self.folder) } else { Ok(()) };
        deleted.with_context(|| format!("cannot delete {}", self.folder.display()))
    }

    /// Returns its new place.
    pub fn move_aside(self) -> Result<PathBuf> {
        let date = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let name = format!("{}-{}-{:04x}", file_name(&self.folder), &date[..10], fastrand::u16(..));
        let finished = state()?.join("finished");
        let place = finished.join(name);
        let moved = fs::create_dir_all(&finished).and_then(|()| fs::rename(&self.folder, &place));
        moved.with_context(|| format!("cannot move {} aside", self.folder.display()))?;
        Ok(place)
    }
}

impl Drop for OwnFolder {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.folder.with_extension("lock"));
    }
}

fn file_name(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
