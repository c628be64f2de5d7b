//! AVX-512 and AVX2. `kernel!` makes the intrinsics safe to call, given the proof of support.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::x86::{Avx2, Avx512};
use fearless_simd::{Level, kernel, u8x32, u8x64, u32x8, u64x2, u64x4};

use super::{Cache, Vectors};

impl Vectors for Avx512 {
    const REACH: usize = 64;

    #[inline(always)]
    fn prefetch<T>(self, into: Cache, item: *const T) {
        prefetch(self.level(), into, item);
    }

    #[inline(always)]
    fn pick_bytes(self, bytes: u8x64<Self>, places: u8x64<Self>) -> u8x64<Self> {
        kernel!(
            #[inline(always)]
            fn pick(cpu: Avx512, bytes: __m512i, places: __m512i) -> __m512i {
                // A test of the sign would do, but costs callers that saturate a masked move.
                let is_a_byte = _mm512_cmplt_epu8_mask(places, _mm512_set1_epi8(64));
                _mm512_maskz_permutexvar_epi8(is_a_byte, places, bytes)
            }
        );
        pick(self, bytes.into(), places.into()).simd_into(self)
    }

    #[inline(always)]
    fn load_blocks<'a>(self, block: impl Fn(usize) -> &'a [u64]) -> u8x64<Self> {
        let low = u64x2::from_slice(self, block(0)).combine(u64x2::from_slice(self, block(1)));
        let high = u64x2::from_slice(self, block(2)).combine(u64x2::from_slice(self, block(3)));
        low.combine(high).to_bytes()
    }

    #[inline(always)]
    fn zip_blocks(self, a: u8x64<Self>, b: u8x64<Self>) -> (u8x64<Self>, u8x64<Self>) {
        kernel!(
            #[inline(always)]
            fn zip(cpu: Avx512, a: __m512i, b: __m512i) -> (__m512i, __m512i) {
                (_mm512_unpacklo_epi8(a, b), _mm512_unpackhi_epi8(a, b))
            }
        );
        let (low, high) = zip(self, a.into(), b.into());
        (low.simd_into(self), high.simd_into(self))
    }
}

impl Vectors for Avx2 {
    // AVX2 counts bits by table lookup, a nibble at a time. Data that is split into nibbles
    // beforehand saves a shift and two masks at every count.
    const COUNTED_BITS: usize = 4;

    #[inline(always)]
    fn keep_u32s(self, lanes: u32x8<Self>, keep: u64) -> u32x8<Self> {
        static PACKINGS: Packings<256> = Packings::new(1);
        PACKINGS.apply(self, lanes.into(), keep).simd_into(self)
    }

    #[inline(always)]
    fn keep_u64s(self, lanes: u64x4<Self>, keep: u64) -> u64x4<Self> {
        static PACKINGS: Packings<16> = Packings::new(2);
        PACKINGS.apply(self, lanes.into(), keep).simd_into(self)
    }

    #[inline(always)]
    fn load_blocks<'a>(self, block: impl Fn(usize) -> &'a [u64]) -> u8x32<Self> {
        u64x2::from_slice(self, block(0)).combine(u64x2::from_slice(self, block(1))).to_bytes()
    }

    #[inline(always)]
    fn zip_blocks(self, a: u8x32<Self>, b: u8x32<Self>) -> (u8x32<Self>, u8x32<Self>) {
        kernel!(
            #[inline(always)]
            fn zip(cpu: Avx2, a: __m256i, b: __m256i) -> (__m256i, __m256i) {
                (_mm256_unpacklo_epi8(a, b), _mm256_unpackhi_epi8(a, b))
            }
        );
        let (low, high) = zip(self, a.into(), b.into());
        (low.simd_into(self), high.simd_into(self))
    }

    #[inline(always)]
    fn pick_bytes(self, bytes: u8x32<Self>, places: u8x32<Self>) -> u8x32<Self> {
        kernel!(
            #[inline(always)]
            fn pick(cpu: Avx2, bytes: __m256i, places: __m256i) -> __m256i {
                _mm256_shuffle_epi8(bytes, places)
            }
        );
        pick(self, bytes.into(), places.into()).simd_into(self)
    }

    #[inline(always)]
    fn prefetch<T>(self, into: Cache, item: *const T) {
        prefetch(self.level(), into, item);
    }

    #[inline(always)]
    fn count_bits(self, nibbles: u8x32<Self>) -> u8x32<Self> {
        const COUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        u8x32::block_splat(COUNTS.simd_into(self)).swizzle_dyn_within_blocks(nibbles)
    }
}

#[inline(always)]
fn prefetch<T>(level: Level, into: Cache, item: *const T) {
    kernel!(
        #[inline(always)]
        fn line(cpu: Avx2, into: Cache, address: *const i8) {
            match into {
                Cache::L1 => _mm_prefetch::<_MM_HINT_T0>(address),
                Cache::L2 => _mm_prefetch::<_MM_HINT_T1>(address),
            }
        }
    );
    if let Some(cpu) = level.as_avx2() {
        // An iterator's adapters might not be inlined, and then lose the caller's instruction set.
        let mut offset = 0;
        while offset < size_of::<T>() {
            line(cpu, into, item.cast::<i8>().wrapping_add(offset));
            offset += 64;
        }
    }
}

/// For each bit mask, the permutation that brings its lanes to the front. AVX2 has no compress
/// instruction, and a bare permute is faster than the general emulation.
#[repr(align(32))]
struct Packings<const MASKS: usize>([[u32; 8]; MASKS]);

impl<const MASKS: usize> Packings<MASKS> {
    const fn new(words_per_lane: usize) -> Self {
        let mut table = [[0; 8]; MASKS];
        let mut mask = 0;
        while mask < MASKS {
            let (mut word, mut kept) = (0, 0);
            while word < 8 {
                if mask >> (word / words_per_lane) & 1 == 1 {
                    table[mask][kept] = word as u32;
                    kept += 1;
                }
                word += 1;
            }
            mask += 1;
        }
        Self(table)
    }

    #[inline(always)]
    fn apply(&self, cpu: Avx2, lanes: __m256i, keep: u64) -> __m256i {
        kernel!(
            #[inline(always)]
            fn permute(cpu: Avx2, lanes: __m256i, order: __m256i) -> __m256i {
                _mm256_permutevar8x32_epi32(lanes, order)
            }
        );
        // A mask has one bit for each lane, so `%` changes nothing but spares a bounds check.
        debug_assert!(keep < MASKS as u64);
        permute(cpu, lanes, u32x8::load_array_ref(cpu, &self.0[keep as usize % MASKS]).into())
    }
}
