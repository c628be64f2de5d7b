//! A step: one tail of one head, in 32 bits so that a vector can sort many.

use super::super::cell::{Set, choose};
use super::super::frame::MAX_WIDTH;
use super::lanes::MAX_LANES;
use super::splits::MAX_TAIL;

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

/// From the lowest bit on: the tail, the [`Gaps`] of its columns, and the strip.
#[derive(Clone, Copy)]
pub struct Step(pub u32);

impl Step {
    /// The steps in the widest vector.
    pub const PER_VECTOR: usize = MAX_LANES / size_of::<u32>();

    /// Comes after all real steps, and fills up their last vector.
    pub const PADDING: u32 = u32::MAX;

    pub fn new(tail: usize, columns: Set, strip: usize) -> Self {
        Self(tail as u32 | Self::bits_of(Gaps::of(columns)) | Self::first_of_strip(strip))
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

    #[inline(always)]
    pub fn bits_of(gaps: Gaps) -> u32 {
        (gaps.0 << TAIL_BITS) as u32
    }
}

/// A bit for each distance, from 1 up, that two of some lines have.
#[derive(Clone, Copy, Default)]
pub struct Gaps(pub usize);

impl Gaps {
    /// How many different values there are.
    pub const SETS: usize = 1 << MAX_GAP;

    pub fn of(lines: Set) -> Self {
        Self((0..MAX_GAP).filter(|bit| lines & lines >> (bit + 1) != 0).map(|bit| 1 << bit).sum())
    }
}
