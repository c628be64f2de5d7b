//! From a job's totals to a result that has passed all checks.

use std::time::Duration;

use crate::method::total;
use crate::{Check, Count, Error, Simd, Subject};

/// What went into a count. See [`Count`] for the fields.
#[derive(Clone, Copy)]
pub struct Effort {
    pub simd: Simd,
    pub threads: usize,
    pub elapsed: Duration,
    pub core_time: Duration,
}

/// The `totals` are those of [`Job::totals`](crate::method::job::Job::totals).
pub fn conclude(subject: &Subject, totals: &[u128], effort: Effort) -> Result<Count, Error> {
    let unique = total::checked(subject, totals[0], totals[1..].try_into().ok());
    let mut count = Count {
        n: subject.n(),
        board: subject.board().cloned(),
        solutions: totals[0],
        unique: unique.map_err(Error::of_total)?,
        half_turn: totals.get(1).copied(),
        quarter_turn: totals.get(2).copied(),
        method: subject.method(),
        simd: effort.simd,
        threads: effort.threads,
        elapsed: effort.elapsed,
        core_time: effort.core_time,
        check: Check::Unpublished,
    };
    let all = Some(count.solutions).zip(subject.published_solutions());
    for (computed, published) in all.into_iter().chain(count.unique.zip(subject.published_unique()))
    {
        if computed != published {
            count.check = Check::Differs;
            return Err(Error::Mismatch { count: Box::new(count), computed, published });
        }
        count.check = Check::Matches;
    }
    Ok(count)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::testing::plain;
    use crate::{Method, published};

    fn conclude_with(n: usize, totals: &[u128]) -> Result<Count, Error> {
        let (elapsed, core_time) = Default::default();
        let effort = Effort { simd: Simd::Scalar, threads: 1, elapsed, core_time };
        conclude(&plain(n, Method::Backtrack), totals, effort)
    }

    #[test]
    fn a_wrong_count_is_an_error_that_carries_it() {
        let error = conclude_with(8, &[100, 4, 0]).unwrap_err();
        let Error::Mismatch { count, computed: 100, published: 92 } = error else {
            panic!("{error}")
        };
        assert_eq!((count.solutions, count.unique, count.check), (100, Some(13), Check::Differs));
    }

    #[test]
    fn counts_beyond_the_table_are_unpublished() {
        assert_eq!(conclude_with(8, &[92, 4, 0]).unwrap().check, Check::Matches);
        let likely = 336 * 10u128.pow(18) - published::turns(30).unwrap()[0];
        assert_eq!(conclude_with(30, &[likely]).unwrap().check, Check::Unpublished);
    }
}
