//! The search below one node, with an explicit stack so that it can pause.

use std::task::Poll;

use super::node::{Branch, Node, Outcome, Rules};
use crate::board::{MAX_BOARD_N, Solution};
use crate::simd::{Backend, Vectors, vectorized, with_vectors};

#[derive(Clone, Debug)]
pub struct Walk {
    rules: Rules,
    backend: Backend,
    /// One for each open branch, and then the one at work.
    nodes: Vec<Node>,
    /// The squares that are left in each, and how many it had.
    branches: Vec<(Branch, usize)>,
    is_at_start: bool,
    /// Each row's column in the last solution, for the rows that were open at the start.
    queens: [u8; MAX_BOARD_N],
}

impl Walk {
    pub fn new(n: usize, start: &Node, backend: Backend) -> Self {
        let (rules, nodes) = (Rules::new(n), vec![*start; n + 1]);
        Self { rules, backend, nodes, branches: Vec::new(), is_at_start: true, queens: [0; _] }
    }

    pub fn restart(&mut self, start: &Node) {
        (self.nodes[0], self.is_at_start) = (*start, true);
        self.branches.clear();
    }

    /// Goes on to the next solution and tells whether there is one, or pauses when `patience` is used
    /// up. Each node takes one of that. `next` takes a square from a branch.
    pub fn step(
        &mut self,
        patience: &mut u32,
        next: impl FnMut(&mut Branch) -> Option<(usize, usize)>,
    ) -> Poll<bool> {
        with_vectors!(self.backend, vectors => vectorized!(vectors, self.advance(vectors, patience, next)))
    }

    /// The solution that it has just found, if it started from the root.
    pub fn solution(&self) -> Solution {
        Solution::from_search(self.rules.n(), self.queens)
    }

    #[inline(always)]
    fn advance<V: Vectors>(
        &mut self,
        vectors: V,
        patience: &mut u32,
        mut next: impl FnMut(&mut Branch) -> Option<(usize, usize)>,
    ) -> Poll<bool> {
        while *patience > 0 {
            let depth = self.branches.len();
            if let Some((branch, _)) = self.branches.last_mut() {
                let Some((row, column)) = next(branch) else {
                    self.branches.pop();
                    continue;
                };
                let [parent, child, ..] = &mut self.nodes[depth - 1..] else {
                    unreachable!("each branch fills a row")
                };
                self.rules.place(vectors, parent, (row, column), child);
                self.queens[row] = column as u8;
            } else if !std::mem::take(&mut self.is_at_start) {
                return Poll::Ready(false);
            }
            *patience -= 1;
            match self.rules.settle(vectors, &mut self.nodes[depth], &mut self.queens) {
                Outcome::Dead => {}
                Outcome::Solved => return Poll::Ready(true),
                Outcome::Branch(branch) => self.branches.push((branch, branch.left())),
            }
        }
        Poll::Pending
    }

    /// The share that is done, if all squares of a branch cost the same.
    pub fn share_done(&self) -> f64 {
        let within = |below, &(branch, all): &(Branch, usize)| {
            ((all - branch.left()).saturating_sub(1) as f64 + below) / all as f64
        };
        self.branches.iter().rev().fold(0.0, within)
    }
}
