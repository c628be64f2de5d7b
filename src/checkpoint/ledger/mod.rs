//! What the records say about each unit. This is the one way to open them. Start at [`Ledger::add`].
//! `looking.rs` keeps it up to date while other runs write.

pub mod distinct;
pub mod hosts;
pub mod looking;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::dispute::{Claim, Dispute, Routes};
use super::error::{CheckpointError, list};
use super::format::Header;
use super::store::listing::Listing;
use super::store::reader::{Entry, Reader};
use super::warning::{Warn, Warning};
use crate::method::job::{Job, Sums};
use crate::method::unit::{Route, Tally};
use crate::run::{Backlog, Effort, Finished, Shards, Standing, conclude};
use crate::{Count, Error, Simd, Subject};
use hosts::{Host, Hosts};
use looking::Files;

/// What a ledger takes for each unit, with the backlog of a run that uses it.
pub const LEDGER_BYTES_PER_UNIT: u64 = 30 + Backlog::BYTES_PER_UNIT;

/// What a watcher is shown as a ledger is loaded.
pub enum Seen<'a> {
    Section(&'a Path, &'a Header),
    /// It `is_news` if it brings a new value or a new route.
    Record {
        record: Finished,
        is_news: bool,
    },
}

/// All records of one count.
pub struct Ledger {
    /// It has the units of a count of families too.
    whole_job: Arc<Job>,
    files: Files,
    // The first value of each unit, in plain arrays: 30 bytes a unit, and none until it is used.
    values: Vec<u128>,
    censuses: Vec<u64>,
    first_sections: Vec<u32>,
    routes: Vec<Routes>,
    /// Whether a host of another name has recorded that value too.
    has_second_host: Vec<bool>,
    disputes: BTreeMap<u64, Dispute>,
    /// The file of each run of records, and its position in `hosts`.
    sections: Vec<(PathBuf, usize)>,
    section_numbers: BTreeMap<(PathBuf, usize), usize>,
    /// The one that began last.
    section: usize,
    hosts: Hosts,
    /// Whether any writer counted families.
    unique: bool,
    /// The core time behind each unit's first record.
    pub counting_seconds: f64,
    /// The core time behind the records that confirm those by the other route.
    pub verifying_seconds: f64,
    pub damaged_lines: u64,
}

impl Ledger {
    /// Reads the files, all of which must be for `subject`.
    pub fn load(listing: &Listing, subject: &Subject, warn: Warn) -> Result<Self, Error> {
        Self::load_and_watch(listing, subject, warn, |_| {})
    }

    /// Like [`Self::load`], and shows `watch` each header and each record.
    pub fn load_and_watch(
        listing: &Listing,
        subject: &Subject,
        warn: Warn,
        mut watch: impl FnMut(Seen),
    ) -> Result<Self, Error> {
        let job = Arc::new(Job::new(subject, true));
        listing.expect_room(job.units(), LEDGER_BYTES_PER_UNIT)?;
        let units = job.units() as usize;
        let mut ledger = Self {
            whole_job: Arc::clone(&job),
            files: Files::default(),
            values: vec![0; units],
            censuses: vec![0; units],
            first_sections: vec![0; units],
            routes: vec![Routes::NONE; units],
            has_second_host: vec![false; units],
            disputes: BTreeMap::new(),
            sections: Vec::new(),
            section_numbers: BTreeMap::new(),
            section: 0,
            hosts: Hosts::default(),
            unique: false,
            counting_seconds: 0.0,
            verifying_seconds: 0.0,
            damaged_lines: 0,
        };
        let mut reader = Reader::new(&job, warn);
        let bookmarks = reader.read_all(listing, |entry| {
            match entry {
                Entry::Section(path, header) => {
                    watch(Seen::Section(path, header));
                    ledger.begin_section(path, header);
                }
                Entry::Record(record) => {
                    watch(Seen::Record { record, is_news: ledger.add(record) })
                }
            }
            Ok(())
        })?;
        ledger.files = Files::new(listing, bookmarks);
        ledger.damaged_lines = reader.damaged_lines;
        ledger.warn_of_overruled(warn);
        Ok(ledger)
    }

    /// Two wrong records outvote one right one, so a vote is never silent.
    fn warn_of_overruled(&self, warn: Warn) {
        let settled = self.disputes_where(|dispute| dispute.winner.is_some());
        if !settled.is_empty() {
            let values = self.overruled();
            let s = if values == 1 { " is" } else { "s are" };
            warn(&Warning::new(format_args!(
                "{values} value{s} overruled by what both routes have recorded, which an \
                 audit can check. By those records:\n{}",
                list(&settled)
            )));
        }
    }

