//! The kernel: one colour's number of placements, for many cells at once.
//!
//! Read `plain.rs` first. It has seed, grow, prune, tail and multiply in short scalar code, and the tests
//! compare each with its twin here. Cover, deal, stack and planes have no twin: they change the sequence
//! of the work and the layout of the placements, but no count.
//!
//! | Phase | Makes |
//! |---|---|
//! | [`cover`] | a sequence for each target's rows, so that few short lists serve them all |
//! | [`seed`] | each lane's placements on the even columns |
//! | [`grow`] | from those, a list for each head |
//! | [`deal`] | that list, lane by lane, while it grows |
//! | [`prune`] | the list without the placements that cannot be completed |
//! | [`stack`] | passes over that, in which few places are vacant |
//! | [`planes`] | a pass in which a placement is one bit |
//! | [`tail`] | the ways to add the last three queens, in the tables |
//! | [`multiply`] | the sum of dark times light |
//!
//! Beside them, [`ahead`] prefetches, [`room`] bounds the memory, and [`pulse`] lets a run be stopped.
//!
//! # Glossary
//!
//! | Word | Is |
//! |---|---|
//! | row, column | Always the board's. Even and odd ones are numbered apart, each from 0. |
//! | placement | Some peaceful queens of one colour |
//! | seed | A placement of the queens on even columns |
//! | lane | One set of even columns. Each has a byte of a vector. |
//! | target | One set of rows for the queens on odd columns |
//! | table | One target's counts: a strip for each set of odd columns |
//! | strip | One vector of a table, with an entry for each lane |
//! | call | The work for one set of seed rows: all lanes, and some targets |
//! | batch | A share of a call's seeds, whose lists fit in memory |
//! | sequence | Which of a target's rows is filled first, second and so on |
//! | head | The odd columns that the first rows of the sequence take, and at most all but the last three |
//! | level | The heads of one size |
//! | tail | The last three rows, or the columns that they take |
//! | pair | The first two rows of a tail |
//! | order | One of the six ways to give a tail's columns to its rows |
//! | step | A head and a tail. It adds to the strip of their union. |
//!
//! # An example
//!
//! Take the dark queens of n = 16 with four on even rows, and so four on odd ones. A call fixes the even
//! rows, say {0, 1, 4, 7}. Its first lane might have the even columns {0, 2, 3, 5}. Of the 24 ways to pair
//! those rows and columns, the peaceful ones are that lane's seeds.
//!
//! Two of the call's targets are the odd rows {1, 2, 3, 6} and {2, 4, 5, 6}. Both have row 2, so cover
//! starts both sequences with it. Grow makes one list for each head of one column. That of head {5} has
//! each seed that leaves row 2, column 5 safe, with a queen added there. Both targets use it.
//!
//! For the first target, rows 1, 3 and 6 are left. One step of head {5} has the tail {0, 3, 7}. It tries
//! the six orders on each placement of the list, and adds each lane's number of peaceful ones to the strip
//! of {0, 3, 5, 7}. The heads {0}, {3} and {7} add the rest of that strip. Its first entry is then the
//! dark count of one cell.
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
//! | zero | (0,0) | (0,1) | ... | (16,16) | 0 | 1 | ...     (j,k): columns j and k of the paired rows
//!                   |                                      k: column k of the last row
//!                   slice 0, slice 1, ...
//! ```

pub mod cover;
pub mod lists;
pub mod phases;
#[cfg(test)]
mod plain;
pub mod pulse;
pub mod request;
mod sample;
pub mod shapes;
pub mod tables;
pub mod tail;
#[cfg(test)]
mod tests;

use std::ops::Range;

use fearless_simd::SimdBase;

