//! Computing recorded units again, by the other route.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::format::Origin;
use super::ledger::{Dispute, Ledger};
use super::reader::Folders;
use super::{CheckpointError, record_run};
use crate::method::unit::Route;
use crate::run::{Runner, Shard, split_mix};

/// Which of the recorded units to verify, beside the disputed ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Scope {
    /// A random sample. The same size and seed give the same units, so that it can be resumed.
    Sample {
        /// The number of units.
        size: u64,
        /// What picks them.
        seed: u64,
    },
    /// Those that one host has computed.
    Host(String),
    /// Every one.
    All,
}

/// One run of `queens verify`.
pub struct Verification {
    /// The records, with those that this run adds.
    pub ledger: Ledger,
    /// The hosts that have recorded units.
    pub hosts: BTreeSet<String>,
    /// The units in the scope and the shard, in order.
    pub chosen: Vec<u64>,
    /// The units whose wrong values an earlier run has found and overruled.
    settled_before: BTreeSet<u64>,
}

impl Verification {
    /// Reads the folders, and chooses the units.
    pub fn new(folders: &Folders, scope: &Scope, shard: Shard) -> Result<Self, CheckpointError> {
        let (mut hosts, mut chosen) = (BTreeSet::new(), Vec::new());
        let ledger = Ledger::load_and_watch(folders, folders.subject()?, |unit, origin| {
            if !hosts.contains(&origin.host) {
                hosts.insert(origin.host.clone());
            }
            if !matches!(scope, Scope::Host(host) if !host.eq_ignore_ascii_case(&origin.host)) {
                chosen.push(unit);
            }
        })?;
        chosen.sort_unstable();
        chosen.dedup();
        if let &Scope::Sample { size, seed } = scope {
            chosen.sort_by_cached_key(|&unit| split_mix(split_mix(seed) ^ unit));
            chosen.truncate(size.try_into().unwrap_or(usize::MAX));
        }

        let (settled, open): (Vec<_>, Vec<_>) =
            ledger.disputes().partition(|dispute| dispute.winner().is_some());
        chosen.extend(open.iter().map(|dispute| dispute.unit));
        chosen.retain(|&unit| shard.holds(unit));
        chosen.sort_unstable();
        chosen.dedup();
        let settled_before = settled.iter().map(|dispute| dispute.unit).collect();
        Ok(Self { ledger, hosts, chosen, settled_before })
    }

    /// The chosen units that both routes have yet to agree on.
    pub fn pending(&self) -> impl Iterator<Item = u64> {
        self.chosen.iter().copied().filter(|&unit| !self.ledger.is_verified(unit))
    }

    /// Computes each pending unit by the route that it lacks. Where that leaves two values, it
    /// computes the unit by the first route again, to see which of them stands.
    pub fn run(
        &mut self,
        runner: &Runner,
        folder: &Path,
        origin: &Origin,
    ) -> Result<(), CheckpointError> {
        let mut routes: BTreeMap<u64, Route> =
            self.pending().map(|unit| (unit, self.ledger.other_route(unit))).collect();
        for _ in 0..2 {
            if !routes.is_empty() {
                record_run(
                    runner,
                    &|unit| routes.get(&unit).copied(),
                    folder,
                    origin.clone(),
                    &mut self.ledger,
                )?;
            }
            routes.retain(|&unit, route| {
                *route = if *route == Route::Direct { Route::Flipped } else { Route::Direct };
                !self.ledger.is_verified(unit)
            });
        }
        Ok(())
    }

    /// The chosen units that have a wrong value, apart from those settled before this run.
    pub fn findings(&self) -> impl Iterator<Item = &Dispute> {
        let is_news =
            |unit| self.chosen.binary_search(unit).is_ok() && !self.settled_before.contains(unit);
        self.ledger.disputes().filter(move |dispute| is_news(&dispute.unit))
    }
}
