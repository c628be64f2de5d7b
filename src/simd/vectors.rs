//! The operations that the kernels need beyond those of `fearless_simd`.

use fearless_simd::prelude::*;

/// The place that makes [`Vectors::pick_bytes`] give zero.
pub const NO_BYTE: u8 = 0x80;

/// The bytes in 128 bits, within which all instruction sets can shuffle.
const BLOCK: usize = 16;

/// Where [`Vectors::prefetch`] brings memory.
#[derive(Clone, Copy)]
pub enum Cache {
    /// For what is needed within a hundred cycles or so.
    L1,
    /// For what is needed later, and would crowd the L1 cache until then.
    L2,
}

/// One instruction set's vector operations. Holding a value proves that the CPU supports them.
///
/// The provided methods suit any 128-bit vector. Wider sets override them.
pub trait Vectors: Simd {
    /// The bytes in a vector.
    const BYTES: usize = Self::u8s::LEN;

    /// How many of each byte's low bits [`Self::count_bits`] can count.
    const COUNTED_BITS: usize = 8;

    /// [`Self::pick_bytes`] reaches only within blocks of this many bytes.
    const REACH: usize = BLOCK;

    /// Moves the lanes whose bit is set in `keep` to the front. The others are unspecified.
    #[inline(always)]
    fn keep_u32s(self, lanes: Self::u32s, keep: u64) -> Self::u32s {
        lanes.compress(Self::mask32s::from_bitmask(self, keep))
    }

    /// Moves the lanes whose bit is set in `keep` to the front. The others are unspecified.
    #[inline(always)]
    fn keep_u64s(self, lanes: Self::u64s, keep: u64) -> Self::u64s {
        lanes.compress(Self::mask64s::from_bitmask(self, keep))
    }

    /// The vector whose 128-bit blocks are the two words that `block` gives for their numbers.
    #[inline(always)]
    fn load_blocks<'a>(self, block: impl Fn(usize) -> &'a [u64]) -> Self::u8s {
        Self::u64s::from_slice(self, block(0)).to_bytes()
    }

    /// Interleaves the bytes of `a` and `b` within each 128-bit block: low halves, then high.
    #[inline(always)]
    fn zip_blocks(self, a: Self::u8s, b: Self::u8s) -> (Self::u8s, Self::u8s) {
        a.interleave(b)
    }

    /// For each byte of `places`, the byte at that place in its block, or zero for [`NO_BYTE`].
    #[inline(always)]
    fn pick_bytes(self, bytes: Self::u8s, places: Self::u8s) -> Self::u8s {
        bytes.swizzle_dyn_precise(places)
    }

    /// Hints that an item will be needed. It is never read, so it need not exist.
    #[inline(always)]
    fn prefetch<T>(self, _into: Cache, _item: *const T) {}

    /// The number of set bits in each byte, of which only [`Self::COUNTED_BITS`] may be in use.
    #[inline(always)]
    fn count_bits(self, bytes: Self::u8s) -> Self::u8s {
        bytes.count_ones()
    }
}

impl Vectors for fearless_simd::Fallback {}

#[cfg(target_arch = "aarch64")]
impl Vectors for fearless_simd::aarch64::Neon {}

/// The vector that starts at `from[at]`.
#[inline(always)]
pub fn load<V: Vectors, T: SimdBase<V>>(vectors: V, from: &[T::Element], at: usize) -> T {
    T::from_slice(vectors, &from[at..at + T::LEN])
}

/// Writes a vector from `to[at]` on.
#[inline(always)]
pub fn store<V: Vectors, T: SimdBase<V>>(vector: T, to: &mut [T::Element], at: usize) {
    vector.store_slice(&mut to[at..at + T::LEN]);
}
