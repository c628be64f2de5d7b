//! Computing recorded units again. `scope.rs` chooses them. Then a verification adds the second route
//! to the folder, and an audit only compares.

pub mod scope;
pub mod verification;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::dispute::Dispute;
use super::folder::Folder;
use super::ledger::Ledger;
use super::recorder::Recorder;
use super::store::Listing;
use crate::run::{Backlog, Finished, Order, Shards, Standing};
use crate::{Error, Route, Subject};
use scope::Scope;
use verification::Verification;

impl Recorder<'_> {
    /// Computes each chosen unit that is not trusted by the route that it lacks. Where that leaves two
    /// values, it computes the unit by the first route again, to see which of them stands.
    pub fn verify(
        self,
        path: &Path,
        subject: &Subject,
        scope: &Scope,
        shards: &Shards,
    ) -> Result<Verification, Error> {
        let listing = Listing::of_folder(path)?;
        let (ledger, choice) = scope.choose(&listing, subject, shards, self.warn)?;
        let job = &ledger.job();
        let header = self.header(job, Route::Flipped, shards)?;
        // A host whose units are checked from elsewhere is a suspect, and cannot vouch for itself.
        let suspect = scope.host().filter(|host| !header.origin.is_on(host));
        let is_trusted = |ledger: &Ledger, unit| {
            let vouchers = ledger.lone_verifier(unit).zip(suspect);
            ledger.is_verified(unit) && vouchers.is_none_or(|(lone, suspect)| !lone.is_on(suspect))
        };
        let mut pending = choice.units.clone();
        pending.retain(|&unit| !is_trusted(&ledger, unit));
        // A faulty machine is likelier to agree with itself, so its own units wait for any other run.
        let backlog = Backlog::new(job, shards.order(job), |unit| match ledger.other_route(unit) {
            _ if !pending.contains(&unit) => Standing::Unwanted,
            route if ledger.is_counted_by(unit, &header.origin.host) => Standing::Postponed(route),
            route => Standing::Open(route),
        });
        let (mut folder, mut computed) =
            (Folder { recorder: self, path, listing, ledger }, BTreeMap::new());
        let confirm = || {
            if !backlog.is_empty() {
                let mut run = folder.start(header, &backlog)?;
                let note = |done: Finished| _ = computed.insert(done.unit, done.route);
                folder.share(&mut run, backlog, is_trusted, note)?;
                let standing = |unit| match computed.get(&unit) {
                    Some(_) if is_trusted(&folder.ledger, unit) => Standing::Unwanted,
                    Some(Route::Direct) => Standing::Open(Route::Flipped),
                    Some(Route::Flipped) => Standing::Open(Route::Direct),
                    None => Standing::Unwanted,
                };
                let disputed = Backlog::new(job, Order::usual(job), standing);
                if !disputed.is_empty() {
                    folder.share(&mut run, disputed, is_trusted, |_| {})?;
                }
            }
            folder.expect_kept(job, |ledger, unit| {
                choice.units.contains(&unit) && ledger.is_verified(unit)
            })
        };
        let (outcome, ledger) = (confirm(), &folder.ledger);
        let is_by_others =
            |&&unit: &&u64| is_trusted(ledger, unit) && !computed.contains_key(&unit);
        let trusted = choice.units.iter().filter(is_by_others).count() as u64;
        let findings = ledger.disputes_where(|unit| pending.contains(&unit));
        Verification::new(ledger, choice, trusted, findings, outcome)
    }

    /// Computes the chosen units by the flipped route, and compares each with the value that counts.
    pub fn audit(
        self,
        sources: &[PathBuf],
        subject: &Subject,
        scope: &Scope,
        shards: &Shards,
    ) -> Result<Verification, Error> {
        self.options.backend(subject.method())?;
        let (ledger, choice) = scope.choose(&Listing::of(sources)?, subject, shards, self.warn)?;
        let job = &ledger.job();
        let backlog =
            Backlog::new(job, Order::usual(job), |unit| match choice.units.contains(&unit) {
                true => Standing::Open(Route::Flipped),
                false => Standing::Unwanted,
            });
        let (runner, mut findings) = (self.start(&backlog)?, Vec::new());
        let outcome = runner.run(&backlog.into(), &mut |Finished { unit, tally, .. }| {
            if ledger.settled(unit) != Some(tally) {
                findings.push(Dispute { winner: Some(tally), ..ledger.dispute(unit) });
            }
        });
        findings.sort_by_key(|finding| finding.unit);
        Verification::new(&ledger, choice, 0, findings, outcome)
    }
}
