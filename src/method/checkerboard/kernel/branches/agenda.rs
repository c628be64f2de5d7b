//! A head's steps, as each branch sees them.
//!
//! A step of three columns is a step of two in each of three branches. Its two queens attack each other
//! if their columns are as far apart as their rows. So each branch has a list for each such *gap*, without
//! those steps.

use fearless_simd::prelude::*;

use crate::bits::ones;
use crate::method::checkerboard::cells::cell::{Set, choose};
use crate::method::checkerboard::cells::frame::MAX_WIDTH;
use crate::method::checkerboard::kernel::shapes::splits::Head;
use crate::method::checkerboard::kernel::shapes::step::Step;
use crate::simd::{Vectors, load, store, vectorized};

/// An x86 load can multiply its index by this for free.
pub const SCALE: usize = 8;

/// The most steps of one branch, and a vector beyond.
const ROOM: usize = choose(MAX_WIDTH - 1, 2) + Step::PER_VECTOR;

/// A step of two columns. From the lowest byte on: the lower column, the higher, and the strip. A column is
/// the offset of its vector in a row of vectors, in units of [`SCALE`].
#[derive(Clone, Copy)]
pub struct PairStep(u32);

impl PairStep {
    #[inline(always)]
    fn new<V: Vectors>(lower: usize, higher: usize, strip: usize) -> Self {
        const { assert!(MAX_WIDTH * V::BYTES / SCALE <= u8::MAX as usize) };
        Self((strip << 16 | ((higher << 8 | lower) * (V::BYTES / SCALE))) as u32)
    }

    #[inline(always)]
    pub fn columns(self) -> [u8; 2] {
        [self.0 as u8, (self.0 >> 8) as u8]
    }

    #[inline(always)]
    pub fn strip(self) -> usize {
        self.0 as usize >> 16
    }
}

/// Some steps, by ascending strip.
#[derive(Clone, Copy)]
struct List {
    len: usize,
    steps: [u32; ROOM],
}

/// By the branch's column, and then by gap. No two rows have the gap 0, so that list has all steps.
pub struct Agenda(Vec<[List; MAX_WIDTH]>);

impl Agenda {
    pub const BYTES: usize = MAX_WIDTH * MAX_WIDTH * size_of::<List>();

    pub fn new() -> Self {
        Self(vec![[List { len: 0, steps: [0; _] }; _]; MAX_WIDTH])
    }

    /// Lists the steps whose strips are below `limit`, for each of the `gaps`. Returns the columns that they use.
    #[inline(never)]
    pub fn sort<V: Vectors>(
        &mut self,
        vectors: V,
        head: &Head,
        tails: &[Set],
        limit: usize,
        gaps: Set,
    ) -> Set {
        vectorized!(vectors, {
            let mut lens = [0; MAX_WIDTH];
            let mut used = 0;
            for step in head.steps.iter().copied().map(Step).take_while(|step| step.strip() < limit)
            {
                let tail = tails[step.tail()];
                let [a, c] = [tail.trailing_zeros(), tail.ilog2()].map(|column| column as usize);
                let b = (tail & (tail - 1)).trailing_zeros() as usize;
                for (branch, lower, higher) in [(a, b, c), (b, a, c), (c, a, b)] {
                    self.0[branch][0].steps[lens[branch]] =
                        PairStep::new::<V>(lower, higher, step.strip()).0;
                    lens[branch] += 1;
                }
                used |= tail;
            }
            for branch in ones(used) {
                let (all, by_gap) =
                    self.0[branch].split_first_mut().expect("there is a list for gap 0");
                for gap in ones(gaps) {
                    let List { len, steps: kept } = &mut by_gap[gap - 1];
                    let mut end = 0;
                    for first in (0..lens[branch]).step_by(V::u32s::LEN) {
                        let steps: V::u32s = load(vectors, &all.steps, first);
                        let apart = ((steps >> 8) - steps) & 0xff;
                        let attacks = apart.simd_eq((gap * V::BYTES / SCALE) as u32).to_bitmask();
                        let keep = !attacks & ((1 << (lens[branch] - first).min(V::u32s::LEN)) - 1);
                        store(vectors.keep_u32s(steps, keep), kept, end);
                        end += keep.count_ones() as usize;
                    }
                    *len = end;
                }
            }
            used
        })
    }

    /// The steps of the branch on `column`, for two rows with this `gap`.
    #[inline(always)]
    pub fn steps(&self, column: usize, gap: usize) -> impl Iterator<Item = PairStep> {
        let List { len, steps } = &self.0[column][gap];
        steps[..*len].iter().copied().map(PairStep)
    }

    /// The same, followed by stale ones, so that no other list is longer. They are only good for prefetching.
    #[inline(always)]
    pub fn steps_and_more(&self, column: usize, gap: usize) -> impl Iterator<Item = PairStep> {
        self.0[column][gap].steps.iter().copied().map(PairStep)
    }
}
