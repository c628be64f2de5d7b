//! Tail: count the ways to put the last three queens on each placement, without listing them.
//!
//! Plainly, this tries the six orders of every three free columns on each placement. It is the inner
//! loop of the method, and departs from that in five ways:
//!
//! - A placement is one bit of a plane, so one AND, one popcount and one add test an order against a
//!   whole vector of them.
//! - The first two queens' squares are combined beforehand, in the slots.
//! - Steps in which those two attack each other on some pair of columns skip that pair: see `agenda`.
//! - Counts are summed in bytes, and widened once a step.
//! - A step's counts go to the table during the next step, which hides the latency of both.

use fearless_simd::prelude::*;

use super::agenda::Agenda;
use super::ahead::{NextTarget, ReadAhead};
use super::orders::Group;
use super::planes::Slab;
use super::request::Request;
use super::slots::{Slices, Slots};
use super::splits::{Head, MAX_TAIL};
use super::stack::{LAYERS, MAX_OWN, MAX_SHALLOW, Pass, SHARED_LAYERS, max_slices};
use super::table::Row;
use crate::simd::{Cache, Vectors, vectorized};

/// The most that one placement adds to one step.
const ORDERS: usize = 2 * MAX_TAIL;

/// The tails of one head, for one pass over its placements.
#[derive(Clone, Copy)]
pub struct Tail<'a, V: Vectors> {
    pub vectors: V,
    pub slabs: &'a [Slab<V>],
    pub pass: &'a Pass<V>,
    pub head: &'a Head,
    pub agenda: &'a Agenda,
    pub targets: &'a [Request],
}

/// [`Tail::run`] for one shape of pass.
type Run<'a, V> = fn(Tail<'a, V>, &mut Slots, &mut [Row<V>], &mut ReadAhead<V>);

impl<'a, V: Vectors> Tail<'a, V> {
    /// Adds the counts to the targets' tables.
    pub fn count(self, slots: &mut Slots, tables: &mut [Row<V>], ahead: &mut ReadAhead<V>) {
        // With the numbers of slices as constants, all loops over them unroll.
        let own: &[_; MAX_OWN] =
            const { &[Self::runs::<true, 1>(), Self::runs::<true, 2>(), Self::runs::<true, 3>()] };
        let shared = const {
            &[
                Self::runs::<false, 1>(),
                Self::runs::<false, 2>(),
                Self::runs::<false, 3>(),
                Self::runs::<false, 4>(),
                Self::runs::<false, 5>(),
                Self::runs::<false, 6>(),
            ]
        };
        let [deep, shallow] = &self.pass.0;
        let by_depth: &[_] = if deep.is_own { own } else { shared };
        by_depth[deep.depth - 1][shallow.depth](self, slots, tables, ahead);
    }

    const fn runs<const OWN: bool, const DEEP: usize>() -> [Run<'a, V>; MAX_SHALLOW + 1] {
        [Self::run::<OWN, DEEP, 0>, Self::run::<OWN, DEEP, 1>, Self::run::<OWN, DEEP, 2>]
    }

