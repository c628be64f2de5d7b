//! Each vector phase against its plain twin, on every instruction set, so that a failure names the phase.

use fearless_simd::SimdBase;
use itertools::{Itertools, iproduct};

use crate::method::checkerboard::cells::cell::{Colour, Set, Squares, subsets};
use crate::method::checkerboard::cells::frame::Frame;
use crate::method::checkerboard::kernel::branches::sieve::{Part, SWEEP, Sieve};
use crate::method::checkerboard::kernel::lists::deal::Lanes;
use crate::method::checkerboard::kernel::request::Requester;
use crate::method::checkerboard::kernel::shapes::geometry::{Geometry, VACANT};
use crate::method::checkerboard::kernel::shapes::splits::Splits;
use crate::method::checkerboard::kernel::tables::multiply::{Factor, multiply};
use crate::method::checkerboard::kernel::tail::planes::SLAB_BITS;
use crate::method::checkerboard::kernel::*;
use crate::method::checkerboard::tests::size;
use crate::method::testing::is_emulated;
use crate::method::unit::Route;
use crate::simd::{Backend, with_vectors};

/// One target of the dark colour, with random rows and lanes.
struct Case {
    geometry: Geometry,
    splits: Splits,
    column_sets: Vec<Set>,
    seed_rows: Set,
    grown_rows: Set,
    lanes: Vec<Set>,
}

fn cases() -> impl Iterator<Item = Case> {
    // The size, the queens on even columns, and the blocked squares in 100. The cases have no tail,
    // short lists, crowded ones, long ones, blocked squares and nearly all 64 bits.
    let shapes = [(9, 1, 0), (14, 4, 0), (20, 6, 0), (22, 6, 0), (19, 6, 15), (31, 5, 0)];
    shapes.into_iter().take(if is_emulated() { 3 } else { 6 }).map(|(n, queens, blocked)| {
        let (mut rng, frame) = (fastrand::Rng::with_seed(n as u64), Frame::new(size(n)));
        let mut squares = Squares::from(size(n));
        for (row, column) in iproduct!(0..n, 0..n) {
            squares.open[row] &= !(u32::from(rng.u32(..100) < blocked) << column);
        }
        let evens: Vec<Set> = subsets(n.div_ceil(2), queens).collect();
        let column_sets: Vec<Set> = subsets(frame.odd_lines(), queens - n % 2).collect();
        Case {
            geometry: Geometry::new(&squares, Colour::Dark, Route::Direct),
            splits: Splits::new(frame.odd_lines(), &column_sets),
            seed_rows: *rng.choice(&evens).unwrap(),
            grown_rows: *rng.choice(&column_sets).unwrap(),
            lanes: (0..shapes::geometry::MAX_LANES).map(|_| *rng.choice(&evens).unwrap()).collect(),
            column_sets,
        }
    })
}

/// A kernel that has grown all but the last level, and the plain phases' results for each lane.
struct Rig<'a, V: Vectors> {
    case: &'a Case,
    call: Call<'a>,
    kernel: Kernel<V>,
    seeds: Vec<Vec<u64>>,
    lists: Vec<plain::Lists>,
}

impl<'a, V: Vectors> Rig<'a, V> {
    fn new(vectors: V, case: &'a Case) -> Self {
        let layout = ColourLayout { geometry: &case.geometry, splits: &case.splits };
        let table = (case.grown_rows, 0..case.column_sets.len());
        let targets = Requester::default().requests::<V>(layout, case.seed_rows, [table]);
        let (seed_rows, wanted) = (case.seed_rows, u64::MAX >> (64 - V::BYTES));
        let call = Call { layout, seed_rows, lanes: &case.lanes, wanted, targets };
        let (mut kernel, rows) = (Kernel::new(vectors, roomy::<V>()), &call.targets[0].rows);
        kernel.seed(&call, Share::ALL, &mut Pulse::new(&mut |_| Ok(()))).unwrap();
        kernel.load_batch(Share::ALL).unwrap();
        for (level, &row) in rows[..case.splits.head_len().saturating_sub(1)].iter().enumerate() {
            // Not `Kernel::grow`, which prunes.
            let (Kernel { lists, dealt, .. }, row) =
                (&mut kernel, case.geometry.grown_squares(row));
            lists.start_level(level + 1);
            for head in &case.splits.levels[level + 1] {
                grow::grow_head(vectors, lists, head, row, dealt);
                lists.push(vectors, dealt).unwrap();
            }
        }

        let seed_rows = case.geometry.seed_rows(case.seed_rows);
        let seed = |lane| plain::seed(&seed_rows, case.lanes[lane], 0);
        let seeds: Vec<Vec<u64>> = (0..V::BYTES).map(seed).collect();
        let grow = |seeds: &Vec<u64>| {
            let head_rows = rows[..case.splits.head_len()].iter();
            let grow = |lists, &row| plain::grow(&lists, case.geometry.grown_squares(row));
            head_rows.fold(plain::Lists::from([(0, seeds.clone())]), grow)
        };
        let lists = seeds.iter().map(grow).collect();
        Self { case, call, kernel, seeds, lists }
    }

