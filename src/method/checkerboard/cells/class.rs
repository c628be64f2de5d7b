//! The cells with `a` dark queens on even rows: which of them are kept, in what order,
//! and with what weight. `docs/specification.md` defines the same in words, and work units are
//! ranges of these lists, so a change here changes what stored checkpoints mean.

use std::ops::Range;

use super::cell::{Cell, Lines, Set, Squares, choose, complement, reversed, subsets};
use super::frame::{Frame, OddChoice};
use crate::board::Size;

/// Weights are in sixths, the largest unit that makes them all whole.
pub const SCALE: u64 = 6;

/// A cell, as positions in its class's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Index {
    /// In the even sets of [`Class::rows`].
    pub re: usize,
    /// In its odd choices.
    pub ro: usize,
    /// In the even sets of [`Class::columns`].
    pub ce: usize,
    /// In its odd choices.
    pub co: usize,
}

/// The dark rows that a class's cells can have, or the dark columns.
#[derive(Clone, Default)]
pub struct Choices {
    pub even: Vec<Set>,
    pub odd: Vec<OddChoice>,
}

pub struct Class {
    pub size: Size,
    pub squares: Squares,
    /// The number of dark queens on even rows.
    pub a: usize,
    pub rows: Choices,
    pub columns: Choices,
    /// Without one, every cell is kept, with weight 1.
    symmetry: Option<Symmetry>,
}

/// The sets that an empty board's symmetries can turn into each other share a *key*: the first of
/// them. All lists are by ascending key, and the even rows are the keys themselves. A cell is kept if no
/// key comes after that of its even rows.
#[derive(Default)]
struct Symmetry {
    /// For each key, the odd choices that share it. For odd n none does, and all come before it.
    odd_ties: Vec<Range<usize>>,
    /// For each key, whether its even sets give each cell twice, mirrored and not.
    symmetric: Vec<bool>,
    /// How many even column sets share a key: a set and its complement do when 4a = n.
    sets_per_key: usize,
}

impl Class {
    /// The values of `a` that need counting. For even n the mirror maps a to n/2 - a.
    pub fn all(size: Size) -> impl Iterator<Item = Self> {
        let n = size.get();
        let least = if n % 2 == 1 { 1 } else { n.div_ceil(4) };
        (least..=n.div_ceil(2)).map(move |a| Self::new(size, a))
    }

    fn new(size: Size, a: usize) -> Self {
        let n = size.get();
        let (width, sets_per_key) = (n.div_ceil(2), if 4 * a == n { 2 } else { 1 });
        let (mut keys, mut columns) = (Vec::new(), Choices::default());
        let mut symmetry = Symmetry { sets_per_key, ..Symmetry::default() };
        if n % 2 == 1 {
            columns.odd = in_order(n / 2, a - 1).into_iter().map(OddChoice::plain).collect();
        }
        let mut seen = vec![false; 1 << width];
        for key in in_order(width, a) {
            let even_sets = &[key, complement(key, width)][..sets_per_key];
            let mut family: Vec<Set> =
                even_sets.iter().flat_map(|&set| [set, reversed(set, width)]).collect();
            family.retain(|&set| !std::mem::replace(&mut seen[set as usize], true));
            if family.is_empty() {
                continue;
            }
            let first_tie = columns.odd.len();
            if n.is_multiple_of(2) {
                columns.odd.extend(family.iter().flat_map(|&set| OddChoice::both(set)));
            }
            symmetry.odd_ties.push(first_tie..columns.odd.len());
            symmetry.symmetric.push(family.len() == sets_per_key);
            columns.even.extend(even_sets);
            keys.push(key);
        }
        let rows = Choices { even: keys, odd: columns.odd.clone() };
        Self { size, squares: size.into(), a, rows, columns, symmetry: Some(symmetry) }
    }

    /// A class that keeps every cell of these choices, if they have any.
    pub fn unsymmetric(
        squares: Squares,
        a: usize,
        rows: Choices,
        columns: Choices,
    ) -> Option<Self> {
        let has_cells =
            [&rows, &columns].iter().all(|lines| !lines.even.is_empty() && !lines.odd.is_empty());
        has_cells.then_some(Self { size: squares.size, squares, a, rows, columns, symmetry: None })
    }

    pub fn uses_symmetry(&self) -> bool {
        self.symmetry.is_some()
    }

