//! Phase 3, continued: move the ends of the long lanes into the room that the short ones leave.
//!
//! The tail costs the same for a vacant place as for a placement, and the longest lane is two to
//! three times the mean. A *slice* is the rows that one vector of bits covers. The first slices stay
//! as they are. The rest is cut into up to four *layers* of equal depth, and the upper three move
//! down into lanes that have ended. The tail then hands their counts back with one permute a layer.

use fearless_simd::prelude::*;

use super::deal::Dealt;
use super::lanes::{MAX_LANES, VACANT, place_of};
use crate::bits::{low_bits, ones};
use crate::simd::{NO_BYTE, Vectors, load, vectorized};

/// The most layers that lie side by side.
pub const LAYERS: usize = 4;

/// The most slices in a layer.
pub const MAX_DEPTH: usize = 4;

/// Folding shortens lanes by at most this many slices, so only the last so many matter.
const WINDOW: usize = LAYERS * MAX_DEPTH;

/// The shape of a dealt list after folding.
pub struct Fold<V: Vectors> {
    /// The number of slices in which every placement is in its own lane.
    pub plain: usize,
    /// The number of slices after those, in which the layers lie side by side. It may be 0.
    pub depth: usize,
    /// For each layer and lane: the byte of its block that holds that part of it, if any.
    pub hosts: [V::u8s; LAYERS],
}

impl<V: Vectors> Fold<V> {
    pub fn slices(&self) -> usize {
        self.plain + self.depth
    }

    /// Folds the dealt placements into the fewest slices that it can.
    #[inline(never)]
    pub fn apply(vectors: V, dealt: &mut Dealt<V>) -> Self {
        vectorized!(vectors, {
            let longest =
                (0..V::BYTES).map(|lane| dealt.len(lane) as u32).max().unwrap_or(0) as usize;
            let slices = longest.div_ceil(V::COUNTED_BITS);
            let first = slices.saturating_sub(WINDOW);
            let mut occupied = [0; 2 * WINDOW];
            for slice in first..slices {
                occupied[slice - first] = dealt.longer_than(slice * V::COUNTED_BITS);
            }
            let layers = |plain: usize, depth: usize| -> [u64; LAYERS] {
                std::array::from_fn(|layer| {
                    occupied[(plain + layer * depth - first) % (2 * WINDOW)]
                })
            };

            for total in first + 1..slices {
                // Deeper layers waste more room, but four of them must reach the longest lane's end.
                for depth in (slices - total).div_ceil(LAYERS - 1)..=MAX_DEPTH.min(total - first) {
                    let (plain, layers) = (total - depth, layers(total - depth, depth));
                    if blocks::<V>().all(|block| {
                        layers.iter().map(|lanes| (lanes & block).count_ones()).sum::<u32>()
                            <= V::REACH as u32
                    }) {
                        return Self {
                            plain,
                            depth,
                            hosts: move_layers(vectors, dealt, plain, depth, layers),
                        };
                    }
                }
            }
            Self { plain: slices, depth: 0, hosts: [V::u8s::splat(vectors, 0); LAYERS] }
        })
    }
}

/// The lanes within each block that a permute can reach.
#[inline(always)]
fn blocks<V: Vectors>() -> impl Iterator<Item = u64> {
    (0..V::BYTES / V::REACH).map(|block| u64::MAX >> (64 - V::REACH) << (block * V::REACH))
}

/// `layers` has one bit for each lane that reaches into that layer. Returns [`Fold::hosts`].
#[inline(always)]
fn move_layers<V: Vectors>(
    vectors: V,
    dealt: &mut Dealt<V>,
    plain: usize,
    depth: usize,
    layers: [u64; LAYERS],
) -> [V::u8s; LAYERS] {
    let mut hosts = [[NO_BYTE; MAX_LANES]; LAYERS];
    let layer_words = depth * V::COUNTED_BITS * V::BYTES;
    let words = &mut dealt.rows((plain + LAYERS * depth) * V::COUNTED_BITS)
        [plain * V::COUNTED_BITS * V::BYTES..];
    let (lowest, upper) = words.split_at_mut(layer_words);
    let mut vacant = !layers[0] & u64::MAX >> (64 - V::BYTES);
    for (layer, rows) in (1..LAYERS).zip(upper.chunks_exact_mut(layer_words)) {
        for lane in ones(layers[layer]) {
            let host = (vacant & !low_bits(lane / V::REACH * V::REACH)).trailing_zeros() as usize
                % V::BYTES;
            vacant ^= 1 << host;
            hosts[layer][lane] = (host % V::REACH) as u8;
            let (from, to) = (place_of::<V>(lane) % V::BYTES, place_of::<V>(host) % V::BYTES);
            let slice_words = V::COUNTED_BITS * V::BYTES;
            for (source, target) in
                rows.chunks_exact_mut(slice_words).zip(lowest.chunks_exact_mut(slice_words))
            {
                for row in 0..V::COUNTED_BITS {
                    target[row * V::BYTES + to] =
                        std::mem::replace(&mut source[row * V::BYTES + from], VACANT);
                }
            }
        }
    }
    let own = V::u8s::from_fn(vectors, |lane| (lane % V::REACH) as u8);
    let mut hosts = hosts.map(|places| load(vectors, &places, 0));
    hosts[0] = V::mask8s::from_bitmask(vectors, layers[0]).select(own, hosts[0]);
    hosts
}