    pub fn begin_section(&mut self, path: &Path, header: &Header) {
        self.unique |= header.unique;
        let position = self.hosts.position(&header.origin);
        let host = &mut self.hosts.all[position];
        host.last_heard = host.last_heard.max(header.time);
        self.section =
            *self.section_numbers.entry((path.to_owned(), position)).or_insert_with_key(|new| {
                self.sections.push(new.clone());
                self.sections.len() - 1
            });
    }

    /// Adds a record of the section that began last, and tells whether it has a new value or route.
    pub fn add(&mut self, Finished { unit, route, tally, time }: Finished) -> bool {
        let (at, section, seconds) = (unit as usize, self.section, time.as_secs_f64());
        self.unique |= unit >= self.whole_job.method_units();
        let is_new = if !self.has(unit) {
            (self.values[at], self.censuses[at]) = (tally.value, tally.census);
            self.first_sections[at] = section as u32;
            self.counting_seconds += seconds;
            self.routes[at].add(route)
        } else if tally == self.first_tally(unit) && !self.disputes.contains_key(&unit) {
            let origin = |section: usize| &self.hosts.all[self.sections[section].1].origin;
            let first_origin = origin(self.first_sections[at] as usize);
            self.has_second_host[at] |= !first_origin.is_on(&origin(section).host);
            let is_new = self.routes[at].add(route);
            self.verifying_seconds += if is_new { seconds } else { 0.0 };
            is_new
        } else {
            let (first, new) = (self.first_claim(unit), self.claim(tally, section, Routes::NONE));
            let dispute = Dispute { unit, claims: vec![first], winner: None };
            self.disputes.entry(unit).or_insert(dispute).add(new, route)
        };
        if is_new {
            let host = &mut self.hosts.all[self.sections[section].1];
            host.units += 1;
            host.core_seconds += seconds;
        }
        is_new
    }

    fn first_tally(&self, unit: u64) -> Tally {
        Tally { value: self.values[unit as usize], census: self.censuses[unit as usize] }
    }

    fn first_claim(&self, unit: u64) -> Claim {
        let at = unit as usize;
        let section = self.first_sections[at] as usize;
        let claim = self.claim(self.first_tally(unit), section, self.routes[at]);
        Claim { has_second_host: self.has_second_host[at], ..claim }
    }

    fn claim(&self, tally: Tally, section: usize, routes: Routes) -> Claim {
        let (path, recorder) = self.sections[section].clone();
        let host = self.hosts.all[recorder].origin.host.clone();
        Claim { tally, host, path, routes, recorder, has_second_host: false }
    }

    /// The job that the records belong to. It counts families if any writer did.
    pub fn job(&self) -> Job {
        Job::new(self.whole_job.subject(), self.unique)
    }

    /// Whether a unit has any record.
    pub fn has(&self, unit: u64) -> bool {
        self.routes[unit as usize] != Routes::NONE
    }

    /// The value that counts for a unit, unless it is missing or disputed.
    pub fn settled(&self, unit: u64) -> Option<Tally> {
        match self.disputes.get(&unit) {
            Some(dispute) => dispute.winner,
            None => self.has(unit).then(|| self.first_tally(unit)),
        }
    }

    /// Every value of a unit that has a record.
    pub fn claims(&self, unit: u64) -> Vec<Claim> {
        let disputed = self.disputes.get(&unit).map(|dispute| dispute.claims.clone());
        disputed.unwrap_or_else(|| vec![self.first_claim(unit)])
    }

    /// Whether both routes have found the value that counts for a unit.
    pub fn is_verified(&self, unit: u64) -> bool {
        match self.disputes.get(&unit) {
            Some(dispute) => dispute.winner.is_some(),
            None => self.routes[unit as usize] == Routes::BOTH,
        }
    }

    /// Whether a unit is verified, but by no other host than the one that counted it.
    pub fn is_verified_on_one_host(&self, unit: u64) -> bool {
        let is_lone_winner = |claim: &Claim| claim.routes == Routes::BOTH && !claim.has_second_host;
        self.is_verified(unit)
            && match self.disputes.get(&unit) {
                Some(dispute) => dispute.claims.iter().any(is_lone_winner),
                None => !self.has_second_host[unit as usize],
            }
    }

    /// Whether a unit is verified, but only by the records of `host`.
    pub fn is_verified_only_by(&self, unit: u64, host: &str) -> bool {
        let is_its_winner =
            |claim: &Claim| claim.routes == Routes::BOTH && claim.host.eq_ignore_ascii_case(host);
        self.is_verified_on_one_host(unit) && self.claims(unit).iter().any(is_its_winner)
    }

