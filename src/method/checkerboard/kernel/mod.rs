//! The kernel: one colour's number of placements, for many cells at once.
//!
//! Read `plain.rs` first. It has the same phases in short scalar code, and the tests compare each with
//! its twin here. Each phase's file then says how it departs from that, and why.
//!
//! A *lane* is one choice of even columns. Given the rows of the queens on even columns,
//! [`Kernel::tabulate`] fills a table for each of several choices of the other rows, its *targets*.
//! A table has a row for each choice of odd columns, and in that an entry for each lane.
//!
//! | Phase | Makes |
//! |---|---|
//! | [`seed`] | each lane's placements on the even columns |
//! | [`grow`] | from those, a list for each *head*: a set of odd columns for all rows but three |
//! | [`prune`] | such a list without the placements that cannot be completed |
//! | [`deal`] | the list, sorted into its lanes |
//! | [`stack`] | passes over that, in which few places are vacant |
//! | [`planes`] | a pass in which a placement is one bit |
//! | [`tail`] | the ways to add the last three queens, in the tables |
//! | [`multiply`] | the sum of dark times light |
//!
//! # Layouts
//!
//! A **placement** is the diagonals that its queens take, and its lane. See [`geometry`].
//!
//! ```text
//! bit 63      58        2d             d              0       d is n - 2 to n
//!     | tag    | unused | falling      | rising       |
//! ```
//!
//! **Dealt** placements lie lane after lane. A *card* is as many of them as one byte can count: four
//! with AVX2, and else eight.
//!
//! ```text
//! | lane 0: card 0, card 1, ..., vacant card | lane 1: card 0, ..., vacant card | ...
//! ```
//!
//! A **pass** has a few *slices*, each with one card in each byte of a vector. They form two *tiers*.
//! In a tier, a byte holds a *pile* of one lane's cards, and a long lane has several piles: its
//! *layers*. Here lanes a, b, c and d have 7, 2, 0 and 3 cards.
//!
//! ```text
//!            byte  0   1   2   3
//! deep    slice 0  a0  a2  b0  d0
//!         slice 1  a1  a3  b1  d1
//! shallow slice 2  a4  a5  a6  d2
//! ```
//!
//! A **plane** is one diagonal's bit of every placement in a slice, and a *slab* is a plane for each
//! diagonal. With AVX2 two slices share a slab, one in each nibble.
//!
//! ```text
//! slab[diagonal], byte b, bit k  =  bit `diagonal` of the k-th placement in byte b's card
//! ```
//!
//! A **slot** has the placements that leave a square safe, or a pair of squares, for each slice in turn.
//!
//! ```text
//! | zero | (0,0) | (0,1) | ... | (0,16) | (1,0) | ...      (k,k): column k of the last row
//!                   |                                      (j,k): j and k of the two before it
//!                   slice 0, slice 1, ...
//! ```

pub mod agenda;
pub mod deal;
pub mod geometry;
pub mod grow;
pub mod lanes;
pub mod multiply;
pub mod orders;
#[cfg(test)]
mod phase_tests;
pub mod phases;
#[cfg(test)]
mod plain;
pub mod planes;
pub mod prune;
pub mod seed;
pub mod slots;
pub mod splits;
pub mod stack;
pub mod table;
pub mod tail;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::SimdBase;

use super::cell::Set;
use crate::bits::ones;
use crate::board::Size;
use crate::method::unit::{Halt, Tick};
use crate::simd::Vectors;
use agenda::Agenda;
use deal::Dealt;
use geometry::Geometry;
use grow::Lists;
use orders::TailRows;
use planes::{SLAB_ROWS, Slab};
use prune::Pruner;
use slots::Slots;
use splits::{Head, Splits};
use stack::{Pass, Stock, max_slices};
use table::Row;
use tail::{Tail, Target};

/// The seeds are grown in batches, of which the largest level has about this many placements.
/// A quarter of it is a fifth slower, because the lanes get short. More gains nothing.
const BATCH_PLACEMENTS: usize = 2_000_000;

/// Seeding a lane with this many placements takes long enough to look at the clock.
const SEEDS_PER_TICK: usize = 10_000;

