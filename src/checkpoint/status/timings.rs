//! The recorded time of each unit, for the benchmark that replays them.

use std::collections::HashMap;
use std::path::Path;

use crate::checkpoint::store::listing::Listing;
use crate::checkpoint::store::reader::{Entry, Reader};
use crate::checkpoint::warning::SILENT;
use crate::method::job::Job;
use crate::run::Shard;
use crate::{Error, Subject};

/// What a folder's units have cost.
pub struct Timings {
    /// What it counts.
    pub subject: Subject,
    /// The seconds in each unit's first record.
    pub seconds: HashMap<u64, f64>,
}

impl Timings {
    /// Reads a folder.
    pub fn read(folder: &Path) -> Result<Self, Error> {
        let listing = Listing::of(&[folder])?;
        let (subject, mut seconds) = (listing.subject()?, HashMap::new());
        Reader::new(&Job::new(&subject, true), SILENT).read_all(&listing, |entry| {
            if let Entry::Record(record) = entry {
                seconds.entry(record.unit).or_insert(record.time.as_secs_f64());
            }
            Ok(())
        })?;
        Ok(Self { subject, seconds })
    }
}

/// Which of `count` shards holds a unit.
pub fn shard_of(unit: u64, count: u64) -> u64 {
    Shard::owner(unit, count)
}
