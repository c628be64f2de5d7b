//! How far a recorded count has come. Start at [`status`].

mod activity;

use std::path::Path;
use std::time::{Duration, SystemTime};

use itertools::Itertools;

use super::ledger::Ledger;
use super::ledger::hosts::Host;
use super::store::{Entry, Listing};
use super::warning::Warning;
use crate::method::job::Job;
use crate::run::{Overhead, Shard};
use crate::{Count, Error, Subject};
use activity::Activity;

/// What the records of a count say. Nothing here is computed again.
#[derive(derive_more::Debug)]
#[non_exhaustive]
pub struct Status {
    /// What is being counted.
    pub subject: Subject,
    /// The number of its units, with those for the families if any run counted them.
    pub units: u64,
    /// Whether they include those for the families.
    pub counts_unique: bool,
    /// Those that have a record.
    pub units_done: u64,
    /// Those whose value is recorded by both routes.
    pub units_verified: u64,
    /// Those of them whose records all come from one host.
    pub units_verified_on_one_host: u64,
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
    /// The core time behind all records, but for copies.
    pub core_seconds_total: f64,
    /// The part of that which went into units that were already done by the same route.
    pub core_seconds_repeated: f64,
    /// The share of the work that was done in an hour, over the last six hours in which any host
    /// was heard from.
    pub recent_share_per_hour: Option<f64>,
    /// Whether some run is at work: it has been heard from in the last minutes, and has not ended.
    pub is_running: bool,
    /// When the count will be complete at that rate, unless it is, or nothing is running.
    pub finish_time: Option<SystemTime>,
    /// When the first run began and when the latest was last heard from, if the headers say.
    pub dates: Option<(SystemTime, SystemTime)>,
    /// Who has computed what.
    pub hosts: Vec<Host>,
    /// A SHA-256 of the subject and of every unit's value, in hex, once they are all there. It does
    /// not depend on who computed them or how, nor on the units for the families.
    pub digest: Option<String>,
    /// The checked result, or why there is none, such as
    /// [`Incomplete`](super::CheckpointError::Incomplete).
    pub count: Result<Count, Error>,
    #[debug(skip)]
    ledger: Ledger,
}

/// Reads the folders and files of one count, also while jobs write to them.
///
/// # Errors
///
/// If they cannot be read, hold no count, or hold more than one.
pub fn status(
    sources: &[impl AsRef<Path>],
    on_warning: impl Fn(&Warning) + Sync,
) -> Result<Status, Error> {
    let listing = Listing::of(sources)?;
    let subject = listing.subject().inspect_err(|_| listing.warn(&on_warning))?;
    let now = SystemTime::now();
    let units = Job::new(&subject, true).units();
    listing.expect_room(units, Overhead::RECORDED.bytes_per_unit + Activity::BYTES_PER_UNIT)?;
    let mut activity = Activity::new(units, now);
    let watch = |entry: Entry, is_news| activity.add(entry, is_news);
    let ledger = Ledger::load_and_watch(&listing, &subject, &on_warning, watch)?;
    let job = ledger.job();
    let cost_done = job.cost_where(|unit| ledger.has(unit));
    let cost_left = job.cost_where(|unit| !ledger.has(unit));
    let pace = activity.pace(&job).filter(|&pace| pace > 0.0);
    let time_left = pace
        .filter(|_| activity.is_running() && cost_left > 0.0)
        .and_then(|pace| Duration::try_from_secs_f64(cost_left / pace).ok());
    let units_where = |test: fn(&Ledger, u64) -> bool| {
        (0..job.units()).filter(|&unit| test(&ledger, unit)).count() as u64
    };
    Ok(Status {
        subject,
        units: job.units(),
        counts_unique: job.is_unique(),
        units_done: units_where(Ledger::has),
        units_verified: units_where(Ledger::is_verified),
        units_verified_on_one_host: units_where(|it, unit| it.lone_verifier(unit).is_some()),
        units_disputed: ledger.open_disputes().len() as u64,
        overruled: ledger.overruled(),
        damaged_lines: ledger.damaged_lines,
        share_done: if cost_left > 0.0 { cost_done / (cost_done + cost_left) } else { 1.0 },
        core_seconds: ledger.counting_seconds,
        core_seconds_left: (cost_done > 0.0)
            .then(|| ledger.counting_seconds * cost_left / cost_done),
        core_seconds_verifying: ledger.verifying_seconds,
        core_seconds_total: activity.total_seconds,
        core_seconds_repeated: activity.repeated_seconds,
        recent_share_per_hour: pace.map(|pace| 3600.0 * pace / job.cost()),
        is_running: activity.is_running(),
        finish_time: time_left.and_then(|left| now.checked_add(left)),
        dates: activity.dates(),
        hosts: ledger.hosts(),
        digest: ledger.digest(),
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

    /// Which of so many shards have a unit that is not recorded by the flipped route, in ascending
    /// order. Unlike the unverified ones, these leave out the shards that only have a dispute.
    pub fn unflipped_shards(&self, shards: u64) -> Vec<u64> {
        self.shards_without(shards, Ledger::has_flipped)
    }

    fn shards_without(&self, shards: u64, is_done: fn(&Ledger, u64) -> bool) -> Vec<u64> {
        let exist = Shard::new(0, shards).is_some();
        let left = (0..self.units).filter(|&unit| exist && !is_done(&self.ledger, unit));
        left.map(|unit| Shard::owner(unit, shards)).unique().sorted().collect()
    }
}
