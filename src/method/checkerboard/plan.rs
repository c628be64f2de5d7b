//! The method as a plan of units.

use std::ops::Range;
use std::sync::OnceLock;

use fastrand::Rng;

use super::cells::blocked;
use super::cells::cell::Squares;
use super::cells::class::{self, Choices, Class, SCALE};
use super::cells::layout::{Band, Block, Runs};
use super::cost;
use super::tiles::budget::{Budget, Needs};
use super::tiles::bundle::{self, most_units};
use super::tiles::prepared::Prepared;
use super::tiles::spot_check::SpotCheck;
use super::tiles::tile::Tile;
use super::tiles::tile_counter::TileCounter;
use crate::board::Size;
use crate::clock::ThreadClock;
use crate::method::unit::{Halt, Memory, Plan, Route, Stratum, Tally, Tick, Worker};
use crate::simd::{Backend, Vectors, with_vectors};

/// The plan for one board of at least one square.
pub struct Checkerboard {
    size: Size,
    /// The weights of all units together.
    census: u64,
    /// What the sum of their values is to be divided by.
    scale: u64,
    pub(super) classes: Vec<(Class, OnceLock<Prepared>)>,
    /// For each stratum: the position of its class, and its units.
    pub(super) bands: Vec<(usize, Band)>,
    pub(super) strata: Vec<Stratum>,
}

impl Checkerboard {
    /// For an empty board.
    pub fn new(size: Size) -> Self {
        let unweighted = Self::of_classes(size, Class::all(size));
        Self { census: class::census(size), scale: SCALE, ..unweighted }
    }

    /// For a board with these `open` squares in each row.
    pub fn on_board(size: Size, open: &[u64]) -> Self {
        let mut squares = Squares::from(size);
        squares.open.iter_mut().zip(open).for_each(|(row, &open)| *row = open as u32);
        Self::of_classes(size, blocked::classes(squares))
    }

    /// The plan in which each cell of the classes' lists counts once.
    pub(super) fn of_classes(size: Size, classes: impl Iterator<Item = Class>) -> Self {
        let classes: Vec<_> = classes.map(|class| (class, OnceLock::new())).collect();
        let (mut bands, mut strata, mut units) = (Vec::new(), Vec::new(), 0);
        for (position, (class, _)) in classes.iter().enumerate() {
            for band in Band::all(class) {
                let count = band.units() as u64;
                let cost = cost::per_cell(class, band.position(class)) * band.cells(class) as f64;
                let cost_each = cost::PER_UNIT + cost / count as f64;
                strata.push(Stratum { units: units..units + count, cost_each });
                bands.push((position, band));
                units += count;
            }
        }
        let choices = |lines: &Choices| (lines.even.len() * lines.odd.len()) as u64;
        let cells = |(class, _): &(Class, _)| choices(&class.rows) * choices(&class.columns);
        Self { size, census: classes.iter().map(cells).sum(), scale: 1, classes, bands, strata }
    }

    pub(super) fn needs(&self) -> Needs {
        Needs::new(self.size, self.classes.iter().map(|(class, _)| class))
    }

    /// The position of a unit's band, and the unit's within that.
    fn band_of(&self, unit: u64) -> (usize, usize) {
        let band = self.strata.partition_point(|stratum| stratum.units.end <= unit);
        (band, (unit - self.strata[band].units.start) as usize)
    }

    /// Finds a unit's cells from its number.
    pub(super) fn locate(&self, unit: u64) -> (&Class, &Prepared, Block) {
        let (at, within) = self.band_of(unit);
        let (position, band) = &self.bands[at];
        let (class, prepared) = &self.classes[*position];
        let prepared = prepared.get_or_init(|| Prepared::new(class));
        (class, prepared, band.block(within, &prepared.row_order))
    }
}

/// Cuts a `chain` of neighbours into equal groups, and returns the one with this `link`.
fn group_with(link: usize, chain: Range<usize>, class: &Class) -> Range<usize> {
    let (len, parts) = (chain.len(), chain.len().div_ceil(most_units(class)));
    let part = ((link - chain.start + 1) * parts - 1) / len;
    chain.start + part * len / parts..chain.start + (part + 1) * len / parts
}

impl Plan for Checkerboard {
    fn strata(&self) -> &[Stratum] {
        &self.strata
    }

