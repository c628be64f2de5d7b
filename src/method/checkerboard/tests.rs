//! The weights and the bound against all cells, and the kernel against the reference.

use std::collections::HashMap;

use proptest::prelude::*;

use super::bound::{HalfMoments, Slack};
use super::cell::{Cell, Colour, Lines, Set, reversed, subsets};
use super::class::{Index, census};
use super::kernel::geometry::Geometry;
use super::kernel::splits::Splits;
use super::kernel::table::{Row, SATURATED};
use super::kernel::{GrownRows, Kernel, Request, Side};
use super::*;
use crate::bits::{low_bits, ones};
use crate::method::testing::{count_serially, is_emulated, seeded};
use crate::{MAX_N, published};

const COLOURS: [Colour; 2] = [Colour::Dark, Colour::Light];

fn size(n: usize) -> Size {
    Size::new(n).unwrap()
}

fn all_cells(n: usize) -> Vec<Cell> {
    let class = |a: usize| {
        let lines = subsets(n.div_ceil(2), a)
            .flat_map(|even| subsets(n / 2, a - n % 2).map(move |odd| Lines { even, odd }));
        let lines: Vec<Lines> = lines.collect();
        lines
            .iter()
            .flat_map(|&rows| lines.iter().map(move |&columns| Cell { rows, columns }))
            .collect::<Vec<_>>()
    };
    (n % 2..=n.div_ceil(2)).flat_map(class).collect()
}

fn admitted(n: usize, cell: Cell) -> bool {
    let slack = |lines: Lines| {
        Slack::new(
            HalfMoments::new(size(n), lines.even, 0),
            HalfMoments::new(size(n), lines.odd, 1),
        )
    };
    slack(cell.rows).admits(slack(cell.columns))
}

/// A name that the images of a cell under the board's eight symmetries have in common.
fn family(n: usize, cell: Cell) -> [Set; 4] {
    let transposed = |cell: Cell| Cell { rows: cell.columns, columns: cell.rows };
    let upside_down = |Cell { rows, columns }| {
        let (even, odd) = (reversed(rows.even, n.div_ceil(2)), reversed(rows.odd, n / 2));
        if n % 2 == 1 {
            return Cell { rows: Lines { even, odd }, columns };
        }
        // On an even board, even and odd rows change places, and so do the colours.
        let [rows, columns] =
            [Lines { even: odd, odd: even }, columns].map(|lines| lines.of(Colour::Light, size(n)));
        Cell { rows, columns }
    };
    let turns =
        std::iter::successors(Some(cell), |&cell| Some(transposed(upside_down(cell)))).take(4);
    let images = turns.flat_map(|cell| [cell, transposed(cell)]);
    images
        .map(|Cell { rows, columns }| [rows.even, rows.odd, columns.even, columns.odd])
        .min()
        .unwrap()
}

#[test]
fn the_kept_cells_of_each_family_weigh_as_much_as_all_its_cells() {
    for n in 1..=12 {
        let mut missing: HashMap<_, i64> = HashMap::new();
        for cell in all_cells(n) {
            *missing.entry(family(n, cell)).or_default() += SCALE as i64;
        }
        let plan = Checkerboard::new(size(n));
        for unit in 0..plan.units() {
            let (class, _, block) = plan.locate(unit);
            for (re, ro) in block.row_pairs(class) {
                for ce in block.kept_ce(class, re) {
                    for index in
                        class.co_runs(re).into_iter().flatten().map(|co| Index { re, ro, ce, co })
                    {
                        *missing.get_mut(&family(n, class.cell(index))).unwrap() -=
                            class.weight(index) as i64;
                    }
                }
            }
        }
        assert!(missing.values().all(|&weight| weight == 0), "n = {n}");
    }
}

#[test]
fn the_census_of_all_units_is_the_number_of_cells() {
    for n in 1..=12 {
        assert_eq!(census(size(n)), SCALE * all_cells(n).len() as u64);
    }
    for n in 1..=21 {
        let plan = Checkerboard::new(size(n));
        let units = (0..plan.units()).map(|unit| plan.locate(unit));
        assert_eq!(
            units.map(|(class, _, block)| block.census(class)).sum::<u64>(),
            census(size(n)),
            "n = {n}"
        );
    }
}

#[test]
fn the_bound_skips_only_empty_cells_and_is_tight() {
    let mut skipped = Vec::new();
    for n in 1..=12 {
        let cells = all_cells(n).into_iter().filter(|&cell| !admitted(n, cell));
        let empty = |&cell: &Cell| {
            COLOURS.iter().any(|&colour| reference::placements(size(n), cell, colour) == 0)
        };
        skipped.push(cells.inspect(|cell| assert!(empty(cell), "n = {n}, {cell:?}")).count());
    }
    // The same, straight from the formula.
    let passes = |n, cell: Cell, colour| {
        let spread = |lines: Lines| {
            let lines: Vec<usize> = lines.of(colour, size(n)).numbers().collect();
            (
                lines.len(),
                lines.len() * lines.iter().map(|x| x * x).sum::<usize>()
                    - lines.iter().sum::<usize>().pow(2),
            )
        };
        let ((k, rows), (_, columns)) = (spread(cell.rows), spread(cell.columns));
        3 * (rows + columns) + k * k >= k.pow(4)
    };
    for n in 1..=12 {
        let failing = all_cells(n)
            .into_iter()
            .filter(|&cell| !COLOURS.iter().all(|&colour| passes(n, cell, colour)));
        assert_eq!(skipped[n - 1], failing.count(), "n = {n}");
    }
    assert!(skipped[11] > 0);
}

