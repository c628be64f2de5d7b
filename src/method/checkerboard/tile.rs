//! A tile: some even rows, some odd rows and one vector of even columns, with all odd columns.

use super::bound::Slack;
use super::cell::{Colour, Lines, Set};
use super::class::{Class, Index};
use super::kernel::geometry::Geometry;
use super::kernel::splits::Splits;
use super::kernel::{GrownRows, Side};
use super::layout::Block;
use super::prepared::Prepared;
use crate::method::unit::Route;
use crate::simd::Vectors;

/// One choice of rows.
pub struct RowPair {
    pub re: usize,
    pub ro: usize,
    /// One bit for each lane that the symmetries keep and the bound does not rule out.
    pub lanes: u64,
}

/// The work that a tile needs.
pub struct Tile<'a> {
    pub class: &'a Class,
    pub pairs: Vec<RowPair>,
    pub dark: Half<'a>,
    pub light: Half<'a>,
    block: Block,
    ce_of_lane: Vec<usize>,
}

impl<'a> Tile<'a> {
    /// Lays out a block of at most one vector's lanes, or finds that all its cells are empty.
    pub fn new<V: Vectors>(
        class: &'a Class,
        prepared: &'a Prepared,
        block: Block,
        route: Route,
    ) -> Option<Self> {
        let pairs = live_pairs::<V>(class, prepared, &block);
        if pairs.is_empty() {
            return None;
        }
        let mut ce_of_lane = vec![block.ce.start; V::BYTES];
        for (at, ce) in block.ce.clone().enumerate() {
            ce_of_lane[lane_of::<V>(at)] = ce;
        }
        let half = |colour, grown_rows: Vec<Set>| {
            let (geometry, splits) =
                (Geometry::new(class.size, colour, route), prepared.splits(colour));
            let side = Side { geometry: &geometry, splits };
            let grown =
                grown_rows.into_iter().map(|rows| GrownRows::new::<V>(side, rows)).collect();
            let lanes = ce_of_lane.iter().map(|&ce| own_even_lines(class, ce, colour)).collect();
            Half { colour, lanes, geometry, splits, grown }
        };
        let light_rows =
            block.re.clone().map(|re| own_even_lines(class, class.even_rows(re), Colour::Light));
        let light = half(Colour::Light, light_rows.collect());
        let dark = half(Colour::Dark, class.odd_sets[block.ro.clone()].to_vec());
        Some(Self { class, pairs, dark, light, block, ce_of_lane })
    }

    /// The calls to the kernel that one colour needs: the row pairs that share their seeds.
    pub fn calls(&self, colour: Colour) -> Vec<Vec<&RowPair>> {
        let seeded = |pair: &RowPair| if colour == Colour::Dark { pair.re } else { pair.ro };
        let mut pairs: Vec<&RowPair> = self.pairs.iter().collect();
        pairs.sort_by_key(|pair| seeded(pair));
        pairs.chunk_by(|a, b| seeded(a) == seeded(b)).map(<[_]>::to_vec).collect()
    }

    /// The rows of one colour's queens on even columns.
    pub fn seed_rows(&self, colour: Colour, pair: &RowPair) -> Set {
        let rows = self.class.cell(self.index(pair, 0, 0)).rows.of(colour, self.class.size);
        if colour == Colour::Dark { rows.even } else { rows.odd }
    }

    /// The rows of one colour's queens on odd columns.
    pub fn grown_rows(&self, colour: Colour, pair: &RowPair) -> &GrownRows {
        match colour {
            Colour::Dark => &self.dark.grown[pair.ro - self.block.ro.start],
            Colour::Light => &self.light.grown[pair.re - self.block.re.start],
        }
    }

    pub fn index(&self, pair: &RowPair, lane: usize, co: usize) -> Index {
        Index { re: pair.re, ro: pair.ro, ce: self.ce_of_lane[lane], co }
    }
}

/// One colour of a tile.
pub struct Half<'a> {
    pub colour: Colour,
    /// Each lane's even columns.
    pub lanes: Vec<Set>,
    geometry: Geometry,
    splits: &'a Splits,
    /// For each odd row set (dark) or even row set (light) of the tile.
    grown: Vec<GrownRows>,
}

impl Half<'_> {
    pub fn side(&self) -> Side<'_> {
        Side { geometry: &self.geometry, splits: self.splits }
    }
}

/// The even lines that a colour takes when the dark queens take `even_sets[at]`.
fn own_even_lines(class: &Class, at: usize, colour: Colour) -> Set {
    Lines { even: class.even_sets[at], odd: 0 }.of(colour, class.size).even
}

/// The row pairs that have a lane whose best odd columns pass the bound.
fn live_pairs<V: Vectors>(class: &Class, prepared: &Prepared, block: &Block) -> Vec<RowPair> {
    let (even, odd) =
        (&prepared.even_moments, &prepared.odd_moments[..class.odd_limit(block.re.end - 1)]);
    let best_of =
        |&even| odd.iter().fold(Slack::NONE, |best, &odd| best.max(Slack::new(even, odd)));
    let best: Vec<Slack> = even[block.ce.clone()].iter().map(best_of).collect();
    let pair = |(re, ro)| {
        let rows = Slack::new(even[class.even_rows(re)], odd[ro]);
        let live = (0..block.kept_ce(class, re).len()).filter(|&at| rows.admits(best[at]));
        RowPair { re, ro, lanes: live.map(|at| 1 << lane_of::<V>(at)).sum() }
    };
    block.row_pairs(class).map(pair).filter(|pair| pair.lanes != 0).collect()
}

/// The lane of a tile's `at`-th choice of even columns. Neighbours have lists of like length, and
/// folding cannot move placements from one block of a vector to another, so the blocks take turns.
/// They take two each, since a set's complement may follow it.
fn lane_of<V: Vectors>(at: usize) -> usize {
    let blocks = V::BYTES / V::REACH;
    at / 2 % blocks * V::REACH + at / 2 / blocks * 2 + at % 2
}
