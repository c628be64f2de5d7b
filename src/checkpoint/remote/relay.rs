//! Connecting runs on other machines with a folder.

use std::collections::HashSet;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::messages::{self, ALIVE, DONE, LATER, OPEN, START};
use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::format::{Header, Origin, RecordFormat};
use crate::checkpoint::ledger::Ledger;
use crate::checkpoint::recorder::Recorder;
use crate::checkpoint::store::{LineReader, Listing, Outlet, RecordFile, check_header};
use crate::checkpoint::warning::{SILENT, Warning};
use crate::method::job::Job;
use crate::run::{Finished, Shards, Standing};
use crate::sync::lock;
use crate::{Error, Route};

/// How soon a run is told of what a look has found.
const TELL_EVERY: Duration = Duration::from_millis(20);

/// Stands between a folder and runs that cannot reach it. It saves their records, and tells each what the
/// folder has gained, from whatever source. [`Counter::relay`](crate::Counter::relay) makes one, and
/// [`Counter::serve`](crate::Counter::serve) is the other end.
pub struct Relay {
    folder: PathBuf,
    job: Job,
    shards: Shards,
    route: Route,
    /// The expected cost of the shards.
    cost: f64,
    view: Mutex<View>,
}

/// The folder as it was at the last look.
struct View {
    ledger: Ledger,
    /// The units of the shards that it lacks.
    missing: Vec<bool>,
    units_missing: usize,
    cost_missing: f64,
    /// The unit of each record that it has gained.
    news: Vec<u32>,
}

impl Recorder<'_> {
    /// The relay counts families if the `job` or the folder does.
    pub fn relay(
        self,
        folder: &Path,
        job: Job,
        shards: Shards,
        route: Route,
    ) -> Result<Relay, Error> {
        self.header(&job, route, &shards)?;
        let ledger = Ledger::load(&Listing::of_new_or_old(folder)?, job.subject(), self.warn)?;
        let job = if job.is_unique() { job } else { ledger.job() };
        let cost = job.cost_where(|unit| shards.holds(unit));
        let view = View::new(ledger, &job, &shards, route).into();
        Ok(Relay { folder: folder.into(), job, shards, route, cost, view })
    }
}

impl Relay {
    /// Catches up with the folder if that is due, and tells whether it has all units of the shards.
    ///
    /// # Errors
    ///
    /// If files have gone, and the folder cannot be read anew.
    pub fn look(&self) -> Result<bool, Error> {
        let view = &mut *lock(&self.view);
        if view.ledger.is_look_due() {
            view.ledger.look(&self.folder, None, &mut |_, record| {
                if self.route == Route::Direct || record.route == self.route {
                    view.news.push(record.unit as u32);
                    if view.missing.get_mut(record.unit as usize).is_some_and(std::mem::take) {
                        view.units_missing -= 1;
                        view.cost_missing -= self.job.cost_of_unit(record.unit);
                    }
                }
            });
        }
        if view.units_missing == 0 && !view.ledger.is_intact() {
            let ledger =
                Ledger::load(&Listing::of_new_or_old(&self.folder)?, self.job.subject(), SILENT)?;
            let news = std::mem::take(&mut view.news);
            *view = View { news, ..View::new(ledger, &self.job, &self.shards, self.route) };
        }
        Ok(view.units_missing == 0)
    }

    /// The share of the shards' work that is done, from 0 to 1, weighted by its expected cost.
    pub fn share_done(&self) -> f64 {
        if self.cost > 0.0 { 1.0 - lock(&self.view).cost_missing / self.cost } else { 1.0 }
    }

    /// A contact with one new run, whose records will name this `host`.
    pub fn contact(self: &Arc<Self>, host: &str) -> Contact {
        let heard = Heard { at: Instant::now(), units: HashSet::new(), records: 0, damaged: 0 };
        let (relay, host) = (Arc::clone(self), host.into());
        Contact { relay, host, heard: heard.into(), is_closed: false.into() }
    }
}

impl View {
    fn new(ledger: Ledger, job: &Job, shards: &Shards, route: Route) -> Self {
        let is_missing = |unit| ledger.standing(unit, route, shards) == Standing::Open(route);
        let missing: Vec<bool> = (0..job.units()).map(is_missing).collect();
        let units_missing = missing.iter().filter(|&&it| it).count();
        let cost_missing = job.cost_where(|unit| missing[unit as usize]);
        Self { ledger, missing, units_missing, cost_missing, news: Vec::new() }
    }
}

