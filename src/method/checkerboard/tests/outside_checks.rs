//! The kernel against somebody else's program, at sizes that no test can count.
//!
//! SergeyChere/colorsplit-nqueens (MIT licence) publishes Q(25) to Q(28) as 4,096 *chunks* each, under
//! `results/`. A chunk is a range of dark row sets, read as binary numbers. It keeps the least row set of
//! each family, and weights a cell by how its columns compare with its rows.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::size;
use crate::bits::{low_bits, ones};
use crate::method::checkerboard::cells::cell::{Colour, Lines, Set, subsets};
use crate::method::checkerboard::cells::class::{Choices, Class};
use crate::method::checkerboard::cells::frame::OddChoice;
use crate::method::checkerboard::cells::layout::Block;
use crate::method::checkerboard::kernel::Kernel;
use crate::method::checkerboard::kernel::lists::room::Room;
use crate::method::checkerboard::kernel::request::{Call, Requester};
use crate::method::checkerboard::kernel::tables::{SATURATED, Tables};
use crate::method::checkerboard::tiles::bundle;
use crate::method::checkerboard::tiles::prepared::Prepared;
use crate::method::checkerboard::tiles::tile::{SeedGroup, Tile, TileColour};
use crate::method::unit::Route;
use crate::simd::{Backend, Vectors, with_vectors};

const ODD: u64 = 0xaaaa_aaaa;

fn mask(lines: Lines) -> u64 {
    lines.numbers().map(|line| 1 << line).sum()
}

fn backward(n: usize, lines: u64) -> u64 {
    lines.reverse_bits() >> (64 - n)
}

/// The size of a row set's family, or 0 if it is not the least in that.
fn row_weight(n: usize, rows: u64) -> u64 {
    let mut family = vec![rows, backward(n, rows)];
    if n.is_multiple_of(2) {
        family.extend([family[0], family[1]].map(|lines| lines ^ low_bits(n)));
    }
    if family.iter().all(|&image| image >= rows) {
        family.iter().unique().count() as u64
    } else {
        0
    }
}

/// What a family of line sets has in common, and is compared by.
fn signature(n: usize, lines: u64) -> [u64; 2] {
    let both_ways = [lines, backward(n, lines)];
    if n % 2 == 1 {
        return both_ways.map(|lines| [lines & ODD, lines & !ODD]).into_iter().min().unwrap();
    }
    let mut halves = both_ways.map(|lines| (lines & ODD).min(!lines & ODD & low_bits(n)));
    halves.sort_unstable();
    halves
}

/// One colour's tables for a tile that has one choice of even rows, and where each row pair's starts.
fn tables<V: Vectors>(
    kernel: &mut Kernel<V>,
    vectors: V,
    tile: &Tile,
    own: &TileColour,
) -> (Tables<V>, BTreeMap<usize, usize>) {
    let (mut tables, mut starts) = (Tables::new(vectors, 0), BTreeMap::new());
    let (layout, mut requester) = (own.layout(), Requester::default());
    for SeedGroup { seed_rows, pairs, lanes: wanted, .. } in tile.groups(own) {
        let places = pairs.iter().map(|pair| {
            let table = tables.append(own.shape.lens[0]);
            starts.insert(pair.ro, table.start);
            (own.rows(pair).grown, table)
        });
        let targets = requester.requests::<V>(layout, seed_rows, places);
        let call = Call { layout, seed_rows, lanes: &own.lanes, wanted, targets };
        kernel.tabulate(&call, &mut tables, &mut |_| Ok(())).unwrap();
    }
    (tables, starts)
}

/// The weighted cells of a class that has one choice of even rows.
fn class_sum<V: Vectors>(vectors: V, class: &Class, prepared: &Prepared) -> u64 {
    let room = Room::new::<V>(Room::most_bytes(class.size));
    let (n, mut kernel, mut sum) = (class.size.get(), Kernel::new(vectors, room), 0);
    let block = Block { re: 0..1, ro: prepared.row_order.clone(), ce: 0..class.columns.even.len() };
    for tile in bundle::tiles::<V>(class, prepared, &[block], Route::Direct) {
        let [dark, light] =
            [&tile.dark, &tile.light].map(|own| tables(&mut kernel, vectors, &tile, own));
        for (pair, co) in iproduct!(&tile.pairs, 0..class.co_limit(0)) {
            for lane in ones(pair.lanes) {
                let entry = |(tables, starts): &(Tables<V>, BTreeMap<_, usize>), colour| {
                    let strip = usize::from(prepared.shape(colour).strip_of[co]);
                    u64::from(tables.get(starts[&pair.ro] + strip, lane))
                };
                let entries = [entry(&dark, Colour::Dark), entry(&light, Colour::Light)];
                if !entries.contains(&0) {
                    assert!(!entries.contains(&SATURATED.into()));
                    let cell = class.cell(tile.index(pair, lane, co));
                    let [rows, columns] = [cell.rows, cell.columns].map(mask);
                    let transposed = match signature(n, columns).cmp(&signature(n, rows)) {
                        Ordering::Greater => 2,
                        Ordering::Equal => 1,
                        Ordering::Less => 0,
                    };
                    sum += row_weight(n, rows) * transposed * entries[0] * entries[1];
                }
            }
        }
    }
    sum
}

fn chunk_sum(n: usize, chunk: u64) -> u64 {
    let mut odd_by_even: BTreeMap<Set, Vec<OddChoice>> = BTreeMap::new();
    for rows in (chunk << (n - 12)..(chunk + 1) << (n - 12)).filter(|&rows| row_weight(n, rows) > 0)
    {
        let [even, odd]: [Set; 2] =
            [!ODD, ODD].map(|parity| ones(rows & parity).map(|line| 1 << (line / 2)).sum());
        if even.count_ones() == odd.count_ones() + n as u32 % 2 {
            odd_by_even.entry(even).or_default().push(OddChoice::plain(odd));
        }
    }
    let sum = |(even, odd): (Set, Vec<OddChoice>)| {
        let a = even.count_ones() as usize;
        let columns = Choices {
            even: subsets(n.div_ceil(2), a).collect(),
            odd: subsets(n / 2, a - n % 2).map(OddChoice::plain).collect(),
        };
        let class =
            Class::unsymmetric(size(n).into(), a, Choices { even: vec![even], odd }, columns)
                .unwrap();
        let backend = Backend::best();
        with_vectors!(backend, vectors => class_sum(vectors, &class, &Prepared::new(&class)))
    };
    odd_by_even.into_iter().map(sum).sum()
}

#[test]
#[ignore = "slow"]
fn a_chunk_of_each_size_has_the_sum_that_colorsplit_published() {
    let chunks = [(25, 4086, 48), (26, 2046, 19_384), (27, 4087, 296), (28, 2045, 4_866_336)];
    for (n, chunk, published) in chunks {
        assert_eq!(chunk_sum(n, chunk), published, "n = {n}");
    }
}

#[test]
#[ignore = "takes twenty seconds"]
fn exhaustive_sum_of_a_full_chunk_is_what_colorsplit_published() {
    assert_eq!(chunk_sum(25, 341), 34_439_064_376);
}
