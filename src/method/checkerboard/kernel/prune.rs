//! Prune: drop the placements that no tail can complete.
//!
//! A placement is *dead* if, for each target, it leaves some row of the tail without a safe square
//! in the free columns. In crowded colours most are. In the others under a tenth is, and testing costs
//! more than it saves, so the start of each list decides whether the rest is tested.

use fearless_simd::prelude::*;

use super::super::cell::Set;
use super::super::frame::MAX_WIDTH;
use super::geometry::{Geometry, RowShifts};
use super::grow::Lists;
use crate::bits::{low_bits, ones};
use crate::simd::{Vectors, load, store, vectorized};

/// The placements that are tested together.
const BURST: usize = 32;

/// The bursts that decide, and how many of their placements must be dead.
const TRIAL_BURSTS: usize = 2;
const WORTH_PRUNING: u32 = 10;

/// A list with fewer bursts is not worth the trial.
const LEAST_BURSTS: usize = 12;

/// The tails' rows, for the targets that share some lists.
pub struct Pruner {
    width: usize,
    /// Each row that any tail has.
    rows: Vec<RowShifts>,
    /// For each target, its rows' positions in `rows`, one bit each.
    tails: Vec<Set>,
}

impl Pruner {
    /// `tails` has each target's rows.
    pub fn new(geometry: &Geometry, tails: impl Iterator<Item = Set> + Clone) -> Self {
        let all = tails.clone().fold(0, |all, rows| all | rows);
        let position = |row| 1 << (all & low_bits(row) as Set).count_ones();
        Self {
            width: geometry.width(),
            rows: ones(all).map(|row| geometry.grown_shifts(row)).collect(),
            tails: tails.map(|rows| ones(rows).map(position).sum()).collect(),
        }
    }

    /// Prunes the first head in `lists`, whose tails may take the `free` columns, if that pays.
    #[inline(never)]
    pub fn prune<V: Vectors>(&self, vectors: V, lists: &mut Lists, free: Set) {
        vectorized!(vectors, {
            let bursts = lists.all().as_chunks::<BURST>().0;
            if bursts.len() < LEAST_BURSTS {
                return;
            }
            let mut dead = 0;
            for burst in &bursts[..TRIAL_BURSTS] {
                dead += self.alive(vectors, burst, free).count_zeros();
            }
            if dead < WORTH_PRUNING {
                return;
            }
            lists.shorten_each(
                #[inline(always)]
                |items, list, mut end| {
                    let mut from = list.start;
                    while let Some(&burst) = items[from..list.end].first_chunk::<BURST>() {
                        let alive = self.alive(vectors, &burst, free);
                        for at in (0..BURST).step_by(V::u64s::LEN) {
                            let keep = u64::from(alive) >> at & low_bits(V::u64s::LEN);
                            store(vectors.keep_u64s(load(vectors, &burst, at), keep), items, end);
                            end += keep.count_ones() as usize;
                        }
                        from += BURST;
                    }
                    // The few that are left stay untested.
                    items.copy_within(from..list.end, end);
                    end + (list.end - from)
                },
            );
        });
    }

    /// One bit for each placement that is not dead.
    #[inline(always)]
    fn alive<V: Vectors>(&self, vectors: V, burst: &[u64; BURST], free: Set) -> u32 {
        let mut full_rows = [0u32; MAX_WIDTH];
        for (full, row) in full_rows.iter_mut().zip(&self.rows) {
            let free = free & row.open;
            if free & !row.columns != 0 {
                continue;
            }
            let all_free =
                V::u64s::splat(vectors, u64::from(free) << (u64::BITS as usize - self.width));
            let rising = V::u64s::splat(vectors, row.rising.into());
            let falling = V::u64s::splat(vectors, row.falling.into());
            for at in (0..BURST).step_by(V::u64s::LEN) {
                let placements: V::u64s = load(vectors, burst, at);
                let taken = (placements << rising | placements << falling) & all_free;
                *full |= (taken.simd_eq(all_free).to_bitmask() as u32) << at;
            }
        }
        let dead_for = |&rows: &Set| ones(rows).fold(0, |dead, row| dead | full_rows[row]);
        self.tails.iter().fold(0, |alive, rows| alive | !dead_for(rows))
    }
}
