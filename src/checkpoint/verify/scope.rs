//! Choosing the units to compute again.

use std::collections::BTreeSet;

use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::ledger::{Ledger, Seen};
use crate::checkpoint::store::listing::Listing;
use crate::checkpoint::warning::Warn;
use crate::run::{Shards, split_mix};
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
    /// A random sample of those that one host has computed.
    HostSample {
        /// Its name, in any letter case.
        host: String,
        /// The number of units.
        size: u64,
        /// What picks them.
        seed: u64,
    },
}

impl Scope {
    pub(super) fn host(&self) -> Option<&str> {
        match self {
            Self::Host(host) | Self::HostSample { host, .. } => Some(host),
            Self::Sample { .. } | Self::All => None,
        }
    }
}

/// A folder's records, and some of its units.
pub struct Choice {
    pub ledger: Ledger,
    /// The units in the scope and the shards, and the shards' disputed ones, in ascending order.
    pub units: Vec<u64>,
    /// How many of them were drawn at random, unless that is all that the shards have.
    pub sampled: Option<u64>,
}

impl Choice {
    pub fn new(
        listing: &Listing,
        subject: &Subject,
        scope: &Scope,
        shards: &Shards,
        warn: Warn,
    ) -> Result<Self, Error> {
        let (mut units, mut is_in_scope) = (Vec::new(), true);
        let ledger = Ledger::load_and_watch(listing, subject, warn, |seen| match seen {
            Seen::Section(_, header) => {
                is_in_scope = scope.host().is_none_or(|host| header.origin.is_on(host));
            }
            Seen::Record { record, .. } => units.extend(is_in_scope.then_some(record.unit)),
        })?;
        // A misspelt host would otherwise pass with nothing verified.
        if let Some(host) = scope.host().filter(|_| units.is_empty()) {
            let contributors = ledger.hosts().into_iter().filter(|known| known.units > 0);
            let hosts: BTreeSet<_> = contributors.map(|known| known.origin.host).collect();
            let (host, known) = (host.to_owned(), hosts.into_iter().collect());
            return Err(CheckpointError::UnknownHost { host, known }.into());
        }
        units.sort_unstable();
        units.dedup();
        let in_shard =
            |units: &[u64]| units.iter().filter(|&&unit| shards.holds(unit)).count() as u64;
        let recorded = in_shard(&units);
        if let Scope::Sample { size, seed } | Scope::HostSample { size, seed, .. } = *scope {
            units.sort_by_cached_key(|&unit| split_mix(split_mix(seed) ^ unit));
            units.truncate(size.try_into().unwrap_or(usize::MAX));
        }
        let sampled = Some(in_shard(&units)).filter(|&sampled| sampled < recorded);

        units.extend(ledger.open_disputes().iter().map(|dispute| dispute.unit));
        units.retain(|&unit| shards.holds(unit));
        units.sort_unstable();
        units.dedup();
        Ok(Self { ledger, units, sampled })
    }
}
