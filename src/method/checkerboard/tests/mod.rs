//! The weights and the bound against all cells, whole counts, and the self-checks.

mod outside_checks;

use std::collections::HashMap;

use fearless_simd::Fallback;
use itertools::{Itertools, chain, iproduct};

use super::Checkerboard;
use super::cells::bound::{HalfMoments, Slack};
use super::cells::cell::{Cell, Colour, Lines, Set, reversed, subsets};
use super::cells::class::{Choices, Class, Index, SCALE, census};
use super::cells::frame::OddChoice;
use super::cells::layout::{Band, Block};
use super::cells::reference;
use super::kernel::lists::room::{MOST_PER_PREFIX, Room};
use super::plan::UnitCounter;
use super::tiles::budget::Budget;
use super::tiles::prepared::{Prepared, TableShape};
use super::tiles::spot_check::SpotCheck;
use crate::bits::ones;
use crate::board::Size;
use crate::method::testing::{count_serially, is_emulated, tally_of};
use crate::method::unit::{Halt, Plan, Route, Stratum, Tally, Worker};
use crate::published;
use crate::simd::{Backend, Vectors, with_vectors};

pub const COLOURS: [Colour; 2] = [Colour::Dark, Colour::Light];

pub fn size(n: usize) -> Size {
    Size::new(n).unwrap()
}

/// Each class's lists, and each band's place in the numbering with its first, middle and last unit.
/// The units between those are further runs of the same lists.
pub fn fingerprint(plan: &Checkerboard, write: &mut dyn FnMut(usize)) {
    for (position, (class, _)) in plan.classes.iter().enumerate() {
        let row_order = class.row_order();
        class.columns.even.iter().for_each(|&set| write(set as usize));
        for &ro in &row_order {
            let OddChoice { set, mirrored } = class.rows.odd[ro];
            [ro, set as usize, mirrored.into()].into_iter().for_each(&mut *write);
        }
        for re in 0..class.keys() {
            let ce = re.checked_sub(1).map_or(0, |before| class.ce_limit(before));
            let weight = class.weight(Index { re, ro: 0, ce, co: 0 }) as usize;
            [class.ce_limit(re), class.co_limit(re), weight].into_iter().for_each(&mut *write);
        }
        let bands = plan.bands.iter().zip(&plan.strata).filter(|((of, _), _)| *of == position);
        for ((_, band), stratum) in bands {
            for within in [0, band.units() / 2, band.units() - 1] {
                let Block { re, ro, ce } = band.block(within, &row_order);
                let unit = stratum.units.start as usize + within;
                chain!([unit, re.start, re.end, ce.start, ce.end], ro).for_each(&mut *write);
            }
        }
    }
}

fn all_cells(n: usize) -> Vec<Cell> {
    let class = |a: usize| {
        let lines = iproduct!(subsets(n.div_ceil(2), a), subsets(n / 2, a - n % 2).collect_vec());
        let lines = lines.map(|(even, odd)| Lines { even, odd }).collect_vec();
        iproduct!(lines.clone(), lines).map(|(rows, columns)| Cell { rows, columns })
    };
    (n % 2..=n.div_ceil(2)).flat_map(class).collect()
}

fn admitted(n: usize, cell: Cell) -> bool {
    let half = |set, parity| HalfMoments::new(size(n), set, parity);
    let slack = |lines: Lines| Slack::new(half(lines.even, 0), half(lines.odd, 1));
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
    images.map(|it| [it.rows.even, it.rows.odd, it.columns.even, it.columns.odd]).min().unwrap()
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
                for (ce, co) in iproduct!(block.kept_ce(class, re), 0..class.co_limit(re)) {
                    let index = Index { re, ro, ce, co };
                    let name = family(n, class.cell(index));
                    *missing.get_mut(&name).unwrap() -= class.weight(index) as i64;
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
        let counter = UnitCounter::new(Fallback::new(), &plan, plan.needs().budget::<Fallback>(0));
        let tiles = (0..plan.units()).flat_map(|unit| counter.lay_out(&[unit], Route::Direct));
        let sums = tiles.map(|tile| tile.pairs.iter().map(|pair| tile.census(pair)).sum::<u64>());
        assert_eq!(sums.sum::<u64>(), census(size(n)), "n = {n}");
    }
}

