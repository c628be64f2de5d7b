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
use super::kernel::multiply::{Factor, multiply};
use super::kernel::request::Request;
use super::kernel::table::{Row, SATURATED};
use super::kernel::{Batch, Kernel};
use super::tile::{Call, OwnRows, RowPair, Tile, TileColour};
use super::{cost, reference};
use crate::bits::ones;
use crate::method::unit::{Halt, Tick};
use crate::simd::{Vectors, vectorized};

/// The most memory that the tables keep beyond their need. The classes with the longest lists have
/// small tables, so giving the rest back lowers the peak. Nor do they shrink below this: glibc
/// puts blocks of up to 32 MiB on its heap, where they stay resident after they are freed.
const SPARE_BYTES: usize = 33 << 20;

/// Tables, end to end, and where each is.
struct Tables<V: Vectors> {
    rows: Vec<Row<V>>,
    places: HashMap<OwnRows, Range<usize>>,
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
        let (room, spare) = (self.rows.capacity(), SPARE_BYTES / size_of::<Row<V>>());
        if !(rows..=rows + spare).contains(&room) {
            self.rows = Vec::new();
            self.rows.reserve_exact(rows.max(room.min(spare)));
        }
    }

    /// Appends a table of zeros, and returns its place.
    fn append(&mut self, vectors: V, rows: OwnRows, len: usize) -> Range<usize> {
        let place = self.rows.len()..self.rows.len() + len;
        let all = &mut self.rows;
        // Outside this block the zeros would be copied 16 bytes at a time.
        vectorized!(vectors, all.extend((0..len).map(|_| Row::zero(vectors))));
        self.places.insert(rows, place.clone());
        place
    }

    /// A row pair's table, with its rows by `co`.
    fn factor<'a>(&'a self, own: &'a TileColour, pair: &RowPair) -> Factor<'a, V> {
        Factor { table: &self.rows[self.places[&own.rows(pair)].clone()], rows: &own.shape.row_of }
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
        let calls = tile.calls(&tile.light);
        self.light.clear_for(calls.iter().flat_map(|call| &call.tables).map(|&(_, len)| len).sum());
        for (done, call) in calls.iter().enumerate() {
            let mut tick = |part| tick(light_share * (done as f64 + part) / calls.len() as f64);
            self.tabulate(&tile.light, call, &mut tick)?;
        }

        let mut value = 0;
        let calls = tile.calls(&tile.dark);
        for (done, call) in calls.iter().enumerate() {
            let mut tick = |part| {
                tick(light_share + (1.0 - light_share) * (done as f64 + part) / calls.len() as f64)
            };
            self.dark.clear();
            self.tabulate(&tile.dark, call, &mut tick)?;
            for pair in &call.pairs {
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
        for own in [&tile.light, &tile.dark] {
            let calls = tile.calls(own);
            let call = &calls[rng.usize(..calls.len())];
            self.dark.clear();
            self.light.clear();
            let started = Instant::now();
            let (requests, batches) = self.start_call(own, call, tick)?;
            let tables = if own.colour == Colour::Dark { &mut self.dark } else { &mut self.light };
            // Each colour's time includes half of the multiplication.
            for pair in call.pairs.iter().step_by(2) {
                let run = 0..tile.class.co_limit(pair.re);
                black_box(multiply(self.vectors, [tables.factor(own, pair); 2], run));
            }
            let once = started.elapsed();
            let batch = Batch { number: rng.usize(..batches), of: batches };
            self.kernel.tabulate(own.layout(), batch, &requests, &mut tables.rows, tick)?;
            total += (once + (started.elapsed() - once) * batches as u32) * calls.len() as u32;
        }
        Ok(total)
    }

    /// Appends a call's zeroed tables, and lists its seeds. Returns the requests for the kernel,
    /// and the number of batches.
    fn start_call(
        &mut self,
        own: &TileColour,
        call: &Call,
        tick: Tick,
    ) -> Result<(Vec<Request>, usize), Halt> {
        let tables = if own.colour == Colour::Dark { &mut self.dark } else { &mut self.light };
        let targets: Vec<_> = call.tables.iter().map(|(rows, _)| rows.grown).collect();
        let places = call.tables.iter().map(|&(rows, len)| tables.append(self.vectors, rows, len));
        let requests = own.requester.requests::<V>(own.layout(), call.seed_rows, &targets, places);
        self.kernel.seed(own.layout(), call.seed_rows, &own.lanes, call.lanes, tick)?;
        let batches = self.kernel.batches(own.layout(), &requests);
        Ok((requests, batches))
    }

    fn tabulate(&mut self, own: &TileColour, call: &Call, tick: Tick) -> Result<(), Halt> {
        let (requests, batches) = self.start_call(own, call, tick)?;
        let tables = if own.colour == Colour::Dark { &mut self.dark } else { &mut self.light };
        for number in 0..batches {
            let batch = Batch { number, of: batches };
            let tick = &mut |part| tick((number as f64 + part) / batches as f64);
            self.kernel.tabulate(own.layout(), batch, &requests, &mut tables.rows, tick)?;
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
        let class = tile.class;
        let factors = [self.dark.factor(&tile.dark, pair), self.light.factor(&tile.light, pair)];
        let entries = |lane, co| factors.map(|factor| factor.row(co).get(lane));
        let mut value = 0;
        for run in class.co_runs(pair.re).into_iter().filter(|run| !run.is_empty()) {
            let mut products = multiply(self.vectors, factors, run.clone());
            let to_beat = audit.largest_entry();
            let is_notable = |entry: u16| entry == SATURATED || Some(entry) > to_beat;
            if is_notable(products.largest) {
                let rows = run.clone().filter(|&co| {
                    factors.iter().any(|factor| is_notable(factor.row(co).largest()))
                });
                for (co, lane) in rows.flat_map(|co| ones(pair.lanes).map(move |lane| (co, lane))) {
                    let [d, l] = entries(lane, co);
                    if d.max(l) == SATURATED && d.min(l) > 0 {
                        tick()?;
                        let cell = class.cell(tile.index(pair, lane, co));
                        let exact = |colour| reference::placements(class.squares, cell, colour);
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
        audit.note_at_random(pair.lanes, class.co_limit(pair.re), |lane, co| {
            (tile.index(pair, lane, co), entries(lane, co))
        });
        Ok(value)
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    #[test]
    fn tables_keep_their_memory_unless_far_too_much() {
        let mut tables = TileCounter::new(Fallback::new()).light;
        let spare = SPARE_BYTES / size_of::<Row<Fallback>>();
        for (rows, room) in
            [(5, 5), (spare + 9, spare + 9), (9, spare + 9), (8, spare), (20, spare)]
        {
            tables.clear_for(rows);
            assert_eq!(tables.rows.capacity(), room);
        }
    }
}
