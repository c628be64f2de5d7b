//! Naming new files, and making their folders survive a power cut.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use super::listing::EXTENSION;

/// A name that no other process will pick.
pub fn new_file_name() -> String {
    // The standard library seeds each `RandomState` from the operating system. A clock would not
    // do: a scheduler starts thousands of processes at once.
    format!("{:016x}.{EXTENSION}", RandomState::new().hash_one(std::process::id()))
}

/// Makes a new entry in a folder last, and the folder itself. Another process may just have made any
/// folder on the way, so all are synced. Not every system can, and then must do without.
pub fn sync_entry(folder: &Path) {
    for_each_holder(folder, |holder| drop(File::open(holder).and_then(|holder| holder.sync_all())));
}

fn for_each_holder(folder: &Path, visit: impl FnMut(&Path)) {
    fs::canonicalize(folder).as_deref().unwrap_or(folder).ancestors().for_each(visit);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_folder_is_synced_with_all_its_parents() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path().canonicalize().unwrap();
        fs::create_dir_all(root.join("a/b")).unwrap();
        let mut synced = Vec::new();
        for_each_holder(&root.join("a/../a/b"), |folder| synced.push(folder.to_owned()));
        assert_eq!(synced[..3], [root.join("a/b"), root.join("a"), root]);
    }
}
