//! What the records say about each unit.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use super::CheckpointError;
use super::format::{Header, Origin, Subject};
use super::reader::{DamageLog, Entry, Folders};
use crate::method::job::{Job, Sums, Totals};
use crate::method::unit::{Route, Tally};
use crate::run::Finished;

/// The routes by which a value was computed, one bit each.
type Routes = u8;
const BOTH_ROUTES: Routes = 0b11;

fn bit(route: Route) -> Routes {
    match route {
        Route::Direct => 0b01,
        Route::Flipped => 0b10,
    }
}

/// One of the values recorded for a unit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    /// The value and its census.
    pub tally: Tally,
    /// The host that recorded it first.
    pub host: String,
    /// In which file.
    pub path: PathBuf,
    routes: Routes,
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Tally { value, census } = self.tally;
        write!(
            f,
            "{value} (census {census}) from host {} in {}",
            self.host.escape_debug(),
            self.path.display()
        )
    }
}

/// A unit with different values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Dispute {
    /// The unit.
    pub unit: u64,
    /// Its values.
    pub claims: Vec<Claim>,
}

impl Dispute {
    /// The value that counts: the only one that both routes have found. Two records by the same
    /// route settle nothing, since one may be a copy of the other.
    pub fn winner(&self) -> Option<Tally> {
        let mut confirmed = self.claims.iter().filter(|claim| claim.routes == BOTH_ROUTES);
        confirmed.next().filter(|_| confirmed.next().is_none()).map(|claim| claim.tally)
    }
}

impl fmt::Display for Dispute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let claims: Vec<String> = self.claims.iter().map(Claim::to_string).collect();
        write!(f, "unit {} has different values: {}", self.unit, claims.join(", and "))
    }
}

/// All records of one count.
pub struct Ledger {
    subject: Subject,
    /// The units from here on belong to a count of families.
    method_units: u64,
    // The first value of each unit, in plain arrays: 29 bytes a unit, and none until it is used.
    values: Vec<u128>,
    censuses: Vec<u64>,
    first_sections: Vec<u32>,
    routes: Vec<Routes>,
    disputes: BTreeMap<u64, Dispute>,
    /// The file and the origin of each run of records.
    sections: Vec<(PathBuf, Origin)>,
    /// Whether any writer counted families.
    pub unique: bool,
    /// The core time behind each unit's first record.
    pub counting_seconds: f64,
    /// The core time behind the records that confirm those by the other route.
    pub verifying_seconds: f64,
    /// The lines that were skipped.
    pub damage: DamageLog,
}

impl Ledger {
    /// Reads the folders, all of whose files must be for `subject`.
    pub fn load(folders: &Folders, subject: Subject) -> Result<Self, CheckpointError> {
        Self::load_and_watch(folders, subject, |_, _| {})
    }

    /// Like [`Self::load`], and shows `watch` each record's unit and origin.
    pub(super) fn load_and_watch(
        folders: &Folders,
        subject: Subject,
        mut watch: impl FnMut(u64, &Origin),
    ) -> Result<Self, CheckpointError> {
        let job = subject.full_job();
        let units = job.units() as usize;
        let mut ledger = Self {
            subject,
            method_units: job.method_units(),
            values: vec![0; units],
            censuses: vec![0; units],
            first_sections: vec![0; units],
            routes: vec![0; units],
            disputes: BTreeMap::new(),
            sections: Vec::new(),
            unique: false,
            counting_seconds: 0.0,
            verifying_seconds: 0.0,
            damage: DamageLog::default(),
        };
        ledger.damage = folders.read(&job, |entry| {
            match entry {
                Entry::Section(path, header) => ledger.begin_section(path.to_owned(), header),
                Entry::Record(record) => {
                    watch(record.unit, &ledger.sections[ledger.sections.len() - 1].1);
                    ledger.add(record);
                }
            }
            Ok(())
        })?;
        Ok(ledger)
    }

    pub(super) fn begin_section(&mut self, path: PathBuf, header: Header) {
        self.unique |= header.unique;
        self.sections.push((path, header.origin));
    }

    /// Adds a record of the section that began last.
    pub(super) fn add(&mut self, Finished { unit, route, tally, time }: Finished) {
        let (at, section) = (unit as usize, self.sections.len() - 1);
        self.unique |= unit >= self.method_units;
        if self.routes[at] == 0 {
            (self.values[at], self.censuses[at]) = (tally.value, tally.census);
            (self.first_sections[at], self.routes[at]) = (section as u32, bit(route));
            self.counting_seconds += time.as_secs_f64();
        } else if tally == self.first_tally(unit) && !self.disputes.contains_key(&unit) {
            if self.routes[at] & bit(route) == 0 {
                self.verifying_seconds += time.as_secs_f64();
            }
            self.routes[at] |= bit(route);
        } else {
            let first = self.claim(
                self.first_tally(unit),
                self.first_sections[at] as usize,
                self.routes[at],
            );
            let new = self.claim(tally, section, bit(route));
            let claims = &mut self
                .disputes
                .entry(unit)
                .or_insert(Dispute { unit, claims: vec![first] })
                .claims;
            match claims.iter_mut().find(|claim| claim.tally == tally) {
                Some(same) => same.routes |= new.routes,
                None => claims.push(new),
            }
        }
    }

    fn first_tally(&self, unit: u64) -> Tally {
        Tally { value: self.values[unit as usize], census: self.censuses[unit as usize] }
    }

    fn claim(&self, tally: Tally, section: usize, routes: Routes) -> Claim {
        let (path, origin) = &self.sections[section];
        Claim { tally, host: origin.host.clone(), path: path.clone(), routes }
    }

    /// The job that the records belong to.
    pub fn job(&self) -> Job {
        Job::new(self.subject.size, self.subject.method, self.unique)
    }

    /// Whether a unit has any record.
    pub fn has(&self, unit: u64) -> bool {
        self.routes[unit as usize] != 0
    }

    /// Whether both routes have found the value that counts for a unit.
    pub fn is_verified(&self, unit: u64) -> bool {
        match self.disputes.get(&unit) {
            Some(dispute) => dispute.winner().is_some(),
            None => self.routes[unit as usize] == BOTH_ROUTES,
        }
    }

    /// The route that has yet to confirm a unit's first value.
    pub(super) fn other_route(&self, unit: u64) -> Route {
        if self.routes[unit as usize] == bit(Route::Flipped) {
            Route::Direct
        } else {
            Route::Flipped
        }
    }

    /// The units with different values, settled or not.
    pub fn disputes(&self) -> impl Iterator<Item = &Dispute> {
        self.disputes.values()
    }

    /// Fails if any unit has different values of which none counts yet.
    pub fn check_undisputed(&self) -> Result<(), CheckpointError> {
        let open: Vec<Dispute> =
            self.disputes().filter(|dispute| dispute.winner().is_none()).cloned().collect();
        if open.is_empty() { Ok(()) } else { Err(CheckpointError::Disputed(open)) }
    }

    /// The checked result of a job, or `None` while any of its units is missing.
    pub fn totals(&self, job: &Job) -> Result<Option<Totals>, CheckpointError> {
        self.check_undisputed()?;
        let mut sums = Sums::default();
        for unit in 0..job.units() {
            if !self.has(unit) {
                return Ok(None);
            }
            let settled = self.disputes.get(&unit).and_then(Dispute::winner);
            job.add(&mut sums, unit, settled.unwrap_or_else(|| self.first_tally(unit)));
        }
        Ok(Some(job.totals(&sums)?))
    }
}
