//! Computing recorded units again, and adding that to the record.

use std::collections::BTreeMap;

use super::scope::{Choice, Scope};
use super::verification::Verification;
use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::folder::{Folder, OVERHEAD};
use crate::checkpoint::format::origin::Origin;
use crate::checkpoint::format::{Header, Task};
use crate::checkpoint::ledger::Ledger;
use crate::checkpoint::store::listing::Listing;
use crate::method::unit::Route;
use crate::run::{Shards, cost_of};
use crate::{Error, Subject};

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
        // A host whose units are checked from elsewhere is a suspect, and cannot vouch for itself.
        let suspect = scope.host().filter(|host| !origin.is_on(host));
        let is_trusted = |ledger: &Ledger, unit| {
            ledger.is_verified(unit)
                && suspect.is_none_or(|host| !ledger.is_verified_only_by(unit, host))
        };
        let pending: Vec<u64> =
            units.iter().copied().filter(|&unit| !is_trusted(ledger, unit)).collect();
        let outcome = self.confirm(origin, shards, &pending, is_trusted, &listing, ledger);
        let is_chosen = |units: &[u64], unit| units.binary_search(&unit).is_ok();
        let is_lost = |now: &Ledger, unit| {
            is_chosen(units, unit) && ledger.is_verified(unit) && !now.is_verified(unit)
        };
        let outcome = outcome.and_then(|()| match self.vanished(&listing, &job, is_lost) {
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
        origin: Origin,
        shards: &Shards,
        pending: &[u64],
        is_trusted: impl Fn(&Ledger, u64) -> bool,
        known: &Listing,
        ledger: &mut Ledger,
    ) -> Result<(), Error> {
        let mut routes: BTreeMap<u64, Route> =
            pending.iter().map(|&unit| (unit, ledger.other_route(unit))).collect();
        if routes.is_empty() {
            return Ok(());
        }
        let job = &ledger.job();
        let runner = self.options.start(
            job,
            OVERHEAD,
            cost_of(job, |unit| routes.contains_key(&unit)),
            0.0,
        )?;
        let task = Task { verifies: true, shards: shards.clone() };
        let header = Header::new(job, origin).stamped(Some(task));
        let select = |unit| routes.get(&unit).copied();
        let mut writer = self.writer(header, known, &select, ledger)?;
        writer.record(&runner, shards, &select, &mut |done| _ = ledger.add(done))?;
        routes.retain(|&unit, route| {
            *route = if *route == Route::Direct { Route::Flipped } else { Route::Direct };
            !is_trusted(ledger, unit)
        });
        if routes.is_empty() {
            return Ok(());
        }
        let select = |unit| routes.get(&unit).copied();
        writer.record(&runner, shards, &select, &mut |done| _ = ledger.add(done))
    }
}
