//! The fast search for the solutions of an empty board.

use std::task::Poll;

use super::{Advance, PATIENCE};
use crate::board::{MAX_BOARD_N, MAX_N, Partial, Size, Solution};

/// Bitmask backtracking with an explicit stack, so that it can stop after each solution.
#[derive(Clone, Debug)]
pub struct ByMasks {
    size: Size,
    /// The rows that have squares left to try, each below the one before. One slot beyond them is
    /// written to, and a power of two spares the bounds checks.
    stack: [OpenRow; 2 * MAX_N],
    len: usize,
    columns: [u8; MAX_BOARD_N],
    /// The squares that are left to try until the next pause.
    patience: u32,
    /// The empty board's one solution has no row to be found on.
    empty_board_is_next: bool,
}

#[derive(Clone, Copy, Debug)]
struct OpenRow {
    row: usize,
    above: Partial,
    untried: u64,
}

impl ByMasks {
    pub fn new(size: Size) -> Self {
        let first = OpenRow { row: 0, above: Partial::default(), untried: size.all_columns() };
        let (len, empty_board_is_next) = (size.get().min(1), size.get() == 0);
        let (stack, columns) = ([first; _], [0; _]);
        Self { size, stack, len, columns, patience: PATIENCE, empty_board_is_next }
    }

    /// Rows are always written to the stack, and then kept or not by arithmetic. Branches there
    /// would be mispredicted, and make the search 40% slower.
    pub fn step(&mut self) -> Advance {
        let (n, all) = (self.size.get(), self.size.all_columns());
        if std::mem::take(&mut self.empty_board_is_next) {
            return Poll::Ready(Some(Solution::from_search(0, self.columns)));
        }
        let (mut len, mut patience) = (self.len, self.patience);
        let step = loop {
            let Some(top) = len.checked_sub(1) else { break Poll::Ready(None) };
            let OpenRow { row, above, untried } = self.stack[top % (2 * MAX_N)];
            // So each `%` changes nothing, and spares a bounds check.
            debug_assert!(len <= n && row < n);
            let queen = untried & untried.wrapping_neg();
            self.columns[row % MAX_N] = queen.trailing_zeros() as u8;
            self.stack[top % (2 * MAX_N)].untried = untried ^ queen;
            len = top + usize::from(untried != queen);

            let above = above.place(queen);
            let untried = above.open(all);
            self.stack[len % (2 * MAX_N)] = OpenRow { row: row + 1, above, untried };
            len += usize::from(above.has_room_for_two(all) | (row + 2 == n) & (untried != 0));

            if row + 1 == n {
                break Poll::Ready(Some(Solution::from_search(n, self.columns)));
            }
            patience -= 1;
            if patience == 0 {
                patience = PATIENCE;
                break Poll::Pending;
            }
        };
        (self.len, self.patience) = (len, patience);
        step
    }
}
