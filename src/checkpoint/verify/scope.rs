//! Choosing the units to compute again.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::ledger::Ledger;
use crate::checkpoint::store::{Entry, Listing};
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

    /// Reads some records, and chooses among their units.
    pub(super) fn choose(
        &self,
        listing: &Listing,
        subject: &Subject,
        shards: &Shards,
        warn: Warn,
    ) -> Result<(Ledger, Choice), Error> {
        let (mut recorded, mut is_in_scope) = (BTreeSet::new(), true);
        let ledger = Ledger::load_and_watch(listing, subject, warn, |entry, _| match entry {
            Entry::Section(_, header) => {
                is_in_scope = self.host().is_none_or(|it| header.origin.is_on(it))
            }
            Entry::Record(record) => recorded.extend(is_in_scope.then_some(record.unit)),
        })?;
        // A misspelt host would otherwise pass with nothing verified.
        if let Some(host) = self.host().filter(|_| recorded.is_empty()) {
            let contributors = ledger.hosts().into_iter().filter(|known| known.units > 0);
            let known = contributors.map(|known| known.origin.host).dedup().collect();
            return Err(CheckpointError::UnknownHost { host: host.to_owned(), known }.into());
        }
        let mut drawn = Vec::from_iter(recorded.iter().copied());
        if let Self::Sample { size, seed } | Self::HostSample { size, seed, .. } = *self {
            drawn.sort_by_cached_key(|&unit| split_mix(split_mix(seed) ^ unit));
            drawn.truncate(size.try_into().unwrap_or(usize::MAX));
        }
        let is_held = |unit: &u64| shards.holds(*unit);
        let mut units: BTreeSet<u64> = drawn.into_iter().filter(is_held).collect();
        let is_sample = units.len() < recorded.into_iter().filter(is_held).count();
        let sampled = is_sample.then_some(units.len() as u64);
        units.extend(ledger.open_disputes().iter().map(|dispute| dispute.unit).filter(is_held));
        Ok((ledger, Choice { units, sampled }))
    }
}

pub struct Choice {
    /// The units in the scope and the shards, and the shards' disputed ones.
    pub units: BTreeSet<u64>,
    /// How many of them were drawn at random, unless that is all that the shards have.
    pub sampled: Option<u64>,
}
