//! What a run has left to do, and the rule by which runs keep out of each other's way.
//!
//! All runs walk the same order. One that is alone starts at its beginning, and steps over what is recorded.
//! One that has company jumps to a random open place: at its start, when its next group has a record, and when
//! another has recorded a unit that it has taken since its last jump. A run that catches up with another's stretch meets
//! the oldest units there, which are long recorded, so two seldom do the same until the very end.

use std::collections::HashSet;
use std::mem::{replace, take};

use super::bundles::{Means, Pace, even_part};
use super::schedule::Order;
use crate::method::job::Job;
use crate::method::unit::Route;
use Standing::{Finished, Open, Postponed, Recorded, Taken};

/// A run remembers so many units of its stretch. One that is in step with it shows in the latest.
const REMEMBERED_STRETCH: usize = 1 << 14;

/// Where a unit stands, as one run sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It is none of this run's business.
    Unwanted,
    /// Another run has done it.
    Recorded,
    /// It is to be computed by this route.
    Open(Route),
    /// The same, but only once nothing else is open.
    Postponed(Route),
    /// This run is at work on it.
    Taken,
    /// This run has done it.
    Finished,
}

/// Some units of one group, which a thread computes together.
pub struct Bundle {
    /// In ascending order.
    pub units: Vec<u64>,
    /// Which way round.
    pub route: Route,
    /// The expected cost of all.
    pub cost: f64,
}

/// One run's view of a job.
pub struct Backlog<'a> {
    /// Whose units these are.
    pub job: &'a Job,
    order: Order,
    standings: Vec<Standing>,
    /// The units that are open, and those that are postponed.
    open: u64,
    postponed: u64,
    position: usize,
    /// Only a run that has company draws lots.
    rng: Option<fastrand::Rng>,
    /// The positions to draw from, which may still have an open unit.
    lots: Vec<u32>,
    /// The units that it has taken since its last jump.
    stretch: HashSet<u64>,
    must_jump: bool,
    pace: Pace,
    /// The cost that is neither taken nor done.
    cost_open: f64,
    /// The cost of the units that were recorded at the start.
    pub cost_before: f64,
    /// That of the units that were then left.
    pub cost: f64,
    /// The part of that which is done by now, by any run.
    pub cost_done: f64,
}

impl<'a> Backlog<'a> {
    /// The `order` must have all units that are open or postponed.
    pub fn new(job: &'a Job, order: Order, standing: impl Fn(u64) -> Standing) -> Self {
        let standings: Vec<Standing> = (0..job.units()).map(standing).collect();
        let count = |is_it: fn(&&Standing) -> bool| standings.iter().filter(is_it).count() as u64;
        let is_left = |unit| matches!(standings[unit as usize], Open(_) | Postponed(_));
        let cost = job.cost_where(is_left);
        Self {
            job,
            order,
            open: count(|it| matches!(it, Open(_))),
            postponed: count(|it| matches!(it, Postponed(_))),
            position: 0,
            rng: None,
            lots: Vec::new(),
            stretch: HashSet::new(),
            must_jump: false,
            pace: Pace::default(),
            cost_open: cost,
            cost_before: job.cost_where(|unit| standings[unit as usize] == Recorded),
            cost,
            cost_done: 0.0,
            standings,
        }
    }

    /// Changes a unit's standing, and the sums with it.
    fn set(&mut self, unit: u64, new: Standing) {
        let (old, cost) =
            (replace(&mut self.standings[unit as usize], new), self.job.cost_of_unit(unit));
        self.open -= u64::from(matches!(old, Open(_)));
        self.postponed -= u64::from(matches!(old, Postponed(_)));
        self.cost_open -= if matches!(old, Open(_) | Postponed(_)) { cost } else { 0.0 };
        self.cost_done += if new != Taken && old != Recorded { cost } else { 0.0 };
    }

    /// Whether nothing is left to take.
    pub fn is_empty(&self) -> bool {
        self.open + self.postponed == 0
    }

