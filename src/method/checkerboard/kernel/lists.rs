//! The stored lists: for each head of each level, its placements in all lanes.
//!
//! Each vector holds placements of a single lane, so what grows from it is dealt with one store. The lanes
//! take turns, so that a store seldom waits for the one before it to say where it ended.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::deal::{Dealt, longer_than};
use crate::bits::ones;
use crate::simd::Vectors;

/// One head's placements.
#[derive(Clone, Copy)]
pub struct List<'a, V: Vectors> {
    /// The last of each lane may end in vacant places.
    pub vectors: &'a [V::u64s],
    /// The lane of each vector.
    pub lanes: &'a [u8],
    /// The most placements in one lane.
    pub longest: usize,
}

/// The lists' memory, in bytes.
#[derive(Clone, Copy)]
pub struct Room {
    /// Taken beforehand, which costs only addresses until it is used. Aligned memory cannot be resized in
    /// place, so a buffer that grew or shrank would be there twice for a moment.
    pub reserved: usize,
    /// The longest lists go with small tables, and must not hold on to more than this beside large ones.
    pub kept: usize,
}

/// The lists after 0, 1, 2, ... grown rows, end to end. One buffer for all levels needs only what they
/// hold at one time, where a buffer for each would keep the size of its own worst batch.
pub struct Lists<V: Vectors> {
    vectors: Vec<V::u64s>,
    lanes: Vec<u8>,
    /// Where each list lies, and the length of its longest lane.
    spans: Vec<(Range<usize>, usize)>,
    levels: Vec<Level>,
}

struct Level {
    first_span: usize,
    placements: usize,
}

impl<V: Vectors> Lists<V> {
    pub fn new() -> Self {
        Self { vectors: Vec::new(), lanes: Vec::new(), spans: Vec::new(), levels: Vec::new() }
    }

    /// Drops the lists from `level` on. Those that are pushed next belong to it.
    pub fn start_level(&mut self, level: usize) {
        debug_assert!(level <= self.levels.len());
        if let Some(dropped) = self.levels.get(level) {
            self.spans.truncate(dropped.first_span);
        }
        self.levels.truncate(level);
        self.levels.push(Level { first_span: self.spans.len(), placements: 0 });
    }

    /// Drops all lists, and their memory if they have used more of it than is to be kept.
    pub fn clear(&mut self, room: Room) {
        self.start_level(0);
        let [reserved, kept] = [room.reserved, room.kept].map(|bytes| bytes / size_of::<V::u64s>());
        if self.vectors.len() > kept || self.vectors.capacity() < reserved {
            self.vectors = Vec::new();
            self.vectors.reserve_exact(reserved);
        }
    }

    /// The number of placements in each level.
    pub fn placements(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|level| level.placements)
    }

    #[inline(always)]
    pub fn get(&self, level: usize, head: usize) -> List<'_, V> {
        let (span, longest) = self.spans[self.levels[level].first_span + head].clone();
        List { vectors: &self.vectors[span.clone()], lanes: &self.lanes[span], longest }
    }

    #[inline(always)]
    fn end(&self) -> usize {
        self.spans.last().map_or(0, |(span, _)| span.end)
    }

    #[inline(always)]
    pub fn push_empty(&mut self) {
        self.spans.push((self.end()..self.end(), 0));
    }

    /// Appends what was dealt, which must be closed, as one list.
    #[inline(always)]
    pub fn push(&mut self, vectors: V, dealt: &Dealt<V>) {
        let (lens, start) = (dealt.lens(), self.end());
        let longest = lens.iter().fold(0, |longest, &len| len.max(longest)) as usize;
        let count: u32 = lens.iter().map(|len| len.div_ceil(V::u64s::LEN as u32)).sum();
        let span = start..start + count as usize;
        if self.vectors.len() < span.end {
            self.vectors.resize(span.end, V::u64s::splat(vectors, 0));
            self.lanes.resize(span.end, 0);
        }
        let mut places = self.vectors[span.clone()].iter_mut().zip(&mut self.lanes[span.clone()]);
        for first in (0..longest).step_by(V::u64s::LEN) {
            for (lane, place) in ones(longer_than(vectors, &lens, first)).zip(&mut places) {
                (*place.0, *place.1) = (dealt.vector(lane, first), lane as u8);
            }
        }
        debug_assert!(places.next().is_none());
        self.spans.push((span, longest));
        self.levels.last_mut().expect("a level was started").placements += dealt.placements();
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    #[test]
    fn a_level_takes_the_memory_of_those_that_it_replaces_and_the_excess_is_given_back() {
        let vectors = Fallback::new();
        let (mut lists, mut dealt) = (Lists::new(), Dealt::new(vectors));
        for (level, len) in [(0, 10), (1, 20), (2, 100), (1, 110)] {
            dealt.open(len);
            dealt.extend(0, 0..len as u64);
            dealt.close();
            lists.start_level(level);
            lists.push(vectors, &dealt);
        }
        let per_vector = <Fallback as Simd>::u64s::LEN;
        assert_eq!(lists.placements().collect::<Vec<_>>(), [10, 110]);
        assert_eq!(lists.vectors.len() * per_vector, 130);
        for (kept, used) in [(130, 130), (128, 0)] {
            lists.clear(Room { reserved: 0, kept: kept * size_of::<u64>() });
            assert_eq!(lists.vectors.len() * per_vector, used);
        }
        lists.clear(Room { reserved: 4096, kept: 0 });
        assert_eq!(lists.vectors.capacity() * per_vector * size_of::<u64>(), 4096);
    }
}
