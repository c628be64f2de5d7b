//! The cells with `a` dark queens on even rows: which of them the symmetries keep, in what order,
//! and with what weight. `docs/specification.md` defines the same in words, and work units are
//! ranges of these lists, so a change here changes what stored checkpoints mean.

use std::ops::Range;

use super::cell::{Cell, Lines, Set, complement, reversed, subsets};
use super::frame::{Frame, OddChoice};
use crate::board::Size;

/// Weights are in sixths, the largest unit that makes them all whole.
pub const SCALE: u64 = 6;

/// A cell, as positions in its class's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Index {
    /// In the list of keys; see [`Class::even_rows`].
    pub re: usize,
    /// In [`Class::odd_choices`].
    pub ro: usize,
    /// In [`Class::even_sets`].
    pub ce: usize,
    /// In [`Class::odd_choices`].
    pub co: usize,
}

/// The sets that the board's symmetries can turn into each other share a *key*: the first of them.
/// A cell is kept if no key comes after that of its even rows.
pub struct Class {
    pub size: Size,
    /// The number of dark queens on even rows.
    pub a: usize,
    /// The choices of even columns, by ascending key.
    pub even_sets: Vec<Set>,
    /// The choices of odd rows, and of odd columns, by ascending key.
    pub odd_choices: Vec<OddChoice>,
    /// For each key, the odd choices that share it. For odd n none does, and all come before it.
    odd_ties: Vec<Range<usize>>,
    /// For each key, whether its even sets give each cell twice, mirrored and not.
    symmetric: Vec<bool>,
    /// How many even sets share a key: a set and its complement do when 4a = n.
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
        let mut class = Self::empty(size, a, sets_per_key);
        if n % 2 == 1 {
            class.odd_choices = in_order(n / 2, a - 1).into_iter().map(OddChoice::plain).collect();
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
            let first_tie = class.odd_choices.len();
            if n.is_multiple_of(2) {
                class.odd_choices.extend(family.iter().flat_map(|&set| OddChoice::both(set)));
            }
            class.odd_ties.push(first_tie..class.odd_choices.len());
            class.symmetric.push(family.len() == sets_per_key);
            class.even_sets.extend(even_sets);
        }
        class
    }

    fn empty(size: Size, a: usize, sets_per_key: usize) -> Self {
        let (even_sets, odd_choices, odd_ties, symmetric) = Default::default();
        Self { size, a, even_sets, odd_choices, odd_ties, symmetric, sets_per_key }
    }

    /// A made-up class in which `cell` is at `re` = 1, `ro` = 0, `ce` = 0 and `co` = 1.
    #[cfg(test)]
    pub fn of_one_cell(size: Size, Cell { rows, columns }: Cell) -> Self {
        Self {
            even_sets: vec![columns.even, rows.even],
            odd_choices: [rows.odd, columns.odd].map(OddChoice::plain).to_vec(),
            odd_ties: vec![0..1, 1..2],
            symmetric: vec![false; 2],
            ..Self::empty(size, rows.even.count_ones() as usize, 1)
        }
    }

    pub fn dark_queens(&self) -> usize {
        2 * self.a - self.size.get() % 2
    }

    /// The number of choices of even rows: one for each key.
    pub fn keys(&self) -> usize {
        self.odd_ties.len()
    }

    /// The position in `even_sets` of the even rows numbered `re`.
    pub fn even_rows(&self, re: usize) -> usize {
        re * self.sets_per_key
    }

    /// The kept cells with even rows `re` have `ce` below this.
    pub fn even_limit(&self, re: usize) -> usize {
        self.even_rows(re + 1)
    }

    /// The kept cells with even rows `re` have `ro` and `co` below this.
    pub fn odd_limit(&self, re: usize) -> usize {
        self.odd_ties[re].end
    }

    /// The kept values of `co`, as two runs within which the weight does not depend on it.
    pub fn co_runs(&self, re: usize) -> [Range<usize>; 2] {
        [0..self.odd_ties[re].start, self.odd_ties[re].clone()]
    }

    /// The values of `ro`, in the order that puts those next to each other which share work.
    pub fn row_order(&self) -> Vec<usize> {
        let frame = Frame::new(self.size);
        let rank = ranking(frame.odd_lines());
        let mut order: Vec<usize> = (0..self.odd_choices.len()).collect();
        order.sort_by_cached_key(|&ro| {
            let choice = self.odd_choices[ro];
            (rank(frame.place(choice)), choice.mirrored)
        });
        order
    }

    /// The number of cells that a kept cell stands for, times [`SCALE`].
    pub fn weight(&self, Index { re, ro, ce, co }: Index) -> u64 {
        let (ce_key, odd_ties) = (ce / self.sets_per_key, &self.odd_ties[re]);
        let ties = [ce_key == re, odd_ties.contains(&ro), odd_ties.contains(&co)];
        let halvings = u32::from(self.symmetric[re]) + u32::from(self.symmetric[ce_key]);
        ((8 * SCALE) >> halvings) / (1 + ties.map(u64::from).iter().sum::<u64>())
    }

    pub fn cell(&self, Index { re, ro, ce, co }: Index) -> Cell {
        Cell { rows: self.lines(self.even_rows(re), ro), columns: self.lines(ce, co) }
    }

    /// The dark lines for one of the even sets and one of the odd choices.
    fn lines(&self, even: usize, odd: usize) -> Lines {
        self.odd_choices[odd].with(self.even_sets[even], self.size)
    }
}

/// The number of all cells of a board, times [`SCALE`]. It is below 2^59.
pub fn census(size: Size) -> u64 {
    let n = size.get();
    let choose =
        |from: usize, k: usize| (0..k).fold(1, |ways, i| ways * (from - i) as u64 / (i + 1) as u64);
    let row_choices =
        (n % 2..=n.div_ceil(2)).map(|a| choose(n.div_ceil(2), a) * choose(n / 2, a - n % 2));
    SCALE * row_choices.map(|choices| choices * choices).sum::<u64>()
}

/// Orders the sets of `width` lines. It reads a set's lines as binary digits, the most central
/// first, with 0 for a line that it has. So neighbours share their central rows, and with them the
/// kernel's lists. This order is part of plan 1, and must stay whatever order the kernel takes.
fn ranking(width: usize) -> impl Fn(Set) -> Set {
    let mut lines: Vec<usize> = (0..width).collect();
    lines.sort_by_key(|&line| ((2 * line + 1).abs_diff(width), line));
    move |set| lines.iter().fold(0, |rank, line| rank << 1 | !set >> line & 1)
}

fn in_order(width: usize, size: usize) -> Vec<Set> {
    let rank = ranking(width);
    let mut sets: Vec<Set> = subsets(width, size).collect();
    sets.sort_by_cached_key(|&set| rank(set));
    sets
}
