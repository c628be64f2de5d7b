//! What each machine has contributed.

use std::time::SystemTime;

use crate::checkpoint::format::origin::Origin;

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
        let origin = origin.clone();
        Self {
            origin,
            units: 0,
            core_seconds: 0.0,
            overruled: 0,
            verified_alone: 0,
            last_heard: None,
        }
    }
}
