//! Listing the boards, lazily and in order.

mod by_rows;

use std::iter::FusedIterator;

use crate::board::{MAX_N, Partial, Size, Solution};
pub use by_rows::by_rows;

/// What a search has come to. On a large board the next solution can be seconds away, so a search
/// pauses in between, for its caller to write out what it has or to stop.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    /// The next solution.
    Found(Solution),
    /// A pause.
    Searching,
}

/// How often a search steps back between two pauses: about a millisecond's worth.
const PATIENCE: u32 = 20_000;

/// Every solution of one size, in lexicographic order of the columns. See [`solutions`](crate::solutions()).
///
/// This is bitmask backtracking with an explicit stack, so that it can stop after each solution.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Solutions {
    size: Size,
    /// For each row in use: the board above it, and its squares that are yet to be tried.
    stack: [(Partial, u64); MAX_N],
    row: usize,
    columns: [u8; MAX_N],
    /// The steps back that are left until the next pause.
    patience: u32,
    /// The empty board's one solution has no row to be found on.
    empty_board_is_next: bool,
}

impl Solutions {
    pub(crate) fn new(size: Size) -> Self {
        let stack = [(Partial::default(), size.all_columns()); MAX_N];
        let empty_board_is_next = size.get() == 0;
        Self { size, stack, row: 0, columns: [0; MAX_N], patience: PATIENCE, empty_board_is_next }
    }

    fn step(&mut self) -> Option<Step> {
        let (n, all) = (self.size.get(), self.size.all_columns());
        if std::mem::take(&mut self.empty_board_is_next) {
            return Some(Step::Found(Solution::from_search(0, self.columns)));
        }
        let (mut row, mut patience) = (self.row, self.patience);
        let (mut board, mut open) = self.stack[row];
        let step = loop {
            if open == 0 {
                let Some(above) = row.checked_sub(1) else { break None };
                row = above;
                (board, open) = self.stack[row % MAX_N];
                patience -= 1;
                if patience == 0 {
                    patience = PATIENCE;
                    break Some(Step::Searching);
                }
                continue;
            }
            let queen = open & open.wrapping_neg();
            open ^= queen;
            self.columns[row % MAX_N] = queen.trailing_zeros() as u8;
            self.stack[row % MAX_N] = (board, open);
            let next = board.place(queen);
            if next.columns == all {
                break Some(Step::Found(Solution::from_search(n, self.columns)));
            }
            // Looking a second row ahead drops many dead ends before they cost a branch.
            let below = next.open(all);
            let two_below = next.place(0).open(all) | u64::from(row + 2 == n);
            if below.min(two_below) != 0 {
                (row, board, open) = (row + 1, next, below);
            }
        };
        (self.row, self.patience) = (row, patience);
        step
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            if let Step::Found(solution) = self.step()? {
                return Some(solution);
            }
        }
    }
}

impl FusedIterator for Solutions {}

/// The search of [`Solutions`], with its pauses.
pub fn by_masks(size: Size) -> impl Iterator<Item = Step> {
    let mut search = Solutions::new(size);
    std::iter::from_fn(move || search.step())
}
