//! The lines of a checkpoint file: headers and records, each with a checksum. `docs/specification.md`
//! defines them, and what a release has written must stay readable.

mod login;
mod origin;

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use crate::board::Board;
use crate::method::job::Job;
use crate::method::subject::{PLAN_VERSION, Subject};
use crate::method::unit::{Route, Tally};
use crate::run::{Finished, Shards};
pub use login::machine_in;
pub use origin::Origin;

const MAGIC: &str = "queens-checkpoint";
const VERIFY: &str = "verify";

/// How often a run repeats its header, to show that it is alive.
pub const HEADER_EVERY: Duration = Duration::from_secs(180);

/// A run that has written none for this long has died.
pub const LONGEST_SILENCE: Duration = HEADER_EVERY.saturating_add(Duration::from_secs(60));

/// A longer list of shards is left out of a header, which must stay a line that can be read.
const LONGEST_LIST: usize = 32 * 1024;

/// The format of a count of an empty board, and that of one with a board, which releases that know
/// only the first must refuse.
const PLAIN_FORMAT: u64 = 1;
const BOARD_FORMAT: u64 = 2;

/// A subject as checksums and the digest spell it.
pub fn canonical(subject: &Subject) -> String {
    let board = subject.board().map(|board| format!(" {board:#}")).unwrap_or_default();
    format!("{} {} {}{board}", subject.n(), subject.method(), subject.plan_version())
}

/// The line that describes the records after it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    /// What they count.
    pub subject: Subject,
    /// Whether the writer counted families too.
    pub unique: bool,
    /// The number of units in the writer's job.
    pub units: u64,
    /// Who wrote them.
    pub origin: Origin,
    /// When, by the writer's clock. The first releases did not say.
    pub time: Option<SystemTime>,
    /// What the writer set out to do, and on which shards. Only its first header says.
    pub task: Option<String>,
    pub shards: Option<String>,
    /// Whether the run has ended with it.
    pub is_last: bool,
}

#[derive(Serialize, Deserialize)]
struct HeaderFields {
    n: usize,
    method: String,
    plan: u32,
    units: u64,
    unique: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    board: Option<String>,
    #[serde(flatten)]
    origin: Origin,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    task: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shards: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    last: bool,
}

/// Why a line cannot be used.
#[derive(Debug, PartialEq, Eq)]
pub enum Unusable {
    Damaged(&'static str),
    TooNew(String),
}

impl Header {
    /// The header for a job's records, where nothing is known of their run.
    pub fn new(job: &Job, origin: Origin) -> Self {
        let (subject, unique, units) = (job.subject().clone(), job.is_unique(), job.units());
        let (time, task, shards, is_last) = Default::default();
        Self { subject, unique, units, origin, time, task, shards, is_last }
    }

    /// What stands in for a damaged header.
    pub fn lost(job: &Job) -> Self {
        Self { unique: false, units: job.method_units(), ..Self::new(job, Origin::unknown()) }
    }

    /// The first header of a run that starts now. One by the flipped `route` verifies.
    pub fn first(job: &Job, origin: Origin, route: Route, shards: &Shards) -> Self {
        let task = Some(if route == Route::Flipped { VERIFY } else { "count" }.into());
        let shards = Some(shards.to_string()).filter(|list| list.len() <= LONGEST_LIST);
        Self { task, shards, ..Self::new(job, origin).repeated(false) }
    }

    /// The header that the same run writes now.
    pub fn repeated(&self, is_last: bool) -> Self {
        // A clock before 1970 cannot be written.
        let time = Some(SystemTime::now()).filter(|now| *now >= SystemTime::UNIX_EPOCH);
        Self { time, task: None, shards: None, is_last, ..self.clone() }
    }

    /// That of its task.
    pub fn route(&self) -> Route {
        if self.task.as_deref() == Some(VERIFY) { Route::Flipped } else { Route::Direct }
    }

    /// Whether its run may still be at work: it has not ended, and is not overdue with another header.
    pub fn is_alive(&self, now: SystemTime) -> bool {
        !self.is_last && self.time.is_some_and(|time| time + LONGEST_SILENCE >= now)
    }

    /// Where a header starts that `cat` has joined to a line without an end.
    pub(crate) fn joined_at(line: &str) -> Option<usize> {
        // No string in a header can hold these characters, because its quotes are escaped.
        let json = line.rfind('{').filter(|&at| line[at..].starts_with("{\"n\":"))?;
        line[..json].rfind(MAGIC).filter(|&start| start > 0)
    }

    /// Whether a line, sound or not, was meant as a header.
    pub(crate) fn resembles(line: &str) -> bool {
        line.starts_with(MAGIC) || line.contains('{')
    }

    pub(crate) fn to_line(&self) -> String {
        let fields = HeaderFields {
            n: self.subject.n(),
            method: self.subject.method().to_string(),
            plan: self.subject.plan_version(),
            units: self.units,
            unique: self.unique,
            board: self.subject.board().map(|board| format!("{board:#}")),
            origin: self.origin.clone(),
            time: self.time.map(|time| humantime::format_rfc3339_millis(time).to_string()),
            task: self.task.clone(),
            shards: self.shards.clone(),
            last: self.is_last,
        };
        let json = serde_json::to_string(&fields).expect("strings and numbers are valid JSON");
        let version = if fields.board.is_some() { BOARD_FORMAT } else { PLAIN_FORMAT };
        let text = format!("{MAGIC} {version} {json}");
        format!("{text} {:08x}\n", checksum(0, &text))
    }

