//! The method as a plan of units.

use std::sync::OnceLock;
use std::time::Instant;

use super::audit::Audit;
use super::cell::{Colour, Squares};
use super::class::{self, Class, SCALE};
use super::layout::{Band, Block, Runs};
use super::prepared::{Prepared, TableShape};
use super::tile::Tile;
use super::tile_counter::TileCounter;
use super::{blocked, cost, kernel};
use crate::board::Size;
use crate::method::unit::{Halt, Plan, Route, Stratum, Tally, Tick, Worker};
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
                strata.push(Stratum { units: units..units + count, cost_each });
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

    fn scratch_bytes(&self, backend: Backend) -> u64 {
        fn row_bytes<V: Vectors>(_: V) -> usize {
            size_of::<kernel::table::Row<V>>()
        }
        let table_rows = self.classes.iter().map(|(class, _)| {
            let (runs, longest) = (Runs::of(class), |colour| TableShape::longest(class, colour));
            let light = class.keys().min(runs.re) * longest(Colour::Light);
            class.rows.odd.len().min(runs.ro) * (light + longest(Colour::Dark))
        });
        let tables =
            table_rows.max().unwrap_or(0) * with_vectors!(backend, vectors => row_bytes(vectors));
        tables as u64 + kernel::scratch_bytes(self.size)
    }

    fn worker(&self, backend: Backend) -> Box<dyn Worker + '_> {
        with_vectors!(backend, vectors => Box::new(UnitCounter { plan: self, tiles: TileCounter::new(vectors) }))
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

struct UnitCounter<'a, V: Vectors> {
    plan: &'a Checkerboard,
    tiles: TileCounter<V>,
}

impl<V: Vectors> Worker for UnitCounter<'_, V> {
    fn run(&mut self, unit: u64, route: Route, tick: Tick) -> Result<Tally, Halt> {
        let (class, prepared, block) = self.plan.locate(unit);
        let (mut tally, mut audit) = (Tally::default(), Audit::new(unit));
        let count = block.tiles(V::BYTES).len() as f64;
        for (done, cells) in block.tiles(V::BYTES).enumerate() {
            tally.census += cells.census(class);
            if let Some(tile) = Tile::new(class, prepared, &cells, route) {
                let mut tick = |part| tick((done as f64 + part) / count);
                tally.value += self.tiles.count(&tile, &mut audit, &mut tick)?;
            }
        }
        audit.check(class, tick)?;
        Ok(tally)
    }

    fn sample(&mut self, unit: u64, rng: &mut fastrand::Rng, tick: Tick) -> Result<f64, Halt> {
        let (class, prepared, block) = self.plan.locate(unit);
        let mut tiles: Vec<Block> = block.tiles(V::BYTES).collect();
        let count = tiles.len() as u32;
        let cells = tiles.swap_remove(rng.usize(..tiles.len()));
        let started = Instant::now();
        let tile = Tile::new(class, prepared, &cells, Route::Direct);
        let mut time = started.elapsed();
        if let Some(tile) = tile {
            time += self.tiles.sample(&tile, rng, tick)?;
        }
        Ok((time * count).as_secs_f64())
    }
}