    /// Grows each complete head in turn, and shows `check` the plain list of each lane for it.
    fn for_each_head(&mut self, mut check: impl FnMut(&mut Self, &Head, Vec<Vec<u64>>)) {
        let head_len = self.case.splits.head_len();
        for head in &self.case.splits.levels[head_len] {
            if let Some(&row) = self.call.targets[0].rows[..head_len].last() {
                self.kernel.grow_last(self.call.layout, head, row);
            }
            let columns = head.parents.iter().map(|&(column, _)| 1 << column).sum();
            let list = |lists: &plain::Lists| sorted(lists.get(&columns).map_or(&[], |list| list));
            let expected = self.lists.iter().map(list).collect();
            check(self, head, expected);
        }
    }

    /// Each lane's dealt placements, sorted.
    fn dealt(&self) -> Vec<Vec<u64>> {
        each_lane::<V>(&self.kernel.dealt.lanes())
    }

    fn tail_rows(&self) -> Vec<&'a shapes::geometry::RowSquares> {
        let rows = &self.call.targets[0].rows[self.case.splits.head_len()..];
        rows.iter().map(|&row| self.case.geometry.grown_squares(row)).collect()
    }
}

fn roomy<V: Vectors>() -> Room {
    Room::new::<V>(Room::most_bytes(size(24)))
}

fn each_lane<V: Vectors>(Lanes { words, starts, ends }: &Lanes) -> Vec<Vec<u64>> {
    (0..V::BYTES).map(|lane| sorted(&words[starts[lane] as usize..ends[lane] as usize])).collect()
}

fn sorted(placements: &[u64]) -> Vec<u64> {
    placements.iter().copied().sorted_unstable().collect()
}

/// Evaluates a test for the rig of each case, on each instruction set.
macro_rules! on_every_rig {
    ($rig:pat => $test:expr) => {
        for (case, backend) in iproduct!(&cases().collect_vec(), Backend::available().collect_vec()) {
            with_vectors!(backend, vectors => {
                let $rig = Rig::new(vectors, case);
                $test;
            });
        }
    };
}

#[test]
fn phase_seed() {
    on_every_rig!(rig => assert_eq!(rig.kernel.seeds, rig.seeds));
}

#[test]
fn phase_grow_and_deal() {
    on_every_rig!(mut rig => rig.for_each_head(|rig, _, lanes| assert_eq!(rig.dealt(), lanes)));
}

#[test]
fn phase_store_a_list() {
    fn test<V: Vectors>(mut rig: Rig<V>) {
        rig.for_each_head(|rig, _, lanes| {
            let mut lists = Lists::new(Room { lists: 100_000, ..roomy::<V>() });
            lists.start_level(0);
            lists.push_empty();
            lists.push(rig.kernel.vectors, &rig.kernel.dealt).unwrap();
            let (list, mut found) = (lists.get(0, 1), vec![Vec::new(); V::BYTES]);
            let in_bursts = list.bursts.iter().zip(list.burst_lanes);
            let in_bursts =
                in_bursts.flat_map(|(burst, lane)| burst.iter().map(move |vector| (vector, lane)));
            for (vector, &lane) in in_bursts.chain(list.singles.iter().zip(list.single_lanes)) {
                found[usize::from(lane)]
                    .extend(vector.as_slice().iter().filter(|&&taken| taken != VACANT));
            }
            assert_eq!(found.iter().map(|lane| sorted(lane)).collect::<Vec<_>>(), lanes);
            assert_eq!(Some(list.longest), lanes.iter().map(Vec::len).max());
        });
    }
    on_every_rig!(rig => test(rig));
}

