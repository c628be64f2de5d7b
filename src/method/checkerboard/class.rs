//! The cells with `a` dark queens on even rows: which of them the symmetries keep, in what order,
//! and with what weight. `docs/algorithms.md` defines the same in words, and work units are
//! ranges of these lists, so a change here changes what stored checkpoints mean.

use std::ops::Range;

use super::cell::{Cell, Lines, Set, reversed, subsets};
use crate::bits::low_bits;
use crate::board::Size;

/// Weights are in thirds, because a cell with three equal keys stands for 8/3 cells.
pub const SCALE: u64 = 3;

/// A cell, as positions in its class's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Index {
    /// In [`Class::even_rows`].
    pub re: usize,
    /// In [`Class::odd_sets`].
    pub ro: usize,
    /// In [`Class::even_sets`].
    pub ce: usize,
    /// In [`Class::odd_sets`].
    pub co: usize,
}

pub struct Class {
    pub size: Size,
    /// The number of dark queens on even rows.
    pub a: usize,
    /// The choices of even columns, by ascending key.
    pub even_sets: Vec<Set>,
    /// The choices of odd rows, and of odd columns.
    pub odd_sets: Vec<Set>,
    /// How many sets share a key: a set and its complement do when 2a is half of an even n.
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
        let (evens, odds) = (n.div_ceil(2), n / 2);
        let mut even_sets = in_key_order(n, 0, a);
        let mut sets_per_key = 1;
        let odd_sets = if n % 2 == 1 {
            let key = key_function(n, 0);
            even_sets.retain(|&set| key(set) <= key(reversed(set, evens)));
            in_key_order(n, 1, a - 1)
        } else {
            if 2 * a == evens {
                // The first half has the most central line, and the second is its complements.
                let lesser = &even_sets[..even_sets.len() / 2];
                even_sets =
                    lesser.iter().flat_map(|&set| [set, !set & low_bits(evens) as Set]).collect();
                sets_per_key = 2;
            }
            even_sets.iter().map(|&set| reversed(set, odds)).collect()
        };
        Self { size, a, even_sets, odd_sets, sets_per_key }
    }

    /// A made-up class in which `cell` is at `re` = 1, `ro` = 0, `ce` = 0 and `co` = 1.
    #[cfg(test)]
    pub fn of_one_cell(size: Size, Cell { rows, columns }: Cell) -> Self {
        let (even_sets, odd_sets) = (vec![columns.even, rows.even], vec![rows.odd, columns.odd]);
        Self { size, a: rows.even.count_ones() as usize, even_sets, odd_sets, sets_per_key: 1 }
    }

    fn is_even(&self) -> bool {
        self.size.get().is_multiple_of(2)
    }

    /// The number of choices of even rows: one for each key.
    pub fn keys(&self) -> usize {
        self.even_sets.len() / self.sets_per_key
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
        if self.is_even() { self.even_limit(re) } else { self.odd_sets.len() }
    }

    /// The kept values of `co`, as two runs within which the weight does not depend on it.
    pub fn co_runs(&self, re: usize) -> [Range<usize>; 2] {
        let limit = self.odd_limit(re);
        let ties_from = if self.is_even() { self.even_rows(re) } else { limit };
        [0..ties_from, ties_from..limit]
    }

    /// The number of cells that a kept cell stands for, times [`SCALE`].
    pub fn weight(&self, Index { re, ro, ce, co }: Index) -> u64 {
        if self.is_even() {
            let ties = [ro, ce, co].iter().filter(|&&other| other >= self.even_rows(re)).count();
            return 8 * SCALE / (1 + ties as u64);
        }
        let width = self.size.get().div_ceil(2);
        let lopsided = |at: usize| reversed(self.even_sets[at], width) != self.even_sets[at];
        SCALE << (u32::from(lopsided(re)) + u32::from(lopsided(ce)) + u32::from(ce != re))
    }

    pub fn cell(&self, Index { re, ro, ce, co }: Index) -> Cell {
        Cell {
            rows: Lines { even: self.even_sets[self.even_rows(re)], odd: self.odd_sets[ro] },
            columns: Lines { even: self.even_sets[ce], odd: self.odd_sets[co] },
        }
    }
}

/// The number of all cells of a board, times [`SCALE`]. It is below 2^58.
pub fn census(size: Size) -> u64 {
    let n = size.get();
    let choose =
        |from: usize, k: usize| (0..k).fold(1, |ways, i| ways * (from - i) as u64 / (i + 1) as u64);
    let row_choices =
        (n % 2..=n.div_ceil(2)).map(|a| choose(n.div_ceil(2), a) * choose(n / 2, a - n % 2));
    SCALE * row_choices.map(|choices| choices * choices).sum::<u64>()
}

/// Orders lines by their distance from the centre, and the lower of two equally far ones first.
pub fn centre_first(n: usize, line: usize) -> (usize, usize) {
    ((2 * line + 1).abs_diff(n), line)
}

/// A set's key reads its lines as binary digits, the most central first, with 0 for a line that it
/// has. Sets with neighbouring keys share their central rows, and so the kernel's lists.
fn key_function(n: usize, parity: usize) -> impl Fn(Set) -> Set {
    let mut lines: Vec<usize> = (parity..n).step_by(2).collect();
    lines.sort_by_key(|&line| centre_first(n, line));
    move |set| lines.iter().fold(0, |key, line| key << 1 | !set >> (line / 2) & 1)
}

fn in_key_order(n: usize, parity: usize, size: usize) -> Vec<Set> {
    let key = key_function(n, parity);
    let mut sets: Vec<Set> = subsets((n + 1 - parity) / 2, size).collect();
    sets.sort_by_cached_key(|&set| key(set));
    sets
}
