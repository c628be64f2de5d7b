//! The order in which threads take the units.
//!
//! Costliest first keeps all threads busy to the end. But the time left is projected from the work
//! done, so a fair share of every stratum goes ahead as a preview. Within a stratum the units are
//! scattered, because their cost drifts with their number.

use crate::method::unit::Stratum;

/// The share of each stratum that runs in the preview.
const PREVIEW: f64 = 0.1;

/// Units in the order in which threads take them, each with its expected cost.
pub type Queue<'a> = Box<dyn Iterator<Item = (u64, f64)> + Send + 'a>;

/// All units in a fixed order, without listing them.
pub struct Schedule {
    legs: Vec<Leg>,
    len: u64,
}

/// Consecutive positions that take their units from one stratum.
struct Leg {
    first_position: u64,
    stratum: Stratum,
    /// How many of the stratum's units earlier legs have taken.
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
            owed += PREVIEW * stratum.len() as f64;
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
            .map(|(stratum, &preview)| (stratum, preview..stratum.len()));
        for (&stratum, part) in ahead.chain(rest).filter(|(_, part)| !part.is_empty()) {
            let (first_position, stride) = (schedule.len, scattering_stride(stratum.len()));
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

    /// The unit at a position, with its expected cost.
    pub fn get(&self, position: u64) -> Option<(u64, f64)> {
        if position >= self.len {
            return None;
        }
        let leg = &self.legs[self.legs.partition_point(|leg| leg.first_position <= position) - 1];
        let step = leg.taken + position - leg.first_position + 1;
        Some((
            leg.stratum.units.start + step * leg.stride % leg.stratum.len(),
            leg.stratum.cost_each,
        ))
    }

    /// The units of all positions.
    pub fn queue(self) -> Queue<'static> {
        Box::new((0..).map_while(move |position| self.get(position)))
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
            Stratum { units: end - len..end, cost_each: at as f64 }
        };
        lens.iter().enumerate().map(stratum).collect()
    }

    #[test]
    fn every_unit_comes_exactly_once() {
        for len in 1..200 {
            let schedule = Schedule::new(&strata(&[len, 1, 2 * len, 7]));
            let mut units: Vec<u64> =
                (0..).map_while(|at| schedule.get(at)).map(|(unit, _)| unit).collect();
            units.sort_unstable();
            assert!(units.into_iter().eq(0..3 * len + 8), "len {len}");
        }
    }

    #[test]
    fn after_a_preview_of_every_stratum_the_costliest_go_first() {
        let schedule = Schedule::new(&strata(&[10, 20]));
        let costs: Vec<f64> =
            (0..).map_while(|at| schedule.get(at)).map(|(_, cost)| cost).collect();
        assert_eq!(costs, [&[1.0, 1.0, 0.0][..], &[1.0; 18], &[0.0; 9]].concat());
    }
}
