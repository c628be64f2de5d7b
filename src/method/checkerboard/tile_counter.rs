//! Counting a tile.
//!
//! Dark shares its lists between the odd rows, and light between the even rows. So the light tables
//! of a whole tile are built first and stored, and each dark table is used as soon as it is built.

use std::collections::HashMap;
use std::hint::black_box;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::audit::Audit;
use super::cell::Colour;
use super::kernel::multiply::multiply;
use super::kernel::table::{Row, SATURATED};
use super::kernel::{Batch, Kernel, Request};
use super::tile::{Half, RowPair, Tile};
use super::{cost, reference};
use crate::bits::ones;
use crate::method::unit::{Halt, Tick};
use crate::simd::Vectors;

/// Tables, end to end, and where each row pair's is.
struct Tables<V: Vectors> {
    rows: Vec<Row<V>>,
    places: HashMap<(usize, usize), Range<usize>>,
}

impl<V: Vectors> Tables<V> {
    fn clear(&mut self) {
        self.rows.clear();
        self.places.clear();
    }

    /// Like `clear`, with room for `rows`. Growing in place would hold the old tables and the new
    /// ones at once, so the old ones go first.
    fn clear_for(&mut self, rows: usize) {
        self.clear();
        if self.rows.capacity() < rows {
            self.rows = Vec::new();
            self.rows.reserve_exact(rows);
        }
    }

    /// Appends a table of zeros, and returns its place.
    fn append(&mut self, vectors: V, pair: &RowPair, len: usize) -> Range<usize> {
        let place = self.rows.len()..self.rows.len() + len;
        self.rows.resize(place.end, Row::zero(vectors));
        self.places.insert((pair.re, pair.ro), place.clone());
        place
    }

    fn of(&self, pair: &RowPair) -> &[Row<V>] {
        &self.rows[self.places[&(pair.re, pair.ro)].clone()]
    }
}

/// Counts tiles, and keeps the memory from one to the next.
pub struct TileCounter<V: Vectors> {
    vectors: V,
    kernel: Kernel<V>,
    dark: Tables<V>,
    light: Tables<V>,
}

impl<V: Vectors> TileCounter<V> {
    pub fn new(vectors: V) -> Self {
        let tables = || Tables { rows: Vec::new(), places: HashMap::new() };
        Self { vectors, kernel: Kernel::new(vectors), dark: tables(), light: tables() }
    }

    /// The weighted sum of dark times light over the tile's cells.
    pub fn count(&mut self, tile: &Tile, audit: &mut Audit, tick: Tick) -> Result<u128, Halt> {
        let light_share = cost::light_share(tile.class);
        self.light.clear_for(tile.pairs.iter().map(|pair| tile.class.odd_limit(pair.re)).sum());
        let calls = tile.calls(Colour::Light);
        for (done, pairs) in calls.iter().enumerate() {
            let mut tick = |part| tick(light_share * (done as f64 + part) / calls.len() as f64);
            self.tabulate(tile, &tile.light, pairs, &mut tick)?;
        }

        let mut value = 0;
        let calls = tile.calls(Colour::Dark);
        for (done, pairs) in calls.iter().enumerate() {
            let mut tick = |part| {
                tick(light_share + (1.0 - light_share) * (done as f64 + part) / calls.len() as f64)
            };
            self.dark.clear();
            self.tabulate(tile, &tile.dark, pairs, &mut tick)?;
            for pair in pairs {
                value += self.weighted_product(tile, pair, audit, &mut || tick(1.0))?;
            }
        }
        Ok(value)
    }

