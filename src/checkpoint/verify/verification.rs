//! What computing units again has found.

use super::scope::Choice;
use crate::checkpoint::dispute::Dispute;
use crate::checkpoint::ledger::Ledger;
use crate::{Count, Error};

/// What [`Counter::verify`](crate::Counter::verify) or [`Counter::audit`](crate::Counter::audit) has
/// found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Verification {
    /// The units that were chosen, in ascending order.
    pub units: Vec<u64>,
    /// How many of them were drawn at random, unless that is all which the scope has in the shards.
    pub sampled: Option<u64>,
    /// How many were not computed, because both routes were recorded to agree. An audit has none.
    pub trusted: u64,
    /// Those that have a wrong value. Values that were overruled before are no findings.
    pub findings: Vec<Dispute>,
    /// The result of all records after the checks of the total, or why there is none, such as
    /// [`Incomplete`](crate::checkpoint::CheckpointError::Incomplete).
    pub count: Result<Count, Error>,
    /// Why the run ended early. A run without findings returns that as its error instead.
    pub stopped: Option<Error>,
}

impl Verification {
    pub(crate) fn new(
        ledger: &Ledger,
        Choice { units, sampled }: Choice,
        trusted: u64,
        findings: Vec<Dispute>,
        outcome: Result<(), Error>,
    ) -> Result<Self, Error> {
        let stopped = match outcome {
            Err(error) if findings.is_empty() => return Err(error),
            outcome => outcome.err(),
        };
        let count = ledger.count(&ledger.job(), ledger.recorded_effort());
        Ok(Self { units: Vec::from_iter(units), sampled, trusted, findings, count, stopped })
    }
}
