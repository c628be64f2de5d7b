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

use super::agenda::Agenda;
use super::ahead::{NextTarget, ReadAhead};
use super::counts::{ByShape, Counts, Overflows};
use super::orders::Orders;
use super::planes::Slab;
use super::slots::{Plies, Slots};
use super::stack::{Pass, max_plies};
use super::target::Target;
use crate::method::checkerboard::kernel::shapes::splits::Head;
use crate::method::checkerboard::kernel::shapes::step::MAX_TAIL;
use crate::method::checkerboard::kernel::tables::Tables;
use crate::simd::{Vectors, vectorized};

/// The orders in a full step.
const ORDERS: usize = 2 * MAX_TAIL;

/// The tails of one head, for one pass over its placements.
pub struct Tail<'a, 'l, V: Vectors> {
    pub vectors: V,
    pub slabs: &'a [Slab<V>],
    pub pass: &'a Pass<V>,
    pub head: &'a Head,
    pub agenda: &'a Agenda,
    pub targets: &'a [&'a Target],
    pub slots: &'a mut Slots,
    pub tables: &'a mut Tables<V>,
    pub ahead: &'a mut ReadAhead<'l, V>,
}

impl<V: Vectors> ByShape for Tail<'_, '_, V> {
    /// Adds the counts to the targets' tables.
    fn run<const OWN: bool, const DEEP: usize, const SHALLOW: usize>(self) {
        let Self { vectors, slabs, pass, head, agenda, targets, slots, tables, ahead } = self;
        // A seat's counts must fit its byte.
        const { assert!(max_plies::<V>() * V::COUNTED_BITS * ORDERS <= u8::MAX as usize) };
        // This also keeps the shapes that never occur from being compiled.
        assert!(const { DEEP + SHALLOW <= max_plies::<V>() });
        let free = head.free;
        vectorized!(vectors, {
            let plies = Plies::new(slabs, DEEP + SHALLOW);
            let seats = [pass.0[0].seats, pass.0[1].seats];
            let (Tables { strips, spills, overflows, .. }, mut pair_key) = (tables, None);
            for (at, target) in targets.iter().enumerate() {
                let next = targets.get(at + 1).unwrap_or(&targets[0]);
                let next = NextTarget::new(next, strips);
                let (start, table, orders) =
                    (target.table.start, &mut strips[target.table.clone()], &target.orders[..]);
                if head.first_strip >= table.len() {
                    continue;
                }
                let (last, paired) = target.tail.split_last().expect("a tail has a row");
                if pair_key.replace(target.pair_key) != Some(target.pair_key) {
                    slots.fill_pairs(vectors, plies, paired, free);
                }
                slots.fill_last(plies, last, free);
                let table = Cell::from_mut(table).as_slice_of_cells();
                let mut noted = Overflows::new(table, overflows);
                let (mut counts, mut due) =
                    (Counts::<V, OWN, DEEP, SHALLOW>::zero(vectors), &table[0]);
                let [full, short] = agenda.steps(target.gap);
                for step in full {
                    let Some(strip) = table.get(step.strip()) else { break };
                    next.fetch(vectors, step);
                    counts.add_to(vectors, &seats, due, &mut noted);
                    counts = count_orders(vectors, slots, &orders[step.tail()], MAX_TAIL);
                    due = strip;
                }
                for step in short {
                    let Some(strip) = table.get(step.strip()) else { break };
                    next.fetch(vectors, step);
                    ahead.advance(vectors);
                    counts.add_to(vectors, &seats, due, &mut noted);
                    counts = count_orders(vectors, slots, &orders[step.tail()], MAX_TAIL - 1);
                    due = strip;
                }
                counts.add_to(vectors, &seats, due, &mut noted);
                noted.settle(vectors, pass, start, spills);
            }
        });
    }
}

/// The ways to put the queens on one set of three columns, of which the last queen has so many `choices`.
#[inline(always)]
fn count_orders<V: Vectors, const OWN: bool, const DEEP: usize, const SHALLOW: usize>(
    vectors: V,
    slots: &Slots,
    orders: &Orders,
    choices: usize,
) -> Counts<V, OWN, DEEP, SHALLOW> {
    let mut counts = Counts::zero(vectors);
    for (&last, pairs) in orders.lasts[..choices].iter().zip(&orders.pairs) {
        for ply in 0..DEEP + SHALLOW {
            let last = slots.get_last(vectors, last, ply);
            let [a, b] = [slots.get(vectors, pairs[0], ply), slots.get(vectors, pairs[1], ply)];
            counts.count(vectors, ply, [last & a, last & b]);
        }
    }
    counts
}
