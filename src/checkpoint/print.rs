//! Writing records to a stream, for a machine that has no folder to keep them in.

use std::io::Write;

use super::error::CheckpointError;
use super::format::origin::Origin;
use super::format::{Header, Task};
use super::store::writer::{Outlet, Writer};
use crate::method::job::Job;
use crate::run::{Overhead, RunOptions, Shards, cost_of};
use crate::{Error, Route};

struct Stream<W>(W);

impl<W: Write + Send> Outlet for Stream<W> {
    fn save(&mut self, lines: &str, _: bool) -> Result<(), CheckpointError> {
        let written = self.0.write_all(lines.as_bytes()).and_then(|()| self.0.flush());
        written.map_err(CheckpointError::Output)
    }
}

/// Computes every unit of some shards by one route, and writes their checkpoint file to `out`.
pub fn print(
    job: &Job,
    shards: &Shards,
    route: Route,
    options: &RunOptions,
    label: Option<&str>,
    out: impl Write + Send,
) -> Result<(), Error> {
    let origin = Origin::labelled(options.backend(job.subject().method())?.simd(), label)?;
    let task = Task { verifies: route == Route::Flipped, shards: shards.clone() };
    let header = Header::new(job, origin).stamped(Some(task));
    let mut stream = Stream(out);
    stream.save(&header.to_line(), false)?;
    let saver = Overhead { bytes_per_unit: 0, threads: 1 };
    let runner = options.start(job, saver, cost_of(job, |unit| shards.holds(unit)), 0.0)?;
    let select = |unit| shards.holds(unit).then_some(route);
    Writer::new(stream, header).record(&runner, shards, &select, &mut |_| {})
}
