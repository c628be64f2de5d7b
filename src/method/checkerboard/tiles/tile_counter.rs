//! Counting a tile.
//!
//! Dark shares its lists between the odd rows, and light between the even rows. So the light tables
//! of a whole tile are built first and stored, and each dark table is used as soon as it is built.

use std::collections::HashMap;
use std::hint::black_box;
use std::ops::Range;

use super::budget::Budget;
use super::spot_check::SpotCheck;
use super::tile::{OwnRows, RowPair, SeedGroup, Tile, TileColour};
use crate::bits::ones;
use crate::clock::ThreadClock;
use crate::method::checkerboard::cells::cell::Colour;
use crate::method::checkerboard::cells::reference;
use crate::method::checkerboard::cost;
use crate::method::checkerboard::kernel::Kernel;
use crate::method::checkerboard::kernel::request::{Call, Requester};
use crate::method::checkerboard::kernel::tables::multiply::{Factor, multiply};
use crate::method::checkerboard::kernel::tables::{SATURATED, Tables};
use crate::method::unit::{Halt, Tally, Tick};
use crate::simd::Vectors;

/// One colour's tables, and where each is.
struct Shelf<V: Vectors> {
    tables: Tables<V>,
    places: HashMap<OwnRows, Range<usize>>,
}

impl<V: Vectors> Shelf<V> {
    fn clear(&mut self) {
        self.tables.clear();
        self.places.clear();
    }

    /// Appends a group's tables as zeros, and returns the call that fills them.
    fn call<'a>(
        &mut self,
        own: &'a TileColour,
        group: &SeedGroup,
        requester: &mut Requester,
    ) -> Call<'a> {
        let (layout, seed_rows) = (own.layout(), group.seed_rows);
        let tables = group.tables.iter().map(|&(rows, len)| {
            let place = self.tables.append(len);
            self.places.insert(rows, place.clone());
            (rows.grown, place)
        });
        let targets = requester.requests::<V>(layout, seed_rows, tables);
        Call { layout, seed_rows, lanes: &own.lanes, wanted: group.lanes, targets }
    }

    /// A row pair's table, with its strips by `co`.
    fn factor<'a>(&'a self, own: &'a TileColour, pair: &RowPair) -> Factor<'a, V> {
        let table = self.places[&own.rows(pair)].clone();
        Factor { tables: &self.tables, table, strip_of: &own.shape.strip_of }
    }
}

/// What one unit of a bundle has come to so far.
pub type Account = (Tally, SpotCheck);

/// Counts the tiles of one board, and keeps the memory from one to the next.
pub struct TileCounter<V: Vectors> {
    vectors: V,
    pub kernel: Kernel<V>,
    requester: Requester,
    dark: Shelf<V>,
    light: Shelf<V>,
}

impl<V: Vectors> TileCounter<V> {
    pub fn new(vectors: V, budget: Budget) -> Self {
        let [dark, light] = [budget.dark_strips, budget.light_strips]
            .map(|most| Shelf { tables: Tables::new(vectors, most), places: HashMap::new() });
        let kernel = Kernel::new(vectors, budget.kernel);
        Self { vectors, kernel, requester: Requester::default(), dark, light }
    }

    /// Adds the weighted sum of dark times light over the tile's cells to the units that have them.
    pub fn count(&mut self, tile: &Tile, accounts: &mut [Account], tick: Tick) -> Result<(), Halt> {
        let light_share = cost::light_share(tile.class);
        let groups = tile.groups(&tile.light);
        self.light.clear();
        for (done, group) in groups.iter().enumerate() {
            let mut tick = |part| tick(light_share * (done as f64 + part) / groups.len() as f64);
            let call = self.light.call(&tile.light, group, &mut self.requester);
            self.kernel.tabulate(&call, &mut self.light.tables, &mut tick)?;
        }

        let groups = tile.groups(&tile.dark);
        for (done, group) in groups.iter().enumerate() {
            let mut tick = |part| {
                tick(light_share + (1.0 - light_share) * (done as f64 + part) / groups.len() as f64)
            };
            self.dark.clear();
            let call = self.dark.call(&tile.dark, group, &mut self.requester);
            self.kernel.tabulate(&call, &mut self.dark.tables, &mut tick)?;
            for pair in &group.pairs {
                let (tally, spot_check) = &mut accounts[pair.owner];
                tally.value += self.weighted_product(tile, pair, spot_check, &mut || tick(1.0))?;
            }
        }
        // The census is that of the tiles, and not of the units, so that a lost tile shows in the total.
        tile.pairs.iter().for_each(|pair| accounts[pair.owner].0.census += tile.census(pair));
        Ok(())
    }

