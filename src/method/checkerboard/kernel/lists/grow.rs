//! Grow: add one row's queen to every placement, keeping one list for each set of odd columns.
//!
//! Plainly, each placement tries each free column. Here each new list filters its parents' lists
//! against one square, a vector at a time, and deals what is left straight into the lanes. Targets that
//! start with the same rows share the lists, and the last level is grown one head at a time, to be used
//! from the cache.

use fearless_simd::prelude::*;

use super::deal::Dealt;
use super::prune::Pruner;
use super::room::Stop;
use super::stored::{BURST, Lists};
use crate::method::checkerboard::kernel::shapes::geometry::RowSquares;
use crate::method::checkerboard::kernel::shapes::splits::Head;
use crate::simd::{Cache, Vectors, vectorized};

/// How many bursts ahead a list is prefetched. Long lists come from main memory.
const LEAD: usize = 32;

/// Deals the placements of one head, which grow from its parents' `lists` by a queen on `row`.
#[inline(never)]
pub fn grow_head<V: Vectors>(
    vectors: V,
    lists: &Lists<V>,
    head: &Head,
    row: &RowSquares,
    dealt: &mut Dealt<V>,
) {
    let level = head.parents.len() - 1;
    vectorized!(vectors, {
        let longest = |&(_, parent): &(u8, u16)| lists.get(level, parent.into()).longest;
        dealt.open(head.parents.iter().map(longest).sum());
        for &(column, parent) in &head.parents {
            if row.open >> column & 1 == 0 {
                continue;
            }
            let (list, square) =
                (lists.get(level, parent.into()), row.diagonals[usize::from(column)]);
            debug_assert!(square != 0, "it would be safe in a vacant place");
            let square = V::u64s::splat(vectors, square);
            for (burst, &lane) in list.bursts.iter().zip(list.burst_lanes) {
                vectors.prefetch(Cache::L1, std::ptr::from_ref(burst).wrapping_add(LEAD));
                dealt.deal_to(lane, with_queen::<V, _>(burst, square));
            }
            let (bursts, rest) = list.singles.as_chunks::<BURST>();
            let (lanes, rest_lanes) = list.single_lanes.as_chunks();
            for (burst, lanes) in bursts.iter().zip(lanes) {
                vectors.prefetch(Cache::L1, std::ptr::from_ref(burst).wrapping_add(LEAD));
                dealt.deal(lanes, with_queen::<V, _>(burst, square));
            }
            for (&placements, &lane) in rest.iter().zip(rest_lanes) {
                dealt.deal(&[lane], with_queen::<V, _>(&[placements], square));
            }
        }
        dealt.close();
    });
}

/// Grows one head's list and stores it. Returns the number of placements that were dealt.
#[inline(never)]
pub fn store_head<V: Vectors>(
    vectors: V,
    lists: &mut Lists<V>,
    head: &Head,
    row: &RowSquares,
    dealt: &mut Dealt<V>,
    pruner: &mut Pruner,
) -> Result<usize, Stop> {
    grow_head(vectors, lists, head, row, dealt);
    let grown = dealt.placements();
    pruner.prune_if_it_pays(vectors, dealt, head.free);
    vectorized!(vectors, lists.push(vectors, dealt)).map(|()| grown)
}

/// Each vector with a queen on `square`, and one bit for each placement in which she is safe.
#[inline(always)]
fn with_queen<V: Vectors, const N: usize>(
    burst: &[V::u64s; N],
    square: V::u64s,
) -> [(V::u64s, u64); N] {
    let mut offers = [(square, 0); N];
    for (offer, &placements) in offers.iter_mut().zip(burst) {
        *offer = (placements | square, (placements & square).simd_eq(0).to_bitmask());
    }
    offers
}
