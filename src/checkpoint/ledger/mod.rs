//! What the records say about each unit. This is the one way to open them. Start at [`Ledger::add`].
//! `looking.rs` keeps it up to date while other runs write.

pub mod distinct;
pub mod hosts;
pub mod looking;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::dispute::{Claim, Dispute};
use super::error::{CheckpointError, list};
use super::format::{Origin, canonical};
use super::store::{Entry, Listing, Reader};
use super::warning::{Warn, Warning};
use crate::method::job::{Job, Sums};
use crate::run::{Effort, Finished, Overhead, Shards, Standing, conclude};
use crate::{Count, Error, Route, Simd, Subject, Tally};
use hosts::Host;
use looking::Files;

/// One of the values that a unit's records have.
#[derive(Clone, Copy)]
struct Value {
    tally: Tally,
    /// That of its first record.
    section: u32,
    /// Whether each route has found it.
    routes: [bool; 2],
    /// Whether a host of another name has recorded it too.
    has_second_host: bool,
}

/// A [`Value`] as plain numbers, whose zeros take no memory until they are used.
type Packed = (u128, u64, u32, [bool; 2], bool);

// A backlog has a standing, a place in its order and a lot for each unit.
const _: () = assert!(
    size_of::<Packed>() + size_of::<Standing>() + 8 == Overhead::RECORDED.bytes_per_unit as usize
);

/// All records of one count.
pub struct Ledger {
    /// It has the units of a count of families too.
    whole_job: Arc<Job>,
    files: Files,
    firsts: Vec<Packed>,
    /// The further values of the disputed units, numbered from 1.
    rivals: BTreeMap<(u64, usize), Value>,
    /// The file of each run of records, and its position in `hosts`.
    sections: IndexSet<(PathBuf, usize)>,
    /// The one that began last.
    section: u32,
    hosts: IndexMap<Origin, Host>,
    /// Whether any writer counted families.
    unique: bool,
    /// The core time behind each unit's first record.
    pub counting_seconds: f64,
    /// The core time behind the records that confirm those by the other route.
    pub verifying_seconds: f64,
    pub damaged_lines: u64,
}

impl Ledger {
    /// Reads the files, all of which must be for `subject`, and names those that are left out.
    pub fn load(listing: &Listing, subject: &Subject, warn: Warn) -> Result<Self, Error> {
        Self::load_and_watch(listing, subject, warn, |_, _| {})
    }

    /// Like [`Self::load`], and shows `watch` each entry, with what [`Self::add`] has told of it.
    pub fn load_and_watch(
        listing: &Listing,
        subject: &Subject,
        warn: Warn,
        mut watch: impl FnMut(Entry, bool),
    ) -> Result<Self, Error> {
        let job = Arc::new(Job::new(subject, true));
        listing.warn(warn);
        listing.expect_room(job.units(), Overhead::RECORDED.bytes_per_unit)?;
        let mut ledger = Self {
            whole_job: Arc::clone(&job),
            files: Files::default(),
            firsts: vec![Packed::default(); job.units() as usize],
            rivals: BTreeMap::new(),
            sections: IndexSet::new(),
            section: 0,
            hosts: IndexMap::new(),
            unique: false,
            counting_seconds: 0.0,
            verifying_seconds: 0.0,
            damaged_lines: 0,
        };
        let mut reader = Reader::new(&job, warn);
        ledger.files.bookmarks = reader.read_all(listing, |entry| {
            watch(entry, ledger.add(entry));
            Ok(())
        })?;
        ledger.damaged_lines = reader.damaged_lines;
        // Two wrong records outvote one right one, so a vote is never silent.
        if let values @ 1.. = ledger.overruled() {
            let s = if values == 1 { " is" } else { "s are" };
            let settled = list(&ledger.disputes_where(|unit| ledger.is_verified(unit)));
            warn(&Warning(format!(
                "{values} value{s} overruled by what both routes have recorded, which an \
                 audit can check. By those records:\n{settled}"
            )));
        }
        Ok(ledger)
    }

