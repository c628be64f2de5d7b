//! Looking at what a folder has gained, and reading only the new bytes.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

use super::Ledger;
use crate::checkpoint::format::LONGEST_SILENCE;
use crate::checkpoint::store::listing::{Listing, Stamp};
use crate::checkpoint::store::reader::{Bookmark, Entry, Reader};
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

/// The files that a ledger has read.
#[derive(Default)]
pub struct Files {
    all: HashMap<PathBuf, Known>,
    next_look: Option<Instant>,
    /// Whether one has shrunk.
    has_lost: bool,
}

#[derive(Default)]
struct Known {
    /// The file as it was before it was last read.
    stamp: Option<Stamp>,
    bookmark: Bookmark,
    /// When a look last found something new in it.
    grew_at: Option<Instant>,
}

impl Known {
    /// Clocks may differ between hosts, so a file that grows is alive whatever its dates.
    fn is_alive(&self) -> bool {
        let has_grown = self.grew_at.is_some_and(|time| time.elapsed() < LONGEST_SILENCE);
        (self.bookmark.header.as_ref()).is_some_and(|header| {
            header.is_alive(SystemTime::now()) || has_grown && !header.is_last
        })
    }

    /// Whether the file has at most grown, as that of a live run does.
    fn is_kept(&self, now: Stamp) -> bool {
        self.stamp.is_none_or(|old| now == old || now.len > old.len)
    }
}

impl Files {
    pub fn new(listing: &Listing, bookmarks: Vec<Bookmark>) -> Self {
        let known = |((path, stamp), bookmark): (&(PathBuf, Stamp), _)| {
            (path.clone(), Known { stamp: Some(*stamp), bookmark, grew_at: None })
        };
        Self {
            all: listing.stamped_files().iter().zip(bookmarks).map(known).collect(),
            ..Self::default()
        }
    }
}

impl Ledger {
    /// Whether enough time has passed since the last look.
    pub fn is_look_due(&self) -> bool {
        self.files.next_look.is_none_or(|time| Instant::now() >= time)
    }

    /// Takes in what the files of a folder have gained, but for a run's `own`, and shows `watch` each record.
    /// What cannot be read is left for later: that only costs work, and the next command to open it says why.
    pub fn look(
        &mut self,
        folder: &Path,
        own: Option<&Path>,
        mut watch: impl FnMut(&Self, Finished),
    ) {
        let (started, job) = (Instant::now(), Arc::clone(&self.whole_job));
        let mut files = std::mem::take(&mut self.files);
        let listing = Listing::of(&[folder]).unwrap_or_default();
        for (path, stamp) in listing.stamped_files().iter().filter(|it| Some(&*it.0) != own) {
            let known = files.all.entry(path.clone()).or_default();
            if !known.is_kept(*stamp) {
                (known.bookmark, files.has_lost) = (Bookmark::default(), true);
            }
            // NFS shows new bytes only to a new `open`.
            if known.stamp.replace(*stamp) == Some(*stamp) && !known.is_alive() {
                continue;
            }
            let offset = known.bookmark.offset;
            let _ = Reader::new(&job, SILENT).read_on(path, &mut known.bookmark, |entry| {
                match entry {
                    Entry::Section(path, header) => self.begin_section(path, header),
                    Entry::Record(record) => {
                        self.add(record);
                        watch(self, record);
                    }
                }
                Ok(())
            });
            known.grew_at = (known.bookmark.offset != offset).then_some(started).or(known.grew_at);
        }
        files.next_look = Some(started + look_interval(&job).max(REST_FACTOR * started.elapsed()));
        self.files = files;
    }

    /// Whether another run seems to be writing to one of the files.
    pub fn has_company(&self) -> bool {
        self.files.all.values().any(Known::is_alive)
    }

    /// Whether every file that it has read is still there, and has at most grown.
    pub fn is_intact(&self) -> bool {
        let is_kept = |(path, known): (&PathBuf, &Known)| {
            fs::metadata(path).is_ok_and(|now| known.is_kept(now.into()))
        };
        !self.files.has_lost && self.files.all.iter().all(is_kept)
    }
}
