//! A tile: some even rows, some odd rows and one vector of even columns, with all odd columns.

use super::prepared::{Prepared, TableShape};
use crate::method::checkerboard::cells::bound::Slack;
use crate::method::checkerboard::cells::cell::{Colour, Lines, Set};
use crate::method::checkerboard::cells::class::{Class, Index};
use crate::method::checkerboard::cells::frame::Frame;
use crate::method::checkerboard::cells::layout::Block;
use crate::method::checkerboard::kernel::request::ColourLayout;
use crate::method::checkerboard::kernel::shapes::geometry::Geometry;
use crate::method::unit::Route;

/// One choice of rows.
pub struct RowPair {
    pub re: usize,
    pub ro: usize,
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

/// The work that a tile needs.
pub struct Tile<'a> {
    pub class: &'a Class,
    pub pairs: Vec<RowPair>,
    pub dark: TileColour<'a>,
    pub light: TileColour<'a>,
    /// The `ce` of lane 0.
    first_ce: usize,
}

impl<'a> Tile<'a> {
    /// Lays out a block of at most one vector's lanes, or finds that all its cells are empty.
    pub fn new(
        class: &'a Class,
        prepared: &'a Prepared,
        block: &Block,
        route: Route,
    ) -> Option<Self> {
        let pairs = live_pairs(class, prepared, block);
        if pairs.is_empty() {
            return None;
        }
        let [dark, light] = [Colour::Dark, Colour::Light].map(|colour| {
            let geometry = Geometry::new(&class.squares, colour, route);
            let shape = prepared.shape(colour);
            let lanes = block
                .ce
                .clone()
                .map(|ce| own_even_lines(class, class.columns.even[ce], colour))
                .collect();
            TileColour { colour, lanes, shape, class, geometry }
        });
        Some(Self { class, pairs, dark, light, first_ce: block.ce.start })
    }

    /// The row pairs, in groups that each need one call to the kernel for one colour.
    pub fn groups(&self, own: &TileColour) -> Vec<SeedGroup<'_>> {
        let mut pairs: Vec<_> = self.pairs.iter().map(|pair| (own.rows(pair), pair)).collect();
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
        Index { re: pair.re, ro: pair.ro, ce: self.first_ce + lane, co }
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
        own_rows(self.class, pair, self.colour)
    }
}

fn own_rows(class: &Class, pair: &RowPair, colour: Colour) -> OwnRows {
    let even = own_even_lines(class, class.rows.even[pair.re], colour);
    let odd = Frame::new(class.size).place(class.rows.odd[pair.ro].of(colour, class.size));
    match colour {
        Colour::Dark => OwnRows { seeded: even, grown: odd },
        Colour::Light => OwnRows { seeded: odd, grown: even },
    }
}

/// The even lines that a colour takes when the dark queens take `dark`.
fn own_even_lines(class: &Class, dark: Set, colour: Colour) -> Set {
    Lines { even: dark, odd: 0 }.of(colour, class.size).even
}

/// The row pairs that have a lane whose best odd columns pass the bound.
fn live_pairs(class: &Class, prepared: &Prepared, block: &Block) -> Vec<RowPair> {
    let kept_co = 0..class.co_limit(block.re.end - 1);
    let best_of =
        |ce| kept_co.clone().map(|co| prepared.columns.slack(ce, co)).fold(Slack::NONE, Slack::max);
    let best: Vec<Slack> = block.ce.clone().map(best_of).collect();
    let pair = |(re, ro)| {
        let rows = prepared.rows.slack(re, ro);
        let live = (0..block.kept_ce(class, re).len()).filter(|&lane| rows.admits(best[lane]));
        RowPair { re, ro, lanes: live.map(|lane| 1 << lane).sum() }
    };
    block.row_pairs(class).map(pair).filter(|pair| pair.lanes != 0).collect()
}
