//! The solutions of a board with given queens and blocked squares, by the sparse method's search.

use super::Advance;
use crate::board::{Board, Solution};
use crate::method::sparse::{Node, Rules, Walk};
use crate::simd::Backend;

/// The nodes between two pauses: about a millisecond's worth.
const PATIENCE: u32 = 5_000;

#[derive(Clone, Debug)]
pub struct OnBoard {
    rules: Rules,
    walk: Walk,
    patience: u32,
}

impl OnBoard {
    pub fn new(board: &Board) -> Self {
        let rules = Rules::new(board.n());
        let walk = Walk::new(&rules, &Node::new(&board.open_squares()), Backend::best());
        Self { rules, walk, patience: PATIENCE }
    }

    pub fn step(&mut self) -> Advance {
        let step = self.walk.step(&self.rules, &mut self.patience);
        if step.is_pending() {
            self.patience = PATIENCE;
        }
        step.map(|found| found.then(|| Solution::from_search(self.rules.n(), self.walk.queens)))
    }
}