use crate::bits::ones;
use crate::method::unit::{Halt, Tick};
use crate::simd::{Vectors, vectorized};
use lists::deal::Dealt;
use lists::grow;
use lists::prune::Pruner;
use lists::room::{Room, Share, Stop};
use lists::seed::Seeder;
use lists::stored::Lists;
use pulse::Pulse;
use request::{Call, Request, widest};
use shapes::geometry::Geometry;
use shapes::splits::{Head, Splits};
use shapes::step::Gap;
use tables::Tables;
use tail::agenda::Agenda;
use tail::ahead::ReadAhead;
use tail::planes::{SLAB_BITS, Slab};
use tail::slots::Slots;
use tail::stack::{Pass, Stock, max_slices};
use tail::three_rows::Tail;
use tail::{ahead, planes};

/// The work for a head however short its list, and for one step of a pass. See [`Pulse`].
const HEAD_WORK: usize = 300;
const STEP_WORK: usize = 15;

/// One colour of one class: where its squares lie in a placement, and how its column sets split.
#[derive(Clone, Copy)]
pub struct ColourLayout<'a> {
    pub geometry: &'a Geometry,
    pub splits: &'a Splits,
}

/// One thread's scratch memory.
pub struct Kernel<V: Vectors> {
    vectors: V,
    room: Room,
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
    pub fn new(vectors: V, room: Room) -> Self {
        let slabs = (max_slices::<V>() * V::COUNTED_BITS).div_ceil(SLAB_BITS);
        Self {
            vectors,
            room,
            seeds: (0..V::BYTES).map(|_| Vec::with_capacity(room.lane)).collect(),
            lists: Lists::new(room),
            dealt: Dealt::new(vectors),
            slabs: vec![[SimdBase::splat(vectors, 0); _]; slabs],
            pass: Pass::new(vectors),
            slots: Slots::new(),
            agenda: Agenda::default(),
        }
    }

    /// Adds the call's placements to the requested tables.
    pub fn tabulate(
        &mut self,
        call: &Call,
        tables: &mut Tables<V>,
        tick: Tick,
    ) -> Result<(), Halt> {
        tick(0.0)?;
        let (pulse, mut shares) = (&mut Pulse::new(tick), vec![Share::ALL]);
        while let Some(share) = shares.pop() {
            match self.seed(call, share, pulse) {
                Ok(()) => {}
                Err(Stop::Halt(halt)) => return Err(halt),
                Err(Stop::Full) => {
                    shares.extend(share.halves());
                    continue;
                }
            }
            let (of, weight) = (self.batches(call, pulse)?, 1.0 / share.of as f64);
            for batch in (0..of).map(|number| Share { number, of }) {
                self.tabulate_batch(call, batch, &call.requests, weight, tables, pulse)?;
            }
        }
        Ok(())
    }

    /// Lists one share of each wanted lane's seeds.
    fn seed(&mut self, call: &Call, share: Share, pulse: &mut Pulse) -> Result<(), Stop> {
        let (rows, room) = (call.layout.geometry.seed_rows(call.seed_rows), self.room.lane);
        self.seeds.iter_mut().for_each(Vec::clear);
        ones(call.wanted).try_for_each(|lane| {
            let mut seeder =
                Seeder { share, skip: share.number, out: &mut self.seeds[lane], room, pulse };
            seeder.seed(&rows, call.lanes[lane], 0)
        })
    }

