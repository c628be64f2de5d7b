//! Connecting runs on other machines with a folder.

use std::collections::HashSet;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::messages::{self, ALIVE, DONE, LATER, OPEN, START};
use crate::checkpoint::error::CheckpointError;
use crate::checkpoint::format::origin::Origin;
use crate::checkpoint::format::{Header, RecordFormat, Task};
use crate::checkpoint::ledger::Ledger;
use crate::checkpoint::store::lines::LineReader;
use crate::checkpoint::store::listing::Listing;
use crate::checkpoint::store::reader::check_header;
use crate::checkpoint::store::record_file::RecordFile;
use crate::checkpoint::store::writer::Outlet;
use crate::checkpoint::warning::{SILENT, Warn, Warning};
use crate::method::job::Job;
use crate::run::{Shards, Standing, cost_of};
use crate::sync::lock;
use crate::{Error, Route, Subject};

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

impl Relay {
    pub(crate) fn new(
        folder: &Path,
        subject: &Subject,
        unique: bool,
        shards: Shards,
        route: Route,
        warn: Warn,
    ) -> Result<Self, Error> {
        let listing = Listing::of_new_or_old(folder)?;
        listing.warn(warn);
        let ledger = Ledger::load(&listing, subject, warn)?;
        let job = if unique { Job::new(subject, true) } else { ledger.job() };
        let cost = cost_of(&job, |unit| shards.holds(unit));
        let view = View::new(ledger, &job, &shards, route).into();
        Ok(Self { folder: folder.into(), job, shards, route, cost, view })
    }

    /// Catches up with the folder if that is due, and tells whether it has all units of the shards.
    ///
    /// # Errors
    ///
    /// If files have gone, and the folder cannot be read anew.
    pub fn look(&self) -> Result<bool, Error> {
        let view = &mut *lock(&self.view);
        if view.ledger.is_look_due() {
            view.ledger.look(&self.folder, None, |_, record| {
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
        Contact {
            relay: Arc::clone(self),
            host: host.into(),
            heard: heard.into(),
            is_closed: false.into(),
        }
    }
}

impl View {
    fn new(ledger: Ledger, job: &Job, shards: &Shards, route: Route) -> Self {
        let is_missing = |unit| ledger.standing(unit, route, shards) == Standing::Open(route);
        let missing: Vec<bool> = (0..job.units()).map(is_missing).collect();
        let units_missing = missing.iter().filter(|&&it| it).count();
        let cost_missing = cost_of(job, |unit| missing[unit as usize]);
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
        let verifies = *route == Route::Flipped;
        let (mut told, (later, open)): (usize, (Vec<u32>, Vec<u32>)) = {
            let view = lock(view);
            let missing = (0..job.units() as u32).filter(|&unit| view.missing[unit as usize]);
            let is_own =
                |&unit: &u32| verifies && view.ledger.is_counted_by(unit.into(), &self.host);
            (view.news.len(), missing.partition(is_own))
        };
        let task = Some(Task { verifies, shards: shards.clone() });
        let mut out = BufWriter::new(out);
        out.write_all(Header::new(job, Origin::unknown()).stamped(task).to_line().as_bytes())?;
        for (word, units) in [(OPEN, open), (LATER, later)] {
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
            let record = format
                .parse(text)
                .ok()
                .filter(|it| it.unit < job.units() && first_header.is_some());
            self.note(text, header.is_some(), record.map(|record| record.unit));
            if first_header.is_none() {
                first_header = header;
            } else if record.is_some() || header.is_some() {
                unsaved.extend([text, "\n"]);
            }
            // A run that fails at its start leaves no file.
            if let Some(header) =
                first_header.as_ref().filter(|_| lines.may_wait() && !unsaved.is_empty())
            {
                let file = match &mut file {
                    Some(file) => file,
                    None => file.insert(RecordFile::create(
                        folder,
                        header,
                        &Listing::default(),
                        &on_warning,
                    )?),
                };
                file.save(&std::mem::take(&mut unsaved), false)?;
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