#[test]
fn both_routes_give_the_published_counts() {
    for backend in Backend::available() {
        for n in 1..=14 {
            assert_eq!(
                Some(count_serially(&Checkerboard::new(size(n)), backend)),
                published::all(n),
                "n = {n}"
            );
        }
    }
}

#[test]
fn a_lost_unit_or_a_stray_third_fails_the_checks_on_the_sum() {
    let plan = Checkerboard::new(size(8));
    let right = Tally { value: 3 * 92, census: census(size(8)) };
    assert_eq!(plan.total(right), Ok(92));
    assert!(plan.total(Tally { census: right.census - 24, ..right }).is_err());
    assert!(plan.total(Tally { value: right.value + 1, ..right }).is_err());
}

#[test]
fn a_wrong_entry_fails_the_spot_check() {
    let class = Class::all(size(12)).next().unwrap();
    let index = Index { re: 5, ro: 2, ce: 3, co: 1 };
    let [dark, light] =
        COLOURS.map(|colour| reference::placements(class.size, class.cell(index), colour) as u16);
    let check = |largest, random| {
        let mut audit = Audit::new(0);
        audit.note_if_largest(index, largest);
        audit.note_at_random(1, 1, |_, _| (index, random));
        audit.check(&class, &mut |_| Ok(()))
    };
    assert_eq!(check([dark, light], [dark, light]), Ok(()));
    assert!(matches!(check([dark + 1, light], [dark, light]), Err(Halt::Fault(_))));
    assert!(matches!(check([dark, light], [dark, light + 1]), Err(Halt::Fault(_))));
}

#[test]
fn no_plan_has_over_ten_million_units_or_needs_too_much_memory() {
    for (n, megabytes) in [(24, 256), (28, 1000), (31, 4000), (32, 4000)] {
        let plan = Checkerboard::new(size(n));
        assert!(plan.units() <= 10_000_000, "n = {n} has {}", plan.units());
        assert!(
            Backend::available()
                .all(|backend| plan.scratch_bytes(backend) <= megabytes * 1_000_000)
        );
    }
}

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
            for batch in 0..batches {
                kernel
                    .tabulate(side, (batch, batches), &mut requests, &mut tables, &mut |_| Ok(()))
                    .unwrap();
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

/// Cells of n = 32 whose dark entries exceed 16 bits, each counted by two other programs.
fn overflowing_cells() -> [(Cell, u64); 2] {
    let by_parity = |mask: u32| {
        let half =
            |parity| ones(mask).filter(|line| line % 2 == parity).map(|line| 1 << (line / 2)).sum();
        Lines { even: half(0), odd: half(1) }
    };
    let second = Cell {
        rows: Lines { even: 0xe20f, odd: 0xd81b },
        columns: Lines { even: 0xc89b, odd: 0xc3c3 },
    };
    [
        (Cell { rows: by_parity(0xca71_4d2b), columns: by_parity(0xfd02_207f) }, 79_130),
        (second, 82_177),
    ]
}

#[test]
fn entries_beyond_sixteen_bits_are_counted_exactly() {
    for (cell, dark) in overflowing_cells() {
        assert_eq!(reference::placements(size(32), cell, Colour::Dark), dark);
        let light = reference::placements(size(32), cell, Colour::Light);
        assert!(dark != 79_130 || light == 1);

        let class = Class::of_one_cell(size(32), cell);
        let (prepared, index) = (Prepared::new(&class), Index { re: 1, ro: 0, ce: 0, co: 1 });
        assert_eq!(class.cell(index), cell);
        let block = Block { re: 1..2, ro: 0..1, ce: 0..1 };
        let other = Index { co: 0, ..index };
        let beside: u64 = COLOURS
            .iter()
            .map(|&colour| reference::placements(size(32), class.cell(other), colour))
            .product();
        let expected = class.weight(index) * dark * light + class.weight(other) * beside;
        for backend in Backend::available() {
            let mut audit = Audit::new(0);
            let value = with_vectors!(backend, vectors => count_tile(vectors, &class, &prepared, block.clone(), &mut audit));
            assert_eq!(value, expected.into());
        }
    }
}

fn count_tile<V: Vectors>(
    vectors: V,
    class: &Class,
    prepared: &Prepared,
    block: Block,
    audit: &mut Audit,
) -> u128 {
    let tile = Tile::new::<V>(class, prepared, block, Route::Direct).unwrap();
    TileCounter::new(vectors).count(&tile, audit, &mut |_| Ok(())).unwrap()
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
