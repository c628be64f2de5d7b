//! The orders in which a tail's queens can take its columns, as the slots that the tail combines.

use super::super::cell::Set;
use super::geometry::{Geometry, RowDiagonals, RowSquares};
use super::slots::Slot;
use super::splits::MAX_TAIL;
use super::step::MAX_GAP;
use crate::bits::ones;
use crate::simd::Vectors;

/// The two orders that give the last queen one column.
#[derive(Clone, Copy)]
pub struct Group {
    /// Her square.
    pub last: Slot,
    /// The other two queens' squares, each way round. It is [`Slot::NEVER`] for an order in which
    /// the three attack each other, or take a blocked square.
    pub pairs: [Slot; 2],
}

/// The rows of a tail.
#[derive(Default)]
pub struct TailRows {
    /// All but the last.
    pub paired: Vec<RowDiagonals>,
    /// Equal for equal `paired`.
    pub pair_key: u32,
    /// Queens on the paired rows attack each other from columns this far apart. It is 0 for a
    /// single row, and beyond [`MAX_GAP`].
    pub gap: usize,
    pub last: RowDiagonals,
    /// For each set of columns that can be a tail. If two of them have the gap, its last group is empty.
    pub groups: Vec<[Group; MAX_TAIL]>,
}

impl TailRows {
    pub fn new<V: Vectors>(geometry: &Geometry, tails: &[Set], rows: &[usize]) -> Self {
        let Some((&last_row, paired)) = rows.split_last() else { return Self::default() };
        let gap = paired.first().zip(paired.last()).map_or(0, |(a, b)| a.abs_diff(*b));
        let add = |taken: u64, (&row, &column): (&usize, &usize)| {
            let RowSquares { diagonals, open, .. } = geometry.grown_squares(row);
            (open >> column & 1 == 1 && taken & diagonals[column] == 0)
                .then_some(taken | diagonals[column])
        };
        let groups = |&columns: &Set| {
            let mut groups = [Group { last: Slot::NEVER, pairs: [Slot::NEVER; 2] }; MAX_TAIL];
            let mut filled = 0;
            for last in ones(columns) {
                let if_peaceful = |pair: &[usize], slot| {
                    let mut queens = paired.iter().zip(pair).chain([(&last_row, &last)]);
                    queens.try_fold(0, add).map_or(Slot::NEVER, |_| slot)
                };
                let mut others = ones(columns ^ 1 << last);
                // Shorter tails have fewer orders, and a missing row counts as safe everywhere.
                let pairs = match (others.next(), others.next()) {
                    (Some(j), Some(k)) if k - j == gap => continue,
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
        Self {
            paired: paired.iter().map(|&row| geometry.grown_diagonals(row)).collect(),
            pair_key: paired.iter().map(|row| 1 << row).sum(),
            gap: if gap <= MAX_GAP { gap } else { 0 },
            last: geometry.grown_diagonals(last_row),
            groups: tails.iter().map(groups).collect(),
        }
    }
}
