//! How far a recorded count has come.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use super::digest::digest;
use super::hosts::Host;
use super::ledger::Ledger;
use super::listing::Listing;
use super::reader;
use super::warning::Warning;
use crate::run::{Shard, cost_of};
use crate::{Count, Error, Subject};

/// What the records of a count say. Nothing here is computed again.
#[non_exhaustive]
pub struct Status {
    /// What is being counted.
    pub subject: Subject,
    /// The number of its units, with those for the families if any run counted them.
    pub units: u64,
    /// Those that have a record.
    pub units_done: u64,
    /// Those whose value is recorded by both routes.
    pub units_verified: u64,
    /// Those with different values of which none counts yet.
    pub units_disputed: u64,
    /// The values that lost against one that both routes have recorded.
    pub overruled: u64,
    /// The lines that were skipped.
    pub damaged_lines: u64,
    /// The share of the work that is done, from 0 to 1, weighted by its expected cost.
    pub share_done: f64,
    /// The core time behind each unit's first record.
    pub core_seconds: f64,
    /// The core time still needed at that pace, once there is a pace.
    pub core_seconds_left: Option<f64>,
    /// The core time behind the records that confirm a first one.
    pub core_seconds_verifying: f64,
    /// Who has computed what.
    pub hosts: Vec<Host>,
    /// A SHA-256 of the subject and of every unit's value, in hex, once they are all there. It does
    /// not depend on who computed them or how, nor on the units for the families.
    pub digest: Option<String>,
    /// The checked result, or why there is none, such as
    /// [`Incomplete`](super::CheckpointError::Incomplete).
    pub count: Result<Count, Error>,
    ledger: Ledger,
}

/// Reads the folders of one count, also while jobs write to them.
///
/// # Errors
///
/// If they cannot be read, hold no count, or hold more than one.
pub fn status(
    folders: &[impl AsRef<Path>],
    on_warning: impl Fn(&Warning) + Sync,
) -> Result<Status, Error> {
    let listing = Listing::of(folders)?;
    listing.warn(&on_warning);
    let subject = reader::subject(&listing)?;
    let ledger = Ledger::load(&listing, &subject, &on_warning)?;
    let job = ledger.job();
    let cost_done = cost_of(&job, |unit| ledger.has(unit));
    let cost_left = cost_of(&job, |unit| !ledger.has(unit));
    Ok(Status {
        subject,
        units: job.units(),
        units_done: (0..job.units()).filter(|&unit| ledger.has(unit)).count() as u64,
        units_verified: (0..job.units()).filter(|&unit| ledger.is_verified(unit)).count() as u64,
        units_disputed: ledger.open_disputes().len() as u64,
        overruled: ledger.overruled(),
        damaged_lines: ledger.damaged_lines,
        share_done: if cost_left > 0.0 { cost_done / (cost_done + cost_left) } else { 1.0 },
        core_seconds: ledger.counting_seconds,
        core_seconds_left: (cost_done > 0.0)
            .then(|| ledger.counting_seconds * cost_left / cost_done),
        core_seconds_verifying: ledger.verifying_seconds,
        hosts: ledger.hosts(),
        digest: digest(&ledger, &job),
        count: ledger.count(&job, ledger.recorded_effort()),
        ledger,
    })
}

impl Status {
    /// Which of so many shards lack a unit, in ascending order.
    pub fn unfinished_shards(&self, shards: u64) -> Vec<u64> {
        self.shards_without(shards, Ledger::has)
    }

    /// Which of so many shards have a unit that is not recorded by both routes, in ascending order.
    pub fn unverified_shards(&self, shards: u64) -> Vec<u64> {
        self.shards_without(shards, Ledger::is_verified)
    }

    fn shards_without(&self, shards: u64, is_done: fn(&Ledger, u64) -> bool) -> Vec<u64> {
        let exist = Shard::new(0, shards).is_some();
        let left = (0..self.units).filter(|&unit| exist && !is_done(&self.ledger, unit));
        let owners: BTreeSet<u64> = left.map(|unit| Shard::owner(unit, shards)).collect();
        owners.into_iter().collect()
    }
}

impl fmt::Debug for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Status")
            .field("subject", &self.subject)
            .field("units", &self.units)
            .field("units_done", &self.units_done)
            .field("count", &self.count)
            .finish_non_exhaustive()
    }
}
