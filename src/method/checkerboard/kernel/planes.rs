//! Transpose: turn the placements of a pass into bit planes, one for each diagonal.
//!
//! Plainly, bit k of a plane's byte is that diagonal's bit in the k-th placement of the byte's card.
//! Here that is a transposition of bytes by interleaving, and then one of bits by masked swaps. Cards
//! are read from where they were dealt, so stacking moves nothing.

use fearless_simd::prelude::*;

use super::deal::Dealt;
use super::stack::Pass;
use crate::simd::{BLOCK, Vectors, vectorized};

/// The placements of one byte in a slab.
pub const SLAB_ROWS: usize = u8::BITS as usize;

/// A plane for each bit of a placement, set where the diagonal is taken. It holds one slice, or two
/// where cards are nibbles.
pub type Slab<V> = [<V as Simd>::u8s; u64::BITS as usize];

/// Transposes the low `diagonal_bits` of a pass's placements.
#[inline(never)]
pub fn transpose<V: Vectors>(
    vectors: V,
    dealt: &Dealt<V>,
    pass: &Pass<V>,
    slabs: &mut [Slab<V>],
    diagonal_bits: usize,
) {
    vectorized!(vectors, {
        for slice in 0..pass.slices() {
            let (cards, first_row) = (pass.cards(slice), slice * V::COUNTED_BITS);
            let slab = &mut slabs[first_row / SLAB_ROWS];
            for row in (0..V::COUNTED_BITS).step_by(2) {
                let words = &dealt.words()[row..];
                let by_byte = transpose_bytes(vectors, words, &cards[..V::BYTES]);
                for (at, &vector) in by_byte.iter().enumerate() {
                    slab[SLAB_ROWS * (at % 8) + first_row % SLAB_ROWS + row + at / 8] = vector;
                }
            }
        }
        for slab in &mut slabs[..(pass.slices() * V::COUNTED_BITS).div_ceil(SLAB_ROWS)] {
            for eight in slab.as_chunks_mut().0.iter_mut().take(diagonal_bits.div_ceil(8)) {
                transpose_bits::<V>(eight);
            }
        }
    });
}

/// From two words at each of the `offsets` to sixteen vectors, of which the b-th has byte b of each.
///
/// Within a 128-bit block a byte's address has eight bits: four for the vector, and four for the
/// place. A round of interleaving rotates them by one, so four rounds swap the two.
#[inline(always)]
fn transpose_bytes<V: Vectors>(vectors: V, words: &[u64], offsets: &[u32]) -> [V::u8s; BLOCK] {
    let mut bytes = [V::u8s::splat(vectors, 0); BLOCK];
    for (at, vector) in bytes.iter_mut().enumerate() {
        *vector = vectors.load_blocks(
            #[inline(always)]
            |block| {
                let offset = offsets[BLOCK * block + at] as usize;
                &words[offset..offset + 2]
            },
        );
    }
    for _ in 0..BLOCK.ilog2() {
        let before = bytes;
        for at in 0..BLOCK / 2 {
            (bytes[2 * at], bytes[2 * at + 1]) =
                vectors.zip_blocks(before[at], before[at + BLOCK / 2]);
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
