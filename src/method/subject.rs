//! What is being counted.

use std::fmt;

use super::Method;
use super::backtrack::{Backtrack, split_rows};
use super::checkerboard::Checkerboard;
use super::sparse::Sparse;
use super::textbook::{Textbook, count_by_permutation, count_by_rows};
use super::unit::{Plan, Stratum};
use crate::board::{Board, MAX_N, Size};
use crate::{Error, published};

/// What is being counted: the board, the method, and the version of the method's plan. It fixes
/// the meaning of every work unit, so records and benchmarks compare only if theirs are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    n: usize,
    board: Option<Board>,
    method: Method,
}

/// The version of the methods' units. Stored checkpoints depend on it, so other units need a new
/// version, and the old ones stay. A faster kernel for the same units needs none.
pub const PLAN_VERSION: u32 = 1;

/// A search of fewer seconds than this is over before the other method could be planned.
const NOT_WORTH_COMPARING: f64 = 0.01;

/// The method that is expected to be the fastest for a board. It depends neither on the CPU nor on
/// a clock, so all shards of a count choose alike.
pub fn fastest_for(board: &Board) -> Method {
    let Some(size) = size_to_colour(board.n()) else { return Method::Sparse };
    let open = board.open_squares();
    let sparse = Sparse::cost(&open);
    let checkerboard =
        || Checkerboard::on_board(size, &open).strata().iter().map(Stratum::cost).sum();
    let is_sparse = sparse < NOT_WORTH_COMPARING || sparse < checkerboard();
    if is_sparse { Method::Sparse } else { Method::Checkerboard }
}

/// The empty board has no squares to colour, and any search finds its one solution.
fn size_to_colour(n: usize) -> Option<Size> {
    Size::new(n).ok().filter(|_| n > 0)
}

impl Subject {
    /// A `board` must have n rows.
    pub(crate) fn new(n: usize, board: Option<&Board>, method: Method) -> Result<Self, Error> {
        let what = match (board, method) {
            (None, _) if n > MAX_N => return Err(Error::BoardTooLarge(n)),
            (Some(_), Method::Checkerboard) if n > MAX_N => {
                &format!("boards of over {MAX_N} rows: use sparse")
            }
            (None, _) | (_, Method::Checkerboard | Method::Sparse) => {
                return Ok(Self { n, board: board.cloned(), method });
            }
            _ => "given queens or blocked squares: use checkerboard or sparse",
        };
        Err(Error::Unsupported(format!("the {method} method does not take {what}")))
    }

    /// Every way in which a size or a board can have been counted.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn all_for(n: usize, board: Option<&Board>) -> impl Iterator<Item = Self> {
        Method::ALL.iter().flat_map(move |&method| Self::new(n, board, method))
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.n
    }

    /// The board, unless the count is of an empty one by its size.
    pub fn board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    /// The method whose units these are.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The version of those units' definitions.
    pub fn plan_version(&self) -> u32 {
        PLAN_VERSION
    }

    /// The number of solutions that others have published. A count is checked against it, and
    /// never takes its result from it.
    pub fn published_solutions(&self) -> Option<u128> {
        published::all(self.plain_size()?.get())
    }

    /// The same for the families under rotation and reflection.
    pub fn published_unique(&self) -> Option<u128> {
        published::unique(self.plain_size()?.get())
    }

    /// The size, if the board is empty and so has all symmetries.
    pub(crate) fn plain_size(&self) -> Option<Size> {
        Size::new(self.n).ok().filter(|_| self.board.is_none())
    }

    /// This count, or one like it of which a slice can be timed in well under a second.
    pub(crate) fn quick_to_sample(&self) -> Self {
        const LARGEST: usize = 24;
        if self.n > LARGEST { Self { n: LARGEST, board: None, ..*self } } else { self.clone() }
    }

    /// The units that add up to all solutions.
    pub(super) fn plan(&self) -> Box<dyn Plan> {
        let open = self.board.as_ref().map(Board::open_squares);
        let coloured = size_to_colour(self.n).filter(|_| self.method == Method::Checkerboard);
        let size = || self.plain_size().expect("a subject without a board has a size");
        let textbook = |count, cost| split_rows(Textbook { size: size(), count }, size(), cost);
        match (coloured, open, self.method) {
            (Some(size), Some(open), _) => Box::new(Checkerboard::on_board(size, &open)),
            (Some(size), None, _) => Box::new(Checkerboard::new(size)),
            (_, Some(open), _) => Box::new(Sparse::new(&open)),
            (.., Method::Sparse) => Box::new(Sparse::new(&vec![size().all_columns(); self.n])),
            (.., Method::Rows) => Box::new(textbook(count_by_rows, 300.0)),
            (.., Method::Permutation) => Box::new(textbook(count_by_permutation, 100.0)),
            _ => Box::new(split_rows(Backtrack(size()), size(), 1.0)),
        }
    }
}

/// As in "n = 8 by the backtrack method". A board adds its numbers of marks, and a few digits that
/// tell it from others.
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n = {} ", self.n())?;
        if let Some(board) = self.board() {
            let (queens, blocked) = (board.queens().count(), board.blocked().count());
            let fnv = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            let name = board.to_string().bytes().fold(0x811c_9dc5, fnv);
            write!(f, "(board {name:08x}: {queens} given, {blocked} blocked) ")?;
        }
        write!(f, "by the {} method", self.method)
    }
}
