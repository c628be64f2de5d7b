//! Writing records to a stream, for a machine that has no folder to keep them in.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::{Mutex, mpsc};

use super::messages::{self, ALIVE, DONE, LATER, OPEN, START};
use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::folder::{OVERHEAD, own_seed};
use crate::checkpoint::format::origin::Origin;
use crate::checkpoint::format::{Header, Task};
use crate::checkpoint::ledger::Ledger;
use crate::checkpoint::store::listing::Listing;
use crate::checkpoint::store::reader::check_header;
use crate::checkpoint::store::writer::{EachRound, Outlet, Writer};
use crate::checkpoint::warning::Warn;
use crate::method::job::Job;
use crate::run::{Backlog, Overhead, RunOptions, Shards, Standing};
use crate::sync::lock;
use crate::{Error, Route};

struct Stream<W> {
    out: W,
    /// What it prints when there is nothing to save.
    filler: String,
}

impl<W: Write + Send> Outlet for Stream<W> {
    fn save(&mut self, lines: &str, _: bool) -> Result<(), CheckpointError> {
        let lines = if lines.is_empty() { &self.filler } else { lines };
        let written = self.out.write_all(lines.as_bytes()).and_then(|()| self.out.flush());
        written.map_err(CheckpointError::Output)
    }
}

/// A run that prints its records.
pub struct Printing<'a> {
    pub options: &'a RunOptions<'a>,
    /// What the records name in place of this host.
    pub label: Option<&'a str>,
    pub warn: Warn<'a>,
}

/// The first line from a relay, which says what is counted.
pub fn read_header(input: &mut impl BufRead) -> Result<Header, CheckpointError> {
    let mut line = String::new();
    input.read_line(&mut line).map_err(CheckpointError::Input)?;
    Header::parse(line.trim_ascii()).map_err(|_| garbled())
}

fn garbled() -> CheckpointError {
    CheckpointError::Input(io::Error::other("the relay's lines are damaged, or of another version"))
}

impl Printing<'_> {
    /// Computes the units of some shards by one route, but for those that the files to `skip` have.
    pub fn print(
        &self,
        job: &Job,
        shards: &Shards,
        route: Route,
        skip: &Listing,
        out: impl Write + Send,
    ) -> Result<(), Error> {
        skip.warn(self.warn);
        let ledger = Ledger::load(skip, job.subject(), self.warn)?;
        let backlog =
            Backlog::in_order(job, shards.order(job), |unit| ledger.standing(unit, route, shards));
        drop(ledger);
        let task = Task { verifies: route == Route::Flipped, shards: shards.clone() };
        self.record(
            Some(task),
            &backlog.into(),
            Stream { out, filler: String::new() },
            &mut |_, _| {},
        )
    }

    /// Computes what a relay asks for after its `header`. It cancels its token when the input ends.
    pub fn serve(
        &self,
        header: Header,
        input: impl BufRead + Send + 'static,
        out: impl Write + Send,
    ) -> Result<(), Error> {
        let job = Job::new(&header.subject, header.unique);
        check_header(Path::new("the relay"), &header, &job)?;
        let route = if header.task.as_ref().is_some_and(|it| it.verifies) {
            Route::Flipped
        } else {
            Route::Direct
        };
        let mut lines = input.lines().map_while(Result::ok);
        let mut standings = vec![Standing::Unwanted; job.units() as usize];
        while let Some(line) = Some(lines.next().ok_or(Error::Cancelled)?).filter(|it| it != START)
        {
            let (standing, units) = match messages::parse(&line) {
                Some((OPEN, units)) => (Standing::Open(route), units),
                Some((LATER, units)) => (Standing::Postponed(route), units),
                _ => return Err(garbled().into()),
            };
            for unit in units {
                *standings.get_mut(unit as usize).ok_or_else(garbled)? = standing;
            }
        }
        let mut backlog = Backlog::new(&job, |unit| standings[unit as usize]);
        backlog.join_company(own_seed());

        // A read cannot be interrupted, so nobody waits for this thread.
        let (cancel, (sender, news)) = (self.options.cancel.clone(), mpsc::channel());
        let listen = move || {
            let _ = lines.try_for_each(|line| sender.send(line));
            cancel.cancel();
        };
        std::thread::Builder::new()
            .spawn(listen)
            .map_err(|source| Error::ThreadStart { threads: 1, source })?;
        let backlog = &Mutex::new(backlog);
        self.record(
            header.task,
            backlog,
            Stream { out, filler: format!("{ALIVE}\n") },
            &mut move |_, _| {
                for line in news.try_iter() {
                    if let Some((DONE, units)) = messages::parse(&line) {
                        units.for_each(|unit| lock(backlog).learn(unit));
                    }
                }
            },
        )
    }

    fn record<W: Write + Send>(
        &self,
        task: Option<Task>,
        backlog: &Mutex<Backlog>,
        mut stream: Stream<W>,
        each_round: EachRound<Stream<W>>,
    ) -> Result<(), Error> {
        let guard = lock(backlog);
        let (job, cost, cost_before) = (guard.job(), guard.cost, guard.cost_before);
        drop(guard);
        let simd = self.options.backend(job.subject().method())?.simd();
        let header = Header::new(job, Origin::labelled(simd, self.label)?).stamped(task);
        stream.save(&header.to_line(), false)?;
        let overhead = Overhead { bytes_per_unit: Backlog::BYTES_PER_UNIT, ..OVERHEAD };
        let runner = self.options.start(job, overhead, cost, cost_before)?;
        Writer::new(Some(stream), header).record(&runner, backlog, each_round)
    }
}
