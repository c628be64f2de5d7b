//! Listing the boards, lazily and in order, or just one of them.

mod any;
mod by_masks;
mod by_rows;
mod on_board;

use std::iter::FusedIterator;
use std::task::Poll;

use crate::Error;
use crate::board::{Board, Size, Solution};
use by_masks::ByMasks;
use by_rows::ByRows;
use on_board::OnBoard;

/// The next solution, the end of the search, or a pause.
type Advance = Poll<Option<Solution>>;

/// How many squares a search tries between two pauses: under a millisecond's worth.
const PATIENCE: u32 = 50_000;

/// Every solution of one size, in lexicographic order of the columns. See
/// [`solutions`](crate::solutions()), or [`Board::solutions`] for those of a board.
#[derive(Clone, Debug)]
#[must_use = "iterators are lazy"]
pub struct Solutions(Search);

#[derive(Clone, Debug)]
enum Search {
    Masks(Box<ByMasks>),
    Rows(ByRows),
    Board(Box<OnBoard>),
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
            Search::Board(search) => search.step(),
        }
    }
}

impl Board {
    /// Its solutions, found one at a time. Their order is fixed, but not lexicographic.
    pub fn solutions(&self) -> Solutions {
        Solutions(Search::Board(Box::new(OnBoard::new(self))))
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