    fn group_of(&self, unit: u64) -> Vec<u64> {
        let (at, within) = self.band_of(unit);
        let (position, band) = &self.bands[at];
        let class = &self.classes[*position].0;
        let (ro, ce) = (within / band.ce_runs(), within % band.ce_runs());
        let unit = |at: usize, ro: usize| {
            self.strata[at].units.start + (ro * self.bands[at].1.ce_runs() + ce) as u64
        };
        if Runs::of(class).is_ro_longer() {
            return group_with(ro, 0..band.ro_runs(), class).map(|ro| unit(at, ro)).collect();
        }
        // All bands of such a class have the same runs of `ro`, but the early ones may lack this run of `ce`.
        let first = self.bands.partition_point(|(of, band)| (of, band.ce_runs()) <= (position, ce));
        let end = self.bands.partition_point(|(of, _)| of <= position);
        group_with(at, first..end, class).map(|at| unit(at, ro)).collect()
    }

    fn memory(&self, backend: Backend) -> Memory {
        fn memory<V: Vectors>(_: V, needs: Needs) -> Memory {
            needs.memory::<V>()
        }
        with_vectors!(backend, vectors => memory(vectors, self.needs()))
    }

    fn worker(&self, backend: Backend, bytes: u64) -> Box<dyn Worker + '_> {
        fn worker<V: Vectors>(vectors: V, plan: &Checkerboard, bytes: u64) -> UnitCounter<'_, V> {
            UnitCounter::new(vectors, plan, plan.needs().budget::<V>(bytes))
        }
        with_vectors!(backend, vectors => Box::new(worker(vectors, self, bytes)))
    }

    fn total(&self, sum: Tally) -> Result<u128, String> {
        sum.expect_census(self.census)?;
        let (value, scale) = (sum.value, u128::from(self.scale));
        if !value.is_multiple_of(scale) {
            return Err(format!("the units add up to {value} sixths, which is no whole number"));
        }
        Ok(value / scale)
    }

    fn describe(&self, unit: u64) -> String {
        let (class, _, block) = self.locate(unit);
        block.describe(class)
    }

    #[cfg(test)]
    fn fingerprint(&self, write: &mut dyn FnMut(u64)) {
        super::tests::fingerprint(self, &mut |number| write(number as u64));
    }
}

pub(super) struct UnitCounter<'a, V: Vectors> {
    plan: &'a Checkerboard,
    pub tiles: TileCounter<V>,
    budget: Budget,
}

impl<'a, V: Vectors> UnitCounter<'a, V> {
    pub fn new(vectors: V, plan: &'a Checkerboard, budget: Budget) -> Self {
        Self { plan, tiles: TileCounter::new(vectors, budget), budget }
    }

    /// Joins some neighbours, and cuts that to fit.
    pub fn lay_out(&self, units: &[u64], route: Route) -> Vec<Tile<'a>> {
        let (class, prepared, _) = self.plan.locate(units[0]);
        let blocks: Vec<Block> = units.iter().map(|&unit| self.plan.locate(unit).2).collect();
        let tiles = bundle::tiles::<V>(class, prepared, &blocks, route);
        tiles.flat_map(|tile| tile.cut_to_fit(self.budget.light_strips)).collect()
    }

    /// Each unit's tally, if its spot check passes.
    pub fn count(&mut self, units: &[u64], tiles: &[Tile], tick: Tick) -> Result<Vec<Tally>, Halt> {
        let mut accounts: Vec<_> =
            units.iter().map(|&unit| (Tally::default(), SpotCheck::new(unit))).collect();
        for (done, tile) in tiles.iter().enumerate() {
            let tick = &mut |part| tick((done as f64 + part) / tiles.len() as f64);
            self.tiles.count(tile, &mut accounts, tick)?;
        }
        let class = self.plan.locate(units[0]).0;
        accounts.into_iter().map(|(tally, it)| it.check(class, tick).map(|()| tally)).collect()
    }
}

impl<V: Vectors> Worker for UnitCounter<'_, V> {
    fn largest_bundle(&self, unit: u64) -> usize {
        let (class, prepared, block) = self.plan.locate(unit);
        self.budget.largest_bundle(class, prepared, &block)
    }

    fn run(&mut self, units: &[u64], route: Route, tick: Tick) -> Result<Vec<Tally>, Halt> {
        self.count(units, &self.lay_out(units, route), tick)
    }

    fn sample(&mut self, units: &[u64], rng: &mut Rng, tick: Tick) -> Result<f64, Halt> {
        // What all units of a class share is worked out once, so it must not be timed.
        self.plan.locate(units[0]);
        let mut clock = ThreadClock::start();
        let mut tiles = self.lay_out(units, Route::Direct);
        tiles.retain(|tile| !tile.is_empty());
        let laying_out = clock.lap().as_secs_f64();
        let Some(tile) = rng.choice(&tiles) else { return Ok(laying_out) };
        Ok(laying_out + self.tiles.sample(tile, rng, tick)? * tiles.len() as f64)
    }
}
