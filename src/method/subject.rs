//! What is being counted.

use std::fmt;

use super::Method;
use super::backtrack::{Backtrack, split_rows};
use super::checkerboard::Checkerboard;
use super::sparse::Sparse;
use super::textbook::Textbook;
use super::unit::{Plan, Stratum};
use crate::board::{Board, MAX_N, Size};
use crate::simd::Simd;
use crate::{Error, published};

/// What is being counted: the problem, the method, and the version of the method's plan. It fixes
/// the meaning of every work unit, so records and benchmarks compare only if theirs are equal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    problem: Problem,
    method: Method,
    plan: PlanVersion,
}

/// The boards whose number is asked for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Problem {
    /// All solutions of one size.
    Plain(Size),
    /// Those of a board with given queens or blocked squares.
    Board(Board),
}

/// A search of fewer seconds than this is over before the other method could be planned.
const NOT_WORTH_COMPARING: f64 = 0.01;

impl Problem {
    pub fn n(&self) -> usize {
        match self {
            Self::Plain(size) => size.get(),
            Self::Board(board) => board.n(),
        }
    }

    /// The method that is expected to be the fastest. For a board it depends neither on `simd` nor on
    /// a clock, so all shards of a count choose alike.
    pub fn fastest_method(&self, simd: Simd) -> Method {
        let Self::Board(board) = self else { return Method::fastest(self.n(), simd) };
        let Some(size) = Size::new(board.n()).ok().filter(|size| size.get() > 0) else {
            return Method::Sparse;
        };
        let open = board.open_squares();
        let sparse = Sparse::cost(&open);
        let checkerboard =
            || Checkerboard::on_board(size, &open).strata().iter().map(Stratum::cost).sum();
        if sparse < NOT_WORTH_COMPARING || sparse < checkerboard() {
            Method::Sparse
        } else {
            Method::Checkerboard
        }
    }
}

/// A definition of the methods' units. Stored checkpoints depend on it, so other units need a new
/// version, and the old ones stay. A faster kernel for the same units needs none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PlanVersion {
    One = 1,
}

impl PlanVersion {
    #[cfg(feature = "checkpoint")]
    pub const ALL: [Self; 1] = [Self::One];
    const LATEST: Self = Self::One;
}

impl Subject {
    /// A new count, which takes the latest plan.
    pub(crate) fn new(problem: Problem, method: Method) -> Result<Self, Error> {
        Self::with_plan(problem, method, PlanVersion::LATEST)
    }

    pub(crate) fn with_plan(
        problem: Problem,
        method: Method,
        plan: PlanVersion,
    ) -> Result<Self, Error> {
        let refusal = match (&problem, method) {
            (Problem::Plain(_), _) | (_, Method::Sparse) => {
                return Ok(Self { problem, method, plan });
            }
            (_, Method::Checkerboard) if problem.n() <= MAX_N => {
                return Ok(Self { problem, method, plan });
            }
            (_, Method::Checkerboard) => format!("boards of over {MAX_N} rows: use sparse"),
            _ => "given queens or blocked squares: use checkerboard or sparse".into(),
        };
        Err(Error::Unsupported(format!("the {method} method does not take {refusal}")))
    }

    /// Every way in which a problem can have been counted.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn all_for(problem: Problem) -> impl Iterator<Item = Self> {
        let ways =
            Method::ALL.iter().flat_map(|&method| PlanVersion::ALL.map(|plan| (method, plan)));
        ways.flat_map(move |(method, plan)| Self::with_plan(problem.clone(), method, plan))
    }

    /// Every count of an empty board.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn all_plain() -> impl Iterator<Item = Self> {
        (0..=MAX_N).flat_map(Size::new).map(Problem::Plain).flat_map(Self::all_for)
    }

    #[cfg(feature = "checkpoint")]
    pub(crate) fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.problem.n()
    }

    /// The board, unless the count is of an empty one by its size.
    pub fn board(&self) -> Option<&Board> {
        match &self.problem {
            Problem::Plain(_) => None,
            Problem::Board(board) => Some(board),
        }
    }

    /// The method whose units these are.
    pub fn method(&self) -> Method {
        self.method
    }

    /// The version of those units' definitions.
    pub fn plan_version(&self) -> u32 {
        self.plan as u32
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
        match self.problem {
            Problem::Plain(size) => Some(size),
            Problem::Board(_) => None,
        }
    }

    /// This count, or one like it of which a slice can be timed in well under a second.
    pub(crate) fn quick_to_sample(&self) -> Self {
        const LARGEST: usize = 24;
        match Size::new(LARGEST) {
            Ok(size) if self.n() > LARGEST => {
                Self { problem: Problem::Plain(size), ..self.clone() }
            }
            _ => self.clone(),
        }
    }

    /// The units that add up to all solutions.
    pub(super) fn plan(&self) -> Box<dyn Plan> {
        let PlanVersion::One = self.plan;
        match &self.problem {
            &Problem::Plain(size) => plain_plan(size, self.method),
            Problem::Board(board) => match (self.method, Size::new(board.n())) {
                (Method::Checkerboard, Ok(size)) if size.get() > 0 => {
                    Box::new(Checkerboard::on_board(size, &board.open_squares()))
                }
                _ => Box::new(Sparse::new(&board.open_squares())),
            },
        }
    }
}

fn plain_plan(size: Size, method: Method) -> Box<dyn Plan> {
    match method {
        Method::Checkerboard if size.get() > 0 => Box::new(Checkerboard::new(size)),
        // The empty board has no squares to colour, and any search finds its one solution.
        Method::Backtrack | Method::Checkerboard => {
            Box::new(split_rows(Backtrack(size), size, 1.0))
        }
        Method::Rows => Box::new(split_rows(Textbook::rows(size), size, 300.0)),
        Method::Permutation => Box::new(split_rows(Textbook::permutation(size), size, 100.0)),
        Method::Sparse => Box::new(Sparse::new(&vec![size.all_columns(); size.get()])),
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
