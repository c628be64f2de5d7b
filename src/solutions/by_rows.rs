//! The textbook row-by-row solver, as an iterator.

use super::{PATIENCE, Step};
use crate::board::{MAX_N, Size, Solution};
use crate::method::textbook::is_safe;

/// The same solutions as [`Solutions`](super::Solutions) gives, in the same order.
pub fn by_rows(size: Size) -> impl Iterator<Item = Step> {
    let n = size.get();
    let mut columns = [0; MAX_N];
    // The square to try next, or `None` when the search is over.
    let mut next = Some((0usize, 0u8));
    std::iter::from_fn(move || {
        for _ in 0..PATIENCE {
            let (row, column) = next?;
            let step_back =
                |columns: &[u8]| row.checked_sub(1).map(|above| (above, columns[above] + 1));
            if row == n {
                next = step_back(&columns);
                return Some(Step::Found(Solution::from_search(n, columns)));
            } else if usize::from(column) == n {
                next = step_back(&columns);
            } else if is_safe(&columns[..row], column) {
                columns[row] = column;
                next = Some((row + 1, 0));
            } else {
                next = Some((row, column + 1));
            }
        }
        Some(Step::Searching)
    })
}
