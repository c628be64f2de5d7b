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
//! | [`cover`] | an order for each target's rows, so that few short lists serve them all |
//! | [`seed`] | each lane's placements on the even columns |
//! | [`grow`] | from those, a list for each *head*: a set of odd columns for all rows but three |
//! | [`deal`] | that list, lane by lane, while it grows |
//! | [`prune`] | the list without the placements that cannot be completed |
//! | [`stack`] | passes over that, in which few places are vacant |
//! | [`planes`] | a pass in which a placement is one bit |
//! | [`tail`] | the ways to add the last three queens, in the tables |
//! | [`multiply`] | the sum of dark times light |
//!
//! Beside them, [`ahead`] fetches what the next head and the next target will read.
//!
//! # Layouts
//!
//! A **placement** is the diagonals that its queens take. See [`geometry`].
//!
//! ```text
//! bit 63           32             0
//!     | falling     | rising      |
//! ```
//!
//! **Dealt** placements lie lane after lane. A *card* is as many of them as one byte can count: four
//! with AVX2, and else eight.
//!
//! ```text
//! | lane 0: card 0, card 1, ..., vacant card | lane 1: card 0, ..., vacant card | ...
//! ```
//!
//! A stored **list** has the same placements in whole vectors, each with the number of its lane. The lanes
//! take turns. Here a vector holds two placements, and lanes a, b and c have 5, 1 and 4.
//!
//! ```text
//! | a0 a1 | b0 vacant | c0 c1 | a2 a3 | c2 c3 | a4 vacant |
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
pub mod ahead;
pub mod cover;
pub mod deal;
pub mod geometry;
pub mod grow;
pub mod lanes;
pub mod lists;
pub mod multiply;
pub mod orders;
#[cfg(test)]
mod phase_tests;
pub mod phases;
#[cfg(test)]
mod plain;
pub mod planes;
pub mod prune;
pub mod request;
pub mod seed;
pub mod slots;
pub mod splits;
pub mod stack;
pub mod step;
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
use crate::simd::{Vectors, vectorized};
use agenda::Agenda;
use ahead::ReadAhead;
use deal::Dealt;
use geometry::Geometry;
use lists::{Lists, Room};
use planes::{SLAB_ROWS, Slab};
use prune::Pruner;
use request::Request;
use slots::Slots;
use splits::{Head, Splits};
use stack::{Pass, Stock, max_slices};
use table::Row;
use tail::Tail;

/// The seeds are grown in batches, of which the largest level has about this many placements.
/// Larger boards spread them over more heads, and short lanes are slow.
fn batch_placements(size: Size) -> usize {
    if size.get() <= 24 { 2_000_000 } else { 7_000_000 }
}