    pub(crate) fn parse(line: &str) -> Result<Self, Unusable> {
        const DAMAGED: Unusable = Unusable::Damaged("the header is damaged");
        let fields = line.strip_prefix(MAGIC).and_then(|rest| rest.strip_prefix(' '));
        let fields = fields.ok_or(DAMAGED)?;
        let (version, rest) = fields.split_once(' ').unwrap_or((fields, ""));
        // A later format may check its lines in another way, so the version comes first. But a line
        // that is sound with a known version in its place has only had that damaged.
        let is_sound_as = |known| checked(0, &format!("{MAGIC} {known} {rest}")).is_some();
        let version = match version.parse() {
            Ok(known @ (PLAIN_FORMAT | BOARD_FORMAT)) => known,
            Ok(version @ 1..) if !is_sound_as(PLAIN_FORMAT) && !is_sound_as(BOARD_FORMAT) => {
                return Err(Unusable::TooNew(format!("format version {version}")));
            }
            _ => return Err(DAMAGED),
        };
        let json = checked(0, line).and_then(|text| text.splitn(3, ' ').nth(2)).ok_or(DAMAGED)?;
        let fields: HeaderFields = serde_json::from_str(json).or(Err(DAMAGED))?;
        let subject = fields.subject(version).map_err(Unusable::TooNew)?;
        let HeaderFields { unique, units, origin, time, task, shards, last, .. } = fields;
        let time = time.and_then(|time| humantime::parse_rfc3339(&time).ok());
        let origin = origin.without_login();
        Ok(Self { subject, unique, units, origin, time, task, shards, is_last: last })
    }
}

impl HeaderFields {
    /// What they count, or what is unknown about that.
    fn subject(&self, version: u64) -> Result<Subject, String> {
        let &Self { n, ref method, plan, .. } = self;
        let board = match (version, self.board.as_deref()) {
            _ if plan != PLAN_VERSION => return Err(format!("plan version {plan}")),
            (PLAIN_FORMAT, None) if n <= crate::MAX_N => None,
            (PLAIN_FORMAT, None) => return Err(format!("n = {n}")),
            (BOARD_FORMAT, Some(grid)) => {
                let board = if n == 0 { Board::new(n) } else { grid.parse() };
                Some(board.ok().filter(|board| board.n() == n).ok_or(format!("n = {n}"))?)
            }
            _ => return Err(format!("these fields in format version {version}")),
        };
        let subject = method.parse().ok().and_then(|it| Subject::new(n, board.as_ref(), it).ok());
        subject.ok_or_else(|| format!("the method {method:?}"))
    }
}

/// Writes and reads the records of one count.
///
/// A record's checksum covers the subject too. So a record outlives a damaged header, and is never
/// taken for one of another count.
#[derive(Clone, Copy)]
pub struct RecordFormat(u32);

impl RecordFormat {
    pub fn new(subject: &Subject) -> Self {
        Self(checksum(0, &(canonical(subject) + " ")))
    }

    /// Appends a record's line.
    pub fn write(self, Finished { unit, route, tally, time }: Finished, out: &mut String) {
        let start = out.len();
        let route = if route == Route::Direct { 'd' } else { 'f' };
        let (seconds, micros) = (time.as_secs(), time.subsec_micros());
        // Writing to a string cannot fail.
        let _ =
            write!(out, "{unit} {route} {} {} {seconds}.{micros:06}", tally.value, tally.census);
        let _ = writeln!(out, " {:08x}", checksum(self.0, &out[start..]));
    }

    pub fn parse(self, line: &str) -> Result<Finished, Unusable> {
        let text =
            checked(self.0, line).ok_or(Unusable::Damaged("the checksum is wrong or missing"))?;
        parse_fields(text).ok_or(Unusable::Damaged("the record's fields are malformed"))
    }
}

/// Whether a line is a header or a record of any count, even if its checksum is wrong.
pub fn is_checkpoint_line(line: &str) -> bool {
    let is_record = |(fields, sum): (&str, &str)| sum.len() == 8 && parse_fields(fields).is_some();
    line.strip_prefix(MAGIC).is_some_and(|rest| rest.starts_with(' '))
        || line.rsplit_once(' ').is_some_and(is_record)
}

fn parse_fields(text: &str) -> Option<Finished> {
    let mut fields = text.split(' ');
    let unit = fields.next()?.parse().ok()?;
    let route = match fields.next()? {
        "d" => Route::Direct,
        "f" => Route::Flipped,
        _ => return None,
    };
    let tally = Tally { value: fields.next()?.parse().ok()?, census: fields.next()?.parse().ok()? };
    let micros =
        fields.next()?.parse::<f64>().ok().filter(|seconds| (0.0..1e12).contains(seconds))? * 1e6;
    let time = Duration::from_micros(micros.round() as u64);
    fields.next().is_none().then_some(Finished { unit, route, tally, time })
}

/// The CRC-32 of `text`, continued from that of what goes before it.
fn checksum(before: u32, text: &str) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(before);
    hasher.update(text.as_bytes());
    hasher.finalize()
}

/// A line without its checksum, if that is right.
fn checked(before: u32, line: &str) -> Option<&str> {
    let (text, written) = line.rsplit_once(' ').filter(|(_, written)| written.len() == 8)?;
    (u32::from_str_radix(written, 16).ok()? == checksum(before, text)).then_some(text)
}
