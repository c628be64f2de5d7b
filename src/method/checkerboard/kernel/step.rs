//! A step: one tail of one head, in 32 bits so that a vector can sort many.

use super::super::cell::Set;
use super::lanes::MAX_LANES;

/// The widest gap between paired rows for which steps are sorted. Wider ones rule out few orders.
pub const MAX_GAP: usize = 6;

/// There are at most C(17, 3) = 680 tails.
const TAIL_BITS: usize = 10;

/// There are at most C(17, 8) = 24,310 ranks.
const RANK_SHIFT: usize = TAIL_BITS + MAX_GAP;

/// From the lowest bit on: the tail, a bit for each gap that two of its columns have, and the rank.
#[derive(Clone, Copy)]
pub struct Step(pub u32);

impl Step {
    /// The steps in the widest vector.
    pub const PER_VECTOR: usize = MAX_LANES / size_of::<u32>();

    /// Comes after all real steps, and fills up their last vector.
    pub const PADDING: u32 = u32::MAX;

    pub fn new(tail: usize, columns: Set, rank: usize) -> Self {
        let gaps = (1..=MAX_GAP).filter(|&gap| columns & columns >> gap != 0).map(Self::gap_bit);
        Self(tail as u32 | gaps.sum::<u32>() | Self::first_of_rank(rank))
    }

    /// Its position in `Splits::tails`.
    #[inline(always)]
    pub fn tail(self) -> usize {
        self.0 as usize & ((1 << TAIL_BITS) - 1)
    }

    /// The table row of head and tail together.
    #[inline(always)]
    pub fn rank(self) -> usize {
        self.0 as usize >> RANK_SHIFT
    }

    /// The steps of lower ranks are less than this.
    #[inline(always)]
    pub fn first_of_rank(rank: usize) -> u32 {
        debug_assert!(rank <= Self(Self::PADDING).rank());
        (rank << RANK_SHIFT) as u32
    }

    /// The bit of the steps in which two columns are `gap` apart. No step has the gap 0.
    #[inline(always)]
    pub fn gap_bit(gap: usize) -> u32 {
        debug_assert!(gap <= MAX_GAP);
        1 << gap >> 1 << TAIL_BITS
    }
}
