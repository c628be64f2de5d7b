//! The one idea of this crate: a method turns a problem into a numbered list of independent
//! work units, whose values add up to the count.

use std::ops::Range;

use fastrand::Rng;

use crate::simd::Backend;

/// One count, cut into units. The units depend on the problem alone, never on the machine.
pub trait Plan: Send + Sync {
    /// All units in order from 0, as runs of units that cost about the same.
    fn strata(&self) -> &[Stratum];

    /// A unit's *group*: it and the neighbours that it shares work with, in ascending order.
    /// Groups are fixed, so that all runs of a count have the same, but they are never stored.
    fn group_of(&self, unit: u64) -> Vec<u64> {
        vec![unit]
    }

    /// What its workers need. Of the searches, the vector kernel's stacks are the largest, at 17 kB a row.
    fn memory(&self, _: Backend) -> Memory {
        Memory { shared: 0, least: 1 << 20, most: 1 << 20 }
    }

    /// A worker for one thread, which stays within so many `bytes`, or else within the least.
    fn worker(&self, backend: Backend, bytes: u64) -> Box<dyn Worker + '_>;

    /// Turns the sum of all units into the count, or says which check on that sum fails.
    fn total(&self, sum: Tally) -> Result<u128, String>;

    /// What a unit covers, in the terms of `docs/specification.md`.
    fn describe(&self, unit: u64) -> String;

    /// Writes all that defines the units, for the test that pins them.
    #[cfg(test)]
    fn fingerprint(&self, write: &mut dyn FnMut(u64));

    /// The number of units.
    #[cfg(test)]
    fn units(&self) -> u64 {
        self.strata().last().map_or(0, |last| last.units.end)
    }
}

/// A plan's memory, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Memory {
    /// What all workers share.
    pub shared: u64,
    /// The least with which a worker runs.
    pub least: u64,
    /// The most that it has a use for.
    pub most: u64,
}

/// Computes units, and owns the scratch memory for it.
pub trait Worker {
    /// Computes a *bundle*: some units of one group, which is quicker than each alone. Both routes give the same tallies.
    fn run(&mut self, units: &[u64], route: Route, tick: Tick) -> Result<Vec<Tally>, Halt>;

    /// Times a random slice of a bundle, and scales that up without bias to the whole bundle's seconds.
    fn sample(&mut self, units: &[u64], rng: &mut Rng, tick: Tick) -> Result<f64, Halt>;

    /// How many units of this one's group it has the memory to compute together.
    fn largest_bundle(&self, _unit: u64) -> usize {
        1
    }
}

/// The unit of a bundle, for a worker that takes one at a time.
pub fn sole(units: &[u64]) -> usize {
    let &[unit] = units else { unreachable!("no bundle is larger than its worker allows") };
    unit as usize
}

/// Takes the share of the bundle that is done, from 0 to 1, and may cancel the work. A worker calls
/// it several times a second.
pub type Tick<'a> = &'a mut dyn FnMut(f64) -> Result<(), Halt>;

/// Why a worker gave up a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    /// Its [`Tick`] told it to.
    Cancelled,
    /// A self-check failed, as described.
    Fault(String),
}

/// Which way round a work unit is computed. Both give the same [`Tally`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Route {
    /// On the board as the plan defines it.
    Direct,
    /// On its mirror image, which takes other bits through the same code, to verify a result.
    Flipped,
}

/// A run of like units.
#[derive(Clone, Debug, PartialEq)]
pub struct Stratum {
    /// The units' numbers.
    pub units: Range<u64>,
    /// Roughly the seconds that one of them takes on a fast core. This steers the schedule and the
    /// progress bar, and never a result.
    pub cost_each: f64,
}

impl Stratum {
    /// The number of units.
    pub(crate) fn len(&self) -> u64 {
        self.units.end - self.units.start
    }

    /// The cost of all its units.
    pub fn cost(&self) -> f64 {
        self.cost_each * self.len() as f64
    }
}

/// The one of some `strata` in which the running sum of costs reaches `cost`, or else the last.
pub fn stratum_at<'a>(
    strata: impl Iterator<Item = &'a Stratum>,
    mut cost: f64,
) -> Option<&'a Stratum> {
    let starts_in_time = |stratum: &&Stratum| {
        cost -= stratum.cost();
        cost + stratum.cost() >= 0.0
    };
    strata.take_while(starts_in_time).last()
}

/// What a work unit adds to a count, or the sum of several units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tally {
    /// Solutions, each weighted by the images that it stands for, and in sixths where the
    /// checkerboard method counts an empty board.
    pub value: u128,
    /// The same weights, summed over the cases searched, whether or not they held a solution. The
    /// total is known beforehand, so a lost unit, a doubled unit or a wrong weight shows.
    pub census: u64,
}

impl Tally {
    /// Real sums stay below 2^80 and 2^62. Forged records can reach the limit, and then stay there.
    pub(crate) fn add(&mut self, other: Self) {
        self.value = self.value.saturating_add(other.value);
        self.census = self.census.saturating_add(other.census);
    }

    /// Checks that a sum has not hit the limit.
    pub(super) fn expect_exact(self) -> Result<Self, String> {
        match self {
            Self { value: u128::MAX, .. } => Err("the units' values overflow 128 bits".into()),
            Self { census: u64::MAX, .. } => Err("the units' weights overflow 64 bits".into()),
            _ => Ok(self),
        }
    }

    /// Checks the census of a complete sum.
    pub(super) fn expect_census(self, expected: u64) -> Result<(), String> {
        if self.census == expected {
            return Ok(());
        }
        Err(format!("the units' weights add up to {}, not to {expected}", self.census))
    }
}