    /// Whether other runs seem to be at work.
    pub fn has_company(&self) -> bool {
        self.rng.is_some()
    }

    /// Notes that other runs are at work. Each must have a `seed` of its own.
    pub fn join_company(&mut self, seed: u64) {
        // A run that is under way is not where the newcomers are.
        self.must_jump |= !self.has_company() && self.stretch.is_empty();
        self.rng.get_or_insert_with(|| fastrand::Rng::with_seed(seed));
    }

    /// Notes that they have all gone, so that the costliest units go first again.
    pub fn leave_company(&mut self) {
        if self.rng.take().is_some() {
            self.position = 0;
        }
    }

    /// Notes that another run has recorded a unit.
    pub fn learn(&mut self, unit: u64) {
        let Some(&standing) = self.standings.get(unit as usize) else { return };
        // A meeting on an earlier stretch is over. To jump for each of its records would cause more.
        self.must_jump |= matches!(standing, Taken | Finished) && self.stretch.contains(&unit);
        if matches!(standing, Open(_) | Postponed(_) | Taken) {
            self.set(unit, Recorded);
            self.pace.note_others(self.job.cost_of_unit(unit));
        }
    }

    /// The next units, of which the memory allows `most` beside the first one.
    pub fn take(&mut self, means: Means, most: impl FnOnce(u64) -> usize) -> Option<Bundle> {
        let (mut units, route) = self.walk_on()?;
        let cost_each = self.job.cost_of(&units) / units.len() as f64;
        let affordable = (self.pace.largest_bundle(self.cost_open, means) / cost_each) as usize;
        units.truncate(even_part(units.len(), affordable.min(most(units[0]))));
        units.iter().for_each(|&unit| self.set(unit, Taken));
        if self.stretch.len() > REMEMBERED_STRETCH {
            self.stretch.clear();
        }
        self.stretch.extend(&units);
        Some(Bundle { cost: self.job.cost_of(&units), units, route })
    }

    /// Whether other runs have recorded all of a bundle meanwhile.
    pub fn is_needless(&self, bundle: &Bundle) -> bool {
        bundle.units.iter().all(|&unit| self.standings[unit as usize] == Recorded)
    }

    /// Notes that a thread has computed a bundle, in so many seconds of wall time.
    pub fn finish(&mut self, bundle: &Bundle, seconds: f64, threads: usize) {
        self.pace.note_own(bundle.units.len(), bundle.cost, seconds, threads);
        bundle.units.iter().for_each(|&unit| self.set(unit, Finished));
    }

    /// Moves to a position that has an open unit, and returns what is open there.
    fn walk_on(&mut self) -> Option<(Vec<u64>, Route)> {
        if self.open == 0 && self.postponed > 0 {
            self.open_the_postponed();
        }
        while self.open > 0 {
            if self.has_company() && take(&mut self.must_jump) {
                self.jump();
            }
            if let Some(found) = self.open_at(self.position) {
                return Some(found);
            }
            self.position = (self.position + 1) % self.order.len();
            let is_recorded = |&unit: &u64| self.standings[unit as usize] == Recorded;
            self.must_jump = self.has_company()
                && self.order.get(self.job, self.position).iter().any(is_recorded);
        }
        None
    }

    /// The open units of a position that take the same route as the first of them.
    fn open_at(&self, position: usize) -> Option<(Vec<u64>, Route)> {
        let mut units = self.order.get(self.job, position);
        let route = units.iter().find_map(|&unit| match self.standings[unit as usize] {
            Open(route) => Some(route),
            _ => None,
        })?;
        units.retain(|&unit| self.standings[unit as usize] == Open(route));
        Some((units, route))
    }

