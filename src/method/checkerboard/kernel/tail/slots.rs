//! The planes that the tail combines: safe squares of its last row, and safe pairs of squares on
//! the two rows before it.
//!
//! There is one slot for each ordered pair of columns (j, k), which holds the placements that leave
//! both j on the first row and k on the second safe. Further slots hold the last row's squares, and
//! two never change. Targets that differ only in their last row share the pairs.

use fearless_simd::prelude::*;

use super::planes::{SLAB_BITS, Slab};
use super::stack::{MAX_PLIES, max_plies};
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::cells::frame::MAX_WIDTH;
use crate::method::checkerboard::kernel::shapes::geometry::{MAX_LANES, RowDiagonals};
use crate::simd::{Vectors, load, store};

/// The most bytes in a slot: five plies of the widest vector.
const MAX_SLOT_BYTES: usize = 5 * MAX_LANES;

/// An x86 load can multiply its index by this for free.
const SCALE: usize = 8;

/// Where the slots of the last row start, in bytes, and where those of the pairs do.
const LASTS: usize = 2 * MAX_SLOT_BYTES;
const PAIRS: usize = LASTS + MAX_WIDTH * MAX_SLOT_BYTES;

/// The slot of a pair, as its offset in units of [`SCALE`].
#[derive(Clone, Copy)]
pub struct Slot(u16);

impl Slot {
    /// The slots of no placement, and of all.
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self((MAX_SLOT_BYTES / SCALE) as u16);

    #[inline(always)]
    pub fn pair<V: Vectors>(first: usize, second: usize) -> Self {
        Self((pair_offset::<V>(first, second, 0) / SCALE) as u16)
    }
}

/// The slot of a square in the last row. Those of one ply lie together, so that a byte can tell them apart.
#[derive(Clone, Copy)]
pub struct LastSlot(u8);

impl LastSlot {
    pub fn new<V: Vectors>(column: usize) -> Self {
        const { assert!(MAX_WIDTH * V::BYTES / SCALE <= u8::MAX as usize) };
        Self((column * V::BYTES / SCALE) as u8)
    }
}

/// Where one ply of the slot for two columns lies, in bytes.
#[inline(always)]
const fn pair_offset<V: Vectors>(first: usize, second: usize, ply: usize) -> usize {
    const { assert!(PAIRS + MAX_WIDTH * MAX_WIDTH * MAX_SLOT_BYTES <= SCALE << u16::BITS) };
    const { assert!(max_plies::<V>() * V::BYTES <= MAX_SLOT_BYTES) };
    PAIRS + ((first * MAX_WIDTH + second) * max_plies::<V>() + ply) * V::BYTES
}

/// The same for a column of the last row.
#[inline(always)]
const fn last_offset<V: Vectors>(column: usize, ply: usize) -> usize {
    LASTS + (ply * MAX_WIDTH + column) * V::BYTES
}

/// The slots of a pass. It has room for any `u16` offset, so no access needs a bounds check; what
/// lies beyond the slots is never touched.
#[repr(align(64))]
pub struct Slots([u8; (SCALE << u16::BITS) + MAX_SLOT_BYTES]);

impl Slots {
    pub fn new() -> Box<Self> {
        let mut slots = Box::new(Self([0; _]));
        slots.0[MAX_SLOT_BYTES..LASTS].fill(!0);
        slots
    }

    #[inline(always)]
    pub fn get<V: Vectors>(&self, vectors: V, slot: Slot, ply: usize) -> V::u8s {
        load(vectors, &self.0, usize::from(slot.0) * SCALE + ply * V::BYTES)
    }

    #[inline(always)]
    pub fn get_last<V: Vectors>(&self, vectors: V, slot: LastSlot, ply: usize) -> V::u8s {
        load(vectors, &self.0, usize::from(slot.0) * SCALE + last_offset::<V>(0, ply))
    }

    /// Fills the slots of the last row's `free` columns.
    #[inline(always)]
    pub fn fill_last<V: Vectors>(&mut self, plies: Plies<V>, row: &RowDiagonals, free: Set) {
        for column in ones(free) {
            for ply in 0..plies.count {
                store(plies.safe(ply, row[column]), &mut self.0, last_offset::<V>(column, ply));
            }
        }
    }

    /// Fills the slots of all pairs of `free` columns, and uses the last row's as scratch space.
    #[inline(always)]
    pub fn fill_pairs<V: Vectors>(
        &mut self,
        vectors: V,
        plies: Plies<V>,
        rows: &[RowDiagonals],
        free: Set,
    ) {
        let Some(first) = rows.first() else { return };
        let everywhere = V::u8s::splat(vectors, !0);
        match rows.get(1) {
            Some(second) => self.fill_last(plies, second, free),
            None => ones(free).for_each(|k| {
                (0..plies.count)
                    .for_each(|ply| store(everywhere, &mut self.0, last_offset::<V>(k, ply)));
            }),
        }
        for j in ones(free) {
            let mut safe = [everywhere; MAX_PLIES];
            for (ply, safe) in safe.iter_mut().enumerate().take(plies.count) {
                *safe = plies.safe(ply, first[j]);
            }
            for k in ones(free ^ 1 << j) {
                for (ply, &safe) in safe.iter().enumerate().take(plies.count) {
                    let second: V::u8s = load(vectors, &self.0, last_offset::<V>(k, ply));
                    store(safe & second, &mut self.0, pair_offset::<V>(j, k, ply));
                }
            }
        }
    }
}

/// The plies of one pass.
#[derive(Clone, Copy)]
pub struct Plies<'a, V: Vectors> {
    slabs: &'a [Slab<V>],
    pub count: usize,
}

impl<'a, V: Vectors> Plies<'a, V> {
    #[inline(always)]
    pub fn new(slabs: &'a [Slab<V>], count: usize) -> Self {
        Self { slabs: &slabs[..(count * V::COUNTED_BITS).div_ceil(SLAB_BITS)], count }
    }

    /// The placements of one ply that leave both diagonals of a square free.
    #[inline(always)]
    pub fn safe(self, ply: usize, [rising, falling]: [u8; 2]) -> V::u8s {
        let first_bit = ply * V::COUNTED_BITS;
        let slab = &self.slabs[first_bit / SLAB_BITS];
        // A diagonal is below 64, so `%` changes nothing but spares a bounds check.
        let taken =
            slab[usize::from(rising) % slab.len()] | slab[usize::from(falling) % slab.len()];
        let lowered = V::u16s::from_bytes(taken) >> (first_bit % SLAB_BITS) as u32;
        !lowered.to_bytes() & u8::MAX >> (SLAB_BITS - V::COUNTED_BITS)
    }
}
