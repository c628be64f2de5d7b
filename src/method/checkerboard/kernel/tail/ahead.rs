//! Read ahead: the lists and the tables outgrow the L2 cache, so the tail fetches what comes after it.
//!
//! Growing reads lists as fast as memory delivers them, so a prefetch there cannot help. The tail mostly
//! computes, and leaves the memory idle. So it prefetches for the next head and the next target. None of
//! this changes a count.

use super::orders::Orders;
use super::target::Target;
use crate::method::checkerboard::kernel::lists::stored::Lists;
use crate::method::checkerboard::kernel::shapes::splits::Head;
use crate::method::checkerboard::kernel::shapes::step::Step;
use crate::simd::{Cache, Vectors, vectorized};

/// The vectors that one short step fetches. That is mostly enough to have all lists by the tail's end.
const PIECE: usize = 8;

/// What is still to be fetched of the lists that a head grows from.
pub struct ReadAhead<'a, V: Vectors> {
    /// The rest of the present list.
    pieces: &'a [[V::u64s; PIECE]],
    /// The lists after it, as in [`Head::parents`].
    parents: &'a [(u8, u16)],
    /// Those that the head before has just read.
    cached: &'a [(u8, u16)],
    lists: &'a Lists<V>,
}

impl<'a, V: Vectors> ReadAhead<'a, V> {
    /// For the complete head that comes `next` after `head`, if there is one.
    pub fn new(lists: &'a Lists<V>, head: &'a Head, next: Option<&'a Head>) -> Self {
        let parents = next.map_or(&[][..], |next| &next.parents);
        Self { pieces: &[], parents, cached: &head.parents, lists }
    }

    /// Fetches one more piece, or turns to the next list.
    #[inline(always)]
    pub fn advance(&mut self, vectors: V) {
        if let Some(piece) = self.pieces.split_off_first() {
            vectors.prefetch(Cache::L2, piece);
        } else if let Some(&(_, parent)) = self.parents.split_off_last()
            && self.cached.iter().all(|&(_, cached)| cached != parent)
        {
            self.pieces = self.lists.all_of(self.cached.len() - 1, parent.into()).as_chunks().0;
        }
    }
}

/// The target after the present one, which will take the same steps.
#[derive(Clone, Copy)]
pub struct NextTarget<V: Vectors> {
    table: *const V::u8s,
    orders: *const Orders,
}

impl<V: Vectors> NextTarget<V> {
    #[inline(always)]
    pub fn new(target: &Target, strips: &[V::u8s]) -> Self {
        Self { table: strips[target.table.start..].as_ptr(), orders: target.orders.as_ptr() }
    }

    #[inline(always)]
    pub fn fetch(self, vectors: V, step: Step) {
        vectors.prefetch(Cache::L1, self.table.wrapping_add(step.strip()));
        vectors.prefetch(Cache::L1, self.orders.wrapping_add(step.tail()));
    }
}

/// Fetches what the tail's steps do not: a head's strips in the `table` of its first target, and the `next` head's steps.
#[inline(never)]
pub fn fetch_first<V: Vectors>(vectors: V, head: &Head, next: Option<&Head>, table: &[V::u8s]) {
    vectorized!(vectors, {
        for strip in head.steps.iter().map_while(|&step| table.get(Step(step).strip())) {
            vectors.prefetch(Cache::L2, strip);
        }
        for steps in next.map_or(&[][..], |next| next.steps.as_chunks::<{ Step::PER_VECTOR }>().0) {
            vectors.prefetch(Cache::L2, steps);
        }
    });
}
