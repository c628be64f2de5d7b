//! Computing recorded units again, and adding that to the record.

use super::scope::{Choice, Scope};
use super::verification::Verification;
use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::folder::{Folder, OVERHEAD};
use crate::checkpoint::format::{Header, Task};
use crate::checkpoint::ledger::Ledger;
use crate::checkpoint::store::listing::Listing;
use crate::method::unit::Route;
use crate::run::{Backlog, Finished, Shards, Standing};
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
        let is_among = |units: &[u64], unit| units.binary_search(&unit).is_ok();

        // A faulty machine is likelier to agree with itself, so its own units wait for any other run.
        let standing = |unit| match is_among(&pending, unit) {
            true if ledger.is_counted_by(unit, &origin.host) => {
                Standing::Postponed(ledger.other_route(unit))
            }
            true => Standing::Open(ledger.other_route(unit)),
            false => Standing::Unwanted,
        };
        let backlog = Backlog::in_order(&job, shards.order(&job), standing);
        let task = Task { verifies: true, shards: shards.clone() };
        let header = Header::new(&job, origin.clone()).stamped(Some(task));
        let mut computed = Vec::new();
        let outcome = match backlog.is_empty() {
            true => Ok(()),
            false => self.confirm(header, backlog, &listing, ledger, is_trusted, &mut computed),
        };
        let is_lost = |now: &Ledger, unit| {
            is_among(units, unit) && ledger.is_verified(unit) && !now.is_verified(unit)
        };
        let outcome = outcome.and_then(|()| match self.vanished(ledger, &job, is_lost) {
            0 => Ok(()),
            units => Err(CheckpointError::Vanished(units).into()),
        });
        let findings = ledger.disputes_where(|dispute| is_among(&pending, dispute.unit));
        let is_by_others = |&&unit: &&u64| {
            is_trusted(ledger, unit) && computed.binary_search_by_key(&unit, |it| it.0).is_err()
        };
        let trusted = units.iter().filter(is_by_others).count() as u64;
        Verification::new(choice, &job, trusted, findings, outcome)
    }

    /// Computes each unit of the backlog, and lists it in `computed` with its route, in ascending order. Where
    /// that leaves two values, it computes the unit by the first route again, to see which of them stands.
    fn confirm(
        &self,
        header: Header,
        backlog: Backlog,
        known: &Listing,
        ledger: &mut Ledger,
        is_trusted: impl Fn(&Ledger, u64) -> bool + Sync,
        computed: &mut Vec<(u64, Route)>,
    ) -> Result<(), Error> {
        let job = backlog.job();
        let runner = self.options.start(job, OVERHEAD, backlog.cost, 0.0)?;
        let mut writer = self.writer(header, known)?;
        let spares = |ledger: &Ledger, record: Finished| is_trusted(ledger, record.unit);
        let note = |done: Finished| computed.push((done.unit, done.route));
        let outcome = self.share(&mut writer, &runner, backlog, ledger, spares, note);
        computed.sort_unstable_by_key(|&(unit, _)| unit);
        outcome?;
        let disputed =
            Backlog::new(job, |unit| match computed.binary_search_by_key(&unit, |it| it.0) {
                Ok(at) if !is_trusted(ledger, unit) => {
                    Standing::Open(if computed[at].1 == Route::Direct {
                        Route::Flipped
                    } else {
                        Route::Direct
                    })
                }
                _ => Standing::Unwanted,
            });
        if disputed.is_empty() {
            return Ok(());
        }
        self.share(&mut writer, &runner, disputed, ledger, spares, |_| {})
    }
}
