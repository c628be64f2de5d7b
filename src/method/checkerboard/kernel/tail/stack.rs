//! Stack: share out the bytes of the tail's vectors among the lanes.
//!
//! Plainly, each lane has its own byte, and the tail goes on until the longest lane ends. But a vacant
//! place costs as much as a placement, and the longest lane is two to three times the mean. So the
//! bytes are handed out anew for each *tier* of a few plies: the lanes with the most placements left
//! get up to four, and the shortest none. The tail hands the counts back with one permute a layer.
//! A short list is not worth many permutes, so its first tier leaves each lane in its own byte.

use fearless_simd::prelude::*;

use crate::method::checkerboard::kernel::lists::deal::Lanes;
use crate::method::checkerboard::kernel::shapes::geometry::MAX_LANES;
use crate::simd::{NO_BYTE, Vectors, load, store, vectorized};

/// The most piles that one lane has in a tier.
pub const LAYERS: usize = 4;

/// The most piles in each tier if both tiers of a pass are shared out. A fourth costs more than it saves.
pub const SHARED_LAYERS: usize = 3;

/// The most plies in the second tier of a pass.
pub const MAX_SHALLOW: usize = 2;

/// The most plies of a tier in which each lane has its own byte.
pub const MAX_OWN: usize = 3;

/// Room for writing all layers from any byte on.
const PILES: usize = MAX_LANES + LAYERS;

/// The most plies in a pass of any instruction set.
pub const MAX_PLIES: usize = 6;

/// The most plies in a pass. The slots of more would overflow the L1 cache.
pub const fn max_plies<V: Vectors>() -> usize {
    if V::COUNTED_BITS == 8 { 5 } else { MAX_PLIES }
}

/// The plies in a *long* pass. The tail of two rows has so few slots that they fit the L1 cache.
pub const fn long_plies<V: Vectors>() -> usize {
    2 * max_plies::<V>()
}

/// Some plies, throughout which each byte holds one *pile*: consecutive cards of one lane.
pub struct Tier<V: Vectors> {
    /// The number of plies. It may be 0.
    pub depth: usize,
    /// Whether each lane has just its own byte, so that there are no `seats`.
    pub is_own: bool,
    /// For each layer and lane: the byte of its block that holds that pile, if it has one.
    pub seats: [V::u8s; LAYERS],
    /// For each byte: the offset of its pile among the dealt words.
    starts: [u32; PILES],
    /// For each byte: where the pile's lane ends, and has a vacant card.
    ends: [u32; PILES],
}

impl<V: Vectors> Tier<V> {
    fn new(vectors: V) -> Self {
        let seats = [V::u8s::splat(vectors, NO_BYTE); LAYERS];
        Self { depth: 0, is_own: false, seats, starts: [0; PILES], ends: [0; PILES] }
    }

    /// The offset of each byte's card in one of the tier's plies.
    #[inline(always)]
    fn cards(&self, ply: usize) -> [u32; MAX_LANES] {
        let mut cards = [0; MAX_LANES];
        for (byte, card) in cards.iter_mut().enumerate().take(V::BYTES) {
            *card = (self.starts[byte] + (ply * V::COUNTED_BITS) as u32).min(self.ends[byte]);
        }
        cards
    }
}

/// The plies that the tail works on at once: a deep tier, and a shallow one for the rest.
pub struct Pass<V: Vectors>(pub [Tier<V>; 2]);

impl<V: Vectors> Pass<V> {
    pub fn new(vectors: V) -> Self {
        Self([Tier::new(vectors), Tier::new(vectors)])
    }

    #[inline(always)]
    pub fn plies(&self) -> usize {
        self.0[0].depth + self.0[1].depth
    }

    /// The offset of each byte's card in a ply.
    #[inline(always)]
    pub fn cards(&self, ply: usize) -> [u32; MAX_LANES] {
        let [deep, shallow] = &self.0;
        match ply.checked_sub(deep.depth) {
            Some(ply) => shallow.cards(ply),
            None => deep.cards(ply),
        }
    }
}

/// The dealt placements that no pass has taken yet.
pub struct Stock<'a, V> {
    vectors: V,
    next: [u32; MAX_LANES],
    ends: &'a [u32; MAX_LANES],
}

impl<'a, V: Vectors> Stock<'a, V> {
    pub fn new(vectors: V, lanes: &Lanes<'a>) -> Self {
        Self { vectors, next: *lanes.starts, ends: lanes.ends }
    }

    /// Fills `pass` from the stock, which must not be empty. Returns whether anything is left.
    pub fn take(&mut self, pass: &mut Pass<V>) -> bool {
        self.take_at_most(max_plies::<V>(), pass)
    }