    /// Times one batch of one call for each colour, and scales them up to the tile.
    pub fn sample(
        &mut self,
        tile: &Tile,
        rng: &mut fastrand::Rng,
        tick: Tick,
    ) -> Result<Duration, Halt> {
        let mut total = Duration::ZERO;
        for half in [&tile.light, &tile.dark] {
            let calls = tile.calls(half.colour);
            let pairs = &calls[rng.usize(..calls.len())];
            self.dark.clear();
            self.light.clear();
            let started = Instant::now();
            let (mut requests, batches) = self.start_call(tile, half, pairs, tick)?;
            let tables = if half.colour == Colour::Dark { &mut self.dark } else { &mut self.light };
            // Each colour's time includes half of the multiplication.
            let rows = &tables.rows[..tables.rows.len() / 2];
            black_box(multiply(self.vectors, rows, rows));
            let once = started.elapsed();
            let batch = Batch { number: rng.usize(..batches), of: batches };
            self.kernel.tabulate(half.side(), batch, &mut requests, &mut tables.rows, tick)?;
            total += (once + (started.elapsed() - once) * batches as u32) * calls.len() as u32;
        }
        Ok(total)
    }

    /// Appends zeroed tables for row pairs that share their seeds, and lists those seeds. Returns
    /// the requests for the kernel, and the number of batches.
    fn start_call<'h>(
        &mut self,
        tile: &'h Tile,
        half: &Half,
        pairs: &[&RowPair],
        tick: Tick,
    ) -> Result<(Vec<Request<'h>>, usize), Halt> {
        let tables = if half.colour == Colour::Dark { &mut self.dark } else { &mut self.light };
        let request = |pair: &&RowPair| Request {
            rows: tile.grown_rows(half.colour, pair),
            table: tables.append(self.vectors, pair, tile.class.odd_limit(pair.re)),
        };
        let requests: Vec<Request> = pairs.iter().map(request).collect();
        let seed_rows = tile.seed_rows(half.colour, pairs[0]);
        let lanes = pairs.iter().fold(0, |lanes, pair| lanes | pair.lanes);
        self.kernel.seed(half.side(), seed_rows, &half.lanes, lanes, tick)?;
        let batches = self.kernel.batches(half.side(), &requests);
        Ok((requests, batches))
    }

    fn tabulate(
        &mut self,
        tile: &Tile,
        half: &Half,
        pairs: &[&RowPair],
        tick: Tick,
    ) -> Result<(), Halt> {
        let (mut requests, batches) = self.start_call(tile, half, pairs, tick)?;
        let tables = if half.colour == Colour::Dark { &mut self.dark } else { &mut self.light };
        for number in 0..batches {
            let batch = Batch { number, of: batches };
            let tick = &mut |part| tick((number as f64 + part) / batches as f64);
            self.kernel.tabulate(half.side(), batch, &mut requests, &mut tables.rows, tick)?;
        }
        Ok(())
    }

    /// The value of one row pair, whose two tables are complete.
    fn weighted_product(
        &self,
        tile: &Tile,
        pair: &RowPair,
        audit: &mut Audit,
        tick: &mut dyn FnMut() -> Result<(), Halt>,
    ) -> Result<u128, Halt> {
        let (class, dark, light) = (tile.class, self.dark.of(pair), self.light.of(pair));
        let entries = |lane, co: usize| [dark[co].get(lane), light[co].get(lane)];
        let mut value = 0;
        for run in class.co_runs(pair.re).into_iter().filter(|run| !run.is_empty()) {
            let mut products = multiply(self.vectors, &dark[run.clone()], &light[run.clone()]);
            if products.largest == SATURATED || audit.wants(products.largest) {
                let cells = run.clone().flat_map(|co| ones(pair.lanes).map(move |lane| (co, lane)));
                for (co, lane) in cells {
                    let [d, l] = entries(lane, co);
                    if d.max(l) == SATURATED && d.min(l) > 0 {
                        tick()?;
                        let cell = class.cell(tile.index(pair, lane, co));
                        let exact = |colour| reference::placements(class.size, cell, colour);
                        products.sums[lane] -= u64::from(d) * u64::from(l);
                        products.sums[lane] += exact(Colour::Dark) * exact(Colour::Light);
                    }
                    audit.note_if_largest(tile.index(pair, lane, co), [d, l]);
                }
            }
            for lane in ones(pair.lanes) {
                let weight = class.weight(tile.index(pair, lane, run.start));
                value += u128::from(weight) * u128::from(products.sums[lane]);
            }
        }
        audit.note_at_random(pair.lanes, dark.len(), |lane, co| {
            (tile.index(pair, lane, co), entries(lane, co))
        });
        Ok(value)
    }
}
