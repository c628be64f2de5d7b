//! Units that have more than one value.

use std::fmt;
use std::path::PathBuf;

use crate::method::unit::{Route, Tally};

/// The routes by which a value was computed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Routes(u8);

impl Routes {
    pub const NONE: Self = Self(0);
    pub const BOTH: Self = Self(0b11);

    /// Adds a route, and tells whether it is new.
    pub fn add(&mut self, route: Route) -> bool {
        let before = *self;
        self.0 |= 1 << route as u8;
        *self != before
    }

    pub fn has(self, route: Route) -> bool {
        self.0 >> route as u8 & 1 == 1
    }

    /// A route that is missing, the flipped one first.
    pub fn lacking(self) -> Route {
        if self.0 == 1 << Route::Flipped as u8 { Route::Direct } else { Route::Flipped }
    }
}

/// One of the values recorded for a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Claim {
    /// The value and its census.
    pub tally: Tally,
    /// The host that recorded it first.
    pub host: String,
    /// In which file.
    pub path: PathBuf,
    pub(crate) routes: Routes,
    /// The host's position in the ledger.
    pub(crate) recorder: usize,
    /// Whether a host of another name has recorded it too.
    pub(crate) has_second_host: bool,
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Tally { value, census }, host) = (self.tally, self.host.escape_debug());
        write!(f, "{value} (census {census}) from host {host} in {}", self.path.display())
    }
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
    /// Adds a claim, and tells whether it brings a new value or a new route.
    pub(crate) fn add(&mut self, claim: Claim, route: Route) -> bool {
        let known = self.claims.iter().position(|known| known.tally == claim.tally);
        let at = known.unwrap_or(self.claims.len());
        match self.claims.get_mut(at) {
            Some(known) => known.has_second_host |= !known.host.eq_ignore_ascii_case(&claim.host),
            None => self.claims.push(claim),
        }
        let is_new = self.claims[at].routes.add(route);
        // The winner is the only value that both routes have found. Two records by the same route
        // settle nothing, since one may be a copy of the other.
        let mut confirmed = self.claims.iter().filter(|claim| claim.routes == Routes::BOTH);
        self.winner =
            confirmed.next().filter(|_| confirmed.next().is_none()).map(|claim| claim.tally);
        is_new
    }

    /// The claims that differ from the winner. There are none while there is no winner.
    pub fn overruled(&self) -> impl Iterator<Item = &Claim> {
        self.claims.iter().filter(|claim| self.winner.is_some_and(|winner| winner != claim.tally))
    }
}

impl fmt::Display for Dispute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unit = self.unit;
        let Some(Tally { value, census }) = self.winner else {
            let claims: Vec<String> = self.claims.iter().map(Claim::to_string).collect();
            return write!(f, "unit {unit} has different values: {}", claims.join(", and "));
        };
        let line = |claim: &Claim| match claim.tally.value == value {
            true => format!("unit {unit} is {value} (census {census}), not {claim}"),
            false => format!("unit {unit} is {value}, not {claim}"),
        };
        f.write_str(&self.overruled().map(line).collect::<Vec<_>>().join("\n"))
    }
}
