//! What the kernel is asked for: the tables of some targets that share their seeds.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::cover::{self, Lengths};
use super::shapes::geometry::Geometry;
use super::shapes::splits::Splits;
use super::shapes::step::MAX_TAIL;
use super::tail::orders::{Orders, TailRows};
use super::tail::target::Target;
use crate::method::checkerboard::cells::cell::{Colour, Set, choose};
use crate::method::unit::Route;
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

/// Makes the targets for one board, and keeps the tails, which recur.
#[derive(Default)]
pub struct Requester {
    /// By their colour, their rows and the last of those.
    tails: HashMap<(bool, Set, Option<usize>), Rc<TailRows>>,
    route: Option<Route>,
}

impl Requester {
    /// The most memory that it keeps, on a board with `width` odd lines.
    pub fn bytes(width: usize) -> usize {
        let each = choose(width, MAX_TAIL) * size_of::<Orders>() + 512;
        2 * MAX_TAIL * choose(width, MAX_TAIL) * each
    }

    /// One target for each of the `tables`, whose grown rows are the `row_sets`.
    pub fn requests<V: Vectors>(
        &mut self,
        layout: ColourLayout,
        seed_rows: Set,
        row_sets: &[Set],
        tables: impl Iterator<Item = Range<usize>>,
    ) -> Vec<Target> {
        let ColourLayout { geometry, splits } = layout;
        if self.route.replace(geometry.route) != Some(geometry.route) {
            self.tails.clear();
        }
        let lengths = Lengths::new(geometry, seed_rows);
        let as_set = |rows: &[usize]| rows.iter().map(|row| 1 << row).sum::<Set>();
        let target = |(rows, table): (Vec<usize>, _)| {
            let (head, tail) = rows.split_at(splits.head_len());
            let key = (geometry.colour == Colour::Dark, as_set(tail), tail.last().copied());
            let new_tail = || Rc::new(TailRows::new::<V>(geometry, &splits.tails, tail));
            let tail = Rc::clone(self.tails.entry(key).or_insert_with(new_tail));
            let bulk = lengths.of(as_set(&head[..head.len().saturating_sub(1)]));
            Target { rows, tail, table, bulk }
        };
        let sequences = cover::sequences(&lengths, row_sets, splits.tail_len);
        let mut targets: Vec<Target> = sequences.into_iter().zip(tables).map(target).collect();
        targets.sort_unstable_by(|a, b| a.rows.cmp(&b.rows));
        targets
    }
}
