//! The one place that chooses what is counted.

use super::Counter;
#[cfg(feature = "checkpoint")]
use crate::checkpoint::CheckpointError;
use crate::method::PORTABLE_SIMD;
use crate::method::job::Job;
use crate::method::subject::fastest_for;
use crate::{Error, Method, Simd, Subject};

/// Who sees a count's units.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Only this process, unless there is a checkpoint.
    Here,
    /// Other machines too, which must all take the same method.
    AnyMachine,
}

impl Counter<'_> {
    /// What will be counted, with the method that the defaults and a checkpoint leave.
    ///
    /// # Errors
    ///
    /// If n is out of range, if the options do not go together, or if a checkpoint is unreadable or for another count.
    pub fn subject(&self) -> Result<Subject, Error> {
        self.choose_subject(Reach::Here)
    }

    pub(super) fn job(&self, reach: Reach) -> Result<Job, Error> {
        Ok(Job::new(&self.choose_subject(reach)?, self.unique))
    }

    /// The method is the one that was set, or else that of the records, or else the fastest.
    fn choose_subject(&self, reach: Reach) -> Result<Subject, Error> {
        let (n, board) = (self.n, self.board.as_ref());
        if board.is_some() && self.unique {
            let why =
                "unique solutions need an empty board, which has all rotations and reflections";
            return Err(Error::Unsupported(why.into()));
        }
        let new = |reach| {
            let own_simd = self.options.simd.unwrap_or_else(Simd::best);
            let simd = if reach == Reach::Here { own_simd } else { PORTABLE_SIMD };
            let fastest = || board.map_or(Method::fastest(n, simd), fastest_for);
            Subject::new(n, board, self.method.unwrap_or_else(fastest))
        };
        #[cfg(feature = "checkpoint")]
        if let Some(records) = self.records(reach)? {
            let recorded = records.subject_if_any(Subject::all_for(n, board).collect())?;
            let Some((found, path)) = recorded else { return new(Reach::AnyMachine) };
            let asked_for = Subject::new(n, board, self.method.unwrap_or(found.method()));
            if asked_for.is_ok_and(|asked_for| asked_for == found) {
                return Ok(found);
            }
            let expected = new(Reach::AnyMachine)?;
            return Err(CheckpointError::OtherCount { path, found, expected }.into());
        }
        new(reach)
    }
}
