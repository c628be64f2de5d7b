//! The textbook row-by-row solver, one solution at a time.

use std::task::Poll;

use super::{Advance, PATIENCE};
use crate::board::{MAX_BOARD_N, Size, Solution};
use crate::method::textbook::is_safe;

#[derive(Clone, Debug)]
pub struct ByRows {
    n: usize,
    columns: [u8; MAX_BOARD_N],
    /// The square to try next, or `None` when the search is over.
    next: Option<(usize, u8)>,
}

impl ByRows {
    pub fn new(size: Size) -> Self {
        Self { n: size.get(), columns: [0; MAX_BOARD_N], next: Some((0, 0)) }
    }

    pub fn step(&mut self) -> Advance {
        let Self { n, columns, next } = self;
        for _ in 0..PATIENCE {
            let Some((row, column)) = *next else { return Poll::Ready(None) };
            let step_back =
                |columns: &[u8]| row.checked_sub(1).map(|above| (above, columns[above] + 1));
            if row == *n {
                *next = step_back(columns);
                return Poll::Ready(Some(Solution::from_search(*n, *columns)));
            } else if usize::from(column) == *n {
                *next = step_back(columns);
            } else if is_safe(&columns[..row], column) {
                columns[row] = column;
                *next = Some((row + 1, 0));
            } else {
                *next = Some((row, column + 1));
            }
        }
        Poll::Pending
    }
}
