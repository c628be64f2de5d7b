//! The kernel: one colour's number of placements, for many cells at once.
//!
//! A *lane* is one choice of even columns, and a vector has one byte for each lane. Given the
//! rows of the queens on even columns, [`Kernel::tabulate`] fills a table for each of several
//! choices of the other rows. A table has a row for each choice of odd columns.
//!
//! 1. `seed` lists each lane's placements on the even columns.
//! 2. `grow` adds the queens on odd columns, all but three, with one list for each set of columns.
//!    Row sets that start with the same rows share these lists, and all that follows up to the tail.
//! 3. `deal` sorts a finished list into its lanes, and `fold` evens out their lengths.
//! 4. `planes` transposes it, so that a placement is one bit of a vector.
//! 5. `tail` counts the ways to add the last three queens, from the planes in `slots`.
//! 6. `multiply` combines the tables of the two colours.

pub mod deal;
pub mod fold;
pub mod geometry;
pub mod grow;
pub mod lanes;
pub mod multiply;
pub mod phases;
pub mod planes;
pub mod seed;
pub mod slots;
pub mod splits;
pub mod table;
pub mod tail;
#[cfg(test)]
mod tests;

use std::ops::Range;

use super::cell::Set;
use crate::bits::ones;
use crate::board::Size;
use crate::method::unit::{Halt, Tick};
use crate::simd::Vectors;
use deal::Dealt;
use fold::Fold;
use geometry::Geometry;
use grow::Lists;
use planes::Slab;
use slots::{Slots, TailRows};
use splits::{Head, Splits};
use table::Row;
use tail::{Tail, Target};

/// The seeds are grown in batches, of which the largest level has about this many placements.
/// A quarter of it is a fifth slower, because the lanes get short. More gains nothing.
const BATCH_PLACEMENTS: usize = 2_000_000;

/// An allowance for the seeds and the lists, with room above the largest that were measured. From
/// n = 29 the seeds alone can take hundreds of megabytes.
pub fn scratch_bytes(size: Size) -> u64 {
    let megabytes = match size.get() {
        ..=18 => 4,
        19..=22 => 30,
        23..=24 => 110,
        25..=28 => 400,
        _ => 1500,
    };
    megabytes * 1_000_000
}

/// One colour of one class.
#[derive(Clone, Copy)]
pub struct Side<'a> {
    pub geometry: &'a Geometry,
    pub splits: &'a Splits,
}

/// The rows of the queens on odd columns, prepared for the kernel.
pub struct GrownRows {
    rows: Vec<usize>,
    tail: TailRows,
}

impl GrownRows {
    pub fn new<V: Vectors>(side: Side, rows: Set) -> Self {
        let rows = side.geometry.grown_rows(rows);
        let tail =
            TailRows::new::<V>(side.geometry, &side.splits.tails, &rows[side.splits.head_len()..]);
        Self { rows, tail }
    }
}

/// A table to fill: for which rows, and where. It covers as many column sets as it is long.
pub struct Request<'a> {
    pub rows: &'a GrownRows,
    pub table: Range<usize>,
}

/// A share of the seeds: in each lane every `of`-th, from `number` on.
#[derive(Clone, Copy)]
pub struct Batch {
    pub number: usize,
    pub of: usize,
}

/// One thread's scratch memory.
pub struct Kernel<V: Vectors> {
    vectors: V,
    seeds: Vec<Vec<u64>>,
    /// The lists after 0, 1, 2, ... grown rows. The last holds one head at a time.
    levels: Vec<Lists>,
    dealt: Dealt<V>,
    slabs: Vec<Slab<V>>,
    slots: Box<Slots>,
}

impl<V: Vectors> Kernel<V> {
    pub fn new(vectors: V) -> Self {
        let seeds = vec![Vec::new(); V::BYTES];
        Self {
            vectors,
            seeds,
            levels: Vec::new(),
            dealt: Dealt::new(vectors),
            slabs: Vec::new(),
            slots: Slots::new(),
        }
    }

    /// Lists the seeds on `rows`, for each lane whose bit is set in `wanted`.
    pub fn seed(
        &mut self,
        side: Side,
        rows: Set,
        lanes: &[Set],
        wanted: u64,
        tick: Tick,
    ) -> Result<(), Halt> {
        let rows = side.geometry.seed_rows(rows);
        self.seeds.iter_mut().for_each(Vec::clear);
        // Otherwise, over a long run, every level would keep the size of its worst batch.
        self.levels.iter_mut().for_each(|level| level.release_beyond(BATCH_PLACEMENTS));
        for lane in ones(wanted) {
            let tag = (lane as u64).unbounded_shl(u64::BITS - side.geometry.tag_bits());
            seed::seed(&rows, lanes[lane], tag, &mut self.seeds[lane]);
            if self.seeds[lane].len() > 10_000 {
                tick(0.0)?;
            }
        }
        Ok(())
    }

