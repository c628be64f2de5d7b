//! Joining neighbouring units.
//!
//! Neighbours differ only in their longer run of rows. Joined, they give the calls of the colour with more
//! queens more targets, so that more of those share each list. To join the shorter runs too gains nothing.

use super::prepared::Prepared;
use super::tile::{RowPair, Tile};
use crate::board::Size;
use crate::method::checkerboard::cells::class::Class;
use crate::method::checkerboard::cells::layout::Block;
use crate::method::checkerboard::cost;
use crate::method::unit::Route;
use crate::simd::Vectors;

/// The units that a bundle of any class may have. On larger boards, the tables of eight lose more in the cache than they gain.
pub fn usual_units(size: Size) -> usize {
    if size.get() <= 22 { 8 } else { 4 }
}

/// The most units in a bundle. Where one colour has nearly all the work, its lists outweigh its tables.
pub fn most_units(class: &Class) -> usize {
    if cost::balance(class) < 0.5 { 8 } else { usual_units(class.size) }
}

/// All cells of some neighbours, in tiles of one vector.
pub fn tiles<'a, V: Vectors>(
    class: &'a Class,
    prepared: &'a Prepared,
    blocks: &[Block],
    route: Route,
) -> impl Iterator<Item = Tile<'a>> + use<'a, V> {
    let (start, mut end, mut pairs) = (blocks[0].ce.start, 0, Vec::new());
    for (owner, block) in blocks.iter().enumerate() {
        // A run of `ce` ends early only where the symmetry keeps no more.
        assert!(block.ce.start == start, "only neighbours can be joined");
        end = block.ce.end.max(end);
        pairs.extend(block.row_pairs(class).map(|(re, ro)| RowPair { re, ro, owner, lanes: 0 }));
    }
    let tile = move |first| Tile::new(class, prepared, pairs.clone(), lanes::<V>(first), route);
    (start..end).step_by(V::BYTES).map(tile)
}

/// The `ce` of each lane, from the `first` on. The tail shares out its bytes only within each block of a vector, and
/// waits for the fullest. So the blocks take turns, in an order that follows no pattern of the sets.
fn lanes<V: Vectors>(first: usize) -> Vec<usize> {
    let blocks = V::BYTES / V::REACH;
    let ce = |lane: usize| {
        let (block, round) = (lane / V::REACH, lane % V::REACH);
        first + round * blocks + (block + round.count_ones() as usize) % blocks
    };
    (0..V::BYTES).map(ce).collect()
}
