//! Phase 5: count the ways to put the last three queens on each placement, without listing them.
//!
//! This is the inner loop of the method. One AND, one popcount and one add test one order of the
//! three queens against a whole vector of placements, one bit each.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::fold::{Fold, LAYERS};
use super::planes::Slab;
use super::slots::{Orders, PASS_BYTES, Slices, Slots, TailRows};
use super::splits::Head;
use super::table::Row;
use crate::simd::{Vectors, vectorized};

/// A table to add to, and the rows of its tail.
pub struct Target<'a> {
    pub rows: &'a TailRows,
    pub table: Range<usize>,
}

/// The tails of one head.
#[derive(Clone, Copy)]
pub struct Tail<'a, V: Vectors> {
    pub vectors: V,
    pub slabs: &'a [Slab<V>],
    pub fold: &'a Fold<V>,
    pub head: &'a Head,
    pub targets: &'a [Target<'a>],
}

impl<V: Vectors> Tail<'_, V> {
    /// A placement has at most six tails, so a byte can sum this many slices.
    const SLICES_PER_BYTE: usize = u8::MAX as usize / (6 * V::COUNTED_BITS);

    /// The most plain slices in one pass: whole slabs, whose counts fit a byte.
    const MAX_PLAIN: usize = if V::COUNTED_BITS == 8 { 4 } else { 6 };

    /// Adds the counts to the targets' tables, in passes of a few slices.
    pub fn count(mut self, slots: &mut Slots, tables: &mut [Row<V>]) {
        let (mut plain, depth) = (self.fold.plain, self.fold.depth);
        while plain > Self::MAX_PLAIN || (plain + depth) * V::BYTES > PASS_BYTES {
            let now = plain.min(Self::MAX_PLAIN);
            self.dispatch(now, 0, slots, tables);
            self.slabs = &self.slabs[now * V::COUNTED_BITS / 8..];
            plain -= now;
        }
        self.dispatch(plain, depth, slots, tables);
    }

    /// With the numbers of slices as constants, all loops over them unroll.
    fn dispatch(self, plain: usize, depth: usize, slots: &mut Slots, tables: &mut [Row<V>]) {
        macro_rules! by_depth {
            ($plain:literal) => {
                [
                    Self::pass::<$plain, 0>,
                    Self::pass::<$plain, 1>,
                    Self::pass::<$plain, 2>,
                    Self::pass::<$plain, 3>,
                    Self::pass::<$plain, 4>,
                ]
            };
        }
        let passes = const {
            &[
                by_depth!(0),
                by_depth!(1),
                by_depth!(2),
                by_depth!(3),
                by_depth!(4),
                by_depth!(5),
                by_depth!(6),
            ]
        };
        passes[plain][depth](self, slots, tables);
    }

    fn pass<const PLAIN: usize, const DEPTH: usize>(
        self,
        slots: &mut Slots,
        tables: &mut [Row<V>],
    ) {
        let (vectors, free, steps) = (self.vectors, self.head.free, &self.head.steps[..]);
        // This also keeps the shapes that never occur from being compiled.
        assert!(const { PLAIN <= Self::MAX_PLAIN && (PLAIN + DEPTH) * V::BYTES <= PASS_BYTES });
        vectorized!(vectors, {
            let (slices, hosts) = (Slices::new(self.slabs, PLAIN + DEPTH), self.fold.hosts);
            let mut pair_key = None;
            for (at, Target { rows, table }) in self.targets.iter().enumerate() {
                // The tables outgrow the L2 cache. Fetching the next one's rows gains 8% at n = 24.
                let upcoming = tables
                    [self.targets.get(at + 1).map_or(table.start, |next| next.table.start)..]
                    .as_ptr();
                let table = &mut tables[table.clone()];
                if usize::from(steps[0].rank) >= table.len() {
                    continue;
                }
                if pair_key.replace(rows.pair_key) != Some(rows.pair_key) {
                    slots.fill_pairs(vectors, slices, rows, free);
                }
                slots.fill_last(slices, rows, free);
                let orders = &rows.orders[..];
                for step in steps {
                    let Some(row) = table.get_mut(usize::from(step.rank)) else { break };
                    vectors.prefetch(upcoming, step.rank.into());
                    Self::step::<PLAIN, DEPTH>(
                        vectors,
                        slots,
                        &orders[usize::from(step.tail)],
                        &hosts,
                        row,
                    );
                }
            }
        });
    }

    /// Adds the counts for one set of three columns to their table row.
    #[inline(always)]
    fn step<const PLAIN: usize, const DEPTH: usize>(
        vectors: V,
        slots: &Slots,
        orders: &Orders,
        hosts: &[V::u8s; LAYERS],
        row: &mut Row<V>,
    ) {
        let zero = V::u8s::splat(vectors, 0);
        let (mut own, mut folded) = (zero, zero);
        for &(last, pairs) in &orders.0 {
            for slice in 0..PLAIN + DEPTH {
                let last = slots.get(vectors, slice, last);
                let [a, b] =
                    [slots.get(vectors, slice, pairs[0]), slots.get(vectors, slice, pairs[1])];
                let sum = if slice < PLAIN { &mut own } else { &mut folded };
                *sum += vectors.count_bits(last & a) + vectors.count_bits(last & b);
            }
        }
        let (mut entries, mut slices_in_own) = (*row, PLAIN);
        for &hosts in hosts.iter().take(if DEPTH > 0 { LAYERS } else { 0 }) {
            if slices_in_own + DEPTH > Self::SLICES_PER_BYTE {
                entries.add(own);
                (own, slices_in_own) = (zero, 0);
            }
            own += vectors.pick_bytes(folded, hosts);
            slices_in_own += DEPTH;
        }
        entries.add(own);
        *row = entries;
    }
}
