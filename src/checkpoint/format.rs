//! The lines of a checkpoint file: headers and records, each with a checksum.

use std::fmt::{self, Write};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::Method;
use crate::board::Size;
use crate::method::job::Job;
use crate::method::unit::{Route, Tally};
use crate::run::Finished;

const MAGIC: &str = "queens-checkpoint";
const FORMAT_VERSION: u64 = 1;

/// The version of the units' definitions. A release that changes them must keep computing these.
const PLAN_VERSION: u32 = 1;

/// What is being counted. It fixes the meaning of every unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    /// The size of the board.
    pub size: Size,
    /// The method whose units these are.
    pub method: Method,
}

impl Subject {
    /// The job with every unit that a record can name, so with those of a count of families.
    pub(super) fn full_job(self) -> Job {
        Job::new(self.size, self.method, true)
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "n = {} by the {} method", self.size, self.method)
    }
}

/// Where and by what some records were computed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The version of queens.
    pub program: String,
    /// The machine's name.
    pub host: String,
    /// Its CPU model, if that could be read.
    pub cpu: Option<String>,
    /// The instruction set.
    pub simd: String,
}

impl Origin {
    /// For records whose header is lost.
    pub(super) fn unknown() -> Self {
        let unknown = || "unknown".to_owned();
        Self { program: unknown(), host: unknown(), cpu: None, simd: unknown() }
    }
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
}

#[derive(Serialize, Deserialize)]
struct HeaderFields {
    n: usize,
    method: String,
    plan: u32,
    units: u64,
    unique: bool,
    #[serde(flatten)]
    origin: Origin,
}

/// Why a line cannot be used.
#[derive(Debug, PartialEq, Eq)]
pub enum Unusable {
    Damaged(&'static str),
    TooNew(String),
}

impl Header {
    /// The header for a job's records.
    pub fn new(job: &Job, origin: Origin) -> Self {
        let subject = Subject { size: job.size(), method: job.method() };
        Self { subject, unique: job.is_unique(), units: job.units(), origin }
    }

    /// Whether a line, sound or not, was meant as a header.
    pub(super) fn resembles(line: &str) -> bool {
        line.starts_with(MAGIC) || line.contains('{')
    }

    pub(super) fn to_line(&self) -> String {
        let fields = HeaderFields {
            n: self.subject.size.get(),
            method: self.subject.method.to_string(),
            plan: PLAN_VERSION,
            units: self.units,
            unique: self.unique,
            origin: self.origin.clone(),
        };
        let json = serde_json::to_string(&fields).expect("strings and numbers are valid JSON");
        let text = format!("{MAGIC} {FORMAT_VERSION} {json}");
        format!("{text} {:08x}\n", checksum(0, &text))
    }

    pub(super) fn parse(line: &str) -> Result<Self, Unusable> {
        const DAMAGED: Unusable = Unusable::Damaged("the header is damaged");
        // A later format may check its lines in another way, so the version comes first.
        let version =
            line.strip_prefix(MAGIC).and_then(|rest| rest.split_whitespace().next()?.parse().ok());
        match version {
            Some(FORMAT_VERSION) => {}
            Some(version @ 1..) => {
                return Err(Unusable::TooNew(format!("format version {version}")));
            }
            _ => return Err(DAMAGED),
        }
        let json = checked(0, line).and_then(|text| text.splitn(3, ' ').nth(2)).ok_or(DAMAGED)?;
        let HeaderFields { n, method, plan, units, unique, origin } =
            serde_json::from_str(json).or(Err(DAMAGED))?;
        if plan != PLAN_VERSION {
            return Err(Unusable::TooNew(format!("plan version {plan}")));
        }
        let size = Size::new(n).map_err(|_| Unusable::TooNew(format!("n = {n}")))?;
        let method =
            method.parse().map_err(|_| Unusable::TooNew(format!("the method {method:?}")))?;
        Ok(Self { subject: Subject { size, method }, unique, units, origin })
    }
}

/// Writes and reads the records of one count.
///
/// A record's checksum covers the subject too. So a record outlives a damaged header, and is never
/// taken for one of another count.
#[derive(Clone, Copy)]
pub struct RecordFormat {
    subject_checksum: u32,
}

impl RecordFormat {
    pub fn new(Subject { size, method }: Subject) -> Self {
        Self { subject_checksum: checksum(0, &format!("{size} {method} {PLAN_VERSION} ")) }
    }

    /// Appends a record's line.
    pub fn write(self, Finished { unit, route, tally, time }: Finished, out: &mut String) {
        let start = out.len();
        let route = match route {
            Route::Direct => 'd',
            Route::Flipped => 'f',
        };
        let (seconds, micros) = (time.as_secs(), time.subsec_micros());
        // Writing to a string cannot fail.
        let _ =
            write!(out, "{unit} {route} {} {} {seconds}.{micros:06}", tally.value, tally.census);
        let _ = writeln!(out, " {:08x}", checksum(self.subject_checksum, &out[start..]));
    }

    pub fn parse(self, line: &str) -> Result<Finished, Unusable> {
        let text = checked(self.subject_checksum, line)
            .ok_or(Unusable::Damaged("the checksum is wrong or missing"))?;
        parse_fields(text).ok_or(Unusable::Damaged("the record's fields are malformed"))
    }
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
