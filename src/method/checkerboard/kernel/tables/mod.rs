//! One colour's tables: the number of placements in each cell.
//!
//! The tail adds to the tables all the time, and they outgrow the cache, so their size is their speed.
//! Most entries are small, so each gets one byte. When a byte fills up, its whole strip is *spilled*
//! into 16-bit entries on the side, and starts again from zero.

pub mod multiply;

use std::ops::Range;

use fearless_simd::prelude::*;

use super::shapes::geometry::MAX_LANES;
use super::shapes::step::MAX_TAIL;
use crate::method::checkerboard::cells::cell::choose;
use crate::method::checkerboard::cells::frame::MAX_WIDTH;
use crate::simd::{Cache, Vectors, vectorized};

/// An entry that has reached this value may be too small, and must be counted another way. That
/// happens from n = 31, in a tiny share of the cells.
pub const SATURATED: u16 = u16::MAX;

/// A spill misses the cache twice: for its strip's place, and for the entries there. So it waits for
/// up to so many others, and all miss at once.
const MOST_WAITING: usize = 32;

/// Tables, end to end.
pub struct Tables<V: Vectors> {
    vectors: V,
    /// For each strip, what each lane has gained since the last spill.
    pub strips: Vec<V::u8s>,
    pub spills: Spills,
    /// Room for one from each step of a head.
    pub overflows: Vec<Overflow<V>>,
}

/// The counts of a step, for each tier, which its strip could not take.
#[derive(Clone, Copy)]
pub struct Overflow<V: Vectors> {
    pub strip: usize,
    pub counts: [V::u8s; 2],
}

/// What has been taken out of the strips' bytes.
pub struct Spills {
    /// For each strip, its place in `entries`. Those that were never spilled share the zeros at 0.
    places: Vec<u32>,
    entries: Vec<u16>,
    /// Some strips, with what is still to be added to their entries.
    waiting: Vec<(usize, [u16; MAX_LANES])>,
}

impl<V: Vectors> Tables<V> {
    /// The most memory that a strip takes.
    pub const STRIP_BYTES: usize = V::BYTES * (1 + size_of::<u16>()) + size_of::<u32>();

    /// The room for `most` strips is reserved but not touched, as that of the lists is.
    pub fn new(vectors: V, most: usize) -> Self {
        let mut entries = Vec::with_capacity((1 + most) * V::BYTES);
        entries.resize(V::BYTES, 0);
        let spills = Spills { places: Vec::with_capacity(most), entries, waiting: Vec::new() };
        let none = Overflow { strip: 0, counts: [V::u8s::splat(vectors, 0); 2] };
        let overflows = vec![none; 1 + choose(MAX_WIDTH, MAX_TAIL)];
        Self { vectors, strips: Vec::with_capacity(most), spills, overflows }
    }

    pub fn clear(&mut self) {
        self.strips.clear();
        self.spills.places.clear();
        self.spills.waiting.clear();
        self.spills.entries.truncate(V::BYTES);
    }

    /// Appends a table of zeros, and returns its strips.
    pub fn append(&mut self, len: usize) -> Range<usize> {
        let Self { vectors, strips, spills, .. } = self;
        let table = strips.len()..strips.len() + len;
        spills.places.resize(table.end, 0);
        // Outside this block the zeros would be copied 16 bytes at a time.
        vectorized!(*vectors, strips.extend((0..len).map(|_| V::u8s::splat(*vectors, 0))));
        table
    }

    pub fn add(&mut self, strip: usize, lane: usize, count: usize) {
        let byte = &mut self.strips[strip][lane];
        match u8::try_from(usize::from(*byte) + count) {
            Ok(sum) => *byte = sum,
            Err(_) => {
                let entry = &mut self.spills.of_mut::<V>(strip)[lane];
                *entry = entry.saturating_add(count.try_into().unwrap_or(SATURATED));
            }
        }
    }

    pub fn get(&self, strip: usize, lane: usize) -> u16 {
        self.spills.of::<V>(strip)[lane].saturating_add(self.strips[strip][lane].into())
    }

    /// Each lane's entry.
    #[inline(always)]
    pub fn entries(&self, strip: usize) -> impl Iterator<Item = u16> {
        let parts = self.spills.of::<V>(strip).iter().zip(self.strips[strip].as_slice());
        parts.map(|(spilled, &byte)| spilled.saturating_add(byte.into()))
    }
}

impl Spills {
    /// For each of some strips, a number that is 0 unless it has been spilled.
    #[inline(always)]
    pub fn marks(&self, strips: Range<usize>) -> &[u32] {
        &self.places[strips]
    }

    /// Adds a count to each lane's entry, at the latest in [`Self::flush`].
    #[inline(always)]
    pub fn add<V: Vectors>(&mut self, vectors: V, strip: usize, counts: [u16; MAX_LANES]) {
        vectors.prefetch(Cache::L1, &self.places[strip]);
        self.waiting.push((strip, counts));
        if self.waiting.len() == MOST_WAITING {
            self.add_waiting(vectors);
        }
    }

    /// Adds all that is waiting. No entry may be read before that.
    #[inline(always)]
    pub fn flush<V: Vectors>(&mut self, vectors: V) {
        if !self.waiting.is_empty() {
            self.add_waiting(vectors);
        }
    }

    #[inline(never)]
    fn add_waiting<V: Vectors>(&mut self, vectors: V) {
        vectorized!(vectors, {
            let mut waiting = std::mem::take(&mut self.waiting);
            for &(strip, _) in &waiting {
                let entries = self.of_mut::<V>(strip);
                for lane in [0, V::BYTES / 2, V::BYTES - 1] {
                    vectors.prefetch(Cache::L1, &entries[lane]);
                }
            }
            for (strip, counts) in &waiting {
                for (entry, &count) in self.of_mut::<V>(*strip).iter_mut().zip(counts) {
                    *entry = entry.saturating_add(count);
                }
            }
            waiting.clear();
            self.waiting = waiting;
        });
    }

    #[inline(always)]
    fn of<V: Vectors>(&self, strip: usize) -> &[u16] {
        debug_assert!(self.waiting.is_empty());
        &self.entries[self.places[strip] as usize * V::BYTES..][..V::BYTES]
    }

    #[inline(always)]
    fn of_mut<V: Vectors>(&mut self, strip: usize) -> &mut [u16] {
        let place = &mut self.places[strip];
        if *place == 0 {
            *place = (self.entries.len() / V::BYTES) as u32;
            self.entries.resize(self.entries.len() + V::BYTES, 0);
        }
        &mut self.entries[*place as usize * V::BYTES..][..V::BYTES]
    }
}
