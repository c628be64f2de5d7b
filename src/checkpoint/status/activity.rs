//! When the work was done, and how much of it was needless.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::checkpoint::format::{HEADER_EVERY, Header, Origin};
use crate::checkpoint::ledger::distinct::Distinct;
use crate::checkpoint::store::Entry;
use crate::method::job::Job;

/// The time before the latest header over which the rate is taken. It spans several shards, since
/// a machine may hand in its records only as each shard ends.
const RECENT: Duration = Duration::from_secs(6 * 3600);

/// How far a writer's clock may be ahead of ours and still be believed.
const CLOCK_SLACK: Duration = Duration::from_secs(600);

/// Follows the reading of a count's files.
pub struct Activity {
    now: SystemTime,
    distinct: Distinct,
    sections: Vec<Section>,
    /// The time in each writer's latest header, and whether its run is over.
    writers: HashMap<(PathBuf, Origin), (Option<SystemTime>, bool)>,
    /// For each unit, the number from 1 of the earliest section that has it, or 0.
    earliest: Vec<u32>,
    /// The core time behind all distinct records.
    pub total_seconds: f64,
    /// The part of it behind records that only repeat a value by the same route.
    pub repeated_seconds: f64,
}

/// The records under one header. They were finished within minutes of its time.
struct Section {
    time: Option<SystemTime>,
    has_records: bool,
}

impl Activity {
    pub const BYTES_PER_UNIT: u64 = Distinct::BYTES_PER_UNIT + size_of::<u32>() as u64;

    pub fn new(units: u64, now: SystemTime) -> Self {
        Self {
            now,
            distinct: Distinct::new(units),
            sections: Vec::new(),
            writers: HashMap::new(),
            earliest: vec![0; units as usize],
            total_seconds: 0.0,
            repeated_seconds: 0.0,
        }
    }

    fn begin_section(&mut self, path: &Path, header: &Header) {
        let time = header.time.filter(|&time| time <= self.now + CLOCK_SLACK);
        self.sections.push(Section { time, has_records: false });
        let latest = self.writers.entry((path.to_owned(), header.origin.clone())).or_default();
        *latest = (time, time.is_none() || !header.is_alive(self.now)).max(*latest);
    }

    /// Whether some run has neither ended nor gone silent.
    pub fn is_running(&self) -> bool {
        self.writers.values().any(|&(_, is_over)| !is_over)
    }

    /// A record `is_news` if it has a new value or route.
    pub fn add(&mut self, entry: Entry, is_news: bool) {
        let is_distinct = self.distinct.insert(entry);
        let record = match entry {
            Entry::Section(path, header) => return self.begin_section(path, header),
            Entry::Record(record) => record,
        };
        if is_distinct {
            self.total_seconds += record.time.as_secs_f64();
            self.repeated_seconds += if is_news { 0.0 } else { record.time.as_secs_f64() };
        }
        let (section, unit) = (self.sections.len() - 1, record.unit as usize);
        self.sections[section].has_records = true;
        if self.earliest[unit] == 0 || self.sections[section].time < self.time_of(record.unit) {
            self.earliest[unit] = section as u32 + 1;
        }
    }

    /// When a unit was first done, if that is known.
    fn time_of(&self, unit: u64) -> Option<SystemTime> {
        self.sections[self.earliest[unit as usize].checked_sub(1)? as usize].time
    }

    /// The times in the earliest and in the latest header.
    pub fn dates(&self) -> Option<(SystemTime, SystemTime)> {
        let times = || self.sections.iter().filter_map(|section| section.time);
        times().min().zip(times().max())
    }

    /// The cost that was first done in a second, in the last hours for which there are headers.
    pub fn pace(&self, job: &Job) -> Option<f64> {
        let last = self.sections.iter().max_by_key(|section| section.time)?;
        let latest = last.time?;
        let since = |time: SystemTime, until: SystemTime| until.duration_since(time).ok();
        let is_recent = |time| since(time, latest).is_some_and(|age| age <= RECENT);
        let times = self.sections.iter().filter_map(|section| section.time);
        let start = times.filter(|&time| is_recent(time)).min()?;
        // Records after the last header are from a run that goes on, or that died before its next.
        let end = match last.has_records {
            true => self.now.clamp(latest, latest + HEADER_EVERY),
            false => latest,
        };
        let seconds = since(start, end).filter(|span| !span.is_zero())?.as_secs_f64();
        Some(job.cost_where(|unit| self.time_of(unit).is_some_and(is_recent)) / seconds)
    }
}
