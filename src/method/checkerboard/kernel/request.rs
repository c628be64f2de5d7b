//! What the kernel is asked for: the tables of some targets that share their seeds.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use itertools::Itertools;

use super::cover::{self, Lengths};
use super::shapes::geometry::Geometry;
use super::shapes::splits::Splits;
use super::shapes::step::MAX_TAIL;
use super::tail::orders::{Orders, Pattern};
use super::tail::target::Target;
use crate::method::checkerboard::cells::cell::{Set, choose};
use crate::simd::Vectors;

/// One colour of one class: where its squares lie in a placement, and how its column sets split.
#[derive(Clone, Copy)]
pub struct ColourLayout<'a> {
    pub geometry: &'a Geometry,
    pub splits: &'a Splits,
}

impl ColourLayout<'_> {
    /// The levels after the seeds that are stored: all but that of the complete heads.
    pub fn stored_levels(self) -> usize {
        self.splits.head_len().saturating_sub(1)
    }

    /// The targets, in groups that have the same rows in their heads.
    pub fn sharers(self, targets: &[Target]) -> impl Iterator<Item = &[Target]> {
        let head_len = self.splits.head_len();
        targets.chunk_by(move |a, b| common_start(&a.rows, &b.rows) >= head_len)
    }
}

/// How many rows two sequences start with in common.
pub fn common_start(a: &[usize], b: &[usize]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

/// One call of the kernel.
pub struct Call<'a> {
    pub layout: ColourLayout<'a>,
    /// The rows of the queens on even columns.
    pub seed_rows: Set,
    /// Each lane's even columns.
    pub lanes: &'a [Set],
    /// One bit for each lane that is to be counted.
    pub wanted: u64,
    /// Those that start with the same rows come together.
    pub targets: Vec<Target>,
}

/// Makes the targets for one board, and keeps their tails' orders, which recur.
#[derive(Default)]
pub struct Requester(HashMap<Pattern, Rc<[Orders]>>);

impl Requester {
    /// The most memory that it keeps, on a board with `width` odd lines.
    pub fn bytes(width: usize) -> usize {
        let each = choose(width, MAX_TAIL) * size_of::<Orders>() + 512;
        2 * MAX_TAIL * choose(width, MAX_TAIL) * each
    }

    /// One target for each of some `tables`, given its grown rows and its strips.
    pub fn requests<V: Vectors>(
        &mut self,
        layout: ColourLayout,
        seed_rows: Set,
        tables: impl IntoIterator<Item = (Set, Range<usize>)>,
    ) -> Vec<Target> {
        let (row_sets, tables): (Vec<Set>, Vec<_>) = tables.into_iter().unzip();
        let ColourLayout { geometry, splits } = layout;
        let lengths = Lengths::new(geometry, seed_rows);
        let all_but_last =
            |rows: &[usize]| rows.iter().rev().skip(1).map(|row| 1 << row).sum::<Set>();
        let target = |(rows, table): (Vec<usize>, _)| {
            let (head, tail) = rows.split_at(splits.head_len());
            let pattern = Pattern::new(geometry, tail);
            let gap = pattern.gap();
            let orders = Rc::clone(self.0.entry(pattern).or_insert_with_key(|pattern| {
                splits.tails.iter().map(|&columns| pattern.orders::<V>(columns)).collect()
            }));
            let (bulk, pair_key) = (lengths.of(all_but_last(head)), all_but_last(tail));
            let tail = tail.iter().map(|&row| geometry.grown_squares(row).bit_numbers).collect();
            Target { rows, tail, pair_key, gap, orders, table, bulk }
        };
        let sequences = cover::sequences(&lengths, &row_sets, splits.tail_len);
        let targets = sequences.into_iter().zip(tables).map(target);
        targets.sorted_unstable_by(|a, b| a.rows.cmp(&b.rows)).collect()
    }
}
