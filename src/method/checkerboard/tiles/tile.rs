//! A tile: some choices of rows and one vector of even columns, with all odd columns.

use std::ops::Range;

use super::prepared::{Prepared, TableShape};
use crate::method::checkerboard::cells::bound::Slack;
use crate::method::checkerboard::cells::cell::{Colour, Lines, Set};
use crate::method::checkerboard::cells::class::{Class, Index};
use crate::method::checkerboard::cells::frame::Frame;
use crate::method::checkerboard::cells::layout::Runs;
use crate::method::checkerboard::kernel::request::ColourLayout;
use crate::method::checkerboard::kernel::shapes::geometry::Geometry;
use crate::method::unit::Route;

/// One choice of rows.
#[derive(Clone, Copy)]
pub struct RowPair {
    pub re: usize,
    pub ro: usize,
    /// The position of its unit in the bundle.
    pub owner: usize,
    /// One bit for each lane that the symmetries keep and the bound does not rule out.
    pub lanes: u64,
}

/// One colour's rows in the frame. Row pairs that agree in these share that colour's table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OwnRows {
    /// Those of its queens on even columns.
    pub seeded: Set,
    /// Those of its queens on odd columns.
    pub grown: Set,
}

/// Some cells of a bundle, and the work that they need.
#[derive(Clone)]
pub struct Tile<'a> {
    pub class: &'a Class,
    pub pairs: Vec<RowPair>,
    pub dark: TileColour<'a>,
    pub light: TileColour<'a>,
    /// That of each lane. Some may lie beyond the class's last.
    ce: Vec<usize>,
}

impl<'a> Tile<'a> {
    /// Lays out the kept cells of some row `pairs`, and finds their lanes.
    pub fn new(
        class: &'a Class,
        prepared: &'a Prepared,
        mut pairs: Vec<RowPair>,
        ce: Vec<usize>,
        route: Route,
    ) -> Self {
        // A lane is live if its best odd columns pass the bound.
        let kept_co = pairs.iter().map(|pair| class.co_limit(pair.re)).max().unwrap_or(0);
        let best_of = |&ce: &usize| {
            let kept_co = if ce < class.columns.even.len() { 0..kept_co } else { 0..0 };
            kept_co.map(|co| prepared.columns.slack(ce, co)).fold(Slack::NONE, Slack::max)
        };
        let best: Vec<Slack> = ce.iter().map(best_of).collect();
        for RowPair { re, ro, lanes, .. } in &mut pairs {
            let (rows, limit) = (prepared.rows.slack(*re, *ro), class.ce_limit(*re));
            let is_live = |&lane: &usize| ce[lane] < limit && rows.admits(best[lane]);
            *lanes = (0..ce.len()).filter(is_live).map(|lane| 1 << lane).sum();
        }
        let [dark, light] = [Colour::Dark, Colour::Light].map(|colour| {
            let (geometry, shape) =
                (Geometry::new(&class.squares, colour, route), prepared.shape(colour));
            let dark = ce.iter().map(|&ce| class.columns.even.get(ce).copied().unwrap_or(0));
            let lanes = dark.map(|dark| own_even_lines(class, dark, colour)).collect();
            TileColour { colour, lanes, shape, class, geometry }
        });
        Self { class, pairs, dark, light, ce }
    }

    /// Whether the bound rules out all its cells.
    pub fn is_empty(&self) -> bool {
        self.pairs.iter().all(|pair| pair.lanes == 0)
    }

    /// The tile in as few equal parts as have no more `light_strips`, or else in the thinnest. It is cut across its shorter run of
    /// rows, so the colour that loses some sharing is the one with less work.
    pub fn cut_to_fit(mut self, light_strips: usize) -> Vec<Self> {
        let runs = Runs::of(self.class);
        let across = |pair: &RowPair| if runs.is_ro_longer() { pair.re } else { pair.ro };
        let mut pairs = std::mem::take(&mut self.pairs);
        pairs.sort_by_key(across);
        let slices: Vec<&[RowPair]> = pairs.chunk_by(|a, b| across(a) == across(b)).collect();
        let in_parts = |parts: usize| -> Vec<Self> {
            let part = |slices: &[&[RowPair]]| Self { pairs: slices.concat(), ..self.clone() };
            slices.chunks(slices.len().div_ceil(parts).max(1)).map(part).collect()
        };
        let fits = |part: &Self| {
            part.groups(&part.light).iter().map(SeedGroup::strips).sum::<usize>() <= light_strips
        };
        let fitting = (1..slices.len()).map(in_parts).find(|parts| parts.iter().all(fits));
        fitting.unwrap_or_else(|| in_parts(usize::MAX))
    }

