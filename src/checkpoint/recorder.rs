//! Who runs units for the record, and how. It resumes a `folder.rs`, verifies one, or prints for a `remote` one.

use super::format::{Header, Origin};
use super::store::OnUnsaved;
use super::warning::Warn;
use crate::method::job::Job;
use crate::run::{Backlog, Overhead, RunOptions, Runner, Shards};
use crate::{Error, Route};

/// As long as a host name can be.
const LONGEST_LABEL: usize = 255;

pub struct Recorder<'a> {
    pub options: &'a RunOptions<'a>,
    /// What the records name in place of this host.
    pub label: Option<&'a str>,
    pub warn: Warn<'a>,
    pub on_unsaved: Option<OnUnsaved<'a>>,
}

impl<'a> Recorder<'a> {
    /// The first header of a run. This refuses a bad option even if nothing is left to compute.
    pub fn header(&self, job: &Job, route: Route, shards: &Shards) -> Result<Header, Error> {
        let here = Origin::here(self.options.backend(job.subject().method())?.simd());
        if self.label.is_some_and(|label| label.trim().is_empty() || label.len() > LONGEST_LABEL) {
            let rule = format!("a label must not be empty, nor longer than {LONGEST_LABEL} bytes");
            return Err(Error::Unsupported(rule));
        }
        let host = self.label.map_or(here.host, Into::into);
        Ok(Header::first(job, Origin { host, ..here }, route, shards))
    }

    /// Finds the threads for a backlog, and announces the run.
    pub fn start(&self, backlog: &Backlog<'a>) -> Result<Runner<'a>, Error> {
        self.options.start(backlog.job, Overhead::RECORDED, backlog.cost, backlog.cost_before)
    }
}
