//! Phase 4: turn the dealt placements into bit planes, one for each diagonal.
//!
//! Byte l of a plane belongs to lane l, and has one bit for each of eight of its placements. A lane
//! with more placements goes on in the next *slab* of planes.

use fearless_simd::prelude::*;

use super::lanes::VACANT;
use crate::simd::{Vectors, vectorized};

/// The planes of eight dealt rows. A bit is set where the diagonal is taken.
pub type Slab<V> = [<V as Simd>::u8s; 64];

/// Transposes the low `diagonal_bits` of eight dealt rows into each slab, and vacates the rows.
#[inline(never)]
pub fn transpose<V: Vectors>(
    vectors: V,
    dealt: &mut [u64],
    slabs: &mut [Slab<V>],
    diagonal_bits: usize,
) {
    vectorized!(vectors, {
        for (rows, slab) in dealt.chunks_exact_mut(8 * V::BYTES).zip(slabs) {
            for (k, row) in rows.chunks_exact_mut(V::BYTES).enumerate() {
                let by_byte = transpose_bytes(vectors, row);
                row.fill(VACANT);
                for (byte, vector) in by_byte.into_iter().enumerate() {
                    slab[8 * byte + k] = vector;
                }
            }
            for eight in slab.as_chunks_mut().0.iter_mut().take(diagonal_bits.div_ceil(8)) {
                transpose_bits::<V>(eight);
            }
        }
    });
}

/// From one word for each lane to eight vectors, of which the b-th has byte b of every word.
///
/// Within a 128-bit block a byte's address has seven bits: vector, word and byte. A round of
/// interleaving rotates them by one, so four rounds bring the byte's number to the front.
#[inline(always)]
fn transpose_bytes<V: Vectors>(vectors: V, row: &[u64]) -> [V::u8s; 8] {
    let mut bytes = [V::u8s::splat(vectors, 0); 8];
    for (vector, words) in bytes.iter_mut().zip(row.chunks_exact(V::u64s::LEN)) {
        *vector = V::u64s::from_slice(vectors, words).to_bytes();
    }
    for _ in 0..4 {
        let before = bytes;
        for at in 0..4 {
            (bytes[2 * at], bytes[2 * at + 1]) = vectors.zip_blocks(before[at], before[at + 4]);
        }
    }
    bytes
}

/// In each byte position, swaps bit j of vector k with bit k of vector j.
#[inline(always)]
fn transpose_bits<V: Vectors>(eight: &mut [V::u8s; 8]) {
    let mut words = eight.map(V::u16s::from_bytes);
    swap_bits::<V, 4>(&mut words, 0x0f0f);
    swap_bits::<V, 2>(&mut words, 0x3333);
    swap_bits::<V, 1>(&mut words, 0x5555);
    *eight = words.map(V::u16s::to_bytes);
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
