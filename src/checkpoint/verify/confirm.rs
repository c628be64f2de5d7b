//! Computing recorded units again, and adding that to the record.

use std::collections::BTreeMap;

use super::scope::{Choice, Scope};
use crate::checkpoint::dispute::Dispute;
use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::folder::Folder;
use crate::checkpoint::format::origin::Origin;
use crate::checkpoint::format::{Header, Task};
use crate::checkpoint::ledger::Ledger;
use crate::checkpoint::store::listing::Listing;
use crate::method::job::Job;
use crate::method::unit::Route;
use crate::run::{Shards, cost_of};
use crate::{Count, Error, Subject};

/// What [`Counter::verify`](crate::Counter::verify) or [`Counter::audit`](crate::Counter::audit) has
/// found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The units that were chosen, in ascending order.
    pub units: Vec<u64>,
    /// How many of them were drawn at random, unless that is all which the scope has in the shards.
    pub sampled: Option<u64>,
    /// How many were not computed, because both routes were recorded to agree. An audit has none.
    pub trusted: u64,
    /// Those that have a wrong value. Values that were overruled before are no findings.
    pub findings: Vec<Dispute>,
    /// The result of all records after the checks of the total, or why there is none, such as
    /// [`Incomplete`](CheckpointError::Incomplete).
    pub count: Result<Count, Error>,
    /// Why the run ended early. A run without findings returns that as its error instead.
    pub stopped: Option<Error>,
}

impl Folder<'_> {
    pub fn verify(
        &self,
        subject: &Subject,
        scope: &Scope,
        shards: &Shards,
    ) -> Result<Verification, Error> {
        let origin = self.origin(subject)?;
        let listing = Listing::of_folder(self.path)?;
        listing.warn(self.warn);
        let mut choice = Choice::new(&listing, subject, scope, shards, self.warn)?;
        let Choice { ledger, units, .. } = &mut choice;
        let job = ledger.job();
        let pending: Vec<u64> =
            units.iter().copied().filter(|&unit| !ledger.is_verified(unit)).collect();
        let outcome = self.confirm(&job, origin, shards, &pending, &listing, ledger);
        let is_chosen = |units: &[u64], unit| units.binary_search(&unit).is_ok();
        let vanished = self.vanished(&listing, &job, |now, unit| {
            is_chosen(units, unit) && ledger.is_verified(unit) && !now.is_verified(unit)
        });
        let outcome = outcome.and(vanished).and_then(|vanished| match vanished {
            0 => Ok(()),
            units => Err(CheckpointError::Vanished(units).into()),
        });
        let findings = ledger.disputes_where(|dispute| is_chosen(&pending, dispute.unit));
        let trusted = (units.len() - pending.len()) as u64;
        Verification::new(choice, &job, trusted, findings, outcome)
    }

    /// Computes each pending unit by the route that it lacks. Where that leaves two values, it
    /// computes the unit by the first route again, to see which of them stands.
    fn confirm(
        &self,
        job: &Job,
        origin: Origin,
        shards: &Shards,
        pending: &[u64],
        known: &Listing,
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        let mut routes: BTreeMap<u64, Route> =
            pending.iter().map(|&unit| (unit, ledger.other_route(unit))).collect();
        if routes.is_empty() {
            return Ok(());
        }
        let runner =
            self.options.start(job, cost_of(job, |unit| routes.contains_key(&unit)), 0.0)?;
        let task = Task { verifies: true, shards: shards.clone() };
        let header = Header::new(job, origin).stamped(Some(task));
        let select = |unit| routes.get(&unit).copied();
        let mut writer = self.writer(header, known, &select, ledger)?;
        writer.record(&runner, shards, &select, &mut |done| _ = ledger.add(done))?;
        routes.retain(|&unit, route| {
            *route = if *route == Route::Direct { Route::Flipped } else { Route::Direct };
            !ledger.is_verified(unit)
        });
        if routes.is_empty() {
            return Ok(());
        }
        let select = |unit| routes.get(&unit).copied();
        writer.record(&runner, shards, &select, &mut |done| _ = ledger.add(done))
    }
}

impl Verification {
    pub(crate) fn new(
        Choice { ledger, units, sampled }: Choice,
        job: &Job,
        trusted: u64,
        findings: Vec<Dispute>,
        outcome: Result<(), Error>,
    ) -> Result<Self, Error> {
        let stopped = match outcome {
            Err(error) if findings.is_empty() => return Err(error),
            outcome => outcome.err(),
        };
        let count = ledger.count(job, ledger.recorded_effort());
        Ok(Self { units, sampled, trusted, findings, count, stopped })
    }
}
