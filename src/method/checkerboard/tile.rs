//! A tile: some even rows, some odd rows and one vector of even columns, with all odd columns.
//!
//! Dark shares its lists between the odd rows, and light between the even rows. So the light tables
//! of a whole tile are built first and stored, and each dark table is used as soon as it is built.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::audit::Audit;
use super::bound::Slack;
use super::cell::{Colour, Lines, Set};
use super::class::{Class, Index};
use super::kernel::geometry::Geometry;
use super::kernel::multiply::multiply;
use super::kernel::table::{Row, SATURATED};
use super::kernel::{GrownRows, Kernel, Request, Side};
use super::layout::Block;
use super::prepared::Prepared;
use super::{cost, reference};
use crate::bits::ones;
use crate::method::unit::{Halt, Route, Tick};
use crate::simd::Vectors;

/// One choice of rows, with the lanes that the symmetries keep and the bound does not rule out.
struct RowPair {
    re: usize,
    ro: usize,
    lanes: u64,
}

/// The lane of a tile's `at`-th choice of even columns. Neighbours have lists of like length, and
/// folding cannot move placements from one block of a vector to another, so the blocks take turns.
/// They take two each, since a set's complement may follow it.
fn lane_of<V: Vectors>(at: usize) -> usize {
    let blocks = V::BYTES / V::REACH;
    at / 2 % blocks * V::REACH + at / 2 / blocks * 2 + at % 2
}

/// One colour of a tile.
struct Half<'a> {
    colour: Colour,
    geometry: Geometry,
    prepared: &'a Prepared,
    /// Each lane's even columns.
    lanes: Vec<Set>,
    /// For each odd row set (dark) or even row set (light) of the tile.
    grown: Vec<GrownRows>,
}

impl Half<'_> {
    fn side(&self) -> Side<'_> {
        Side { geometry: &self.geometry, splits: self.prepared.splits(self.colour) }
    }
}

/// The work that a tile needs.
pub struct Tile<'a> {
    class: &'a Class,
    block: Block,
    ce_of_lane: Vec<usize>,
    pairs: Vec<RowPair>,
    dark: Half<'a>,
    light: Half<'a>,
}

impl<'a> Tile<'a> {
    /// Lays out a block of at most one vector's lanes, or finds that all its cells are empty.
    pub fn new<V: Vectors>(
        class: &'a Class,
        prepared: &'a Prepared,
        block: Block,
        route: Route,
    ) -> Option<Self> {
        let odd = &prepared.odd_moments[..class.odd_limit(block.re.end - 1)];
        let best_of =
            |&even| odd.iter().fold(Slack::NONE, |best, &odd| best.max(Slack::new(even, odd)));
        let lane_slacks: Vec<Slack> =
            prepared.even_moments[block.ce.clone()].iter().map(best_of).collect();

        let pairs = block.row_pairs(class).map(|(re, ro)| {
            let rows = Slack::new(prepared.even_moments[class.even_rows(re)], odd[ro]);
            let kept = lane_slacks.iter().take(block.kept_ce(class, re).len());
            let lanes = kept
                .enumerate()
                .map(|(at, &best)| u64::from(rows.admits(best)) << lane_of::<V>(at))
                .sum();
            RowPair { re, ro, lanes }
        });
        let pairs: Vec<RowPair> = pairs.filter(|pair| pair.lanes != 0).collect();
        if pairs.is_empty() {
            return None;
        }

        let mut ce_of_lane = vec![block.ce.start; V::BYTES];
        block.ce.clone().enumerate().for_each(|(at, ce)| ce_of_lane[lane_of::<V>(at)] = ce);
        let half = |colour| {
            let own = |set| Lines { even: set, odd: set }.of(colour, class.size);
            let lanes = ce_of_lane.iter().map(|&ce| own(class.even_sets[ce]).even).collect();
            let geometry = Geometry::new(class.size, colour, route);
            let side = Side { geometry: &geometry, splits: prepared.splits(colour) };
            let prepare = |rows| GrownRows::new::<V>(side, rows);
            let grown = match colour {
                Colour::Dark => {
                    class.odd_sets[block.ro.clone()].iter().copied().map(prepare).collect()
                }
                Colour::Light => block
                    .re
                    .clone()
                    .map(|re| prepare(own(class.even_sets[class.even_rows(re)]).even))
                    .collect(),
            };
            Half { colour, geometry, prepared, lanes, grown }
        };
        Some(Self {
            class,
            pairs,
            dark: half(Colour::Dark),
            light: half(Colour::Light),
            block,
            ce_of_lane,
        })
    }

