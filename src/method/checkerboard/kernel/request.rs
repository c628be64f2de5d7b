//! What the kernel is asked for: the tables of some targets that share their seeds.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::ColourLayout;
use super::cover::{self, Lengths};
use super::shapes::splits::MAX_TAIL;
use super::tail::orders::{Orders, TailRows};
use crate::method::checkerboard::cells::cell::{Colour, Set, choose};
use crate::method::unit::Route;
use crate::simd::Vectors;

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
    pub requests: Vec<Request>,
}

/// A table to fill.
pub struct Request {
    /// The rows of the queens on odd columns, in the sequence to fill them.
    pub rows: Vec<usize>,
    pub tail: Rc<TailRows>,
    /// Its strips. A short table leaves out the last sets of columns.
    pub table: Range<usize>,
    /// How long its largest stored lists are expected to be, compared with those of the other requests.
    pub bulk: f32,
}

/// Makes the requests for one board, and keeps the tails, which recur.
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

    /// One request for each of the `tables`, whose grown rows are the `targets`.
    pub fn requests<V: Vectors>(
        &mut self,
        layout: ColourLayout,
        seed_rows: Set,
        targets: &[Set],
        tables: impl Iterator<Item = Range<usize>>,
    ) -> Vec<Request> {
        let ColourLayout { geometry, splits } = layout;
        if self.route.replace(geometry.route) != Some(geometry.route) {
            self.tails.clear();
        }
        let lengths = Lengths::new(geometry, seed_rows);
        let as_set = |rows: &[usize]| rows.iter().map(|row| 1 << row).sum::<Set>();
        let request = |(rows, table): (Vec<usize>, _)| {
            let (head, tail) = rows.split_at(splits.head_len());
            let key = (geometry.colour == Colour::Dark, as_set(tail), tail.last().copied());
            let new_tail = || Rc::new(TailRows::new::<V>(geometry, &splits.tails, tail));
            let tail = Rc::clone(self.tails.entry(key).or_insert_with(new_tail));
            let bulk = lengths.of(as_set(&head[..head.len().saturating_sub(1)]));
            Request { rows, tail, table, bulk }
        };
        let sequences = cover::sequences(&lengths, targets, splits.tail_len);
        let mut requests: Vec<Request> = sequences.into_iter().zip(tables).map(request).collect();
        requests.sort_unstable_by(|a, b| a.rows.cmp(&b.rows));
        requests
    }
}

/// The length of the longest table.
pub fn widest<'a>(requests: impl Iterator<Item = &'a Request>) -> usize {
    requests.map(|request| request.table.len()).max().unwrap_or(0)
}
