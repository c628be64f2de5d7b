//! Choosing the units to compute again.

use std::collections::BTreeSet;

use super::error::CheckpointError;
use super::ledger::Ledger;
use super::listing::Listing;
use super::warning::Warn;
use crate::run::{Shard, split_mix};
use crate::{Error, Subject};

/// Which of the recorded units to compute again. Disputed ones are always added.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scope {
    /// A random sample. The same size and seed give the same units, so that it can be resumed.
    Sample {
        /// The number of units.
        size: u64,
        /// What picks them.
        seed: u64,
    },
    /// Those that the host of this name has computed, in any letter case.
    Host(String),
    /// Every one.
    All,
}

/// A folder's records, and some of its units.
pub struct Choice {
    pub ledger: Ledger,
    /// The units in the scope and the shard, and the shard's disputed ones, in ascending order.
    pub units: Vec<u64>,
    /// How many of them were drawn at random, unless that is all of the shard's.
    pub sampled: Option<u64>,
}

impl Choice {
    pub fn new(
        listing: &Listing,
        subject: &Subject,
        scope: &Scope,
        shard: Shard,
        warn: Warn,
    ) -> Result<Self, Error> {
        let (mut hosts, mut units) = (BTreeSet::new(), Vec::new());
        let ledger = Ledger::load_and_watch(listing, subject, warn, |unit, origin| {
            if !hosts.contains(&origin.host) {
                hosts.insert(origin.host.clone());
            }
            if !matches!(scope, Scope::Host(host) if !host.eq_ignore_ascii_case(&origin.host)) {
                units.push(unit);
            }
        })?;
        // A misspelt host would otherwise pass with nothing verified.
        if let (Scope::Host(host), true) = (scope, units.is_empty()) {
            let (host, known) = (host.clone(), hosts.into_iter().collect());
            return Err(CheckpointError::UnknownHost { host, known }.into());
        }
        units.sort_unstable();
        units.dedup();
        let in_shard =
            |units: &[u64]| units.iter().filter(|&&unit| shard.holds(unit)).count() as u64;
        let recorded = in_shard(&units);
        if let &Scope::Sample { size, seed } = scope {
            units.sort_by_cached_key(|&unit| split_mix(split_mix(seed) ^ unit));
            units.truncate(size.try_into().unwrap_or(usize::MAX));
        }
        let sampled = Some(in_shard(&units)).filter(|&sampled| sampled < recorded);

        units.extend(ledger.open_disputes().iter().map(|dispute| dispute.unit));
        units.retain(|&unit| shard.holds(unit));
        units.sort_unstable();
        units.dedup();
        Ok(Self { ledger, units, sampled })
    }
}
