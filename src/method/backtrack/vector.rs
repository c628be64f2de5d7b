//! The vector kernel: the search of `scalar.rs`, on many boards at once.
//!
//! The recursion spends its time on mispredicted branches. Here each row has a stack of boards
//! that still have an open square on it. One step takes a vector of them, places each one's next
//! queen, and packs the survivors back and their children onto the next stack, without a branch.
//!
//! The masks are 32 bits wide, which doubles the boards in a vector: a row has at most 32 squares,
//! and a diagonal that is shifted out has left the board.

use fearless_simd::prelude::*;

use super::scalar;
use crate::board::{Partial, Size};
use crate::simd::{Vectors, load, store, vectorized};

/// A stack is worked on once it holds this many boards, so that nearly all vectors are full.
const BATCH: usize = 512;

/// A stack holds under one batch before a step adds at most another.
const CAPACITY: usize = 2 * BATCH;

/// Room for a whole vector at the last position.
const ROOM: usize = CAPACITY + 16;

/// A vector of boards, each with the squares of its next row that are yet to be tried.
#[derive(Clone, Copy)]
struct Boards<V: Vectors> {
    columns: V::u32s,
    rightward: V::u32s,
    leftward: V::u32s,
    open: V::u32s,
}

#[derive(Clone)]
#[repr(align(64))]
struct Stack {
    columns: [u32; ROOM],
    rightward: [u32; ROOM],
    leftward: [u32; ROOM],
    open: [u32; ROOM],
    len: usize,
}

// `% CAPACITY` changes no position, but proves to the compiler that it is in bounds.
impl Stack {
    #[inline(always)]
    fn get<V: Vectors>(&self, vectors: V, at: usize) -> Boards<V> {
        debug_assert!(at < CAPACITY);
        let at = at % CAPACITY;
        Boards {
            columns: load(vectors, &self.columns, at),
            rightward: load(vectors, &self.rightward, at),
            leftward: load(vectors, &self.leftward, at),
            open: load(vectors, &self.open, at),
        }
    }

    /// Writes the boards whose bit is set in `keep` from `at` on, and returns where they end.
    #[inline(always)]
    fn put<V: Vectors>(&mut self, vectors: V, at: usize, boards: Boards<V>, keep: u64) -> usize {
        debug_assert!(at < CAPACITY);
        let at = at % CAPACITY;
        store(vectors.keep_u32s(boards.columns, keep), &mut self.columns, at);
        store(vectors.keep_u32s(boards.rightward, keep), &mut self.rightward, at);
        store(vectors.keep_u32s(boards.leftward, keep), &mut self.leftward, at);
        store(vectors.keep_u32s(boards.open, keep), &mut self.open, at);
        at + keep.count_ones() as usize
    }
}

/// One stack for each row.
pub struct Stacks<V> {
    vectors: V,
    size: Size,
    rows: Vec<Stack>,
}

impl<V: Vectors> Stacks<V> {
    pub fn new(vectors: V, size: Size) -> Self {
        let zeros = [0; ROOM];
        let empty =
            Stack { columns: zeros, rightward: zeros, leftward: zeros, open: zeros, len: 0 };
        Self { vectors, size, rows: vec![empty; size.get()] }
    }

    /// The number of ways to fill the remaining rows.
    pub fn completions(&mut self, board: Partial) -> u64 {
        let (first, n) = (board.queens(), self.size.get());
        if first + 3 > n {
            return scalar::completions(board, self.size);
        }
        let stack = &mut self.rows[first];
        stack.columns[0] = board.columns as u32;
        stack.rightward[0] = board.rightward as u32;
        stack.leftward[0] = board.leftward as u32;
        stack.open[0] = board.open(self.size.all_columns()) as u32;
        stack.len = 1;
        (first..=n - 3).map(|row| self.drain(row, 1)).sum()
    }

    /// Works on a row until it has fewer than `least` boards, and keeps the rows below it under
    /// a batch. Returns the solutions found on the way.
    fn drain(&mut self, row: usize, least: usize) -> u64 {
        let (vectors, all) = (self.vectors, self.size.all_columns() as u32);
        let last = row + 3 == self.size.get();
        let mut found = 0;
        while self.rows[row].len >= least {
            let [here, next, ..] = &mut self.rows[row..] else { unreachable!("three rows remain") };
            if last {
                found += vectorized!(vectors, advance::<V, true>(vectors, here, next, all));
            } else {
                vectorized!(vectors, advance::<V, false>(vectors, here, next, all));
                found += self.drain(row + 1, BATCH);
            }
        }
        found
    }
}

/// Places one queen on each board of the top batch. On the `LAST` row that has a stack, two rows
/// remain below, and it returns their solutions in place of children.
#[inline(always)]
fn advance<V: Vectors, const LAST: bool>(
    vectors: V,
    here: &mut Stack,
    next: &mut Stack,
    all: u32,
) -> u64 {
    let (zero, all) = (V::u32s::splat(vectors, 0), V::u32s::splat(vectors, all));
    let end = here.len;
    let (mut kept, mut children, mut solved) = (end.saturating_sub(BATCH), next.len, 0);
    // Lanes beyond the top must have nothing to try.
    store(zero, &mut here.open, end);
    for at in (kept..end).step_by(V::u32s::LEN) {
        let boards = here.get(vectors, at);
        let queen = boards.open & (zero - boards.open);
        let rest = boards.open ^ queen;
        kept = here.put(vectors, kept, Boards { open: rest, ..boards }, nonzero::<V>(rest));

        let columns = boards.columns | queen;
        let (rightward, leftward) =
            ((boards.rightward | queen) << 1, (boards.leftward | queen) >> 1);
        let open = all & !(columns | rightward | leftward);
        let open_below = all & !(columns | rightward << 1 | leftward >> 1);
        let placed = nonzero::<V>(queen);
        if LAST {
            // Two columns are left, so each open square fixes the last queen too.
            let first = open & (zero - open);
            for queen in [first, open ^ first] {
                let last = open_below & !(queen | queen << 1 | queen >> 1);
                solved +=
                    u64::from((placed & nonzero::<V>(queen) & nonzero::<V>(last)).count_ones());
            }
        } else {
            // Looking one more row ahead drops many dead ends for four instructions.
            let alive = placed & nonzero::<V>(V::u32s::min(open, open_below));
            children =
                next.put(vectors, children, Boards { columns, rightward, leftward, open }, alive);
        }
    }
    (here.len, next.len) = (kept, children);
    solved
}

/// One bit for each lane that is not zero.
#[inline(always)]
fn nonzero<V: Vectors>(lanes: V::u32s) -> u64 {
    lanes.simd_eq(0).to_bitmask() ^ crate::bits::low_bits(V::u32s::LEN)
}
