//! What each machine has contributed.

use std::time::SystemTime;

use crate::checkpoint::format::Origin;

/// The records of one machine, with one instruction set and one version of queens. Those that only
/// repeat an earlier record are not counted.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Host {
    /// The machine.
    pub origin: Origin,
    /// The units that it has computed, by either route.
    pub units: u64,
    /// The core time behind them.
    pub core_seconds: f64,
    /// How many of its values have been overruled.
    pub overruled: u64,
    /// How many of its units are recorded by both routes, but by no other host.
    pub verified_alone: u64,
    /// The time in its latest header, by its own clock. A run writes one every few minutes.
    pub last_heard: Option<SystemTime>,
}

impl Host {
    pub(super) fn new(origin: &Origin) -> Self {
        let (units, core_seconds, overruled, verified_alone, last_heard) = Default::default();
        Self { origin: origin.clone(), units, core_seconds, overruled, verified_alone, last_heard }
    }
}
