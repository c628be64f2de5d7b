//! How far a recorded count has come.

use std::fmt::Write;
use std::time::{Duration, SystemTime};

use queens::checkpoint::{Host, Status};
use serde_json::{Value, json};

use super::counts;
use crate::terminal::{self, Column, Table, human, printable};

/// With a number of `shards`, it lists those that lack something.
pub fn json(status: &Status, shards: Option<u64>) -> Value {
    let host = |host: &Host| {
        json!({
            "host": host.origin.host,
            "cpu": host.origin.cpu,
            "simd": host.origin.simd,
            "program": host.origin.program,
            "units": host.units,
            "core_seconds": host.core_seconds,
            "overruled": host.overruled,
            "verified_alone": host.verified_alone,
            "last_heard": host.last_heard.and_then(rfc3339),
        })
    };
    let count = counts::computed(&status.count);
    let mut fields = json!({
        "n": status.subject.n(),
        "method": status.subject.method().name(),
        "counts_unique": status.counts_unique,
        "units": status.units,
        "units_done": status.units_done,
        "units_verified": status.units_verified,
        "units_verified_on_one_host": status.units_verified_on_one_host,
        "units_disputed": status.units_disputed,
        "share_done": status.share_done,
        "core_seconds": status.core_seconds,
        "core_seconds_left": status.core_seconds_left,
        "core_seconds_verifying": status.core_seconds_verifying,
        "core_seconds_total": status.core_seconds_total,
        "core_seconds_repeated": status.core_seconds_repeated,
        "recent_share_per_hour": status.recent_share_per_hour,
        "running": status.is_running,
        "finish_time": status.finish_time.and_then(rfc3339),
        "first_date": status.dates.and_then(|(first, _)| rfc3339(first)),
        "last_date": status.dates.and_then(|(_, last)| rfc3339(last)),
        "damaged_lines": status.damaged_lines,
        "overruled": status.overruled,
        "hosts": status.hosts.iter().map(host).collect::<Value>(),
        "solutions": count.map(|count| count.solutions.to_string()),
        "unique": count.and_then(|count| count.unique).map(|unique| unique.to_string()),
        "check": count.map(|count| count.check.to_string()),
        "digest": status.digest,
    });
    if let Some(board) = status.subject.board() {
        fields["board"] = format!("{board:#}").into();
    }
    if let Some(shards) = shards {
        fields["unfinished_shards"] = array_syntax(&status.unfinished_shards(shards)).into();
        fields["unverified_shards"] = array_syntax(&status.unverified_shards(shards)).into();
        fields["unflipped_shards"] = array_syntax(&status.unflipped_shards(shards)).into();
    }
    fields
}

pub fn text(status: &Status, shards: Option<u64>) -> String {
    let done = human::percent_done(status.share_done);
    let left = match status.core_seconds_left {
        Some(left) if left > 0.0 => format!(", {} left", human::hedged("about", left)),
        _ => String::new(),
    };
    let total = human::time(status.core_seconds_total);
    let repeated = status.core_seconds_repeated;
    let repeated = if repeated > 0.0 { human::time(repeated) } else { "none".into() };
    let mut facts = vec![
        ("count", Some(status.subject.to_string())),
        ("done", Some(format!("{done} ({} of {} units)", status.units_done, status.units))),
        ("core time", Some(format!("{} spent{left}", human::time(status.core_seconds)))),
        ("all records", Some(format!("{total}, {repeated} of it on units already done"))),
        ("recent rate", pace(status)),
        ("dates", dates(status)),
        ("computed twice", Some(computed_twice(status))),
        ("vouching alone", vouching_alone(&status.hosts)),
        ("damaged", Some(human::plural(status.damaged_lines, "line"))),
        ("overruled", Some(human::plural(status.overruled, "value"))),
    ];
    for (at, row) in host_table(&status.hosts).lines().enumerate() {
        facts.push((if at == 0 { "hosts" } else { "" }, Some(row.into())));
    }
    let list =
        |shards: Vec<u64>| if shards.is_empty() { "none".into() } else { array_syntax(&shards) };
    let (count, disputed) = (counts::computed(&status.count), status.units_disputed);
    facts.extend([
        ("disputed", (disputed > 0).then(|| human::plural(disputed, "unit"))),
        ("unfinished shards", shards.map(|shards| list(status.unfinished_shards(shards)))),
        ("unverified shards", shards.map(|shards| list(status.unverified_shards(shards)))),
        ("digest", status.digest.clone()),
        ("published count", count.map(|count| count.check.to_string())),
        ("unique", count.and_then(|count| count.unique).map(|unique| unique.to_string())),
        ("solutions", count.map(|count| count.solutions.to_string())),
    ]);
    terminal::facts(facts.into_iter().filter_map(|(name, value)| Some((name, value?))))
}

