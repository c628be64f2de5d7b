//! How far a recorded count has come.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use queens::checkpoint::{Host, Status};
use serde::{Serialize, Serializer};

use super::counts;
use crate::terminal::{self, Table, human, printable};

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(skip)]
    subject: String,
    n: usize,
    method: &'static str,
    units: u64,
    units_done: u64,
    units_verified: u64,
    units_disputed: u64,
    share_done: f64,
    core_seconds: f64,
    core_seconds_left: Option<f64>,
    core_seconds_verifying: f64,
    damaged_lines: u64,
    solutions: Option<String>,
    unique: Option<String>,
    check: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished_shards: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unverified_shards: Option<String>,
    overruled: u64,
    digest: Option<&'a str>,
    hosts: Vec<HostRow<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    counts_unique: bool,
    units_verified_on_one_host: u64,
    core_seconds_total: f64,
    core_seconds_repeated: f64,
    recent_share_per_hour: Option<f64>,
    #[serde(serialize_with = "serialize_time")]
    finish_time: Option<SystemTime>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unflipped_shards: Option<String>,
}

#[derive(Serialize)]
struct HostRow<'a> {
    host: &'a str,
    cpu: Option<&'a str>,
    simd: &'a str,
    program: &'a str,
    units: u64,
    core_seconds: f64,
    overruled: u64,
    #[serde(serialize_with = "serialize_time")]
    last_heard: Option<SystemTime>,
}

impl<'a> From<&'a Host> for HostRow<'a> {
    fn from(
        &Host { ref origin, units, core_seconds, overruled, last_heard, .. }: &'a Host,
    ) -> Self {
        let (host, cpu) = (&origin.host, origin.cpu.as_deref());
        Self {
            host,
            cpu,
            simd: &origin.simd,
            program: &origin.program,
            units,
            core_seconds,
            overruled,
            last_heard,
        }
    }
}

impl<'a> Report<'a> {
    pub fn new(status: &'a Status, shards: Option<u64>) -> Self {
        let count = counts::computed(&status.count);
        Self {
            subject: status.subject.to_string(),
            n: status.subject.n(),
            method: status.subject.method().name(),
            units: status.units,
            units_done: status.units_done,
            units_verified: status.units_verified,
            units_disputed: status.units_disputed,
            share_done: status.share_done,
            core_seconds: status.core_seconds,
            core_seconds_left: status.core_seconds_left,
            core_seconds_verifying: status.core_seconds_verifying,
            damaged_lines: status.damaged_lines,
            solutions: count.map(|count| count.solutions.to_string()),
            unique: count.and_then(|count| count.unique).map(|unique| unique.to_string()),
            check: count.map(|count| count.check.to_string()),
            unfinished_shards: shards.map(|shards| array_syntax(&status.unfinished_shards(shards))),
            unverified_shards: shards.map(|shards| array_syntax(&status.unverified_shards(shards))),
            overruled: status.overruled,
            digest: status.digest.as_deref(),
            hosts: status.hosts.iter().map(HostRow::from).collect(),
            board: status.subject.board().map(|board| format!("{board:#}")),
            counts_unique: status.counts_unique,
            units_verified_on_one_host: status.units_verified_on_one_host,
            core_seconds_total: status.core_seconds_total,
            core_seconds_repeated: status.core_seconds_repeated,
            recent_share_per_hour: status.recent_share_per_hour,
            finish_time: status.finish_time,
            unflipped_shards: shards.map(|shards| array_syntax(&status.unflipped_shards(shards))),
        }
    }

