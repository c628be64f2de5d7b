//! The kernel against the reference. For the sizes that no test can count, this is the evidence.

use proptest::prelude::*;

use super::super::cell::{Cell, Colour, Lines, subsets};
use super::super::reference;
use super::super::tests::{COLOURS, size};
use super::table::SATURATED;
use super::*;
use crate::MAX_N;
use crate::method::testing::{is_emulated, seeded};
use crate::method::unit::Route;
use crate::simd::{Backend, with_vectors};

/// One call of the kernel, in terms of one colour's own lines.
struct Call {
    n: usize,
    colour: Colour,
    route: Route,
    seed_rows: Set,
    grown_rows: Vec<Set>,
    /// Each lane's even columns, or `None` to leave it empty.
    lanes: Vec<Option<Set>>,
    odd_columns: Vec<Set>,
    /// The least number of batches.
    batches: usize,
}

impl Call {
    /// The entries, by grown rows, odd columns and lane.
    fn run<V: Vectors>(&self, vectors: V) -> Vec<Vec<u16>> {
        let geometry = Geometry::new(size(self.n), self.colour, self.route);
        let side =
            Side { geometry: &geometry, splits: &Splits::new(self.n / 2, &self.odd_columns) };
        let grown: Vec<_> =
            self.grown_rows.iter().map(|&rows| GrownRows::new::<V>(side, rows)).collect();
        let len = self.odd_columns.len();
        let mut entries = vec![Vec::new(); grown.len() * len];
        let mut kernel = Kernel::new(vectors);
        for lanes in self.lanes.chunks(V::BYTES) {
            let wanted =
                lanes.iter().enumerate().map(|(lane, set)| u64::from(set.is_some()) << lane).sum();
            let sets: Vec<Set> = lanes.iter().map(|set| set.unwrap_or(0)).collect();
            kernel.seed(side, self.seed_rows, &sets, wanted, &mut |_| Ok(())).unwrap();
            let request = |(at, rows)| Request { rows, table: at * len..(at + 1) * len };
            let mut requests: Vec<Request> = grown.iter().enumerate().map(request).collect();
            let mut tables = vec![Row::zero(vectors); entries.len()];
            let batches = kernel.batches(side, &requests).max(self.batches);
            for batch in (0..batches).map(|number| Batch { number, of: batches }) {
                kernel.tabulate(side, batch, &mut requests, &mut tables, &mut |_| Ok(())).unwrap();
            }
            for (entries, row) in entries.iter_mut().zip(tables) {
                entries.extend((0..lanes.len()).map(|lane| row.get(lane)));
            }
        }
        entries
    }

    fn cell(&self, table_row: usize, lane: usize) -> Option<Cell> {
        let len = self.odd_columns.len();
        let (seed, grown) = (self.seed_rows, self.grown_rows[table_row / len]);
        let (even, odd) = if self.colour == Colour::Dark { (seed, grown) } else { (grown, seed) };
        let columns = Lines { even: self.lanes[lane]?, odd: self.odd_columns[table_row % len] };
        let [rows, columns] =
            [Lines { even, odd }, columns].map(|lines| lines.of(self.colour, size(self.n)));
        Some(Cell { rows, columns })
    }

    /// Checks that all instruction sets agree, and checks the largest entry and a few others
    /// against the reference.
    fn check(&self, rng: &mut fastrand::Rng) {
        let mut results = Backend::available()
            .map(|backend| with_vectors!(backend, vectors => self.run(vectors)));
        let entries = results.next().unwrap();
        assert!(results.all(|other| other == entries), "n = {}", self.n);
        let mut spots: Vec<_> = (0..entries.len())
            .flat_map(|row| (0..self.lanes.len()).map(move |lane| (row, lane)))
            .collect();
        spots.retain(|&(row, lane)| self.cell(row, lane).is_some() || entries[row][lane] != 0);
        let largest = spots.iter().copied().max_by_key(|&(row, lane)| entries[row][lane]);
        rng.shuffle(&mut spots);
        spots.truncate(if self.n <= 22 { 40 } else { 2 });
        for (row, lane) in spots.into_iter().chain(largest) {
            let exact = self
                .cell(row, lane)
                .map_or(0, |cell| reference::placements(size(self.n), cell, self.colour));
            assert_eq!(
                u64::from(entries[row][lane]),
                exact.min(SATURATED.into()),
                "n = {}, lane {lane}",
                self.n
            );
        }
    }

