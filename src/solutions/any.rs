//! One solution of a board, whichever is found first.
//!
//! One early choice can send a search into a vast part of its tree that has no solution. So a *scout*
//! searches in a random order, and starts again whenever it has used up a limit, which grows. On a board
//! without a solution all that is wasted, so it takes turns with a search that never starts again.

use std::task::Poll;

use crate::board::{Board, Solution};
use crate::method::sparse::{Node, Walk};
use crate::simd::Backend;

/// The nodes of the scout's first try. Each further one gets an eighth more.
const FIRST_LIMIT: u32 = 500;

/// The steady search gets this many nodes for each of the scout's.
const STEADY_SHARE: u32 = 2;

impl Board {
    /// One of its solutions, or `None` if it has none. This is always the same one, but mostly not the
    /// first of [`solutions`](Self::solutions), which can take far longer to find.
    ///
    /// ```
    /// let solution = queens::Board::new(58)?.queen(1, 19)?.any_solution();
    /// assert_eq!(solution.unwrap().columns().nth(1), Some(19));
    /// # Ok::<(), queens::Error>(())
    /// ```
    pub fn any_solution(&self) -> Option<Solution> {
        let root = Node::new(&self.open_squares());
        let [mut scout, mut steady] = [(); 2].map(|()| Walk::new(self.n(), &root, Backend::best()));
        let (mut rng, mut limit) = (fastrand::Rng::with_seed(0), FIRST_LIMIT);
        loop {
            scout.restart(&root);
            if let Poll::Ready(found) = scout.step(&mut { limit }, |it| it.next_at_random(&mut rng))
            {
                return found.then(|| scout.solution());
            }
            let mut patience = limit.saturating_mul(STEADY_SHARE);
            if let Poll::Ready(found) = steady.step(&mut patience, Iterator::next) {
                return found.then(|| steady.solution());
            }
            limit = limit.saturating_add(limit / 8);
        }
    }
}
