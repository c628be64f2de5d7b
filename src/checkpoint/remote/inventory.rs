//! Following what a folder has of some shards.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use super::print::spares;
use crate::checkpoint::format::origin::Origin;
use crate::checkpoint::format::{Header, RecordFormat};
use crate::checkpoint::store::listing::Listing;
use crate::checkpoint::store::reader::{self, Entry};
use crate::checkpoint::warning::{SILENT, Warn};
use crate::method::job::Job;
use crate::run::{Finished, Shard, Shards, cost_of};
use crate::{Error, Route, Subject};

/// What a folder has of some shards, for whoever hands them to other machines.
/// [`Counter::inventory`](crate::Counter::inventory) makes one.
pub struct Inventory {
    folder: PathBuf,
    /// Its units are those that must be there.
    job: Job,
    shards: Shards,
    route: Route,
    /// The files as they were last read.
    listing: Listing,
    /// One record for each unit of the shards that needs no more work.
    records: BTreeMap<u64, Finished>,
}

impl Inventory {
    pub(crate) fn new(
        folder: &Path,
        job: Job,
        shards: Shards,
        route: Route,
        warn: Warn,
    ) -> Result<Self, Error> {
        let listing = Listing::of_new_or_old(folder)?;
        listing.warn(warn);
        let folder = folder.to_owned();
        let records = BTreeMap::new();
        let mut new = Self { folder, job, shards, route, listing: Listing::default(), records };
        if new.read(&listing, warn)? {
            new.job = Job::new(new.job.subject(), true);
        }
        Ok(Self { listing, ..new })
    }

    /// Takes in some files, and tells whether any of their writers counted families.
    fn read(&mut self, files: &Listing, warn: Warn) -> Result<bool, Error> {
        let mut unique = false;
        reader::read(files, &Job::new(self.job.subject(), true), warn, |entry| {
            match entry {
                Entry::Section(_, header) => unique |= header.unique,
                Entry::Record(record) => {
                    unique |= record.unit >= self.job.method_units();
                    if self.shards.holds(record.unit) && spares(&record, self.route) {
                        self.records.insert(record.unit, record);
                    }
                }
            }
            Ok(())
        })?;
        Ok(unique)
    }

    /// Catches up with the folder. It reads only the files that have changed, unless one has gone.
    ///
    /// # Errors
    ///
    /// If the folder cannot be read, or has come to hold another count. It may then be tried again.
    pub fn refresh(&mut self) -> Result<(), Error> {
        if !self.listing.is_intact() {
            self.records.clear();
            self.listing = Listing::default();
        }
        let now = Listing::of_new_or_old(&self.folder)?;
        let changed = now.changed_since(&self.listing);
        if changed.files().len() > 0 {
            // A line that is just being written would be taken for damage.
            self.read(&changed, SILENT)?;
        }
        self.listing = now;
        Ok(())
    }

    /// What is counted.
    pub fn subject(&self) -> &Subject {
        self.job.subject()
    }

    /// Whether the families are counted too, because the counter or the folder said so.
    pub fn counts_unique(&self) -> bool {
        self.job.is_unique()
    }

    /// Those of the shards that lack a unit, in ascending order.
    pub fn unfinished(&self) -> Vec<Shard> {
        self.shards.iter().filter(|&shard| !self.has(shard)).collect()
    }

    /// Whether the folder has all units of the shards.
    pub fn is_finished(&self) -> bool {
        self.shards.iter().all(|shard| self.has(shard))
    }

    /// Whether the folder has all units of one of the shards.
    pub fn has(&self, shard: Shard) -> bool {
        shard.units_among(0..self.job.units()).all(|unit| self.records.contains_key(&unit))
    }

    /// The share of the shards' work that is done, from 0 to 1, weighted by its expected cost.
    pub fn share_done(&self) -> f64 {
        let done_in =
            |units: &std::ops::Range<u64>| self.records.range(units.clone()).count() as f64;
        let done: f64 = self.job.strata().iter().map(|it| it.cost_each * done_in(&it.units)).sum();
        let all = cost_of(&self.job, |unit| self.shards.holds(unit));
        if all > 0.0 { done / all } else { 1.0 }
    }

    /// A checkpoint file with what the folder has of one of the shards, for the machine that computes
    /// the rest to [skip](crate::Counter::skip). It does not say who computed the records.
    pub fn records_of(&self, shard: Shard) -> String {
        let format = RecordFormat::new(self.job.subject());
        let mut text = Header::new(&self.job, Origin::unknown()).to_line();
        for record in
            shard.units_among(0..self.job.units()).filter_map(|unit| self.records.get(&unit))
        {
            format.write(*record, &mut text);
        }
        text
    }
}

impl fmt::Debug for Inventory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Inventory")
            .field("folder", &self.folder)
            .field("shards", &self.shards)
            .field("records", &self.records.len())
            .finish_non_exhaustive()
    }
}
