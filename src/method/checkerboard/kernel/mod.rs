//! The kernel: one colour's number of placements, for many cells at once.
//!
//! Read `plain.rs` first. It has seed, grow, prune, branch, tail and multiply in short scalar code, and the tests
//! compare each with its twin here. Cover, deal, stack and planes have no twin: they change the sequence
//! of the work and the layout of the placements, but no count.
//!
//! | Phase | Makes |
//! |---|---|
//! | [`cover`] | a sequence for each target's rows, so that few short lists serve them all |
//! | [`lists::seed`] | each lane's placements on the even columns |
//! | [`lists::grow`] | from those, a list for each head |
//! | [`lists::deal`] | that list, lane by lane, while it grows |
//! | [`lists::prune`] | the list without the placements that cannot be completed |
//! | [`branches`] | for targets with one more row in common: shorter lists, and tails of two rows |
//! | [`tail::stack`] | passes over a list, in which few places are vacant |
//! | [`tail::planes`] | a pass in which a placement is one bit |
//! | [`tail::three_rows`] | the ways to add the last three queens, in the tables |
//! | [`tables::multiply`] | the sum of dark times light |
//!
//! Beside them, [`tail::ahead`] prefetches, [`lists::room`] bounds the memory, and [`pulse`] lets a run be stopped.
//!
//! `docs/kernel.md` has the glossary, an example and the memory layouts. Read it beside this code.

pub mod branches;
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

use crate::bits::ones;
use crate::method::unit::{Halt, Tick};
use crate::simd::{Vectors, vectorized};
use branches::forks::{Forks, Unbranched};
use branches::prices::Prices;
use branches::{Branches, Trunk};
use lists::deal::Dealt;
use lists::grow;
use lists::prune::Pruner;
use lists::room::{Room, Share, Stop};
use lists::seed::Seeder;
use lists::stored::Lists;
use pulse::Pulse;
use request::{Call, ColourLayout, common_start};
use shapes::splits::Head;
use shapes::step::Gap;
use tables::Tables;
use tail::agenda::Agenda;
use tail::ahead::ReadAhead;
use tail::counts::ByShape;
use tail::planes::Planes;
use tail::slots::Slots;
use tail::stack::Stock;
use tail::target::{Target, widest};
use tail::three_rows::Tail;
use tail::{ahead, planes};

/// The work for a head however short its list, and for one step of a pass. See [`Pulse`].
const HEAD_WORK: usize = 300;
const STEP_WORK: usize = 15;

/// One thread's scratch memory.
pub struct Kernel<V: Vectors> {
    vectors: V,
    room: Room,
    pub prices: Prices,
    seeds: Vec<Vec<u64>>,
    /// The list of a complete head is not among these. It is only dealt.
    lists: Lists<V>,
    dealt: Dealt<V>,
    planes: Planes<V>,
    slots: Box<Slots>,
    agenda: Agenda,
    /// Small boards never need these.
    branches: Option<Branches<V>>,
}

