//! Transpose: turn the placements of a pass into bit planes, one for each diagonal.
//!
//! Plainly, bit k of a plane's byte is that diagonal's bit in the k-th placement of the byte's card.
//! Here that is a transposition of bits by masked swaps, and then one of bytes by interleaving. Cards
//! are read from where they were dealt, so stacking moves nothing.

use fearless_simd::prelude::*;

use super::stack::{Pass, long_plies};
use crate::method::checkerboard::kernel::shapes::geometry::MAX_LANES;
use crate::simd::{Vectors, vectorized};

/// The placements that one byte of a slab stands for, one in each bit.
pub const SLAB_BITS: usize = u8::BITS as usize;

/// A plane for each bit of a placement, set where the diagonal is taken. It holds one ply, or two
/// where cards are nibbles.
pub type Slab<V> = [<V as Simd>::u8s; u64::BITS as usize];

/// A pass, with room for the planes of the longest. Both kinds of tail use it in turn.
pub struct Planes<V: Vectors> {
    pub pass: Pass<V>,
    pub slabs: Vec<Slab<V>>,
}

impl<V: Vectors> Planes<V> {
    pub fn new(vectors: V) -> Self {
        let slabs = (long_plies::<V>() * V::COUNTED_BITS).div_ceil(SLAB_BITS);
        Self { pass: Pass::new(vectors), slabs: vec![[V::u8s::splat(vectors, 0); _]; slabs] }
    }
}

/// Transposes the placements of a pass, whose cards lie in `words`.
///
/// A 128-bit block is read as two placements of eight bytes, and must end up with one byte from each of
/// sixteen. Interleaving two vectors halves the bytes that a block has from one placement, and doubles its
/// placements. `gather` does one such round, and three more follow. Each stage works on eight vectors,
/// which stay in registers.
#[inline(never)]
pub fn transpose<V: Vectors>(vectors: V, words: &[u64], pass: &Pass<V>, slabs: &mut [Slab<V>]) {
    vectorized!(vectors, {
        let sharing = SLAB_BITS / V::COUNTED_BITS;
        for (first, slab) in (0..pass.plies()).step_by(sharing).zip(slabs) {
            // Half a slab that has no ply is never read.
            let cards =
                [pass.cards(first), pass.cards((first + sharing - 1).min(pass.plies() - 1))];
            for (byte, eight) in slab.as_chunks_mut().0.iter_mut().enumerate() {
                let mut by_bit = [V::u8s::splat(vectors, 0); SLAB_BITS];
                for (gathered, cards) in by_bit.chunks_exact_mut(V::COUNTED_BITS).zip(&cards) {
                    gather(vectors, words, &cards[byte..], gathered);
                }
                *eight = transpose_bits::<V>(by_bit);
            }
            for bit in 0..SLAB_BITS {
                let mut bytes = [V::u8s::splat(vectors, 0); WORD];
                for (at, vector) in bytes.iter_mut().enumerate() {
                    *vector = slab[SLAB_BITS * at + bit];
                }
                for _ in 0..WORD.ilog2() {
                    let before = bytes;
                    for at in 0..WORD / 2 {
                        (bytes[2 * at], bytes[2 * at + 1]) =
                            vectors.zip_blocks(before[at], before[at + WORD / 2]);
                    }
                }
                for (at, &vector) in bytes.iter().enumerate() {
                    slab[SLAB_BITS * at + bit] = vector;
                }
            }
        }
    });
}

/// The bytes in a placement.
const WORD: usize = size_of::<u64>();

/// Reads every eighth of the `cards`. Vector k of `out` gets the k-th placement of each, two of them interleaved in a block.
#[inline(always)]
fn gather<V: Vectors>(vectors: V, words: &[u64], cards: &[u32], out: &mut [V::u8s]) {
    let mut read = [words; MAX_LANES / WORD];
    for (at, card) in read.iter_mut().enumerate().take(V::BYTES / WORD) {
        *card = &words[cards[WORD * at] as usize..][..V::COUNTED_BITS];
    }
    for k in (0..V::COUNTED_BITS).step_by(2) {
        let even = vectors.load_blocks(
            #[inline(always)]
            |block| &read[2 * block][k..k + 2],
        );
        let odd = vectors.load_blocks(
            #[inline(always)]
            |block| &read[2 * block + 1][k..k + 2],
        );
        (out[k], out[k + 1]) = vectors.zip_blocks(even, odd);
    }
}

/// In each byte position, swaps bit j of vector k with bit k of vector j.
#[inline(always)]
fn transpose_bits<V: Vectors>(eight: [V::u8s; 8]) -> [V::u8s; 8] {
    let mut words = eight.map(V::u16s::from_bytes);
    swap_bits::<V, 4>(&mut words, 0x0f0f);
    swap_bits::<V, 2>(&mut words, 0x3333);
    swap_bits::<V, 1>(&mut words, 0x5555);
    words.map(V::u16s::to_bytes)
}

/// Swaps the high bit groups of each vector with the `low` ones of the vector `GAP` further on.
#[inline(always)]
fn swap_bits<V: Vectors, const GAP: usize>(eight: &mut [V::u16s; 8], low: u16) {
    for pair in 0..4 {
        let k = pair / GAP * 2 * GAP + pair % GAP;
        let (a, b) = (eight[k], eight[k + GAP]);
        eight[k] = a & low | b << GAP as u32 & !low;
        eight[k + GAP] = a >> GAP as u32 & low | b & !low;
    }
}
