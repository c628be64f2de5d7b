//! Multiply: sum dark times light over the rows of two tables, for each lane.
//!
//! Plainly, the sums have 64 bits. Here the halves of each product are summed apart in 32, which
//! doubles the lanes in a vector.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lanes::MAX_LANES;
use super::table::Row;
use crate::simd::{Cache, Vectors, vectorized};

/// How many rows ahead the tables are prefetched. They are mostly read in order.
const LEAD: usize = 16;

/// What two tables' rows come to.
pub struct Products {
    /// For each lane, the sum of dark times light. 25,740 products of 32 bits fit with ease.
    pub sums: [u64; MAX_LANES],
    /// The largest entry of either table.
    pub largest: u16,
}

/// Some rows of a table, by their numbers.
#[derive(Clone, Copy)]
pub struct Factor<'a, V: Vectors> {
    pub table: &'a [Row<V>],
    pub rows: &'a [u16],
}

impl<V: Vectors> Factor<'_, V> {
    #[inline(always)]
    pub fn row(&self, at: usize) -> &Row<V> {
        &self.table[usize::from(self.rows[at])]
    }
}

/// Multiplies the two factors' rows at each of the places in `run`.
#[inline(never)]
pub fn multiply<V: Vectors>(vectors: V, factors: [Factor<V>; 2], run: Range<usize>) -> Products {
    vectorized!(vectors, {
        debug_assert!(run.len() <= 1 << u16::BITS);
        let mut largest = V::u16s::splat(vectors, 0);
        let mut sums = [0; MAX_LANES];
        // Each 16 bits of a product are summed apart in 32 bits, which 2^16 rows cannot overflow.
        let mut parts = [[V::u32s::splat(vectors, 0); 2]; 4];
        for at in run {
            let (dark, light) = (factors[0].row(at), factors[1].row(at));
            for row in [dark, light] {
                vectors.prefetch(Cache::L1, std::ptr::from_ref(row).wrapping_add(LEAD));
            }
            for half in 0..2 {
                largest = largest.max(dark.0[half]).max(light.0[half]);
                let (d, l): (V::u32s, V::u32s) = (dark.0[half].bitcast(), light.0[half].bitcast());
                for (quarter, product) in
                    [(0, (d & 0xffff) * (l & 0xffff)), (2, (d >> 16) * (l >> 16))]
                {
                    parts[quarter + half][0] += product & 0xffff;
                    parts[quarter + half][1] += product >> 16;
                }
            }
        }
        for (lane, sum) in sums.iter_mut().enumerate().take(V::BYTES) {
            let [low, high] = &parts[lane % 4];
            *sum = u64::from(low[lane / 4]) + (u64::from(high[lane / 4]) << 16);
        }
        Products { sums, largest: largest.reduce_max() }
    })
}
