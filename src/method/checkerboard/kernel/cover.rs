//! Cover: choose the sequence in which each target's rows are filled.
//!
//! Any sequence gives the same table. But targets whose heads have the same rows share their lists, and rows
//! that lie close to each other and to the seeds make short lists, since their queens often attack each
//! other. So this picks few and close sets of rows for the heads, such that each target contains one: a
//! *cover* of the targets. It covers those sets in turn by sets of one row less, down to none. And it
//! covers the tails by pairs of rows, whose slots they then share.

use itertools::Itertools;

use super::shapes::geometry::Geometry;
use super::shapes::step::MAX_TAIL;
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::{Set, subsets};
use crate::method::checkerboard::cells::frame::MAX_WIDTH;

/// What it costs to make a head's list, a shorter head's, and a pair's slots, as multiples of the cost
/// of using each once. The first also allows for the larger forks that fewer heads make.
const HEAD_COST: f32 = 4.0;
const PARENT_COST: f32 = 1.5;
const PAIR_COST: f32 = 0.3;

/// Queens on rows that are far apart seldom attack each other, so more of their placements survive. On a
/// board with w odd lines, moving two rows one line further apart makes a list exp(SPREAD / w²) times as
/// long.
const SPREAD: f32 = 3.0;

/// How much more work a tail is if its pair spans the board than if it is adjacent.
const FAR_PAIR: f32 = 0.15;

/// Predicts how long the lists of some grown rows are. Only ratios among equally many rows mean anything.
pub struct Lengths {
    /// What each row adds to the logarithm of the length.
    alone: Vec<f32>,
    /// What two rows add to it for each line between them.
    per_row_apart: f32,
}

impl Lengths {
    pub fn new(geometry: &Geometry, seed_rows: Set) -> Self {
        let per_row_apart = SPREAD / geometry.grown_rows().pow(2) as f32;
        let alone = |row| {
            let open = geometry.grown_squares(row).open.count_ones().max(1) as f32;
            open.ln() + per_row_apart * geometry.distance_from_seeds(row, seed_rows) as f32 / 2.0
        };
        Self { alone: (0..geometry.grown_rows()).map(alone).collect(), per_row_apart }
    }

    pub fn of(&self, rows: Set) -> f32 {
        let (mut alone, mut apart, mut sum) = (0.0, 0, 0);
        for (before, row) in ones(rows).enumerate() {
            (alone, apart, sum) = (alone + self.alone[row], apart + before * row - sum, sum + row);
        }
        (alone + self.per_row_apart * apart as f32).exp()
    }
}

/// For each of the `targets`, its rows in the sequence to fill them. All have equally many.
pub fn sequences(lengths: &Lengths, targets: &[Set], tail_len: usize) -> Vec<Vec<usize>> {
    let heads = cover(targets, tail_len, HEAD_COST, |rows| lengths.of(rows));
    let mut sequences = vec![Vec::with_capacity(targets[0].count_ones() as usize); targets.len()];

    let mut level = heads.clone();
    while level[0] != 0 {
        let parents = cover(&level, 1, PARENT_COST, |rows| lengths.of(rows));
        for ((sequence, rows), parent) in sequences.iter_mut().zip(level).zip(&parents) {
            sequence.insert(0, (rows ^ parent).trailing_zeros() as usize);
        }
        level = parents;
    }

    let by_head = (0..targets.len()).sorted_by_key(|&at| heads[at]).collect_vec();
    for sharers in by_head.chunk_by(|&a, &b| heads[a] == heads[b]) {
        let tails: Vec<Set> = sharers.iter().map(|&at| targets[at] ^ heads[at]).collect();
        // The tail skips the orders that its pair rules out, and a close pair rules out the most.
        let work = |pair: Set| {
            1.0 + FAR_PAIR * (pair.ilog2() - pair.trailing_zeros()) as f32
                / lengths.alone.len() as f32
        };
        let pairs =
            if tail_len == MAX_TAIL { cover(&tails, 1, PAIR_COST, work) } else { tails.clone() };
        for ((&at, tail), pair) in sharers.iter().zip(tails).zip(pairs) {
            sequences[at].extend(ones(pair).chain(ones(tail ^ pair)));
        }
    }
    sequences
}

/// A set of rows that some of the sets to be covered have.
struct Candidate {
    rows: Set,
    work: f32,
    /// How many of those sets are still open, and the least that they could cost together with any subset.
    open: f32,
    least: f32,
}

