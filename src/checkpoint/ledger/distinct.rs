//! Telling a copy of a record from a second computation.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use crate::checkpoint::store::Entry;
use crate::run::Finished;

/// The records that have been read. Two are identical if they have the same origin and the same
/// line, seconds included.
///
/// It keeps a 64-bit hash of each, and compares that only within one unit.
pub struct Distinct {
    hasher: RandomState,
    origin: u64,
    /// For each route, the hash of each unit's first record, or 0.
    firsts: [Vec<u64>; 2],
    /// The unit and the hash of every other record.
    others: HashSet<(u64, u64)>,
}

impl Distinct {
    pub const BYTES_PER_UNIT: u64 = 2 * size_of::<u64>() as u64;

    pub fn new(units: u64) -> Self {
        let firsts = [(); 2].map(|()| vec![0; units as usize]);
        Self { hasher: RandomState::new(), origin: 0, firsts, others: HashSet::new() }
    }

    /// Takes in an entry, and tells whether it is a record, and no copy.
    pub fn insert(&mut self, entry: Entry) -> bool {
        let Finished { unit, route, tally, time } = match entry {
            Entry::Record(record) => record,
            Entry::Section(_, header) => {
                self.origin = self.hasher.hash_one(&header.origin);
                return false;
            }
        };
        let hash = self.hasher.hash_one((self.origin, route, tally, time)).max(1);
        let first = &mut self.firsts[route as usize][unit as usize];
        if *first == 0 {
            *first = hash;
            return true;
        }
        *first != hash && self.others.insert((unit, hash))
    }
}
