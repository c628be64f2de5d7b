//! A head's steps, sorted by how much work they are.
//!
//! Two queens attack each other if their columns are as far apart as their rows. So if two of a tail's
//! columns have the same *gap* as its paired rows, only four of the six orders are left, and the step is
//! *short*. Two in five are. A branch on that in the tail would be mispredicted, and cost more than it
//! saves, so the tail runs over each kind of step in turn.

use fearless_simd::prelude::*;

use crate::method::checkerboard::kernel::shapes::splits::Head;
use crate::method::checkerboard::kernel::shapes::step::{Gap, Step};
use crate::simd::{Vectors, store, vectorized};

/// The steps of one head, for each gap that its targets have.
#[derive(Default)]
pub struct Agenda {
    by_gap: [Sorted; Gap::COUNT],
}

/// Both kinds of steps, each by ascending strip.
#[derive(Default)]
struct Sorted {
    lists: [Vec<u32>; 2],
    lens: [usize; 2],
}

impl Agenda {
    /// Sorts the steps whose strips are below `limit`, for tails whose paired rows have this `gap`.
    #[inline(never)]
    pub fn sort<V: Vectors>(&mut self, vectors: V, head: &Head, limit: usize, gap: Gap) {
        let Sorted { lists, lens } = &mut self.by_gap[gap.0];
        if lists[0].len() < head.steps.len() {
            lists.iter_mut().for_each(|list| list.resize(head.steps.len(), 0));
        }
        let ([full, short], beyond) =
            (lists.each_mut().map(Vec::as_mut_slice), Step::first_of_strip(limit));
        *lens = vectorized!(vectors, {
            let mut ends = [0; 2];
            for steps in head.steps.chunks_exact(V::u32s::LEN).take_while(|steps| steps[0] < beyond)
            {
                let steps = V::u32s::from_slice(vectors, steps);
                let wanted = steps.simd_lt(beyond).to_bitmask();
                let is_full = (steps & Step::bit_of(gap)).simd_eq(0).to_bitmask();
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

    /// The full steps, and the short ones.
    #[inline(always)]
    pub fn steps(&self, gap: Gap) -> [impl Iterator<Item = Step>; 2] {
        let Sorted { lists, lens } = &self.by_gap[gap.0];
        let steps = |kind: usize| lists[kind][..lens[kind]].iter().copied().map(Step);
        [steps(0), steps(1)]
    }
}
