//! The orders in which a tail's queens can take its columns, as the slots that the tail combines.

use super::slots::{LastSlot, Slot};
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::kernel::shapes::geometry::Geometry;
use crate::method::checkerboard::kernel::shapes::step::{Gap, MAX_TAIL};
use crate::simd::Vectors;

/// The orders of one set of columns in which the three queens are peaceful, and on open squares. They
/// come in twos that give the last queen the same column, and a short step has one such two fewer.
///
/// Every step of every target reads one of these, so it is as small as can be, and within one cache line.
#[derive(Clone, Copy)]
#[repr(align(16))]
pub struct Orders {
    /// The last queen's square.
    pub lasts: [LastSlot; MAX_TAIL],
    /// For each order the other two queens' squares, or [`Slot::NEVER`].
    pub pairs: [[Slot; 2]; MAX_TAIL],
}

/// All that the orders of a tail depend on: for each row, its place from the topmost of them and its open
/// columns. So tails that are only shifted share their orders, which then stay in the cache.
#[derive(PartialEq, Eq, Hash)]
pub struct Pattern(Vec<(usize, Set)>);

impl Pattern {
    pub fn new(geometry: &Geometry, rows: &[usize]) -> Self {
        let top = rows.iter().min().unwrap_or(&0);
        Self(rows.iter().map(|&row| (row - top, geometry.grown_squares(row).open)).collect())
    }

    /// That between the paired rows, which are all but the last.
    pub fn gap(&self) -> Gap {
        match self.0[..] {
            [(first, _), (second, _), _] => Gap::between(first, second),
            _ => Gap::default(),
        }
    }

    /// Whether queens on these `columns` of its rows are on open squares, and peaceful.
    fn admits(&self, columns: &[usize]) -> bool {
        let queens = || self.0.iter().zip(columns);
        queens().all(|(&(row, open), &column)| {
            let spares = |(&(other, _), &its): (&(usize, Set), &usize)| {
                other == row || other.abs_diff(row) != its.abs_diff(column)
            };
            open >> column & 1 == 1 && queens().all(spares)
        })
    }

    /// Those on one set of `columns`.
    pub fn orders<V: Vectors>(&self, columns: Set) -> Orders {
        let lasts = [LastSlot::new::<V>(0); MAX_TAIL];
        let (mut orders, mut filled) = (Orders { lasts, pairs: [[Slot::NEVER; 2]; MAX_TAIL] }, 0);
        let slot = |columns: &[usize], slot| if self.admits(columns) { slot } else { Slot::NEVER };
        for last in ones(columns) {
            let mut others = ones(columns ^ 1 << last);
            // Shorter tails have fewer orders, and a missing row counts as safe everywhere.
            orders.pairs[filled] = match (others.next(), others.next()) {
                (Some(j), Some(k)) if k - j == self.gap().0 => continue,
                (Some(j), Some(k)) => {
                    [(j, k), (k, j)].map(|(j, k)| slot(&[j, k, last], Slot::pair::<V>(j, k)))
                }
                (Some(j), None) => [slot(&[j, last], Slot::pair::<V>(j, last)), Slot::NEVER],
                (None, _) => [slot(&[last], Slot::ALWAYS), Slot::NEVER],
            };
            orders.lasts[filled] = LastSlot::new::<V>(last);
            filled += 1;
        }
        orders
    }
}
