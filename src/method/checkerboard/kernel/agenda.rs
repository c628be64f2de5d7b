//! A head's steps, sorted by how much work they are.
//!
//! In two steps of five, the paired rows rule out a third of the orders. A branch on that in the tail
//! would be mispredicted and cost more than it saves, so the tail runs over each kind in turn.

use super::super::cell::Set;
use super::super::frame::MAX_WIDTH;
use super::orders::has_gap;
use super::splits::{Head, Step};

/// The steps of one head, for each gap between paired rows that its targets have.
#[derive(Default)]
pub struct Agenda {
    by_gap: [Sorted; MAX_WIDTH],
}

/// Both kinds of steps, each by ascending rank.
#[derive(Default)]
struct Sorted {
    lists: [Vec<Step>; 2],
    lens: [usize; 2],
}

impl Agenda {
    /// Sorts the steps below the rank `limit` for one gap.
    #[inline(never)]
    pub fn sort(&mut self, head: &Head, tails: &[Set], limit: usize, gap: usize) {
        let Sorted { lists: [full, short], lens } = &mut self.by_gap[gap];
        if full.len() < head.steps.len() {
            full.resize(head.steps.len(), Step::default());
            short.resize(head.steps.len(), Step::default());
        }
        let (mut fulls, mut shorts) = (0, 0);
        for step in head.steps.iter().take_while(|step| usize::from(step.rank) < limit) {
            let is_short = usize::from(has_gap(tails[usize::from(step.tail)], gap));
            (full[fulls], short[shorts]) = (*step, *step);
            (fulls, shorts) = (fulls + (is_short ^ 1), shorts + is_short);
        }
        *lens = [fulls, shorts];
    }

    /// The steps with three groups of orders, and those with two.
    #[inline(always)]
    pub fn steps(&self, gap: usize) -> [&[Step]; 2] {
        let Sorted { lists: [full, short], lens } = &self.by_gap[gap];
        [&full[..lens[0]], &short[..lens[1]]]
    }
}
