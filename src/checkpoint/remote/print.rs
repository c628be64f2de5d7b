//! Writing records to a stream, for a machine that has no folder to keep them in.

use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::{Mutex, mpsc};

use super::messages::{self, ALIVE, DONE, LATER, OPEN, START};
use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::format::Header;
use crate::checkpoint::ledger::Ledger;
use crate::checkpoint::recorder::Recorder;
use crate::checkpoint::store::disk::own_number;
use crate::checkpoint::store::{EachRound, Listing, Outlet, Writer, check_header};
use crate::method::job::Job;
use crate::run::{Backlog, Order, Shard, Shards, Standing};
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

/// The first line from a relay, which says what is counted.
pub fn read_header(input: &mut impl BufRead) -> Result<Header, CheckpointError> {
    let mut line = String::new();
    input.read_line(&mut line).map_err(CheckpointError::Input)?;
    Header::parse(line.trim_ascii()).map_err(|_| garbled())
}

fn garbled() -> CheckpointError {
    CheckpointError::Input(io::Error::other("the relay's lines are damaged, or of another version"))
}

impl Recorder<'_> {
    /// Computes the units of some shards by one route, but for those that the files to `skip` have.
    pub fn print(
        &self,
        job: &Job,
        shards: &Shards,
        route: Route,
        skip: &Listing,
        out: impl Write + Send,
    ) -> Result<(), Error> {
        let ledger = Ledger::load(skip, job.subject(), self.warn)?;
        let standing = move |unit| ledger.standing(unit, route, shards);
        let backlog = Backlog::new(job, shards.order(job), standing);
        let stream = Stream { out, filler: String::new() };
        self.record(self.header(job, route, shards)?, &backlog.into(), stream, &mut |_, _| {})
    }

    /// Computes what a relay asks for after its `header`. It cancels its token when the input ends.
    pub fn serve(
        &self,
        header: &Header,
        input: impl BufRead + Send + 'static,
        out: impl Write + Send,
    ) -> Result<(), Error> {
        let job = Job::new(&header.subject, header.unique);
        check_header(Path::new("the relay"), header, &job)?;
        let shards = header.shards.as_deref().and_then(|list| list.parse().ok());
        let (route, shards) = (header.route(), shards.unwrap_or(Shard::WHOLE.into()));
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
        let mut backlog = Backlog::new(&job, Order::usual(&job), |unit| standings[unit as usize]);
        backlog.join_company(own_number());

        // A read cannot be interrupted, so nobody waits for this thread.
        let (cancel, (sender, news)) = (self.options.cancel.clone(), mpsc::channel());
        let listen = move || {
            let _ = lines.try_for_each(|line| sender.send(line));
            cancel.cancel();
        };
        let listener = std::thread::Builder::new().spawn(listen);
        listener.map_err(|source| Error::ThreadStart { threads: 1, source })?;
        let (backlog, stream) =
            (&Mutex::new(backlog), Stream { out, filler: format!("{ALIVE}\n") });
        self.record(self.header(&job, route, &shards)?, backlog, stream, &mut move |_, _| {
            for line in news.try_iter() {
                if let Some((DONE, units)) = messages::parse(&line) {
                    units.for_each(|unit| lock(backlog).learn(unit));
                }
            }
        })
    }

    fn record(
        &self,
        header: Header,
        backlog: &Mutex<Backlog>,
        mut stream: impl Outlet,
        each_round: EachRound,
    ) -> Result<(), Error> {
        stream.save(&header.to_line(), false)?;
        let runner = self.start(&lock(backlog))?;
        Writer::new(Some(stream), header).record(&runner, backlog, each_round)
    }
}
