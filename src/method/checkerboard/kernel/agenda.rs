//! A head's steps, sorted by how much work they are.
//!
//! In two steps of five, the paired rows rule out a third of the orders. A branch on that in the tail
//! would be mispredicted and cost more than it saves, so the tail runs over each kind in turn.

use fearless_simd::prelude::*;

use super::splits::Head;
use super::step::{MAX_GAP, Step};
use crate::simd::{Vectors, store, vectorized};

/// The steps of one head, for each gap between paired rows that its targets have.
#[derive(Default)]
pub struct Agenda {
    by_gap: [Sorted; MAX_GAP + 1],
}

/// Both kinds of steps, each by ascending rank.
#[derive(Default)]
struct Sorted {
    lists: [Vec<u32>; 2],
    lens: [usize; 2],
}

impl Agenda {
    /// Sorts the steps below the rank `limit` for one gap.
    #[inline(never)]
    pub fn sort<V: Vectors>(&mut self, vectors: V, head: &Head, limit: usize, gap: usize) {
        let Sorted { lists, lens } = &mut self.by_gap[gap];
        if lists[0].len() < head.steps.len() {
            lists.iter_mut().for_each(|list| list.resize(head.steps.len(), 0));
        }
        let ([full, short], beyond) = (lists, Step::first_of_rank(limit));
        *lens = vectorized!(vectors, {
            let mut ends = [0; 2];
            for steps in head.steps.chunks_exact(V::u32s::LEN).take_while(|steps| steps[0] < beyond)
            {
                let steps = V::u32s::from_slice(vectors, steps);
                let wanted = steps.simd_lt(beyond).to_bitmask();
                let is_full = (steps & Step::gap_bit(gap)).simd_eq(0).to_bitmask();
                for (kind, list, keep) in
                    [(0, &mut *full, wanted & is_full), (1, &mut *short, wanted & !is_full)]
                {
                    store(vectors.keep_u32s(steps, keep), list, ends[kind]);
                    ends[kind] += keep.count_ones() as usize;
                }
            }
            ends
        });
    }

    /// The steps with three groups of orders, and those with two.
    #[inline(always)]
    pub fn steps(&self, gap: usize) -> [impl Iterator<Item = Step>; 2] {
        let Sorted { lists, lens } = &self.by_gap[gap];
        let steps = |kind: usize| lists[kind][..lens[kind]].iter().copied().map(Step);
        [steps(0), steps(1)]
    }
}
