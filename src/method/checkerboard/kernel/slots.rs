//! The planes that the tail combines: safe squares of its last row, and safe pairs of squares on
//! the two rows before it.
//!
//! A slice has one slot for each ordered pair of columns (j, k), which holds the placements that
//! leave both j on the first row and k on the second safe. The slots (k, k) hold the last row's
//! squares, and one more slot is always zero. Row sets that differ only in their last row share the
//! pairs.

use fearless_simd::prelude::*;

use super::super::cell::Set;
use super::super::frame::MAX_WIDTH;
use super::geometry::{Geometry, RowDiagonals};
use super::planes::Slab;
use super::splits::MAX_TAIL;
use crate::bits::ones;
use crate::simd::{Vectors, load, store};

/// The slot that is always zero.
const NEVER: usize = MAX_WIDTH * MAX_WIDTH;
const SLOTS: usize = NEVER + 1;

/// The most bytes that one slot has over all slices of a pass. More would overflow the L1 cache.
pub const PASS_BYTES: usize = 5 * 64;

/// A slot, as its offset in bytes within a slice: at most 17^2 times 64.
#[derive(Clone, Copy)]
pub struct Slot(u16);

impl Slot {
    #[inline(always)]
    fn new<V: Vectors>(number: usize) -> Self {
        Self((number * V::BYTES) as u16)
    }

    #[inline(always)]
    fn pair<V: Vectors>(first: usize, second: usize) -> Self {
        Self::new::<V>(first * MAX_WIDTH + second)
    }

    #[inline(always)]
    fn last<V: Vectors>(column: usize) -> Self {
        Self::pair::<V>(column, column)
    }
}

/// The six orders of three queens on three columns: for each column of the last queen, its slot and
/// the slots of the two pairs that go with it. An order in which the three attack each other has
/// the zero slot for its pair.
#[derive(Clone, Copy)]
pub struct Orders(pub [(Slot, [Slot; 2]); MAX_TAIL]);

/// The rows of a tail.
#[derive(Default)]
pub struct TailRows {
    /// All but the last.
    paired: Vec<RowDiagonals>,
    /// Equal for equal `paired`.
    pub pair_key: u32,
    last: RowDiagonals,
    /// For each set of columns that can be a tail.
    pub orders: Vec<Orders>,
}

impl TailRows {
    pub fn new<V: Vectors>(geometry: &Geometry, tails: &[Set], rows: &[usize]) -> Self {
        let Some((&last_row, paired)) = rows.split_last() else { return Self::default() };
        let square = |row: usize, column: usize| geometry.grown_squares(row)[column];
        let never = Slot::new::<V>(NEVER);
        let orders = |&columns: &Set| {
            let mut orders = Orders([(never, [never; 2]); MAX_TAIL]);
            for (order, last) in orders.0.iter_mut().zip(ones(columns)) {
                let peaceful = |pair: &[usize]| {
                    let mut squares = paired.iter().zip(pair).map(|(&row, &at)| square(row, at));
                    let add = |taken: u64, square| (taken & square == 0).then_some(taken | square);
                    squares.try_fold(square(last_row, last), add).is_some()
                };
                let pair = |j, k| if peaceful(&[j, k]) { Slot::pair::<V>(j, k) } else { never };
                let mut others = ones(columns ^ 1 << last);
                // Shorter tails have fewer orders, and a missing row counts as safe everywhere.
                let pairs = match (others.next(), others.next()) {
                    (Some(j), Some(k)) => [pair(j, k), pair(k, j)],
                    (Some(j), None) => [pair(j, last), never],
                    (None, _) => [Slot::last::<V>(last), never],
                };
                *order = (Slot::last::<V>(last), pairs);
            }
            orders
        };
        Self {
            paired: paired.iter().map(|&row| geometry.grown_diagonals(row)).collect(),
            pair_key: paired.iter().map(|row| 1 << row).sum(),
            last: geometry.grown_diagonals(last_row),
            orders: tails.iter().map(orders).collect(),
        }
    }
}

/// The slots of all slices of a pass. It has room for any `u16` offset from the start of any slice,
/// so no access needs a bounds check; what lies beyond the slots is never touched.
#[repr(align(64))]
pub struct Slots([u8; (1 << 16) + SLOTS * PASS_BYTES]);

impl Slots {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    #[inline(always)]
    pub fn get<V: Vectors>(&self, vectors: V, slice: usize, slot: Slot) -> V::u8s {
        load(vectors, &self.0, slice * SLOTS * V::BYTES + usize::from(slot.0))
    }

    #[inline(always)]
    fn set<V: Vectors>(&mut self, slice: usize, slot: Slot, plane: V::u8s) {
        store(plane, &mut self.0, slice * SLOTS * V::BYTES + usize::from(slot.0));
    }

    /// Fills the slots of the last row's `free` columns.
    #[inline(always)]
    pub fn fill_last<V: Vectors>(&mut self, slices: Slices<V>, rows: &TailRows, free: Set) {
        self.fill_squares(slices, &rows.last, free);
    }

    #[inline(always)]
    fn fill_squares<V: Vectors>(&mut self, slices: Slices<V>, row: &RowDiagonals, free: Set) {
        for column in ones(free) {
            for slice in 0..slices.count {
                self.set::<V>(slice, Slot::last::<V>(column), slices.safe(slice, row[column]));
            }
        }
    }

    /// Fills the slots of all pairs of `free` columns, and spoils those of the last row.
    #[inline(always)]
    pub fn fill_pairs<V: Vectors>(
        &mut self,
        vectors: V,
        slices: Slices<V>,
        rows: &TailRows,
        free: Set,
    ) {
        let Some(first) = rows.paired.first() else { return };
        match rows.paired.get(1) {
            Some(second) => self.fill_squares(slices, second, free),
            None => ones(free).for_each(|k| {
                (0..slices.count).for_each(|slice| {
                    self.set::<V>(slice, Slot::last::<V>(k), V::u8s::splat(vectors, !0))
                });
            }),
        }
        for j in ones(free) {
            let mut safe = [V::u8s::splat(vectors, 0); 10];
            for (slice, safe) in safe.iter_mut().enumerate().take(slices.count) {
                *safe = slices.safe(slice, first[j]);
            }
            for k in ones(free ^ 1 << j) {
                for (slice, &safe) in safe.iter().enumerate().take(slices.count) {
                    let both = safe & self.get(vectors, slice, Slot::last::<V>(k));
                    self.set::<V>(slice, Slot::pair::<V>(j, k), both);
                }
            }
        }
    }
}

/// The slices of one pass. They start at a slab.
#[derive(Clone, Copy)]
pub struct Slices<'a, V: Vectors> {
    slabs: &'a [Slab<V>],
    count: usize,
}

impl<'a, V: Vectors> Slices<'a, V> {
    #[inline(always)]
    pub fn new(slabs: &'a [Slab<V>], count: usize) -> Self {
        Self { slabs: &slabs[..(count * V::COUNTED_BITS).div_ceil(8)], count }
    }

    /// The placements of one slice that leave both diagonals of a square free.
    #[inline(always)]
    fn safe(self, slice: usize, [rising, falling]: [u8; 2]) -> V::u8s {
        let first_row = slice * V::COUNTED_BITS;
        let slab = &self.slabs[first_row / 8];
        let taken = slab[usize::from(rising) % 64] | slab[usize::from(falling) % 64];
        let lowered = V::u16s::from_bytes(taken) >> (first_row % 8) as u32;
        !lowered.to_bytes() & u8::MAX >> (8 - V::COUNTED_BITS)
    }
}
