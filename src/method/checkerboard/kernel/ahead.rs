//! Read ahead: the lists and the tables outgrow the L2 cache, so the tail fetches what comes after it.
//!
//! Growing is bound by the bandwidth of memory, which no prefetch of its own can raise. The tail is bound
//! by arithmetic, and leaves that bandwidth idle. None of this changes a count.

use super::lists::Lists;
use super::orders::Group;
use super::request::Request;
use super::splits::{Head, MAX_TAIL};
use super::step::Step;
use super::table::Row;
use crate::simd::{Cache, Vectors, vectorized};

/// The vectors that one step fetches. At this rate a tail mostly outlasts the lists.
const PIECE: usize = 4;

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
            self.pieces =
                self.lists.get(self.cached.len() - 1, parent.into()).vectors.as_chunks().0;
        }
    }
}

/// The target after the present one, which will take the same steps.
#[derive(Clone, Copy)]
pub struct NextTarget<V: Vectors> {
    table: *const Row<V>,
    groups: *const [Group; MAX_TAIL],
}

impl<V: Vectors> NextTarget<V> {
    #[inline(always)]
    pub fn new(target: &Request, tables: &[Row<V>]) -> Self {
        Self { table: tables[target.table.start..].as_ptr(), groups: target.tail.groups.as_ptr() }
    }

    #[inline(always)]
    pub fn fetch(self, vectors: V, step: Step) {
        vectors.prefetch(Cache::L2, self.table.wrapping_add(step.rank()));
        vectors.prefetch(Cache::L1, self.groups.wrapping_add(step.tail()));
    }
}

/// Fetches what no step does: a head's rows in the `table` of its first target, and the `next` head's steps.
#[inline(never)]
pub fn fetch_first<V: Vectors>(vectors: V, head: &Head, next: Option<&Head>, table: &[Row<V>]) {
    vectorized!(vectors, {
        for row in head.steps.iter().map_while(|&step| table.get(Step(step).rank())) {
            vectors.prefetch(Cache::L2, row);
        }
        for steps in next.map_or(&[][..], |next| next.steps.as_chunks::<{ Step::PER_VECTOR }>().0) {
            vectors.prefetch(Cache::L2, steps);
        }
    });
}