/// An estimate for the seeds and the lists, with room above the largest that were measured. It is no
/// bound. From n = 29 the seeds alone can take hundreds of megabytes.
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

/// One colour of one class: where its squares lie in a placement, and how its column sets split.
#[derive(Clone, Copy)]
pub struct ColourLayout<'a> {
    pub geometry: &'a Geometry,
    pub splits: &'a Splits,
}

/// The rows of the queens on odd columns, prepared for the kernel.
pub struct GrownRows {
    rows: Vec<usize>,
    tail: TailRows,
}

impl GrownRows {
    pub fn new<V: Vectors>(layout: ColourLayout, rows: Set) -> Self {
        let rows = layout.geometry.grown_rows(rows);
        let tail = TailRows::new::<V>(
            layout.geometry,
            &layout.splits.tails,
            &rows[layout.splits.head_len()..],
        );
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
    pass: Pass<V>,
    slots: Box<Slots>,
    agenda: Agenda,
}

impl<V: Vectors> Kernel<V> {
    pub fn new(vectors: V) -> Self {
        let seeds = vec![Vec::new(); V::BYTES];
        Self {
            vectors,
            seeds,
            levels: Vec::new(),
            dealt: Dealt::new(vectors),
            slabs: vec![
                [SimdBase::splat(vectors, 0); _];
                (max_slices::<V>() * V::COUNTED_BITS).div_ceil(SLAB_ROWS)
            ],
            pass: Pass::new(vectors),
            slots: Slots::new(),
            agenda: Agenda::default(),
        }
    }

    /// Lists the seeds on `rows`, for each lane whose bit is set in `wanted`.
    pub fn seed(
        &mut self,
        layout: ColourLayout,
        rows: Set,
        lanes: &[Set],
        wanted: u64,
        tick: Tick,
    ) -> Result<(), Halt> {
        let rows = layout.geometry.seed_rows(rows);
        self.seeds.iter_mut().for_each(Vec::clear);
        // Otherwise, over a long run, every level would keep the size of its worst batch.
        self.levels.iter_mut().for_each(|level| level.release_beyond(BATCH_PLACEMENTS));
        for lane in ones(wanted) {
            seed::seed(&rows, lanes[lane], layout.geometry.tag(lane), &mut self.seeds[lane]);
            if self.seeds[lane].len() > SEEDS_PER_TICK {
                tick(0.0)?;
            }
        }
        Ok(())
    }

    /// Into how many batches the seeds must be cut, found by growing a few of them.
    pub fn batches(&mut self, layout: ColourLayout, requests: &[Request]) -> usize {
        // The seeds of the longest lane that are tried. Lanes not much longer need no batches.
        const PILOT: usize = 8;
        const UNBATCHED: usize = 8 * PILOT;
        let seeds: usize = self.seeds.iter().map(Vec::len).sum();
        let longest = self.seeds.iter().map(Vec::len).max().unwrap_or(0);
        if longest <= UNBATCHED {
            return 1;
        }
        self.load_batch(layout, Batch { number: 0, of: longest / PILOT });
        let inner = layout.splits.head_len().saturating_sub(1);
        self.grow(layout, &requests[0].rows.rows, 0..inner, usize::MAX);
        let largest = self.levels[..=inner].iter().map(Lists::placements).max().unwrap_or(0);
        (largest * seeds / self.levels[0].placements()).div_ceil(BATCH_PLACEMENTS).clamp(1, longest)
    }

    /// Makes one batch of the seeds the lists of level 0.
    fn load_batch(&mut self, layout: ColourLayout, Batch { number, of }: Batch) {
        if self.levels.len() < layout.splits.levels.len() {
            self.levels.resize_with(layout.splits.levels.len(), Lists::default);
        }
        let groups = self.seeds.chunks(1 << layout.geometry.tag_bits());
        self.levels[0].reset(groups.len());
        for group in groups {
            self.levels[0]
                .push(group.iter().flat_map(|lane| lane.iter().copied().skip(number).step_by(of)));
        }
    }

