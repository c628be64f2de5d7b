//! The stored lists: for each head of each level, its placements in all lanes.
//!
//! Each vector holds placements of a single lane, so what grows from it is dealt with one store. Where that
//! store goes depends on the lane's store before it. So the lanes take turns, and the CPU need not wait.
//! In a long list they take turns by whole *bursts* of vectors, which share the work of finding the lane's end.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::deal::{Dealt, longer_than};
use super::room::{Room, Stop};
use crate::bits::ones;
use crate::simd::Vectors;

/// The vectors that are filtered together.
pub const BURST: usize = 4;

/// A list is long if its lanes have more vectors than this on average.
const LONG: usize = 4;

/// One head's placements.
#[derive(Clone, Copy)]
pub struct List<'a, V: Vectors> {
    /// Most of a long list, and the lane of each burst.
    pub bursts: &'a [[V::u64s; BURST]],
    pub burst_lanes: &'a [u8],
    /// The other vectors, and the lane of each. The last of each lane may end in vacant places.
    pub singles: &'a [V::u64s],
    pub single_lanes: &'a [u8],
    /// The most placements in one lane.
    pub longest: usize,
}

/// Where a list lies.
struct Span {
    vectors: Range<usize>,
    /// It starts with so many bursts.
    bursts: usize,
    longest: usize,
}

/// The lists after 0, 1, 2, ... grown rows, end to end. One buffer for all levels needs only what they
/// hold at one time, where a buffer for each would keep the size of its own worst batch.
pub struct Lists<V: Vectors> {
    vectors: Vec<V::u64s>,
    lanes: Vec<u8>,
    spans: Vec<Span>,
    levels: Vec<Level>,
    /// Without one, the lists take what they need.
    pub room: Option<Room>,
}

struct Level {
    first_span: usize,
    placements: usize,
}

impl<V: Vectors> Lists<V> {
    /// The room is reserved but not touched. Only a limit on addresses or a commit limit counts it until then.
    pub fn new(room: Room) -> Self {
        let most = room.lists / V::u64s::LEN;
        let (vectors, lanes) = (Vec::with_capacity(most), Vec::with_capacity(most));
        Self { vectors, lanes, spans: Vec::new(), levels: Vec::new(), room: Some(room) }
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

    /// The number of placements in each level.
    pub fn placements(&self) -> impl Iterator<Item = usize> {
        self.levels.iter().map(|level| level.placements)
    }

    #[inline(always)]
    fn span(&self, level: usize, head: usize) -> &Span {
        &self.spans[self.levels[level].first_span + head]
    }

    #[inline(always)]
    pub fn get(&self, level: usize, head: usize) -> List<'_, V> {
        let &Span { ref vectors, bursts, longest } = self.span(level, head);
        let (in_bursts, singles) = self.vectors[vectors.clone()].split_at(bursts * BURST);
        let lanes = &self.lanes[vectors.clone()];
        List {
            bursts: in_bursts.as_chunks().0,
            burst_lanes: &lanes[..bursts],
            singles,
            single_lanes: &lanes[bursts * BURST..],
            longest,
        }
    }

    /// All vectors of a list.
    #[inline(always)]
    pub fn all_of(&self, level: usize, head: usize) -> &[V::u64s] {
        &self.vectors[self.span(level, head).vectors.clone()]
    }

    #[inline(always)]
    fn end(&self) -> usize {
        self.spans.last().map_or(0, |span| span.vectors.end)
    }

    #[inline(always)]
    pub fn push_empty(&mut self) {
        self.spans.push(Span { vectors: self.end()..self.end(), bursts: 0, longest: 0 });
    }

    /// Appends what was dealt, which must be closed, as one list. It fails if there is no room for
    /// that, or if there might be none to deal what grows from it.
    #[inline(always)]
    pub fn push(&mut self, vectors: V, dealt: &Dealt<V>) -> Result<(), Stop> {
        let (lens, start) = (dealt.lens(), self.end());
        let longest = lens.iter().fold(0, |longest, &len| len.max(longest)) as usize;
        let count: u32 = lens.iter().map(|len| len.div_ceil(V::u64s::LEN as u32)).sum();
        let span = start..start + count as usize;
        // A head of the next level has as many parents as there are levels now.
        let fits = |room: Room| {
            span.end * V::u64s::LEN <= room.lists && longest * self.levels.len() <= room.lane
        };
        if !self.room.is_none_or(fits) {
            return Err(Stop::Full);
        }
        if self.vectors.len() < span.end {
            self.vectors.resize(span.end, V::u64s::splat(vectors, 0));
            self.lanes.resize(span.end, 0);
        }

        let is_long = count as usize > LONG * V::BYTES;
        let burst_len = BURST * V::u64s::LEN;
        let mut bursts = 0;
        // Each lane's placements that are in no burst.
        let mut rest = lens;
        if is_long {
            let places = self.vectors[span.clone()].as_chunks_mut::<BURST>().0;
            let mut places = places.iter_mut().zip(&mut self.lanes[span.clone()]);
            for first in (0..longest).step_by(burst_len) {
                let lanes = longer_than(vectors, &lens, first + burst_len - 1);
                for (lane, (burst, label)) in ones(lanes).zip(&mut places) {
                    for (at, vector) in burst.iter_mut().enumerate() {
                        *vector = dealt.vector(lane, first + at * V::u64s::LEN);
                    }
                    *label = lane as u8;
                    bursts += 1;
                }
            }
            rest = lens.map(|len| len % burst_len as u32);
        }
        let singles = span.start + bursts * BURST..span.end;
        let mut places = self.vectors[singles.clone()].iter_mut().zip(&mut self.lanes[singles]);
        for first in (0..if is_long { burst_len } else { longest }).step_by(V::u64s::LEN) {
            for (lane, (vector, label)) in ones(longer_than(vectors, &rest, first)).zip(&mut places)
            {
                *vector = dealt.vector(lane, (lens[lane] - rest[lane]) as usize + first);
                *label = lane as u8;
            }
        }
        debug_assert!(places.next().is_none());
        self.spans.push(Span { vectors: span, bursts, longest });
        self.levels.last_mut().expect("a level was started").placements += dealt.placements();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::Fallback;

    use super::*;

    #[test]
    fn a_level_takes_the_memory_of_those_that_it_replaces_and_no_more_than_its_room() {
        let vectors = Fallback::new();
        let mut lists = Lists::new(Room { lane: 400, lists: 130, batch: 1 });
        let push = |lists: &mut Lists<Fallback>, level, len| {
            let mut dealt = Dealt::new(vectors);
            dealt.open(len);
            dealt.extend(0, 0..len as u64);
            dealt.close();
            lists.start_level(level);
            lists.push(vectors, &dealt).is_ok()
        };
        for (level, len) in [(0, 10), (1, 20), (2, 100), (1, 110)] {
            assert!(push(&mut lists, level, len));
        }
        assert_eq!(lists.placements().collect::<Vec<_>>(), [10, 110]);
        assert!(!push(&mut lists, 2, 12));
        assert_eq!(lists.vectors.capacity() * <Fallback as Simd>::u64s::LEN, 130);
    }
}
