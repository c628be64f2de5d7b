//! Tail: count the ways to put the last three queens on each placement, without listing them.
//!
//! Plainly, this tries the six orders of every three free columns on each placement. It is the inner
//! loop of the method, and departs from that in four ways:
//!
//! - A placement is one bit of a plane, so one AND, one popcount and one add test an order against a
//!   whole vector of them.
//! - The first two queens' squares are combined beforehand, in the slots.
//! - Steps in which those two attack each other on some pair of columns skip that pair: see `agenda`.
//! - Counts are summed in bytes, and widened once a step.

use fearless_simd::prelude::*;

use super::agenda::Agenda;
use super::orders::Group;
use super::planes::Slab;
use super::request::Request;
use super::slots::{Slices, Slots};
use super::splits::{Head, MAX_TAIL};
use super::stack::{LAYERS, MAX_OWN, MAX_SHALLOW, Pass, SHARED_LAYERS, max_slices};
use super::step::Step;
use super::table::Row;
use crate::simd::{Vectors, vectorized};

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
type Run<'a, V> = fn(Tail<'a, V>, &mut Slots, &mut [Row<V>]);

impl<'a, V: Vectors> Tail<'a, V> {
    /// Adds the counts to the targets' tables.
    pub fn count(self, slots: &mut Slots, tables: &mut [Row<V>]) {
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
        by_depth[deep.depth - 1][shallow.depth](self, slots, tables);
    }

    const fn runs<const OWN: bool, const DEEP: usize>() -> [Run<'a, V>; MAX_SHALLOW + 1] {
        [Self::run::<OWN, DEEP, 0>, Self::run::<OWN, DEEP, 1>, Self::run::<OWN, DEEP, 2>]
    }

    fn run<const OWN: bool, const DEEP: usize, const SHALLOW: usize>(
        self,
        slots: &mut Slots,
        tables: &mut [Row<V>],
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
                let upcoming = (tables[next.table.start..].as_ptr(), next.tail.groups.as_ptr());
                let (table, groups) = (&mut tables[table.clone()], &rows.groups[..]);
                if self.head.first_rank >= table.len() {
                    continue;
                }
                if pair_key.replace(rows.pair_key) != Some(rows.pair_key) {
                    slots.fill_pairs(vectors, slices, &rows.paired, free);
                }
                slots.fill_last(slices, &rows.last, free);
                let [full, short] = self.agenda.steps(rows.gap);
                for step in full {
                    let Some(row) = table.get_mut(step.rank()) else { break };
                    fetch_next(vectors, upcoming, step);
                    let groups = &groups[step.tail()];
                    Self::step::<OWN, DEEP, SHALLOW>(vectors, slots, groups, &hosts, row);
                }
                for step in short {
                    let Some(row) = table.get_mut(step.rank()) else { break };
                    fetch_next(vectors, upcoming, step);
                    let groups = &groups[step.tail()][..MAX_TAIL - 1];
                    Self::step::<OWN, DEEP, SHALLOW>(vectors, slots, groups, &hosts, row);
                }
            }
        });
    }

    /// Adds the ways to put the queens on one set of three columns to its table row.
    #[inline(always)]
    fn step<const OWN: bool, const DEEP: usize, const SHALLOW: usize>(
        vectors: V,
        slots: &Slots,
        groups: &[Group],
        hosts: &[[V::u8s; LAYERS]; 2],
        row: &mut Row<V>,
    ) {
        let zero = V::u8s::splat(vectors, 0);
        let mut counts = [zero; 2];
        for &Group { last, pairs } in groups {
            for slice in 0..DEEP + SHALLOW {
                let last = slots.get(vectors, last, slice);
                let [a, b] =
                    [slots.get(vectors, pairs[0], slice), slots.get(vectors, pairs[1], slice)];
                counts[usize::from(slice >= DEEP)] +=
                    vectors.count_bits(last & a) + vectors.count_bits(last & b);
            }
        }

        // Each byte's count goes to the lane whose pile it holds.
        let layers = if SHALLOW > 0 && !OWN { SHARED_LAYERS } else { LAYERS };
        let shared_tiers = usize::from(OWN)..1 + usize::from(SHALLOW > 0);
        let own = if OWN { counts[0] } else { zero };
        let mut sum = own;
        for tier in shared_tiers.clone() {
            for &hosts in &hosts[tier][..layers] {
                sum = sum.saturating_add(vectors.pick_bytes(counts[tier], hosts));
            }
        }
        let cards = if OWN { DEEP } else { layers * DEEP } + layers * SHALLOW;
        let may_overflow = cards * V::COUNTED_BITS * 2 * groups.len() > u8::MAX.into();
        if !may_overflow || sum.simd_eq(u8::MAX).to_bitmask() == 0 {
            return row.add(sum);
        }
        // A lane's piles together have outgrown a byte. That is rare, as few orders are safe.
        row.add(own);
        for tier in shared_tiers {
            for &hosts in &hosts[tier][..layers] {
                row.add(vectors.pick_bytes(counts[tier], hosts));
            }
        }
    }
}

/// The targets' tables and groups outgrow the L2 cache, so each step fetches the next target's.
#[inline(always)]
fn fetch_next<V: Vectors>(
    vectors: V,
    (table, groups): (*const Row<V>, *const [Group; MAX_TAIL]),
    step: Step,
) {
    vectors.prefetch(table, step.rank());
    vectors.prefetch(groups, step.tail());
}