    /// Into how many batches the seeds must be cut, found by growing a few of them.
    pub fn batches(&mut self, side: Side, requests: &[Request]) -> usize {
        // The seeds of the longest lane that are tried. Lanes not much longer need no batches.
        const PILOT: usize = 8;
        let seeds: usize = self.seeds.iter().map(Vec::len).sum();
        let longest = self.seeds.iter().map(Vec::len).max().unwrap_or(0);
        if longest <= 8 * PILOT {
            return 1;
        }
        self.load_batch(side, Batch { number: 0, of: longest / PILOT });
        let inner = side.splits.head_len().saturating_sub(1);
        self.grow(side, &requests[0].rows.rows, 0..inner, usize::MAX);
        let largest = self.levels[..=inner].iter().map(Lists::placements).max().unwrap_or(0);
        (largest * seeds / self.levels[0].placements()).div_ceil(BATCH_PLACEMENTS).clamp(1, longest)
    }

    /// Makes one batch of the seeds the lists of level 0.
    fn load_batch(&mut self, side: Side, Batch { number, of }: Batch) {
        if self.levels.len() < side.splits.levels.len() {
            self.levels.resize_with(side.splits.levels.len(), Lists::default);
        }
        let groups = self.seeds.chunks(1 << side.geometry.tag_bits());
        self.levels[0].reset(groups.len());
        for group in groups {
            self.levels[0]
                .push(group.iter().flat_map(|lane| lane.iter().copied().skip(number).step_by(of)));
        }
    }

    /// Grows level j + 1 from level j by `rows[j]`, for each j in `from`.
    fn grow(&mut self, side: Side, rows: &[usize], from: Range<usize>, limit: usize) {
        for level in from {
            let [parents, children, ..] = &mut self.levels[level..] else { unreachable!() };
            let row = side.geometry.grown_squares(rows[level]);
            children.grow(self.vectors, parents, &side.splits.levels[level + 1], row, limit);
        }
    }

    /// Adds the placements that grow from one batch of the seeds to the requested tables.
    pub fn tabulate(
        &mut self,
        side: Side,
        batch: Batch,
        requests: &mut [Request],
        tables: &mut [Row<V>],
        tick: Tick,
    ) -> Result<(), Halt> {
        let (splits, head_len) = (side.splits, side.splits.head_len());
        let inner = head_len.saturating_sub(1);
        let widest = |requests: &[Request]| {
            requests.iter().map(|request| request.table.len()).max().unwrap_or(0)
        };
        self.load_batch(side, batch);
        requests.sort_unstable_by_key(|request| &request.rows.rows);

        let (mut grown, mut done): (&[usize], _) = (&[], 0);
        for sharers in requests.chunk_by(|a, b| a.rows.rows[..head_len] == b.rows.rows[..head_len])
        {
            tick(done as f64 / requests.len() as f64)?;
            done += sharers.len();
            let rows = &sharers[0].rows.rows;
            let shared = rows.iter().zip(grown).take_while(|(a, b)| a == b).count();
            self.grow(side, rows, shared..inner, widest(requests));
            grown = rows;

            let limit = widest(sharers);
            let targets: Vec<Target> = sharers
                .iter()
                .map(|r| Target { rows: &r.rows.tail, table: r.table.clone() })
                .collect();
            for head in splits.levels[head_len].iter().filter(|head| head.first_rank < limit) {
                if head_len > 0 {
                    self.grow_last(side, head, rows[inner]);
                }
                self.finish(side, head, &targets, tables);
            }
        }
        Ok(())
    }

    /// Grows the list of one complete head. It is used at once, while it is in the cache.
    fn grow_last(&mut self, side: Side, head: &Head, row: usize) {
        let [.., parents, list] = &mut self.levels[..=side.splits.head_len()] else {
            unreachable!()
        };
        let squares = side.geometry.grown_squares(row);
        list.grow(self.vectors, parents, std::slice::from_ref(head), squares, usize::MAX);
    }

    /// Counts the tails of one head, whose list has been grown.
    fn finish(&mut self, side: Side, head: &Head, targets: &[Target], tables: &mut [Row<V>]) {
        let Side { geometry, splits } = side;
        let list = &self.levels[splits.head_len()];
        if splits.tail_len == 0 {
            // No queen stands on an odd column, so the seeds are the placements.
            self.dealt.deal(list, geometry.tag_bits());
            for lane in 0..V::BYTES {
                targets.iter().for_each(|target| {
                    tables[target.table.start].add_to_lane(lane, self.dealt.len(lane))
                });
            }
            self.dealt.rows(list.placements()).fill(lanes::VACANT);
        } else if list.placements() > 0 {
            self.dealt.deal(list, geometry.tag_bits());
            let fold = Fold::apply(self.vectors, &mut self.dealt);
            let slabs = (fold.slices() * V::COUNTED_BITS).div_ceil(8);
            if self.slabs.len() < slabs {
                self.slabs.resize(slabs, [fearless_simd::SimdBase::splat(self.vectors, 0); 64]);
            }
            let slabs = &mut self.slabs[..slabs];
            planes::transpose(
                self.vectors,
                self.dealt.rows(8 * slabs.len()),
                slabs,
                geometry.diagonal_bits(),
            );
            Tail { vectors: self.vectors, slabs, fold: &fold, head, targets }
                .count(&mut self.slots, tables);
        }
    }
}
