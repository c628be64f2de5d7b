//! The order in which threads take the units.
//!
//! Costliest first keeps all threads busy to the end. But the time left is projected from the work
//! done, so a fair share of every stratum goes ahead as a preview. Within a stratum the groups are
//! scattered, because their cost drifts with their number.

use crate::method::unit::{Group, Stratum};

/// The share of each stratum that runs in the preview.
const PREVIEW: f64 = 0.1;

/// All groups of units in a fixed order, without listing them.
pub struct Schedule {
    legs: Vec<Leg>,
    len: u64,
}

/// Consecutive positions that take their groups from one stratum.
struct Leg {
    first_position: u64,
    stratum: Stratum,
    /// How many of the stratum's groups earlier legs have taken.
    taken: u64,
    stride: u64,
}

impl Schedule {
    /// Orders the units of non-empty strata.
    pub fn new(strata: &[Stratum]) -> Self {
        let by_cost = costliest_first(strata);

        // Rounding is carried over, so that small strata get their share between them.
        let mut owed = 0.5;
        let previews = by_cost.iter().map(|stratum| {
            owed += PREVIEW * stratum.groups() as f64;
            let whole = owed as u64;
            owed -= whole as f64;
            whole
        });
        let previews: Vec<u64> = previews.collect();

        let mut schedule = Self { legs: Vec::new(), len: 0 };
        let ahead = by_cost.iter().zip(&previews).map(|(stratum, &preview)| (stratum, 0..preview));
        let rest = by_cost
            .iter()
            .zip(&previews)
            .map(|(stratum, &preview)| (stratum, preview..stratum.groups()));
        for (&stratum, part) in ahead.chain(rest).filter(|(_, part)| !part.is_empty()) {
            let (first_position, stride) = (schedule.len, scattering_stride(stratum.groups()));
            schedule.legs.push(Leg {
                first_position,
                stratum: stratum.clone(),
                taken: part.start,
                stride,
            });
            schedule.len += part.end - part.start;
        }
        schedule
    }

    /// The number of positions.
    pub fn len(&self) -> u64 {
        self.len
    }

    /// The group at a position.
    pub fn get(&self, position: u64) -> Group {
        let leg = &self.legs[self.legs.partition_point(|leg| leg.first_position <= position) - 1];
        let step = leg.taken + position - leg.first_position + 1;
        leg.stratum.group(step * leg.stride % leg.stratum.groups())
    }
}

pub fn costliest_first(strata: &[Stratum]) -> Vec<&Stratum> {
    let mut by_cost: Vec<&Stratum> = strata.iter().collect();
    by_cost.sort_by(|a, b| b.cost_each.total_cmp(&a.cost_each));
    by_cost
}

/// A step that visits all of `len` positions, and spreads any stretch of them evenly: the first
/// from the golden section on that shares no factor with `len`.
fn scattering_stride(len: u64) -> u64 {
    fn gcd(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { gcd(b, a % b) }
    }
    ((0.618 * len as f64) as u64..len).find(|&stride| gcd(stride, len) == 1).unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn strata(lens: &[u64]) -> Vec<Stratum> {
        let mut end = 0;
        let stratum = |(at, len): (usize, &u64)| {
            end += len;
            Stratum::new(end - len..end, at as f64)
        };
        lens.iter().enumerate().map(stratum).collect()
    }

    fn all_units(strata: &[Stratum]) -> Vec<u64> {
        let schedule = Schedule::new(strata);
        (0..schedule.len()).flat_map(|at| schedule.get(at)).collect()
    }

    #[test]
    fn every_unit_comes_exactly_once() {
        for len in 1..200 {
            let mut strata = strata(&[len, 1, 3 * len, 7]);
            (strata[2].stride, strata[2].group_len) = (3, 4);
            assert!(
                strata[2].units.clone().all(|unit| strata[2].group_of(unit).any(|it| it == unit))
            );
            let mut units = all_units(&strata);
            units.sort_unstable();
            assert!(units.into_iter().eq(0..4 * len + 8), "len {len}");
        }
    }

    #[test]
    fn after_a_preview_of_every_stratum_the_costliest_go_first() {
        let are_costly: Vec<bool> =
            all_units(&strata(&[10, 20])).iter().map(|&it| it >= 10).collect();
        assert_eq!(are_costly, [&[true, true, false][..], &[true; 18], &[false; 9]].concat());
    }
}