    /// The sum of the weights of a row pair's cells, the empty ones included.
    pub fn census(&self, &RowPair { re, ro, .. }: &RowPair) -> u64 {
        let of_run = |co: &Range<usize>| {
            let kept = self.ce.iter().filter(|&&ce| ce < self.class.ce_limit(re));
            let weights = kept.map(|&ce| self.class.weight(Index { re, ro, ce, co: co.start }));
            co.len() as u64 * weights.sum::<u64>()
        };
        self.class.co_runs(re).iter().map(of_run).sum()
    }

    /// The row pairs that have a lane, in groups that each need one call to the kernel for one colour.
    pub fn groups(&self, own: &TileColour) -> Vec<SeedGroup<'_>> {
        let live = self.pairs.iter().filter(|pair| pair.lanes != 0);
        let mut pairs: Vec<_> = live.map(|pair| (own.rows(pair), pair)).collect();
        pairs.sort_by_key(|&(rows, _)| rows);
        let group = |sharers: &[(OwnRows, _)]| {
            let pairs: Vec<&RowPair> = sharers.iter().map(|&(_, pair)| pair).collect();
            let mut tables: Vec<_> =
                sharers.iter().map(|&(rows, pair)| (rows, own.shape.lens[pair.re])).collect();
            tables.dedup();
            let lanes = pairs.iter().fold(0, |lanes, pair| lanes | pair.lanes);
            SeedGroup { seed_rows: sharers[0].0.seeded, lanes, tables, pairs }
        };
        pairs.chunk_by(|a, b| a.0.seeded == b.0.seeded).map(group).collect()
    }

    pub fn index(&self, pair: &RowPair, lane: usize, co: usize) -> Index {
        Index { re: pair.re, ro: pair.ro, ce: self.ce[lane], co }
    }
}

/// The row pairs that share one colour's seeds.
pub struct SeedGroup<'a> {
    pub seed_rows: Set,
    pub pairs: Vec<&'a RowPair>,
    /// The lanes that any of them needs.
    pub lanes: u64,
    /// The tables that they need, with their lengths.
    pub tables: Vec<(OwnRows, usize)>,
}

impl SeedGroup<'_> {
    /// The length of all its tables.
    pub fn strips(&self) -> usize {
        self.tables.iter().map(|&(_, len)| len).sum()
    }
}

/// What the kernel needs for one colour of a tile.
#[derive(Clone)]
pub struct TileColour<'a> {
    pub colour: Colour,
    /// Each lane's even columns.
    pub lanes: Vec<Set>,
    pub shape: &'a TableShape,
    class: &'a Class,
    geometry: Geometry,
}

impl TileColour<'_> {
    pub fn layout(&self) -> ColourLayout<'_> {
        ColourLayout { geometry: &self.geometry, splits: &self.shape.splits }
    }

    pub fn rows(&self, pair: &RowPair) -> OwnRows {
        let Self { class, colour, .. } = *self;
        let even = own_even_lines(class, class.rows.even[pair.re], colour);
        let odd = Frame::new(class.size).place(class.rows.odd[pair.ro].of(colour, class.size));
        match colour {
            Colour::Dark => OwnRows { seeded: even, grown: odd },
            Colour::Light => OwnRows { seeded: odd, grown: even },
        }
    }
}

/// The even lines that a colour takes when the dark queens take `dark`.
fn own_even_lines(class: &Class, dark: Set, colour: Colour) -> Set {
    Lines { even: dark, odd: 0 }.of(colour, class.size).even
}
