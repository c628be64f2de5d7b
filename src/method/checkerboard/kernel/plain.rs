//! The kernel's phases that count, for one lane and one target, as plainly as they can be written.
//!
//! This stands between `reference.rs`, which counts one cell, and the vector code. It shares the
//! geometry with the latter: a square is the bits of its diagonals, and a placement is their union.

use std::collections::BTreeMap;

use super::shapes::geometry::RowSquares;
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Set;

/// For each set of odd columns, the placements that take it.
pub type Lists = BTreeMap<Set, Vec<u64>>;

/// For each set of odd columns, the number of complete placements that take it.
pub type Table = BTreeMap<Set, u64>;

/// The safe squares of a row among some columns: each one's column, and the placement with it.
fn additions(taken: u64, row: &RowSquares, columns: Set) -> impl Iterator<Item = (Set, u64)> {
    let safe = ones(columns & row.open).filter(move |&column| row.diagonals[column] & taken == 0);
    safe.map(move |column| (1 << column, taken | row.diagonals[column]))
}

/// Every way to add queens on `rows` and `columns` to `taken`.
pub fn seed(rows: &[&RowSquares], columns: Set, taken: u64) -> Vec<u64> {
    let Some((row, below)) = rows.split_first() else { return vec![taken] };
    let complete = |(column, taken)| seed(below, columns ^ column, taken);
    additions(taken, row, columns).flat_map(complete).collect()
}

/// Adds a queen on `row` to every placement, in each column that it has not taken.
pub fn grow(lists: &Lists, row: &RowSquares) -> Lists {
    let mut grown = Lists::new();
    for (&head, list) in lists {
        for (column, placement) in list.iter().flat_map(|&taken| additions(taken, row, !head)) {
            grown.entry(head | column).or_default().push(placement);
        }
    }
    grown
}

/// Counts the ways to add queens on the last `rows` to a placement that takes the columns `head`. The
/// branches take the first of those rows for a whole list at once, and count the same.
pub fn tail(taken: u64, head: Set, rows: &[&RowSquares], table: &mut Table) {
    let Some((row, below)) = rows.split_first() else {
        return *table.entry(head).or_default() += 1;
    };
    additions(taken, row, !head)
        .for_each(|(column, taken)| tail(taken, head | column, below, table));
}

/// The placements of a list that leave one square of a row safe.
pub fn branch(list: &[u64], row: &RowSquares, column: usize) -> Vec<u64> {
    list.iter().copied().filter(|taken| row.diagonals[column] & taken == 0).collect()
}

/// Whether each of the last `rows` still has a safe square among the `free` columns.
pub fn is_alive(taken: u64, free: Set, rows: &[&RowSquares]) -> bool {
    rows.iter().all(|row| additions(taken, row, free).next().is_some())
}

/// The solutions of some cells, from the two colours' entries for each.
pub fn multiply(dark: &[u16], light: &[u16]) -> u64 {
    dark.iter().zip(light).map(|(&dark, &light)| u64::from(dark) * u64::from(light)).sum()
}
