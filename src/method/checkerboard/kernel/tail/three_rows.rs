//! Tail: count the ways to put the last three queens on each placement, without listing them.
//!
//! Plainly, this tries the six orders of every three free columns on each placement. It is the inner
//! loop of the method, and departs from that in five ways:
//!
//! - A placement is one bit of a plane, so one AND, one popcount and one add test an order against a
//!   whole vector of them.
//! - The first two queens' squares are combined beforehand, in the slots.
//! - Most orders in which the three attack each other are skipped: see `agenda`.
//! - Counts are summed in bytes, as the tables have them.
//! - A step's counts go to the table during the next step, which hides the latency of both.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::agenda::Agenda;
use super::ahead::{NextTarget, ReadAhead};
use super::orders::Group;
use super::planes::Slab;
use super::slots::{Plies, Slots};
use super::stack::{LAYERS, MAX_OWN, MAX_SHALLOW, Pass, SHARED_LAYERS, max_plies};
use super::target::Target;
use crate::method::checkerboard::kernel::shapes::splits::Head;
use crate::method::checkerboard::kernel::shapes::step::MAX_TAIL;
use crate::method::checkerboard::kernel::tables::{Overflow, Spills, Tables};
use crate::simd::{Vectors, vectorized};

/// The orders in a full step.
const ORDERS: usize = 2 * MAX_TAIL;

/// The tails of one head, for one pass over its placements.
#[derive(Clone, Copy)]
pub struct Tail<'a, V: Vectors> {
    pub vectors: V,
    pub slabs: &'a [Slab<V>],
    pub pass: &'a Pass<V>,
    pub head: &'a Head,
    pub agenda: &'a Agenda,
    pub targets: &'a [Target],
}

/// [`Tail::run`] for one shape of pass.
type Run<'a, V> = fn(Tail<'a, V>, &mut Slots, &mut Tables<V>, &mut ReadAhead<V>);

impl<'a, V: Vectors> Tail<'a, V> {
    /// Adds the counts to the targets' tables.
    pub fn count(self, slots: &mut Slots, tables: &mut Tables<V>, ahead: &mut ReadAhead<V>) {
        // With the numbers of plies as constants, all loops over them unroll.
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
        tables: &mut Tables<V>,
        ahead: &mut ReadAhead<V>,
    ) {
        // A seat's counts must fit its byte.
        const { assert!(max_plies::<V>() * V::COUNTED_BITS * ORDERS <= u8::MAX as usize) };
        // This also keeps the shapes that never occur from being compiled.
        assert!(const { DEEP + SHALLOW <= max_plies::<V>() });
        let (vectors, free) = (self.vectors, self.head.free);
        vectorized!(vectors, {
            let plies = Plies::new(self.slabs, DEEP + SHALLOW);
            let seats = [self.pass.0[0].seats, self.pass.0[1].seats];
            let (Tables { strips, spills, overflows, .. }, mut pair_key) = (tables, None);
            for (at, Target { tail: rows, table, .. }) in self.targets.iter().enumerate() {
                let next = self.targets.get(at + 1).unwrap_or(&self.targets[0]);
                let next = NextTarget::new(next, strips);
                let (start, table, orders) =
                    (table.start, &mut strips[table.clone()], &rows.orders[..]);
                if self.head.first_strip >= table.len() {
                    continue;
                }
                if pair_key.replace(rows.pair_key) != Some(rows.pair_key) {
                    slots.fill_pairs(vectors, plies, &rows.paired, free);
                }
                slots.fill_last(plies, &rows.last, free);
                let table = Cell::from_mut(table).as_slice_of_cells();
                let mut noted = Overflows { table, room: overflows, len: 0 };
                let (mut counts, mut due) =
                    (Counts::<V, OWN, DEEP, SHALLOW>::zero(vectors), &table[0]);
                let [full, short] = self.agenda.steps(rows.gap);
                for step in full {
                    let Some(strip) = table.get(step.strip()) else { break };
                    next.fetch(vectors, step);
                    counts.add_to(vectors, &seats, due, &mut noted);
                    (counts, due) = (Counts::of(vectors, slots, &orders[step.tail()]), strip);
                }
                for step in short {
                    let Some(strip) = table.get(step.strip()) else { break };
                    next.fetch(vectors, step);
                    ahead.advance(vectors);
                    counts.add_to(vectors, &seats, due, &mut noted);
                    let groups = &orders[step.tail()][..MAX_TAIL - 1];
                    (counts, due) = (Counts::of(vectors, slots, groups), strip);
                }
                counts.add_to(vectors, &seats, due, &mut noted);
                // A call inside those loops would cost them their registers, even if it were never made.
                if noted.len > 0 {
                    spill(vectors, self.pass, &noted.room[..noted.len], table, start, spills);
                }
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
            for ply in 0..DEEP + SHALLOW {
                let last = slots.get(vectors, last, ply);
                let [a, b] = [slots.get(vectors, pairs[0], ply), slots.get(vectors, pairs[1], ply)];
                counts.0[usize::from(ply >= DEEP)] +=
                    vectors.count_bits(last & a) + vectors.count_bits(last & b);
            }
        }
        counts
    }

    /// Adds each byte's count to the lane whose pile it holds, unless an entry would overflow.
    #[inline(always)]
    fn add_to(
        self,
        vectors: V,
        seats: &[[V::u8s; LAYERS]; 2],
        strip: &Cell<V::u8s>,
        overflows: &mut Overflows<V>,
    ) {
        let Self(counts) = self;
        let layers = if SHALLOW > 0 && !OWN { SHARED_LAYERS } else { LAYERS };
        let mut sum = if OWN { strip.get().saturating_add(counts[0]) } else { strip.get() };
        for tier in usize::from(OWN)..1 + usize::from(SHALLOW > 0) {
            for &seats in &seats[tier][..layers] {
                sum = sum.saturating_add(vectors.pick_bytes(counts[tier], seats));
            }
        }
        if sum.simd_eq(u8::MAX).any_true() {
            let strip = overflows.table.element_offset(strip).expect("it is in the table");
            overflows.room[overflows.len] = Overflow { strip, counts };
            overflows.len += 1;
        } else {
            strip.set(sum);
        }
    }
}

/// The steps of one target whose counts still have to be added.
struct Overflows<'a, V: Vectors> {
    table: &'a [Cell<V::u8s>],
    room: &'a mut [Overflow<V>],
    len: usize,
}

/// Moves some strips' bytes to their wide entries, with the counts that they could not take. The
/// `table` has the strips from `start` on.
#[inline(never)]
fn spill<V: Vectors>(
    vectors: V,
    pass: &Pass<V>,
    overflows: &[Overflow<V>],
    table: &[Cell<V::u8s>],
    start: usize,
    spills: &mut Spills,
) {
    vectorized!(vectors, {
        for &Overflow { strip, counts } in overflows {
            spills.add::<V>(start + strip, table[strip].replace(V::u8s::splat(vectors, 0)));
            for (tier, counts) in pass.0.iter().zip(counts).filter(|(tier, _)| tier.depth > 0) {
                if tier.is_own {
                    spills.add::<V>(start + strip, counts);
                } else {
                    for &seats in &tier.seats {
                        spills.add::<V>(start + strip, vectors.pick_bytes(counts, seats));
                    }
                }
            }
        }
    });
}
