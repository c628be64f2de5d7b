//! Deal: sort a list of placements into its lanes.
//!
//! Plainly, this pushes each placement onto the vector of the lane that its tag names. Here all lanes
//! lie in one buffer, so that a placement has one offset, and their room is checked once a round.

use super::grow::Lists;
use super::lanes::{FULL_TAG_BITS, MAX_LANES, VACANT};
use crate::simd::{Vectors, vectorized};

/// The placements that are dealt between two checks for room.
const ROUND: usize = 512;

/// The placements that all get their places before any is written. A CPU that does not guess holds
/// back each load until it knows where all earlier stores go, so this spares most of that wait.
const BURST: usize = 8;

/// The words in a cache line.
const LINE: usize = 8;

/// Each lane's placements, and after them one card of vacant places.
pub struct Dealt<V> {
    vectors: V,
    words: Vec<u64>,
    /// The room for each lane.
    stride: u32,
    /// The offset after each lane's last placement.
    ends: [u32; MAX_LANES],
}

impl<V: Vectors> Dealt<V> {
    pub fn new(vectors: V) -> Self {
        Self { vectors, words: Vec::new(), stride: 0, ends: [0; MAX_LANES] }
    }

    #[inline(always)]
    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The offset of each lane's first placement.
    #[inline(always)]
    pub fn starts(&self) -> [u32; MAX_LANES] {
        std::array::from_fn(|lane| lane as u32 * self.stride)
    }

    #[inline(always)]
    pub fn ends(&self) -> &[u32; MAX_LANES] {
        &self.ends
    }

    #[inline(always)]
    pub fn len(&self, lane: usize) -> usize {
        (self.ends[lane] - lane as u32 * self.stride) as usize
    }

    /// Deals the first head in `lists`.
    #[inline(never)]
    pub fn deal(&mut self, lists: &Lists, tag_bits: u32) {
        vectorized!(self.vectors, {
            self.ends = self.starts();
            for (group, list) in lists.first_head().enumerate() {
                for round in list.chunks(ROUND) {
                    let longest =
                        (0..V::BYTES).map(|lane| self.len(lane) as u32).max().unwrap_or(0);
                    let needed = longest as usize + ROUND + V::COUNTED_BITS;
                    if needed > self.stride as usize {
                        self.widen(needed);
                    }
                    // With constants, the common case finds a lane with one shift.
                    match tag_bits {
                        FULL_TAG_BITS => self.deal_round(round, 0, FULL_TAG_BITS),
                        _ => self.deal_round(round, group << tag_bits, tag_bits),
                    }
                }
            }
            debug_assert_eq!(
                (0..V::BYTES).map(|lane| self.len(lane)).sum::<usize>(),
                lists.placements()
            );
            if lists.placements() > 0 {
                for &end in &self.ends[..V::BYTES] {
                    self.words[end as usize..][..V::COUNTED_BITS].fill(VACANT);
                }
            }
        });
    }

    #[inline(always)]
    fn deal_round(&mut self, round: &[u64], first_lane: usize, tag_bits: u32) {
        let (words, ends) = (&mut self.words[..], &mut self.ends);
        let mut claim = |placement: u64| {
            let end =
                &mut ends[first_lane | placement.unbounded_shr(u64::BITS - tag_bits) as usize];
            std::mem::replace(end, *end + 1) as usize
        };
        let (bursts, rest) = round.as_chunks::<BURST>();
        for &burst in bursts {
            let mut places = [0; BURST];
            for at in 0..BURST {
                places[at] = claim(burst[at]);
            }
            for at in 0..BURST {
                words[places[at]] = burst[at];
            }
        }
        rest.iter().for_each(|&placement| words[claim(placement)] = placement);
    }

    #[cold]
    fn widen(&mut self, needed: usize) {
        // An odd number of cache lines keeps the lanes out of each other's cache sets.
        let stride = ((needed + needed / 2).div_ceil(LINE) | 1) * LINE;
        assert!(u32::try_from(stride * MAX_LANES).is_ok(), "a batch has grown far beyond its size");
        let mut words = vec![0; stride * V::BYTES];
        for lane in 0..V::BYTES {
            let dealt = &self.words[lane * self.stride as usize..self.ends[lane] as usize];
            words[lane * stride..][..dealt.len()].copy_from_slice(dealt);
            self.ends[lane] = (lane * stride + dealt.len()) as u32;
        }
        (self.words, self.stride) = (words, stride as u32);
    }
}
