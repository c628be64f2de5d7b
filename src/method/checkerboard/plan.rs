//! The method as a plan of units.

use std::sync::OnceLock;

use fastrand::Rng;

use super::cells::blocked;
use super::cells::cell::Squares;
use super::cells::class::{self, Class, SCALE};
use super::cells::layout::{Band, Block};
use super::cost;
use super::tiles::budget::{Budget, Needs};
use super::tiles::bundle::{JoinedUnits, most_units};
use super::tiles::cut::{self, Piece, TileLimit};
use super::tiles::prepared::Prepared;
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
        Self {
            census: class::census(size),
            scale: SCALE,
            ..Self::of_classes(size, Class::all(size))
        }
    }

    /// For a board with these `open` squares in each row.
    pub fn on_board(size: Size, open: &[u64]) -> Self {
        let mut squares = Squares::from(size);
        squares.open.iter_mut().zip(open).for_each(|(row, &open)| *row = open as u32);
        Self::of_classes(size, blocked::classes(squares))
    }

    /// The plan in which each cell of the classes' lists counts once.
    fn of_classes(size: Size, classes: impl Iterator<Item = Class>) -> Self {
        let classes: Vec<_> = classes.map(|class| (class, OnceLock::new())).collect();
        let (mut bands, mut strata, mut units) = (Vec::new(), Vec::new(), 0);
        for (position, (class, _)) in classes.iter().enumerate() {
            for band in Band::all(class) {
                let count = band.units() as u64;
                let cost_each = cost::PER_UNIT
                    + cost::per_cell(class, band.position(class)) * band.cells(class) as f64
                        / count as f64;
                let (stride, group_len) = (band.ce_runs() as u64, most_units(class) as u64);
                strata.push(Stratum { units: units..units + count, cost_each, stride, group_len });
                bands.push((position, band));
                units += count;
            }
        }
        let cells = |(Class { rows, columns, .. }, _): &(Class, _)| {
            [rows, columns]
                .iter()
                .map(|lines| (lines.even.len() * lines.odd.len()) as u64)
                .product::<u64>()
        };
        Self { size, census: classes.iter().map(cells).sum(), scale: 1, classes, bands, strata }
    }

    pub(super) fn needs(&self) -> Needs {
        Needs::new(self.size, self.classes.iter().map(|(class, _)| class))
    }

    /// Finds a unit's cells from its number.
    pub(super) fn locate(&self, unit: u64) -> (&Class, &Prepared, Block) {
        let stratum = self.strata.partition_point(|stratum| stratum.units.end <= unit);
        let (position, band) = &self.bands[stratum];
        let (class, prepared) = &self.classes[*position];
        let prepared = prepared.get_or_init(|| Prepared::new(class));
        let within = (unit - self.strata[stratum].units.start) as usize;
        (class, prepared, band.block(within, &prepared.row_order))
    }
}

impl Plan for Checkerboard {
    fn strata(&self) -> &[Stratum] {
        &self.strata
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
        if !sum.value.is_multiple_of(self.scale.into()) {
            return Err(format!(
                "the units add up to {} sixths, which is no whole number",
                sum.value
            ));
        }
        Ok(sum.value / u128::from(self.scale))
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
    pub fn lay_out(&self, units: &[u64], route: Route) -> (&'a Class, JoinedUnits, Vec<Piece<'a>>) {
        let (class, prepared, _) = self.plan.locate(units[0]);
        let bundle =
            JoinedUnits::new(class, units.iter().map(|&unit| (unit, self.plan.locate(unit).2)));
        let limit = TileLimit { lanes: V::BYTES, light_strips: self.budget.light_strips };
        let pieces = cut::pieces(class, prepared, &bundle.block, route, limit);
        (class, bundle, pieces)
    }

    pub fn count(
        &mut self,
        class: &Class,
        mut bundle: JoinedUnits,
        pieces: &[Piece],
        tick: Tick,
    ) -> Result<Vec<Tally>, Halt> {
        let tiles = pieces.iter().filter(|piece| piece.tile.is_some()).count() as f64;
        let mut done = 0.0;
        for piece in pieces {
            if let Some(tile) = &piece.tile {
                self.tiles.count(tile, &mut bundle, &mut |part| tick((done + part) / tiles))?;
                done += 1.0;
            }
            bundle.add_census(class, &piece.block);
        }
        bundle.close(class, tick)
    }
}

impl<V: Vectors> Worker for UnitCounter<'_, V> {
    fn largest_bundle(&self, unit: u64) -> usize {
        let (class, prepared, block) = self.plan.locate(unit);
        self.budget.largest_bundle(class, prepared, &block)
    }

    fn run(&mut self, units: &[u64], route: Route, tick: Tick) -> Result<Vec<Tally>, Halt> {
        let (class, bundle, pieces) = self.lay_out(units, route);
        self.count(class, bundle, &pieces, tick)
    }

    fn sample(&mut self, units: &[u64], rng: &mut Rng, tick: Tick) -> Result<f64, Halt> {
        // What all units of a class share is worked out once, so it must not be timed.
        self.plan.locate(units[0]);
        let mut clock = ThreadClock::start();
        let (.., pieces) = self.lay_out(units, Route::Direct);
        let tiles: Vec<_> = pieces.iter().filter_map(|piece| piece.tile.as_ref()).collect();
        let laying_out = clock.lap().as_secs_f64();
        let Some(tile) = rng.choice(&tiles) else { return Ok(laying_out) };
        Ok(laying_out + self.tiles.sample(tile, rng, tick)? * tiles.len() as f64)
    }
}