    /// Whether a unit has any record by the flipped route.
    pub fn has_flipped(&self, unit: u64) -> bool {
        match self.disputes.get(&unit) {
            Some(dispute) => dispute.claims.iter().any(|claim| claim.routes.has(Route::Flipped)),
            None => self.routes[unit as usize].has(Route::Flipped),
        }
    }

    /// Whether a run by `route` can skip a unit. A count needs any value, and a verification that of
    /// the flipped route.
    pub fn spares(&self, unit: u64, route: Route) -> bool {
        if route == Route::Flipped { self.has_flipped(unit) } else { self.has(unit) }
    }

    /// What a run by `route` has to do about a unit, if that is in its `shards`.
    pub fn standing(&self, unit: u64, route: Route, shards: &Shards) -> Standing {
        match (shards.holds(unit), self.spares(unit, route)) {
            (false, _) => Standing::Unwanted,
            (true, true) => Standing::Recorded,
            (true, false) => Standing::Open(route),
        }
    }

    /// Whether the first record of a unit is from `host`.
    pub fn is_counted_by(&self, unit: u64, host: &str) -> bool {
        self.has(unit) && self.hosts.all[self.first_recorder(unit)].origin.is_on(host)
    }

    fn first_recorder(&self, unit: u64) -> usize {
        self.sections[self.first_sections[unit as usize] as usize].1
    }

    /// The route that has yet to confirm a unit's first value.
    pub fn other_route(&self, unit: u64) -> Route {
        self.routes[unit as usize].lacking()
    }

    /// Some of the units with different values.
    pub fn disputes_where(&self, is_wanted: impl Fn(&Dispute) -> bool) -> Vec<Dispute> {
        self.disputes.values().filter(|dispute| is_wanted(dispute)).cloned().collect()
    }

    /// The units with different values of which none counts yet.
    pub fn open_disputes(&self) -> Vec<Dispute> {
        self.disputes_where(|dispute| dispute.winner.is_none())
    }

    pub fn expect_undisputed(&self) -> Result<(), CheckpointError> {
        let open = self.open_disputes();
        if open.is_empty() { Ok(()) } else { Err(CheckpointError::Disputed(open)) }
    }

    /// The number of values that have lost a dispute.
    pub fn overruled(&self) -> u64 {
        self.disputes.values().flat_map(Dispute::overruled).count() as u64
    }

    /// The hosts that have contributed or have been heard from, by name.
    pub fn hosts(&self) -> Vec<Host> {
        let mut hosts = self.hosts.all.clone();
        for claim in self.disputes.values().flat_map(Dispute::overruled) {
            hosts[claim.recorder].overruled += 1;
        }
        for unit in (0..self.routes.len() as u64).filter(|&it| self.is_verified_on_one_host(it)) {
            let claims = self.disputes.get(&unit).into_iter().flat_map(|dispute| &dispute.claims);
            let winner =
                claims.filter(|claim| claim.routes == Routes::BOTH).map(|it| it.recorder).next();
            hosts[winner.unwrap_or_else(|| self.first_recorder(unit))].verified_alone += 1;
        }
        hosts.retain(|host| host.units > 0 || host.last_heard.is_some());
        hosts.sort_by(|a, b| (&a.origin.host, &a.origin).cmp(&(&b.origin.host, &b.origin)));
        hosts
    }

    /// The effort behind a result that is only read. Where no header names an instruction set,
    /// the one that every CPU has stands in.
    pub fn recorded_effort(&self) -> Effort {
        let seconds = |simd: &Simd| {
            let hosts = self.hosts.all.iter().filter(|host| host.origin.simd == simd.name());
            hosts.filter(|host| host.units > 0).map(|host| host.core_seconds).reduce(|a, b| a + b)
        };
        let used = Simd::ALL.iter().filter_map(|simd| Some((*simd, seconds(simd)?)));
        Effort {
            simd: used.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Simd::Scalar, |(simd, _)| simd),
            threads: 0,
            elapsed: Duration::ZERO,
            core_time: Duration::try_from_secs_f64(self.counting_seconds).unwrap_or(Duration::MAX),
        }
    }

    /// The checked result of a job, if all its units are there.
    pub fn count(&self, job: &Job, effort: Effort) -> Result<Count, Error> {
        self.expect_undisputed()?;
        let (mut sums, mut missing) = (Sums::default(), 0);
        for unit in 0..job.units() {
            match self.settled(unit) {
                Some(tally) => job.add(&mut sums, unit, tally),
                None => missing += 1,
            }
        }
        if missing > 0 {
            return Err(CheckpointError::Incomplete(missing).into());
        }
        conclude(job.subject(), job.totals(&sums)?, effort)
    }
}