    pub fn text(&self) -> String {
        let left = self.core_seconds_left.filter(|&left| left > 0.0);
        let left =
            left.map_or(String::new(), |left| format!(", {} left", human::hedged("about", left)));
        let done = human::percent_done(self.share_done);
        let twice = human::percent_done(self.units_verified as f64 / self.units.max(1) as f64);
        let mut twice = format!("{twice} ({})", human::plural(self.units_verified, "unit"));
        if self.units_verified > 0 {
            twice += &format!(", {} of them on one host", self.units_verified_on_one_host);
        }
        let (total, repeated) = (self.core_seconds_total, self.core_seconds_repeated);
        let repeated = if repeated > 0.0 { human::time(repeated) } else { "none".into() };
        let mut facts = vec![
            ("count", self.subject.clone()),
            ("done", format!("{done} ({} of {} units)", self.units_done, self.units)),
            ("core time", format!("{} spent{left}", human::time(self.core_seconds))),
            (
                "all records",
                format!("{}, {repeated} of it on units already done", human::time(total)),
            ),
        ];
        facts.extend(self.pace().map(|pace| ("recent rate", pace)));
        facts.extend([
            ("computed twice", twice),
            ("damaged", human::plural(self.damaged_lines, "line")),
            ("overruled", human::plural(self.overruled, "value")),
        ]);
        let hosts = self.host_table();
        facts.extend(
            hosts
                .lines()
                .enumerate()
                .map(|(at, row)| (if at == 0 { "hosts" } else { "" }, row.into())),
        );
        let shards = |list: &Option<String>| {
            list.clone().map(|list| if list.is_empty() { "none".into() } else { list })
        };
        let optional = [
            (
                "disputed",
                (self.units_disputed > 0).then(|| human::plural(self.units_disputed, "unit")),
            ),
            ("unfinished shards", shards(&self.unfinished_shards)),
            ("unverified shards", shards(&self.unverified_shards)),
            ("digest", self.digest.map(Into::into)),
            ("published count", self.check.clone()),
            ("unique", self.unique.clone()),
            ("solutions", self.solutions.clone()),
        ];
        facts.extend(optional.into_iter().filter_map(|(name, value)| Some((name, value?))));
        terminal::facts(&facts)
    }

    /// The rate of an incomplete count, in the largest unit of time that does not finish it.
    fn pace(&self) -> Option<String> {
        let per_hour =
            100.0 * self.recent_share_per_hour.filter(|_| self.units_done < self.units)?;
        let rates = [(24.0, "a day"), (1.0, "an hour"), (1.0 / 60.0, "a minute")];
        let fitting = rates.into_iter().find(|(hours, _)| per_hour * hours < 100.0);
        let (hours, unit) = fitting.unwrap_or((1.0 / 3600.0, "a second"));
        let outlook = match self.finish_time {
            None => "but no host has been heard from for hours".into(),
            Some(finish) => {
                let left = finish.duration_since(SystemTime::now()).unwrap_or_default();
                let date = rfc3339(finish)
                    .map(|date| format!(", on {} UTC", date[..16].replace('T', " at ")));
                format!(
                    "to finish in {}{}",
                    human::time(left.as_secs_f64()),
                    date.unwrap_or_default()
                )
            }
        };
        Some(format!("{}% {unit}, {outlook}", human::figure(per_hour * hours)))
    }

    fn host_table(&self) -> String {
        if self.hosts.is_empty() {
            return String::new();
        }
        let cells = |row: &HostRow| {
            let names =
                [row.host, row.cpu.unwrap_or("unknown"), row.simd, row.program].map(printable);
            let figures =
                [row.units.to_string(), human::time(row.core_seconds), row.overruled.to_string()];
            names.into_iter().chain(figures).chain([how_long_ago(row.last_heard)]).collect()
        };
        let header =
            ["name", "CPU", "simd", "version", "units", "core time", "overruled", "last heard"];
        let table = Table {
            header: header.map(String::from).into(),
            rows: self.hosts.iter().map(cells).collect(),
        };
        table.to_text()
    }
}

fn how_long_ago(time: Option<SystemTime>) -> String {
    const MINUTE: Duration = Duration::from_secs(60);
    match time.map(|time| time.elapsed()) {
        None => "unknown".into(),
        Some(Ok(age)) if age >= MINUTE => format!("{} ago", human::time(age.as_secs_f64())),
        Some(Err(ahead)) if ahead.duration() >= MINUTE => {
            format!("{} ahead", human::time(ahead.duration().as_secs_f64()))
        }
        Some(_) => "just now".into(),
    }
}

/// The format ends with the year 9999.
fn rfc3339(time: SystemTime) -> Option<String> {
    let mut text = String::new();
    write!(text, "{}", humantime::format_rfc3339_seconds(time)).ok().map(|()| text)
}

fn serialize_time<S: Serializer>(time: &Option<SystemTime>, out: S) -> Result<S::Ok, S::Error> {
    time.and_then(rfc3339).serialize(out)
}

/// A list such as `0-3,7`.
fn array_syntax(numbers: &[u64]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