fn computed_twice(status: &Status) -> String {
    let share = human::percent_done(status.units_verified as f64 / status.units.max(1) as f64);
    let twice = format!("{share} ({})", human::plural(status.units_verified, "unit"));
    match status.units_verified {
        0 => twice,
        _ => format!("{twice}, {} of them on one host", status.units_verified_on_one_host),
    }
}

/// The hosts that have units which no other has computed, by either route.
fn vouching_alone(hosts: &[Host]) -> Option<String> {
    let of_name = |rows: &[Host]| {
        let units: u64 = rows.iter().map(|row| row.verified_alone).sum();
        (units > 0).then(|| format!("{} ({})", rows[0].origin.host, human::plural(units, "unit")))
    };
    let names = hosts.chunk_by(|a, b| a.origin.host == b.origin.host).filter_map(of_name);
    names.reduce(|all, name| format!("{all}, {name}"))
}

/// How an incomplete count is getting on.
fn pace(status: &Status) -> Option<String> {
    let outlook = match (status.finish_time, status.dates) {
        (Some(finish), _) => {
            let left = finish.duration_since(SystemTime::now()).unwrap_or_default();
            let date = date(finish).map(|date| format!(", on {date} UTC")).unwrap_or_default();
            format!("to finish in {}{date}", human::time(left.as_secs_f64()))
        }
        _ if status.is_running || status.units_done == status.units => return None,
        (None, dates) => format!("nothing has run since {} UTC", date(dates?.1)?),
    };
    let rate = status.recent_share_per_hour.map(|share| rate(100.0 * share) + ", ");
    Some(rate.unwrap_or_default() + &outlook)
}

/// In the largest unit of time that does not finish the count.
fn rate(percent_per_hour: f64) -> String {
    let rates = [(24.0, "a day"), (1.0, "an hour"), (1.0 / 60.0, "a minute")];
    let fitting = rates.into_iter().find(|(hours, _)| percent_per_hour * hours < 100.0);
    let (hours, unit) = fitting.unwrap_or((1.0 / 3600.0, "a second"));
    format!("{}% {unit}", human::figure(percent_per_hour * hours))
}

/// When a finished count was computed.
fn dates(status: &Status) -> Option<String> {
    let (first, last) = status.dates.filter(|_| status.units_done == status.units)?;
    Some(format!("from {} to {} UTC", date(first)?, date(last)?))
}

fn host_table(hosts: &[Host]) -> String {
    if hosts.is_empty() {
        return String::new();
    }
    let columns: [Column<Host>; _] = [
        ("name", &|host| Some(printable(&host.origin.host))),
        ("CPU", &|host| Some(printable(host.origin.cpu.as_deref().unwrap_or("unknown")))),
        ("simd", &|host| Some(printable(&host.origin.simd))),
        ("version", &|host| Some(printable(&host.origin.program))),
        ("units", &|host| Some(host.units.to_string())),
        ("core time", &|host| Some(human::time(host.core_seconds))),
        ("overruled", &|host| Some(host.overruled.to_string())),
        ("last heard", &|host| Some(how_long_ago(host.last_heard))),
    ];
    Table::of(hosts, &columns, "").to_text()
}

/// To the minute, in UTC.
fn date(time: SystemTime) -> Option<String> {
    Some(rfc3339(time)?[..16].replace('T', " at "))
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

/// A list such as `0-3,7`.
fn array_syntax(numbers: &[u64]) -> String {
    let runs = numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(",")
}
