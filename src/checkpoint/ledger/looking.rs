//! Looking at what a folder has gained, and reading only the new bytes.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Ledger;
use crate::checkpoint::store::{Bookmark, Entry, Listing, Reader};
use crate::checkpoint::warning::SILENT;
use crate::method::job::Job;
use crate::run::Finished;

/// The time between two looks is at least this many times as long as a look, which so costs half a percent.
const REST_FACTOR: u32 = 200;

/// The time between two looks where looking is quick. What a run learns late, it may do a second time.
pub fn look_interval(job: &Job) -> Duration {
    let mean_unit = job.cost() / job.units().max(1) as f64;
    Duration::from_secs_f64((mean_unit / 5.0).clamp(0.05, 10.0))
}

/// Is shown a ledger, and the record that it has just taken in.
type Watch<'a> = &'a mut dyn FnMut(&Ledger, Finished);

/// The files that a ledger has read.
#[derive(Default)]
pub struct Files {
    pub bookmarks: HashMap<PathBuf, Bookmark>,
    next_look: Option<Instant>,
    /// Whether one has shrunk.
    has_lost: bool,
}

impl Ledger {
    /// Whether enough time has passed since the last look.
    pub fn is_look_due(&self) -> bool {
        self.files.next_look.is_none_or(|time| Instant::now() >= time)
    }

    /// Takes in what the files of a folder have gained, but for a run's `own`, and shows `watch` each record.
    /// What cannot be read is left for later: that only costs work, and the next command to open it says why.
    pub fn look(&mut self, folder: &Path, own: Option<&Path>, watch: Watch) {
        let (started, job) = (Instant::now(), Arc::clone(&self.whole_job));
        let mut files = std::mem::take(&mut self.files);
        let listing = Listing::of(&[folder]).unwrap_or_default();
        for (path, &stamp) in listing.files.iter().filter(|it| Some(it.0.as_path()) != own) {
            let bookmark = files.bookmarks.entry(path.clone()).or_default();
            if !bookmark.is_kept(stamp) {
                (*bookmark, files.has_lost) = (Bookmark::default(), true);
            }
            // NFS shows new bytes only to a new `open`.
            if bookmark.stamp.replace(stamp) == Some(stamp) && !bookmark.is_alive() {
                continue;
            }
            let offset = bookmark.offset;
            let _ = Reader::new(&job, SILENT).read_on(path, bookmark, |entry| {
                self.add(entry);
                if let Entry::Record(record) = entry {
                    watch(self, record);
                }
                Ok(())
            });
            bookmark.grew_at = (bookmark.offset != offset).then_some(started).or(bookmark.grew_at);
        }
        files.next_look = Some(started + look_interval(&job).max(REST_FACTOR * started.elapsed()));
        self.files = files;
    }

    /// Whether another run seems to be writing to one of the files.
    pub fn has_company(&self) -> bool {
        self.files.bookmarks.values().any(Bookmark::is_alive)
    }

    /// Whether every file that it has read is still there, and has at most grown.
    pub fn is_intact(&self) -> bool {
        let is_kept = |(path, bookmark): (&PathBuf, &Bookmark)| {
            fs::metadata(path).is_ok_and(|now| bookmark.is_kept(now.into()))
        };
        !self.files.has_lost && self.files.bookmarks.iter().all(is_kept)
    }
}