    fn most_seeds(&self) -> usize {
        self.seeds.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// Into how many batches the seeds should be cut, found by growing a few of them.
    fn batches(&mut self, call: &Call, pulse: &mut Pulse) -> Result<usize, Halt> {
        // The seeds of the longest lane that are tried. Lanes not much longer need no batches.
        const PILOT: usize = 8;
        const UNBATCHED: usize = 8 * PILOT;
        let (seeds, longest) = (self.seeds.iter().map(Vec::len).sum::<usize>(), self.most_seeds());
        let bulkiest = call.requests.iter().max_by(|a, b| a.bulk.total_cmp(&b.bulk));
        let Some(bulkiest) = bulkiest.filter(|_| longest > UNBATCHED) else { return Ok(1) };
        let pilot = self.load_batch(Share { number: 0, of: longest / PILOT }).and_then(|()| {
            self.grow(call, &call.requests, &bulkiest.rows, 0..call.layout.stored_levels(), pulse)
        });
        match pilot {
            Err(Stop::Halt(halt)) => Err(halt),
            Err(Stop::Full) => Ok(longest),
            Ok(()) => {
                let levels: Vec<usize> = self.lists.placements().collect();
                let growth = *levels.iter().max().unwrap_or(&0) as f64 / levels[0] as f64;
                let batches = growth * seeds as f64 / self.room.batch as f64;
                Ok((batches.ceil() as usize).clamp(1, longest))
            }
        }
    }

    /// Adds what grows from one batch of the seeds to the tables of some `requests`. All seeds that
    /// are listed now are the share `weight` of the call.
    fn tabulate_batch(
        &mut self,
        call: &Call,
        batch: Share,
        mut requests: &[Request],
        weight: f64,
        tables: &mut Tables<V>,
        pulse: &mut Pulse,
    ) -> Result<(), Halt> {
        let weight_each = weight / (batch.of * call.requests.len()) as f64;
        let outcome = self.load_batch(batch).and_then(|()| {
            let mut grown: &[usize] = &[];
            for sharers in call.layout.sharers(requests) {
                let rows = &sharers[0].rows;
                let levels = common_start(rows, grown)..call.layout.stored_levels();
                self.grow(call, requests, rows, levels, pulse)?;
                let weight = weight_each * sharers.len() as f64;
                self.count_heads(call.layout, sharers, |_| true, weight, tables, pulse)?;
                (grown, requests) = (rows, &requests[sharers.len()..]);
            }
            Ok(())
        });
        match outcome {
            Ok(()) => Ok(()),
            Err(Stop::Halt(halt)) => Err(halt),
            // Only growing runs out of room, so the requests that are left have got nothing yet.
            Err(Stop::Full) => batch.halves().into_iter().try_for_each(|half| {
                self.tabulate_batch(call, half, requests, weight, tables, pulse)
            }),
        }
    }

    /// Makes one batch of the seeds the list of level 0.
    fn load_batch(&mut self, batch: Share) -> Result<(), Stop> {
        // The seeds are numbered as if all lanes were equally long.
        let longest = self.most_seeds();
        self.dealt.open(longest.div_ceil(batch.of));
        for (lane, seeds) in self.seeds.iter().enumerate() {
            let first = batch.distance_from(lane * longest);
            self.dealt.extend(lane, seeds.iter().copied().skip(first).step_by(batch.of));
        }
        let Self { vectors, dealt, lists, room, .. } = self;
        // A single seed cannot be halved. Its lists take a few megabytes at most.
        lists.room = (batch.of < V::BYTES * longest).then_some(*room);
        lists.start_level(0);
        vectorized!(*vectors, {
            dealt.close();
            lists.push(*vectors, dealt)
        })
    }

    /// Grows level j + 1 from level j by `rows[j]`, for each j in `from`.
    fn grow(
        &mut self,
        call: &Call,
        requests: &[Request],
        rows: &[usize],
        from: Range<usize>,
        pulse: &mut Pulse,
    ) -> Result<(), Stop> {
        let ColourLayout { geometry, splits } = call.layout;
        let Self { vectors, lists, dealt, .. } = self;
        for level in from {
            let users =
                || requests.iter().filter(|request| request.rows.starts_with(&rows[..=level]));
            let (mut pruner, limit) = (Pruner::new(geometry, users(), level + 1), widest(users()));
            let row = geometry.grown_squares(rows[level]);
            lists.start_level(level + 1);
            for head in &splits.levels[level + 1] {
                if head.first_strip < limit {
                    let grown = grow::store_head(*vectors, lists, head, row, dealt, &mut pruner)?;
                    pulse.add(HEAD_WORK + grown)?;
                } else {
                    lists.push_empty();
                }
            }
        }
        Ok(())
    }

    /// Grows each complete head whose position `is_chosen`, and counts its tails while its list is in
    /// the cache. The `sharers` have the same rows in their heads, and are the share `weight` of the call.
    fn count_heads(
        &mut self,
        layout: ColourLayout,
        sharers: &[Request],
        is_chosen: impl Fn(usize) -> bool,
        weight: f64,
        tables: &mut Tables<V>,
        pulse: &mut Pulse,
    ) -> Result<(), Halt> {
        let (head_len, limit) = (layout.splits.head_len(), widest(sharers.iter()));
        let mut pruner = Pruner::new(layout.geometry, sharers.iter(), head_len);
        let all = &layout.splits.levels[head_len];
        let (before, weight_each) = (pulse.done, weight / all.len() as f64);
        let is_needed = |&(at, head): &(usize, &Head)| head.first_strip < limit && is_chosen(at);
        let mut heads = all.iter().enumerate().filter(is_needed).peekable();
        while let Some((at, head)) = heads.next() {
            pulse.done = before + weight_each * at as f64;
            if head_len > 0 {
                self.grow_last(layout, head, sharers[0].rows[head_len - 1]);
                pulse.add(HEAD_WORK + self.dealt.placements())?;
                pruner.prune_if_it_pays(self.vectors, &mut self.dealt, head.free);
            }
            let next = heads.peek().map(|&(_, next)| next);
            self.count_tails(layout, head, next, sharers, tables, pulse)?;
        }
        pulse.done = before + weight;
        Ok(())
    }

    fn grow_last(&mut self, layout: ColourLayout, head: &Head, row: usize) {
        let row = layout.geometry.grown_squares(row);
        grow::grow_head(self.vectors, &self.lists, head, row, &mut self.dealt);
    }

    /// Counts the tails of one head, whose list has been dealt, and reads ahead for the `next`.
    fn count_tails(
        &mut self,
        layout: ColourLayout,
        head: &Head,
        next: Option<&Head>,
        targets: &[Request],
        tables: &mut Tables<V>,
        pulse: &mut Pulse,
    ) -> Result<(), Halt> {
        let Self { vectors, lists, dealt, pass, slabs, slots, agenda, .. } = self;
        if dealt.placements() == 0 {
            return Ok(());
        }
        if layout.splits.tail_len == 0 {
            // No queen stands on an odd column, so the seeds are the placements.
            for target in targets {
                for (lane, len) in dealt.lens().into_iter().enumerate().take(V::BYTES) {
                    tables.add(target.table.start, lane, len as usize);
                }
            }
            return Ok(());
        }
        let limit = widest(targets.iter());
        let gaps: u64 = targets.iter().fold(0, |gaps, target| gaps | 1 << target.tail.gap.0);
        ones(gaps).for_each(|gap| agenda.sort(*vectors, head, limit, Gap(gap)));
        ahead::fetch_first(*vectors, head, next, &tables.strips[targets[0].table.clone()]);
        let (mut stock, mut ahead) =
            (Stock::new(*vectors, dealt), ReadAhead::new(lists, head, next));
        let mut has_more = true;
        while has_more {
            has_more = stock.take(pass);
            planes::transpose(*vectors, dealt, pass, slabs);
            Tail { vectors: *vectors, slabs, pass, head, agenda, targets }
                .count(slots, tables, &mut ahead);
            pulse.add(STEP_WORK * head.steps.len() * targets.len())?;
        }
        Ok(())
    }
}

impl ColourLayout<'_> {
    /// The levels after the seeds that are stored: all but that of the complete heads.
    fn stored_levels(self) -> usize {
        self.splits.head_len().saturating_sub(1)
    }

    /// The requests, in groups that have the same rows in their heads.
    fn sharers(self, requests: &[Request]) -> impl Iterator<Item = &[Request]> {
        let head_len = self.splits.head_len();
        requests.chunk_by(move |a, b| common_start(&a.rows, &b.rows) >= head_len)
    }
}

/// How many rows two sequences start with in common.
fn common_start(a: &[usize], b: &[usize]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}
