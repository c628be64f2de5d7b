//! The order in which threads take the units.
//!
//! Costliest first keeps all threads busy to the end. But the time left is projected from the work
//! done, so a fair share of every stratum goes ahead as a preview. Within a stratum the groups are
//! scattered, because their cost drifts with their number.

use itertools::Itertools;

use crate::method::job::Job;
use crate::method::unit::Stratum;

/// One group in so many runs in the preview.
const PREVIEW_PERIOD: usize = 10;

/// A sequence of positions, each with some units.
#[derive(Clone)]
pub struct Order {
    units: Vec<u32>,
    /// Whether each of those stands for its whole group.
    is_grouped: bool,
}

impl Order {
    /// All groups of a job.
    pub fn usual(job: &Job) -> Self {
        let (mut preview, mut rest) = (Vec::new(), Vec::new());
        for stratum in costliest_first(job.strata()) {
            for leader in scattered(job.leaders(stratum).collect()) {
                // The count goes on through all strata, so that small ones get their share between them.
                let is_ahead = (preview.len() + rest.len()) % PREVIEW_PERIOD == PREVIEW_PERIOD / 2;
                if is_ahead { &mut preview } else { &mut rest }.push(leader);
            }
        }
        Self { is_grouped: true, ..Self::listed(preview.into_iter().chain(rest)) }
    }

    /// These units, each alone.
    pub fn listed(units: impl Iterator<Item = u64>) -> Self {
        Self { units: units.map(|unit| unit as u32).collect(), is_grouped: false }
    }

    /// The same units, each alone.
    pub fn ungrouped(self, job: &Job) -> Self {
        Self::listed((0..self.len()).flat_map(|position| self.get(job, position)))
    }

    /// The number of positions.
    pub(super) fn len(&self) -> usize {
        self.units.len()
    }

    /// The units at a position.
    pub fn get(&self, job: &Job, position: usize) -> Vec<u64> {
        let unit = self.units[position].into();
        if self.is_grouped { job.group_of(unit) } else { vec![unit] }
    }
}

pub fn costliest_first(strata: &[Stratum]) -> impl Iterator<Item = &Stratum> {
    strata.iter().sorted_by(|a, b| b.cost_each.total_cmp(&a.cost_each))
}

/// The units in an order that spreads any stretch of them evenly. Its step is the first from the golden
/// section on that shares no factor with their number.
fn scattered(units: Vec<u64>) -> impl Iterator<Item = u64> {
    fn gcd(a: usize, b: usize) -> usize {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    let len = units.len();
    let step = ((0.618 * len as f64) as usize..len).find(|&step| gcd(step, len) == 1).unwrap_or(1);
    (1..=len as u64).map(move |nth| units[(nth * step as u64 % len as u64) as usize])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Method;
    use crate::method::testing::plain;

    #[test]
    fn every_unit_comes_once_in_a_group_that_all_its_units_agree_on() {
        for n in 1..=23 {
            let job = Job::new(&plain(n, Method::Checkerboard), n < 16);
            let (order, mut units) = (Order::usual(&job), Vec::new());
            for group in (0..order.len()).map(|at| order.get(&job, at)) {
                assert!(group.iter().all(|&unit| job.group_of(unit) == group));
                units.extend(group);
            }
            assert!(units.into_iter().sorted().eq(0..job.units()), "n = {n}");
        }
    }

    #[test]
    fn after_a_preview_of_a_tenth_the_costliest_go_first() {
        let job = Job::new(&plain(24, Method::Checkerboard), false);
        let cost = |&unit: &u32| job.cost_of_unit(unit.into());
        let costs: Vec<f64> = Order::usual(&job).units.iter().map(cost).collect();
        let legs: Vec<usize> = costs.chunk_by(|a, b| a >= b).map(<[f64]>::len).collect();
        assert!(legs.len() == 2 && legs[0].abs_diff(costs.len() / 10) <= 1, "{legs:?}");
    }
}
