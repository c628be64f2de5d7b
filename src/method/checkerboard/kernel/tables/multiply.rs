//! Multiply: sum dark times light over the strips of two tables, for each lane.
//!
//! Plainly, the sums have 64 bits. Here strips that were never spilled multiply as bytes, and sum in
//! 32 bits, which doubles the lanes in a vector.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Tables;
use crate::method::checkerboard::kernel::shapes::geometry::MAX_LANES;
use crate::simd::{Cache, Vectors, vectorized};

/// How many strips ahead the tables are prefetched. They are mostly read in order.
const LEAD: usize = 32;

/// What two tables' strips come to.
pub struct Products {
    /// For each lane, the sum of dark times light. A table has under 2^16 choices and a product
    /// under 2^32, so the sum cannot overflow.
    pub sums: [u64; MAX_LANES],
    /// The largest entry of either table.
    pub largest: u16,
}

/// One table, as the choices of odd columns see it.
#[derive(Clone)]
pub struct Factor<'a, V: Vectors> {
    pub tables: &'a Tables<V>,
    pub table: Range<usize>,
    /// For each choice, its strip within the table.
    pub strip_of: &'a [u16],
}

impl<V: Vectors> Factor<'_, V> {
    #[inline(always)]
    fn strip(&self, choice: usize) -> usize {
        self.table.start + usize::from(self.strip_of[choice])
    }

    pub fn get(&self, choice: usize, lane: usize) -> u16 {
        self.tables.get(self.strip(choice), lane)
    }

    /// Each lane's entry for one choice.
    #[inline(always)]
    pub fn entries(&self, choice: usize) -> impl Iterator<Item = u16> {
        self.tables.entries(self.strip(choice))
    }
}

/// Multiplies the two factors' strips for each of the choices in `run`.
#[inline(never)]
pub fn multiply<V: Vectors>(vectors: V, factors: &[Factor<V>; 2], run: Range<usize>) -> Products {
    let [(dark_strips, dark_marks), (light_strips, light_marks)] =
        factors.each_ref().map(|Factor { tables, table, .. }| {
            (&tables.strips[table.clone()], tables.spills.marks(table.clone()))
        });
    let [dark, light] = factors;
    vectorized!(vectors, {
        // A product of two bytes has 16 bits, so 2^16 of them fit in 32.
        debug_assert!(run.len() <= 1 << u16::BITS);
        let (mut sums, mut largest) = ([0; MAX_LANES], 0);
        let mut largest_bytes = V::u8s::splat(vectors, 0);
        let mut quarters = [V::u32s::splat(vectors, 0); 4];
        let strips = dark.strip_of[run.clone()].iter().zip(&light.strip_of[run.clone()]);
        for (choice, (&d, &l)) in run.zip(strips) {
            let (d, l) = (usize::from(d), usize::from(l));
            if dark_marks[d] | light_marks[l] != 0 {
                for (sum, (d, l)) in
                    sums.iter_mut().zip(dark.entries(choice).zip(light.entries(choice)))
                {
                    *sum += u64::from(u32::from(d) * u32::from(l));
                    largest = d.max(l).max(largest);
                }
                continue;
            }
            let (d, l) = (&dark_strips[d], &light_strips[l]);
            for strip in [d, l] {
                vectors.prefetch(Cache::L1, std::ptr::from_ref(strip).wrapping_add(LEAD));
            }
            largest_bytes = largest_bytes.max(*d).max(*l);
            let (d, l) = (V::u16s::from_bytes(*d), V::u16s::from_bytes(*l));
            for (half, products) in [(0, (d & 0xff) * (l & 0xff)), (1, (d >> 8) * (l >> 8))] {
                let products: V::u32s = products.bitcast();
                quarters[half] += products & 0xffff;
                quarters[half + 2] += products >> 16;
            }
        }
        for (lane, sum) in sums.iter_mut().enumerate().take(V::BYTES) {
            *sum += u64::from(quarters[lane % 4][lane / 4]);
        }
        let largest_byte: u8 = largest_bytes.reduce_max();
        Products { sums, largest: largest.max(largest_byte.into()) }
    })
}
