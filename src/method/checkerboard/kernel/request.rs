//! What the kernel is asked for: the tables of some targets that share their seeds.

use std::cell::RefCell;
use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::super::cell::Set;
use super::ColourLayout;
use super::cover::{self, Lengths};
use super::orders::TailRows;
use crate::simd::Vectors;

/// A table to fill.
pub struct Request {
    /// The rows of the queens on odd columns, in the order to fill them.
    pub rows: Vec<usize>,
    pub tail: Rc<TailRows>,
    /// Where the table is. It covers as many column sets as it is long.
    pub table: Range<usize>,
    /// How long its largest stored lists are, beside those of the other requests.
    pub bulk: f32,
}

/// Makes the requests for one colour of one tile, and keeps the tails, which recur.
#[derive(Default)]
pub struct Requester {
    tails: RefCell<HashMap<Vec<usize>, Rc<TailRows>>>,
}

impl Requester {
    /// One request for each of the `tables`, whose grown rows are the `targets`. Those that start with
    /// the same rows come together.
    pub fn requests<V: Vectors>(
        &self,
        layout: ColourLayout,
        seed_rows: Set,
        targets: &[Set],
        tables: impl Iterator<Item = Range<usize>>,
    ) -> Vec<Request> {
        let ColourLayout { geometry, splits } = layout;
        let (lengths, mut tails) = (Lengths::new(geometry, seed_rows), self.tails.borrow_mut());
        let request = |(rows, table): (Vec<usize>, _)| {
            let (head, tail) = rows.split_at(splits.head_len());
            let new_tail = || Rc::new(TailRows::new::<V>(geometry, &splits.tails, tail));
            let tail = Rc::clone(tails.entry(tail.to_vec()).or_insert_with(new_tail));
            let bulk = lengths.of(head.iter().rev().skip(1).map(|row| 1 << row).sum());
            Request { rows, tail, table, bulk }
        };
        let orders = cover::orders(&lengths, targets, splits.tail_len);
        let mut requests: Vec<Request> = orders.into_iter().zip(tables).map(request).collect();
        requests.sort_unstable_by(|a, b| a.rows.cmp(&b.rows));
        requests
    }
}
