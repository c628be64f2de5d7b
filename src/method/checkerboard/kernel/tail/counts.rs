//! What a tail does with its counts: it sums them in bytes, and hands each byte back to its lane's entry.

use std::cell::Cell;

use fearless_simd::prelude::*;

use super::stack::{LAYERS, MAX_OWN, MAX_SHALLOW, Pass, SHARED_LAYERS};
use crate::method::checkerboard::kernel::shapes::geometry::MAX_LANES;
use crate::method::checkerboard::kernel::tables::{Overflow, Spills};
use crate::simd::{Vectors, vectorized};

/// A loop that is compiled for each shape of pass. With the numbers of plies as constants, all loops
/// over them unroll.
pub trait ByShape: Sized {
    /// The deep tier has `DEEP` plies, and is the lanes' `OWN` or shared out. The other has `SHALLOW`.
    fn run<const OWN: bool, const DEEP: usize, const SHALLOW: usize>(self);

    fn run_for<V: Vectors>(self, pass: &Pass<V>) {
        let own: &[_; MAX_OWN] =
            const { &[runs::<Self, true, 1>(), runs::<Self, true, 2>(), runs::<Self, true, 3>()] };
        let shared = const {
            &[
                runs::<Self, false, 1>(),
                runs::<Self, false, 2>(),
                runs::<Self, false, 3>(),
                runs::<Self, false, 4>(),
                runs::<Self, false, 5>(),
                runs::<Self, false, 6>(),
            ]
        };
        let [deep, shallow] = &pass.0;
        let by_depth: &[_] = if deep.is_own { own } else { shared };
        by_depth[deep.depth - 1][shallow.depth](self);
    }
}

const fn runs<T: ByShape, const OWN: bool, const DEEP: usize>() -> [fn(T); MAX_SHALLOW + 1] {
    [T::run::<OWN, DEEP, 0>, T::run::<OWN, DEEP, 1>, T::run::<OWN, DEEP, 2>]
}

/// What one step has found in each byte of the two tiers, in a pass of this shape.
#[derive(Clone, Copy)]
pub struct Counts<V: Vectors, const OWN: bool, const DEEP: usize, const SHALLOW: usize>(
    [V::u8s; 2],
);

impl<V: Vectors, const OWN: bool, const DEEP: usize, const SHALLOW: usize>
    Counts<V, OWN, DEEP, SHALLOW>
{
    #[inline(always)]
    pub fn zero(vectors: V) -> Self {
        Self([V::u8s::splat(vectors, 0); 2])
    }

    /// Counts the placements of one ply whose bit is set, in each of two orders.
    #[inline(always)]
    pub fn count(&mut self, vectors: V, ply: usize, [a, b]: [V::u8s; 2]) {
        self.0[usize::from(ply >= DEEP)] += vectors.count_bits(a) + vectors.count_bits(b);
    }

    /// Adds each byte's count to the lane whose pile it holds, unless an entry would overflow.
    #[inline(always)]
    pub fn add_to(
        self,
        vectors: V,
        seats: &[[V::u8s; LAYERS]; 2],
        strip: &Cell<V::u8s>,
        overflows: &mut Overflows<V>,
    ) {
        let Self(counts) = self;
        let layers = if SHALLOW > 0 && !OWN { SHARED_LAYERS } else { LAYERS };
        let mut sum = if OWN { strip.get().saturating_add(counts[0]) } else { strip.get() };
        for tier in usize::from(OWN)..1 + usize::from(SHALLOW > 0) {
            for &seats in &seats[tier][..layers] {
                sum = sum.saturating_add(vectors.pick_bytes(counts[tier], seats));
            }
        }
        if sum.simd_eq(u8::MAX).any_true() {
            let strip = overflows.table.element_offset(strip).expect("it is in the table");
            overflows.room[overflows.len] = Overflow { strip, counts };
            overflows.len += 1;
        } else {
            strip.set(sum);
        }
    }
}

/// The steps of one target whose counts still have to be added.
pub struct Overflows<'a, V: Vectors> {
    table: &'a [Cell<V::u8s>],
    room: &'a mut [Overflow<V>],
    len: usize,
}

impl<'a, V: Vectors> Overflows<'a, V> {
    #[inline(always)]
    pub fn new(table: &'a [Cell<V::u8s>], room: &'a mut [Overflow<V>]) -> Self {
        Self { table, room, len: 0 }
    }

    /// Adds them, to a table that has the strips from `start` on. This comes after a target's steps: a
    /// call among them would cost their loop its registers, even if it were never made.
    #[inline(always)]
    pub fn settle(self, vectors: V, pass: &Pass<V>, start: usize, spills: &mut Spills) {
        if self.len > 0 {
            spill(vectors, pass, &self.room[..self.len], self.table, start, spills);
        }
    }
}

/// Moves some strips' bytes to their wide entries, with the counts that they could not take. The
/// `table` has the strips from `start` on.
#[inline(never)]
fn spill<V: Vectors>(
    vectors: V,
    pass: &Pass<V>,
    overflows: &[Overflow<V>],
    table: &[Cell<V::u8s>],
    start: usize,
    spills: &mut Spills,
) {
    vectorized!(vectors, {
        for &Overflow { strip, counts } in overflows {
            let mut sums = [0; MAX_LANES];
            add_bytes::<V>(&mut sums, table[strip].replace(V::u8s::splat(vectors, 0)));
            for (tier, counts) in pass.0.iter().zip(counts).filter(|(tier, _)| tier.depth > 0) {
                if tier.is_own {
                    add_bytes::<V>(&mut sums, counts);
                } else {
                    for &seats in &tier.seats {
                        add_bytes::<V>(&mut sums, vectors.pick_bytes(counts, seats));
                    }
                }
            }
            spills.add(vectors, start + strip, sums);
        }
    });
}

#[inline(always)]
fn add_bytes<V: Vectors>(sums: &mut [u16; MAX_LANES], bytes: V::u8s) {
    for (sum, &byte) in sums.iter_mut().zip(bytes.as_slice()) {
        *sum += u16::from(byte);
    }
}