/// A relay's dealings with one run. [`tell`](Self::tell) and [`receive`](Self::receive) each need a
/// thread, so that a run which hangs holds up no other.
pub struct Contact {
    relay: Arc<Relay>,
    host: String,
    heard: Mutex<Heard>,
    is_closed: AtomicBool,
}

struct Heard {
    /// The time of the run's last sound line.
    at: Instant,
    /// Its own units, until they come back from the folder. Told of those, it would take them for another run's.
    units: HashSet<u32>,
    records: u64,
    damaged: u64,
}

impl Contact {
    /// Writes the run's input until this is [closed](Self::close).
    ///
    /// # Errors
    ///
    /// If a write fails.
    pub fn tell(&self, out: impl Write) -> io::Result<()> {
        let Relay { job, shards, route, view, .. } = &*self.relay;
        let mut units = [Vec::new(), Vec::new()];
        let now = lock(view);
        for unit in (0..job.units() as u32).filter(|&unit| now.missing[unit as usize]) {
            let is_own =
                *route == Route::Flipped && now.ledger.is_counted_by(unit.into(), &self.host);
            units[usize::from(is_own)].push(unit);
        }
        let (mut told, mut out) = (now.news.len(), BufWriter::new(out));
        drop(now);
        out.write_all(Header::first(job, Origin::unknown(), *route, shards).to_line().as_bytes())?;
        for (word, units) in [OPEN, LATER].into_iter().zip(units) {
            messages::write(word, &units, &mut out)?;
        }
        writeln!(out, "{START}")?;
        while !self.is_closed.load(Ordering::Relaxed) {
            let mut news = lock(view).news[told..].to_vec();
            told += news.len();
            news.retain(|unit| !lock(&self.heard).units.remove(unit));
            messages::write(DONE, &news, &mut out).and_then(|()| out.flush())?;
            std::thread::sleep(TELL_EVERY);
        }
        Ok(())
    }

    /// Saves the sound lines of the run's output in a new file, as they arrive. No other line, such as a login's
    /// greeting, can spoil the folder.
    ///
    /// # Errors
    ///
    /// If saving fails.
    pub fn receive(
        &self,
        input: impl Read,
        on_warning: impl Fn(&Warning) + Sync,
    ) -> Result<(), CheckpointError> {
        let Relay { folder, job, .. } = &*self.relay;
        let format = RecordFormat::new(job.subject());
        let (mut lines, mut first_header, mut file, mut unsaved) =
            (LineReader::new(input), None, None, String::new());
        while let Ok(Some(line)) = lines.next() {
            let text = line.text.unwrap_or_default();
            let header =
                Header::parse(text).ok().filter(|it| check_header(folder, it, job).is_ok());
            let is_in_job = |record: &Finished| record.unit < job.units() && first_header.is_some();
            let record = format.parse(text).ok().filter(is_in_job);
            self.note(text, header.is_some(), record.map(|record| record.unit));
            let Some(first_header) = &first_header else {
                first_header = header;
                continue;
            };
            if record.is_some() || header.is_some() {
                unsaved.extend([text, "\n"]);
            }
            // A run that fails at its start leaves no file.
            if lines.may_wait() && !unsaved.is_empty() {
                let new =
                    || RecordFile::create(folder, first_header, &Listing::default(), &on_warning);
                let open = file.take().map_or_else(new, Ok)?;
                file.insert(open).save(&std::mem::take(&mut unsaved), false)?;
            }
        }
        Ok(())
    }

    fn note(&self, line: &str, is_header: bool, unit: Option<u64>) {
        let mut heard = lock(&self.heard);
        if is_header || unit.is_some() || line == ALIVE {
            heard.at = Instant::now();
        } else {
            // Other programs on the machine may print too, but hardly a header, or a line that is mostly digits.
            let is_numbers = line.split(' ').count() >= 5
                && 2 * line.matches(char::is_numeric).count() > line.len();
            heard.damaged += u64::from(is_numbers || line.contains("{\""));
        }
        heard.records += u64::from(unit.is_some());
        heard.units.extend(unit.map(|unit| unit as u32));
    }

    /// Ends the run's input, at which it prints what it has finished, and stops.
    pub fn close(&self) {
        self.is_closed.store(true, Ordering::Relaxed);
    }

    /// The time since the run's last sound line. It prints one each second.
    pub fn silence(&self) -> Duration {
        lock(&self.heard).at.elapsed()
    }

    /// How many of its records have arrived whole, and how many damaged.
    pub fn records(&self) -> (u64, u64) {
        let heard = lock(&self.heard);
        (heard.records, heard.damaged)
    }
}
