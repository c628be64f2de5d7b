//! The plain recursive kernel, and the reference for the vector one.

use crate::board::{Partial, Size};

/// The number of ways to fill the remaining rows.
pub fn completions(board: Partial, size: Size) -> u64 {
    let all = size.all_columns();
    if board.columns == all {
        return 1;
    }
    try_each(board.open(all), board.columns, board.rightward, board.leftward, all)
}

/// Puts the next queen on each `open` square in turn. The masks travel as separate arguments so
/// that they stay in registers.
fn try_each(mut open: u64, columns: u64, rightward: u64, leftward: u64, all: u64) -> u64 {
    let mut total = 0;
    while open != 0 {
        let queen = open & open.wrapping_neg();
        open ^= queen;
        let next = Partial { columns, rightward, leftward }.place(queen);
        match next.open(all) {
            0 => total += u64::from(next.columns == all),
            below => total += try_each(below, next.columns, next.rightward, next.leftward, all),
        }
    }
    total
}
