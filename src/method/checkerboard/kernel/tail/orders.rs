//! The orders in which a tail's queens can take its columns, as the slots that the tail combines.

use super::slots::Slot;
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::kernel::shapes::geometry::{Geometry, RowDiagonals, RowSquares};
use crate::method::checkerboard::kernel::shapes::step::Gap;
use crate::method::checkerboard::kernel::shapes::step::MAX_TAIL;
use crate::simd::Vectors;

/// The two orders that give the last queen the same column.
///
/// The padding keeps LLVM from reading a step's slots as one vector, and then taking that apart.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub struct Group {
    /// Her square.
    pub last: Slot,
    /// For each order the other two queens' squares, or [`Slot::NEVER`].
    pub pairs: [Slot; 2],
}

/// The orders of one set of columns in which the three queens are peaceful, and on open squares.
///
/// For a short step the last group is empty.
pub type Orders = [Group; MAX_TAIL];

/// The rows of a tail.
#[derive(Default)]
pub struct TailRows {
    /// All but the last.
    pub paired: Vec<RowDiagonals>,
    /// The paired rows as a set, to see quickly whether two tails share them.
    pub pair_key: Set,
    /// That between the paired rows.
    pub gap: Gap,
    pub last: RowDiagonals,
    /// For each set of columns that can be a tail.
    pub orders: Vec<Orders>,
}

impl TailRows {
    pub fn new<V: Vectors>(geometry: &Geometry, tails: &[Set], rows: &[usize]) -> Self {
        let Some((&last_row, paired)) = rows.split_last() else { return Self::default() };
        let gap =
            Gap::between(paired.first().copied().unwrap_or(0), paired.last().copied().unwrap_or(0));
        let add = |taken: u64, (&row, &column): (&usize, &usize)| {
            let RowSquares { diagonals, open, .. } = geometry.grown_squares(row);
            (open >> column & 1 == 1 && taken & diagonals[column] == 0)
                .then_some(taken | diagonals[column])
        };
        let orders = |&columns: &Set| {
            let (mut groups, mut filled) = ([Group::EMPTY; MAX_TAIL], 0);
            for last in ones(columns) {
                let if_peaceful = |pair: &[usize], slot| {
                    let mut queens = paired.iter().zip(pair).chain([(&last_row, &last)]);
                    queens.try_fold(0, add).map_or(Slot::NEVER, |_| slot)
                };
                let mut others = ones(columns ^ 1 << last);
                // Shorter tails have fewer orders, and a missing row counts as safe everywhere.
                let pairs = match (others.next(), others.next()) {
                    (Some(j), Some(k)) if k - j == gap.0 => continue,
                    (Some(j), Some(k)) => [
                        if_peaceful(&[j, k], Slot::pair::<V>(j, k)),
                        if_peaceful(&[k, j], Slot::pair::<V>(k, j)),
                    ],
                    (Some(j), None) => [if_peaceful(&[j], Slot::pair::<V>(j, last)), Slot::NEVER],
                    (None, _) => [if_peaceful(&[], Slot::last::<V>(last)), Slot::NEVER],
                };
                groups[filled] = Group { last: Slot::last::<V>(last), pairs };
                filled += 1;
            }
            groups
        };
        let pair_key = paired.iter().map(|row| 1 << row).sum();
        Self {
            paired: paired.iter().map(|&row| geometry.grown_diagonals(row)).collect(),
            pair_key,
            gap,
            last: geometry.grown_diagonals(last_row),
            orders: tails.iter().map(orders).collect(),
        }
    }
}

impl Group {
    const EMPTY: Self = Self { last: Slot::NEVER, pairs: [Slot::NEVER; 2] };
}