#[test]
fn the_cost_model_sees_every_kept_cell_and_where_each_band_lies() {
    for class in [17, 20].map(size).into_iter().flat_map(Class::all) {
        let (row_order, mut keys_before) = (class.row_order(), 0);
        for band in Band::all(&class) {
            let blocks: Vec<_> = (0..band.units()).map(|at| band.block(at, &row_order)).collect();
            let kept = blocks.iter().flat_map(|block| {
                let cells = |(re, _)| block.kept_ce(&class, re).len() * class.co_limit(re);
                block.row_pairs(&class).map(cells)
            });
            assert_eq!(band.cells(&class), kept.sum::<usize>() as u64);
            let middle = keys_before as f64 + blocks[0].re.len() as f64 / 2.0;
            assert_eq!(band.position(&class), middle / class.keys() as f64);
            keys_before += blocks[0].re.len();
        }
    }
}

#[test]
fn the_bound_skips_only_empty_cells_and_is_tight() {
    // The bound, straight from the formula.
    let passes = |n, cell: Cell, colour| {
        let spread = |lines: Lines| {
            let lines = lines.of(colour, size(n)).numbers().collect_vec();
            let [sum, squares] =
                [1, 2].map(|power| lines.iter().map(|x| x.pow(power)).sum::<usize>());
            (lines.len(), lines.len() * squares - sum * sum)
        };
        let ((k, rows), (_, columns)) = (spread(cell.rows), spread(cell.columns));
        3 * (rows + columns) + k * k >= k.pow(4)
    };
    for (n, cell) in (1..=12).flat_map(|n| iproduct!([n], all_cells(n))) {
        assert_eq!(admitted(n, cell), COLOURS.iter().all(|&it| passes(n, cell, it)), "n = {n}");
        let is_empty = || COLOURS.iter().any(|&it| reference::placements(size(n), cell, it) == 0);
        assert!(admitted(n, cell) || is_empty(), "n = {n}, {cell:?}");
    }
    assert!(all_cells(12).into_iter().any(|cell| !admitted(12, cell)));
}

#[test]
fn both_routes_give_the_published_counts() {
    for (backend, n) in iproduct!(Backend::available(), 1..=14) {
        let count = count_serially(&Checkerboard::new(size(n)), backend);
        assert_eq!(Some(count), published::all(n), "n = {n}");
    }
}

#[test]
fn a_lost_unit_or_a_stray_fraction_fails_the_checks_on_the_sum() {
    let plan = Checkerboard::new(size(8));
    let right = Tally { value: u128::from(SCALE) * 92, census: census(size(8)) };
    assert_eq!(plan.total(right), Ok(92));
    assert!(plan.total(Tally { census: right.census - 24, ..right }).is_err());
    assert!(plan.total(Tally { value: right.value + 1, ..right }).is_err());
}

#[test]
fn a_lost_tile_fails_the_count_even_if_it_is_empty() {
    let plan = Checkerboard::new(size(14));
    let budget = Budget { light_strips: 1, ..plan.needs().budget::<Fallback>(0) };
    let mut counter = UnitCounter::new(Fallback::new(), &plan, budget);
    let mut total = |mut lose_one_that_is_empty: Option<bool>| {
        let mut sum = Tally::default();
        for unit in 0..plan.units() {
            let mut tiles = counter.lay_out(&[unit], Route::Direct);
            if let Some(at) =
                tiles.iter().position(|it| Some(it.is_empty()) == lose_one_that_is_empty)
            {
                tiles.remove(at);
                lose_one_that_is_empty = None;
            }
            sum.add(counter.count(&[unit], &tiles, &mut |_| Ok(())).unwrap()[0]);
        }
        plan.total(sum)
    };
    assert_eq!(total(None), Ok(365_596));
    for is_empty in [false, true] {
        assert!(total(Some(is_empty)).unwrap_err().contains("weights add up"));
    }
}

#[test]
fn a_wrong_entry_fails_the_spot_check() {
    let class = Class::all(size(12)).next().unwrap();
    let index = Index { re: 5, ro: 2, ce: 3, co: 1 };
    let [dark, light] =
        COLOURS.map(|colour| reference::placements(class.size, class.cell(index), colour) as u16);
    let check = |largest, random| {
        let mut spot_check = SpotCheck::new(0);
        spot_check.note_if_largest(index, largest);
        spot_check.note_at_random(1, 1, |_, _| (index, random));
        spot_check.check(&class, &mut |_| Ok(()))
    };
    assert_eq!(check([dark, light], [dark, light]), Ok(()));
    assert!(matches!(check([dark + 1, light], [dark, light]), Err(Halt::Fault(_))));
    assert!(matches!(check([dark, light], [dark, light + 1]), Err(Halt::Fault(_))));
}

