//! Phase 3: sort a list of placements into its lanes, like cards.

use fearless_simd::prelude::*;

use super::grow::Lists;
use super::lanes::{MAX_LANES, VACANT, place_of};
use crate::simd::{Vectors, load, vectorized};

/// Placements in rows, of which the k-th holds each lane's k-th placement. The transposition leaves
/// all places vacant again.
pub struct Dealt<V> {
    vectors: V,
    /// The rows start at the first cache line in here.
    words: Vec<u64>,
    /// Each lane's first vacant place. `make_room` keeps these within 32 bits.
    next: [u32; MAX_LANES],
}

impl<V: Vectors> Dealt<V> {
    const FIRST_PLACES: [u32; MAX_LANES] = {
        let (mut places, mut lane) = ([0; MAX_LANES], 0);
        while lane < V::BYTES {
            places[lane] = place_of::<V>(lane) as u32;
            lane += 1;
        }
        places
    };

    pub fn new(vectors: V) -> Self {
        Self { vectors, words: Vec::new(), next: [0; MAX_LANES] }
    }

    #[inline(always)]
    fn aligned(words: &mut [u64]) -> &mut [u64] {
        let skip = words.as_ptr().align_offset(64).min(words.len());
        &mut words[skip..]
    }

    #[cold]
    fn make_room(&mut self, words: usize) {
        assert!(words < 1 << 30, "a batch of seeds has grown far beyond its size");
        let mut larger = vec![VACANT; 2 * words + 16];
        let old = Self::aligned(&mut self.words);
        Self::aligned(&mut larger)[..old.len()].copy_from_slice(old);
        self.words = larger;
    }

    /// The first `count` rows.
    #[inline(always)]
    pub fn rows(&mut self, count: usize) -> &mut [u64] {
        if Self::aligned(&mut self.words).len() < count * V::BYTES {
            self.make_room(count * V::BYTES);
        }
        &mut Self::aligned(&mut self.words)[..count * V::BYTES]
    }

    /// The number of placements in a lane.
    #[inline(always)]
    pub fn len(&self, lane: usize) -> usize {
        self.next[lane % MAX_LANES] as usize / V::BYTES
    }

    /// One bit for each lane that has more than `len` placements.
    #[inline(always)]
    pub fn longer_than(&self, len: usize) -> u64 {
        let (least, mut lanes) = (((len + 1) * V::BYTES) as i32, 0);
        for at in 0..4 {
            let next: V::u32s = load(self.vectors, &self.next, at * V::u32s::LEN);
            lanes |=
                next.bitcast::<V::i32s>().simd_gt(least - 1).to_bitmask() << (at * V::u32s::LEN);
        }
        lanes
    }

    /// Deals the first head in `lists`.
    #[inline(never)]
    pub fn deal(&mut self, lists: &Lists, tag_bits: u32) {
        vectorized!(self.vectors, {
            self.next = Self::FIRST_PLACES;
            for (group, list) in lists.first_head().enumerate() {
                // With constants, the common case finds a lane with one shift.
                match tag_bits {
                    6 => self.deal_group(list, 0, 6),
                    _ => self.deal_group(list, group << tag_bits, tag_bits),
                }
            }
        });
    }

    #[inline(always)]
    fn deal_group(&mut self, list: &[u64], first_lane: usize, tag_bits: u32) {
        let tag = |placement: u64| placement.unbounded_shr(u64::BITS - tag_bits) as usize;
        let lane = |placement| (first_lane | tag(placement)) % MAX_LANES;
        // Neighbours in a list mostly share a lane, and would wait for each other's counter. Those
        // from four distant parts do not.
        let part = list.len() / 4;
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| &list[at * part..][..part]);
        let mut done = 0;
        while done < part {
            let words = Self::aligned(&mut self.words);
            while done < part {
                let four = [a[done], b[done], c[done], d[done]];
                done += 1;
                if let Some(stuck) =
                    four.iter().position(|&p| !try_put::<V>(words, &mut self.next[lane(p)], p))
                {
                    four[stuck..].iter().for_each(|&p| self.put(lane(p), p));
                    break;
                }
            }
        }
        list[4 * part..].iter().for_each(|&p| self.put(lane(p), p));
    }

    #[inline(always)]
    fn put(&mut self, lane: usize, placement: u64) {
        while !try_put::<V>(Self::aligned(&mut self.words), &mut self.next[lane], placement) {
            self.make_room(self.next[lane] as usize);
        }
    }
}

/// Puts a placement in its lane's `next` place, unless that is beyond the rows.
#[inline(always)]
fn try_put<V: Vectors>(words: &mut [u64], next: &mut u32, placement: u64) -> bool {
    let at = *next;
    let Some(vacancy) = words.get_mut(at as usize) else { return false };
    *vacancy = placement;
    *next = at + V::BYTES as u32;
    true
}
