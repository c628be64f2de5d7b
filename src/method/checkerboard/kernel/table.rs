//! One row of a colour's table: the number of placements in one cell of each lane.

use fearless_simd::prelude::*;

use crate::simd::Vectors;

/// An entry that has reached this value may be too small, and must be counted another way. That
/// happens from n = 31, in a tiny share of the cells.
pub const SATURATED: u16 = u16::MAX;

/// The entries of the even lanes, and those of the odd lanes.
#[derive(Clone, Copy)]
pub struct Row<V: Vectors>(pub [V::u16s; 2]);

impl<V: Vectors> Row<V> {
    #[inline(always)]
    pub fn zero(vectors: V) -> Self {
        Self([V::u16s::splat(vectors, 0); 2])
    }

    /// Adds one byte to each lane's entry.
    #[inline(always)]
    pub fn add(&mut self, counts: V::u8s) {
        let pairs = V::u16s::from_bytes(counts);
        self.0 = [self.0[0].saturating_add(pairs & 0xff), self.0[1].saturating_add(pairs >> 8)];
    }

    pub fn add_to_lane(&mut self, lane: usize, count: usize) {
        let entry = &mut self.0[lane % 2][lane / 2];
        *entry = entry.saturating_add(count.try_into().unwrap_or(SATURATED));
    }

    pub fn largest(&self) -> u16 {
        self.0.iter().flat_map(|half| half.as_slice()).fold(0, |largest, &entry| entry.max(largest))
    }

    pub fn get(&self, lane: usize) -> u16 {
        self.0[lane % 2][lane / 2]
    }
}
