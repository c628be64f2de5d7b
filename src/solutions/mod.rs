//! Listing the boards, lazily and in order, or just one of them.

mod any;
mod by_masks;
mod by_rows;

use std::iter::FusedIterator;
use std::task::Poll;

use crate::Error;
use crate::board::{Board, Size, Solution};
use crate::method::sparse::{Node, Walk};
use crate::simd::Backend;
use by_masks::ByMasks;
use by_rows::ByRows;

/// The next solution, the end of the search, or a pause.
type Advance = Poll<Option<Solution>>;

/// How many squares a search tries between two pauses: under a millisecond's worth.
const PATIENCE: u32 = 50_000;

/// The same for the nodes of a board with given queens or blocked squares.
const NODES_PER_PAUSE: u32 = 5_000;

/// Every solution of one size, in lexicographic order of the columns. See
/// [`solutions`](crate::solutions()), or [`Board::solutions`] for those of a board.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Solutions(Search);

#[derive(Clone, Debug)]
enum Search {
    Masks(Box<ByMasks>),
    Rows(ByRows),
    /// The sparse method's search, and the nodes that it has left until its next pause.
    Board(Box<Walk>, u32),
}

impl Solutions {
    pub(crate) fn new(size: Size) -> Self {
        Self(Search::Masks(Box::new(ByMasks::new(size))))
    }

    /// The same as [`solutions`](crate::solutions()), found by the slow solver of the textbooks.
    ///
    /// # Errors
    ///
    /// If `n` exceeds [`MAX_N`](crate::MAX_N).
    pub fn by_rows(n: usize) -> Result<Self, Error> {
        Ok(Self(Search::Rows(ByRows::new(Size::new(n)?))))
    }

    /// Like [`next`](Iterator::next), but returns [`Poll::Pending`] after about a millisecond
    /// without a find. On a large board the next solution can be seconds away, and this lets the
    /// caller show what it has, or stop. The next call goes on from there.
    pub fn search_briefly(&mut self) -> Poll<Option<Solution>> {
        match &mut self.0 {
            Search::Masks(search) => search.step(),
            Search::Rows(search) => search.step(),
            Search::Board(walk, patience) => {
                let step = walk.step(patience, Iterator::next);
                *patience = if step.is_pending() { NODES_PER_PAUSE } else { *patience };
                step.map(|found| found.then(|| walk.solution()))
            }
        }
    }
}

impl Board {
    /// Its solutions, found one at a time. Their order is fixed, but not lexicographic.
    pub fn solutions(&self) -> Solutions {
        let walk = Walk::new(self.n(), &Node::new(&self.open_squares()), Backend::best());
        Solutions(Search::Board(Box::new(walk), NODES_PER_PAUSE))
    }
}

impl Iterator for Solutions {
    type Item = Solution;

    fn next(&mut self) -> Option<Solution> {
        loop {
            if let Poll::Ready(found) = self.search_briefly() {
                return found;
            }
        }
    }
}

impl FusedIterator for Solutions {}