    /// The calls to the kernel that one colour needs: the row pairs that share their seeds.
    fn calls(&self, colour: Colour) -> Vec<Vec<&RowPair>> {
        let seeded = |pair: &RowPair| if colour == Colour::Dark { pair.re } else { pair.ro };
        let mut pairs: Vec<&RowPair> = self.pairs.iter().collect();
        pairs.sort_by_key(|pair| seeded(pair));
        pairs.chunk_by(|a, b| seeded(a) == seeded(b)).map(<[_]>::to_vec).collect()
    }

    fn index(&self, pair: &RowPair, lane: usize, co: usize) -> Index {
        Index { re: pair.re, ro: pair.ro, ce: self.ce_of_lane[lane], co }
    }

    /// The position of a row pair in the tile.
    fn slot(&self, pair: &RowPair) -> usize {
        (pair.re - self.block.re.start) * self.block.ro.len() + pair.ro - self.block.ro.start
    }
}

/// Tables, end to end, and where each row pair's is.
struct Tables<V: Vectors> {
    rows: Vec<Row<V>>,
    by_slot: Vec<Range<usize>>,
}

impl<V: Vectors> Tables<V> {
    fn reset(&mut self, tile: &Tile) {
        self.rows.clear();
        self.by_slot.resize(tile.block.re.len() * tile.block.ro.len(), 0..0);
    }

    fn of(&self, tile: &Tile, pair: &RowPair) -> &[Row<V>] {
        &self.rows[self.by_slot[tile.slot(pair)].clone()]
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
        let tables = || Tables { rows: Vec::new(), by_slot: Vec::new() };
        Self { vectors, kernel: Kernel::new(vectors), dark: tables(), light: tables() }
    }

    /// The weighted sum of dark times light over the tile's cells.
    pub fn count(&mut self, tile: &Tile, audit: &mut Audit, tick: Tick) -> Result<u128, Halt> {
        let light_share = cost::light_share(tile.class);
        self.light.reset(tile);
        // Doubling as it fills would hold the old and the new tables at once.
        self.light
            .rows
            .reserve_exact(tile.pairs.iter().map(|pair| tile.class.odd_limit(pair.re)).sum());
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
            self.dark.reset(tile);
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
            self.dark.reset(tile);
            self.light.reset(tile);
            let started = Instant::now();
            let (mut requests, batches) = self.start_call(tile, half, pairs, tick)?;
            let tables = if half.colour == Colour::Dark { &mut self.dark } else { &mut self.light };
            std::hint::black_box(multiply(
                self.vectors,
                &tables.rows,
                &tables.rows[..tables.rows.len() / 2],
            ));
            let once = started.elapsed();
            let batch = (rng.usize(..batches), batches);
            self.kernel.tabulate(half.side(), batch, &mut requests, &mut tables.rows, tick)?;
            total += (once + (started.elapsed() - once) * batches as u32) * calls.len() as u32;
        }
        Ok(total)
    }

    /// Appends zeroed tables for row pairs that share their seeds, and lists those seeds. Returns
    /// the requests for the kernel, and the number of batches.
    fn start_call<'h>(
        &mut self,
        tile: &Tile,
        half: &'h Half,
        pairs: &[&RowPair],
        tick: Tick,
    ) -> Result<(Vec<Request<'h>>, usize), Halt> {
        let rows =
            tile.class.cell(tile.index(pairs[0], 0, 0)).rows.of(half.colour, tile.class.size);
        let (tables, seed_rows) = match half.colour {
            Colour::Dark => (&mut self.dark, rows.even),
            Colour::Light => (&mut self.light, rows.odd),
        };
        let requests = pairs.iter().map(|pair| {
            let table = tables.rows.len()..tables.rows.len() + tile.class.odd_limit(pair.re);
            tables.rows.resize(table.end, Row::zero(self.vectors));
            tables.by_slot[tile.slot(pair)] = table.clone();
            let grown = match half.colour {
                Colour::Dark => pair.ro - tile.block.ro.start,
                Colour::Light => pair.re - tile.block.re.start,
            };
            Request { rows: &half.grown[grown], table }
        });
        let requests: Vec<Request> = requests.collect();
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
        for batch in 0..batches {
            let mut tick = |part| tick((batch as f64 + part) / batches as f64);
            self.kernel.tabulate(
                half.side(),
                (batch, batches),
                &mut requests,
                &mut tables.rows,
                &mut tick,
            )?;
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
        let (class, dark, light) =
            (tile.class, self.dark.of(tile, pair), self.light.of(tile, pair));
        let entries = |lane, co: usize| [dark[co].get(lane), light[co].get(lane)];
        let mut value = 0;
        for run in class.co_runs(pair.re).into_iter().filter(|run| !run.is_empty()) {
            let mut products = multiply(self.vectors, &dark[run.clone()], &light[run.clone()]);
            if products.largest == SATURATED || audit.wants(products.largest) {
                for (co, lane) in
                    run.clone().flat_map(|co| ones(pair.lanes).map(move |lane| (co, lane)))
                {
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