/// Checks that pruning keeps just what any of some targets can complete, and returns how many placements it drops.
/// They are the rig's own, or `others` that differ from it in their last row only.
fn check_prune<V: Vectors>(mut rig: Rig<V>, others: bool) -> usize {
    let (case, head_len, mut dropped) = (rig.case, rig.case.splits.head_len(), 0);
    let target @ Target { rows, .. } = &rig.call.targets[0];
    let other_rows = (0..case.geometry.grown_rows()).filter(|row| !rows.contains(row)).take(2);
    let other =
        |last| Target { rows: [&rows[..rows.len() - 1], &[last]].concat(), ..target.clone() };
    let users = if others { other_rows.map(other).collect() } else { vec![target.clone()] };
    let pruner = Pruner::new(&case.geometry, users.iter().map(|it| it.rows_after(head_len)));
    rig.for_each_head(|rig, head, mut lanes| {
        dropped += rig.kernel.dealt.placements();
        pruner.prune(rig.kernel.vectors, &mut rig.kernel.dealt, head.free);
        dropped -= rig.kernel.dealt.placements();
        let completes = |taken, user: &Target| {
            let rows = user.rows[head_len..].iter().map(|&row| case.geometry.grown_squares(row));
            plain::is_alive(taken, head.free, &rows.collect_vec())
        };
        for list in &mut lanes {
            list.retain(|&taken| users.iter().any(|user| completes(taken, user)));
        }
        assert_eq!(rig.dealt(), lanes);
    });
    dropped
}

#[test]
fn phase_prune_keeps_what_any_target_can_complete() {
    for (backend, others) in iproduct!(Backend::available(), [false, true]) {
        let dropped =
            |case| with_vectors!(backend, vectors => check_prune(Rig::new(vectors, &case), others));
        // The first case has no tail, and so no last row to change.
        assert!(cases().skip(others.into()).map(dropped).sum::<usize>() > 0);
    }
}

/// Each lane's placements, read back from the planes of all passes through their seats.
fn read_back<V: Vectors>(kernel: &mut Kernel<V>) -> Vec<Vec<u64>> {
    let Kernel { vectors, dealt, planes: Planes { pass, slabs }, .. } = kernel;
    let (mut lanes, mut stock) = (vec![Vec::new(); V::BYTES], Stock::new(*vectors, &dealt.lanes()));
    let mut has_more = true;
    while has_more {
        has_more = stock.take(pass);
        planes::transpose(*vectors, dealt.lanes().words, pass, slabs);
        for place in 0..pass.plies() * V::COUNTED_BITS {
            let tier = &pass.0[usize::from(place / V::COUNTED_BITS >= pass.0[0].depth)];
            for (lane, found) in lanes.iter_mut().enumerate() {
                let seats = tier.seats.iter().map(|seats| usize::from(seats[lane]));
                let block = lane / V::REACH * V::REACH;
                let seats = seats.filter(|&seat| seat < V::REACH).map(|seat| block + seat);
                for byte in if tier.is_own { vec![lane] } else { seats.collect() } {
                    let (slab, shift) = (&slabs[place / SLAB_BITS], place % SLAB_BITS);
                    let bit = |at: usize| u64::from(slab[at][byte] >> shift & 1) << at;
                    found.push((0..u64::BITS as usize).map(bit).sum());
                }
            }
        }
    }
    lanes
}

#[test]
fn phase_stack_and_transpose() {
    fn test<V: Vectors>(mut rig: Rig<V>) {
        let mut compared = 0;
        rig.for_each_head(|rig, _, lanes| {
            if rig.kernel.dealt.placements() > 0 {
                compared += 1;
                for (mut found, expected) in read_back(&mut rig.kernel).into_iter().zip(lanes) {
                    found.retain(|&taken| taken != VACANT);
                    assert_eq!(sorted(&found), expected);
                }
            }
        });
        assert!(compared > 0);
    }
    on_every_rig!(rig => test(rig));
}

/// Checks the table that the kernel makes of the lists against the plain tail on the same.
fn check_tail<V: Vectors>(rig: &mut Rig<V>, copies: usize) -> u16 {
    let (rows, sets) = (rig.tail_rows(), &rig.case.column_sets);
    let mut tables = Tables::new(rig.kernel.vectors, sets.len());
    tables.append(sets.len());
    let mut expected = vec![plain::Table::new(); V::BYTES];
    rig.for_each_head(|rig, head, mut lanes| {
        lanes[1] = lanes[1].repeat(copies);
        let dealt = &mut rig.kernel.dealt;
        dealt.open(lanes.iter().map(Vec::len).max().unwrap());
        lanes.iter().enumerate().for_each(|(lane, list)| dealt.extend(lane, list.iter().copied()));
        dealt.close();
        let (Call { layout, targets, .. }, tick) = (&rig.call, &mut |_| Ok(()));
        let (forks, pulse) = (&mut Forks::new(*layout, targets), &mut Pulse::new(tick));
        rig.kernel.count_tails(*layout, head, None, forks, &mut tables, pulse).unwrap();
        let columns = head.parents.iter().map(|&(column, _)| 1 << column).sum();
        for (list, table) in lanes.iter().zip(&mut expected) {
            list.iter().for_each(|&taken| plain::tail(taken, columns, &rows, table));
        }
    });
    let check = |(strip, lane): (usize, usize)| {
        let exact = expected[lane].get(&sets[strip]).copied().unwrap_or(0);
        assert_eq!(u64::from(tables.get(strip, lane)), exact.min(tables::SATURATED.into()));
        tables.get(strip, lane)
    };
    iproduct!(0..sets.len(), 0..V::BYTES).map(check).max().unwrap()
}