    /// Takes in an entry, and tells whether it is a record with a new value or route.
    pub fn add(&mut self, entry: Entry) -> bool {
        let (path, header) = match entry {
            Entry::Record(record) => return self.add_record(record),
            Entry::Section(path, header) => (path, header),
        };
        self.unique |= header.unique;
        let host = self.hosts.entry(header.origin.clone());
        self.section = self.sections.insert_full((path.to_owned(), host.index())).0 as u32;
        let host = host.or_insert_with_key(Host::new);
        host.last_heard = host.last_heard.max(header.time);
        false
    }

    fn add_record(&mut self, Finished { unit, route, tally, time }: Finished) -> bool {
        self.unique |= unit >= self.whole_job.method_units();
        let (known, seconds) = (self.values(unit).count(), time.as_secs_f64());
        let at = self.values(unit).take_while(|value| value.tally != tally).count();
        let new =
            Value { tally, section: self.section, routes: [false; 2], has_second_host: false };
        let mut value = self.values(unit).nth(at).unwrap_or(new);
        value.has_second_host |= !self.origin(value).is_on(&self.origin(new).host);
        let is_new = !std::mem::replace(&mut value.routes[route as usize], true);
        if at == 0 {
            let Value { section, routes, has_second_host, .. } = value;
            self.firsts[unit as usize] =
                (tally.value, tally.census, section, routes, has_second_host);
        } else {
            self.rivals.insert((unit, at), value);
        }
        if is_new {
            self.counting_seconds += if known == 0 { seconds } else { 0.0 };
            self.verifying_seconds += if (known, at) == (1, 0) { seconds } else { 0.0 };
            let recorder = self.recorder(new);
            self.hosts[recorder].units += 1;
            self.hosts[recorder].core_seconds += seconds;
        }
        is_new
    }

    /// A unit's values, in the order in which they were met.
    fn values(&self, unit: u64) -> impl Iterator<Item = Value> {
        let (value, census, section, routes, has_second_host) = self.firsts[unit as usize];
        let first = Value { tally: Tally { value, census }, section, routes, has_second_host };
        let rivals = self.rivals.range((unit, 0)..(unit + 1, 0)).map(|(_, &rival)| rival);
        routes.contains(&true).then_some(first).into_iter().chain(rivals)
    }

    /// The only value that both routes have found. Two records by the same route
    /// settle nothing, since one may be a copy of the other.
    fn winner(&self, unit: u64) -> Option<Value> {
        self.values(unit).filter(|value| value.routes == [true; 2]).exactly_one().ok()
    }

    /// The values that have lost a dispute.
    fn losers(&self) -> impl Iterator<Item = Value> {
        let winners = self.disputed().filter_map(|unit| Some((unit, self.winner(unit)?.tally)));
        winners.flat_map(|(unit, winner)| self.values(unit).filter(move |it| it.tally != winner))
    }

    fn disputed(&self) -> impl Iterator<Item = u64> {
        self.rivals.keys().filter(|&&(_, at)| at == 1).map(|&(unit, _)| unit)
    }

    /// The position in `hosts` of the first to record a value.
    fn recorder(&self, value: Value) -> usize {
        self.sections[value.section as usize].1
    }

    fn origin(&self, value: Value) -> &Origin {
        &self.hosts[self.recorder(value)].origin
    }

    /// The job that the records belong to. It counts families if any writer did.
    pub fn job(&self) -> Job {
        Job::new(self.whole_job.subject(), self.unique)
    }

    /// Whether a unit has any record.
    pub fn has(&self, unit: u64) -> bool {
        self.values(unit).next().is_some()
    }

    /// The value that counts for a unit, unless it is missing or disputed.
    pub fn settled(&self, unit: u64) -> Option<Tally> {
        self.values(unit).exactly_one().ok().or_else(|| self.winner(unit)).map(|value| value.tally)
    }

    /// Whether both routes have found the value that counts for a unit.
    pub fn is_verified(&self, unit: u64) -> bool {
        self.winner(unit).is_some()
    }

    /// The host that has verified a unit, if no other vouches for it.
    pub fn lone_verifier(&self, unit: u64) -> Option<&Origin> {
        self.winner(unit).filter(|winner| !winner.has_second_host).map(|it| self.origin(it))
    }

    /// Whether a unit has any record by the flipped route.
    pub fn has_flipped(&self, unit: u64) -> bool {
        self.values(unit).any(|value| value.routes[Route::Flipped as usize])
    }

