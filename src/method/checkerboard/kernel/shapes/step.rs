//! A step: one tail of one head, in 32 bits so that a vector can sort many.

use super::geometry::MAX_LANES;
use crate::method::checkerboard::cells::cell::{Set, choose};
use crate::method::checkerboard::cells::frame::MAX_WIDTH;

/// The most queens in a tail. Tails of two are quicker, but the longer lists cost more than that saves.
pub const MAX_TAIL: usize = 3;

/// The widest gap that a step notes. Wider ones are rare.
const MAX_GAP: usize = 6;

/// The bits for a tail's number.
const TAIL_BITS: usize = 10;

/// The bits from here on are the strip's number.
const STRIP_SHIFT: usize = TAIL_BITS + MAX_GAP;

// Every tail has a number. So has every strip, here and as a `u16`, and the padding's is beyond them.
const _: () = assert!(choose(MAX_WIDTH, MAX_TAIL) <= 1 << TAIL_BITS);
const _: () = assert!(choose(MAX_WIDTH, MAX_WIDTH / 2) < u16::MAX as usize);
const _: () = assert!(STRIP_SHIFT + u16::BITS as usize == u32::BITS as usize);

/// From the lowest bit on: the tail, a bit for each [`Gap`] that two of its columns have, and the strip.
#[derive(Clone, Copy)]
pub struct Step(pub u32);

impl Step {
    /// The steps in the widest vector.
    pub const PER_VECTOR: usize = MAX_LANES / size_of::<u32>();

    /// Comes after all real steps, and fills up their last vector.
    pub const PADDING: u32 = u32::MAX;

    pub fn new(tail: usize, columns: Set, strip: usize) -> Self {
        let gaps =
            (1..=MAX_GAP).filter(|&gap| columns & columns >> gap != 0).map(Gap).map(Self::bit_of);
        Self(tail as u32 | gaps.sum::<u32>() | Self::first_of_strip(strip))
    }

    /// Its position in `Splits::tails`.
    #[inline(always)]
    pub fn tail(self) -> usize {
        self.0 as usize & ((1 << TAIL_BITS) - 1)
    }

    /// The strip of head and tail together.
    #[inline(always)]
    pub fn strip(self) -> usize {
        self.0 as usize >> STRIP_SHIFT
    }

    /// A step is less than this exactly if its strip comes before `strip`.
    #[inline(always)]
    pub fn first_of_strip(strip: usize) -> u32 {
        debug_assert!(strip <= Self(Self::PADDING).strip());
        (strip << STRIP_SHIFT) as u32
    }

    /// The bit of the steps in which two columns are so far apart.
    #[inline(always)]
    pub fn bit_of(Gap(gap): Gap) -> u32 {
        1 << gap >> 1 << TAIL_BITS
    }
}

/// How far apart two lines are. It is 0, which no step has, for those that are too far apart to matter.
#[derive(Clone, Copy, Default)]
pub struct Gap(pub usize);

impl Gap {
    /// How many different values there are.
    pub const COUNT: usize = MAX_GAP + 1;

    pub fn between(a: usize, b: usize) -> Self {
        Self(Some(a.abs_diff(b)).filter(|&gap| gap <= MAX_GAP).unwrap_or(0))
    }
}