#[test]
fn phase_tail() {
    on_every_rig!(mut rig => check_tail(&mut rig, 1));
}

#[test]
fn phase_sift() {
    fn test<V: Vectors>(mut rig: Rig<V>) {
        let (row, mut sieve, mut compared) = (rig.case.geometry.grown_squares(0), Sieve::new(), 0);
        rig.for_each_head(|rig, _, lanes| {
            let Kernel { vectors, dealt, .. } = &rig.kernel;
            for columns in ones(row.open).collect::<Vec<_>>().chunks(SWEEP) {
                let mut found = vec![vec![Vec::new(); V::BYTES]; columns.len()];
                for part in Part::all::<V>(dealt.placements()) {
                    sieve.sift(*vectors, &dealt.lanes(), part, row, columns);
                    for (at, found) in found.iter_mut().enumerate() {
                        let branch = each_lane::<V>(&sieve.branch(at));
                        assert_eq!(sieve.placements(at), branch.concat().len());
                        found.iter_mut().zip(branch).for_each(|(all, part)| all.extend(part));
                    }
                }
                for (found, &column) in found.iter().zip(columns) {
                    for (found, list) in found.iter().zip(&lanes) {
                        assert_eq!(sorted(found), plain::branch(list, row, column));
                        compared += found.len();
                    }
                }
            }
        });
        assert!(compared > 0);
    }
    on_every_rig!(rig => test(rig));
}

#[test]
fn phase_branches() {
    on_every_rig!(mut rig => {
        rig.kernel.prices = Prices::forcing();
        check_tail(&mut rig, 1);
        assert_eq!(rig.kernel.branches.is_some(), rig.tail_rows().len() == 3);
    });
}

#[test]
fn phase_tail_on_a_lane_whose_counts_outgrow_a_byte() {
    // So few queens so far apart leave nearly every order safe.
    let (frame, column_sets) = (Frame::new(size(27)), vec![0b1_0000_0100_0001, 0b1001_0000_0010]);
    let case = Case {
        geometry: Geometry::new(&size(27).into(), Colour::Dark, Route::Direct),
        splits: Splits::new(frame.odd_lines(), &column_sets),
        column_sets,
        seed_rows: 1,
        grown_rows: 0b10_0000_1100,
        lanes: vec![1 << 1; shapes::geometry::MAX_LANES],
    };
    fn largest<V: Vectors>(mut rig: Rig<V>, branches: bool) -> u16 {
        if !branches {
            return check_tail(&mut rig, 3000);
        }
        // That many are sifted in parts, and make long passes.
        rig.kernel.prices = Prices::forcing();
        check_tail(&mut rig, 33_000)
    }
    for (backend, branches) in iproduct!(Backend::available(), [false, true]) {
        let largest =
            with_vectors!(backend, vectors => largest(Rig::new(vectors, &case), branches));
        assert!(largest >= 4 * 3000, "{largest}");
    }
}

#[test]
fn phase_multiply() {
    fn test<V: Vectors>(vectors: V) {
        let mut rng = fastrand::Rng::with_seed(1);
        let strip_of: Vec<u16> = (0..300).collect();
        let all = 0..strip_of.len();
        let tables = [2, 3].map(|period| {
            let mut tables = Tables::new(vectors, all.len());
            for strip in tables.append(all.len()) {
                // Some strips are spilled in neither table, some in one, and some in both.
                let beyond = if strip % period == 0 { 70_000 } else { 256 };
                (0..V::BYTES).for_each(|lane| tables.add(strip, lane, rng.usize(..beyond)));
            }
            tables
        });
        let factor = |tables| Factor { tables, table: all.clone(), strip_of: &strip_of };
        let products = multiply(vectors, &tables.each_ref().map(factor), all.clone());
        for lane in 0..V::BYTES {
            let entries =
                |tables: &Tables<V>| all.clone().map(|it| tables.get(it, lane)).collect_vec();
            let [dark, light] = tables.each_ref().map(entries);
            assert_eq!(products.sums[lane], plain::multiply(&dark, &light));
        }
        assert_eq!(products.largest, tables::SATURATED);
    }
    Backend::available().for_each(|backend| with_vectors!(backend, vectors => test(vectors)));
}