    /// Like [`Self::take`], but the pass may be a long one.
    pub fn take_long(&mut self, pass: &mut Pass<V>) -> bool {
        self.take_at_most(long_plies::<V>(), pass)
    }

    #[inline(never)]
    fn take_at_most(&mut self, plies: usize, pass: &mut Pass<V>) -> bool {
        vectorized!(self.vectors, {
            let [deep, shallow] = &mut pass.0;
            let (left, most) = (self.left(LAYERS), max_plies::<V>());
            let least = left.least_plies();
            debug_assert!(least > 0);
            shallow.depth = 0;
            if let Some((own, shared)) = left.short_shape(least) {
                // A short list: its lanes stay in their own bytes, and only the longest are shared out.
                self.fill_own(deep, own);
                if shared > 0 {
                    self.fill(shallow, &self.left(LAYERS), shared);
                }
                return false;
            } else if least <= most && left.fits(0, least) {
                // One tier takes all that is left, with no ply to spare.
                self.fill(deep, &left, least);
                return false;
            } else if plies > most && least > plies {
                self.fill(deep, &left, plies);
                return true;
            } else if least >= most + MAX_SHALLOW {
                // So much is left that a deep tier will be full, and another pass must follow.
                self.fill(deep, &left, most);
                return true;
            }
            // The end is near. A lane's last pile is half empty on average, so the last tier should be
            // shallow. A deep tier takes the bulk first, and the shallowest that holds the rest follows.
            let depth = (least - 1).clamp(1, most - 1);
            self.fill(deep, &Left { layers: SHARED_LAYERS, ..left }, depth);
            let left = self.left(SHARED_LAYERS);
            for depth in 0..=MAX_SHALLOW.min(most - depth) {
                if left.fits(0, depth) {
                    if depth > 0 {
                        self.fill(shallow, &left, depth);
                    }
                    return false;
                }
            }
            true
        })
    }

    /// Gives each lane its own byte of a tier, and takes that pile off the stock.
    #[inline(always)]
    fn fill_own(&mut self, tier: &mut Tier<V>, depth: usize) {
        for lane in 0..V::BYTES {
            (tier.starts[lane], tier.ends[lane]) = (self.next[lane], self.ends[lane]);
            self.next[lane] =
                (self.next[lane] + (depth * V::COUNTED_BITS) as u32).min(self.ends[lane]);
        }
        (tier.depth, tier.is_own) = (depth, true);
    }

    #[inline(always)]
    fn left(&self, layers: usize) -> Left<V> {
        let mut cards = [0; MAX_LANES];
        for (lane, cards) in cards.iter_mut().enumerate().take(V::BYTES) {
            let left = (self.ends[lane] - self.next[lane]).div_ceil(V::COUNTED_BITS as u32);
            *cards = left.min(u8::MAX.into()) as u8;
        }
        Left { vectors: self.vectors, cards, layers }
    }

    /// Gives the bytes of a tier to the lanes, and takes their piles off the stock.
    #[inline(always)]
    fn fill(&mut self, tier: &mut Tier<V>, left: &Left<V>, depth: usize) {
        let (vectors, pile) = (self.vectors, (depth * V::COUNTED_BITS) as u32);
        let layers = left.seated(depth).map(|lanes| V::mask8s::from_bitmask(vectors, lanes));
        let zero = V::u8s::splat(vectors, 0);
        let (mut piles, mut first_seats) = ([0u8; MAX_LANES], [0u8; MAX_LANES]);
        let count = layers.iter().fold(zero, |count, layer| layer.select(count + 1, count));
        store(count, &mut piles, 0);

        for block in (0..V::BYTES).step_by(V::REACH) {
            // A byte that no lane gets must still have a card to read. Its counts go nowhere.
            tier.ends[block..block + V::REACH].fill(0);
            let mut seat = 0;
            for lane in block..block + V::REACH {
                // Writing all layers spares a branch. The next lane writes over those not needed.
                let (next, end) = (self.next[lane], self.ends[lane]);
                let starts: [u32; LAYERS] = std::array::from_fn(|layer| next + layer as u32 * pile);
                tier.starts[block + seat..][..LAYERS].copy_from_slice(&starts);
                tier.ends[block + seat..][..LAYERS].fill(end);
                first_seats[lane] = seat as u8;
                seat += usize::from(piles[lane]);
            }
            debug_assert!(seat <= V::REACH);
        }
        for (lane, &piles) in piles.iter().enumerate().take(V::BYTES) {
            self.next[lane] = (self.next[lane] + u32::from(piles) * pile).min(self.ends[lane]);
        }
        let first_seats: V::u8s = load(vectors, &first_seats, 0);
        for (layer, (seats, lanes)) in tier.seats.iter_mut().zip(&layers).enumerate() {
            *seats = lanes.select(first_seats + layer as u8, zero + NO_BYTE);
        }
        (tier.depth, tier.is_own) = (depth, false);
    }
}

