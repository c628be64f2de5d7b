//! From a job's totals to a result that has been compared with the published one.

use std::time::Duration;

use crate::method::total::Totals;
use crate::{Check, Count, Error, Simd, Subject};

/// What went into a count. See [`Count`] for the fields.
#[derive(Clone, Copy)]
pub struct Effort {
    pub simd: Simd,
    pub threads: usize,
    pub elapsed: Duration,
    pub core_time: Duration,
}

pub fn conclude(subject: &Subject, totals: Totals, effort: Effort) -> Result<Count, Error> {
    let (Totals { solutions, unique, turns }, Effort { simd, threads, elapsed, core_time }) =
        (totals, effort);
    let all = subject.published_solutions().map(|published| (solutions, published));
    let mut pairs = [all, unique.zip(subject.published_unique())].into_iter().flatten();
    let mismatch = pairs.find(|(computed, published)| computed != published);
    let check = match (mismatch, all) {
        (Some(_), _) => Check::Differs,
        (None, Some(_)) => Check::Matches,
        (None, None) => Check::Unpublished,
    };
    let (n, board, method) = (subject.n(), subject.board().cloned(), subject.method());
    let (half_turn, quarter_turn) = turns.map(|[half, quarter]| (half, quarter)).unzip();
    let count = Count {
        n,
        board,
        solutions,
        unique,
        half_turn,
        quarter_turn,
        method,
        simd,
        threads,
        elapsed,
        core_time,
        check,
    };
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
    use crate::Method;
    use crate::method::testing::plain;

    fn conclude_with(n: usize, solutions: u128, unique: Option<u128>) -> Result<Count, Error> {
        let (elapsed, core_time) = Default::default();
        let effort = Effort { simd: Simd::Scalar, threads: 1, elapsed, core_time };
        conclude(&plain(n, Method::Backtrack), Totals { solutions, unique, turns: None }, effort)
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
