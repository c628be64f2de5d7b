//! Grow: add one row's queen to every placement, keeping one list for each set of odd columns.
//!
//! Plainly, each placement tries each free column. Here each new list filters its parents' lists
//! against one square, a vector at a time, and all lanes share the lists. Targets that start with the
//! same rows share them too, and the last level is grown one head at a time, to be used from the cache.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::geometry::RowSquares;
use super::splits::Head;
use crate::bits::low_bits;
use crate::simd::{Vectors, load, store, vectorized};

/// Room after the last placement, so that a whole vector can be read or written at any position.
const SLACK: usize = 8;

/// The number of vectors that are filtered together.
const BURST: usize = 8;

/// Lists of placements, end to end: for each head, one for each group of lanes.
#[derive(Default)]
pub struct Lists {
    items: Vec<u64>,
    /// Where each list starts, and where the last one ends.
    starts: Vec<usize>,
    groups: usize,
}

impl Lists {
    /// Drops all lists, and keeps the memory.
    pub fn reset(&mut self, groups: usize) {
        self.starts.clear();
        self.starts.push(0);
        self.groups = groups;
    }

    /// Drops all lists and their memory, if that has room for over `placements`.
    pub fn release_beyond(&mut self, placements: usize) {
        if self.items.len() > placements {
            *self = Self::default();
        }
    }

    /// The number of placements in all lists.
    pub fn placements(&self) -> usize {
        self.starts.last().copied().unwrap_or(0)
    }

    fn range(&self, head: usize, group: usize) -> Range<usize> {
        let at = head * self.groups + group;
        self.starts[at]..self.starts[at + 1]
    }

    /// The first head's list for each group of lanes.
    pub fn first_head(&self) -> impl Iterator<Item = &[u64]> {
        (0..self.groups).map(|group| &self.items[self.range(0, group)])
    }

    /// The placements of all lists.
    pub fn all(&self) -> &[u64] {
        &self.items[..self.placements()]
    }

    /// Has `shorten(items, list, start)` move some of each list down to `start`, and return their end.
    #[inline(always)]
    pub fn shorten_each(
        &mut self,
        mut shorten: impl FnMut(&mut [u64], Range<usize>, usize) -> usize,
    ) {
        let mut old_start = 0;
        for at in 1..self.starts.len() {
            let list = old_start..self.starts[at];
            old_start = list.end;
            self.starts[at] = shorten(&mut self.items, list, self.starts[at - 1]);
            debug_assert!(self.starts[at] <= old_start);
        }
    }

    fn make_room(&mut self, more: usize) {
        let needed = self.placements() + more + SLACK;
        if self.items.len() < needed {
            self.items.resize(needed, 0);
        }
    }

    /// Appends one list.
    pub fn push(&mut self, placements: impl Iterator<Item = u64>) {
        self.items.truncate(self.placements());
        self.items.extend(placements);
        self.starts.push(self.items.len());
        self.make_room(0);
    }

    /// Replaces the lists by those of `heads`, grown from `parents` by a queen on `row`. Heads that
    /// no table row below `limit` needs are left empty.
    #[inline(never)]
    pub fn grow<V: Vectors>(
        &mut self,
        vectors: V,
        parents: &Self,
        heads: &[Head],
        row: &RowSquares,
        limit: usize,
    ) {
        self.reset(parents.groups);
        vectorized!(vectors, {
            for head in heads {
                let needed = if head.first_rank < limit { &head.parents[..] } else { &[] };
                for group in 0..parents.groups {
                    let range = |parent: u16| parents.range(parent.into(), group);
                    self.make_room(needed.iter().map(|&(_, parent)| range(parent).len()).sum());
                    let mut end = self.placements();
                    for &(column, parent) in needed {
                        if row.open >> column & 1 == 0 {
                            continue;
                        }
                        let (from, square) = (range(parent), row.diagonals[usize::from(column)]);
                        end = append_safe(
                            vectors,
                            &parents.items,
                            from,
                            square,
                            &mut self.items,
                            end,
                        );
                    }
                    self.starts.push(end);
                }
            }
        });
    }
}

/// Writes those of `items[from]` that leave `square` safe, with it added, from `out[end]` on.
/// Returns their end.
#[inline(always)]
fn append_safe<V: Vectors>(
    vectors: V,
    items: &[u64],
    from: Range<usize>,
    square: u64,
    out: &mut [u64],
    mut end: usize,
) -> usize {
    debug_assert!(from.end + SLACK <= items.len() && end + from.len() + SLACK <= out.len());
    let lanes = V::u64s::LEN;
    let square = V::u64s::splat(vectors, square);
    let left_over = from.len() % lanes;
    // A burst shares one bounds check, and its cache misses overlap: a quarter faster.
    let bursts = items[from.clone()].chunks_exact(BURST * lanes);
    let ones = bursts.remainder().chunks_exact(lanes);
    for burst in bursts {
        let mut loaded = [square; BURST];
        for (at, vector) in loaded.iter_mut().enumerate() {
            *vector = load(vectors, burst, at * lanes);
        }
        let (window, mut kept) = (&mut out[end..end + BURST * lanes], 0);
        for placements in loaded {
            kept = append_vector(vectors, placements, u64::MAX, square, window, kept);
        }
        end += kept;
    }
    for whole in ones {
        end =
            append_vector(vectors, V::u64s::from_slice(vectors, whole), u64::MAX, square, out, end);
    }
    let last = load(vectors, items, from.end - left_over);
    append_vector(vectors, last, low_bits(left_over), square, out, end)
}

#[inline(always)]
fn append_vector<V: Vectors>(
    vectors: V,
    placements: V::u64s,
    present: u64,
    square: V::u64s,
    out: &mut [u64],
    end: usize,
) -> usize {
    let safe = (placements & square).simd_eq(0).to_bitmask() & present;
    store(vectors.keep_u64s(placements | square, safe), out, end);
    end + safe.count_ones() as usize
}
