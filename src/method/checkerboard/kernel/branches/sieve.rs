//! Sift: keep the placements that leave one square safe, for a few squares of a row at once.
//!
//! Plainly, that is a filter for each square. Lanes are short, and the end of each costs a mispredicted
//! jump, so one *sweep* over a lane serves several squares. The queen is not added to the placements:
//! what she attacks is the same for them all, and `two_rows.rs` leaves it out.

use fearless_simd::prelude::*;

use crate::method::checkerboard::kernel::lists::deal::Lanes;
use crate::method::checkerboard::kernel::shapes::geometry::{MAX_LANES, RowSquares, VACANT};
use crate::simd::{Vectors, store, vectorized};

/// The most squares in a sweep. More would not leave their ends in registers.
pub const SWEEP: usize = 4;

/// A list whose lanes are longer than this on average is sifted in parts, so that its branches stay in the
/// cache and in a fixed room.
const MOST_PER_LANE: usize = 500;

/// The words for one branch. Each lane may have a vector too many, twice, and ends with a vacant card.
/// The last term keeps the branches out of each other's cache sets.
const ROOM: usize = ((MOST_PER_LANE + 3 * 8) * MAX_LANES).next_multiple_of(512) + 512 / SWEEP;

/// One of some equal parts of every lane.
#[derive(Clone, Copy)]
pub struct Part {
    number: usize,
    pub of: usize,
}

impl Part {
    pub fn all<V: Vectors>(placements: usize) -> impl Iterator<Item = Self> {
        let of = placements.div_ceil(MOST_PER_LANE * V::BYTES);
        (0..of).map(move |number| Self { number, of })
    }

    #[inline(always)]
    fn cut(self, len: usize) -> std::ops::Range<usize> {
        let end = |number| len * number / self.of;
        // Nearly all lists are whole, and need no division.
        if self.of == 1 { 0..len } else { end(self.number)..end(self.number + 1) }
    }
}

/// The branches of the last sweep. In each, the lanes lie end to end.
pub struct Sieve {
    words: Box<[u64; SWEEP * ROOM]>,
    starts: [[u32; MAX_LANES]; SWEEP],
    ends: [[u32; MAX_LANES]; SWEEP],
    placements: [usize; SWEEP],
}

impl Sieve {
    pub const BYTES: usize = SWEEP * ROOM * size_of::<u64>();

    pub fn new() -> Self {
        let words = vec![0; SWEEP * ROOM].try_into().expect("it has that length");
        Self { words, starts: [[0; _]; _], ends: [[0; _]; _], placements: [0; _] }
    }

    pub fn branch(&self, at: usize) -> Lanes<'_> {
        Lanes { words: &self.words[..], starts: &self.starts[at], ends: &self.ends[at] }
    }

    pub fn placements(&self, at: usize) -> usize {
        self.placements[at]
    }

    /// Makes a branch of one part of the `lanes` for each of some `columns` of a row.
    pub fn sift<V: Vectors>(
        &mut self,
        vectors: V,
        lanes: &Lanes,
        part: Part,
        row: &RowSquares,
        columns: &[usize],
    ) {
        let square = |column: usize| row.diagonals[column];
        match *columns {
            [a] => self.sweep(vectors, lanes, part, [a].map(square)),
            [a, b] => self.sweep(vectors, lanes, part, [a, b].map(square)),
            [a, b, c] => self.sweep(vectors, lanes, part, [a, b, c].map(square)),
            [a, b, c, d] => self.sweep(vectors, lanes, part, [a, b, c, d].map(square)),
            _ => unreachable!("a sweep has one to four squares"),
        }
    }

    #[inline(never)]
    fn sweep<V: Vectors, const N: usize>(
        &mut self,
        vectors: V,
        lanes: &Lanes,
        part: Part,
        squares: [u64; N],
    ) {
        debug_assert!(!squares.contains(&0), "it would be safe in a vacant place");
        vectorized!(vectors, {
            let words = &mut self.words[..];
            let mut ends: [usize; N] = std::array::from_fn(|at| at * ROOM);
            for lane in 0..V::BYTES {
                let (start, end) = (lanes.starts[lane] as usize, lanes.ends[lane] as usize);
                let part = part.cut((end - start).div_ceil(V::u64s::LEN));
                let own = &lanes.words
                    [start + part.start * V::u64s::LEN..start + part.end * V::u64s::LEN];
                for (starts, end) in self.starts.iter_mut().zip(ends) {
                    starts[lane] = end as u32;
                }
                for placements in own.chunks_exact(V::u64s::LEN) {
                    let placements = V::u64s::from_slice(vectors, placements);
                    for at in 0..N {
                        let safe = (placements & squares[at]).simd_eq(0).to_bitmask();
                        store(vectors.keep_u64s(placements, safe), words, ends[at]);
                        ends[at] += safe.count_ones() as usize;
                    }
                }
                for at in 0..N {
                    self.ends[at][lane] = ends[at] as u32;
                    words[ends[at]..][..V::COUNTED_BITS].fill(VACANT);
                    ends[at] += V::COUNTED_BITS;
                }
            }
            for (at, end) in ends.into_iter().enumerate() {
                self.placements[at] = end - at * ROOM - V::BYTES * V::COUNTED_BITS;
            }
        });
    }
}