impl<V: Vectors> Kernel<V> {
    pub fn new(vectors: V, room: Room) -> Self {
        Self {
            vectors,
            room,
            prices: Prices::of::<V>(),
            seeds: (0..V::BYTES).map(|_| Vec::with_capacity(room.lane)).collect(),
            lists: Lists::new(room),
            dealt: Dealt::new(vectors),
            planes: Planes::new(vectors),
            slots: Slots::new(),
            agenda: Agenda::default(),
            branches: None,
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
                self.tabulate_batch(call, batch, &call.targets, weight, tables, pulse)?;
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
        let bulkiest = call.targets.iter().max_by(|a, b| a.bulk.total_cmp(&b.bulk));
        let Some(bulkiest) = bulkiest.filter(|_| longest > UNBATCHED) else { return Ok(1) };
        let pilot = self.load_batch(Share { number: 0, of: longest / PILOT }).and_then(|()| {
            self.grow(call, &call.targets, &bulkiest.rows, 0..call.layout.stored_levels(), pulse)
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

    /// Adds what grows from one batch of the seeds to the tables of some `targets`. All seeds that
    /// are listed now are the share `weight` of the call.
    fn tabulate_batch(
        &mut self,
        call: &Call,
        batch: Share,
        mut targets: &[Target],
        weight: f64,
        tables: &mut Tables<V>,
        pulse: &mut Pulse,
    ) -> Result<(), Halt> {
        let weight_each = weight / (batch.of * call.targets.len()) as f64;
        let outcome = self.load_batch(batch).and_then(|()| {
            let mut grown: &[usize] = &[];
            for sharers in call.layout.sharers(targets) {
                let rows = &sharers[0].rows;
                let levels = common_start(rows, grown)..call.layout.stored_levels();
                self.grow(call, targets, rows, levels, pulse)?;
                let weight = weight_each * sharers.len() as f64;
                self.count_heads(call.layout, sharers, |_| true, weight, tables, pulse)?;
                (grown, targets) = (rows, &targets[sharers.len()..]);
            }
            Ok(())
        });
        match outcome {
            Ok(()) => Ok(()),
            Err(Stop::Halt(halt)) => Err(halt),
            // Only growing runs out of room, so the targets that are left have got nothing yet.
            Err(Stop::Full) => batch.halves().into_iter().try_for_each(|half| {
                self.tabulate_batch(call, half, targets, weight, tables, pulse)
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
        targets: &[Target],
        rows: &[usize],
        from: Range<usize>,
        pulse: &mut Pulse,
    ) -> Result<(), Stop> {
        let ColourLayout { geometry, splits } = call.layout;
        let Self { vectors, lists, dealt, .. } = self;
        for level in from {
            let users = || targets.iter().filter(|target| target.rows.starts_with(&rows[..=level]));
            let mut pruner = Pruner::new(geometry, users().map(|it| it.rows_after(level + 1)));
            let limit = widest(users());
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
        sharers: &[Target],
        is_chosen: impl Fn(usize) -> bool,
        weight: f64,
        tables: &mut Tables<V>,
        pulse: &mut Pulse,
    ) -> Result<(), Halt> {
        let (head_len, limit) = (layout.splits.head_len(), widest(sharers.iter()));
        let mut pruner =
            Pruner::new(layout.geometry, sharers.iter().map(|it| it.rows_after(head_len)));
        let mut forks = Forks::new(layout, sharers);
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
            self.count_tails(layout, head, next, &mut forks, tables, pulse)?;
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
        forks: &mut Forks,
        tables: &mut Tables<V>,
        pulse: &mut Pulse,
    ) -> Result<(), Halt> {
        let Self { vectors, lists, dealt, planes, slots, agenda, branches, prices, .. } = self;
        if dealt.placements() == 0 {
            return Ok(());
        }
        if layout.splits.tail_len == 0 {
            // No queen stands on an odd column, so the seeds are the placements.
            for target in &forks.left(0).targets {
                for (lane, len) in dealt.lens().into_iter().enumerate().take(V::BYTES) {
                    tables.add(target.table.start, lane, len as usize);
                }
            }
            return Ok(());
        }
        let vectors = *vectors;
        let trunk = Trunk { layout, head, lanes: dealt.lanes(), placements: dealt.placements() };
        let branching = forks.paying::<V>(prices, head, trunk.placements);
        if branching > 0 {
            let branches = branches.get_or_insert_with(|| Branches::new(vectors));
            branches.count(&trunk, &mut forks.all[..branching], planes, tables, pulse)?;
            tables.spills.flush(vectors);
        }

        let &Unbranched { ref targets, gaps, limit } = forks.left(branching);
        if head.first_strip >= limit {
            return Ok(());
        }
        ones(gaps).for_each(|gap| agenda.sort(vectors, head, limit, Gap(gap)));
        ahead::fetch_first(vectors, head, next, &tables.strips[targets[0].table.clone()]);
        let (mut stock, Planes { pass, slabs }) = (Stock::new(vectors, &trunk.lanes), planes);
        let (ahead, mut has_more) = (&mut ReadAhead::new(lists, head, next), true);
        while has_more {
            has_more = stock.take(pass);
            planes::transpose(vectors, trunk.lanes.words, pass, slabs);
            Tail { vectors, slabs, pass, head, agenda, targets, slots, tables, ahead }
                .run_for(pass);
            pulse.add(STEP_WORK * head.steps.len() * targets.len())?;
        }
        tables.spills.flush(vectors);
        Ok(())
    }
}
