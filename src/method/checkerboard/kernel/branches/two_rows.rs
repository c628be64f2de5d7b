//! The tail of a branch: count the ways to put the last two queens on each placement.
//!
//! It works as `three_rows.rs` does, with two orders in a step and no slots of pairs. The fork's targets
//! have only a few rows between them, so each row's slots are filled once for them all.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::agenda::{Agenda, SCALE};
use super::forks::{Fork, Twig};
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::cells::frame::MAX_WIDTH;
use crate::method::checkerboard::kernel::shapes::geometry::MAX_LANES;
use crate::method::checkerboard::kernel::tables::Tables;
use crate::method::checkerboard::kernel::tail::counts::{ByShape, Counts, Overflows};
use crate::method::checkerboard::kernel::tail::planes::Slab;
use crate::method::checkerboard::kernel::tail::slots::Plies;
use crate::method::checkerboard::kernel::tail::stack::{MAX_PLIES, Pass, long_plies, max_plies};
use crate::simd::{Cache, Vectors, load, store, vectorized};

/// The bytes that a step could reach in a row's slots, if its columns were any `u8`. With room for that, no
/// access needs a bounds check.
const REACH: usize = 2 * MAX_PLIES * MAX_WIDTH * MAX_LANES + (SCALE << u8::BITS);

/// For each row, ply and column: the placements that leave that square safe.
#[repr(align(64))]
pub struct RowSlots([u8; MAX_WIDTH * REACH]);

impl RowSlots {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    #[inline(always)]
    const fn offset<V: Vectors>(row: usize, ply: usize) -> usize {
        (row * long_plies::<V>() + ply) * MAX_WIDTH * V::BYTES
    }

    #[inline(always)]
    fn row<V: Vectors>(&self, row: usize) -> &[u8; REACH] {
        self.0[Self::offset::<V>(row, 0)..].first_chunk().expect("every row has that room")
    }

    /// Fills the `free` columns of the fork's rows, when its queen stands on the column `queen`. The squares
    /// that she attacks are safe for no placement, and nor are blocked ones.
    #[inline(always)]
    fn fill<V: Vectors>(
        &mut self,
        vectors: V,
        plies: Plies<V>,
        fork: &Fork,
        queen: usize,
        free: Set,
    ) {
        for (at, row) in fork.rows.iter().enumerate() {
            let slots: &mut [u8; REACH] = self.0[Self::offset::<V>(at, 0)..]
                .first_chunk_mut()
                .expect("every row has that room");
            let attacked = (1u64 << queen << row.distance | 1 << queen >> row.distance) as Set;
            for column in ones(free ^ 1 << queen) {
                let is_open = (row.open & !attacked) >> column & 1;
                let open = V::u8s::splat(vectors, (is_open as u8).wrapping_neg());
                let diagonals = row.diagonals[column];
                for ply in 0..plies.count {
                    let place = Self::offset::<V>(0, ply) + column * V::BYTES;
                    store(plies.safe(ply, diagonals) & open, slots, place);
                }
            }
        }
    }
}

/// The tails of one branch, for one pass over its placements.
pub struct TwoRows<'a, V: Vectors> {
    pub vectors: V,
    pub slabs: &'a [Slab<V>],
    pub pass: &'a Pass<V>,
    pub fork: &'a Fork,
    /// That of the fork's queen.
    pub column: usize,
    /// The columns of the head's steps.
    pub free: Set,
    pub agenda: &'a Agenda,
    pub slots: &'a mut RowSlots,
    pub tables: &'a mut Tables<V>,
}

impl<V: Vectors> TwoRows<'_, V> {
    /// Adds the counts to the targets' tables.
    pub fn count(self) {
        // A constant parameter cannot be worked out from `V`.
        const { assert!(matches!(long_plies::<V>(), 10 | 12)) };
        let pass = self.pass;
        match pass.plies() {
            10 => self.run::<false, 10, 0>(),
            12 => self.run::<false, 12, 0>(),
            _ => self.run_for(pass),
        }
    }
}

impl<V: Vectors> ByShape for TwoRows<'_, V> {
    fn run<const OWN: bool, const DEEP: usize, const SHALLOW: usize>(self) {
        let Self { vectors, slabs, pass, fork, column, free, agenda, slots, tables } = self;
        // A seat's counts must fit its byte.
        const { assert!(long_plies::<V>() * V::COUNTED_BITS * 2 <= u8::MAX as usize) };
        // This keeps the shapes that never occur from being compiled.
        assert!(const { DEEP + SHALLOW <= max_plies::<V>() || DEEP == long_plies::<V>() });
        vectorized!(vectors, {
            slots.fill(vectors, Plies::new(slabs, DEEP + SHALLOW), fork, column, free);
            let seats = [pass.0[0].seats, pass.0[1].seats];
            let Tables { strips, spills, overflows, .. } = tables;
            for (at, Twig { table, rows, gap }) in fork.twigs.iter().enumerate() {
                let next = fork.twigs.get(at + 1).unwrap_or(&fork.twigs[0]);
                // The next twig has other steps if its gap differs. Their strips are in no cache yet.
                let (coming, next) =
                    (agenda.steps_and_more(column, next.gap), strips[next.table.start..].as_ptr());
                let start = table.start;
                let table = Cell::from_mut(&mut strips[table.clone()]).as_slice_of_cells();
                let Some(mut due) = table.first() else { continue };
                let [upper, lower] = [slots.row::<V>(rows[0]), slots.row::<V>(rows[1])];
                let mut noted = Overflows::new(table, overflows);
                let mut counts = Counts::<V, OWN, DEEP, SHALLOW>::zero(vectors);
                for (step, coming) in agenda.steps(column, *gap).zip(coming) {
                    let Some(strip) = table.get(step.strip()) else { break };
                    vectors.prefetch(Cache::L1, next.wrapping_add(coming.strip()));
                    counts.add_to(vectors, &seats, due, &mut noted);
                    counts = count_orders(vectors, [upper, lower], step.columns());
                    due = strip;
                }
                counts.add_to(vectors, &seats, due, &mut noted);
                noted.settle(vectors, pass, start, spills);
            }
        });
    }
}

/// The ways to put the queens of two rows on two columns.
#[inline(always)]
fn count_orders<V: Vectors, const OWN: bool, const DEEP: usize, const SHALLOW: usize>(
    vectors: V,
    [upper, lower]: [&[u8; REACH]; 2],
    columns: [u8; 2],
) -> Counts<V, OWN, DEEP, SHALLOW> {
    let mut counts = Counts::zero(vectors);
    for ply in 0..DEEP + SHALLOW {
        let [j, k] =
            columns.map(|column| RowSlots::offset::<V>(0, ply) + usize::from(column) * SCALE);
        let straight = load::<V, V::u8s>(vectors, upper, j) & load::<V, V::u8s>(vectors, lower, k);
        let crossed = load::<V, V::u8s>(vectors, upper, k) & load::<V, V::u8s>(vectors, lower, j);
        counts.count(vectors, ply, [straight, crossed]);
    }
    counts
}
