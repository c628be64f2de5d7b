//! A second opinion on one checkerboard unit, written from `docs/specification.md` in that page's
//! words. It is plain and slow on purpose, shares no code with the crate, and needs only a compiler:
//!
//! ```text
//! rustc --edition 2024 -O examples/check_unit.rs
//! ./check_unit 18 12    # prints the value and the census, as `queens unit 18 12` does
//! ```

use std::process::ExitCode;

/// A set of places, one bit each.
type Set = usize;

fn has(set: Set, place: usize) -> bool {
    set >> place & 1 == 1
}

fn places(set: Set) -> impl Iterator<Item = usize> {
    (0..32).filter(move |&place| has(set, place))
}

fn rev(set: Set, width: usize) -> Set {
    places(set).map(|place| 1 << (width - 1 - place)).sum()
}

fn not(set: Set, width: usize) -> Set {
    (1 << width) - 1 - set
}

/// Sorts as the order does: `false`, for a place that the set has, comes before `true`.
fn order(set: Set, width: usize) -> Vec<bool> {
    let mut listed: Vec<usize> = (0..width).collect();
    listed.sort_by_key(|&place| ((2 * place + 1).abs_diff(width), place));
    listed.iter().map(|&place| !has(set, place)).collect()
}

fn sets_in_order(size: usize, width: usize) -> Vec<Set> {
    let mut sets: Vec<Set> = (0..1 << width).filter(|&set| places(set).count() == size).collect();
    sets.sort_by_cached_key(|&set| order(set, width));
    sets
}

/// An entry of the list E or O.
#[derive(Clone, Copy)]
struct Entry {
    set: Set,
    mirrored: bool,
    /// `None` compares as less than any rank.
    rank: Option<usize>,
}

struct Class {
    n: usize,
    a: usize,
    k: Vec<Set>,
    e: Vec<Entry>,
    o: Vec<Entry>,
}

impl Class {
    fn new(n: usize, a: usize) -> Self {
        let (width, balanced) = (n.div_ceil(2), 4 * a == n);
        let mut class = Self { n, a, k: Vec::new(), e: Vec::new(), o: Vec::new() };
        for set in sets_in_order(a, width) {
            let in_e = if balanced { vec![set, not(set, width)] } else { vec![set] };
            let mut family = Vec::new();
            for member in in_e.iter().flat_map(|&set| [set, rev(set, width)]) {
                if !family.contains(&member) {
                    family.push(member);
                }
            }
            if family.iter().any(|&member| order(member, width) < order(set, width)) {
                continue;
            }
            let rank = Some(class.k.len());
            class.k.push(set);
            class.e.extend(in_e.iter().map(|&set| Entry { set, mirrored: false, rank }));
            for set in family.into_iter().filter(|_| n.is_multiple_of(2)) {
                class.o.extend([false, true].map(|mirrored| Entry { set, mirrored, rank }));
            }
        }
        if n % 2 == 1 {
            let plain = |set| Entry { set, mirrored: false, rank: None };
            class.o = sets_in_order(a - 1, n / 2).into_iter().map(plain).collect();
        }
        class
    }

    fn is_symmetric(&self, set: Set) -> bool {
        let width = self.n.div_ceil(2);
        rev(set, width) == set || (4 * self.a == self.n && rev(set, width) == not(set, width))
    }

    /// The weight of a cell, or 0 if it is not kept.
    fn weight(&self, re: usize, ro: Entry, ce: Entry, co: Entry) -> u128 {
        let ranks = [ce.rank, ro.rank, co.rank];
        if ranks.iter().any(|&rank| rank > Some(re)) {
            return 0;
        }
        let t = ranks.iter().filter(|&&rank| rank == Some(re)).count() as u128;
        let halving = |set| if self.is_symmetric(set) { 2 } else { 1 };
        48 / (1 + t) / halving(self.k[re]) / halving(ce.set)
    }

    /// Takes the class's units off `unit`, and returns the runs of the one at which it gets to 0.
    fn find(&self, unit: &mut u64) -> Option<(Vec<usize>, Vec<Entry>, Vec<Entry>)> {
        let n = self.n;
        let light = n % 2 == 1 && 2 * (2 * self.a - 1) < n;
        let (re_length, ro_length) = if light { (64, 16) } else { (16, [48, 64][n % 2]) };
        let mut sorted_o = self.o.clone();
        if n.is_multiple_of(2) {
            sorted_o.sort_by_cached_key(|entry| {
                let in_frame = |place| if entry.mirrored { n / 2 - 1 - place } else { place + 1 };
                let frame_set = places(entry.set).map(|place| 1 << in_frame(place)).sum();
                (order(frame_set, n / 2 + 1), entry.mirrored)
            });
        }
        for re_run in (0..self.k.len()).collect::<Vec<_>>().chunks(re_length) {
            let up_to_last = |list: &[Entry]| -> Vec<Entry> {
                list.iter().copied().filter(|entry| entry.rank <= re_run.last().copied()).collect()
            };
            let (o, e) = (up_to_last(&sorted_o), up_to_last(&self.e));
            for ro_run in o.chunks(ro_length) {
                for ce_run in e.chunks(if n == 32 { 128 } else { 64 }) {
                    if *unit == 0 {
                        return Some((re_run.to_vec(), ro_run.to_vec(), ce_run.to_vec()));
                    }
                    *unit -= 1;
                }
            }
        }
        None
    }