    pub fn dark_queens(&self) -> usize {
        2 * self.a - self.size.get() % 2
    }

    /// The number of choices of even rows.
    pub fn keys(&self) -> usize {
        self.rows.even.len()
    }

    /// The kept cells with even rows `re` have `ce` below this.
    pub fn ce_limit(&self, re: usize) -> usize {
        self.symmetry.as_ref().map_or(self.columns.even.len(), |keys| (re + 1) * keys.sets_per_key)
    }

    /// The kept cells with even rows `re` have `ro` below this.
    pub fn ro_limit(&self, re: usize) -> usize {
        self.symmetry.as_ref().map_or(self.rows.odd.len(), |keys| keys.odd_ties[re].end)
    }

    /// The kept cells with even rows `re` have `co` below this.
    pub fn co_limit(&self, re: usize) -> usize {
        self.co_runs(re)[1].end
    }

    /// The kept values of `co`, as two runs within which the weight does not depend on it.
    pub fn co_runs(&self, re: usize) -> [Range<usize>; 2] {
        let all = self.columns.odd.len();
        let ties = self.symmetry.as_ref().map_or(all..all, |keys| keys.odd_ties[re].clone());
        [0..ties.start, ties]
    }

    /// The values of `ro`, in the order that puts those next to each other which share work.
    pub fn row_order(&self) -> Vec<usize> {
        let frame = Frame::new(self.size);
        let place_in_order = order_of_sets(frame.odd_lines());
        let mut order: Vec<usize> = (0..self.rows.odd.len()).collect();
        order.sort_by_cached_key(|&ro| {
            let choice = self.rows.odd[ro];
            (place_in_order(frame.place(choice)), choice.mirrored)
        });
        order
    }

    /// The number of cells that a kept cell stands for, times [`SCALE`] if the class uses the symmetry.
    #[inline]
    pub fn weight(&self, Index { re, ro, ce, co }: Index) -> u64 {
        let Some(Symmetry { odd_ties, symmetric, sets_per_key }) = &self.symmetry else { return 1 };
        let (ce_key, odd_ties) = (ce >> sets_per_key.ilog2(), &odd_ties[re]);
        let ties = [ce_key == re, odd_ties.contains(&ro), odd_ties.contains(&co)];
        let halvings = u32::from(symmetric[re]) + u32::from(symmetric[ce_key]);
        let by_ties = const { [8 * SCALE, 8 * SCALE / 2, 8 * SCALE / 3, 8 * SCALE / 4] };
        by_ties[ties.iter().filter(|&&tie| tie).count()] >> halvings
    }

    pub fn cell(&self, Index { re, ro, ce, co }: Index) -> Cell {
        Cell {
            rows: self.rows.lines(re, ro, self.size),
            columns: self.columns.lines(ce, co, self.size),
        }
    }
}

impl Choices {
    /// The dark lines for one of the even sets and one of the odd choices.
    fn lines(&self, even: usize, odd: usize, size: Size) -> Lines {
        self.odd[odd].with(self.even[even], size)
    }
}

/// The number of all cells of a board, times [`SCALE`]. It is below 2^59.
pub fn census(size: Size) -> u64 {
    let n = size.get();
    let row_choices = (n % 2..=n.div_ceil(2))
        .map(|a| (choose(n.div_ceil(2), a) * choose(n / 2, a - n % 2)) as u64);
    SCALE * row_choices.map(|choices| choices * choices).sum::<u64>()
}

/// Orders the sets of `width` lines. It reads a set's lines as binary digits, the most central
/// first, with 0 for a line that it has. So neighbours share their central rows, and with them the
/// kernel's lists. This order is part of plan 1, and must stay however the kernel comes to fill its rows.
fn order_of_sets(width: usize) -> impl Fn(Set) -> Set {
    let mut lines: Vec<usize> = (0..width).collect();
    lines.sort_by_key(|&line| ((2 * line + 1).abs_diff(width), line));
    move |set| lines.iter().fold(0, |digits, line| digits << 1 | !set >> line & 1)
}

/// The sets of `size` out of `width` lines, in the order of the plan.
pub fn in_order(width: usize, size: usize) -> Vec<Set> {
    let place_in_order = order_of_sets(width);
    let mut sets: Vec<Set> = subsets(width, size).collect();
    sets.sort_by_cached_key(|&set| place_in_order(set));
    sets
}
