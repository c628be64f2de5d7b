//! The plain recursive kernel, and the reference for the vector one.

use crate::board::{Partial, Size};

/// The number of ways to fill the remaining rows.
pub fn completions(board: Partial, size: Size) -> u64 {
    let (all, rows) = (size.all_columns(), size.get() - board.queens());
    match rows {
        0 => 1,
        1 => u64::from(board.open(all) != 0),
        _ => recurse(board.columns, board.rightward, board.leftward, all, rows),
    }
}

/// Fills two rows in each call. That halves the calls, and gives each of the two its own branches
/// to predict. The masks travel as separate arguments so that they stay in registers.
fn recurse(columns: u64, rightward: u64, leftward: u64, all: u64, rows: usize) -> u64 {
    try_each(Partial { columns, rightward, leftward }, all, rows, |board| {
        try_each(board, all, rows - 1, |board| {
            recurse(board.columns, board.rightward, board.leftward, all, rows - 2)
        })
    })
}

/// Puts a queen on each open square of the next row in turn, and sums what `below` finds for the
/// rest. At least two `rows` are left.
#[inline(always)]
fn try_each(board: Partial, all: u64, rows: usize, below: impl Fn(Partial) -> u64) -> u64 {
    let (mut open, mut total) = (board.open(all), 0);
    while open != 0 {
        let queen = open & open.wrapping_neg();
        open ^= queen;
        let next = board.place(queen);
        if rows == 2 {
            total += u64::from(next.open(all) != 0);
        } else if next.has_room_for_two(all) {
            total += below(next);
        }
    }
    total
}
