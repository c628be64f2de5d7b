//! Deal: sort placements into their lanes.
//!
//! Plainly, each lane has a `Vec`. Here all lanes lie in one buffer, so that a placement has one offset,
//! and their room is made beforehand. Placements are added a vector at a time, all to one lane.

use fearless_simd::prelude::*;

use crate::bits::ones;
use crate::method::checkerboard::kernel::shapes::geometry::{MAX_LANES, VACANT};
use crate::simd::{Cache, Vectors, load, store};

/// The words in a cache line.
const LINE: usize = 8;

/// Each lane's placements, and once it is closed, vacant places up to the end of the next card.
pub struct Dealt<V> {
    vectors: V,
    words: Vec<u64>,
    /// The offset of each lane's first placement, which starts a cache line.
    starts: [u32; MAX_LANES],
    /// The room for each lane.
    stride: u32,
    /// The offset after each lane's last placement. Any `u8` is an index, which spares a bounds check.
    ends: [u32; 1 << u8::BITS],
    /// The placements in all lanes when they were last closed.
    placements: usize,
}

/// A list as the tail reads it. Each lane's end is followed by a vacant card.
pub struct Lanes<'a> {
    pub words: &'a [u64],
    /// The offset of each lane's first placement, and that after its last.
    pub starts: &'a [u32; MAX_LANES],
    pub ends: &'a [u32; MAX_LANES],
}

impl<V: Vectors> Dealt<V> {
    pub fn new(vectors: V) -> Self {
        // Lanes are read a vector at a time, and only one card's worth after their end is vacant.
        const { assert!(V::u64s::LEN <= V::COUNTED_BITS && V::COUNTED_BITS <= LINE) };
        Self { vectors, words: Vec::new(), starts: [0; _], stride: 0, ends: [0; _], placements: 0 }
    }

    /// They must be closed.
    #[inline(always)]
    pub fn lanes(&self) -> Lanes<'_> {
        Lanes { words: &self.words, starts: &self.starts, ends: self.ends() }
    }

    #[inline(always)]
    fn ends(&self) -> &[u32; MAX_LANES] {
        self.ends.first_chunk().expect("a lane is a byte")
    }

    /// The number of placements in each lane.
    #[inline(always)]
    pub fn lens(&self) -> [u32; MAX_LANES] {
        let mut lens = [0; MAX_LANES];
        for (lane, len) in lens.iter_mut().enumerate().take(V::BYTES) {
            *len = self.ends[lane] - self.starts[lane];
        }
        lens
    }

    #[inline(always)]
    pub fn placements(&self) -> usize {
        self.placements
    }

    /// Empties the lanes, and gives each room for `most` placements.
    #[inline(always)]
    pub fn open(&mut self, most: usize) {
        if most + LINE > self.stride as usize {
            self.widen(most + LINE);
        }
        self.ends[..V::BYTES].copy_from_slice(&self.starts[..V::BYTES]);
    }

    /// Adds to each of the `lanes` those of its placements whose bit is set beside them.
    ///
    /// All places are worked out first. A load that follows a wide, unaligned store is often delayed.
    #[inline(always)]
    pub fn deal<const N: usize>(&mut self, lanes: &[u8; N], offers: [(V::u64s, u64); N]) {
        let mut places = [0; N];
        for at in 0..N {
            let end = &mut self.ends[usize::from(lanes[at])];
            places[at] = std::mem::replace(end, *end + offers[at].1.count_ones());
            // The tail has pushed these lines out of the L1 cache, and stores would wait for each in turn.
            self.vectors
                .prefetch(Cache::L1, self.words.as_ptr().wrapping_add(places[at] as usize + LINE));
        }
        let words = &mut self.words[..];
        for (&place, (placements, keep)) in places.iter().zip(offers) {
            store(self.vectors.keep_u64s(placements, keep), words, place as usize);
        }
    }

    /// Like [`Self::deal`], all to one lane.
    #[inline(always)]
    pub fn deal_to<const N: usize>(&mut self, lane: u8, offers: [(V::u64s, u64); N]) {
        let mut end = self.ends[usize::from(lane)] as usize;
        self.vectors.prefetch(Cache::L1, self.words.as_ptr().wrapping_add(end + LINE + LINE / 2));
        let words = &mut self.words[..];
        for (placements, keep) in offers {
            store(self.vectors.keep_u64s(placements, keep), words, end);
            end += keep.count_ones() as usize;
        }
        self.ends[usize::from(lane)] = end as u32;
    }

    /// Adds placements to one lane.
    pub fn extend(&mut self, lane: usize, placements: impl Iterator<Item = u64>) {
        for placement in placements {
            self.words[self.ends[lane] as usize] = placement;
            self.ends[lane] += 1;
        }
    }

    /// Ends each lane with a card's worth of vacant places.
    #[inline(always)]
    pub fn close(&mut self) {
        debug_assert!(self.lens().iter().all(|&len| len + LINE as u32 <= self.stride));
        self.placements = self.lens().iter().sum::<u32>() as usize;
        for &end in &self.ends[..V::BYTES] {
            self.words[end as usize..][..V::COUNTED_BITS].fill(VACANT);
        }
    }

    /// Keeps the placements whose bit `keep` sets. The lanes must be closed, and will be again.
    #[inline(always)]
    pub fn retain(&mut self, keep: impl Fn(V::u64s) -> u64) {
        let lens = self.lens();
        self.open(0);
        for first in (0..).step_by(V::u64s::LEN) {
            let lanes = longer_than(self.vectors, &lens, first);
            if lanes == 0 {
                break;
            }
            for lane in ones(lanes) {
                // A lane's end is never past what was read, so no store reaches an unread vector.
                let placements = self.vector(lane, first);
                let present = !placements.simd_eq(VACANT).to_bitmask();
                self.deal(&[lane as u8], [(placements, keep(placements) & present)]);
            }
        }
        self.close();
    }

    /// One lane's placements from the `first` on, as many as a vector holds.
    #[inline(always)]
    pub fn vector(&self, lane: usize, first: usize) -> V::u64s {
        let start = self.starts[0] as usize + lane * self.stride as usize;
        load(self.vectors, &self.words, start + first)
    }

    #[cold]
    fn widen(&mut self, needed: usize) {
        // An odd number of cache lines keeps the lanes out of each other's cache sets.
        let stride = ((needed + needed / 4).div_ceil(LINE) | 1) * LINE;
        let len = stride * V::BYTES + LINE;
        assert!(u32::try_from(len).is_ok(), "a batch has grown far beyond its size");
        // The old buffer goes first, so that the two are never held at once.
        self.words = Vec::new();
        self.words = vec![0; len];
        let origin = self.words.as_ptr().addr().wrapping_neg() / size_of::<u64>() % LINE;
        for (lane, start) in self.starts.iter_mut().enumerate().take(V::BYTES) {
            *start = (origin + lane * stride) as u32;
        }
        self.stride = stride as u32;
    }
}

/// One bit for each lane that has more than so many placements.
#[inline(always)]
pub fn longer_than<V: Vectors>(vectors: V, lens: &[u32; MAX_LANES], placements: usize) -> u64 {
    let mut lanes = 0;
    for at in (0..V::BYTES).step_by(V::u32s::LEN) {
        lanes |=
            load::<V, V::u32s>(vectors, lens, at).simd_gt(placements as u32).to_bitmask() << at;
    }
    lanes
}
