//! The result of a count, and its comparison with the published figure.

use std::fmt;
use std::time::Duration;

use crate::method::job::{Job, Totals};
use crate::{Error, Method, Simd, published};

/// A finished count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Count {
    /// The size of the board.
    pub n: usize,
    /// The number of solutions.
    pub solutions: u128,
    /// The number of families under rotation and reflection, if [asked for](crate::Counter::unique).
    pub unique: Option<u128>,
    /// The method that ran.
    pub method: Method,
    /// The instruction set that it ran on.
    pub simd: Simd,
    /// The number of threads that ran. A small board runs on the calling thread alone.
    pub threads: usize,
    /// The wall time.
    pub elapsed: Duration,
    /// How the result compares with the published one.
    pub check: Check,
}

/// How a result compares with the published count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Check {
    /// They are equal.
    Matches,
    /// They differ. Such a count comes only inside [`Error::Mismatch`].
    Differs,
    /// Nobody has published this count.
    Unpublished,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Matches => "matches",
            Self::Differs => "differs",
            Self::Unpublished => "unpublished",
        })
    }
}

/// Describes a job's totals, and compares them with the published counts.
pub fn conclude(
    job: &Job,
    totals: Totals,
    simd: Simd,
    threads: usize,
    elapsed: Duration,
) -> Result<Count, Error> {
    let (n, Totals { solutions, unique }) = (job.size().get(), totals);
    let all = published::all(n).map(|published| (solutions, published));
    let mut pairs = [all, unique.zip(published::unique(n))].into_iter().flatten();
    let mismatch = pairs.find(|(computed, published)| computed != published);
    let check = match (mismatch, all) {
        (Some(_), _) => Check::Differs,
        (None, Some(_)) => Check::Matches,
        (None, None) => Check::Unpublished,
    };
    let count = Count { n, solutions, unique, method: job.method(), simd, threads, elapsed, check };
    match mismatch {
        Some((computed, published)) => {
            Err(Error::Mismatch { count: Box::new(count), computed, published })
        }
        None => Ok(count),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::Size;

    fn conclude_with(n: usize, solutions: u128, unique: Option<u128>) -> Result<Count, Error> {
        let job = Job::new(Size::new(n).unwrap(), Method::Backtrack, false);
        conclude(&job, Totals { solutions, unique }, Simd::Scalar, 1, Duration::ZERO)
    }

    #[test]
    fn a_wrong_count_is_an_error_that_carries_it() {
        let Err(Error::Mismatch { count, computed: 93, published: 92 }) =
            conclude_with(8, 93, None)
        else {
            panic!("93 passed for Q(8)");
        };
        assert_eq!((count.solutions, count.check), (93, Check::Differs));
        assert!(matches!(
            conclude_with(8, 92, Some(13)),
            Err(Error::Mismatch { published: 12, .. })
        ));
    }

    #[test]
    fn counts_beyond_the_table_are_unpublished() {
        assert_eq!(conclude_with(8, 92, Some(12)).unwrap().check, Check::Matches);
        assert_eq!(conclude_with(30, 8, None).unwrap().check, Check::Unpublished);
    }
}
