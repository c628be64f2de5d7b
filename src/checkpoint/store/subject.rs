//! Finding what some checkpoint files count.

use std::path::PathBuf;

use super::lines::{BARE_CR, Line, LineReader};
use super::listing::Listing;
use super::reader::{Unsound, other_count, too_new};
use crate::Subject;
use crate::checkpoint::error::{CheckpointError, cannot, unusable};
use crate::checkpoint::format::{Header, RecordFormat, Unusable};

/// A subject and the file that tells it, or else the worst of the files that have lines.
type Contents = Result<(Subject, PathBuf), Option<Unsound>>;

impl Listing {
    /// What the files count, which they must tell.
    pub fn subject(&self) -> Result<Subject, CheckpointError> {
        match self.contents(Vec::new())? {
            Ok((subject, _)) => Ok(subject),
            Err(Some(Unsound { path, reason, lines: 2.. })) if reason != BARE_CR => {
                let advice = "If it counts a board, run the count again with that board";
                Err(unusable(&path, format!("no line of it is sound: {reason}. {advice}")))
            }
            Err(unsound) => Err(unsound.map_or_else(|| self.empty(), Into::into)),
        }
    }

    /// What they count and which of them says so, unless they hold no work. It may be one of some `boards`.
    pub fn subject_if_any(
        &self,
        boards: Vec<Subject>,
    ) -> Result<Option<(Subject, PathBuf)>, CheckpointError> {
        match self.contents(boards)? {
            Err(Some(unsound)) if unsound.may_hold_work() => Err(unsound.into()),
            contents => Ok(contents.ok()),
        }
    }

    /// Fails if the files hold, or may hold, another count than `expected`.
    pub fn expect_no_other_count(&self, expected: &Subject) -> Result<(), CheckpointError> {
        let found = self.subject_if_any(vec![expected.clone()])?.filter(|it| it.0 != *expected);
        found.map_or(Ok(()), |(found, path)| Err(other_count(&path, found, expected)))
    }

    /// The first sound header tells. If all are lost, a record's checksum fits only one subject, so every
    /// empty board is tried, and the `boards`.
    fn contents(&self, boards: Vec<Subject>) -> Result<Contents, CheckpointError> {
        let candidates = (0..=crate::MAX_N).flat_map(|n| Subject::all_for(n, None)).chain(boards);
        let formats: Vec<_> = candidates.map(|it| (RecordFormat::new(&it), it)).collect();
        let (mut by_record, mut worst) = (None, None::<Unsound>);
        for path in self.files.keys() {
            let mut lines = LineReader::open(path, 0).map_err(cannot("read", path))?;
            let mut unsound = None;
            while let Some(Line { text, .. }) = lines.next().map_err(cannot("read", path))? {
                let reason = match text.map(|line| (line, Header::parse(line))) {
                    Ok(("", _)) => continue,
                    Ok((_, Ok(header))) => return Ok(Ok((header.subject, path.to_owned()))),
                    Ok((_, Err(Unusable::TooNew(what)))) => return Err(too_new(path, what)),
                    Ok((line, Err(Unusable::Damaged(reason)))) => {
                        let fitting = || formats.iter().find(|it| it.0.parse(line).is_ok());
                        by_record =
                            by_record.or_else(|| Some((fitting()?.1.clone(), path.clone())));
                        reason
                    }
                    Err(reason) => reason,
                };
                Unsound::note(&mut unsound, path, reason);
            }
            worst = worst.into_iter().chain(unsound).max_by_key(Unsound::may_hold_work);
        }
        Ok(by_record.ok_or(worst))
    }
}