    /// Grows level j + 1 from level j by `rows[j]`, for each j in `from`.
    fn grow(&mut self, layout: ColourLayout, rows: &[usize], from: Range<usize>, limit: usize) {
        for level in from {
            let [parents, children, ..] = &mut self.levels[level..] else { unreachable!() };
            let row = layout.geometry.grown_squares(rows[level]);
            children.grow(self.vectors, parents, &layout.splits.levels[level + 1], row, limit);
        }
    }

    /// Adds the placements that grow from one batch of the seeds to the requested tables.
    pub fn tabulate(
        &mut self,
        layout: ColourLayout,
        batch: Batch,
        requests: &mut [Request],
        tables: &mut [Row<V>],
        tick: Tick,
    ) -> Result<(), Halt> {
        let (splits, head_len) = (layout.splits, layout.splits.head_len());
        let inner = head_len.saturating_sub(1);
        let widest = |requests: &[Request]| {
            requests.iter().map(|request| request.table.len()).max().unwrap_or(0)
        };
        self.load_batch(layout, batch);
        requests.sort_unstable_by_key(|request| &request.rows.rows);

        let (mut grown, mut done): (&[usize], _) = (&[], 0);
        for sharers in requests.chunk_by(|a, b| a.rows.rows[..head_len] == b.rows.rows[..head_len])
        {
            tick(done as f64 / requests.len() as f64)?;
            done += sharers.len();
            let rows = &sharers[0].rows.rows;
            let shared = rows.iter().zip(grown).take_while(|(a, b)| a == b).count();
            self.grow(layout, rows, shared..inner, widest(requests));
            grown = rows;

            let limit = widest(sharers);
            let targets: Vec<Target> = sharers
                .iter()
                .map(|r| Target { rows: &r.rows.tail, table: r.table.clone() })
                .collect();
            let tail_rows =
                |request: &Request| request.rows.rows[head_len..].iter().map(|row| 1 << row).sum();
            let pruner = Pruner::new(layout.geometry, sharers.iter().map(tail_rows));
            for head in splits.levels[head_len].iter().filter(|head| head.first_rank < limit) {
                if head_len > 0 {
                    self.grow_last(layout, head, rows[inner]);
                    pruner.prune(self.vectors, &mut self.levels[head_len], head.free);
                }
                self.finish(layout, head, &targets, tables);
            }
        }
        Ok(())
    }

    /// Grows the list of one complete head. It is used at once, while it is in the cache.
    fn grow_last(&mut self, layout: ColourLayout, head: &Head, row: usize) {
        let [.., parents, list] = &mut self.levels[..=layout.splits.head_len()] else {
            unreachable!()
        };
        let squares = layout.geometry.grown_squares(row);
        list.grow(self.vectors, parents, std::slice::from_ref(head), squares, usize::MAX);
    }

    /// Counts the tails of one head, whose list has been grown.
    fn finish(
        &mut self,
        layout: ColourLayout,
        head: &Head,
        targets: &[Target],
        tables: &mut [Row<V>],
    ) {
        let ColourLayout { geometry, splits } = layout;
        let list = &self.levels[splits.head_len()];
        if list.placements() == 0 {
            return;
        }
        let Self { vectors, dealt, pass, slabs, slots, agenda, .. } = self;
        dealt.deal(list, geometry.tag_bits());
        if splits.tail_len == 0 {
            // No queen stands on an odd column, so the seeds are the placements.
            for target in targets {
                (0..V::BYTES)
                    .for_each(|lane| tables[target.table.start].add_to_lane(lane, dealt.len(lane)));
            }
            return;
        }
        let limit = targets.iter().map(|target| target.table.len()).max().unwrap_or(0);
        let gaps: u32 = targets.iter().fold(0, |gaps, target| gaps | 1 << target.rows.gap);
        ones(gaps).for_each(|gap| agenda.sort(head, &splits.tails, limit, gap));
        let mut stock = Stock::new(*vectors, dealt);
        let mut has_more = true;
        while has_more {
            has_more = stock.take(pass);
            planes::transpose(*vectors, dealt, pass, slabs, geometry.diagonal_bits());
            Tail { vectors: *vectors, slabs, pass, head, agenda, targets }.count(slots, tables);
        }
    }
}