    /// Times a slice of one call for each colour, and scales them up to the tile's seconds.
    pub fn sample(
        &mut self,
        tile: &Tile,
        rng: &mut fastrand::Rng,
        tick: Tick,
    ) -> Result<f64, Halt> {
        let mut seconds = 0.0;
        for (own, shelf) in [(&tile.light, &mut self.light), (&tile.dark, &mut self.dark)] {
            let groups = tile.groups(own);
            let group = &groups[rng.usize(..groups.len())];
            shelf.clear();
            let mut clock = ThreadClock::start();
            let call = shelf.call(own, group, &mut self.requester);
            // Each colour's time includes half of the multiplication.
            for pair in group.pairs.iter().step_by(2) {
                let factors = [(); 2].map(|()| shelf.factor(own, pair));
                black_box(multiply(self.vectors, &factors, 0..tile.class.co_limit(pair.re)));
            }
            let around = clock.lap().as_secs_f64();
            let within = self.kernel.sample(&call, &mut shelf.tables, rng, tick)?;
            seconds += (around + within) * groups.len() as f64;
        }
        Ok(seconds)
    }

    /// The value of one row pair, whose two tables are complete.
    fn weighted_product(
        &self,
        tile: &Tile,
        pair: &RowPair,
        spot_check: &mut SpotCheck,
        tick: &mut dyn FnMut() -> Result<(), Halt>,
    ) -> Result<u128, Halt> {
        let class = tile.class;
        let factors = [self.dark.factor(&tile.dark, pair), self.light.factor(&tile.light, pair)];
        let entries = |lane, co| factors.each_ref().map(|factor| factor.get(co, lane));
        let mut value = 0;
        for run in class.co_runs(pair.re).into_iter().filter(|run| !run.is_empty()) {
            let mut products = multiply(self.vectors, &factors, run.clone());
            let to_beat = spot_check.largest_entry();
            let is_notable = |entry: u16| entry == SATURATED || Some(entry) > to_beat;
            if is_notable(products.largest) {
                let largest = |factor: &Factor<V>, co| factor.entries(co).fold(0, u16::max);
                let notable =
                    run.clone().filter(|&co| factors.iter().any(|it| is_notable(largest(it, co))));
                for (co, lane) in itertools::iproduct!(notable, ones(pair.lanes)) {
                    let [d, l] = entries(lane, co);
                    if d.max(l) == SATURATED && d.min(l) > 0 {
                        tick()?;
                        let cell = class.cell(tile.index(pair, lane, co));
                        let exact = |colour| reference::placements(class.squares, cell, colour);
                        products.sums[lane] -= u64::from(d) * u64::from(l);
                        products.sums[lane] += exact(Colour::Dark) * exact(Colour::Light);
                    }
                    spot_check.note_if_largest(tile.index(pair, lane, co), [d, l]);
                }
            }
            for lane in ones(pair.lanes) {
                let weight = class.weight(tile.index(pair, lane, run.start));
                value += u128::from(weight) * u128::from(products.sums[lane]);
            }
        }
        spot_check.note_at_random(pair.lanes, class.co_limit(pair.re), |lane, co| {
            (tile.index(pair, lane, co), entries(lane, co))
        });
        Ok(value)
    }
}
