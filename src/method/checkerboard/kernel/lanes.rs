//! Where the lanes lie in a row of dealt placements.

use crate::simd::Vectors;

/// The bytes in the widest vector.
pub const MAX_LANES: usize = 64;

/// An empty place in a lane. It takes every diagonal, so it has no safe square.
pub const VACANT: u64 = u64::MAX;

/// Where in a dealt row a lane's placement must be, for the transposition to bring it to the
/// lane's byte.
#[inline(always)]
pub const fn place_of<V: Vectors>(lane: usize) -> usize {
    let (block, vector, word) = (lane / 16, lane % 16 / 2, lane % 2);
    vector * (V::BYTES / 8) + 2 * block + word
}
