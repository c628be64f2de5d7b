//! Bitmask backtracking: place a queen on each row in turn, with three masks for what is attacked.

pub mod scalar;
mod vector;

use super::split::{Kernel, MAX_DEPTH, Search, Split};
use crate::board::{Partial, Size};
use crate::simd::{Backend, with_vectors};

/// Splits a search that fills one row at each step. `slowdown` is its cost relative to the
/// vector kernel's.
pub fn split_rows<S: Search>(search: S, size: Size, slowdown: f64) -> Split<S> {
    let n = size.get();
    // Two rows give n^2 / 2 units. Larger boards need more, to keep hundreds of threads busy.
    let depth = match n {
        0..=12 => n.min(2),
        13..=16 => 3,
        _ => MAX_DEPTH,
    };
    // Each further row multiplies the work by about 0.41 n.
    let cost: f64 = (9..=n).map(|rows| 0.41 * rows as f64).product();
    Split::new(search, size, depth, slowdown * 4e-7 * cost)
}

/// The bitmask search.
pub struct Backtrack(pub Size);

impl Search for Backtrack {
    type Node = Partial;

    fn root(&self) -> Partial {
        Partial::default()
    }

    fn open(&self, board: &Partial) -> u64 {
        board.open(self.0.all_columns())
    }

    fn place(&self, board: &Partial, column: usize) -> Partial {
        board.place(1 << column)
    }

    fn is_quick(&self, board: &Partial, backend: Backend) -> bool {
        // On a larger board more diagonals are taken, so as many rows cost less.
        let n = self.0.get();
        let quick_rows = n / 4 + if matches!(backend, Backend::Scalar) { 9 } else { 11 };
        n - board.queens() <= quick_rows
    }

    fn kernel(&self, backend: Backend) -> Kernel<'_, Partial> {
        let size = self.0;
        if matches!(backend, Backend::Scalar) {
            return Box::new(move |&board| scalar::completions(board, size));
        }
        with_vectors!(backend, vectors => {
            let mut stacks = vector::Stacks::new(vectors, size);
            Box::new(move |&board| stacks.completions(board))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::bits::ones;
    use crate::method::testing::{count_serially, seeded};
    use crate::published;

    #[test]
    fn every_split_depth_gives_the_same_total() {
        for n in 0..=11 {
            let size = Size::new(n).unwrap();
            for depth in 0..=MAX_DEPTH.min(n) {
                for backend in Backend::available() {
                    let plan = Split::new(Backtrack(size), size, depth, 1.0);
                    let total = count_serially(&plan, backend);
                    assert_eq!(Some(total), published::all(n), "n = {n}, depth {depth}");
                }
            }
        }
    }

    /// Places random queens until `rows_left` rows remain, or none fits.
    fn random_prefix(size: Size, rows_left: usize, rng: &mut fastrand::Rng) -> Partial {
        let mut board = Partial::default();
        while board.queens() + rows_left < size.get() {
            let open: Vec<usize> = ones(board.open(size.all_columns())).collect();
            let Some(column) = rng.choice(open) else { break };
            board = board.place(1 << column);
        }
        board
    }

    fn completions_without_shortcuts(board: Partial, all: u64) -> u64 {
        let below = |column: usize| completions_without_shortcuts(board.place(1 << column), all);
        u64::from(board.columns == all) + ones(board.open(all)).map(below).sum::<u64>()
    }

    proptest! {
        #![proptest_config(seeded(12))]

        #[test]
        fn vector_kernels_equal_the_scalar_one_at_every_size(seed: u64) {
            let mut rng = fastrand::Rng::with_seed(seed);
            for n in 0..=crate::MAX_N {
                let search = Backtrack(Size::new(n).unwrap());
                // With fewer rows left, a large board has no completion to miscount.
                for rows_left in [rng.usize(0..6), 8 + n / 4] {
                    let board = random_prefix(search.0, rows_left, &mut rng);
                    let expected = completions_without_shortcuts(board, search.0.all_columns());
                    for backend in Backend::available() {
                        prop_assert_eq!(search.kernel(backend)(&board), expected, "n = {}", n);
                    }
                }
            }
        }
    }
}
