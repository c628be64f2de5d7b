//! Cutting a unit, or a bundle of them, into pieces that fit one vector and the memory.

use super::prepared::Prepared;
use super::tile::{SeedGroup, Tile};
use crate::method::checkerboard::cells::class::Class;
use crate::method::checkerboard::cells::layout::{Block, Runs, SHORT_RUN};
use crate::method::unit::Route;

/// Some cells of a bundle.
pub struct Piece<'a> {
    pub block: Block,
    /// The work for them, unless all are empty.
    pub tile: Option<Tile<'a>>,
}

/// What a tile may take.
#[derive(Clone, Copy)]
pub struct TileLimit {
    pub lanes: usize,
    pub light_strips: usize,
}

/// All cells of a block, in as few pieces as the `limit` allows.
pub fn pieces<'a>(
    class: &'a Class,
    prepared: &'a Prepared,
    block: &Block,
    route: Route,
    limit: TileLimit,
) -> Vec<Piece<'a>> {
    let light_strips =
        |tile: &Tile| tile.groups(&tile.light).iter().map(SeedGroup::strips).sum::<usize>();
    let fits = |piece: &Piece| piece.tile.as_ref().map_or(0, light_strips) <= limit.light_strips;
    let piece = |block: Block| Piece { tile: Tile::new(class, prepared, &block, route), block };
    let cut_to_fit = |block: Block| {
        let in_parts = |parts| block.parts(class, parts).into_iter().map(piece).collect::<Vec<_>>();
        // Every budget has room for the thinnest parts.
        let fitting = (1..SHORT_RUN).map(in_parts).find(|pieces| pieces.iter().all(fits));
        fitting.unwrap_or_else(|| in_parts(SHORT_RUN))
    };
    block.tiles(limit.lanes).flat_map(cut_to_fit).collect()
}

impl Block {
    /// The block in so many parts or fewer, each with a part of the shorter of its runs of rows. The
    /// colour that loses some sharing by that is the one with less work.
    fn parts(&self, class: &Class, parts: usize) -> Vec<Self> {
        let runs = Runs::of(class);
        if runs.re < runs.ro {
            let len = self.re.len().div_ceil(parts);
            let part = |start| Self { re: start..self.re.end.min(start + len), ..self.clone() };
            self.re.clone().step_by(len).map(part).collect()
        } else {
            let part = |ro: &[usize]| Self { ro: ro.to_vec(), ..self.clone() };
            self.ro.chunks(self.ro.len().div_ceil(parts)).map(part).collect()
        }
    }

    /// The block, cut into pieces of at most `lanes` choices of `ce`.
    pub fn tiles(&self, lanes: usize) -> impl ExactSizeIterator<Item = Self> {
        let ce = self.ce.clone();
        ce.clone()
            .step_by(lanes)
            .map(move |start| Self { ce: start..ce.end.min(start + lanes), ..self.clone() })
    }
}