/// The cards that each lane has left. Any more than 255 are as good as endless.
struct Left<V> {
    vectors: V,
    cards: [u8; MAX_LANES],
    /// The most piles that a lane may get.
    layers: usize,
}

impl<V: Vectors> Left<V> {
    /// The plies that the fullest block would need if no place were wasted.
    #[inline(always)]
    fn least_plies(&self) -> usize {
        let sum = |block: &[u8]| block.iter().map(|&cards| u16::from(cards)).sum::<u16>();
        let blocks = self.cards[..V::BYTES].chunks_exact(V::REACH);
        usize::from(blocks.map(sum).max().unwrap_or(0)).div_ceil(V::REACH)
    }

    /// One bit for each lane that has more than so many cards.
    #[inline(always)]
    fn longer_than(&self, cards: usize) -> u64 {
        let left: V::u8s = load(self.vectors, &self.cards, 0);
        // LLVM can turn a caller's product into a GFNI instruction, which Bochs 2.7 gets wrong.
        #[cfg(bochs)]
        let cards = std::hint::black_box(cards);
        left.simd_gt(cards.min(u8::MAX.into()) as u8).to_bitmask()
    }

    /// For each layer, the lanes of `block` that need a pile in it to come down to `floor` cards.
    #[inline(always)]
    fn above(&self, floor: usize, depth: usize, block: u64) -> [u64; LAYERS] {
        let mut layers = [0; LAYERS];
        for (layer, lanes) in layers.iter_mut().enumerate() {
            let allowed = if layer < self.layers { block } else { 0 };
            *lanes = self.longer_than(floor + layer * depth) & allowed;
        }
        layers
    }

    /// Whether one tier can take all that lies above `floor` cards.
    #[inline(always)]
    fn fits(&self, floor: usize, depth: usize) -> bool {
        let layers = self.above(floor, depth, u64::MAX);
        self.longer_than(floor + self.layers * depth) == 0
            && blocks::<V>().all(|block| piles(layers.map(|lanes| lanes & block)) <= V::REACH)
    }

    /// The depths of an own tier and a shared one that take all of a short list in the `least` plies.
    #[inline(always)]
    fn short_shape(&self, least: usize) -> Option<(usize, usize)> {
        if least > MAX_OWN + 1 {
            return None;
        }
        for own in (least.saturating_sub(MAX_SHALLOW).max(1)..=least.min(MAX_OWN)).rev() {
            if self.fits(own, least - own) {
                return Some((own, least - own));
            }
        }
        None
    }

    /// For each layer, the lanes that get a pile in it: always those with the most cards left.
    #[inline(always)]
    fn seated(&self, depth: usize) -> [u64; LAYERS] {
        let longest: u8 = load::<V, V::u8s>(self.vectors, &self.cards, 0).reduce_max();
        let mut layers = [0; LAYERS];
        for block in blocks::<V>() {
            // The block's bytes can take all cards above some height, the floor, from its lanes. Bisect
            // for the lowest. Bytes that are then left over go to lanes that one card less would add.
            let mut floor = 0;
            if piles(self.above(0, depth, block)) > V::REACH {
                for step in (0..=longest.ilog2()).rev().map(|bit| 1 << bit) {
                    floor += step
                        * usize::from(piles(self.above(floor + step, depth, block)) > V::REACH);
                }
                floor += 1;
            }
            let sure = self.above(floor, depth, block);
            let next = self.above(floor.saturating_sub(1), depth, block);
            let mut spare = V::REACH - piles(sure);
            for layer in 0..LAYERS {
                let mut unserved = next[layer] & !sure[layer];
                while spare > 0 && unserved != 0 {
                    (unserved, spare) = (unserved & (unserved - 1), spare - 1);
                }
                layers[layer] |= next[layer] ^ unserved;
            }
        }
        layers
    }
}

#[inline(always)]
fn piles(layers: [u64; LAYERS]) -> usize {
    layers.iter().map(|lanes| lanes.count_ones() as usize).sum()
}

/// The lanes within each block that a permute can reach.
#[inline(always)]
fn blocks<V: Vectors>() -> impl Iterator<Item = u64> {
    let first = u64::MAX >> (MAX_LANES - V::REACH);
    (0..V::BYTES / V::REACH).map(move |block| first << (block * V::REACH))
}
