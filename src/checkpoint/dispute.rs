//! Units that have more than one value.

use std::fmt;
use std::path::PathBuf;

use itertools::Itertools;

use crate::method::unit::Tally;

/// One of the values recorded for a unit.
#[derive(Clone, Debug, PartialEq, Eq, derive_more::Display)]
#[display("{} (census {}) from host {} in {}", tally.value, tally.census, host.escape_debug(), path.display())]
#[non_exhaustive]
pub struct Claim {
    /// The value and its census.
    pub tally: Tally,
    /// The host that recorded it first.
    pub host: String,
    /// In which file.
    pub path: PathBuf,
}

/// A unit with a wrong value. It prints as one line for each.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Dispute {
    /// The unit.
    pub unit: u64,
    /// Its recorded values.
    pub claims: Vec<Claim>,
    /// The value that counts, if one does. In an audit, the one that was computed afresh.
    pub winner: Option<Tally>,
}

impl Dispute {
    /// The claims that differ from the winner. There are none while there is no winner.
    pub fn overruled(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| self.winner.is_some_and(|winner| winner != claim.tally))
    }
}

impl fmt::Display for Dispute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = self.unit;
        let Some(Tally { value, census }) = self.winner else {
            let claims = self.claims.iter().format(", and ");
            return write!(f, "unit {unit} has different values: {claims}");
        };
        let line = |claim: &Claim| match claim.tally.value == value {
            true => format!("unit {unit} is {value} (census {census}), not {claim}"),
            false => format!("unit {unit} is {value}, not {claim}"),
        };
        f.write_str(&self.overruled().map(line).join("\n"))
    }
}
