//! Checking records that are not trusted, and writing nothing.

use std::path::PathBuf;

use super::scope::{Choice, Scope};
use super::verification::Verification;
use crate::checkpoint::dispute::Dispute;
use crate::checkpoint::ledger::LEDGER_BYTES_PER_UNIT;
use crate::checkpoint::store::listing::Listing;
use crate::checkpoint::warning::Warn;
use crate::run::{Backlog, Finished, Overhead, RunOptions, Shards, Standing};
use crate::{Error, Route, Subject};

/// Computes the chosen units by the flipped route, and compares each with the value that counts.
pub fn audit(
    sources: &[PathBuf],
    subject: &Subject,
    scope: &Scope,
    shards: &Shards,
    options: &RunOptions,
    warn: Warn,
) -> Result<Verification, Error> {
    options.backend(subject.method())?;
    let listing = Listing::of(sources)?;
    listing.warn(warn);
    let choice = Choice::new(&listing, subject, scope, shards, warn)?;
    let (ledger, job) = (&choice.ledger, choice.ledger.job());
    let backlog = Backlog::new(&job, |unit| match choice.units.binary_search(&unit) {
        Ok(_) => Standing::Open(Route::Flipped),
        Err(_) => Standing::Unwanted,
    });
    let mut findings = Vec::new();
    let mut compare = |Finished { unit, tally, .. }| {
        if ledger.settled(unit) != Some(tally) {
            findings.push(Dispute { unit, claims: ledger.claims(unit), winner: Some(tally) });
        }
    };
    let overhead = Overhead { bytes_per_unit: LEDGER_BYTES_PER_UNIT, threads: 0 };
    let runner = options.start(&job, overhead, backlog.cost, 0.0)?;
    let outcome = runner.run(&backlog.into(), &mut compare);
    findings.sort_by_key(|finding| finding.unit);
    Verification::new(choice, &job, 0, findings, outcome)
}
