//! The kernel against the reference. For the sizes that no test can count, this is the evidence.

mod twins;

use itertools::{Itertools, iproduct};
use proptest::prelude::*;

use super::request::Requester;
use super::tables::SATURATED;
use super::*;
use crate::MAX_N;
use crate::bits::low_bits;
use crate::method::checkerboard::cells::cell::{Cell, Colour, Set, subsets};
use crate::method::checkerboard::cells::frame::{Frame, OddChoice};
use crate::method::checkerboard::cells::reference;
use crate::method::checkerboard::kernel::shapes::geometry::Geometry;
use crate::method::checkerboard::kernel::shapes::splits::Splits;
use crate::method::checkerboard::tests::{COLOURS, size};
use crate::method::testing::{is_emulated, seeded};
use crate::method::unit::Route;
use crate::simd::{Backend, with_vectors};

/// One call of the kernel, in terms of one colour's own lines.
struct Case {
    n: usize,
    colour: Colour,
    route: Route,
    /// The even and the odd rows of each table. All have the same rows for their seeds.
    rows: Vec<(Set, OddChoice)>,
    /// Each lane's even columns, or `None` to leave it empty.
    lanes: Vec<Option<Set>>,
    odd_columns: Vec<OddChoice>,
    /// Whether the kernel gets so little room that it must work in shares and batches.
    is_cramped: bool,
    always_branches: bool,
}

impl Case {
    /// The entries, by grown rows, odd columns and lane.
    fn run<V: Vectors>(&self, vectors: V) -> Vec<Vec<u16>> {
        let frame = Frame::new(size(self.n));
        let geometry = Geometry::new(&size(self.n).into(), self.colour, self.route);
        let columns: Vec<Set> = self.odd_columns.iter().map(|&odd| frame.place(odd)).collect();
        let layout =
            ColourLayout { geometry: &geometry, splits: &Splits::new(frame.odd_lines(), &columns) };
        let seeded_and_grown = |&(even, odd): &(Set, OddChoice)| match self.colour {
            Colour::Dark => (even, frame.place(odd)),
            Colour::Light => (frame.place(odd), even),
        };
        let seed_rows = seeded_and_grown(&self.rows[0]).0;
        let grown: Vec<Set> = self.rows.iter().map(|rows| seeded_and_grown(rows).1).collect();
        let len = self.odd_columns.len();
        let mut entries = vec![Vec::new(); grown.len() * len];
        let roomy = Room::new::<V>(Room::most_bytes(size(self.n)));
        let cramped =
            Room { lane: 4 * lists::room::MOST_PER_PREFIX, lists: 400_000, batch: 200_000 };
        let mut kernel = Kernel::new(vectors, if self.is_cramped { cramped } else { roomy });
        if self.always_branches {
            kernel.prices = Prices::forcing();
        }
        for lanes in self.lanes.chunks(V::BYTES) {
            let wanted =
                lanes.iter().enumerate().map(|(lane, set)| u64::from(set.is_some()) << lane).sum();
            let sets: Vec<Set> = lanes.iter().map(|set| set.unwrap_or(0)).collect();
            let mut tables = Tables::new(vectors, entries.len());
            let places = grown.iter().map(|&rows| (rows, tables.append(len)));
            let targets = Requester::default().requests::<V>(layout, seed_rows, places);
            let call = Call { layout, seed_rows, lanes: &sets, wanted, targets };
            kernel.tabulate(&call, &mut tables, &mut |_| Ok(())).unwrap();
            for (strip, entries) in entries.iter_mut().enumerate() {
                entries.extend(tables.entries(strip).take(lanes.len()));
            }
        }
        entries
    }

    fn cell(&self, strip: usize, lane: usize) -> Option<Cell> {
        let len = self.odd_columns.len();
        let own = [self.rows[strip / len], (self.lanes[lane]?, self.odd_columns[strip % len])];
        let size = size(self.n);
        let [rows, columns] = own.map(|(even, odd)| odd.with(even, size).of(self.colour, size));
        Some(Cell { rows, columns })
    }

    /// Checks that all instruction sets agree, and checks the largest entry and a few others
    /// against the reference.
    fn check(&self, rng: &mut fastrand::Rng) {
        let mut results = Backend::available()
            .map(|backend| with_vectors!(backend, vectors => self.run(vectors)));
        let entries = results.next().unwrap();
        assert!(results.all(|other| other == entries), "n = {}", self.n);
        let is_used = |&(strip, lane): &(usize, usize)| {
            self.lanes[lane].is_some() || entries[strip][lane] != 0
        };
        let mut spots =
            iproduct!(0..entries.len(), 0..self.lanes.len()).filter(is_used).collect_vec();
        let largest = spots.iter().copied().max_by_key(|&(strip, lane)| entries[strip][lane]);
        rng.shuffle(&mut spots);
        spots.truncate(if self.n <= 22 { 40 } else { 2 });
        for (strip, lane) in spots.into_iter().chain(largest) {
            let placements = |cell| reference::placements(size(self.n), cell, self.colour);
            let exact = self.cell(strip, lane).map_or(0, placements).min(SATURATED.into());
            assert_eq!(u64::from(entries[strip][lane]), exact, "n = {}, lane {lane}", self.n);
        }
    }

