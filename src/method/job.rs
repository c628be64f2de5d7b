//! All the units that one request needs, under one numbering.

use std::time::Duration;

use super::Method;
use super::symmetric::{Symmetric, Turn};
use super::unit::{Halt, Plan, Route, Stratum, Tally, Tick, Worker};
use crate::board::Size;
use crate::simd::Backend;
use crate::{Error, published};

/// A method's units, followed for a count of families by those of the half turn and the quarter
/// turn. So a unit has the same number whether or not families are counted.
pub struct Job {
    size: Size,
    method: Method,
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

/// What a complete job has found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Totals {
    /// All solutions.
    pub solutions: u128,
    /// Their families, if the job counts them.
    pub unique: Option<u128>,
}

impl Job {
    /// Plans a count of all solutions and, if `unique`, of their families.
    pub fn new(size: Size, method: Method, unique: bool) -> Self {
        let mut job = Self { size, method, parts: Vec::new(), strata: Vec::new() };
        job.append(method.plan(size));
        if unique {
            job.append(Box::new(Symmetric::plan(size, Turn::Half)));
            job.append(Box::new(Symmetric::plan(size, Turn::Quarter)));
        }
        job
    }

    fn append(&mut self, plan: Box<dyn Plan>) {
        let first_unit = self.units();
        self.strata.extend(plan.strata().iter().filter(|own| !own.is_empty()).map(|own| Stratum {
            units: first_unit + own.units.start..first_unit + own.units.end,
            cost_each: own.cost_each,
        }));
        self.parts.push(Part { first_unit, plan });
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The method that counts all solutions.
    pub fn method(&self) -> Method {
        self.method
    }

    /// Whether it counts families too.
    pub fn is_unique(&self) -> bool {
        self.parts.len() > 1
    }

    /// The number of units.
    pub fn units(&self) -> u64 {
        self.strata.last().map_or(0, |last| last.units.end)
    }

    /// The number of units that count all solutions. They come first.
    pub fn method_units(&self) -> u64 {
        self.parts[0].plan.units()
    }

    /// All units in order, as non-empty runs of like ones.
    pub fn strata(&self) -> &[Stratum] {
        &self.strata
    }

    /// Roughly the seconds that the job takes on one fast core.
    pub fn cost(&self) -> f64 {
        self.strata.iter().map(Stratum::cost).sum()
    }

    /// The most memory that one thread takes.
    pub fn scratch_bytes(&self, backend: Backend) -> u64 {
        self.parts.iter().map(|part| part.plan.scratch_bytes(backend)).sum()
    }

    /// A worker for one thread.
    pub fn worker(&self, backend: Backend) -> impl Worker + '_ {
        let workers = self.parts.iter().map(|part| part.plan.worker(backend)).collect();
        JobWorker { job: self, workers }
    }

    /// The part that holds a unit, and the unit's number within it.
    fn locate(&self, unit: u64) -> (usize, u64) {
        let part = self.parts.partition_point(|part| part.first_unit <= unit) - 1;
        (part, unit - self.parts[part].first_unit)
    }

    /// Adds a unit's tally to the sums.
    pub fn add(&self, sums: &mut Sums, unit: u64, tally: Tally) {
        sums.0[self.locate(unit).0] += tally;
    }

    /// Checks the sums of all units, and turns them into counts.
    pub fn totals(&self, sums: &Sums) -> Result<Totals, Error> {
        let parts = self.parts.iter().zip(sums.0).map(|(part, sum)| part.plan.total(sum));
        let totals = parts.collect::<Result<Vec<_>, _>>().and_then(|totals| {
            let unique = match totals[..] {
                [all, half_turn, quarter_turn] => {
                    Some(self.families(all, half_turn, quarter_turn)?)
                }
                _ => None,
            };
            Ok(Totals { solutions: totals[0], unique })
        });
        totals.map_err(|detail| Error::SelfCheck { unit: None, detail })
    }

    /// Burnside's lemma: the families number the mean, over the eight symmetries, of the solutions
    /// that each leaves unchanged.
    fn families(&self, all: u128, half_turn: u128, quarter_turn: u128) -> Result<u128, String> {
        let n = self.size.get();
        let symmetric = [
            ("half", half_turn, published::half_turn(n)),
            ("quarter", quarter_turn, published::quarter_turn(n)),
        ];
        for (turn, found, published) in symmetric {
            if let Some(published) = published.filter(|&published| published != found) {
                return Err(format!("a {turn} turn fixes {published} solutions, not {found}"));
            }
        }
        // A reflection maps a queen onto its own line, so it fixes no board with two queens.
        let by_reflections = if n < 2 { 4 * all } else { 0 };
        let fixed = all + half_turn + 2 * quarter_turn + by_reflections;
        if !fixed.is_multiple_of(8) {
            return Err(format!("{all} solutions do not divide into families"));
        }
        Ok(fixed / 8)
    }
}

struct JobWorker<'a> {
    job: &'a Job,
    workers: Vec<Box<dyn Worker + 'a>>,
}

impl Worker for JobWorker<'_> {
    fn run(&mut self, unit: u64, route: Route, tick: Tick) -> Result<Tally, Halt> {
        let (part, unit) = self.job.locate(unit);
        self.workers[part].run(unit, route, tick)
    }

    fn sample(&mut self, unit: u64, rng: &mut fastrand::Rng, tick: Tick) -> Result<Duration, Halt> {
        let (part, unit) = self.job.locate(unit);
        self.workers[part].sample(unit, rng, tick)
    }
}
