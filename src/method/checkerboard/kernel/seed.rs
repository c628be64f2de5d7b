//! Seed: list every peaceful placement on the seed rows and one lane's even columns.
//!
//! This is plain backtracking, but for its last three rows, which take no branch.

use super::super::cell::Set;
use super::geometry::RowSquares;
use crate::bits::ones;

/// Appends to `out` each way to add queens on `rows` and `columns` to the placement `taken`.
pub fn seed(rows: &[&RowSquares], columns: Set, taken: u64, out: &mut Vec<u64>) {
    match rows {
        [] => out.push(taken),
        &[a, b, c] => seed_last_three([a, b, c], columns, taken, out),
        [row, below @ ..] => {
            for column in ones(columns & row.open) {
                if row.diagonals[column] & taken == 0 {
                    seed(below, columns ^ 1 << column, taken | row.diagonals[column], out);
                }
            }
        }
    }
}

/// Tries all six orders without a branch, since a branch on each would often be mispredicted.
#[inline(always)]
fn seed_last_three(rows: [&RowSquares; 3], columns: Set, taken: u64, out: &mut Vec<u64>) {
    let mut columns = ones(columns);
    let [i, j, k] = [(); 3].map(|()| columns.next().unwrap_or(0));
    let (start, mut end) = (out.len(), 0);
    out.extend([0; 6]);
    let found = &mut out[start..];
    for [i, j, k] in [[i, j, k], [i, k, j], [j, i, k], [j, k, i], [k, i, j], [k, j, i]] {
        let (a, b, c) = (rows[0].diagonals[i], rows[1].diagonals[j], rows[2].diagonals[k]);
        let open = rows[0].open >> i & rows[1].open >> j & rows[2].open >> k;
        found[end] = taken | a | b | c;
        end += usize::from(taken & a | (taken | a) & b | (taken | a | b) & c == 0) & open as usize;
    }
    out.truncate(start + end);
}
