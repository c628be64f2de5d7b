//! The planes that the tail combines: safe squares of its last row, and safe pairs of squares on
//! the two rows before it.
//!
//! There is one slot for each ordered pair of columns (j, k), which holds the placements that leave
//! both j on the first row and k on the second safe. The slots (k, k) hold the last row's squares, and
//! one more slot is always zero. Row sets that differ only in their last row share the pairs.

use fearless_simd::prelude::*;

use super::super::cell::Set;
use super::super::frame::MAX_WIDTH;
use super::geometry::RowDiagonals;
use super::lanes::MAX_LANES;
use super::planes::{SLAB_ROWS, Slab};
use super::stack::{MAX_SLICES, max_slices};
use crate::bits::ones;
use crate::simd::{Vectors, load, store};

/// The most bytes in a slot: five slices of the widest vector.
const MAX_SLOT_BYTES: usize = 5 * MAX_LANES;

/// An index that is scaled by this costs no instruction.
const SCALE: usize = 8;

/// A slot, as its offset in units of [`SCALE`].
#[derive(Clone, Copy)]
pub struct Slot(u16);

impl Slot {
    /// The slot that is always zero.
    pub const NEVER: Self = Self(0);

    #[inline(always)]
    pub const fn pair<V: Vectors>(first: usize, second: usize) -> Self {
        Self(((1 + first * MAX_WIDTH + second) * (max_slices::<V>() * V::BYTES / SCALE)) as u16)
    }

    #[inline(always)]
    pub const fn last<V: Vectors>(column: usize) -> Self {
        Self::pair::<V>(column, column)
    }

    #[inline(always)]
    fn offset<V: Vectors>(self, slice: usize) -> usize {
        debug_assert!(slice < max_slices::<V>());
        usize::from(self.0) * SCALE + slice * V::BYTES
    }
}

/// The slots of a pass. It has room for any `u16` offset, so no access needs a bounds check; what
/// lies beyond the slots is never touched.
#[repr(align(64))]
pub struct Slots([u8; (SCALE << u16::BITS) + MAX_SLOT_BYTES]);

impl Slots {
    pub fn new() -> Box<Self> {
        Box::new(Self([0; _]))
    }

    #[inline(always)]
    pub fn get<V: Vectors>(&self, vectors: V, slot: Slot, slice: usize) -> V::u8s {
        load(vectors, &self.0, slot.offset::<V>(slice))
    }

    #[inline(always)]
    fn set<V: Vectors>(&mut self, slot: Slot, slice: usize, plane: V::u8s) {
        store(plane, &mut self.0, slot.offset::<V>(slice));
    }

    /// Fills the slots of the last row's `free` columns.
    #[inline(always)]
    pub fn fill_last<V: Vectors>(&mut self, slices: Slices<V>, row: &RowDiagonals, free: Set) {
        for column in ones(free) {
            for slice in 0..slices.count {
                self.set::<V>(Slot::last::<V>(column), slice, slices.safe(slice, row[column]));
            }
        }
    }

    /// Fills the slots of all pairs of `free` columns, and spoils those of the last row.
    #[inline(always)]
    pub fn fill_pairs<V: Vectors>(
        &mut self,
        vectors: V,
        slices: Slices<V>,
        rows: &[RowDiagonals],
        free: Set,
    ) {
        let Some(first) = rows.first() else { return };
        let everywhere = V::u8s::splat(vectors, !0);
        match rows.get(1) {
            Some(second) => self.fill_last(slices, second, free),
            None => ones(free).for_each(|k| {
                (0..slices.count)
                    .for_each(|slice| self.set::<V>(Slot::last::<V>(k), slice, everywhere));
            }),
        }
        for j in ones(free) {
            let mut safe = [everywhere; MAX_SLICES];
            for (slice, safe) in safe.iter_mut().enumerate().take(slices.count) {
                *safe = slices.safe(slice, first[j]);
            }
            for k in ones(free ^ 1 << j) {
                for (slice, &safe) in safe.iter().enumerate().take(slices.count) {
                    let both = safe & self.get(vectors, Slot::last::<V>(k), slice);
                    self.set::<V>(Slot::pair::<V>(j, k), slice, both);
                }
            }
        }
    }
}

/// The slices of one pass.
#[derive(Clone, Copy)]
pub struct Slices<'a, V: Vectors> {
    slabs: &'a [Slab<V>],
    count: usize,
}

impl<'a, V: Vectors> Slices<'a, V> {
    #[inline(always)]
    pub fn new(slabs: &'a [Slab<V>], count: usize) -> Self {
        Self { slabs: &slabs[..(count * V::COUNTED_BITS).div_ceil(SLAB_ROWS)], count }
    }

    /// The placements of one slice that leave both diagonals of a square free.
    #[inline(always)]
    fn safe(self, slice: usize, [rising, falling]: [u8; 2]) -> V::u8s {
        let first_row = slice * V::COUNTED_BITS;
        let slab = &self.slabs[first_row / SLAB_ROWS];
        let taken = slab[usize::from(rising)] | slab[usize::from(falling)];
        let lowered = V::u16s::from_bytes(taken) >> (first_row % SLAB_ROWS) as u32;
        !lowered.to_bytes() & u8::MAX >> (SLAB_ROWS - V::COUNTED_BITS)
    }
}
