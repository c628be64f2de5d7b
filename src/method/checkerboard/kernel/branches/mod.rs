//! Branch: where many targets have a row in common in their tails, place that row's queen for them all.
//!
//! The tail of three rows makes hundreds of tests for each placement and target. But a placement has only
//! one to three safe squares in a row. So for each free column, this sifts out the placements that leave
//! that square safe, a *branch*, and counts only two rows on those. That takes several times fewer tests.
//!
//! Sifting and transposing a branch cost as much as a few targets' tails, and a *fork* of targets shares
//! that. `forks.rs` finds them, and `prices.rs` tells which ones pay. A branch is never stored: it goes from
//! `sieve.rs` to `two_rows.rs` in the cache. Start at [`Branches::count`].

pub mod agenda;
pub mod forks;
pub mod prices;
pub mod sieve;
pub mod two_rows;

use super::lists::deal::Lanes;
use super::pulse::Pulse;
use super::request::ColourLayout;
use super::shapes::splits::Head;
use super::tables::Tables;
use super::tail::planes::{Planes, transpose};
use super::tail::stack::Stock;
use crate::bits::ones;
use crate::method::checkerboard::cells::cell::Set;
use crate::method::checkerboard::cells::frame::MAX_WIDTH;
use crate::method::unit::Halt;
use crate::simd::Vectors;
use agenda::Agenda;
use forks::Fork;
use sieve::{Part, SWEEP, Sieve};
use two_rows::{RowSlots, TwoRows};

/// The scratch memory of the branches.
pub struct Branches<V: Vectors> {
    vectors: V,
    sieve: Sieve,
    agenda: Agenda,
    slots: Box<RowSlots>,
}

/// A complete head, and its list.
pub struct Trunk<'a> {
    pub layout: ColourLayout<'a>,
    pub head: &'a Head,
    pub lanes: Lanes<'a>,
    pub placements: usize,
}

impl<V: Vectors> Branches<V> {
    pub const BYTES: usize = Sieve::BYTES + Agenda::BYTES + size_of::<RowSlots>();

    pub fn new(vectors: V) -> Self {
        Self { vectors, sieve: Sieve::new(), agenda: Agenda::new(), slots: RowSlots::new() }
    }

    /// Adds the tails of one head to the tables of the forks' targets.
    pub fn count(
        &mut self,
        trunk: &Trunk,
        forks: &mut [Fork],
        planes: &mut Planes<V>,
        tables: &mut Tables<V>,
        pulse: &mut Pulse,
    ) -> Result<(), Halt> {
        let limit = forks.iter().map(|fork| fork.limit).max().unwrap_or(0);
        let gaps = forks.iter().fold(0, |gaps, fork| gaps | fork.gaps);
        let free =
            self.agenda.sort(self.vectors, trunk.head, &trunk.layout.splits.tails, limit, gaps);
        for part in Part::all::<V>(trunk.placements) {
            let sifted = trunk.placements / part.of;
            for fork in forks.iter_mut().filter(|fork| trunk.head.first_strip < fork.limit) {
                let row = trunk.layout.geometry.grown_squares(fork.row);
                let open = free & row.open;
                let mut columns = [0; MAX_WIDTH];
                columns.iter_mut().zip(ones(open)).for_each(|(place, column)| *place = column);
                for sweep in columns[..open.count_ones() as usize].chunks(SWEEP) {
                    self.sieve.sift(self.vectors, &trunk.lanes, part, row, sweep);
                    for (at, &column) in sweep.iter().enumerate() {
                        fork.note_branch(sifted, self.sieve.placements(at));
                        self.count_branch(at, fork, column, free, planes, tables);
                    }
                    // A sweep is about as much work as growing the list, and so are two twigs.
                    pulse.add(sifted * (2 + fork.twigs.len()) / 2)?;
                }
            }
        }
        Ok(())
    }

    /// Counts the last sweep's branch `at`, whose queen is on `column`.
    fn count_branch(
        &mut self,
        at: usize,
        fork: &Fork,
        column: usize,
        free: Set,
        Planes { pass, slabs }: &mut Planes<V>,
        tables: &mut Tables<V>,
    ) {
        let (vectors, Self { sieve, agenda, slots, .. }) = (self.vectors, self);
        let (branch, mut has_more) = (sieve.branch(at), sieve.placements(at) > 0);
        let mut stock = Stock::new(vectors, &branch);
        while has_more {
            has_more = stock.take_long(pass);
            transpose(vectors, branch.words, pass, slabs);
            TwoRows { vectors, slabs, pass, fork, column, free, agenda, slots, tables }.count();
        }
    }
}
