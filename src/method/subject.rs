//! What is being counted.

use std::fmt;

use super::Method;
use super::backtrack::{Backtrack, split_rows};
use super::checkerboard::Checkerboard;
use super::textbook::Textbook;
use super::unit::Plan;
use crate::board::Size;
use crate::published;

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
}

impl Problem {
    pub fn n(&self) -> usize {
        match self {
            Self::Plain(size) => size.get(),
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
    pub(crate) fn new(problem: Problem, method: Method) -> Self {
        Self::with_plan(problem, method, PlanVersion::LATEST)
    }

    pub(crate) fn with_plan(problem: Problem, method: Method, plan: PlanVersion) -> Self {
        Self { problem, method, plan }
    }

    /// Every way in which a problem can have been counted.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn all_for(problem: Problem) -> impl Iterator<Item = Self> {
        let ways =
            Method::ALL.iter().flat_map(|&method| PlanVersion::ALL.map(|plan| (method, plan)));
        ways.map(move |(method, plan)| Self::with_plan(problem.clone(), method, plan))
    }

    /// Every count of an empty board.
    #[cfg(feature = "checkpoint")]
    pub(crate) fn all_plain() -> impl Iterator<Item = Self> {
        (0..=crate::MAX_N).flat_map(Size::new).map(Problem::Plain).flat_map(Self::all_for)
    }

    #[cfg(feature = "checkpoint")]
    pub(crate) fn problem(&self) -> &Problem {
        &self.problem
    }

    /// The size of the board.
    pub fn n(&self) -> usize {
        self.problem.n()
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
        let (&Problem::Plain(size), PlanVersion::One) = (&self.problem, self.plan);
        match self.method {
            Method::Checkerboard if size.get() > 0 => Box::new(Checkerboard::new(size)),
            // The empty board has no squares to colour, and any search finds its one solution.
            Method::Backtrack | Method::Checkerboard => {
                Box::new(split_rows(Backtrack(size), size, 1.0))
            }
            Method::Rows => Box::new(split_rows(Textbook::rows(size), size, 300.0)),
            Method::Permutation => Box::new(split_rows(Textbook::permutation(size), size, 100.0)),
        }
    }
}

/// As in "n = 8 by the backtrack method".
impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n = {} by the {} method", self.n(), self.method)
    }
}