    /// A case with `queens` on even columns. `outer` favours the outer lines, where the diagonals
    /// are least crowded and the lists grow longest.
    fn random(
        n: usize,
        colour: Colour,
        queens: usize,
        outer: bool,
        rng: &mut fastrand::Rng,
    ) -> Self {
        let (evens, odds) = (n.div_ceil(2), n / 2);
        let grown_queens = if colour == Colour::Dark { queens - n % 2 } else { queens };
        let (route, is_cramped) =
            (*rng.choice(&[Route::Direct, Route::Flipped]).unwrap(), rng.bool());
        let filled: Vec<bool> =
            (0..rng.usize(1..=64)).map(|_| rng.usize(..n) < 7 || n <= 24).collect();
        let mut set = |width: usize, len: usize| {
            let mut lines: Vec<usize> = (0..width).collect();
            let pull = |line: usize| if outer { line.min(width - 1 - line) } else { 0 };
            lines.sort_by_cached_key(|&line| 100 * pull(line) + rng.usize(..50 * width));
            lines[..len].iter().map(|line| 1 << line).sum::<Set>()
        };
        let odd =
            |set: Set, at: usize| OddChoice { set, mirrored: n.is_multiple_of(2) && at % 2 == 1 };
        let mut odd_columns: Vec<_> = (0..4).map(|at| odd(set(odds, grown_queens), at)).collect();
        odd_columns.sort_by_key(|&odd| Frame::new(size(n)).place(odd));
        odd_columns.dedup_by_key(|&mut odd| Frame::new(size(n)).place(odd));
        let rows = match colour {
            Colour::Dark => {
                let even = set(evens, queens);
                (0..2).map(|at| (even, odd(set(odds, grown_queens), at))).collect()
            }
            Colour::Light => {
                let odd = odd(set(odds, queens), is_cramped.into());
                (0..2).map(|_| (set(evens, queens), odd)).collect()
            }
        };
        let lanes = filled.iter().chain([&true]).take(64).map(|it| it.then(|| set(evens, queens)));
        let (lanes, always_branches) = (lanes.collect(), rng.bool());
        Self { n, colour, route, rows, lanes, odd_columns, is_cramped, always_branches }
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    #[ignore = "slow"]
    fn the_kernel_equals_the_reference_on_random_cells_of_every_size(seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        for n in 2..=MAX_N {
            for (colour, outer) in COLOURS.into_iter().zip([seed.is_multiple_of(2), seed % 2 == 1]) {
                // Few queens make a short tail, and about n / 4 the longest lists.
                let most = n.div_ceil(4).min(if is_emulated() { 5 } else { 8 });
                for queens in [rng.usize(1..=most), most] {
                    Case::random(n, colour, queens, outer, &mut rng).check(&mut rng);
                }
            }
        }
    }
}

#[test]
fn the_kernel_equals_the_reference_on_the_crowded_colour() {
    let mut rng = fastrand::Rng::with_seed(1);
    for n in [20, 23, 26, 29].into_iter().take(if is_emulated() { 1 } else { 4 }) {
        Case::random(n, Colour::Dark, n / 4 + 2, true, &mut rng).check(&mut rng);
    }
}

#[test]
fn the_kernel_equals_the_reference_for_as_many_targets_as_a_bundle_has() {
    let mut rng = fastrand::Rng::with_seed(3);
    for (targets, always_branches) in
        [(63, true), (64, false), (65, true), (257, false), (257, true)]
    {
        let mut case =
            Case { always_branches, ..Case::random(22, Colour::Dark, 5, false, &mut rng) };
        let even = case.rows[0].0;
        case.rows = subsets(11, 5).take(targets).map(|set| (even, OddChoice::plain(set))).collect();
        case.lanes.truncate(if is_emulated() { 2 } else { 8 });
        case.check(&mut rng);
    }
}

#[test]
fn the_outermost_diagonals_are_told_apart_on_the_widest_boards() {
    let mut rng = fastrand::Rng::with_seed(2);
    for n in 29..=MAX_N {
        for colour in COLOURS {
            let mut case = Case::random(n, colour, 5, false, &mut rng);
            case.lanes = subsets(n.div_ceil(2), 5).step_by(41).take(64).map(Some).collect();
            // The corner squares have the highest and the lowest diagonal bits.
            let set = low_bits(case.odd_columns[0].set.count_ones() as usize - 1) as Set
                | 1 << (n / 2 - 1);
            case.odd_columns = OddChoice::both(set)[..2 - n % 2].to_vec();
            let entries = with_vectors!(Backend::best(), vectors => case.run(vectors));
            for (strip, entries) in entries.iter().enumerate() {
                for (lane, &entry) in entries.iter().enumerate() {
                    let cell = case.cell(strip, lane).unwrap();
                    assert_eq!(u64::from(entry), reference::placements(size(n), cell, colour));
                }
            }
        }
    }
}
