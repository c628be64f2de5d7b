//! The orders in which a tail's queens can take its columns, as the slots that the tail combines.

use super::super::cell::Set;
use super::geometry::{Geometry, RowDiagonals, RowSquares};
use super::slots::Slot;
use super::splits::MAX_TAIL;
use super::step::Gaps;
use crate::bits::ones;
use crate::simd::Vectors;

/// Up to two orders that give the last queen the same column.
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
/// For a short step the tail reads both pairs of the first group, and only the first pair of the others.
pub type Orders = [Group; MAX_TAIL];

/// The rows of a tail.
#[derive(Default)]
pub struct TailRows {
    /// All but the last.
    pub paired: Vec<RowDiagonals>,
    /// The paired rows as a set, to see quickly whether two tails share them.
    pub pair_key: Set,
    pub gaps: Gaps,
    pub last: RowDiagonals,
    /// For each set of columns that can be a tail.
    pub orders: Vec<Orders>,
}

impl TailRows {
    pub fn new<V: Vectors>(geometry: &Geometry, tails: &[Set], rows: &[usize]) -> Self {
        let Some((&last_row, paired)) = rows.split_last() else { return Self::default() };
        let add = |taken: u64, (&row, &column): (&usize, &usize)| {
            let RowSquares { diagonals, open, .. } = geometry.grown_squares(row);
            (open >> column & 1 == 1 && taken & diagonals[column] == 0)
                .then_some(taken | diagonals[column])
        };
        let orders = |&columns: &Set| {
            let mut groups = [Group::EMPTY; MAX_TAIL];
            for (group, last) in groups.iter_mut().zip(ones(columns)) {
                let if_peaceful = |pair: &[usize], slot| {
                    let mut queens = paired.iter().zip(pair).chain([(&last_row, &last)]);
                    queens.try_fold(0, add).map_or(Slot::NEVER, |_| slot)
                };
                let mut others = ones(columns ^ 1 << last);
                // Shorter tails have fewer orders, and a missing row counts as safe everywhere.
                let pairs = match (others.next(), others.next()) {
                    (Some(j), Some(k)) => [
                        if_peaceful(&[j, k], Slot::pair::<V>(j, k)),
                        if_peaceful(&[k, j], Slot::pair::<V>(k, j)),
                    ],
                    (Some(j), None) => [if_peaceful(&[j], Slot::pair::<V>(j, last)), Slot::NEVER],
                    (None, _) => [if_peaceful(&[], Slot::last::<V>(last)), Slot::NEVER],
                };
                *group = Group { last: Slot::last::<V>(last), pairs };
            }
            packed(groups)
        };
        let pair_key = paired.iter().map(|row| 1 << row).sum();
        Self {
            paired: paired.iter().map(|&row| geometry.grown_diagonals(row)).collect(),
            pair_key,
            gaps: Gaps::of(pair_key | 1 << last_row),
            last: geometry.grown_diagonals(last_row),
            orders: tails.iter().map(orders).collect(),
        }
    }
}

impl Group {
    const EMPTY: Self = Self { last: Slot::NEVER, pairs: [Slot::NEVER; 2] };

    fn len(&self) -> usize {
        self.pairs.iter().filter(|&&pair| pair != Slot::NEVER).count()
    }
}

/// Moves the orders to the places that the tail reads first.
fn packed(mut groups: Orders) -> Orders {
    for group in groups.iter_mut().filter(|group| group.pairs[0] == Slot::NEVER) {
        group.pairs.reverse();
    }
    groups.sort_unstable_by_key(|group| std::cmp::Reverse(group.len()));
    // An empty group takes an order off the last one that has two.
    if let (Some(full), 0) = (groups.iter().rposition(|group| group.len() == 2), groups[2].len()) {
        let moved = std::mem::replace(&mut groups[full].pairs[1], Slot::NEVER);
        groups[2] = Group { last: groups[full].last, pairs: [moved, Slot::NEVER] };
    }
    groups
}