/// For each of the `sets`, a subset with `fewer` rows. Using a subset takes its `work`, and making it
/// `cost` times that. Equal sets count as one.
fn cover(sets: &[Set], fewer: usize, cost: f32, work: impl Fn(Set) -> f32) -> Vec<Set> {
    let distinct = sets.iter().copied().sorted_unstable().dedup().collect_vec();
    let (mut candidates, subsets_of) = candidates(&distinct, fewer, work);
    let each = subsets_of.len() / distinct.len();
    let tally = |candidates: &mut [Candidate], set: usize, sign: f32| {
        let own = subsets_of[set * each..][..each].iter().map(|&at| at as usize);
        let least = own.clone().map(|at| candidates[at].work).fold(f32::INFINITY, f32::min);
        for at in own {
            candidates[at].open += sign;
            candidates[at].least += sign * least;
        }
    };
    (0..distinct.len()).for_each(|set| tally(&mut candidates, set, 1.0));

    // Take one subset after another. Its price is what the sets that it newly covers will cost with
    // it, divided by the least that they could cost with any.
    let (mut open, mut useful): (Vec<_>, Vec<_>) =
        ((0..distinct.len()).collect(), (0..candidates.len()).collect());
    let mut chosen: Vec<(f32, Set)> = Vec::new();
    let price = |it: &Candidate| it.work * (cost + it.open) / it.least;
    while let Some((_, best)) =
        useful.iter().map(|&at| (price(&candidates[at]), at)).min_by(|a, b| a.0.total_cmp(&b.0))
    {
        let Candidate { rows, work, .. } = candidates[best];
        chosen.push((work, rows));
        open.extract_if(.., |set| is_in(rows, distinct[*set]))
            .for_each(|set| tally(&mut candidates, set, -1.0));
        useful.retain(|&at| candidates[at].open > 0.0);
    }

    // Later choices can make an earlier one needless, or serve some of its sets for less.
    chosen.sort_by(|a, b| a.0.total_cmp(&b.0));
    let cheapest = |chosen: &[(f32, Set)], set: Set| {
        chosen.iter().map(|it| it.1).find(|&rows| is_in(rows, set))
    };
    for at in (0..chosen.len()).rev() {
        let removed = chosen.remove(at);
        if distinct.iter().any(|&set| is_in(removed.1, set) && cheapest(&chosen, set).is_none()) {
            chosen.insert(at, removed);
        }
    }
    sets.iter().map(|&set| cheapest(&chosen, set).expect("every set is covered")).collect()
}

fn is_in(rows: Set, set: Set) -> bool {
    rows & !set == 0
}

/// All subsets with `fewer` rows, and for each of the `sets` in turn the positions of its own among them.
fn candidates(sets: &[Set], fewer: usize, work: impl Fn(Set) -> f32) -> (Vec<Candidate>, Vec<u32>) {
    let left_out: Vec<Set> = subsets(sets[0].count_ones() as usize, fewer).collect();
    let mut subsets_of = Vec::with_capacity(sets.len() * left_out.len());
    let mut candidates = Vec::new();
    // For each set of rows, its position from 1.
    let mut positions = vec![0u32; 1 + sets.iter().fold(0, |all, set| all | set) as usize];
    for &set in sets {
        let mut bits: [Set; MAX_WIDTH] = [0; _];
        bits.iter_mut().zip(ones(set)).for_each(|(bit, row)| *bit = 1 << row);
        for rows in left_out.iter().map(|&out| ones(out).fold(set, |set, nth| set ^ bits[nth])) {
            let position = &mut positions[rows as usize];
            if *position == 0 {
                candidates.push(Candidate { rows, work: work(rows), open: 0.0, least: 0.0 });
                *position = candidates.len() as u32;
            }
            subsets_of.push(*position - 1);
        }
    }
    (candidates, subsets_of)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::checkerboard::cells::cell::Colour;
    use crate::method::checkerboard::tests::size;
    use crate::method::unit::Route;

    fn lengths() -> Lengths {
        Lengths::new(&Geometry::new(&size(25).into(), Colour::Dark, Route::Direct), 0b1_0101_0101)
    }

    #[test]
    fn each_sequence_has_its_targets_rows_once() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (queens, count) in
            [(0, 1), (1, 5), (2, 9), (3, 20), (4, 1), (6, 63), (6, 64), (6, 65), (6, 257), (12, 2)]
        {
            let all: Vec<Set> = subsets(12, queens).collect();
            let targets: Vec<Set> = (0..count).map(|_| *rng.choice(&all).unwrap()).collect();
            let sequences = sequences(&lengths(), &targets, queens.min(MAX_TAIL));
            for (sequence, rows) in sequences.into_iter().zip_eq(targets) {
                itertools::assert_equal(sequence.into_iter().sorted(), ones(rows));
            }
        }
    }

    #[test]
    fn targets_with_enough_rows_in_common_share_one_head() {
        let targets: Vec<Set> = subsets(6, 3).map(|tail| tail << 6 | 0b11_1000).collect();
        let sequences = sequences(&lengths(), &targets, MAX_TAIL);
        assert!(sequences.iter().all(|rows| rows[..3] == sequences[0][..3]), "{sequences:?}");
    }

    #[test]
    fn close_rows_are_expected_to_make_shorter_lists() {
        assert!(lengths().of(0b0111_0000) < lengths().of(0b1000_0010_0001));
    }
}