    /// What a run by `route` has to do about a unit, if that is in its `shards`. A count needs any value, and a
    /// verification that of the flipped route.
    pub fn standing(&self, unit: u64, route: Route, shards: &Shards) -> Standing {
        let is_there = if route == Route::Flipped { Self::has_flipped } else { Self::has };
        match shards.holds(unit) {
            false => Standing::Unwanted,
            true if is_there(self, unit) => Standing::Recorded,
            true => Standing::Open(route),
        }
    }

    /// Whether the first record of a unit is from `host`.
    pub fn is_counted_by(&self, unit: u64, host: &str) -> bool {
        self.values(unit).next().is_some_and(|first| self.origin(first).is_on(host))
    }

    /// The route that has yet to confirm a unit's first value, and else the flipped one.
    pub fn other_route(&self, unit: u64) -> Route {
        let has_direct =
            self.values(unit).next().is_none_or(|it| it.routes[Route::Direct as usize]);
        if has_direct { Route::Flipped } else { Route::Direct }
    }

    /// Every value of a unit, and the one that counts if both routes have found it.
    pub fn dispute(&self, unit: u64) -> Dispute {
        let claim = |value: Value| {
            let path = self.sections[value.section as usize].0.clone();
            Claim { tally: value.tally, host: self.origin(value).host.clone(), path }
        };
        let winner = self.winner(unit).map(|winner| winner.tally);
        Dispute { unit, claims: self.values(unit).map(claim).collect(), winner }
    }

    /// Some of the units with different values.
    pub fn disputes_where(&self, is_wanted: impl Fn(u64) -> bool) -> Vec<Dispute> {
        self.disputed().filter(|&unit| is_wanted(unit)).map(|unit| self.dispute(unit)).collect()
    }

    /// The units with different values of which none counts yet.
    pub fn open_disputes(&self) -> Vec<Dispute> {
        self.disputes_where(|unit| !self.is_verified(unit))
    }

    pub fn expect_undisputed(&self) -> Result<(), CheckpointError> {
        let open = self.open_disputes();
        if open.is_empty() { Ok(()) } else { Err(CheckpointError::Disputed(open)) }
    }

    /// The number of values that have lost a dispute.
    pub fn overruled(&self) -> u64 {
        self.losers().count() as u64
    }

    /// The hosts that have contributed or have been heard from, by name.
    pub fn hosts(&self) -> Vec<Host> {
        let mut hosts: Vec<Host> = self.hosts.values().cloned().collect();
        self.losers().for_each(|loser| hosts[self.recorder(loser)].overruled += 1);
        for winner in (0..self.whole_job.units()).filter_map(|unit| self.winner(unit)) {
            hosts[self.recorder(winner)].verified_alone += u64::from(!winner.has_second_host);
        }
        hosts.retain(|host| host.units > 0 || host.last_heard.is_some());
        hosts.sort_by(|a, b| (&a.origin.host, &a.origin).cmp(&(&b.origin.host, &b.origin)));
        hosts
    }

    /// The effort behind a result that is only read. Where no header names an instruction set,
    /// the one that every CPU has stands in.
    pub fn recorded_effort(&self) -> Effort {
        let seconds = |simd: &Simd| {
            let hosts = self.hosts.values().filter(|host| host.origin.simd == simd.name());
            hosts.filter(|host| host.units > 0).map(|host| host.core_seconds).reduce(|a, b| a + b)
        };
        let used = Simd::ALL.iter().filter_map(|simd| Some((*simd, seconds(simd)?)));
        let simd = used.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Simd::Scalar, |(simd, _)| simd);
        let core_time = Duration::try_from_secs_f64(self.counting_seconds).unwrap_or(Duration::MAX);
        Effort { simd, threads: 0, elapsed: Duration::ZERO, core_time }
    }

    /// The SHA-256 that `docs/specification.md` defines, in hex, if each of the method's units has a
    /// value that counts.
    pub fn digest(&self) -> Option<String> {
        let mut hasher = Sha256::new_with_prefix(canonical(self.whole_job.subject()) + "\n");
        for unit in 0..self.whole_job.method_units() {
            let Tally { value, census } = self.settled(unit)?;
            hasher.update(format!("{unit} {value} {census}\n"));
        }
        Some(format!("{:02x}", hasher.finalize().iter().format("")))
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
        conclude(job.subject(), &job.totals(&sums)?, effort)
    }
}