    /// The value and the census of the kept cells with these three and any `co`.
    fn cells(&self, re: usize, ro: Entry, ce: Entry) -> (u128, u128) {
        let (n, evens, odds) = (self.n, self.n.div_ceil(2), self.n / 2);
        let turned = |set, mirrored| if mirrored { rev(set, evens) } else { set };
        let even_rows = turned(self.k[re], ro.mirrored);
        let (mut value, mut census) = (0, 0);
        for mirrored in [false, true] {
            let weighted = self.o.iter().map(|&co| (co, self.weight(re, ro, ce, co)));
            let kept: Vec<_> =
                weighted.filter(|(co, w)| co.mirrored == mirrored && *w > 0).collect();
            if kept.is_empty() {
                continue;
            }
            let even_columns = turned(ce.set, mirrored);
            // A dark queen on an even column has an even row, and a light one has an odd row.
            let dark = placements(n, lines(even_rows, 0), lines(even_columns, 0), lines(ro.set, 1));
            let light = placements(
                n,
                lines(not(ro.set, odds), 1),
                lines(not(even_columns, evens), 0),
                lines(not(even_rows, evens), 0),
            );
            for (co, weight) in kept {
                value += weight * dark[co.set] * light[not(co.set, odds)];
                census += weight;
            }
        }
        (value, census)
    }
}

/// The lines of one parity at some places, one bit for each line.
fn lines(set: Set, parity: usize) -> u64 {
    places(set).map(|place| 1 << (2 * place + parity)).sum()
}

/// For each set of odd columns: the number of ways to put peaceful queens on `first_rows` and
/// `even_columns`, and on `other_rows` and that set.
fn placements(n: usize, first_rows: u64, even_columns: u64, other_rows: u64) -> Vec<u128> {
    let odd_columns = lines(not(0, n / 2), 1);
    let mut rows = Vec::new();
    for (some_rows, columns) in [(first_rows, even_columns), (other_rows, odd_columns)] {
        rows.extend((0..n).filter(|row| some_rows >> row & 1 == 1).map(|row| (row, columns)));
    }
    let mut counts = vec![0; 1 << (n / 2)];
    place(&rows, [0; 3], 0, &mut counts);
    counts
}

/// Tries each of the columns allowed in the next row. Square (r, c) is on the diagonals `c + r` and
/// `c + 31 - r`, and `odd` has the places of the odd columns that are taken.
fn place(rows: &[(usize, u64)], [columns, up, down]: [u64; 3], odd: Set, counts: &mut [u128]) {
    let Some((&(row, allowed), below)) = rows.split_first() else {
        counts[odd] += 1;
        return;
    };
    let mut safe = allowed & !columns & !(up >> row) & !(down >> (31 - row));
    while safe != 0 {
        let column = safe.trailing_zeros() as usize;
        safe -= 1 << column;
        let taken =
            [columns | 1 << column, up | 1 << (column + row), down | 1 << (column + 31 - row)];
        place(below, taken, odd | (column % 2) << (column / 2), counts);
    }
}

fn value_and_census(n: usize, mut unit: u64) -> Option<(u128, u128)> {
    let least_a = if n % 2 == 1 { 1 } else { n.div_ceil(4) };
    let mut classes = (least_a..=n.div_ceil(2)).map(|a| Class::new(n, a));
    let ((re_run, ro_run, ce_run), class) =
        classes.find_map(|class| Some((class.find(&mut unit)?, class)))?;
    let (mut value, mut census) = (0, 0);
    for &re in &re_run {
        for &ro in &ro_run {
            for &ce in &ce_run {
                let cells = class.cells(re, ro, ce);
                (value, census) = (value + cells.0, census + cells.1);
            }
        }
    }
    Some((value, census))
}

fn main() -> ExitCode {
    let numbers: Result<Vec<u64>, _> = std::env::args().skip(1).map(|word| word.parse()).collect();
    let Ok(&[n @ 1..=32, unit]) = numbers.as_deref() else {
        eprintln!("usage: check_unit N U, with N from 1 to 32 and the number U of a unit");
        return ExitCode::from(2);
    };
    let Some((value, census)) = value_and_census(n as usize, unit) else {
        eprintln!("n = {n} has no unit {unit}");
        return ExitCode::from(2);
    };
    println!("{value} {census}");
    ExitCode::SUCCESS
}