#[test]
fn the_table_length_behind_the_memory_check_is_that_of_the_real_tables() {
    for class in (1..=20).map(size).flat_map(Class::all) {
        let prepared = Prepared::new(&class);
        for colour in COLOURS {
            let built = prepared.shape(colour).lens[class.keys() - 1];
            assert_eq!(TableShape::longest(&class, colour), built, "n = {}", class.size);
        }
    }
}

#[test]
fn no_plan_has_over_ten_million_units_or_needs_too_much_memory() {
    for (n, megabytes) in [(24, 200), (28, 500), (29, 990), (30, 990), (31, 1990), (32, 1990)] {
        let plan = Checkerboard::new(size(n));
        assert!(plan.units() <= 10_000_000, "n = {n} has {}", plan.units());
        for memory in Backend::available().map(|backend| plan.memory(backend)) {
            let with_ledger = 32 * plan.units() + memory.shared + memory.least;
            assert!(with_ledger <= megabytes * 1_000_000, "n = {n}: {memory:?}");
        }
    }
}

#[test]
#[ignore = "slow"]
fn branches_change_no_value_by_either_route_or_on_a_board() {
    fn check<V: Vectors>(vectors: V, plan: &Checkerboard) {
        let [mut usual, mut forced] =
            [(); 2].map(|()| UnitCounter::new(vectors, plan, plan.needs().budget::<V>(0)));
        forced.tiles.kernel.prices = super::kernel::branches::prices::Prices::forcing();
        usual.tiles.kernel.prices.shortest_list = usize::MAX;
        let mut sum = 0;
        for unit in (0..plan.units()).step_by(plan.units().div_ceil(8) as usize) {
            let expected = tally_of(&mut usual, unit, Route::Direct);
            for route in [Route::Direct, Route::Flipped] {
                assert_eq!(tally_of(&mut forced, unit, route), expected, "unit {unit}");
            }
            sum += expected.value;
        }
        assert!(sum > 0);
    }
    let mut rng = fastrand::Rng::with_seed(1);
    for &n in if is_emulated() { &[12][..] } else { &[12, 15, 16, 17] } {
        let open: Vec<u64> = (0..n)
            .map(|_| crate::bits::low_bits(n) & !(1 << rng.usize(..n) | 1 << rng.usize(..n)))
            .collect();
        for plan in [Checkerboard::new(size(n)), Checkerboard::on_board(size(n), &open)] {
            Backend::available()
                .for_each(|backend| with_vectors!(backend, vectors => check(vectors, &plan)));
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_small_budget_changes_no_value() {
    fn check<V: Vectors>(vectors: V, plan: &Checkerboard, units: impl Iterator<Item = u64>) {
        let roomy = plan.needs().budget::<V>(u64::MAX);
        // The lists of a single seed do not fit, and no tile does but in its thinnest parts.
        let kernel = Room { lane: MOST_PER_PREFIX, lists: 20_000, batch: 20_000 };
        let least = plan.needs().budget::<V>(0);
        let mut counters = [roomy, least, Budget { light_strips: 1, kernel, ..least }]
            .map(|budget| UnitCounter::new(vectors, plan, budget));
        for unit in units {
            let [roomy, least, cramped] =
                counters.each_mut().map(|it| tally_of(it, unit, Route::Direct));
            assert_eq!([least, cramped], [roomy; 2], "unit {unit}");
        }
    }
    for n in if is_emulated() { &[12][..] } else { &[12, 17, 18] } {
        let plan = Checkerboard::new(size(*n));
        for backend in Backend::available() {
            let units = (0..plan.units()).step_by(plan.units().div_ceil(12) as usize);
            with_vectors!(backend, vectors => check(vectors, &plan, units));
        }
    }
}

#[test]
#[ignore = "slow"]
fn the_longest_units_tick_after_every_sliver_of_their_work() {
    const TICKS: usize = 600;
    let plan = Checkerboard::new(size(32));
    let mut worker = plan.worker(Backend::best(), 0);
    for unit in [4_000_000, 1_000_000] {
        let mut shares = vec![0.0];
        let outcome = worker.run(&[unit], Route::Direct, &mut |done| {
            shares.push(done);
            if shares.len() < TICKS { Ok(()) } else { Err(Halt::Cancelled) }
        });
        assert_eq!(outcome, Err(Halt::Cancelled));
        // Such a unit takes over ten minutes, so this share is well under a second.
        let longest = shares.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        assert!(0.0 < longest && longest < 1e-4, "unit {unit}: {longest}");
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

        let [rows, columns] = [cell.rows, cell.columns].map(|lines| Choices {
            even: vec![lines.even],
            odd: vec![OddChoice::plain(lines.odd)],
        });
        let a = cell.rows.even.count_ones() as usize;
        let class = Class::unsymmetric(size(32).into(), a, rows, columns).unwrap();
        let plan = Checkerboard::of_classes(size(32), std::iter::once(class));
        for backend in Backend::available() {
            let tally = tally_of(&mut *plan.worker(backend, 0), 0, Route::Direct);
            assert_eq!(tally.value, (dark * light).into());
        }
    }
}

#[test]
fn every_unit_of_a_bundle_has_the_tally_that_it_has_alone() {
    fn check<V: Vectors>(vectors: V, n: usize, plan: &Checkerboard, rng: &mut fastrand::Rng) {
        let roomy = plan.needs().budget::<V>(u64::MAX);
        let [mut whole, mut cut] =
            [roomy, Budget { light_strips: roomy.light_strips / 6, ..roomy }]
                .map(|budget| UnitCounter::new(vectors, plan, budget));
        let mut groups: Vec<_> = (0..plan.units()).map(|unit| plan.group_of(unit)).collect();
        groups.retain(|group| group.len() > 1);
        rng.shuffle(&mut groups);
        // Those joined along `re` have their units in different bands.
        let across_bands =
            |group: &&Vec<u64>| plan.locate(group[0]).2.re != plan.locate(group[1]).2.re;
        let (along_re, along_ro): (Vec<_>, Vec<_>) = groups.iter().partition(across_bands);
        assert_eq!([along_re.is_empty(), along_ro.is_empty()], [n == 18, false]);
        let some = if is_emulated() { 1 } else { 3 };
        for mut units in
            along_re.into_iter().take(some).chain(along_ro.into_iter().take(some)).cloned()
        {
            assert!(whole.largest_bundle(units[0]) >= units.len());
            // Another run may have done one in the middle.
            if units.len() > 2 && rng.bool() {
                units.remove(1);
            }
            let tick = &mut |_| Ok(());
            let alone =
                Ok(units.iter().map(|&it| tally_of(&mut whole, it, Route::Direct)).collect());
            assert_eq!(whole.run(&units, Route::Flipped, tick), alone);
            assert_eq!(cut.run(&units, Route::Direct, tick), alone);
        }
    }
    let mut rng = fastrand::Rng::with_seed(4);
    let on_board = Checkerboard::on_board(size(17), &[&[0x1fff7][..], &[0x1ffff; 16]].concat());
    for (n, plan) in
        [(17, on_board), (18, Checkerboard::new(size(18))), (19, Checkerboard::new(size(19)))]
    {
        with_vectors!(Backend::best(), vectors => check(vectors, n, &plan, &mut rng));
    }
}

#[test]
fn a_bundle_grows_with_the_budget_and_its_tables_always_fit() {
    fn check<V: Vectors>(vectors: V, plan: &Checkerboard, stratum: &Stratum) -> [usize; 3] {
        let needs = plan.needs();
        [0, needs.memory::<V>().most / 4, u64::MAX].map(|bytes| {
            let budget = needs.budget::<V>(bytes);
            let counter = UnitCounter::new(vectors, plan, budget);
            let len = counter.largest_bundle(stratum.units.start);
            let units = plan.group_of(stratum.units.start);
            for tile in &counter.lay_out(&units[..len.min(units.len())], Route::Direct) {
                let strips = |own| tile.groups(own).into_iter().map(|group| group.strips());
                assert!(strips(&tile.dark).all(|call| call <= budget.dark_strips));
                assert!(strips(&tile.light).sum::<usize>() <= budget.light_strips);
            }
            len
        })
    }
    for n in [23, 24] {
        let (plan, mut single) = (Checkerboard::new(size(n)), 0);
        for stratum in plan.strata.iter().step_by(if is_emulated() { 29 } else { 3 }) {
            let lens = with_vectors!(Backend::best(), vectors => check(vectors, &plan, stratum));
            assert!(lens.is_sorted() && (4..=8).contains(&lens[2]), "{lens:?}");
            single += usize::from(lens[0] == 1);
        }
        assert!(single > 0, "the least memory has no room for the bundles of long tables");
    }
}