    fn run<const OWN: bool, const DEEP: usize, const SHALLOW: usize>(
        self,
        slots: &mut Slots,
        tables: &mut [Row<V>],
        ahead: &mut ReadAhead<V>,
    ) {
        // A host's counts must fit its byte.
        const { assert!(max_slices::<V>() * V::COUNTED_BITS * ORDERS <= u8::MAX as usize) };
        // This also keeps the shapes that never occur from being compiled.
        assert!(const { DEEP + SHALLOW <= max_slices::<V>() });
        let (vectors, free) = (self.vectors, self.head.free);
        vectorized!(vectors, {
            let slices = Slices::new(self.slabs, DEEP + SHALLOW);
            let hosts = [self.pass.0[0].hosts, self.pass.0[1].hosts];
            let mut pair_key = None;
            for (at, Request { tail: rows, table, .. }) in self.targets.iter().enumerate() {
                let next = self.targets.get(at + 1).unwrap_or(&self.targets[0]);
                let next = NextTarget::new(next, tables);
                let (table, groups) = (&mut tables[table.clone()], &rows.groups[..]);
                if self.head.first_rank >= table.len() {
                    continue;
                }
                if pair_key.replace(rows.pair_key) != Some(rows.pair_key) {
                    slots.fill_pairs(vectors, slices, &rows.paired, free);
                }
                slots.fill_last(slices, &rows.last, free);
                let [full, short] = self.agenda.steps(rows.gap);
                let (mut counts, mut rank) = (Counts::<V, OWN, DEEP, SHALLOW>::zero(vectors), 0);
                for step in full {
                    let Some(row) = table.get(step.rank()) else { break };
                    vectors.prefetch(Cache::L1, row);
                    next.fetch(vectors, step);
                    ahead.advance(vectors);
                    counts.add_to(vectors, &hosts, &mut table[rank]);
                    (counts, rank) =
                        (Counts::of(vectors, slots, &groups[step.tail()]), step.rank());
                }
                for step in short {
                    let Some(row) = table.get(step.rank()) else { break };
                    vectors.prefetch(Cache::L1, row);
                    next.fetch(vectors, step);
                    ahead.advance(vectors);
                    counts.add_to(vectors, &hosts, &mut table[rank]);
                    let groups = &groups[step.tail()][..MAX_TAIL - 1];
                    (counts, rank) = (Counts::of(vectors, slots, groups), step.rank());
                }
                counts.add_to(vectors, &hosts, &mut table[rank]);
            }
        });
    }
}

/// What one step has found in each byte of the two tiers, in a pass of this shape.
#[derive(Clone, Copy)]
struct Counts<V: Vectors, const OWN: bool, const DEEP: usize, const SHALLOW: usize>([V::u8s; 2]);

impl<V: Vectors, const OWN: bool, const DEEP: usize, const SHALLOW: usize>
    Counts<V, OWN, DEEP, SHALLOW>
{
    #[inline(always)]
    fn zero(vectors: V) -> Self {
        Self([V::u8s::splat(vectors, 0); 2])
    }

    /// The ways to put the queens on one set of three columns.
    #[inline(always)]
    fn of(vectors: V, slots: &Slots, groups: &[Group]) -> Self {
        let mut counts = Self::zero(vectors);
        for &Group { last, pairs } in groups {
            for slice in 0..DEEP + SHALLOW {
                let last = slots.get(vectors, last, slice);
                let [a, b] =
                    [slots.get(vectors, pairs[0], slice), slots.get(vectors, pairs[1], slice)];
                counts.0[usize::from(slice >= DEEP)] +=
                    vectors.count_bits(last & a) + vectors.count_bits(last & b);
            }
        }
        counts
    }

    /// Adds each byte's count to the lane whose pile it holds.
    #[inline(always)]
    fn add_to(self, vectors: V, hosts: &[[V::u8s; LAYERS]; 2], row: &mut Row<V>) {
        let Self(counts) = self;
        let layers = if SHALLOW > 0 && !OWN { SHARED_LAYERS } else { LAYERS };
        let shared_tiers = usize::from(OWN)..1 + usize::from(SHALLOW > 0);
        let own = if OWN { counts[0] } else { V::u8s::splat(vectors, 0) };

        // A lane's piles mostly add up within a byte, as few orders are safe.
        let cards = if OWN { DEEP } else { layers * DEEP } + layers * SHALLOW;
        let share = u8::MAX / (usize::from(OWN) + layers * shared_tiers.len()) as u8;
        let fit = cards * V::COUNTED_BITS * ORDERS <= u8::MAX.into()
            || counts[0].max(counts[1]).simd_gt(share).to_bitmask() == 0;
        if fit {
            let mut sum = own;
            for tier in shared_tiers {
                for &hosts in &hosts[tier][..layers] {
                    sum += vectors.pick_bytes(counts[tier], hosts);
                }
            }
            return row.add(sum);
        }
        row.add(own);
        for tier in shared_tiers {
            for &hosts in &hosts[tier][..layers] {
                row.add(vectors.pick_bytes(counts[tier], hosts));
            }
        }
    }
}