/// All levels together seldom hold over four batches' placements, and hardly ever eight.
fn list_room(size: Size) -> Room {
    let batch = batch_placements(size) * size_of::<u64>();
    Room { reserved: (8 * batch).min(scratch_bytes(size) as usize), kept: 4 * batch }
}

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
    /// The list of a complete head is not among these. It is only dealt.
    lists: Lists<V>,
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
            lists: Lists::new(),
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
        self.lists.clear(list_room(layout.geometry.size));
        for lane in ones(wanted) {
            seed::seed(&rows, lanes[lane], 0, &mut self.seeds[lane]);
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
        self.load_batch(Batch { number: 0, of: longest / PILOT });
        let inner = layout.splits.head_len().saturating_sub(1);
        let bulkiest =
            requests.iter().max_by(|a, b| a.bulk.total_cmp(&b.bulk)).expect("a call has a table");
        self.grow(layout, requests, &bulkiest.rows, 0..inner);
        let levels: Vec<usize> = self.lists.placements().collect();
        let expected = levels.iter().max().unwrap_or(&0) * seeds / levels[0];
        expected.div_ceil(batch_placements(layout.geometry.size)).clamp(1, longest)
    }

    /// Makes one batch of the seeds the lists of level 0.
    fn load_batch(&mut self, Batch { number, of }: Batch) {
        self.dealt.open(self.seeds.iter().map(Vec::len).max().unwrap_or(0).div_ceil(of));
        for (lane, seeds) in self.seeds.iter().enumerate() {
            self.dealt.extend(lane, seeds.iter().copied().skip(number).step_by(of));
        }
        let Self { vectors, dealt, lists, .. } = self;
        lists.start_level(0);
        vectorized!(*vectors, {
            dealt.close();
            lists.push(*vectors, dealt);
        });
    }

    /// Grows level j + 1 from level j by `rows[j]`, for each j in `from`.
    fn grow(
        &mut self,
        layout: ColourLayout,
        requests: &[Request],
        rows: &[usize],
        from: Range<usize>,
    ) {
        for level in from {
            let users =
                || requests.iter().filter(|request| request.rows.starts_with(&rows[..=level]));
            let (mut pruner, limit) =
                (Pruner::new(layout.geometry, users(), level + 1), widest(users()));
            let (heads, row) =
                (&layout.splits.levels[level + 1], layout.geometry.grown_squares(rows[level]));
            let Self { vectors, lists, dealt, .. } = self;
            lists.start_level(level + 1);
            grow::grow_level(*vectors, lists, heads, row, limit, dealt, &mut pruner);
        }
    }

    /// Adds the placements that grow from one batch of the seeds to the requested tables.
    pub fn tabulate(
        &mut self,
        layout: ColourLayout,
        batch: Batch,
        requests: &[Request],
        tables: &mut [Row<V>],
        tick: Tick,
    ) -> Result<(), Halt> {
        let (splits, head_len) = (layout.splits, layout.splits.head_len());
        let inner = head_len.saturating_sub(1);
        self.load_batch(batch);

        let (mut grown, mut done): (&[usize], _) = (&[], 0);
        for sharers in requests.chunk_by(|a, b| a.rows[..head_len] == b.rows[..head_len]) {
            tick(done as f64 / requests.len() as f64)?;
            let rows = &sharers[0].rows;
            let shared = rows.iter().zip(grown).take_while(|(a, b)| a == b).count();
            self.grow(layout, requests, rows, shared..inner);
            done += sharers.len();
            grown = rows;

            let limit = widest(sharers.iter());
            let mut pruner = Pruner::new(layout.geometry, sharers.iter(), head_len);
            let mut heads =
                splits.levels[head_len].iter().filter(|head| head.first_rank < limit).peekable();
            while let Some(head) = heads.next() {
                if head_len > 0 {
                    self.grow_last(layout, head, rows[inner]);
                    pruner.prune_if_it_pays(self.vectors, &mut self.dealt, head.free);
                }
                self.finish(layout, head, heads.peek().copied(), sharers, tables);
            }
        }
        Ok(())
    }

    /// Grows the list of one complete head. It is used at once, while it is in the cache.
    fn grow_last(&mut self, layout: ColourLayout, head: &Head, row: usize) {
        let row = layout.geometry.grown_squares(row);
        grow::grow_head(self.vectors, &self.lists, head, row, &mut self.dealt);
    }

    /// Counts the tails of one head, whose list has been grown, and reads ahead for the `next`.
    fn finish(
        &mut self,
        layout: ColourLayout,
        head: &Head,
        next: Option<&Head>,
        targets: &[Request],
        tables: &mut [Row<V>],
    ) {
        let splits = layout.splits;
        let Self { vectors, lists, dealt, pass, slabs, slots, agenda, .. } = self;
        if dealt.placements() == 0 {
            return;
        }
        if splits.tail_len == 0 {
            // No queen stands on an odd column, so the seeds are the placements.
            for target in targets {
                for (lane, len) in dealt.lens().into_iter().enumerate().take(V::BYTES) {
                    tables[target.table.start].add_to_lane(lane, len as usize);
                }
            }
            return;
        }
        let limit = widest(targets.iter());
        let gaps: u32 = targets.iter().fold(0, |gaps, target| gaps | 1 << target.tail.gap);
        ones(gaps).for_each(|gap| agenda.sort(*vectors, head, limit, gap));
        ahead::fetch_first(*vectors, head, next, &tables[targets[0].table.clone()]);
        let (mut stock, mut ahead) =
            (Stock::new(*vectors, dealt), ReadAhead::new(lists, head, next));
        let mut has_more = true;
        while has_more {
            has_more = stock.take(pass);
            planes::transpose(*vectors, dealt, pass, slabs);
            Tail { vectors: *vectors, slabs, pass, head, agenda, targets }
                .count(slots, tables, &mut ahead);
        }
    }
}

/// The length of the longest table.
fn widest<'a>(requests: impl Iterator<Item = &'a Request>) -> usize {
    requests.map(|request| request.table.len()).max().unwrap_or(0)
}
