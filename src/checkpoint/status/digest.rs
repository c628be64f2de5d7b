//! One line that stands for all the values of a count.

use sha2::{Digest, Sha256};

use crate::checkpoint::format::canonical;
use crate::checkpoint::ledger::Ledger;
use crate::method::job::Job;
use crate::method::unit::Tally;

/// The SHA-256 that `docs/specification.md` defines, in hex, if each of the method's units has a
/// value that counts.
pub fn digest(ledger: &Ledger, job: &Job) -> Option<String> {
    let mut hasher = Sha256::new_with_prefix(canonical(job.subject()) + "\n");
    for unit in 0..job.method_units() {
        let Tally { value, census } = ledger.settled(unit)?;
        hasher.update(format!("{unit} {value} {census}\n"));
    }
    Some(hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}
