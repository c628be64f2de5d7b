//! All the units that one request needs, under one numbering.

use fastrand::Rng;

use super::subject::Subject;
use super::symmetric::{Symmetric, Turn};
use super::unit::{Halt, Memory, Plan, Route, Stratum, Tally, Tick, Worker};
use crate::Error;
use crate::simd::Backend;

/// A method's units, followed for a count of families by those of the half turn and the quarter
/// turn. So a unit has the same number whether or not families are counted.
pub struct Job {
    subject: Subject,
    parts: Vec<Part>,
    strata: Vec<Stratum>,
}

struct Part {
    first_unit: u64,
    plan: Box<dyn Plan>,
}

/// The tallies of a job's units, summed for each of its parts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sums([Tally; 3]);

impl Job {
    /// Plans a count of all solutions and, if `unique`, of their families.
    pub fn new(subject: &Subject, unique: bool) -> Self {
        let mut plans = vec![subject.plan()];
        if let Some(size) = subject.plain_size().filter(|_| unique) {
            plans.push(Box::new(Symmetric::plan(size, Turn::Half)));
            plans.push(Box::new(Symmetric::plan(size, Turn::Quarter)));
        }
        let mut job = Self { subject: subject.clone(), parts: Vec::new(), strata: Vec::new() };
        for plan in plans {
            let first_unit = job.units();
            for &Stratum { ref units, cost_each } in plan.strata().iter().filter(|it| it.len() > 0)
            {
                let units = first_unit + units.start..first_unit + units.end;
                job.strata.push(Stratum { units, cost_each });
            }
            job.parts.push(Part { first_unit, plan });
        }
        job
    }

    /// What it counts.
    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// Whether it counts families too.
    #[cfg(feature = "checkpoint")]
    pub fn is_unique(&self) -> bool {
        self.parts.len() > 1
    }

    /// The number of units.
    pub fn units(&self) -> u64 {
        self.strata.last().map_or(0, |last| last.units.end)
    }

    /// The number of units that count all solutions. They come first.
    #[cfg(any(feature = "checkpoint", test))]
    pub fn method_units(&self) -> u64 {
        self.parts.get(1).map_or(self.units(), |next| next.first_unit)
    }

    /// All units in order, as non-empty runs of like ones.
    pub fn strata(&self) -> &[Stratum] {
        &self.strata
    }

    /// The expected cost of one unit.
    pub fn cost_of_unit(&self, unit: u64) -> f64 {
        self.strata[self.strata.partition_point(|stratum| stratum.units.end <= unit)].cost_each
    }

    /// The expected cost of some units together.
    pub fn cost_of(&self, units: &[u64]) -> f64 {
        units.iter().map(|&unit| self.cost_of_unit(unit)).sum()
    }

    /// The same for all units that a test chooses.
    pub fn cost_where(&self, is_chosen: impl Fn(u64) -> bool) -> f64 {
        let chosen = |stratum: &Stratum| stratum.units.clone().filter(|&it| is_chosen(it)).count();
        self.strata.iter().map(|stratum| stratum.cost_each * chosen(stratum) as f64).sum()
    }

    /// See `Plan::group_of`. Only the method's units have neighbours.
    pub fn group_of(&self, unit: u64) -> Vec<u64> {
        if self.locate(unit).0 == 0 { self.parts[0].plan.group_of(unit) } else { vec![unit] }
    }

    /// The first unit of each group that starts in a stratum.
    pub fn leaders(&self, stratum: &Stratum) -> impl Iterator<Item = u64> {
        stratum.units.clone().filter(|&unit| self.group_of(unit)[0] == unit)
    }

    /// Roughly the seconds that the job takes on one fast core.
    pub fn cost(&self) -> f64 {
        self.strata.iter().map(Stratum::cost).sum()
    }

    /// What its workers need.
    pub fn memory(&self, backend: Backend) -> Memory {
        let (own, further) = (self.parts[0].plan.memory(backend), self.further_bytes(backend));
        Memory { least: own.least + further, most: own.most + further, ..own }
    }

    /// What the workers for the families take.
    fn further_bytes(&self, backend: Backend) -> u64 {
        self.parts[1..].iter().map(|part| part.plan.memory(backend).most).sum()
    }

    /// A worker for one thread, which stays within so many `bytes`, or else within the least.
    pub fn worker(&self, backend: Backend, bytes: u64) -> impl Worker + '_ {
        let bytes = bytes.saturating_sub(self.further_bytes(backend));
        let workers = self.parts.iter().map(|part| part.plan.worker(backend, bytes)).collect();
        JobWorker { job: self, workers }
    }

    /// See [`Plan::fingerprint`].
    #[cfg(test)]
    pub fn fingerprint(&self, write: &mut dyn FnMut(u64)) {
        for part in &self.parts {
            write(part.first_unit);
            part.plan.fingerprint(write);
        }
    }

    /// The part that holds a unit, and the unit's number within it.
    fn locate(&self, unit: u64) -> (usize, u64) {
        let part = self.parts.partition_point(|part| part.first_unit <= unit) - 1;
        (part, unit - self.parts[part].first_unit)
    }

    /// Adds a unit's tally to the sums.
    pub fn add(&self, sums: &mut Sums, unit: u64, tally: Tally) {
        sums.0[self.locate(unit).0].add(tally);
    }

    /// A unit, in the terms of the specification.
    pub fn describe(&self, unit: u64) -> String {
        let (part, unit) = self.locate(unit);
        let search = ["", "half turn, ", "quarter turn, "][part];
        format!("{search}{}", self.parts[part].plan.describe(unit))
    }

    /// Checks the sums of all units, and turns them into a count for each part.
    pub fn totals(&self, sums: &Sums) -> Result<Vec<u128>, Error> {
        let total = |(part, sum): (&Part, Tally)| part.plan.total(sum.expect_exact()?);
        self.parts.iter().zip(sums.0).map(total).collect::<Result<_, _>>().map_err(Error::of_total)
    }
}

struct JobWorker<'a> {
    job: &'a Job,
    workers: Vec<Box<dyn Worker + 'a>>,
}

impl JobWorker<'_> {
    /// The worker of a bundle's part, and the units' numbers within that.
    fn for_bundle(&mut self, units: &[u64]) -> (&mut dyn Worker, Vec<u64>) {
        let within = units.iter().map(|&unit| self.job.locate(unit).1).collect();
        (&mut *self.workers[self.job.locate(units[0]).0], within)
    }
}

impl Worker for JobWorker<'_> {
    fn largest_bundle(&self, unit: u64) -> usize {
        let (part, unit) = self.job.locate(unit);
        self.workers[part].largest_bundle(unit)
    }

    fn run(&mut self, units: &[u64], route: Route, tick: Tick) -> Result<Vec<Tally>, Halt> {
        let (worker, units) = self.for_bundle(units);
        worker.run(&units, route, tick)
    }

    fn sample(&mut self, units: &[u64], rng: &mut Rng, tick: Tick) -> Result<f64, Halt> {
        let (worker, units) = self.for_bundle(units);
        worker.sample(&units, rng, tick)
    }
}
