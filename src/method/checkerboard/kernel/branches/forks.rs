//! Which targets branch together.

use std::cmp::Reverse;
use std::ops::Range;

use super::prices::{Prices, Work};
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::kernel::request::ColourLayout;
use crate::method::checkerboard::kernel::shapes::geometry::RowDiagonals;
use crate::method::checkerboard::kernel::shapes::splits::Head;
use crate::method::checkerboard::kernel::shapes::step::{MAX_TAIL, Step};
use crate::method::checkerboard::kernel::tail::target::{Target, widest};
use crate::simd::Vectors;

/// Some targets that have the same rows in their heads, and one more in common.
pub struct Fork {
    /// That row.
    pub row: usize,
    /// The other rows of their tails.
    pub rows: Vec<OtherRow>,
    pub twigs: Vec<Twig>,
    /// One bit for each gap that a twig has.
    pub gaps: Set,
    /// The length of their longest table.
    pub limit: usize,
    /// The placements that were sifted for a square, and those that were kept.
    sifted: usize,
    kept: usize,
}

pub struct OtherRow {
    pub diagonals: RowDiagonals,
    /// The columns that are not blocked.
    pub open: Set,
    /// From the fork's row.
    pub distance: usize,
}

/// A target of a fork.
pub struct Twig {
    pub table: Range<usize>,
    /// The positions of its last two rows in [`Fork::rows`], and how far apart those are.
    pub rows: [usize; 2],
    pub gap: usize,
}

impl Fork {
    fn new(layout: ColourLayout, row: usize, targets: &[&Target]) -> Self {
        let ColourLayout { geometry, splits } = layout;
        let pair = |target: &Target| target.rows_after(splits.head_len()) ^ 1 << row;
        let all = targets.iter().fold(0, |all, target| all | pair(target));
        let other_row = |other: usize| OtherRow {
            diagonals: geometry.grown_squares(other).bit_numbers,
            open: geometry.grown_squares(other).open,
            distance: other.abs_diff(row),
        };
        let twig = |target: &&Target| {
            let [upper, lower] = [pair(target).trailing_zeros(), pair(target).ilog2()];
            let rows = [upper, lower].map(|row| (all & ((1 << row) - 1)).count_ones() as usize);
            Twig { table: target.table.clone(), rows, gap: (lower - upper) as usize }
        };
        let twigs: Vec<Twig> = targets.iter().map(twig).collect();
        Self {
            row,
            rows: ones(all).map(other_row).collect(),
            gaps: twigs.iter().fold(0, |gaps, twig| gaps | 1 << twig.gap),
            twigs,
            limit: widest(targets.iter().copied()),
            // Until there are figures, a sixth is a fair guess.
            sifted: 6000,
            kept: 1000,
        }
    }

    pub fn note_branch(&mut self, sifted: usize, kept: usize) {
        self.sifted += sifted;
        self.kept += kept;
    }
}

/// The forks of some targets that share their heads, the largest first.
pub struct Forks<'a> {
    layout: ColourLayout<'a>,
    pub all: Vec<Fork>,
    /// For each number of forks that branch, the targets that are left.
    left: Vec<Unbranched<'a>>,
}

/// Some targets that take the tail of three rows.
pub struct Unbranched<'a> {
    pub targets: Vec<&'a Target>,
    /// One bit for each gap that their pairs have.
    pub gaps: u64,
    /// The length of their longest table.
    pub limit: usize,
}

impl<'a> Unbranched<'a> {
    fn new(targets: Vec<&'a Target>) -> Self {
        let gaps = targets.iter().fold(0, |gaps, target| gaps | 1 << target.gap.0);
        Self { limit: widest(targets.iter().copied()), gaps, targets }
    }
}

impl<'a> Forks<'a> {
    pub fn new(layout: ColourLayout<'a>, sharers: &'a [Target]) -> Self {
        Self { layout, all: Vec::new(), left: vec![Unbranched::new(sharers.iter().collect())] }
    }

    /// The targets that the first so many forks leave.
    pub fn left(&self, forks: usize) -> &Unbranched<'a> {
        &self.left[forks]
    }

    /// Takes the row that the most tails have, again and again.
    fn find(&mut self) {
        let ColourLayout { geometry, splits } = self.layout;
        while let left @ [_, ..] = &self.left[self.all.len()].targets[..] {
            let has = |target: &Target, row| target.rows[splits.head_len()..].contains(&row);
            // A central row has the fewest safe squares, and so the shortest branches.
            let merit = |&row: &usize| {
                let off_centre = (2 * row + 1).abs_diff(geometry.grown_rows());
                (left.iter().filter(|target| has(target, row)).count(), Reverse(off_centre))
            };
            let row = (0..geometry.grown_rows()).max_by_key(merit).expect("a tail has rows");
            let (own, others): (Vec<_>, _) = left.iter().partition(|target| has(target, row));
            self.all.push(Fork::new(self.layout, row, &own));
            self.left.push(Unbranched::new(others));
        }
    }

    /// How many of the forks should branch on a head's list of so many `placements`.
    pub fn paying<V: Vectors>(&mut self, prices: &Prices, head: &Head, placements: usize) -> usize {
        if self.layout.splits.tail_len < MAX_TAIL || placements < prices.shortest_list {
            return 0;
        }
        if self.all.is_empty() {
            self.find();
        }
        let beyond = Step::first_of_strip(self.left(0).limit);
        let steps = head.steps.partition_point(|&step| step < beyond);
        let work = Work::new::<V>(prices, steps, head.free, placements);
        let mut saved = -work.sorting_steps();
        let mut best = (0, 0.0);
        for (forks, fork) in (1..).zip(&self.all) {
            let share = fork.kept as f32 / fork.sifted as f32;
            let branching = work.branching(share, fork.rows.len(), fork.twigs.len());
            saved += fork.twigs.len() as f32 * work.three_rows() - branching;
            if self.left(forks).targets.is_empty() {
                saved += work.transposing_the_list();
            }
            if saved > best.1 {
                best = (forks, saved);
            }
        }
        best.0
    }
}
