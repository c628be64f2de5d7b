//! Prune: drop the placements that no target can complete.
//!
//! A row is *full* if a placement leaves it no safe square in the free columns, and the placement is
//! *dead* if too few of the rows to come are not full. In crowded colours most are. In the others few are,
//! and testing costs more than it saves, so a list is pruned only if that paid on the lists before it.

use fearless_simd::prelude::*;

use super::deal::Dealt;
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::cells::frame::MAX_WIDTH;
use crate::method::checkerboard::kernel::shapes::geometry::{Geometry, RowSquares};
use crate::simd::{Vectors, vectorized};

/// Pruning pays where it drops at least so many placements in 100.
const PAYING_PERCENT: usize = 30;

/// While pruning does not pay, one list in so many is still tested.
const TRIAL_PERIOD: usize = 32;

/// Recent lists count most: with each new one, the figures so far lose 1 / FADING of their weight.
const FADING: usize = 4;

/// For the lists of one level.
pub struct Pruner<'a> {
    /// Each row that any target has yet to fill, and what it weighs when it is full.
    rows: Vec<(&'a RowSquares, u32)>,
    /// How many of those rows each target does without. A placement with more full rows than that
    /// has one in every target, and is dead. A row that all targets need weighs `spare + 1`, so that it
    /// is enough by itself, and every other weighs 1.
    spare: u32,
    lists_seen: usize,
    /// The placements of the lists that were tested, and the dead among them.
    tested: usize,
    dead: usize,
}

impl<'a> Pruner<'a> {
    /// For the lists that some targets share, from the rows that each has yet to fill.
    pub fn new(geometry: &'a Geometry, rows_left: impl Iterator<Item = Set>) -> Self {
        let (mut any, mut every, mut needed) = (0, Set::MAX, 0);
        for rows in rows_left {
            (any, every, needed) = (any | rows, every & rows, rows.count_ones());
        }
        let spare = any.count_ones() - needed;
        let weight = |row: usize| if every >> row & 1 == 1 { spare + 1 } else { 1 };
        let rows = ones(any).map(|row| (geometry.grown_squares(row), weight(row))).collect();
        Self { rows, spare, lists_seen: 0, tested: 0, dead: 0 }
    }

    /// Like [`Self::prune`], if that paid on the lists before.
    #[inline(always)]
    pub fn prune_if_it_pays<V: Vectors>(&mut self, vectors: V, dealt: &mut Dealt<V>, free: Set) {
        let before = dealt.placements();
        // The tail takes a whole ply however few placements are left in it.
        if before <= V::BYTES * V::COUNTED_BITS {
            return;
        }
        let pays = self.dead * 100 >= self.tested * PAYING_PERCENT;
        if pays || self.lists_seen.is_multiple_of(TRIAL_PERIOD) {
            self.prune(vectors, dealt, free);
            self.tested = self.tested - self.tested / FADING + before;
            self.dead = self.dead - self.dead / FADING + before - dealt.placements();
        }
        self.lists_seen += 1;
    }

    /// Drops the dead placements of a head whose other queens may take the `free` columns.
    #[inline(never)]
    pub fn prune<V: Vectors>(&self, vectors: V, dealt: &mut Dealt<V>, free: Set) {
        vectorized!(vectors, {
            let splat = |value: u32| V::u64s::splat(vectors, value.into());
            let mut tests = [[splat(0); 4]; MAX_WIDTH];
            for (test, &(row, weight)) in tests.iter_mut().zip(&self.rows) {
                let [rising, falling] = [row.first[0] as u32, row.first[1] as u32];
                *test = [splat(rising), splat(falling), splat(free & row.open), splat(weight)];
            }
            let (tests, spare) = (&tests[..self.rows.len()], splat(self.spare));
            dealt.retain(
                #[inline(always)]
                |placements| {
                    let mut full = splat(0);
                    for &[rising, falling, free, weight] in tests {
                        let safe = !(placements >> rising | placements >> falling) & free;
                        full = safe.simd_eq(0).select(full + weight, full);
                    }
                    full.simd_le(spare).to_bitmask()
                },
            );
        });
    }
}
