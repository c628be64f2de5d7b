//! The kernel's memory, and how it stays within that.
//!
//! Nobody can tell beforehand how long the seeds or the lists will be. So a phase that finds its buffer
//! full gives up, and the kernel does the work again in two halves.

use crate::board::Size;
use crate::method::unit::Halt;
use crate::simd::Vectors;

/// The room that the seeds of one prefix can need: 6!, and what is written beyond the last.
pub const MOST_PER_PREFIX: usize = 720 + 6;

/// The sizes of the kernel's buffers, in placements.
#[derive(Clone, Copy)]
pub struct Room {
    /// The most in one lane, of the seeds or of a dealt list.
    pub lane: usize,
    /// The most in all stored lists, with their vacant places.
    pub lists: usize,
    /// The aim for the largest level that grows from one batch of seeds.
    pub batch: usize,
}

impl Room {
    /// The bytes beyond which the kernel gets no faster. On the largest boards, fewer batches still
    /// make longer lists, which pay for more branches.
    pub fn most_bytes(size: Size) -> usize {
        let times = match size.get() {
            ..=27 => 1,
            28 => 2,
            _ => 3,
        };
        times * Self::ample_bytes(size)
    }

    /// The bytes that the kernel should have before the tables get room for a bundle.
    pub fn ample_bytes(size: Size) -> usize {
        let megabytes = match size.get() {
            ..=18 => 8,
            19..=22 => 48,
            23..=24 => 128,
            25..=28 => 400,
            _ => 480,
        };
        megabytes * 1_000_000
    }

    pub fn new<V: Vectors>(bytes: usize) -> Self {
        let words = bytes / size_of::<u64>();
        // The seeds get an eighth, a dealt list a little more, and the stored lists what is left.
        let (lane, lists) = (words / 8 / V::BYTES, words / 32 * 22);
        // Short lists are slow, and seldom pay for branches. So a batch's largest level aims at nearly
        // half of the room, though that is now and then too much.
        Self { lane: lane.max(MOST_PER_PREFIX), lists, batch: (lists / 20 * 9).max(1) }
    }
}

/// Why a phase has ended early.
#[derive(Debug, derive_more::From)]
pub enum Stop {
    Halt(Halt),
    /// A buffer is full.
    Full,
}

/// Every `of`-th item of some sequence, from `number` on.
#[derive(Clone, Copy)]
pub struct Share {
    pub number: usize,
    pub of: usize,
}

impl Share {
    pub const ALL: Self = Self { number: 0, of: 1 };

    pub fn halves(self) -> [Self; 2] {
        [0, self.of].map(|offset| Self { number: self.number + offset, of: 2 * self.of })
    }

    /// How many items to skip from the one numbered `first`, to reach one of this share.
    pub fn distance_from(self, first: usize) -> usize {
        (self.number + self.of - first % self.of) % self.of
    }
}