    /// Every open position is as likely. The first one after a random place would mostly be where another run is.
    fn jump(&mut self) {
        while let Some(rng) = &mut self.rng {
            if self.lots.is_empty() {
                self.lots = (0..self.order.len() as u32).collect();
            }
            self.position = self.lots.swap_remove(rng.usize(..self.lots.len())) as usize;
            if self.open_at(self.position).is_some() {
                return self.stretch.clear();
            }
        }
    }

    fn open_the_postponed(&mut self) {
        for standing in &mut self.standings {
            if let Postponed(route) = *standing {
                *standing = Open(route);
            }
        }
        (self.open, self.postponed, self.position) = (self.postponed, 0, 0);
        self.lots.clear();
        self.must_jump = true;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Method;
    use crate::method::testing::plain;

    const OPEN: Standing = Standing::Open(Route::Direct);
    const MEANS: Means = Means { threads: 1, seconds_left: f64::MAX };

    fn job() -> Job {
        Job::new(&plain(14, Method::Backtrack), false)
    }

    fn all_open(job: &Job) -> Backlog<'_> {
        Backlog::new(job, Order::usual(job), |_| OPEN)
    }

    fn next(backlog: &mut Backlog) -> Option<u64> {
        backlog.take(MEANS, |_| 1).map(|bundle| bundle.units[0])
    }

    fn all(mut backlog: Backlog) -> Vec<u64> {
        std::iter::from_fn(|| next(&mut backlog)).collect()
    }

    #[test]
    fn a_run_alone_keeps_the_order_and_takes_postponed_units_last() {
        let job = job();
        let mut expected = all(all_open(&job));
        assert_eq!(expected.len() as u64, job.units());
        expected.retain(|unit| unit % 3 < 2);
        expected.sort_by_key(|unit| unit % 3);
        let standings = [OPEN, Standing::Postponed(Route::Flipped), Standing::Recorded];
        let backlog = Backlog::new(&job, Order::usual(&job), |unit| standings[unit as usize % 3]);
        assert_eq!(all(backlog), expected);
    }

    #[test]
    fn two_runs_that_start_in_step_part_and_share_the_work() {
        const LATENESS: usize = 4;
        let job = job();
        for seed in 0..20 {
            let mut runs = [(); 2].map(|()| all_open(&job));
            let mut taken = [Vec::new(), Vec::new()];
            for (at, run) in (0..).zip(&mut runs) {
                next(run).into_iter().for_each(|unit| taken[at as usize].push(unit));
                run.join_company(2 * seed + at);
            }
            for step in 0.. {
                for at in [0, 1] {
                    let news =
                        (step + 1usize).checked_sub(LATENESS).and_then(|it| taken[1 - at].get(it));
                    news.into_iter().for_each(|&unit| runs[at].learn(unit));
                    taken[at].extend(next(&mut runs[at]));
                }
                if runs.iter().all(Backlog::is_empty) {
                    break;
                }
            }
            let units = taken.concat();
            assert!(units.len() as u64 <= job.units() * 21 / 20, "{} units", units.len());
            assert_eq!(HashSet::<u64>::from_iter(units).len() as u64, job.units());
        }
    }

    #[test]
    fn one_meeting_causes_one_jump() {
        let job = job();
        let mut backlog = all_open(&job);
        let met = [(); 2].map(|()| next(&mut backlog).unwrap());
        backlog.join_company(1);
        let jumps = met.map(|unit| {
            backlog.learn(unit);
            let jumps = backlog.must_jump;
            next(&mut backlog);
            jumps
        });
        assert_eq!(jumps, [true, false]);
    }

    #[test]
    fn a_unit_in_flight_that_another_run_records_is_needless_and_counts_once() {
        let job = job();
        let mut backlog = all_open(&job);
        let bundle = backlog.take(MEANS, |_| 1).unwrap();
        assert!(!backlog.is_needless(&bundle));
        backlog.learn(bundle.units[0]);
        assert!(backlog.is_needless(&bundle));
        backlog.finish(&bundle, 1.0, 1);
        assert_eq!(backlog.cost_done, bundle.cost);
    }
}
