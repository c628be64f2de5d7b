//! Writing records to a stream, for a machine that has no folder to keep them in.

use std::io::Write;
use std::path::Path;

use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::folder::subject_for;
use crate::checkpoint::format::origin::Origin;
use crate::checkpoint::format::{Header, Task};
use crate::checkpoint::store::listing::Listing;
use crate::checkpoint::store::reader::{self, Entry};
use crate::checkpoint::store::writer::{Outlet, Writer};
use crate::checkpoint::warning::Warn;
use crate::method::job::Job;
use crate::method::subject::Problem;
use crate::run::{Finished, Overhead, RunOptions, Shards, cost_of};
use crate::{Error, Method, Route, Subject};

struct Stream<W>(W);

impl<W: Write + Send> Outlet for Stream<W> {
    fn save(&mut self, lines: &str, _: bool) -> Result<(), CheckpointError> {
        let written = self.0.write_all(lines.as_bytes()).and_then(|()| self.0.flush());
        written.map_err(CheckpointError::Output)
    }
}

/// Whether a record spares a run by `route` its unit. A count needs any value, and a verification
/// that of the flipped route.
pub fn spares(record: &Finished, route: Route) -> bool {
    route == Route::Direct || record.route == Route::Flipped
}

/// A run that prints its records.
pub struct Printing<'a> {
    pub options: &'a RunOptions<'a>,
    /// What the records name in place of this host.
    pub label: Option<&'a str>,
    /// A file or folder with records whose units need not be computed.
    pub skip: Option<&'a Path>,
    pub warn: Warn<'a>,
}

impl Printing<'_> {
    /// That of the records to skip, if it is the count asked for, or that of a new count.
    pub fn subject_for(&self, problem: Problem, method: Option<Method>) -> Result<Subject, Error> {
        subject_for(&Listing::of(self.skip.as_slice())?, problem, method)
    }

    /// Computes the units of some shards by one route, and writes their checkpoint file to `out`.
    pub fn print(
        &self,
        job: &Job,
        shards: &Shards,
        route: Route,
        out: impl Write + Send,
    ) -> Result<(), Error> {
        let simd = self.options.backend(job.subject().method())?.simd();
        let origin = Origin::labelled(simd, self.label)?;
        let skipped = self.skipped(job.subject(), route)?;
        let task = Task { verifies: route == Route::Flipped, shards: shards.clone() };
        let header = Header::new(job, origin).stamped(Some(task));
        let mut stream = Stream(out);
        stream.save(&header.to_line(), false)?;

        let is_wanted = |unit| shards.holds(unit) && !skipped[unit as usize];
        let cost_before = cost_of(job, |unit| shards.holds(unit) && skipped[unit as usize]);
        let overhead = Overhead { bytes_per_unit: self.skip.is_some().into(), threads: 1 };
        let runner = self.options.start(job, overhead, cost_of(job, is_wanted), cost_before)?;
        let select = |unit| is_wanted(unit).then_some(route);
        Writer::new(stream, header).record(&runner, shards, &select, &mut |_| {})
    }

    fn skipped(&self, subject: &Subject, route: Route) -> Result<Vec<bool>, Error> {
        let listing = Listing::of(self.skip.as_slice())?;
        listing.warn(self.warn);
        let job = Job::new(subject, true);
        let mut skipped = vec![false; job.units() as usize];
        reader::read(&listing, &job, self.warn, |entry| {
            if let Entry::Record(record) = entry {
                skipped[record.unit as usize] |= spares(&record, route);
            }
            Ok(())
        })?;
        Ok(skipped)
    }
}