    /// A call with `queens` on even columns. `outer` favours the outer lines, where the diagonals
    /// are least crowded and the lists grow longest.
    fn random(
        n: usize,
        colour: Colour,
        queens: usize,
        outer: bool,
        rng: &mut fastrand::Rng,
    ) -> Self {
        let (evens, odds) = (n.div_ceil(2), n / 2);
        let (seed_width, grown_width, grown_queens) = match colour {
            Colour::Dark => (evens, odds, queens - n % 2),
            Colour::Light => (odds, evens, queens),
        };
        let (route, batches) =
            (*rng.choice(&[Route::Direct, Route::Flipped]).unwrap(), rng.usize(1..3));
        let filled: Vec<bool> =
            (0..rng.usize(1..=64)).map(|_| rng.usize(..n) < 7 || n <= 24).collect();
        let mut set = |width: usize, len: usize| {
            let mut lines: Vec<usize> = (0..width).collect();
            let pull = |line: usize| if outer { line.min(width - 1 - line) } else { 0 };
            lines.sort_by_cached_key(|&line| 100 * pull(line) + rng.usize(..50 * width));
            lines[..len].iter().map(|line| 1 << line).sum::<Set>()
        };
        let mut odd_columns: Vec<Set> = (0..3).map(|_| set(odds, grown_queens)).collect();
        odd_columns.sort_unstable();
        odd_columns.dedup();
        Self {
            n,
            colour,
            route,
            seed_rows: set(seed_width, queens),
            grown_rows: (0..2).map(|_| set(grown_width, grown_queens)).collect(),
            lanes: filled
                .iter()
                .chain([&true])
                .take(64)
                .map(|filled| filled.then(|| set(evens, queens)))
                .collect(),
            odd_columns,
            batches,
        }
    }
}

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn the_kernel_equals_the_reference_on_random_cells_of_every_size(seed: u64) {
        let mut rng = fastrand::Rng::with_seed(seed);
        for n in 2..=MAX_N {
            for (colour, outer) in COLOURS.into_iter().zip([seed.is_multiple_of(2), seed % 2 == 1]) {
                // Few queens make a short tail, and about n / 4 the longest lists.
                let most = n.div_ceil(4).min(if is_emulated() { 5 } else { 8 });
                for queens in [rng.usize(1..=most), most] {
                    Call::random(n, colour, queens, outer, &mut rng).check(&mut rng);
                }
            }
        }
    }
}

#[test]
fn the_kernel_equals_the_reference_on_the_crowded_colour() {
    let mut rng = fastrand::Rng::with_seed(1);
    for n in [20, 23, 26, 29].into_iter().take(if is_emulated() { 1 } else { 4 }) {
        Call::random(n, Colour::Dark, n / 4 + 2, true, &mut rng).check(&mut rng);
    }
}

#[test]
fn a_full_vector_of_lanes_is_told_apart_at_every_tag_width() {
    let mut rng = fastrand::Rng::with_seed(2);
    for n in 29..=MAX_N {
        for colour in COLOURS {
            let mut call = Call::random(n, colour, 5, false, &mut rng);
            call.lanes = subsets(n.div_ceil(2), 5).step_by(41).take(64).map(Some).collect();
            // The corner squares have the highest and the lowest diagonal bits.
            call.odd_columns[0] =
                low_bits(call.odd_columns[0].count_ones() as usize - 1) as Set | 1 << (n / 2 - 1);
            call.odd_columns.truncate(1);
            let entries =
                with_vectors!(Backend::available().next().unwrap(), vectors => call.run(vectors));
            for (lane, &entry) in entries[0].iter().enumerate() {
                assert_eq!(
                    u64::from(entry),
                    reference::placements(size(n), call.cell(0, lane).unwrap(), colour)
                );
            }
        }
    }
}
