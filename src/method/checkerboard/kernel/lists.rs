//! The lists of one level: for each head, its placements in all lanes.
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

/// Lists, end to end.
pub struct Lists<V: Vectors> {
    vectors: Vec<V::u64s>,
    lanes: Vec<u8>,
    /// Where each list lies, and the length of its longest lane.
    spans: Vec<(Range<usize>, usize)>,
    placements: usize,
}

impl<V: Vectors> Lists<V> {
    pub fn new() -> Self {
        Self { vectors: Vec::new(), lanes: Vec::new(), spans: Vec::new(), placements: 0 }
    }

    /// Drops all lists, and keeps the memory.
    pub fn clear(&mut self) {
        self.spans.clear();
        self.placements = 0;
    }

    /// Drops all lists and their memory, if that has room for over `placements`.
    pub fn release_beyond(&mut self, placements: usize) {
        if self.vectors.len() * V::u64s::LEN > placements {
            *self = Self::new();
        }
    }

    /// The number of placements in all lists.
    pub fn placements(&self) -> usize {
        self.placements
    }

    #[inline(always)]
    pub fn get(&self, head: usize) -> List<'_, V> {
        let (span, longest) = self.spans[head].clone();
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
        self.placements += dealt.placements();
    }
}
